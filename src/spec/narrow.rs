//! What a value can still be, given those before it and the constraints ahead.
//!
//! A test is evaluated over ranges from its leaves up, and the range that it must have is pushed
//! back down to the slots. The result never leaves out a legal value, but may keep illegal ones:
//! every choice is checked afterwards.

use super::compiled::{Expr, Lookahead, Slot, Spec};
use super::formula::Relation;
use super::number::{Interval, Number, Operator};
use super::state::State;

/// Narrows the ranges of some slots by interval propagation.
pub struct Narrower<'a> {
    spec: &'a Spec,
    /// Without a state, a slot that is not open can be all that it ever can.
    state: Option<&'a State<'a>>,
    open: Vec<(Slot, Interval)>,
    changed: bool,
}

fn truth(holds: bool, fails: bool) -> Interval {
    match (holds, fails) {
        (true, _) => Interval::TRUE,
        (_, true) => Interval::FALSE,
        _ => Interval::UNDECIDED,
    }
}

impl<'a> Narrower<'a> {
    pub fn new(spec: &'a Spec, state: Option<&'a State<'a>>) -> Self {
        Self {
            spec,
            state,
            open: Vec::new(),
            changed: false,
        }
    }

    /// Narrows the lookahead's open slots, some of them `assumed`. Returns whether its tests may
    /// yet hold.
    pub fn narrow(&mut self, lookahead: &Lookahead, assumed: &[(Slot, Number)]) -> bool {
        const MOST_PASSES: usize = 6;
        let start = |slot: Slot| match assumed.iter().find(|(fixed, _)| *fixed == slot) {
            Some((_, number)) => Interval::point(*number),
            None => self.spec.slots[slot].range,
        };
        self.open = lookahead
            .open
            .iter()
            .map(|&slot| (slot, start(slot)))
            .collect();
        for _ in 0..MOST_PASSES {
            self.changed = false;
            if !lookahead
                .tests
                .iter()
                .all(|test| self.require(test, Interval::TRUE))
            {
                return false;
            }
            if !self.changed || (!lookahead.looks_ahead && self.state.is_some()) {
                break;
            }
        }
        true
    }

    pub fn slot(&self, slot: Slot) -> Interval {
        match (self.open.iter().find(|(open, _)| *open == slot), self.state) {
            (Some((_, range)), _) => *range,
            (None, Some(state)) => Interval::point(state.numbers[slot]),
            (None, None) => self.spec.slots[slot].range,
        }
    }

    pub fn range(&self, expr: &Expr) -> Interval {
        let exactly = || {
            self.state
                .and_then(|state| state.evaluate(expr))
                .map(Interval::point)
        };
        match expr {
            Expr::Constant(number) => Interval::point(*number),
            Expr::Slot(slot) => self.slot(*slot),
            Expr::AnyOf(slot) => self.spec.slots[*slot].range,
            Expr::Position(_) => exactly().unwrap_or(Interval::at_least(Number::ONE)),
            Expr::Element(_, subscripts) => {
                let is_settled = subscripts
                    .iter()
                    .all(|subscript| self.range(subscript).single().is_some());
                exactly().filter(|_| is_settled).unwrap_or(Interval::ALL)
            }
            Expr::Index(_) => Interval::ALL,
            Expr::Every(..) => Interval::UNDECIDED,
            Expr::Prime(inner) => match self.range(inner).single() {
                Some(number) => Interval::point(number.is_prime().into()),
                None => Interval::UNDECIDED,
            },
            Expr::Absolute(inner) => {
                let inner = self.range(inner);
                Interval {
                    low: inner.low.max(-inner.high).max(Number::ZERO),
                    high: inner.high.max(-inner.low),
                }
            }
            Expr::Arithmetic(operator, sides) => self
                .range(&sides[0])
                .apply(*operator, self.range(&sides[1])),
            Expr::Compare(relation, sides) => {
                let (a, b) = (self.range(&sides[0]), self.range(&sides[1]));
                let (least, most) = (a.low.cmp(&b.high), a.high.cmp(&b.low));
                let orderings = [least, most, least.max(std::cmp::Ordering::Equal).min(most)];
                truth(
                    orderings.iter().all(|&o| relation.holds(o)),
                    orderings.iter().all(|&o| !relation.holds(o)),
                )
            }
            Expr::All(parts) => parts.iter().fold(Interval::TRUE, |all, part| {
                all.apply(Operator::Min, self.range(part))
            }),
            Expr::Any(parts) => parts.iter().fold(Interval::FALSE, |any, part| {
                any.apply(Operator::Max, self.range(part))
            }),
            Expr::Not(inner) => Interval::TRUE.apply(Operator::Subtract, self.range(inner)),
        }
    }

    /// Narrows the slots of `expr` so that it can lie in `wanted`. Returns whether it can.
    fn require(&mut self, expr: &Expr, wanted: Interval) -> bool {
        if let (Expr::Compare(relation, sides), true) = (expr, wanted == Interval::TRUE) {
            return self.relate(*relation, sides);
        }
        let present = self.range(expr);
        let mut wanted = wanted.meet(present);
        if !matches!(
            (wanted.low, wanted.high),
            (Number::Whole(_), Number::Whole(_))
        ) && self.spec.is_whole(expr)
        {
            wanted = wanted.whole();
        }
        if wanted.is_empty() || wanted == present {
            return !wanted.is_empty();
        }
        let holds = wanted.low.is_true();
        match expr {
            Expr::Slot(slot) => {
                if let Some((_, range)) = self.open.iter_mut().find(|(open, _)| open == slot) {
                    (*range, self.changed) = (wanted, true);
                }
                true
            }
            Expr::Absolute(inner) => self.require(
                inner,
                Interval {
                    low: -wanted.high,
                    high: wanted.high,
                },
            ),
            Expr::Arithmetic(operator, sides) => self.invert(*operator, sides, wanted),
            Expr::Compare(relation, sides) => {
                self.relate(if holds { *relation } else { relation.negated() }, sides)
            }
            Expr::Prime(inner) if holds => {
                self.require(inner, Interval::at_least(Number::Whole(2)))
            }
            Expr::Not(inner) => self.require(inner, truth(!holds, holds)),
            Expr::All(parts) if holds => parts.iter().all(|part| self.require(part, wanted)),
            Expr::Any(parts) if !holds => parts.iter().all(|part| self.require(part, wanted)),
            Expr::All(parts) | Expr::Any(parts) => self.require_one(parts, wanted),
            _ => true,
        }
    }

    /// Narrows to what any one of `parts` allows.
    fn require_one(&mut self, parts: &[Expr], wanted: Interval) -> bool {
        let (before, changed) = (self.open.clone(), self.changed);
        let mut allowed: Option<Vec<(Slot, Interval)>> = None;
        for part in parts {
            if self.require(part, wanted) {
                let hulls = allowed.get_or_insert_with(|| self.open.clone());
                hulls
                    .iter_mut()
                    .zip(&self.open)
                    .for_each(|((_, hull), (_, range))| *hull = hull.hull(*range));
            }
            self.open.clone_from(&before);
        }
        let Some(allowed) = allowed else { return false };
        (self.changed, self.open) = (changed || allowed != before, allowed);
        true
    }

    fn relate(&mut self, relation: Relation, [a, b]: &[Expr; 2]) -> bool {
        let (lesser, greater) = if matches!(relation, Relation::Greater | Relation::AtLeast) {
            (b, a)
        } else {
            (a, b)
        };
        let is_whole = || self.spec.is_whole(a) && self.spec.is_whole(b);
        match relation {
            Relation::Equal => self.require(a, self.range(b)) && self.require(b, self.range(a)),
            Relation::Unequal if is_whole() => self.avoid(a, b) && self.avoid(b, a),
            Relation::Unequal => true,
            _ => {
                let gap = Number::from(
                    matches!(relation, Relation::Less | Relation::Greater) && is_whole(),
                );
                self.require(lesser, Interval::at_most(self.range(greater).high - gap))
                    && self.require(greater, Interval::at_least(self.range(lesser).low + gap))
            }
        }
    }

    /// A range has no holes, so only its ends can be taken out.
    fn avoid(&mut self, expr: &Expr, other: &Expr) -> bool {
        match (self.range(expr), self.range(other).single()) {
            (range, Some(banned)) if banned == range.low => {
                self.require(expr, Interval::at_least(banned + Number::ONE))
            }
            (range, Some(banned)) if banned == range.high => {
                self.require(expr, Interval::at_most(banned - Number::ONE))
            }
            _ => true,
        }
    }

    fn invert(&mut self, operator: Operator, [a, b]: &[Expr; 2], wanted: Interval) -> bool {
        match operator {
            Operator::Add => {
                self.require(a, wanted.apply(Operator::Subtract, self.range(b)))
                    && self.require(b, wanted.apply(Operator::Subtract, self.range(a)))
            }
            Operator::Subtract => {
                self.require(a, wanted.apply(Operator::Add, self.range(b)))
                    && self.require(b, wanted.negated().apply(Operator::Add, self.range(a)))
            }
            Operator::Min => [a, b]
                .iter()
                .all(|side| self.require(side, Interval::at_least(wanted.low))),
            Operator::Max => [a, b]
                .iter()
                .all(|side| self.require(side, Interval::at_most(wanted.high))),
            Operator::Remainder | Operator::Gcd | Operator::Lcm => true,
            Operator::Multiply | Operator::Divide | Operator::Power => {
                let left = self.search(a, wanted, |a| a.apply(operator, self.range(b)));
                self.require(a, left) && {
                    let right = self.search(b, wanted, |b| self.range(a).apply(operator, b));
                    self.require(b, right)
                }
            }
        }
    }

    /// Cuts off both ends of an operand's range where `result` cannot be `wanted`, by bisection.
    fn search(
        &self,
        operand: &Expr,
        wanted: Interval,
        result: impl Fn(Interval) -> Interval,
    ) -> Interval {
        let range = self.range(operand);
        if range.single().is_some()
            || !self.spec.is_whole(operand)
            || matches!(operand, Expr::AnyOf(_))
        {
            return range;
        }
        let first_possible = |range: Interval, result: &dyn Fn(Interval) -> Interval| {
            let is_possible = |high: i128| {
                !result(Interval {
                    high: Number::Whole(high),
                    ..range
                })
                .meet(wanted)
                .is_empty()
            };
            let (mut low, mut high) = (range.low.ceil(), range.high.floor());
            if is_possible(low) {
                return range.low;
            }
            while low < high {
                let middle = low + (high - low) / 2;
                if is_possible(middle) {
                    high = middle
                } else {
                    low = middle + 1
                }
            }
            Number::Whole(low)
        };
        Interval {
            low: first_possible(range, &result),
            high: -first_possible(range.negated(), &|part| result(part.negated())),
        }
    }
}

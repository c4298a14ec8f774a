//! What is known partway through an input, and the checks that each new value must pass. The reader
//! and the generator both go through here, so they agree on what is legal.
//!
//! A value joins its sums and collections only when its round ends, so the generator can try a
//! round again.

use std::cell::Cell;

use super::collection::CollectionChecker;
use super::compiled::{Arm, Collection, Each, Expr, Kind, MOST_INDICES, Root, Spec};
use super::lexer::Span;
use super::number::{Number, Operator};
use super::pattern::Pattern;
use super::validation::BrokenConstraint;
use super::value::Value;
use crate::model::text::count;

/// The current round of a loop that is under way.
#[derive(Clone, Copy)]
pub struct Round {
    /// From 1.
    pub number: usize,
    /// Unknown to the reader of a loop that has no count.
    pub count: Option<usize>,
}

/// The values read or written so far, as far as constraints need them.
pub struct State<'a> {
    spec: &'a Spec,
    pub numbers: Vec<Number>,
    /// The loops that are under way, outermost first.
    pub rounds: Vec<Round>,
    /// For each rule, whether some value has met its bound exactly.
    pub reached: Vec<bool>,
    latest: Vec<Value>,
    stored: Vec<Stored>,
    checkers: Vec<CollectionChecker>,
    /// After an `Expr::Every` has failed, they say where.
    indices: [Cell<usize>; MOST_INDICES],
}

/// The elements of an array that formulas look back at.
#[derive(Clone, Default)]
struct Stored {
    elements: Vec<Number>,
    /// The counts of all dimensions but the first.
    widths: Vec<usize>,
}

impl<'a> State<'a> {
    pub fn new(spec: &'a Spec) -> Self {
        Self {
            spec,
            numbers: vec![Number::ZERO; spec.slots.len()],
            rounds: Vec::new(),
            reached: vec![false; spec.rules.len()],
            latest: vec![Value::Integer(0); spec.variables.len()],
            stored: vec![Stored::default(); spec.variables.len()],
            indices: Default::default(),
            checkers: spec
                .collections
                .iter()
                .map(|_| CollectionChecker::default())
                .collect(),
        }
    }

    /// `None` where the formula names an element that is not there (yet), or divides by zero.
    pub fn evaluate(&self, expr: &Expr) -> Option<Number> {
        Some(match expr {
            Expr::Constant(number) => *number,
            Expr::Slot(slot) => self.numbers[*slot],
            Expr::AnyOf(_) => return None,
            Expr::Position(level) => {
                Number::Whole(self.rounds.iter().rev().nth(*level)?.number as i128)
            }
            Expr::Element(variable, subscripts) => {
                let (stored, mut offset) = (&self.stored[*variable], 0usize);
                for (level, subscript) in subscripts.iter().enumerate() {
                    let index = usize::try_from(self.evaluate(subscript)?.floor() - 1).ok()?;
                    let width = if level == 0 {
                        usize::MAX
                    } else {
                        *stored.widths.get(level - 1)?
                    };
                    offset = offset
                        .checked_mul(width)?
                        .checked_add(index)
                        .filter(|_| index < width)?;
                }
                *stored.elements.get(offset)?
            }
            Expr::Index(index) => Number::Whole(self.indices[*index].get() as i128),
            Expr::Every(each, test) => {
                let holds_at = |position| {
                    self.indices[each.index].set(position);
                    self.holds(test)
                };
                (1..=self.extent(each)).all(holds_at).into()
            }
            Expr::Prime(inner) => self.evaluate(inner)?.is_prime().into(),
            Expr::Absolute(inner) => self.evaluate(inner).map(|number| number.max(-number))?,
            Expr::Arithmetic(operator, sides) => self
                .evaluate(&sides[0])?
                .apply(*operator, self.evaluate(&sides[1])?)?,
            Expr::Compare(relation, sides) => relation
                .holds(self.evaluate(&sides[0])?.cmp(&self.evaluate(&sides[1])?))
                .into(),
            Expr::All(parts) => parts.iter().all(|part| self.holds(part)).into(),
            Expr::Any(parts) => parts.iter().any(|part| self.holds(part)).into(),
            Expr::Not(inner) => (!self.evaluate(inner)?.is_true()).into(),
        })
    }

    /// How far an array has been read along one dimension.
    fn extent(&self, each: &Each) -> usize {
        let Stored { elements, widths } = &self.stored[each.variable];
        match each.level.checked_sub(1) {
            Some(inner) => widths
                .get(inner)
                .map_or(0, |&width| width.min(elements.len())),
            None => widths
                .iter()
                .fold(elements.len(), |rows, &width| rows.div_ceil(width.max(1))),
        }
    }

    pub fn holds(&self, test: &Expr) -> bool {
        self.evaluate(test).is_none_or(Number::is_true)
    }

    /// Whether `test` holds once `variable` has this value.
    pub fn would_pass(&mut self, variable: usize, value: &Value, test: &Expr) -> bool {
        let variable = &self.spec.variables[variable];
        let (number, measure) = value.numbers();
        self.numbers[variable.value] = number;
        self.numbers[variable.measure] = Number::Whole(measure as i128);
        self.holds(test)
    }

    /// The arm that the conditions of an `if` choose.
    pub fn decided_arm(&self, arms: &[Arm]) -> Option<usize> {
        arms.iter().position(|arm| {
            arm.condition
                .as_ref()
                .is_some_and(|condition| self.holds(condition))
        })
    }

    /// Whether the value at `field` follows the one before it without a blank.
    pub fn is_joined(&self, field: usize) -> bool {
        let variable = self.spec.variable_at(field);
        let is_row_of_characters =
            variable.dimensions > 0 && matches!(variable.kind, Kind::Character(_));
        is_row_of_characters && self.rounds.last().is_some_and(|round| round.number > 1)
    }

    fn check(&mut self, rules: &[usize]) -> Result<(), BrokenConstraint<'a>> {
        for &index in rules {
            let rule = &self.spec.rules[index];
            if !self.holds(&rule.test) {
                return Err(BrokenConstraint::Rule(index));
            }
            if let Some((lesser, greater, strictly)) =
                rule.test.as_bound().filter(|_| !self.reached[index])
            {
                self.reached[index] = self.evaluate(lesser).map(|low| low + strictly.into())
                    == self.evaluate(greater);
            }
        }
        Ok(())
    }

    /// Checks a value at `field`. `numbers` are those of the whole value, of which a long string is
    /// only the start.
    pub fn offer(
        &mut self,
        index: usize,
        value: &Value,
        numbers: (Number, usize),
    ) -> Result<(), BrokenConstraint<'a>> {
        let spec = self.spec;
        let (field, variable) = (&spec.fields[index], spec.variable_at(index));
        self.numbers[variable.value] = numbers.0;
        self.numbers[variable.measure] = Number::Whole(numbers.1 as i128);
        if !spec.collections.is_empty() {
            self.latest[field.variable].clone_from(value);
        }
        if variable.is_stored {
            let stored = &mut self.stored[field.variable];
            let rounds = &self.rounds[self.rounds.len().saturating_sub(variable.subscripts())..];
            stored.widths = rounds
                .iter()
                .skip(1)
                .map(|round| round.count.unwrap_or(0))
                .collect();
            let offset = rounds.iter().fold(0, |offset, round| {
                offset * round.count.unwrap_or(0) + round.number - 1
            });
            stored.elements.truncate(offset);
            if stored.elements.len() == offset {
                stored.elements.push(numbers.0);
            }
        }
        for aggregate in field
            .aggregates
            .iter()
            .map(|&aggregate| &spec.aggregates[aggregate])
        {
            let completed = self.numbers[aggregate.completed];
            self.numbers[aggregate.seen] = self
                .evaluate(&aggregate.term)
                .and_then(|term| completed.apply(aggregate.operator, term))
                .unwrap_or(completed);
        }
        let is_broken = |(pattern, _): &&(Pattern, Span)| matches!(value, Value::Text(text) if !pattern.matches(text));
        if let Some((_, span)) = variable.patterns.iter().find(is_broken) {
            return Err(BrokenConstraint::Pattern(span));
        }
        self.check(&field.rules)?;
        for &at in &field.collections {
            let collection = &spec.collections[at];
            let edge = self.edge(collection);
            let members = collection.members.iter().map(|&member| {
                (
                    &self.latest[member],
                    self.numbers[spec.variables[member].value],
                )
            });
            self.checkers[at].offer(collection, members, edge)?;
        }
        Ok(())
    }

    /// The edge that the current round adds to a graph. A root has none.
    fn edge(&self, graph: &Collection) -> Option<(i128, i128)> {
        if !graph.is_graph {
            return None;
        }
        let end = |at: usize| self.numbers[self.spec.variables[graph.members[at]].value].floor();
        let Some(parents) = &graph.parents else {
            return Some((end(0), end(1)));
        };
        let child =
            self.evaluate(&parents.first_child)?.floor() + self.rounds.last()?.number as i128 - 1;
        let is_root = match parents.root {
            Root::LeftOut => false,
            Root::Marked(mark) => end(0) == mark,
            Root::OwnParent => end(0) == child,
        };
        (!is_root).then_some((child, end(0)))
    }

    /// The constraint that forbids a value of this list to occur so many times.
    pub fn forbids(&mut self, list: &'a Collection, times: usize) -> Option<&'a Span> {
        let occurrences = list.occurrences.as_ref()?;
        self.numbers[occurrences.slot] = Number::Whole(times as i128);
        let broken = occurrences.tests.iter().find(|(test, _)| !self.holds(test));
        broken.map(|(_, span)| span)
    }

    pub fn start_loop(&mut self, index: usize, count: Option<usize>) {
        let spec = self.spec;
        for aggregate in spec
            .aggregates
            .iter()
            .filter(|aggregate| aggregate.scope.outer == index)
        {
            self.numbers[aggregate.completed] = match aggregate.operator {
                Operator::Min => Number::HIGHEST,
                Operator::Max => Number::LOWEST,
                Operator::Lcm => Number::ONE,
                _ => Number::ZERO,
            };
            self.numbers[aggregate.left] = aggregate
                .rounds
                .as_ref()
                .and_then(|rounds| self.evaluate(rounds))
                .unwrap_or(Number::ZERO)
                - Number::ONE;
        }
        for (collection, checker) in spec.collections.iter().zip(&mut self.checkers) {
            if collection.scope.outer == index {
                *checker = CollectionChecker::default();
            }
        }
        self.rounds.push(Round { number: 0, count });
    }

    /// Starts round `number` of the innermost loop, or starts it again.
    pub fn start_round(&mut self, index: usize, number: usize) {
        let spec = self.spec;
        let current = self.rounds.pop();
        if let Some((slot, first)) = &spec.loops[index].counter {
            self.numbers[*slot] =
                self.evaluate(first).unwrap_or(Number::ONE) + Number::Whole(number as i128 - 1);
        }
        self.rounds
            .extend(current.map(|round| Round { number, ..round }));
        for aggregate in spec
            .aggregates
            .iter()
            .filter(|aggregate| aggregate.scope.inner == index || aggregate.scope.outer == index)
        {
            self.numbers[aggregate.seen] = self.numbers[aggregate.completed];
        }
        for (collection, checker) in spec.collections.iter().zip(&mut self.checkers) {
            if collection.scope.inner == index {
                checker.withdraw();
            }
        }
    }

    pub fn end_round(&mut self, index: usize) {
        for aggregate in self
            .spec
            .aggregates
            .iter()
            .filter(|aggregate| aggregate.scope.inner == index)
        {
            self.numbers[aggregate.completed] = self.numbers[aggregate.seen];
            self.numbers[aggregate.left] = self.numbers[aggregate.left] - Number::ONE;
        }
        for (collection, checker) in self.spec.collections.iter().zip(&mut self.checkers) {
            if collection.scope.inner == index {
                checker.keep(collection);
            }
        }
    }

    pub fn end_loop(&mut self, index: usize) -> Result<(), BrokenConstraint<'a>> {
        let spec = self.spec;
        let rounds = self.rounds.pop().map_or(0, |round| round.number);
        if let (Some(_), Expr::Slot(count)) = (&spec.loops[index].ending, &spec.loops[index].count)
        {
            self.numbers[*count] = Number::Whole(rounds as i128);
        }
        for aggregate in spec
            .aggregates
            .iter()
            .filter(|aggregate| aggregate.scope.outer == index)
        {
            self.numbers[aggregate.result] = self.numbers[aggregate.completed];
        }
        for (at, collection) in spec
            .collections
            .iter()
            .enumerate()
            .filter(|(_, c)| c.scope.outer == index)
        {
            let vertices = self.vertices(at);
            let checker = std::mem::take(&mut self.checkers[at]);
            for (tuple, times) in checker.tally() {
                if let Some(span) = self.forbids(collection, *times) {
                    let why = format!("{tuple} occurs {}", count(*times, "time"));
                    return Err(BrokenConstraint::Property { span, why });
                }
            }
            checker.finish(collection, vertices)?;
        }
        self.check(&spec.loops[index].rules)
    }

    /// The first and last vertex of a graph.
    pub fn vertices(&self, collection: usize) -> Option<(i128, i128)> {
        let (low, high) = self.spec.collections[collection].vertices.as_ref()?;
        Some((self.evaluate(low)?.ceil(), self.evaluate(high)?.floor()))
    }
}

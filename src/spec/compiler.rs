//! A spec on its way to being compiled, and the look-ups that every step of that needs.

use super::compiled::{Expr, Slot, Spec};
use super::formula::{Form, Formula, Relation};
use super::number::Operator;

/// The spec as far as it has been compiled.
#[derive(Default)]
pub struct Compiler {
    pub spec: Spec,
    /// The counters of `for` loops.
    pub counters: Vec<(String, Slot)>,
}

impl Compiler {
    /// The variable that `name` means; `A_i` means `A`.
    pub fn variable(&self, name: &str) -> Option<usize> {
        let named = |name: &str| {
            self.spec
                .variables
                .iter()
                .position(|variable| variable.name == name)
        };
        let is_subscript =
            |rest: &str| !rest.is_empty() && rest.chars().all(|c| "ijk_".contains(c));
        named(name).or_else(|| {
            let base = name.trim_end_matches(['i', 'j', 'k', '_']);
            let base = name
                .rsplit_once('_')
                .filter(|(_, rest)| is_subscript(rest))
                .map_or(base, |(base, _)| base);
            named(base).filter(|&found| {
                !self.spec.fields[self.spec.variables[found].fields[0]]
                    .loops
                    .is_empty()
            })
        })
    }

    pub fn counter(&self, name: &str) -> Option<Slot> {
        self.counters
            .iter()
            .find(|(counter, _)| counter == name)
            .map(|(_, slot)| *slot)
    }

    /// The bound on one side of a variable, in terms of what is known before the loop `outer`
    /// starts.
    pub fn outer_bound(&self, variable: usize, is_upper: bool, outer: usize) -> Option<Expr> {
        let spec = &self.spec;
        let is_inside = |slot: Slot| {
            let owner = spec
                .variables
                .iter()
                .find(|variable| variable.value == slot || variable.measure == slot);
            owner.is_none_or(|owner| spec.fields[owner.fields[0]].loops.contains(&outer))
        };
        let (mut reached, mut at) = (vec![spec.variables[variable].value], 0);
        while let Some(&slot) = reached.get(at) {
            for rule in spec.rules.iter().filter(|rule| rule.anchor.is_none()) {
                let Some((lesser, greater, strictly)) = rule.test.as_bound() else {
                    continue;
                };
                let (near, far, step) = if is_upper {
                    (lesser, greater, -1)
                } else {
                    (greater, lesser, 1)
                };
                match far {
                    _ if *near != Expr::Slot(slot) => {}
                    Expr::Slot(next) if is_inside(*next) && !reached.contains(next) => {
                        reached.push(*next)
                    }
                    _ if far.slots().into_iter().any(is_inside) => {}
                    _ if strictly => {
                        return Some(far.clone().with(Operator::Add, Expr::whole(step)));
                    }
                    _ => return Some(far.clone()),
                }
            }
            at += 1;
        }
        None
    }

    /// The constraint that holds where the comparison `formula` is tight.
    pub fn tight(&self, formula: &Formula, test: &Expr) -> Option<String> {
        let (Form::Compare(relation, sides), Some((lesser, greater, strictly))) =
            (&formula.form, test.as_bound())
        else {
            return None;
        };
        let is_places = |slot: &Slot| self.spec.slots[*slot].name.starts_with("decimals(");
        if test.slots().iter().any(is_places) || (strictly && !self.spec.is_whole(test)) {
            return None;
        }
        let ascends = matches!(relation, Relation::Less | Relation::AtMost);
        let written = |expr: &Expr, side: &Formula| match expr {
            Expr::Slot(slot) => self.spec.slots[*slot].name.clone(),
            Expr::Constant(number) => number.to_string(),
            _ => self.spec.text[side.span.clone()].to_owned(),
        };
        let (low, high) = (
            written(lesser, &sides[usize::from(!ascends)]),
            written(greater, &sides[usize::from(ascends)]),
        );
        // The subject is what the input gives last.
        let (subject, bound, sign) = if lesser.slots().iter().max() < greater.slots().iter().max() {
            (high, low, '+')
        } else {
            (low, high, '-')
        };
        Some(if strictly {
            format!("{subject} = {bound} {sign} 1")
        } else {
            format!("{subject} = {bound}")
        })
    }
}

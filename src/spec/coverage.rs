//! Which bounds a set of cases does not reach, and which values have no bound at all.

use super::compiled::{Kind, Spec, Variable};
use super::lexer::Span;
use super::validation::Validation;

/// A place in a spec that deserves its author's attention.
#[derive(Debug, PartialEq, Eq)]
pub struct Remark {
    pub line: usize,
    pub text: String,
}

impl Spec {
    fn remark(&self, span: &Span, text: String) -> Remark {
        Remark {
            line: self.text[..span.start].matches('\n').count() + 1,
            text,
        }
    }

    /// The bounds that none of these inputs meets exactly, each as the constraint that says so,
    /// such as `N = 50`.
    pub fn unreached(&self, inputs: &[Validation]) -> Vec<Remark> {
        let is_reached = |rule: usize| {
            inputs
                .iter()
                .any(|input| input.violation.is_none() && input.reached[rule])
        };
        let rules = self
            .rules
            .iter()
            .enumerate()
            .filter(|(index, _)| !is_reached(*index));
        let mut remarks: Vec<_> = rules
            .filter_map(|(_, rule)| Some(self.remark(&rule.span, rule.reached.clone()?)))
            .collect();
        remarks.dedup();
        remarks
    }

    /// The names of numbers that lack a bound on some side, and of strings that lack a greatest
    /// length.
    pub fn unbounded(&self) -> Vec<Remark> {
        let lacks_bound = |variable: &&Variable| {
            let range = match variable.kind {
                Kind::Word(_) | Kind::Character(_) => return false,
                Kind::Text { .. } => self.slots[variable.measure].range,
                Kind::Integer | Kind::Decimal => self.slots[variable.value].range,
            };
            range.low.is_infinite() || range.high.is_infinite()
        };
        let variables = self.variables.iter().filter(lacks_bound);
        variables
            .map(|variable| {
                self.remark(&self.fields[variable.fields[0]].span, variable.name.clone())
            })
            .collect()
    }
}

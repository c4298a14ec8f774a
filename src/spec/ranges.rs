//! What each value can be in any input, and which counts bound labels such as vertices.

use super::compiled::{Expr, Kind, Lookahead, Slot, Spec, Variable};
use super::lexer::{Parsed, Span, SpecError};
use super::narrow::Narrower;
use super::number::{Interval, Number};

impl Spec {
    /// Finds what each slot can be in any input. With pins, an impossible loop is one that has no
    /// rounds.
    pub(super) fn find_ranges(&mut self, is_pinned: bool) -> Parsed<()> {
        // The second pass knows the range of each sum's term.
        for _ in 0..2 {
            for index in 0..self.variables.len() {
                if let Some([value, measure]) = self.ranges_of(&self.variables[index], is_pinned)? {
                    self.slots[self.variables[index].value].range = value;
                    self.slots[self.variables[index].measure].range = measure;
                }
            }
            for index in 0..self.aggregates.len() {
                let aggregate = &self.aggregates[index];
                self.slots[aggregate.each].range = Narrower::new(self, None).range(&aggregate.term);
            }
        }
        // A string is not empty unless a constraint says that it may be.
        for variable in self
            .variables
            .iter()
            .filter(|variable| matches!(variable.kind, Kind::Text { .. }))
        {
            let is_lower_bound = |test: &Expr| match test.as_bound() {
                Some((_, greater, _)) => greater.mentions(variable.measure),
                None => test.mentions(variable.measure),
            };
            if !self.rules.iter().any(|rule| is_lower_bound(&rule.test)) {
                self.slots[variable.measure].range.low = Number::ONE;
            }
        }
        Ok(())
    }

    /// The ranges of a variable's value and of its length, over all the fields where it can stand.
    fn ranges_of(&self, variable: &Variable, is_pinned: bool) -> Parsed<Option<[Interval; 2]>> {
        let mut ranges: Option<[Interval; 2]> = None;
        for field in variable.fields.iter().map(|&field| &self.fields[field]) {
            let mut narrower = Narrower::new(self, None);
            let is_always_there = field.loops.is_empty() && !field.is_optional;
            if narrower.narrow(&field.lookahead, &[]) {
                let found = [variable.value, variable.measure].map(|slot| narrower.slot(slot));
                ranges = Some(ranges.map_or(found, |[value, measure]| {
                    [value.hull(found[0]), measure.hull(found[1])]
                }));
            } else if !is_pinned || is_always_there {
                return Err(self.contradiction(&field.lookahead, &field.span));
            }
        }
        Ok(ranges)
    }

    /// Blames the last constraint without which the others could hold.
    fn contradiction(&self, lookahead: &Lookahead, place: &Span) -> SpecError {
        let is_culprit = |at: &usize| {
            let mut tests = lookahead.tests.clone();
            tests.remove(*at);
            Narrower::new(self, None).narrow(
                &Lookahead {
                    open: lookahead.open.clone(),
                    tests,
                    looks_ahead: true,
                },
                &[],
            )
        };
        let culprits = (0..lookahead.tests.len().min(64)).filter(is_culprit);
        let rules = culprits.filter_map(|at| {
            self.rules
                .iter()
                .find(|rule| rule.test == lookahead.tests[at])
        });
        let mut spans: Vec<&Span> = rules.map(|rule| &rule.span).collect();
        spans.sort_by_key(|span| span.start);
        let error = SpecError::new(
            spans.last().unwrap_or(&place),
            "no input can meet this and the other constraints",
        );
        match spans.first().filter(|first| Some(*first) != spans.last()) {
            Some(&first) => error.help(format!("it contradicts `{}`", &self.text[first.clone()])),
            None => error,
        }
    }

    pub(super) fn find_labels(&mut self) {
        for slot in self.variables.iter().map(|variable| variable.value) {
            let is_label = |field: usize| self.is_label(field, slot);
            let is_outside = |variable: &Variable| {
                let depth = |field: usize| self.fields[field].loops.len();
                variable.value == slot
                    && (0..self.fields.len())
                        .any(|field| depth(field) > depth(variable.fields[0]) && is_label(field))
            };
            self.slots[slot].has_labels =
                self.slots[slot].is_whole && self.variables.iter().any(is_outside);
        }
    }

    /// Whether `count` bounds the field from above, at once or through later fields, as in `l <= r
    /// <= N`.
    pub(super) fn is_label(&self, field: usize, count: Slot) -> bool {
        let (variable, lookahead) = (self.variable_at(field), &self.fields[field].lookahead);
        let is_bound = |test: &Expr| {
            test.as_bound()
                .is_some_and(|(_, greater, _)| greater.mentions(count))
        };
        let is_position =
            variable.kind == Kind::Integer && self.slots[variable.value].range.low >= Number::ZERO;
        is_position
            && variable.value != count
            && !self.slots[variable.value].is_size
            && lookahead.tests.iter().any(is_bound)
    }
}

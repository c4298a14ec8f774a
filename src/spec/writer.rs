//! Writes an input value by value, checking each as the reader would.
//!
//! The generator lets its distribution choose. The shrinker hands in an edited input as a guide,
//! and where the edit has made a value illegal, the nearest legal one takes its place.

use std::fmt::Write;

use super::compiled::{Arm, Expr, Item, Kind, Spec};
use super::distribution::{Distribution, Domain, MOST_VALUES, ends};
use super::layout::Ending;
use super::narrow::Narrower;
use super::number::Number;
use super::plans::{self, List, Plans};
use super::quota::{self, Quotas};
use super::state::State;
use super::value::{Node, Value};

/// The most values and letters of a generated input, unless the spec or `--set` demands more.
const USUAL_VALUES: usize = 4_000_000;
const DRAWS: usize = 24;
const TRIES_A_ROUND: usize = 40;
/// How far from a refused number a legal one is looked for.
const REACH: i128 = 1100;

/// Why an attempt was given up.
#[derive(Clone, Copy, Debug)]
pub enum DeadEnd {
    Field(usize),
    Loop(usize),
    TooLong,
}

/// Writes one legal input, from random values or from an edited input.
pub struct InputWriter<'a> {
    spec: &'a Spec,
    state: State<'a>,
    distribution: Distribution<'a>,
    text: String,
    starts_line: bool,
    values: usize,
    most_values: usize,
    plans: Plans<'a>,
    quotas: Quotas<'a>,
    /// How often the current round has failed.
    failures: usize,
    /// Refused values since the start, which bounds the work on a hopeless attempt.
    refusals: usize,
}

/// Where the writer stood before a round, so that it can try the round again.
struct Checkpoint {
    text_length: usize,
    starts_line: bool,
    values: usize,
    depth: usize,
}

impl<'a> InputWriter<'a> {
    pub fn write_input(
        spec: &'a Spec,
        distribution: Distribution<'a>,
        guide: Option<&[Node]>,
        is_long: bool,
    ) -> Result<Vec<u8>, DeadEnd> {
        let most_values = if is_long { MOST_VALUES } else { USUAL_VALUES };
        let mut writer = Self {
            spec,
            state: State::new(spec),
            distribution,
            text: String::new(),
            starts_line: true,
            values: 0,
            most_values,
            plans: Plans::new(spec),
            quotas: Quotas::new(spec),
            failures: 0,
            refusals: 0,
        };
        writer.block(&spec.body, guide)?;
        Ok(writer.text.into_bytes())
    }

    fn block(&mut self, items: &'a [Item], guide: Option<&[Node]>) -> Result<(), DeadEnd> {
        let mut guides = guide.into_iter().flatten();
        for item in items {
            let guide = if matches!(item, Item::EndLine) {
                None
            } else {
                guides.next()
            };
            match (item, guide) {
                (Item::EndLine, _) => self.end_line(),
                (Item::Field(field), Some(Node::Value { value, .. })) => {
                    self.field(*field, Some(value))?
                }
                (Item::Field(field), _) => self.field(*field, None)?,
                (Item::Loop(index), Some(Node::Rows { rows, .. })) => {
                    self.rounds(*index, Some(rows))?
                }
                (Item::Loop(index), _) => self.rounds(*index, None)?,
                (Item::Choice(arms), Some(Node::Arm { index, nodes })) => {
                    self.choice(arms, Some((*index, nodes)))?
                }
                (Item::Choice(arms), _) => self.choice(arms, None)?,
            }
        }
        Ok(())
    }

    fn end_line(&mut self) {
        self.text.push('\n');
        self.starts_line = true;
    }

    fn write(&mut self, word: &dyn std::fmt::Display, is_joined: bool) {
        let blank = if std::mem::take(&mut self.starts_line) || is_joined {
            ""
        } else {
            " "
        };
        let _ = write!(self.text, "{blank}{word}");
    }

    fn progress(&self) -> (usize, usize) {
        self.state
            .rounds
            .last()
            .map_or((1, 1), |round| (round.number, round.count.unwrap_or(1)))
    }

    /// How many values each round that is still to come can afford.
    fn share(&self) -> i128 {
        let left = self.state.rounds.iter().map(|round| {
            (round.count.unwrap_or(0) + 1)
                .saturating_sub(round.number)
                .max(1)
        });
        left.fold(
            (USUAL_VALUES / 2).saturating_sub(self.values),
            |share, rounds| share / rounds,
        ) as i128
    }

    fn choice(
        &mut self,
        arms: &'a [Arm],
        guide: Option<(usize, &Vec<Node>)>,
    ) -> Result<(), DeadEnd> {
        let index = self
            .state
            .decided_arm(arms)
            .or(guide.map(|(index, _)| index))
            .unwrap_or_else(|| {
                let slot = match arms[0].body.first() {
                    Some(Item::Field(field)) => self.spec.variable_at(*field).value,
                    _ => 0,
                };
                self.distribution
                    .arm(slot, arms.len(), self.progress(), self.failures)
            });
        self.block(
            &arms[index].body,
            guide
                .filter(|(guided, _)| *guided == index)
                .map(|(_, nodes)| &nodes[..]),
        )
    }

    /// Writes `value` if it is legal and leaves the constraints ahead possible.
    fn attempt(&mut self, field: usize, value: &Value) -> bool {
        self.attempt_with(field, value, self.spec.fields[field].lookahead.looks_ahead)
    }

    fn attempt_with(&mut self, field: usize, value: &Value, looks_ahead: bool) -> bool {
        let variable = self.spec.variable_at(field);
        let lookahead = &self.spec.fields[field].lookahead;
        let numbers = value.numbers();
        let assumed = [
            (variable.value, numbers.0),
            (variable.measure, Number::Whole(numbers.1 as i128)),
        ];
        let is_fit = self.state.offer(field, value, numbers).is_ok()
            && (!looks_ahead
                || Narrower::new(self.spec, Some(&self.state)).narrow(lookahead, &assumed));
        if !is_fit {
            self.refusals += 1;
        } else if numbers.1 > 0 || !matches!(value, Value::Text(_)) {
            self.write(value, self.state.is_joined(field));
            self.values += if matches!(value, Value::Text(_)) {
                numbers.1
            } else {
                1
            };
        }
        is_fit
    }

    fn field(&mut self, field: usize, guide: Option<&Value>) -> Result<(), DeadEnd> {
        let planned = self.plans.value(field, self.failures);
        let preferred = guide.or(planned.as_ref().map(|planned| &planned.value));
        if preferred.is_some_and(|preferred| self.attempt(field, preferred)) {
            return Ok(());
        }
        let is_hopeless = self.refusals > 20_000 + 60 * self.values;
        if is_hopeless || planned.as_ref().is_some_and(|planned| planned.is_binding) {
            return Err(DeadEnd::Field(field));
        }
        if preferred.is_none() && (self.plant(field) || self.attempt_letter(field)) {
            return Ok(());
        }
        let (variable, lookahead) = (
            self.spec.variable_at(field),
            &self.spec.fields[field].lookahead,
        );
        let mut domain =
            Domain::of(self.spec, &self.state, variable, lookahead).ok_or(DeadEnd::Field(field))?;
        if preferred.is_some_and(|preferred| self.attempt_near(field, preferred, domain)) {
            return Ok(());
        }
        domain.value = plans::suited_to_shape(
            self.spec,
            &self.state,
            &self.distribution,
            variable,
            domain.value,
        );
        let mut last = None;
        for draw in 0..if variable.is_literal() { 1 } else { DRAWS } {
            let value = self.draw(field, domain, draw);
            if (draw + 1 == DRAWS || !self.is_premature(field, &value))
                && self.attempt(field, &value)
            {
                return Ok(());
            }
            if self.distribution.keeps_to_end(field) {
                // The way to the nearest legal value is no sign of a hopeless attempt.
                let refusals = self.refusals;
                if !self.attempt_near(field, &value, domain) {
                    return Err(DeadEnd::Field(field));
                }
                self.refusals = refusals;
                return Ok(());
            }
            last = Some(value);
        }
        let is_written = last.is_some_and(|last| self.attempt_near(field, &last, domain))
            || quota::quoted_values(self.spec, variable)
                .iter()
                .any(|value| self.attempt(field, value));
        is_written.then_some(()).ok_or(DeadEnd::Field(field))
    }

    fn draw(&mut self, field: usize, domain: Domain, earlier_draws: usize) -> Value {
        let (progress, share) = (self.progress(), self.share());
        let variable = self.spec.variable_at(field);
        self.distribution.value(
            variable,
            domain,
            progress,
            share,
            self.failures + earlier_draws,
        )
    }

    fn is_premature(&mut self, field: usize, value: &Value) -> bool {
        self.quotas.is_premature(
            field,
            value,
            &mut self.state,
            &mut self.distribution.sampler,
        )
    }

    /// Most letters of a grid are legal, so trying one is quicker than working out which are.
    fn attempt_letter(&mut self, field: usize) -> bool {
        if !matches!(self.spec.variable_at(field).kind, Kind::Character(_)) {
            return false;
        }
        let looks_ahead = !self.quotas.foresee_all(self.spec, field);
        (0..DRAWS / 4).any(|draw| {
            let value = self.draw(field, Domain::ANY, draw);
            !self.is_premature(field, &value) && self.attempt_with(field, &value, looks_ahead)
        })
    }

    /// Writes a value that the list must still get, if its turn has come.
    fn plant(&mut self, field: usize) -> bool {
        let Some(test) = self
            .quotas
            .due(field, &self.state, &mut self.distribution.sampler)
        else {
            return false;
        };
        let (spec, variable) = (self.spec, self.spec.variable_at(field));
        let mut candidates = quota::quoted_values(spec, variable);
        self.distribution.sampler.shuffle(&mut candidates);
        let mut lookahead = spec.fields[field].lookahead.clone();
        lookahead.tests.push(test.clone());
        if let Some(domain) = Domain::of(spec, &self.state, variable, &lookahead) {
            candidates.extend((0..DRAWS).map(|draw| self.draw(field, domain, draw)));
        }
        candidates.iter().any(|value| {
            self.state
                .would_pass(spec.fields[field].variable, value, &test)
                && self.attempt(field, value)
        })
    }

    fn attempt_near(&mut self, field: usize, preferred: &Value, domain: Domain) -> bool {
        match (
            preferred,
            preferred.units(),
            &self.spec.variable_at(field).kind,
        ) {
            (Value::Text(text), _, Kind::Text { rest, .. }) => {
                let (shortest, longest) = ends(domain.measure, 0);
                let length = (text.chars().count() as i128)
                    .clamp(shortest, longest)
                    .min(MOST_VALUES as i128);
                let resized = text
                    .chars()
                    .chain(std::iter::repeat(rest.letter(0)))
                    .take(length as usize);
                self.attempt(field, &Value::Text(resized.collect()))
            }
            (_, Some(units), _) => {
                let (low, high) = ends(domain.value, preferred.numbers().1 as u32);
                let start = units.clamp(low, high);
                let nearby =
                    (0..=REACH.min(high - low)).flat_map(|step| [start - step, start + step + 1]);
                nearby
                    .filter(|units| (low..=high).contains(units))
                    .any(|units| self.attempt(field, &preferred.with_units(units)))
            }
            _ => false,
        }
    }

    fn count(&mut self, index: usize, guide: Option<&Vec<Vec<Node>>>) -> Result<usize, DeadEnd> {
        let repeat = &self.spec.loops[index];
        let count = match (&repeat.ending, &repeat.count, guide) {
            (Some(_), _, Some(rows)) => rows.len() as i128,
            (Some(_), &Expr::Slot(slot), None) => {
                let mut narrower = Narrower::new(self.spec, Some(&self.state));
                if !narrower.narrow(&repeat.lookahead, &[]) {
                    return Err(DeadEnd::Loop(index));
                }
                // No statement means an input with nothing in it, unless it says so.
                let mut range = narrower.slot(slot);
                range.low = range.low.max(Number::ONE).min(range.high);
                let count = self.distribution.size(slot, range, self.share());
                self.state.numbers[slot] = Number::Whole(count);
                count
            }
            _ => self.state.evaluate(&repeat.count).map_or(-1, Number::floor),
        };
        match count {
            ..0 => Err(DeadEnd::Loop(index)),
            _ if count + self.values as i128 > self.most_values as i128 => Err(DeadEnd::TooLong),
            _ => Ok(count as usize),
        }
    }

    fn rounds(&mut self, index: usize, guide: Option<&Vec<Vec<Node>>>) -> Result<(), DeadEnd> {
        let (repeat, count) = (&self.spec.loops[index], self.count(index, guide)?);
        if guide.is_none() {
            let (budget, share) = (self.most_values, self.share());
            let list = List {
                index,
                count,
                budget,
                share,
            };
            self.plans
                .draw(&list, &mut self.state, &mut self.distribution);
        }
        let outer_failures = self.failures;
        self.state.start_loop(index, Some(count));
        for number in 1..=count {
            self.round(index, number, guide.and_then(|rows| rows.get(number - 1)))?;
        }
        self.failures = outer_failures;
        self.state
            .end_loop(index)
            .map_err(|_| DeadEnd::Loop(index))?;
        if let Some(Ending::Sentinel { words, own_line }) = &repeat.ending {
            words.iter().for_each(|word| self.write(word, false));
            if *own_line {
                self.end_line();
            }
        }
        Ok(())
    }

    fn round(
        &mut self,
        index: usize,
        number: usize,
        guide: Option<&Vec<Node>>,
    ) -> Result<(), DeadEnd> {
        let repeat = &self.spec.loops[index];
        let before = Checkpoint {
            text_length: self.text.len(),
            starts_line: self.starts_line,
            values: self.values,
            depth: self.state.rounds.len(),
        };
        // What an inner loop has added to this one's sums and collections cannot be taken back.
        let is_row_of_grid = matches!(repeat.body[..], [Item::Loop(_), Item::EndLine]);
        let has_loop = repeat.body.iter().any(|item| matches!(item, Item::Loop(_)));
        let tries = if guide.is_some() || is_row_of_grid {
            1
        } else if has_loop {
            4
        } else {
            TRIES_A_ROUND
        };
        let mut dead_end = DeadEnd::Loop(index);
        for failures in 0..tries {
            self.failures = failures;
            self.state.start_round(index, number);
            match self.block(&repeat.body, guide.map(|row| &row[..])) {
                Ok(()) if self.values > self.most_values => return Err(DeadEnd::TooLong),
                Ok(()) if !self.is_sentinel(repeat.ending.as_ref(), before.text_length) => {
                    self.state.end_round(index);
                    self.values = self.values.max(before.values + 1);
                    self.plans.end_round(index);
                    return Ok(());
                }
                Ok(()) => {}
                Err(DeadEnd::TooLong) => return Err(DeadEnd::TooLong),
                Err(reason) => dead_end = reason,
            }
            self.text.truncate(before.text_length);
            self.state.rounds.truncate(before.depth);
            self.starts_line = before.starts_line;
            self.values = before.values;
        }
        Err(dead_end)
    }

    /// Whether the round written from `start` on would be read as the end of its list.
    fn is_sentinel(&self, ending: Option<&Ending>, start: usize) -> bool {
        let Some(Ending::Sentinel { words, own_line }) = ending else {
            return false;
        };
        let written = self.text[start..]
            .lines()
            .next()
            .unwrap_or_default()
            .split_whitespace();
        written
            .take(if *own_line { usize::MAX } else { words.len() })
            .eq(words)
    }
}

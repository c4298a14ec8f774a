//! Writes an input value by value, checking each as the reader would.
//!
//! The generator lets its distribution choose. The shrinker hands in an edited input as a guide,
//! and where the edit has made a value illegal, the nearest legal one takes its place.

use std::fmt::Write;

use super::compiled::{Aggregate, Arm, Expr, Item, Kind, Spec};
use super::distribution::{Distribution, Domain, MOST_VALUES, ends};
use super::layout::Ending;
use super::narrow::Narrower;
use super::number::{Number, Operator};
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
    /// The tuples that were drawn ahead for each collection, last first.
    plans: Vec<Vec<Vec<Value>>>,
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
        let (state, plans) = (State::new(spec), vec![Vec::new(); spec.collections.len()]);
        let most_values = if is_long { MOST_VALUES } else { USUAL_VALUES };
        let mut writer = Self {
            spec,
            state,
            distribution,
            text: String::new(),
            starts_line: true,
            values: 0,
            most_values,
            plans,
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
        let variable = self.spec.variable_at(field);
        let lookahead = &self.spec.fields[field].lookahead;
        let numbers = value.numbers();
        let assumed = [
            (variable.value, numbers.0),
            (variable.measure, Number::Whole(numbers.1 as i128)),
        ];
        let is_fit = self.state.offer(field, value, numbers).is_ok()
            && (!lookahead.looks_ahead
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

    fn planned(&self, field: usize) -> Option<Value> {
        self.spec
            .collections
            .iter()
            .zip(&self.plans)
            .find_map(|(collection, plan)| {
                let at = collection
                    .members
                    .iter()
                    .position(|&member| member == self.spec.fields[field].variable)?;
                // The second try turns a pair round, which may be all that `u < v` wants.
                let is_turned = self.failures == 1 && collection.members.len() == 2;
                let tuple = plan.last().filter(|_| self.failures < 3)?;
                let is_alike = std::mem::discriminant(&tuple[at])
                    == std::mem::discriminant(&tuple[tuple.len() - 1 - at]);
                Some(
                    tuple[if is_turned && is_alike && collection.is_graph {
                        1 - at
                    } else {
                        at
                    }]
                    .clone(),
                )
            })
    }

    fn field(&mut self, field: usize, guide: Option<&Value>) -> Result<(), DeadEnd> {
        let planned = self.planned(field);
        let preferred = guide.or(planned.as_ref());
        if preferred.is_some_and(|preferred| self.attempt(field, preferred)) {
            return Ok(());
        }
        let (variable, mut narrower) = (
            self.spec.variable_at(field),
            Narrower::new(self.spec, Some(&self.state)),
        );
        let is_hopeless = self.refusals > 20_000 + 60 * self.values;
        if is_hopeless
            || (planned.is_some() && self.failures < 2)
            || !narrower.narrow(&self.spec.fields[field].lookahead, &[])
        {
            return Err(DeadEnd::Field(field));
        }
        let domain = Domain {
            value: narrower.slot(variable.value),
            measure: narrower.slot(variable.measure),
        };
        if preferred.is_some_and(|preferred| self.attempt_near(field, preferred, domain)) {
            return Ok(());
        }
        let mut last = None;
        for draw in 0..if variable.is_literal() { 1 } else { DRAWS } {
            let value = self.distribution.value(
                variable,
                domain,
                self.progress(),
                self.share(),
                self.failures + draw,
            );
            if (draw + 1 == DRAWS || !self.is_premature(field, &value))
                && self.attempt(field, &value)
            {
                return Ok(());
            }
            last = Some(value);
        }
        if last.is_some_and(|last| self.attempt_near(field, &last, domain)) {
            Ok(())
        } else {
            Err(DeadEnd::Field(field))
        }
    }

    /// Without this, the one `S` that a grid may hold would always lie in its first cells.
    fn is_premature(&mut self, field: usize, value: &Value) -> bool {
        let spec = self.spec;
        let counts = spec.fields[field]
            .aggregates
            .iter()
            .map(|&aggregate| &spec.aggregates[aggregate]);
        let is_count = |aggregate: &&Aggregate| {
            aggregate.operator == Operator::Add && matches!(aggregate.term, Expr::Compare(..))
        };
        counts.filter(is_count).any(|aggregate| {
            let Some(most) = self.upper_limit(aggregate) else {
                return false;
            };
            self.state.numbers[spec.variable_at(field).value] = value.numbers().0;
            let spare = (most - self.state.numbers[aggregate.completed]).floor();
            let rounds_left = self.state.numbers[aggregate.left].floor();
            self.state.holds(&aggregate.term)
                && self.distribution.sampler.between(0, rounds_left) >= spare
        })
    }

    /// The least of the values that rules compare a count with from below.
    fn upper_limit(&self, aggregate: &Aggregate) -> Option<Number> {
        let result = Expr::Slot(aggregate.result);
        let limits =
            self.spec
                .rules
                .iter()
                .filter_map(|rule| match (&rule.test, rule.test.as_bound()) {
                    (_, Some((lesser, greater, _))) => (*lesser == result).then_some(greater),
                    (Expr::Compare(_, sides), _) => (sides[0] == result).then_some(&sides[1]),
                    _ => None,
                });
        limits.filter_map(|limit| self.state.evaluate(limit)).min()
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

    fn draw_plans(&mut self, index: usize, count: usize) {
        let spec = self.spec;
        for (at, collection) in spec
            .collections
            .iter()
            .enumerate()
            .filter(|(_, c)| c.scope.outer == index)
        {
            let mut narrower = Narrower::new(spec, Some(&self.state));
            let variables = collection
                .members
                .iter()
                .map(|&member| &spec.variables[member]);
            let inner = &spec.loops[collection.scope.inner].count;
            let width = if collection.scope.inner == index {
                Some(1)
            } else {
                self.state.evaluate(inner).map(Number::floor)
            };
            let count = (count as i128).saturating_mul(width.unwrap_or(0));
            self.plans[at].clear();
            if narrower.narrow(&collection.lookahead, &[])
                && (1..=self.most_values as i128).contains(&count)
            {
                let domains: Vec<Domain> = variables
                    .map(|v| Domain {
                        value: narrower.slot(v.value),
                        measure: narrower.slot(v.measure),
                    })
                    .collect();
                self.plans[at] = self.distribution.plan(
                    at,
                    &domains,
                    self.state.vertices(at),
                    count as usize,
                    self.share() / count,
                );
                self.plans[at].reverse();
            }
        }
    }

    fn rounds(&mut self, index: usize, guide: Option<&Vec<Vec<Node>>>) -> Result<(), DeadEnd> {
        let (repeat, count) = (&self.spec.loops[index], self.count(index, guide)?);
        if guide.is_none() {
            self.draw_plans(index, count);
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
                    for (collection, plan) in self.spec.collections.iter().zip(&mut self.plans) {
                        if collection.scope.inner == index {
                            plan.pop();
                        }
                    }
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

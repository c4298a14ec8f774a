//! Makes a failing input smaller for as long as it stays legal and goes on failing.
//!
//! Running a program costs far more than anything here, so the passes spend few candidates: large
//! cuts first, whole columns before single values, and no input twice. The outcome does not depend
//! on how many are tried at once.

use std::collections::HashSet;

use super::compiled::{Kind, Spec};
use super::distribution::Distribution;
use super::edit::{self, Address, Cut, Labels};
use super::reader::read;
use super::sampler::{Sampler, Scale};
use super::value::{Node, Value};
use super::writer::InputWriter;

/// Single values are lowered only in an input that a person could read.
const MOST_LOWERED: usize = 150;
/// A long list is cut into at most this many pieces.
const MOST_PIECES: usize = 48;

/// Tries inputs for a shrinker.
pub trait Oracle {
    /// How many inputs it can try at once.
    fn width(&self) -> usize;
    /// The first of `inputs` that still fails; `Err` to stop shrinking.
    fn first_failing(&mut self, inputs: &[Vec<u8>]) -> Result<Option<usize>, Stop>;
}

/// An oracle's request to stop shrinking, because time has run out or something has failed.
pub struct Stop;

/// Orders inputs by how simple they are: the number of values and letters, then their magnitude.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Complexity {
    values: usize,
    magnitude: u128,
}

struct Shrinker<'a> {
    spec: &'a Spec,
    oracle: &'a mut dyn Oracle,
    nodes: Vec<Node>,
    complexity: Complexity,
    passed: HashSet<blake3::Hash>,
}

fn complexity_of(nodes: &[Node]) -> Complexity {
    let mut complexity = Complexity::default();
    edit::visit(nodes, &mut Vec::new(), &mut |_, node| {
        let Node::Value { value, .. } = node else {
            return;
        };
        let (count, magnitude) = match value {
            Value::Text(text) => (
                1 + text.len(),
                text.chars().map(|letter| letter as u128).sum(),
            ),
            Value::Character(letter) => (1, *letter as u128),
            _ => {
                // A negative number is a little less simple than its positive twin.
                let size = value
                    .units()
                    .map_or(0, |units| 2 * units.unsigned_abs() + u128::from(units < 0));
                let (_, places) = value.numbers();
                (1, size + places as u128)
            }
        };
        complexity.values += count;
        complexity.magnitude = complexity.magnitude.saturating_add(magnitude);
    });
    complexity
}

impl Spec {
    fn nodes_of(&self, mut input: &[u8]) -> Option<Vec<Node>> {
        read(self, &mut input, true)
            .ok()
            .filter(|(validation, _)| validation.violation.is_none())
            .map(|(_, nodes)| nodes)
    }

    /// Offers the oracle ever simpler inputs; the last that it finds failing is the result. An
    /// illegal `input` is left as it is.
    pub fn shrink(&self, input: &[u8], oracle: &mut dyn Oracle) {
        if let Some(nodes) = self.nodes_of(input) {
            let _ = Shrinker {
                spec: self,
                oracle,
                complexity: complexity_of(&nodes),
                nodes,
                passed: HashSet::new(),
            }
            .run();
        }
    }
}

impl Shrinker<'_> {
    fn run(&mut self) -> Result<(), Stop> {
        loop {
            let before = self.complexity;
            self.cut_everywhere()?;
            self.lower_columns()?;
            if self.complexity.values < before.values {
                continue;
            }
            if self.complexity.values <= MOST_LOWERED {
                self.lower_values()?;
            }
            if self.complexity == before {
                return Ok(());
            }
        }
    }

    /// Makes the first of `edits` that leaves a simpler input that fails, and returns it.
    fn first<E>(
        &mut self,
        edits: impl IntoIterator<Item = E>,
        apply: impl Fn(&E, &mut [Node]),
    ) -> Result<Option<E>, Stop> {
        let mut edits = edits.into_iter().fuse();
        loop {
            let (mut inputs, mut batch) = (Vec::new(), Vec::new());
            while inputs.len() < self.oracle.width()
                && let Some(edit) = edits.next()
            {
                // Candidates that are dropped take time too.
                self.oracle.first_failing(&[])?;
                let mut guide = self.nodes.clone();
                apply(&edit, &mut guide);
                let distribution = Distribution::new(self.spec, Sampler::new(0), Scale::Tiny, 0);
                let Ok(input) =
                    InputWriter::write_input(self.spec, distribution, Some(&guide), true)
                else {
                    continue;
                };
                if !self.passed.contains(&blake3::hash(&input))
                    && !inputs.contains(&input)
                    && let Some(nodes) = self
                        .spec
                        .nodes_of(&input)
                        .filter(|nodes| complexity_of(nodes) < self.complexity)
                {
                    inputs.push(input);
                    batch.push((edit, nodes));
                }
            }
            if inputs.is_empty() {
                return Ok(None);
            }
            let failing = self.oracle.first_failing(&inputs)?;
            self.passed.extend(
                inputs
                    .iter()
                    .take(failing.unwrap_or(usize::MAX))
                    .map(|input| blake3::hash(input)),
            );
            if let Some((edit, nodes)) = failing.and_then(|index| batch.into_iter().nth(index)) {
                (self.complexity, self.nodes) = (complexity_of(&nodes), nodes);
                return Ok(Some(edit));
            }
        }
    }

    /// The `nth` node that `select` has something to say about.
    fn find<T>(&self, nth: usize, select: impl Fn(&Node) -> Option<T>) -> Option<(Address, T)> {
        let (mut seen, mut found) = (0, None);
        edit::visit(&self.nodes, &mut Vec::new(), &mut |address, node| {
            if let Some(selected) = found.is_none().then(|| select(node)).flatten() {
                found = (seen == nth).then(|| (address.clone(), selected));
                seen += 1;
            }
        });
        found
    }

    fn cut_everywhere(&mut self) -> Result<(), Stop> {
        let spec = self.spec;
        let describe = |node: &Node| {
            let has_labels = matches!(node, Node::Value { field, .. } if spec.slots[spec.variable_at(*field).value].has_labels);
            Some((spec.cuttable(node)?, has_labels))
        };
        for nth in 0..MOST_LOWERED {
            let Some((address, (mut size, has_labels))) = self.find(nth, describe) else {
                break;
            };
            let ways = if has_labels {
                &[Labels::Kept, Labels::Dropped, Labels::Shifted][..]
            } else {
                &[Labels::Kept]
            };
            // All of it, all but one, then halves, quarters and so on, each from the end.
            let (mut length, mut end) = (size, size);
            while length > 0 {
                let pieces = if size / length > MOST_PIECES {
                    1
                } else {
                    usize::MAX
                };
                let starts = (0..end.div_ceil(length))
                    .map(|piece| end.saturating_sub((piece + 1) * length))
                    .take(pieces);
                let starts = starts.filter(|start| start + length <= size);
                let cuts = starts.flat_map(|start| {
                    ways.iter().map(move |&labels| Cut {
                        spec,
                        start,
                        length,
                        labels,
                    })
                });
                let made = self.first(cuts, |cut, nodes| {
                    cut.apply(edit::block_from(nodes, &address).unwrap_or_default())
                })?;
                size = self.find(nth, describe).map_or(0, |(_, (size, _))| size);
                (length, end) = match made {
                    Some(cut) if cut.start > 0 && length < size => (length, cut.start.min(size)),
                    _ if length == size && size > 2 => (size - 1, size),
                    _ if length == 1 => (0, 0),
                    _ => (length.div_ceil(2).min(size), size),
                };
            }
        }
        Ok(())
    }

    /// Values that are simpler than `value`, simplest first.
    fn simple_values(&self, field: usize, value: &Value) -> Vec<Value> {
        let variable = self.spec.variable_at(field);
        match (&variable.kind, value) {
            (Kind::Word(words), _) => words.iter().take(4).cloned().map(Value::Text).collect(),
            (Kind::Character(alphabet), _) => (0..2)
                .map(|at| Value::Character(alphabet.letter(at)))
                .collect(),
            (Kind::Text { first, rest }, Value::Text(text)) => {
                let with = |changed: &dyn Fn(usize, char) -> bool, simple: usize| {
                    let letter = |(at, old)| {
                        if changed(at, old) {
                            if at == 0 { first } else { rest }.letter(simple)
                        } else {
                            old
                        }
                    };
                    Value::Text(text.chars().enumerate().map(letter).collect())
                };
                let mut kinds: Vec<char> =
                    text.chars().collect::<HashSet<_>>().into_iter().collect();
                kinds.sort_unstable();
                let renamed = kinds
                    .iter()
                    .take(8)
                    .enumerate()
                    .map(|(rank, kind)| with(&|_, old| old == *kind, rank));
                let singly = (0..text.len().min(20)).map(|place| with(&|at, _| at == place, 0));
                std::iter::once(with(&|_, _| true, 0))
                    .chain(renamed)
                    .chain(singly)
                    .collect()
            }
            (Kind::Decimal, &Value::Decimal { units, places }) => {
                let rounded = (0..places).map(|kept| Value::Decimal {
                    units: units / 10i128.pow(places - kept),
                    places: kept,
                });
                [0, 1]
                    .map(|whole| value.with_units(whole * 10i128.pow(places)))
                    .into_iter()
                    .chain(rounded)
                    .collect()
            }
            _ => {
                let (range, number) = (
                    self.spec.slots[variable.value].range,
                    value.units().unwrap_or(0),
                );
                let base = 0.clamp(range.low.ceil(), range.high.floor().max(range.low.ceil()));
                let steps = [0, 1, -1, 2, -2, 3, -3, 4, 5, 6, 7]
                    .into_iter()
                    .filter(|step| *step >= 0 || number < base);
                steps
                    .map(|step| base + step)
                    .filter(|simple| simple.abs() <= number.abs())
                    .map(Value::Integer)
                    .collect()
            }
        }
    }

    /// Changes all values of a variable at once: to the simplest, to their ranks, or to a fraction.
    fn lower_columns(&mut self) -> Result<(), Stop> {
        let spec = self.spec;
        for (index, variable) in spec.variables.iter().enumerate() {
            if variable.is_literal() || spec.slots[variable.value].is_size {
                continue;
            }
            let mut column = Vec::new();
            edit::each_value(&mut self.nodes, &mut |field, value| {
                column.extend((spec.fields[field].variable == index).then(|| value.clone()))
            });
            let Some(sample) = column.first() else {
                continue;
            };
            let change = |nodes: &mut [Node], new: &dyn Fn(&Value) -> Value| {
                edit::each_value(nodes, &mut |field, value| {
                    if spec.fields[field].variable == index {
                        *value = new(value);
                    }
                });
            };
            let simplest = self
                .simple_values(variable.fields[0], sample)
                .into_iter()
                .take(2);
            if !matches!(variable.kind, Kind::Text { .. })
                && self
                    .first(simplest, |simple, nodes| change(nodes, &|_| simple.clone()))?
                    .is_some()
            {
                continue;
            }
            let mut ranked: Vec<i128> = column
                .iter()
                .filter_map(Value::units)
                .map(i128::abs)
                .chain([0])
                .collect();
            ranked.sort_unstable();
            ranked.dedup();
            let scale = |nodes: &mut [Node], new: &dyn Fn(i128) -> i128| {
                change(nodes, &|value| {
                    value.units().map_or(value.clone(), |units| {
                        value.with_units(units.signum() * new(units.abs()))
                    })
                });
            };
            self.first([()], |(), nodes| {
                scale(nodes, &|size| {
                    ranked.partition_point(|&other| other < size) as i128
                })
            })?;
            while self
                .first([1000, 10, 2], |divisor, nodes| {
                    scale(nodes, &|size| size / divisor)
                })?
                .is_some()
            {}
        }
        Ok(())
    }

    fn lower_values(&mut self) -> Result<(), Stop> {
        let spec = self.spec;
        let select = |node: &Node| match node {
            Node::Value { field, value } if !spec.slots[spec.variable_at(*field).value].is_size => {
                Some((*field, value.clone()))
            }
            _ => None,
        };
        let mut nth = 0;
        while let Some((address, (field, value))) = self.find(nth, select) {
            // Equal values may be the very point, so they also move together.
            let set = |(new, with_equals): &(Value, bool), old: &Value, nodes: &mut [Node]| {
                if let Some([Node::Value { value, .. }, ..]) = edit::block_from(nodes, &address) {
                    *value = new.clone();
                }
                edit::each_value(nodes, &mut |at, value| {
                    if *with_equals
                        && value == old
                        && spec.variable_at(at).kind == spec.variable_at(field).kind
                        && !spec.slots[spec.variable_at(at).value].is_size
                    {
                        *value = new.clone();
                    }
                });
            };
            let simple = self.simple_values(field, &value);
            let is_large = value.units().is_none_or(|units| units.abs() > 9);
            let together = simple
                .iter()
                .take(if is_large { 4 } else { 0 })
                .map(|new| (new.clone(), true));
            let edits: Vec<_> = simple
                .iter()
                .map(|new| (new.clone(), false))
                .chain(together)
                .collect();
            let made = self.first(edits, |edit, nodes| set(edit, &value, nodes))?;
            if let (None, Some(units)) = (&made, value.units()) {
                // The last digits of a large number are not worth a run each.
                let mut failing = units.abs();
                let mut passing = simple
                    .iter()
                    .filter_map(Value::units)
                    .max()
                    .unwrap_or(0)
                    .min(failing);
                while failing - passing > 1.max(failing / 16) {
                    let middle = (passing + failing) / 2;
                    let edit = (value.with_units(middle * units.signum()), false);
                    match self.first([edit], |edit, nodes| set(edit, &value, nodes))? {
                        Some(_) => failing = middle,
                        None => passing = middle,
                    }
                }
            }
            // A string that has become simpler may become simpler still.
            if made.is_none() || !matches!(value, Value::Text(_)) {
                nth += 1;
            }
        }
        Ok(())
    }
}

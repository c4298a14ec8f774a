//! Checks on a list as a whole: distinct, ordered, and the kinds of graph.

use std::collections::HashMap;

use super::compiled::Collection;
use super::number::Number;
use super::validation::BrokenConstraint;
use super::value::Value;

/// What a collection remembers of the rounds so far.
#[derive(Default)]
pub struct CollectionChecker {
    /// The tuple of the current round, once it has passed.
    offered: Vec<Value>,
    key: Option<u64>,
    previous: Vec<Value>,
    /// A sparse set of bits, so that a permutation costs a few bits a value.
    seen: HashMap<u64, u64>,
    /// Disjoint sets of vertices; a vertex that is absent leads its set.
    parents: HashMap<i128, i128>,
    edges: Vec<(i128, i128)>,
    /// The edge of the current round.
    edge: Option<(i128, i128)>,
    /// Each different tuple as it is written and how often it has come, and their places by key.
    tally: Vec<(String, usize)>,
    places: HashMap<u64, usize>,
}

/// Exact for one 64-bit integer or two of 32 bits, else a hash.
fn key_of(numbers: &[Number]) -> u64 {
    let small = |number: &i128| {
        i32::try_from(*number)
            .ok()
            .map(|number| u64::from(number as u32))
    };
    match numbers {
        [Number::Whole(only)] if i64::try_from(*only).is_ok() => return *only as u64,
        [Number::Whole(a), Number::Whole(b)] => {
            if let Some((a, b)) = small(a).zip(small(b)) {
                return a << 32 | b;
            }
        }
        _ => {}
    }
    let mut hasher = blake3::Hasher::new();
    for number in numbers {
        hasher.update(&match number {
            Number::Whole(number) => number.to_le_bytes(),
            Number::Real(number) => i128::from(number.to_bits()).to_le_bytes(),
        });
    }
    hasher
        .finalize()
        .as_bytes()
        .first_chunk()
        .map_or(0, |bytes| u64::from_le_bytes(*bytes))
}

fn written(tuple: &[Value]) -> String {
    let values: Vec<String> = tuple
        .iter()
        .map(|value| value.to_string().chars().take(40).collect())
        .collect();
    if let [only] = &values[..] {
        only.clone()
    } else {
        format!("({})", values.join(", "))
    }
}

impl CollectionChecker {
    pub fn offer<'a, 'v>(
        &mut self,
        collection: &'a Collection,
        members: impl Iterator<Item = (&'v Value, Number)> + Clone,
        edge: Option<(i128, i128)>,
    ) -> Result<(), BrokenConstraint<'a>> {
        self.withdraw();
        self.edge = edge;
        self.offered
            .extend(members.clone().map(|(value, _)| value.clone()));
        let mut numbers: Vec<Number> = members.map(|(_, number)| number).collect();
        if collection.is_unordered {
            numbers.sort_by(|a, b| {
                a.real()
                    .total_cmp(&b.real())
                    .then(a.floor().cmp(&b.floor()))
            });
        }
        let key = key_of(&numbers);
        if let Some(span) = &collection.distinct
            && self.has_seen(key)
        {
            return Err(BrokenConstraint::Property {
                span,
                why: format!("{} came before", written(&self.offered)),
            });
        }
        if let Some((relation, span)) = collection
            .order
            .as_ref()
            .filter(|_| !self.previous.is_empty())
            && !relation.holds(Value::compare_tuples(&self.previous, &self.offered))
        {
            return Err(BrokenConstraint::Property {
                span,
                why: format!("it follows {}", written(&self.previous)),
            });
        }
        if let (Some(span), Some((u, v))) = (&collection.forest, self.edge)
            && self.leader(u) == self.leader(v)
        {
            return Err(BrokenConstraint::Property {
                span,
                why: format!("the edge ({u}, {v}) closes a cycle"),
            });
        }
        self.key = Some(key);
        Ok(())
    }

    pub fn withdraw(&mut self) {
        self.offered.clear();
        self.key = None;
    }

    pub fn keep(&mut self, collection: &Collection) {
        let Some(key) = self.key.take() else { return };
        if collection.distinct.is_some() {
            *self.seen.entry(key >> 6).or_default() |= 1 << (key & 63);
        }
        if collection.occurrences.is_some() {
            let place = *self.places.entry(key).or_insert(self.tally.len());
            if place == self.tally.len() {
                self.tally.push((written(&self.offered), 0));
            }
            self.tally[place].1 += 1;
        }
        if let Some((u, v)) = self.edge {
            if collection.forest.is_some() || collection.connected.is_some() {
                let (u, v) = (self.leader(u), self.leader(v));
                self.parents
                    .extend((u != v).then_some((u.max(v), u.min(v))));
            }
            self.edges
                .extend(collection.acyclic.as_ref().map(|_| (u, v)));
        }
        std::mem::swap(&mut self.previous, &mut self.offered);
    }

    pub fn tally(&self) -> &[(String, usize)] {
        &self.tally
    }

    pub fn finish(
        mut self,
        collection: &Collection,
        vertices: Option<(i128, i128)>,
    ) -> Result<(), BrokenConstraint<'_>> {
        if let (Some(span), Some((first, last))) = (&collection.connected, vertices) {
            let root = self.leader(first);
            if let Some(apart) = (first..=last).find(|&vertex| self.leader(vertex) != root) {
                return Err(BrokenConstraint::Property {
                    span,
                    why: format!("no path joins vertex {first} and vertex {apart}"),
                });
            }
        }
        match &collection.acyclic {
            Some(span) if has_cycle(self.edges) => Err(BrokenConstraint::Property {
                span,
                why: "the edges make a cycle".into(),
            }),
            _ => Ok(()),
        }
    }

    fn has_seen(&self, key: u64) -> bool {
        let word = self.seen.get(&(key >> 6)).copied().unwrap_or(0);
        word & (1 << (key & 63)) != 0
    }

    fn leader(&mut self, mut vertex: i128) -> i128 {
        while let Some(&parent) = self.parents.get(&vertex) {
            let Some(&grandparent) = self.parents.get(&parent) else {
                return parent;
            };
            self.parents.insert(vertex, grandparent);
            vertex = grandparent;
        }
        vertex
    }
}

/// Takes away vertices that no edge enters, until none is left or a cycle is.
fn has_cycle(mut edges: Vec<(i128, i128)>) -> bool {
    edges.sort_unstable();
    let mut entering: HashMap<i128, usize> = edges.iter().map(|&(from, _)| (from, 0)).collect();
    edges
        .iter()
        .for_each(|&(_, to)| *entering.entry(to).or_default() += 1);
    let mut free: Vec<i128> = entering
        .iter()
        .filter(|(_, count)| **count == 0)
        .map(|(vertex, _)| *vertex)
        .collect();
    while let Some(vertex) = free.pop() {
        let first = edges.partition_point(|&(from, _)| from < vertex);
        for &(_, to) in edges[first..]
            .iter()
            .take_while(|&&(from, _)| from == vertex)
        {
            let count = entering.entry(to).or_insert(1);
            *count -= 1;
            free.extend((*count == 0).then_some(to));
        }
    }
    entering.values().any(|&count| count > 0)
}

//! The lists that are drawn whole before their first round, where value by value would hit dead
//! ends or never make a shape.

use std::collections::HashSet;

use super::compiled::{Collection, Expr, Kind, Spec, Variable};
use super::distribution::{Distribution, Domain, ends};
use super::formula::Relation;
use super::lists;
use super::number::{Interval, Number};
use super::shapes::{self, Edge, Room};
use super::state::State;
use super::value::Value;

/// After so many failures of one round, its planned values are given up.
const FAILURES_IN_PLAN: usize = 3;

/// A loop that is about to be written.
pub struct List {
    pub index: usize,
    pub count: usize,
    /// The most values of the whole input, and what this list can afford of them.
    pub budget: usize,
    pub share: i128,
}

/// The value that a plan has for a field.
pub struct Planned {
    pub value: Value,
    /// If it is refused, the round must start again.
    pub is_binding: bool,
}

/// What has been drawn ahead and is not yet written, last first.
pub struct Plans<'a> {
    spec: &'a Spec,
    /// For each collection.
    tuples: Vec<Vec<Vec<Value>>>,
    edges: Vec<Edge>,
}

/// Narrows the range of a graph's number of edges to what its shape needs.
pub fn suited_to_shape(
    spec: &Spec,
    state: &State,
    distribution: &Distribution,
    variable: &Variable,
    range: Interval,
) -> Interval {
    let (Some(shape), Some(graph)) = (distribution.shape, &spec.graph) else {
        return range;
    };
    let (first, last) = &graph.vertices;
    let is_count = spec.loops[graph.repeat].count == Expr::Slot(variable.value);
    let are_vertices_known = last.slots().iter().all(|&slot| slot < variable.value);
    match state.evaluate(last).zip(state.evaluate(first)) {
        Some((last, first))
            if is_count && are_vertices_known && !distribution.is_pinned(variable) =>
        {
            let low = (last - first).max(range.low).min(range.high);
            let high = if shape.is_tree() { low } else { range.high };
            Interval { low, high }
        }
        _ => range,
    }
}

impl<'a> Plans<'a> {
    pub fn new(spec: &'a Spec) -> Self {
        Self {
            spec,
            tuples: vec![Vec::new(); spec.collections.len()],
            edges: Vec::new(),
        }
    }

    /// `failures` is how often the current round has failed.
    pub fn value(&self, field: usize, failures: usize) -> Option<Planned> {
        let spec = self.spec;
        let variable = spec.fields[field].variable;
        // The second try turns a pair round, which may be all that `u < v` wants.
        let turned = |at: usize| if failures == 1 { 1 - at } else { at };
        let is_asked = spec.shape.is_some();
        if let Some((graph, edge)) = spec.graph.as_ref().zip(self.edges.last()) {
            if let Some(at) = graph.ends.iter().position(|&end| end == variable) {
                let value = Value::Integer(edge.ends[turned(at)]);
                return Some(Planned {
                    value,
                    is_binding: true,
                });
            } else if let Some(weight) = edge.weight.filter(|_| graph.weight == Some(variable)) {
                return Some(Planned {
                    value: Value::Integer(weight),
                    is_binding: false,
                });
            }
        }
        spec.collections
            .iter()
            .zip(&self.tuples)
            .find_map(|(collection, plan)| {
                let at = collection
                    .members
                    .iter()
                    .position(|&member| member == variable)?;
                let is_kept = is_asked && collection.parents.is_some();
                let tuple = plan
                    .last()
                    .filter(|_| is_kept || failures < FAILURES_IN_PLAN)?;
                let is_edge = collection.is_graph && tuple.len() == 2;
                Some(Planned {
                    value: tuple[if is_edge { turned(at) } else { at }].clone(),
                    is_binding: is_kept || failures + 1 < FAILURES_IN_PLAN,
                })
            })
    }

    pub fn end_round(&mut self, index: usize) {
        for (collection, plan) in self.spec.collections.iter().zip(&mut self.tuples) {
            if collection.scope.inner == index {
                plan.pop();
            }
        }
        if self
            .spec
            .graph
            .as_ref()
            .is_some_and(|graph| graph.repeat == index)
        {
            self.edges.pop();
        }
    }

    pub fn draw(&mut self, list: &List, state: &mut State<'a>, distribution: &mut Distribution) {
        let spec = self.spec;
        let mut shaped = None;
        if let Some(graph) = spec
            .graph
            .as_ref()
            .filter(|graph| graph.repeat == list.index)
        {
            self.edges = shaped_edges(spec, list.count, state, distribution).unwrap_or_default();
            self.edges.reverse();
            shaped = graph.collection.filter(|_| !self.edges.is_empty());
        }
        for (at, collection) in spec.collections.iter().enumerate() {
            if collection.scope.outer == list.index {
                let tuples =
                    (shaped != Some(at)).then(|| tuples(spec, at, list, state, distribution));
                self.tuples[at] = tuples.flatten().unwrap_or_default();
                self.tuples[at].reverse();
            }
        }
    }
}

fn shaped_edges(
    spec: &Spec,
    count: usize,
    state: &State,
    distribution: &mut Distribution,
) -> Option<Vec<Edge>> {
    let (shape, graph) = (distribution.shape?, spec.graph.as_ref()?);
    let no_rules = Collection::default();
    let range_of = |weight: usize| ends(spec.slots[spec.variables[weight].value].range, 0);
    let room = Room {
        rules: graph
            .collection
            .map_or(&no_rules, |at| &spec.collections[at]),
        vertices: (
            state.evaluate(&graph.vertices.0)?.ceil(),
            state.evaluate(&graph.vertices.1)?.floor(),
        ),
        edges: count,
        weights: graph.weight.map_or((1, 1), range_of),
    };
    Some(shapes::edges(shape, &room, &mut distribution.sampler))
}

/// A tuple for each round of the collection `at`; `None` where drawing round by round will do.
fn tuples<'a>(
    spec: &'a Spec,
    at: usize,
    list: &List,
    state: &mut State<'a>,
    distribution: &mut Distribution,
) -> Option<Vec<Vec<Value>>> {
    let collection = &spec.collections[at];
    let width = match collection.scope.inner {
        inner if inner == list.index => 1,
        inner => state
            .evaluate(&spec.loops[inner].count)
            .map_or(0, Number::floor),
    };
    let count = usize::try_from((list.count as i128).saturating_mul(width)).ok();
    let count = count.filter(|count| (1..=list.budget).contains(count))?;
    let with_domain = |&member: &usize| {
        let variable = &spec.variables[member];
        Some((
            variable,
            Domain::of(spec, state, variable, &collection.lookahead)?,
        ))
    };
    let members: Vec<(&Variable, Domain)> = collection
        .members
        .iter()
        .map(with_domain)
        .collect::<Option<_>>()?;
    let order = collection.order.as_ref().map(|(relation, _)| *relation);
    let is_distinct =
        collection.distinct.is_some() || matches!(order, Some(Relation::Less | Relation::Greater));
    let share = list.share / count as i128;
    let mut tuples = if let Some(vertices) = state.vertices(at) {
        let (sampler, shape) = (&mut distribution.sampler, distribution.shape);
        integers(match &collection.parents {
            Some(parents) => {
                let first_child = state.evaluate(&parents.first_child)?.floor();
                lists::parents(sampler, shape, parents.root, vertices, first_child, count)
            }
            None => lists::graph(sampler, collection, vertices, count),
        })
    } else if collection.occurrences.is_some() && !is_distinct {
        let allowed: Vec<usize> = (1..=count)
            .filter(|&times| state.forbids(collection, times).is_none())
            .collect();
        repeated(distribution, members[0], &allowed, count, share)
    } else if is_distinct && members.iter().all(|(member, _)| is_any_integer(member)) {
        let ranges: Vec<_> = members
            .iter()
            .map(|(_, domain)| ends(domain.value, 0))
            .collect();
        integers(lists::distinct(&mut distribution.sampler, &ranges, count))
    } else {
        order?;
        let failures = if is_distinct { 8 } else { 0 };
        let tuple = |round| {
            let value = |&(member, domain)| {
                distribution.value(member, domain, (round, count), share, failures)
            };
            members.iter().map(value).collect()
        };
        (1..=count).map(tuple).collect()
    };
    if let Some(order) = order {
        tuples.sort_by(|a, b| Value::compare_tuples(a, b));
        if matches!(order, Relation::Greater | Relation::AtLeast) {
            tuples.reverse();
        }
    }
    Some(tuples)
}

fn is_any_integer(variable: &Variable) -> bool {
    variable.kind == Kind::Integer && variable.options.is_empty()
}

fn integers(tuples: Vec<Vec<i128>>) -> Vec<Vec<Value>> {
    let values = |tuple: Vec<i128>| tuple.into_iter().map(Value::Integer).collect();
    tuples.into_iter().map(values).collect()
}

/// `count` values, each of which occurs an `allowed` number of times.
fn repeated(
    distribution: &mut Distribution,
    (variable, domain): (&Variable, Domain),
    allowed: &[usize],
    count: usize,
    share: i128,
) -> Vec<Vec<Value>> {
    let different = if is_any_integer(variable) {
        integers(lists::distinct(
            &mut distribution.sampler,
            &[ends(domain.value, 0)],
            count,
        ))
    } else {
        let mut seen = HashSet::new();
        let drawn = (0..2 * count + 200)
            .map(|draw| distribution.value(variable, domain, (1, 1), share, draw % 32));
        drawn
            .filter(|value| seen.insert(value.clone()))
            .map(|value| vec![value])
            .collect()
    };
    let parts = lists::partition(&mut distribution.sampler, allowed, count, different.len());
    let copies = different
        .into_iter()
        .zip(parts)
        .flat_map(|(value, times)| std::iter::repeat_n(value, times));
    let mut values: Vec<_> = copies.collect();
    distribution.sampler.shuffle(&mut values);
    values
}

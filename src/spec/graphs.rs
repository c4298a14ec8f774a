//! Graphs that no list of stated edges gives: trees as lists of parents, and lines that only look
//! like edges.

use super::compiled::{Collection, Expr, Graph, Item, Kind, Parents, Root};
use super::compiler::Compiler;
use super::constraint::Phrase;
use super::formula::{Formula, Relation};
use super::lexer::{Parsed, SpecError};
use super::number::Operator::{Add, Subtract};
use super::property::width;
use super::vocabulary::Keyword;

/// A longer line is hardly an edge.
const MOST_VALUES_OF_AN_EDGE: usize = 4;

fn constant(expr: &Expr) -> Option<i128> {
    expr.as_offset()
        .and_then(|(slot, offset)| slot.is_none().then_some(offset))
}

impl Compiler {
    /// `tree P`, or `tree (v, p)` with the `counter` of the loop around `parent`.
    pub fn add_parents(
        &mut self,
        phrase: &Phrase,
        parent: usize,
        counter: Option<&Formula>,
    ) -> Parsed<()> {
        let span = &phrase.span;
        let index = self.collection(vec![parent], span)?;
        let scope = self.spec.collections[index].scope;
        let repeat = &self.spec.loops[scope.outer];
        let is_counted = scope.outer == scope.inner && repeat.ending.is_none();
        if !is_counted || self.spec.variables[parent].kind != Kind::Integer {
            return Err(SpecError::new(span, "parents are one list of integers, with a count")
                .help("lay them out as `P[N]` or `for v in 2..N { p }`, or give edges as `tree (u, v)`"));
        }
        let count = repeat.count.clone();
        let counted_from = match (counter.and_then(Formula::bare_name), &repeat.counter) {
            (None, own) => own.as_ref().map(|(_, first)| first.clone()),
            (Some(name), Some((slot, first))) if self.counter(name) == Some(*slot) => {
                Some(first.clone())
            }
            (Some("i"), _) => Some(Expr::whole(1)),
            (Some(name), _) => {
                return Err(SpecError::new(
                    span,
                    format!("`{name}` does not count the lines of this list"),
                ));
            }
        };
        let lowest = self
            .outer_bound(parent, false, scope.outer)
            .as_ref()
            .and_then(constant);
        let (first, last) = match self.stated_range(phrase)? {
            Some(stated) => stated,
            None => self
                .vertices_of_parents(parent, &count, counted_from.as_ref(), lowest, scope.outer)
                .ok_or_else(|| {
                    SpecError::new(span, "this does not say what the vertices are")
                        .help("add `on N` or `on 0..N-1`")
                })?,
        };
        let vertices = width((first.clone(), last.clone()));
        let has_all = vertices == count
            || (count.as_offset().is_some() && vertices.as_offset() == count.as_offset());
        let root = match (lowest, constant(&first)) {
            _ if !has_all => Root::LeftOut,
            (Some(lowest), Some(first)) if lowest < first => Root::Marked(lowest),
            (None, Some(first)) => Root::Marked(first - 1),
            _ => Root::OwnParent,
        };
        let value = Expr::Slot(self.spec.variables[parent].value);
        let mut is_vertex = first.clone().is(Relation::AtMost, value.clone());
        if let Root::Marked(mark) = root {
            is_vertex = Expr::Any(vec![
                is_vertex,
                value.clone().is(Relation::Equal, Expr::whole(mark)),
            ]);
        }
        self.require(is_vertex, span)?;
        self.require(value.is(Relation::AtMost, last.clone()), span)?;

        let first_child = counted_from
            .unwrap_or_else(|| last.clone().with(Subtract, count).with(Add, Expr::whole(1)));
        let tree = &mut self.spec.collections[index];
        tree.parents = Some(Parents { first_child, root });
        tree.is_graph = true;
        tree.vertices = Some((first, last));
        tree.forest = Some(span.clone());
        if !phrase.has(Keyword::Forest) {
            tree.connected = Some(span.clone());
        }
        Ok(())
    }

    /// A list of `N` parents has every vertex, and one of `N-1` leaves out the root.
    fn vertices_of_parents(
        &self,
        parent: usize,
        count: &Expr,
        counted_from: Option<&Expr>,
        lowest: Option<i128>,
        outer: usize,
    ) -> Option<(Expr, Expr)> {
        let (Some(size), offset @ -1..=0) = count.as_offset()? else {
            return None;
        };
        let highest = self.outer_bound(parent, true, outer);
        let is_from_zero = match highest.as_ref().and_then(Expr::as_offset) {
            Some((slot, top)) if slot == Some(size) => {
                top < 0 && lowest.is_some_and(|lowest| lowest <= 0)
            }
            _ => lowest == Some(-1 - offset),
        };
        let first = match counted_from.map(constant) {
            Some(first_child) if offset == 0 => first_child?,
            Some(first_child) if first_child? == 2 => 1,
            _ => i128::from(!is_from_zero),
        };
        Some((
            Expr::whole(first),
            Expr::Slot(size).with(Add, Expr::whole(first - 1)),
        ))
    }

    /// The first list of edges that a constraint calls one, or else the first that looks like one.
    pub fn find_graph(&self) -> Option<Graph> {
        let spec = &self.spec;
        let is_edges = |it: &&Collection| {
            it.is_graph && it.parents.is_none() && it.scope.outer == it.scope.inner
        };
        let (repeat, ends, vertices) = match spec.collections.iter().find(is_edges) {
            Some(stated) => (
                stated.scope.outer,
                [stated.members[0], stated.members[1]],
                stated.vertices.clone()?,
            ),
            None if spec.collections.iter().any(|it| it.is_graph) => return None,
            None => (0..spec.loops.len()).find_map(|repeat| self.likely_edges(repeat))?,
        };
        let is_vertex = |variable: usize| {
            self.outer_bound(variable, true, repeat).as_ref() == Some(&vertices.1)
        };
        let depth = spec.fields[spec.variables[ends[0]].fields[0]].loops.len();
        let is_terminal = |&index: &usize| {
            let variable = &spec.variables[index];
            spec.fields[variable.fields[0]].loops.len() < depth
                && !spec.slots[variable.value].is_size
                && is_vertex(index)
        };
        let terminals = (0..spec.variables.len()).filter(is_terminal);
        Some(Graph {
            repeat,
            ends,
            weight: self
                .integers_in(repeat)
                .into_iter()
                .find(|other| !ends.contains(other)),
            collection: spec.collections.iter().position(|it| it.members == ends),
            terminals: terminals.map(|index| spec.variables[index].value).collect(),
            vertices,
        })
    }

    /// The integers that stand in every round of a loop.
    fn integers_in(&self, repeat: usize) -> Vec<usize> {
        let spec = &self.spec;
        let variables = spec.loops[repeat]
            .body
            .iter()
            .filter_map(|item| match item {
                Item::Field(field) => Some(spec.fields[*field].variable),
                _ => None,
            });
        variables
            .filter(|&index| spec.variables[index].kind == Kind::Integer)
            .collect()
    }

    /// Two values of a short line that run up to the same count, and are no range and no cell.
    fn likely_edges(&self, repeat: usize) -> Option<(usize, [usize; 2], (Expr, Expr))> {
        let spec = &self.spec;
        let integers = self.integers_in(repeat);
        let range = |end| {
            self.outer_bound(end, false, repeat)
                .zip(self.outer_bound(end, true, repeat))
        };
        let ends = *integers
            .array_windows()
            .find(|[u, v]| range(*u).is_some() && range(*u) == range(*v))?;
        let vertices = range(ends[0]).filter(|(_, last)| !last.slots().is_empty())?;
        let slots = ends.map(|end| spec.variables[end].value);
        let relation = spec.rules.iter().find_map(|rule| match &rule.test {
            Expr::Compare(relation, _) if slots.iter().all(|&slot| rule.test.mentions(slot)) => {
                Some(*relation)
            }
            _ => None,
        });
        let is_distinct = spec.collections.iter().any(|it| it.members == ends);
        let is_edge = match relation {
            None => !is_distinct,
            Some(relation) => matches!(relation, Relation::Unequal | Relation::Less),
        };
        (is_edge && integers.len() <= MOST_VALUES_OF_AN_EDGE).then_some((repeat, ends, vertices))
    }
}

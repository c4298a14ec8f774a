//! Trees and graphs of a chosen shape, on which slow and careless programs fail.

use std::collections::HashSet;

use super::compiled::Collection;
use super::sampler::{Sampler, Shape};

/// An edge of a shaped graph. Without a weight, it takes any.
#[derive(Clone, Copy, Debug)]
pub struct Edge {
    pub ends: [i128; 2],
    pub weight: Option<i128>,
}

/// What a graph has to fit.
pub struct Room<'a> {
    pub rules: &'a Collection,
    /// The first and last vertex.
    pub vertices: (i128, i128),
    pub edges: usize,
    /// The least and the greatest weight.
    pub weights: (i128, i128),
}

/// A graph in the making, on vertices from 0.
struct Sketch<'a> {
    room: &'a Room<'a>,
    size: usize,
    edges: Vec<(usize, usize, Option<i128>)>,
    present: HashSet<(usize, usize)>,
}

impl Shape {
    /// The parent of a vertex other than 0, in a tree on `size` vertices.
    pub(super) fn parent(self, child: usize, size: usize) -> usize {
        match self {
            Self::Path | Self::ReversedPath => child - 1,
            Self::Star => 0,
            Self::Broom => (child - 1).min(size / 2),
            Self::Binary => (child - 1) / 2,
            Self::Hub => (child - 1).min(2),
        }
    }

    /// Whether it is at its best with no more edges than a tree has.
    pub(super) fn is_tree(self) -> bool {
        !matches!(self, Self::ReversedPath | Self::Hub)
    }
}

/// The edges in their order. There are fewer than `room` asks for if it has no place for more.
pub fn edges(shape: Shape, room: &Room, sampler: &mut Sampler) -> Vec<Edge> {
    let (first, last) = room.vertices;
    let size = (last - first + 1).clamp(0, room.edges as i128 + 1) as usize;
    let mut sketch = Sketch {
        room,
        size,
        edges: Vec::new(),
        present: HashSet::new(),
    };
    match shape {
        Shape::Hub if size > 3 => sketch.hub(),
        Shape::Path | Shape::ReversedPath => sketch.path(),
        _ => (1..size).for_each(|child| sketch.add(shape.parent(child, size), child, None)),
    }
    if matches!(shape, Shape::Star | Shape::Broom | Shape::Binary) {
        for _ in 0..2 * room.edges {
            let [u, v] = [(); 2].map(|()| sampler.below(size));
            sketch.add(u.min(v), u.max(v), None);
        }
    }
    sketch.fill();
    let is_reversed = shape == Shape::ReversedPath;
    if is_reversed {
        sketch
            .edges
            .sort_by_key(|&(u, v, _)| std::cmp::Reverse(u.max(v)));
    }
    // A search still starts at the first vertex, and then meets the others in falling order.
    let label = |vertex: usize| match vertex {
        0 => first,
        _ if is_reversed => last + 1 - vertex as i128,
        _ if vertex + 1 == size => last,
        _ => first + vertex as i128,
    };
    let labelled = |(u, v, weight)| Edge {
        ends: [label(u), label(v)],
        weight,
    };
    sketch.edges.into_iter().map(labelled).collect()
}

impl Sketch<'_> {
    fn is_full(&self) -> bool {
        self.edges.len() >= self.room.edges
    }

    fn allows_twins(&self) -> bool {
        self.room.rules.distinct.is_none()
    }

    /// Does nothing if the edge would be a loop, a forbidden twin or one too many.
    fn add(&mut self, u: usize, v: usize, weight: Option<i128>) {
        let key = if self.room.rules.is_unordered {
            (u.min(v), u.max(v))
        } else {
            (u, v)
        };
        if u != v && !self.is_full() && (self.allows_twins() || self.present.insert(key)) {
            self.edges.push((u, v, weight));
        }
    }

    /// A positive weight, if there is one, so that no cycle is negative.
    fn lightest(&self) -> i128 {
        1.clamp(self.room.weights.0, self.room.weights.1)
    }

    fn path(&mut self) {
        // Where further edges must skip vertices, only a light path stays the shortest way.
        let has_shortcuts = self.room.edges >= self.size && !self.allows_twins();
        let weight = if has_shortcuts {
            self.lightest()
        } else {
            self.room.weights.1
        };
        (1..self.size).for_each(|vertex| self.add(vertex - 1, vertex, Some(weight)));
    }

    /// Half of the edges leave the hub, and the others are ever shorter ways to it: first twins
    /// from the start, then spokes that lie ever farther from the start.
    fn hub(&mut self) {
        let (lightest, heaviest) = (self.lightest(), self.room.weights.1);
        let steps = usize::try_from(heaviest - lightest).unwrap_or(usize::MAX);
        let budget = steps.min(self.room.edges / 2);
        let cycles = match self.room.rules.connected {
            _ if self.room.rules.forest.is_some() => 0,
            Some(_) => self.room.edges + 1 - self.size,
            None => budget,
        };
        // A spoke costs two edges and two steps of weight, and a twin one of each.
        let spokes = budget / if self.allows_twins() { 8 } else { 2 };
        let spokes = spokes.min(self.size / 2 - 1).min(cycles + 1).max(1);
        let twins = budget.saturating_sub(2 * spokes).min(cycles + 1 - spokes);
        let twins = if self.allows_twins() {
            twins as i128
        } else {
            0
        };
        let hub = spokes + 1;
        (0..twins).for_each(|step| self.add(0, hub, Some(heaviest - step)));
        for spoke in 1..=spokes {
            let step = spoke as i128 - 1;
            self.add(0, spoke, Some(lightest + step));
            self.add(
                spoke,
                hub,
                Some(heaviest - twins - 2 * step - i128::from(twins > 0)),
            );
        }
        (hub + 1..self.size)
            .rev()
            .for_each(|far| self.add(hub, far, Some(heaviest)));
        if self.allows_twins() {
            let far = (hub + 1..self.size).cycle().take(self.room.edges);
            far.for_each(|far| self.add(hub, far, Some(heaviest)));
        }
    }

    /// Adds heavy edges that shorten no way, or as few ways as can be.
    fn fill(&mut self) {
        let heaviest = Some(self.room.weights.1);
        if self.allows_twins() {
            let twins = self.edges.clone().into_iter().cycle().take(self.room.edges);
            return twins.for_each(|(u, v, _)| self.add(u, v, heaviest));
        }
        let may_go_back = self.room.rules.acyclic.is_none() && !self.room.rules.is_unordered;
        for goes_back in [true, false]
            .into_iter()
            .filter(|&back| may_go_back || !back)
        {
            for gap in 1..self.size {
                if self.is_full() {
                    return;
                }
                for near in 0..self.size - gap {
                    let (u, v) = if goes_back {
                        (near + gap, near)
                    } else {
                        (near, near + gap)
                    };
                    self.add(u, v, heaviest);
                }
            }
        }
    }
}

//! Whole lists drawn at once, where value by value would hit dead ends: distinct tuples, and graphs
//! of all shapes.

use std::collections::HashSet;

use super::compiled::{Collection, Root};
use super::sampler::{Sampler, Shape};

/// `count` different numbers below `room`, in random order; fewer if there is no room.
fn sample(sampler: &mut Sampler, room: i128, count: usize) -> Vec<i128> {
    let (mut taken, mut chosen) = (HashSet::new(), Vec::new());
    for last in (room - count as i128).max(0)..room {
        let number = Some(sampler.between(0, last))
            .filter(|number| !taken.contains(number))
            .unwrap_or(last);
        taken.insert(number);
        chosen.push(number);
    }
    sampler.shuffle(&mut chosen);
    chosen
}

/// Different tuples from the given ranges, at times crowded into a corner of them.
pub fn distinct(sampler: &mut Sampler, ranges: &[(i128, i128)], count: usize) -> Vec<Vec<i128>> {
    let mut ranges = ranges.to_vec();
    let room = |ranges: &[(i128, i128)]| {
        ranges.iter().fold(1i128, |room, (low, high)| {
            room.saturating_mul(high - low + 1)
        })
    };
    let crowding = sampler.pick([None, None, Some(1), Some(2), Some(4)]);
    let wanted = crowding.map_or(1 << 120, |factor| factor * count as i128);
    // The ranges are halved towards their top, their bottom or zero.
    let end = sampler.below(4);
    let first = sampler.below(ranges.len());
    for step in 0..130 * ranges.len() {
        let (mut halved, at) = (ranges.clone(), (first + step) % ranges.len());
        let (low, high) = ranges[at];
        let half = (high - low) / 2;
        let start = [high - half, low, (-half / 2).clamp(low, high - half)][end.min(2)];
        halved[at] = (start, start + half);
        if room(&halved) >= wanted {
            ranges = halved;
        }
    }
    let mut numbers = sample(sampler, room(&ranges), count);
    match sampler.below(10) {
        0 => numbers.sort_unstable(),
        1 => numbers.sort_unstable_by(|a, b| b.cmp(a)),
        _ => {}
    }
    let tuple = |mut number: i128| {
        let digit = |&(low, high): &(i128, i128)| {
            let value = low + number % (high - low + 1);
            number /= high - low + 1;
            value
        };
        ranges.iter().map(digit).collect()
    };
    numbers.into_iter().map(tuple).collect()
}

/// A path, a star, a broom, a binary tree, or a random one that is deep or shallow.
fn tree(sampler: &mut Sampler, vertices: usize) -> Vec<(usize, usize)> {
    let shape = sampler.below(8);
    let mut parent = |child: usize| match shape {
        0 | 1 => child - 1,
        2 => 0,
        3 => (child - 1).min(vertices / 2),
        4 => (child - 1) / 2,
        5 => child - 1 - sampler.below(child.min(3)),
        _ => sampler.below(child),
    };
    (1..vertices).map(|child| (parent(child), child)).collect()
}

pub fn graph(
    sampler: &mut Sampler,
    graph: &Collection,
    (first, last): (i128, i128),
    count: usize,
) -> Vec<Vec<i128>> {
    // More vertices than the edges can touch need no numbers of their own.
    let vertices = (last - first + 1).clamp(0, 2 * count as i128 + 2) as usize;
    if vertices == 0 {
        return Vec::new();
    }
    let is_spanned = graph.connected.is_some() || graph.forest.is_some() || sampler.one_in(3);
    let mut edges = if is_spanned {
        tree(sampler, vertices)
    } else {
        Vec::new()
    };
    sampler.shuffle(&mut edges);
    let is_one_way = graph.is_unordered || graph.acyclic.is_some();
    let tidy = |(u, v): (usize, usize)| {
        if is_one_way {
            (u.min(v), u.max(v))
        } else {
            (u, v)
        }
    };
    if graph.distinct.is_some() || graph.acyclic.is_some() {
        let mut present: HashSet<_> = edges.iter().copied().collect();
        let side = vertices as i128;
        let as_pair = |cell: i128| ((cell / side) as usize, (cell % side) as usize);
        let pairs = sample(sampler, side.pow(2), 3 * count + vertices)
            .into_iter()
            .map(as_pair)
            .map(tidy);
        edges.extend(pairs.filter(|&(u, v)| u != v && present.insert((u, v))));
    }
    edges.truncate(count);
    while edges.len() < count && graph.distinct.is_none() {
        edges.push(tidy((sampler.below(vertices), sampler.below(vertices))));
    }
    let mut labels = sample(sampler, last - first + 1, vertices);
    let is_tidy = sampler.one_in(3);
    if is_tidy {
        labels.sort_unstable();
        edges.sort_by_key(|&(_, child)| child);
    } else {
        sampler.shuffle(&mut edges);
    }
    let may_turn =
        !is_tidy && graph.acyclic.is_none() && (graph.is_unordered || graph.distinct.is_none());
    let mut label = |(u, v): (usize, usize)| {
        let (u, v) = if may_turn && sampler.one_in(2) {
            (v, u)
        } else {
            (u, v)
        };
        vec![first + labels[u], first + labels[v]]
    };
    edges.into_iter().map(&mut label).collect()
}

/// The parent of each of `count` vertices from `first_child` on.
pub fn parents(
    sampler: &mut Sampler,
    shape: Option<Shape>,
    root: Root,
    (first, last): (i128, i128),
    first_child: i128,
    count: usize,
) -> Vec<Vec<i128>> {
    let size = count + usize::from(root == Root::LeftOut);
    if last - first + 1 != size as i128 || !(first..=first + 1).contains(&first_child) {
        return Vec::new();
    }
    let edges = match shape {
        Some(shape) => (1..size)
            .map(|child| (shape.parent(child, size), child))
            .collect(),
        None => tree(sampler, size),
    };
    let mut labels: Vec<i128> = (first..=last).collect();
    // A root that is left out cannot be chosen.
    let fixed = usize::from(root == Root::LeftOut);
    if root == Root::LeftOut && first_child == first {
        labels.reverse();
    }
    match shape {
        Some(Shape::ReversedPath) => labels[fixed..].reverse(),
        None if sampler.one_in(2) => sampler.shuffle(&mut labels[fixed..]),
        _ => {}
    }
    let of_root = if let Root::Marked(mark) = root {
        mark
    } else {
        labels[0]
    };
    let mut parents = vec![of_root; size];
    for (parent, child) in edges {
        parents[(labels[child] - first) as usize] = labels[parent];
    }
    let listed = parents
        .into_iter()
        .skip((first_child - first) as usize)
        .take(count);
    listed.map(|parent| vec![parent]).collect()
}

/// Numbers out of `allowed`, which rises, that add up to `total`; none if there are no such. Where
/// there may be at most `most_parts`, they are large.
pub fn partition(
    sampler: &mut Sampler,
    allowed: &[usize],
    total: usize,
    most_parts: usize,
) -> Vec<usize> {
    // The few smallest parts make nearly every sum that all of them can.
    let mut is_sum = vec![true];
    for sum in 1..=total {
        is_sum.push(
            allowed
                .iter()
                .take(16)
                .any(|&part| part <= sum && is_sum[sum - part]),
        );
    }
    let (mut parts, mut left) = (Vec::new(), total);
    let reach = sampler.pick([1, 3, 3, allowed.len()]);
    while left > 0 {
        let fitting = &allowed[..allowed.partition_point(|&part| part <= left)];
        let least = left.div_ceil(most_parts.saturating_sub(parts.len()).max(1));
        let start =
            fitting.partition_point(|&part| part < least) + sampler.below(reach.min(fitting.len()));
        let (lower, upper) = fitting.split_at(start.min(fitting.len()));
        let Some(&part) = upper
            .iter()
            .chain(lower.iter().rev())
            .find(|&&part| is_sum[left - part])
        else {
            return Vec::new();
        };
        parts.push(part);
        left -= part;
    }
    parts
}

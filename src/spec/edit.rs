//! The ways to make an input simpler. An edit need not leave it legal: the writer mends it, or it
//! is dropped.

use super::compiled::{Expr, Kind, Slot, Spec};
use super::value::{Node, Value};

/// The way to a node: its position, then for each list or alternative on the way a row and the
/// position in that.
pub type Address = Vec<usize>;

/// Every node with its address, in the order of the input.
pub fn visit<'a>(
    nodes: &'a [Node],
    address: &mut Address,
    each: &mut impl FnMut(&Address, &'a Node),
) {
    for (position, node) in nodes.iter().enumerate() {
        address.push(position);
        each(address, node);
        let rows = match node {
            Node::Value { .. } => &[],
            Node::Rows { rows, .. } => &rows[..],
            Node::Arm { nodes, .. } => std::slice::from_ref(nodes),
        };
        for (row, nodes) in rows.iter().enumerate() {
            address.push(row);
            visit(nodes, address, each);
            address.pop();
        }
        address.pop();
    }
}

/// The node at `address`, and the rest of its block.
pub fn block_from<'a>(nodes: &'a mut [Node], address: &[usize]) -> Option<&'a mut [Node]> {
    match *address {
        [position] => nodes.get_mut(position..).filter(|rest| !rest.is_empty()),
        [position, row, ref rest @ ..] => match nodes.get_mut(position)? {
            Node::Value { .. } => None,
            Node::Rows { rows, .. } => block_from(rows.get_mut(row)?, rest),
            Node::Arm { nodes, .. } => block_from(nodes, rest),
        },
        [] => None,
    }
}

pub fn each_value(nodes: &mut [Node], each: &mut impl FnMut(usize, &mut Value)) {
    for node in nodes {
        match node {
            Node::Value { field, value } => each(*field, value),
            Node::Rows { rows, .. } => rows.iter_mut().for_each(|row| each_value(row, each)),
            Node::Arm { nodes, .. } => each_value(nodes, each),
        }
    }
}

fn cut_out<T>(items: &mut Vec<T>, start: usize, length: usize) {
    items.drain(start.min(items.len())..start.saturating_add(length).min(items.len()));
}

fn cut_text(text: &mut String, start: usize, length: usize) {
    let mut letters: Vec<char> = text.chars().collect();
    cut_out(&mut letters, start, length);
    *text = letters.into_iter().collect();
}

/// What becomes of values that number the things cut out, such as vertices, rows or positions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Labels {
    /// They stay, unless they fall out of range.
    Kept,
    /// Those past the cut move down.
    Shifted,
    /// Likewise, and lines that name what was cut out go with it.
    Dropped,
}

/// Takes a stretch out of a list or string, or out of all that one count governs.
pub struct Cut<'a> {
    pub spec: &'a Spec,
    pub start: usize,
    pub length: usize,
    pub labels: Labels,
}

/// The count that a cut lowers, and its value before.
#[derive(Clone, Copy)]
struct Count {
    slot: Slot,
    was: usize,
}

impl Spec {
    /// How many things can be cut out of `node`, if it is a count, a string, or a list without a
    /// count.
    pub(super) fn cuttable(&self, node: &Node) -> Option<usize> {
        match node {
            Node::Rows { of, rows } => self.loops[*of].ending.as_ref().map(|_| rows.len()),
            Node::Value {
                field,
                value: Value::Integer(count),
            } => {
                let slot = self.variable_at(*field).value;
                let is_count = self.slots[slot].is_size || self.slots[slot].has_labels;
                usize::try_from(*count).ok().filter(|_| is_count)
            }
            Node::Value {
                field,
                value: Value::Text(text),
            } => matches!(self.variable_at(*field).kind, Kind::Text { .. })
                .then(|| text.chars().count()),
            _ => None,
        }
    }
}

impl Cut<'_> {
    /// Cuts at the first of `nodes`; the others are all that it can govern.
    pub fn apply(&self, nodes: &mut [Node]) {
        let Some((first, rest)) = nodes.split_first_mut() else {
            return;
        };
        match first {
            Node::Rows { rows, .. } => cut_out(rows, self.start, self.length),
            Node::Value {
                value: Value::Text(text),
                ..
            } => cut_text(text, self.start, self.length),
            Node::Value {
                field,
                value: Value::Integer(value),
            } => {
                let count = Count {
                    slot: self.spec.variable_at(*field).value,
                    was: *value as usize,
                };
                *value -= self.length as i128;
                self.follow(rest, count);
                self.recount(nodes, count.slot);
            }
            _ => {}
        }
    }

    /// The labels of the things cut out.
    fn removed(&self, field: usize) -> std::ops::Range<i128> {
        let first = self.spec.slots[self.spec.variable_at(field).value]
            .range
            .low
            .floor()
            .min(1)
            + self.start as i128;
        first..first + self.length as i128
    }

    fn follow(&self, nodes: &mut [Node], count: Count) {
        let spec = self.spec;
        for node in nodes {
            match node {
                Node::Arm { nodes, .. } => self.follow(nodes, count),
                Node::Value {
                    field,
                    value: Value::Integer(label),
                } if self.labels != Labels::Kept && spec.is_label(*field, count.slot) => {
                    let removed = self.removed(*field);
                    *label -= (*label - removed.start).clamp(0, self.length as i128);
                }
                Node::Value {
                    field,
                    value: Value::Text(text),
                } => {
                    let measure = spec.variable_at(*field).measure;
                    let ties_length_to_count =
                        |test: &Expr| test.mentions(measure) && test.mentions(count.slot);
                    if spec.fields[*field]
                        .lookahead
                        .tests
                        .iter()
                        .any(ties_length_to_count)
                    {
                        cut_text(text, self.start, self.length);
                    }
                }
                Node::Value { .. } => {}
                Node::Rows { of, rows } => {
                    let before = rows.len();
                    if self.labels == Labels::Dropped {
                        rows.retain(|row| !self.names_removed(row, count));
                    }
                    if rows.len() == before && spec.loops[*of].count.mentions(count.slot) {
                        // A list of 2N or N*M values loses as many for each one that its count
                        // does.
                        let each = ((before + count.was / 2) / count.was.max(1)).max(1);
                        let start = self
                            .start
                            .saturating_mul(each)
                            .min(before.saturating_sub(1));
                        cut_out(rows, start, self.length.saturating_mul(each));
                    }
                    rows.iter_mut().for_each(|row| self.follow(row, count));
                }
            }
        }
    }

    fn names_removed(&self, row: &[Node], count: Count) -> bool {
        row.iter().any(|node| match node {
            Node::Value {
                field,
                value: Value::Integer(label),
            } => self.removed(*field).contains(label) && self.spec.is_label(*field, count.slot),
            Node::Arm { nodes, .. } => self.names_removed(nodes, count),
            _ => false,
        })
    }

    /// Sets the other counts of a block to the lengths that their lists now have.
    fn recount(&self, nodes: &mut [Node], lowered: Slot) {
        for position in 0..nodes.len() {
            let (before, rest) = nodes.split_at_mut(position);
            let Node::Rows { of, rows } = &mut rest[0] else {
                continue;
            };
            rows.iter_mut().for_each(|row| self.recount(row, lowered));
            for node in before {
                if let Node::Value { field, value } = node
                    && let slot = self.spec.variable_at(*field).value
                    && slot != lowered
                    && self.spec.loops[*of].count == Expr::Slot(slot)
                {
                    *value = Value::Integer(rows.len() as i128);
                }
            }
        }
    }
}

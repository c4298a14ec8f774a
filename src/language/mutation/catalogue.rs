//! Lists the edits of one source.

use std::collections::{HashMap, HashSet};

use super::edit::{Aim, Edit, Slip};
use super::tree::{self, Collector};
use super::{expressions, names, statements, strings};
use crate::language::syntax::Grammar;

/// A longer source has more edits than any budget could try.
const LONGEST_SOURCE: usize = 64 << 10;
/// The rank of an edit that undoes one slip in two places.
const REPEATED: u8 = 5;

/// The edits for `aim`, likeliest first. No two give the same source. Some may not compile.
pub fn edits(source: &str, grammar: Grammar, aim: Aim) -> Vec<Edit> {
    if grammar == Grammar::JavaScript || source.len() > LONGEST_SOURCE {
        return Vec::new();
    }
    let Some(parsed) = grammar.parse(source) else {
        return Vec::new();
    };
    let mut found = Collector {
        source,
        grammar,
        is_repair: matches!(aim, Aim::Repair(_)),
        edits: Vec::new(),
    };
    let mut nodes = tree::nodes(parsed.root_node());
    if !found.is_repair {
        nodes.retain(|&node| !statements::guards_against_bad_input(&found, node));
    }
    for &node in &nodes {
        expressions::collect(&mut found, node);
        statements::collect(&mut found, node);
    }
    names::collect(&mut found, &nodes);
    if let Aim::Repair(mismatches) = aim {
        strings::collect(&mut found, &nodes, mismatches);
    }
    let Collector {
        mut edits,
        is_repair,
        ..
    } = found;
    if is_repair {
        edits.extend(repeated_slips(source, &edits));
    }
    edits.sort_by_key(|edit| edit.rank);
    let mut seen = HashSet::new();
    edits.retain(|edit| {
        let lines = edit.lines(source);
        let is_too_long = is_repair && source[lines.clone()].contains('\n');
        !is_too_long && seen.insert((edit.apply_within(source, &lines), lines))
    });
    edits
}

/// One slip is often made twice in a line: at both ends of a range, or in `abs(a) * abs(b)`.
fn repeated_slips(source: &str, edits: &[Edit]) -> Vec<Edit> {
    let mut latest: HashMap<_, &Edit> = HashMap::new();
    let mut joined = Vec::new();
    for edit in edits {
        let slip = match edit.slip {
            Slip::Boundary => ("", ""),
            Slip::Name if edit.rank < REPEATED => (&source[edit.range.clone()], &*edit.replacement),
            _ => continue,
        };
        if let Some(first) = latest.insert((edit.lines(source), slip), edit)
            && first.range.end <= edit.range.start
            && first.host == edit.host
        {
            let between = &source[first.range.end..edit.range.start];
            joined.push(Edit {
                range: first.range.start..edit.range.end,
                replacement: [&first.replacement, between, &edit.replacement].concat(),
                rank: REPEATED,
                ..first.clone()
            });
        }
    }
    joined
}

//! Lists the edits of one source.

use std::collections::HashSet;

use super::edit::{Aim, Edit};
use super::tree::{self, Collector};
use super::{expressions, names, statements, strings};
use crate::language::syntax::Grammar;

/// A longer source has more edits than any budget could try.
const LONGEST_SOURCE: usize = 64 << 10;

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
    edits.sort_by_key(|edit| edit.rank);
    let mut seen = HashSet::new();
    edits.retain(|edit| {
        let lines = edit.lines(source);
        let is_too_long = is_repair && source[lines.clone()].contains('\n');
        !is_too_long && seen.insert((edit.apply_within(source, &lines), lines))
    });
    edits
}

//! Reads JavaScript's imports and exports.

use tree_sitter::Node;

use super::builder::{Builder, field, has_token, parts};
use crate::language::usage::program::{Role, Term, TermId, UNKNOWN};

/// The program's own modules start with a dot, and all others with `node:`.
pub fn module(builder: &mut Builder, literal: Node) -> TermId {
    let written = builder.text(literal).trim_matches(['"', '\'', '`']);
    let path = if written.starts_with(['.', '/']) {
        let mut stems = [".js", ".mjs", ".cjs"].into_iter();
        let stem = stems.find_map(|it| written.strip_suffix(it));
        format!(
            ".{}",
            stem.unwrap_or(written).trim_start_matches(['.', '/'])
        )
    } else {
        format!("node:{}", written.trim_start_matches("node:"))
    };
    builder.term(Term::Import(path.replace('/', "."), builder.file))
}

pub fn import(builder: &mut Builder, node: Node) {
    let module = field(node, "source").map_or(UNKNOWN, |it| module(builder, it));
    let mut clauses = parts(node);
    clauses.retain(|it| it.kind() == "import_clause");
    while let Some(clause) = clauses.pop() {
        match (clause.kind(), field(clause, "name")) {
            ("identifier", _) => _ = builder.bind(clause, Role::Import, module),
            (_, Some(name)) => {
                let value = match builder.text(name) {
                    "default" => module,
                    name => builder.term(Term::Member(module, name.to_owned())),
                };
                builder.bind(field(clause, "alias").unwrap_or(name), Role::Import, value);
            }
            _ => clauses.extend(parts(clause)),
        }
    }
}

pub fn export(builder: &mut Builder, node: Node) {
    let first = builder.program.functions.len();
    if field(node, "source").is_none() {
        let value = builder.read_through(node);
        if has_token(node, "default") {
            builder.bind_in(builder.scope, "default", Role::Variable, value, 0);
        }
    }
    let exported = &mut builder.program.functions[first..];
    exported.iter_mut().for_each(|it| it.is_implicit = true);
}

//! Finds the keywords and loops of a file, and the lines that the parser could not follow.

use tree_sitter::{Node, Tree};

use super::builder::Builder;
use crate::language::syntax::Grammar;
use crate::language::usage::library::Library;
use crate::language::usage::program::FunctionId;

const LOOPS: [&str; 7] = [
    "for_statement",
    "enhanced_for_statement",
    "for_range_loop",
    "for_in_statement",
    "for_in_clause",
    "while_statement",
    "do_statement",
];
/// The grammars give these keywords a node of their own.
const NAMED_KEYWORDS: [&str; 13] = [
    "primitive_type",
    "boolean_type",
    "void_type",
    "auto",
    "this",
    "super",
    "import",
    "true",
    "false",
    "none",
    "null",
    "null_literal",
    "virtual",
];

pub fn read(builder: &mut Builder, tree: &Tree) {
    let lines = Vec::from_iter(builder.source.lines());
    let mut cursor = tree.walk();
    // Each with the function that it stands in.
    let mut ancestors: Vec<(Node, Option<FunctionId>)> = Vec::new();
    loop {
        let node = cursor.node();
        let own = builder.functions_of_nodes.get(&node.id()).copied();
        builder.function = own.or(ancestors.last().and_then(|parent| parent.1));
        if node.is_error() || node.is_missing() {
            add_error(builder, node, &lines);
        } else if let Some((parent, _)) = ancestors.last() {
            add_construct(builder, node, *parent);
            if ancestors.len() == 1 {
                add_tryout(builder, node);
            }
        }
        if !node.is_error() && cursor.goto_first_child() {
            ancestors.push((node, builder.function));
            continue;
        }
        while !cursor.goto_next_sibling() {
            if !cursor.goto_parent() {
                // An error can be hidden in a token that has no node.
                if tree.root_node().has_error() {
                    builder.doubt("");
                }
                return;
            }
            ancestors.pop();
        }
    }
}

fn add_error(builder: &mut Builder, node: Node, lines: &[&str]) {
    for row in node.start_position().row..=node.end_position().row {
        let broken = &mut builder.program.files[builder.file].broken_lines;
        if broken.insert(row + 1) {
            builder.doubt(lines.get(row).unwrap_or(&""));
        }
    }
}

/// Python's other tryouts are taken out of the source before it gets here.
fn add_tryout(builder: &mut Builder, statement: Node) {
    let condition = builder.field_text(statement, "condition");
    let is_tryout = match builder.program.grammar {
        Grammar::Python => condition.contains("__name__"),
        Grammar::JavaScript => {
            let prints = builder.text(statement).contains("console.");
            let is_definition = statement.kind() == "export_statement"
                || !statement.kind().ends_with("_statement")
                || statement
                    .named_child(0)
                    .is_some_and(|it| it.kind() == "assignment_expression");
            condition.contains("require.main") || (prints && !is_definition)
        }
        _ => false,
    };
    if is_tryout {
        let lines = statement.start_position().row + 1..=statement.end_position().row + 1;
        builder.program.files[builder.file]
            .tryout_lines
            .extend(lines);
    }
}

fn add_construct(builder: &mut Builder, node: Node, parent: Node) {
    let grammar = builder.program.grammar;
    if node.kind() == "lambda_expression" {
        let mut site = builder.site(node);
        site.line = node.start_position().row + 1;
        builder.program.constructs.push(("lambda", site));
    }
    let is_var = grammar == Grammar::Java && node.kind() == "type_identifier";
    let is_word = !node.is_named() || is_var || NAMED_KEYWORDS.contains(&node.kind());
    if !is_word || node.child_count() > 0 {
        return;
    }
    let Some(&keyword) = Library::of(grammar).keywords.get(builder.text(node)) else {
        return;
    };
    let condition = || {
        let condition = builder.field_text(parent, "condition");
        condition.trim_matches(|c: char| "() ".contains(c))
    };
    let runs_once = parent.kind() == "do_statement" && matches!(condition(), "0" | "false");
    // No rule that names the keyword means these.
    let is_boilerplate = match keyword {
        "if" => condition().starts_with("__name__"),
        "in" => LOOPS.contains(&parent.kind()),
        "class" => matches!(
            parent.kind(),
            "type_parameter_declaration" | "class_literal"
        ),
        "static" => parent.kind() == "import_declaration",
        "delete" | "default" => parent.kind().ends_with("method_clause"),
        _ => runs_once && builder.origin(node).is_some(),
    };
    if is_boilerplate {
        return;
    }
    let opens_loop = LOOPS.contains(&parent.kind())
        && matches!(keyword, "for" | "while" | "do")
        && (keyword == "do") == (parent.kind() == "do_statement");
    let mut site = builder.site(node);
    builder.program.constructs.push((keyword, site.clone()));
    if opens_loop || keyword == "goto" {
        // A jump may go backwards, but it need not.
        site.is_sure &= opens_loop && !runs_once;
        builder.program.constructs.push(("loop", site));
    }
}

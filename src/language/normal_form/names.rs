//! Tells the names that a program has made up from those of its libraries.

use std::collections::HashSet;

use super::form::{Term, hash};
use super::tree::{Node, SyntaxTree};
use crate::language::syntax::Grammar;

/// Kinds in which every name is a new one.
const BINDERS: &str = "parameters formal_parameters lambda_parameters inferred_parameters pattern_list tuple_pattern \
    list_pattern array_pattern structured_binding_declarator reference_declarator as_pattern_target typed_parameter";
/// Kinds whose `name` is declared somewhere else.
const REFERENCES: &str = "method_invocation keyword_argument scoped_identifier qualified_identifier template_function \
    template_method template_type marker_annotation annotation struct_specifier";

/// A function by its file and its position there, or `None` for all that is outside functions.
type Scope = Option<(usize, usize)>;

/// What one program declares.
#[derive(Default)]
pub struct Names<'a> {
    variables: HashSet<(Scope, &'a str)>,
    /// Functions, classes and macros.
    callables: HashSet<&'a str>,
    /// Fields and methods.
    members: HashSet<&'a str>,
}

fn is_among(kinds: &str, node: Node) -> bool {
    kinds
        .split_ascii_whitespace()
        .any(|kind| kind == node.kind())
}

/// The innermost comes first.
fn scopes(node: Node) -> impl Iterator<Item = Scope> {
    let functions = node.ancestors().filter(|it| it.is_function());
    functions
        .map(|it| Some((it.tree.file, it.position)))
        .chain([None])
}

impl<'a> Names<'a> {
    pub fn declared_in(trees: &[SyntaxTree<'a>]) -> Self {
        let (mut names, mut globals) = (Self::default(), Vec::new());
        for node in trees.iter().flat_map(SyntaxTree::nodes) {
            if node.is_function() || node.is_class() || node.kind() == "preproc_function_def" {
                let name = node.declared_name().text();
                names.callables.insert(name);
                names.members.insert(name);
            } else if node.kind().ends_with("identifier") && node.children().next().is_none() {
                let scope = || scopes(node).next().flatten();
                if matches!(
                    node.parent().kind(),
                    "global_statement" | "nonlocal_statement"
                ) {
                    globals.push((scope(), node.text()));
                } else if is_assigned_member(node) {
                    names.members.insert(node.text());
                } else if is_declaration(node) {
                    names.variables.insert((scope(), node.text()));
                    let is_field = node.kind() == "field_identifier"
                        || node.parent().parent().kind() == "field_declaration";
                    names.members.extend(is_field.then(|| node.text()));
                }
            }
        }
        for global in globals.iter().filter(|(scope, _)| scope.is_some()) {
            names.variables.remove(global);
        }
        names
    }

    /// A name that stands by itself.
    pub fn plain(&self, node: Node<'_, 'a>) -> Term<'a> {
        let name = node.text();
        match scopes(node).find(|&scope| self.variables.contains(&(scope, name))) {
            Some(scope) => Term::own(name, hash((scope, name))),
            None => self.callable(name),
        }
    }

    /// A name that is called. A variable `max` does not hide the library's function.
    pub fn called(&self, node: Node<'_, 'a>) -> Term<'a> {
        match node.tree.grammar {
            Grammar::Python | Grammar::JavaScript => self.plain(node),
            _ => self.callable(node.text()),
        }
    }

    /// A name after a dot.
    pub fn member(&self, name: &'a str) -> Term<'a> {
        own_or_not(self.members.contains(name), name)
    }

    fn callable(&self, name: &'a str) -> Term<'a> {
        own_or_not(self.callables.contains(name), name)
    }
}

/// The variable for a name outside all functions.
pub fn global(name: &str) -> u64 {
    hash((Scope::None, name))
}

fn own_or_not(is_own: bool, name: &str) -> Term<'_> {
    match is_own {
        true => Term::own(name, global(name)),
        false => Term::leaf(name),
    }
}

fn is_declaration(node: Node) -> bool {
    let parent = node.parent();
    match node.field() {
        "declarator" => {
            parent.kind() != "function_declarator" || parent.parent().kind() == "declaration"
        }
        "name" | "parameter" => {
            !is_among(REFERENCES, parent) && !parent.is_function() && !parent.is_class()
        }
        "parameters" => true,
        "left" => is_among(
            "assignment for_statement for_in_clause for_in_statement",
            parent,
        ),
        "" => is_among(BINDERS, parent),
        _ => false,
    }
}

/// Python and JavaScript declare a field by giving it a value.
fn is_assigned_member(node: Node) -> bool {
    let access = node.parent();
    let is_key = node.field() == "key" || node.kind() == "shorthand_property_identifier";
    is_key
        || (matches!(node.field(), "attribute" | "property")
            && access.field() == "left"
            && matches!(
                access.parent().kind(),
                "assignment" | "assignment_expression"
            ))
}

//! Reads statements. Every loop becomes a `while`, and a declaration becomes an assignment.

use super::dead_code::Function;
use super::form::{Effect, NormalForm, Statement, Term};
use super::names::{Names, global};
use super::terms::{Terms, binary};
use super::tree::{Node, SyntaxTree};
use crate::language::syntax::Grammar;

/// Methods that a library calls, and that the program itself need not name.
const CALLED_UNSEEN: &str =
    "run compareTo compare equals hashCode toString iterator hasNext next close constructor";

/// Adds the statements of a program's files to its form.
pub struct Reader<'n, 'a> {
    names: &'n Names<'a>,
    form: &'n mut NormalForm<'a>,
    functions: Vec<Function>,
}

/// Where a statement stands.
#[derive(Clone, Copy, Default)]
struct Context {
    parent: Option<usize>,
    function: Option<u64>,
    class: Option<u64>,
}

impl<'n, 'a> Reader<'n, 'a> {
    pub fn new(names: &'n Names<'a>, form: &'n mut NormalForm<'a>) -> Self {
        Self {
            names,
            form,
            functions: Vec::new(),
        }
    }

    pub fn read(&mut self, tree: &SyntaxTree<'a>) {
        self.form.comments.extend_from_slice(&tree.comments);
        if let Some(root) = tree.nodes().next() {
            self.children(root, Context::default());
        }
    }

    pub fn into_functions(self) -> Vec<Function> {
        self.functions
    }

    fn children(&mut self, node: Node<'_, 'a>, context: Context) {
        node.named_children()
            .for_each(|child| self.statement(child, context));
    }

    fn fields(&mut self, node: Node<'_, 'a>, fields: &[&str], context: Context) {
        let wanted = node
            .named_children()
            .filter(|it| fields.contains(&it.field()));
        wanted.for_each(|child| self.statement(child, context));
    }

    fn statement(&mut self, node: Node<'_, 'a>, context: Context) {
        match node.kind() {
            _ if node.is_function() => self.function(node, context),
            _ if node.is_class() => {
                let class = Some(global(node.declared_name().text()));
                self.fields(node, &["body"], Context { class, ..context });
            }
            "if_statement" | "elif_clause" | "while_statement" | "do_statement"
            | "switch_statement" | "switch_expression" => self.under_condition(node, context),
            "for_statement" if node.tree.grammar != Grammar::Python => {
                self.fields(node, &["init", "initializer"], context);
                self.under_condition(node, context);
            }
            "for_statement" | "enhanced_for_statement" | "for_range_loop" | "for_in_statement" => {
                _ = self.for_each(node, context)
            }
            "preproc_if" if node.child(&["condition"]).is_some_and(is_false) => {
                self.fields(node, &["alternative"], context)
            }
            "return_statement"
            | "break_statement"
            | "continue_statement"
            | "throw_statement"
            | "raise_statement"
            | "assert_statement"
            | "delete_statement"
            | "explicit_constructor_invocation" => self.simple(node, context),
            "field_declaration" if node.child(&["default_value"]).is_some() => {
                self.simple(node, context)
            }
            "init_declarator" | "variable_declarator" | "field_definition"
                if node.child(&["value"]).is_some() =>
            {
                self.simple(node, context)
            }
            "comma_expression" | "sequence_expression" => self.children(node, context),
            "method_invocation" | "call" | "assignment" | "augmented_assignment" => {
                self.simple(node, context)
            }
            kind if kind.ends_with("expression") => self.simple(node, context),
            kind if kind.contains("import") || kind.ends_with("declarator") => {}
            _ => self.children(node, context),
        }
    }

    fn function(&mut self, node: Node<'_, 'a>, context: Context) {
        let name = node.declared_name().text();
        let is_unseen = name.starts_with(['~', '_'])
            || name.starts_with("operator")
            || CALLED_UNSEEN.split(' ').any(|it| it == name)
            || node
                .children()
                .any(|it| it.kind() == "modifiers" && it.text().contains("@Override"));
        self.functions.push(Function {
            name: global(name),
            is_start: name == "main" || (is_unseen && context.class.is_none()),
            class: context.class.filter(|_| is_unseen),
        });
        let inner = Context {
            parent: None,
            function: Some(global(name)),
            ..context
        };
        self.fields(node, &["body"], inner);
    }

    fn simple(&mut self, node: Node<'_, 'a>, context: Context) {
        let mut terms = Terms::new(self.names);
        match terms.assignment(node) {
            Some((target, value)) => self.assign(node, target, value, terms, context),
            None => _ = self.add(node, terms.of(node), Effect::Always, terms, context),
        }
    }

    fn assign<'t>(
        &mut self,
        node: Node<'t, 'a>,
        target: Term<'a>,
        value: Term<'a>,
        terms: Terms<'_, 't, 'a>,
        context: Context,
    ) {
        // What goes into an element or a field may be read under another name.
        let is_plain =
            target.variable.is_some() && (!terms.has_effect || context.function.is_none());
        let effect = if is_plain {
            Effect::IfRead
        } else {
            Effect::Always
        };
        let defines = target.variables().first().copied();
        let added = self.add(
            node,
            Term::new("=", vec![target, value]),
            effect,
            terms,
            context,
        );
        self.form.statements[added].defines = defines;
    }

    fn under_condition(&mut self, node: Node<'_, 'a>, context: Context) {
        let condition = node
            .child(&["condition"])
            .filter(|it| it.named_children().count() > 0 || it.text() != ";");
        if condition.is_some_and(is_false) && node.kind() != "do_statement" {
            return self.fields(node, &["alternative"], context);
        }
        let mut terms = Terms::new(self.names);
        let (label, test) = match (node.kind(), condition) {
            ("if_statement" | "elif_clause", Some(it)) => ("if", terms.condition(it)),
            ("switch_statement" | "switch_expression", Some(it)) => ("if", terms.of(it)),
            (_, Some(it)) if !matches!(bare(it), "true" | "True" | "1") => ("while", terms.of(it)),
            _ => ("while", Term::leaf("true")),
        };
        let inner = self.head(
            condition.unwrap_or(node),
            Term::new(label, vec![test]),
            terms,
            context,
        );
        self.fields(node, &["body", "consequence", "alternative"], inner);
        self.fields(node, &["update", "increment"], inner);
    }

    fn for_each(&mut self, node: Node<'_, 'a>, context: Context) -> Option<()> {
        let (item, items) = (
            node.child(&["left", "name", "declarator"])?,
            node.child(&["right", "value"])?,
        );
        let plain = || Terms::new(self.names);
        let (mut terms, for_start, for_step) = (plain(), plain(), plain());
        let (item, mut all) = (terms.of(item.declared_name()), terms.of(items));
        let is_range = items.text().starts_with("range(") && (2..=4).contains(&all.parts.len());
        if !is_range {
            let inner = self.head(items, Term::new("each", vec![item, all]), terms, context);
            self.fields(node, &["body"], inner);
            return Some(());
        }
        all.parts.remove(0);
        if all.parts.len() == 1 {
            all.parts.insert(0, Term::leaf("0"));
        }
        let mut bounds = all.parts.into_iter();
        let (start, end, step) = (bounds.next()?, bounds.next()?, bounds.next());
        self.assign(items, item.clone(), start, for_start, context);
        terms.has_effect = false;
        let inner = self.head(
            items,
            Term::new("while", vec![binary("<", item.clone(), end)]),
            terms,
            context,
        );
        self.fields(node, &["body"], inner);
        let next = binary("+", item.clone(), step.unwrap_or_else(|| Term::leaf("1")));
        self.assign(items, item, next, for_step, inner);
        Some(())
    }

    /// Returns the context of what stands under it.
    fn head<'t>(
        &mut self,
        node: Node<'t, 'a>,
        term: Term<'a>,
        terms: Terms<'_, 't, 'a>,
        context: Context,
    ) -> Context {
        let effect = if terms.has_effect {
            Effect::Always
        } else {
            Effect::IfNotEmpty
        };
        let parent = Some(self.add(node, term, effect, terms, context));
        Context { parent, ..context }
    }

    /// Returns its position.
    fn add<'t>(
        &mut self,
        node: Node<'t, 'a>,
        term: Term<'a>,
        effect: Effect,
        terms: Terms<'_, 't, 'a>,
        context: Context,
    ) -> usize {
        let (position, lines) = (self.form.statements.len(), node.lines());
        let is_one_line = !terms.blocks.is_empty() || node.kind() == "for_statement";
        self.form.statements.push(Statement {
            term,
            defines: None,
            parent: context.parent,
            function: context.function,
            file: node.tree.file,
            lines: if is_one_line {
                *lines.start()..=*lines.start()
            } else {
                lines
            },
            effect,
        });
        let parent = Some(position);
        for block in terms.blocks {
            self.children(block, Context { parent, ..context });
        }
        position
    }
}

fn bare<'a>(condition: Node<'_, 'a>) -> &'a str {
    condition.text().trim_matches(['(', ')', ' ', ';'])
}

fn is_false(condition: Node) -> bool {
    matches!(bare(condition), "false" | "False" | "0")
}

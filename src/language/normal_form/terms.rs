//! Reads expressions, so that the usual ways to write one thing come out the same.

use super::form::Term;
use super::names::Names;
use super::tree::{Node, is_string};

/// What reads input, and what turns it into numbers. Programs share these lines without copying,
/// and a copier replaces them first.
const READING: &str = "next nextInt nextLong nextDouble nextFloat nextLine nextToken readLine readline input \
    readInt readLong readFileSync scanf scanf_s getchar getline";
const CONVERTING: &str = "parseInt parseLong parseDouble parseFloat valueOf int float Number atoi stoi map list \
    split strip rstrip trim toCharArray toString";
const PRINTING: &str = "print println printf puts log";
const NULL: &str = "null";
const READ: &str = "read";

/// Reads the expressions of one statement.
pub struct Terms<'n, 't, 'a> {
    names: &'n Names<'a>,
    /// Whether one of them calls something or changes a variable.
    pub has_effect: bool,
    /// The blocks within them, such as the bodies of lambdas.
    pub blocks: Vec<Node<'t, 'a>>,
}

impl<'n, 't, 'a> Terms<'n, 't, 'a> {
    pub fn new(names: &'n Names<'a>) -> Self {
        Self {
            names,
            has_effect: false,
            blocks: Vec::new(),
        }
    }

    pub fn of(&mut self, node: Node<'t, 'a>) -> Term<'a> {
        self.special(node).unwrap_or_else(|| self.generic(node))
    }

    /// What is assigned to, and what it gets. `a += b` and `a++` are spelled out.
    pub fn assignment(&mut self, node: Node<'t, 'a>) -> Option<(Term<'a>, Term<'a>)> {
        let operator = || node.children().find(|it| !it.is_named()).map(Node::kind);
        match node.kind() {
            "assignment"
            | "assignment_expression"
            | "augmented_assignment"
            | "augmented_assignment_expression" => {
                let (left, right) = (node.child(&["left"])?, node.child(&["right"])?);
                let (target, value) = (self.of(left), self.of(right));
                Some(match operator()?.strip_suffix('=')? {
                    "" => (target, value),
                    operator => (target.clone(), binary(operator, target, value)),
                })
            }
            "update_expression" => {
                let target = self.of(node.named_children().next()?);
                Some((
                    target.clone(),
                    binary(&operator()?[..1], target, Term::leaf("1")),
                ))
            }
            "init_declarator"
            | "variable_declarator"
            | "field_declaration"
            | "field_definition" => {
                let value = node.child(&["value", "default_value"])?;
                Some((self.of(node.declared_name()), self.of(value)))
            }
            _ => None,
        }
    }

    /// A copier can swap the two branches, so a condition reads as its opposite does.
    pub fn condition(&mut self, node: Node<'t, 'a>) -> Term<'a> {
        let mut term = self.of(node);
        if is(&term, "!") && term.parts.len() == 1 {
            term = term.parts.remove(0);
        }
        if is(&term, "!=") {
            term.label = Term::leaf("==").label;
        } else if is(&term, "<=") {
            term.label = Term::leaf("<").label;
            term.parts.reverse();
        }
        term
    }

    fn special(&mut self, node: Node<'t, 'a>) -> Option<Term<'a>> {
        if let Some((target, value)) = self.assignment(node) {
            self.has_effect = true;
            return Some(Term::new("=", vec![target, value]));
        }
        Some(match node.kind() {
            "identifier" | "field_identifier" | "type_identifier" => self.names.plain(node),
            kind if is_string(kind) => Term::string(node.text().trim_matches(['"', '\'', '`'])),
            "integral_type" | "primitive_type" | "sized_type_specifier" | "floating_point_type" => {
                Term::leaf("type")
            }
            "number_literal" | "decimal_integer_literal" => {
                Term::leaf(node.text().trim_end_matches(['l', 'L']))
            }
            "parenthesized_expression" | "condition_clause" | "expression_statement" => {
                self.of(node.named_children().last()?)
            }
            "cast_expression" => self.of(node.child(&["value"])?),
            "generic_type" => self.of(node.named_children().next()?),
            "qualified_identifier" | "template_type" | "template_function" => {
                self.of(node.child(&["name"])?)
            }
            "property_identifier" => self.names.member(node.text()),
            "shorthand_property_identifier" => {
                let pair = vec![self.names.member(node.text()), self.names.plain(node)];
                Term::new("pair", pair)
            }
            "pair" => Term::new(
                "pair",
                node.named_children().map(|it| self.of(it)).collect(),
            ),
            "null" | "nullptr" | "null_literal" | "none" | "undefined" => Term::leaf(NULL),
            "not_operator" => Term::new("!", vec![self.of(node.named_children().next()?)]),
            "binary_expression"
            | "binary_operator"
            | "boolean_operator"
            | "comparison_operator" => {
                let [left, operator, right] = Vec::from_iter(node.children())[..] else {
                    return None;
                };
                // This is how C++ reads and prints.
                self.has_effect |= matches!(operator.kind(), "<<" | ">>");
                binary(operator.kind(), self.of(left), self.of(right))
            }
            "field_access" | "field_expression" | "attribute" | "member_expression" => {
                self.member(node.named_children().next(), node.named_children().last()?)
            }
            "method_invocation" | "call_expression" | "call" => self.call(node)?,
            "lambda_expression" | "arrow_function" | "function_expression" | "lambda" => {
                Term::new("lambda", vec![self.of(node.child(&["body"])?)])
            }
            "block" | "compound_statement" | "statement_block" | "class_body" | "switch_block" => {
                self.blocks.push(node);
                Term::leaf("block")
            }
            _ => return None,
        })
    }

    fn call(&mut self, node: Node<'t, 'a>) -> Option<Term<'a>> {
        self.has_effect = true;
        let function = node.child(&["function", "name"])?;
        let name = function
            .text()
            .rsplit(['.', ':'])
            .next()
            .unwrap_or_default();
        let is_among = |names: &str| names.split_ascii_whitespace().any(|it| it == name);
        if is_among(READING) {
            return Some(Term::leaf(READ));
        }
        let mut parts = vec![match node.child(&["object"]) {
            object @ Some(_) => self.member(object, function),
            None if function.kind() == "identifier" => self.names.called(function),
            None => self.of(function),
        }];
        let arguments = node.child(&["arguments"])?;
        match arguments.kind() {
            "generator_expression" => parts.push(self.of(arguments)),
            _ => parts.extend(arguments.named_children().map(|it| self.of(it))),
        }
        let read = Term::leaf(READ);
        let is_read = |term: &Term| term.label == read.label;
        if is_among(CONVERTING) && parts.iter().chain(&parts[0].parts).any(is_read) {
            return Some(read);
        } else if is_among(PRINTING) {
            parts[0] = Term::leaf("print");
        }
        Some(Term::new("call", parts))
    }

    /// `this.size` is the same as `size`.
    fn member(&mut self, object: Option<Node<'t, 'a>>, name: Node<'t, 'a>) -> Term<'a> {
        let member = self.names.member(name.text());
        match object.filter(|it| !matches!(it.text(), "this" | "self")) {
            Some(object) => Term::new(
                ".",
                vec![self.of(pointer_in(object).unwrap_or(object)), member],
            ),
            None => member,
        }
    }

    fn generic(&mut self, node: Node<'t, 'a>) -> Term<'a> {
        if node.children().next().is_none() && !node.kind().ends_with("list") {
            return Term::leaf(node.text());
        }
        self.has_effect |= matches!(node.kind(), "object_creation_expression" | "new_expression");
        let parts = Vec::from_iter(node.named_children().map(|it| self.of(it)));
        let mut signs = node.children().filter(|it| !it.is_named()).map(Node::kind);
        match node.kind() {
            "unary_expression" => Term::new(signs.next().unwrap_or_default(), parts),
            kind => Term::new((kind, Vec::from_iter(signs)), parts),
        }
    }
}

/// `(*p).next` is `p->next`.
fn pointer_in<'t, 'a>(object: Node<'t, 'a>) -> Option<Node<'t, 'a>> {
    let inner = object
        .named_children()
        .next()
        .filter(|_| object.kind() == "parenthesized_expression")?;
    inner
        .child(&["argument"])
        .filter(|_| inner.kind() == "pointer_expression")
}

fn is(term: &Term, label: &str) -> bool {
    term.label == Term::leaf(label).label
}

/// `a > b` is `b < a`, and `p != NULL` is `p`.
pub fn binary<'a>(operator: &str, left: Term<'a>, right: Term<'a>) -> Term<'a> {
    if is(&left, NULL) || is(&right, NULL) {
        let tested = || {
            if is(&left, NULL) {
                right.clone()
            } else {
                left.clone()
            }
        };
        match operator {
            "!=" | "!==" | "is not" => return tested(),
            "==" | "===" | "is" => return Term::new("!", vec![tested()]),
            _ => {}
        }
    }
    let (operator, parts) = match operator {
        ">" => ("<", vec![right, left]),
        ">=" => ("<=", vec![right, left]),
        "===" | "is" => ("==", vec![left, right]),
        "!==" | "is not" => ("!=", vec![left, right]),
        _ => (operator, vec![left, right]),
    };
    Term {
        is_commutative: matches!(
            operator,
            "==" | "!=" | "+" | "*" | "&&" | "||" | "and" | "or" | "&" | "|" | "^"
        ),
        ..Term::new(operator, parts)
    }
}

//! The functions and types that a source defines outside any function, each with its place.

use std::ops::Range;

use tree_sitter::Node;

use super::grammar::Grammar;
use super::place::children;

const DEEPEST_NESTING: usize = 64;
const FUNCTIONS: &str = "function_definition method_declaration constructor_declaration \
    function_declaration generator_function_declaration method_definition";
const TYPES: &str = "class_definition class_declaration interface_declaration enum_declaration \
    record_declaration class_specifier struct_specifier enum_specifier";

/// A function, a method or a type, with its definition.
#[derive(Clone, Debug, Default)]
pub struct Declaration {
    pub name: String,
    pub is_type: bool,
    /// The types that it lies in, the outermost first.
    pub owners: Vec<String>,
    /// All before its body, in one line and without annotations.
    pub header: String,
    pub parameters: usize,
    /// The types that a type extends, as they are written.
    pub bases: Vec<String>,
    pub annotations: Vec<Annotation>,
    /// With its annotations.
    pub whole: Range<usize>,
    pub body: Range<usize>,
}

/// A Python decorator or a Java annotation.
#[derive(Clone, Debug, Default)]
pub struct Annotation {
    /// The last part of its name.
    pub name: String,
    /// Its first argument as it is written, or nothing.
    pub argument: String,
    /// How many items its second argument has, if that is written out as a list.
    pub rows: Option<usize>,
}

impl Declaration {
    pub fn annotation(&self, name: &str) -> Option<&Annotation> {
        self.annotations
            .iter()
            .find(|annotation| annotation.name == name)
    }

    pub fn has_modifier(&self, modifier: &str) -> bool {
        self.header.split(' ').any(|word| word == modifier)
    }
}

/// In the order of the text. A source that cannot be parsed has none.
pub fn declarations(text: &str, grammar: Grammar) -> Vec<Declaration> {
    let mut reader = Reader {
        text,
        owners: Vec::new(),
        found: Vec::new(),
    };
    if let Some(tree) = grammar.parse(text) {
        reader.read(tree.root_node(), 0);
    }
    reader.found
}

fn is_one_of(node: Node, kinds: &str) -> bool {
    kinds.split(' ').any(|kind| kind == node.kind())
}

fn named_children(node: Node) -> Vec<Node> {
    let mut all = children(node);
    all.retain(|child| child.is_named() && !child.kind().ends_with("comment"));
    all
}

struct Reader<'a> {
    text: &'a str,
    owners: Vec<String>,
    found: Vec<Declaration>,
}

impl Reader<'_> {
    fn text(&self, node: Node) -> &str {
        self.text.get(node.byte_range()).unwrap_or_default()
    }

    fn read(&mut self, parent: Node, depth: usize) {
        for node in named_children(parent)
            .into_iter()
            .filter(|_| depth < DEEPEST_NESTING)
        {
            let body = node.child_by_field_name("body");
            match body {
                Some(body) if is_one_of(node, FUNCTIONS) => self.add_function(node, node, body),
                Some(body) if is_one_of(node, TYPES) => {
                    let declaration = Declaration {
                        is_type: true,
                        bases: self.bases(node),
                        ..self.describe(node, node, body)
                    };
                    self.owners.push(declaration.name.clone());
                    self.found.push(declaration);
                    self.read(body, depth + 1);
                    self.owners.pop();
                }
                Some(body) if is_one_of(node, "arrow_function function_expression lambda") => {
                    self.add_function(parent, node, body);
                }
                _ if is_one_of(
                    node,
                    "static_initializer lambda_expression argument_list arguments",
                ) => {}
                _ => self.read(node, depth + 1),
            }
        }
    }

    /// `named` holds its name: it is the function itself, or the assignment that it is the value of.
    fn add_function(&mut self, named: Node, function: Node, body: Node) {
        let mut declaration = self.describe(named, function, body);
        // In C and C++, the name lies below the pointers and the parameters.
        let (mut inner, mut parameters) = (function, function.child_by_field_name("parameters"));
        let below = |node: Node<'_>| node.kind() == "reference_declarator";
        while let Some(next) = inner
            .child_by_field_name("declarator")
            .or_else(|| inner.named_child(0).filter(|_| below(inner)))
        {
            inner = next;
            parameters = inner.child_by_field_name("parameters").or(parameters);
        }
        if inner != function {
            let parts = self
                .text(inner)
                .split("::")
                .map(|part| part.split('<').next().unwrap_or(part).trim().to_owned());
            declaration.owners.extend(parts);
            declaration.name = declaration.owners.pop().unwrap_or_default();
        }
        let parameters = parameters.map(named_children).unwrap_or_default();
        declaration.parameters = parameters
            .into_iter()
            .filter(|it| self.text(*it) != "void")
            .count();
        if !declaration.name.is_empty() || inner != function {
            self.found.push(declaration);
        }
    }

    fn describe(&self, named: Node, node: Node, body: Node) -> Declaration {
        let name = ["name", "left", "key"]
            .into_iter()
            .find_map(|field| named.child_by_field_name(field));
        let whole = node
            .parent()
            .filter(|parent| parent.kind() == "decorated_definition")
            .unwrap_or(named);
        let modifiers = children(node)
            .into_iter()
            .filter(|child| child.kind() == "modifiers");
        let mut marks: Vec<Node> = modifiers
            .flat_map(children)
            .chain(children(whole))
            .collect();
        marks.retain(|mark| is_one_of(*mark, "decorator annotation marker_annotation"));
        let start = marks
            .iter()
            .map(Node::end_byte)
            .fold(named.start_byte(), usize::max);
        let header = self.text.get(start..body.start_byte()).unwrap_or_default();
        let lines = header
            .lines()
            .take_while(|line| !line.trim_start().starts_with('#'));
        let header = Vec::from_iter(lines.flat_map(str::split_whitespace)).join(" ");
        Declaration {
            name: name
                .and_then(|name| self.text(name).rsplit('.').next())
                .unwrap_or_default()
                .to_owned(),
            owners: self.owners.clone(),
            header: header.trim_end_matches(':').to_owned(),
            annotations: marks
                .into_iter()
                .map(|mark| self.annotation(mark))
                .collect(),
            whole: whole.byte_range(),
            body: body.byte_range(),
            ..Declaration::default()
        }
    }

    fn bases(&self, node: Node) -> Vec<String> {
        let lists = ["superclasses", "superclass", "interfaces"]
            .into_iter()
            .filter_map(|field| node.child_by_field_name(field));
        let plain = |base: Node| {
            self.text(base)
                .split('<')
                .next()
                .unwrap_or_default()
                .to_owned()
        };
        lists.flat_map(named_children).map(plain).collect()
    }

    fn annotation(&self, mark: Node) -> Annotation {
        let call = mark
            .named_child(0)
            .filter(|it| it.kind() == "call")
            .unwrap_or(mark);
        let arguments = call
            .child_by_field_name("arguments")
            .map(named_children)
            .unwrap_or_default();
        let written = self.text(mark).split('(').next().unwrap_or_default();
        let list = arguments
            .get(1)
            .filter(|list| is_one_of(**list, "list tuple"))
            .map(|list| named_children(*list));
        Annotation {
            name: written
                .rsplit(['.', '@'])
                .next()
                .unwrap_or_default()
                .trim()
                .to_owned(),
            argument: arguments
                .first()
                .map_or("", |first| self.text(*first))
                .to_owned(),
            rows: list
                .filter(|rows| rows.iter().all(|row| row.kind() != "list_splat"))
                .map(|rows| rows.len()),
        }
    }
}

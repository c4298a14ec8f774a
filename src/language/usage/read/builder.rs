//! Adds one file to a [`Program`], as the reader of its language directs.

use std::collections::HashMap;
use std::ops::Range;

use tree_sitter::Node;

use super::tokens::Origin;
use crate::language::syntax::words;
use crate::language::usage::program::{
    Binding, BindingId, Function, FunctionId, Name, Program, Role, Scope, ScopeId, ScopeKind, Site,
    Term, TermId, UNKNOWN, Wanted,
};

/// The readers recurse, and a tree can be as deep as its text is long.
const DEEPEST_NODE: usize = 150;
const LONGEST_SPELLING: usize = 60;

/// Reads one node of a language, and returns its value.
pub type ReadNode = fn(&mut Builder, Node) -> TermId;

/// The state of reading one file.
pub struct Builder<'a> {
    pub program: &'a mut Program,
    pub source: &'a str,
    pub file: usize,
    pub scope: ScopeId,
    pub function: Option<FunctionId>,
    /// The parts of the source that the preprocessor made or doubts, in order.
    pub origins: &'a [(Range<usize>, Origin)],
    pub read_node: ReadNode,
    pub depth: usize,
    /// Assignments to names that may be declared further down.
    pub assignments: Vec<(ScopeId, &'a str, TermId, usize)>,
    /// The function that each node was read in, by the node's id.
    pub functions_of_nodes: HashMap<usize, FunctionId>,
}

/// The named children, without comments.
pub fn parts(node: Node) -> Vec<Node> {
    let mut cursor = node.walk();
    let named = node.named_children(&mut cursor);
    named.filter(|it| !it.kind().ends_with("comment")).collect()
}

pub fn field<'t>(node: Node<'t>, name: &str) -> Option<Node<'t>> {
    node.child_by_field_name(name)
}

pub fn fields<'t>(node: Node<'t>, name: &str) -> Vec<Node<'t>> {
    let mut cursor = node.walk();
    node.children_by_field_name(name, &mut cursor).collect()
}

pub fn has_token(node: Node, kind: &str) -> bool {
    let mut cursor = node.walk();
    node.children(&mut cursor).any(|it| it.kind() == kind)
}

impl<'a> Builder<'a> {
    pub fn text(&self, node: Node) -> &'a str {
        self.source.get(node.byte_range()).unwrap_or_default()
    }

    pub fn field_text(&self, node: Node, name: &str) -> &'a str {
        field(node, name).map_or("", |child| self.text(child))
    }

    /// Runs a step that may recurse, unless the tree is too deep for that.
    pub fn descend(&mut self, node: Node, step: impl FnOnce(&mut Self) -> TermId) -> TermId {
        if self.depth == DEEPEST_NODE {
            self.doubt(self.text(node));
            return UNKNOWN;
        }
        self.depth += 1;
        let term = step(self);
        self.depth -= 1;
        term
    }

    pub fn read(&mut self, node: Node) -> TermId {
        if let Some(function) = self.function {
            self.functions_of_nodes.insert(node.id(), function);
        }
        self.descend(node, |builder| (builder.read_node)(builder, node))
    }

    pub fn read_field(&mut self, node: Node, name: &str) -> TermId {
        field(node, name).map_or(UNKNOWN, |child| self.read(child))
    }

    pub fn read_all(&mut self, node: Node) -> Vec<TermId> {
        parts(node).into_iter().map(|it| self.read(it)).collect()
    }

    /// Reads all children, and returns the value of the last.
    pub fn read_through(&mut self, node: Node) -> TermId {
        self.read_all(node).pop().unwrap_or(UNKNOWN)
    }

    /// Reads the children of a node that has no value of interest.
    pub fn pass(&mut self, node: Node) -> TermId {
        self.read_all(node);
        UNKNOWN
    }

    /// Notes code that was not understood.
    pub fn doubt(&mut self, code: &str) {
        self.program.is_partial |= !self.program.is_provided(self.file);
        let words = words(code).map(String::from);
        self.program.doubtful_words.extend(words);
    }

    pub fn term(&mut self, term: Term) -> TermId {
        self.program.terms.push(term);
        self.program.terms.len() - 1
    }

    pub fn number(&mut self, name: &str) -> TermId {
        self.term(Term::Number(name.to_owned()))
    }

    pub fn instance(&mut self, of: TermId) -> TermId {
        self.term(Term::Instance(of))
    }

    /// A value of a standard type.
    pub fn object(&mut self, path: &'static str) -> TermId {
        let of = self.term(Term::Library(path));
        self.instance(of)
    }

    /// A literal that counts as a use of its type.
    pub fn literal(&mut self, node: Node, path: &'static str, item: TermId) -> TermId {
        let of = self.term(Term::Library(path));
        self.refer(of, node);
        let of = self.term(Term::Generic(of, vec![item]));
        self.instance(of)
    }

    pub fn origin(&self, node: Node) -> Option<&'a Origin> {
        let last = node.end_byte().saturating_sub(1);
        let index = self.origins.partition_point(|(range, _)| range.end <= last);
        let (range, origin) = self.origins.get(index)?;
        range.contains(&last).then_some(origin)
    }

    /// In a chain of calls over several lines, the place of a name is where it ends.
    pub fn site(&self, node: Node) -> Site {
        let origin = self.origin(node);
        let text = self.text(node);
        let is_short = text.len() <= LONGEST_SPELLING && !text.contains('\n');
        let (line, written) = match text.chars().next() {
            _ if is_short => (node.start_position().row, text.to_owned()),
            Some(first) if !text.ends_with(|c: char| c.is_alphanumeric() || c == '_') => {
                let last = text.chars().next_back().unwrap_or(first);
                (node.start_position().row, format!("{first}…{last}"))
            }
            _ => {
                let name = text
                    .rsplit(|c: char| !c.is_alphanumeric() && c != '_')
                    .next();
                (node.end_position().row, name.unwrap_or(text).to_owned())
            }
        };
        let macro_name = origin.and_then(|origin| origin.macro_name.as_deref());
        Site {
            file: self.file,
            line: line + 1,
            written: macro_name.map_or(written, String::from),
            function: self.function,
            is_sure: origin.is_none_or(|origin| !origin.is_doubtful),
        }
    }

    pub fn refer(&mut self, term: TermId, node: Node) -> TermId {
        self.program.references.push((term, self.site(node)));
        term
    }

    /// A name that is looked up here, but is no use of anything.
    pub fn unwritten_name(&mut self, text: &str, node: Node, wanted: Wanted) -> TermId {
        self.term(Term::Name(Name {
            text: text.to_owned(),
            scope: self.scope,
            file: self.file,
            offset: node.start_byte(),
            wanted,
        }))
    }

    pub fn name(&mut self, node: Node, wanted: Wanted) -> TermId {
        let term = self.unwritten_name(self.text(node), node, wanted);
        self.refer(term, node)
    }

    pub fn member(&mut self, owner: TermId, name: &str, node: Node) -> TermId {
        let term = self.term(Term::Member(owner, name.to_owned()));
        self.refer(term, node)
    }

    pub fn arguments(&mut self, call: Node) -> Vec<TermId> {
        field(call, "arguments").map_or_else(Vec::new, |list| self.read_all(list))
    }

    pub fn call(&mut self, callee: TermId, arguments: Vec<TermId>, node: Node) -> TermId {
        if callee == UNKNOWN {
            return UNKNOWN;
        }
        self.program.arguments.insert(callee, arguments);
        self.program.calls.push((callee, self.site(node)));
        self.term(Term::Result(callee))
    }

    /// A call of a member that the source does not name, such as a constructor.
    pub fn call_member(&mut self, owner: TermId, name: &str, arguments: Vec<TermId>, node: Node) {
        let callee = self.term(Term::Member(owner, name.to_owned()));
        self.call(callee, arguments, node);
    }

    pub fn bind_in(
        &mut self,
        scope: ScopeId,
        name: &str,
        role: Role,
        value: TermId,
        offset: usize,
    ) -> BindingId {
        let program = &mut *self.program;
        let id = program.bindings.len();
        program.bindings.push(Binding {
            role,
            value,
            file: self.file,
            offset,
            alias_of: 0..0,
        });
        let scope = &mut program.scopes[scope];
        scope.names.entry(name.to_owned()).or_default().push(id);
        match scope.kind {
            ScopeKind::Class => _ = program.members.insert(name.to_owned()),
            ScopeKind::Module => _ = program.free_names.insert(name.to_owned()),
            _ => {}
        }
        if role != Role::Import {
            program.declared.insert(name.to_owned());
        }
        id
    }

    pub fn bind(&mut self, name: Node, role: Role, value: TermId) -> BindingId {
        self.bind_in(self.scope, self.text(name), role, value, name.start_byte())
    }

    /// Makes the references from `first` on count only where the binding is used.
    pub fn make_alias(&mut self, binding: BindingId, first: usize) {
        self.program.bindings[binding].alias_of = first..self.program.references.len();
    }

    pub fn add_wildcard(&mut self, module: TermId) {
        self.program.scopes[self.scope].wildcards.push(module);
    }

    pub fn new_scope(&mut self, kind: ScopeKind, name: &str) -> ScopeId {
        self.program.scopes.push(Scope {
            kind,
            name: name.to_owned(),
            file: self.file,
            parent: Some(self.scope),
            ..Scope::default()
        });
        self.program.scopes.len() - 1
    }

    pub fn within(&mut self, scope: ScopeId, read: impl FnOnce(&mut Self) -> TermId) -> TermId {
        let outer = std::mem::replace(&mut self.scope, scope);
        let term = read(self);
        self.scope = outer;
        term
    }

    pub fn in_block(&mut self, read: impl FnOnce(&mut Self) -> TermId) -> TermId {
        let scope = self.new_scope(ScopeKind::Block, "");
        self.within(scope, read)
    }

    pub fn nearest(&self, kinds: &[ScopeKind]) -> Option<ScopeId> {
        let mut scopes = self.program.outwards(self.scope);
        scopes.find(|scope| kinds.contains(&self.program.scopes[*scope].kind))
    }

    /// An object of the class that is being read.
    pub fn this(&mut self) -> TermId {
        let class = self.nearest(&[ScopeKind::Class]);
        let class = class.map_or(UNKNOWN, |class| self.term(Term::Class(class)));
        self.instance(class)
    }

    pub fn base(&mut self) -> TermId {
        let class = self.nearest(&[ScopeKind::Class]);
        class.map_or(UNKNOWN, |class| self.term(Term::Super(class)))
    }

    /// Adds a function, whose parameters and body `read` reads.
    pub fn in_function(
        &mut self,
        name: &str,
        class: Option<ScopeId>,
        read: impl FnOnce(&mut Self, FunctionId),
    ) -> TermId {
        let id = self.program.functions.len();
        self.program.functions.push(Function {
            name: name.to_owned(),
            file: self.file,
            class,
            outer: self.function,
            has_body: true,
            ..Function::default()
        });
        let scope = self.new_scope(ScopeKind::Function, name);
        let outer = self.function.replace(id);
        let term = self.term(Term::Function(id));
        self.within(scope, |builder| {
            read(builder, id);
            UNKNOWN
        });
        self.function = outer;
        term
    }

    /// Reads a lambda that is assigned to a variable, which then means the lambda in its body.
    pub fn read_assigned_lambda(&mut self, variable: Node, lambda: Node) -> TermId {
        self.in_block(|builder| {
            let next = builder.program.functions.len();
            let itself = builder.term(Term::Function(next));
            let term = builder.read(lambda);
            if next < builder.program.functions.len() {
                builder.bind(variable, Role::Variable, itself);
            }
            term
        })
    }

    pub fn add_result(&mut self, value: TermId) {
        if let Some(function) = self.function {
            self.program.functions[function].results.push(value);
        }
    }

    /// Gives each assignment to the scope that declares its name, or else to the file's.
    pub fn finish(mut self) {
        for (scope, name, value, offset) in std::mem::take(&mut self.assignments) {
            let declares = |scope: &ScopeId| {
                let scope = &self.program.scopes[*scope];
                scope.kind != ScopeKind::Class && scope.names.contains_key(name)
            };
            let scope = self.program.outwards(scope).find(declares);
            self.bind_in(
                scope.unwrap_or(self.scope),
                name,
                Role::Variable,
                value,
                offset,
            );
        }
    }
}

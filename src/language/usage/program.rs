//! A program in the terms that all five languages share: scopes, bindings, references and calls.
//!
//! The readers fill it in. It says what was written, and leaves what that means to the resolver.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::ops::Range;

use crate::language::syntax::Grammar;

pub type TermId = usize;
pub type ScopeId = usize;
pub type BindingId = usize;
pub type FunctionId = usize;

pub const UNKNOWN: TermId = 0;
/// The scope that all files share.
pub const GLOBAL: ScopeId = 0;
/// The name that constructors are bound to in every language.
pub const CONSTRUCTOR: &str = "<new>";
pub const DESTRUCTOR: &str = "<delete>";

/// An expression or a type, with no more detail than it takes to tell what a name stands for.
#[derive(Clone, Debug)]
pub enum Term {
    Unknown,
    Null,
    /// A primitive type, or a value of it.
    Number(String),
    Name(Name),
    /// A standard name, by its path.
    Library(&'static str),
    /// A module of the program or of a library, and the file that asks for it.
    Import(String, usize),
    Member(TermId, String),
    /// What a call of this term returns.
    Result(TermId),
    /// A value of this type.
    Instance(TermId),
    /// A subscript, or what a pointer points to.
    Index(TermId),
    /// An item in a loop over this term.
    Item(TermId),
    /// An array of this term, or a pointer to it.
    Array(TermId),
    Generic(TermId, Vec<TermId>),
    Function(FunctionId),
    /// A parameter with no declared type, by its position and its name.
    Parameter(FunctionId, usize, String),
    Class(ScopeId),
    Namespace(ScopeId),
    Super(ScopeId),
    /// A variable's declared type and its first value.
    Declared(TermId, TermId),
    Either(Vec<TermId>),
    Arithmetic(TermId, TermId),
}

/// A name without a qualifier, and where it is written.
#[derive(Clone, Debug)]
pub struct Name {
    pub text: String,
    pub scope: ScopeId,
    pub file: usize,
    pub offset: usize,
    pub wanted: Wanted,
}

/// Which bindings a name can mean. Java keeps methods, variables and types apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wanted {
    Any,
    Type,
    Method,
    NoMethod,
}

/// What a binding declares.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Variable,
    Type,
    Function,
    Import,
}

/// One declaration of a name, or one assignment to it.
#[derive(Debug)]
pub struct Binding {
    pub role: Role,
    pub value: TermId,
    pub file: usize,
    /// Where it takes effect.
    pub offset: usize,
    /// The references that count only where this name is used, as those in a `typedef` do.
    pub alias_of: Range<usize>,
}

/// What opens a scope.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ScopeKind {
    /// The whole program, a file or a namespace.
    #[default]
    Module,
    Class,
    Function,
    Block,
}

/// The names that a file, class, function or block declares.
#[derive(Debug, Default)]
pub struct Scope {
    pub kind: ScopeKind,
    pub name: String,
    pub file: usize,
    pub parent: Option<ScopeId>,
    pub names: HashMap<String, Vec<BindingId>>,
    /// The modules and types whose every member is imported.
    pub wildcards: Vec<TermId>,
    pub bases: Vec<TermId>,
}

/// A function, a method or a lambda.
#[derive(Debug, Default)]
pub struct Function {
    /// A lambda has none.
    pub name: String,
    pub file: usize,
    pub class: Option<ScopeId>,
    /// The function that it is written in.
    pub outer: Option<FunctionId>,
    /// A value of each parameter's type.
    pub parameters: Vec<TermId>,
    pub optional_parameters: usize,
    pub is_variadic: bool,
    pub results: Vec<TermId>,
    pub has_body: bool,
    /// It may run though nothing names it, as an operator or a decorated function does.
    pub is_implicit: bool,
}

/// A place where a name is used.
#[derive(Clone, Debug)]
pub struct Site {
    pub file: usize,
    pub line: usize,
    pub written: String,
    pub function: Option<FunctionId>,
    /// False in what a provided macro expands to, and under an `#if` that could go either way.
    pub is_sure: bool,
}

/// One file of the program.
#[derive(Debug)]
pub struct File {
    pub name: String,
    pub is_provided: bool,
    /// The lines that the parser could not follow.
    pub broken_lines: HashSet<usize>,
    /// The lines of top-level statements with which a student tries the functions out.
    pub tryout_lines: HashSet<usize>,
}

/// All files of one program.
#[derive(Debug)]
pub struct Program {
    pub grammar: Grammar,
    pub files: Vec<File>,
    pub terms: Vec<Term>,
    pub scopes: Vec<Scope>,
    pub bindings: Vec<Binding>,
    pub functions: Vec<Function>,
    pub references: Vec<(TermId, Site)>,
    /// Each with the term that is called.
    pub calls: Vec<(TermId, Site)>,
    /// By the term that is called.
    pub arguments: HashMap<TermId, Vec<TermId>>,
    /// The keywords, and `loop`.
    pub constructs: Vec<(&'static str, Site)>,
    pub includes: Vec<(String, Site)>,
    /// The program's own modules, and in Java its classes, by their dotted paths.
    pub modules: BTreeMap<String, TermId>,
    /// Every name that is declared anywhere.
    pub declared: HashSet<String>,
    /// Every name that is declared outside classes and functions.
    pub free_names: HashSet<String>,
    /// Every name that is a member of something of the program's own.
    pub members: HashSet<String>,
    /// The words in code that was not understood. Any of them may be declared or used there.
    pub doubtful_words: HashSet<String>,
    /// Some of the student's code was not understood.
    pub is_partial: bool,
}

impl Program {
    pub fn new(grammar: Grammar) -> Self {
        Self {
            grammar,
            files: Vec::new(),
            terms: vec![Term::Unknown],
            scopes: vec![Scope::default()],
            bindings: Vec::new(),
            functions: Vec::new(),
            references: Vec::new(),
            calls: Vec::new(),
            arguments: HashMap::new(),
            constructs: Vec::new(),
            includes: Vec::new(),
            modules: BTreeMap::new(),
            declared: HashSet::new(),
            free_names: HashSet::new(),
            members: HashSet::new(),
            doubtful_words: HashSet::new(),
            is_partial: false,
        }
    }

    pub fn is_provided(&self, file: usize) -> bool {
        self.files.get(file).is_some_and(|file| file.is_provided)
    }

    pub fn is_dynamic(&self) -> bool {
        matches!(self.grammar, Grammar::Python | Grammar::JavaScript)
    }

    pub fn is_native(&self) -> bool {
        matches!(self.grammar, Grammar::C | Grammar::Cpp)
    }

    pub fn is_sure(&self, site: &Site) -> bool {
        site.is_sure && !self.files[site.file].broken_lines.contains(&site.line)
    }

    /// The scope and those around it, the innermost first.
    pub fn outwards(&self, scope: ScopeId) -> impl Iterator<Item = ScopeId> {
        std::iter::successors(Some(scope), |scope| self.scopes[*scope].parent)
    }

    /// The last name in a term, which is empty if it ends in none.
    pub fn last_name(&self, term: TermId) -> &str {
        match &self.terms[term] {
            Term::Name(name) => &name.text,
            Term::Member(_, name) => name,
            _ => "",
        }
    }
}

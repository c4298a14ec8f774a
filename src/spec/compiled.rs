//! A spec with its names resolved: what the reader, the generator and the shrinker walk.
//!
//! Every quantity that a formula can name (a value, a string's length, a sum, a counter) has a
//! *slot*.

use std::path::PathBuf;

use super::alphabet::Alphabet;
pub(super) use super::expr::{Each, Expr, MOST_INDICES, Slot};
use super::formula::Relation;
use super::layout::Ending;
use super::lexer::Span;
use super::number::{Interval, Number, Operator};
use super::pattern::Pattern;
use super::sampler::Shape;

/// An input's format and constraints.
#[derive(Debug, Default)]
pub struct Spec {
    pub(super) path: PathBuf,
    pub(super) text: String,
    pub(super) body: Vec<Item>,
    pub(super) slots: Vec<SlotInfo>,
    pub(super) variables: Vec<Variable>,
    pub(super) fields: Vec<Field>,
    pub(super) loops: Vec<Loop>,
    pub(super) rules: Vec<Rule>,
    pub(super) aggregates: Vec<Aggregate>,
    pub(super) collections: Vec<Collection>,
    /// Slots that `--set` holds at their highest (`true`) or lowest.
    pub(super) extremes: Vec<(Slot, bool)>,
    /// Integers that the generator takes wherever they fit, most of the time.
    pub(super) favourites: Vec<i128>,
    /// The texts that formulas compare with.
    pub(super) quoted: Vec<String>,
    /// The list of edges that the generator can give a shape.
    pub(super) graph: Option<Graph>,
    /// The shape that `--shape` asks for.
    pub(super) shape: Option<Shape>,
}

/// What is known of a slot before any input is read.
#[derive(Debug)]
pub(super) struct SlotInfo {
    pub name: String,
    pub is_whole: bool,
    /// Its number stands for a text, and means nothing to a person.
    pub is_text: bool,
    /// It decides how long the input is.
    pub is_size: bool,
    /// It bounds later values that number things, such as vertices, rows or positions.
    pub has_labels: bool,
    /// All that it can be in any input.
    pub range: Interval,
}

/// One step of the layout. Fields and loops are given by their indices in the spec.
#[derive(Debug)]
pub(super) enum Item {
    Field(usize),
    EndLine,
    Loop(usize),
    Choice(Vec<Arm>),
}

/// One alternative of a choice.
#[derive(Debug)]
pub(super) struct Arm {
    pub condition: Option<Expr>,
    /// The words that it starts with.
    pub words: Vec<String>,
    pub body: Vec<Item>,
}

/// The type of a variable.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Kind {
    Integer,
    Decimal,
    /// In an array these stand together, with no blanks between.
    Character(Alphabet),
    Word(Vec<String>),
    Text {
        first: Alphabet,
        rest: Alphabet,
    },
}

/// A name of the layout. Text that the input holds as it stands is one too, named with its quotes.
#[derive(Debug)]
pub(super) struct Variable {
    pub name: String,
    pub kind: Kind,
    pub dimensions: usize,
    pub value: Slot,
    /// A string's length, or a decimal's number of places.
    pub measure: Slot,
    pub fields: Vec<usize>,
    /// Some formula looks back at its elements.
    pub is_stored: bool,
    /// The constants of `x in {1, 5, 10}`.
    pub options: Vec<Number>,
    /// What it must match, each with the span of its constraint.
    pub patterns: Vec<(Pattern, Span)>,
}

/// One place where a variable stands in the layout.
#[derive(Debug, Default)]
pub(super) struct Field {
    pub variable: usize,
    pub span: Span,
    /// The loops around it, outermost first.
    pub loops: Vec<usize>,
    /// Whether it lies in an alternative of its innermost loop.
    pub is_optional: bool,
    /// The rules that can be decided once it is read.
    pub rules: Vec<usize>,
    pub aggregates: Vec<usize>,
    pub collections: Vec<usize>,
    pub lookahead: Lookahead,
}

/// A `repeat`, a `for`, or one dimension of an array.
#[derive(Debug)]
pub(super) struct Loop {
    /// For a loop with an `ending`, a slot that only the generator fills.
    pub count: Expr,
    pub ending: Option<Ending>,
    /// A `for` loop's counter and its first value.
    pub counter: Option<(Slot, Expr)>,
    pub body: Vec<Item>,
    pub span: Span,
    /// The rules that can be decided once it has ended.
    pub rules: Vec<usize>,
    pub lookahead: Lookahead,
}

/// What the generator must keep possible when it chooses a value.
#[derive(Clone, Debug, Default)]
pub(super) struct Lookahead {
    /// The slots in `tests` that are not known yet.
    pub open: Vec<Slot>,
    pub tests: Vec<Expr>,
    /// Some test cannot be decided by this value alone.
    pub looks_ahead: bool,
}

/// One comparison that a legal input satisfies.
#[derive(Debug)]
pub(super) struct Rule {
    pub test: Expr,
    /// The whole constraint that it is part of.
    pub span: Span,
    /// For a bound, the constraint that holds where it is reached, such as `N = 50`.
    pub reached: Option<String>,
    /// The variable whose position `Expr::Position` means.
    pub anchor: Option<usize>,
    /// It follows from other constraints, and only guides the generator.
    pub is_implied: bool,
}

/// A sum, count, least or greatest over the rounds of a loop.
#[derive(Debug)]
pub(super) struct Aggregate {
    pub operator: Operator,
    pub term: Expr,
    pub variable: usize,
    pub span: Span,
    pub scope: Scope,
    /// The number of rounds, where that is known before the first.
    pub rounds: Option<Expr>,
    pub result: Slot,
    /// The result over the rounds that have ended, and with the current one.
    pub completed: Slot,
    pub seen: Slot,
    /// The number of rounds after the current one.
    pub left: Slot,
    /// Holds only the range of `term`.
    pub each: Slot,
}

/// The loops that an aggregate or collection spans: it starts afresh with `outer`, and grows with
/// each round of `inner`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Scope {
    pub outer: usize,
    pub inner: usize,
}

/// What must hold of all the values, or tuples of values, of a loop together.
#[derive(Debug, Default)]
pub(super) struct Collection {
    pub members: Vec<usize>,
    pub scope: Scope,
    /// Each property is there as the span of the constraint that asks for it.
    pub distinct: Option<Span>,
    pub order: Option<(Relation, Span)>,
    pub forest: Option<Span>,
    pub connected: Option<Span>,
    pub acyclic: Option<Span>,
    pub is_unordered: bool,
    pub is_graph: bool,
    /// The first and last vertex.
    pub vertices: Option<(Expr, Expr)>,
    /// Set where the one member is the parent of each vertex in turn.
    pub parents: Option<Parents>,
    pub occurrences: Option<Occurrences>,
    pub lookahead: Lookahead,
}

/// How a list of parents makes the edges of a tree.
#[derive(Debug)]
pub(super) struct Parents {
    /// The vertex whose parent comes first.
    pub first_child: Expr,
    pub root: Root,
}

/// What a list of parents holds for a root.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Root {
    LeftOut,
    /// A number that is no vertex, such as 0 or -1.
    Marked(i128),
    OwnParent,
}

/// How often each value of a list may occur.
#[derive(Debug)]
pub(super) struct Occurrences {
    /// It holds the number of times, for one value after the other.
    pub slot: Slot,
    pub tests: Vec<(Expr, Span)>,
}

/// A `repeat` whose lines are edges, whether or not a constraint says so.
#[derive(Debug)]
pub(super) struct Graph {
    pub repeat: usize,
    /// The variables of an edge's two ends, and that of its weight.
    pub ends: [usize; 2],
    pub weight: Option<usize>,
    pub vertices: (Expr, Expr),
    pub collection: Option<usize>,
    /// The single values that name a vertex, such as where a search starts and ends.
    pub terminals: Vec<Slot>,
}

impl Variable {
    pub fn is_literal(&self) -> bool {
        self.name.starts_with('"')
    }

    /// How many subscripts it takes. A value in a `repeat` takes the round as its one.
    pub fn subscripts(&self) -> usize {
        self.dimensions.max(1)
    }
}

impl Spec {
    pub(super) fn variable_at(&self, field: usize) -> &Variable {
        &self.variables[self.fields[field].variable]
    }

    pub(super) fn new_slot(&mut self, name: String, range: Interval) -> Slot {
        self.slots.push(SlotInfo {
            name,
            is_whole: true,
            is_text: false,
            is_size: false,
            has_labels: false,
            range,
        });
        self.slots.len() - 1
    }

    pub(super) fn is_whole(&self, expr: &Expr) -> bool {
        !expr.has(&mut |part| match part {
            Expr::Constant(number) => matches!(number, Number::Real(_)),
            Expr::Slot(slot) | Expr::AnyOf(slot) => !self.slots[*slot].is_whole,
            Expr::Element(variable, _) => self.variables[*variable].kind == Kind::Decimal,
            _ => false,
        })
    }
}

//! A spec with its names resolved: what the reader, the generator and the shrinker walk.
//!
//! Every quantity that a formula can name (a value, a string's length, a sum, a counter) has a
//! *slot*.

use std::path::PathBuf;

use super::alphabet::Alphabet;
use super::formula::Relation;
use super::layout::Ending;
use super::lexer::Span;
use super::number::{Interval, Number, Operator};

/// An index into `Spec::slots`.
pub type Slot = usize;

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
#[derive(Debug, Default)]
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
    pub lookahead: Lookahead,
}

/// A formula over slots. Truth is 1 and falsehood 0.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Expr {
    Constant(Number),
    Slot(Slot),
    /// Some value that the slot can have; only lookaheads hold this.
    AnyOf(Slot),
    /// The round, from 1, of the loop this many levels out.
    Position(usize),
    Element(usize, Vec<Expr>),
    Absolute(Box<Expr>),
    Arithmetic(Operator, Box<[Expr; 2]>),
    Compare(Relation, Box<[Expr; 2]>),
    All(Vec<Expr>),
    Any(Vec<Expr>),
    Not(Box<Expr>),
}

impl Expr {
    pub fn whole(number: i128) -> Self {
        Self::Constant(Number::Whole(number))
    }

    pub fn with(self, operator: Operator, other: Self) -> Self {
        if let (Self::Constant(a), Self::Constant(b)) = (&self, &other)
            && let Some(result) = a.apply(operator, *b)
        {
            return Self::Constant(result);
        }
        Self::Arithmetic(operator, Box::new([self, other]))
    }

    pub fn is(self, relation: Relation, other: Self) -> Self {
        Self::Compare(relation, Box::new([self, other]))
    }

    /// Whether this formula or one within it is `wanted`.
    pub fn has(&self, wanted: &mut impl FnMut(&Self) -> bool) -> bool {
        let children = match self {
            Self::Constant(_) | Self::Slot(_) | Self::AnyOf(_) | Self::Position(_) => &[],
            Self::Element(_, parts) | Self::All(parts) | Self::Any(parts) => &parts[..],
            Self::Arithmetic(_, parts) | Self::Compare(_, parts) => &parts[..],
            Self::Absolute(part) | Self::Not(part) => std::slice::from_ref(&**part),
        };
        wanted(self) || children.iter().any(|child| child.has(wanted))
    }

    pub fn mentions(&self, slot: Slot) -> bool {
        self.has(&mut |part| *part == Self::Slot(slot))
    }

    pub fn slots(&self) -> Vec<Slot> {
        let mut slots = Vec::new();
        self.has(&mut |part| {
            match part {
                Self::Slot(slot) if !slots.contains(slot) => slots.push(*slot),
                _ => {}
            }
            false
        });
        slots
    }

    /// A copy in which `replacement` has had its say on every slot.
    pub fn replacing(&self, replacement: &impl Fn(Slot) -> Option<Self>) -> Self {
        let all = |parts: &[Self]| {
            parts
                .iter()
                .map(|part| part.replacing(replacement))
                .collect()
        };
        let both =
            |parts: &[Self; 2]| Box::new(parts.each_ref().map(|part| part.replacing(replacement)));
        match self {
            Self::Slot(slot) => replacement(*slot).unwrap_or(Self::Slot(*slot)),
            Self::Constant(_) | Self::AnyOf(_) | Self::Position(_) => self.clone(),
            Self::Element(variable, subscripts) => Self::Element(*variable, all(subscripts)),
            Self::Absolute(part) => Self::Absolute(Box::new(part.replacing(replacement))),
            Self::Not(part) => Self::Not(Box::new(part.replacing(replacement))),
            Self::Arithmetic(operator, parts) => Self::Arithmetic(*operator, both(parts)),
            Self::Compare(relation, parts) => Self::Compare(*relation, both(parts)),
            Self::All(parts) => Self::All(all(parts)),
            Self::Any(parts) => Self::Any(all(parts)),
        }
    }

    /// A comparison as (lesser, greater, whether strictly).
    pub fn as_bound(&self) -> Option<(&Self, &Self, bool)> {
        let Self::Compare(relation, sides) = self else {
            return None;
        };
        match relation {
            Relation::Less | Relation::AtMost => {
                Some((&sides[0], &sides[1], *relation == Relation::Less))
            }
            Relation::Greater | Relation::AtLeast => {
                Some((&sides[1], &sides[0], *relation == Relation::Greater))
            }
            Relation::Equal | Relation::Unequal => None,
        }
    }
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

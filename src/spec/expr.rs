//! Formulas with their names resolved to slots.

use super::formula::Relation;
use super::number::{Number, Operator};

/// An index into `Spec::slots`.
pub type Slot = usize;

/// How many subscripts a rule can run over, besides those of the element being read.
pub const MOST_INDICES: usize = 3;

/// An index that runs over one dimension of an array, counted from the outermost.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Each {
    pub index: usize,
    pub variable: usize,
    pub level: usize,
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
    /// The present value of an index that an `Every` runs over.
    Index(usize),
    Every(Each, Box<Expr>),
    Absolute(Box<Expr>),
    Prime(Box<Expr>),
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
            Self::Constant(_)
            | Self::Slot(_)
            | Self::AnyOf(_)
            | Self::Position(_)
            | Self::Index(_) => &[],
            Self::Element(_, parts) | Self::All(parts) | Self::Any(parts) => &parts[..],
            Self::Arithmetic(_, parts) | Self::Compare(_, parts) => &parts[..],
            Self::Absolute(part) | Self::Not(part) | Self::Prime(part) | Self::Every(_, part) => {
                std::slice::from_ref(&**part)
            }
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
            Self::Constant(_) | Self::AnyOf(_) | Self::Position(_) | Self::Index(_) => self.clone(),
            Self::Every(each, part) => Self::Every(*each, Box::new(part.replacing(replacement))),
            Self::Prime(part) => Self::Prime(Box::new(part.replacing(replacement))),
            Self::Element(variable, subscripts) => Self::Element(*variable, all(subscripts)),
            Self::Absolute(part) => Self::Absolute(Box::new(part.replacing(replacement))),
            Self::Not(part) => Self::Not(Box::new(part.replacing(replacement))),
            Self::Arithmetic(operator, parts) => Self::Arithmetic(*operator, both(parts)),
            Self::Compare(relation, parts) => Self::Compare(*relation, both(parts)),
            Self::All(parts) => Self::All(all(parts)),
            Self::Any(parts) => Self::Any(all(parts)),
        }
    }

    /// A constant, or a slot plus a constant.
    pub fn as_offset(&self) -> Option<(Option<Slot>, i128)> {
        match self {
            Self::Constant(Number::Whole(number)) => Some((None, *number)),
            Self::Slot(slot) => Some((Some(*slot), 0)),
            Self::Arithmetic(operator, sides) => {
                match (operator, sides[0].as_offset()?, sides[1].as_offset()?) {
                    (Operator::Add, (slot, a), (None, b))
                    | (Operator::Add, (None, a), (slot, b)) => Some((slot, a + b)),
                    (Operator::Subtract, (slot, a), (None, b)) => Some((slot, a - b)),
                    _ => None,
                }
                .filter(|(_, offset)| i64::try_from(*offset).is_ok())
            }
            _ => None,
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

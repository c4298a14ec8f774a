//! The values of an input, alone and in the shape of its layout.

use std::cmp::Ordering;
use std::fmt;

use super::number::Number;

/// One value of an input.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Value {
    Integer(i128),
    Decimal { units: i128, places: u32 },
    Character(char),
    Text(String),
}

/// An input has a node for each item of the layout but the ends of lines.
#[derive(Clone, Debug)]
pub enum Node {
    Value { field: usize, value: Value },
    Rows { of: usize, rows: Vec<Vec<Node>> },
    Arm { index: usize, nodes: Vec<Node> },
}

/// The number that stands for a text in formulas: the code of a lone character, else a hash.
#[derive(Default)]
pub struct TextCode {
    pub length: usize,
    code: u128,
}

impl TextCode {
    pub fn of(text: &str) -> Self {
        let mut code = Self::default();
        text.chars().for_each(|letter| code.push(letter));
        code
    }

    pub fn push(&mut self, letter: char) {
        const ODD: u128 = 0x2d35_8dcc_aa6c_78a5_8bb8_4b93_962e_acc9;
        self.code = self.code.wrapping_mul(ODD).rotate_left(61) ^ letter as u128;
        self.length += 1;
    }

    pub fn number(&self) -> Number {
        Number::Whole((self.code % (1 << 118)) as i128)
    }
}

impl Value {
    /// What its two slots hold: its number, and its length or decimal places.
    pub fn numbers(&self) -> (Number, usize) {
        match self {
            Self::Integer(number) => (Number::Whole(*number), 0),
            Self::Decimal { units, places } => (Number::decimal(*units, *places), *places as usize),
            Self::Character(letter) => (Number::Whole(*letter as i128), 1),
            Self::Text(text) => {
                let code = TextCode::of(text);
                (code.number(), code.length)
            }
        }
    }

    /// A number's digits as an integer, without the point.
    pub fn units(&self) -> Option<i128> {
        match self {
            Self::Integer(units) | Self::Decimal { units, .. } => Some(*units),
            _ => None,
        }
    }

    pub fn with_units(&self, units: i128) -> Self {
        match self {
            Self::Decimal { places, .. } => Self::Decimal {
                units,
                places: *places,
            },
            _ => Self::Integer(units),
        }
    }

    /// Compares by the first values that differ.
    pub fn compare_tuples(a: &[Self], b: &[Self]) -> Ordering {
        let mut orderings = a.iter().zip(b).map(|(a, b)| a.compare(b));
        orderings
            .find(|ordering| ordering.is_ne())
            .unwrap_or(Ordering::Equal)
    }

    fn compare(&self, other: &Self) -> Ordering {
        match (self, other) {
            (Self::Text(a), Self::Text(b)) => a.cmp(b),
            _ => self.numbers().0.cmp(&other.numbers().0),
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Integer(units) | Self::Decimal { units, places: 0 } => units.fmt(f),
            Self::Decimal { units, places } => {
                let (sign, unit, width) = (
                    if *units < 0 { "-" } else { "" },
                    10i128.pow(*places),
                    *places as usize,
                );
                write!(
                    f,
                    "{sign}{}.{:0width$}",
                    units.abs() / unit,
                    units.abs() % unit
                )
            }
            Self::Character(letter) => letter.fmt(f),
            Self::Text(text) => text.fmt(f),
        }
    }
}

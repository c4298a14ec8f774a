//! The numbers that constraints speak of, and ranges of them. Arithmetic saturates, so none of it
//! can overflow.

use std::cmp::Ordering;
use std::fmt;

use super::primes::{gcd, is_prime};

/// The most digits of a number. Longer ones are strings of digits.
pub const MOST_DIGITS: usize = 36;
const INFINITE: i128 = 10i128.pow(MOST_DIGITS as u32 + 1);

/// An integer or a decimal. The extreme values stand for infinity.
#[derive(Clone, Copy, Debug)]
pub enum Number {
    Whole(i128),
    Real(f64),
}

use Number::{Real, Whole};

/// An arithmetic operation on two numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    /// Rounds down between whole numbers.
    Divide,
    Remainder,
    Power,
    Min,
    Max,
    Gcd,
    Lcm,
}

impl Number {
    pub const ZERO: Self = Whole(0);
    pub const ONE: Self = Whole(1);
    pub const HIGHEST: Self = Whole(INFINITE);
    pub const LOWEST: Self = Whole(-INFINITE);

    /// `units` / 10^`places`
    pub fn decimal(units: i128, places: u32) -> Self {
        Real(units as f64 / 10i128.saturating_pow(places) as f64)
    }

    pub fn real(self) -> f64 {
        match self {
            Whole(number) => number as f64,
            Real(number) => number,
        }
    }

    pub fn floor(self) -> i128 {
        match self {
            Whole(number) => number,
            Real(number) if self == Real(number.round()) => {
                (number.round() as i128).clamp(-INFINITE, INFINITE)
            }
            Real(number) => (number.floor() as i128).clamp(-INFINITE, INFINITE),
        }
    }

    pub fn ceil(self) -> i128 {
        -(-self).floor()
    }

    pub fn is_true(self) -> bool {
        self != Self::ZERO
    }

    pub fn is_prime(self) -> bool {
        self == Whole(self.floor()) && is_prime(self.floor())
    }

    pub fn is_infinite(self) -> bool {
        self.real().abs() > 2e36
    }

    /// `None` for a division by zero.
    pub fn apply(self, operator: Operator, other: Self) -> Option<Self> {
        Some(match (operator, self, other) {
            (Operator::Min, ..) => self.min(other),
            (Operator::Max, ..) => self.max(other),
            (Operator::Gcd, ..) => Whole(gcd(self.floor(), other.floor())),
            (Operator::Lcm, ..) => {
                let (a, b) = (self.floor().abs(), other.floor().abs());
                Whole(a / gcd(a, b).max(1)) * Whole(b)
            }
            (Operator::Divide | Operator::Remainder, ..) if !other.is_true() => return None,
            (Operator::Power, ..) => return self.power(other.floor()),
            (Operator::Add | Operator::Subtract | Operator::Divide, ..) if self.is_infinite() => {
                if operator == Operator::Divide && other < Self::ZERO {
                    -self
                } else {
                    self
                }
            }
            (_, Whole(a), Whole(b)) => Whole(
                match operator {
                    Operator::Add => a + b,
                    Operator::Subtract => a - b,
                    Operator::Multiply => a.saturating_mul(b),
                    Operator::Divide => (a * b.signum()).div_euclid(b.abs()),
                    _ => a.rem_euclid(b),
                }
                .clamp(-INFINITE, INFINITE),
            ),
            _ => {
                let (a, b) = (self.real(), other.real());
                let result = match operator {
                    Operator::Add => a + b,
                    Operator::Subtract => a - b,
                    Operator::Multiply => a * b,
                    Operator::Divide => a / b,
                    _ => a.rem_euclid(b),
                };
                Real(result.clamp(-1e37, 1e37))
            }
        })
    }

    fn power(self, exponent: i128) -> Option<Self> {
        // Past this, all has saturated but 0 and ±1, for which only the parity counts.
        let steps = if exponent.abs() > 128 {
            128 + exponent.abs() % 2
        } else {
            exponent.abs()
        };
        let product = (0..steps).fold(Self::ONE, |product, _| product * self);
        if exponent < 0 {
            Real(1.0).apply(Operator::Divide, product)
        } else {
            Some(product)
        }
    }
}

macro_rules! arithmetic {
    ($($trait:ident $method:ident $operator:ident),*) => {$(
        impl std::ops::$trait for Number {
            type Output = Self;

            fn $method(self, other: Self) -> Self {
                self.apply(Operator::$operator, other).unwrap_or(self)
            }
        }
    )*};
}

arithmetic!(Add add Add, Sub sub Subtract, Mul mul Multiply);

impl std::ops::Neg for Number {
    type Output = Self;

    fn neg(self) -> Self {
        match self {
            Whole(number) => Whole(-number),
            Real(number) => Real(-number),
        }
    }
}

impl From<bool> for Number {
    fn from(truth: bool) -> Self {
        Whole(truth.into())
    }
}

/// Decimals that differ by rounding alone are equal, so that 0.1 + 0.2 <= 0.3 holds.
impl Ord for Number {
    fn cmp(&self, other: &Self) -> Ordering {
        if let (Whole(a), Whole(b)) = (self, other) {
            return a.cmp(b);
        }
        let (a, b) = (self.real(), other.real());
        if (a - b).abs() <= a.abs().max(b.abs()) * 2.0 * f64::EPSILON {
            Ordering::Equal
        } else {
            a.total_cmp(&b)
        }
    }
}

impl PartialOrd for Number {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Number {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Number {}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Whole(number) => number.fmt(f),
            Real(number) => number.fmt(f),
        }
    }
}

/// All numbers from `low` to `high`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Interval {
    pub low: Number,
    pub high: Number,
}

impl Interval {
    pub const ALL: Self = Self {
        low: Number::LOWEST,
        high: Number::HIGHEST,
    };
    pub const NATURAL: Self = Self::at_least(Number::ZERO);
    pub const TRUE: Self = Self::point(Number::ONE);
    pub const FALSE: Self = Self::point(Number::ZERO);
    pub const UNDECIDED: Self = Self {
        low: Number::ZERO,
        high: Number::ONE,
    };

    pub const fn point(number: Number) -> Self {
        Self {
            low: number,
            high: number,
        }
    }

    pub const fn at_least(low: Number) -> Self {
        Self {
            low,
            high: Number::HIGHEST,
        }
    }

    pub const fn at_most(high: Number) -> Self {
        Self {
            low: Number::LOWEST,
            high,
        }
    }

    pub fn is_empty(self) -> bool {
        self.low > self.high
    }

    pub fn single(self) -> Option<Number> {
        (self.low == self.high && !self.low.is_infinite()).then_some(self.low)
    }

    pub fn meet(self, other: Self) -> Self {
        Self {
            low: self.low.max(other.low),
            high: self.high.min(other.high),
        }
    }

    pub fn hull(self, other: Self) -> Self {
        Self {
            low: self.low.min(other.low),
            high: self.high.max(other.high),
        }
    }

    pub fn negated(self) -> Self {
        Self {
            low: -self.high,
            high: -self.low,
        }
    }

    /// The whole numbers in it.
    pub fn whole(self) -> Self {
        Self {
            low: Whole(self.low.ceil()),
            high: Whole(self.high.floor()),
        }
    }

    /// A range that holds every result of the operator.
    pub fn apply(self, operator: Operator, other: Self) -> Self {
        let monotone = match operator {
            _ if self.single().is_some() && other.single().is_some() => true,
            Operator::Divide => other.low > Number::ZERO || other.high < Number::ZERO,
            Operator::Remainder => {
                return Self {
                    low: Number::ZERO,
                    high: other.high.max(-other.low),
                };
            }
            Operator::Gcd | Operator::Lcm => {
                let [a, b] = [self, other].map(|range| range.high.max(-range.low));
                let high = if operator == Operator::Gcd {
                    a.max(b)
                } else {
                    a * b
                };
                return Self {
                    low: Number::ZERO,
                    high,
                };
            }
            Operator::Power => self.low >= Number::ZERO && other.low >= Number::ZERO,
            _ => true,
        };
        let corners = [
            (self.low, other.low),
            (self.low, other.high),
            (self.high, other.low),
            (self.high, other.high),
        ];
        let results = corners
            .into_iter()
            .filter_map(|(a, b)| a.apply(operator, b))
            .map(Self::point);
        results
            .reduce(Self::hull)
            .filter(|_| monotone)
            .unwrap_or(Self::ALL)
    }
}

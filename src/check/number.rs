//! Numbers within a tolerance. Only finite decimals are numbers: `nan`, `inf` and `0x10` are text.

use serde::Serialize;

/// A number passes if it is within either bound. With neither, numbers are text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Tolerance {
    pub absolute: Option<f64>,
    /// As a share of the answer.
    pub relative: Option<f64>,
}

impl Tolerance {
    pub fn either(bound: f64) -> Self {
        Self {
            absolute: Some(bound),
            relative: Some(bound),
        }
    }

    pub(super) fn admits(&self, expected: &[u8], actual: &[u8]) -> bool {
        let (Some(x), Some(y)) = (parse(expected), parse(actual)) else {
            return false;
        };
        let bound = self
            .absolute
            .unwrap_or(0.0)
            .max(self.relative.unwrap_or(0.0) * x.abs());
        let (distance, rounding) = (
            (x - y).abs(),
            4.0 * f64::EPSILON * x.abs().max(y.abs()).max(bound),
        );
        if (distance - bound).abs() > rounding {
            return distance <= bound;
        }
        // Binary rounding would decide here: 0.100001 is within 1e-6 of 0.1, and 2^53 + 1 is not
        // 2^53.
        exact_distance(expected, actual).unwrap_or(distance) <= bound * (1.0 + 2.0 * f64::EPSILON)
    }
}

pub(super) fn parse(token: &[u8]) -> Option<f64> {
    str::from_utf8(token)
        .ok()?
        .parse()
        .ok()
        .filter(|number: &f64| number.is_finite())
}

/// The distance between two numbers, subtracted in decimal and rounded once. `None` past some 38
/// digits.
fn exact_distance(a: &[u8], b: &[u8]) -> Option<f64> {
    let (a, b) = (decimal(a)?, decimal(b)?);
    let exponent = a.1.min(b.1);
    let scaled = |(digits, own): (i128, i32)| {
        digits.checked_mul(10i128.checked_pow(own.abs_diff(exponent))?)
    };
    format!("{}e{exponent}", scaled(a)?.abs_diff(scaled(b)?))
        .parse()
        .ok()
}

/// A number as its digits and the power of ten that multiplies them.
fn decimal(token: &[u8]) -> Option<(i128, i32)> {
    let text = str::from_utf8(token).ok()?;
    let (significand, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let (whole, fraction) = significand.split_once('.').unwrap_or((significand, ""));
    let fraction = fraction.trim_end_matches('0');
    // The added zero gives `.0` a digit.
    let digits = format!("{whole}{fraction}0").parse().ok()?;
    Some((
        digits,
        exponent
            .parse::<i32>()
            .ok()?
            .checked_sub(fraction.len() as i32 + 1)?,
    ))
}

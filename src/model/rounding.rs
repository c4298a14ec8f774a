//! How scores are rounded and written.

use serde::Serializer;

/// Rounds to two decimals, halves up. The nudge keeps 1.005, stored as 1.00499..., a half.
pub fn round_score(score: f64) -> f64 {
    (score * 100.0 + 1e-7).round() / 100.0 + 0.0
}

/// Rounds as `round_score` does, but never up to `max`: only full marks read as full marks.
pub fn round_score_of(score: f64, max: f64) -> f64 {
    // Adding up the cases' shares can leave full marks a few bits short.
    let is_full = score >= max - max.abs() * 1e-9;
    let (rounded, full_marks) = (round_score(score), round_score(max));
    if is_full {
        rounded.max(full_marks)
    } else {
        rounded.min(round_score(full_marks - 0.01).max(0.0))
    }
}

/// Writes a score rounded, and a whole one as an integer.
pub fn serialize_score<S: Serializer>(score: &f64, serializer: S) -> Result<S::Ok, S::Error> {
    match round_score(*score) {
        whole if whole.fract() == 0.0 => serializer.serialize_i64(whole as i64),
        score => serializer.serialize_f64(score),
    }
}

pub fn serialize_optional_score<S: Serializer>(
    score: &Option<f64>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    match score {
        Some(score) => serialize_score(score, serializer),
        None => serializer.serialize_none(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn halves_round_up() {
        assert_eq!(round_score(1.005), 1.01);
        assert_eq!(round_score(200.0 / 3.0), 66.67);
        assert_eq!(round_score(0.1 + 0.2), 0.3);
    }

    #[test]
    fn only_full_marks_read_as_full_marks() {
        assert_eq!(round_score_of(249.0 / 250.0, 1.0), 0.99);
        assert_eq!(round_score_of(3.332, 3.333), 3.32);
        assert_eq!(round_score_of([0.1; 10].iter().sum(), 1.0), 1.0);
        assert_eq!(round_score_of(200.0 / 3.0, 100.0), 66.67);
        assert_eq!(round_score_of(110.0, 100.0), 110.0);
        assert_eq!(round_score_of(0.0, 0.0), 0.0);
    }
}

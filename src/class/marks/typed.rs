//! Reads what was typed into the fields of the page. An empty field is `None`.

use jiff::Timestamp;
use unicode_normalization::UnicodeNormalization;

use crate::class::corrections;
use crate::class::results::Results;
use crate::model::{Cost, Error, Result, round_score, text};
use crate::workspace::assignment::Moment;

const LONGEST_COMMENT: usize = 10_000;

/// Reads `5` or `10%`. A minus sign is allowed, as that is how a deduction is shown.
pub fn cost(typed: &str) -> Result<Option<Cost>> {
    let typed = narrow(typed);
    if typed.starts_with('+') {
        let error = Error::input("a rubric item takes points off, and cannot give any");
        return Err(error.help("give points with the adjustment, which can be for a whole group"));
    }
    let amount = typed.trim_start_matches(['-', '−']).trim_end_matches('점');
    let cost = (!amount.is_empty()).then(|| amount.parse().map_err(Error::input));
    cost.transpose()
}

/// Reads `7` or `70%` of a problem that is worth `most`.
pub fn credit(typed: &str, most: f64) -> Result<Option<Cost>> {
    if typed.trim().is_empty() {
        return Ok(None);
    }
    let most = round_score(most);
    match narrow(typed).parse::<Cost>() {
        Ok(credit) if round_score(credit.points(most)) <= most => Ok(Some(credit)),
        _ => Err(Error::input(format!(
            "partial credit is from 0 to {most} points, or a share such as 70%"
        ))),
    }
}

pub fn deadline(typed: &str, results: &Results) -> Result<Option<Timestamp>> {
    if typed.trim().is_empty() {
        return Ok(None);
    }
    if results.deadline.is_some() && results.late_terms.is_none() {
        let error = Error::input("these grades do not say what lateness costs");
        return Err(error.help("grade again once, and then give the extension"));
    }
    let moment: Moment = narrow(typed).parse().map_err(Error::input)?;
    match moment.timestamp(Some(&results.zone())) {
        Some(time) if results.deadline.is_none_or(|common| time >= common) => Ok(Some(time)),
        _ => Err(Error::input("this extension ends before the deadline")),
    }
}

pub fn points(typed: &str, field: &str) -> Result<Option<f64>> {
    Ok(corrections::number(&narrow(typed), field)?.map(round_score))
}

pub fn comment(typed: &str) -> Result<Option<String>> {
    if typed.chars().count() > LONGEST_COMMENT {
        let message = format!("a comment may have up to {LONGEST_COMMENT} letters");
        return Err(Error::input(message));
    }
    Ok(Some(text::nfc(&text::unix_newlines(typed.trim()))).filter(|text| !text.is_empty()))
}

/// A Korean or Japanese keyboard may type digits and signs in their full-width forms.
fn narrow(typed: &str) -> String {
    typed.trim().nfkc().collect()
}

//! A result's deductions, as a page tells them.

use askama::Template;

use super::quote::Quote;
use crate::model::{Breach, Deduction, Locale};

/// One deduction. Where a secret case has shown it, the program could have chosen its line and its
/// numbers, so those are left out.
#[derive(Template)]
#[template(path = "deduction.html")]
pub struct DeductionView<'a> {
    name: &'a str,
    cost: String,
    is_costly: bool,
    place: String,
    text: String,
    details: Option<Quote<'a>>,
}

impl<'a> DeductionView<'a> {
    pub fn new(deduction: &'a Deduction, is_concealed: bool, locale: Locale) -> Self {
        let concealed = Self {
            name: &deduction.name,
            cost: cost(deduction, locale),
            is_costly: deduction.points > 0.0,
            place: String::new(),
            text: Deduction::concealed_text(locale).to_owned(),
            details: None,
        };
        if is_concealed {
            return concealed;
        }
        let title = match deduction.breach {
            Some(Breach::Linter(_)) => locale.pick("What it says", "검사 결과"),
            _ => locale.pick("In the source", "소스 코드"),
        };
        let on_case = deduction.case.iter().map(|case| format!(" ({case})"));
        Self {
            place: deduction.place(),
            text: deduction.text(locale) + &String::from_iter(on_case),
            details: (!deduction.details.is_empty())
                .then(|| Quote::text(title, &deduction.details, false, locale)),
            ..concealed
        }
    }
}

/// "−5", or why it costs nothing.
pub fn cost(deduction: &Deduction, locale: Locale) -> String {
    match deduction.points {
        _ if deduction.waived => locale.pick("waived", "면제").to_owned(),
        0.0 => locale.pick("no points lost", "감점 없음").to_owned(),
        points => format!("−{points}"),
    }
}

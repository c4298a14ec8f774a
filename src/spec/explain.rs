//! Says in words which constraint an input breaks, and with which values.

use super::compiled::{Expr, Spec};
use super::lexer::Span;
use super::state::State;
use super::validation::BrokenConstraint;
use super::value::Value;

pub fn shortened(text: &str) -> String {
    let kept: String = text.chars().take(40).collect();
    if kept.len() < text.len() {
        kept + "…"
    } else {
        kept
    }
}

/// `N`, `A[3]` or `G[2][5]`
pub fn name(spec: &Spec, state: &State, field: usize) -> String {
    let variable = spec.variable_at(field);
    let own = &state.rounds[state.rounds.len() - variable.dimensions..];
    own.iter().fold(variable.name.clone(), |name, round| {
        format!("{name}[{}]", round.number)
    })
}

/// `latest` is the value just read, with its field. Without one, a list has just ended.
pub fn breach(
    spec: &Spec,
    state: &State,
    broken: BrokenConstraint,
    latest: Option<(usize, &Value)>,
) -> String {
    let quote = |span: &Span| format!("`{}`", &spec.text[span.clone()]);
    let who = match latest {
        None => "the list that ends here".to_owned(),
        Some((field, value)) if spec.variable_at(field).is_literal() => format!("`{value}`"),
        Some((field, value @ (Value::Text(_) | Value::Character(_)))) => {
            format!(
                "{} = \"{}\"",
                name(spec, state, field),
                shortened(&value.to_string())
            )
        }
        Some((field, value)) => format!("{} = {value}", name(spec, state, field)),
    };
    let rule = match broken {
        BrokenConstraint::Property { span, why } => {
            return format!("{who} breaks {}: {why}", quote(span));
        }
        BrokenConstraint::Pattern(span) => return format!("{who} breaks {}", quote(span)),
        BrokenConstraint::Rule(rule) => &spec.rules[rule],
    };
    let own = latest.map(|(field, _)| spec.variable_at(field).value);
    let is_news = |&slot: &usize| !spec.slots[slot].is_text && own != Some(slot);
    let describe = |slot: usize| format!("{} = {}", spec.slots[slot].name, state.numbers[slot]);
    let slots = rule.test.slots().into_iter();
    let mut context: Vec<String> = slots.filter(is_news).map(describe).collect();
    rule.test.has(&mut |part| {
        context.extend(element(spec, state, part));
        false
    });
    if context.is_empty() {
        format!("{who} breaks {}", quote(&rule.span))
    } else {
        format!(
            "{who} breaks {}, where {}",
            quote(&rule.span),
            context.join(" and ")
        )
    }
}

/// `A[2] = 7`, for an element that a rule looked up.
fn element(spec: &Spec, state: &State, expr: &Expr) -> Option<String> {
    let Expr::Element(variable, subscripts) = expr else {
        return None;
    };
    let variable =
        Some(&spec.variables[*variable]).filter(|variable| !spec.slots[variable.value].is_text)?;
    let subscripts: Option<String> = subscripts
        .iter()
        .map(|at| Some(format!("[{}]", state.evaluate(at)?)))
        .collect();
    Some(format!(
        "{}{} = {}",
        variable.name,
        subscripts?,
        state.evaluate(expr)?
    ))
}

//! Infers each variable's type from what the constraints say about it.

use super::alphabet::Alphabet;
use super::compiled::{Kind, Spec};
use super::compiler::Compiler;
use super::constraint::Phrase;
use super::formula::{Form, Formula};
use super::lexer::{Parsed, SpecError};
use super::number::{Number, Operator};
use super::vocabulary::Keyword;

/// The decimal places that the generator uses where the spec names none.
const USUAL_PLACES: i128 = 6;
const MOST_PLACES: i128 = 18;

/// All that the constraints say about one variable.
struct Evidence<'a> {
    compiler: &'a Compiler,
    variable: usize,
    /// Those that describe it.
    phrases: Vec<&'a Phrase>,
    /// Every formula of the spec, and every part of one.
    formulas: &'a [&'a Formula],
}

pub fn infer_types<'a>(
    compiler: &mut Compiler,
    phrases: &[&Phrase],
    formulas: impl Iterator<Item = &'a Formula>,
) -> Parsed<()> {
    let formulas: Vec<&Formula> = formulas.flat_map(Formula::parts).collect();
    for variable in 0..compiler.spec.variables.len() {
        let mut evidence = Evidence {
            compiler,
            variable,
            phrases: Vec::new(),
            formulas: &formulas,
        };
        let describes_it = |phrase: &&Phrase| {
            phrase
                .subjects
                .iter()
                .any(|subject| evidence.is_it(subject))
        };
        evidence.phrases = phrases.iter().copied().filter(describes_it).collect();
        let kind = evidence.kind()?;
        let states_places = evidence.is_argument_of(&["decimals"]);
        let pattern_of = |phrase: &&Phrase| Some((phrase.pattern.clone()?, phrase.span.clone()));
        compiler.spec.variables[variable].patterns =
            evidence.phrases.iter().filter_map(pattern_of).collect();
        set_kind(&mut compiler.spec, variable, kind, states_places);
    }
    Ok(())
}

fn set_kind(spec: &mut Spec, index: usize, kind: Kind, states_places: bool) {
    let variable = &mut spec.variables[index];
    let measure = &mut spec.slots[variable.measure];
    if kind == Kind::Decimal {
        measure.name = format!("decimals({})", variable.name);
        measure.range.high = Number::Whole(if states_places {
            MOST_PLACES
        } else {
            USUAL_PLACES
        });
    }
    measure.is_size = matches!(kind, Kind::Text { .. });
    let value = &mut spec.slots[variable.value];
    value.is_whole = kind != Kind::Decimal;
    value.is_text = !matches!(kind, Kind::Integer | Kind::Decimal);
    variable.kind = kind;
}

/// Whether a formula is a constant with a decimal point. `2.5 * 10^5` is a way to write an integer.
fn is_decimal_constant(formula: &Formula) -> bool {
    let parts = formula.parts();
    let has_point = parts
        .iter()
        .any(|part| matches!(part.form, Form::Number(Number::Real(_))));
    let has_name = parts.iter().any(|part| matches!(part.form, Form::Name(..)));
    has_point && !has_name && !matches!(formula.form, Form::Arithmetic(Operator::Multiply, _))
}

fn narrows(later: &Phrase, earlier: &Phrase) -> bool {
    let lies_within = |end: fn(&[Alphabet]) -> Option<&Alphabet>| match (
        end(&later.alphabets),
        end(&earlier.alphabets),
    ) {
        (Some(later), Some(earlier)) => earlier.includes(later),
        (later, earlier) => later == earlier,
    };
    lies_within(<[_]>::first)
        && lies_within(<[_]>::last)
        && later.words.iter().all(|word| earlier.words.contains(word))
}

impl Evidence<'_> {
    fn is_it(&self, formula: &Formula) -> bool {
        matches!(&formula.form, Form::Name(name, _) if self.compiler.variable(name) == Some(self.variable))
    }

    fn is_called(&self, word: Keyword) -> bool {
        self.phrases.iter().any(|phrase| phrase.has(word))
    }

    fn is_called_a_number(&self) -> bool {
        self.is_called(Keyword::Integer) || self.is_called(Keyword::Decimal)
    }

    fn is_argument_of(&self, functions: &[&str]) -> bool {
        self.formulas.iter().any(|formula| match &formula.form {
            Form::Call(name, arguments) => {
                functions.contains(&name.as_str()) && self.is_it(&arguments[0])
            }
            _ => false,
        })
    }

    fn has_decimal_bound(&self) -> bool {
        self.formulas.iter().any(|formula| match &formula.form {
            Form::Compare(_, sides) => {
                sides.iter().any(|side| self.is_it(side)) && sides.iter().any(is_decimal_constant)
            }
            _ => false,
        })
    }

    /// The phrase that gives the variable an alphabet or a set of words. A later one may narrow an
    /// earlier one.
    fn alphabet_phrase(&self) -> Parsed<Option<&Phrase>> {
        let mut found: Option<&Phrase> = None;
        let has_pattern = self.phrases.iter().any(|phrase| phrase.pattern.is_some());
        for &phrase in &self.phrases {
            let has_alphabet = !phrase.alphabets.is_empty() || !phrase.words.is_empty();
            let is_contradictory = self.is_called_a_number()
                || phrase.alphabets.len() > 2
                || (has_alphabet && found.is_some_and(|earlier| !narrows(phrase, earlier)))
                || (has_pattern && !phrase.words.is_empty());
            if is_contradictory && (has_alphabet || phrase.pattern.is_some()) {
                let name = &self.compiler.spec.variables[self.variable].name;
                return Err(SpecError::new(&phrase.span, format!("this gives `{name}` a second type or alphabet"))
                    .help("a second alphabet must lie within the first; a pattern such as `[1-9][0-9]*` can say more"));
            }
            found = Some(phrase).filter(|_| has_alphabet).or(found);
        }
        Ok(found)
    }

    fn kind(&self) -> Parsed<Kind> {
        let variable = &self.compiler.spec.variables[self.variable];
        let phrase = self.alphabet_phrase()?;
        let has_length = self.is_argument_of(&["len", "length"])
            || (phrase.is_some() && self.is_argument_of(&["|"]));
        let is_string =
            (self.is_called(Keyword::String) || has_length) && !self.is_called_a_number();
        let is_decimal = self.is_called(Keyword::Decimal)
            || self.is_argument_of(&["decimals"])
            || self.has_decimal_bound();
        let alphabets = phrase.map_or(&[][..], |phrase| &phrase.alphabets);
        let pattern = self
            .phrases
            .iter()
            .find_map(|phrase| phrase.pattern.as_ref());
        let usual = || {
            pattern.map_or_else(Alphabet::visible, |pattern| {
                Alphabet::any(pattern.has_blanks)
            })
        };
        let first = alphabets.first().cloned().unwrap_or_else(usual);
        let rest = alphabets.last().cloned().unwrap_or_else(usual);
        // The first alphabet decides between a character and a string.
        let is_member = self
            .phrases
            .iter()
            .find(|phrase| !phrase.alphabets.is_empty())
            .is_some_and(|phrase| phrase.is_member);
        Ok(match phrase {
            _ if variable.is_literal() => variable.kind.clone(),
            Some(phrase) if !phrase.words.is_empty() => Kind::Word(phrase.words.clone()),
            _ if is_string => Kind::Text { first, rest },
            _ if self.is_called(Keyword::Character) => Kind::Character(rest),
            Some(_) if is_member || variable.dimensions > 0 => Kind::Character(rest),
            Some(_) => Kind::Text { first, rest },
            None if is_decimal && !self.is_called(Keyword::Integer) => Kind::Decimal,
            None => Kind::Integer,
        })
    }
}

//! What each name, subscript and function of a formula means.

use super::compiled::{Expr, Kind};
use super::compiler::Compiler;
use super::formula::{FUNCTIONS, Form, Formula, Relation};
use super::lexer::{Parsed, Span, SpecError};
use super::number::{Number, Operator};
use super::value::TextCode;
use crate::model::text::nearest;

const FOLDS: &[&str] = &[
    "sum",
    "total",
    "count",
    "seen",
    "min",
    "max",
    "gcd",
    "lcm",
    "occurrences",
];

/// Where a formula is evaluated.
#[derive(Default)]
pub struct Context<'a> {
    /// The variable being read.
    pub variable: Option<usize>,
    /// The subscripted name that stands for the element being read.
    pub element: Option<&'a Span>,
    /// Subscripts such as `i` only say "each", and can be dropped.
    pub subscripts_say_each: bool,
    pub indices: Vec<(&'a str, Expr)>,
    /// What `occurrences(A)` stands for.
    pub occurrences: Option<Expr>,
}

impl Context<'_> {
    pub fn binds(&self, index: &str) -> bool {
        self.indices.iter().any(|(bound, _)| *bound == index)
    }
}

/// The names in a formula, but for those that a sum or the like has used up.
pub fn free_names(formula: &Formula) -> Vec<&Formula> {
    let within = || formula.children().iter().flat_map(free_names);
    match &formula.form {
        Form::Call(name, arguments)
            if FOLDS.contains(&&**name) && (arguments.len() == 1 || name == "count") =>
        {
            Vec::new()
        }
        Form::Name(..) => std::iter::once(formula).chain(within()).collect(),
        _ => within().collect(),
    }
}

impl Compiler {
    pub fn variable_of(&self, formula: &Formula) -> Option<usize> {
        if let Form::Name(name, _) = &formula.form {
            self.variable(name)
        } else {
            None
        }
    }

    pub fn is_index(&self, name: &str) -> bool {
        self.variable(name).is_none() && name.len() == 1 && name.starts_with(char::is_lowercase)
    }

    /// Reads `i`, `i+1` or `i-1` as a name that the layout lacks, and an offset.
    pub fn index_in<'a>(&self, subscript: &'a Formula) -> Option<(&'a str, Number)> {
        let (name, offset) = match &subscript.form {
            Form::Arithmetic(operator @ (Operator::Add | Operator::Subtract), sides) => {
                match sides[1].form {
                    Form::Number(offset) => (&sides[0], Number::ZERO.apply(*operator, offset)?),
                    _ => return None,
                }
            }
            _ => (subscript, Number::ZERO),
        };
        Some((name.bare_name().filter(|name| self.is_index(name))?, offset))
    }

    pub fn context<'a>(&self, formula: &'a Formula) -> Context<'a> {
        let names = free_names(formula);
        let variable = names.iter().filter_map(|name| self.variable_of(name)).max();
        let plain = |name: &&'a Formula| -> Option<Vec<&'a str>> {
            name.children()
                .iter()
                .map(|subscript| self.index_in(subscript).and(subscript.bare_name()))
                .collect()
        };
        let subscripted: Vec<_> = names
            .iter()
            .filter(|name| !name.children().is_empty())
            .map(plain)
            .collect();
        let mut context = Context {
            variable,
            ..Context::default()
        };
        if let Some(Some(indices)) = subscripted.first()
            && subscripted
                .iter()
                .all(|other| other.as_ref() == Some(indices))
            && (1..indices.len()).all(|at| !indices[..at].contains(&indices[at]))
        {
            context.subscripts_say_each = true;
            context.indices = indices
                .iter()
                .rev()
                .enumerate()
                .map(|(level, name)| (*name, Expr::Position(level)))
                .collect();
        }
        context
    }

    pub fn test(&mut self, formula: &Formula, context: &Context) -> Parsed<Expr> {
        let mut all = |parts: &[Formula]| {
            parts
                .iter()
                .map(|part| self.test(part, context))
                .collect::<Parsed<_>>()
        };
        match &formula.form {
            Form::All(parts) => all(parts).map(Expr::All),
            Form::Any(parts) => all(parts).map(Expr::Any),
            Form::Not(part) => Ok(Expr::Not(Box::new(self.test(part, context)?))),
            Form::Call(function, _) if function == "prime" => self.term(formula, context),
            Form::Compare(relation, sides) => {
                let (a, b) = (
                    self.term(&sides[0], context)?,
                    self.term(&sides[1], context)?,
                );
                let is_text =
                    [(&sides[0], &a), (&sides[1], &b)].map(|(side, expr)| self.is_text(side, expr));
                let is_ordered = !matches!(relation, Relation::Equal | Relation::Unequal);
                let is_string = |side: &Formula| {
                    self.variable_of(side).is_some_and(|found| {
                        !matches!(self.spec.variables[found].kind, Kind::Character(_))
                    })
                };
                if is_text[0] != is_text[1] {
                    return Err(
                        SpecError::new(&formula.span, "this compares text with a number").help(
                            "bound a string's length with `len(S)`, put characters in quotes, and \
                         give text an alphabet: `S over [a-z]`",
                        ),
                    );
                } else if is_text[0] && is_ordered && sides.iter().any(is_string) {
                    return Err(SpecError::new(
                        &formula.span,
                        "strings can be compared only with `=` and `!=`",
                    ));
                }
                Ok(a.is(*relation, b))
            }
            _ => Err(SpecError::new(&formula.span, "this is no comparison")
                .help("compare it, as in `1 <= N <= 100`")),
        }
    }

    fn is_text(&self, formula: &Formula, expr: &Expr) -> bool {
        match expr {
            Expr::Slot(slot) => self.spec.slots[*slot].is_text,
            Expr::Element(variable, _) => {
                self.spec.slots[self.spec.variables[*variable].value].is_text
            }
            _ => matches!(formula.form, Form::Quoted(_)),
        }
    }

    pub fn number(&mut self, formula: &Formula, context: &Context) -> Parsed<Expr> {
        let expr = self.term(formula, context)?;
        if self.is_text(formula, &expr) {
            return Err(SpecError::new(&formula.span, "this is text, not a number")
                .help("a string's length is `len(S)`"));
        }
        Ok(expr)
    }

    pub fn term(&mut self, formula: &Formula, context: &Context) -> Parsed<Expr> {
        Ok(match &formula.form {
            Form::Number(number) => Expr::Constant(*number),
            Form::Quoted(text) => {
                if !self.spec.quoted.contains(text) {
                    self.spec.quoted.push(text.clone());
                }
                Expr::Constant(TextCode::of(text).number())
            }
            Form::Name(name, subscripts) => self.name(name, subscripts, &formula.span, context)?,
            Form::Call(function, arguments) => {
                self.call(function, arguments, &formula.span, context)?
            }
            Form::Arithmetic(operator, sides) => {
                let result = self
                    .number(&sides[0], context)?
                    .with(*operator, self.number(&sides[1], context)?);
                match &result {
                    Expr::Constant(number) if number.is_infinite() => {
                        return Err(SpecError::new(&formula.span, "this number is too large")
                            .help("describe a long number as a string: `A matches [1-9][0-9]*` and `len(A) <= 1000`"));
                    }
                    Expr::Arithmetic(Operator::Divide | Operator::Remainder, sides)
                        if sides[1] == Expr::whole(0) =>
                    {
                        return Err(SpecError::new(&formula.span, "this divides by zero"));
                    }
                    _ => result,
                }
            }
            _ => self.test(formula, context)?,
        })
    }

    fn name(
        &mut self,
        name: &str,
        subscripts: &[Formula],
        span: &Span,
        context: &Context,
    ) -> Parsed<Expr> {
        let Some(index) = self.variable(name) else {
            let bound = context
                .indices
                .iter()
                .find(|(index, _)| *index == name)
                .map(|(_, position)| position.clone());
            let round = (name == "i").then_some(Expr::Position(0));
            let counter = self.counter(name).map(Expr::Slot);
            let found = if context.element.is_some() {
                bound.or(counter)
            } else {
                counter.or(bound)
            };
            return found
                .or(round)
                .filter(|_| subscripts.is_empty())
                .ok_or_else(|| self.unknown(name, span));
        };
        let variable = &self.spec.variables[index];
        let is_repeated = !self.spec.fields[variable.fields[0]].loops.is_empty();
        if !subscripts.is_empty() && (!is_repeated || subscripts.len() != variable.subscripts()) {
            let shape = "[i]"
                .repeat(if is_repeated {
                    variable.subscripts()
                } else {
                    0
                })
                .replacen("[i][i]", "[i][j]", 1);
            let error = SpecError::new(span, format!("`{name}` is written `{name}{shape}` here"));
            return Err(match variable.kind {
                Kind::Text { .. } => error.help(format!(
                    "to speak of its letters, lay it out as `{name}[N]`"
                )),
                _ => error,
            });
        }
        let says_each = subscripts.is_empty() || context.subscripts_say_each;
        let is_beside = |other: usize| {
            other != index && self.spec.variables[other].dimensions == variable.dimensions
        };
        let subscripts =
            if says_each && variable.dimensions > 0 && context.variable.is_some_and(is_beside) {
                (0..variable.dimensions).rev().map(Expr::Position).collect()
            } else if says_each || context.element == Some(span) {
                return Ok(Expr::Slot(variable.value));
            } else {
                subscripts
                    .iter()
                    .map(|subscript| self.number(subscript, context))
                    .collect::<Parsed<_>>()?
            };
        self.spec.variables[index].is_stored = true;
        Ok(Expr::Element(index, subscripts))
    }

    fn unknown(&self, name: &str, span: &Span) -> SpecError {
        let names = || {
            self.spec
                .variables
                .iter()
                .filter(|v| !v.is_literal())
                .map(|variable| variable.name.as_str())
        };
        let help = if self.variable(&format!("\"{name}\"")).is_some() {
            format!(
                "a name that starts an alternative is a word of the input; `count({name})` counts \
                 its lines"
            )
        } else if self.spec.text[span.end..].starts_with('(') {
            format!("the functions are {}", FUNCTIONS.join(", "))
        } else if let Some(near) = nearest(name, names()) {
            format!("did you mean `{near}`?")
        } else {
            format!("its names are {}", names().collect::<Vec<_>>().join(", "))
        };
        SpecError::new(span, format!("the layout has no `{name}`")).help(help)
    }

    fn call(
        &mut self,
        function: &str,
        arguments: &[Formula],
        span: &Span,
        context: &Context,
    ) -> Parsed<Expr> {
        let measured = self
            .variable_of(&arguments[0])
            .map(|variable| &self.spec.variables[variable]);
        let measure = |wanted: fn(&Kind) -> bool| {
            measured
                .filter(|v| wanted(&v.kind))
                .map(|v| Expr::Slot(v.measure))
        };
        let length = measure(|kind| matches!(kind, Kind::Text { .. } | Kind::Word(_)));
        match (function, arguments) {
            ("len" | "length", [_]) => {
                length.ok_or_else(|| SpecError::new(span, "only a string has a length"))
            }
            ("decimals", [_]) => measure(|kind| *kind == Kind::Decimal)
                .ok_or_else(|| SpecError::new(span, "only a decimal has places")),
            ("|" | "abs", [inner]) => match length {
                Some(length) => Ok(length),
                None => Ok(Expr::Absolute(Box::new(self.number(inner, context)?))),
            },
            ("prime", [inner]) => Ok(Expr::Prime(Box::new(self.number(inner, context)?))),
            ("occurrences", [_]) => context.occurrences.clone().ok_or_else(|| {
                SpecError::new(span, "`occurrences` cannot stand here")
                    .help("give it a constraint of its own, as in `occurrences(A) <= 2`")
            }),
            ("count", [subject, wanted]) => self.aggregate(
                function,
                &subject.clone().compare(Relation::Equal, wanted.clone()),
                span,
            ),
            (_, [term]) => self.aggregate(function, term, span),
            ("min" | "max" | "gcd" | "lcm", [first, rest @ ..]) => {
                let operator = match function {
                    "min" => Operator::Min,
                    "max" => Operator::Max,
                    "gcd" => Operator::Gcd,
                    _ => Operator::Lcm,
                };
                let first = self.number(first, context)?;
                rest.iter().try_fold(first, |best, next| {
                    Ok(best.with(operator, self.number(next, context)?))
                })
            }
            _ => Err(SpecError::new(
                span,
                format!("`{function}` takes one argument"),
            )),
        }
    }
}

//! Sums, counts and the like over a list, and the loops that they span.

use super::compiled::{Aggregate, Expr, Kind, Scope};
use super::compiler::Compiler;
use super::formula::Formula;
use super::lexer::{Parsed, Span, SpecError};
use super::number::{Interval, Operator};

impl Compiler {
    pub fn aggregate(&mut self, function: &str, argument: &Formula, span: &Span) -> Parsed<Expr> {
        let word = self.spec.text[argument.span.clone()].trim_matches(['"', '\'', '“', '”']);
        let literal = self
            .variable(&format!("\"{word}\""))
            .filter(|_| self.variable_of(argument).is_none());
        let context = self.context(argument);
        let Some(variable) = literal.or(context.variable) else {
            self.term(argument, &context)?;
            return Err(SpecError::new(
                span,
                format!("`{function}` needs a value of the layout that is repeated"),
            )
            .help("`total(x)` adds up over the whole input"));
        };
        let term = match function {
            _ if literal.is_some() => Expr::whole(1),
            "count" if self.variable_of(argument).is_some() => Expr::whole(1),
            "count" => self.test(argument, &context)?,
            _ => self.number(argument, &context)?,
        };
        let mut scope = self.scope(variable, span)?;
        if function == "total" {
            scope.outer = self.spec.fields[self.spec.variables[variable].fields[0]].loops[0];
        }
        let operator = match function {
            "min" => Operator::Min,
            "max" => Operator::Max,
            "gcd" => Operator::Gcd,
            "lcm" => Operator::Lcm,
            _ => Operator::Add,
        };
        let is_same = |t: &Aggregate| {
            (t.operator, &t.term, t.variable, t.scope) == (operator, &term, variable, scope)
        };
        let index = self
            .spec
            .aggregates
            .iter()
            .position(is_same)
            .unwrap_or(self.spec.aggregates.len());
        if index == self.spec.aggregates.len() {
            let (name, is_whole) = (
                self.spec.text[span.clone()].to_owned(),
                self.spec.is_whole(&term),
            );
            let [result, completed, seen, each] = [(); 4].map(|()| {
                let slot = self.spec.new_slot(name.clone(), Interval::ALL);
                self.spec.slots[slot].is_whole = is_whole;
                slot
            });
            let (left, rounds) = (
                self.spec.new_slot(name, Interval::NATURAL),
                self.rounds(variable, scope),
            );
            let span = span.clone();
            self.spec.aggregates.push(Aggregate {
                operator,
                term,
                variable,
                span,
                scope,
                rounds,
                result,
                completed,
                seen,
                left,
                each,
            });
        }
        let aggregate = &self.spec.aggregates[index];
        Ok(Expr::Slot(if function == "seen" {
            aggregate.seen
        } else {
            aggregate.result
        }))
    }

    /// An array's own loops, or the `repeat` around a single value.
    pub fn scope(&self, variable: usize, span: &Span) -> Parsed<Scope> {
        let variable = &self.spec.variables[variable];
        let (name, loops) = (&variable.name, &self.spec.fields[variable.fields[0]].loops);
        if variable
            .fields
            .iter()
            .any(|&field| self.spec.fields[field].loops != *loops)
        {
            return Err(
                SpecError::new(span, format!("`{name}` stands in more than one list"))
                    .help("give each its own name"),
            );
        }
        match (loops.len().checked_sub(variable.subscripts()), loops.last()) {
            (Some(outer), Some(&inner)) => Ok(Scope {
                outer: loops[outer],
                inner,
            }),
            _ if matches!(variable.kind, Kind::Text { .. }) => {
                Err(
                    SpecError::new(span, format!("the input has only one `{name}`")).help(format!(
                        "to speak of its letters, lay it out as `{name}[N]` or `{name}[]`"
                    )),
                )
            }
            _ => Err(
                SpecError::new(span, format!("the input has only one `{name}`"))
                    .help("this needs an array or a `repeat`"),
            ),
        }
    }

    /// How many values of `variable` there are in `scope`, if that is known as it starts.
    pub fn rounds(&self, variable: usize, scope: Scope) -> Option<Expr> {
        let variable = &self.spec.variables[variable];
        let field = &self.spec.fields[variable.fields[0]];
        let spanned = &field.loops[field.loops.iter().position(|&index| index == scope.outer)?..];
        let counts = spanned
            .iter()
            .map(|&index| self.spec.loops[index].count.clone());
        let rounds = counts.reduce(|a, b| a.with(Operator::Multiply, b))?;
        let is_fixed = !rounds.has(&mut |part| matches!(part, Expr::Position(_)));
        (is_fixed && !field.is_optional && spanned.len() <= variable.subscripts()).then_some(rounds)
    }
}

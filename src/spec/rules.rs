//! From the formulas of a spec to the rules that are checked as an input is read.
//!
//! A constraint on an array speaks of each element as it is read. `A[i] < A[i+1]` or `G[1][1] = 0`
//! becomes one rule for each element that it names: that element is the one being read, and the
//! others are looked up.

use super::compiled::{Each, Expr, MOST_INDICES, Rule};
use super::compiler::Compiler;
use super::formula::{Form, Formula, Relation};
use super::lexer::{Parsed, Span, SpecError};
use super::number::{Number, Operator};
use super::resolve::{Context, free_names};

const MOST_RULES: usize = 1000;

impl Compiler {
    pub fn add_rules(&mut self, formula: &Formula, span: &Span) -> Parsed<()> {
        if let Form::All(parts) = &formula.form {
            return parts.iter().try_for_each(|part| self.add_rules(part, span));
        }
        if self.add_frequency(formula, span)? {
            return Ok(());
        }
        let context = self.context(formula);
        let names = free_names(formula);
        let is_element = |name: &&Formula| {
            !name.children().is_empty() && self.variable_of(name) == context.variable
        };
        let elements: Vec<&Formula> = names.into_iter().filter(is_element).collect();
        if context.subscripts_say_each || elements.is_empty() {
            let test = self.test(formula, &context)?;
            let is_placed = test.has(&mut |part| matches!(part, Expr::Position(_)));
            let reached = if is_placed {
                None
            } else {
                self.tight(formula, &test)
            };
            self.note_options(&test);
            let anchor = context.variable.filter(|_| is_placed);
            return self.add_rule(Rule {
                test,
                span: span.clone(),
                reached,
                anchor,
                is_implied: false,
            });
        }
        for element in elements {
            let test = self.test_at(element, formula, context.variable)?;
            self.add_rule(Rule {
                test,
                span: span.clone(),
                reached: None,
                anchor: context.variable,
                is_implied: false,
            })?;
        }
        Ok(())
    }

    /// What `formula` asks of the value being read, if that is the one that `element` names.
    fn test_at<'a>(
        &mut self,
        element: &'a Formula,
        formula: &'a Formula,
        variable: Option<usize>,
    ) -> Parsed<Expr> {
        let mut context = Context {
            element: Some(&element.span),
            variable,
            ..Context::default()
        };
        let mut exceptions = Vec::new();
        for (level, subscript) in element.children().iter().rev().enumerate().rev() {
            let position = Expr::Position(level);
            let solved = self.solve(subscript, position.clone(), &context)?;
            let is_exact = solved.is_some() && self.index_in(subscript).is_some();
            context.indices.extend(solved);
            if !is_exact {
                exceptions.push(position.is(Relation::Unequal, self.number(subscript, &context)?));
            }
        }
        let others = self.bind_other_indices(element, formula, &mut context)?;
        let test = self.test(formula, &context)?;
        let for_every = |test, each| Expr::Every(each, Box::new(test));
        exceptions.push(others.into_iter().fold(test, for_every));
        Ok(Expr::Any(exceptions))
    }

    /// The index in a subscript such as `2*i + 1`, and its value where the subscript is `wanted`.
    fn solve<'a>(
        &mut self,
        subscript: &'a Formula,
        wanted: Expr,
        context: &Context,
    ) -> Parsed<Option<(&'a str, Expr)>> {
        if let Some(name) = subscript.bare_name() {
            return Ok((self.is_index(name) && !context.binds(name)).then_some((name, wanted)));
        }
        let Form::Arithmetic(operator, sides) = &subscript.form else {
            return Ok(None);
        };
        let has_open_index = |side: &Formula| {
            let mut names = side.parts().into_iter().filter_map(Formula::bare_name);
            names.any(|name| self.is_index(name) && !context.binds(name))
        };
        let (open, known, is_first) = match sides.each_ref().map(has_open_index) {
            [true, false] => (&sides[0], &sides[1], true),
            [false, true] => (&sides[1], &sides[0], false),
            _ => return Ok(None),
        };
        let known = self.number(known, context)?;
        let wanted = match operator {
            Operator::Add => wanted.with(Operator::Subtract, known),
            Operator::Subtract if is_first => wanted.with(Operator::Add, known),
            Operator::Subtract => known.with(Operator::Subtract, wanted),
            Operator::Multiply => wanted.with(Operator::Divide, known),
            _ => return Ok(None),
        };
        self.solve(open, wanted, context)
    }

    /// Lets each index that `element` does not fix run over the dimension that it subscripts.
    fn bind_other_indices<'a>(
        &self,
        element: &Formula,
        formula: &'a Formula,
        context: &mut Context<'a>,
    ) -> Parsed<Vec<Each>> {
        let own: Vec<&str> = element
            .parts()
            .into_iter()
            .filter_map(Formula::bare_name)
            .collect();
        let mut others = Vec::new();
        for array in free_names(formula) {
            let Some(variable) = self.variable_of(array) else {
                continue;
            };
            for (level, subscript) in array.children().iter().enumerate() {
                let is_open = |(name, _): &(&str, Number)| {
                    !own.contains(name) && !context.binds(name) && self.counter(name).is_none()
                };
                let Some((name, offset)) = self.index_in(subscript).filter(is_open) else {
                    continue;
                };
                let index = others.len();
                if index == MOST_INDICES {
                    return Err(SpecError::new(
                        &formula.span,
                        "this has too many different subscripts",
                    )
                    .help("a validator program can check what a spec cannot say"));
                }
                let value = Expr::Index(index).with(Operator::Subtract, Expr::Constant(offset));
                context.indices.push((name, value));
                others.push(Each {
                    index,
                    variable,
                    level,
                });
            }
        }
        Ok(others)
    }

    pub fn add_rule(&mut self, rule: Rule) -> Parsed<()> {
        if self.spec.rules.len() == MOST_RULES {
            return Err(SpecError::new(
                &rule.span,
                format!("a spec makes at most {MOST_RULES} comparisons"),
            ));
        }
        // What a length or a count is held equal to decides the input's size as much as they do.
        if let Expr::Compare(Relation::Equal, sides) = &rule.test
            && sides
                .iter()
                .any(|side| matches!(side, Expr::Slot(slot) if self.spec.slots[*slot].is_size))
        {
            rule.test
                .slots()
                .into_iter()
                .for_each(|slot| self.spec.slots[slot].is_size = true);
        }
        self.spec.rules.push(rule);
        Ok(())
    }

    fn note_options(&mut self, test: &Expr) {
        let Expr::Any(cases) = test else { return };
        for variable in &mut self.spec.variables {
            let option = |case: &Expr| match case {
                Expr::Compare(Relation::Equal, sides) => match **sides {
                    [Expr::Slot(slot), Expr::Constant(option)] if slot == variable.value => {
                        Some(option)
                    }
                    _ => None,
                },
                _ => None,
            };
            if let Some(options) = cases.iter().map(option).collect() {
                variable.options = options;
            }
        }
    }
}

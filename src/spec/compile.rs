//! From a spec as written to its compiled form: names get slots and types, and constraints become
//! rules.

use super::compiled::{Arm, Expr, Field, Item, Kind, Lookahead, Loop, Spec, Variable};
use super::compiler::Compiler;
use super::constraint::Constraint;
use super::formula::Formula;
use super::infer::infer_types;
use super::layout::{Extent, Part};
use super::lexer::{Parsed, Span, SpecError};
use super::number::Interval;
use super::parser::Parser;
use super::resolve::Context;

const MOST_FIELDS: usize = 200;

/// The numbers of the next field and the next loop of the layout.
#[derive(Default)]
struct Next {
    field: usize,
    repeat: usize,
}

/// A spec that `is_pinned` ends in the constraints of a group or of `--set`.
pub fn compile(text: &str, is_pinned: bool) -> Parsed<Spec> {
    let mut compiler = Compiler::default();
    compiler.spec.text = text.to_owned();
    let mut parser = Parser::new(text)?;
    let layout = parser.layout()?;
    compiler.declare(&layout, &mut Vec::new(), false)?;
    let constraints = parser.constraints(&|name| {
        compiler.variable(name).is_some() || compiler.counter(name).is_some() || name == "i"
    })?;
    let (mut formulas, mut phrases) = (Vec::new(), Vec::new());
    for constraint in &constraints {
        match constraint {
            Constraint::Formula(formula) => formulas.push((formula, &formula.span)),
            Constraint::Phrase(phrase) => {
                formulas.extend(
                    phrase
                        .formulas
                        .iter()
                        .map(|formula| (formula, &phrase.span)),
                );
                phrases.push(&**phrase);
            }
        }
    }
    infer_types(
        &mut compiler,
        &phrases,
        formulas.iter().map(|(formula, _)| *formula),
    )?;
    compiler.spec.body = compiler.items(&layout, &mut Next::default())?;
    for (formula, span) in formulas {
        compiler.add_rules(formula, span)?;
    }
    for phrase in phrases {
        compiler.add_properties(phrase)?;
    }
    compiler.imply_counts();
    compiler.spec.graph = compiler.find_graph();
    let mut spec = compiler.spec;
    spec.attach_rules()?;
    spec.find_ranges(is_pinned)?;
    spec.find_labels();
    Ok(spec)
}

impl Compiler {
    /// Numbers the fields and loops in the order of the layout, before any formula is resolved.
    fn declare(&mut self, parts: &[Part], loops: &mut Vec<usize>, is_optional: bool) -> Parsed<()> {
        for part in parts {
            match part {
                Part::EndLine => {}
                Part::Value {
                    name,
                    dimensions,
                    span,
                } => {
                    let field = Field {
                        span: span.clone(),
                        loops: loops.clone(),
                        is_optional,
                        ..Field::default()
                    };
                    self.add_field(name.clone(), Kind::Integer, *dimensions, field)?;
                }
                Part::Word { text, span } => {
                    let field = Field {
                        span: span.clone(),
                        loops: loops.clone(),
                        is_optional,
                        ..Field::default()
                    };
                    self.add_field(
                        format!("\"{text}\""),
                        Kind::Word(vec![text.clone()]),
                        0,
                        field,
                    )?;
                }
                Part::Choice { arms, .. } => arms
                    .iter()
                    .try_for_each(|(_, arm)| self.declare(arm, loops, true))?,
                Part::Loop {
                    counter,
                    body,
                    span,
                    ..
                } => {
                    if let Some((name, _)) = counter
                        .as_ref()
                        .filter(|(name, _)| self.counter(name).is_none())
                    {
                        self.counters.push((
                            name.clone(),
                            self.spec.new_slot(name.clone(), Interval::ALL),
                        ));
                    }
                    loops.push(self.spec.loops.len());
                    self.spec.loops.push(Loop {
                        count: Expr::whole(0),
                        ending: None,
                        counter: None,
                        body: Vec::new(),
                        span: span.clone(),
                        rules: Vec::new(),
                        lookahead: Lookahead::default(),
                    });
                    self.declare(body, loops, false)?;
                    loops.pop();
                }
            }
        }
        Ok(())
    }

    fn add_field(
        &mut self,
        name: String,
        kind: Kind,
        dimensions: usize,
        field: Field,
    ) -> Parsed<()> {
        let spec = &mut self.spec;
        if spec.fields.len().max(spec.loops.len()) >= MOST_FIELDS {
            return Err(SpecError::new(
                &field.span,
                format!("a layout has at most {MOST_FIELDS} names, words and loops"),
            ));
        }
        let variable = spec
            .variables
            .iter()
            .position(|variable| variable.name == name)
            .unwrap_or(spec.variables.len());
        if variable == spec.variables.len() {
            let value = spec.new_slot(name.clone(), Interval::ALL);
            let measure = spec.new_slot(format!("len({name})"), Interval::NATURAL);
            let (fields, options) = (Vec::new(), Vec::new());
            spec.variables.push(Variable {
                name,
                kind,
                dimensions,
                value,
                measure,
                fields,
                is_stored: false,
                options,
                patterns: Vec::new(),
            });
        } else if spec.variables[variable].dimensions != dimensions {
            return Err(
                SpecError::new(&field.span, format!("`{name}` has another shape above"))
                    .help("rename one"),
            );
        }
        spec.variables[variable].fields.push(spec.fields.len());
        spec.fields.push(Field { variable, ..field });
        Ok(())
    }

    fn items(&mut self, parts: &[Part], next: &mut Next) -> Parsed<Vec<Item>> {
        let mut items = Vec::new();
        for part in parts {
            items.push(match part {
                Part::EndLine => Item::EndLine,
                Part::Value { .. } | Part::Word { .. } => {
                    next.field += 1;
                    Item::Field(next.field - 1)
                }
                Part::Choice { arms, span } => Item::Choice(self.arms(arms, span, next)?),
                Part::Loop {
                    extent,
                    counter,
                    body,
                    ..
                } => {
                    let index = next.repeat;
                    next.repeat += 1;
                    let count = match extent {
                        Extent::Count(count) => self.count(count)?,
                        Extent::Until(ending) => {
                            self.spec.loops[index].ending = Some(ending.clone());
                            Expr::Slot(
                                self.spec
                                    .new_slot("the number of lines".into(), Interval::NATURAL),
                            )
                        }
                    };
                    count
                        .slots()
                        .into_iter()
                        .for_each(|slot| self.spec.slots[slot].is_size = true);
                    self.spec.loops[index].count = count;
                    if let Some((name, first)) = counter {
                        self.spec.loops[index].counter =
                            self.counter(name).zip(Some(self.count(first)?));
                    }
                    self.spec.loops[index].body = self.items(body, next)?;
                    Item::Loop(index)
                }
            });
        }
        Ok(items)
    }

    fn count(&mut self, formula: &Formula) -> Parsed<Expr> {
        let count = self.number(formula, &Context::default())?;
        if self.spec.is_whole(&count) {
            Ok(count)
        } else {
            Err(SpecError::new(&formula.span, "a count must be whole"))
        }
    }

    fn arms(
        &mut self,
        arms: &[(Option<Formula>, Vec<Part>)],
        span: &Span,
        next: &mut Next,
    ) -> Parsed<Vec<Arm>> {
        let mut compiled: Vec<Arm> = Vec::new();
        for (condition, parts) in arms {
            let condition = condition
                .as_ref()
                .map(|test| self.test(test, &Context::default()))
                .transpose()?;
            let word = |part: &Part| {
                if let Part::Word { text, .. } = part {
                    Some(text.clone())
                } else {
                    None
                }
            };
            let words: Vec<String> = parts.iter().map_while(word).collect();
            if condition.is_none()
                && (words.is_empty() || compiled.iter().any(|arm| arm.words == words))
            {
                return Err(
                    SpecError::new(span, "these alternatives cannot be told apart")
                        .help("start each with a word or number of its own, or choose with `if`"),
                );
            }
            compiled.push(Arm {
                condition,
                words,
                body: self.items(parts, next)?,
            });
        }
        Ok(compiled)
    }
}

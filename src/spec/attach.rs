//! Puts each rule where it can first be decided, and works out what the generator must foresee at
//! each choice.

use std::collections::BTreeSet;

use super::compiled::{Expr, Field, Item, Lookahead, Rule, Slot, Spec};
use super::lexer::{Parsed, Span, SpecError};
use super::narrow::Narrower;
use super::number::{Interval, Operator};

type Known = BTreeSet<Slot>;

/// A point of the layout at which slots become known.
#[derive(Clone, Copy)]
enum Point {
    Field(usize),
    LoopEnd(usize),
}

/// What a walk over the layout finds.
#[derive(Default)]
struct Placement {
    rules: Vec<(Point, usize)>,
    fields: Vec<Visit>,
    loops: Vec<Visit>,
}

/// A field or a loop, as the walk finds it.
struct Visit {
    index: usize,
    /// What is known before it.
    known: Known,
    /// The rules that are decided from there to the end of its block.
    ahead: Vec<usize>,
}

impl Spec {
    pub(super) fn attach_rules(&mut self) -> Parsed<()> {
        let mut found = Placement::default();
        self.walk(&self.body, Known::new(), 0, &mut found)?;
        for (index, rule) in self.rules.iter().enumerate() {
            let is_placed = found.rules.iter().any(|(_, placed)| *placed == index);
            if !is_placed && !rule.is_implied {
                self.check_unplaced(rule)?;
            }
        }
        for &(point, rule) in found
            .rules
            .iter()
            .filter(|(_, rule)| !self.rules[*rule].is_implied)
        {
            match point {
                Point::Field(field) => self.fields[field].rules.push(rule),
                Point::LoopEnd(index) => self.loops[index].rules.push(rule),
            }
        }
        for visit in found.fields {
            self.prepare_field(visit);
        }
        for visit in found.loops {
            self.prepare_loop(visit);
        }
        Ok(())
    }

    /// A rule that no point of the layout decides is a mistake, unless it always holds.
    fn check_unplaced(&self, rule: &Rule) -> Parsed<()> {
        let names_a_value = rule
            .test
            .has(&mut |part| matches!(part, Expr::Slot(_) | Expr::Element(..) | Expr::Position(_)));
        if names_a_value {
            return Err(SpecError::new(
                &rule.span,
                "these values never stand together in the input",
            )
            .help(
                "to speak of a list from outside it, use `max(A)`, `min(A)`, `sum(A)` or `A[1]`",
            ));
        }
        if Narrower::new(self, None).range(&rule.test) != Interval::TRUE {
            return Err(SpecError::new(&rule.span, "this can never hold"));
        }
        Ok(())
    }

    fn prepare_field(
        &mut self,
        Visit {
            index,
            known,
            ahead,
        }: Visit,
    ) {
        let variable = self.fields[index].variable;
        let is_known =
            |&member: &usize| member == variable || known.contains(&self.variables[member].value);
        let is_completed_here = |&collection: &usize| {
            let members = &self.collections[collection].members;
            members.contains(&variable) && members.iter().all(is_known)
        };
        self.fields[index].collections = (0..self.collections.len())
            .filter(is_completed_here)
            .collect();
        self.fields[index].aggregates = (0..self.aggregates.len())
            .filter(|&at| self.aggregates[at].variable == variable)
            .collect();

        let mut rules = self.fields[index].rules.clone();
        rules.extend(ahead);
        rules.extend(self.rules_on_aggregates_of(index));
        let slots = vec![
            self.variables[variable].value,
            self.variables[variable].measure,
        ];
        self.fields[index].lookahead = self.lookahead(&known, slots, &rules, Some(index));
    }

    fn prepare_loop(
        &mut self,
        Visit {
            index,
            known,
            ahead,
        }: Visit,
    ) {
        if self.loops[index].ending.is_some() {
            self.loops[index].lookahead =
                self.lookahead(&known, self.loops[index].count.slots(), &ahead, None);
        }
        let fields_inside = self
            .fields
            .iter()
            .filter(|field| field.loops.contains(&index));
        let rules_inside = fields_inside.flat_map(|field| &field.rules).copied();
        let rules: Vec<usize> = rules_inside
            .filter(|&rule| self.is_foreseeable(rule))
            .collect();
        for at in 0..self.collections.len() {
            if self.collections[at].scope.outer == index {
                let members = self.collections[at]
                    .members
                    .iter()
                    .map(|&member| &self.variables[member]);
                let slots = members
                    .flat_map(|member| [member.value, member.measure])
                    .collect();
                self.collections[at].lookahead = self.lookahead(&known, slots, &rules, None);
            }
        }
    }

    fn walk(
        &self,
        items: &[Item],
        mut known: Known,
        depth: usize,
        found: &mut Placement,
    ) -> Parsed<()> {
        // The rules decided in this very block, and how many of them lay before each of its fields
        // and loops.
        let (mut decided, mut fields, mut loops) = (Vec::new(), Vec::new(), Vec::new());
        for item in items {
            match item {
                Item::EndLine => {}
                Item::Field(index) => {
                    let (field, variable) = (&self.fields[*index], self.variable_at(*index));
                    if known.contains(&variable.value) && !variable.is_literal() {
                        return Err(SpecError::new(
                            &field.span,
                            format!("`{}` is already the name of another value", variable.name),
                        )
                        .help("give each its own name"));
                    }
                    fields.push((*index, known.clone(), decided.len()));
                    let mut fresh = vec![variable.value, variable.measure];
                    known.extend(&fresh);
                    for aggregate in self
                        .aggregates
                        .iter()
                        .filter(|aggregate| aggregate.variable == field.variable)
                    {
                        self.expect_known(&aggregate.term, &known, depth, &aggregate.span)?;
                        fresh.push(aggregate.seen);
                    }
                    decided.extend(self.decide(Point::Field(*index), &fresh, &known, depth, found));
                }
                Item::Choice(arms) => {
                    for arm in arms {
                        let span = arms
                            .iter()
                            .flat_map(|arm| &arm.body)
                            .find_map(|item| self.span_of(item))
                            .unwrap_or(0..0);
                        arm.condition
                            .iter()
                            .try_for_each(|test| self.expect_known(test, &known, depth, &span))?;
                        self.walk(&arm.body, known.clone(), depth, found)?;
                    }
                }
                Item::Loop(index) => {
                    let repeat = &self.loops[*index];
                    if repeat.ending.is_none() {
                        self.expect_known(&repeat.count, &known, depth, &repeat.span)?;
                    }
                    for collection in self
                        .collections
                        .iter()
                        .filter(|collection| collection.scope.outer == *index)
                    {
                        for bound in collection
                            .vertices
                            .iter()
                            .flat_map(|(low, high)| [low, high])
                        {
                            self.expect_known(bound, &known, depth, &repeat.span)?;
                        }
                        if let Some(occurrences) = &collection.occurrences {
                            let mut known = known.clone();
                            known.insert(occurrences.slot);
                            for (test, span) in &occurrences.tests {
                                self.expect_known(test, &known, depth, span)?;
                            }
                        }
                    }
                    loops.push((*index, known.clone(), decided.len()));
                    let aggregates = || {
                        self.aggregates
                            .iter()
                            .filter(|aggregate| aggregate.scope.outer == *index)
                    };
                    let mut inside = known.clone();
                    inside.extend(
                        repeat
                            .counter
                            .iter()
                            .map(|(slot, _)| *slot)
                            .chain(aggregates().map(|aggregate| aggregate.seen)),
                    );
                    self.walk(&repeat.body, inside, depth + 1, found)?;
                    let mut fresh: Vec<Slot> =
                        aggregates().map(|aggregate| aggregate.result).collect();
                    fresh.extend(repeat.ending.iter().flat_map(|_| repeat.count.slots()));
                    known.extend(&fresh);
                    decided.extend(self.decide(
                        Point::LoopEnd(*index),
                        &fresh,
                        &known,
                        depth,
                        found,
                    ));
                }
            }
        }
        let with_ahead = |(index, known, before): (usize, Known, usize)| {
            let ahead = decided[before..]
                .iter()
                .copied()
                .filter(|&rule| self.is_foreseeable(rule));
            Visit {
                index,
                known,
                ahead: ahead.collect(),
            }
        };
        found.fields.extend(fields.into_iter().map(with_ahead));
        found.loops.extend(loops.into_iter().map(with_ahead));
        Ok(())
    }

    fn span_of(&self, item: &Item) -> Option<Span> {
        match item {
            Item::Field(index) => Some(self.fields[*index].span.clone()),
            Item::Loop(index) => Some(self.loops[*index].span.clone()),
            Item::EndLine | Item::Choice(_) => None,
        }
    }

    fn expect_known(&self, expr: &Expr, known: &Known, depth: usize, span: &Span) -> Parsed<()> {
        if let Some(&slot) = expr.slots().iter().find(|slot| !known.contains(slot)) {
            return Err(SpecError::new(
                span,
                format!(
                    "`{}` is not known at this point of the input",
                    self.slots[slot].name
                ),
            )
            .help("only values that come earlier, and not inside another block, can be used"));
        }
        if expr.has(&mut |part| matches!(part, Expr::Position(level) if *level >= depth)) {
            return Err(SpecError::new(
                span,
                "`i` means the round of a `repeat`, and there is none around this",
            ));
        }
        Ok(())
    }

    /// The rules that `fresh` completes.
    fn decide(
        &self,
        point: Point,
        fresh: &[Slot],
        known: &Known,
        depth: usize,
        found: &mut Placement,
    ) -> Vec<usize> {
        let is_here = |index: &usize| {
            let rule = &self.rules[*index];
            let is_concerned = match (rule.anchor, point) {
                (Some(anchor), Point::Field(field)) => self.fields[field].variable == anchor,
                (Some(_), Point::LoopEnd(_)) => false,
                (None, _) => fresh.iter().any(|&slot| rule.test.mentions(slot)),
            };
            is_concerned
                && self
                    .expect_known(&rule.test, known, depth, &rule.span)
                    .is_ok()
        };
        let rules: Vec<usize> = (0..self.rules.len()).filter(is_here).collect();
        found.rules.extend(rules.iter().map(|&rule| (point, rule)));
        rules
    }

    /// Whether a rule means the same before its place as at it.
    fn is_foreseeable(&self, rule: usize) -> bool {
        !self.rules[rule].test.has(&mut |part| match part {
            Expr::Slot(slot) => self
                .aggregates
                .iter()
                .any(|aggregate| aggregate.seen == *slot),
            _ => matches!(part, Expr::Position(_) | Expr::Element(..)),
        })
    }

    fn rules_on_aggregates_of(&self, field: usize) -> Vec<usize> {
        let variable = self.variable_at(field);
        let aggregates = self.aggregates.iter().filter(|aggregate| {
            let is_in_term = aggregate.term.mentions(variable.value)
                || aggregate.term.mentions(variable.measure);
            is_in_term && self.fields[field].loops.last() == Some(&aggregate.scope.inner)
        });
        let rules_on = |slot: Slot| {
            (0..self.rules.len()).filter(move |&rule| self.rules[rule].test.mentions(slot))
        };
        aggregates
            .flat_map(|aggregate| rules_on(aggregate.result))
            .filter(|&rule| self.is_foreseeable(rule))
            .collect()
    }

    /// What can stand for the slot of an aggregate whose value is not known yet at `field`.
    fn estimate(&self, slot: Slot, known: &Known, field: Option<&Field>) -> Option<Expr> {
        let aggregate = self
            .aggregates
            .iter()
            .find(|aggregate| aggregate.result == slot || aggregate.seen == slot)?;
        let so_far =
            Expr::Slot(aggregate.completed).with(aggregate.operator, aggregate.term.clone());
        if slot == aggregate.seen {
            return field
                .is_some_and(|field| field.variable == aggregate.variable)
                .then_some(so_far);
        }
        if known.contains(&slot) {
            return None;
        }
        if matches!(aggregate.operator, Operator::Gcd | Operator::Lcm) {
            return Some(Expr::AnyOf(aggregate.result));
        }
        if aggregate.operator != Operator::Add {
            return Some(Expr::AnyOf(aggregate.each));
        }
        let sum_over = |rounds: Option<Expr>| {
            rounds
                .unwrap_or(Expr::AnyOf(aggregate.left))
                .with(Operator::Multiply, Expr::AnyOf(aggregate.each))
        };
        let is_inside =
            field.is_some_and(|field| field.loops.last() == Some(&aggregate.scope.inner));
        if is_inside {
            let rounds_left = aggregate
                .rounds
                .as_ref()
                .map(|_| Expr::Slot(aggregate.left));
            Some(so_far.with(Operator::Add, sum_over(rounds_left)))
        } else {
            Some(sum_over(aggregate.rounds.clone()))
        }
    }

    /// Those of `rules` that bear on the `open` slots, directly or through other slots that are not
    /// known.
    fn lookahead(
        &self,
        known: &Known,
        mut open: Vec<Slot>,
        rules: &[usize],
        field: Option<usize>,
    ) -> Lookahead {
        let estimate =
            |slot: Slot| self.estimate(slot, known, field.map(|field| &self.fields[field]));
        let is_kept = |slot: &Slot| {
            let is_running = self
                .aggregates
                .iter()
                .any(|aggregate| [aggregate.completed, aggregate.left].contains(slot));
            let is_count = |&index: &usize| self.loops[index].count == Expr::Slot(*slot);
            known.contains(slot)
                || is_running
                || field.is_some_and(|field| self.fields[field].loops.iter().any(is_count))
        };
        let rules: BTreeSet<usize> = rules.iter().copied().collect();
        let mut waiting: Vec<_> = rules
            .iter()
            .map(|&rule| (rule, self.rules[rule].test.replacing(&estimate)))
            .collect();
        let (mut lookahead, mut at) = (Lookahead::default(), 0);
        while let Some(&slot) = open.get(at) {
            for (rule, test) in waiting.extract_if(.., |(_, test)| test.mentions(slot)) {
                for unknown in test.slots().into_iter().filter(|slot| !is_kept(slot)) {
                    if !open.contains(&unknown) {
                        open.push(unknown);
                    }
                }
                lookahead.looks_ahead |=
                    field.is_none_or(|field| !self.fields[field].rules.contains(&rule));
                lookahead.tests.push(test);
            }
            at += 1;
        }
        Lookahead { open, ..lookahead }
    }
}

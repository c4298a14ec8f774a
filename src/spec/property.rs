//! From phrases such as `distinct (r, c)` and `tree (u, v)` to collections and the rules that go
//! with them.

use super::compiled::{Collection, Expr, Kind, Occurrences, Rule};
use super::compiler::Compiler;
use super::constraint::Phrase;
use super::formula::{Form, Formula, Relation};
use super::lexer::{Parsed, Span, SpecError};
use super::number::Interval;
use super::number::Operator::{Add, Divide, Multiply, Subtract};
use super::resolve::Context;
use super::vocabulary::Keyword;

const GRAPHS: [Keyword; 8] = [
    Keyword::Parents,
    Keyword::Graph,
    Keyword::Directed,
    Keyword::Simple,
    Keyword::Connected,
    Keyword::Tree,
    Keyword::Forest,
    Keyword::Acyclic,
];

fn order_of(phrase: &Phrase) -> Option<Relation> {
    // In `sorted in decreasing order` the direction is not strict.
    let is_strict = |word: Keyword| {
        phrase.has(Keyword::Strictly) || (phrase.has(word) && !phrase.has(Keyword::Sorted))
    };
    if phrase.has(Keyword::Decreasing) || phrase.has(Keyword::NonIncreasing) {
        Some(if is_strict(Keyword::Decreasing) {
            Relation::Greater
        } else {
            Relation::AtLeast
        })
    } else if [Keyword::Increasing, Keyword::NonDecreasing, Keyword::Sorted]
        .into_iter()
        .any(|word| phrase.has(word))
    {
        Some(if is_strict(Keyword::Increasing) {
            Relation::Less
        } else {
            Relation::AtMost
        })
    } else {
        None
    }
}

/// How many numbers lie from `low` to `high`.
pub fn width((low, high): (Expr, Expr)) -> Expr {
    high.with(Add, Expr::whole(1).with(Subtract, low))
}

impl Compiler {
    pub fn add_properties(&mut self, phrase: &Phrase) -> Parsed<()> {
        let names = phrase
            .subjects
            .iter()
            .filter_map(|subject| subject.bare_name());
        let members: Vec<usize> = names.filter_map(|name| self.variable(name)).collect();
        let counter = phrase
            .subjects
            .iter()
            .find(|subject| self.variable_of(subject).is_none());
        let is_tree = [Keyword::Tree, Keyword::Forest, Keyword::Parents]
            .into_iter()
            .any(|word| phrase.has(word));
        match (&members[..], counter) {
            (&[parent], _) if is_tree => return self.add_parents(phrase, parent, counter),
            (_, Some(counter)) => {
                return Err(SpecError::new(
                    &counter.span,
                    "this is a counter, and no value of the input",
                )
                .help("only `tree` and `forest` take a counter, as in `tree (v, p)`"));
            }
            _ if GRAPHS.into_iter().any(|word| phrase.has(word)) => {
                return self.add_graph(phrase, members);
            }
            _ => {}
        }
        if !phrase.has(Keyword::Distinct)
            && !phrase.has(Keyword::Permutation)
            && order_of(phrase).is_none()
        {
            return Ok(());
        }
        let variables = &self.spec.variables;
        let is_single = |&member: &usize| {
            self.spec.fields[variables[member].fields[0]]
                .loops
                .is_empty()
        };
        let are_arrays = members
            .iter()
            .all(|&member| variables[member].dimensions > 0);
        if members.len() > 1 && members.iter().all(is_single) {
            let relation = order_of(phrase).unwrap_or(Relation::Unequal);
            let slots: Vec<Expr> = members
                .iter()
                .map(|&member| Expr::Slot(variables[member].value))
                .collect();
            for (at, a) in slots.iter().enumerate() {
                for b in &slots[at + 1..] {
                    self.require(a.clone().is(relation, b.clone()), &phrase.span)?;
                }
            }
            Ok(())
        } else if members.len() == 1 || (are_arrays && !phrase.is_tuple) {
            members
                .into_iter()
                .try_for_each(|member| self.add_list(phrase, vec![member]))
        } else if phrase.is_tuple {
            self.add_list(phrase, members)
        } else {
            Err(SpecError::new(
                &phrase.span,
                "this could mean each name alone, or the names together",
            )
            .help(
                "write `(a, b)` for pairs, `a != b` within one line, or a constraint for each name",
            ))
        }
    }

    pub fn require(&mut self, test: Expr, span: &Span) -> Parsed<()> {
        self.add_rule(Rule {
            test,
            span: span.clone(),
            reached: None,
            anchor: None,
            is_implied: false,
        })
    }

    /// The collection of these members, which several phrases may describe.
    pub fn collection(&mut self, members: Vec<usize>, span: &Span) -> Parsed<usize> {
        let scope = self.scope(members[0], span)?;
        for (at, &member) in members.iter().enumerate() {
            if self.scope(member, span)? != scope || members[..at].contains(&member) {
                return Err(SpecError::new(
                    span,
                    "these must be different names of one `repeat`",
                ));
            }
        }
        let collections = &mut self.spec.collections;
        Ok(collections
            .iter()
            .position(|collection| collection.members == members)
            .unwrap_or_else(|| {
                collections.push(Collection {
                    members,
                    scope,
                    ..Collection::default()
                });
                collections.len() - 1
            }))
    }

    fn add_list(&mut self, phrase: &Phrase, members: Vec<usize>) -> Parsed<()> {
        let (span, first) = (&phrase.span, members[0]);
        let index = self.collection(members, span)?;
        let collection = &mut self.spec.collections[index];
        collection.is_unordered |= phrase.has(Keyword::Unordered);
        if let Some(relation) = order_of(phrase) {
            collection.order = Some((relation, span.clone()));
        }
        if phrase.has(Keyword::Distinct) || phrase.has(Keyword::Permutation) {
            collection.distinct = Some(span.clone());
        }
        if !phrase.has(Keyword::Permutation) {
            return Ok(());
        }
        let (scope, is_one) = (collection.scope, collection.members.len() == 1);
        let is_counted = is_one && self.spec.loops[scope.outer].ending.is_none();
        let rounds = self
            .rounds(first, scope)
            .filter(|_| is_counted && self.spec.variables[first].kind == Kind::Integer);
        let rounds = rounds.ok_or_else(|| {
            SpecError::new(span, "a permutation is one list of integers, with a count")
        })?;
        let low = match self.stated_range(phrase)? {
            Some(range) => {
                if range != (Expr::whole(1), rounds.clone()) {
                    self.require(
                        width(range.clone()).is(Relation::Equal, rounds.clone()),
                        span,
                    )?;
                }
                range.0
            }
            None => self
                .outer_bound(first, false, scope.outer)
                .unwrap_or(Expr::whole(1)),
        };
        let high = rounds.with(Add, low.clone().with(Subtract, Expr::whole(1)));
        self.confine(first, &(low, high), span)
    }

    pub fn stated_range(&mut self, phrase: &Phrase) -> Parsed<Option<(Expr, Expr)>> {
        let Some((low, high)) = &phrase.range else {
            return Ok(None);
        };
        Ok(Some((
            self.number(low, &Context::default())?,
            self.number(high, &Context::default())?,
        )))
    }

    fn confine(&mut self, variable: usize, (low, high): &(Expr, Expr), span: &Span) -> Parsed<()> {
        let value = Expr::Slot(self.spec.variables[variable].value);
        self.require(low.clone().is(Relation::AtMost, value.clone()), span)?;
        self.require(value.is(Relation::AtMost, high.clone()), span)
    }

    fn add_graph(&mut self, phrase: &Phrase, mut members: Vec<usize>) -> Parsed<()> {
        let span = &phrase.span;
        let mut vertices = self.stated_range(phrase)?;
        // `tree(N, u, v)`: the name that comes first in the input counts the vertices.
        if let (3, Some(&count)) = (members.len(), members.iter().min())
            && self.scope(count, span).ok()
                != members
                    .iter()
                    .max()
                    .and_then(|&last| self.scope(last, span).ok())
        {
            members.retain(|&member| member != count);
            vertices = Some((Expr::whole(1), Expr::Slot(self.spec.variables[count].value)));
        }
        let are_integers = members
            .iter()
            .all(|&member| self.spec.variables[member].kind == Kind::Integer);
        let (&[u, v], true) = (&members[..], are_integers) else {
            return Err(SpecError::new(
                span,
                "a graph is given by the two integer ends of its edges",
            )
            .help("write `tree (u, v) on N`; for an array of parents, write `tree P`"));
        };
        let index = self.collection(members, span)?;
        let outer = self.spec.collections[index].scope.outer;
        if let Some(vertices) = &vertices {
            [u, v]
                .into_iter()
                .try_for_each(|end| self.confine(end, vertices, span))?;
        }
        let bound = |is_upper: bool| {
            [u, v]
                .into_iter()
                .find_map(|end| self.outer_bound(end, is_upper, outer))
        };
        let vertices = vertices
            .or_else(|| self.spec.collections[index].vertices.clone())
            .or_else(|| bound(false).zip(bound(true)));
        if vertices.is_none() {
            return Err(
                SpecError::new(span, "this does not say what the vertices are")
                    .help("add `on N` or `on 0..N-1`"),
            );
        }
        let graph = &mut self.spec.collections[index];
        let is_directed = phrase.has(Keyword::Directed) || phrase.has(Keyword::Acyclic);
        (graph.is_graph, graph.vertices) = (true, vertices);
        let if_any = |words: &[Keyword]| {
            words
                .iter()
                .any(|&word| phrase.has(word))
                .then(|| span.clone())
        };
        graph.forest = graph
            .forest
            .take()
            .or(if_any(&[Keyword::Tree, Keyword::Forest]));
        graph.connected = graph
            .connected
            .take()
            .or(if_any(&[Keyword::Tree, Keyword::Connected]));
        graph.acyclic = graph.acyclic.take().or(if_any(&[Keyword::Acyclic]));
        graph.distinct = graph
            .distinct
            .take()
            .or(if_any(&[Keyword::Simple, Keyword::Distinct]));
        graph.is_unordered |= phrase.has(Keyword::Simple) && !is_directed;
        if if_any(&[
            Keyword::Simple,
            Keyword::Tree,
            Keyword::Forest,
            Keyword::Acyclic,
        ])
        .is_some()
        {
            let [u, v] = [u, v].map(|end| Expr::Slot(self.spec.variables[end].value));
            self.require(u.is(Relation::Unequal, v), span)?;
        }
        Ok(())
    }

    /// Takes a constraint on `occurrences(A)`. Returns whether `formula` is one.
    pub fn add_frequency(&mut self, formula: &Formula, span: &Span) -> Parsed<bool> {
        let arguments = formula
            .parts()
            .into_iter()
            .filter_map(|part| match &part.form {
                Form::Call(function, arguments) if function == "occurrences" => Some(arguments),
                _ => None,
            });
        let lists: Vec<Option<usize>> = arguments
            .flatten()
            .map(|list| self.variable_of(list))
            .collect();
        let list = match lists[..] {
            [] => return Ok(false),
            [Some(list), ..] if lists.iter().all(|other| *other == Some(list)) => list,
            _ => {
                return Err(SpecError::new(span, "`occurrences` takes the name of one list")
                    .help("write `occurrences(A) <= 2` for every value, or `count(A = 7) <= 2` for one"));
            }
        };
        let index = self.collection(vec![list], span)?;
        let earlier = self.spec.collections[index].occurrences.take();
        let mut occurrences = earlier.unwrap_or_else(|| Occurrences {
            slot: self.spec.new_slot("occurrences".into(), Interval::NATURAL),
            tests: Vec::new(),
        });
        let context = Context {
            occurrences: Some(Expr::Slot(occurrences.slot)),
            ..Context::default()
        };
        occurrences
            .tests
            .push((self.test(formula, &context)?, span.clone()));
        self.spec.collections[index].occurrences = Some(occurrences);
        Ok(true)
    }

    /// Tells the generator how long a list can be: distinct values run out, and a connected graph
    /// needs edges.
    pub fn imply_counts(&mut self) {
        let mut implied = Vec::new();
        for collection in self
            .spec
            .collections
            .iter()
            .filter(|it| it.parents.is_none())
        {
            let Some(rounds) = self.rounds(collection.members[0], collection.scope) else {
                continue;
            };
            let mut imply = |relation: Relation, bound: Expr, span: &Span| {
                let test = rounds.clone().is(relation, bound);
                implied.push(Rule {
                    test,
                    span: span.clone(),
                    reached: None,
                    anchor: None,
                    is_implied: true,
                });
            };
            let vertices = collection.vertices.clone().map(width);
            let edges_of_tree = vertices
                .clone()
                .map(|count| count.with(Subtract, Expr::whole(1)));
            for (property, relation) in [
                (&collection.connected, Relation::AtLeast),
                (&collection.forest, Relation::AtMost),
            ] {
                if let (Some(span), Some(edges)) = (property, &edges_of_tree) {
                    imply(relation, edges.clone(), span);
                }
            }
            let strict = collection
                .order
                .as_ref()
                .filter(|(order, _)| matches!(order, Relation::Less | Relation::Greater));
            let Some(span) = collection
                .distinct
                .as_ref()
                .or(strict.map(|(_, span)| span))
            else {
                continue;
            };
            let room = match vertices.zip(edges_of_tree) {
                Some((count, others))
                    if collection.is_unordered || collection.acyclic.is_some() =>
                {
                    Some(count.with(Multiply, others).with(Divide, Expr::whole(2)))
                }
                Some((count, others)) => Some(count.with(Multiply, others)),
                None => collection
                    .members
                    .iter()
                    .try_fold(Expr::whole(1), |room, &member| {
                        let bound = |is_upper: bool| {
                            self.outer_bound(member, is_upper, collection.scope.outer)
                        };
                        let range = bound(false)
                            .zip(bound(true))
                            .filter(|_| self.spec.variables[member].kind == Kind::Integer);
                        Some(room.with(Multiply, width(range?)))
                    }),
            };
            room.into_iter()
                .for_each(|room| imply(Relation::AtMost, room, span));
        }
        self.spec.rules.extend(implied);
    }
}

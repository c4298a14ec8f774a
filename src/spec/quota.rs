//! Spreads over a list the values that it must hold, such as the one `S` of a maze. Chance alone
//! would never draw them, or would put them all at its start.

use super::compiled::{Aggregate, Expr, Kind, Spec, Variable};
use super::formula::Relation;
use super::number::{Number, Operator};
use super::sampler::Sampler;
use super::state::State;
use super::value::Value;

/// The bounds that rules put on a count, or on a list's least or greatest value.
struct Quota<'a> {
    aggregate: &'a Aggregate,
    least: Vec<Expr>,
    most: Vec<Expr>,
    /// How many rules they come from.
    rules: usize,
}

/// The quotas of each field.
pub struct Quotas<'a>(Vec<Vec<Quota<'a>>>);

/// The texts in the spec's formulas that a variable can be.
pub fn quoted_values(spec: &Spec, variable: &Variable) -> Vec<Value> {
    let as_value = |text: &String| {
        let mut letters = text.chars();
        let (initial, is_single) = (letters.next()?, letters.as_str().is_empty());
        match &variable.kind {
            Kind::Character(alphabet) if is_single && alphabet.contains(initial) => {
                Some(Value::Character(initial))
            }
            Kind::Word(words) if words.contains(text) => Some(Value::Text(text.clone())),
            Kind::Text { first, rest }
                if first.contains(initial) && letters.all(|letter| rest.contains(letter)) =>
            {
                Some(Value::Text(text.clone()))
            }
            _ => None,
        }
    };
    spec.quoted.iter().filter_map(as_value).collect()
}

impl<'a> Quota<'a> {
    fn of(spec: &Spec, aggregate: &'a Aggregate) -> Self {
        let result = Expr::Slot(aggregate.result);
        let (mut least, mut most) = (Vec::new(), Vec::new());
        let mut rules = 0;
        for rule in &spec.rules {
            let before = least.len() + most.len();
            let pairs = match (&rule.test, rule.test.as_bound()) {
                (_, Some(bound)) => vec![bound],
                (Expr::Compare(Relation::Equal, sides), _) => {
                    vec![(&sides[0], &sides[1], false), (&sides[1], &sides[0], false)]
                }
                _ => continue,
            };
            for (lesser, greater, strictly) in pairs {
                let gap = Expr::whole(strictly.into());
                if *greater == result {
                    least.push(lesser.clone().with(Operator::Add, gap));
                } else if *lesser == result {
                    most.push(greater.clone().with(Operator::Subtract, gap));
                }
            }
            rules += usize::from(least.len() + most.len() > before);
        }
        Self {
            rules,
            aggregate,
            least,
            most,
        }
    }

    fn counts(&self) -> bool {
        let is_test = matches!(
            self.aggregate.term,
            Expr::Compare(..) | Expr::All(_) | Expr::Any(_) | Expr::Not(_) | Expr::Prime(_)
        );
        self.aggregate.operator == Operator::Add && is_test
    }

    fn lower(&self, state: &State) -> Option<Number> {
        self.least
            .iter()
            .filter_map(|bound| state.evaluate(bound))
            .max()
    }

    fn upper(&self, state: &State) -> Option<Number> {
        self.most
            .iter()
            .filter_map(|bound| state.evaluate(bound))
            .min()
    }

    /// How many more values must pass its test.
    fn shortfall(&self, state: &State) -> i128 {
        let so_far = state.numbers[self.aggregate.completed];
        match self.aggregate.operator {
            Operator::Max => self.lower(state).is_some_and(|lower| so_far < lower).into(),
            Operator::Min => self.upper(state).is_some_and(|upper| so_far > upper).into(),
            _ if self.counts() => self
                .lower(state)
                .map_or(0, |lower| (lower - so_far).ceil().max(0)),
            _ => 0,
        }
    }

    fn test(&self, state: &State) -> Option<Expr> {
        let term = self.aggregate.term.clone();
        Some(match self.aggregate.operator {
            Operator::Max => term.is(Relation::AtLeast, Expr::Constant(self.lower(state)?)),
            Operator::Min => term.is(Relation::AtMost, Expr::Constant(self.upper(state)?)),
            _ => term,
        })
    }
}

impl<'a> Quotas<'a> {
    pub fn new(spec: &'a Spec) -> Self {
        let quota = |&index: &usize| Quota::of(spec, &spec.aggregates[index]);
        Self(
            spec.fields
                .iter()
                .map(|field| field.aggregates.iter().map(quota).collect())
                .collect(),
        )
    }

    /// Whether its quotas are all that the writer has to foresee at a field.
    pub fn foresee_all(&self, spec: &Spec, index: usize) -> bool {
        let field = &spec.fields[index];
        let counts = self.0[index].iter().filter(|quota| quota.counts());
        field.lookahead.tests.len()
            == field.rules.len() + counts.map(|quota| quota.rules).sum::<usize>()
    }

    /// The test that the next value should pass. Each round that is left is as likely to be chosen.
    pub fn due(&self, field: usize, state: &State, sampler: &mut Sampler) -> Option<Expr> {
        let mut turn = None;
        for quota in &self.0[field] {
            let shortfall = quota.shortfall(state);
            if shortfall == 0 {
                continue;
            }
            let rounds_left = state.numbers[quota.aggregate.left].floor();
            let turn = turn.get_or_insert_with(|| sampler.between(0, rounds_left));
            if *turn < shortfall {
                return quota.test(state);
            }
            *turn -= shortfall;
        }
        None
    }

    /// Whether a value would use up too early what a count allows.
    pub fn is_premature(
        &self,
        field: usize,
        value: &Value,
        state: &mut State,
        sampler: &mut Sampler,
    ) -> bool {
        self.0[field]
            .iter()
            .filter(|quota| quota.counts())
            .any(|quota| {
                let Some(most) = quota.upper(state) else {
                    return false;
                };
                let aggregate = quota.aggregate;
                let spare =
                    (most - state.numbers[aggregate.completed]).floor() - quota.shortfall(state);
                state.would_pass(aggregate.variable, value, &aggregate.term)
                    && sampler.between(0, state.numbers[aggregate.left].floor()) >= spare
            })
    }
}

//! Formulas as they are written, before their names are known.

use std::cmp::Ordering;

use super::lexer::{Parsed, Span, SpecError, Token};
use super::number::{Number, Operator};
use super::parser::Parser;

const MOST_PAIRS: usize = 200;
const KEYWORDS: &[&str] = &[
    "and", "or", "not", "if", "then", "in", "mod", "times", "lines", "until", "else", "vertices",
    "nodes", "is", "with", "over", "of", "to",
];
pub const FUNCTIONS: &[&str] = &[
    "abs",
    "min",
    "max",
    "len",
    "length",
    "sum",
    "total",
    "count",
    "seen",
    "decimals",
    "gcd",
    "lcm",
    "prime",
    "occurrences",
];

/// A comparison operator.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Relation {
    Less,
    AtMost,
    Equal,
    Unequal,
    AtLeast,
    Greater,
}

impl Relation {
    pub fn holds(self, ordering: Ordering) -> bool {
        match self {
            Self::Less => ordering.is_lt(),
            Self::AtMost => ordering.is_le(),
            Self::Equal => ordering.is_eq(),
            Self::Unequal => ordering.is_ne(),
            Self::AtLeast => ordering.is_ge(),
            Self::Greater => ordering.is_gt(),
        }
    }

    pub fn negated(self) -> Self {
        match self {
            Self::Less => Self::AtLeast,
            Self::AtMost => Self::Greater,
            Self::Equal => Self::Unequal,
            Self::Unequal => Self::Equal,
            Self::AtLeast => Self::Less,
            Self::Greater => Self::AtMost,
        }
    }
}

/// A formula as it is written, with its place in the spec.
#[derive(Clone, Debug)]
pub struct Formula {
    pub form: Form,
    pub span: Span,
}

/// The outermost operation of a formula.
#[derive(Clone, Debug)]
pub enum Form {
    Number(Number),
    Quoted(String),
    /// A name and its subscripts.
    Name(String, Vec<Formula>),
    /// `|x|` is a call of `|`.
    Call(String, Vec<Formula>),
    Arithmetic(Operator, Box<[Formula; 2]>),
    Compare(Relation, Box<[Formula; 2]>),
    All(Vec<Formula>),
    Any(Vec<Formula>),
    Not(Box<Formula>),
}

impl Formula {
    pub fn whole(number: i128, span: &Span) -> Self {
        Self {
            form: Form::Number(Number::Whole(number)),
            span: span.clone(),
        }
    }

    pub fn arithmetic(self, operator: Operator, other: Self) -> Self {
        Self {
            span: self.span_to(&other),
            form: Form::Arithmetic(operator, Box::new([self, other])),
        }
    }

    pub fn compare(self, relation: Relation, other: Self) -> Self {
        Self {
            span: self.span_to(&other),
            form: Form::Compare(relation, Box::new([self, other])),
        }
    }

    fn span_to(&self, other: &Self) -> Span {
        self.span.start.min(other.span.start)..self.span.end.max(other.span.end)
    }

    pub fn children(&self) -> &[Self] {
        match &self.form {
            Form::Number(_) | Form::Quoted(_) => &[],
            Form::Name(_, parts) | Form::Call(_, parts) | Form::All(parts) | Form::Any(parts) => {
                parts
            }
            Form::Arithmetic(_, parts) | Form::Compare(_, parts) => &parts[..],
            Form::Not(part) => std::slice::from_ref(part),
        }
    }

    /// This formula and all within it.
    pub fn parts(&self) -> Vec<&Self> {
        std::iter::once(self)
            .chain(self.children().iter().flat_map(Self::parts))
            .collect()
    }

    /// The name, if that is all there is.
    pub fn bare_name(&self) -> Option<&str> {
        match &self.form {
            Form::Name(name, subscripts) if subscripts.is_empty() => Some(name),
            _ => None,
        }
    }

    fn is_constant(&self) -> bool {
        !self
            .parts()
            .iter()
            .any(|part| matches!(part.form, Form::Name(..)))
    }
}

impl Parser<'_> {
    fn formula(&self, start: &Span, form: Form) -> Formula {
        Formula {
            form,
            span: self.since(start),
        }
    }

    /// A formula with comparisons and logic. With `lists`, `1 <= r, c <= N` speaks of both names.
    pub fn condition(&mut self, lists: bool) -> Parsed<Formula> {
        self.nested(|parser| {
            let start = parser.span();
            let has_if = parser.eat("if");
            let premise = parser.joined(["or", "||"], Form::Any, |parser| {
                parser.joined(["and", "&&"], Form::All, |parser| parser.negation(lists))
            })?;
            if parser.eat("=>") || (has_if && (parser.eat("then") || parser.eat(":"))) {
                let unless = Formula {
                    span: premise.span.clone(),
                    form: Form::Not(Box::new(premise)),
                };
                let consequence = parser.condition(lists)?;
                Ok(parser.formula(&start, Form::Any(vec![unless, consequence])))
            } else if has_if {
                Err(parser.expected("`then`"))
            } else {
                Ok(premise)
            }
        })
    }

    fn joined(
        &mut self,
        joints: [&str; 2],
        form: fn(Vec<Formula>) -> Form,
        part: impl Fn(&mut Self) -> Parsed<Formula>,
    ) -> Parsed<Formula> {
        let start = self.span();
        let mut parts = vec![part(self)?];
        while joints.iter().any(|joint| self.eat(joint)) {
            parts.push(part(self)?);
        }
        Ok(if parts.len() == 1 {
            parts.remove(0)
        } else {
            self.formula(&start, form(parts))
        })
    }

    fn negation(&mut self, lists: bool) -> Parsed<Formula> {
        let start = self.span();
        if self.eat("not") || self.eat("!") {
            let denied = self.nested(|parser| parser.negation(lists))?;
            return Ok(self.formula(&start, Form::Not(Box::new(denied))));
        }
        self.chain(lists)
    }

    fn relation(&self) -> Option<Relation> {
        use Relation::*;
        let signs = [
            ("<", Less),
            ("<=", AtMost),
            ("=", Equal),
            ("!=", Unequal),
            (">=", AtLeast),
            (">", Greater),
        ];
        signs
            .into_iter()
            .find(|(sign, _)| self.sees(sign))
            .map(|(_, relation)| relation)
    }

    pub fn list(
        &mut self,
        many: bool,
        item: impl Fn(&mut Self) -> Parsed<Formula>,
    ) -> Parsed<Vec<Formula>> {
        let mut items = vec![item(self)?];
        while many && self.eat(",") {
            items.push(item(self)?);
        }
        Ok(items)
    }

    fn chain(&mut self, lists: bool) -> Parsed<Formula> {
        let start = self.span();
        let mut left = self.list(lists, Self::sum)?;
        if self.sees("in") || (self.sees("not") && *self.ahead(1) == Token::Name("in".into())) {
            return self.membership(&start, &left);
        }
        let mut pairs = Vec::new();
        while let Some(relation) = self.relation() {
            self.advance();
            let mut right = self.list(lists, Self::sum)?;
            // In `1 <= N <= 9, 1 <= M <= 9` the comma starts another chain.
            let goes_on = right.len() > 1 && self.relation().is_some();
            let is_two = goes_on
                && (relation == Relation::Unequal || right.iter().any(Formula::is_constant));
            let next = if is_two {
                right.split_off(1)
            } else {
                right.clone()
            };
            if pairs.len() + left.len() * right.len() > MOST_PAIRS {
                return Err(SpecError::new(
                    &self.since(&start),
                    format!("this makes over {MOST_PAIRS} comparisons"),
                ));
            }
            for a in &left {
                pairs.extend(right.iter().map(|b| a.clone().compare(relation, b.clone())));
            }
            left = next;
        }
        match (pairs.len(), left.len()) {
            (0, 1) => Ok(left.remove(0)),
            (0, _) => Err(self.expected("a comparison such as `<=`")),
            (1, _) => Ok(pairs.remove(0)),
            _ => Ok(self.formula(&start, Form::All(pairs))),
        }
    }

    /// `in {1, 2}`, `in 1..N` or `in [1, N]`
    fn membership(&mut self, start: &Span, members: &[Formula]) -> Parsed<Formula> {
        let denied = self.eat("not");
        self.advance();
        let mut tests = Vec::new();
        if self.eat("{") {
            let options = self.list(true, Self::sum)?;
            self.expect("}")?;
            for member in members {
                let equal = options
                    .iter()
                    .map(|option| member.clone().compare(Relation::Equal, option.clone()));
                tests.push(self.formula(start, Form::Any(equal.collect())));
            }
        } else {
            let bracketed = self.eat("[");
            let low = self.sum()?;
            if !(self.eat("..") || self.eat("...") || (bracketed && self.eat(","))) {
                return Err(self
                    .expected("`..`")
                    .help("write a range as `1..N` and a set as `{1, 2, 3}`"));
            }
            let high = self.sum()?;
            if bracketed {
                self.expect("]")?;
            }
            for member in members {
                let above = low.clone().compare(Relation::AtMost, member.clone());
                let below = member.clone().compare(Relation::AtMost, high.clone());
                tests.push(self.formula(start, Form::All(vec![above, below])));
            }
        }
        let deny = |test: Formula| {
            if denied {
                self.formula(start, Form::Not(Box::new(test)))
            } else {
                test
            }
        };
        Ok(self.formula(start, Form::All(tests.into_iter().map(deny).collect())))
    }

    /// A formula of numbers alone.
    pub fn sum(&mut self) -> Parsed<Formula> {
        let mut sum = self.product()?;
        loop {
            let operator = match () {
                () if self.eat("+") => Operator::Add,
                () if self.eat("-") => Operator::Subtract,
                () => return Ok(sum),
            };
            sum = sum.arithmetic(operator, self.product()?);
        }
    }

    fn product(&mut self) -> Parsed<Formula> {
        let mut product = self.power()?;
        loop {
            let is_factor = self.sees("(")
                || matches!(self.peek(), Token::Name(name) if !KEYWORDS.contains(&&**name));
            let operator = match () {
                () if self.eat("*") || (is_factor && self.touches()) => Operator::Multiply,
                () if self.eat("/") => Operator::Divide,
                () if self.eat("%") || self.eat("mod") => Operator::Remainder,
                () => return Ok(product),
            };
            product = product.arithmetic(operator, self.power()?);
        }
    }

    fn power(&mut self) -> Parsed<Formula> {
        self.nested(|parser| {
            let start = parser.span();
            if parser.eat("-") {
                return Ok(
                    Formula::whole(0, &start).arithmetic(Operator::Subtract, parser.power()?)
                );
            }
            let base = parser.atom()?;
            Ok(if parser.eat("^") {
                base.arithmetic(Operator::Power, parser.power()?)
            } else {
                base
            })
        })
    }

    fn atom(&mut self) -> Parsed<Formula> {
        let (start, token) = (self.span(), self.peek().clone());
        if !matches!(
            token,
            Token::Number(_) | Token::Quoted(_) | Token::Name(_) | Token::Sign("(" | "|" | "{")
        ) {
            return Err(self.expected("a number or a name"));
        }
        self.advance();
        let form = match token {
            Token::Number(number) => Form::Number(number),
            Token::Quoted(text) => Form::Quoted(text),
            Token::Name(name) if FUNCTIONS.contains(&name.as_str()) && self.eat("(") => {
                let arguments = self.list(true, |parser| parser.condition(false))?;
                self.expect(")")?;
                Form::Call(name, arguments)
            }
            Token::Name(name) if FUNCTIONS.contains(&name.as_str()) && self.eat("of") => {
                Form::Call(name, vec![self.nested(Self::product)?])
            }
            Token::Name(name) => {
                let mut subscripts = Vec::new();
                while self.eat("[") {
                    subscripts.extend(self.list(true, Self::sum)?);
                    self.expect("]")?;
                }
                Form::Name(name, subscripts)
            }
            Token::Sign("|") => {
                let inner = self.sum()?;
                self.expect("|")?;
                Form::Call("|".into(), vec![inner])
            }
            opener => {
                let inner = self.condition(false)?;
                self.expect(if opener == Token::Sign("{") { "}" } else { ")" })?;
                inner.form
            }
        };
        Ok(self.formula(&start, form))
    }
}

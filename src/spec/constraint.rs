//! The part of a spec below `---`, as it is written. A line is a formula, or a phrase that
//! describes some names.
//!
//! The words of a phrase may come in any order, so `sorted A`, `sorted(A)` and `A is sorted` are
//! the same.

use super::alphabet::Alphabet;
use super::formula::{Form, Formula, Relation};
use super::lexer::{Parsed, Span, SpecError, Token};
use super::number::{Number, Operator};
use super::parser::Parser;
use super::pattern::Pattern;
use super::vocabulary::{ALPHABETS, FILLERS, KEYWORDS, Keyword, alphabet_named, keyword_named};
use crate::model::text::nearest;

/// One line below `---`.
#[derive(Debug)]
pub enum Constraint {
    Formula(Formula),
    Phrase(Box<Phrase>),
}

/// A constraint in words, such as `A is sorted` or `tree (u, v) on N`.
#[derive(Debug, Default)]
pub struct Phrase {
    pub span: Span,
    pub keywords: Vec<Keyword>,
    pub subjects: Vec<Formula>,
    /// The subjects stood in brackets, and are meant together.
    pub is_tuple: bool,
    /// An alphabet, or those of the first letter and of the rest.
    pub alphabets: Vec<Alphabet>,
    /// The alphabet came after `in`, which alone speaks of one character.
    pub is_member: bool,
    pub words: Vec<String>,
    pub pattern: Option<Pattern>,
    /// The vertices of a graph, or the values of a permutation.
    pub range: Option<(Formula, Formula)>,
    /// What the phrase says of lengths, decimal places and parity.
    pub formulas: Vec<Formula>,
}

impl Phrase {
    pub fn has(&self, wanted: Keyword) -> bool {
        self.keywords.contains(&wanted)
    }

    /// Whether it speaks of a permutation or a graph, whose values or vertices may follow.
    fn can_take_range(&self) -> bool {
        use Keyword::{Acyclic, Connected, Forest, Graph, Parents, Permutation, Simple, Tree};
        let with_range = [
            Permutation,
            Graph,
            Tree,
            Forest,
            Connected,
            Simple,
            Acyclic,
            Parents,
        ];
        !self.subjects.is_empty() && with_range.into_iter().any(|keyword| self.has(keyword))
    }

    fn add_parity(&mut self, span: &Span) {
        for (parity, remainder) in [(Keyword::Even, 0), (Keyword::Odd, 1)] {
            for subject in self
                .subjects
                .iter()
                .filter(|_| self.keywords.contains(&parity))
            {
                let modulo_two = subject
                    .clone()
                    .arithmetic(Operator::Remainder, Formula::whole(2, span));
                self.formulas
                    .push(modulo_two.compare(Relation::Equal, Formula::whole(remainder, span)));
            }
        }
    }

    fn add_divisibility(&mut self) -> Parsed<()> {
        let call = |function: &str, arguments: &[Formula]| Formula {
            form: Form::Call(function.into(), arguments.to_vec()),
            span: self.span.clone(),
        };
        if self.has(Keyword::Prime) {
            self.formulas.extend(
                self.subjects
                    .chunks(1)
                    .map(|subject| call("prime", subject)),
            );
        }
        if self.has(Keyword::Coprime) {
            if self.subjects.len() != 2 {
                return Err(SpecError::new(&self.span, "`coprime` speaks of two values")
                    .help("write `gcd(A) = 1` for a whole list, or `gcd(A[i], A[j]) = 1 or i = j` for each pair"));
            }
            let one = Formula::whole(1, &self.span);
            self.formulas
                .push(call("gcd", &self.subjects).compare(Relation::Equal, one));
        }
        Ok(())
    }

    /// A phrase must name a value, and say something about it.
    fn check_complete(&self) -> Parsed<()> {
        let says_nothing = self.keywords.is_empty()
            && self.alphabets.is_empty()
            && self.words.is_empty()
            && self.formulas.is_empty();
        let lack = if says_nothing {
            "says nothing about its names"
        } else if self.subjects.is_empty() {
            "names no value of the layout"
        } else {
            return Ok(());
        };
        Err(
            SpecError::new(&self.span, format!("this constraint {lack}")).help(
                "write it like `1 <= N <= 100`, `distinct A`, `tree (u, v)` or `S over [a-z]`",
            ),
        )
    }

    fn measure(&mut self, function: &str, low: Option<Formula>, high: Option<Formula>) {
        for subject in &self.subjects {
            let measured = Formula {
                form: Form::Call(function.into(), vec![subject.clone()]),
                span: subject.span.clone(),
            };
            self.formulas.extend(
                low.clone()
                    .map(|low| low.compare(Relation::AtMost, measured.clone())),
            );
            self.formulas.extend(
                high.clone()
                    .map(|high| measured.compare(Relation::AtMost, high)),
            );
        }
    }
}

/// The word after the 2 of `2 places`.
fn is_unit_of_places(token: &Token) -> bool {
    matches!(token, Token::Name(unit) if ["decimal", "decimals", "places", "digits"].contains(&unit.as_str()))
}

impl Parser<'_> {
    /// `is_name` tells the layout's names, which win over the words of phrases.
    pub fn constraints(&mut self, is_name: &dyn Fn(&str) -> bool) -> Parsed<Vec<Constraint>> {
        let mut constraints = Vec::new();
        loop {
            match self.peek() {
                Token::End => return Ok(constraints),
                Token::Newline | Token::Divider => self.advance(),
                _ if self.is_phrase(is_name) => {
                    constraints.push(Constraint::Phrase(Box::new(self.phrase(is_name)?)))
                }
                _ => {
                    constraints.push(Constraint::Formula(self.condition(true)?));
                    if *self.peek() != Token::Newline {
                        return Err(self
                            .expected("the end of the line")
                            .help("write one constraint a line"));
                    }
                }
            }
        }
    }

    fn is_phrase(&self, is_name: &dyn Fn(&str) -> bool) -> bool {
        let line: Vec<&Token> = self.line().collect();
        let compares = line
            .iter()
            .any(|token| matches!(token, Token::Sign("<" | "<=" | "=" | "!=" | ">=" | ">")));
        let has_word = |wanted: &[&str]| {
            line.iter()
                .any(|t| matches!(t, Token::Name(word) if wanted.contains(&&**word)))
        };
        let has_text = line.iter().any(|token| {
            matches!(
                token,
                Token::Class(_) | Token::Quoted(_) | Token::Pattern(_)
            )
        });
        let describes = |token: &&Token| matches!(token, Token::Name(word) if !is_name(word) && keyword_named(word).is_some());
        let is_call = self.sees("prime") && *self.ahead(1) == Token::Sign("(");
        !compares
            && !is_call
            && !has_word(&["if", "not", "or"])
            && (has_text || !has_word(&["in"]) || line.iter().any(describes))
    }

    fn phrase(&mut self, is_name: &dyn Fn(&str) -> bool) -> Parsed<Phrase> {
        let (start, mut phrase) = (self.span(), Phrase::default());
        let (mut previous, mut length, mut places) = (String::new(), (None, None), None);
        while *self.peek() != Token::Newline {
            let (span, token) = (self.span(), self.peek().clone());
            let word = if let Token::Name(word) = &token {
                word.as_str()
            } else {
                ""
            };
            let is_article =
                matches!(word, "a" | "an") && matches!(&*previous, "is" | "are" | "form" | "forms");
            let starts_range = phrase.can_take_range()
                && matches!(
                    &*previous,
                    "on" | "of" | "over" | "with" | "vertices" | "nodes"
                );
            match &token {
                _ if starts_range && (is_name(word) || matches!(token, Token::Number(_))) => {
                    let (low, high) = self.range()?;
                    phrase.range = Some((low.unwrap_or_else(|| Formula::whole(1, &span)), high));
                }
                Token::Name(_) if is_name(word) && !is_article => {
                    phrase.subjects.push(self.subject(word)?)
                }
                Token::Name(_) if word == "length" => {
                    self.advance();
                    let at_most = self.eat("at") && self.eat("most");
                    let (low, high) = self.range()?;
                    length = (low.or_else(|| (!at_most).then(|| high.clone())), Some(high));
                }
                Token::Name(_) => self.describing_word(word, &mut phrase)?,
                Token::Number(Number::Whole(count)) if is_unit_of_places(self.ahead(1)) => {
                    places = Some(Formula::whole(*count, &span));
                    while matches!(self.peek(), Token::Number(_) | Token::Name(_)) {
                        self.advance();
                    }
                }
                Token::Class(letters) | Token::Quoted(letters) => {
                    phrase
                        .alphabets
                        .push(Alphabet::parse(letters).map_err(|why| SpecError::new(&span, why))?);
                    phrase.is_member = previous == "in"
                        || (previous == "matches" && matches!(token, Token::Class(_)));
                    self.advance();
                    if let Some(repeats) = self.quantifier(phrase.alphabets.len() > 1)? {
                        phrase.keywords.push(Keyword::String);
                        length = repeats;
                    }
                }
                Token::Pattern(written) => {
                    let pattern = Pattern::parse(written).map_err(|why| {
                        SpecError::new(&span, why).help(
                            "write a regular expression such as `[0-9]{2}:[0-9]{2}`, with `\\` before a sign \
                             that stands for itself; bound its length by a name with `len(S) <= N`",
                        )
                    })?;
                    let bound = |letters: usize| Formula::whole(letters as i128, &span);
                    let (shortest, longest) = pattern.lengths();
                    length = (Some(bound(shortest)), longest.map(bound));
                    phrase.keywords.push(Keyword::String);
                    phrase.pattern = Some(pattern);
                    self.advance();
                }
                Token::Sign("{") if matches!(self.ahead(1), Token::Quoted(_)) => {
                    phrase.words = self.word_set()?
                }
                Token::Sign(sign @ ("(" | "{" | ")" | "}" | "," | ":" | "..")) => {
                    phrase.is_tuple |= matches!(*sign, "(" | "{");
                    phrase
                        .keywords
                        .extend((*sign == "{").then_some(Keyword::Unordered));
                    self.advance();
                }
                _ => {
                    return Err(
                        self.expected("a comparison such as `<=`, or a word such as `distinct`")
                    );
                }
            }
            previous = word.to_owned();
        }
        phrase.span = self.since(&start);
        phrase.measure("len", length.0, length.1);
        phrase.measure(
            "decimals",
            places.clone().filter(|_| phrase.has(Keyword::Exactly)),
            places,
        );
        phrase.add_parity(&start);
        phrase.add_divisibility()?;
        phrase.check_complete()?;
        Ok(phrase)
    }

    /// A name; subscripts such as those of `A[i]` add nothing to a phrase.
    fn subject(&mut self, name: &str) -> Parsed<Formula> {
        let span = self.span();
        self.advance();
        while self.eat("[") {
            self.advance();
            self.expect("]")?;
        }
        Ok(Formula {
            form: Form::Name(name.into(), Vec::new()),
            span,
        })
    }

    fn describing_word(&mut self, word: &str, phrase: &mut Phrase) -> Parsed<()> {
        let (span, mut word) = (self.span(), word.to_owned());
        self.advance();
        if let (true, Token::Sign("-"), Token::Name(rest)) =
            (word == "non", self.peek(), self.ahead(1))
        {
            word += rest;
            self.advance();
            self.advance();
        }
        if let Some(named) =
            keyword_named(&word).or((word == "decimals").then_some(Keyword::Decimal))
        {
            phrase.keywords.push(named);
        } else if let Some(letters) = alphabet_named(&word) {
            // In `lowercase letters` the second word adds nothing.
            if phrase.alphabets.is_empty() {
                phrase.alphabets.extend(Alphabet::parse(letters));
            } else if !["letters", "digits"].contains(&word.as_str())
                || self.text[..span.start].ends_with("and ")
            {
                return Err(SpecError::new(&span, "this is a second alphabet")
                    .help("write one, such as `[a-z0-9]`"));
            }
        } else if !FILLERS.contains(&word.as_str()) {
            let known = KEYWORDS
                .iter()
                .flat_map(|(_, spellings)| spellings.iter().copied());
            let help = match nearest(&word, known.chain(ALPHABETS.iter().map(|(name, _)| *name))) {
                Some(near) => format!("did you mean `{near}`?"),
                None => "a validator program can check what a spec cannot say".into(),
            };
            return Err(SpecError::new(
                &span,
                format!("`{word}` is no name of the layout and no known word"),
            )
            .help(help));
        }
        Ok(())
    }

    /// `N` or `0..N-1`
    fn range(&mut self) -> Parsed<(Option<Formula>, Formula)> {
        let first = self.sum()?;
        Ok(if self.eat("..") || self.eat("to") {
            (Some(first), self.sum()?)
        } else {
            (None, first)
        })
    }

    /// The lengths that `+`, `*`, `{N}` or `{1,9}` allow. They count a first letter that has an
    /// alphabet of its own.
    fn quantifier(
        &mut self,
        has_first: bool,
    ) -> Parsed<Option<(Option<Formula>, Option<Formula>)>> {
        let span = self.span();
        let (low, high) = if self.sees("+") || self.sees("*") {
            let least = Formula::whole(self.sees("+").into(), &span);
            self.advance();
            (least, None)
        } else if self.eat("{") {
            let low = self.sum()?;
            let high = if self.eat(",") {
                self.sum()?
            } else {
                low.clone()
            };
            self.expect("}")?;
            (low, Some(high))
        } else {
            return Ok(None);
        };
        let with_first = |n: Formula| {
            if has_first {
                n.arithmetic(Operator::Add, Formula::whole(1, &span))
            } else {
                n
            }
        };
        Ok(Some((Some(with_first(low)), high.map(with_first))))
    }

    fn word_set(&mut self) -> Parsed<Vec<String>> {
        self.advance();
        let mut words = Vec::new();
        while !self.eat("}") {
            match self.peek() {
                Token::Quoted(word) if !word.is_empty() && !word.contains(char::is_whitespace) => {
                    words.push(word.clone())
                }
                _ => return Err(self.expected("a word in quotes, without blanks")),
            }
            self.advance();
            self.eat(",");
        }
        Ok(words)
    }
}

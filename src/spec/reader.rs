//! The validator: reads an input against a spec in one pass, keeping only what the constraints look
//! back at.

use std::io::Read;

use super::compiled::{Arm, Item, Kind, Spec};
use super::explain::{self, shortened};
use super::layout::Ending;
use super::number::Number;
use super::spelling::number;
use super::state::State;
use super::stream::{FormatIssue, InputStream};
use super::validation::{BrokenConstraint, Validation, Violation};
use super::value::{Node, TextCode, Value};

/// How much of a string is kept for messages and for ordering.
const KEPT_OF_A_STRING: usize = 1 << 16;
/// Rounds that read nothing cost no input, so a huge count of them must not cost endless time.
const MOST_EMPTY_ROUNDS: usize = 1_000_000;

type Checked<T> = Result<T, Violation>;

struct Reader<'a> {
    spec: &'a Spec,
    input: InputStream<'a>,
    state: State<'a>,
    keeps_nodes: bool,
    starts_line: bool,
    /// The line and column of the latest value.
    place: (usize, usize),
    has_run_out: bool,
    empty_rounds: usize,
}

/// The nodes are empty unless it `keeps_nodes`.
pub fn read<'a>(
    spec: &'a Spec,
    stream: &'a mut dyn Read,
    keeps_nodes: bool,
) -> std::io::Result<(Validation, Vec<Node>)> {
    let (input, state) = (InputStream::new(stream), State::new(spec));
    let mut reader = Reader {
        spec,
        input,
        state,
        keeps_nodes,
        starts_line: true,
        place: (1, 1),
        has_run_out: false,
        empty_rounds: 0,
    };
    let outcome = reader
        .block(&spec.body)
        .and_then(|nodes| reader.finish().map(|()| nodes));
    let (format_issues, reached) = (reader.input.format_issues, reader.state.reached);
    match (reader.input.failure, outcome) {
        (Some(failure), _) => Err(failure),
        (None, Ok(nodes)) => Ok((
            Validation {
                violation: None,
                format_issues,
                reached,
            },
            nodes,
        )),
        (None, Err(violation)) => Ok((
            Validation {
                violation: Some(violation),
                format_issues,
                reached,
            },
            Vec::new(),
        )),
    }
}

impl<'a> Reader<'a> {
    fn block(&mut self, items: &'a [Item]) -> Checked<Vec<Node>> {
        let mut nodes = Vec::new();
        for item in items {
            let node = match item {
                Item::EndLine => {
                    self.end_line()?;
                    continue;
                }
                Item::Field(field) => Node::Value {
                    field: *field,
                    value: self.field(*field)?,
                },
                Item::Loop(index) => Node::Rows {
                    of: *index,
                    rows: self.rounds(*index)?,
                },
                Item::Choice(arms) => {
                    let index = self.choose(arms)?;
                    Node::Arm {
                        index,
                        nodes: self.block(&arms[index].body)?,
                    }
                }
            };
            if self.keeps_nodes {
                nodes.push(node);
            }
        }
        Ok(nodes)
    }

    fn here(&self, message: String) -> Violation {
        Violation {
            line: self.input.line,
            column: self.input.column,
            message,
        }
    }

    fn found(&mut self) -> String {
        match self.input.peek() {
            _ if self.input.ends_file() => "the end of the file".into(),
            _ if self.input.ends_line() => if self.starts_line {
                "an empty line"
            } else {
                "the end of the line"
            }
            .into(),
            Some(' ') => "an extra blank".into(),
            Some('\t') => "a tab".into(),
            _ => format!("`{}`", shortened(self.input.word())),
        }
    }

    fn expected(&mut self, what: &str, remark: &str) -> Violation {
        let found = self.found();
        self.here(format!("expected {what}, found {found}{remark}"))
    }

    fn missing(&mut self, field: usize, kind: &str, remark: &str) -> Violation {
        let variable = self.spec.variable_at(field);
        let mut what = if variable.is_literal() {
            format!("`{}`", variable.name.trim_matches('"'))
        } else {
            self.name(field) + kind
        };
        if let Some((number, count)) = self
            .state
            .rounds
            .last()
            .and_then(|round| Some((round.number, round.count?)))
        {
            what += &format!(
                " ({} {number} of {count})",
                if variable.dimensions > 0 {
                    "value"
                } else {
                    "round"
                }
            );
        }
        self.expected(&what, remark)
    }

    fn field(&mut self, field: usize) -> Checked<Value> {
        let variable = self.spec.variable_at(field);
        let is_text = matches!(variable.kind, Kind::Text { .. });
        if !self.starts_line && !self.state.is_joined(field) {
            match self.input.peek() {
                _ if is_text && self.input.ends_line() => {}
                Some(' ') => self.input.take(' '),
                _ => return Err(self.missing(field, "", "")),
            }
        }
        self.place = (self.input.line, self.input.column);
        let mut numbers = None;
        let value = match &variable.kind {
            Kind::Integer | Kind::Decimal => {
                let is_decimal = variable.kind == Kind::Decimal;
                let (units, places) = number(self.input.word(), is_decimal).map_err(|remark| {
                    self.missing(
                        field,
                        if is_decimal {
                            ", a decimal"
                        } else {
                            ", an integer"
                        },
                        remark,
                    )
                })?;
                self.input.take_word();
                if is_decimal {
                    Value::Decimal { units, places }
                } else {
                    Value::Integer(units)
                }
            }
            Kind::Word(words) => {
                let word = self.input.word();
                let Some(word) = words.iter().find(|known| *known == word) else {
                    return Err(self.missing(field, &format!(", one of {}", words.join(", ")), ""));
                };
                self.input.take_word();
                Value::Text(word.clone())
            }
            Kind::Character(alphabet) => match self.input.peek() {
                Some(letter) if alphabet.contains(letter) && letter != '\n' => {
                    self.input.take(letter);
                    Value::Character(letter)
                }
                _ => return Err(self.missing(field, &format!(", a character of {alphabet}"), "")),
            },
            Kind::Text { .. } => {
                let (text, code) = self.text(field)?;
                numbers = Some((code.number(), code.length));
                Value::Text(text)
            }
        };
        self.starts_line = false;
        let numbers = numbers.unwrap_or_else(|| value.numbers());
        let offered = self.state.offer(field, &value, numbers);
        offered.map_err(|broken| self.explain(broken, Some((field, &value))))?;
        Ok(value)
    }

    fn text(&mut self, field: usize) -> Checked<(String, TextCode)> {
        let variable = self.spec.variable_at(field);
        let (mut text, mut code) = (String::new(), TextCode::default());
        let Kind::Text { first, rest } = &variable.kind else {
            return Ok((text, code));
        };
        while let Some(letter) = self.input.peek() {
            let alphabet = if code.length == 0 { first } else { rest };
            if letter == '\n'
                || (matches!(letter, ' ' | '\t')
                    && (!alphabet.contains(letter) || self.input.ends_line()))
            {
                break;
            } else if !alphabet.contains(letter) {
                return Err(self.here(format!(
                    "`{letter}` in {} is not a character of {alphabet}",
                    self.name(field)
                )));
            }
            self.input.take(letter);
            code.push(letter);
            if self.keeps_nodes || !variable.patterns.is_empty() || text.len() < KEPT_OF_A_STRING {
                text.push(letter);
            }
        }
        let may_be_empty =
            self.spec.slots[variable.measure].range.low == Number::ZERO && self.input.ends_line();
        if text.is_empty() && !may_be_empty {
            Err(self.missing(field, ", a string", ""))
        } else {
            Ok((text, code))
        }
    }

    /// `latest` is the value just read, with its field.
    fn explain(&self, broken: BrokenConstraint, latest: Option<(usize, &Value)>) -> Violation {
        Violation {
            line: self.place.0,
            column: self.place.1,
            message: explain::breach(self.spec, &self.state, broken, latest),
        }
    }

    fn name(&self, field: usize) -> String {
        explain::name(self.spec, &self.state, field)
    }

    fn skip_blanks(&mut self) -> bool {
        let column = self.input.column;
        while let Some(blank @ (' ' | '\t')) = self.input.peek() {
            self.input.take(blank);
        }
        self.input.column > column
    }

    fn end_line(&mut self) -> Checked<()> {
        let had_blanks = self.skip_blanks();
        if !self.input.ends_line() {
            return Err(self.expected(
                if self.starts_line {
                    "an empty line"
                } else {
                    "the end of the line"
                },
                "",
            ));
        } else if had_blanks {
            self.input.note(FormatIssue::TrailingBlanks);
        }
        match self.input.peek() {
            Some(newline) => self.input.take(newline),
            None if self.has_run_out && self.input.column == 1 => {
                return Err(self.expected("another line", ""));
            }
            None => {
                self.has_run_out |= self.input.column == 1;
                self.input.column = 1;
                self.input.note(FormatIssue::NoLastNewline);
            }
        }
        self.starts_line = true;
        Ok(())
    }

    fn finish(&mut self) -> Checked<()> {
        while let Some(blank @ (' ' | '\t' | '\n')) = self.input.peek() {
            self.input.note(FormatIssue::BlankLinesAtEnd);
            self.input.take(blank);
        }
        if self.input.peek().is_some() {
            Err(self.expected("the end of the file", ""))
        } else {
            Ok(())
        }
    }

    fn rounds(&mut self, index: usize) -> Checked<Vec<Vec<Node>>> {
        let repeat = &self.spec.loops[index];
        let count = match (
            &repeat.ending,
            self.state.evaluate(&repeat.count).map(Number::floor),
        ) {
            (Some(_), _) => None,
            (None, Some(count @ 0..)) => Some(usize::try_from(count).unwrap_or(usize::MAX)),
            (None, count) => {
                let count = count.map_or("undefined".into(), |count| count.to_string());
                let message = format!(
                    "the count of `{}` is {count}",
                    &self.spec.text[repeat.span.clone()]
                );
                return Err(Violation {
                    line: self.place.0,
                    column: self.place.1,
                    message,
                });
            }
        };
        self.state.start_loop(index, count);
        let (mut rows, mut done) = (Vec::new(), 0);
        while Some(done) != count
            && !repeat
                .ending
                .as_ref()
                .map_or(Ok(false), |ending| self.ends(ending))?
        {
            let before = (self.input.line, self.input.column);
            done += 1;
            self.state.start_round(index, done);
            let row = self.block(&repeat.body)?;
            self.state.end_round(index);
            rows.extend(self.keeps_nodes.then_some(row));
            self.empty_rounds += usize::from(before == (self.input.line, self.input.column));
            if self.empty_rounds > MOST_EMPTY_ROUNDS {
                return Err(self.here(format!(
                    "more than {MOST_EMPTY_ROUNDS} rounds of a list hold nothing"
                )));
            }
        }
        self.state
            .end_loop(index)
            .map_err(|broken| self.explain(broken, None))?;
        Ok(rows)
    }

    fn ends(&mut self, ending: &Ending) -> Checked<bool> {
        let (words, own_line) = match ending {
            Ending::File => return Ok(self.input.ends_file()),
            Ending::Line => return Ok(self.input.ends_line()),
            Ending::Sentinel { words, own_line } => (words, *own_line),
        };
        if !self.input.goes_on_with(words, own_line) {
            let is_over = if own_line {
                self.input.ends_file()
            } else {
                self.input.ends_line()
            };
            return if is_over {
                Err(self.expected(&format!("`{}` to end the list", words.join(" ")), ""))
            } else {
                Ok(false)
            };
        }
        for word in words {
            if !self.starts_line && self.input.peek() == Some(' ') {
                self.input.take(' ');
            }
            if self.input.word() != word {
                return Err(self.expected(&format!("`{word}`"), ""));
            }
            self.input.take_word();
            self.starts_line = false;
        }
        if own_line {
            self.end_line()?;
        }
        Ok(true)
    }

    fn choose(&mut self, arms: &[Arm]) -> Checked<usize> {
        if let Some(index) = self.state.decided_arm(arms) {
            return Ok(index);
        }
        let fitting =
            (0..arms.len()).filter(|&index| self.input.goes_on_with(&arms[index].words, false));
        fitting
            .max_by_key(|&index| arms[index].words.len())
            .ok_or_else(|| {
                let words: Vec<String> = arms
                    .iter()
                    .map(|arm| format!("`{}`", arm.words.join(" ")))
                    .collect();
                if !self.starts_line {
                    self.skip_blanks();
                }
                self.expected(&format!("one of {}", words.join(", ")), "")
            })
    }
}

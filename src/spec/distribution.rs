//! The generator's choices: which value, length, count or alternative to try next within what is
//! legal.

use super::alphabet::Alphabet;
use super::compiled::{Expr, Field, Kind, Lookahead, Slot, Spec, Variable};
use super::narrow::Narrower;
use super::number::{Interval, Number, Operator};
use super::sampler::{Sampler, Scale, Shape, Style};
use super::state::State;
use super::value::Value;

/// The most values and letters of a generated input.
pub const MOST_VALUES: usize = 20_000_000;
/// What stands in for a bound that the spec does not give.
const USUAL_MAGNITUDE: i128 = 1_000_000_000;
const USUAL_SIZE: i128 = 1000;
/// After this many refused values, a variable is drawn uniformly.
const FAILURES_IN_STYLE: usize = 3;
/// A larger favourite is not taken for a count, so that the input stays small.
const LARGEST_FAVOURITE_SIZE: i128 = 100;

/// What a variable's value and its length or decimal places can be.
#[derive(Clone, Copy)]
pub struct Domain {
    pub value: Interval,
    pub measure: Interval,
}

impl Domain {
    pub const ANY: Self = Self {
        value: Interval::ALL,
        measure: Interval::NATURAL,
    };

    /// `None` if no value of the variable leaves the lookahead's tests possible.
    pub fn of(
        spec: &Spec,
        state: &State,
        variable: &Variable,
        lookahead: &Lookahead,
    ) -> Option<Self> {
        let mut narrower = Narrower::new(spec, Some(state));
        narrower.narrow(lookahead, &[]).then(|| Self {
            value: narrower.slot(variable.value),
            measure: narrower.slot(variable.measure),
        })
    }
}

/// The ends of a range in units of 10^-`places`.
pub fn ends(range: Interval, places: u32) -> (i128, i128) {
    let scaled = |number: Number| number * Number::Whole(10i128.pow(places));
    let usual = scaled(Number::Whole(USUAL_MAGNITUDE)).floor();
    let (low, high) = (scaled(range.low).ceil(), scaled(range.high).floor());
    match (range.low.is_infinite(), range.high.is_infinite()) {
        (true, true) => (-usual, usual),
        (true, false) => (high.min(0) - usual, high),
        (false, true) => (low, low.max(0) + usual),
        (false, false) => (low, high.max(low)),
    }
}

/// How the values of one generated input are chosen: its scale, and a style for each slot.
pub struct Distribution<'a> {
    spec: &'a Spec,
    pub sampler: Sampler,
    scale: Scale,
    pub shape: Option<Shape>,
    /// The most that one size may be, which falls when inputs come out too long.
    size_cap: i128,
    styles: Vec<Style>,
    /// The last string drawn, which the next may echo.
    last_text: Vec<char>,
}

impl<'a> Distribution<'a> {
    pub fn new(spec: &'a Spec, mut sampler: Sampler, scale: Scale, size_cap: i128) -> Self {
        let (shared, is_shared) = (Style::choose(&mut sampler, scale), sampler.one_in(4));
        let mut styles: Vec<Style> = spec
            .slots
            .iter()
            .map(|_| {
                if is_shared {
                    shared
                } else {
                    Style::choose(&mut sampler, scale)
                }
            })
            .collect();
        for &(slot, is_highest) in &spec.extremes {
            styles[slot] = if is_highest {
                Style::Highest(0)
            } else {
                Style::Lowest(0)
            };
        }
        Self {
            spec,
            sampler,
            scale,
            shape: None,
            size_cap,
            styles,
            last_text: Vec::new(),
        }
    }

    /// Puts every single value at its top, as the slowest inputs have them.
    pub fn raise_single_values(&mut self) {
        let spec = self.spec;
        for field in spec.fields.iter().filter(|field| field.loops.is_empty()) {
            self.set_style(spec.variables[field.variable].value, Style::Highest(0));
        }
    }

    /// A search then starts at one end of the shape, and is asked for the other.
    pub fn set_shape(&mut self, shape: Shape) {
        self.shape = Some(shape);
        let terminals = self.spec.graph.iter().flat_map(|graph| &graph.terminals);
        for (&slot, style) in terminals.zip([Style::Lowest(0), Style::Highest(0)]) {
            self.set_style(slot, style);
        }
    }

    fn set_style(&mut self, slot: Slot, style: Style) {
        if self.spec.extremes.iter().all(|(pinned, _)| *pinned != slot) {
            self.styles[slot] = style;
        }
    }

    /// A count or a length. `share` is how many values the input can afford here.
    pub fn size(&mut self, slot: Slot, range: Interval, share: i128) -> i128 {
        let (low, high) = ends(range, 0);
        let high = if range.high.is_infinite() {
            low.max(0) + USUAL_SIZE
        } else {
            high
        };
        if let Some(&(_, is_highest)) = self
            .spec
            .extremes
            .iter()
            .find(|(pinned, _)| *pinned == slot)
        {
            return if is_highest { high } else { low };
        }
        let most = high.min(share).min(self.size_cap).max(low) - low;
        low + match self.scale {
            Scale::Tiny => self
                .sampler
                .between(0, most.min(if low > 2 { 1 } else { 4 })),
            Scale::Small if low > 2 && self.sampler.one_in(2) => {
                self.sampler.between(0, most.min(1))
            }
            Scale::Small => self.sampler.between(0, most.min(12)),
            Scale::Medium => self.sampler.between(0, most.min(100)),
            Scale::Large if self.sampler.one_in(3) => self.sampler.any_magnitude(most),
            Scale::Large => self.sampler.between(most / 2, most),
            // With several tests in a file, one largest test matters as much as the most tests.
            Scale::Max if self.counts_tests(slot) && self.sampler.one_in(2) => {
                self.sampler.between(0, most.min(1))
            }
            Scale::Max => most,
        }
    }

    pub fn is_pinned(&self, variable: &Variable) -> bool {
        self.spec
            .extremes
            .iter()
            .any(|(slot, _)| *slot == variable.value)
    }

    /// Whether a field that `--set` holds at an end must take the legal integer nearest to it.
    /// The elements of a list mostly cannot: they may have to differ, or to share a sum.
    pub fn keeps_to_end(&self, field: usize) -> bool {
        let (variable, field) = (self.spec.variable_at(field), &self.spec.fields[field]);
        let is_about_divisors = || {
            let mut asks =
                |part: &Expr| matches!(part, Expr::Prime(_) | Expr::Arithmetic(Operator::Gcd, _));
            let is_gcd = |&at: &usize| self.spec.aggregates[at].operator == Operator::Gcd;
            field.lookahead.tests.iter().any(|test| test.has(&mut asks))
                || field.aggregates.iter().any(is_gcd)
        };
        self.is_pinned(variable)
            && variable.kind == Kind::Integer
            && variable.options.is_empty()
            && (field.loops.is_empty() || (field.collections.is_empty() && is_about_divisors()))
    }

    fn counts_tests(&self, slot: Slot) -> bool {
        let is_inside = |field: &Field| {
            field
                .loops
                .iter()
                .any(|&index| self.spec.loops[index].count.mentions(slot))
        };
        // A list of words is no list of tests, unless their lengths share a sum.
        let is_size = |field: &Field| {
            let Variable { value, measure, .. } = self.spec.variables[field.variable];
            self.spec.slots[value].is_size
                || (self.spec.slots[measure].is_size && !field.aggregates.is_empty())
        };
        self.spec
            .fields
            .iter()
            .any(|field| is_inside(field) && is_size(field))
    }

    /// After some `failures` the variable's style gives way, as it may not suit the constraints.
    pub fn value(
        &mut self,
        variable: &Variable,
        domain: Domain,
        progress: (usize, usize),
        share: i128,
        failures: usize,
    ) -> Value {
        if failures == 0
            && let Some(favourite) = self.favourite(variable, domain.value, share)
        {
            return Value::Integer(favourite);
        }
        let style = if failures < FAILURES_IN_STYLE {
            self.styles[variable.value]
        } else {
            Style::Uniform
        };
        let mut index_below =
            |count: usize| style.draw(&mut self.sampler, (0, count as i128 - 1), progress) as usize;
        match &variable.kind {
            Kind::Word(words) => Value::Text(words[index_below(words.len())].clone()),
            Kind::Character(alphabet) => {
                let drawn = alphabet.letter(index_below(alphabet.size()));
                let only_one = domain
                    .value
                    .single()
                    .and_then(|code| char::from_u32(code.floor().try_into().ok()?));
                Value::Character(
                    only_one
                        .filter(|&letter| alphabet.contains(letter))
                        .unwrap_or(drawn),
                )
            }
            Kind::Integer if !variable.options.is_empty() => {
                Value::Integer(variable.options[index_below(variable.options.len())].floor())
            }
            Kind::Integer => {
                Value::Integer(self.integer(variable, style, domain.value, progress, share))
            }
            Kind::Decimal => {
                let (fewest, most) = ends(domain.measure, 0);
                let places = if failures < FAILURES_IN_STYLE {
                    self.styles[variable.measure].draw(&mut self.sampler, (fewest, most), progress)
                        as u32
                } else {
                    most as u32
                };
                Value::Decimal {
                    units: style.draw(&mut self.sampler, ends(domain.value, places), progress),
                    places,
                }
            }
            Kind::Text { first, rest } => {
                // Short strings run out where they must be distinct, so failures make them longer.
                let length = self
                    .size(variable.measure, domain.measure, share)
                    .max(failures as i128 / 8);
                let (_, longest) = ends(domain.measure, 0);
                let length = length.min(longest).clamp(0, MOST_VALUES as i128);
                let choose = |sampler: &mut Sampler, size: usize| {
                    style.draw(sampler, (0, size as i128 - 1), progress) as usize
                };
                Value::Text(match variable.patterns.last() {
                    // A blank at either end would be taken for untidiness.
                    Some((pattern, _)) => pattern
                        .sample(&mut self.sampler, length as usize, &choose)
                        .trim_matches(' ')
                        .to_owned(),
                    None => self.text(style, [first, rest], length as usize),
                })
            }
        }
    }

    /// One of the spec's favourites, if one fits and chance wants it.
    fn favourite(&mut self, variable: &Variable, range: Interval, share: i128) -> Option<i128> {
        let favourites = &self.spec.favourites;
        if favourites.is_empty() || variable.kind != Kind::Integer {
            return None;
        }
        let favourite = favourites[self.sampler.below(favourites.len())];
        let is_wanted = match self.spec.slots[variable.value].is_size {
            true => favourite <= share.min(LARGEST_FAVOURITE_SIZE) && self.sampler.one_in(2),
            false => !self.sampler.one_in(5),
        };
        let (low, high) = ends(range, 0);
        (is_wanted && (low..=high).contains(&favourite)).then_some(favourite)
    }

    fn integer(
        &mut self,
        variable: &Variable,
        style: Style,
        range: Interval,
        progress: (usize, usize),
        share: i128,
    ) -> i128 {
        let slot = &self.spec.slots[variable.value];
        if slot.is_size {
            return self.size(variable.value, range, share);
        }
        // Few vertices or cells make lines meet.
        if slot.has_labels && self.scale <= Scale::Medium {
            return self.size(variable.value, range, i128::MAX);
        }
        let wants_most_labels =
            slot.has_labels && self.scale == Scale::Max && !self.is_pinned(variable);
        let style = if wants_most_labels {
            Style::Highest(0)
        } else {
            style
        };
        style.draw(&mut self.sampler, ends(range, 0), progress)
    }

    /// Random, periodic, a palindrome, or an echo of the string before.
    fn text(&mut self, style: Style, [first, rest]: [&Alphabet; 2], length: usize) -> String {
        let mut letters: Vec<char> = Vec::with_capacity(length);
        let (pattern, period) = (self.sampler.below(10), 1 + self.sampler.below(4));
        let echo_from = if self.sampler.one_in(2) {
            0
        } else {
            self.sampler.below(self.last_text.len())
        };
        for at in 0..length {
            let alphabet = if at == 0 { first } else { rest };
            let position = style.draw(
                &mut self.sampler,
                (0, alphabet.size() as i128 - 1),
                (at + 1, length),
            );
            let fresh = alphabet.letter(position as usize);
            let copied = match pattern {
                0 => at.checked_sub(period).map(|earlier| letters[earlier]),
                1 => letters.get(length - 1 - at).copied(),
                2 => self.last_text.get(echo_from + at).copied(),
                _ => None,
            };
            let letter = copied
                .filter(|&letter| alphabet.contains(letter))
                .unwrap_or(fresh);
            // A blank at either end would be taken for untidiness.
            let visible = || {
                (0..alphabet.size().min(3))
                    .map(|at| alphabet.letter(at))
                    .find(|&letter| letter != ' ')
            };
            let is_outer_blank = letter == ' ' && (at == 0 || at + 1 == length);
            letters.push(if is_outer_blank {
                visible().unwrap_or(letter)
            } else {
                letter
            });
        }
        self.last_text = letters;
        self.last_text.iter().collect()
    }

    /// One of `count` alternatives. `slot` lends its style, so that some inputs favour one.
    pub fn arm(
        &mut self,
        slot: Slot,
        count: usize,
        progress: (usize, usize),
        failures: usize,
    ) -> usize {
        let style = if failures > 0 || self.sampler.one_in(3) {
            Style::Uniform
        } else {
            self.styles[slot]
        };
        style.draw(&mut self.sampler, (0, count as i128 - 1), progress) as usize
    }
}

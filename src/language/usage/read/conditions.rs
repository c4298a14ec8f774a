//! Decides which branches of `#if` are compiled.

use super::tokens::Token;

/// The built-in languages define these, but a teacher's own build need not.
const LIKELY: [&str; 5] = [
    "ONLINE_JUDGE",
    "__GNUC__",
    "__linux__",
    "__unix__",
    "__STDC__",
];
const LONGEST_CONDITION: usize = 200;

/// Whether a condition holds, and whether that is more than a guess.
#[derive(Clone, Copy)]
pub struct Truth {
    pub holds: bool,
    pub is_sure: bool,
}

pub const GUESS: Truth = Truth {
    holds: true,
    is_sure: false,
};

impl Truth {
    pub fn sure(holds: bool) -> Self {
        Self {
            holds,
            is_sure: true,
        }
    }

    pub fn not(self) -> Self {
        Self {
            holds: !self.holds,
            ..self
        }
    }

    /// Whether a macro is defined that the program does not define itself.
    pub fn of_foreign(name: &str) -> Self {
        let holds = LIKELY.contains(&name);
        // An include guard often looks like a name of the compiler's.
        let is_guard = name.trim_end_matches('_').to_uppercase().ends_with("_H");
        Self {
            holds,
            is_sure: !holds && (!name.starts_with('_') || is_guard),
        }
    }

    fn or(self, other: Self) -> Self {
        let settles = |it: Self| it.holds && it.is_sure;
        Self {
            holds: self.holds || other.holds,
            is_sure: (self.is_sure && other.is_sure) || settles(self) || settles(other),
        }
    }
}

/// The condition has its macros expanded, except for those after `defined`.
pub fn evaluate(tokens: &[Token], is_defined: &dyn Fn(&str) -> Truth) -> Truth {
    if tokens.len() > LONGEST_CONDITION {
        return GUESS;
    }
    let of = |tokens| evaluate(tokens, is_defined);
    if let Some((left, right)) = split(tokens, "|") {
        return of(left).or(of(right));
    }
    if let Some((left, right)) = split(tokens, "&") {
        return of(left).not().or(of(right).not()).not();
    }
    match tokens {
        [word, name] | [word, _, name, _] if word.is("defined") => is_defined(&name.text),
        [not, rest @ ..] if not.is("!") => of(rest).not(),
        [open, inner @ .., close] if open.is("(") && close.is(")") => of(inner),
        [word] if word.is("true") => Truth::sure(true),
        [word] if word.is_word() => is_defined(&word.text),
        [number] => number
            .text
            .parse()
            .map_or(GUESS, |n: u64| Truth::sure(n != 0)),
        _ => GUESS,
    }
}

/// Splits at the first `&&` or `||` outside parentheses.
fn split<'a>(tokens: &'a [Token], sign: &str) -> Option<(&'a [Token], &'a [Token])> {
    let mut depth = 0;
    let at = tokens.windows(2).position(|pair| {
        depth += i32::from(pair[0].is("(")) - i32::from(pair[0].is(")"));
        depth == 0 && pair[0].is(sign) && pair[1].is(sign)
    })?;
    Some((&tokens[..at], &tokens[at + 2..]))
}

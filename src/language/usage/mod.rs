//! Finds where a program uses a name, for the rules `forbid` and `require`.

mod source;

pub use source::{Answer, Source, Use};

/// A name in a rule: a type, function, method, module, keyword, `loop` or `recursion`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Feature(String);

impl Feature {
    /// The error is one sentence on why the text cannot be a name at all.
    pub fn parse(text: &str) -> Result<Self, String> {
        if text.is_empty() || text.contains(char::is_whitespace) {
            return Err("A name is one word, such as `std::sort`.".to_owned());
        }
        Ok(Self(text.to_owned()))
    }

    /// A sentence for `verify` if no language knows the name and `teacher` does not declare it.
    pub fn unknown(&self, _teacher: &[Source]) -> Option<String> {
        None
    }
}

impl std::fmt::Display for Feature {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str(&self.0)
    }
}

/// What a program uses. It is parsed once for all rules.
pub struct Usage;

impl Usage {
    /// For a program that is only ever run from its start.
    pub fn of(_sources: &[Source]) -> Self {
        Self
    }

    /// For a problem with calls or a suite: a function counts although `main` never reaches it.
    pub fn called_by_tests(self) -> Self {
        self
    }

    pub fn find(&self, _feature: &Feature) -> Answer {
        Answer::Unknown
    }
}

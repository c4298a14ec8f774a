//! The languages that have a grammar here.

use std::ops::ControlFlow;

use tree_sitter::{ParseOptions, ParseState, Parser, Tree};

use super::python;

/// A larger source is a generated table, which would take seconds to parse.
const LARGEST_PARSED: usize = 1 << 20;

/// A language that the judge can parse.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Grammar {
    C,
    Cpp,
    Java,
    Python,
    JavaScript,
}

impl Grammar {
    pub fn of_extension(extension: &str) -> Option<Self> {
        Some(match extension.to_ascii_lowercase().as_str() {
            "c" => Self::C,
            "cpp" | "cc" | "cxx" | "c++" => Self::Cpp,
            "h" | "hpp" | "hh" | "hxx" | "inc" | "inl" | "tpp" | "ipp" => Self::Cpp,
            "java" => Self::Java,
            "py" | "py3" => Self::Python,
            "js" | "cjs" | "mjs" => Self::JavaScript,
            _ => return None,
        })
    }

    pub(in crate::language) fn parse(self, text: &str) -> Option<Tree> {
        if text.len() > LARGEST_PARSED || (self == Self::Python && python::is_too_deep(text)) {
            return None;
        }
        let grammar = match self {
            Self::C => tree_sitter_c::LANGUAGE,
            Self::Cpp => tree_sitter_cpp::LANGUAGE,
            Self::Java => tree_sitter_java::LANGUAGE,
            Self::Python => tree_sitter_python::LANGUAGE,
            Self::JavaScript => tree_sitter_javascript::LANGUAGE,
        };
        let mut parser = Parser::new();
        parser.set_language(&grammar.into()).ok()?;
        // The limit counts steps, not time, so that every machine gives the same facts.
        let mut rounds_left = 100 + text.len() / 20;
        let mut count_round = |_: &ParseState| {
            rounds_left = rounds_left.saturating_sub(1);
            if rounds_left == 0 {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        };
        let options = ParseOptions::new().progress_callback(&mut count_round);
        let mut read = |offset: usize, _| text.as_bytes().get(offset..).unwrap_or_default();
        parser.parse_with_options(&mut read, None, Some(options))
    }
}

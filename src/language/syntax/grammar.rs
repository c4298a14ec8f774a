//! The languages that have a grammar here.

use std::num::NonZeroU16;
use std::ops::ControlFlow;
use std::sync::LazyLock;

use tree_sitter::{Language, Node, ParseOptions, ParseState, Parser, Tree, TreeCursor};

use super::python;

/// A larger source is a generated table, which would take seconds to parse.
const LARGEST_PARSED: usize = 1 << 20;

/// A language that the judge can parse.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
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

    fn language(self) -> &'static Language {
        static LANGUAGES: LazyLock<[Language; 5]> = LazyLock::new(|| {
            [
                tree_sitter_c::LANGUAGE,
                tree_sitter_cpp::LANGUAGE,
                tree_sitter_java::LANGUAGE,
                tree_sitter_python::LANGUAGE,
                tree_sitter_javascript::LANGUAGE,
            ]
            .map(Language::from)
        });
        &LANGUAGES[self as usize]
    }

    /// The kind of a node, as a text that outlives its tree.
    pub(in crate::language) fn kind_of(self, node: Node) -> &'static str {
        self.language()
            .node_kind_for_id(node.kind_id())
            .unwrap_or("ERROR")
    }

    /// The same for the field at a cursor, which is empty if there is none.
    pub(in crate::language) fn field_of(self, cursor: &TreeCursor) -> &'static str {
        let name = |id: NonZeroU16| self.language().field_name_for_id(id.get());
        cursor.field_id().and_then(name).unwrap_or_default()
    }

    pub(in crate::language) fn parse(self, text: &str) -> Option<Tree> {
        if text.len() > LARGEST_PARSED || (self == Self::Python && python::is_too_deep(text)) {
            return None;
        }
        let mut parser = Parser::new();
        parser.set_language(self.language()).ok()?;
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

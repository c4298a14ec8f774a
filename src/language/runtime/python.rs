//! What Python needs beyond commands.

use super::interface::Runtime;
use crate::language::encoding::declares_other_encoding;
use crate::language::sources::Sources;

/// How Python says that a source is not in the encoding that it declares.
const ENCODING_ERRORS: [&str; 4] = [
    "codec can't decode",
    "unknown encoding",
    "encoding problem",
    "null bytes",
];

/// CPython and PyPy.
pub struct Python;

impl Runtime for Python {
    fn unbuffering_variables(&self) -> &'static [&'static str] {
        &["PYTHONUNBUFFERED=1"]
    }

    /// At a terminal, `input` prints its prompt on standard error.
    fn needs_plain_output(&self) -> bool {
        true
    }

    /// An editor saves in its own encoding, whatever a copied `coding:` line says.
    fn repair(&self, sources: &Sources, message: &str) -> Option<Sources> {
        if !ENCODING_ERRORS.iter().any(|words| message.contains(words)) {
            return None;
        }
        let mut repaired = sources.clone();
        for file in repaired
            .files
            .iter_mut()
            .filter(|file| declares_other_encoding(file.bytes()))
        {
            file.convert(&|| None);
            repaired.notes.push(format!(
                "{} is not saved as its coding line says, and was converted",
                file.name
            ));
        }
        (repaired.notes.len() > sources.notes.len()).then_some(repaired)
    }
}

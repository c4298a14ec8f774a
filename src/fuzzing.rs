//! What `fuzz/` calls. Each entry takes any bytes, and panics only on a fault of ours.

use std::io::Cursor;

use crate::check::{Comparison, TokenRules, Tolerance};
use crate::language::runtime::class_file;
use crate::language::syntax::{self, Grammar};
use crate::model::Ruling;
use crate::spec::{Scale, Spec};

/// Two texts in one input, with a NUL between them.
fn halves(bytes: &[u8]) -> (&[u8], &[u8]) {
    memchr::memchr(0, bytes).map_or((bytes, &[]), |at| (&bytes[..at], &bytes[at + 1..]))
}

/// Whatever a spec generates, it accepts.
pub fn spec(bytes: &[u8]) {
    let Ok(spec) = Spec::from_bytes(bytes) else {
        return;
    };
    if let Ok(input) = spec.generate(1, Some(Scale::Tiny)) {
        assert_eq!(spec.validate(&input[..]).unwrap().violation, None);
    }
}

/// A spec, then an input for it.
pub fn input(bytes: &[u8]) {
    let (spec, input) = halves(bytes);
    if let Ok(spec) = Spec::from_bytes(spec) {
        spec.unreached(&[spec.validate(input).unwrap()]);
    }
}

/// An answer, then an output. What a strict comparison accepts, a looser one does too.
pub fn comparison(bytes: &[u8]) {
    let (answer, output) = halves(bytes);
    let loose = TokenRules {
        ignore_case: true,
        tolerance: Tolerance::either(1e-6),
    };
    let accepts = |comparison: Comparison, output: &[u8]| {
        crate::check::compare(&comparison, Cursor::new(answer), Cursor::new(output)).unwrap()
            == Ruling::Accepted
    };
    let from_strict = [
        Comparison::Exact,
        Comparison::Lines,
        Comparison::default(),
        Comparison::Tokens(loose),
    ];
    assert!(
        from_strict
            .map(|comparison| accepts(comparison, output))
            .is_sorted()
    );
    assert!(
        from_strict
            .into_iter()
            .all(|comparison| accepts(comparison, answer))
    );
    assert!(
        !accepts(Comparison::SpacedTokens(loose), output)
            || accepts(Comparison::Tokens(loose), output)
    );
}

pub fn download_name(bytes: &[u8]) {
    crate::class::intake::read_name(&String::from_utf8_lossy(bytes));
}

/// As a source in each language that is parsed, and as a class file.
pub fn source(bytes: &[u8]) {
    let source = String::from_utf8_lossy(bytes);
    for grammar in [
        Grammar::C,
        Grammar::Cpp,
        Grammar::Java,
        Grammar::Python,
        Grammar::JavaScript,
    ] {
        assert!(
            syntax::outline(&source, Some(grammar))
                .mentions
                .iter()
                .all(|name| source.contains(name))
        );
    }
    syntax::includes(&source);
    class_file::main_class(bytes);
    class_file::names(bytes);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_seeds_and_every_past_finding_pass() {
        let targets = [
            ("spec", spec as fn(&[u8])),
            ("input", input),
            ("comparison", comparison),
            ("download_name", download_name),
            ("source", source),
        ];
        for (name, target) in targets {
            let kept =
                std::fs::read_dir(format!("{}/tests/fuzz/{name}", env!("CARGO_MANIFEST_DIR")))
                    .unwrap();
            assert!(
                kept.map(|file| target(&std::fs::read(file.unwrap().path()).unwrap()))
                    .count()
                    > 0
            );
        }
    }
}

//! Python and Node. Windows has other line ends for them, and no `/dev/stdin`.

use crate::language::definition::Language;
use crate::language::syntax::Grammar;

const FOLDER: &str = "judge-platform";

pub fn fit_commands(language: &mut Language) {
    // Node must not count on more stack than the system gives it.
    let stack_kb = if cfg!(windows) { 7_500 } else { 60_000 };
    for word in &mut language.run {
        if word == "--stack-size={stack_kb}" {
            *word = format!("--stack-size={stack_kb}");
        }
    }
    match language.grammar().filter(|_| cfg!(windows)) {
        Some(Grammar::Python) => {
            if !language.locate.is_empty() {
                // It would print a path with Hangul in the system's code page.
                language.locate.insert(1, "-Xutf8".into());
            }
            let path = language.env.entry("PYTHONPATH".into()).or_default();
            *path = format!("{{dir}}/{FOLDER};{path}")
                .trim_end_matches(';')
                .into();
        }
        Some(Grammar::JavaScript) if language.run.first().is_some_and(|it| it == "node") => {
            let preload = format!("--require={{dir}}/{FOLDER}/streams.cjs");
            language.run.insert(1, preload);
        }
        _ => {}
    }
}

/// The files that those commands load first.
pub fn files(language: &Language) -> Vec<(String, &'static str)> {
    let (name, text) = match language.grammar().filter(|_| cfg!(windows)) {
        Some(Grammar::Python) => ("sitecustomize.py", include_str!("sitecustomize.py")),
        Some(Grammar::JavaScript) => ("streams.cjs", include_str!("streams.cjs")),
        _ => return Vec::new(),
    };
    vec![(format!("{FOLDER}/{name}"), text)]
}

//! Lets a program run that its own build has given AddressSanitizer.

use crate::files::kinds;
use crate::language::definition::Language;
use crate::language::sources::Sources;
use crate::language::syntax::Grammar;

const SWITCH: &str = "__lsan_is_turned_off";
/// It goes last, so that no line changes its number. Clang's runtime would win against a weak one.
const DEFINITION: &str = r#"

#if !defined JUDGE_NO_LEAK_CHECK && !defined main
#define JUDGE_NO_LEAK_CHECK
#ifdef __cplusplus
extern "C"
#endif
#ifndef __clang__
__attribute__((weak))
#endif
__attribute__((used, visibility("default"))) int __lsan_is_turned_off(void);
int __lsan_is_turned_off(void) { return 1; }
#endif
"#;

/// The check for leaks fails in the sandbox, and ends a right program with an error. `ASAN_OPTIONS`
/// cannot turn it off, as the sanitizer reads its environment from `/proc`.
pub fn turn_off_leak_check(commands: &[Vec<String>], language: &Language, sources: &mut Sources) {
    let asks = |text: &str| text.contains("-fsanitize");
    let mut build_files = sources
        .data
        .iter()
        .filter(|file| kinds::is_build_file(&file.name) || file.bytes().starts_with(b"#!"));
    let is_asked = commands.iter().flatten().any(|word| asks(word))
        || build_files.any(|file| asks(&file.text()));
    if !is_asked || sources.files.iter().any(|it| it.text().contains(SWITCH)) {
        return;
    }
    for file in &mut sources.files {
        if matches!(file.grammar(), Some(Grammar::C | Grammar::Cpp))
            && language.declares_entry(file.outline())
        {
            file.set_text(file.text().into_owned() + DEFINITION);
        }
    }
}

//! Turns the sources of a plain build into those of a checking one.

use crate::language::definition::Language;
use crate::language::own_build;
use crate::language::source_file::{Origin, SourceFile};
use crate::language::sources::Sources;
use crate::language::syntax::Grammar;

const FOLDER: &str = "judge-checking";

/// The checks that are left out object to what is harmless everywhere, such as `1 << 31`, an array
/// of no elements, or a null pointer with a length of 0.
const COMPILE_ARGS: &str = "-g -w -fno-omit-frame-pointer -fsanitize=address,undefined \
    -fsanitize-recover=address -fno-sanitize=vptr,shift-base,vla-bound,nonnull-attribute,pointer-overflow \
    -U_FORTIFY_SOURCE -D_GLIBCXX_ASSERTIONS";
/// Where addresses are random, an older sanitizer can collide with a program that is free to move.
const LINK_ARGS: &str = "-no-pie -pthread -ldl -Wl,--wrap=main,--wrap=exit,--wrap=_exit";

/// A program in C and C++ alike. It overruns a block in its line 4, and leaks one from its line 3.
pub const SELF_TEST: &str = "#include <stdlib.h>
int main(void) {
    char *block = (char *)malloc(5);
    block[5] = 0;
}
";

/// How a checking build is compiled, beyond its sanitizers.
#[derive(Clone, Copy, Debug)]
pub enum Variant {
    /// The optimiser would move lines, and remove some of the mistakes.
    Unoptimised,
    /// A program with an `inline` function or a constant that it never defines links only so.
    Optimised,
    /// Each local variable starts with a value that is no good as an index or a pointer. It shows
    /// a crash that depends on what the stack happens to hold. GCC has it from version 12.
    Poisoned,
}

impl Variant {
    fn args(self) -> String {
        match self {
            Self::Unoptimised => format!("-O0 {COMPILE_ARGS}"),
            // These checks take the address of a constant that is passed by reference.
            Self::Optimised => format!("{COMPILE_ARGS} -fno-sanitize=null,alignment"),
            Self::Poisoned => format!("-O0 {COMPILE_ARGS} -ftrivial-auto-var-init=pattern"),
        }
    }
}

pub fn suits(language: &Language) -> bool {
    matches!(language.grammar(), Some(Grammar::C | Grammar::Cpp)) && !language.compile.is_empty()
}

/// Those of the object file that every checking build of one toolchain is linked with.
pub fn support_sources() -> Sources {
    Sources {
        files: vec![SourceFile::generated(
            "support.c",
            include_str!("support.c"),
        )],
        compiled: vec!["support.c".into()],
        extra_args: ["-c", "-w", "-fPIC", "-fno-exceptions", "-fno-sanitize=all"]
            .map(String::from)
            .into(),
        ..Sources::default()
    }
}

/// The language in which a checking build is made. A student's own build finds other compilers.
pub fn language(plain: &Language) -> Language {
    let mut language = plain.clone();
    if language.has_own_build {
        let start = ["sh".to_owned(), format!("{FOLDER}/build")];
        language.compile.splice(..0, start);
    }
    language
}

/// `support` is the object file of `support_sources`.
pub fn sources(
    language: &Language,
    plain: &Sources,
    support: Vec<u8>,
    variant: Variant,
) -> Sources {
    let compile_args = variant.args();
    let mut sources = plain.clone();
    if language.has_own_build {
        own_build::call_tools_by_name(&mut sources);
    }
    let mut add = |name: &str, bytes: Vec<u8>| {
        let file = SourceFile::verbatim(format!("{FOLDER}/{name}"), bytes, Origin::Provided);
        sources.data.push(file);
    };
    add("support.o", support);
    if language.has_own_build {
        let script = include_str!("compiler.sh")
            .replace("COMPILE_ARGS", &compile_args)
            .replace("LINK_ARGS", LINK_ARGS);
        let compilers = own_build::compilers(language, plain);
        for name in compilers
            .iter()
            .map(String::as_str)
            .chain(["build", "strip"])
        {
            add(name, script.clone().into());
        }
    } else {
        let args = format!("{compile_args} {FOLDER}/support.o {LINK_ARGS}");
        sources
            .extra_args
            .extend(args.split_whitespace().map(String::from));
    }
    sources
}

//! Which Java programs can share a JVM from case to case, and how it is started.

use std::ffi::OsString;
use std::path::Path;

use crate::language::definition::Language;

pub const CLASS: &str = "JudgeResident";
pub const SOURCE: &str = include_str!("JudgeResident.java");
/// Where its classes lie, within the accelerator's folder.
pub const FOLDER: &str = "resident";
pub const FLAGS: [&str; 5] = [
    // Only short runs count, and the optimising compiler would start again for each of them.
    "-XX:TieredStopAtLevel=1",
    // The program's own methods are new in each case, so they must not wait long to be compiled.
    "-XX:CompileThresholdScaling=1",
    // The garbage of earlier cases must not look like this one's memory.
    "-Xmn12m",
    "-XX:-OmitStackTraceInFastThrow",
    "-Djdk.reflect.useNativeAccessorOnly=true",
];

/// Classes by which a program could leave something behind in the JVM, or see how it was started.
const TELLING_CLASSES: &str = "lang/Thread lang/InheritableThreadLocal lang/StackWalker lang/StackTraceElement \
    lang/SecurityManager io/FileDescriptor io/Console util/Timer util/IdentityHashMap util/WeakHashMap";
/// The same for methods.
const TELLING_METHODS: &str = "getRuntime setProperty clearProperty setProperties getenv identityHashCode intern \
    finalize parallel parallelStream parallelSort parallelSetAll parallelPrefix findStatic findVirtual \
    findConstructor findStaticSetter findStaticVarHandle inheritedChannel";

pub fn suits(language: &Language) -> bool {
    let has = |flag: &str| language.run.iter().any(|word| word == flag);
    language
        .run
        .ends_with(&["-cp", "{classpath}", "{class}"].map(String::from))
        && has("-Dfile.encoding=UTF-8")
        && has("-Dstdout.encoding=UTF-8")
}

pub fn apply(folder: &Path, args: &mut Vec<OsString>) {
    let option = args.len().saturating_sub(3);
    let own = ["-cp".into(), folder.join(FOLDER).into(), CLASS.into()];
    args.splice(
        option..=option,
        FLAGS.map(OsString::from).into_iter().chain(own),
    );
}

/// Whether a name in a class file lets the program tell one JVM from another.
pub fn is_telling(name: &str) -> bool {
    let is_class = |rest: &str| {
        TELLING_CLASSES
            .split_whitespace()
            .any(|class| rest.starts_with(class))
            || rest == "lang/IO"
            || (rest.starts_with("util/concurrent/")
                && !rest.starts_with("util/concurrent/atomic/"))
    };
    name.split("java/").skip(1).any(is_class)
        || TELLING_METHODS.split_whitespace().any(|it| it == name)
}

/// Its frames would show how the program was started.
pub fn prints_stack_trace(code: &str) -> bool {
    let calls = code.split("printStackTrace").skip(1);
    calls
        .filter_map(|rest| rest.trim_start().strip_prefix('('))
        .any(|args| !args.trim_start().starts_with(')'))
}

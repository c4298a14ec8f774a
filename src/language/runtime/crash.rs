//! Reads what runtimes print on standard error when a program crashes, and what its source gives
//! away.

use crate::language::sources::Sources;
use crate::language::syntax::Grammar;
use crate::model::{Clip, Hint};

const LONGEST_EXCEPTION: usize = 200;

/// Words on standard error, and the cause that each points to. The first that is found counts.
const SIGNS: [(Hint, &[&str]); 6] = [
    (
        Hint::MissingModule,
        &[
            "ModuleNotFoundError",
            "Cannot find module",
            "ERR_MODULE_NOT_FOUND",
        ],
    ),
    (
        Hint::DeepRecursion,
        &[
            "RecursionError",
            "StackOverflowError",
            "Maximum call stack",
            "stack overflow",
        ],
    ),
    (
        Hint::DivisionByZero,
        &[
            "ZeroDivisionError",
            "/ by zero",
            "divide by zero",
            "divisor of zero",
        ],
    ),
    (
        Hint::InputFormat,
        &[
            "NumberFormatException",
            "InputMismatchException",
            "Scanner.throwFor",
            "Tokenizer.nextToken",
        ],
    ),
    (
        Hint::InputFormat,
        &[
            "EOFError",
            "invalid literal for int",
            "values to unpack",
            "ParseIntError",
        ],
    ),
    (
        Hint::IndexOutOfRange,
        &[
            "IndexError",
            "IndexOutOfBounds",
            "out_of_range",
            "index out of",
        ],
    ),
];

const REFUSALS: &[&str] = &[
    "Permission denied",
    "Operation not permitted",
    "EACCES",
    "EPERM",
    "Read-only file",
];
const MISSING_FILES: &[&str] = &[
    "FileNotFoundError",
    "FileNotFoundException",
    "NoSuchFileException",
];
/// What runtimes, loaders and shells print when a library, a program or a file is not there.
const MISSING_DEPENDENCIES: &[&str] = &[
    "ModuleNotFoundError",
    "ImportError",
    "No module named",
    "MODULE_NOT_FOUND",
    "Cannot find module",
    "NoClassDefFoundError",
    "ClassNotFoundException",
    "UnsatisfiedLinkError",
    "shared libraries",
    "shared object",
    "not found",
    "No such file",
    "no such file",
    "ENOENT",
    "LoadError",
    "Can't locate",
];

fn says(stderr: &str, signs: &[&str]) -> bool {
    signs.iter().any(|sign| stderr.contains(sign))
}

/// Whether a program complained that the system refused it something.
pub fn was_refused(stderr: &str) -> bool {
    says(stderr, REFUSALS)
}

/// Whether a program died of an exception for a file that is not there.
pub fn missed_a_file(stderr: &str) -> bool {
    says(stderr, MISSING_FILES)
}

/// Whether a program that said nothing else may have failed to open a file.
pub fn may_have_missed_a_file(stderr: &str) -> bool {
    stderr.is_empty() || says(stderr, &["No such file", "ENOENT"])
}

/// Whether a program complained of something that could be installed later.
pub fn may_lack_dependency(stderr: &str) -> bool {
    says(stderr, MISSING_DEPENDENCIES) || missed_a_file(stderr) || was_refused(stderr)
}

/// The common cause that a crashed program's standard error points to.
pub fn hint(stderr: &str) -> Option<Hint> {
    let found = SIGNS.iter().find(|(_, signs)| says(stderr, signs));
    found.map(|(hint, _)| *hint)
}

/// Java and Python exit with 0 when a thread other than the first dies, as one started for a large
/// stack does.
pub fn has_dead_thread(stderr: &str) -> bool {
    stderr
        .lines()
        .any(|line| line.starts_with("Exception in thread "))
}

/// The line that names the exception, if a runtime ended the program with an exit status of its own
/// choice.
pub fn uncaught_exception(stderr: &str) -> Option<&str> {
    let lines: Vec<&str> = stderr
        .lines()
        .filter(|line| !line.trim().is_empty())
        .collect();
    let has = |start: &str| lines.iter().any(|line| line.starts_with(start));
    let find =
        |is_wanted: &dyn Fn(&str) -> bool| lines.iter().copied().find(|line| is_wanted(line));
    let is_python = has("Traceback (most recent call last):") || has("  File \"");
    if is_python {
        lines.last().copied()
    } else if has("Node.js v") {
        // Node quotes the source, points at the place, and then shows what was thrown.
        let is_pointer = |line: &&str| line.trim().bytes().all(|it| it == b'^');
        let after_pointer = lines.iter().rposition(is_pointer).map(|at| at + 1);
        let thrown = after_pointer.and_then(|at| lines.get(at).copied());
        thrown
            .or_else(|| find(&|line| !line.starts_with(' ') && line.contains("Error")))
            .or(lines.last().copied())
    } else if has("goroutine ") {
        find(&|line| line.starts_with("panic: ") || line.starts_with("fatal error: "))
    } else {
        let found = find(&|line| is_from_jvm(line) || is_shell_syntax_error(line))?;
        // This one only wraps what went wrong while a static field got its value.
        let is_wrapper = found.ends_with("ExceptionInInitializerError");
        let cause = lines.iter().find_map(|it| it.strip_prefix("Caused by: "));
        cause.filter(|_| is_wrapper).or(Some(found))
    }
}

fn is_from_jvm(line: &str) -> bool {
    const STARTS: [&str; 5] = [
        "Exception in thread \"",
        "Error: Could not find or load main class",
        "Error: Main method not found",
        "Error occurred during initialization of VM",
        "Terminating due to java.lang.OutOfMemoryError",
    ];
    STARTS.iter().any(|start| line.starts_with(start))
}

fn is_shell_syntax_error(line: &str) -> bool {
    let is_script_line =
        |place: &str| place.contains(": ") && place.ends_with(|c: char| c.is_ascii_digit());
    let mut splits = [": syntax error", ": Syntax error"]
        .into_iter()
        .filter_map(|words| line.split_once(words));
    splits.any(|(place, _)| is_script_line(place))
}

/// One short line on why a program crashed, in any language, if its standard error says.
pub fn summary(stderr: &str) -> Option<String> {
    let lines_after = |start: &str| stderr.split_once(start).map(|(_, rest)| rest.lines());
    let cpp = || {
        let lines = lines_after("terminate called after throwing an instance of ")?;
        Some(format!(
            "nothing caught the exception {}",
            String::from_iter(lines.take(2))
        ))
    };
    let rust = || Some(format!("panic: {}", lines_after(" panicked at ")?.nth(1)?));
    let assertion = || {
        stderr
            .lines()
            .find(|line| line.contains("Assertion `"))
            .map(String::from)
    };
    // The driver of a call in JavaScript prints an error as Node does, but for its last line.
    let stack = || {
        let mut pairs = stderr.lines().zip(stderr.lines().skip(1));
        let is_error = |line: &str| {
            line.split(": ")
                .next()
                .is_some_and(|it| it.ends_with("Error"))
        };
        let found = pairs.find(|(line, next)| is_error(line) && next.starts_with("    at "));
        found.map(|(line, _)| line.to_owned())
    };
    let exception = uncaught_exception(stderr).map(|line| line.trim().to_owned());
    let found = exception
        .or_else(cpp)
        .or_else(rust)
        .or_else(assertion)
        .or_else(stack)?;
    let found = found
        .strip_prefix("Exception in thread \"main\" ")
        .unwrap_or(&found)
        .replace("'  what(): ", "':");
    Some(Clip::of(found.as_bytes(), LONGEST_EXCEPTION).text)
}

/// Whether the student's code names a file such as `input.txt` that it was not given, with no
/// switch to avoid it.
pub fn names_absent_file(sources: &Sources) -> bool {
    let is_given = |name: &str| {
        sources
            .run_time_files
            .iter()
            .any(|(given, _)| name.ends_with(given))
    };
    let is_absent = |name: &String| {
        [".txt", ".in", ".inp"]
            .iter()
            .any(|end| name.ends_with(end))
            && !is_given(name)
    };
    sources.submitted().any(|file| {
        let outline = file.outline();
        let has_switch = ["ONLINE_JUDGE", "/dev/stdin"]
            .iter()
            .any(|switch| outline.code.contains(switch));
        !has_switch && outline.strings.iter().any(is_absent)
    })
}

/// Whether a program can print memory that it never wrote to.
pub fn can_print_raw_memory(sources: &Sources) -> bool {
    sources
        .files
        .iter()
        .any(|file| matches!(file.grammar(), Some(Grammar::C | Grammar::Cpp)))
}

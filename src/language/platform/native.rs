//! C and C++ with MinGW and with Apple's Clang.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;
use std::sync::LazyLock;

use walkdir::WalkDir;

use crate::language::sources::Sources;
use crate::language::syntax;

const FOLDER: &str = "judge-platform";

/// What GCC's `<bits/stdc++.h>` includes, less what hardly any program uses.
const STANDARD_HEADERS: &str = "algorithm any array atomic bit bitset cassert cctype cerrno cfenv cfloat charconv chrono \
    cinttypes climits clocale cmath compare complex concepts condition_variable csetjmp \
    csignal cstdarg cstddef cstdint cstdio cstdlib cstring ctime cwchar cwctype deque \
    exception filesystem format forward_list fstream functional future initializer_list \
    iomanip iostream iterator limits list locale map memory mutex new numbers numeric \
    optional queue random ranges ratio regex set span sstream stack stdexcept string \
    string_view system_error thread tuple type_traits typeindex typeinfo unordered_map \
    unordered_set utility valarray variant vector";

/// Clang refuses these. GCC, with the grader's options, at most warns.
const WARNINGS_IN_GCC: [&str; 8] = [
    "implicit-function-declaration",
    "implicit-int",
    "int-conversion",
    "incompatible-pointer-types",
    "incompatible-function-pointer-types",
    "return-type",
    "c++11-narrowing",
    "register",
];

/// Two of GCC's own functions, which contest programs use.
const GNU_FUNCTIONS: &str = "
#if defined(_LIBCPP_VERSION) && !defined(JUDGE_GNU_FUNCTIONS)
#define JUDGE_GNU_FUNCTIONS
namespace std {
inline long long __gcd(long long a, long long b) { return b ? __gcd(b, a % b) : a; }
inline long __gcd(long a, long b) { return b ? __gcd(b, a % b) : a; }
inline int __gcd(int a, int b) { return b ? __gcd(b, a % b) : a; }
template <class T> constexpr T __lg(T n) { return 63 - __builtin_clzll(n); }
}
#endif
";

/// For the end of a source.
const NO_BUFFER: &str = "
#ifndef JUDGE_NO_BUFFER
#define JUDGE_NO_BUFFER
#include <stdio.h>
__attribute__((constructor)) static void judge_no_buffer(void) { setvbuf(stdout, 0, _IONBF, 0); }
#endif
";

static ALL_HEADERS: LazyLock<String> = LazyLock::new(|| {
    let include = |name| format!("#if __has_include(<{name}>)\n#include <{name}>\n#endif\n");
    String::from_iter(STANDARD_HEADERS.split(' ').map(include)) + GNU_FUNCTIONS
});

/// The compile command for this system, and the files that it needs beside the sources.
pub fn fit(
    mut command: Vec<String>,
    sources: &Sources,
    version: &str,
) -> (Vec<String>, Vec<(String, &'static str)>) {
    let mut files = Vec::new();
    let links = !command.iter().any(|word| word == "-c");
    if version.contains("clang") {
        command.push("-Wno-unknown-warning-option".into());
        command.extend(WARNINGS_IN_GCC.map(|name| format!("-Wno-error={name}")));
        let mut texts = sources.files.iter().map(|file| file.text());
        if texts.any(|text| text.contains("bits/stdc++.h")) {
            files.push((format!("{FOLDER}/bits/stdc++.h"), ALL_HEADERS.as_str()));
            command.push(format!("-idirafter./{FOLDER}"));
        }
    }
    if cfg!(windows) {
        // The system's own `printf` knows neither `%lld` nor `%zu` in every version.
        command.push("-D__USE_MINGW_ANSI_STDIO=1".into());
    }
    if cfg!(windows) && links {
        let name = format!("{FOLDER}/windows.c");
        let wraps = "-Wl,--wrap=system,--wrap=fflush,--wrap=rewind";
        command.extend([&name, wraps, "-static"].map(String::from));
        files.push((name, include_str!("windows.c")));
    }
    if cfg!(target_os = "macos") {
        // Apple's linker has no static C library, and searches all archives by itself.
        let unknown = ["-static", "-Wl,--start-group", "-Wl,--end-group"];
        command.retain(|word| !unknown.contains(&word.as_str()));
        for word in command.iter_mut().filter(|it| *it == "-Wl,--gc-sections") {
            *word = "-Wl,-dead_strip".into();
        }
        // The limit on a stack cannot be raised beyond 64 MB. This is the most that ARM takes.
        command.extend(links.then(|| "-Wl,-stack_size,0x20000000".into()));
    }
    (command, files)
}

pub fn without_buffer(sources: &Sources) -> Option<Sources> {
    let has_main = |text: &str| syntax::words(text).any(|word| word == "main");
    sources.rewritten(|text| has_main(text).then(|| format!("{text}{NO_BUFFER}")))
}

/// No option makes `long` as wide on Windows as it is on Linux.
pub fn caution(sources: &Sources) -> Option<String> {
    let has_plain_long = |code: &str| {
        let words = Vec::from_iter(syntax::words(code));
        let mut types = words.chunk_by(|a, b| *a == "long" && ["long", "double"].contains(b));
        types.any(|words| words == ["long"])
    };
    let mut files = sources.submitted();
    let file = files.find(|file| has_plain_long(&file.outline().bare_code))?;
    Some(format!(
        "{} uses `long`, which has 32 bits on Windows and 64 on Linux; `long long` has 64 on both",
        file.name
    ))
}

/// On Windows a program's file says how large its stack may grow, and linkers allow 1 or 2 MB. This
/// gives each program in `folder` so much that the memory limit comes first.
pub fn enlarge_stacks(folder: &Path) {
    if !cfg!(windows) {
        return;
    }
    let entries = WalkDir::new(folder).into_iter().flatten();
    for entry in entries.filter(|it| it.file_type().is_file()) {
        // Most files are no programs.
        let _ = enlarge_stack(entry.path());
    }
}

fn enlarge_stack(path: &Path) -> io::Result<()> {
    const STACK: u64 = 1 << 30;
    // Offsets in the PE format: of the header's place, and in the header.
    const HEADER_PLACE: usize = 0x3C;
    const MAGIC: usize = 24;
    const STACK_RESERVE: usize = MAGIC + 72;
    const MAGIC_OF_64_BITS: [u8; 2] = [0x0B, 0x02];

    let mut file = File::options().read(true).write(true).open(path)?;
    let mut head = [0; 1024];
    file.read_exact(&mut head)?;
    let start = usize::from(u16::from_le_bytes([
        head[HEADER_PLACE],
        head[HEADER_PLACE + 1],
    ]));
    let header = head.get(start..start + STACK_RESERVE).unwrap_or_default();
    if head.starts_with(b"MZ")
        && header.starts_with(b"PE\0\0")
        && header[MAGIC..].starts_with(&MAGIC_OF_64_BITS)
    {
        file.seek(SeekFrom::Start((start + STACK_RESERVE) as u64))?;
        file.write_all(&STACK.to_le_bytes())?;
    }
    Ok(())
}

//! Finds a language's programs on this machine, and the folders that they need to read.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::io::Read;
use std::path::{Path, PathBuf};

use serde::Serialize;
use walkdir::WalkDir;

use super::command::PATH_LIST_SEPARATOR;
use super::definition::Language;
use super::file_stamp::FileStamp;
use super::shebang::Shebang;
use super::shim::{self, ShimQuery};
use crate::files::RealPath;
use crate::model::{Error, Result};

const SYSTEM_PATH: [&str; 3] = ["/usr/local/bin", "/usr/bin", "/bin"];

/// The most files of one folder in a language's `read` whose changes are noticed.
const MOST_STAMPED: usize = 5000;

/// Gets a shim's answer.
type Ask<'a> = &'a dyn Fn(&ShimQuery) -> Option<PathBuf>;

/// The programs that a language's commands name, as they were found on this machine.
#[derive(Clone, Debug, Default)]
pub struct Toolchain {
    /// By the names that the commands use.
    programs: BTreeMap<String, PathBuf>,
    /// The files and folders that the teacher has listed as the language's `read`.
    libraries: Vec<PathBuf>,
    /// All that the programs may read beside the system's folders.
    pub read: Vec<PathBuf>,
}

/// Changes when a toolchain's program or one of its libraries is installed, replaced or upgraded.
#[derive(Serialize)]
pub struct Fingerprint(Vec<FileStamp>);

/// The names that a program has on this system, in the order in which they are tried.
fn local_names(name: &str) -> Vec<&str> {
    match name {
        _ if !cfg!(windows) => vec![name],
        "python3" => vec!["python", "py", name],
        "make" => vec![name, "mingw32-make"],
        "cc" | "gcc" => vec![name, "gcc", "clang"],
        "c++" | "g++" => vec![name, "g++", "clang++"],
        _ => vec![name],
    }
}

/// Finds a program that a language's commands name, behind any shim or launcher.
fn locate(name: &str, language: &Language, ask: Ask) -> Option<PathBuf> {
    let can_ask = language.locate.first().is_some_and(|first| first == name);
    let mut found = local_names(name).into_iter().filter_map(find_program);
    found.find_map(
        |found| match can_ask.then(|| behind_shim(&found, &language.locate, ask)) {
            Some(Some(real)) => Some(real),
            // Windows comes with a `python` that only advertises the real one.
            Some(None) if cfg!(windows) => None,
            _ => behind_version_manager(&found, ask).or(Some(found)),
        },
    )
}

/// Searches `PATH` as a shell does. A relative entry could lead into a submission, and ccache needs
/// its cache.
fn find_program(name: &str) -> Option<PathBuf> {
    let path = std::env::var_os("PATH").unwrap_or_else(|| SYSTEM_PATH.join(":").into());
    let folders = std::env::split_paths(&path)
        .filter(|folder| folder.is_absolute() && !folder.ends_with("ccache"));
    let found = which::which_in(name, std::env::join_paths(folders).ok(), "/").ok();
    found.filter(|program| program.is_absolute())
}

/// Where a program is that is on `PATH`, and in none of the folders that every build searches.
pub(super) fn outside_system(name: &str) -> Option<PathBuf> {
    let has_it = |folder: &&str| Path::new(folder).join(name).exists();
    find_program(name).filter(|_| !SYSTEM_PATH.iter().any(has_it))
}

impl Toolchain {
    pub fn of(language: &Language, ask: Ask) -> Result<Self> {
        let commands = [
            &language.compile,
            &language.check,
            &language.run,
            &language.version,
        ];
        let names = commands
            .into_iter()
            .filter_map(|words| words.first())
            .chain(&language.needs);
        let mut toolchain = Self {
            libraries: language.read.clone(),
            read: language.read.clone(),
            ..Self::default()
        };
        for name in names.filter(|name| !name.contains('{') && !name.starts_with("./")) {
            if toolchain.programs.contains_key(name) {
                continue;
            }
            let real = locate(name, language, ask).ok_or_else(|| {
                let remedy = language
                    .install
                    .clone()
                    .unwrap_or_else(|| format!("install {name}"));
                Error::machine(format!(
                    "{} is not installed: there is no `{name}` on PATH",
                    language.name
                ))
                .help(remedy)
            })?;
            if let Some(interpreter) = interpreter_of(&real) {
                toolchain.let_read(&interpreter, language.is_improvised);
            }
            toolchain.let_read(&real, language.is_improvised);
            toolchain.programs.insert(name.clone(), real);
        }
        Ok(toolchain)
    }

    fn let_read(&mut self, path: &Path, sparingly: bool) {
        for program in [Some(path.to_owned()), path.real_path().ok()]
            .into_iter()
            .flatten()
        {
            self.read.extend(installation(&program, sparingly));
            self.read.push(program);
        }
        self.read.sort();
        self.read.dedup();
    }

    /// Where a program that the commands name is.
    pub fn path_of<'a>(&'a self, name: &'a str) -> &'a Path {
        self.programs
            .get(name)
            .map_or(Path::new(name), PathBuf::as_path)
    }

    /// Puts the program's path in place of its name.
    pub fn resolve(&self, mut command: Vec<OsString>) -> Vec<OsString> {
        if let Some(path) = command
            .first()
            .and_then(|name| self.programs.get(name.to_str()?))
        {
            command[0] = path.into();
        }
        command
    }

    pub fn search_path(&self) -> OsString {
        let own = self.programs.values().filter_map(|path| path.parent());
        let mut folders = Vec::from_iter(own.map(OsString::from));
        // Windows has no folders for all programs, and finds libraries by this path too.
        match cfg!(windows) {
            true => folders.extend(std::env::var_os("PATH")),
            false => folders.extend(SYSTEM_PATH.map(OsString::from)),
        }
        folders.dedup();
        folders.join(OsStr::new(PATH_LIST_SEPARATOR))
    }

    pub fn fingerprint(&self) -> Fingerprint {
        let programs = self
            .programs
            .values()
            .flat_map(|path| [Some(path.clone()), path.real_path().ok()])
            .flatten();
        let files_in = |library| {
            WalkDir::new(library)
                .sort_by_file_name()
                .into_iter()
                .flatten()
                .take(MOST_STAMPED)
        };
        let libraries = self
            .libraries
            .iter()
            .flat_map(files_in)
            .map(walkdir::DirEntry::into_path);
        Fingerprint(
            programs
                .chain(libraries)
                .filter_map(FileStamp::of)
                .collect(),
        )
    }
}

/// What a program in `PREFIX/bin` may need of `PREFIX`.
fn installation(program: &Path, sparingly: bool) -> Vec<PathBuf> {
    let Some(folder) = program.parent() else {
        return Vec::new();
    };
    let Some(prefix) = folder.parent().filter(|_| folder.ends_with("bin")) else {
        return Vec::new();
    };
    if ["/", "/usr", "/usr/local"].map(Path::new).contains(&prefix) {
        return Vec::new();
    }
    let is_home = std::env::home_dir().is_some_and(|home| home.starts_with(prefix));
    let holds_more = is_home
        || prefix.ends_with(".local")
        || prefix.ends_with(".cargo")
        || prefix.iter().count() < 3;
    if sparingly || holds_more {
        return ["bin", "lib", "lib64", "libexec", "include"]
            .map(|name| prefix.join(name))
            .into();
    }
    // Distributions keep a JDK's settings under /etc, behind links.
    let settings = [
        "lib/jvm.cfg",
        "conf/security/java.security",
        "conf/logging.properties",
        "conf",
    ];
    let settings = settings
        .iter()
        .filter_map(|name| prefix.join(name).real_path().ok());
    let settings = settings
        .filter(|real| real.starts_with("/etc"))
        .map(|real| real.iter().take(3).collect());
    settings.chain([prefix.to_owned()]).collect()
}

/// Asks a program where it really is.
fn behind_shim(shim: &Path, locate: &[String], ask: Ask) -> Option<PathBuf> {
    if shim.starts_with("/usr/bin") && !shim.real_path().ok()?.ends_with("rustup") {
        return None;
    }
    ask(&ShimQuery {
        shim,
        program: shim,
        args: &locate[1..],
    })
}

fn behind_version_manager(shim: &Path, ask: Ask) -> Option<PathBuf> {
    let (manager, root) = shim::manager_of(shim)?;
    let own = Some(root.join("bin").join(manager)).filter(|path| path.is_file());
    ask(&ShimQuery {
        shim,
        program: &own.or_else(|| find_program(manager))?,
        args: &["which".to_owned(), shim.file_name()?.to_str()?.to_owned()],
    })
}

/// The program that a script needs, such as the Python of a virtual environment.
fn interpreter_of(program: &Path) -> Option<PathBuf> {
    let mut head = Vec::new();
    let file = std::fs::File::open(program).ok()?;
    file.take(Shebang::LONGEST).read_to_end(&mut head).ok()?;
    let shebang = Shebang::of(&head).filter(|_| head.starts_with(b"#!"))?;
    find_program(shebang.interpreter.to_str()?)
}

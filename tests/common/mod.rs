//! A scratch workspace for running the binary as its users do.
#![allow(dead_code, reason = "each test binary uses its own part of this")]

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use serde_json::Value;
use tempfile::TempDir;

pub const JUDGE: &str = env!("CARGO_BIN_EXE_judge");

/// A path in this repository.
pub fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// Whether to go on with a test that needs `what`. An absence skips the test, except in CI.
pub fn available(what: &str, present: bool) -> bool {
    if !present {
        assert!(
            std::env::var("CI").as_deref() != Ok("true"),
            "{what} is absent, and CI must have it"
        );
        // Written past the test harness, which would hide `eprintln!` for a test that passes.
        let test = std::thread::current().name().unwrap_or_default().to_owned();
        let _ = std::io::Write::write_all(
            &mut std::io::stderr(),
            format!("skipped {test}: no {what}\n").as_bytes(),
        );
    }
    present
}

/// Whether to go on with a test that needs these programs: `if !have(&["javac"]) { return; }`
pub fn have(programs: &[&str]) -> bool {
    let path = std::env::var_os("PATH").unwrap_or_default();
    programs.iter().all(|program| {
        available(
            program,
            std::env::split_paths(&path).any(|at| at.join(program).is_file()),
        )
    })
}

/// Whether to go on with a test of a sandbox level. The kernel is asked, never the judge: a broken
/// judge must fail.
pub fn has_level(level: &str) -> bool {
    let can_trace = || {
        let scope = fs::read_to_string("/proc/sys/kernel/yama/ptrace_scope").unwrap_or_default();
        !matches!(scope.trim(), "2" | "3")
    };
    let has_namespaces = || {
        let flags = [
            "--map-root-user",
            "--mount",
            "--pid",
            "--ipc",
            "--net",
            "--fork",
            "--mount-proc",
        ];
        Command::new("unshare")
            .args(flags)
            .arg("true")
            .output()
            .is_ok_and(|ran| ran.status.success())
    };
    let has_landlock = || {
        use landlock::{AccessFs, CompatLevel, Compatible, Ruleset, RulesetAttr};
        Ruleset::default()
            .set_compatibility(CompatLevel::HardRequirement)
            .handle_access(AccessFs::Execute)
            .is_ok()
    };
    let is_offered = match level {
        "namespaces" => can_trace() && has_namespaces(),
        "landlock" => can_trace() && has_landlock(),
        _ => true,
    };
    available(&format!("sandbox level {level}"), is_offered)
}

/// A temporary folder that commands run in.
pub struct Bench {
    folder: TempDir,
    cache: Option<TempDir>,
}

impl Bench {
    /// An empty folder outside any workspace. It shares builds and toolchain probes with other
    /// tests.
    pub fn new() -> Self {
        Self {
            folder: TempDir::new().unwrap(),
            cache: None,
        }
    }

    /// A folder with an empty `judge.toml`.
    pub fn workspace() -> Self {
        let bench = Self::new();
        bench.write("judge.toml", "");
        bench
    }

    /// Gives this bench an empty cache of its own.
    pub fn with_own_cache(self) -> Self {
        Self {
            cache: Some(TempDir::new().unwrap()),
            ..self
        }
    }

    pub fn cache(&self) -> PathBuf {
        let shared = || Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache");
        self.cache
            .as_ref()
            .map_or_else(shared, |own| own.path().to_owned())
    }

    pub fn path(&self, path: impl AsRef<Path>) -> PathBuf {
        self.folder.path().join(path)
    }

    pub fn write(&self, path: impl AsRef<Path>, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, content).unwrap();
        path
    }

    pub fn write_executable(&self, path: impl AsRef<Path>, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.write(path, content);
        fs::set_permissions(&path, fs::Permissions::from_mode(0o755)).unwrap();
        path
    }

    pub fn read(&self, path: impl AsRef<Path>) -> String {
        fs::read_to_string(self.path(path)).unwrap()
    }

    /// Adds `problems/sum`: two numbers in, their sum out; one sample and two secret cases.
    pub fn with_sum_problem(self) -> Self {
        for (name, input, answer) in [
            ("sample/1", "1 2\n", "3\n"),
            ("secret/1", "10 20\n", "30\n"),
            ("secret/2", "-5 5\n", "0\n"),
        ] {
            self.write(format!("problems/sum/cases/{name}.in"), input);
            self.write(format!("problems/sum/cases/{name}.out"), answer);
        }
        self
    }

    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = self.command_of(JUDGE);
        command.args(args);
        command
    }

    /// Any program, in the surroundings that the judge gets here.
    pub fn command_of(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command
            .current_dir(self.folder.path())
            .env("JUDGE_CACHE_DIR", self.cache())
            .env("LANGUAGE", "en");
        for inherited in [
            "GITHUB_ACTIONS",
            "GITHUB_STEP_SUMMARY",
            "CLICOLOR_FORCE",
            "SLURM_ARRAY_TASK_ID",
        ] {
            command.env_remove(inherited);
        }
        command
    }

    pub fn judge(&self, args: &[&str]) -> Ran {
        self.command(args).output().unwrap().into()
    }

    pub fn judge_with_input(&self, args: &[&str], input: impl Into<Vec<u8>>) -> Ran {
        assert_cmd::Command::from_std(self.command(args))
            .write_stdin(input)
            .output()
            .unwrap()
            .into()
    }

    /// The JSON result of `judge run PROBLEM SUBMISSION`.
    pub fn result(&self, problem: &str, submission: &str) -> Value {
        self.judge(&["run", problem, submission, "--format", "json"])
            .json()["results"][0]
            .take()
    }
}

/// A finished command. Failed assertions show all that it printed.
#[derive(Debug)]
pub struct Ran {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for Ran {
    fn from(output: Output) -> Self {
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Self {
            status: output.status.code(),
            stdout: text(&output.stdout),
            stderr: text(&output.stderr),
        }
    }
}

impl Ran {
    #[track_caller]
    pub fn exits(self, status: i32) -> Self {
        assert_eq!(
            self.status,
            Some(status),
            "stdout:\n{}\nstderr:\n{}",
            self.stdout,
            self.stderr
        );
        self
    }

    #[track_caller]
    pub fn prints(self, text: &str) -> Self {
        assert!(
            self.stdout.contains(text),
            "no `{text}` in stdout:\n{}\nstderr:\n{}",
            self.stdout,
            self.stderr
        );
        self
    }

    #[track_caller]
    pub fn complains(self, text: &str) -> Self {
        assert!(
            self.stderr.contains(text),
            "no `{text}` in stderr:\n{}\nstdout:\n{}",
            self.stderr,
            self.stdout
        );
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout)
            .unwrap_or_else(|error| panic!("{error}:\n{}\n{}", self.stdout, self.stderr))
    }
}

/// Each case's verdict, with a space between two.
pub fn verdicts(result: &Value) -> String {
    let cases = result["cases"].as_array().unwrap().iter();
    Vec::from_iter(cases.map(|case| case["verdict"].as_str().unwrap_or("-"))).join(" ")
}

#[track_caller]
pub fn assert_shows(text: impl ToString, shown: &[&str], hidden: &[&str]) {
    let text = text.to_string();
    for part in shown {
        assert!(text.contains(part), "no {part} in {text}");
    }
    for part in hidden {
        assert!(!text.contains(part), "{part} in {text}");
    }
}

/// A `PATH` on which the newest toolchains come first. `JUDGE_NEWEST_TOOLCHAINS` names their conda
/// environment.
pub fn newest_path(links: &Bench) -> Option<std::ffi::OsString> {
    let prefix = std::env::var_os("JUDGE_NEWEST_TOOLCHAINS").map(PathBuf::from);
    available("JUDGE_NEWEST_TOOLCHAINS", prefix.is_some());
    let programs = prefix?.canonicalize().unwrap().join("bin");
    // Conda's compilers have the target in their names.
    for name in ["gcc", "g++"] {
        let real = programs.join(format!("{}-conda-linux-gnu-{name}", std::env::consts::ARCH));
        std::os::unix::fs::symlink(real.canonicalize().unwrap(), links.path(name)).unwrap();
    }
    let usual = std::env::var_os("PATH").unwrap();
    std::env::join_paths(
        [links.path(""), programs]
            .into_iter()
            .chain(std::env::split_paths(&usual)),
    )
    .ok()
}

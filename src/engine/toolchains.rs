//! The languages as they are installed on this machine.

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::host::Host;
use super::once::Once;
use crate::language::{Fingerprint, Language, ShimQuery, Toolchain, Values, expand};
use crate::model::{Clip, Error, Limits, Result, SandboxLevel, Size, Time};
use crate::sandbox::{Caps, Input, Output, Policy, Request};
use crate::store::Key;

const LONGEST_COMPLAINT: usize = 2000;

/// One way to build a recipe.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Variant {
    /// With the language's compile command as it is written.
    Plain,
    /// Without its `optional` arguments, such as `-static`, which this machine cannot follow.
    WithoutOptional,
}

/// A language together with the programs that serve it here.
#[derive(Debug)]
pub struct InstalledLanguage {
    pub language: Language,
    pub toolchain: Toolchain,
    pub version: Option<String>,
    /// Changes with the language's commands, the toolchain, what they may read, and the sandbox
    /// level.
    pub key: Key,
    /// The variant that passes the self-test, or why none does. Empty until that is known.
    pub self_test: OnceLock<Result<Variant>>,
}

/// Finds each language's toolchain, once for each command.
pub struct Toolchains {
    host: Arc<Host>,
    found: Once<Key, Result<Arc<InstalledLanguage>>>,
}

/// All that decides how a language's commands behave.
#[derive(Serialize)]
struct ToolchainInput<'a> {
    commands: Key,
    fingerprint: &'a Fingerprint,
    sandbox: SandboxLevel,
}

#[derive(Serialize)]
struct VersionOf(Key);

#[derive(Serialize)]
struct SelfTestOf(Key);

impl Toolchains {
    pub fn new(host: Arc<Host>) -> Self {
        Self {
            host,
            found: Once::default(),
        }
    }

    /// The error says what is missing, and how to install it.
    pub fn find(&self, language: &Language) -> Result<Arc<InstalledLanguage>> {
        let commands = Key::for_input(&language.commands());
        self.found.get(commands, || {
            let toolchain = Toolchain::of(language, &|query| self.behind_shim(query))?;
            let input = ToolchainInput {
                commands,
                fingerprint: &toolchain.fingerprint(),
                sandbox: self.host.sandbox.level(),
            };
            let key = Key::for_input(&input);
            let mut installed = InstalledLanguage {
                language: language.clone(),
                toolchain,
                version: None,
                key,
                self_test: OnceLock::new(),
            };
            if !language.version.is_empty() {
                installed.version = Some(self.version(&installed)?);
            }
            if let Some(variant) = self.host.store.recall(installed.self_test_key()) {
                installed.self_test = Ok(variant).into();
            }
            Ok(installed.into())
        })
    }

    /// Asking pyenv takes longer than judging a small program.
    fn behind_shim(&self, query: &ShimQuery) -> Option<PathBuf> {
        let Some(key) = query.settings().map(|it| Key::for_input(&it)) else {
            return query.ask();
        };
        let store = &self.host.store;
        let known = store
            .recall::<PathBuf>(key)
            .filter(|it| query.is_lasting(it));
        known.or_else(|| query.ask().inspect(|answer| store.remember(key, answer)))
    }

    fn version(&self, installed: &InstalledLanguage) -> Result<String> {
        let key = Key::for_input(&VersionOf(installed.key));
        if let Some(version) = self.host.store.recall(key) {
            return Ok(version);
        }
        let version = self.ask_version(installed)?;
        self.host.store.remember(key, &version);
        Ok(version)
    }

    fn ask_version(&self, installed: &InstalledLanguage) -> Result<String> {
        let limits = Limits {
            time: Time::secs(60),
            memory: Size::mib(1024),
            output: None,
        };
        let policy = Policy {
            read: installed.toolchain.read.clone(),
            scratch: Size::mib(64),
            feigns_chmod: false,
        };
        let mut cell = self.host.sandbox.cell(&policy)?;
        let temp = cell.temp_folder_inside();
        let values = Values {
            temp: Some(&temp),
            memory: limits.memory,
            ..Values::default()
        };
        let request = installed.request(&installed.language.version, &values, limits);
        let _permit = self.host.gate.enter(limits.memory, false);
        let run = cell.run(&request, &Input::empty()?, Size::kib(64))?;
        let stdout = if let Output::Memory(bytes) = &run.stdout {
            &bytes[..]
        } else {
            &[]
        };
        let said = format!("{}\n{}", String::from_utf8_lossy(stdout), run.stderr);
        if !run.facts.succeeded() {
            return Err(installed.unusable("it does not tell its version", &said));
        }
        let mut lines = said.lines().map(str::trim).filter(|line| !line.is_empty());
        let first = lines
            .find(|line| !line.to_lowercase().contains("warning"))
            .unwrap_or_default();
        Ok(first.trim_start_matches("info: ").to_owned())
    }
}

impl InstalledLanguage {
    /// The request that runs one of the language's commands, and stops it at `limits`.
    pub fn request(&self, command: &[String], values: &Values, limits: Limits) -> Request {
        let variable =
            |name: &str, value: OsString| OsString::from_iter([name.into(), "=".into(), value]);
        let fixed = [
            ("PATH", self.toolchain.search_path()),
            ("LANG", "C.UTF-8".into()),
            ("ONLINE_JUDGE", "1".into()),
        ];
        let fixed = fixed
            .into_iter()
            .filter(|(name, _)| !self.language.env.contains_key(*name));
        let own = self
            .language
            .env
            .iter()
            .map(|(name, value)| variable(name, values.fill(value)));
        let env = fixed
            .map(|(name, value)| variable(name, value))
            .chain(own)
            .collect();
        Request {
            args: self.toolchain.resolve(expand(command, values)),
            name: None,
            env,
            caps: caps(limits),
        }
    }

    /// The variant to build, as far as is known now.
    pub fn variant(&self) -> Variant {
        self.self_test
            .get()
            .and_then(|passed| passed.as_ref().ok().copied())
            .unwrap_or(Variant::Plain)
    }

    /// Where the cache keeps the variant that passed the self-test.
    pub fn self_test_key(&self) -> Key {
        Key::for_input(&SelfTestOf(self.key))
    }

    /// The error for a toolchain that does not work, with what it `said`.
    pub fn unusable(&self, why: &str, said: &str) -> Error {
        let Language { name, id, .. } = &self.language;
        let Clip { text, cut } = Clip::of(said.trim().as_bytes(), LONGEST_COMPLAINT);
        let said = if text.is_empty() {
            text
        } else {
            format!("\n{text}{}", if cut { "\n[...]" } else { "" })
        };
        Error::machine(format!(
            "{name} fails its self-test in the sandbox: {why}{said}"
        ))
        .help(format!(
            "check its commands under [languages.{id}] in judge.toml; if it was refused a folder \
             that it needs, list that there as `read`"
        ))
    }
}

fn caps(limits: Limits) -> Caps {
    // Beyond the memory limit, so that deep recursion always meets that first. Every thread
    // reserves as much.
    let stack = (limits.memory.0.max(Size::mib(16).0) + Size::mib(8).0).min(Size::mib(2048).0);
    let wall = limits.time.0 * 2 + Duration::from_secs(1);
    Caps {
        cpu: limits.time.0,
        wall,
        patient: true,
        memory: limits.memory.0,
        stack,
    }
}

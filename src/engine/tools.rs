//! A language on this machine: its toolchain, its version, and the proof that it works.
//!
//! A broken toolchain fails just as a broken submission does. So before the first `CE` or `RE` in a language counts,
//! that language must pass its self-test.

use std::ffi::OsString;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use super::{Engine, Invocation, program};
use crate::language::{Language, Sources, Toolchain, Values, expand};
use crate::model::{Error, Limits, Result, Size, Time};
use crate::sandbox::{Caps, Input, Output, Policy, Request};
use crate::store::Key;

#[derive(Debug)]
pub(super) struct Tools {
    pub language: Language,
    pub toolchain: Toolchain,
    pub version: Option<String>,
    /// Changes with the language's commands, the toolchain and the sandbox level.
    pub key: Key,
    /// Once it is known: whether the self-test passes with the optional arguments, only without them, or not at all.
    pub proof: OnceLock<Result<bool>>,
}

impl Tools {
    pub fn request(&self, command: &[String], values: &Values, caps: Caps) -> Request {
        let variable = |name: &str, value: OsString| OsString::from_iter([name.into(), "=".into(), value]);
        let fixed = [("PATH", self.toolchain.search_path()), ("LANG", "C.UTF-8".into()), ("ONLINE_JUDGE", "1".into())];
        let fixed = fixed.into_iter().filter(|(name, _)| !self.language.env.contains_key(*name));
        let own = self.language.env.iter().map(|(name, value)| variable(name, values.fill(value)));
        let env = fixed.map(|(name, value)| variable(name, value)).chain(own).collect();
        Request { args: self.toolchain.resolve(expand(command, values)), env, caps }
    }

    pub fn keeps_optional(&self) -> bool {
        !matches!(self.proof.get(), Some(Ok(false)))
    }

    fn proof_key(&self) -> Key {
        Key::of([b"proof", self.key.as_ref()])
    }
}

impl Engine {
    pub(super) fn tools(&self, language: &Language) -> Result<Arc<Tools>> {
        let Language { id, compile, check, run, env, optional, .. } = language;
        let commands = Key::of([format!("{id} {compile:?} {check:?} {run:?} {env:?} {optional:?} {}", self.level())]);
        self.toolchains.get(commands, || {
            let toolchain = Toolchain::of(language)?;
            let key = Key::of([commands.as_ref(), toolchain.fingerprint().as_bytes()]);
            let mut tools = Tools { language: language.clone(), toolchain, version: None, key, proof: OnceLock::new() };
            if !language.version.is_empty() {
                tools.version = Some(self.remembered(key, || self.ask_version(&tools))?);
            }
            if let Some(with_optional) = self.host.store.recall(tools.proof_key()) {
                tools.proof = Ok(with_optional).into();
            }
            Ok(tools.into())
        })
    }

    fn ask_version(&self, tools: &Tools) -> Result<String> {
        let limits = Limits { time: Time::secs(60), memory: Size::mib(1024), output: None };
        let mut cell = self.host.sandbox.cell(&Policy {
            read: tools.toolchain.read.clone(),
            scratch: program::SCRATCH,
            feigns_chmod: false,
        })?;
        let temp = cell.temp_folder_inside();
        let values = Values { temp: Some(&temp), memory: limits.memory, ..Values::default() };
        let request = tools.request(&tools.language.version, &values, program::caps(limits));
        let _permit = self.host.gate.enter(limits.memory, false);
        let outcome = cell.run(&request, Input::empty()?, Size::kib(64))?;
        let stdout = if let Output::Memory(bytes) = &outcome.stdout { &bytes[..] } else { &[] };
        let said = format!("{}\n{}", String::from_utf8_lossy(stdout), outcome.stderr);
        let mut lines = said.lines().map(str::trim).filter(|line| !line.is_empty());
        if !outcome.facts.succeeded() {
            return Err(unusable(&tools.language, lines.next().unwrap_or("it does not start")));
        }
        let first = lines.find(|line| !line.to_lowercase().contains("warning")).unwrap_or_default();
        Ok(first.trim_start_matches("info: ").to_owned())
    }

    /// Makes sure that the toolchain works, trying it if this machine never has.
    pub(super) fn prove(&self, tools: &Arc<Tools>) -> Result<()> {
        let proof = tools.proof.get_or_init(|| {
            let proof = self.try_tools(tools);
            proof.inspect(|with_optional| self.host.store.remember(tools.proof_key(), with_optional))
        });
        proof.clone().map(drop)
    }

    /// Builds and runs a language's self-test afresh, and returns its version.
    pub fn self_test(&self, language: &Language) -> Result<Option<String>> {
        let tools = self.tools(language)?;
        self.try_tools(&tools)?;
        Ok(tools.version.clone())
    }

    fn try_tools(&self, tools: &Arc<Tools>) -> Result<bool> {
        let Some(source) = &tools.language.self_test else { return Ok(true) };
        let files = [(Path::new("main"), source.clone().into_bytes())];
        let sources = Sources::prepare(&tools.language, &files, None, &[]).map_err(Error::machine)?;
        let passes = |with_optional: bool| {
            let program = self.build_self_test(tools, &sources, with_optional)?;
            let invocation = Invocation { input: b"3 4\n".to_vec().into(), ..Invocation::default() };
            let run = self.runner().execute(&program, &invocation)?;
            match (run.failure(), run.stdout.head(64)?.trim_ascii()) {
                (None, b"7") => Ok(with_optional),
                (failure, _) => Err(unusable(&tools.language, &failure.unwrap_or("it does not add 3 and 4".into()))),
            }
        };
        passes(true).or_else(|error| if tools.language.optional.is_empty() { Err(error) } else { passes(false) })
    }
}

pub(super) fn unusable(language: &Language, why: &str) -> Error {
    Error::machine(format!("{} fails its self-test in the sandbox: {why}", language.name)).help(format!(
        "reinstall it, or list the folders that it needs as `read` under [languages.{}] in judge.toml",
        language.id
    ))
}

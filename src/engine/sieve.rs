//! Runs the mutants of a shared build of Java in one JVM, whose start costs ten small runs.
//!
//! Such a run is not quite the plain one. It may therefore turn a mutant away, and never accepts one.

use std::time::Duration;

use walkdir::WalkDir;

use super::executor::Invocation;
use super::program::Program;
use super::runner::Runner;
use crate::language::BuildFailure;
use crate::language::mutation::JAVA_SIEVE;
use crate::language::syntax::Grammar;
use crate::model::{Limits, PathContext, Result, Size, Time};

/// With these a program reaches past the streams that the sieve gives it, or ends the JVM.
const UNSIFTABLE: [&str; 5] = ["Thread", "File", "console", "System.exit", "getResource"];
/// A mutant that loops ends the JVM. After so many starts the rest are left to plain runs.
const MOST_STARTS: usize = 12;
const LIMITS: Limits = Limits {
    time: Time::secs(4),
    memory: Size::mib(512),
    output: Some(Size::mib(16)),
};

impl Program {
    /// Whether it is plain Java, which would do the same in the sieve.
    pub fn can_be_sifted(&self) -> bool {
        let sources = self.sources();
        let is_plain = |text: &str| UNSIFTABLE.iter().all(|word| !text.contains(word));
        self.language().grammar() == Some(Grammar::Java)
            && !self.language().has_own_build
            && sources.units.is_none()
            && sources.data.is_empty()
            && sources.files.iter().all(|file| is_plain(&file.text()))
    }
}

impl Runner<'_> {
    /// What the mutants from 0 to `last` print on `input`, each within `time`. `None` stands for
    /// one that crashes or loops. The list ends early where the sieve cannot go on.
    pub fn sift(
        &mut self,
        shared: &Program,
        last: usize,
        input: &[u8],
        time: Duration,
    ) -> Result<Vec<Option<Vec<u8>>>> {
        let sieve = match self.builder.build_text(shared.language(), JAVA_SIEVE) {
            Ok(sieve) => sieve,
            Err(BuildFailure::Rejected(_)) => return Ok(Vec::new()),
            Err(BuildFailure::Broken(error)) => return Err(error),
        };
        let (request, mut outputs) = (request(shared, input)?, Vec::new());
        for _ in 0..MOST_STARTS {
            let first = outputs.len();
            let numbers = [first, last, time.as_millis() as usize].map(|it| it.to_string());
            let args = [shared.main_class().to_owned()].into_iter().chain(numbers);
            let invocation = Invocation {
                args: args.map(Into::into).collect(),
                input: request.clone().into(),
                limits: LIMITS,
            };
            outputs.extend(read_reply(
                &self.execute(&sieve, &invocation)?.stdout.to_vec()?,
            ));
            if outputs.len() == first || outputs.len() > last {
                break;
            }
        }
        Ok(outputs)
    }
}

fn request(shared: &Program, input: &[u8]) -> Result<Vec<u8>> {
    let mut request = Vec::new();
    let mut add = |piece: &[u8]| {
        request.extend((piece.len() as u32).to_be_bytes());
        request.extend(piece);
    };
    add(input);
    let folder = shared.file("");
    for entry in WalkDir::new(&folder).into_iter().flatten() {
        let path = entry.path();
        let within = path.strip_prefix(&folder).unwrap_or(path).to_string_lossy();
        if let Some(name) = within.strip_suffix(".class") {
            add(name.replace('/', ".").as_bytes());
            add(&std::fs::read(path).cannot("read", path)?);
        }
    }
    Ok(request)
}

/// The whole pieces at the start of a reply.
fn read_reply(mut reply: &[u8]) -> Vec<Option<Vec<u8>>> {
    let mut next = || {
        let (length, rest) = reply.split_first_chunk()?;
        let length = usize::try_from(i32::from_be_bytes(*length)).ok();
        let (printed, rest) = rest.split_at_checked(length.unwrap_or(0))?;
        reply = rest;
        Some(length.map(|_| printed.to_vec()))
    };
    std::iter::from_fn(&mut next).collect()
}

//! A Java compiler that stays warm from one submission to the next.
//!
//! It is confined like any compiler, runs no submitted code, and sees one submission's files at a time. It has less
//! stack, heap and time than `javac` gets, so what compiles here compiles there.

use std::fs;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use crate::engine::build::Plan;
use crate::engine::compile::{Record, Workshop};
use crate::engine::{Engine, locked, program};
use crate::language::{Language, Values, expand};
use crate::model::{Limits, Time};
use crate::sandbox::{Server, remove_tree};
use crate::store::CacheEntry;

const SERVER: &str = include_str!("Compiler.java");
const START: &str = "java -XX:+UseSerialGC -XX:TieredStopAtLevel=1 -XX:-UsePerfData -Xmx256m -Xss1m \
    -Dfile.encoding=UTF-8 -Denv.class.path=. Compiler.java";
/// The compilations that repay one more compiler.
const SHARE: usize = 100;
const COMPILED: u8 = 0;
const REFUSED: u8 = 1;

/// Only annotation processing could make `javac` run what it is given.
pub fn suits(language: &Language) -> bool {
    let starts_with = |command: &[String], program: &str| command.first().is_some_and(|first| first == program);
    let runs_nothing = language.compile.iter().any(|word| word == "-proc:none");
    starts_with(&language.compile, "javac") && starts_with(&language.run, "java") && runs_nothing
}

#[derive(Default)]
pub struct WarmCompilers {
    places: Vec<Mutex<Option<Compiler>>>,
    /// The compilations still to come. After the last, a compiler is let go.
    expected: AtomicUsize,
}

struct Compiler {
    workshop: Workshop,
    server: Server,
}

impl WarmCompilers {
    pub fn new(compilations: usize, jobs: usize) -> Self {
        let places = if compilations < 3 { 0 } else { compilations.div_ceil(SHARE).min(jobs) };
        Self { places: (0..places).map(|_| Mutex::default()).collect(), expected: compilations.into() }
    }

    pub fn compile(&self, engine: &Engine, plan: &Plan) -> Option<CacheEntry<Record>> {
        let expected = self.expected.fetch_update(Relaxed, Relaxed, |count| count.checked_sub(1)).ok()?;
        let mut place = locked(&self.places[expected.checked_rem(self.places.len())?]);
        let _permit = engine.host.gate.enter(Workshop::MEMORY, false);
        let warm = place.take().filter(|compiler| compiler.workshop.tools.key == plan.tools.key);
        // One that does not start will not start for the next submission either.
        let mut compiler = warm.or_else(|| Compiler::start(engine, plan)).or_else(|| {
            self.expected.store(0, Relaxed);
            None
        })?;
        let status = compiler.compile(plan).filter(|status| [COMPILED, REFUSED].contains(status))?;
        let kept = (status == COMPILED).then(|| engine.keep(plan, &compiler.workshop.folder).ok()).flatten();
        *place = (self.expected.load(Relaxed) >= self.places.len() && compiler.clear()).then_some(compiler);
        kept
    }
}

impl Compiler {
    fn start(engine: &Engine, plan: &Plan) -> Option<Self> {
        let mut workshop = engine.workshop(&plan.tools, None).ok()?;
        fs::write(workshop.folder.join("Compiler.java"), SERVER).ok()?;
        let limits = Limits { time: Time::secs(24 * 3600), memory: Workshop::MEMORY, output: None };
        let command: Vec<_> = START.split_whitespace().map(String::from).collect();
        let mut request = plan.tools.request(&command, &Values::default(), program::caps(limits));
        // The `java` on PATH may be of another JDK than the `javac` there.
        let javac = std::path::PathBuf::from(plan.tools.toolchain.resolve(vec!["javac".into()]).pop()?);
        request.args[0] = javac.canonicalize().ok()?.with_file_name("java").into();
        let server = Server::start(&mut workshop.cell, &request).ok()?;
        let mut compiler = Self { workshop, server };
        (compiler.answer(plan.tools.language.compile_time.0)? == COMPILED && compiler.clear()).then_some(compiler)
    }

    fn compile(&mut self, Plan { tools, sources, .. }: &Plan) -> Option<u8> {
        sources.lay_out(&self.workshop.folder).ok()?;
        let compiled: Vec<&str> = sources.compiled.iter().map(String::as_str).collect();
        let args = expand(&tools.language.compile[1..], &Values { sources: &compiled, ..Values::default() });
        let args = args.iter().map(|arg| arg.to_str().filter(|arg| !arg.contains(['\n', '\r'])));
        let mut args = args.collect::<Option<Vec<_>>>()?;
        args.retain(|arg| !arg.starts_with("-J"));
        self.server.send(format!("{}\n", args.join("\0")).as_bytes()).ok()?;
        self.answer(tools.language.compile_time.0 / 4)
    }

    fn answer(&mut self, patience: Duration) -> Option<u8> {
        let [status] = self.server.receive(patience)?[..] else { return None };
        Some(status)
    }

    /// Whether the folder is now empty.
    fn clear(&self) -> bool {
        let entries = || self.workshop.folder.read_dir();
        entries().into_iter().flatten().flatten().for_each(|entry| remove_tree(&entry.path()));
        entries().is_ok_and(|mut entries| entries.next().is_none())
    }
}

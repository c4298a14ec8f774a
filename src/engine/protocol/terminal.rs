//! The input is typed a line at a time, so that it is known what the program printed before each.

use std::ffi::OsString;
use std::time::Duration;

use super::interface::{Attempt, Protocol};
use crate::check::Dialogue;
use crate::engine::executor::Executor;
use crate::engine::observation::Observation;
use crate::engine::program::Program;
use crate::language::runtime;
use crate::model::{Result, Size};
use crate::problem::InputMode;
use crate::sandbox::{Output, Terminal, Typing};

/// Each line waits for the program to ask, so only so many are typed one by one.
const MOST_LINES: usize = 1000;
/// What the wall limit grows by for each of those, as the judge takes time to see an ask.
const TIME_TO_TYPE: Duration = Duration::from_millis(20);

/// Types the input as a person at a terminal would.
pub struct Typed;

impl Protocol for Typed {
    fn observe(&self, executor: &mut Executor, attempt: &Attempt) -> Result<Observation> {
        let Attempt {
            program,
            case,
            limits,
            ..
        } = *attempt;
        let input = &case.stdin.to_vec()?;
        let typing = Typing {
            input,
            most_lines: MOST_LINES,
            terminal: terminal_for(program),
        };
        let mut request = attempt.request.clone();
        let lines = memchr::memchr_iter(b'\n', input).take(MOST_LINES).count();
        request.caps.wall += TIME_TO_TYPE * lines as u32;
        let unbuffering = runtime::of(program.language()).unbuffering_variables();
        request.env.extend(unbuffering.iter().map(OsString::from));

        let mut cell = executor.take_cell(program, attempt.folder.given)?;
        let (mut output, asks) = cell.run_typing(&request, typing, limits.output_cap(Size(0)))?;
        let dialogue = Dialogue {
            printed: match &output.stdout {
                Output::Memory(bytes) => bytes.clone(),
                Output::Spilled(_) => unreachable!("a run that is typed to is held in memory"),
            },
            asks: asks
                .into_iter()
                .map(|ask| (ask.printed, ask.typed))
                .collect(),
        };
        if case.settings.input_mode == InputMode::Terminal {
            output.stdout = Output::Memory(dialogue.transcript(input));
        }
        Ok(Observation {
            has_read_input: !dialogue.asks.is_empty(),
            dialogue: Some(dialogue),
            ..attempt.observation(&mut cell, output)
        })
    }
}

fn terminal_for(program: &Program) -> Terminal {
    // A confined program can open a pipe again by its name, but not a terminal.
    let names_stream = |text: &str| {
        ["/dev/stdin", "/dev/stdout"]
            .iter()
            .any(|name| text.contains(name))
    };
    if program
        .sources()
        .files
        .iter()
        .any(|file| names_stream(&file.text()))
    {
        Terminal::None
    } else if runtime::of(program.language()).needs_plain_output() {
        Terminal::Input
    } else {
        Terminal::InputAndOutput
    }
}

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
use crate::sandbox::{CAN_CONFINE, Output, Terminal, Typing};

/// Each line waits for the program to ask, so only so many are typed one by one.
const MOST_LINES: usize = 1000;
/// What the wall limit grows by for each of those, as the judge takes time to see an ask.
const TIME_TO_TYPE: Duration = Duration::from_millis(20);

/// A program whose source has none of these waits for a whole word or line whenever it reads.
const CHARACTER_READS: [&str; 6] = [
    "char",
    "getc",
    ".read(",
    ".peek(",
    ".ignore(",
    "process.stdin",
];

/// Types the input as a person at a terminal would.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Typed {
    ByLine,
    ByWord,
}

impl Protocol for Typed {
    fn observe(&self, executor: &mut Executor, attempt: &Attempt) -> Result<Observation> {
        let Attempt {
            program,
            case,
            limits,
            ..
        } = *attempt;
        let mut input = case.stdin.to_vec()?;
        // A person ends the last line with Enter too. Elsewhere that would change the case, so it
        // is done only for Node's `question`, which never gets a line without an end.
        let presses_enter =
            case.settings.input_mode == InputMode::Terminal || mentions(program, &[".question("]);
        if presses_enter && input.last().is_some_and(|&last| last != b'\n') {
            input.push(b'\n');
        }
        let by_word = *self == Self::ByWord;
        let typing = Typing {
            input: &input,
            most_lines: MOST_LINES,
            by_word,
            terminal: terminal_for(program),
            reads_characters: !CAN_CONFINE && mentions(program, &CHARACTER_READS),
        };
        let mut request = attempt.request.clone();
        let ends_part = |byte: &&u8| **byte == b'\n' || (by_word && byte.is_ascii_whitespace());
        let lines = input.iter().filter(ends_part).take(MOST_LINES).count();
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
            input,
            others: None,
        };
        if case.settings.input_mode == InputMode::Terminal {
            output.stdout = Output::Memory(dialogue.transcript());
        }
        Ok(Observation {
            has_read_input: !dialogue.asks.is_empty(),
            dialogue: Some(dialogue),
            ..attempt.observation(&mut cell, output)
        })
    }
}

fn mentions(program: &Program, texts: &[&str]) -> bool {
    program.sources().files.iter().any(|file| {
        let source = file.text();
        texts.iter().any(|text| source.contains(text))
    })
}

fn terminal_for(program: &Program) -> Terminal {
    // A confined program can open a pipe again by its name, but not a terminal.
    if mentions(program, &["/dev/stdin", "/dev/stdout"]) {
        Terminal::None
    } else if runtime::of(program.language()).needs_plain_output() {
        Terminal::Input
    } else {
        Terminal::InputAndOutput
    }
}

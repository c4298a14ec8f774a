//! What was seen of one run on a case. It has the shape of what a case expects.

use std::path::PathBuf;

use super::content::Content;
use super::ending::Disturbance;
use crate::check::Dialogue;
use crate::check::value::Outcome;
use crate::model::{Clip, Limits, Result, Ruling, Size};
use crate::sandbox::{Facts, LeftFile, Stop};

/// What a program did on a case, whichever protocol drove it.
#[derive(Debug)]
pub struct Observation {
    /// How it ended, and what it used.
    pub facts: Facts,
    /// The output to be checked. After an interaction, it is the file that the interactor wrote.
    /// `None` if the protocol leaves nothing to check.
    pub stdout: Option<Content>,
    /// Its start and its end, if it was long.
    pub stderr: String,
    /// Its first megabyte, for a case that expects something there.
    pub stderr_head: Vec<u8>,
    /// All that it printed, on both streams.
    pub printed: Size,
    /// What it left under the names that were asked for.
    pub writes: Vec<(PathBuf, LeftFile)>,
    /// What a call came to, unless it never ended.
    pub outcome: Option<Outcome>,
    pub has_read_input: bool,
    /// When it asked for input, if that was typed to it.
    pub dialogue: Option<Dialogue>,
    pub interaction: Option<Interaction>,
    /// If there is one, the rest says nothing about the program.
    pub disturbance: Option<Disturbance>,
}

/// What was seen of a program's talk with an interactor.
#[derive(Debug)]
pub struct Interaction {
    /// `None` if the program failed while the interactor had no complaint.
    pub ruling: Option<Ruling>,
    /// The interactor ruled against what it had read, before it could know how the program ended.
    pub interactor_ruled_first: bool,
    pub transcript: Clip,
    /// The program ended with something from the interactor still in its input.
    pub left_input_unread: bool,
    /// Set if the two were still taking turns when the program ended, after very many of them.
    pub long_talk: Option<LongTalk>,
}

/// An interaction of very many turns.
#[derive(Clone, Copy, Debug)]
pub struct LongTalk {
    /// The share of the wall time in which the program, the interactor or the relay had a core.
    pub busy_share: f64,
}

impl Observation {
    /// Whether an interactor had rejected the program already, so that its own ending does not
    /// count.
    pub fn was_overruled(&self) -> bool {
        self.interaction
            .as_ref()
            .is_some_and(|interaction| interaction.interactor_ruled_first)
    }

    /// What it printed on standard output, without what a terminal has added.
    pub fn printed_bytes(&self) -> Result<Vec<u8>> {
        match &self.dialogue {
            Some(dialogue) => Ok(dialogue.printed.clone()),
            None => self.stdout.as_ref().map_or(Ok(Vec::new()), Content::to_vec),
        }
    }

    pub fn long_talk(&self) -> Option<LongTalk> {
        self.interaction.as_ref()?.long_talk
    }

    pub fn is_over_time(&self, limits: Limits) -> bool {
        self.facts.cpu > limits.time.0
            || (self.facts.stop == Some(Stop::Wall) && !self.was_overruled())
    }
}

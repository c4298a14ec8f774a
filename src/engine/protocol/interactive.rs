//! The program talks with an interactor, and whoever fails first decides.
//!
//! Were the two joined by pipes, one's failure would reach the other as an end of input or a broken
//! pipe and make it fail too, in no fixed order. Here a side is told of the other's end only if
//! that end was no failure.

use std::time::{Duration, Instant};

use super::interface::{Attempt, Protocol};
use super::transcript::Transcript;
use crate::check::{Role, Written};
use crate::engine::case::Case;
use crate::engine::checker::{self, CheckerFiles, CheckerProcess};
use crate::engine::content::Content;
use crate::engine::ending::Disturbance;
use crate::engine::executor::{Executor, without_folder};
use crate::engine::observation::{Interaction, LongTalk, Observation};
use crate::engine::program::Program;
use crate::model::{Result, Ruling, Size};
use crate::problem::Tool;
use crate::sandbox::{Facts, Relay, Side, Stop};

/// From so many turns on, passing the messages is most of a run's wall time.
const MANY_TURNS: usize = 1000;
/// A program whose last turn is longer ago than this had stopped talking.
const SILENCE: Duration = Duration::from_millis(500);

const UNEXPLAINED_FILE: &str = "the interactor wrote to its output file; under [checker], say written = \"compare\" \
    or \"ignore\", or name the interactor under [interactor] so that the checker reads that file";

/// Runs the program beside the problem's interactor. Each reads what the other prints.
pub struct Interactive<'a> {
    pub tool: &'a Tool,
    pub interactor: Program,
}

impl Protocol for Interactive<'_> {
    fn extra_memory(&self, case: &Case) -> Size {
        checker::limits(&case.settings).memory
    }

    fn observe(&self, executor: &mut Executor, attempt: &Attempt) -> Result<Observation> {
        let Attempt {
            program,
            case,
            limits,
            ..
        } = *attempt;
        let files = CheckerFiles {
            input: &case.stdin,
            answer: &case.answer(),
            output: &Content::default(),
        };
        let (mut interactor, mut interactor_cell) = CheckerProcess::prepare(
            executor.host,
            self.tool,
            &self.interactor,
            Role::Interactor,
            &case.settings,
            files,
        )?;
        // The program waits while the interactor starts and thinks, and the interactor must outlast
        // it.
        let mut request = attempt.request.clone();
        request.caps.wall += Duration::from_secs(1);
        interactor.request.caps.wall +=
            request.caps.wall * if request.caps.patient { 10 } else { 1 };

        let mut cell = executor.take_cell(program, attempt.folder.given)?;
        let relay = Relay::start(
            (&mut cell, &request),
            (&mut interactor_cell, &interactor.request),
        )?;
        let mut talk = Talk::new(relay, &interactor, limits.output_cap(Size(0)));
        let facts = talk.follow()?;
        let mut observation = talk.observation(program, facts)?;
        executor.put_back(program, cell);

        let written = interactor.written_file(&mut interactor_cell)?;
        match (case.settings.written, &mut observation.interaction) {
            (Some(Written::Compare), _) => observation.stdout = Some(written.into()),
            // Many testlib interactors accept anything, and leave the verdict to a checker of what
            // they wrote.
            (
                None,
                Some(Interaction {
                    ruling: Some(ruling @ Ruling::Accepted),
                    ..
                }),
            ) if !written.trim_ascii().is_empty() => {
                *ruling = Ruling::Failed {
                    message: UNEXPLAINED_FILE.into(),
                };
            }
            _ => {}
        }
        Ok(observation)
    }
}

/// One interaction in progress. The relay's first side is the program, and its second the
/// interactor.
struct Talk<'a> {
    relay: Relay<'a>,
    interactor: &'a CheckerProcess<'a>,
    most_output: Size,
    transcript: Transcript,
    printed: Size,
    turns: usize,
    speaker: usize,
    last_turn: Instant,
    was_talking_at_end: Option<bool>,
    ruling: Option<Ruling>,
    interactor_ruled_first: bool,
}

impl<'a> Talk<'a> {
    fn new(relay: Relay<'a>, interactor: &'a CheckerProcess<'a>, most_output: Size) -> Self {
        Self {
            relay,
            interactor,
            most_output,
            transcript: Transcript::default(),
            printed: Size(0),
            turns: 0,
            speaker: 0,
            last_turn: Instant::now(),
            was_talking_at_end: None,
            ruling: None,
            interactor_ruled_first: false,
        }
    }

    /// Relays until both sides have finished. Returns the facts of the program and of the
    /// interactor.
    fn follow(&mut self) -> Result<[Facts; 2]> {
        loop {
            self.pass_messages()?;
            if self.is_flooded() {
                let [program, interactor] = &mut self.relay.sides;
                program.stop(Stop::Output)?;
                interactor.stop(Stop::Ordered)?;
            }
            self.hear_ruling()?;
            if let [Some(program), Some(interactor)] =
                self.relay.sides.each_ref().map(Side::finished)
            {
                return Ok([program, interactor]);
            }
            self.pass_on_clean_ends()?;
        }
    }

    fn is_flooded(&self) -> bool {
        self.printed > self.most_output
    }

    fn pass_messages(&mut self) -> Result<()> {
        let turns_before = self.turns;
        self.relay.step(&mut |side, bytes| {
            self.transcript.push(side, bytes);
            self.printed.0 += if side == 0 { bytes.len() as u64 } else { 0 };
            if !bytes.is_empty() && side != self.speaker {
                (self.speaker, self.last_turn) = (side, Instant::now());
                self.turns += 1;
            }
        })?;
        if turns_before < MANY_TURNS && self.turns >= MANY_TURNS {
            self.relay.share_core()?;
        }
        if self.relay.sides[0].ended().is_some() {
            self.was_talking_at_end
                .get_or_insert(self.last_turn.elapsed() < SILENCE);
        }
        Ok(())
    }

    /// Takes the ruling of an interactor that has ended by itself. A rejection stops the program.
    fn hear_ruling(&mut self) -> Result<()> {
        let [program, interactor] = &mut self.relay.sides;
        let is_due = self.ruling.is_none() && !interactor.was_stopped();
        let Some(facts) = interactor.finished().filter(|_| is_due) else {
            return Ok(());
        };
        let output = interactor.output(facts)?;
        let ruling = self
            .ruling
            .insert(self.interactor.ruling(interactor.cell(), output)?);
        if matches!(
            ruling,
            Ruling::Wrong { .. } | Ruling::Layout { .. } | Ruling::Failed { .. }
        ) {
            self.interactor_ruled_first = interactor.has_open_input();
            program.stop(Stop::Ordered)?;
        }
        Ok(())
    }

    /// Closes a side's input once the other has closed its output and is known not to have failed.
    /// A side that lives on has not failed, once it waits for input.
    fn pass_on_clean_ends(&mut self) -> Result<()> {
        let [program, interactor] = &mut self.relay.sides;
        if interactor.has_closed_output()
            && !program.has_pending_input()
            && program.has_open_input()
        {
            let is_well = self.ruling.is_some()
                || (interactor.ended().is_none() && interactor.is_waiting()?);
            if is_well && !program.was_stopped() {
                program.close_input();
            }
        }
        if program.has_closed_output()
            && !interactor.has_pending_input()
            && interactor.ended().is_none()
        {
            match program.ended() {
                Some(facts) if facts.succeeded() => interactor.close_input(),
                Some(_) if interactor.is_waiting()? => interactor.stop(Stop::Ordered)?,
                None if interactor.has_open_input() && program.is_waiting()? => {
                    interactor.close_input()
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn observation(
        self,
        program: &Program,
        [mut facts, of_interactor]: [Facts; 2],
    ) -> Result<Observation> {
        let is_flooded = self.is_flooded();
        if is_flooded {
            facts.stop = Some(Stop::Output);
        }
        let side = &self.relay.sides[0];
        let output = side.output(facts)?;
        let busy = facts.cpu + of_interactor.cpu + self.relay.own_cpu_time();
        let is_long = self.turns >= MANY_TURNS && self.was_talking_at_end == Some(true);
        let disturbance = |facts| Disturbance::of(facts, self.relay.judge_was_suspended());
        Ok(Observation {
            outcome: None,
            facts,
            stdout: None,
            stderr: without_folder(&output.stderr, program),
            printed: Size(self.printed.0 + output.stderr_size.0),
            writes: Vec::new(),
            stderr_head: output.stderr_head,
            has_read_input: true,
            dialogue: None,
            disturbance: disturbance(&facts).or(disturbance(&of_interactor)),
            interaction: Some(Interaction {
                ruling: self.ruling,
                interactor_ruled_first: self.interactor_ruled_first && !is_flooded,
                transcript: self.transcript.clip(),
                left_input_unread: side.has_unread_input(),
                long_talk: is_long.then(|| LongTalk {
                    busy_share: busy.div_duration_f64(facts.wall),
                }),
            }),
        })
    }
}

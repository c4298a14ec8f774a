//! A run that stays alive and answers one request after another, such as a warm compiler.

use std::fs::File;
use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::time::Duration;

use rustix::event::{PollFd, PollFlags};

use super::cell::{Cell, broken, wait_for};
use crate::model::Result;
use crate::sandbox::Request;

/// The judge's ends of a long run's standard input and output. The run ends with its cell.
pub struct Server {
    requests: PipeWriter,
    answers: PipeReader,
}

impl Server {
    /// Starts the run. What it prints on standard error is dropped.
    pub fn start(cell: &mut Cell, request: &Request) -> Result<Self> {
        let (their_requests, requests) = io::pipe().map_err(broken)?;
        let (answers, their_answers) = io::pipe().map_err(broken)?;
        let nowhere = File::create("/dev/null").map_err(broken)?;
        cell.start(
            request,
            [their_requests.into(), their_answers.into(), nowhere.into()],
        )?;
        Ok(Self { requests, answers })
    }

    pub fn send(&mut self, request: &[u8]) -> Result<()> {
        self.requests.write_all(request).map_err(broken)
    }

    /// The next bytes that it prints. `None` if it has ended, or prints nothing for `patience`.
    pub fn receive(&mut self, patience: Duration) -> Option<Vec<u8>> {
        let mut watched = [PollFd::new(&self.answers, PollFlags::IN)];
        wait_for(&mut watched, patience).ok()?;
        if watched[0].revents().is_empty() {
            return None;
        }
        let mut answer = vec![0; 1 << 16];
        let length = self.answers.read(&mut answer).ok()?;
        answer.truncate(length);
        (length > 0).then_some(answer)
    }
}

//! The standard input and output of a run that is typed to: a pseudo-terminal, pipes, or both.

use std::fs::File;
use std::io::{self, ErrorKind, Write};
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::pty::{self, OpenptFlags};
use rustix::termios::{self, LocalModes, OptionalActions, SpecialCodeIndex};

use crate::sandbox::{Terminal, Typing};

/// Ctrl-D hands over an unfinished line. On an empty line it is the end of the input.
const CONTROL_D: u8 = 4;
/// A terminal drops what goes beyond 4,095 bytes in one line.
const LONGEST_PIECE: usize = 1000;

/// The judge's end of a run's standard input.
pub struct Keyboard {
    /// `None` once a pipe has been closed.
    keys: Option<File>,
    /// The run's end, which shows whether all that was typed has been read.
    theirs: OwnedFd,
    is_terminal: bool,
    pending: Vec<u8>,
}

/// All ends of a run's standard input and output.
pub struct Connection {
    pub keyboard: Keyboard,
    /// Reading it never blocks.
    pub screen: File,
    pub their_stdin: OwnedFd,
    pub their_stdout: OwnedFd,
}

/// A pipe's two ends, the one that is read first.
pub fn pipe() -> io::Result<(OwnedFd, OwnedFd)> {
    io::pipe().map(|(reader, writer)| (reader.into(), writer.into()))
}

pub fn non_blocking(descriptor: OwnedFd) -> io::Result<File> {
    rustix::io::ioctl_fionbio(&descriptor, true)?;
    Ok(descriptor.into())
}

/// The run's end and the judge's. It hands over lines, but echoes nothing and changes no byte.
fn terminal() -> io::Result<(OwnedFd, OwnedFd)> {
    let flags = OpenptFlags::RDWR | OpenptFlags::NOCTTY | OpenptFlags::CLOEXEC;
    let ours = pty::openpt(flags)?;
    pty::unlockpt(&ours)?;
    let theirs = pty::ioctl_tiocgptpeer(&ours, flags)?;
    let mut settings = termios::tcgetattr(&theirs)?;
    settings.make_raw();
    settings.local_modes |= LocalModes::ICANON;
    settings.special_codes[SpecialCodeIndex::VEOF] = CONTROL_D;
    settings.special_codes[SpecialCodeIndex::VERASE] = 0;
    settings.special_codes[SpecialCodeIndex::VKILL] = 0;
    termios::tcsetattr(&theirs, OptionalActions::Now, &settings)?;
    Ok((theirs, ours))
}

impl Connection {
    pub fn open(typing: &Typing) -> io::Result<Self> {
        let is_terminal = typing.terminal != Terminal::None && !typing.input.contains(&CONTROL_D);
        let (their_stdin, keys) = if is_terminal { terminal()? } else { pipe()? };
        let (screen, their_stdout) = match typing.terminal {
            Terminal::InputAndOutput if is_terminal => {
                (keys.try_clone()?, their_stdin.try_clone()?)
            }
            _ => pipe()?,
        };
        let keyboard = Keyboard {
            keys: Some(non_blocking(keys)?),
            theirs: their_stdin.try_clone()?,
            is_terminal,
            pending: Vec::new(),
        };
        Ok(Self {
            keyboard,
            screen: non_blocking(screen)?,
            their_stdin,
            their_stdout,
        })
    }
}

impl Keyboard {
    /// Queues `text` for the run. No text is the end of the input.
    pub fn enter(&mut self, text: &[u8]) {
        match (self.is_terminal, text.is_empty()) {
            (false, true) => self.keys = None,
            (false, false) => self.pending.extend_from_slice(text),
            (true, true) => self.pending.push(CONTROL_D),
            (true, false) => {
                let lines = text.split_inclusive(|&byte| byte == b'\n');
                for piece in lines.flat_map(|line| line.chunks(LONGEST_PIECE)) {
                    self.pending.extend_from_slice(piece);
                    self.pending
                        .extend((!piece.ends_with(b"\n")).then_some(CONTROL_D));
                }
            }
        }
    }

    /// Gives the run as much of what is queued as it has room for.
    pub fn send(&mut self) -> io::Result<()> {
        let Some(keys) = self.keys.as_mut().filter(|_| !self.pending.is_empty()) else {
            return Ok(());
        };
        match keys.write(&self.pending) {
            Ok(length) => _ = self.pending.drain(..length),
            Err(error) if error.kind() == ErrorKind::WouldBlock => {}
            Err(error) => return Err(error),
        }
        // A terminal delivers in the background. Asking makes it do so now, so that a run which
        // still seems to wait afterwards has really read this.
        self.has_unread().map(drop)
    }

    /// The descriptor to wait on while something is queued.
    pub fn awaited(&self) -> Option<BorrowedFd<'_>> {
        let keys = self.keys.as_ref().filter(|_| !self.pending.is_empty());
        keys.map(AsFd::as_fd)
    }

    pub fn is_closed(&self) -> bool {
        self.keys.is_none()
    }

    /// Whether the run has yet to read something that was entered.
    pub fn has_unread(&self) -> io::Result<bool> {
        let mut watched = [PollFd::new(&self.theirs, PollFlags::IN)];
        rustix::io::retry_on_intr(|| poll(&mut watched, Some(&Timespec::default())))?;
        Ok(watched[0].revents().contains(PollFlags::IN) || !self.pending.is_empty())
    }
}

//! Messages between the judge and a cell's helper: JSON after its length, with descriptors beside
//! it.

use std::ffi::OsString;
use std::io::{self, IoSlice, IoSliceMut, Read};
use std::mem::MaybeUninit;
use std::os::fd::{BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::time::Duration;

use rustix::net::{
    RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer,
    SendAncillaryMessage, SendFlags,
};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::view::View;
use crate::model::SandboxLevel;
use crate::sandbox::{Facts, Purpose, Request, Stop};

/// The name that the binary is started under to be a helper.
pub const HELPER_NAME: &str = "judge-cell";
/// The working folder and `TMPDIR`, inside the scratch folder.
pub const WORK: &str = crate::sandbox::WORK_FOLDER;
pub const TEMP: &str = crate::sandbox::request::TEMP_FOLDER;

/// The first message to a helper.
#[derive(Serialize, Deserialize)]
pub struct Setup {
    pub level: SandboxLevel,
    pub view: View,
    /// With namespaces, where to mount the new root; without, the scratch folder.
    pub folder: OsString,
    pub scratch_size: u64,
    pub feigns_chmod: bool,
    pub purpose: Purpose,
    /// The program is known to name `/tmp` or `/dev/shm`.
    pub names_shared_temp: bool,
}

/// A later message to a helper.
#[derive(Serialize, Deserialize)]
pub enum Order {
    /// Comes with standard input, output and error.
    Run(Request),
    Stop(Stop),
    /// Asks for one `Report::Waiting`, as soon as it is true.
    TellWhenWaiting,
    /// Gives the run so much time from now on, and asks for a `Report::Lap`.
    Lap {
        cpu: Duration,
        wall: Duration,
    },
    /// The same, and asks for a `Report::Turn`. The peak of its memory is then measured anew.
    Turn {
        cpu: Duration,
        wall: Duration,
    },
    /// Keeps the run on this core from now on.
    Pin(usize),
}

/// A message from a helper.
#[derive(Debug, Serialize, Deserialize)]
pub enum Report {
    /// Comes with the working folder.
    Ready,
    /// The run is blocked until it gets input.
    Waiting,
    /// The time that the run has used so far.
    Lap {
        cpu: Duration,
        wall: Duration,
    },
    Turn {
        /// The time that the run has used so far.
        cpu: Duration,
        wall: Duration,
        /// Its peak since the last such report.
        memory: u64,
        /// It is one process, and has never used its scratch folder.
        is_pristine: bool,
    },
    Ended(Facts),
    /// The sandbox failed, which says nothing of the program.
    Failed(String),
}

pub fn send(
    socket: &UnixStream,
    message: &impl Serialize,
    descriptors: &[BorrowedFd],
) -> io::Result<()> {
    let mut bytes = vec![0; 4];
    serde_json::to_writer(&mut bytes, message)?;
    let length = bytes.len() as u32 - 4;
    bytes[..4].copy_from_slice(&length.to_ne_bytes());
    let mut sent = 0;
    if !descriptors.is_empty() {
        let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(3))];
        let mut control = SendAncillaryBuffer::new(&mut space);
        control.push(SendAncillaryMessage::ScmRights(descriptors));
        sent = rustix::net::sendmsg(
            socket,
            &[IoSlice::new(&bytes)],
            &mut control,
            SendFlags::NOSIGNAL,
        )?;
    }
    while sent < bytes.len() {
        sent += rustix::net::send(socket, &bytes[sent..], SendFlags::NOSIGNAL)?;
    }
    Ok(())
}

pub fn receive<T: DeserializeOwned>(mut socket: &UnixStream) -> io::Result<(T, Vec<OwnedFd>)> {
    let mut length = [0; 4];
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(3))];
    let mut control = RecvAncillaryBuffer::new(&mut space);
    let got = rustix::io::retry_on_intr(|| {
        rustix::net::recvmsg(
            socket,
            &mut [IoSliceMut::new(&mut length)],
            &mut control,
            RecvFlags::CMSG_CLOEXEC,
        )
    })?;
    let mut descriptors = Vec::new();
    for message in control.drain() {
        if let RecvAncillaryMessage::ScmRights(rights) = message {
            descriptors.extend(rights);
        }
    }
    socket.read_exact(&mut length[got.bytes..])?;
    let mut body = vec![0; u32::from_ne_bytes(length) as usize];
    socket.read_exact(&mut body)?;
    Ok((serde_json::from_slice(&body)?, descriptors))
}

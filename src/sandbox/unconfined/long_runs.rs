//! Compilers and runtimes that stay running. They repay only a class, so there are none here.

use std::time::Duration;

use super::cell::Cell;
use crate::model::{Error, Result, Size};
use crate::sandbox::{Request, Turn};

/// It never starts.
pub enum Server {}

impl Server {
    pub fn start(_cell: &mut Cell, _request: &Request) -> Result<Self> {
        Err(Error::machine("compilers stay running only on Linux"))
    }

    pub fn send(&mut self, _request: &[u8]) -> Result<()> {
        match *self {}
    }

    pub fn receive(&mut self, _patience: Duration) -> Option<Vec<u8>> {
        match *self {}
    }
}

/// It never starts.
pub enum ResidentRun {}

impl ResidentRun {
    pub fn start(_cell: &mut Cell, _request: &Request) -> Result<Option<Self>> {
        Ok(None)
    }

    pub fn turn(&mut self, _cell: &mut Cell, _input: &[u8], _most_output: Size) -> Result<Turn> {
        match *self {}
    }

    pub fn end(self, _cell: &mut Cell) -> Result<()> {
        match self {}
    }
}

//! Who may use the page. It holds every student's work, and any user of the machine, or any site in
//! the browser, can send requests to a port on the loopback address.
//!
//! The secret is in the path, not in a cookie, because a browser sends a cookie to every port.

use crate::model::{Error, Result};

const LOOPBACK_NAMES: [&str; 3] = ["127.0.0.1", "localhost", "[::1]"];

/// Admits the requests that come from the page itself.
pub struct Guard {
    secret: String,
}

/// What the guard asks of a request.
#[derive(Clone, Copy)]
pub struct Caller<'a> {
    pub url: &'a str,
    pub host: Option<&'a str>,
    pub origin: Option<&'a str>,
    pub changes_something: bool,
}

impl Guard {
    pub fn new() -> Result<Self> {
        let mut bytes = [0; 16];
        getrandom::fill(&mut bytes)
            .map_err(|error| Error::machine(format!("cannot make a secret: {error}")))?;
        Ok(Self {
            secret: format!("{:032x}", u128::from_le_bytes(bytes)),
        })
    }

    pub fn address(&self, port: u16) -> String {
        format!("http://127.0.0.1:{port}/{}/", self.secret)
    }

    /// The part of the URL after the secret, if the request is to be answered.
    pub fn admit<'a>(&self, caller: Caller<'a>) -> Option<&'a str> {
        // Another name is a site's own, pointed at this machine. Any port will do, as SSH may
        // forward another one.
        let host = caller.host?;
        let is_port = |port: &str| port.parse::<u16>().is_ok();
        let name = host.rsplit_once(':').filter(|(_, port)| is_port(port));
        let is_loopback = LOOPBACK_NAMES.contains(&name.map_or(host, |(name, _)| name));
        let is_own_page = match caller.origin {
            Some(origin) => origin.strip_prefix("http://") == Some(host),
            None => !caller.changes_something,
        };
        let (secret, rest) = caller.url.strip_prefix('/')?.split_once('/')?;
        let knows_secret =
            constant_time_eq::constant_time_eq(secret.as_bytes(), self.secret.as_bytes());
        (is_loopback && is_own_page && knows_secret).then_some(rest)
    }
}

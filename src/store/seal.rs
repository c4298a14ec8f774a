//! Values as checksummed lines, so that damage reads as absence.

use serde::Serialize;
use serde::de::DeserializeOwned;

const CHECKSUM_LENGTH: usize = 32;

/// One line: a checksum, then JSON.
pub fn seal(value: &impl Serialize) -> Vec<u8> {
    let json = serde_json::to_vec(value).unwrap_or_default();
    [&checksum(&json), &b" "[..], &json].concat()
}

pub fn unseal<T: DeserializeOwned>(line: &[u8]) -> Option<T> {
    let (stated, rest) = line.split_at_checked(CHECKSUM_LENGTH)?;
    let json = rest
        .strip_prefix(b" ")
        .filter(|json| checksum(json) == stated)?;
    serde_json::from_slice(json).ok()
}

fn checksum(bytes: &[u8]) -> Vec<u8> {
    blake3::hash(bytes).to_hex().as_bytes()[..CHECKSUM_LENGTH].to_vec()
}

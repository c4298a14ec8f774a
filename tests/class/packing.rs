//! Archives written byte by byte, so that they can be as odd as real ones.

use std::io::Write;

use flate2::write::{DeflateEncoder, GzEncoder};
use flate2::{Compression, Crc};

#[derive(Clone, Default)]
pub struct Member {
    pub name: Vec<u8>,
    pub content: Vec<u8>,
    pub flags: u16,
    pub mode: u32,
    pub extra: Vec<u8>,
    /// The size that the archive claims, if it lies.
    pub claimed: Option<u32>,
}

pub fn member(name: impl AsRef<[u8]>, content: impl AsRef<[u8]>) -> Member {
    Member {
        name: name.as_ref().into(),
        content: content.as_ref().into(),
        mode: 0o100_644,
        ..Member::default()
    }
}

pub fn crc(bytes: &[u8]) -> u32 {
    let mut crc = Crc::new();
    crc.update(bytes);
    crc.sum()
}

pub fn zip(members: impl IntoIterator<Item = Member>) -> Vec<u8> {
    let (mut body, mut directory, mut count) = (Vec::new(), Vec::new(), 0u16);
    for Member {
        name,
        content,
        flags,
        mode,
        extra,
        claimed,
    } in members
    {
        let mut packer = DeflateEncoder::new(Vec::new(), Compression::fast());
        packer.write_all(&content).unwrap();
        let packed = packer.finish().unwrap();
        let mut header = [20, flags, 8, 0, 0x5c21].map(u16::to_le_bytes).concat();
        header.extend(
            [
                crc(&content),
                packed.len() as u32,
                claimed.unwrap_or(content.len() as u32),
            ]
            .map(u32::to_le_bytes)
            .concat(),
        );
        header.extend(
            [name.len() as u16, extra.len() as u16]
                .map(u16::to_le_bytes)
                .concat(),
        );
        let place = [mode << 16, body.len() as u32]
            .map(u32::to_le_bytes)
            .concat();
        directory.extend(
            [
                b"PK\x01\x02\x14\x03",
                &header[..],
                &[0; 6],
                &place,
                &name,
                &extra,
            ]
            .concat(),
        );
        body.extend([b"PK\x03\x04", &header[..], &name, &extra, &packed].concat());
        count += 1;
    }
    let sizes = [directory.len() as u32, body.len() as u32]
        .map(u32::to_le_bytes)
        .concat();
    [
        &body[..],
        &directory,
        b"PK\x05\x06\0\0\0\0",
        &count.to_le_bytes(),
        &count.to_le_bytes(),
        &sizes,
        b"\0\0",
    ]
    .concat()
}

/// Each entry is a kind, a name, and the content or the target of a link.
pub fn tar_gz(entries: &[(tar::EntryType, &str, &str)]) -> Vec<u8> {
    let mut archive = tar::Builder::new(GzEncoder::new(Vec::new(), Compression::fast()));
    for &(kind, name, text) in entries {
        let mut header = tar::Header::new_gnu();
        let content = if kind.is_file() { text } else { "" };
        header.as_old_mut().name[..name.len()].copy_from_slice(name.as_bytes());
        header.as_old_mut().linkname[..text.len() - content.len()]
            .copy_from_slice(&text.as_bytes()[content.len()..]);
        header.set_entry_type(kind);
        header.set_size(content.len() as u64);
        header.set_mode(0o644);
        header.set_cksum();
        archive.append(&header, content.as_bytes()).unwrap();
    }
    archive.into_inner().unwrap().finish().unwrap()
}

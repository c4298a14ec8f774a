//! Telling an archive's format by its bytes, and listing its members.

use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::Path;
use std::time::{SystemTime, UNIX_EPOCH};

use bzip2::bufread::MultiBzDecoder;
use flate2::bufread::MultiGzDecoder;
use jiff::tz::TimeZone;
use lzma_rust2::XzReader;
use sevenz_rust2::{ArchiveEntry, ArchiveReader, Password};
use zip::ZipArchive;

use super::unpacker::{Member, Unpacker};
use crate::model::text::{self, Region, SavedAs};
use crate::model::{Error, PathContext, Result, Size};

const LINK: &str = "a link, which is not followed";
const UTF8_FLAG: u16 = 1 << 11;
/// An archive says how much memory its decoder needs. The strongest presets of xz and 7-Zip stay
/// below this.
const DECODER_MEMORY_KIB: u32 = 512 << 10;

/// What a tar archive is wrapped in.
#[derive(Clone, Copy)]
enum Compression {
    None,
    Gzip,
    Xz,
    Bzip2,
}

impl Compression {
    fn decoder(self, file: BufReader<File>) -> Box<dyn Read> {
        match self {
            Self::None => Box::new(file),
            Self::Gzip => Box::new(MultiGzDecoder::new(file)),
            Self::Xz => Box::new(XzReader::new_mem_limit(file, true, DECODER_MEMORY_KIB)),
            Self::Bzip2 => Box::new(MultiBzDecoder::new(file)),
        }
    }
}

/// Hands every member of `archive` to `unpacker`.
pub fn read(archive: &Path, unpacker: &mut Unpacker) -> Result<()> {
    let mut head = Vec::new();
    open(archive)?
        .take(512)
        .read_to_end(&mut head)
        .cannot("read", archive)?;
    let is_tar = head.get(257..262) == Some(b"ustar") && !head.starts_with(b"PK\x03\x04");
    // Renaming is how many people "convert" an archive, so its bytes decide.
    match head.as_slice() {
        [] => Err(Error::input("the archive is empty")),
        _ if is_tar => tar(archive, Compression::None, unpacker),
        [0x1f, 0x8b, ..] => tar(archive, Compression::Gzip, unpacker),
        [0xfd, b'7', b'z', b'X', b'Z', ..] => tar(archive, Compression::Xz, unpacker),
        [b'B', b'Z', b'h', ..] => tar(archive, Compression::Bzip2, unpacker),
        [b'7', b'z', 0xbc, 0xaf, ..] => seven_zip(open(archive)?, unpacker),
        [b'R', b'a', b'r', b'!', ..] => Err(unsupported("a RAR")),
        [b'E', b'G', b'G', b'A', ..] => Err(unsupported("an EGG")),
        [b'A', b'L', b'Z', 1, ..] => Err(unsupported("an ALZ")),
        _ => zip(open(archive)?, unpacker),
    }
}

fn open(archive: &Path) -> Result<BufReader<File>> {
    File::open(archive)
        .map(BufReader::new)
        .cannot("read", archive)
}

fn unsupported(format: &str) -> Error {
    Error::input(format!(
        "this is {format} archive, which cannot be opened here"
    ))
    .help("unpack it by hand")
}

fn zip(file: BufReader<File>, unpacker: &mut Unpacker) -> Result<()> {
    let mut zip = ZipArchive::new(file).map_err(|error| broken(&error))?;
    unpacker.count(zip.len())?;
    let mut names = Vec::new();
    for index in 0..zip.len() {
        let entry = zip.by_index_data(index).map_err(|error| broken(&error))?;
        names.push((
            entry.name_raw().to_vec(),
            entry.flags().as_u16() & UTF8_FLAG != 0,
        ));
    }
    let unflagged = names
        .iter()
        .filter(|(_, flagged)| !flagged)
        .map(|(raw, _)| raw.as_slice());
    let saved_as = encoding_of(&unflagged.collect::<Vec<_>>());
    for (index, (raw, flagged)) in names.iter().enumerate() {
        let name = tidy(&if *flagged {
            String::from_utf8_lossy(raw)
        } else {
            saved_as.decode(raw)
        });
        let entry = zip.by_index_data(index).map_err(|error| broken(&error))?;
        if entry.is_dir() || name.ends_with('/') {
            unpacker.add_folder(&name);
            continue;
        }
        let (modified, mode) = (
            entry.last_modified().and_then(seconds),
            entry.unix_mode().unwrap_or(0),
        );
        let content = match (entry.is_symlink(), entry.encrypted()) {
            (true, _) => Err(LINK.to_owned()),
            (_, true) => Err("locked with a password".to_owned()),
            _ => zip
                .by_index(index)
                .map_err(|error| format!("cannot be unpacked ({error})")),
        };
        unpacker.add(Member {
            name,
            modified,
            mode,
            content,
        })?;
    }
    Ok(())
}

fn tar(archive: &Path, compression: Compression, unpacker: &mut Unpacker) -> Result<()> {
    // Skipped files and long names cost time and memory too, so the stream itself is bounded.
    const HEADERS_PER_ENTRY: u64 = 2048;
    let most = unpacker
        .budget
        .total
        .0
        .saturating_add(HEADERS_PER_ENTRY * (unpacker.budget.entries as u64 + 8));
    let open = || open(archive).map(|file| tar::Archive::new(compression.decoder(file).take(most)));
    let mut tar = open()?;
    let mut saved_as = None;
    let outcome = tar
        .entries()
        .map_err(|error| broken(&error))
        .and_then(|mut entries| {
            entries.try_for_each(|entry| {
                let entry = entry.map_err(|error| broken(&error))?;
                unpacker.count(1)?;
                let raw = entry.path_bytes();
                // All names decide their encoding, which takes a second pass. Most archives need
                // none.
                if saved_as.is_none() && !raw.is_ascii() {
                    saved_as = Some(encoding_of_tar(open()?));
                }
                let name = tidy(
                    &saved_as.map_or_else(|| String::from_utf8_lossy(&raw), |it| it.decode(&raw)),
                );
                let header = entry.header();
                let (kind, mode) = (header.entry_type(), header.mode().unwrap_or(0));
                let modified = header
                    .mtime()
                    .ok()
                    .and_then(|seconds| seconds.try_into().ok());
                let content = match kind {
                    _ if kind.is_pax_global_extensions() => return Ok(()),
                    _ if kind.is_dir() || name.ends_with('/') => {
                        unpacker.add_folder(&name);
                        return Ok(());
                    }
                    _ if kind.is_file() || kind.is_contiguous() => Ok(entry),
                    _ if kind.is_symlink() || kind.is_hard_link() => Err(LINK.to_owned()),
                    _ => Err("not a regular file".to_owned()),
                };
                unpacker.add(Member {
                    name,
                    modified,
                    mode,
                    content,
                })
            })
        });
    // The checksum of a compressed stream stands at its very end.
    let mut rest = tar.into_inner();
    let outcome =
        outcome.and_then(|()| io::copy(&mut rest, &mut io::sink()).map_err(|error| broken(&error)));
    if rest.limit() == 0 {
        unpacker.budget.total = Size(0);
        return Err(unpacker.too_large());
    }
    outcome.map(drop)
}

fn seven_zip(file: BufReader<File>, unpacker: &mut Unpacker) -> Result<()> {
    let unreadable = |error: sevenz_rust2::Error| match error {
        sevenz_rust2::Error::PasswordRequired => Error::input("locked with a password"),
        sevenz_rust2::Error::UnsupportedCompressionMethod(method) if method.contains("AES") => {
            Error::input("locked with a password")
        }
        error => broken(&error),
    };
    let limit = DECODER_MEMORY_KIB as usize;
    let mut reader =
        ArchiveReader::new_with_memory_limit(file, Password::empty(), limit).map_err(unreadable)?;
    reader.set_thread_count(1);
    let files = &reader.archive().files;
    unpacker.count(files.len())?;
    // Skipped files are decoded too, and no file yields more than its stated size.
    if files.iter().map(|file| u128::from(file.size)).sum::<u128>()
        > u128::from(unpacker.budget.total.0)
    {
        return Err(unpacker.too_large());
    }
    let mut failure = None;
    let outcome = reader.for_each_entries(|entry, content| {
        failure = add_seven_zip_entry(entry, content, unpacker).err();
        if failure.is_some() {
            Err(io::Error::other("stopped").into())
        } else {
            Ok(true)
        }
    });
    failure.map_or_else(|| outcome.map_err(unreadable), Err)
}

fn add_seven_zip_entry(
    entry: &ArchiveEntry,
    content: &mut dyn Read,
    unpacker: &mut Unpacker,
) -> Result<()> {
    const FILE_TYPE: u32 = 0o170_000;
    const SYMBOLIC_LINK: u32 = 0o120_000;
    let name = tidy(&entry.name);
    if entry.is_directory {
        unpacker.add_folder(&name);
        return Ok(());
    }
    // On Unix, 7-Zip keeps the mode in the upper half of the attributes.
    let mode = entry.windows_attributes >> 16;
    let age = SystemTime::from(entry.last_modified_date)
        .duration_since(UNIX_EPOCH)
        .ok();
    let modified = age
        .filter(|_| entry.has_last_modified_date)
        .and_then(|age| age.as_secs().try_into().ok());
    let content = if mode & FILE_TYPE == SYMBOLIC_LINK {
        Err(LINK.to_owned())
    } else {
        Ok(content)
    };
    unpacker.add(Member {
        name,
        modified,
        mode,
        content,
    })
}

fn broken(cause: &dyn std::fmt::Display) -> Error {
    Error::input(format!("the archive is broken ({cause})"))
}

fn seconds(time: zip::DateTime) -> Option<i64> {
    let (month, day) = (time.month() as i8, time.day() as i8);
    let (hour, minute, second) = (time.hour() as i8, time.minute() as i8, time.second() as i8);
    let civil =
        jiff::civil::DateTime::new(time.year() as i16, month, day, hour, minute, second, 0).ok()?;
    Some(TimeZone::UTC.to_timestamp(civil).ok()?.as_second())
}

/// One name is often too short to show its encoding, so all of an archive's names are read
/// together.
fn encoding_of(names: &[&[u8]]) -> SavedAs {
    let joined = names.join(&b'\n');
    SavedAs::detect(&joined, true, Region::of_file_name(&joined))
}

/// A fault of the archive ends the list here, and is reported when it is unpacked.
fn encoding_of_tar(mut tar: tar::Archive<impl Read>) -> SavedAs {
    let entries = tar
        .entries()
        .into_iter()
        .flatten()
        .map_while(io::Result::ok);
    let names: Vec<Vec<u8>> = entries
        .map(|entry| entry.path_bytes().into_owned())
        .collect();
    encoding_of(&names.iter().map(Vec::as_slice).collect::<Vec<_>>())
}

fn tidy(name: &str) -> String {
    text::nfc(name).replace('\\', "/")
}

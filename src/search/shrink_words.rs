//! Shrinks an input that has no spec, by its lines and words. A validator must say which candidates
//! are legal.

use crate::spec::{Oracle, Stop};

/// Beyond so many pieces a pass costs more runs than it is worth.
const MOST_PIECES: usize = 64;
/// A count stands among the first numbers of an input, or of the line before its list.
const MOST_COUNTS: usize = 3;

type Lines = Vec<Vec<String>>;

fn written(lines: &Lines) -> Vec<u8> {
    lines
        .iter()
        .map(|words| words.join(" ") + "\n")
        .collect::<String>()
        .into_bytes()
}

/// The ranges to cut from `count` things: halves, quarters and so on.
fn ranges_to_cut(count: usize) -> impl Iterator<Item = std::ops::Range<usize>> {
    let lengths = std::iter::successors(Some(count.div_ceil(2)), |&length| {
        (length > 1).then(|| length.div_ceil(2))
    });
    let lengths = lengths.filter(move |&length| length > 0 && count / length <= MOST_PIECES);
    lengths.flat_map(move |length| {
        (0..count)
            .step_by(length)
            .rev()
            .map(move |start| start..(start + length).min(count))
    })
}

/// `cut` as it is, and with each likely count lowered by what was `removed` from the line `near`.
fn recounted(cut: Lines, near: usize, removed: usize) -> Vec<Lines> {
    let mut places: Vec<_> = [0, near.saturating_sub(1), near]
        .into_iter()
        .flat_map(|line| (0..MOST_COUNTS).map(move |word| (line, word)))
        .collect();
    places.sort_unstable();
    places.dedup();
    let lowered = places.into_iter().filter_map(|(line, word)| {
        let count = cut
            .get(line)?
            .get(word)?
            .parse::<usize>()
            .ok()?
            .checked_sub(removed)?;
        let mut lowered = cut.clone();
        lowered[line][word] = count.to_string();
        Some(lowered)
    });
    lowered.chain([cut.clone()]).collect()
}

fn candidates(lines: &Lines) -> impl Iterator<Item = Lines> {
    let without_lines = ranges_to_cut(lines.len().saturating_sub(1)).flat_map(|range| {
        let mut cut = lines.clone();
        cut.drain(range.start + 1..=range.end);
        recounted(cut, 0, range.len())
    });
    let without_words = (0..lines.len().min(MOST_PIECES)).flat_map(move |line| {
        ranges_to_cut(lines[line].len())
            .filter(move |_| lines[line].len() > 1)
            .flat_map(move |range| {
                let mut cut = lines.clone();
                cut[line].drain(range.clone());
                recounted(cut, line, range.len())
            })
    });
    let places = lines
        .iter()
        .enumerate()
        .flat_map(|(line, words)| (0..words.len()).map(move |word| (line, word)));
    let lowered = places.take(MOST_PIECES).flat_map(move |(line, word)| {
        let number = lines[line][word].parse::<i64>().unwrap_or(0);
        let mut simpler = vec![
            0,
            number.signum(),
            number / 2,
            number - number / 8,
            number - number.signum(),
        ];
        simpler.dedup();
        simpler
            .into_iter()
            .filter(move |simple| *simple != number)
            .map(move |simple| {
                let mut lowered = lines.clone();
                lowered[line][word] = simple.to_string();
                lowered
            })
    });
    without_lines.chain(without_words).chain(lowered)
}

pub fn shrink(input: &[u8], oracle: &mut dyn Oracle) -> Result<(), Stop> {
    let Ok(text) = str::from_utf8(input) else {
        return Ok(());
    };
    let mut lines: Lines = text
        .lines()
        .map(|line| line.split(' ').map(String::from).collect())
        .collect();
    let mut tried = std::collections::HashSet::new();
    loop {
        let current = lines.clone();
        let mut fresh = candidates(&current)
            .filter(|candidate| tried.insert(blake3::hash(&written(candidate))));
        lines = loop {
            let mut batch: Vec<Lines> = fresh.by_ref().take(oracle.width()).collect();
            if batch.is_empty() {
                return Ok(());
            } else if let Some(index) =
                oracle.first_failing(&batch.iter().map(written).collect::<Vec<_>>())?
            {
                break batch.swap_remove(index);
            }
        };
    }
}

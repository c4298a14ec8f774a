//! How a number must be spelled in an input.

use super::number::MOST_DIGITS;

/// Reads `-12` or `-12.50`, spelled the one way that every language reads alike.
pub fn number(word: &str, may_have_places: bool) -> Result<(i128, u32), &'static str> {
    let unsigned = word.strip_prefix('-').unwrap_or(word);
    let (mut units, mut point) = (0i128, None);
    for (at, byte) in unsigned.bytes().enumerate() {
        match byte {
            b'0'..=b'9' if at < MOST_DIGITS => units = units * 10 + i128::from(byte - b'0'),
            b'0'..=b'9' => return Err("; it has too many digits"),
            b'.' if may_have_places && point.is_none() && at > 0 && at + 1 < unsigned.len() => {
                point = Some(at)
            }
            b'+' if at == 0 => return Err("; write it without `+`"),
            b',' => return Err("; write numbers without commas, with one blank between them"),
            0x80.. => {
                return Err(
                    "; it holds a character that is not ASCII, perhaps a wide or invisible one",
                );
            }
            _ => return Err(""),
        }
    }
    match (point.unwrap_or(unsigned.len()), unsigned.len() < word.len()) {
        (0, _) => Err(""),
        (2.., _) if unsigned.starts_with('0') => Err("; write it without leading zeros"),
        (_, true) if units == 0 => Err("; write zero without a sign"),
        (whole, is_negative) => Ok((
            if is_negative { -units } else { units },
            unsigned.len().saturating_sub(whole + 1) as u32,
        )),
    }
}

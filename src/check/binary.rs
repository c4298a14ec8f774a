//! Compares data that is not text.

use crate::model::text::hexadecimal;
use crate::model::{Difference, Ruling, Window};

const BYTES_IN_A_LINE: usize = 16;

/// Accepts the same bytes only, and shows a difference in hexadecimal.
pub fn compare_bytes(answer: &[u8], output: &[u8]) -> Ruling {
    let at = super::cursor::common_prefix(answer, output);
    let (expected, actual) = (answer.len(), output.len());
    let message = match (answer.get(at), output.get(at)) {
        (None, None) => return Ruling::Accepted,
        (Some(wanted), Some(got)) => {
            format!("at offset {at}: expected {wanted:02x}, got {got:02x}")
        }
        _ => format!("expected {expected} bytes, got {actual}; they agree as far as both go"),
    };
    let difference = Difference {
        expected: window(answer, at),
        actual: window(output, at),
    };
    Ruling::Wrong {
        message,
        difference: Some(difference.into()),
    }
}

/// The line that holds the byte `at`, and one on each side.
fn window(bytes: &[u8], at: usize) -> Window {
    let first_line = (at / BYTES_IN_A_LINE).saturating_sub(1);
    let start = first_line * BYTES_IN_A_LINE;
    let end = bytes.len().min(start + 3 * BYTES_IN_A_LINE);
    let text = hexadecimal(&bytes[start..end]);
    let column = text.len().min((at - start) * 3);
    Window {
        mark: column..text.len().min(column + 2),
        first_line: first_line as u64 + 1,
        cut_before: start > 0,
        cut_after: end < bytes.len(),
        text,
    }
}

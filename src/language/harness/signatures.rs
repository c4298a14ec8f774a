//! Says which function a failed call or test was looking for, in the reference solution's words.

use std::collections::BTreeSet;

use crate::language::syntax::{self, Declaration};

/// The headers of those functions of the `reference` which a failure's `message` names, and which
/// the student lacks or declares in another way. Without types, only the parameters' number counts.
pub fn expected_signatures(
    reference: &[Declaration],
    own: &[Declaration],
    message: &str,
    has_types: bool,
) -> Vec<String> {
    let named: BTreeSet<&str> = syntax::words(message).collect();
    let squeezed = |it: &Declaration| it.header.replace(' ', "");
    let fits = |wanted: &Declaration, it: &Declaration| {
        it.name == wanted.name
            && it.is_type == wanted.is_type
            && (it.is_type
                || if has_types {
                    squeezed(it) == squeezed(wanted)
                } else {
                    it.parameters == wanted.parameters
                })
    };
    let is_expected = |wanted: &&Declaration| {
        named.contains(wanted.name.as_str())
            && wanted.name != "main"
            && !own.iter().any(|it| fits(wanted, it))
    };
    let mut headers: Vec<String> = reference
        .iter()
        .filter(is_expected)
        .map(|it| it.header.clone())
        .collect();
    headers.dedup();
    headers
}

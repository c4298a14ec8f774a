//! Programs that start fast and need no toolchain. Each ends in a comment that tells its copies
//! apart.

fn printing(expression: &str, comment: &str) -> String {
    format!("#!/bin/sh\nread a b\necho $(({expression}))\n# {comment}\n")
}

pub fn sum(comment: &str) -> String {
    printing("a + b", comment)
}

/// Fails one of the two secret cases of `sum`.
pub fn half(comment: &str) -> String {
    printing("${a#-} + b", comment)
}

/// Fails the sample of `sum`, and one of its two secret cases.
pub fn zero(comment: &str) -> String {
    printing("0", comment)
}

pub fn wrong(comment: &str) -> String {
    printing("-1", comment)
}

pub fn product(comment: &str) -> String {
    printing("a * b", comment)
}

//! Which students a share of a class holds. That follows from a student's id alone.

use std::fmt;

use serde::{Deserialize, Serialize};

pub const MOST_SHARES: usize = 10_000;

/// Share `number` of `count`, from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shard {
    pub number: usize,
    pub count: usize,
}

impl Shard {
    pub fn holds(self, student: &str) -> bool {
        let hash = blake3::hash(student.as_bytes());
        let leading = hash
            .as_bytes()
            .iter()
            .take(8)
            .fold(0, |value, &byte| value << 8 | u64::from(byte));
        leading % self.count as u64 + 1 == self.number as u64
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.number, self.count)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_student_is_in_one_share_and_shares_are_even() {
        let students: Vec<String> = (20_260_000..20_261_200)
            .map(|number| number.to_string())
            .collect();
        let sizes = (1..=4).map(|number| {
            students
                .iter()
                .filter(|id| Shard { number, count: 4 }.holds(id))
                .count()
        });
        let sizes: Vec<usize> = sizes.collect();
        assert_eq!(sizes.iter().sum::<usize>(), students.len());
        assert!(
            sizes.iter().all(|size| (260..340).contains(size)),
            "{sizes:?}"
        );
    }
}

//! The value of `--shard`, which a Slurm array job may supply in part or whole.

use crate::class::shard::{MOST_SHARES, Shard};

pub fn parse(typed: &str) -> Result<Shard, String> {
    read(typed, |name| {
        std::env::var(format!("SLURM_ARRAY_TASK_{name}")).ok()
    })
}

fn read(typed: &str, slurm: impl Fn(&str) -> Option<String>) -> Result<Shard, String> {
    const FORMS: &str = "write K/N, such as 2/4, or slurm, or slurm/N";
    let number = |text: &str| text.trim().parse::<usize>().map_err(|_| FORMS);
    let task = |name: &str| {
        let value = slurm(name).and_then(|value| value.parse::<usize>().ok());
        value.ok_or(format!(
            "SLURM_ARRAY_TASK_{name} is not set, so this is no task of an array job; write K/N"
        ))
    };
    let (number, count) = match typed.split_once('/') {
        // A task that is submitted again is an array of one, so only a stated N is right for it.
        Some(("slurm", count)) => (task("ID")?, number(count)?),
        Some((share, count)) => (number(share)?, number(count)?),
        None if typed == "slurm" => {
            let (id, count, first) = (task("ID")?, task("COUNT")?, task("MIN").unwrap_or(1));
            if first > 1
                || task("MAX").is_ok_and(|last| last.checked_sub(first) != count.checked_sub(1))
            {
                return Err("the array is only a part of 1-N, so say how many shares there are: --shard slurm/N".into());
            }
            (id.saturating_add(1 - first), count)
        }
        None => return Err(FORMS.into()),
    };
    match (1..=count).contains(&number) && count <= MOST_SHARES {
        true => Ok(Shard { number, count }),
        false => Err(format!(
            "{number}/{count} is no share: K is from 1 to N, and N is at most {MOST_SHARES}"
        )),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn in_array(typed: &str, [id, min, max, count]: [usize; 4]) -> Result<String, String> {
        let variables = [("ID", id), ("MIN", min), ("MAX", max), ("COUNT", count)];
        let slurm = |name: &str| {
            variables
                .iter()
                .find(|(known, _)| *known == name)
                .map(|(_, value)| value.to_string())
        };
        read(typed, slurm).map(|shard| shard.to_string())
    }

    #[test]
    fn an_array_from_zero_or_one_gives_both_numbers() {
        assert_eq!(in_array("slurm", [2, 1, 4, 4]).unwrap(), "2/4");
        assert_eq!(in_array("slurm", [0, 0, 3, 4]).unwrap(), "1/4");
    }

    #[test]
    fn a_task_that_is_submitted_again_needs_the_count() {
        assert!(
            in_array("slurm", [3, 3, 3, 1])
                .unwrap_err()
                .contains("slurm/N")
        );
        assert!(
            in_array("slurm", [1, 1, 3, 2])
                .unwrap_err()
                .contains("slurm/N")
        );
        assert_eq!(in_array("slurm/4", [3, 3, 3, 1]).unwrap(), "3/4");
    }

    #[test]
    fn refuses_what_is_no_share() {
        for typed in [
            "0/4", "5/4", "1/0", "4", "a/b", "1/10001", "slurm", "slurm/4",
        ] {
            assert!(read(typed, |_| None).is_err(), "{typed}");
        }
    }
}

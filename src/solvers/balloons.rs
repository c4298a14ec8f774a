//! The input and output of `balloons`.

use super::numbers::Numbers;
use crate::model::Result;

/// The number in each balloon, in the order of the ring. There is at least one, and none is 0.
pub fn read(input: &[u8]) -> Result<Vec<i32>> {
    let mut numbers = Numbers::new(input, "the input is N, then N integers");
    let count = numbers.next("N", 1..=1000)?;
    let mut moves = Vec::new();
    for balloon in 1..=count {
        match numbers.next("a balloon's number", -count..=count)? {
            0 => {
                return Err(numbers.fault(
                    format!("balloon {balloon} holds 0"),
                    "a balloon's number must not be 0",
                ));
            }
            steps => moves.push(steps),
        }
    }
    numbers.end()?;
    Ok(moves)
}

/// The answer for balloons popped in `order`, which counts from 0.
pub fn write(order: &[usize]) -> Vec<u8> {
    let names: Vec<String> = order
        .iter()
        .map(|balloon| (balloon + 1).to_string())
        .collect();
    (names.join(" ") + "\n").into_bytes()
}

//! The input and output of `fireballs`.

use super::numbers::Numbers;
use crate::model::Result;

/// The grid before the first move, as the input gives it.
pub struct Start {
    pub size: i32,
    pub moves: i32,
    pub fireballs: Vec<Fireball>,
}

/// Rows and columns count from 0.
#[derive(Clone, Copy)]
pub struct Fireball {
    pub row: i32,
    pub column: i32,
    pub mass: i32,
    pub speed: i32,
    pub direction: i32,
}

pub fn read(input: &[u8]) -> Result<Start> {
    let mut numbers = Numbers::new(input, "the input is `N M K`, then M lines of `r c m s d`");
    let size = numbers.next("N", 4..=50)?;
    let count = numbers.next("M", 0..=size * size)?;
    let moves = numbers.next("K", 1..=1000)?;
    let mut taken = vec![false; (size * size) as usize];
    let mut fireballs = Vec::with_capacity(count as usize);
    for _ in 0..count {
        let row = numbers.next("r", 1..=size)? - 1;
        let column = numbers.next("c", 1..=size)? - 1;
        if std::mem::replace(&mut taken[(row * size + column) as usize], true) {
            let message = format!(
                "a second fireball starts at row {}, column {}",
                row + 1,
                column + 1
            );
            return Err(numbers.fault(message, "each fireball must start in a cell of its own"));
        }
        let mass = numbers.next("m", 1..=1000)?;
        let speed = numbers.next("s", 1..=1000)?;
        let direction = numbers.next("d", 0..=7)?;
        fireballs.push(Fireball {
            row,
            column,
            mass,
            speed,
            direction,
        });
    }
    numbers.end()?;
    Ok(Start {
        size,
        moves,
        fireballs,
    })
}

pub fn write(total_mass: i32) -> Vec<u8> {
    format!("{total_mass}\n").into_bytes()
}

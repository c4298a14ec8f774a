//! `fireballs` in O(K·F) for F fireballs: one flat array of sums, of which only the cells that were
//! hit are read.

use super::fireballs::{self, Fireball};
use crate::model::Result;

/// All that the rules need to know of the fireballs that stopped in one cell.
#[derive(Clone, Copy, Default)]
struct Sums {
    count: i32,
    mass: i32,
    speed: i32,
    /// Bit d is set if some fireball came in direction d.
    directions: u8,
}

const EVEN: u8 = 0b0101_0101;
const ODD: u8 = !EVEN;

pub fn solve(input: &[u8]) -> Result<Vec<u8>> {
    let fireballs::Start { size, moves, fireballs: mut flying } = fireballs::read(input)?;
    let mut cells = vec![Sums::default(); (size * size) as usize];
    let mut hit = Vec::new();
    for _ in 0..moves {
        for Fireball { row, column, mass, speed, direction } in flying.drain(..) {
            // Seen from a quarter turn further on, going right is going down.
            let row = (row + downwards(direction) * speed).rem_euclid(size);
            let column = (column + downwards(direction + 2) * speed).rem_euclid(size);
            let sums = &mut cells[(row * size + column) as usize];
            if sums.count == 0 {
                hit.push((row, column));
            }
            sums.count += 1;
            sums.mass += mass;
            sums.speed += speed;
            sums.directions |= 1 << direction;
        }
        for (row, column) in hit.drain(..) {
            let Sums { count, mass, speed, directions } = std::mem::take(&mut cells[(row * size + column) as usize]);
            if count == 1 {
                flying.push(Fireball { row, column, mass, speed, direction: directions.trailing_zeros() as i32 });
            } else if mass >= 5 {
                let first = i32::from(directions & EVEN != 0 && directions & ODD != 0);
                let (mass, speed) = (mass / 5, speed / count);
                flying.extend((first..8).step_by(2).map(|direction| Fireball { row, column, mass, speed, direction }));
            }
        }
    }
    Ok(fireballs::write(flying.iter().map(|fireball| fireball.mass).sum()))
}

/// Rows gained by one step in `direction`.
fn downwards(direction: i32) -> i32 {
    match direction % 8 {
        3..=5 => 1,
        2 | 6 => 0,
        _ => -1,
    }
}

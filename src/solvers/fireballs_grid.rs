//! `fireballs` the plain way, in O(K·(N² + F)) for F fireballs: a list for each cell, and a new
//! grid each move.

use super::fireballs::{self, Fireball};
use crate::model::Result;

/// Rows and columns gained by one step, from up and then clockwise.
const STEPS: [(i32, i32); 8] = [(-1, 0), (-1, 1), (0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1)];

pub fn solve(input: &[u8]) -> Result<Vec<u8>> {
    let fireballs::Start { size, moves, fireballs: mut flying } = fireballs::read(input)?;
    for _ in 0..moves {
        let mut grid = vec![vec![Vec::new(); size as usize]; size as usize];
        for fireball in flying {
            let (down, right) = STEPS[fireball.direction as usize];
            let row = (fireball.row + down * fireball.speed).rem_euclid(size);
            let column = (fireball.column + right * fireball.speed).rem_euclid(size);
            grid[row as usize][column as usize].push(Fireball { row, column, ..fireball });
        }
        flying = grid.into_iter().flatten().flat_map(split).collect();
    }
    Ok(fireballs::write(flying.iter().map(|fireball| fireball.mass).sum()))
}

/// What becomes of the fireballs that stopped in one cell.
fn split(cell: Vec<Fireball>) -> Vec<Fireball> {
    if cell.len() < 2 {
        return cell;
    }
    let mass = cell.iter().map(|fireball| fireball.mass).sum::<i32>() / 5;
    if mass == 0 {
        return Vec::new();
    }
    let speed = cell.iter().map(|fireball| fireball.speed).sum::<i32>() / cell.len() as i32;
    let alike = cell.iter().all(|fireball| fireball.direction % 2 == cell[0].direction % 2);
    let directions = if alike { [0, 2, 4, 6] } else { [1, 3, 5, 7] };
    directions.map(|direction| Fireball { mass, speed, direction, ..cell[0] }).to_vec()
}

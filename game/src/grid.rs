//! Finds what is near a point without looking at everything.

use glam::Vec2;

use crate::land::HALF_M;

const CELL_M: f32 = 16.0;
/// So few are quicker to look through than to look up.
const FEW: usize = 48;
const SIDE: usize = (2.0 * HALF_M / CELL_M) as usize;

/// Filled afresh each tick. It keeps its memory, so that costs no allocation.
pub struct Grid<T> {
    /// By cell, so that a row of cells is one slice.
    entries: Vec<(Vec2, T)>,
    /// Where each cell's entries start, and where the last one's end.
    starts: Vec<u32>,
    unsorted: Vec<(Vec2, T)>,
}

impl<T> Default for Grid<T> {
    fn default() -> Self {
        Self { entries: Vec::new(), starts: vec![0; SIDE * SIDE + 1], unsorted: Vec::new() }
    }
}

impl<T: Copy> Grid<T> {
    pub fn refill(&mut self, entries: impl Iterator<Item = (Vec2, T)>) {
        self.unsorted.clear();
        self.unsorted.extend(entries);
        if self.unsorted.is_empty() && self.entries.is_empty() {
            return;
        }
        // A counting sort. Each cell's number is first its end, and then comes down to its start.
        let cell = |at: Vec2| index(at.y) * SIDE + index(at.x);
        self.starts.fill(0);
        self.unsorted.iter().for_each(|(at, _)| self.starts[cell(*at)] += 1);
        let mut total = 0;
        for count in &mut self.starts {
            total += *count;
            *count = total;
        }
        self.entries.clone_from(&self.unsorted);
        for &(at, entry) in self.unsorted.iter().rev() {
            self.starts[cell(at)] -= 1;
            self.entries[self.starts[cell(at)] as usize] = (at, entry);
        }
    }

    /// Each entry within `radius` of `middle`, with its squared distance.
    pub fn within(&self, middle: Vec2, radius: f32) -> impl Iterator<Item = (f32, &T)> {
        self.around(middle, radius)
            .flatten()
            .map(move |(at, entry)| (at.distance_squared(middle), entry))
            .filter(move |(distance_squared, _)| *distance_squared <= radius * radius)
    }

    /// Those and some more, a row of cells at a time.
    fn around(&self, middle: Vec2, radius: f32) -> impl Iterator<Item = &[(Vec2, T)]> {
        let are_few = self.entries.len() <= FEW;
        let rows =
            if are_few { 0..1 } else { index(middle.y - radius)..index(middle.y + radius) + 1 };
        rows.map(move |row| {
            if are_few {
                return &self.entries[..];
            }
            // A little more than the circle's widest in this row, as the numbers are rounded.
            let off_middle =
                ((row as f32 + 0.5) * CELL_M - HALF_M - middle.y.clamp(-HALF_M, HALF_M)).abs();
            let gap = (off_middle - CELL_M / 2.0 - 0.01).max(0.0);
            let reach = (radius * radius - gap * gap).max(0.0).sqrt() + 0.01;
            let (west, east) = (index(middle.x - reach), index(middle.x + reach));
            let starts = &self.starts[row * SIDE..];
            &self.entries[starts[west] as usize..starts[east + 1] as usize]
        })
    }
}

#[inline]
fn index(metres: f32) -> usize {
    (((metres + HALF_M) / CELL_M) as usize).min(SIDE - 1)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn point() -> impl Strategy<Value = Vec2> {
        (-300.0f32..300.0, -300.0f32..300.0).prop_map(Vec2::from)
    }

    proptest! {
        #[test]
        fn it_finds_what_a_full_scan_would(
            points in prop::collection::vec(point(), 0..200), middle in point(), radius in 0.0f32..130.0,
        ) {
            let mut grid = Grid::default();
            grid.refill(points.iter().copied().zip(0..));
            let mut found: Vec<usize> = grid.within(middle, radius).map(|(_, i)| *i).collect();
            found.sort_unstable();
            let near = |i: &usize| points[*i].distance_squared(middle) <= radius * radius;
            prop_assert_eq!(found, (0..points.len()).filter(near).collect::<Vec<_>>());
        }
    }
}

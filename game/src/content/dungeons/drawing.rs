//! The text of a floor plan, and what its marks stand for.

use std::{collections::BTreeSet, fmt::Display};

use glam::IVec2;
use waystone_proto::content as schema;

use super::{MAX_DOORS, MAX_KINDS};
use crate::content::{Floor, Tile, check::At};

/// Wherever '@' is, the plan then lies within an island's square.
const MAX_SIDE: usize = 120;
const BUILT_IN_MARKS: [char; 5] = ['#', ' ', '.', '@', '<'];

pub(super) struct Drawing<'a> {
    rows: Vec<Vec<char>>,
    /// The column and row of '@'.
    middle: IVec2,
    pub(super) way_out: IVec2,
    at: &'a At<'a>,
}

impl<'a> Drawing<'a> {
    /// `None` if it is too large, or lacks its middle or its way out.
    pub(super) fn read(raw: &schema::Dungeon, at: &'a At<'a>) -> Option<Self> {
        let read_row = |(at, row): (At<'_>, &String)| {
            let marks: Vec<_> = row.chars().take(MAX_SIDE + 1).collect();
            if marks.len() > MAX_SIDE {
                at.refuse(format!("a row may have at most {MAX_SIDE} tiles"));
            }
            Some(marks).filter(|marks| marks.len() <= MAX_SIDE)
        };
        let rows = at.each("row", &raw.row, MAX_SIDE).map(read_row).collect::<Option<_>>();
        let rows = rows.filter(|_| raw.row.len() <= MAX_SIDE)?;
        let mut drawing = Self { rows, middle: IVec2::ZERO, way_out: IVec2::ZERO, at };
        let (middle, way_out) =
            (drawing.only("@", "where players arrive"), drawing.only("<", "the way out"));
        (drawing.middle, drawing.way_out) = (middle?, way_out? - middle?);
        drawing.check_marks(raw);
        Some(drawing)
    }

    pub(super) fn floor(&self, raw: &schema::Dungeon) -> Floor {
        let columns = self.rows.iter().map(Vec::len).max().unwrap_or(0);
        Floor::new(-self.middle, IVec2::new(columns as i32, self.rows.len() as i32), |place| {
            let IVec2 { x, y } = place + self.middle;
            let mark = self.rows[y as usize].get(x as usize).copied().unwrap_or('#');
            let is_it = |text: &String| single(text) == Some(mark);
            let mut props = raw.prop.iter().take(MAX_KINDS);
            match raw.door.iter().take(MAX_DOORS).position(|door| is_it(&door.mark)) {
                _ if "# ".contains(mark) => Tile::Rock,
                _ if BUILT_IN_MARKS.contains(&mark) => Tile::Floor,
                Some(door) => Tile::Door(door as u8),
                None if props.any(|prop| prop.solid && is_it(&prop.mark)) => Tile::Pillar,
                None => Tile::Floor,
            }
        })
    }

    /// From north to south. A mark that is not the designer's to use is nowhere.
    pub(super) fn places_of(&self, mark: &str) -> impl Iterator<Item = IVec2> {
        let wanted = single(mark).filter(|mark| !BUILT_IN_MARKS.contains(mark));
        self.marks().filter(move |(_, mark)| Some(*mark) == wanted).map(|(place, _)| place)
    }

    /// On the line of that tile's row.
    pub(super) fn refuse(&self, place: IVec2, cause: impl Display) {
        let IVec2 { x, y } = place + self.middle;
        self.at.inside("row", y as usize).refuse(format!("at tile {} of this row, {cause}", x + 1));
    }

    fn marks(&self) -> impl Iterator<Item = (IVec2, char)> {
        self.rows.iter().zip(0..).flat_map(move |(row, y)| {
            row.iter().zip(0..).map(move |(mark, x)| (IVec2::new(x, y) - self.middle, *mark))
        })
    }

    fn only(&self, mark: &str, meaning: &str) -> Option<IVec2> {
        let mut places = self.marks().filter(|(_, it)| mark.contains(*it)).map(|(place, _)| place);
        let (first, second) = (places.next(), places.next());
        if first.is_none() {
            self.at.refuse(format!("the rows need one '{mark}', which is {meaning}"));
        } else if let Some(second) = second {
            self.refuse(second, format!("there is a second '{mark}'"));
        }
        first
    }

    /// Each that is drawn means one thing, and each that has a meaning is drawn.
    fn check_marks(&self, raw: &schema::Dungeon) {
        let mut meant = BTreeSet::from(BUILT_IN_MARKS);
        let mut declare = |entry, number, field: &'static str, text: &String| {
            let at = self.at.inside(entry, number);
            match single(text) {
                None if text.is_empty() => at.refuse(format!("this {entry} has no {field}")),
                None => at.flaw(field, format!("{field} must be one character, not {text:?}")),
                Some(mark) if !meant.insert(mark) => {
                    at.flaw(field, format!("'{mark}' already stands for something else"));
                }
                Some(mark) if self.places_of(text).next().is_none() => {
                    at.flaw(field, format!("no row has this {entry}'s {field}, '{mark}'"));
                }
                Some(_) => {}
            }
        };
        for (number, pack) in raw.pack.iter().enumerate().take(MAX_KINDS) {
            declare("pack", number, "mark", &pack.mark);
        }
        for (number, door) in raw.door.iter().enumerate().take(MAX_DOORS) {
            declare("door", number, "mark", &door.mark);
            declare("door", number, "lever", &door.lever);
        }
        for (number, prop) in raw.prop.iter().enumerate().take(MAX_KINDS) {
            declare("prop", number, "mark", &prop.mark);
        }
        for (place, mark) in self.marks().filter(|(_, mark)| meant.insert(*mark)) {
            self.refuse(place, format!("no pack, door, lever or prop has the mark '{mark}'"));
        }
    }
}

fn single(text: &str) -> Option<char> {
    text.parse().ok()
}

//! Which of a dungeon's tiles the camera could see. The halls behind its walls are not drawn.

use std::f32::consts::TAU;

use glam::{IVec2, Vec2};
use waystone_game::{
    Land,
    content::{TILE_M, Tile},
};

const RAYS: u16 = 256;
/// Each way from the eye's tile. No plan is wider.
const REACH_TILES: i32 = 120;
const SIDE: i32 = 2 * REACH_TILES + 1;

/// Outdoors it holds everything.
#[derive(Default)]
pub(crate) struct Sight(Option<(IVec2, Vec<bool>)>);

impl Sight {
    pub(crate) fn from(eye: Vec2, land: &Land, range_m: f32) -> Self {
        let Some(dungeon) = &land.plan.dungeon else { return Self(None) };
        let (middle, mut seen) = (place_of(eye), vec![false; (SIDE * SIDE) as usize]);
        for way in (0..RAYS).map(|ray| Vec2::from_angle(TAU * f32::from(ray) / f32::from(RAYS))) {
            for spot in (0..range_m as u16 + 4).map(|metres| eye + way * f32::from(metres)) {
                let (tile, index) = (dungeon.floor.tile(spot), index(place_of(spot) - middle));
                let Some(index) = index.filter(|_| tile != Tile::Rock) else { break };
                seen[index] = true;
                if matches!(tile, Tile::Door(door) if !land.is_open(door.into())) {
                    break;
                }
            }
        }
        Self(Some((middle, seen)))
    }

    /// A tile next to one that a ray has reached counts too, as rays can miss a corner.
    pub(crate) fn holds(&self, spot: Vec2) -> bool {
        let Some((middle, seen)) = &self.0 else { return true };
        let around = (0..9).map(|number| IVec2::new(number % 3 - 1, number / 3 - 1));
        around.filter_map(|step| index(place_of(spot) - middle + step)).any(|index| seen[index])
    }
}

fn place_of(spot: Vec2) -> IVec2 {
    (spot / TILE_M).round().as_ivec2()
}

fn index(from_the_eye: IVec2) -> Option<usize> {
    let IVec2 { x, y } = from_the_eye + REACH_TILES;
    (from_the_eye.abs().max_element() <= REACH_TILES).then(|| (y * SIDE + x) as usize)
}

#[test]
fn all_that_a_player_can_see_is_drawn_and_most_of_the_barrow_is_not() {
    let land = Land::build(waystone_game::Content::built_in(), "Barrow", 1).unwrap();
    let tiles: Vec<_> = land.plan.dungeon.as_ref().unwrap().floor.tiles().map(|it| it.0).collect();
    for eye in tiles.iter().step_by(9).map(|middle| middle + Vec2::new(0.3, -0.6)) {
        let sight = Sight::from(eye, &land, 50.0);
        let in_view = tiles.iter().filter(|it| it.distance(eye) < 50.0 && land.can_see(eye, **it));
        in_view.for_each(|tile| assert!(sight.holds(*tile), "{tile} from {eye}"));
        assert!(tiles.iter().filter(|tile| sight.holds(**tile)).count() < tiles.len() / 3);
    }
}

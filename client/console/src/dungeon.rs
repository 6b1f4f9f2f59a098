//! A dungeon's doors, levers and floor plan, and the command that pulls a lever.

use serde_json::{Value, json};
use waystone_game::{
    Route, Vec2,
    content::{Door, TILE_M, Tile},
};
use waystone_proto::same_name;
use waystone_session::{Ask, Scene};

use crate::{
    Console,
    map::placed,
    output::{Answer, Report},
    views::bearing,
};

impl Console {
    /// Of the door that is named, or else the nearest that can be walked to.
    pub(crate) async fn pull(&mut self, name: &str) -> Answer {
        let (number, spot) = self.view(|scene| lever_to_pull(scene, name))??;
        if let Some(spot) = spot {
            self.goto(spot).await?;
        }
        self.ask(Ask::Pull(number)).await?;
        // An event has already said that the door opens.
        self.view(|scene| {
            Report::new("", json!({ "doors": doors(scene, &mut Vec::new(), |_| true) }))
        })
    }
}

/// With where to run first, unless it is in reach.
fn lever_to_pull(scene: &Scene, name: &str) -> Result<(usize, Option<Vec2>), String> {
    let (land, here) = (&scene.land, scene.body().position);
    let is_wanted = |(number, door): &(usize, &Door)| match name {
        "" => !land.is_open(*number),
        name => same_name(&door.name, name),
    };
    let mut wanted: Vec<_> = land.doors().iter().enumerate().filter(is_wanted).collect();
    wanted.sort_by(|a, b| a.1.lever.distance(here).total_cmp(&b.1.lever.distance(here)));
    if wanted.is_empty() && name.is_empty() {
        return Err("there is no lever left to pull here".to_owned());
    } else if wanted.is_empty() {
        return Err(format!("there is no door called {name:?} here; `map` lists them"));
    }
    let way = |(number, door): (usize, &Door)| match land.reaches_lever(door, here)
        || land.is_open(number)
    {
        true => Some((number, None)),
        false => Route::to(land, here, door.lever).map(|_| (number, Some(door.lever))),
    };
    wanted.into_iter().find_map(way).ok_or_else(|| "that lever is behind a shut door".to_owned())
}

/// The fields of each door of which some part `shows`. Their sentences are added to `lines`.
pub(crate) fn doors(
    scene: &Scene,
    lines: &mut Vec<String>,
    shows: impl Fn(Vec2) -> bool,
) -> Vec<Value> {
    let mut fields = Vec::new();
    for (number, door) in scene.land.doors().iter().enumerate() {
        let (name, is_open) = (&door.name, scene.land.is_open(number));
        // A shut door hides its own middle.
        let faces = [1.0, -1.0].map(|side| door.at + door.across.perp() * side * TILE_M * 0.6);
        let (shows_door, shows_lever) = (faces.into_iter().any(&shows), shows(door.lever));
        if shows_door {
            let state = if is_open { "open" } else { "shut" };
            lines.push(format!("The {name}, {state}: {}.", bearing(scene, door.at)));
        }
        if shows_lever && !is_open {
            lines.push(format!(
                "The lever of the {name}, to `pull`: {}.",
                bearing(scene, door.lever)
            ));
        }
        if shows_door || shows_lever {
            let lever = placed(json!({ "guardian": door.guardian }), door.lever);
            fields.push(placed(json!({ "name": name, "open": is_open, "lever": lever }), door.at));
        }
    }
    fields
}

/// Its rows, from north to south, with a sentence on how to read them. `None` out of doors.
pub(crate) fn plan(scene: &Scene) -> Option<(String, Value)> {
    let (land, here) = (&scene.land, scene.body().position);
    let floor = &land.plan.dungeon.as_ref()?.floor;
    let (north_west, south_east) = floor.bounds();
    let (first, size) =
        (north_west + TILE_M / 2.0, ((south_east - north_west) / TILE_M).as_uvec2());
    let lairs: Vec<_> = scene.lairs().map(|lair| lair.home).collect();
    let mark = |at: Vec2| {
        let is_here = |spot: Vec2| (spot / TILE_M + 0.5).floor() * TILE_M == at;
        let mut round =
            (0..9u8).map(|nth| at + (Vec2::new((nth % 3).into(), (nth / 3).into()) - 1.0) * TILE_M);
        match floor.tile(at) {
            _ if is_here(here) => '@',
            _ if lairs.iter().any(|lair| is_here(*lair)) => 'B',
            _ if land.shut_doors().any(|(_, door)| is_here(door.lever)) => '/',
            _ if land.gate_at(at).is_some() => '<',
            Tile::Door(door) if !land.is_open(door.into()) => '+',
            Tile::Door(_) | Tile::Floor => '.',
            Tile::Rock if round.all(|spot| floor.tile(spot) == Tile::Rock) => ' ',
            Tile::Rock | Tile::Pillar => '#',
        }
    };
    let row = |z| {
        let marks = (0..size.x).map(|x| mark(first + Vec2::new(x as f32, z as f32) * TILE_M));
        marks.collect::<String>().trim_end().to_owned()
    };
    let rows: Vec<_> = (0..size.y).map(row).collect();
    let text = format!(
        "{}\nEach mark is {TILE_M} m, and the first is at {}, {}. @ is you, B a boss, + a shut door, \
         / a lever and < the way out.",
        rows.join("\n"),
        first.x,
        first.y
    );
    Some((text, placed(json!({ "rows": rows, "tile": TILE_M }), first)))
}

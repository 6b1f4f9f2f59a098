use std::path::PathBuf;

use clap::{Args, value_parser};
use waystone_game::TimeOfDay;

use super::play::Art;
use crate::failure::Failure;

const MAX_SIDE: u32 = 4096;
const MAX_CROWD: i64 = 4000;

#[derive(Args)]
#[group(id = "preview")]
pub(crate) struct Arguments {
    /// The land to show
    #[arg(long, env = "WAYSTONE_LAND")]
    land: String,
    /// The picture to write: .png or .jpg
    #[arg(long, env = "WAYSTONE_OUT", value_name = "FILE", required_unless_present = "benchmark")]
    out: Option<PathBuf>,
    /// The world whose island it is. A land that is made on demand is shown as one that it might be
    #[arg(long, env = "WAYSTONE_WORLD", default_value = "Ember")]
    world: String,
    /// Where the player stands, in metres [default: the middle, or before the boss]
    #[arg(long, env = "WAYSTONE_AT", value_name = "X,Z", value_parser = spot, allow_hyphen_values = true)]
    at: Option<[f32; 2]>,
    /// Stand before this landmark, and face it
    #[arg(long, env = "WAYSTONE_LANDMARK", value_name = "NAME", conflicts_with = "boss")]
    landmark: Option<String>,
    /// The compass bearing of the view, in degrees [default: towards the first gate, or the boss]
    #[arg(long, env = "WAYSTONE_BEARING", value_name = "DEGREES", allow_hyphen_values = true)]
    #[arg(value_parser = value_parser!(i16).range(-360..=360))]
    bearing: Option<i16>,
    /// How far the camera looks down
    #[arg(long, env = "WAYSTONE_PITCH", value_name = "DEGREES", default_value_t = 12)]
    #[arg(value_parser = value_parser!(i16).range(-20..=85), allow_hyphen_values = true)]
    pitch: i16,
    /// How far the camera is behind the player
    #[arg(long, env = "WAYSTONE_DISTANCE", value_name = "METRES", default_value_t = 7)]
    #[arg(value_parser = value_parser!(u8).range(2..=150))]
    distance: u8,
    /// The picture's width and height, in pixels
    #[arg(long, env = "WAYSTONE_SIZE", value_name = "WxH", default_value = "1280x720", value_parser = size)]
    size: [u32; 2],
    /// low, medium or high
    #[arg(long, env = "WAYSTONE_QUALITY", default_value = "high")]
    quality: String,
    /// Dusk, Night, Mist or Ash, in place of the land's own
    #[arg(long, env = "WAYSTONE_ATMOSPHERE", value_name = "PRESET")]
    atmosphere: Option<String>,
    /// The time of day, as in 21 or 18:30. At 12 a land has the look that its content gives it
    #[arg(long, env = "WAYSTONE_HOUR", default_value = "12")]
    hour: TimeOfDay,
    /// Put this many more figures in view [default: 0, or 500 for --benchmark]
    #[arg(long, env = "WAYSTONE_CROWD", value_name = "N", value_parser = value_parser!(u32).range(0..=MAX_CROWD))]
    crowd: Option<u32>,
    /// Pose five players in a fight with the land's boss, and any crowd round it
    #[arg(long, env = "WAYSTONE_BOSS")]
    boss: bool,
    /// Time this many frames with no crowd, a tenth of it and all of it, and print a table
    #[arg(long, env = "WAYSTONE_BENCHMARK", value_name = "FRAMES", value_parser = value_parser!(u32).range(1..=10_000))]
    benchmark: Option<u32>,
    /// Content files to use in place of the built-in ones of their names
    #[arg(long, env = "WAYSTONE_CONTENT", value_name = "DIR")]
    content: Option<PathBuf>,
    #[command(flatten)]
    art: Art,
}

#[cfg(not(feature = "window"))]
pub(crate) fn run(_: &Arguments) -> Result<(), Failure> {
    Err(Failure::Failed(super::play::NO_GRAPHICS.to_owned()))
}

#[cfg(feature = "window")]
pub(crate) use drawing::run;

#[cfg(feature = "window")]
mod drawing {
    use std::{f32::consts::PI, sync::Arc};

    use waystone_game::{Land, Vec2, land::Landmark};
    use waystone_window::{Preview, PreviewOptions, Viewpoint, lair, save_picture};

    use super::{Arguments, Failure};
    use crate::{
        content,
        failure::{print, usage},
    };

    pub(crate) fn run(arguments: &Arguments) -> Result<(), Failure> {
        arguments.art.check()?;
        let content = content::load(arguments.content.as_deref())?;
        let (_, seed) = content.world(&arguments.world).map_err(usage)?;
        let land = Arc::new(Land::build(content, &arguments.land, seed).map_err(usage)?);
        let preset = arguments.atmosphere.as_deref().map(str::parse).transpose();
        let preset = preset.map_err(|cause| usage(format!("--atmosphere: {cause}")))?;
        let options = PreviewOptions {
            size: arguments.size,
            quality: arguments
                .quality
                .parse()
                .map_err(|cause| usage(format!("--quality: {cause}")))?,
            assets: arguments.art.assets.clone(),
            boss_fight: arguments.boss,
            hour: arguments.hour,
            preset,
        };
        let from = viewpoint(arguments, &land)?;
        let mut preview = Preview::open(land, &options)?;
        if let Some(frames) = arguments.benchmark {
            benchmark(&mut preview, from, arguments.crowd.unwrap_or(500), frames)?;
        }
        let Some(out) = &arguments.out else { return Ok(()) };
        let picture = preview.photograph(from, arguments.crowd.unwrap_or(0))?;
        save_picture(picture, out)
            .map_err(|cause| Failure::Failed(format!("cannot write {}: {cause}", out.display())))
    }

    fn viewpoint(arguments: &Arguments, land: &Land) -> Result<Viewpoint, Failure> {
        const STANDING_OFF_M: f32 = 8.0;
        let near = arguments.at.map_or(Vec2::ZERO, Vec2::from);
        let boss = lair(land, near).map(|lair| lair.home).filter(|_| arguments.boss);
        if arguments.boss && boss.is_none() {
            return Err(usage(format!("--boss: the land {} has no boss", land.name())));
        }
        let landmark =
            arguments.landmark.as_deref().map(|name| landmark(land, name)).transpose()?;
        let before_the_boss = boss.map(|at| {
            let spot = at.move_towards(Vec2::ZERO, STANDING_OFF_M);
            let wall = land.sight_ends(at, spot + (spot - at).normalize_or_zero());
            if land.is_dungeon() { at.lerp(wall, 0.7) } else { spot }
        });
        let before_the_landmark =
            landmark.map(|it| it.at + it.facing().rotate(Vec2::from_angle(0.4)) * STANDING_OFF_M);
        let usual = before_the_boss.or(before_the_landmark).unwrap_or_default();
        let spot = arguments.at.map_or(usual, Vec2::from);
        // In a dungeon, the way on is more to see than the way out.
        let gate = land.plan.gates.first().map(|it| if land.is_dungeon() { -it.at } else { it.at });
        let sight = boss.or(landmark.map(|it| it.at)).or(gate);
        let ahead = sight.map_or(Vec2::NEG_Y, |at| at - spot);
        if land.is_dungeon() && !land.is_walkable(spot) {
            return Err(usage(format!(
                "--at: {}, {} is in a wall of {}",
                spot.x,
                spot.y,
                land.name()
            )));
        }
        let bearing = arguments.bearing.map(|degrees| PI - f32::from(degrees).to_radians());
        Ok(Viewpoint {
            spot,
            yaw: bearing.unwrap_or(ahead.x.atan2(ahead.y)),
            pitch: f32::from(arguments.pitch).to_radians(),
            distance_m: arguments.distance.into(),
        })
    }

    fn landmark<'a>(land: &'a Land, name: &str) -> Result<&'a Landmark, Failure> {
        let mut all = land.landmarks().iter();
        let names: Vec<_> = all.clone().map(|it| it.plan.name.as_str()).collect();
        all.find(|it| it.plan.name.eq_ignore_ascii_case(name)).ok_or_else(|| {
            usage(format!("--landmark: {} has no {name:?}, only {names:?}", land.name()))
        })
    }

    fn benchmark(
        preview: &mut Preview,
        from: Viewpoint,
        crowd: u32,
        frames: u32,
    ) -> Result<(), Failure> {
        print(format!("{}, median of {frames} frames", preview.adapter()))?;
        print("figures  draw calls  triangles  own CPU ms  whole frame ms")?;
        for crowd in [0, crowd / 10, crowd] {
            let measured = preview.measure(from, crowd, frames)?;
            let [own, whole] =
                [measured.own_work, measured.whole_frame].map(|time| time.as_secs_f64() * 1000.0);
            print(format!(
                "{:7}  {:10}  {:9}  {own:10.2}  {whole:14.1}",
                measured.figures, measured.draw_calls, measured.triangles
            ))?;
        }
        Ok(())
    }
}

fn spot(text: &str) -> Result<[f32; 2], &'static str> {
    let on_the_island = |metres: &f32| metres.abs() <= waystone_game::land::HALF_M;
    let number = |text: &str| text.trim().parse().ok().filter(on_the_island);
    let spot = text.split_once(',').and_then(|(x, z)| Some([number(x)?, number(z)?]));
    spot.ok_or("expected two numbers from -256 to 256, as in 12,-40")
}

fn size(text: &str) -> Result<[u32; 2], String> {
    let side = |text: &str| text.trim().parse().ok().filter(|side| (16..=MAX_SIDE).contains(side));
    let size =
        text.split_once(['x', 'X', '×']).and_then(|(wide, tall)| Some([side(wide)?, side(tall)?]));
    size.ok_or_else(|| format!("expected two numbers from 16 to {MAX_SIDE}, as in 1280x720"))
}

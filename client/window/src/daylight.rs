//! A land's look at any hour. Its content gives noon, and the rest is derived from that.

use std::f32::consts::{FRAC_PI_2, PI};

use glam::Vec3;
use waystone_game::{
    Land, TimeOfDay,
    content::{Colour, Look},
};

use crate::{
    colour::{from_linear, hex, linear},
    easing::ease,
};

/// These are in hours from noon, as the morning mirrors the evening.
const SUNSET: f32 = TimeOfDay::SUN.end - 12.0;
/// The light passes from the sun to the moon here, while both are down and neither shines.
const MOONRISE: f32 = SUNSET + 0.6;
/// In radians.
const HIGHEST_MOON: f32 = 0.55;
const TURN_AN_HOUR: f32 = 0.2;
/// The sky catches up with the zone's clock at this pace.
const CATCH_UP_HALF_LIFE_S: f32 = 3.0;

/// The hour that the sky shows. It runs smoothly, though a zone tells whole seconds and two
/// zones' clocks may differ.
#[derive(Default)]
pub(crate) struct SkyClock(Option<TimeOfDay>);

impl SkyClock {
    pub(crate) fn now(&self) -> TimeOfDay {
        self.0.unwrap_or(TimeOfDay::NOON)
    }

    pub(crate) fn follow(&mut self, told: TimeOfDay, elapsed_s: f32) {
        let shown = self.0.unwrap_or(told);
        let share = 1.0 - 0.5f32.powf(elapsed_s / CATCH_UP_HALF_LIFE_S);
        self.0 = Some(TimeOfDay::from_hours(shown.hours() + shown.hours_until(told) * share));
    }
}

pub(crate) fn look_at(land: &Land, time: TimeOfDay) -> Look {
    let (noon, hours) = (&land.plan.look, time.hours() - 12.0);
    if hours == 0.0 || land.is_dungeon() {
        return noon.clone();
    }
    let from_noon = hours.abs();
    let (dusk, night) =
        (ease(4.2, SUNSET - 0.3, from_noon), ease(SUNSET - 0.3, MOONRISE + 0.3, from_noon));
    // Each keeps some of the land's own hue, and none is brighter than it is at noon.
    let shade = |own: Colour, [at_dusk, at_night]: [u32; 2], kept: f32| {
        let own = linear(own);
        let towards = |usual: u32| {
            let usual = linear(hex(usual));
            let hue = own * usual.element_sum() / own.element_sum().max(1e-4);
            usual.lerp(hue, kept) * (own.length() / usual.length()).min(1.0)
        };
        own.lerp(towards(at_dusk), dusk).lerp(towards(at_night), night)
    };
    let shining = ease(0.0, MOONRISE - SUNSET, (from_noon - MOONRISE).abs());
    let light = match from_noon < MOONRISE {
        true => shade(noon.sunlight, [0xff9648, 0xff5a38], 0.1),
        false => shade(noon.sunlight, [0x8799c8; 2], 0.15),
    };
    Look {
        sky: from_linear(shade(noon.sky, [0xa9849c, 0x16213f], 0.25)),
        sunlight: from_linear(light * shining),
        ambient: from_linear(shade(noon.ambient, [0xa096b4, 0x6878ac], 0.25)),
        sun: towards_the_light(noon.sun, hours),
        ..noon.clone()
    }
}

/// The sun is highest where the look puts it, and the moon is opposite at midnight.
fn towards_the_light(at_noon: Vec3, hours: f32) -> Vec3 {
    let (bearing, highest) = (at_noon.x.atan2(at_noon.z), at_noon.y.asin());
    let (bearing, height) = if hours.abs() < MOONRISE {
        (bearing - hours * TURN_AN_HOUR, highest * (1.0 - (hours.abs() / SUNSET).powi(3)))
    } else {
        let from_midnight = hours - 12.0 * hours.signum();
        let risen = (FRAC_PI_2 * from_midnight / (12.0 - MOONRISE)).cos();
        (bearing + PI - from_midnight * TURN_AN_HOUR, HIGHEST_MOON * (1.1 * risen - 0.1))
    };
    Vec3::new(bearing.sin() * height.cos(), height.sin(), bearing.cos() * height.cos())
}

#[cfg(test)]
mod tests {
    use waystone_game::Content;

    use super::*;

    const LUMINANCE: Vec3 = Vec3::new(0.21, 0.72, 0.07);

    /// What falls on level ground, and the colour of the sky.
    fn light(land: &Land, second: u64) -> [Vec3; 2] {
        let look = look_at(land, TimeOfDay::at(second));
        [linear(look.ambient) + linear(look.sunlight) * look.sun.y.max(0.0), linear(look.sky)]
    }

    #[test]
    fn the_light_never_jumps_and_night_keeps_a_fifth_of_noons() {
        for name in ["Meadows", "Ashlands", "Mire"] {
            let land = Land::build(Content::built_in(), name, 1).unwrap();
            let noon = light(&land, TimeOfDay::CYCLE_S / 2)[0].dot(LUMINANCE);
            assert!(light(&land, 0)[0].dot(LUMINANCE) < 0.6 * noon, "{name}");
            for second in 0..TimeOfDay::CYCLE_S {
                let (now, next) = (light(&land, second), light(&land, second + 1));
                assert!(now[0].dot(LUMINANCE) > 0.2 * noon, "{name} at {second} s");
                let step = now[0].distance(next[0]).max(now[1].distance(next[1]));
                assert!(step < 0.025, "{name} at {second} s: {step}");
            }
        }
    }

    #[test]
    fn the_sky_glides_to_a_clock_that_differs_by_the_short_way_round() {
        let mut clock = SkyClock::default();
        clock.follow(TimeOfDay::from_hours(23.5), 0.05);
        assert_eq!(clock.now().hours(), 23.5);
        let told = TimeOfDay::from_hours(0.5);
        for _ in 0..600 {
            let before = clock.now();
            clock.follow(told, 0.05);
            assert!((0.0..0.02).contains(&before.hours_until(clock.now())));
        }
        assert!(clock.now().hours_until(told) < 0.01);
    }
}

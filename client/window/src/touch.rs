//! Fingers on the land: a stick under the left thumb, and taps, drags and pinches.

use std::{f32::consts::TAU, time::Duration};

use glam::Vec2;
use web_time::Instant;
use winit::event::MouseButton;

/// In points, as is every place here.
pub(crate) const STICK_RADIUS: f32 = 56.0;
/// A finger that has gone further than this is not tapping.
const TAP_SLOP: f32 = 12.0;
const LONG_PRESS: Duration = Duration::from_millis(450);
const RUNS_BEYOND: f32 = 0.7 * STICK_RADIUS;
/// A thumb always trembles, and each change of direction is a packet.
const DIRECTIONS: f32 = 32.0;
const MAX_FINGERS: usize = 10;

struct Finger {
    id: u64,
    began: Vec2,
    at: Vec2,
    since: Instant,
    may_be_a_tap: bool,
    is_on_the_stick: bool,
}

#[derive(Debug, PartialEq)]
pub(crate) enum Gesture {
    Drag(Vec2),
    /// By how many times the gap between two fingers has grown.
    Pinch(f32),
    /// A long press stands for the right button.
    Tap(Vec2, MouseButton),
}

#[derive(Default)]
pub(crate) struct Fingers(Vec<Finger>);

impl Fingers {
    /// The stick comes to wherever a thumb lands in the lower left of the screen.
    pub(crate) fn land(&mut self, id: u64, at: Vec2, screen: Vec2, now: Instant) {
        let is_in_the_corner = at.x < 0.35 * screen.x && at.y > 0.5 * screen.y;
        let is_on_the_stick = is_in_the_corner && self.on_the_stick().is_none();
        self.0.truncate(MAX_FINGERS - 1);
        self.0.push(Finger { id, began: at, at, since: now, may_be_a_tap: true, is_on_the_stick });
    }

    pub(crate) fn slide(&mut self, id: u64, to: Vec2) -> Option<Gesture> {
        let finger = self.0.iter_mut().find(|it| it.id == id)?;
        let from = std::mem::replace(&mut finger.at, to);
        finger.may_be_a_tap &= finger.began.distance(to) < TAP_SLOP;
        if finger.may_be_a_tap || finger.is_on_the_stick {
            return None;
        }
        let Some(other) = self.0.iter_mut().find(|it| it.id != id && !it.is_on_the_stick) else {
            return Some(Gesture::Drag(to - from));
        };
        other.may_be_a_tap = false;
        let gap = |at: Vec2| at.distance(other.at).max(TAP_SLOP);
        Some(Gesture::Pinch(gap(to) / gap(from)))
    }

    pub(crate) fn lift(&mut self, id: u64, now: Instant) -> Option<Gesture> {
        let finger = self.0.extract_if(.., |it| it.id == id).next()?;
        let is_long = now - finger.since >= LONG_PRESS;
        // A thumb often rests on the stick.
        let is_a_tap = finger.may_be_a_tap && !(is_long && finger.is_on_the_stick);
        let button = if is_long { MouseButton::Right } else { MouseButton::Left };
        is_a_tap.then_some(Gesture::Tap(finger.at, button))
    }

    pub(crate) fn is_the_stick(&self, id: u64) -> bool {
        self.on_the_stick().is_some_and(|it| it.id == id)
    }

    /// Its middle, and how it is pushed.
    pub(crate) fn stick(&self) -> Option<(Vec2, Vec2)> {
        self.on_the_stick().map(|it| (it.began, (it.at - it.began).clamp_length_max(STICK_RADIUS)))
    }

    /// The radians to the left of straight ahead that the stick points, and whether it is pushed to a run.
    pub(crate) fn steering(&self) -> Option<(f32, bool)> {
        let (_, push) = self.stick().filter(|(_, push)| push.length() >= TAP_SLOP)?;
        let steps = ((-push.x).atan2(-push.y) / TAU * DIRECTIONS).round();
        Some((steps / DIRECTIONS * TAU, push.length() > RUNS_BEYOND))
    }

    fn on_the_stick(&self) -> Option<&Finger> {
        self.0.iter().find(|it| it.is_on_the_stick)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SCREEN: Vec2 = Vec2::new(1000.0, 800.0);
    const CORNER: Vec2 = Vec2::new(150.0, 650.0);
    const MIDDLE: Vec2 = Vec2::new(500.0, 400.0);

    #[test]
    fn one_thumb_steers_while_the_other_turns_the_camera() {
        let (mut fingers, now) = (Fingers::default(), Instant::now());
        fingers.land(1, CORNER, SCREEN, now);
        fingers.land(2, MIDDLE, SCREEN, now);
        assert_eq!(fingers.steering(), None);
        assert_eq!(fingers.slide(1, CORNER + Vec2::new(1.0, -20.0)), None);
        assert_eq!(fingers.steering(), Some((0.0, false)));
        fingers.slide(1, CORNER - Vec2::X * 200.0);
        assert_eq!(fingers.steering(), Some((TAU / 4.0, true)));
        assert_eq!(fingers.slide(2, MIDDLE + Vec2::X * 30.0), Some(Gesture::Drag(Vec2::X * 30.0)));
        assert_eq!([fingers.lift(1, now), fingers.lift(2, now)], [None, None]);
        assert_eq!(fingers.steering(), None);
    }

    #[test]
    fn a_tap_is_a_click_and_a_long_press_a_right_click_but_not_on_the_stick() {
        let press = |at, time| {
            let (mut fingers, now) = (Fingers::default(), Instant::now());
            fingers.land(1, at, SCREEN, now);
            fingers.lift(1, now + time)
        };
        assert_eq!(press(CORNER, Duration::ZERO), Some(Gesture::Tap(CORNER, MouseButton::Left)));
        assert_eq!(press(MIDDLE, LONG_PRESS), Some(Gesture::Tap(MIDDLE, MouseButton::Right)));
        assert_eq!(press(CORNER, LONG_PRESS), None);
    }

    #[test]
    fn the_still_finger_of_a_pinch_does_not_tap() {
        let (mut fingers, now) = (Fingers::default(), Instant::now());
        fingers.land(1, MIDDLE, SCREEN, now);
        fingers.land(2, MIDDLE + Vec2::X * 50.0, SCREEN, now);
        assert_eq!(fingers.slide(2, MIDDLE + Vec2::X * 100.0), Some(Gesture::Pinch(2.0)));
        assert_eq!(fingers.lift(1, now), None);
    }
}

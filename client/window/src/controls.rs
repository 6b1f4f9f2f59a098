//! Keys, the mouse and fingers, turned into an input and a camera.

use glam::Vec2;
use waystone_proto::{Gait, Input, Yaw};
use web_time::Instant;
use winit::{
    event::{MouseButton, MouseScrollDelta, Touch, TouchPhase},
    keyboard::KeyCode,
};

use crate::{
    camera::{Orbit, ZOOM_A_NOTCH},
    settings::{Action, Mouse},
    touch::{Fingers, Gesture},
    ui::widgets::is_on_the_land,
};

const PIXELS_A_NOTCH: f32 = 40.0;
const ZOOM_HALF_LIFE_S: f32 = 0.05;
/// A press that has moved further than this is a drag, and not a click.
const CLICK_SLOP_PIXELS: f32 = 6.0;

/// The controls outlast any one land, so held keys and the camera carry through a gate.
pub(crate) struct Controls {
    pub(crate) orbit: Orbit,
    /// In pixels.
    pub(crate) pointer: Vec2,
    /// A click on the land that no frame has seen yet, in pixels.
    pub(crate) click: Option<(Vec2, MouseButton)>,
    /// The run key then walks.
    pub(crate) always_runs: bool,
    pub(crate) fingers: Fingers,
    notches_to_zoom: f32,
    held: Vec<(KeyCode, Action)>,
    /// How far the pointer has gone since a button went down on the land.
    dragged_pixels: Option<f32>,
}

impl Controls {
    pub(crate) fn new(orbit: Orbit, always_runs: bool) -> Self {
        Self {
            orbit,
            pointer: Vec2::ZERO,
            click: None,
            always_runs,
            fingers: Fingers::default(),
            notches_to_zoom: 0.0,
            held: Vec::new(),
            dragged_pixels: None,
        }
    }

    pub(crate) fn press(&mut self, key: KeyCode, action: Action) {
        self.release(key);
        self.held.push((key, action));
    }

    pub(crate) fn release(&mut self, key: KeyCode) {
        self.held.retain(|(held, _)| *held != key);
    }

    pub(crate) fn release_all(&mut self) {
        self.held.clear();
        self.fingers = Fingers::default();
        self.dragged_pixels = None;
    }

    pub(crate) fn grab(&mut self) {
        self.dragged_pixels = Some(0.0);
    }

    pub(crate) fn let_go(&mut self, button: MouseButton) {
        if self.dragged_pixels.take().is_some_and(|pixels| pixels < CLICK_SLOP_PIXELS)
            && matches!(button, MouseButton::Left | MouseButton::Right)
        {
            self.click = Some((self.pointer, button));
        }
    }

    pub(crate) fn point_at(&mut self, pointer: Vec2, mouse: Mouse) {
        let moved = pointer - std::mem::replace(&mut self.pointer, pointer);
        if let Some(pixels) = &mut self.dragged_pixels {
            *pixels += moved.length();
            self.turn(moved, mouse);
        }
    }

    fn turn(&mut self, by: Vec2, mouse: Mouse) {
        self.orbit
            .turn(by * mouse.sensitivity * Vec2::new(1.0, if mouse.invert { -1.0 } else { 1.0 }));
    }

    /// Returns whether the finger is on the stick. The interface follows only one finger, so it must not see that one.
    pub(crate) fn touch(&mut self, touch: &Touch, interface: &egui::Context, mouse: Mouse) -> bool {
        let (scale, now) = (interface.pixels_per_point(), Instant::now());
        let at = Vec2::new(touch.location.x as f32, touch.location.y as f32) / scale;
        if touch.phase == TouchPhase::Started
            && is_on_the_land(interface, egui::pos2(at.x, at.y))
            && !interface.text_edit_focused()
        {
            let screen = interface.content_rect().size();
            self.fingers.land(touch.id, at, Vec2::new(screen.x, screen.y), now);
        }
        let is_the_stick = self.fingers.is_the_stick(touch.id);
        let gesture = match touch.phase {
            TouchPhase::Started => None,
            TouchPhase::Moved => self.fingers.slide(touch.id, at),
            TouchPhase::Ended => self.fingers.lift(touch.id, now),
            TouchPhase::Cancelled => self.fingers.lift(touch.id, now).and(None),
        };
        match gesture {
            Some(Gesture::Drag(by)) => self.turn(by, mouse),
            Some(Gesture::Pinch(growth)) => self.orbit.zoom(-growth.log(ZOOM_A_NOTCH)),
            Some(Gesture::Tap(at, button)) => self.click = Some((at * scale, button)),
            None => {}
        }
        is_the_stick
    }

    pub(crate) fn scroll(&mut self, delta: MouseScrollDelta) {
        self.notches_to_zoom += match delta {
            MouseScrollDelta::LineDelta(_, notches) => notches,
            MouseScrollDelta::PixelDelta(pixels) => pixels.y as f32 / PIXELS_A_NOTCH,
        };
    }

    /// Call once a frame. It smooths the zoom from the mouse wheel.
    pub(crate) fn glide(&mut self, elapsed_s: f32) {
        let notches = self.notches_to_zoom * (1.0 - 0.5f32.powf(elapsed_s / ZOOM_HALF_LIFE_S));
        self.notches_to_zoom -= notches;
        self.orbit.zoom(notches);
    }

    pub(crate) fn is_turning(&self) -> bool {
        self.dragged_pixels.is_some_and(|pixels| pixels >= CLICK_SLOP_PIXELS)
    }

    /// Forward is the way that the camera faces.
    pub(crate) fn input(&self) -> Input {
        let is_held = |action| self.held.iter().any(|(_, held)| *held == action);
        let axis = |plus, minus| f32::from(is_held(plus)) - f32::from(is_held(minus));
        let (forward, left) =
            (axis(Action::Forward, Action::Back), axis(Action::Left, Action::Right));
        let attack = is_held(Action::Attack);
        let by_keys = (forward != 0.0 || left != 0.0)
            .then(|| (left.atan2(forward), is_held(Action::Run) != self.always_runs));
        let Some((turn, runs)) = by_keys.or(self.fingers.steering()) else {
            return Input { attack, ..Input::default() };
        };
        Input {
            gait: if runs { Gait::Run } else { Gait::Walk },
            yaw: Yaw::from_radians(self.orbit.yaw + turn),
            attack,
            dodge: false,
        }
    }
}

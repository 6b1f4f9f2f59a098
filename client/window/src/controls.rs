//! Keys and the mouse, turned into an input and a camera.

use std::collections::HashSet;

use glam::Vec2;
use waystone_proto::{Gait, Input, Yaw};
use winit::{
    event::{MouseScrollDelta, WindowEvent},
    keyboard::{KeyCode, PhysicalKey},
};

use crate::camera::Orbit;

const PIXELS_PER_NOTCH: f32 = 40.0;

pub(crate) struct Controls {
    pub(crate) orbit: Orbit,
    /// By position on the keyboard, so that WASD is in the same place on every layout.
    held: HashSet<KeyCode>,
    dragging: bool,
    pointer: Vec2,
}

impl Controls {
    pub(crate) fn new(orbit: Orbit) -> Self {
        Self { orbit, held: HashSet::new(), dragging: false, pointer: Vec2::ZERO }
    }

    /// A press that the interface has `taken` is not ours. A release always is.
    pub(crate) fn on_event(&mut self, event: &WindowEvent, taken: bool) {
        match event {
            WindowEvent::KeyboardInput { event, .. } => match event.physical_key {
                PhysicalKey::Code(key) if !event.state.is_pressed() => drop(self.held.remove(&key)),
                PhysicalKey::Code(key) if !taken => drop(self.held.insert(key)),
                _ => {}
            },
            WindowEvent::MouseInput { state, .. } => self.dragging = state.is_pressed() && !taken,
            WindowEvent::CursorMoved { position, .. } => {
                let pointer = Vec2::new(position.x as f32, position.y as f32);
                if self.dragging {
                    self.orbit.turn(pointer - self.pointer);
                }
                self.pointer = pointer;
            }
            WindowEvent::MouseWheel { delta, .. } if !taken => self.orbit.zoom(match delta {
                MouseScrollDelta::LineDelta(_, notches) => *notches,
                MouseScrollDelta::PixelDelta(pixels) => pixels.y as f32 / PIXELS_PER_NOTCH,
            }),
            WindowEvent::Focused(false) => {
                self.held.clear();
                self.dragging = false;
            }
            _ => {}
        }
    }

    /// Forward is the way that the camera faces.
    pub(crate) fn input(&self) -> Input {
        let any = |keys: [KeyCode; 2]| keys.iter().any(|key| self.held.contains(key));
        let axis = |plus, minus| f32::from(any(plus)) - f32::from(any(minus));
        let forward = axis([KeyCode::KeyW, KeyCode::ArrowUp], [KeyCode::KeyS, KeyCode::ArrowDown]);
        let left = axis([KeyCode::KeyA, KeyCode::ArrowLeft], [KeyCode::KeyD, KeyCode::ArrowRight]);
        let attack = self.held.contains(&KeyCode::Space);
        if forward == 0.0 && left == 0.0 {
            return Input { attack, ..Input::default() };
        }
        let gait =
            if any([KeyCode::ShiftLeft, KeyCode::ShiftRight]) { Gait::Run } else { Gait::Walk };
        Input { gait, yaw: Yaw::from_radians(self.orbit.yaw + left.atan2(forward)), attack }
    }
}

//! A figure at ease, which a drag turns about.

use egui::{Color32, Response, Sense, Ui};
use glam::{Vec2, Vec3, Vec3Swizzles};
use waystone_game::Land;
use waystone_proto::{
    Yaw,
    snapshot::{Afflictions, Motion},
};
use waystone_session::Pose;

use super::{
    FrameContext,
    widgets::{WHOLE_TEXTURE, gradient},
};
use crate::{
    camera::{Camera, on_ground},
    stage::{Actor, Actors, Stage},
};

/// With the morning sun on the figure's face.
const FROM_THE_EYE: Vec3 = Vec3::new(-2.2, 0.5, 4.2);

#[derive(Default)]
pub(super) struct Portrait {
    /// In radians.
    pub(super) turned: f32,
    actors: Actors,
}

impl Portrait {
    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        cx: &mut FrameContext<'_>,
        land: &Land,
        actor: Actor<'_>,
        size: egui::Vec2,
    ) -> Response {
        let (rect, response) = ui.allocate_exact_size(size, Sense::DRAG);
        self.turned += response.drag_delta().x * 0.015;
        let focus = on_ground(land, Vec2::ZERO) + Vec3::Y * 1.04;
        let camera = Camera::new(focus + FROM_THE_EYE, focus, 0.48, rect.aspect_ratio());
        let mut stage = Stage::bare(land, &cx.graphics.models, camera, cx.time);
        let yaw = Yaw::from_radians(self.turned - 0.2);
        let pose = Pose { position: focus.xz(), yaw, motion: Motion::Idle, swing: 0.0 };
        let at_ease = Actor { pose, casting: None, afflictions: Afflictions::default(), ..actor };
        self.actors.show(&mut stage, &at_ease);
        self.actors.remove_absent();
        let draw_list = stage.draw_list;

        let (painter, (sky, ground)) = (ui.painter(), rect.split_top_bottom_at_fraction(0.78));
        gradient(
            painter,
            sky,
            [Color32::from_rgb(38, 52, 84), Color32::from_rgb(92, 116, 140)],
            true,
        );
        gradient(
            painter,
            ground,
            [Color32::from_rgb(74, 92, 70), Color32::from_rgb(36, 46, 38)],
            true,
        );
        painter.image(cx.graphics.portrait(camera, draw_list), rect, WHOLE_TEXTURE, Color32::WHITE);
        response.on_hover_cursor(egui::CursorIcon::Grab)
    }
}

//! In the game: steer the session, and show its scene.

use std::time::Instant;

use waystone_session::{Ending, Gateway, Login, Notice, Options, Player, Scene, Session};
use winit::event::WindowEvent;

use super::{aspect, hud::Hud, signs::Signs};
use crate::{
    camera::Orbit,
    controls::Controls,
    render::{Figures, Picture, Renderer},
};

pub(super) struct PlayScreen {
    player: Player,
    view: View,
}

struct View {
    name: String,
    world: String,
    /// From the first arrival on. It carries over gates, held keys and all.
    controls: Option<Controls>,
    figures: Figures,
    hud: Hud,
    /// The zone has yet to hear that we show its land.
    owes_ready: bool,
}

impl PlayScreen {
    pub(super) fn enter(gateway: Gateway, login: Login, world: &str) -> Self {
        let view = View {
            name: login.name.clone(),
            world: world.to_owned(),
            controls: None,
            figures: Figures::default(),
            hud: Hud::default(),
            owes_ready: false,
        };
        Self {
            player: Player::enter(
                gateway,
                login,
                world,
                Options { says_ready: true, ..Options::default() },
            ),
            view,
        }
    }

    pub(super) fn into_player(self) -> Player {
        self.player
    }

    /// Steers at once, so that a slow frame does not delay the keys.
    pub(super) fn on_event(&mut self, event: &WindowEvent, taken: bool) {
        if let Some(controls) = &mut self.view.controls {
            controls.on_event(event, taken);
            self.player.with(|session| session.hold(controls.input()));
        }
    }

    /// No picture until there is a land to show.
    pub(super) fn show(
        &mut self,
        interface: &egui::Context,
        renderer: &mut Renderer,
    ) -> Result<Option<Picture>, Ending> {
        while let Some(notice) = self.player.waiting_notice() {
            match notice {
                Notice::Arrived { .. } => self.view.owes_ready = true,
                Notice::GateShut { message, .. } => self.view.hud.say(message),
                Notice::LevelUp(level) => self.view.hud.say(format!("you reach level {level}")),
                Notice::Closed(ending) => return Err(ending),
                _ => {}
            }
        }
        Ok(self.player.with(|session| self.view.show(session, interface, renderer)))
    }
}

impl View {
    fn show(
        &mut self,
        session: &mut Session,
        interface: &egui::Context,
        renderer: &mut Renderer,
    ) -> Option<Picture> {
        let now = Instant::now();
        session.land_ahead().inspect(|land| _ = renderer.prepare(land));
        let is_drawable = session.scene().is_some_and(|scene| renderer.prepare(&scene.land));
        if is_drawable && std::mem::take(&mut self.owes_ready) {
            session.ready();
        }
        let picture = session.scene().map(|scene| self.picture(scene, interface, now));
        if let (Some(scene), Some(picture)) = (session.scene(), &picture) {
            let signs = Signs { interface, scene, camera: picture.camera, now };
            signs.show();
            if let Some(target) = signs.clicked() {
                session.prefer_target(target);
            }
        }
        self.hud.show(interface, session, &self.world, now);
        picture
    }

    fn picture(&mut self, scene: &Scene, interface: &egui::Context, now: Instant) -> Picture {
        let (land, own) = (&scene.land, scene.own_pose(now));
        let controls =
            self.controls.get_or_insert_with(|| Controls::new(Orbit::behind(own.yaw.radians())));
        let camera = controls.orbit.camera(land, own.position, aspect(interface));

        let elapsed_s = interface.input(|input| input.unstable_dt);
        Picture {
            land: land.clone(),
            camera,
            blocks: self.figures.stage(scene, &self.name, now, elapsed_s),
        }
    }
}

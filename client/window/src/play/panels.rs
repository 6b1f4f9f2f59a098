//! Draws the interface over the picture, and acts on its input.

use egui::Rect;
use waystone_session::{Ask, Session};
use web_time::Instant;
use winit::event::MouseButton;

use super::{Press, View, staging::own_actor};
use crate::{
    render::Picture,
    settings::Action,
    ui::{
        FrameContext,
        action_bar::{self, Button},
        banners, focus,
        map::{Overview, dial, minimap},
        nameplates::{Nameplates, Subject},
        panel::{Panel, Surroundings},
        quests::tracker,
        social::frames as party_frames,
        target, touch_controls, trade, vitals,
    },
};

impl View {
    pub(super) fn show_panels(
        &mut self,
        session: &mut Session,
        cx: &mut FrameContext<'_>,
        picture: Option<&Picture>,
        now: Instant,
    ) {
        let is_covered = self.chat.is_open() || self.menu.is_open || *cx.settings_are_open;
        let mut frames = Rect::NOTHING;
        if let Some((picture, scene)) = picture.zip(session.scene()) {
            focus::begin_with_an_arrow(cx.interface);
            self.agenda.update(scene, now);
            self.show_nameplates(session, cx, picture, now);
            self.floaters.show(cx.interface, &picture.camera, cx.time.elapsed_s);
            self.show_hud(session, cx, now);
            if cx.by_touch && !is_covered && !self.has_a_panel() && !self.chooser.is_open() {
                self.show_touch_controls(cx);
            }
            // The tutorial's offer waits its turn.
            if !self.show_chooser(session, cx, now)
                && let Some(panel) = self.dialog.show(cx, session, !is_covered, now)
            {
                self.open(Some(panel));
            }
        }
        if let Some(scene) = session.scene().filter(|_| picture.is_some()) {
            frames = target::show(cx.interface, scene, now);
            frames |= trade::invitation(cx, scene, frames, &mut self.social.intents);
            frames |= self.show_prompts(session, cx, frames, now);
        }
        frames = self.countdown.show(cx.interface, frames);
        self.covered = self.banners.show(cx.interface, frames, cx.time.elapsed_s);
        banners::waits(cx.interface, session, &self.world, &self.cause_of_death, now);
        self.chat.show(cx, session, &mut self.social.intents);
        self.follow_intents(session, cx, now);
        self.menu.show(cx, session, now);
        focus::ring(cx.interface);
        std::mem::take(&mut cx.asks).into_iter().for_each(|ask| self.ask(session, ask));
    }

    fn show_touch_controls(&mut self, cx: &FrameContext<'_>) {
        match touch_controls::show(cx.interface, self.controls.fingers.stick()) {
            Some(Action::Chat) => self.open_chat(""),
            Some(action) => self.presses.push(Press::Action(action)),
            None => {}
        }
    }

    /// Returns whether it is open.
    fn show_chooser(
        &mut self,
        session: &mut Session,
        cx: &mut FrameContext<'_>,
        now: Instant,
    ) -> bool {
        let Some(scene) = session.scene() else { return false };
        if let Some(looks) = self.chooser.show(cx, scene, own_actor(scene, now)) {
            self.chooser.asked = Some(session.ask(Ask::ChooseLooks(looks)));
        }
        self.chooser.is_open()
    }

    fn show_nameplates(
        &mut self,
        session: &mut Session,
        cx: &FrameContext<'_>,
        picture: &Picture,
        now: Instant,
    ) {
        let click = self.controls.click.take();
        let is_shown = |scene: &_| self.here.as_ref().is_some_and(|here| here.shows(scene));
        let Some(scene) = session.scene().filter(|scene| is_shown(scene)) else { return };
        let (camera, agenda, is_crowded) = (picture.camera, &self.agenda, self.is_crowded);
        let nameplates = Nameplates { cx, scene, agenda, camera, now, is_crowded };
        let is_free = !cx.interface.is_pointer_over_egui() && !self.controls.is_turning();
        let pointed_at = nameplates.under(self.controls.pointer).filter(|_| is_free);
        let in_reach = Subject::nearest_in_reach(scene, now).filter(|_| !self.dialog.is_open());
        nameplates.show(pointed_at, in_reach, &self.chat, self.covered.clone());
        if let Some(subject) = in_reach.filter(|_| !self.has_a_panel()) {
            nameplates.prompt(subject);
        }
        let Some((pixel, button)) = click else { return };
        match (nameplates.under(pixel), nameplates.ground_under(pixel)) {
            (Some(subject), _) => self.click(subject, button, session),
            (None, Some(spot)) if button == MouseButton::Left => self.run_to(spot, session),
            (None, _) => {}
        }
    }

    fn show_hud(&mut self, session: &mut Session, cx: &mut FrameContext<'_>, now: Instant) {
        let (Some(scene), Some(here)) = (session.scene(), &self.here) else { return };
        let (own, view_yaw) = (own_actor(scene, now), self.controls.orbit.yaw);
        let chart = self.chart.texture(cx.interface, &here.scenery);
        let overview = Overview::new(chart, scene, &self.agenda, own.pose, view_yaw);
        vitals::show(cx, scene, now);
        if here.shows(scene) {
            minimap::show(cx.interface, scene, &overview, now);
            dial::show(cx.interface, self.clock.now());
        }
        let mut destination = None;
        if let Some(panel) = &mut self.panel {
            let (bag, agenda, world) = (&mut self.bag, &mut self.agenda, &*self.world);
            let (overview, destination) = (&overview, &mut destination);
            let (ignored, intents) = (session.ignored(), &mut self.social.intents);
            if !panel.show(
                cx,
                scene,
                Surroundings { bag, agenda, overview, own, world, ignored, intents, destination },
                now,
            ) {
                self.panel = None;
            }
        } else {
            let party = party_frames::show(cx.interface, scene, &mut self.social.intents);
            tracker::show(cx, scene, &mut self.agenda, view_yaw, party, now);
        }

        self.bag.set_outlet(self.panel.as_ref().and_then(Panel::outlet));
        let bag_width = self.bag.show(cx, scene);
        self.log.show(cx.interface, bag_width);

        match action_bar::show(cx, scene, now) {
            Some(Button::Menu) => self.open_menu(session),
            Some(Button::Does(action)) => self.presses.push(Press::Action(action)),
            Some(Button::Holds(slot, skill)) => cx.asks.push(Ask::SetBar { slot, skill }),
            None => {}
        }
        if let Some(spot) = destination {
            self.run_to(spot, session);
        }
    }

    /// One whose controls the arrows move among.
    pub(super) fn has_a_panel(&self) -> bool {
        self.panel.is_some()
            || self.social.menu.is_some()
            || self.bag.is_open()
            || self.dialog.is_open()
    }
}

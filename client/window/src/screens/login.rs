//! Choosing a world, and registering or logging in.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use egui::{Align2, Button, RichText, TextEdit, Ui};
use waystone_game::{Content, Land};
use waystone_proto::v1::WorldSummary;
use waystone_session::{Ending, Gateway, GatewayError, Login, printable};

use super::{GOLD, PlayScreen, WARNING, aspect, card, sentence};
use crate::{
    camera::Orbit,
    job::Job,
    render::{Picture, Renderer},
};

const LIST_WORLDS_EVERY: Duration = Duration::from_secs(2);

#[derive(Clone, Copy, PartialEq)]
enum Way {
    LogIn,
    Register,
}

pub(super) struct LoginScreen {
    gateway: Gateway,
    name: String,
    password: String,
    world: String,
    worlds: Option<Result<Vec<WorldSummary>, GatewayError>>,
    listed_at: Option<Instant>,
    listing: Option<Job<Result<Vec<WorldSummary>, GatewayError>>>,
    entering: Option<Job<Result<Login, GatewayError>>>,
    complaint: Option<String>,
    backdrop: Option<Arc<Land>>,
}

impl LoginScreen {
    pub(super) fn new(gateway: Gateway) -> Self {
        let content = Content::built_in();
        let seed = content.world("Ember").map_or(0, |(_, seed)| seed);
        let backdrop =
            Land::build(content.clone(), &content.lands()[0].name, seed).ok().map(Arc::new);
        Self {
            gateway,
            name: String::new(),
            password: String::new(),
            world: String::new(),
            worlds: None,
            listed_at: None,
            listing: None,
            entering: None,
            complaint: None,
            backdrop,
        }
    }

    pub(super) fn return_after(&mut self, ending: &Ending) {
        self.complaint = (*ending != Ending::LoggedOut).then(|| sentence(ending));
    }

    pub(super) fn show(&mut self, interface: &egui::Context) -> Option<PlayScreen> {
        self.keep_worlds_fresh();
        if let Some(way) =
            card(interface, "login", Align2::CENTER_CENTER, [0.0, 0.0], |ui| self.form(ui))
        {
            let (gateway, name, password) =
                (self.gateway.clone(), self.name.clone(), self.password.clone());
            self.complaint = None;
            self.entering = Some(Job::start(async move {
                match way {
                    Way::LogIn => gateway.log_in(&name, &password).await,
                    Way::Register => gateway.register(&name, &password).await,
                }
            }));
        }
        let login = Job::collect(&mut self.entering)?
            .map_err(|error| self.complaint = Some(sentence(error)))
            .ok()?;
        self.password.clear();
        Some(PlayScreen::enter(self.gateway.clone(), login, &self.world))
    }

    /// The first land's gate, slowly turning.
    pub(super) fn backdrop(
        &self,
        interface: &egui::Context,
        renderer: &mut Renderer,
    ) -> Option<Picture> {
        let land = self.backdrop.clone()?;
        renderer.prepare(&land);
        let orbit = Orbit { yaw: 3.6 + interface.time() as f32 * 0.03, pitch: 0.2, distance: 18.0 };
        let camera = orbit.camera(&land, glam::Vec2::new(0.0, -3.0), aspect(interface));
        Some(Picture { land, camera, blocks: Default::default() })
    }

    fn keep_worlds_fresh(&mut self) {
        if let Some(worlds) = Job::collect(&mut self.listing) {
            if let Ok(up @ [first, ..]) = worlds.as_deref()
                && up.iter().all(|world| world.name != self.world)
            {
                self.world.clone_from(&first.name);
            }
            (self.worlds, self.listed_at) = (Some(worlds), Some(Instant::now()));
        }
        if self.listing.is_none()
            && self.listed_at.is_none_or(|at| at.elapsed() > LIST_WORLDS_EVERY)
        {
            let gateway = self.gateway.clone();
            self.listing = Some(Job::start(async move { gateway.worlds().await }));
        }
    }

    fn form(&mut self, ui: &mut Ui) -> Option<Way> {
        ui.set_width(300.0);
        ui.vertical_centered(|ui| ui.label(RichText::new("Waystone").size(40.0).color(GOLD)));
        let a_world_is_up = self.world_choice(ui);

        let field = |text, hint| {
            TextEdit::singleline(text).hint_text(hint).margin(8).desired_width(f32::INFINITY)
        };
        let name = ui.add(field(&mut self.name, "Name").char_limit(64));
        let password = ui.add(field(&mut self.password, "Password").char_limit(256).password(true));
        let entered =
            password.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter));
        if !entered
            && ui.memory(|memory| memory.focused().is_none())
            && !ui.input(|input| input.pointer.any_down())
        {
            if self.name.is_empty() { name } else { password }.request_focus();
        }

        let may_enter = a_world_is_up && self.entering.is_none();
        let pressed = ui.columns_const(|[left, right]| {
            let button = |ui: &mut Ui, label| {
                ui.add_enabled_ui(may_enter, |ui| {
                    ui.add_sized([ui.available_width(), 34.0], Button::new(label))
                })
                .inner
                .clicked()
            };
            [
                (button(left, "Log in") || entered && may_enter, Way::LogIn),
                (button(right, "Register"), Way::Register),
            ]
        });
        if let Some(complaint) = &self.complaint {
            ui.colored_label(WARNING, complaint);
        }
        pressed.into_iter().find_map(|(pressed, way)| pressed.then_some(way))
    }

    /// Whether there is any to choose.
    fn world_choice(&mut self, ui: &mut Ui) -> bool {
        match self.worlds.as_ref().map(Result::as_deref) {
            None => drop(ui.label("Looking for worlds…")),
            Some(Err(error)) => drop(ui.colored_label(WARNING, sentence(error))),
            Some(Ok([])) => drop(ui.colored_label(WARNING, "No world is up.")),
            Some(Ok(worlds)) => {
                ui.vertical_centered_justified(|ui| {
                    for world in worlds {
                        let label =
                            format!("{}  ·  {} playing", printable(&world.name), world.players);
                        ui.selectable_value(&mut self.world, world.name.clone(), label);
                    }
                });
                return true;
            }
        }
        false
    }
}

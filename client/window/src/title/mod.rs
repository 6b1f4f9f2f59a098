//! The first screen: choosing a server and a world, and registering or logging in.

mod admission;
mod form;
mod server;

use std::sync::Arc;

use glam::{Vec2, Vec3};
use waystone_game::{Content, Land};
use waystone_native::GatewayAddress;
use waystone_proto::v1::Refusal;
use waystone_session::{Ending, GatewayError};

use form::{Confirmation, Way};
use server::Server;

use crate::{
    Preset, Viewpoint,
    camera::{Camera, on_ground},
    job::Job,
    play::Entry,
    preview::Extras,
    render::Picture,
    scenery::Felled,
    settings::Remembered,
    stage::{Actors, Stage},
    ui::{FrameContext, sentence},
};

pub(crate) struct Title {
    server: Server,
    /// The address of the cluster on this machine.
    local: Option<String>,
    name: String,
    password: String,
    /// `Some` while the player is registering.
    confirmation: Option<Confirmation>,
    invitation: String,
    world: String,
    entering: Option<Job<Result<Entry, GatewayError>>>,
    complaint: Option<String>,
    backdrop: Option<(Arc<Land>, Extras)>,
    actors: Actors,
}

impl Title {
    /// A gateway that was named at the start comes before the one that is remembered.
    pub(crate) fn new(
        gateway: Option<GatewayAddress>,
        local: Option<GatewayAddress>,
        authority: Option<Vec<u8>>,
        remembered: &Remembered,
    ) -> Self {
        let content = Content::built_in();
        let seed = content.world("Ember").map_or(0, |(_, seed)| seed);
        let land = Land::build(content.clone(), &content.lands()[0].name, seed).ok();
        let traveller =
            Viewpoint { spot: Vec2::new(1.6, -6.2), yaw: 3.6, pitch: 0.0, distance_m: 0.0 };
        let [gateway, local] = [gateway, local].map(|at| at.map(|at| at.to_string()));
        let at_home =
            local.clone().filter(|_| !remembered.was_away || remembered.server.is_empty());
        let address = gateway.or(at_home).unwrap_or_else(|| remembered.server.clone());
        Self {
            server: Server::new(address, authority),
            local,
            confirmation: None,
            invitation: String::new(),
            name: remembered.name.clone(),
            password: String::new(),
            world: remembered.world.clone(),
            entering: None,
            complaint: None,
            backdrop: land.map(|land| {
                let extras = Extras::new(&land, traveller, 0);
                (Arc::new(land), extras)
            }),
            actors: Actors::default(),
        }
    }

    pub(crate) fn return_after(&mut self, ending: &Ending) {
        self.complaint = (*ending != Ending::LoggedOut).then(|| sentence(ending));
    }

    pub(crate) fn show(&mut self, cx: &mut FrameContext<'_>, warnings: &[String]) -> Option<Entry> {
        self.server.keep_fresh();
        if let [first, ..] = self.server.worlds()
            && self.server.worlds().iter().all(|world| world.name != self.world)
        {
            self.world.clone_from(&first.name);
        }
        if let Some(way) = self.form(cx, warnings) {
            self.enter(way);
        }
        match Job::collect(&mut self.entering)? {
            Ok(entry) => {
                self.password.clear();
                self.invitation.clear();
                self.confirmation = None;
                self.remember(&entry, &mut cx.settings.remembered);
                Some(entry)
            }
            Err(error) => {
                self.explain(&error, cx.settings.remembered.name.is_empty());
                None
            }
        }
    }

    /// A gateway does not say whether a name exists, so a wrong login may be a newcomer's.
    fn explain(&mut self, error: &GatewayError, has_never_played: bool) {
        let is_wrong = matches!(error, GatewayError::Refused(it) if it.kind == Refusal::WrongLogin);
        let advice = if !is_wrong || !self.may_register() {
            ""
        } else if has_never_played && !self.name.is_empty() && !self.password.is_empty() {
            self.confirmation = Some(Confirmation::offered());
            " New here? Type the password again to register."
        } else {
            " New here? Press Register."
        };
        self.complaint = Some(sentence(error) + advice);
    }

    fn enter(&mut self, way: Way) {
        let Some(gateway) = self.server.gateway() else { return };
        let (name, password, world) =
            (self.name.clone(), self.password.clone(), self.world.clone());
        let invitation = self.invitation.clone();
        self.complaint = None;
        self.entering = Some(Job::start(async move {
            let login = match way {
                Way::LogIn => gateway.log_in(&name, &password).await,
                Way::Register => gateway.register_with(&name, &password, &invitation).await,
            };
            Ok(Entry { login: login?, gateway, world })
        }));
    }

    fn remember(&self, entry: &Entry, remembered: &mut Remembered) {
        // The local cluster is found afresh each time, and must not replace a friend's address.
        remembered.was_away = self.local.as_ref() != Some(&self.server.address);
        if remembered.was_away {
            remembered.server.clone_from(&self.server.address);
        }
        remembered.world.clone_from(&entry.world);
        remembered.name.clone_from(&entry.login.name);
    }

    /// A traveller before the first gate, at dusk.
    pub(crate) fn backdrop(&mut self, cx: &mut FrameContext<'_>) -> Option<Picture> {
        let (land, extras) = self.backdrop.as_ref()?;
        let (gate, drift) =
            (on_ground(land, land.plan.gates.first()?.at), (cx.time.seconds * 0.12).sin());
        let (eye, focus) = (Vec3::new(0.3 * drift, 1.7, 9.3), Vec3::new(-0.8, 2.1, 4.0));
        let camera = Camera::new(gate + eye, gate + focus, 0.8, cx.aspect());
        let mut stage = Stage::new(
            land,
            Preset::Dusk.over(&land.plan.look),
            &cx.graphics.models,
            camera,
            cx.time,
            cx.graphics.has_shadows(),
        );
        extras.show(&mut stage, &mut self.actors);
        let scenery = cx.graphics.scenery_cache.get(land)?;
        Some(stage.into_picture(scenery, Felled::default()))
    }
}

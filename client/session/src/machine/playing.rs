//! In a zone: inputs out, snapshots and messages in.

use std::time::Duration;

use rand::RngExt;
use waystone_proto::{
    CloseReason, Gait, Yaw,
    limits::TICKS_PER_SECOND,
    same_name, snapshot,
    v1::{GateShut, OwnSheet, to_client::Message},
};

use super::{Action, Combat, Ending, Loss, Notice, Phase, Sample, Session};
use crate::{Condition, printable};

/// Counted in our own ticks, so that a client that was itself paused does not blame the zone.
const MAX_SILENT_TICKS: u32 = 2 * TICKS_PER_SECOND;

/// Two degrees.
const SHAKE: i16 = 364;

impl Session {
    pub(super) fn play(&mut self) {
        let (Phase::Playing { silent_ticks, .. }, Some(scene)) = (&mut self.phase, &mut self.scene)
        else {
            return;
        };
        *silent_ticks += 1;
        if *silent_ticks > MAX_SILENT_TICKS {
            return self.on_lost(Loss::Broken("the zone stopped answering".to_owned()));
        }
        if scene.takes_input() {
            self.make_input();
        }
        self.send_inputs();
    }

    pub(super) fn make_input(&mut self) {
        let Some(scene) = &mut self.scene else { return };
        let (mut input, notice) = self.steering.next_input(scene);
        self.actions.extend(notice.into_iter().chain(scene.too_far(input)).map(Action::Notify));
        if self.steering.is_at_ease() {
            input = scene.keep_fighting(input);
        }
        input.dodge |= std::mem::take(&mut self.wants_to_dodge);
        // It means nothing while standing, and must not pass for a change.
        if input.gait == Gait::Stand {
            input.yaw = Yaw::default();
        } else if self.has_shaky_hand {
            input.yaw.0 = input.yaw.0.wrapping_add_signed(self.rng.random_range(-SHAKE..=SHAKE));
        }
        scene.predict(input, self.now);
    }

    pub(super) fn send_inputs(&mut self) {
        // A trip or an answer is to come, and what is lost of it should be missed soon.
        let is_busy = self.ahead.is_some() || self.requests.is_waiting();
        if let (Phase::Playing { link, .. }, Some(scene)) = (&self.phase, &mut self.scene)
            && let Some(inputs) = scene.take_inputs(is_busy, self.now)
        {
            self.actions.push_back(Action::Inputs(link.id, inputs));
        }
    }

    pub(super) fn on_snapshot(&mut self, datagram: &[u8]) {
        let (Phase::Playing { silent_ticks, .. }, Some(scene)) = (&mut self.phase, &mut self.scene)
        else {
            return;
        };
        let Ok((head, units)) = snapshot::decode(datagram) else {
            return self.on_lost(Loss::Closed(CloseReason::Nonsense));
        };
        *silent_ticks = 0;
        let (before, units) = (scene.condition, if self.looks_at_others { units } else { &[] });
        let Some(applied) = scene.apply(&head, units, self.now) else { return };
        let after = scene.condition;

        let tick_cost = Duration::from_micros(head.tick_cost_us.into());
        let zone = scene.zone.clone();
        self.measure(Sample::Snapshot {
            zone,
            tick: head.tick,
            tick_cost,
            gap: applied.gap,
            skipped: applied.skipped,
            own: applied.own,
            correction_m: applied.correction_m,
        });
        self.notice_changes(before, after);
        if let Some(round_trip) = applied.input_ack {
            self.measure(Sample::InputAck(round_trip));
            if let Some(began) = self.trip_began.take() {
                self.measure(Sample::Handoff(self.now - began));
            }
        }
    }

    pub(super) fn on_message(&mut self, message: Message) {
        match (&self.phase, &mut self.scene, message) {
            (Phase::Joining { .. }, _, Message::Welcome(welcome)) => self.on_welcome(*welcome),
            // The release for the trip has already saved the character, as a logout would.
            (Phase::Leaving { .. }, _, Message::Depart(_)) => self.close(Ending::LoggedOut),
            (Phase::Playing { .. }, Some(scene), message) => match message {
                Message::Sightings(_) if !self.looks_at_others => {}
                Message::Sightings(mut sightings) => {
                    sightings.tick = scene.own_tick(sightings.tick);
                    let news = if scene.condition.in_fight {
                        scene.news_in_sightings(&sightings)
                    } else {
                        Vec::new()
                    };
                    scene.sight(&sightings);
                    self.tell(news);
                }
                Message::Happenings(mut happenings) => {
                    happenings.tick = scene.own_tick(happenings.tick);
                    self.actions.extend(scene.notices_of(&happenings).map(Action::Notify));
                    if self.looks_at_others {
                        scene.on_happenings(&happenings);
                    }
                    self.hit_back(&happenings);
                }
                Message::Bag(bag) => {
                    let before = std::mem::take(&mut scene.bag);
                    scene.see_bag(&bag);
                    let received = scene.received_since(&before);
                    if !self.requests.is_moving_things() {
                        self.tell(received);
                    }
                    self.review_quests();
                }
                Message::Sheet(sheet) => self.on_sheet(sheet),
                Message::Journal(progress) => self.on_journal(progress),
                Message::Trade(trade) => self.on_trade((*trade).into()),
                Message::Duel(duel) => self.on_duel(&duel),
                Message::Rankings(mut rankings) => {
                    let all = rankings.by_level.iter_mut().chain(&mut rankings.by_bosses);
                    all.for_each(|it| {
                        (it.name, it.guild) = (printable(&it.name), printable(&it.guild))
                    });
                    scene.rankings = Some(rankings);
                }
                Message::Bar(bar) => scene.see_bar(bar, self.now),
                Message::Ground(ground) => {
                    let new = scene.new_loot(&ground);
                    scene.see_ground(&ground);
                    let loot: Vec<_> = new.into_iter().filter_map(|id| scene.loot(id)).collect();
                    self.tell(loot);
                }
                Message::Trees(trees) => scene.see_trees(&trees),
                Message::Milestones(milestones) => {
                    let opened = scene.see_milestones(&milestones.reached);
                    self.tell(opened.into_iter().map(|door| Combat::DoorOpened(door.name)));
                }
                Message::Chat(chat) => self.on_chat(chat),
                Message::Answer(answer) => self.on_answer(answer),
                Message::GateAhead(ahead) => {
                    scene.expect_move(
                        ahead.to.as_ref().is_some_and(|to| same_name(&to.land, scene.land.name())),
                    );
                    self.dial_ahead(ahead.to)
                }
                Message::GateShut(shut) => self.on_gate_shut(&shut),
                Message::Depart(passage) => {
                    self.trip_began = Some(scene.input_applied_at);
                    self.bound_for = passage.to.as_ref().map(|to| printable(&to.land));
                    self.join(passage);
                }
                Message::Party(party) => self.on_party(party),
                Message::Guild(guild) => self.on_guild(guild),
                Message::Friends(friends) => self.on_friends(friends),
                Message::Invitations(invitations) => self.on_invitations(invitations),
                Message::Greeting(_) | Message::Welcome(_) => {}
            },
            _ => {}
        }
    }

    fn on_sheet(&mut self, sheet: OwnSheet) {
        let Some(scene) = &mut self.scene else { return };
        let (content, gold) = (scene.land.content.clone(), scene.gold());
        let unknown: Vec<_> = content.skills.taught().filter(|skill| !scene.knows(skill)).collect();
        scene.see_sheet(sheet, self.now);
        let learnt = unknown.into_iter().filter(|skill| scene.knows(skill)).cloned();
        let change = Some(scene.gold().saturating_sub(gold)).filter(|change| *change != 0);
        let news: Vec<_> =
            change.map(Combat::Gold).into_iter().chain(learnt.map(Combat::Learnt)).collect();
        self.tell(news);
        self.review_quests();
    }

    fn tell(&mut self, news: impl IntoIterator<Item = Combat>) {
        self.actions.extend(news.into_iter().map(Notice::Combat).map(Action::Notify));
    }

    fn notice_changes(&mut self, before: Condition, after: Condition) {
        let gain = after.experience.saturating_sub(before.experience);
        self.tell((gain > 0).then_some(Combat::Experience(gain)));
        if after.level > before.level {
            self.notify(Notice::LevelUp(after.level));
            self.review_quests();
        }
        match (before.returns_in, after.returns_in) {
            (None, Some(_)) => {
                self.steering.drop_plans();
                self.notify(Notice::Died);
            }
            (Some(_), None) => self.notify(Notice::Returned),
            _ => {}
        }
    }

    fn on_gate_shut(&mut self, shut: &GateShut) {
        let land = printable(&shut.land);
        let mut message = format!("the gate to {land} is shut: {}", shut.reason());
        self.measure(Sample::HandoffFailed(message.clone()));
        if let Some(position) = shut.queue_position {
            message +=
                &format!("; you are number {position} in the queue while you stand in the gate");
        }
        self.notify(Notice::GateShut { land, message });
    }
}

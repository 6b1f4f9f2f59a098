//! One player's loop: feed the session, and carry out what it asks.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use rustc_hash::FxHashMap;
use tokio::{
    sync::mpsc,
    task::JoinSet,
    time::{MissedTickBehavior, interval, timeout},
};
use waystone_proto::limits::TICK;

use super::{Options, Shared, link::Link};
use crate::{
    Ending, Gateway, Login, Notice,
    machine::{Action, Event, LinkId},
};

/// When full, links wait, and QUIC drops the oldest snapshots.
const INBOX: usize = 64;
const LOG_OUT_DEADLINE: Duration = Duration::from_secs(2);

struct Driver {
    gateway: Gateway,
    login: Login,
    options: Options,
    links: FxHashMap<LinkId, Link>,
    tasks: JoinSet<()>,
    events: mpsc::Sender<Event>,
    notices: mpsc::Sender<Notice>,
}

pub(super) async fn drive(
    shared: Arc<Shared>,
    gateway: Gateway,
    login: Login,
    options: Options,
    notices: mpsc::Sender<Notice>,
) {
    let (events, mut inbox) = mpsc::channel(INBOX);
    let (links, tasks) = (FxHashMap::default(), JoinSet::new());
    let mut driver = Driver { gateway, login, options, links, tasks, events, notices };
    let mut ticks = interval(TICK);
    ticks.set_missed_tick_behavior(MissedTickBehavior::Skip);

    let ending = loop {
        tokio::select! {
            biased;
            Some(event) = inbox.recv() => shared.session().handle(event, Instant::now()),
            _ = ticks.tick() => shared.session().tick(Instant::now()),
            () = shared.prodded.notified() => {}
            Some(_) = driver.tasks.join_next() => {}
        }
        let mut session = shared.session();
        while let Some(action) = session.poll_action() {
            if matches!(action, Action::Notify(Notice::Arrived { .. }))
                && !driver.options.says_ready
            {
                session.ready();
            }
            driver.carry_out(action);
        }
        if let Some(ending) = session.ending() {
            break ending.clone();
        }
    };
    // After any other ending the login is still good for another world or another try.
    if let Ending::LoggedOut | Ending::Replaced = ending {
        timeout(LOG_OUT_DEADLINE, driver.gateway.log_out(driver.login)).await.ok();
    }
    driver.notices.try_send(Notice::Closed(ending)).ok();
}

impl Driver {
    fn carry_out(&mut self, action: Action) {
        match action {
            Action::Route(wanted) => {
                let (gateway, login, events) =
                    (self.gateway.clone(), self.login.clone(), self.events.clone());
                self.tasks.spawn(async move {
                    events.send(Event::Routed(gateway.route(&login, wanted).await)).await.ok();
                });
            }
            Action::Dial(id, to) => {
                self.links.retain(|_, link| !link.has_ended());
                let link = Link::dial(id, to, self.events.clone(), self.options.observer.clone());
                self.links.insert(id, link);
            }
            Action::Send(id, message) => self.links.get(&id).map_or((), |link| link.send(message)),
            Action::Inputs(id, inputs) => {
                self.links.get(&id).map_or((), |link| link.send_inputs(&inputs))
            }
            Action::HangUp(id) => drop(self.links.remove(&id)),
            // Held back until we are done, as whoever hears it will drop us.
            Action::Notify(Notice::Closed(_)) => {}
            Action::Notify(notice) => drop(self.notices.try_send(notice)),
            Action::Measure(sample) => {
                self.options.observer.as_ref().map_or((), |observe| observe(sample))
            }
        }
    }
}

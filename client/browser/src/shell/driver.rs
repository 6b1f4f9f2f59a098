//! Feeds one player's session its events, and executes its actions.

use std::{
    cell::{Cell, RefCell},
    collections::VecDeque,
    rc::Rc,
    task::Waker,
    time::Duration,
};

use prost::Message;
use rand::{SeedableRng, rngs::SmallRng};
use wasm_bindgen_futures::spawn_local;
use waystone_proto::{
    limits::{INPUT_WINDOW, TICK, TICKS_PER_SECOND},
    v1::{ToZone, ZoneAddress},
};
use waystone_session::{
    Ending, Notice, Sample, Session,
    machine::{Action, Event, LinkId},
    shell::{LOG_OUT_DEADLINE, MAX_UNREAD_NOTICES},
};
use web_time::Instant;

use super::{Gateway, Login, Options, connection::Connection, js::sleep};

/// In ticks, which do not pass while the page is busy. Chromium holds a handshake back for longer
/// after each that has failed, so each failure doubles this, up to what the session allows.
const HANDSHAKE_TICKS: u32 = 3 * TICKS_PER_SECOND;
const LONGEST_HANDSHAKE_TICKS: u32 = 12 * TICKS_PER_SECOND;

pub(super) struct Driver {
    pub(super) gateway: Gateway,
    pub(super) login: Login,
    options: Options,
    pub(super) session: RefCell<Session>,
    /// The connection in play, and perhaps one opened in advance for a gate. Each has the tick by
    /// which it must be open.
    connections: RefCell<Vec<(Rc<Connection>, u32)>>,
    handshake_ticks: Cell<u32>,
    ticks: Cell<u32>,
    /// `None` once the session has ended, or its player has been dropped.
    next_tick: Cell<Option<Instant>>,
    pub(super) notices: RefCell<VecDeque<Notice>>,
    pub(super) reader: Cell<Option<Waker>>,
    /// Set when the last notice has been queued.
    pub(super) ending: RefCell<Option<Ending>>,
}

impl Driver {
    pub(super) fn new(gateway: Gateway, login: Login, world: &str, options: Options) -> Self {
        // It is used only to spread out retries.
        let rng = SmallRng::seed_from_u64(js_sys::Math::random().to_bits());
        let mut session = Session::new(world.to_owned(), rng, Instant::now());
        session.set_ignored(login.ignored.clone());
        Self {
            gateway,
            login,
            options,
            session: session.into(),
            connections: RefCell::default(),
            handshake_ticks: HANDSHAKE_TICKS.into(),
            ticks: Cell::default(),
            next_tick: Some(Instant::now()).into(),
            notices: RefCell::default(),
            reader: Cell::default(),
            ending: RefCell::default(),
        }
    }

    /// Returns the time until the next, unless there will be none.
    pub(super) fn run_due_ticks(self: &Rc<Self>) -> Option<Duration> {
        let now = Instant::now();
        while let Some(due) = self.next_tick.get().filter(|due| *due <= now) {
            self.next_tick.set(Some(due + TICK));
            // A zone lets a late client catch up only so many steps, and the rest are skipped.
            let missed = ((now - due).as_millis() / TICK.as_millis()) as u32;
            match missed.saturating_sub(INPUT_WINDOW as u32 - 1) {
                0 => self.tick(due),
                skipped => self.next_tick.set(Some(due + TICK * skipped)),
            }
        }
        Some(self.next_tick.get()? - now)
    }

    pub(super) fn run<T>(self: &Rc<Self>, work: impl FnOnce(&mut Session) -> T) -> T {
        let mut session = self.session.borrow_mut();
        let result = work(&mut session);
        while let Some(action) = session.poll_action() {
            if matches!(action, Action::Notify(Notice::Arrived { .. })) && !self.options.says_ready
            {
                session.ready();
            }
            self.execute(action);
        }
        result
    }

    pub(super) fn stop(&self) {
        self.next_tick.set(None);
        self.connections.take().iter().for_each(|(connection, _)| connection.hang_up());
    }

    fn tick(self: &Rc<Self>, due: Instant) {
        self.observe(Sample::Lateness(due.elapsed()));
        let ticks = self.ticks.get() + 1;
        self.ticks.set(ticks);
        let overdue = self.connections.borrow().iter().find_map(|(connection, deadline)| {
            (ticks >= *deadline && !connection.is_open())
                .then(|| Event::Lost(connection.link, connection.unreachable()))
        });
        if let Some(lost) = overdue {
            self.handshake_ticks.update(|ticks| (2 * ticks).min(LONGEST_HANDSHAKE_TICKS));
            self.handle(lost);
        }
        self.run(|session| session.tick(due));
    }

    fn handle(self: &Rc<Self>, event: Event) {
        match event {
            _ if self.next_tick.get().is_none() => return,
            Event::Lost(link, _) => self.hang_up(link),
            Event::Linked(..) => self.handshake_ticks.set(HANDSHAKE_TICKS),
            _ => {}
        }
        self.run(|session| session.handle(event, Instant::now()));
    }

    fn execute(self: &Rc<Self>, action: Action) {
        match action {
            Action::Route(wanted) => {
                let this = self.clone();
                spawn_local(async move {
                    this.handle(Event::Routed(this.gateway.route(&this.login, wanted).await));
                });
            }
            Action::Dial(link, to) => self.dial(link, to),
            Action::Send(link, message) => {
                self.on_connection(link, |it| it.send(&ToZone { message: Some(message) }));
            }
            Action::Inputs(link, inputs) => {
                self.on_connection(link, |it| it.send_datagram(&inputs.encode_to_vec()));
            }
            Action::HangUp(link) => self.hang_up(link),
            Action::Notify(Notice::Closed(ending)) => self.close(ending),
            Action::Notify(notice) => self.notify(notice),
            Action::Measure(sample) => self.observe(sample),
        }
    }

    fn dial(self: &Rc<Self>, link: LinkId, to: ZoneAddress) {
        let driver = Rc::downgrade(self);
        let listen = move |event, bytes| {
            if let Some(driver) = driver.upgrade() {
                driver.observe(Sample::Bytes(bytes as u64));
                driver.handle(event);
            }
        };
        let deadline = self.ticks.get() + self.handshake_ticks.get();
        self.connections.borrow_mut().push((Connection::dial(link, to, Rc::new(listen)), deadline));
    }

    fn hang_up(&self, link: LinkId) {
        self.on_connection(link, Connection::hang_up);
        self.connections.borrow_mut().retain(|(connection, _)| connection.link != link);
    }

    fn on_connection(&self, link: LinkId, work: impl FnOnce(&Connection)) {
        if let Some((connection, _)) =
            self.connections.borrow().iter().find(|(it, _)| it.link == link)
        {
            work(connection);
        }
    }

    /// The last notice waits for the gateway, because its reader may then leave the page.
    fn close(self: &Rc<Self>, ending: Ending) {
        self.stop();
        // After any other ending the login is still good for another world or another try.
        if let Ending::Failed(_) = ending {
            return self.end(ending);
        }
        let (this, copy) = (self.clone(), ending.clone());
        spawn_local(async move {
            this.gateway.log_out(this.login.clone()).await.ok();
            this.end(copy);
        });
        let this = self.clone();
        spawn_local(async move {
            sleep(LOG_OUT_DEADLINE).await;
            this.end(ending);
        });
    }

    fn end(&self, ending: Ending) {
        if self.ending.replace(Some(ending.clone())).is_none() {
            self.notify(Notice::Closed(ending));
        }
    }

    /// Nobody reads a hidden tab's notices, so the oldest make room.
    fn notify(&self, notice: Notice) {
        let mut notices = self.notices.borrow_mut();
        if notices.len() == MAX_UNREAD_NOTICES {
            notices.pop_front();
        }
        notices.push_back(notice);
        self.reader.take().into_iter().for_each(Waker::wake);
    }

    fn observe(&self, sample: Sample) {
        if let Some(observe) = &self.options.observer {
            observe(sample);
        }
    }
}

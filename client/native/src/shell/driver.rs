//! Drives one player's session in an event loop: feeds it events, and executes its actions.

use std::{
    sync::atomic::{AtomicU64, Ordering},
    time::Instant,
};

use prost::Message;
use tokio::{sync::mpsc, task::AbortHandle, time::timeout};
use waystone_proto::v1::ToZone;
use waystone_session::{
    Ending, Notice, Sample, Session,
    machine::{Action, Event, LinkId},
    shell::{LOG_OUT_DEADLINE, Observer},
};

use super::{
    Account,
    connection::{Connection, Outcome, Transport},
    sockets::SocketId,
};

const COUNT_BYTES_EVERY_TICKS: u32 = 10;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct DriverId(u64);

pub(super) struct Driver {
    pub(super) id: DriverId,
    account: Account,
    observer: Option<Observer>,
    says_ready: bool,
    notices: mpsc::Sender<Notice>,
    /// The connection in play, and perhaps one opened in advance for a gate.
    connections: Vec<Connection>,
    routing: Option<AbortHandle>,
    newest_socket: SocketId,
    /// The fault being recovered from may lie with this socket or an older one, so new connections
    /// avoid them.
    suspect_socket: SocketId,
    ticks: u32,
    pub(super) ending: Option<Ending>,
}

impl Driver {
    pub(super) fn new(
        account: Account,
        observer: Option<Observer>,
        says_ready: bool,
        notices: mpsc::Sender<Notice>,
    ) -> Self {
        static MADE: AtomicU64 = AtomicU64::new(0);
        Self {
            id: DriverId(MADE.fetch_add(1, Ordering::Relaxed)),
            account,
            observer,
            says_ready,
            notices,
            connections: Vec::new(),
            routing: None,
            newest_socket: SocketId::default(),
            suspect_socket: SocketId::default(),
            ticks: 0,
            ending: None,
        }
    }

    /// The session is given the time at which the tick was due, so that a load test's figures
    /// include any lateness here.
    pub(super) fn tick(&mut self, due: Instant, all_read_at: Instant, transport: &mut Transport) {
        let now = Instant::now();
        self.observe(Sample::Lateness(now - due.min(all_read_at)));
        self.ticks += 1;
        if self.ticks.is_multiple_of(COUNT_BYTES_EVERY_TICKS) {
            let bytes =
                self.connections.iter_mut().map(|connection| connection.new_bytes(transport)).sum();
            self.observe(Sample::Bytes(bytes));
            let packets = self
                .connections
                .iter_mut()
                .map(|connection| connection.new_packets(transport))
                .sum();
            self.observe(Sample::Packets(packets));
        }
        if let Some(lost) = self.connections.iter().find_map(|connection| connection.overdue(now)) {
            self.handle(lost, transport);
        }
        self.run(transport, |session| session.tick(due));
    }

    pub(super) fn wake(&mut self, transport: &mut Transport) {
        self.account.shared.is_wake_pending.store(false, Ordering::Relaxed);
        self.run(transport, |_| {});
    }

    /// Runs `handler` on the connection, unless it has been closed.
    pub(super) fn on_connection(
        &mut self,
        link: LinkId,
        transport: &mut Transport,
        handler: impl FnOnce(&mut Connection, &mut Transport) -> Option<Event>,
    ) {
        if let Some(event) =
            self.connection(link).and_then(|connection| handler(connection, transport))
        {
            self.handle(event, transport);
        }
    }

    pub(super) fn handle(&mut self, event: Event, transport: &mut Transport) {
        if let Event::Lost(link, _) = event {
            self.hang_up(link, transport);
        }
        self.run(transport, |session| session.handle(event, Instant::now()));
    }

    pub(super) fn close(mut self, transport: &mut Transport) {
        // A routing call left running might reserve a seat that nobody takes.
        self.routing.iter().for_each(AbortHandle::abort);
        while let Some(link) = self.connections.last().map(|connection| connection.link) {
            self.hang_up(link, transport);
        }
        let Self { ending: Some(ending), account, notices, .. } = self else { return };
        tokio::spawn(async move {
            // After any other ending the login is still good for another world or another try.
            if let Ending::LoggedOut | Ending::Replaced = ending {
                timeout(LOG_OUT_DEADLINE, account.gateway.log_out(account.login)).await.ok();
            }
            notices.try_send(Notice::Closed(ending)).ok();
        });
    }

    fn run(&mut self, transport: &mut Transport, work: impl FnOnce(&mut Session)) {
        let shared = self.account.shared.clone();
        let mut session = shared.session();
        work(&mut session);
        while let Some(action) = session.poll_action() {
            if matches!(action, Action::Notify(Notice::Arrived { .. })) && !self.says_ready {
                session.ready();
            }
            self.execute(action, transport);
        }
    }

    fn execute(&mut self, action: Action, transport: &mut Transport) {
        match action {
            Action::Route(wanted) => {
                self.suspect_socket = self.newest_socket;
                let Account { gateway, login, .. } = self.account.clone();
                self.routing = Some(transport.spawn(self.id, async move {
                    Outcome::Event(Event::Routed(gateway.route(&login, wanted).await))
                }));
            }
            Action::Dial(link, to) => self.connections.push(Connection::dial(
                self.id,
                link,
                to,
                self.suspect_socket,
                transport,
            )),
            Action::Send(link, message) => {
                if let Some(connection) = self.connection(link) {
                    connection.send(&ToZone { message: Some(message) }, transport);
                }
            }
            Action::Inputs(link, inputs) => {
                if let Some(connection) = self.connection(link) {
                    connection.send_datagram(inputs.encode_to_vec(), transport);
                }
            }
            Action::HangUp(link) => self.hang_up(link, transport),
            // This notice is sent last, from `close`, because its receiver will drop the player.
            Action::Notify(Notice::Closed(ending)) => self.ending = Some(ending),
            Action::Notify(notice) => drop(self.notices.try_send(notice)),
            Action::Measure(sample) => self.observe(sample),
        }
    }

    fn hang_up(&mut self, link: LinkId, transport: &mut Transport) {
        let Some(index) = self.connections.iter().position(|connection| connection.link == link)
        else {
            return;
        };
        let mut connection = self.connections.swap_remove(index);
        self.observe(Sample::Bytes(connection.new_bytes(transport)));
        self.observe(Sample::Packets(connection.new_packets(transport)));
        self.newest_socket = self.newest_socket.max(connection.socket());
        connection.hang_up(transport);
    }

    fn connection(&mut self, link: LinkId) -> Option<&mut Connection> {
        self.connections.iter_mut().find(|connection| connection.link == link)
    }

    fn observe(&self, sample: Sample) {
        if let Some(observe) = &self.observer {
            observe(sample);
        }
    }
}

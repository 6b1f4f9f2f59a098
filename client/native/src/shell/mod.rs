//! Runs a [`Session`] against real sockets and a real clock.

mod connection;
mod driver;
mod event_loop;
mod lands;
mod sockets;

use std::{
    sync::{
        Arc, Mutex, MutexGuard, PoisonError,
        atomic::{AtomicBool, Ordering},
    },
    time::Instant,
};

use driver::{Driver, DriverId};
use event_loop::Command;
pub use event_loop::EventLoop;
use tokio::sync::mpsc;
use waystone_session::{
    Ending, GatewayError, Notice, Session,
    shell::{MAX_UNREAD_NOTICES, Observer},
};

use crate::{Gateway, Login};

#[derive(Default)]
pub struct Options {
    pub observer: Option<Observer>,
    /// If set, the caller calls [`Session::ready`] when it shows each land. Otherwise that is done
    /// on arrival.
    pub says_ready: bool,
    /// An event loop to share with other players. With `None`, the player gets a new one.
    pub event_loop: Option<EventLoop>,
}

struct Shared {
    session: Mutex<Session>,
    /// A [`Command::Wake`] for this session is already queued.
    is_wake_pending: AtomicBool,
}

impl Shared {
    fn session(&self) -> MutexGuard<'_, Session> {
        self.session.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The gateway calls that a player can make while in play. It can be moved to another task.
#[derive(Clone)]
pub struct Account {
    gateway: Gateway,
    login: Login,
    shared: Arc<Shared>,
}

impl Account {
    pub fn name(&self) -> &str {
        &self.login.name
    }

    pub async fn change_password(&self, old: &str, new: &str) -> Result<(), GatewayError> {
        self.gateway.change_password(&self.login, old, new).await
    }

    /// The setting is stored with the account, so it applies in every world and every client.
    pub async fn set_ignored(&self, name: &str, ignored: bool) -> Result<(), GatewayError> {
        let names = self.gateway.ignore(&self.login, name, !ignored).await?;
        self.shared.session().set_ignored(names);
        Ok(())
    }
}

/// A character in play. Dropping it disconnects without logging out.
pub struct Player {
    pub account: Account,
    notices: mpsc::Receiver<Notice>,
    id: DriverId,
    event_loop: EventLoop,
}

impl Player {
    /// Needs a Tokio runtime. The first notice says whether the player got in.
    pub fn enter(gateway: Gateway, login: Login, world: &str, options: Options) -> Self {
        let mut session = Session::new(world.to_owned(), rand::make_rng(), Instant::now());
        session.set_ignored(login.ignored.clone());
        let shared = Arc::new(Shared {
            session: Mutex::new(session),
            is_wake_pending: AtomicBool::new(false),
        });
        let (notify, notices) = mpsc::channel(MAX_UNREAD_NOTICES);
        let account = Account { gateway, login, shared };
        let Options { observer, says_ready, event_loop } = options;
        let event_loop = event_loop.unwrap_or_else(EventLoop::start);
        let driver = Driver::new(account.clone(), observer, says_ready, notify);
        let id = driver.id;
        event_loop.send(Command::Add(Box::new(driver)));
        Self { account, notices, id, event_loop }
    }

    /// The session is locked while `work` runs, so keep it short.
    pub fn with<T>(&self, work: impl FnOnce(&mut Session) -> T) -> T {
        let shared = &self.account.shared;
        let mut session = shared.session();
        session.set_time(Instant::now());
        let result = work(&mut session);
        if session.has_actions() && !shared.is_wake_pending.swap(true, Ordering::Relaxed) {
            self.event_loop.send(Command::Wake(self.id));
        }
        result
    }

    /// Once the session has ended, always [`Notice::Closed`].
    pub async fn notice(&mut self) -> Notice {
        self.notices.recv().await.unwrap_or_else(|| {
            let ending = self.account.shared.session().ending().cloned();
            Notice::Closed(ending.unwrap_or_else(|| Ending::Failed("the client failed".to_owned())))
        })
    }

    pub fn waiting_notice(&mut self) -> Option<Notice> {
        self.notices.try_recv().ok()
    }

    /// Returns when the zone has saved the character, or the logout has timed out.
    pub async fn log_out(mut self) {
        self.with(|session| session.log_out(Instant::now()));
        while self.notices.recv().await.is_some() {}
    }
}

impl Drop for Player {
    fn drop(&mut self) {
        self.event_loop.send(Command::Remove(self.id));
    }
}

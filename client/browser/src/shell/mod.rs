//! Runs a [`Session`] on the page's own thread. It goes on whether or not frames are drawn.

mod clock;
mod connection;
mod driver;
mod gateway;
mod js;

use std::{future::poll_fn, rc::Rc, task::Poll};

use driver::Driver;
pub use gateway::Gateway;
pub use js::has_webtransport;
pub use waystone_session::shell::{Login, Observer};
use waystone_session::{GatewayError, Notice, Session};
use web_time::Instant;

#[derive(Default)]
pub struct Options {
    pub observer: Option<Observer>,
    /// If set, the caller calls [`Session::ready`] when it shows each land. Otherwise that is done
    /// on arrival.
    pub says_ready: bool,
}

/// The gateway calls that a player can make while in play.
#[derive(Clone)]
pub struct Account(Rc<Driver>);

impl Account {
    pub fn name(&self) -> &str {
        &self.0.login.name
    }

    pub async fn change_password(&self, old: &str, new: &str) -> Result<(), GatewayError> {
        self.0.gateway.change_password(&self.0.login, old, new).await
    }

    /// The setting is stored with the account, so it applies in every world and every client.
    pub async fn set_ignored(&self, name: &str, ignored: bool) -> Result<(), GatewayError> {
        let names = self.0.gateway.ignore(&self.0.login, name, !ignored).await?;
        self.0.session.borrow_mut().set_ignored(names);
        Ok(())
    }
}

/// A character in play. Dropping it disconnects without logging out.
pub struct Player {
    pub account: Account,
}

impl Player {
    /// The first notice says whether the player got in.
    pub fn enter(gateway: Gateway, login: Login, world: &str, options: Options) -> Self {
        let driver = Rc::new(Driver::new(gateway, login, world, options));
        clock::start(&driver);
        Self { account: Account(driver) }
    }

    /// `work` must not call this again.
    pub fn with<T>(&self, work: impl FnOnce(&mut Session) -> T) -> T {
        self.account.0.run(|session| {
            session.set_time(Instant::now());
            work(session)
        })
    }

    /// Once the session has ended, always [`Notice::Closed`].
    pub async fn notice(&mut self) -> Notice {
        poll_fn(|context| {
            self.account.0.reader.set(Some(context.waker().clone()));
            let notice = self.waiting_notice();
            let ending = || self.account.0.ending.borrow().clone().map(Notice::Closed);
            notice.or_else(ending).map_or(Poll::Pending, Poll::Ready)
        })
        .await
    }

    pub fn waiting_notice(&mut self) -> Option<Notice> {
        self.account.0.notices.borrow_mut().pop_front()
    }

    /// Returns when the zone has saved the character, or the logout has timed out.
    pub async fn log_out(mut self) {
        self.with(|session| session.log_out(Instant::now()));
        while !matches!(self.notice().await, Notice::Closed(_)) {}
    }
}

impl Drop for Player {
    fn drop(&mut self) {
        self.account.0.stop();
    }
}

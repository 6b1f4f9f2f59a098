//! The commands that get a player into the game, and out.

use std::time::Duration;

use serde_json::json;
use waystone_native::{Options, Player};
use waystone_proto::v1::Registration;
use waystone_session::{Notice, Session};

use crate::{
    Console,
    output::{Answer, Report, text},
    views,
};

const LOGIN_DEADLINE: Duration = Duration::from_secs(30);

impl Console {
    pub(crate) async fn register(&self, name: &str, password: &str, code: &str) -> Answer {
        // Where none is wanted, a third word is more likely the rest of a password.
        if !code.is_empty()
            && !code.contains('-')
            && self.gateway.lobby().await.map_err(text)?.registration() == Registration::Open
        {
            return Err(
                "this server wants no code; put a password that has spaces in double quotes"
                    .to_owned(),
            );
        }
        let login = self.gateway.register_with(name, password, code).await.map_err(text)?;
        let report = Report::new(
            format!("Registered {}. Now log in.", login.name),
            json!({ "name": login.name }),
        );
        self.gateway.log_out(login).await.ok();
        Ok(report)
    }

    pub(crate) async fn login(
        &mut self,
        name: &str,
        password: &str,
        world: Option<String>,
    ) -> Answer {
        let login = self.gateway.log_in(name, password).await.map_err(text)?;
        let world = match world {
            Some(world) => world,
            None => self.only_world().await?,
        };
        if let Some(player) = self.player.take() {
            player.log_out().await;
        }
        self.player = Some(Player::enter(self.gateway.clone(), login, &world, Options::default()));
        self.until_in_play().await
    }

    pub(crate) async fn home(&mut self) -> Answer {
        if self.player()?.with(|session| session.is_playing()) {
            return Err("you are in play; `home` is for when your land is down or full".to_owned());
        }
        self.player()?.with(Session::go_home);
        self.until_in_play().await
    }

    pub(crate) async fn logout(&mut self) -> Answer {
        self.player()?;
        if let Some(player) = self.player.take() {
            player.log_out().await;
        }
        Ok(Report::new("Logged out.", json!({})))
    }

    async fn only_world(&self) -> Result<String, String> {
        match &self.gateway.worlds().await.map_err(text)?[..] {
            [only] => Ok(only.name.clone()),
            worlds => Err(format!("name a world after the password. {}", views::worlds(worlds))),
        }
    }

    async fn until_in_play(&mut self) -> Answer {
        let mut last_reason = "no zone answered".to_owned();
        let outcome = self.until(LOGIN_DEADLINE, |notice| match notice {
            Notice::Arrived { .. } => Some(Ok(())),
            Notice::Reconnecting(trouble) if trouble.may_go_home => Some(Err(format!(
                "{}; still trying, or `home` takes you to the first land",
                trouble.reason
            ))),
            Notice::Reconnecting(trouble) if trouble.is_shut_out => {
                Some(Err(format!("{}; still trying", trouble.reason)))
            }
            Notice::Reconnecting(trouble) => {
                last_reason.clone_from(&trouble.reason);
                None
            }
            _ => None,
        });
        outcome.await.unwrap_or_else(|| Err(format!("{last_reason}; still trying")))?;
        self.view(views::status)
    }
}

//! The game as text: for people without a GPU or who play by screen reader, and for scripts.

mod command;
mod dungeon;
mod economy;
mod fighting;
mod groups;
mod inventory;
mod login;
mod looks;
mod map;
mod moving;
mod output;
mod quests;
mod stdin;
mod talking;
mod things;
mod trading;
mod views;
mod waiting;

use std::io::{self, IsTerminal};

use tokio::sync::mpsc;
use tokio_util::sync::CancellationToken;
use waystone_game::objects::Destination;
use waystone_native::{Gateway, Player};
use waystone_session::{Ask, Notice, Scene, SteerError};

use command::Command;
use output::{Answer, Output, text};

struct Console {
    gateway: Gateway,
    player: Option<Player>,
    output: Output,
    /// The revision of the trade as it was last printed, which is all that `agree` agrees to.
    trade_shown: Option<u32>,
}

/// Runs until the input ends, `quit` is typed or `stop` fires. It logs out before it returns.
pub async fn run(gateway: Gateway, json: bool, stop: CancellationToken) -> io::Result<()> {
    if !json && io::stdin().is_terminal() {
        eprintln!("Waystone. Type `help` for the commands.");
    }
    let mut console = Console { gateway, player: None, output: Output { json }, trade_shown: None };
    let result = stop.run_until_cancelled(console.read_commands(stdin::lines())).await;
    if let Some(player) = console.player {
        player.log_out().await;
    }
    result.unwrap_or(Ok(()))
}

impl Console {
    async fn read_commands(
        &mut self,
        mut lines: mpsc::Receiver<Result<String, String>>,
    ) -> io::Result<()> {
        loop {
            let line = tokio::select! {
                biased;
                notice = next_notice(&mut self.player) => {
                    self.announce(&notice)?;
                    continue;
                }
                line = lines.recv() => line,
            };
            let answer = match line.map(|line| Command::parse(&line?)) {
                None | Some(Ok(Some(Command::Quit))) => return Ok(()),
                Some(Ok(None)) => continue,
                Some(Ok(Some(command))) => self.execute(command).await,
                Some(Err(error)) => Err(error),
            };
            self.output.answer(answer)?;
        }
    }

    async fn execute(&mut self, command: Command) -> Answer {
        match command {
            Command::Register { name, password, code } => {
                self.register(&name, &password, &code).await
            }
            Command::Worlds => Ok(views::lobby(&self.gateway.lobby().await.map_err(text)?)),
            Command::Login { name, password, world } => self.login(&name, &password, world).await,
            Command::Home => self.home().await,
            Command::Logout => self.logout().await,
            Command::Status => self.view(views::status),
            Command::Look => self.look().await,
            Command::Looks(None) => self.view(looks::own),
            Command::Looks(Some(name)) => self.view(|scene| looks::of(scene, &name))?,
            Command::ChooseLooks(changes) => self.choose_looks(changes).await,
            Command::Goto(to) => self.goto(to).await,
            Command::Gate(land) => self.gate(&land).await,
            Command::Attack(time) => self.attack(time).await,
            Command::Target(id) => self.target(&id),
            Command::Skills => self.view(fighting::skills),
            Command::Learn(skill) => self.learn(&skill).await,
            Command::Cast(words) => self.cast(&words).await,
            Command::Bar(slot, skill) => self.set_bar(slot, &skill).await,
            Command::Dodge(towards) => self.dodge(towards).await,
            Command::Duel(name) => self.duel(Ask::Duel(name)).await,
            Command::Yield => self.duel(Ask::YieldDuel).await,
            Command::Chop => self.chop().await,
            Command::Pull(door) => self.pull(&door).await,
            Command::Bag => self.view(things::bag),
            Command::Take(object, count) => self.take(&object, count).await,
            Command::Drop(object, count) => {
                self.move_object(&object, count, Destination::Ground).await
            }
            Command::Put(object, container, count) => self.put(&object, &container, count).await,
            Command::Equip(object) => self.equip(&object).await,
            Command::Unequip(slot) => self.unequip(slot).await,
            Command::Use(object) => self.use_object(&object).await,
            Command::Quest(command) => self.quest(command).await,
            Command::Economy(command) => self.economy(command).await,
            Command::Trade(command) => self.trade(command).await,
            Command::Chat(command) => self.chat(command).await,
            Command::Talk(line) => self.talk(&line).await,
            Command::Password { old, new } => self.change_password(&old, &new).await,
            Command::Wait(time) => self.wait(time).await,
            Command::Help | Command::Quit => Ok(views::help()),
        }
    }

    fn view<T>(&self, view: impl FnOnce(&Scene) -> T) -> Result<T, String> {
        self.player()?
            .with(|session| session.scene().map(view).ok_or(SteerError::NotPlaying))
            .map_err(text)
    }

    fn player(&self) -> Result<&Player, String> {
        self.player.as_ref().ok_or_else(|| "you are not logged in".to_owned())
    }

    fn announce(&mut self, notice: &Notice) -> io::Result<()> {
        if let Notice::Closed(_) = notice {
            self.player = None;
        }
        if let Notice::Trade(trade) = notice
            && let Ok(event) = self.view(|scene| trading::report(scene, trade))
        {
            self.trade_shown = Some(trade.revision);
            return self.output.event("trade", event);
        }
        views::event(notice).map_or(Ok(()), |(name, event)| self.output.event(name, event))
    }
}

async fn next_notice(player: &mut Option<Player>) -> Notice {
    match player {
        Some(player) => player.notice().await,
        None => std::future::pending().await,
    }
}

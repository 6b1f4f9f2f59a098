//! One child process, kept running.
//!
//! Its standard input is a pipe from us, and it stops when that closes. So it stops in the same
//! careful way whether we ask it to or are killed, on every platform.

use std::{
    env, fmt, io,
    path::PathBuf,
    process::{ExitStatus, Stdio},
    time::{Duration, Instant},
};

use tokio::{
    io::{AsyncBufReadExt, BufReader},
    process::{self, Command},
    sync::watch,
    time::{sleep, timeout},
};
use tokio_util::sync::CancellationToken;

use crate::{LocalError, folder::Variables};

const FIRST_PAUSE: Duration = Duration::from_millis(250);
const LONGEST_PAUSE: Duration = Duration::from_secs(10);
/// Longer than a zone takes to give up on its database.
const STOP_DEADLINE: Duration = Duration::from_secs(15);

#[derive(Clone)]
pub(crate) enum Role {
    Gateway { port: u16, certificate: PathBuf, key: PathBuf },
    Zone { world: String, land: String },
    Standby { world: String },
}

impl fmt::Display for Role {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Gateway { .. } => f.write_str("gateway"),
            Self::Zone { world, land } => write!(f, "zone of {land} in {world}"),
            Self::Standby { world } => write!(f, "standby of {world}"),
        }
    }
}

pub(crate) enum ChildState {
    Starting,
    Running {
        pid: u32,
    },
    /// A gateway has printed this address.
    Listening(String),
    Ended,
}

pub(crate) struct Child {
    pub(crate) role: Role,
    pub(crate) variables: Variables,
    pub(crate) restart: bool,
    pub(crate) state: watch::Sender<ChildState>,
}

impl Child {
    pub(crate) async fn supervise(mut self, stop: CancellationToken) -> Result<(), LocalError> {
        let mut pause = FIRST_PAUSE;
        loop {
            let started = Instant::now();
            let ended = self.run_once(&stop).await;
            self.state.send_replace(ChildState::Ended);
            if stop.is_cancelled() {
                let clean = ended.is_ok_and(|status| status.success());
                return if clean {
                    Ok(())
                } else {
                    Err(LocalError::Unclean(self.role.to_string()))
                };
            }
            let how = ended.map_or_else(|error| error.to_string(), |status| status.to_string());
            let next = if self.restart { "starting it again" } else { "leaving it down" };
            tracing::warn!("the {} ended ({how}); {next}", self.role);

            pause = if started.elapsed() > LONGEST_PAUSE {
                FIRST_PAUSE
            } else {
                (pause * 2).min(LONGEST_PAUSE)
            };
            if !self.restart || stop.run_until_cancelled(sleep(pause)).await.is_none() {
                return Ok(());
            }
        }
    }

    async fn run_once(&mut self, stop: &CancellationToken) -> io::Result<ExitStatus> {
        let mut process = self.command()?.spawn()?;
        let lifeline = process.stdin.take();
        self.state.send_replace(ChildState::Running { pid: process.id().unwrap_or_default() });
        if let Some(ended) = stop.run_until_cancelled(self.watch(&mut process)).await {
            return ended;
        }
        drop(lifeline);
        if timeout(STOP_DEADLINE, process.wait()).await.is_err() {
            process.kill().await?;
        }
        process.wait().await
    }

    async fn watch(&mut self, process: &mut process::Child) -> io::Result<ExitStatus> {
        if let Role::Gateway { port, .. } = &mut self.role
            && let Some(output) = &mut process.stdout
            && let Some(address) = BufReader::new(output).lines().next_line().await?
        {
            // Clients have this address now, so a restart must come back on the same port.
            *port = port_of(&address).unwrap_or(*port);
            self.state.send_replace(ChildState::Listening(address));
        }
        process.wait().await
    }

    fn command(&self) -> io::Result<Command> {
        let mut command = Command::new(env::current_exe()?);
        match &self.role {
            Role::Gateway { port, certificate, key } => {
                command.args(["gateway", "--port", &port.to_string(), "--loopback-too"]);
                command.arg("--tls-cert").arg(certificate).arg("--tls-key").arg(key)
            }
            Role::Zone { world, land } => command.args(["zone", "--world", world, "--land", land]),
            Role::Standby { world } => command.args(["zone", "--world", world, "--standby"]),
        };
        // Our own settings, such as the port, mean something else to a child.
        for (name, _) in
            env::vars_os().filter(|(name, _)| name.to_string_lossy().starts_with("WAYSTONE_"))
        {
            command.env_remove(name);
        }
        command.arg("--supervised").envs(self.variables.iter().cloned());
        command.stdin(Stdio::piped()).stdout(Stdio::piped());
        // Ctrl-C then reaches us alone, and we stop the children in order.
        #[cfg(unix)]
        command.process_group(0);
        Ok(command)
    }
}

pub(crate) fn port_of(address: &str) -> Option<u16> {
    address.split('#').next()?.rsplit(':').next()?.parse().ok()
}

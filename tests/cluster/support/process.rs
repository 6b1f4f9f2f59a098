//! Processes that a test starts, and that end with it.

use std::{
    env,
    ffi::OsStr,
    fs,
    io::Read,
    process::{Child, Command, ExitStatus, Stdio},
};

use rustix::process::{Pid, Signal, kill_process};
use tempfile::NamedTempFile;

use super::{eventually, until};

/// The binary, untouched by the developer's own settings, display or cluster. `TESTED_BINARY` names
/// another build of it, such as a release.
pub(crate) fn waystone(arguments: &[&str]) -> Command {
    let binary = env::var_os("TESTED_BINARY").unwrap_or(env!("CARGO_BIN_EXE_waystone").into());
    waystone_at(binary, arguments)
}

pub(crate) fn waystone_at(binary: impl AsRef<OsStr>, arguments: &[&str]) -> Command {
    let mut command = Command::new(binary);
    for (name, _) in
        env::vars().filter(|(name, _)| name.starts_with("WAYSTONE_") || name.starts_with("OTEL_"))
    {
        command.env_remove(name);
    }
    command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").env_remove("XDG_DATA_HOME");
    command.env("HOME", env!("CARGO_TARGET_TMPDIR")).args(arguments);
    command
}

#[derive(Debug)]
pub(crate) struct Ran {
    pub(crate) status: i32,
    pub(crate) out: String,
    pub(crate) err: String,
}

impl Ran {
    #[track_caller]
    pub(crate) fn succeeded(self) -> String {
        assert_eq!(self.status, 0, "{}\n{}", self.out, self.err);
        self.out
    }

    /// One line, that says `cause`.
    #[track_caller]
    pub(crate) fn failed(&self, status: i32, cause: &str) {
        assert!(
            self.status == status && self.err.contains(cause) && self.err.lines().count() == 1,
            "{self:?}"
        );
    }
}

pub(crate) fn run(command: &mut Command) -> Ran {
    let mut out = tempfile::NamedTempFile::new().unwrap();
    let mut process = Process::start(command.stdin(Stdio::null()).stdout(out.reopen().unwrap()));
    let status = process.wait().code().unwrap_or(-1);
    let mut ran = Ran { status, out: String::new(), err: process.log() };
    out.read_to_string(&mut ran.out).unwrap();
    ran
}

pub(crate) fn signal(pid: u32, signal: Signal) {
    kill_process(Pid::from_raw(pid as i32).unwrap(), signal).unwrap();
}

/// One that has ended and awaits its reaper is not.
pub(crate) fn is_running(pid: u32) -> bool {
    match fs::read_to_string(format!("/proc/{pid}/stat")) {
        Ok(stat) => !stat.contains(") Z "),
        Err(_) => rustix::process::test_kill_process(Pid::from_raw(pid as i32).unwrap()).is_ok(),
    }
}

pub(crate) struct Process {
    pub(crate) child: Child,
    pub(crate) parting_signal: Signal,
    name: String,
    log: NamedTempFile,
}

impl Process {
    pub(crate) fn start(command: &mut Command) -> Self {
        let log = NamedTempFile::new().unwrap();
        let appending = fs::OpenOptions::new().append(true).open(log.path()).unwrap();
        let child = command.stderr(appending).spawn().unwrap();
        let name = format!("{:?} {:?}", command.get_program(), command.get_args().next());
        Self { child, parting_signal: Signal::KILL, name, log }
    }

    pub(crate) fn log(&self) -> String {
        fs::read_to_string(self.log.path()).unwrap()
    }

    #[track_caller]
    pub(crate) fn wait_for_log(&self, words: &str) {
        until(&format!("the log says {words:?}"), || {
            let (was_running, says) = (is_running(self.child.id()), self.log().contains(words));
            assert!(was_running || says, "it ended without saying {words:?}");
            says
        });
    }

    pub(crate) fn has_ended(&mut self) -> bool {
        self.child.try_wait().unwrap().is_some()
    }

    #[track_caller]
    pub(crate) fn wait(&mut self) -> ExitStatus {
        eventually("a process ends", || self.child.try_wait().unwrap())
    }

    pub(crate) fn end_with(&mut self, with: Signal) -> ExitStatus {
        if !self.has_ended() {
            signal(self.child.id(), with);
        }
        self.child.wait().unwrap()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.end_with(self.parting_signal);
        if std::thread::panicking() {
            eprintln!("---- {} said:\n{}", self.name, self.log());
        }
    }
}

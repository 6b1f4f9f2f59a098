//! A player, by way of `waystone console --json`.

use std::{
    io::{BufRead, BufReader, Write},
    process::{Command, Stdio},
    sync::mpsc,
    time::Instant,
};

use serde_json::Value;

use super::{PATIENCE, Process};

pub(crate) const PASSWORD: &str = "correct-horse";

pub(crate) struct Console {
    process: Process,
    lines: mpsc::Receiver<Value>,
    /// Those that no call to [`Self::event`] has taken.
    pub(crate) events: Vec<Value>,
}

impl Console {
    pub(crate) fn start(mut command: Command) -> Self {
        let mut process = Process::start(command.stdin(Stdio::piped()).stdout(Stdio::piped()));
        let output = BufReader::new(process.child.stdout.take().unwrap());
        let (sender, lines) = mpsc::channel();
        std::thread::spawn(move || {
            output
                .lines()
                .try_for_each(|line| sender.send(serde_json::from_str(&line.ok()?).unwrap()).ok())
        });
        Self { process, lines, events: Vec::new() }
    }

    pub(crate) fn signal(&self, with: rustix::process::Signal) {
        super::signal(self.process.child.id(), with);
    }

    pub(crate) fn send(&mut self, command: &str) {
        writeln!(self.process.child.stdin.as_ref().unwrap(), "{command}").unwrap();
    }

    /// Without the time of day, so that two statuses can be compared.
    #[track_caller]
    pub(crate) fn answer(&mut self) -> Value {
        let mut answer = self.whole_answer();
        answer
            .as_object_mut()
            .unwrap()
            .retain(|field, _| !["hour", "time_of_day"].contains(&&**field));
        answer
    }

    #[track_caller]
    pub(crate) fn whole_answer(&mut self) -> Value {
        let deadline = Instant::now() + PATIENCE;
        loop {
            let line = self.line(deadline);
            if line.get("ok").is_some() {
                return line;
            }
            self.events.push(line);
        }
    }

    #[track_caller]
    pub(crate) fn ok(&mut self, command: &str) -> Value {
        self.send(command);
        let answer = self.answer();
        assert_eq!(answer["ok"], true, "{command}: {answer}, after {:?}", self.events);
        answer
    }

    #[track_caller]
    pub(crate) fn error(&mut self, command: &str) -> String {
        self.send(command);
        let answer = self.answer();
        answer["error"].as_str().unwrap_or_else(|| panic!("{command}: {answer}")).to_owned()
    }

    /// The oldest of that name, waiting for one if need be.
    #[track_caller]
    pub(crate) fn event(&mut self, name: &str) -> Value {
        let deadline = Instant::now() + PATIENCE;
        loop {
            if let Some(index) = self.events.iter().position(|event| event["event"] == name) {
                return self.events.remove(index);
            }
            let line = self.line(deadline);
            self.events.push(line);
        }
    }

    pub(crate) fn has_heard(&self, name: &str) -> bool {
        self.events.iter().any(|event| event["event"] == name)
    }

    #[track_caller]
    pub(crate) fn register(&mut self, name: &str) {
        self.ok(&format!("register {name} {PASSWORD}"));
    }

    #[track_caller]
    pub(crate) fn login(&mut self, name: &str) -> Value {
        let status = self.ok(&format!("login {name} {PASSWORD} Ember"));
        self.events.clear();
        status
    }

    /// Of `bag` or `look`.
    pub(crate) fn objects(&mut self, command: &str) -> Vec<Value> {
        self.ok(command)["objects"].as_array().unwrap().clone()
    }

    pub(crate) fn sees_object(&mut self, id: &Value) -> bool {
        self.objects("look").iter().any(|object| object["id"] == *id)
    }

    /// The next line that somebody else says, as `channel from: text`.
    #[track_caller]
    pub(crate) fn hears(&mut self, own_name: &str) -> String {
        let line = std::iter::repeat_with(|| self.event("chat"))
            .find(|line| line["from"] != own_name)
            .unwrap();
        let [channel, from, text] =
            ["channel", "from", "text"].map(|field| line[field].as_str().unwrap());
        format!("{channel} {from}: {text}")
    }

    /// The names of the players in sight.
    pub(crate) fn sees(&mut self) -> Vec<String> {
        let look = self.ok("look");
        let players =
            look["units"].as_array().unwrap().iter().filter(|unit| unit["kind"] == "player");
        players.map(|unit| unit["name"].as_str().unwrap().to_owned()).collect()
    }

    #[track_caller]
    fn line(&self, deadline: Instant) -> Value {
        let line = self.lines.recv_timeout(deadline.saturating_duration_since(Instant::now()));
        line.unwrap_or_else(|error| panic!("{error}, after {:?}", self.events))
    }
}

/// From something with an `x` and a `z`.
pub(crate) fn distance(thing: &Value, x: f64, z: f64) -> f64 {
    (thing["x"].as_f64().unwrap() - x).hypot(thing["z"].as_f64().unwrap() - z)
}

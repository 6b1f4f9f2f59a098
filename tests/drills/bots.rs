//! Bots in the background, and their reports.

use std::{
    fs,
    process::{Command, Stdio},
};

use rustix::process::Signal;
use serde_json::Value;
use tempfile::NamedTempFile;

use crate::support::Process;

pub(crate) struct Bots {
    process: Process,
    report: NamedTempFile,
}

impl Bots {
    pub(crate) fn start(mut command: Command, flags: &str) -> Self {
        let report = NamedTempFile::with_suffix(".json").unwrap();
        command.args(flags.split(' ')).arg("--report").arg(report.path()).stdout(Stdio::null());
        Self { process: Process::start(&mut command), report }
    }

    /// From 1.
    pub(crate) fn wait_for_stage(&self, number: usize) {
        self.process.wait_for_log(&format!("stage {number} of"));
    }

    pub(crate) fn stop(mut self) -> Value {
        self.process.end_with(Signal::INT);
        self.finish()
    }

    pub(crate) fn finish(mut self) -> Value {
        self.process.wait();
        serde_json::from_slice(&fs::read(self.report.path()).unwrap()).unwrap()
    }
}

/// Reports, or one stage of each.
pub(crate) struct Reports(pub(crate) Vec<Value>);

impl Reports {
    pub(crate) fn stage(&self, number: usize) -> Self {
        Self(self.0.iter().map(|report| report["stages"][number - 1].clone()).collect())
    }

    pub(crate) fn sum(&self, field: &str) -> f64 {
        self.each(field).fold(0.0, |sum, it| sum + it)
    }

    pub(crate) fn most(&self, field: &str) -> f64 {
        self.each(field).fold(0.0, f64::max)
    }

    /// Each reason for a failure or a refusal, with its count.
    pub(crate) fn troubles(&self) -> String {
        let lists = self.0.iter().flat_map(|it| [&it["failures"], &it["requests"]["reasons"]]);
        let all = lists.filter_map(Value::as_object).flatten();
        all.map(|(reason, count)| format!("  {count} {reason}\n")).collect()
    }

    /// A figure with no samples is left out.
    fn each(&self, field: &str) -> impl Iterator<Item = f64> {
        let pointer = format!("/{}", field.replace('.', "/"));
        assert!(self.0.iter().any(|it| it.pointer(&pointer).is_some()), "no report has {field}");
        self.0.iter().filter_map(move |report| report.pointer(&pointer)?.as_f64())
    }
}

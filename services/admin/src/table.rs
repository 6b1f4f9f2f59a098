//! The same rows as the JSON has, in columns for people.

use serde::Serialize;
use serde_json::Value;

pub trait Row: Serialize {
    /// The text to print when there are no rows.
    const NONE: &'static str;
}

impl Row for crate::ZoneRow {
    const NONE: &'static str = "No zone is up.";
}

impl Row for crate::ServerRow {
    const NONE: &'static str = "No server is up.";
}

impl Row for crate::PlayerRow {
    const NONE: &'static str = "Nobody is playing.";
}

impl Row for crate::LogLine {
    const NONE: &'static str = "The log has no such line.";
}

impl Row for crate::GuildRow {
    const NONE: &'static str = "There are no guilds.";
}

impl Row for crate::show::Thing {
    const NONE: &'static str = "They own nothing.";
}

pub fn table<R: Row>(rows: &[R]) -> String {
    let objects = rows.iter().filter_map(|row| match serde_json::to_value(row) {
        Ok(Value::Object(fields)) => Some(fields),
        _ => None,
    });
    let objects: Vec<_> = objects.collect();
    let Some(first) = objects.first() else { return R::NONE.to_owned() };

    let text = |value: &Value| match value {
        Value::Null => "-".to_owned(),
        Value::String(text) => text.clone(),
        other => other.to_string(),
    };
    let mut lines: Vec<Vec<String>> = vec![first.keys().map(|key| key.to_uppercase()).collect()];
    lines.extend(objects.iter().map(|fields| fields.values().map(text).collect()));
    let width =
        |column: usize| lines.iter().map(|line| line[column].chars().count()).max().unwrap_or(0);
    let widths: Vec<usize> = (0..first.len()).map(width).collect();

    let render = |line: &Vec<String>| {
        let cells = line.iter().zip(&widths).map(|(cell, width)| format!("{cell:width$}"));
        cells.collect::<Vec<_>>().join("  ").trim_end().to_owned()
    };
    lines.iter().map(render).collect::<Vec<_>>().join("\n")
}

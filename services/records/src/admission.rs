//! Who may come in: the rule for registering, and maintenance.

use std::{fmt, time::Duration};

use waystone_proto::v1::Registration;

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Admission {
    pub registration: Registration,
    pub maintenance: Option<Maintenance>,
}

/// It shows as a sentence for players, with no capital or full stop, as refusals do.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Maintenance {
    /// By the database's clock. It tells one plan from the next.
    pub starts_ms: i64,
    /// As of when it was read.
    pub starts_in: Duration,
    pub message: String,
}

impl Maintenance {
    pub fn has_begun(&self) -> bool {
        self.starts_in.is_zero()
    }

    /// Rounded up, so that it is 0 only once maintenance has begun.
    pub fn seconds_left(&self) -> u32 {
        self.starts_in.as_millis().div_ceil(1000) as u32
    }
}

impl fmt::Display for Maintenance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const CLOSES: &str = "the server closes for maintenance in";
        match self.seconds_left() {
            0 => f.write_str("the server is closed for maintenance"),
            1 => write!(f, "{CLOSES} a second"),
            seconds @ ..110 => write!(f, "{CLOSES} {seconds} seconds"),
            seconds @ ..7000 => write!(f, "{CLOSES} {} minutes", (seconds + 30) / 60),
            seconds => write!(f, "{CLOSES} about {} hours", (seconds + 1800) / 3600),
        }?;
        if self.message.is_empty() { Ok(()) } else { write!(f, ": {}", self.message) }
    }
}

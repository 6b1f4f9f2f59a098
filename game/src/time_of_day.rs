//! Day and night. They follow from the clock alone, so every land and layer agrees, and no rule
//! depends on them.

use std::{fmt, ops::Range, str::FromStr};

/// From 0 up to 24.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct TimeOfDay(f32);

impl TimeOfDay {
    /// A day and its night, in real seconds.
    pub const CYCLE_S: u64 = 2400;
    /// When a land has just the look that its content gives it.
    pub const NOON: Self = Self(12.0);
    /// The hours for which the sun is up.
    pub const SUN: Range<f32> = 5.0..19.0;

    pub fn at(unix_seconds: u64) -> Self {
        Self::from_hours((unix_seconds % Self::CYCLE_S * 24) as f32 / Self::CYCLE_S as f32)
    }

    /// It goes round at midnight.
    pub fn from_hours(hours: f32) -> Self {
        Self(hours.rem_euclid(24.0) % 24.0)
    }

    pub fn hours(self) -> f32 {
        self.0
    }

    /// The shorter way round, so from -12 to 12.
    pub fn hours_until(self, other: Self) -> f32 {
        (other.0 - self.0 + 12.0).rem_euclid(24.0) - 12.0
    }

    pub fn period(self) -> &'static str {
        match self.0 {
            hours if (hours - Self::SUN.start).abs() < 1.0 => "dawn",
            hours if (hours - Self::SUN.end).abs() < 1.0 => "dusk",
            hours if Self::SUN.contains(&hours) => "day",
            _ => "night",
        }
    }
}

impl fmt::Display for TimeOfDay {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let minutes = (self.0 * 60.0).round() as u32;
        write!(f, "{:02}:{:02}", minutes / 60 % 24, minutes % 60)
    }
}

impl FromStr for TimeOfDay {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let hours = match text.trim().split_once(':') {
            Some((hours, minutes)) => {
                let minutes = minutes.parse::<u8>().ok().filter(|minutes| *minutes < 60);
                let both = hours.parse::<u8>().ok().zip(minutes);
                both.map(|(hours, minutes)| f32::from(hours) + f32::from(minutes) / 60.0)
            }
            None => text.trim().parse().ok(),
        };
        let hours = hours.filter(|hours| (0.0..=24.0).contains(hours));
        hours.map(Self::from_hours).ok_or("expected an hour from 0 to 24, as in 21 or 18:30")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_day_and_its_night_pass_in_40_minutes() {
        let midnight = 750_000 * TimeOfDay::CYCLE_S;
        let shown = [0, 8, 20, 31, 35, 40].map(|minutes| {
            let time = TimeOfDay::at(midnight + minutes * 60);
            format!("{time} {}", time.period())
        });
        let day = ["00:00 night", "04:48 dawn", "12:00 day", "18:36 dusk", "21:00 night"];
        assert_eq!((&shown[..5], &shown[5]), (&day.map(String::from)[..], &shown[0]));
    }

    #[test]
    fn an_hour_is_read_as_people_write_it() {
        let read = |text: &str| text.parse::<TimeOfDay>().ok().map(TimeOfDay::hours);
        assert_eq!(["21", "18:30", "4.5", "24"].map(read), [21.0, 18.5, 4.5, 0.0].map(Some));
        assert_eq!(["25", "-1", "9:60", "24:01", "NaN", "dusk", ""].map(read), [None; 7]);
    }
}

//! The time of day, and the turns of a scenario.

use std::fmt;
use std::ops::Range;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::fault::{Fault, Within, require};
use crate::limits;
use crate::side::Side;

const DAY: u32 = 24 * 60;

/// A moment of a battle: `10:30` on its first day, `2/05:00` on its second.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Time {
    minutes: u32,
}

impl Time {
    /// So many minutes later.
    pub fn plus(self, minutes: u16) -> Time {
        Time { minutes: self.minutes.saturating_add(minutes.into()) }
    }

    /// Whether it is a whole number of such intervals after midnight.
    pub fn falls_on(self, minutes: u16) -> bool {
        (self.minutes % DAY).is_multiple_of(minutes.into())
    }

    /// Whether both are on one day of the battle.
    pub fn is_same_day(self, other: Time) -> bool {
        self.minutes / DAY == other.minutes / DAY
    }

    /// [`Time::minutes_since`], held to what [`Time::plus`] takes.
    pub fn since(self, earlier: Time) -> u16 {
        u16::try_from(self.minutes_since(earlier)).unwrap_or(u16::MAX)
    }

    /// The minutes from an earlier moment to this one; nought from a later one.
    pub fn minutes_since(self, earlier: Time) -> u32 {
        self.minutes.saturating_sub(earlier.minutes)
    }
}

impl fmt::Display for Time {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.minutes >= DAY {
            write!(f, "{}/", self.minutes / DAY + 1)?;
        }
        write!(f, "{:02}:{:02}", self.minutes % DAY / 60, self.minutes % 60)
    }
}

impl FromStr for Time {
    type Err = String;

    fn from_str(word: &str) -> Result<Self, String> {
        let read = || {
            let (day, clock) = word.split_once('/').unwrap_or(("1", word));
            let (hour, minute) = clock.split_once(':')?;
            let number = |digits: &str, end: u32| digits.parse().ok().filter(|n: &u32| *n < end);
            let days = number(day, 100)?.checked_sub(1)?;
            Some(Time { minutes: days * DAY + number(hour, 24)? * 60 + number(minute, 60)? })
        };
        read()
            .ok_or_else(|| format!("`{word}` is no time: write 14:30, or 2/14:30 on a second day"))
    }
}

impl TryFrom<String> for Time {
    type Error = String;

    fn try_from(word: String) -> Result<Self, String> {
        word.parse()
    }
}

impl From<Time> for String {
    fn from(time: Time) -> String {
        time.to_string()
    }
}

/// How a rule set divides the day.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TrackFile {
    day_minutes: u16,
    night_minutes: u16,
    /// The first night turn.
    dusk: Time,
    /// The first day turn.
    dawn: Time,
}

/// The turns of a scenario, each with whether it is night. Each holds one player-turn a side.
#[derive(Clone, Debug)]
pub struct TurnTrack {
    first: Time,
    first_player: Side,
    turns: Vec<(Time, bool)>,
    daylight: Range<u32>,
    day_minutes: u32,
}

impl TrackFile {
    /// The turns from the first to the last.
    pub fn track(&self, first: Time, last: Time, first_player: Side) -> Result<TurnTrack, Fault> {
        let daylight = self.dawn.minutes..self.dusk.minutes;
        let mut turns = Vec::new();
        let mut time = first;
        while time <= last && turns.len() < limits::TURNS {
            let night = !daylight.contains(&(time.minutes % DAY));
            turns.push((time, night));
            let length = if night { self.night_minutes } else { self.day_minutes };
            time.minutes += u32::from(length.max(1));
        }
        require(turns.last().is_some_and(|(time, _)| *time == last), || {
            format!("no turn begins at {last} within {} turns of {first}", limits::TURNS)
        })
        .within("last_turn")?;
        let day_minutes = self.day_minutes.max(1).into();
        Ok(TurnTrack { first, first_player, turns, daylight, day_minutes })
    }
}

impl TurnTrack {
    /// The first turn.
    pub fn first(&self) -> Time {
        self.first
    }

    /// Who moves first in each turn.
    pub fn first_player(&self) -> Side {
        self.first_player
    }

    /// The last turn.
    pub fn last(&self) -> Time {
        self.turns.last().map_or(self.first, |(time, _)| *time)
    }

    /// How many turns there are.
    pub fn count(&self) -> usize {
        self.turns.len()
    }

    /// The place of the turn that begins then, from 0.
    pub fn number(&self, time: Time) -> Option<usize> {
        self.turns.binary_search_by_key(&time, |(time, _)| *time).ok()
    }

    /// The turn after that one, if there is another.
    pub fn after(&self, time: Time) -> Option<Time> {
        self.turns.get(self.number(time)? + 1).map(|(time, _)| *time)
    }

    /// The turn in which the other side moves, once that side has had its player-turn in this one;
    /// none if the battle is then over.
    pub fn after_player_turn(&self, time: Time, side: Side) -> Option<Time> {
        if side == self.first_player { Some(time) } else { self.after(time) }
    }

    /// Whether that turn is the first by day after one at night.
    pub fn is_dawn(&self, time: Time) -> bool {
        let before = self.number(time).and_then(|number| number.checked_sub(1));
        before.is_some_and(|before| self.turns[before].1) && !self.is_night(time)
    }

    /// How far that turn is from the nearest night, whether or not the scenario reaches it: 0 at
    /// night, 1 in the first and last turns of a day, and so on.
    pub fn turns_from_night(&self, time: Time) -> u32 {
        let clock = time.minutes % DAY;
        if !self.daylight.contains(&clock) {
            return 0;
        }
        (clock - self.daylight.start).min(self.daylight.end - 1 - clock) / self.day_minutes + 1
    }

    /// Whether that turn is played at night.
    pub fn is_night(&self, time: Time) -> bool {
        self.number(time).is_some_and(|number| self.turns[number].1)
    }
}

/// Such as `12, from 10:30 to 16:00; Union first`.
impl fmt::Display for TurnTrack {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (count, last) = (self.count(), self.last());
        write!(f, "{count}, from {} to {last}; {} first", self.first, self.first_player)
    }
}

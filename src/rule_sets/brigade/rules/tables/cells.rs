//! The cells of the tables, read from rows of text.

use std::fmt;
use std::str::FromStr;

use serde::Deserialize;
use serde::de::{self, Deserializer};

use crate::fraction::Parts;

/// A row of `N` cells, written in one string with spaces between them.
#[derive(Clone, Debug)]
pub struct Row<T, const N: usize>(pub [T; N]);

impl<T: Copy, const N: usize> Row<T, N> {
    /// The cell in that place, counted from 1; the first or last for a place beyond them.
    pub fn cell(&self, place: i32) -> T {
        self.0[place.clamp(1, N as i32) as usize - 1]
    }
}

impl<'de, T: FromStr, const N: usize> Deserialize<'de> for Row<T, N> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = String::deserialize(deserializer)?;
        let read = |word: &str| {
            word.parse()
                .map_err(|_| de::Error::custom(format!("`{word}` is no cell of this table")))
        };
        let cells: Vec<T> = text.split_whitespace().map(read).collect::<Result<_, D::Error>>()?;
        let count = cells.len();
        let wrong_length = |_| de::Error::custom(format!("this row has {count} cells, not {N}"));
        cells.try_into().map(Row).map_err(wrong_length)
    }
}

/// A list that has a first item, so that a look-up always has an answer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ladder<T>(Vec<T>);

impl<T> Ladder<T> {
    /// The item in that place, counted from 0; the first or last for a place beyond them.
    pub fn rung(&self, place: i32) -> &T {
        &self.0[self.hold(place)]
    }

    /// The nearest place that there is.
    pub fn hold(&self, place: i32) -> usize {
        (place.max(0) as usize).min(self.0.len() - 1)
    }

    /// The place of the last item that has been reached, or else of the first.
    pub fn climb(&self, reached: impl FnMut(&T) -> bool) -> i32 {
        self.0.iter().rposition(reached).unwrap_or(0) as i32
    }

    /// Every item.
    pub fn all(&self) -> &[T] {
        &self.0
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Ladder<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let items = Vec::deserialize(deserializer)?;
        if (1..=100).contains(&items.len()) {
            Ok(Ladder(items))
        } else {
            Err(de::Error::custom("this list needs 1 to 100 items"))
        }
    }
}

/// A cell of the fire table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum FireResult {
    /// No effect.
    Miss,
    /// A morale check alone, eased by so many rows.
    Check(u8),
    /// Casualties, in halves.
    Hits(Parts<2>),
}

impl FromStr for FireResult {
    type Err = ();

    fn from_str(word: &str) -> Result<Self, ()> {
        match (word, word.strip_prefix("m+")) {
            ("-", _) => Ok(Self::Miss),
            ("m", _) => Ok(Self::Check(0)),
            (_, Some(ease)) => ease.parse().map(Self::Check).map_err(drop),
            _ => word.parse().map(Self::Hits).map_err(drop),
        }
    }
}

impl fmt::Display for FireResult {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Miss => f.write_str("no effect"),
            Self::Check(0) => f.write_str("m"),
            Self::Check(ease) => write!(f, "m+{ease}"),
            Self::Hits(hits) => hits.fmt(f),
        }
    }
}

/// A cell of the morale table: the lowest roll for its result, if any gives it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Lowest(pub Option<u32>);

impl FromStr for Lowest {
    type Err = ();

    fn from_str(word: &str) -> Result<Self, ()> {
        if word == "-" {
            Ok(Lowest(None))
        } else {
            word.parse().map(Some).map(Lowest).map_err(drop)
        }
    }
}

/// A cell of the close combat table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Victor {
    /// The attacker wins.
    Attacker,
    /// The defender wins.
    Defender,
    /// A further die decides.
    InDoubt,
}

impl FromStr for Victor {
    type Err = ();

    fn from_str(word: &str) -> Result<Self, ()> {
        match word {
            "A" => Ok(Self::Attacker),
            "D" => Ok(Self::Defender),
            "?" => Ok(Self::InDoubt),
            _ => Err(()),
        }
    }
}

/// A cell of the acceptance table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reception {
    /// Acted on at once.
    Accepted,
    /// Put off, with the number of its delay.
    Delayed(u8),
    /// Garbled, and so lost.
    Distorted,
}

impl FromStr for Reception {
    type Err = ();

    fn from_str(word: &str) -> Result<Self, ()> {
        match word {
            "A" => Ok(Self::Accepted),
            "X" => Ok(Self::Distorted),
            _ => word.parse().map(Self::Delayed).map_err(drop),
        }
    }
}

//! The day on which a battle began.

use serde::Deserialize;

/// A day of the calendar, written `1863-05-16`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(try_from = "String")]
pub struct Date {
    year: u16,
    month: u16,
    day: u16,
}

impl Date {
    /// That day.
    pub const fn of(year: u16, month: u16, day: u16) -> Date {
        Date { year, month, day }
    }
}

impl TryFrom<String> for Date {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Date, Self::Error> {
        let parts: Result<Vec<u16>, _> = text.split('-').map(str::parse).collect();
        match parts.as_deref() {
            Ok(&[year @ 1000..=9999, month @ 1..=12, day @ 1..=31]) => {
                Ok(Date { year, month, day })
            }
            _ => Err("write a date as year, month and day, in quotes: \"1863-05-16\""),
        }
    }
}

//! Several commanders' files as one turn, whatever the rules.

use super::QuotedMistake;
use super::line::Line;
use crate::sorted::SortedMap;

/// The line that first gave each unit an order.
pub struct Commanders<'l, U>(SortedMap<U, &'l Line<'l>>);

impl<U> Default for Commanders<'_, U> {
    fn default() -> Self {
        Commanders(SortedMap::new())
    }
}

impl<'l, U: Copy + Ord> Commanders<'l, U> {
    /// Notes that a line orders these units, and complains if another file has ordered one.
    pub fn order(
        &mut self,
        line: &'l Line<'l>,
        units: &[U],
        name: impl Fn(U) -> String,
    ) -> Option<QuotedMistake> {
        let rival = |unit: &U| {
            let first = self.0.get(unit).filter(|first| first.commander != line.commander)?;
            Some((*unit, *first))
        };
        let Some((unit, first)) = units.iter().find_map(rival) else {
            for unit in units {
                self.0.entry(*unit).or_insert(line);
            }
            return None;
        };
        let cause =
            format!("two commanders order {}: {} and {}", name(unit), first.place(), line.place());
        let span = line.tokens.first().map_or(0..1, |token| token.span.clone());
        Some(*line.mistake_at(span, cause, "leave its orders to one of the files"))
    }
}

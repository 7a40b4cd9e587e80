//! Page 27's breastworks and trenches, in words and on the map.

use crate::collect::CollectVec;
use crate::hexmap::{Direction, Hex};
use crate::rule_sets::brigade::rules::{Field, Fieldwork, Progress};
use crate::view::words::{capital, count, grouped, line, section};
use crate::view::{Barrier, Entry, Section};

/// Each marker's hex, name and facing, and what else there is to say of it.
fn markers(field: &Field<'_>) -> Vec<(Hex, &'static str, Direction, String)> {
    let position = field.position();
    let works = position.fieldworks.iter().map(|(hex, work)| {
        let Fieldwork { facing, progress, minutes } = *work;
        let (name, note) = match progress {
            Progress::Begun => ("unfinished breastworks", String::new()),
            Progress::Fresh => ("breastworks", ", unless `dig` turns them in this turn".into()),
            Progress::Built if minutes == 0 => ("breastworks", String::new()),
            Progress::Built => {
                ("breastworks", format!(", with {} spent on trenches", count(minutes, "minute")))
            }
        };
        (*hex, name, facing, note)
    });
    let trenches =
        position.trenches.iter().map(|(hex, facing)| (*hex, "trenches", *facing, String::new()));
    works.chain(trenches).collect_vec()
}

/// A line for each marker, or for each in one hex.
pub fn lines(field: &Field<'_>, only: Option<Hex>) -> Vec<Entry> {
    let wanted =
        markers(field).into_iter().filter(|(hex, ..)| only.is_none_or(|only| only == *hex));
    let tell = |(hex, name, facing, note)| {
        line(format!("{} in {} face {facing}{note}", capital(name), field.label(hex)))
    };
    wanted.map(tell).collect_vec()
}

pub fn survey(field: &Field<'_>) -> Option<Section> {
    let all = lines(field, None);
    (!all.is_empty()).then(|| section("Fieldworks", all))
}

pub fn barriers(field: &Field<'_>) -> impl Iterator<Item = Barrier> {
    let sides = markers(field)
        .into_iter()
        .flat_map(|(hex, name, facing, _)| facing.front().map(|side| (name, (hex, side))));
    grouped(sides).into_iter().map(|(name, sides)| Barrier { name: name.to_owned(), sides })
}

//! An event that printed orders and arrivals can wait for: certain troops come to a certain place.

use serde::Deserialize;

use crate::collect::CollectVec;
use crate::fault::{Fault, Within, each};
use crate::hexmap::{Area, Board, Hex};
use crate::rule_sets::brigade::rules::command::{Ledger, Secret};
use crate::rule_sets::brigade::rules::special::{OfKind, SpecialRule};
use crate::rule_sets::brigade::rules::turn::Play;
use crate::rule_sets::brigade::rules::{Field, FormationId, Roster, UnitId};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct File {
    by: String,
    #[serde(default)]
    except: String,
    area: String,
    #[serde(default)]
    within: u8,
    /// Whether it waits until all of them that are on the map are there.
    #[serde(default)]
    all: bool,
    /// The formations whose printed orders wait for it.
    #[serde(default)]
    holds: Vec<String>,
}

pub(crate) struct Signal {
    by: Vec<UnitId>,
    area: Area,
    within: u32,
    all: bool,
    holds: Vec<FormationId>,
}

impl File {
    pub fn build(&self, board: &Board, roster: &Roster) -> Result<Signal, Fault> {
        let except = roster.units_named(&self.except).within("except")?;
        let mut by = roster.units_named(&self.by).within("by")?;
        by.retain(|unit| roster[*unit].kind.fights() && !except.contains(unit));
        Ok(Signal {
            by,
            area: board.parse_area(&self.area).within("area")?,
            within: self.within.into(),
            all: self.all,
            holds: each("holds", &self.holds, |id| Ok(roster.formation(id)?))?,
        })
    }
}

impl Signal {
    pub fn on_passage(&self, rule: &SpecialRule, play: &mut Play<'_>, unit: UnitId, hexes: &[Hex]) {
        let field = &play.field;
        if field.position.flags.contains(&rule.id) || self.by.binary_search(&unit).is_err() {
            return;
        }
        let is_there = |hex: &Hex| self.area.is_within(self.within, *hex);
        let mut others = self.by.iter().filter(|other| **other != unit);
        if let Some(hex) = hexes.iter().find(|hex| is_there(hex))
            && (!self.all || others.all(|other| field[*other].hex.iter().all(is_there)))
        {
            let what = format!("{} has reached {}", field.name(unit), field.label(*hex));
            play.field.position.flags.insert(rule.id.clone());
            play.announce(rule, &[unit], what);
        }
    }

    /// An assault or a retreat may have brought them there.
    pub fn on_end_of_turn(&self, rule: &SpecialRule, play: &mut Play<'_>) {
        for &unit in &self.by {
            let hexes = play.field[unit].hexes().collect_vec();
            self.on_passage(rule, play, unit, &hexes);
        }
    }
}

impl SpecialRule {
    /// The formations whose printed orders wait for its signal.
    pub(crate) fn holds(&self) -> &[FormationId] {
        Signal::of(self).map_or(&[], |signal| &signal.holds)
    }
}

impl Ledger {
    /// Releases each printed order whose signal has been given.
    pub(crate) fn hear_signals(&mut self, field: &Field<'_>, news: &mut Vec<Secret>) {
        for rule in field.specials.iter().filter(|rule| field.position.flags.contains(&rule.id)) {
            for &formation in rule.holds() {
                let book = self.books.get_mut(&field.formation(formation).id);
                if book.and_then(|book| book.awaits.take_if(|id| *id == rule.id)).is_some() {
                    news.push(
                        rule.secret(format!("{} may now set out", field.formation(formation).name)),
                    );
                }
            }
        }
    }
}

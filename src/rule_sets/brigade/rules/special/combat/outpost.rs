//! A few men lent by a brigade to hold one hex. The brigade carries them as stragglers.

use serde::Deserialize;

use crate::collect::CollectVec;
use crate::fault::{Fault, Within};
use crate::fraction::Mp;
use crate::rule_sets::brigade::rules::radius::{self, Link};
use crate::rule_sets::brigade::rules::special::{SpecialRule, in_force};
use crate::rule_sets::brigade::rules::turn::Play;
use crate::rule_sets::brigade::rules::{Field, Roster, UnitId};
use crate::side::Side;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct File {
    unit: String,
    lent_by: String,
    radius: Mp,
    #[serde(default)]
    every_turn: bool,
}

pub(crate) struct Outpost {
    unit: UnitId,
    lent_by: UnitId,
    /// How near it must be to some brigade of its division.
    radius: Mp,
    /// Whether that is checked after the enemy's player-turn too.
    every_turn: bool,
}

impl File {
    pub fn build(&self, roster: &Roster) -> Result<Outpost, Fault> {
        Ok(Outpost {
            unit: roster.unit(&self.unit).within("unit")?,
            lent_by: roster.unit(&self.lent_by).within("lent_by")?,
            radius: self.radius,
            every_turn: self.every_turn,
        })
    }
}

impl Outpost {
    pub fn bar(&self, unit: UnitId) -> Option<String> {
        (unit == self.unit).then(|| "it may never leave its post".to_owned())
    }

    pub fn on_end_of_turn(&self, rule: &SpecialRule, play: &mut Play<'_>, side: Side) {
        let (field, card) = (&play.field, play.field.card(self.unit));
        let is_due = self.every_turn || card.side == side;
        let Some(post) = field[self.unit].hex.filter(|_| is_due) else { return };
        let brigades = field
            .members(card.formation)
            .filter(|unit| *unit != self.unit && field.card(*unit).is_troops());
        let mut links = brigades
            .flat_map(|to| field[to].hexes().map(move |hex| Link { to, hex, radius: self.radius }));
        if !links.any(|link| radius::within_radius(field, link, &[post])) {
            drop(links);
            play.announce(rule, &[self.unit], "out of touch with its division, it disperses");
            play.destroy(self.unit);
        }
    }
}

/// Whether a unit is tied to its hex as a part of another. It needs no radius.
pub(crate) fn is_outpost(field: &Field<'_>, unit: UnitId) -> bool {
    in_force::<Outpost>(field).any(|(_, post)| post.unit == unit)
}

/// Whether a unit's wreck and casualties are its own, and not another's over again.
pub(crate) fn counts_toward_wrecking(field: &Field<'_>, unit: UnitId) -> bool {
    !is_outpost(field, unit)
}

/// The stragglers of a unit that cannot be recovered yet.
pub(crate) fn stragglers_detained(field: &Field<'_>, unit: UnitId) -> u32 {
    let posts = in_force::<Outpost>(field).filter(|(_, post)| post.lent_by == unit);
    let held = posts.map(|(_, post)| post.unit).filter(|post| field[*post].hex.is_some());
    held.map(|post| u32::from(field.card(post).strength.saturating_sub(field[post].casualties)))
        .sum()
}

impl Play<'_> {
    /// Removes a unit that cannot outlive a retreat, and says so.
    pub(crate) fn is_lost_in_retreat(&mut self, unit: UnitId) -> bool {
        let lost = is_outpost(&self.field, unit);
        if lost {
            self.destroy(unit);
        }
        lost
    }

    /// An outpost's dead are those of the brigade that lent it.
    pub(crate) fn note_casualties(&mut self, unit: UnitId, points: u32) {
        let posts = in_force::<Outpost>(&self.field).filter(|(_, post)| post.unit == unit);
        for lender in posts.map(|(_, post)| post.lent_by).collect_vec() {
            self.field.change(lender, |brigade| {
                let dead = brigade.stragglers.min(points as u16);
                brigade.stragglers -= dead;
                brigade.casualties = brigade.casualties.saturating_add(dead);
            });
        }
    }
}

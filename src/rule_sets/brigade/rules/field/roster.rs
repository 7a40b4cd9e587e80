//! The order of battle: what does not change in play about each unit and formation.

use std::fmt;

use serde::Deserialize;

use crate::collect::CollectVec;
use crate::rule_sets::brigade::rules::Officer;
use crate::rule_sets::brigade::rules::tables::Weapon;
use crate::rules::{Card, CounterKind};
pub use crate::rules::{FormationId, UnitId};
use crate::scenario::Time;
use crate::side::Side;

/// A unit's morale, best first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[allow(missing_docs)]
pub enum Morale {
    A,
    B,
    C,
    D,
    E,
}

impl Morale {
    /// The morale so many letters better.
    pub fn raised(self, letters: u8) -> Morale {
        [Self::A, Self::B, Self::C, Self::D, Self::E]
            [(self as usize).saturating_sub(letters.into())]
    }
}

impl fmt::Display for Morale {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["A", "B", "C", "D", "E"][*self as usize])
    }
}

/// A formation's rank in the chain of command, lowest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "lowercase")]
#[allow(missing_docs)]
pub enum Level {
    Brigade,
    Division,
    Corps,
    Army,
}

impl Level {
    /// Its name in a sentence.
    pub fn name(self) -> &'static str {
        ["brigade", "division", "corps", "army"][self as usize]
    }
}

/// What is printed on a counter and its loss chart.
#[derive(Clone, Debug)]
pub struct UnitCard {
    /// The id that strict orders use.
    pub id: String,
    /// Its name; a leader's at the start.
    pub name: String,
    /// Its army.
    pub side: Side,
    /// Its arm.
    pub kind: CounterKind,
    /// The formation it belongs to, or leads.
    pub formation: FormationId,
    /// The formation that it makes by itself when it is on a goal of its own.
    pub alone: Option<FormationId>,
    /// Its morale.
    pub morale: Morale,
    /// Its printed strength or gun points.
    pub strength: u16,
    /// The losses that wreck it; none for a unit that is never wrecked.
    pub wrecked_at: Option<u16>,
    /// The least strength for each fire level, where its loss chart has steps of its own.
    pub fire_levels: Vec<u32>,
    /// What its fire is worth.
    pub weapon: Weapon,
    /// A leader's rating at the start.
    pub rating: u8,
    /// The artillery unit that this one is a detachment of.
    pub detachment_of: Option<UnitId>,
    /// Whether it is a brigade that any army may give a goal of its own.
    pub separate: bool,
    /// The level of the formations that it may serve without an order, by keeping in their radius.
    pub traces_to: Option<Level>,
    /// Whether it is a wagon of the army's baggage, which carries no ammunition.
    pub train: bool,
    /// The part of its strength that does not come with it.
    pub short: Option<Shortfall>,
}

/// Companies that are away when their regiment takes the field. They are not losses.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Shortfall {
    /// How many strength points.
    pub points: u8,
    /// When they join it, if they ever do.
    pub until: Option<Time>,
    /// The variant under which they were never away.
    pub unless: Option<String>,
}

impl UnitCard {
    /// Whether it is infantry or cavalry, which fire small arms and straggle.
    pub fn is_troops(&self) -> bool {
        matches!(self.kind, CounterKind::Infantry | CounterKind::Cavalry)
    }

    /// Whether it is artillery.
    pub fn is_guns(&self) -> bool {
        self.kind == CounterKind::Artillery
    }
}

/// What an army's booklet allows its formations.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Customs {
    /// How many brigades of one division may be on goals of their own.
    pub brigade_goals: u64,
    /// How many divisions of one corps may be on goals of their own; any number if not given.
    pub division_goals: Option<u64>,
    /// Whether a wrecked brigade that serves in no division counts as one of a wrecked division.
    pub separate_brigades_break: bool,
    /// How many divisions a corps may have borrowed, and how many lent.
    pub attachments: u64,
    /// Whether that limit is only on what a corps borrows.
    pub lends_any: bool,
    /// Whether brigades on a goal may recover stragglers.
    pub recover_on_goals: bool,
    /// Whether the army's own wagon may leave the roads.
    pub trains_off_road: bool,
    /// Whether a division joins another corps only by its army commander's order.
    pub loans_by_order: bool,
}

/// The batteries that an artillery leader frees from the limit on one target.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Massing {
    /// How many hexes from him they may be.
    pub within: u32,
    /// Whether they must be of his own formation.
    #[serde(default)]
    pub own: bool,
}

/// An army, corps, division or brigade.
#[derive(Clone, Debug)]
pub struct FormationCard {
    /// The id that strict orders use.
    pub id: String,
    /// Its name.
    pub name: String,
    /// Its side.
    pub side: Side,
    /// Its rank.
    pub level: Level,
    /// The formation it belongs to when it is not lent; none for an army.
    pub parent: Option<FormationId>,
    /// The army at the top of its chain.
    pub army: FormationId,
    /// Its leader's counter.
    pub leader: Option<UnitId>,
    /// Its headquarters' counter.
    pub hq: Option<UnitId>,
    /// The one brigade that it consists of, if that is all it is.
    pub lone: Option<UnitId>,
    /// The units that belong to it directly, its leader, HQ and wagon included.
    pub units: Vec<UnitId>,
    /// How many wrecked parts wreck it.
    pub wrecked_at: Option<u64>,
    /// The same for when it has a given number of parts: that number, and how many wreck it.
    pub wrecked_at_size: Vec<(u64, u64)>,
    /// The leaders who take its command in turn, by name.
    pub succession: Vec<String>,
    /// The man with no command of his own who takes over first.
    pub deputy: Option<Officer>,
    /// The guns that its first leader can mass on one target.
    pub masses_guns: Option<Massing>,
    /// Whether it may take a goal or join a corps whatever its army's customs allow the others.
    pub separate: bool,
    /// Its army's customs.
    pub customs: Customs,
}

/// Both armies.
pub type Roster = crate::rules::Roster<UnitCard, FormationCard>;

impl Card for UnitCard {
    fn id(&self) -> &str {
        &self.id
    }

    fn above(&self) -> Option<FormationId> {
        Some(self.formation)
    }
}

impl Card for FormationCard {
    fn id(&self) -> &str {
        &self.id
    }

    fn above(&self) -> Option<FormationId> {
        self.parent
    }
}

impl Roster {
    /// Whether a unit can serve in that formation in place of its own.
    pub fn may_serve(&self, unit: UnitId, formation: FormationId) -> bool {
        let (card, whole) = (&self[unit], &self[formation]);
        card.kind.fights() && whole.lone.is_none() && self[card.formation].army == whole.army
    }

    /// The units that a list of ids names; a formation stands for all that belongs to it.
    pub(crate) fn units_named(&self, ids: &str) -> Result<Vec<UnitId>, String> {
        let mut units = vec![false; self.units.len()];
        let mut wholes = vec![false; self.formations.len()];
        for id in ids.split_whitespace() {
            match self.unit(id) {
                Ok(unit) => units[unit.0] = true,
                Err(_) => {
                    let whole =
                        self.formation(id).map_err(|_| format!("`{id}` is not in the armies"))?;
                    wholes[whole.0] = true;
                }
            }
        }
        if wholes.contains(&true) {
            // A formation comes after the one above it, so one pass reaches every depth.
            for (place, card) in self.formations.iter().enumerate() {
                if wholes[place] || card.parent.is_some_and(|parent| wholes[parent.0]) {
                    wholes[place] = true;
                    card.units.iter().for_each(|unit| units[unit.0] = true);
                }
            }
        }
        let named = self.units().filter(|unit| units[unit.0]);
        Ok(named.filter(|unit| self[*unit].detachment_of.is_none()).collect_vec())
    }

    /// The batteries and the formation that an `assign` order names.
    pub(crate) fn transfer(
        &self,
        batteries: &[String],
        to: &str,
    ) -> Result<(Vec<UnitId>, FormationId), String> {
        let units = batteries.iter().map(|id| self.unit(id)).collect::<Result<_, _>>()?;
        Ok((units, self.formation(to)?))
    }

    /// Whether a scenario can put the one formation under the other.
    pub fn may_be_lent(&self, part: FormationId, whole: FormationId) -> bool {
        let (card, other) = (&self[part], &self[whole]);
        card.army == other.army && card.level < other.level && other.level < Level::Army
    }

    /// Whether an order can: it may join its own parent, a division any corps, and so may a brigade
    /// of the army itself, or a formation of the level that it traces its radius to.
    pub fn may_join(&self, part: FormationId, whole: FormationId) -> bool {
        let (card, level) = (&self[part], self[whole].level);
        let free = match card.lone {
            Some(unit) if card.parent == Some(card.army) => {
                level == Level::Corps || self[unit].traces_to == Some(level)
            }
            _ => level == Level::Corps && (card.level == Level::Division || card.separate),
        };
        self.may_be_lent(part, whole) && (free || card.parent == Some(whole))
    }
}

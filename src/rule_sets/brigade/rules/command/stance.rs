//! Where a corps stands under a booklet's commitment rule, and the claims that change it.

use serde::{Deserialize, Serialize};

use crate::hexmap::{Direction, Hex};
use crate::rule_sets::brigade::rules::{Field, FormationId, State, UnitId, movement, special};

/// How far a corps is committed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Stance {
    /// It sits still, and keeps its troops close.
    #[default]
    Uncommitted,
    /// It is not committed, but follows its printed order to the end.
    Marching,
    /// It has an order, and its leader has yet to stir.
    Partial,
    /// It acts as any corps does.
    Committed,
    /// Its attack has stopped, and its headquarters is still too near the enemy.
    Withdrawing,
}

impl Stance {
    /// Whether an order has committed it, wholly or in part.
    pub fn is_roused(self) -> bool {
        matches!(self, Stance::Partial | Stance::Committed)
    }

    /// Its name in a sentence.
    pub fn name(self) -> &'static str {
        ["uncommitted", "marching", "partly committed", "committed", "withdrawing"][self as usize]
    }
}

/// A change of stance that the ledger has caused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Change {
    /// It has accepted its commander's order.
    Commit,
    /// Its attack has stopped, or its march has ended.
    StandDown,
    /// An order written at deployment commits it, for no points.
    OpenCommitted,
    /// The orders written at deployment have replaced its printed one.
    OpenUncommitted,
}

impl Change {
    /// Every change.
    pub const ALL: [Change; 4] =
        [Self::Commit, Self::StandDown, Self::OpenCommitted, Self::OpenUncommitted];

    /// Its word in the grammar.
    pub fn name(self) -> &'static str {
        ["commit", "stand-down", "open-committed", "open-uncommitted"][self as usize]
    }
}

/// A corps' stance; none unless a commitment rule is in force for it.
pub fn stance(field: &Field<'_>, corps: FormationId) -> Option<Stance> {
    special::needs_commitment(field, corps).then(|| field.position[corps].stance)
}

/// The step that takes a command's headquarters furthest from the enemy, if any gains ground.
pub(crate) fn step_back(field: &Field<'_>, command: FormationId) -> Option<Hex> {
    let hq = field.headquarters(command)?;
    let (from, side) = (field[hq].hex?, field.card(hq).side);
    let gap = |hex: &Hex| field.enemy_distance(side, *hex);
    safe_steps(field, hq, from).filter(|hex| gap(hex) > gap(&from)).max_by_key(gap)
}

/// The hexes that a unit could step to from that one, clear of the enemy and with room.
pub(crate) fn safe_steps(field: &Field<'_>, unit: UnitId, from: Hex) -> impl Iterator<Item = Hex> {
    let able = field[unit].state != State::Routed;
    Direction::ALL.into_iter().filter(move |_| able).filter_map(move |way| {
        let to = from.step(way);
        let open = movement::step_toll(field, unit, field[unit].form, from, way, false).is_ok();
        (open && !movement::is_pinned_in(field, unit, to) && field.fits(&[unit], to)).then_some(to)
    })
}

//! What the orders of any rule set ask of its armies.

use super::{Card, CounterKind, FormationId, Roster, Scope, UnitId};
use crate::hexmap::{Board, Hex};
use crate::side::Side;

/// The map and the armies against which a strict line is read.
pub trait Setting {
    /// Whether its rules have the choices that [`Precept`](super::Precept)'s last three kinds make.
    fn offers_choices(&self) -> bool {
        false
    }

    /// The map.
    fn board(&self) -> &Board;

    /// The armies.
    fn roster(&self) -> &Roster<impl Card, impl Card>;
}

/// The chain of command as it now stands.
pub trait Chain {
    /// The scopes that take in a unit, from the unit itself out to its arm.
    fn scopes(&self, unit: UnitId) -> impl Iterator<Item = Scope>;
}

/// What any rule set can say of a unit, for a player to name it by.
pub struct Badge<'a> {
    /// The id that strict orders use.
    pub id: &'a str,
    /// Its name.
    pub name: &'a str,
    /// Its army.
    pub side: Side,
    /// Its arm.
    pub kind: CounterKind,
    /// The formation that it belongs to, or leads.
    pub formation: FormationId,
    /// Where it stands; none off the map.
    pub hex: Option<Hex>,
}

/// The armies as they stand on the map.
pub trait Lineup {
    /// The map.
    fn map(&self) -> &Board;

    /// Whether its rules have the standing orders of [`Setting::offers_choices`].
    fn offers_choices(&self) -> bool {
        false
    }

    /// Whether a unit can be named as a target.
    fn is_target(&self, unit: UnitId) -> bool {
        self.badge(unit).kind.fights()
    }

    /// The side to move.
    fn mover(&self) -> Side;

    /// One unit.
    fn badge(&self, unit: UnitId) -> Badge<'_>;

    /// All who stand in a hex, from the top down.
    fn units_in(&self, hex: Hex) -> Vec<UnitId>;

    /// All who serve in a formation, at any remove.
    fn units_of(&self, formation: FormationId) -> Vec<UnitId>;
}

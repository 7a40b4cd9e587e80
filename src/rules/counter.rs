//! The description of a unit that every rule set gives to the views.

use serde::Serialize;

use crate::hexmap::{Direction, Hex};
use crate::side::Side;

/// What a counter stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum CounterKind {
    /// Foot soldiers.
    Infantry,
    /// Horse soldiers.
    Cavalry,
    /// Guns.
    Artillery,
    /// A general.
    Leader,
    /// The headquarters of a corps or an army.
    Hq,
    /// An ammunition wagon.
    Wagon,
}

impl CounterKind {
    /// Whether it has strength and fights.
    pub fn fights(self) -> bool {
        matches!(self, Self::Infantry | Self::Cavalry | Self::Artillery)
    }

    /// Whether it is a leader or a headquarters, and so takes up no room.
    pub fn is_staff(self) -> bool {
        matches!(self, Self::Leader | Self::Hq)
    }
}

/// How one part of an extended line stands, under rules that tell the parts apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Wing {
    /// Its hex.
    pub hex: Hex,
    /// The hexside it faces.
    pub facing: Option<Direction>,
    /// As [`Counter::state`].
    pub state: &'static str,
    /// How many units lie above it.
    pub place: usize,
}

/// One unit as a player sees it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Counter {
    /// The id that orders use.
    pub id: String,
    /// Its name, usually its commander's.
    pub name: String,
    /// Its army.
    pub side: Side,
    /// Its arm.
    pub kind: CounterKind,
    /// The ids of the formations it serves in, from its own up to the army.
    pub chain: Vec<String>,
    /// Where it stands; none off the map.
    pub hex: Option<Hex>,
    /// The other hexes that its line covers.
    pub extension: Vec<Hex>,
    /// How the parts in those hexes stand; one that is not listed stands as the unit does.
    pub wings: Vec<Wing>,
    /// The hexside it faces, if it has a front.
    pub facing: Option<Direction>,
    /// Its formation as its rules name it, such as `line` or `limbered`; empty if it has none.
    pub form: &'static str,
    /// Its state as its rules name it, such as `shaken` or `disordered`; empty when normal.
    pub state: &'static str,
    /// Strength points, gun points or stands present; 0 for one that does not fight.
    pub strength: u32,
    /// Points lost for good.
    pub casualties: u32,
    /// Points that may come back.
    pub stragglers: u32,
    /// The letter of its morale or effectiveness, or a leader's rating.
    pub quality: String,
    /// What the rules call the letter of one that fights, such as `morale`.
    pub quality_name: &'static str,
    /// Whatever else marks it, such as `wrecked` or `low ammunition`.
    pub marks: Vec<&'static str>,
}

impl Counter {
    /// The facing and the state of what it has in a hex.
    pub fn bearing_in(&self, hex: Hex) -> (Option<Direction>, &'static str) {
        let wing = self.wings.iter().find(|wing| wing.hex == hex);
        wing.map_or((self.facing, self.state), |wing| (wing.facing, wing.state))
    }

    /// The hexes that it stands in, its own first.
    pub fn covered(&self) -> impl Iterator<Item = Hex> + '_ {
        self.hex.into_iter().chain(self.extension.iter().copied())
    }
}

//! The rulebook's optional rules, which both players agree on before the game.

use super::{Battle, fieldworks};
use crate::scenario::Date;

/// An optional rule of the series.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Optional {
    /// 10.1f.
    Procrastination,
    /// Page 32.
    Confusion,
    /// Page 26.
    DefensiveOrders,
    /// Page 29.
    AttackIntensity,
    /// 10.0.
    RadiusOnly,
    /// Not the rulebook's: 10.1g leaves orders to the players' honesty.
    Override,

    /// 12.2.
    RoadSpace,
    /// Page 27.
    Breastworks,
    /// Its item 5, which brings the rest with it.
    LeadersDig,
    /// Pages 29 to 31.
    HiddenMarches,
}

impl Optional {
    /// Each with the name that `new --option` takes, and what it does.
    pub const ALL: [(Optional, &str, &str); 10] = [
        (
            Self::Procrastination,
            "procrastination",
            "An order for over an hour ahead is read only on initiative (10.1f)",
        ),
        (
            Self::Confusion,
            "confusion",
            "After a distorted order a command takes no other until a die shows 6 (page 32)",
        ),
        (
            Self::DefensiveOrders,
            "defensive-orders",
            "A defence needs an order, and can fail (page 26)",
        ),
        (
            Self::AttackIntensity,
            "attack-intensity",
            "An attack order says how hard it is pressed, from 1 to 3 (page 29)",
        ),
        (
            Self::RadiusOnly,
            "radius-only",
            "No written orders: only the command radius binds (10.0)",
        ),
        (Self::Override, "override", "A command may depart from its order on its owner's word"),
        (Self::RoadSpace, "road-space", "A column needs a hex of road for each B level (12.2)"),
        (Self::Breastworks, "breastworks", "Infantry in line may dig breastworks (page 27)"),
        (
            Self::LeadersDig,
            "breastworks-initiative",
            "Infantry may dig breastworks once a leader has had the initiative (page 27)",
        ),
        (
            Self::HiddenMarches,
            "hidden-marches",
            "A command may save its movement in secret, and spend it in one turn (page 29)",
        ),
    ];

    /// Whether it is offered in a battle of that date.
    pub(crate) fn suits(self, date: Option<Date>) -> bool {
        let dug = date.filter(|date| *date >= fieldworks::FIRST_DUG);
        match self {
            Self::Breastworks => dug.is_some(),
            Self::LeadersDig => dug.is_some_and(|date| date < fieldworks::SECOND_NATURE),
            _ => true,
        }
    }

    /// Whether it is that rule, or builds on it.
    pub(crate) fn includes(self, rule: Optional) -> bool {
        self == rule || (self, rule) == (Self::LeadersDig, Self::Breastworks)
    }
}

impl Battle {
    /// Whether this game is played with that optional rule.
    pub fn plays(&self, rule: Optional) -> bool {
        self.optional.iter().any(|played| played.includes(rule))
    }
}

//! A whole formation moved by one line: as far as this turn allows, keeping its line, its radius
//! and its written order. The lines that come out are signed like any others, so this may improve
//! without changing a game.

mod column;
mod course;
mod drive;
mod leaving;
mod line;
mod places;
mod posture;
mod retirement;

pub use course::most_central;
pub use posture::Posture;
pub use retirement::rear_of;

use crate::collect::CollectVec;
use crate::hexmap::{Direction, Hex};
use crate::rule_sets::brigade::rules::command::Ledger;
use crate::rule_sets::brigade::rules::turn::{March, Rehearsal};
use crate::rule_sets::brigade::rules::{Field, Form, FormationId, State, Status, UnitId, chain};
use crate::rules::{CounterKind, Scope};
use crate::sorted::{SortedMap, SortedSet};

/// How troops cover the ground.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Pace {
    /// In line of battle, up to the enemy if he is in the way.
    Advance,
    /// In column by the roads, forming line short of the enemy.
    March,
    /// In line of battle and facing the enemy, away from him.
    FallBack,
}

impl Pace {
    /// The form that a unit of that kind takes for it.
    fn form(self, kind: CounterKind) -> Option<Form> {
        Form::of(kind).map(|[fighting, marching]| match self {
            Pace::Advance | Pace::FallBack => fighting,
            Pace::March => marching,
        })
    }
}

/// An order to a formation, or to one unit, to go toward a hex.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Manoeuvre {
    /// The formation or unit.
    pub who: Scope,
    /// Where the middle of its line, or the head of its column, is to end.
    pub to: Hex,
    /// Points on the way.
    pub via: Vec<Hex>,
    /// The way it is to face; else toward the enemy, or the way it went.
    pub facing: Option<Direction>,
    /// How it goes.
    pub pace: Pace,
}

impl Manoeuvre {
    /// A formation's, with no points on the way and no facing.
    pub fn of(who: FormationId, to: Hex, pace: Pace) -> Manoeuvre {
        Manoeuvre { who: Scope::Formation(who), to, via: Vec::new(), facing: None, pace }
    }

    /// Its units on the map or at its edge. A formation leaves behind those that have routed, and
    /// those parts of it that follow orders of their own.
    pub fn units(&self, field: &Field<'_>) -> Vec<UnitId> {
        let units = match self.who {
            Scope::Unit(unit) => vec![unit],
            Scope::Formation(formation) => {
                let command = chain::command_over(field, formation);
                // A command also leads those who serve it only by keeping in its radius.
                let serves = |unit: UnitId| {
                    field.chain(unit).any(|above| above == formation)
                        || (command == Some(formation) && field.card(unit).traces_to.is_some())
                };
                let follows = |unit: &UnitId| {
                    serves(*unit)
                        && chain::command_of(field, *unit) == command
                        && field[*unit].state != State::Routed
                        && !field.card(*unit).train
                };
                field.battle.roster.units().filter(follows).collect_vec()
            }
            Scope::All | Scope::Arm(_) => Vec::new(),
        };
        let here = |unit: &UnitId| matches!(field[*unit].status, Status::Present | Status::Ready);
        units.into_iter().filter(here).collect_vec()
    }

    /// Adds this turn's moves to a rehearsal, and gives them. Units that have moved or are
    /// `reserved` are left alone.
    pub fn carry_out(
        &self,
        rehearsal: &mut Rehearsal<'_>,
        ledger: Option<&Ledger>,
        reserved: &SortedSet<UnitId>,
    ) -> Vec<March> {
        self.carry_out_with(rehearsal, ledger, reserved, &SortedMap::new())
    }

    /// The same, with some units sent to `posts` of their own instead of their places in the line.
    pub fn carry_out_with(
        &self,
        rehearsal: &mut Rehearsal<'_>,
        ledger: Option<&Ledger>,
        reserved: &SortedSet<UnitId>,
        posts: &SortedMap<UnitId, Hex>,
    ) -> Vec<March> {
        let mut units = self.units(rehearsal.field());
        units.retain(|unit| !reserved.contains(unit) && !rehearsal.has_moved(*unit));
        let mut made = ledger.map_or(Vec::new(), |ledger| {
            let hidden = self.follow_route(rehearsal, ledger, &units);
            hidden.unwrap_or_else(|| self.leave(rehearsal, ledger, &units))
        });
        units.retain(|unit| !rehearsal.has_moved(*unit));
        let places = self.places(rehearsal.field(), &units, posts);
        made.extend(drive::Drive::new(rehearsal, ledger, self.facing, places).run());
        made
    }

    /// Whether there is nothing left to do: a unit is in the hex, or a formation has reached it and
    /// closed up.
    pub fn has_arrived(&self, field: &Field<'_>) -> bool {
        let mut units = self.units(field);
        if let Scope::Unit(_) = self.who {
            return units.iter().all(|unit| field[*unit].hexes().any(|hex| hex == self.to));
        }
        if self.is_leaving(field) {
            return units.is_empty();
        }
        if units.iter().any(|unit| field.card(*unit).kind.fights()) {
            units.retain(|unit| field.card(*unit).kind.fights());
        }
        let range = |unit: &UnitId| field[*unit].hexes().map(|hex| hex.distance(self.to)).min();
        let spread = units.len() as u32 + 2;
        units.iter().all(|unit| range(unit).is_some_and(|range| range <= spread))
            && (units.is_empty() || units.iter().any(|unit| range(unit) <= Some(1)))
    }
}

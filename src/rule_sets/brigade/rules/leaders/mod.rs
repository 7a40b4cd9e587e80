//! Section 25: leaders, and with them headquarters and wagons.

mod refuge;
mod replacement;
mod succession;

pub(super) use refuge::{leave_the_fallen, retire_the_idle};
pub(crate) use succession::{first_holder, heir, officer, own_post};

use super::procedures::procedures;
use super::turn::{Event, Fate, Play};
use super::{Field, UnitId, movement, radius, special};
use crate::arrange::Arrange;
use crate::collect::CollectVec;
use crate::hexmap::Hex;
use crate::rules::Choice;
use crate::side::Side;

procedures! { leaders:
    /// 25.5: whether a division's leader may end his move with this unit of it.
    fn is_escort(field: &Field<'_>, unit: UnitId) -> bool = fights;
    /// Troops or guns come into a hex where only enemy counters that do not fight stand.
    pub(crate) fn overrun(play: &mut Play<'_>, by: UnitId, hex: Hex) = refuge::scatter;
    /// 25.4a: the man in a post is killed or wounded, and another takes it.
    fn replace(play: &mut Play<'_>, post: UnitId) = replacement::replace;
}

fn fights(field: &Field<'_>, unit: UnitId) -> bool {
    field.card(unit).kind.fights()
}

/// 25.3a: the senior of these leaders. Of equals it is the one told to be, or else the best.
pub(super) fn senior(play: &Play<'_>, leaders: &[UnitId]) -> Option<UnitId> {
    let field = &play.field;
    leaders.iter().copied().max_by_key(|leader| {
        let told = play.chooses(*leader, Choice::Senior).map_or(1, |yes| 2 * u8::from(yes));
        (field.formation(field.card(*leader).formation).level, told, field.rating(*leader))
    })
}

/// Page 35: what a roll does to a leader. Snipers may wound him from a lower one.
pub(crate) fn fate(field: &Field<'_>, roll: u32, wounds_on: Option<u32>) -> Fate {
    let table = &field.battle.tables.leaders;
    match roll {
        roll if roll <= table.killed => Fate::Killed,
        roll if roll >= wounds_on.unwrap_or(table.wounded) => Fate::Wounded,
        _ => Fate::Unhurt,
    }
}

/// The hexes of the troops that a leader has to stay with.
pub(super) fn escorts(field: &Field<'_>, leader: UnitId) -> Vec<Hex> {
    let formation = field.card(leader).formation;
    let troops = field.members(formation).filter(|unit| field.card(*unit).is_troops());
    troops.flat_map(|unit| field[unit].hexes()).collect_vec()
}

/// 25.5: where a leader who is not with his troops goes. One who has not moved picks the
/// most central of those he could ride to, and any other the nearest; but he stays within his
/// own superior's radius if he can.
fn escort_for(field: &Field<'_>, leader: UnitId, has_moved: bool) -> Option<Hex> {
    let here = field[leader].hex.filter(|_| radius::rides_with_troops(field, leader))?;
    let formation = field.card(leader).formation;
    let own = |unit: &UnitId| field.chain(*unit).any(|above| above == formation);
    let escorts = escorts(field, leader);
    if field.fighters(here).filter(own).any(|unit| is_escort(field, unit)) {
        return None;
    }
    let ride = if has_moved { 0 } else { movement::allowance(field, leader, None).floor() };
    let spread = |hex: Hex| escorts.iter().map(|other| hex.distance(*other)).max();
    let mut ranked = escorts.clone();
    ranked
        .arrange_by(|hex| (here.distance(*hex).max(ride), spread(*hex), here.distance(*hex), *hex));
    ranked
        .iter()
        .find(|hex| radius::in_radius_at(field, leader, &[**hex]))
        .or(ranked.first())
        .copied()
}

impl Play<'_> {
    pub(crate) fn displace(&mut self, unit: UnitId, from: Hex, to: Hex, by_enemy: bool) {
        self.field.put(unit, to);
        self.events.push(Event::Displaced { unit, from, to, by_enemy });
    }

    /// 25.5: each of a side's leaders who is left without his troops rides to them.
    pub(crate) fn gather_leaders(&mut self, side: Side) {
        for leader in self.field.present(side).collect_vec() {
            let escort = escort_for(&self.field, leader, self.moved.contains(&leader));
            if let Some((from, to)) = self.field[leader].hex.zip(escort) {
                self.displace(leader, from, to, false);
            }
        }
    }

    /// 25.4: rolls for a leader whose hex has taken casualties. If he falls, gives the rating
    /// that he had.
    pub(crate) fn check_leader(&mut self, leader: UnitId, wounds_on: Option<u32>) -> Option<u8> {
        let (dice, roll) = self.two_dice(&format!("leader loss {}", self.field.card(leader).id));
        let civilian = special::is_civilian(&self.field, leader);
        let fate = match fate(&self.field, roll, wounds_on) {
            Fate::Wounded if civilian => Fate::Unhurt,
            fate => fate,
        };
        let (name, rating) = (self.field.name(leader).to_owned(), self.field.rating(leader));
        self.events.push(Event::LeaderCheck { leader, name, dice, fate });
        (fate != Fate::Unhurt).then(|| {
            if civilian {
                self.destroy(leader)
            } else {
                replace(self, leader)
            }
            rating
        })
    }
}

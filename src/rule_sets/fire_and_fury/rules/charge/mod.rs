//! Rules 7.3 and 7.5: charges are fought, and the winners break through.

mod contest;

pub use contest::{Contest, Onset, Party};
pub(crate) use contest::{contest, defenders, redirected};

use super::tables::{Back, Fate, GunHarm, Inches, Sequel};
use super::turn::{End, Event, Play, Round};
use super::{leaders, movement};
use crate::collect::CollectVec;
use crate::hexmap::Hex;
use crate::rules::UnitId;

impl Play<'_> {
    /// Those whom a unit is about to fight.
    pub(super) fn foes(&self, unit: UnitId) -> Vec<UnitId> {
        let foe = |onset: &Onset| match onset.unit == unit {
            true => Some(onset.target),
            false => {
                contest::defenders(&self.field, onset.target).contains(&unit).then_some(onset.unit)
            }
        };
        self.onsets.iter().filter_map(foe).collect_vec()
    }

    /// The charges that are ordered, those on one target together, in the order written.
    fn combats(&self) -> Vec<Vec<Onset>> {
        let mut combats: Vec<Vec<Onset>> = Vec::new();
        for onset in self.onsets.iter().map(|onset| contest::redirected(&self.field, *onset)) {
            let same =
                |combat: &&mut Vec<Onset>| combat.iter().any(|old| old.target == onset.target);
            match combats.iter_mut().find(same) {
                Some(combat) => combat.push(onset),
                None => combats.push(vec![onset]),
            }
        }
        combats
    }

    /// The first round of each charge, were no fire to tell.
    pub fn contests(&self) -> Vec<Contest> {
        self.combats().iter().filter_map(|onsets| contest(&self.field, onsets, false)).collect_vec()
    }

    /// Every charge, and then every breakthrough.
    pub(super) fn charge_phase(&mut self) {
        let combats = self.combats();
        self.onsets.clear();
        let pressing = combats.iter().filter_map(|onsets| self.fight(onsets, false)).collect_vec();
        pressing.into_iter().for_each(|unit| self.break_through(unit));
    }

    /// Rule 7.3: fights until one side gives way. Gives the brigade that is to break through.
    fn fight(&mut self, onsets: &[Onset], breakthrough: bool) -> Option<UnitId> {
        let mut fought = false;
        while let Some(contest) = contest(&self.field, onsets, breakthrough) {
            fought = true;
            let sequel = self.round(&contest)?;
            if sequel == Sequel::Again {
                continue;
            }
            let standing = |unit: &&UnitId| self.field[**unit].hex.is_some();
            let unit = *contest.attackers.units.iter().find(standing)?;
            let onset = onsets.iter().find(|onset| onset.unit == unit)?;
            self.take_ground(onset);
            let presses =
                sequel == Sequel::Breakthrough || (sequel == Sequel::Choice && onset.presses_on);
            return presses.then_some(unit);
        }
        for onset in onsets {
            if !fought && self.field[onset.unit].hex.is_some() {
                self.events.push(Event::Unopposed(onset.unit));
            }
            self.take_ground(onset);
        }
        None
    }

    fn round(&mut self, contest: &Contest) -> Option<Sequel> {
        let (attackers, defenders) = (&contest.attackers.units, &contest.defenders.units);
        defenders.iter().for_each(|unit| self.rouse(*unit));
        let dice = [
            self.die("charge by", *attackers.first()?),
            self.die("defence by", *defenders.first()?),
        ];
        let difference = dice[0].face as i32 - dice[1].face as i32 + contest.edge();
        let row = self.field.battle.tables.charge.results.at(difference);
        let effects = self.effects(|play| {
            if let Some(fate) = &row.defender {
                play.suffer(defenders, fate, difference, contest.from);
            }
            if let Some(fate) = &row.attacker {
                play.suffer(attackers, fate, difference, contest.hex);
            }
        });
        self.events.push(Event::Charge(Round {
            contest: contest.clone(),
            dice,
            difference,
            result: row.name.clone(),
            carried: row.then > Some(Sequel::Again),
            effects,
        }));
        row.then
    }

    fn suffer(&mut self, units: &[UnitId], fate: &Fate, difference: i32, threat: Hex) {
        let (brigades, guns): (Vec<UnitId>, Vec<UnitId>) =
            units.iter().partition(|unit| self.field.card(**unit).arm.is_brigade());
        let leader = brigades.iter().find_map(|unit| leaders::leader_with(&self.field, *unit));
        if let Some(leader) = leader.filter(|_| fate.leader_captured) {
            self.remove(leader, End::Captured);
        }
        if let Some(&chief) = brigades.first() {
            let beyond = |limit: u8| difference.unsigned_abs().saturating_sub(limit.into());
            let more = u8::try_from(fate.more_beyond.map_or(0, beyond)).unwrap_or(u8::MAX);
            self.lose(chief, fate.loses.saturating_add(more));
        }
        // Guns on their own have no stand to lose.
        let alone = (brigades.is_empty() && fate.loses > 0).then_some(GunHarm::Damaged);
        if let Some((&battery, harm)) = guns.first().zip(fate.battery.or(alone)) {
            self.harm_guns(battery, harm);
        }
        brigades.iter().for_each(|unit| self.disorder(*unit));
        let Some(back) = fate.back else { return };
        brigades.iter().for_each(|unit| self.retreat(*unit, threat, back));
        for battery in guns {
            self.harm_guns(battery, GunHarm::Silenced);
            self.retreat(battery, threat, if back == Back::Step { Back::Clear } else { back });
        }
    }

    fn take_ground(&mut self, onset: &Onset) {
        let Onset { unit, hex, .. } = *onset;
        if let Some(from) = self.field[unit].hex.filter(|_| self.field.crowder(unit, hex).is_none())
        {
            self.advance(unit, vec![from, hex], false);
        }
    }

    fn advance(&mut self, unit: UnitId, path: Vec<Hex>, breakthrough: bool) {
        if let Some(&end) = path.last() {
            self.field.place(unit, end);
            self.events.push(Event::Advanced { unit, path, breakthrough });
            self.clear_leaders();
        }
    }

    /// Rule 7.5: half a move at the nearest enemy, and a charge if that reaches him.
    fn break_through(&mut self, unit: UnitId) {
        let (field, card) = (&self.field, self.field.card(unit));
        let Some(origin) = field[unit].hex else { return };
        let Some(enemy) = field.nearest_enemy(origin, card.side) else { return };
        let form = field[unit].form;
        let budget = Inches::whole(field.battle.gait(card.arm, form).rate.inches.into()).half();
        let charges = movement::charges(field, unit, form, budget).into_iter();
        let (route, struck) = match charges.min_by_key(|(_, hex)| origin.distance(*hex)) {
            Some((route, hex)) => (Some(route), Some(hex)),
            None => {
                let routes = movement::routes(field, unit, form, budget, true).into_iter();
                let nearest = routes.min_by_key(|(hex, route)| (hex.distance(enemy), route.cost));
                (nearest.map(|(_, route)| route), None)
            }
        };
        let path =
            [origin].into_iter().chain(route.into_iter().flat_map(|way| way.path)).collect_vec();
        let end = path.last().copied().unwrap_or(origin);
        let onset = struck.and_then(|hex| {
            Some(Onset { unit, origin, hex, target: field.occupant(hex)?, presses_on: false })
        });
        self.field.unit_mut(unit).facing = Some(end.sides_toward(struck.unwrap_or(enemy))[0]);
        self.advance(unit, path, true);
        if let Some(onset) = onset {
            self.fight(&[onset], true);
        }
    }
}

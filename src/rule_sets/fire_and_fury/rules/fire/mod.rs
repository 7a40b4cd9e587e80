//! Rules 6.1 to 6.5: musketry and cannonade.

mod losses;

use std::cmp::Reverse;

use super::special::{self, Alarm};
use super::turn::{End, Event, Fire, Play};
use super::{Arm, Bearing, Field, Form, Status, leaders, movement};
use crate::collect::CollectVec;
use crate::fraction::FirePoints;
use crate::hexmap::{Hex, Obstacle};
use crate::rules::{Modifiers, Target, UnitId};
use crate::side::Side;
use crate::sorted::SortedMap;

/// A battery, a gunboat, or the part of a brigade's front rank that stands in one hex.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Firer {
    /// Whose it is.
    pub unit: UnitId,
    /// Where it stands; none for a gunboat.
    pub from: Option<Hex>,
    /// Its stands; one for a battery or a gunboat.
    pub stands: u8,
}

/// What one firer adds to the fire on a target.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Shot {
    /// Who fires.
    pub firer: Firer,
    /// The target's hex that he aims at.
    pub at: Hex,
    /// The range in hexes.
    pub range: u32,
    /// His fire points, after the factors.
    pub points: FirePoints,
    /// Why they were halved or doubled.
    pub factors: Vec<&'static str>,
}

/// All the fire on one target, before its die.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Volley {
    /// The target.
    pub target: UnitId,
    /// Who fires on it.
    pub shots: Vec<Shot>,
    /// What is added to the die.
    pub modifiers: Modifiers,
}

impl Volley {
    /// The fire points of all the shots.
    pub fn points(&self) -> FirePoints {
        self.shots.iter().map(|shot| shot.points).sum()
    }
}

/// Rule 6.1: the parts of a unit that can fire as it is drawn up.
pub(crate) fn firers(field: &Field<'_>, unit: UnitId) -> Vec<Firer> {
    let state = &field[unit];
    let alone = |from| vec![Firer { unit, from, stands: 1 }];
    let stunned = field.so_far.alarms.get(&unit) == Some(&Alarm::Surprised);
    if stunned || state.silenced || field.so_far.busy.contains(&unit) || field.is_mounted(unit) {
        return Vec::new();
    }
    match (state.status, state.form) {
        (Status::Afloat, _) => alone(None),
        (_, Some(Form::Unlimbered)) if state.hex.is_some() => alone(state.hex),
        _ => {
            let mut left = field.front_rank(unit);
            let section = |hex| {
                let stands = left.min(field.battle.tables.stands.per_hex);
                left -= stands;
                (stands > 0).then_some(Firer { unit, from: Some(hex), stands })
            };
            state.hexes().filter_map(section).collect_vec()
        }
    }
}

/// Rule 6.1: what blocks the sight between two hexes. The brigades in them do not.
pub(crate) fn obstacle(field: &Field<'_>, from: Hex, to: Hex) -> Option<Obstacle> {
    let ends = [field.brigade_at(from), field.brigade_at(to)];
    let blocks = |hex| field.occupant(hex).is_some_and(|unit| !ends.contains(&Some(unit)));
    field.battle.board.obstacle(from, to, blocks)
}

/// Rule 6.2: the fire points of one of a unit's stands at so many hexes.
pub(crate) fn stand_fire(field: &Field<'_>, unit: UnitId, range: u32) -> Option<FirePoints> {
    let (tables, card) = (&field.battle.tables, field.card(unit));
    let fire = &tables.fire;
    let weapons = if card.side == Side::Union { &fire.union } else { &fire.confederate };
    let row = match card.arm {
        Arm::Infantry => &weapons.infantry,
        Arm::Cavalry => &weapons.cavalry,
        _ => &weapons.battery,
    };
    row.get(fire.ranges.iter().position(|most| range <= tables.hexes(*most))?).copied()
}

/// Whether a hex is in a firer's range, arc and sight.
pub(crate) fn bears_on(field: &Field<'_>, firer: Firer, hex: Hex) -> bool {
    firer.from.zip(field[firer.unit].facing).is_some_and(|(from, facing)| {
        stand_fire(field, firer.unit, from.distance(hex)).is_some()
            && Bearing::of(hex, from, facing) == Bearing::InArc
            && obstacle(field, from, hex).is_none()
    })
}

/// Rule 6.2: a firer's shot at the nearest part of a target that he can hit.
pub(crate) fn shot(field: &Field<'_>, firer: Firer, target: UnitId) -> Option<Shot> {
    let Some(from) = firer.from else { return special::gunboat_shot(field, firer, target) };
    let open = field[target].hexes().filter(|hex| bears_on(field, firer, *hex));
    let at = open.min_by_key(|hex| from.distance(*hex))?;
    let (range, state) = (from.distance(at), &field[firer.unit]);
    let each = stand_fire(field, firer.unit, range)?;
    let mut points = each.times(FirePoints::whole(firer.stands.into()));
    let mut factors = Vec::new();
    let weak = [
        (state.disordered, "disordered x1/2"),
        (state.low_ammunition, "low ammunition x1/2"),
        (state.damaged, "damaged x1/2"),
    ];
    factors.extend(weak.into_iter().find(|(holds, _)| *holds).map(|(_, why)| why));
    if field.so_far.alarms.get(&firer.unit) == Some(&Alarm::Hasty) {
        factors.push("hasty alarm x1/2");
    }
    factors.iter().for_each(|_| points = points.half());
    if field.outflanks(from, target) {
        factors.push("enfilade x2");
        points += points;
    }
    Some(Shot { firer, at, range, points, factors })
}

/// Rule 6.3.
pub(crate) fn volley(field: &Field<'_>, target: UnitId, shots: Vec<Shot>) -> Volley {
    let form = field[target].form;
    let mut modifiers = Modifiers::default();
    let exposed = [
        (form == Some(Form::Limbered), "limbered"),
        (form.is_some_and(Form::is_column), "in column"),
        (field.is_mounted(target), "mounted"),
        (field.so_far.changed_form.contains(&target), "changed formation"),
    ];
    modifiers.add_once(&exposed, field.battle.tables.fire.exposed);
    let (name, cover) = movement::cover(field, target);
    modifiers.add(name, cover.fire);
    Volley { target, shots, modifiers }
}

impl Play<'_> {
    /// Rule 6.1: a firer in a charge fires on those he fights; any other on the first that he was
    /// told to and can, or else on the nearest.
    fn choose_target(&self, firer: Firer, enemies: &[UnitId]) -> Option<(UnitId, Shot)> {
        let field = &self.field;
        let aim = |target: UnitId| Some((target, shot(field, firer, target)?));
        let foes = self.foes(firer.unit);
        if let Some(shot) = foes.into_iter().filter_map(aim).min_by_key(|(_, shot)| shot.range) {
            return Some(shot);
        }
        let doctrine = self.doctrine(firer.unit);
        let named = doctrine.and_then(|told| told.targets(field, firer.unit));
        if let Some((targets, only)) = named {
            let units = targets.iter().filter_map(|target| match *target {
                Target::Unit(unit) => Some(unit),
                Target::Hex(hex) => field.occupant(hex),
            });
            let found = units.filter(|unit| enemies.contains(unit)).find_map(aim);
            if found.is_some() || only {
                return found;
            }
        }
        let longest = doctrine.and_then(|told| told.range(field, firer.unit));
        let preferred = doctrine.and_then(|told| told.preferred(field, firer.unit));
        let shots = enemies.iter().copied().filter_map(aim);
        shots.filter(|(_, shot)| longest.is_none_or(|most| shot.range <= most)).min_by_key(
            |(target, shot)| {
                let arm = field.card(*target).arm;
                let unwanted = preferred.is_some_and(|kind| arm.kind() != kind);
                (unwanted, shot.range, !arm.is_brigade(), Reverse(shot.points))
            },
        )
    }

    /// The fire that a side would give as the field stands, by target in the order of battle.
    pub fn volleys(&self, side: Side) -> Vec<Volley> {
        let field = &self.field;
        let enemies = field.troops(side.opponent()).collect_vec();
        let mut aimed: SortedMap<UnitId, Vec<Shot>> = SortedMap::new();
        for firer in field.army(side).flat_map(|unit| firers(field, unit)) {
            if let Some((target, shot)) = self.choose_target(firer, &enemies) {
                aimed.entry(target).or_default().push(shot);
            }
        }
        let least = field.battle.tables.fire.columns.first().copied();
        let volleys = aimed.into_iter().map(|(target, shots)| volley(field, target, shots));
        volleys.filter(|volley| Some(volley.points()) >= least).collect_vec()
    }

    /// One side's fire, all aimed before any is rolled. Its silenced guns then recover.
    pub(super) fn fire_phase(&mut self, side: Side) {
        self.volleys(side).into_iter().for_each(|volley| self.fire(volley));
        for unit in self.field.army(side) {
            self.field.unit_mut(unit).silenced = false;
        }
    }

    /// Rules 6.3 and 6.4.
    pub(super) fn fire(&mut self, volley: Volley) {
        let (table, target) = (&self.field.battle.tables.fire, volley.target);
        let die = self.die("fire on", target);
        let roll = table.roll(die.face, volley.modifiers.total());
        let row = table.result(volley.points(), roll);
        self.rouse(target);
        let leader = leaders::leader_with(&self.field, target);
        let effects = self.effects(|play| {
            match row {
                Some(row) if play.field.card(target).arm.is_brigade() => {
                    let before = play.field.stands(target);
                    play.lose(target, row.loses);
                    play.disorder(target);
                    let lost = before - play.field.stands(target);
                    *play.field.so_far.lost_to_fire.entry(target).or_default() += lost;
                }
                Some(row) => play.harm_guns(target, row.battery),
                None => {}
            }
            if die.face == u32::from(table.mishap) {
                play.mishaps(&volley, leader);
            }
        });
        let result = row.map(|row| row.name.clone());
        self.events.push(Event::Fire(Fire { volley, die, roll, result, effects }));
    }

    /// Rule 6.5.
    fn mishaps(&mut self, volley: &Volley, leader: Option<UnitId>) {
        let field = &self.field;
        let firing = volley.shots.iter().map(|shot| shot.firer.unit);
        let brigades = firing.filter(|unit| field.card(*unit).arm.is_brigade());
        let largest = brigades.min_by_key(|unit| Reverse(field.stands(*unit)));
        if let Some(unit) = largest.filter(|unit| !field[*unit].low_ammunition) {
            self.field.unit_mut(unit).low_ammunition = true;
            self.events.push(Event::LowAmmunition(unit));
        }
        if let Some(leader) = leader {
            let die = self.die("leader", leader);
            self.events.push(Event::Risked(leader, die));
            if die.face <= self.field.battle.tables.fire.leader_falls.into() {
                self.remove(leader, End::Fell);
            }
        }
    }
}

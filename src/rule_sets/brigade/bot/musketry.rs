//! What a fire phase should cost each side, as the mover's troops are given their places.

use crate::arrange::Arrange;
use crate::collect::CollectVec;
use crate::fraction::FirePoints;
use crate::hexmap::{Direction, Hex};
use crate::rule_sets::brigade::rules::fire::{self, Firer};
use crate::rule_sets::brigade::rules::tables::FireResult;
use crate::rule_sets::brigade::rules::{Field, State, UnitId, sight};
use crate::rules::{Doctrine, Instruction, Precept, Scope, Target};
use crate::side::Side;
use crate::sorted::{SortedMap, SortedSet};

/// Harm is reckoned in hundredths of a casualty.
pub(super) type Harm = i32;

/// What a morale check is worth.
const CHECK: Harm = 25;

/// What it adds to that if the fire comes from a flank.
const PANIC: Harm = 60;

/// The least gain for which a unit is told where to fire.
const WORTH_A_LINE: Harm = 10;

/// The fire on one hex.
#[derive(Clone, Copy, Default)]
struct Fire {
    points: FirePoints,
    flanks: bool,
}

/// One of the enemy's firers.
struct Threat {
    firer: Firer,
    /// The range of its nearest target so far, or one more than it fires at.
    busy_at: u32,
}

pub(super) struct Musketry<'m, 'a> {
    field: &'m Field<'a>,
    side: Side,
    /// For each column of the Fire Table, its least points and its mean harm.
    columns: Vec<(FirePoints, Harm)>,
    threats: Vec<Threat>,
    /// Our fire on each of the enemy's hexes.
    aimed: SortedMap<Hex, Fire>,
}

impl<'m, 'a> Musketry<'m, 'a> {
    /// With nobody placed.
    pub fn new(field: &'m Field<'a>) -> Self {
        let side = field.position().side;
        let columns = field.battle.tables.fire.columns.all().iter().map(|column| {
            let harm = |roll: u32| match column.result(roll) {
                FireResult::Miss => 0,
                FireResult::Check(_) => CHECK,
                FireResult::Hits(halves) => CHECK + 50 * halves.0.min(99) as Harm,
            };
            let all: Harm = (2..=12).map(|roll| harm(roll) * (6 - roll.abs_diff(7)) as Harm).sum();
            (FirePoints::whole(column.from.into()), all / 36)
        });
        let threat = |firer: Firer| {
            let range = fire::chosen_range(field, firer.unit, &Doctrine::default());
            let range = range.min(field.battle.tables.fire.usual_gun_range);
            Threat { firer, busy_at: range.saturating_add(1) }
        };
        let threats =
            fire::all_firers(field, side.opponent()).into_iter().map(threat).collect_vec();
        Musketry { field, side, columns: columns.collect_vec(), threats, aimed: SortedMap::new() }
    }

    /// The harm of a fire with that shift, read between the columns.
    fn harm(&self, fire: Fire, shift: i32) -> Harm {
        let tables = &self.field.battle.tables;
        let Some(last) = self.columns.len().checked_sub(1).filter(|_| fire.points.0 > 0) else {
            return 0;
        };
        let base = self.columns.iter().rposition(|(from, _)| *from <= fire.points).unwrap_or(0);
        let shift = if fire.flanks { shift.max(tables.fire.shifts.exposed.into()) } else { shift };
        let mean =
            |column: usize| self.columns[column.saturating_add_signed(shift as isize).min(last)].1;
        let (from, to) = (self.columns[base].0.0, self.columns[(base + 1).min(last)].0.0);
        let part = i64::from(fire.points.0.saturating_sub(from).min(to.saturating_sub(from)));
        let more = i64::from(mean(base + 1) - mean(base)) * part
            / i64::from(to.saturating_sub(from).max(1));
        mean(base) + more as Harm + if fire.flanks { PANIC } else { 0 }
    }

    /// The enemy's hex that a unit would fire on from a hex, and all the fire there with its own.
    fn shot(&self, unit: UnitId, hex: Hex) -> Option<(Hex, Fire)> {
        let (field, card) = (self.field, self.field.card(unit));
        let (limits, strength) = (&field.battle.tables.stacking, field.strength(unit));
        let (weight, range) = match card.is_guns() {
            true => {
                let guns = FirePoints::whole(strength.min(limits.firing_guns));
                (guns, field.battle.tables.fire.usual_gun_range)
            }
            false => (field.fire_points(unit, strength).min(limits.firing_points), u32::MAX),
        };
        let flanks = |foe: Hex| {
            field.fighters(foe).next().is_some_and(|top| fire::is_flanked(field, top, foe, hex))
        };
        let near = field.held(self.side.opponent()).within(hex, range.min(card.weapon.range()));
        let seen = near.filter(|foe| sight::obstacle(field, Some(self.side), hex, *foe).is_none());
        let foe = seen.min_by_key(|foe| (hex.distance(*foe), !flanks(*foe)))?;
        let others = self.aimed.get(&foe).copied().unwrap_or_default();
        let points = others.points + card.weapon.points(weight, hex.distance(foe))?;
        Some((foe, Fire { points, flanks: others.flanks || flanks(foe) }))
    }

    /// What a unit's fire from a hex would add to the enemy's losses.
    pub fn dealt(&self, unit: UnitId, hex: Hex) -> Harm {
        self.shot(unit, hex).map_or(0, |(foe, fire)| self.gain(foe, fire))
    }

    /// What raising the fire on a hex to that would add.
    fn gain(&self, foe: Hex, fire: Fire) -> Harm {
        let (field, shifts) = (self.field, &self.field.battle.tables.fire.shifts);
        let Some(top) = field.fighters(foe).next() else { return 0 };
        let exposed = field[top].wing(foe).state >= State::Disorganized || !field[top].can_fire();
        let shift =
            if exposed { shifts.exposed.into() } else { -i32::from(fire::has_cover(field, foe)) };
        let before = self.aimed.get(&foe).map_or(0, |others| self.harm(*others, shift));
        (self.harm(fire, shift) - before) * if field.is_wrecked(top) { 8 } else { 10 } / 10
    }

    /// The enemy's firers that would turn on a hex, each with its range and points.
    fn turned_on(&self, hex: Hex) -> impl Iterator<Item = (usize, u32, FirePoints)> {
        self.threats.iter().enumerate().filter_map(move |(number, threat)| {
            let range = Some(threat.firer.from.distance(hex)).filter(|it| *it <= threat.busy_at)?;
            let usual = self.field.battle.tables.fire.usual_gun_range;
            let shot =
                (range <= usual).then(|| fire::shot(self.field, threat.firer, hex).ok())??;
            // It is as likely to keep to the target that it has.
            let shared = range == threat.busy_at;
            Some((number, range, if shared { shot.points.half() } else { shot.points }))
        })
    }

    /// What standing in a hex would add to our losses.
    pub fn taken(&self, hex: Hex) -> Harm {
        let points = self.turned_on(hex).map(|(.., points)| points).sum();
        // Those beside it can turn and fire in their own player-turn.
        let near = self.field.held(self.side.opponent());
        let near =
            near.within(hex, self.field.battle.tables.command.engaged_within.min(2)).collect_vec();
        let faces_all = |facing: &Direction| {
            let mut sides = near.iter().flat_map(|foe| hex.sides_toward(*foe));
            sides.all(|side| facing.front().contains(&side))
        };
        let flanks = !Direction::ALL.iter().any(faces_all);
        self.harm(Fire { points, flanks }, -i32::from(fire::has_cover(self.field, hex)))
    }

    /// A unit's shots if it is told to fire on a hex, or told nothing: all the fire on each target.
    fn volleys(&self, firers: &[Firer], told: Option<Hex>) -> SortedMap<Hex, Fire> {
        let (field, mut all) = (self.field, SortedMap::new());
        for &firer in firers {
            let shot = |foe: Hex| Some((foe, fire::shot(field, firer, foe).ok()?));
            let usual =
                || fire::choose_target(field, firer, &Doctrine::default(), &SortedSet::new());
            let Some((foe, shot)) = told.and_then(shot).or_else(|| shot(usual()?)) else {
                continue;
            };
            let fire: &mut Fire =
                all.entry(foe).or_insert(self.aimed.get(&foe).copied().unwrap_or_default());
            fire.points += shot.points;
            fire.flanks |= field
                .fighters(foe)
                .take(1)
                .any(|top| fire::is_flanked(field, top, foe, firer.from));
        }
        all
    }

    /// Targets for the units that would do more by leaving the nearest to others. Each point of fire
    /// on one hex adds less than the last.
    pub fn spread_fire(mut self) -> Vec<Instruction> {
        let (field, mut units) = (self.field, SortedMap::<_, Vec<_>>::new());
        let reach = field.battle.tables.fire.usual_gun_range;
        for firer in fire::all_firers(field, self.side) {
            units.entry(firer.unit).or_default().push(firer);
        }
        let choices = |(unit, firers): (UnitId, Vec<Firer>)| {
            let seen = |firer: &Firer| {
                let near = field.held(self.side.opponent()).within(firer.from, reach);
                near.filter(|foe| fire::shot(field, *firer, *foe).is_ok()).collect_vec()
            };
            (firers.iter().flat_map(seen).collect::<SortedSet<_>>(), unit, firers)
        };
        let mut units = units.into_iter().map(choices).filter(|it| !it.0.is_empty()).collect_vec();
        units.arrange_by(|(targets, ..)| targets.len());
        let mut lines = Vec::new();
        for (targets, unit, firers) in units {
            let worth = |told: &Option<Hex>| -> Harm {
                let volleys = self.volleys(&firers, *told).into_iter();
                volleys.map(|(foe, fire)| self.gain(foe, fire)).sum::<Harm>()
                    - told.map_or(0, |_| WORTH_A_LINE)
            };
            let told = targets.into_iter().map(Some).chain([None]).max_by_key(worth).flatten();
            self.aimed.extend(self.volleys(&firers, told));
            let precept = told.map(|hex| Precept::Fire(vec![Target::Hex(hex)], false));
            lines.extend(precept.map(|precept| Instruction { scope: Scope::Unit(unit), precept }));
        }
        lines
    }

    /// Notes where a unit will stand.
    pub fn place(&mut self, unit: UnitId, hex: Hex) {
        self.aimed.extend(self.shot(unit, hex));
        for (number, range, _) in self.turned_on(hex).collect_vec() {
            self.threats[number].busy_at = range;
        }
    }
}

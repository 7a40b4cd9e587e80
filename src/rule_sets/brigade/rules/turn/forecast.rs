//! The exact chances of a volley or an assault, found by playing it once for each way in which its
//! dice can matter.

use serde::Serialize;

use super::event::{Event, Fate, Occasion};
use super::play::Play;
use super::trial::{Snapshot, Trial};
use crate::chance::Chance;
use crate::collect::CollectVec;
use crate::dice::{Dice, Die};
use crate::hexmap::{Direction, Hex};
use crate::rule_sets::brigade::rules::assault::{self, Fight, Round};
use crate::rule_sets::brigade::rules::fire::{self, Body, Volley};
use crate::rule_sets::brigade::rules::tables::{FireResult, MoraleResult, Victor};
use crate::rule_sets::brigade::rules::{Field, Form, State, Unit, UnitId, leaders, special};
use crate::sorted::SortedMap;

/// The most times that one forecast plays its attack. Only a hex crowded with leaders or with
/// parts of batteries needs more.
const MOST_PLAYS: usize = 30_000;

/// What one side of an attack stands to suffer.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Hurt {
    /// The average of the strength points and gun points that it loses for good.
    pub casualties: Chance,
    /// The average of its stragglers.
    pub stragglers: Chance,
    /// The average number of its leaders who fall.
    pub leaders: Chance,
    /// The chance of each state for its top unit; one that is destroyed has none.
    pub states: SortedMap<State, Chance>,
}

/// What may come of a volley.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct FireForecast {
    /// The chance of each number of points lost for good.
    pub losses: SortedMap<u32, Chance>,
    /// The chance that the hex is left without troops or guns.
    pub cleared: Chance,
    /// The chance that a wagon with no troops or guns is destroyed.
    pub wagon_lost: Chance,
    /// What the target suffers.
    pub target: Hurt,
}

/// What may come of an assault.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct AssaultForecast {
    /// The chance that the attackers end in the hex.
    pub taken: Chance,
    /// The chance that neither side gives way, and it comes to the close combat table.
    pub contested: Chance,
    /// What the attackers suffer.
    pub attackers: Hurt,
    /// What the defenders suffer.
    pub defenders: Hurt,
}

impl Hurt {
    /// Adds the losses between two fields, and gives those that are for good.
    fn add_losses(
        &mut self,
        body: &Body,
        before: &Snapshot,
        trial: &Trial<'_, '_>,
        chance: Chance,
    ) -> u32 {
        let play = &trial.play;
        let more = |read: fn(&Unit) -> u16| -> u32 {
            let gained = |unit: &UnitId| {
                read(&play.field[*unit]).saturating_sub(read(trial.unit_in(before, *unit)))
            };
            body.units.iter().map(gained).map(u32::from).sum()
        };
        let fell = |event: &&Event| {
            matches!(event, Event::LeaderCheck { leader, fate, .. }
                if *fate != Fate::Unhurt && body.leaders.contains(leader))
        };
        let fallen = play.events.iter().flat_map(Event::with_parts).filter(fell).count();
        let casualties = more(|unit| unit.casualties);
        self.casualties += chance.times(casualties);
        self.stragglers += chance.times(more(|unit| unit.stragglers));
        self.leaders += chance.times(fallen as u32);
        casualties
    }

    fn add_end(&mut self, body: &Body, field: &Field<'_>, chance: Chance) {
        if let Some(top) = body.units.first().filter(|top| field[**top].hex.is_some()) {
            *self.states.entry(field[*top].state).or_default() += chance;
        }
    }
}

/// All that the rules make of a roll.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Meaning {
    Fire(FireResult, bool),
    Morale(Option<MoraleResult>, bool),
    Whether(bool),
    Number(u32),
}

/// One throw for each meaning that the roll beginning with that die can have, with the number of
/// throws that it stands for. A roll that is not known here is thrown in every way.
fn throws(field: &Field<'_>, events: &[Event], number: usize) -> Vec<(Vec<u32>, u32)> {
    let tables = &field.battle.tables;
    let sorted = |dice: u32, read: &dyn Fn(u32, u32) -> Meaning| {
        let mut kinds: SortedMap<Meaning, (Vec<u32>, u32)> = SortedMap::new();
        for throw in 0..6u32.pow(dice) {
            let faces = [throw % 6 + 1, throw / 6 + 1];
            let kind = kinds.entry(read(faces[0], faces[1]));
            kind.or_insert_with(|| (faces[..dice as usize].to_vec(), 0)).1 += 1;
        }
        kinds.into_values().collect_vec()
    };
    let is_next = |die: &Die| die.number == number;
    // A volley comes before its effects, so a leader's roll belongs to the last one seen.
    let mut wounds_on = None;
    let known = events.iter().flat_map(Event::with_parts).find_map(|event| {
        if let Event::Fire(fire) = event {
            wounds_on = special::sniping_in(field, &fire.volley);
        }
        Some(match event {
            Event::Fire(fire) if is_next(&fire.dice[0]) => sorted(2, &|a, b| {
                let column = tables.fire.columns.rung(fire.volley.column as i32);
                Meaning::Fire(
                    column.result(fire.volley.row(a + b)),
                    a + b >= tables.fire.low_ammunition,
                )
            }),
            Event::Fire(fire) if fire.rounding.as_ref().is_some_and(is_next) => {
                sorted(1, &|face, _| Meaning::Whether(face >= tables.fire.half_rounds_up))
            }
            Event::StragglerCheck { morale, heavy, modifiers, die, .. } if is_next(die) => {
                let rows = if *heavy { &tables.stragglers.heavy } else { &tables.stragglers.light };
                let lost = |face| rows[*morale as usize].cell(face as i32 + modifiers.total());
                sorted(1, &|face, _| Meaning::Number(lost(face).into()))
            }
            Event::LeaderCheck { leader, dice, .. } if is_next(&dice[0]) => sorted(2, &|a, b| {
                let fate = leaders::fate(field, a + b, wounds_on);
                let wounded = fate == Fate::Wounded && !special::is_civilian(field, *leader);
                Meaning::Whether(wounded || fate == Fate::Killed)
            }),
            Event::Morale(check) if is_next(&check.dice[0]) => sorted(2, &|tens, units| {
                let roll = 10 * tens + units;
                let result = check.result.map(|_| tables.morale.result(check.row, roll));
                Meaning::Morale(result, result.is_none() && roll >= tables.morale.blood_lust_ends)
            }),
            Event::GunCheck { die, modifiers, .. } if is_next(die) => {
                let lost = |face| tables.fire.gun_loss.cell(face as i32 + modifiers.total());
                sorted(1, &|face, _| Meaning::Number(lost(face).into()))
            }
            Event::Contest { odds, die, .. } if is_next(die) => sorted(1, &|face, _| {
                let row = tables.assault.odds.rung(odds.row as i32);
                match row.cell(face as i32 + odds.modifiers.total()) {
                    Victor::InDoubt => Meaning::Number(0),
                    victor => Meaning::Whether(victor == Victor::Attacker),
                }
            }),
            Event::Contest { doubt: Some(die), .. } if is_next(die) => {
                sorted(1, &|face, _| Meaning::Whether(face >= tables.assault.doubt_won_on))
            }
            _ => return None,
        })
    });
    known.unwrap_or_else(|| sorted(1, &|face, _| Meaning::Number(face)))
}

/// Plays part of a step in each way that its dice can matter, and shows each end with its chance.
/// Gives up once the plays that are left run out.
fn explore<'m, 'a, T>(
    trial: &mut Trial<'m, 'a>,
    (start, chance): (&Snapshot, Chance),
    plays_left: &mut usize,
    part: impl Fn(&mut Play<'a>) -> T,
    mut seen: impl FnMut(&mut Trial<'m, 'a>, T, Chance),
) -> Option<()> {
    let mut open = vec![(Vec::new(), chance)];
    while let Some((mut faces, mut chance)) = open.pop() {
        *plays_left = plays_left.checked_sub(1)?;
        trial.restore(start, Dice::fixed(faces.clone()));
        let outcome = part(&mut trial.play);
        let play = &trial.play;
        // The dice past those given showed 1, so this play serves for each such throw.
        while faces.len() < play.dice.rolls().len() {
            let mut played = None;
            for (throw, ways) in throws(&play.field, &play.events, faces.len() + 1) {
                let share = chance.share(ways, 6u32.pow(throw.len() as u32))?;
                let branch = ([&faces[..], &throw].concat(), share);
                match throw.iter().all(|face| *face == 1) {
                    true => played = Some(branch),
                    false => open.push(branch),
                }
            }
            (faces, chance) = played?;
        }
        seen(trial, outcome, chance);
    }
    Some(())
}

/// The field as it would be with these units in that hex, drawn up to fight and facing another.
pub(crate) fn supposing<'a>(
    field: &Field<'a>,
    units: &[UnitId],
    from: Hex,
    toward: Hex,
) -> Field<'a> {
    let mut supposed = field.clone();
    for &unit in units {
        let fighting = Form::of(field.card(unit).kind).map(|[fighting, _]| fighting);
        if field[unit].hex != Some(from) {
            supposed.put(unit, from);
        }
        supposed.change(unit, |unit| {
            unit.form = unit.form.filter(|form| *form == Form::Mounted).or(fighting);
            unit.facing = fighting.map(|_| from.sides_toward(toward)[0]);
        });
    }
    supposed
}

/// The field as it would be with these units gathered in a hex, each in that form.
pub(crate) fn placed<'a>(
    field: &Field<'a>,
    party: &[(UnitId, Option<Form>)],
    hex: Hex,
) -> Field<'a> {
    let mut supposed = field.clone();
    for &(unit, form) in party {
        if field[unit].hex != Some(hex) {
            supposed.put(unit, hex);
        }
        supposed.change(unit, |unit| {
            unit.contract();
            unit.form = form;
        });
    }
    supposed
}

/// The same field with a unit's line extended to these hexes.
pub(crate) fn extended<'a>(mut field: Field<'a>, unit: UnitId, wings: &[Hex]) -> Field<'a> {
    field.change(unit, |unit| unit.extend(wings));
    field
}

/// The field as it would be with these units wrecked by casualties.
pub(crate) fn with_wrecked<'a>(field: &Field<'a>, units: &[UnitId]) -> Field<'a> {
    let mut supposed = field.clone();
    for unit in units {
        let state = &mut supposed.position.units[unit.0];
        state.casualties = state.casualties.max(field.card(*unit).wrecked_at.unwrap_or(0));
    }
    supposed
}

/// The field as it would be with nobody in that hex.
pub(crate) fn without<'a>(field: &Field<'a>, hex: Hex) -> Field<'a> {
    let mut supposed = field.clone();
    field.stack(hex).iter().for_each(|unit| supposed.change(*unit, |unit| unit.remove()));
    supposed
}

/// The field once these units have closed up to assault by that side of their hex.
pub(crate) fn formed_for_assault<'a>(
    field: &Field<'a>,
    units: &[UnitId],
    from: Hex,
    way: Direction,
) -> Field<'a> {
    let mut play = Play::new(field.clone(), Dice::fixed([]));
    assault::form_up(&mut play, units, from, way);
    play.field
}

/// What may come of a volley in the fire phase; none if there are too many ways to count.
pub fn of_fire<'a>(field: &Field<'a>, volley: &Volley) -> Option<FireForecast> {
    let (mut forecast, target) = (FireForecast::default(), &volley.target);
    let fire = |play: &mut Play<'a>| fire::fire(play, volley.clone(), Occasion::FirePhase);
    let mut trial = Trial::of(field);
    let start = trial.snapshot();
    explore(
        &mut trial,
        (&start, Chance::CERTAIN),
        &mut { MOST_PLAYS },
        fire,
        |trial, _, chance| {
            let lost = forecast.target.add_losses(target, &start, trial, chance);
            let play = &trial.play;
            forecast.target.add_end(target, &play.field, chance);
            let burnt = |unit: &UnitId| target.units.is_empty() && play.field[*unit].hex.is_none();
            forecast.wagon_lost += chance.times(target.struck(field).iter().any(burnt).into());
            *forecast.losses.entry(lost).or_default() += chance;
            forecast.cleared += chance.times(play.field.holder(target.hex).is_none().into());
        },
    )?;
    Some(forecast)
}

/// What may come of an assault by units that stand in a hex and go in by that side of it; none
/// if there are too many ways to count.
pub fn of_assault(
    field: &Field<'_>,
    units: &[UnitId],
    from: Hex,
    way: Direction,
) -> Option<AssaultForecast> {
    assault::forecast(field, units, from, way)
}

/// The same, for a close combat that is fought in that way.
pub(crate) fn of_melee<Melee: Fight>(
    field: &Field<'_>,
    units: &[UnitId],
    from: Hex,
    way: Direction,
) -> Option<AssaultForecast> {
    let mut trial = Trial::of(field);
    let start = &mut trial.play;
    let (attackers, defenders) = assault::form_up(start, units, from, way);
    let melee = Melee::join(start, &attackers, &defenders);
    let ample = melee.ample_strength(start);
    let (mut forecast, mut plays_left) = (AssaultForecast::default(), MOST_PLAYS);
    let mut fights = vec![(trial.snapshot(), melee, Chance::CERTAIN)];
    for round in Melee::ROUNDS {
        // Fights that can only go on alike are merged, or they would multiply out of reach.
        let (mut next, mut likenesses) = (Vec::<(Snapshot, Melee, Chance)>::new(), Vec::new());
        for (start, melee, chance) in &fights {
            forecast.contested += chance.times((round == Round::Contest && melee.is_open()).into());
            let fight = |play: &mut Play<'_>| {
                let mut melee = melee.clone();
                (melee.fight(play, round), melee)
            };
            let from = (start, *chance);
            explore(&mut trial, from, &mut plays_left, fight, |trial, (end, melee), chance| {
                forecast.attackers.add_losses(&attackers, start, trial, chance);
                forecast.defenders.add_losses(&defenders, start, trial, chance);
                let play = &trial.play;
                if let Some(stood) = end {
                    let taken =
                        stood && assault::may_advance(&play.field, &attackers, defenders.hex);
                    forecast.taken += chance.times(taken.into());
                    forecast.attackers.add_end(&attackers, &play.field, chance);
                    forecast.defenders.add_end(&defenders, &play.field, chance);
                    return;
                }
                let likeness =
                    (likeness(&play.field, [&attackers, &defenders], ample), melee.clone());
                match likenesses.iter().position(|known| *known == likeness) {
                    Some(same) => next[same].2 += chance,
                    None => {
                        likenesses.push(likeness);
                        next.push((trial.snapshot(), melee, chance));
                    }
                }
            })?;
        }
        fights = next;
    }
    Some(forecast)
}

/// All about the units in a close combat that can bear on the rest of it. Of an ample strength
/// that is only its fire level and how near it is to being wrecked.
fn likeness(field: &Field<'_>, bodies: [&Body; 2], ample: u32) -> Vec<(Unit, u32, Vec<u32>)> {
    let units = bodies.into_iter().flat_map(|body| body.units.iter().chain(&body.leaders));
    let like = |&unit: &UnitId| {
        let level = |strength| field.level_of(unit, strength).map_or(strength, |level| level.from);
        let levels = field[unit].hexes().map(|hex| level(field.strength_in(unit, hex)));
        let ample = if field.card(unit).is_troops() { ample } else { u32::MAX };
        let strengths = levels.chain([field.strength(unit).min(ample)]).collect_vec();
        let bare = Unit { casualties: 0, stragglers: 0, ..field[unit].clone() };
        let lost = field[unit].casualties.saturating_add(field[unit].stragglers);
        let spare = field.card(unit).wrecked_at.map_or(0, |limit| limit.saturating_sub(lost));
        (bare, u32::from(spare).min(ample.div_ceil(2)), strengths)
    };
    units.map(like).collect_vec()
}

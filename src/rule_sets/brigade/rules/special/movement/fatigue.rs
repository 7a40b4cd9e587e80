//! Divisions and separate brigades tire as they march and fight, and recover by resting.
//!
//! Boxes are marked as a player-turn ends, so that no line's legality hangs on the dice of another.

use serde::Deserialize;

use crate::collect::CollectVec;
use crate::hexmap::Hex;
use crate::rule_sets::brigade::rules::fire::Body;
use crate::rule_sets::brigade::rules::movement::Toll;
use crate::rule_sets::brigade::rules::special::{SpecialRule, in_force};
use crate::rule_sets::brigade::rules::turn::{Event, Modifiers, Play, Strain};
use crate::rule_sets::brigade::rules::{Field, Level, UnitId, chain, command};
use crate::side::Side;
use crate::sorted::{SortedMap, SortedSet};

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Fatigue {
    /// With all of them marked, troops neither move nor fire in their own player-turn.
    boxes: u8,
    tired: Weariness,
    exhausted: Weariness,
}

/// A state of fatigue. In any, stragglers are rolled for on the heavy table.
#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
struct Weariness {
    /// The boxes marked.
    from: u8,
    morale: i8,
    #[serde(default)]
    stragglers: i8,
    /// What a forced march adds to them; none if it is forbidden.
    forced_march: Option<i8>,
}

/// The id and name of the line on the chart that a unit shares: its division's, or else its own.
fn line_of<'a>(field: &Field<'a>, unit: UnitId) -> (&'a String, &'a String) {
    let (card, division) = (field.card(unit), field.formation(field.posting(unit)));
    match (division.level, field.formation(card.formation).level) {
        (Level::Division, Level::Division) => (&division.id, &division.name),
        _ => (&card.id, &card.name),
    }
}

impl Fatigue {
    fn marked(field: &Field<'_>, unit: UnitId) -> Option<u8> {
        let line = field.position.fatigue.get(line_of(field, unit).0);
        line.filter(|_| field.card(unit).is_troops()).map(|line| line.boxes)
    }

    fn state_at(&self, boxes: u8) -> Option<(&'static str, &Weariness)> {
        [("exhausted", &self.exhausted), ("tired", &self.tired)]
            .into_iter()
            .find(|(_, state)| boxes >= state.from)
    }

    fn state(&self, field: &Field<'_>, unit: UnitId) -> Option<(&'static str, &Weariness)> {
        self.state_at(Self::marked(field, unit)?)
    }

    fn is_full(&self, field: &Field<'_>, unit: UnitId) -> bool {
        Self::marked(field, unit).is_some_and(|boxes| boxes >= self.boxes)
    }

    fn word(&self, boxes: u8) -> &'static str {
        if boxes >= self.boxes {
            "worn out"
        } else {
            self.state_at(boxes).map_or("fresh", |(name, _)| name)
        }
    }

    pub fn morale_shifts(&self, field: &Field<'_>, body: &Body, shifts: &mut Modifiers) {
        if let Some((name, state)) = body.units.first().and_then(|top| self.state(field, *top)) {
            shifts.add_special(name, state.morale);
        }
    }

    pub fn on_end_of_turn(&self, rule: &SpecialRule, play: &mut Play<'_>, side: Side) {
        let (field, stirred) = (&play.field, stirred(&play.events));
        let (rate, closes) =
            (1 + u8::from(field.is_night()), side != field.battle.track.first_player());
        // Orders are secret, but one to move or attack shows: the HQ moves, or the command is
        // engaged.
        let on_duty = (command::commands(field, side).into_iter())
            .filter(|command| {
                command::is_engaged(field, *command)
                    || field.headquarters(*command).is_some_and(|hq| stirred.contains(&hq))
            })
            .collect_vec();
        let mut lines: SortedMap<_, (UnitId, bool, bool)> = SortedMap::new();
        for unit in field.battle.roster.units().filter(|unit| field.card(*unit).is_troops()) {
            let line = lines.entry(line_of(field, unit)).or_insert((unit, false, false));
            line.1 |= stirred.contains(&unit);
            line.2 |=
                chain::command_of(field, unit).is_some_and(|command| on_duty.contains(&command));
        }
        for ((id, name), (unit, active, on_duty)) in lines {
            let mut line = play.field.position.fatigue.remove(id).unwrap_or_default();
            let before = line.boxes;
            if active {
                let due = rate * (1 + u8::from(line.waded));
                line.boxes =
                    before.saturating_add(due.saturating_sub(line.this_turn)).min(self.boxes);
                line.this_turn = line.this_turn.max(due);
            }
            line.on_duty |= on_duty && line.boxes > 0;
            if closes {
                // Troops that cannot move at all rest, whatever their orders.
                let rests = line.this_turn == 0 && (!line.on_duty || line.boxes >= self.boxes);
                line.boxes = line.boxes.saturating_sub(if rests { rate } else { 0 });
                (line.this_turn, line.waded, line.on_duty) = (0, false, false);
            }
            if self.word(line.boxes) != self.word(before) {
                let what = format!(
                    "{name} is {}, with {} boxes marked",
                    self.word(line.boxes),
                    line.boxes
                );
                play.announce(rule, &[unit], what);
            }
            play.field
                .position
                .fatigue
                .extend((line != Default::default()).then(|| (id.clone(), line)));
        }
    }
}

/// Each line of the fatigue chart that has marks, in words.
pub(crate) fn fatigue_chart(field: &Field<'_>) -> Vec<String> {
    let Some((_, chart)) = in_force::<Fatigue>(field).next() else {
        return Vec::new();
    };
    let mut told = SortedSet::new();
    let lines = field.battle.roster.units().filter_map(|unit| {
        let boxes = Fatigue::marked(field, unit).filter(|boxes| *boxes > 0)?;
        let (id, name) = line_of(field, unit);
        told.insert(id)
            .then(|| format!("{name}: {boxes} of {} boxes, {}", chart.boxes, chart.word(boxes)))
    });
    lines.collect_vec()
}

fn weariness<'f>(field: &'f Field<'_>, unit: UnitId) -> Option<(&'static str, &'f Weariness)> {
    in_force::<Fatigue>(field).next()?.1.state(field, unit)
}

/// Whether a unit is too worn to move, or to fire in its own player-turn.
pub(crate) fn is_spent(field: &Field<'_>, unit: UnitId) -> bool {
    !field.position.fatigue.is_empty()
        && in_force::<Fatigue>(field).any(|(_, chart)| chart.is_full(field, unit))
}

/// Whether a unit is fresh enough for a forced march.
pub(crate) fn may_force(field: &Field<'_>, unit: UnitId) -> bool {
    weariness(field, unit).is_none_or(|(_, state)| state.forced_march.is_some())
}

pub(crate) fn straggles_heavily(field: &Field<'_>, unit: UnitId) -> bool {
    weariness(field, unit).is_some()
}

/// Adds what fatigue does to any straggler check, or what more it does to a forced march's.
pub(crate) fn straggling(
    field: &Field<'_>,
    unit: UnitId,
    strain: Strain,
    modifiers: &mut Modifiers,
) {
    if let Some((name, state)) = weariness(field, unit) {
        let forced = strain == Strain::ForcedMarch;
        modifiers.add_special(
            name,
            if forced { state.forced_march.unwrap_or(0) } else { state.stragglers },
        );
    }
}

pub(crate) fn mark(field: &Field<'_>, unit: UnitId) -> Option<&'static str> {
    if is_spent(field, unit) { Some("worn out") } else { Some(weariness(field, unit)?.0) }
}

/// The units that moved, fired or were fired on in these events.
fn stirred(events: &[Event]) -> Vec<UnitId> {
    let each = events.iter().flat_map(Event::with_parts).flat_map(|event| match event {
        Event::Moved { units, path, .. } if !path.is_empty() => units.clone(),
        Event::Assault(assault) => assault.attackers.clone(),
        Event::Fire(fire) => {
            let firers = fire.volley.shots.iter().map(|shot| shot.firer.unit);
            firers.chain(fire.volley.target.units.iter().copied()).collect_vec()
        }
        _ => Vec::new(),
    });
    each.collect_vec()
}

impl Play<'_> {
    /// Marks the troops that have waded into a swamp, or out of one.
    pub(crate) fn note_wading(&mut self, units: &[UnitId], ends: [Hex; 2], tolls: &[Toll]) {
        let field = &mut self.field;
        let is_swamp =
            |hex| field.battle.board.cell(hex).is_some_and(|cell| cell.terrain.is_swamp());
        if in_force::<Fatigue>(field).next().is_none() || !ends.into_iter().any(is_swamp) {
            return;
        }
        for (&unit, toll) in units.iter().zip(tolls) {
            if toll.across_country && field.card(unit).is_troops() {
                let id = line_of(field, unit).0.clone();
                field.position.fatigue.entry(id).or_default().waded = true;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::dice::Dice;
    use crate::rule_sets::brigade::rules::Battle;
    use crate::rules::RuleSet;
    use crate::scenario::Source;

    #[test]
    fn wading_does_not_hang_on_the_words_for_a_step() {
        let table = Source::built_in("malvern-hill/7.6").unwrap().unwrap().table;
        let battle = Battle::load(&table, &["fatigue".into()], Battle::REVISION).unwrap();
        let is_swamp = |hex: &Hex| battle.board.cell(*hex).unwrap().terrain.is_swamp();
        let swamp = battle.board.hexes().find(is_swamp).unwrap();
        let word = battle.board.cell(swamp).unwrap().terrain.name();
        let wades = |word, across_country| {
            let field = Field::new(&battle, &battle.opening(Side::Union));
            let mut play = Play::new(field, Dice::fixed([]));
            let toll = Toll { across_country, ..Toll::of(Default::default(), word) };
            play.note_wading(&[battle.roster.unit("B-AH").unwrap()], [swamp; 2], &[toll]);
            play.field.position.fatigue.values().any(|line| line.waded)
        };
        assert!(wades("mire", true));
        assert!(!wades(word, false));
    }
}

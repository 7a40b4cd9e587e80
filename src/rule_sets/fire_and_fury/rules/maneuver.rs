//! Rules 3.1 to 3.3: the maneuver table, and what it leaves each unit free to do.

use super::battle::Start;
use super::tables::{ManeuverRow, Pace};
use super::turn::{End, Event, Play, Test};
use super::{Arm, Battle, Effectiveness, Field, Form, Maneuver, Status, leaders};
use crate::collect::CollectVec;
use crate::hexmap::{Hex, Reach};
use crate::rules::{Mistake, Modifiers, UnitId, refuse};
use crate::side::Side;
use crate::sorted::SortedMap;

impl Battle {
    /// The row of the table that a roll gave.
    pub fn maneuver_row(&self, maneuver: Maneuver) -> &ManeuverRow {
        let table = &self.tables.maneuver;
        if maneuver.disordered { &table.disordered } else { &table.good_order }.at(maneuver.roll)
    }
}

/// Rule 3.2. `radii` keeps each leader's reach from one brigade to the next.
pub(crate) fn modifiers_of(
    field: &Field<'_>,
    unit: UnitId,
    radii: &mut SortedMap<Hex, Reach>,
) -> Modifiers {
    let (battle, card) = (field.battle, field.card(unit));
    let table = &battle.tables.maneuver;
    let mut modifiers = Modifiers::default();
    for leader in battle.roster.chain(unit).filter_map(|whole| battle.roster[whole].leader) {
        let Some(hex) = field[leader].hex else { continue };
        let (name, attached) =
            (field.name(leader), leaders::brigade_of(field, leader) == Some(unit));
        if let Some(value) = battle.special.commander_bonus(leader) {
            modifiers.add(format!("{name} attached"), if attached { value } else { 0 });
            continue;
        }
        let gifted = if leaders::is_exceptional(field, leader) { table.exceptional } else { 0 };
        if attached {
            modifiers.add(format!("{name} attached"), table.attached.saturating_add(gifted));
            continue;
        }
        let radius = radii.entry(hex).or_insert_with(|| battle.command_radius(hex));
        if field[unit].hexes().any(|hex| radius.cost(hex).is_some()) {
            modifiers.add(name, table.leader.saturating_add(gifted));
        }
    }
    modifiers.add_once(&[(card.exceptional, "exceptional")], table.exceptional);
    modifiers.add_once(&[(field[unit].form.is_some_and(Form::is_column), "column")], table.column);
    match field.effectiveness(unit) {
        Effectiveness::Fresh => modifiers.add("fresh", table.fresh),
        Effectiveness::Worn => {}
        Effectiveness::Spent => modifiers.add("spent", table.spent),
    }
    modifiers
}

/// The hexes by which a reinforcement may enter.
pub fn entries<'a>(field: &Field<'a>, unit: UnitId) -> &'a [Hex] {
    match field.battle.start(unit) {
        Some(Start::Arrives { entries, .. }) => entries,
        _ => &[],
    }
}

/// How far one of the mover's units may go in this player-turn, or why it may not move.
pub fn pace(field: &Field<'_>, unit: UnitId) -> Result<Pace, Box<Mistake>> {
    let (battle, state, name) = (field.battle, &field[unit], field.name(unit));
    let leave_out = "leave the order out";
    let refusal = match (state.status, battle.start(unit), battle.release(unit)) {
        _ if field.card(unit).arm == Arm::Gunboat => refuse(
            "9.5",
            format!("{name} fires from anywhere on the river, and does not move"),
            format!("give it a target: `{} fire NAME`", state.id),
        ),
        (Status::Due, Some(Start::Arrives { time, .. }), _) => {
            refuse("4.6", format!("{name} does not arrive until {time}"), leave_out)
        }
        (Status::Fallen | Status::Vacant, ..) => {
            refuse("5.3", format!("{name} has no successor yet"), leave_out)
        }
        (Status::Absent | Status::Due | Status::Gone, ..) => {
            refuse("2.1", format!("{name} is not on the field"), leave_out)
        }
        (Status::Camped, _, Some(time)) if field.position.time < time => {
            refuse("4.7", format!("{name} is in camp until {time}"), leave_out)
        }
        _ if state.unaware => refuse(
            "9.2",
            format!("{name} has not been attacked, and does not move in the first turn"),
            leave_out,
        ),
        _ => {
            let Some(maneuver) = state.maneuver else { return Ok(Pace::Full) };
            let row = battle.maneuver_row(maneuver);
            let rolled = format!("{name} may not move: its maneuver roll is {}", maneuver.roll);
            let remedy = "it may still fire; a leader near it helps next turn's roll";
            return row
                .pace
                .ok_or_else(|| refuse("3.3", format!("{rolled}, {}", row.name), remedy));
        }
    };
    Err(refusal)
}

impl Play<'_> {
    /// Rule 3.1: all of a side's rolls, with the modifiers as they stand before the first.
    pub(super) fn roll_maneuvers(&mut self, side: Side) {
        let field = &self.field;
        if field.battle.special.moves_freely(side, field.position.time) {
            return;
        }
        let mut radii = SortedMap::new();
        let rolling = field.troops(side).filter(|unit| {
            let state = &field[*unit];
            field.card(*unit).arm.is_brigade() && state.status == Status::Present && !state.unaware
        });
        let rolling =
            rolling.map(|unit| (unit, modifiers_of(field, unit, &mut radii))).collect_vec();
        for (unit, modifiers) in rolling {
            self.roll_maneuver(unit, modifiers);
        }
    }

    /// Rule 3.3.
    fn roll_maneuver(&mut self, unit: UnitId, modifiers: Modifiers) {
        let die = self.die("maneuver", unit);
        let disordered = self.field[unit].disordered;
        let maneuver = Maneuver { roll: die.face as i32 + modifiers.total(), disordered };
        let row = self.field.battle.maneuver_row(maneuver);
        self.field.unit_mut(unit).maneuver = Some(maneuver);
        // At the table a brigade in good order and out of range would simply not have rolled.
        let binds = disordered || self.field.is_engaged(unit);
        let effects = self.effects(|play| match row.quits {
            _ if !binds => {}
            true => play.remove(unit, End::Quit),
            false => {
                play.field.unit_mut(unit).disordered &= !row.recovers;
                play.lose(unit, row.loses);
                let side = play.field.card(unit).side;
                let threat =
                    play.field[unit].hex.and_then(|hex| play.field.nearest_enemy(hex, side));
                if let Some((back, threat)) = row.back.zip(threat) {
                    play.retreat(unit, threat, back);
                }
            }
        });
        let result = match binds || row.back.is_none() {
            true => row.name.clone(),
            false => "stays where it is, out of range".to_owned(),
        };
        self.events.push(Event::Maneuver(Test { unit, die, modifiers, result, effects }));
    }
}

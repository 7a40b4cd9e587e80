//! Where each unit begins, and the position that they make.

use serde::Deserialize;

use crate::collect::CollectVec;
use crate::fault::{Fault, Within, require};
use crate::hexmap::Direction;
use crate::limits;
use crate::rule_sets::fire_and_fury::rules::battle::Start;
use crate::rule_sets::fire_and_fury::rules::{
    Arm, Battle, Field, Form, Phase, Position, Roster, Status, Unit,
};
use crate::rules::UnitId;
use crate::scenario::Time;
use crate::side::Side;
use crate::sorted::SortedSet;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct ForceFile {
    units: String,
    at: Option<String>,
    form: Option<Form>,
    face: Option<Direction>,
    /// Whether the leader named rides with the brigade named.
    #[serde(default)]
    attached: bool,
    released: Option<Time>,
    arrives: Option<Time>,
    #[serde(default)]
    entries: String,
    #[serde(default)]
    any_form: bool,
}

impl ForceFile {
    fn start(&self, battle: &Battle) -> Result<Start, Fault> {
        let ground = |word: &str| {
            let hex = battle
                .board
                .entries
                .get(word)
                .copied()
                .map_or_else(|| battle.board.parse(word), Ok)?;
            battle.impassable(hex).map_or(Ok(hex), |what| Err(format!("{word} is {what}")))
        };
        for (key, time) in [("released", self.released), ("arrives", self.arrives)] {
            let on_track = time.is_none_or(|time| battle.track.number(time).is_some());
            require(on_track, || "no turn of the scenario begins then".into()).within(key)?;
        }
        match (&self.at, self.arrives, self.released) {
            (Some(at), None, released) => {
                Ok(Start::Placed { hex: ground(at).within("at")?, released })
            }
            (None, Some(time), None) => {
                let entries =
                    self.entries.split_whitespace().take(limits::SCENARIO_RULES).map(ground);
                let entries = entries.collect::<Result<_, _>>().within("entries")?;
                Ok(Start::Arrives { time, entries, any_form: self.any_form })
            }
            _ => Err(Fault::new("a force has `at` and perhaps `released`, or else `arrives`")),
        }
    }

    /// Adds the force to the field, and gives how each of its units starts.
    pub fn set_up(&self, field: &mut Field<'_>) -> Result<Vec<(UnitId, Start)>, Fault> {
        let (battle, roster) = (field.battle, &field.battle.roster);
        let start = self.start(battle)?;
        let units = self.units.split_whitespace().map(|id| roster.unit(id));
        let units: Vec<_> = units.collect::<Result<_, _>>().within("units")?;
        for &unit in &units {
            let id = &roster[unit].id;
            require(field[unit].status == Status::Absent, || format!("{id} is in two forces"))
                .within("units")?;
            self.enlist(field, unit, &start)?;
        }
        if self.attached {
            let find = |wanted: fn(Arm) -> bool| {
                units.iter().copied().find(|unit| wanted(roster[*unit].arm))
            };
            let pair = find(|arm| arm == Arm::Leader).zip(find(Arm::is_brigade));
            let (leader, brigade) =
                pair.ok_or_else(|| Fault::new("name a leader and a brigade to attach"))?;
            field.unit_mut(leader).attached = Some(roster[brigade].id.clone());
        }
        Ok(units.into_iter().map(|unit| (unit, start.clone())).collect_vec())
    }

    fn enlist(&self, field: &mut Field<'_>, unit: UnitId, start: &Start) -> Result<(), Fault> {
        let card = field.card(unit);
        let forms = Form::of(card.arm);
        let marches = card.arm == Arm::Battery || matches!(start, Start::Arrives { .. });
        let usual = if marches { forms.last() } else { forms.first() };
        let form = usual.map(|usual| self.form.unwrap_or(*usual));
        let state = field.unit_mut(unit);
        (state.form, state.facing) = (form, form.map(|_| self.face.unwrap_or(Direction::E)));
        match start {
            Start::Placed { hex, released } => {
                state.status = if released.is_some() { Status::Camped } else { Status::Present };
                if let Some(other) = field.crowder(unit, *hex) {
                    let crowded = format!("{} already covers this hex", field.card(other).id);
                    return Err(Fault::new(crowded)).within("at");
                }
                field.place(unit, *hex);
                Ok(())
            }
            Start::Arrives { entries, .. } => {
                state.status = Status::Due;
                require(entries.is_empty() == (card.arm == Arm::Gunboat), || {
                    "a gunboat has no `entries`, and any other arrival needs some".into()
                })
            }
        }
    }
}

impl Battle {
    /// The position before any force is placed.
    pub(super) fn empty_field(roster: &Roster, time: Time, side: Side) -> Position {
        let units = roster.units.iter().map(|card| Unit { id: card.id.clone(), ..Unit::default() });
        let (phase, looted) = (Phase::FirstDeployment, SortedSet::new());
        Position { time, phase, side, resumes: None, looted, units: units.collect_vec() }
    }
}

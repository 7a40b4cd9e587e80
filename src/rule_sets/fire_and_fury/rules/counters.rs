//! The units as the views see them.

use super::{Arm, Field, Form, Status, UnitCard, leaders};
use crate::arrange::Arrange;
use crate::collect::CollectVec;
use crate::hexmap::{Board, Hex};
use crate::rules::{Badge, Counter, FormationId, Lineup, UnitId};
use crate::side::Side;

/// Every unit in the game: brigades above their guns, and leaders last.
pub(crate) fn all(field: &Field<'_>) -> Vec<Counter> {
    let units = field.battle.roster.units().filter(|unit| field[*unit].status != Status::Absent);
    let mut counters = units.map(|unit| of(field, unit)).collect_vec();
    counters.arrange_by(|counter| (counter.side, counter.kind));
    counters
}

/// One unit. A battery or a gunboat has a strength of one.
pub(crate) fn of(field: &Field<'_>, unit: UnitId) -> Counter {
    let (roster, card, state) = (&field.battle.roster, field.card(unit), &field[unit]);
    let gone = state.status == Status::Gone;
    let marks = [
        (state.low_ammunition, "low ammunition"),
        (state.damaged, "damaged"),
        (state.silenced, "silenced"),
        (state.attached.is_some(), "attached"),
        (state.status == Status::Camped && card.arm != Arm::Leader, "camped"),
        (state.status == Status::Due, "due"),
        (state.status == Status::Ready, "ready to enter"),
        (state.status == Status::Afloat, "on the river"),
        (matches!(state.status, Status::Fallen | Status::Vacant), "awaiting a successor"),
        (gone, "lost"),
    ];
    let (strength, casualties, quality) = match card.arm {
        Arm::Leader => (0, 0, if leaders::is_exceptional(field, unit) { "E" } else { "" }),
        Arm::Battery | Arm::Gunboat => (u8::from(!gone), u8::from(gone), ""),
        _ => (field.stands(unit), state.lost, ["F", "W", "S"][field.effectiveness(unit) as usize]),
    };
    Counter {
        id: card.id.clone(),
        name: field.name(unit),
        side: card.side,
        kind: card.arm.kind(),
        chain: roster.chain(unit).map(|whole| roster[whole].id.clone()).collect_vec(),
        hex: state.hex,
        extension: state.wings.clone(),
        facing: state.facing.filter(|_| state.hex.is_some()),
        wings: Vec::new(),
        form: state.form.map_or("", Form::name),
        state: if state.disordered { "disordered" } else { "" },
        strength: strength.into(),
        casualties: casualties.into(),
        stragglers: 0,
        quality: quality.to_owned(),
        quality_name: "effectiveness",
        marks: marks.into_iter().filter(|(marked, _)| *marked).map(|(_, mark)| mark).collect_vec(),
    }
}

impl Lineup for Field<'_> {
    fn map(&self) -> &Board {
        &self.battle.board
    }

    fn mover(&self) -> Side {
        self.position.side
    }

    fn badge(&self, unit: UnitId) -> Badge<'_> {
        let UnitCard { ref id, ref name, side, arm, formation, .. } = *self.card(unit);
        Badge { id, name, side, kind: arm.kind(), formation, hex: self[unit].hex }
    }

    fn units_in(&self, hex: Hex) -> Vec<UnitId> {
        let there = |unit: &UnitId| self[*unit].hexes().any(|covered| covered == hex);
        let mut units = self.battle.roster.units().filter(there).collect_vec();
        units.arrange_by(|unit| self.card(*unit).arm.kind());
        units
    }

    fn units_of(&self, formation: FormationId) -> Vec<UnitId> {
        self.battle.roster.members(formation).collect_vec()
    }
}

//! The units as the views see them.

use super::{Field, Form, FormationId, State, Status, UnitCard, UnitId, fire, special};
use crate::arrange::Arrange;
use crate::collect::CollectVec;
use crate::hexmap::{Board, Hex};
use crate::rules::{Badge, Counter, CounterKind, Lineup, Wing};
use crate::side::Side;

/// Every unit in the game; those of a stack from the top down.
pub(crate) fn all(field: &Field<'_>) -> Vec<Counter> {
    let mut units = field
        .battle
        .roster
        .units()
        .filter(|unit| field[*unit].status != Status::Absent)
        .collect_vec();
    units.arrange_by(|unit| {
        (
            field.card(*unit).side,
            Some(field.card(*unit).kind)
                .filter(|_| !field[*unit].among_troops)
                .max(Some(CounterKind::Cavalry)),
            field[*unit].depth,
        )
    });
    units.into_iter().map(|unit| of(field, unit)).collect_vec()
}

/// One unit.
pub(crate) fn of(field: &Field<'_>, unit: UnitId) -> Counter {
    let (card, state) = (field.card(unit), &field[unit]);
    let marks = [
        (field.is_wrecked(unit), "wrecked"),
        (state.wants_ammunition() && !state.no_ammunition, "low ammunition"),
        (state.no_ammunition, "no ammunition"),
        (state.status == Status::Due, "due"),
        (state.status == Status::Ready, "ready to enter"),
        (state.status == Status::Gone, "destroyed"),
        (state.status == Status::Exited, "left the map"),
    ];
    let word = |state: State| if state == State::Normal { "" } else { state.name() };
    let wing = |&hex: &Hex| Wing {
        hex,
        facing: state.wing(hex).facing,
        state: word(state.wing(hex).state),
        place: field.fighters(hex).position(|other| other == unit).unwrap_or(0),
    };
    Counter {
        id: card.id.clone(),
        name: field.name(unit).to_owned(),
        side: card.side,
        kind: card.kind,
        chain: field
            .upwards(field.posting(unit))
            .map(|formation| field.formation(formation).id.clone())
            .collect_vec(),
        hex: state.hex,
        extension: state.extension.clone(),
        facing: state.facing.filter(|_| state.hex.is_some()),
        wings: state.extension.iter().map(wing).collect_vec(),
        form: state.form.map_or("", Form::name),
        state: word(state.state),
        strength: if state.status == Status::Gone { 0 } else { field.strength(unit) },
        casualties: state.casualties.into(),
        stragglers: state.stragglers.into(),
        quality: match card.kind {
            CounterKind::Leader => field.rating(unit).to_string(),
            kind if kind.fights() => card.morale.to_string(),
            _ => String::new(),
        },
        quality_name: "morale",
        marks: marks
            .into_iter()
            .filter(|(marked, _)| *marked)
            .map(|(_, mark)| mark)
            .chain(special::mark(field, unit))
            .collect_vec(),
    }
}

impl Lineup for Field<'_> {
    fn map(&self) -> &Board {
        &self.battle.board
    }

    fn offers_choices(&self) -> bool {
        self.procedures().offers_choices
    }

    fn is_target(&self, unit: UnitId) -> bool {
        fire::is_target(self, unit)
    }

    fn mover(&self) -> Side {
        self.position.side
    }

    fn badge(&self, unit: UnitId) -> Badge<'_> {
        let UnitCard { ref id, side, kind, formation, .. } = *self.card(unit);
        Badge { id, name: self.name(unit), side, kind, formation, hex: self[unit].hex }
    }

    fn units_in(&self, hex: Hex) -> Vec<UnitId> {
        self.stack(hex).to_vec()
    }

    fn units_of(&self, formation: FormationId) -> Vec<UnitId> {
        self.members(formation).collect_vec()
    }
}

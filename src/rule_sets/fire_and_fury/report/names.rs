//! The names that units and formations answer to.

use crate::collect::CollectVec;
use crate::names::spelling::surname;
use crate::names::{Bearer, Fit, Names, Presence, kind_words};
use crate::rule_sets::fire_and_fury::rules::{Arm, Field, Status};
use crate::rules::{CounterKind, FormationId, Lineup, UnitId};

pub fn names(field: &Field<'_>) -> Names {
    let roster = &field.battle.roster;
    let formations = roster.formations().map(|whole| formation(field, whole));
    Names::new(&field.battle.board, formations.chain(roster.units().map(|one| unit(field, one))))
}

fn formation(field: &Field<'_>, formation: FormationId) -> Bearer {
    let card = &field.battle.roster[formation];
    let mut bearer = Bearer::of_formation(formation, &card.id, &card.name, card.side);
    if let Some(leader) = card.leader {
        bearer.alias(format!("{} {}", field.card(leader).name, surname(&card.name)), Fit::Part);
    }
    bearer
}

fn unit(field: &Field<'_>, unit: UnitId) -> Bearer {
    let (card, mut bearer) = (field.card(unit), Bearer::unit(unit, &field.badge(unit)));
    bearer.hexes = field[unit].hexes().collect_vec();
    bearer.serves_in = field.battle.roster.chain(unit).collect_vec();
    if field[unit].status == Status::Gone {
        bearer.presence = Presence::Gone;
    }
    bearer.alias(field.name(unit), Fit::Whole);
    if card.arm == Arm::Battery {
        for word in kind_words(CounterKind::Artillery) {
            bearer.alias(format!("{word} {}", card.name), Fit::Part);
        }
    } else {
        bearer.alias(surname(&card.name), Fit::Part);
        let fit = if card.arm.is_brigade() { Fit::Part } else { Fit::Loose };
        bearer.alias(format!("{} brigade", card.name), fit);
    }
    bearer
}

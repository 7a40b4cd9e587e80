//! Where a turn's units are, and how they are formed, as each assaults or changes formation.

use crate::collect::CollectVec;
use crate::hexmap::Hex;
use crate::rule_sets::brigade::rules::turn::{Action, Condition, Order, Rehearsal, forecast};
use crate::rule_sets::brigade::rules::{Field, Form, UnitId};

/// The units of a line as they begin one of its actions.
pub struct Station<'a> {
    /// With them in their hex, and without the enemy whom they have had to drive off.
    pub field: Field<'a>,
    pub units: Vec<UnitId>,
    pub hex: Hex,
    pub action: Action,
}

/// The stations of a legal turn's assaults, and of its changes of formation near the enemy. An
/// assault that is tried again counts once.
pub fn stations<'a>(turn: &Rehearsal<'a>) -> Vec<Station<'a>> {
    let (before, side) = (&turn.before, turn.before.position().side);
    let near =
        |hex| before.enemy_distance(side, hex) <= before.battle.tables.command.engaged_within;
    let orders = turn.orders().map(|(_, order)| order).collect_vec();
    // The turn is played again only as far as a line that needs it.
    let (mut replay, mut played, mut stations) = (None, 0, Vec::new());
    for (number, order) in orders.iter().enumerate() {
        let Order::March(march) = order else { continue };
        let entered = march.actions.iter().flat_map(|action| match action {
            Action::Enter(hex) => std::slice::from_ref(hex),
            Action::Move(path) => path,
            _ => &[],
        });
        let starts = march.units.iter().filter_map(|unit| before[*unit].hex);
        let forms = march.actions.iter().any(|action| matches!(action, Action::Form(_)));
        let exposed = || march.condition.is_some() || starts.chain(entered.copied()).any(near);
        if march.target().is_none() && !(forms && exposed()) {
            continue;
        }
        let replay = replay.get_or_insert_with(|| Rehearsal::new(before.battle, before.position()));
        orders[played..number].iter().for_each(|order| drop(replay.add((*order).clone())));
        played = number;
        let field = match march.condition {
            Some(Condition::Taken(_)) => replay.hopeful_field(),
            _ => replay.field(),
        };
        stations.extend(along(field, &march.units, &march.actions));
    }
    stations
}

fn along<'a>(field: &Field<'a>, units: &[UnitId], actions: &[Action]) -> Vec<Station<'a>> {
    let lead = units.iter().find(|unit| field.card(**unit).kind.fights());
    let mut here = lead.and_then(|unit| field[*unit].hex);
    let mut party = units.iter().map(|unit| (*unit, field[*unit].form)).collect_vec();
    let (mut field, mut apart, mut stations) = (field.clone(), false, Vec::new());
    for (at, action) in actions.iter().enumerate() {
        let repeats = at > 0 && actions[at - 1] == *action;
        let matters = matches!(action, Action::Assault(_) | Action::Form(_)) && !repeats;
        if let Some(hex) = here.filter(|_| matters) {
            let field = if apart { field.clone() } else { forecast::placed(&field, &party, hex) };
            stations.push(Station { field, units: units.to_vec(), hex, action: action.clone() });
        }
        match action {
            Action::Enter(hex) => here = Some(*hex),
            Action::Move(path) => here = path.last().copied(),
            Action::Extend(wings) => {
                let spread = here.zip(lead).map(|(hex, unit)| {
                    forecast::extended(forecast::placed(&field, &party, hex), *unit, wings)
                });
                field = spread.unwrap_or(field);
            }
            Action::Part(hex) => (here, apart) = (Some(*hex), true),
            Action::Assault(hex) if !apart => {
                (field, here) = (forecast::without(&field, *hex), Some(*hex));
            }
            Action::Form(new) => {
                let takes =
                    |unit| Form::of(field.card(unit).kind).is_some_and(|all| all.contains(new));
                party.iter_mut().filter(|(unit, _)| takes(*unit)).for_each(|it| it.1 = Some(*new));
            }
            _ => {}
        }
    }
    stations
}

//! Close combat: which enemy a unit has a fair chance of throwing out, and the line that tries it.

use std::cmp::Reverse;

use super::staff::is_dear;
use crate::arrange::Arrange;
use crate::collect::CollectVec;
use crate::hexmap::Hex;
use crate::rule_sets::brigade::rules::command::{Ledger, Leeway};
use crate::rule_sets::brigade::rules::movement::{self, Party, Ways};
use crate::rule_sets::brigade::rules::turn::{Action, March, Order, Rehearsal};
use crate::rule_sets::brigade::rules::{Field, Form, State, UnitId, assault, fire, radius};

/// The least [`promise`] of an assault that is made, before the attacker's morale is counted.
const FAIR: u32 = 16;

/// An attacker goes for an enemy who is this near.
const RUSH: u32 = 3;

/// How many assaults are put to the rules before a unit does something else.
const TRIES: usize = 3;

/// In tenths: a strength against that in a hex, with what would shake the defenders counted in.
fn promise(field: &Field<'_>, strength: u32, from: Hex, hex: Hex) -> Option<u32> {
    let top = field.fighters(hex).next()?;
    let state = field[top].wing(hex).state;
    // 26.3: at close range a gun point fires like two of troops.
    let weight = |unit: UnitId| {
        field.strength_in(unit, hex) * (1 + u32::from(field[unit].form == Some(Form::Unlimbered)))
    };
    let defence: u32 = field.fighters(hex).map(weight).sum();
    let helps = [
        (state >= State::Disorganized || field.is_wrecked(top), 15),
        (fire::is_flanked(field, top, hex, from) || !field[top].can_fire(), 15),
        (state == State::Shaken, 3),
        (field.battle.objectives.iter().any(|goal| goal.hexes.contains(&hex)), 7),
    ];
    let help: u32 = helps.iter().filter(|(applies, _)| *applies).map(|(_, tenths)| tenths).sum();
    let cover = if fire::is_entrenched(field, &fire::body(field, hex)) { 2 } else { 1 };
    Some((10 * strength / (cover * defence).max(1)).min(20) + help)
}

/// The lines by which a unit could assault, the most promising first, each with the hex that it
/// goes in from. One that `presses` an attack asks less of the odds, and will come up to make it.
fn assaults(
    rehearsal: &Rehearsal<'_>,
    ledger: &Ledger,
    unit: UnitId,
    presses: bool,
) -> Option<Vec<(Hex, Vec<Action>)>> {
    let (field, hoped) = (rehearsal.field(), rehearsal.hopeful_field());
    let (state, enemy) = (&field[unit], field.card(unit).side.opponent());
    let (here, range) = (state.hex?, if presses { RUSH } else { 2 });
    // 23.0c: most assaults fail on the attacker's own morale.
    let nerve = field.battle.tables.morale.start[field.card(unit).morale as usize];
    let fair = if presses { FAIR - 5 } else { FAIR };
    let needed = fair + u32::from(nerve) * 22 / 10;
    // Each with its promise, where it goes in from and to, and whether a part goes alone.
    let mut openings = Vec::new();
    for hex in field.held(enemy).within(here, range).filter(|hex| hoped.holder(*hex) == Some(enemy))
    {
        for from in hex.neighbours().filter(|from| here.distance(*from) < range) {
            let own = state.hexes().any(|own| own == from);
            let whole = (own || (presses && field.holder(from).is_none())).then_some(false);
            let apart = !state.extension.is_empty() && field.procedures().offers_choices;
            for alone in whole.into_iter().chain((own && apart).then_some(true)) {
                let men = if alone { field.strength_in(unit, from) } else { field.strength(unit) };
                let fair = promise(field, men, from, hex).filter(|promise| *promise >= needed);
                openings.extend(fair.map(|promise| (promise, from, hex, alone)));
            }
        }
    }
    openings.first()?;
    openings.arrange_by(|(promise, from, ..)| (Reverse(*promise), here.distance(*from)));
    let (ways, leeway) = (Ways::of(field, unit), Leeway::of(rehearsal, Some(ledger), unit));
    let line = |(_, from, hex, alone): (u32, Hex, Hex, bool)| {
        leeway.may_assault(hex).then_some(())?;
        if alone {
            return Some((from, vec![Action::Part(from), Action::Assault(hex)]));
        }
        let ends = ways.ends.iter().filter(|end| end.hex == from);
        let end = ends.filter(|end| end.form.is_some_and(Form::fires)).min_by_key(|it| it.spent)?;
        let price = Party::alone(field, unit, end.form).assault_cost(from, from.side_to(hex)?)?;
        let able = end.spent + price <= movement::allowance(field, unit, end.form)
            && leeway.may_end(&ways.path(*end), &[from]);
        able.then(|| (from, [ways.actions(*end), vec![Action::Assault(hex)]].concat()))
    };
    Some(openings.into_iter().filter_map(line).take(TRIES).collect_vec())
}

/// Adds a unit's best assault, and says whether it has one.
pub(super) fn charge(
    rehearsal: &mut Rehearsal<'_>,
    ledger: &Ledger,
    unit: UnitId,
    presses: bool,
) -> bool {
    let field = rehearsal.field();
    let able = field.gap_to_enemy(unit) <= RUSH && assault::may_assault(field, unit);
    let lines = able.then(|| assaults(rehearsal, ledger, unit, presses)).flatten();
    // With his troops, a leader cannot ride off later in the turn and leave them out of radius.
    let leader = field.formation(field.posting(unit)).leader.filter(|leader| {
        radius::rides_with_troops(field, *leader)
            && !rehearsal.has_moved(*leader)
            && !is_dear(field, *leader)
    });
    lines.into_iter().flatten().any(|(from, actions)| {
        let field = rehearsal.field();
        let joins = |leader: &UnitId| {
            let here = field[*leader].hex;
            here.is_some_and(|here| radius::keeps_radius(field, *leader, here, &[from]))
        };
        let led = leader.filter(joins).map(|leader| vec![unit, leader]);
        led.into_iter().chain([vec![unit]]).any(|units| {
            let march = March { units, ..March::of(unit, actions.clone()) };
            rehearsal.add(Order::March(march)).is_ok()
        })
    })
}

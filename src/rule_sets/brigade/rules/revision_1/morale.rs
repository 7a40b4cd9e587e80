//! Rules 6.1 and 6.2: the morale check, and the states that it leaves.

use crate::collect::CollectVec;
use crate::hexmap::Hex;
use crate::rule_sets::brigade::rules::fire::{self, Body};
use crate::rule_sets::brigade::rules::tables::MoraleResult;
use crate::rule_sets::brigade::rules::turn::{Event, Modifiers, MoraleCheck, Play};
use crate::rule_sets::brigade::rules::{Field, Form, State, UnitId, special, wrecking};

/// A stack's part in a close combat.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    /// It is assaulted.
    Defending,
    /// It assaults.
    Attacking,
    /// It assaults unlimbered guns or a trench.
    AttackingWorks,
}

/// What a stack has just been through.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Ordeal {
    /// Whether it was struck in the flank.
    pub flanked: bool,
    /// The rows by which the fire table eased the check.
    pub eased: u8,
    /// The rating of the leader who has just fallen among it.
    pub fallen: Option<u8>,
    /// Its part in a close combat.
    pub role: Option<Role>,
}

/// Rule 6.1: the shifts of a check by that top unit, and the row that they lead to, from 1.
fn morale_row(field: &Field<'_>, top: UnitId, body: &Body, ordeal: &Ordeal) -> (Modifiers, usize) {
    let table = &field.battle.tables.morale;
    let (shifts, state) = (&table.shifts, field[top].state);
    let mut all = Modifiers::default();
    all.add("light fire", ordeal.eased);
    all.add_once(
        &[(fire::is_entrenched(field, body), fire::shelter_name(field, body.hex))],
        shifts.trench,
    );
    if let Some((name, shelter)) = fire::shelter(field, body) {
        all.add(name, shelter.morale);
    }
    special::morale_shifts(field, body, &mut all);
    let guns = body.units.iter().any(|unit| field[*unit].form == Some(Form::Unlimbered));
    all.add_once(&[(guns && field.card(top).is_troops(), "with guns")], shifts.with_guns);
    let best = body.leaders.iter().map(|leader| field.rating(*leader)).max();
    match (ordeal.fallen, best) {
        (Some(rating), _) => all.add("leader fallen", 1 - i32::from(rating)),
        (None, Some(rating)) => all.add("leader", i32::from(rating) - 1),
        (None, None) => {}
    }
    all.add_once(&[(state == State::Shaken, "shaken")], shifts.shaken);
    all.add_once(&[(field.is_low(top, body.hex), "low ammunition")], shifts.low_ammunition);
    let disordered =
        [(state == State::Disorganized, "disorganized"), (state == State::Routed, "routed")];
    all.add_once(&disordered, shifts.disorganized);
    all.add_once(&[(field.is_night(), "night")], shifts.night);
    if wrecking::is_doubly_wrecked(field, top) {
        all.add(
            format!("{} wrecked", wrecking::wrecked_whole(field, top)),
            shifts.division_wrecked,
        );
    } else if field.is_wrecked(top) {
        all.add("wrecked", shifts.wrecked);
    }
    match ordeal.role {
        Some(Role::Defending) => all.add("defending", shifts.defending),
        Some(Role::Attacking) => all.add("attacking", shifts.attacking),
        Some(Role::AttackingWorks) => all.add("attacking guns or works", shifts.attacking_works),
        None => {}
    }
    let form = field[top].form;
    let exposed = [
        (form == Some(Form::Column), "in column"),
        (form == Some(Form::Limbered), "limbered"),
        (ordeal.flanked, "flank"),
    ];
    all.add_once(&exposed, shifts.exposed);
    let start = i32::from(table.start[field.card(top).morale as usize]);
    let row = table.rows.hold(start - all.total() - 1) + 1;
    (all, row)
}

/// Those of a body that are still on the map.
pub(super) fn survivors(field: &Field<'_>, body: &Body) -> Body {
    let units = body.units.iter().copied().filter(|unit| field[*unit].hex.is_some()).collect_vec();
    Body { units, ..body.clone() }
}

impl Play<'_> {
    /// Rolls a stack's check and applies it, retreating from the `threats`. Says whether the result
    /// called for a retreat.
    pub(super) fn check_morale(&mut self, body: &Body, ordeal: &Ordeal, threats: &[Hex]) -> bool {
        let body = survivors(&self.field, body);
        let Some(&unit) = body.units.first() else { return false };
        let (table, card) = (&self.field.battle.tables.morale, self.field.card(unit));
        let (modifiers, row) = morale_row(&self.field, unit, &body, ordeal);
        let (dice, _) = self.two_dice(&format!("morale {}", card.id));
        let roll = dice[0].face * 10 + dice[1].face;
        let result = (self.field[unit].state != State::BloodLust).then(|| table.result(row, roll));
        self.events.push(Event::Morale(MoraleCheck {
            unit,
            morale: card.morale,
            modifiers,
            row,
            dice,
            result,
        }));
        match result {
            Some(result) => self.suffer(&body, result, threats),
            None => {
                if roll >= table.blood_lust_ends {
                    let wild = body
                        .units
                        .iter()
                        .filter(|unit| self.field[**unit].state == State::BloodLust)
                        .collect_vec();
                    wild.into_iter().for_each(|unit| self.set_state(*unit, State::Normal));
                }
                false
            }
        }
    }

    /// Applies a result to a whole stack; its stragglers fall on the top unit. Says whether it
    /// called for a retreat.
    pub(super) fn suffer(&mut self, body: &Body, result: MoraleResult, threats: &[Hex]) -> bool {
        for &unit in &body.units {
            let state = match (self.field[unit].state, result.state) {
                (State::Normal, State::BloodLust) => State::BloodLust,
                (old, State::Normal) => old,
                (old, new) => old.max(new),
            };
            self.set_state(unit, state);
        }
        if let Some(&unit) = body.units.first().filter(|top| self.field.card(**top).is_troops()) {
            let points = fire::stragglers_of(&self.field, unit, result.stragglers);
            if points > 0 {
                self.events.push(Event::Straggled { unit, points });
                self.take_stragglers(unit, points);
            }
        }
        let hexes = self.shorten_retreat(body, result.back);
        if hexes > 0 {
            // An attacker falls back from the hex he assaulted, so his own is the first.
            self.retreat(body, u32::from(hexes) - u32::from(body.charging), threats);
        }
        hexes > 0
    }
}

//! The file that a player starts from: what each unit may do, and a legal turn.

use super::compile::{in_force, standing_lines};
use super::parse::{Statement, parse};
use super::scope::covered;
use crate::collect::CollectVec;
use crate::names::Among;
use crate::orders::{Desk, OrderFile, line};
use crate::rule_sets::fire_and_fury::report::names::names;
use crate::rule_sets::fire_and_fury::report::words::{called, leave, unit_line};
use crate::rule_sets::fire_and_fury::rules::turn::{self, March};
use crate::rule_sets::fire_and_fury::rules::{Arm, Battle, Field, Phase, Status, fire, movement};
use crate::rules::{FormationId, UnitId};
use crate::text::plain;
use crate::view::layout::comment;
use crate::view::words::{distinct, grouped, list};

const HELP: &str = "\
# A unit with no order stands, and fires at the nearest enemy in its arc.
#   BRIGADE move to HEX face ne      BRIGADE charge ENEMY [breakthrough]
#   BRIGADE form line | supported line | field column | march column
#   BATTERY limber, move to HEX      BATTERY unlimber, face ne, fire ENEMY
#   LEADER attach BRIGADE            DIVISION advance to HEX
#   DIVISION march to HEX until arrived
#   standing guns prefer infantry    standing DIVISION retreat toward HEX
# `10 of 12/9/6` is a brigade's stands, then those with which it begins, is worn
# and is spent.
";

const DEPLOYMENT_HELP: &str = "\
# The scenario places every unit, so this file is a legal turn as it stands.
# You may say how your army fights while the enemy has the move:
#   standing guns prefer infantry    standing DIVISION hold-fire beyond 2
#   standing BRIGADE fire ENEMY      standing DIVISION retreat toward HEX
";

pub fn draft(
    battle: &Battle,
    desk: &Desk<'_, Battle>,
    formation: Option<&str>,
) -> Result<String, String> {
    let (field, position) = (&Field::new(battle, desk.position), desk.position);
    let (moment, help) = match position.phase {
        Phase::Over => return Err("the battle is over".into()),
        Phase::Maneuver => (position.time.to_string(), HELP.to_owned() + &going(battle)),
        _ => ("deployment".to_owned(), DEPLOYMENT_HELP.to_owned()),
    };
    let names = names(field);
    let find = |name| names.find(&battle.board, name, Among::Army(position.side))?.formation();
    let only: Option<FormationId> = formation.map(find).transpose()?;
    let is_mine = |unit: &UnitId| only.is_none_or(|only| battle.roster.serves_in(*unit, only));
    let part = only.map(|only| format!(", {}", battle.roster[only].name)).unwrap_or_default();
    let mut text =
        comment(0, &format!("{}: {}{part}, {moment}", battle.title, position.side)) + &help;

    let listed = field.army(position.side).filter(is_mine);
    let listed = listed
        .filter(|unit| !matches!(field[*unit].status, Status::Absent | Status::Due | Status::Gone));
    for (formation, units) in grouped(listed.map(|unit| (field.card(unit).formation, unit))) {
        let card = &battle.roster[formation];
        text += &format!("\n{}", comment(0, &format!("{} ({})", card.name, card.id)));
        for unit in units {
            text += &comment(1, &unit_line(field, unit));
            text.extend(
                leave(field, unit)
                    .into_iter()
                    .chain(openings(field, unit))
                    .map(|note| comment(2, &note)),
            );
        }
    }

    let memo = [OrderFile { name: String::new(), text: desk.memo.join("\n") }];
    let carried = line::read(&memo).0.into_iter().filter_map(|mut line| {
        let statements = parse(&mut line, field, &names).ok()?;
        let [Statement::Move { who, .. }] = statements[..] else { return None };
        covered(field, who).iter().all(is_mine).then(|| format!("{}\n", plain(line.text)))
    });
    let carried: String = carried.collect();
    if !carried.is_empty() {
        text += &format!("\n# Still on their way; delete a line to halt them.\n{carried}");
    }
    let standing = standing_lines(field, &in_force(field, desk.standing));
    if !standing.is_empty() {
        text += "\n# In force until changed, or ended by `standing WHO clear`:\n";
        text.extend(standing.iter().map(|line| comment(1, line)));
    }
    Ok(text)
}

/// What a hex costs, for a player who must count inches.
fn going(battle: &Battle) -> String {
    let (tables, rates) = (&battle.tables, &battle.tables.movement);
    let [foot, horse, guns] =
        [&rates.foot, &rates.horse, &rates.guns].map(|rate| tables.hex_cost(rate.rough));
    let open = tables.hex;
    let costs = format!(
        "A hex costs {open}\" in the open. In woods it costs infantry {foot}\", riders {horse}\" and \
         guns {guns}\". Roads help only march columns, guns and leaders."
    );
    comment(0, &costs)
}

/// Whom a unit can charge, and whom it can fire on from where it stands.
fn openings(field: &Field<'_>, unit: UnitId) -> Option<String> {
    let card = field.card(unit);
    turn::check_phase(field).ok().filter(|()| card.arm != Arm::Leader)?;
    let allowance =
        movement::allowance(field, &March::of(unit)).ok().filter(|_| card.arm.is_brigade());
    let charges = allowance
        .into_iter()
        .flat_map(|free| movement::charges(field, unit, free.form, free.inches));
    let charges = charges.filter_map(|(route, hex)| {
        movement::plan(field, &March { path: route.path, charge: Some(hex), ..March::of(unit) })
            .ok()?
            .charge
    });
    let firers = fire::firers(field, unit);
    let seen = field
        .troops(card.side.opponent())
        .filter(|enemy| firers.iter().any(|firer| fire::shot(field, *firer, *enemy).is_some()));
    let parts = [("can charge", distinct(charges)), ("can fire on", seen.collect_vec())];
    let parts = parts.iter().filter(|(_, targets)| !targets.is_empty()).map(|(what, targets)| {
        format!("{what} {}", list(targets.iter().map(|target| called(field, *target))))
    });
    Some(parts.collect_vec().join("; ")).filter(|text| !text.is_empty())
}

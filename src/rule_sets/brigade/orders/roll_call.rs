//! A unit in a few words, for the notes of a draft.

use crate::collect::CollectVec;
use crate::orders::Desk;
use crate::rule_sets::brigade::rules::turn::{Action, March, Order, Rehearsal};
use crate::rule_sets::brigade::rules::{
    Battle, Field, FormationId, State, UnitId, radius, rally, wrecking,
};
use crate::rules::At;
use crate::sorted::SortedSet;
use crate::text::plain;
use crate::view::words::{count, distinct, list};

/// A formation is listed unit by unit once the enemy is within a turn's march of it.
pub const WATCHFUL: u32 = 8;

/// The troops for which `recover` would pass every check, beside the compulsory moves of the rest.
pub fn may_recover(field: &Field<'_>, desk: &Desk<'_, Battle>) -> SortedSet<UnitId> {
    let able = |unit: &UnitId| {
        field.card(*unit).is_troops() && rally::check_recovery(field, *unit).is_ok()
    };
    let mut units = field.present(field.position().side).filter(able).collect_vec();
    let claims = desk.ledger.map_or(&[][..], |ledger| &ledger.claims);
    while !units.is_empty() {
        let mut rehearsal = Rehearsal::new(field.battle, desk.position);
        claims.iter().for_each(|claim| _ = rehearsal.add(Order::Claim(*claim)));
        let first = rehearsal.orders().count();
        let rest = |unit| Order::March(March::of(unit, vec![Action::Recover]));
        units.retain(|unit| rehearsal.add(rest(*unit)).is_ok());
        let excused = SortedSet::new();
        desk.ledger.iter().for_each(|ledger| _ = ledger.compel(&mut rehearsal, &excused));
        let mut mistakes = rehearsal.finish();
        mistakes
            .extend(desk.ledger.iter().flat_map(|ledger| ledger.breaches(&rehearsal, &excused)));
        let (tried, mut lines) = (units.len(), (first..).map(At::Public));
        units.retain(|_| lines.next().is_some_and(|at| mistakes.iter().all(|it| it.at != at)));
        if units.len() == tried {
            break;
        }
    }
    units.into_iter().collect()
}

/// Such as `18.17+18.18`.
pub fn place(field: &Field<'_>, unit: UnitId) -> String {
    field[unit].hexes().map(|hex| field.label(hex)).collect_vec().join("+")
}

/// Such as `Slack  18.17+18.18 line sw, 18 B, 5 from Lee 24.15`.
pub fn row(field: &Field<'_>, unit: UnitId, resting: &SortedSet<UnitId>) -> String {
    let (state, card) = (&field[unit], field.card(unit));
    let mut facts = Vec::new();
    facts.extend(state.form.zip(state.facing).map(|(form, way)| format!("{} {way}", form.name())));
    facts.push(match card.is_guns() {
        true => count(field.strength(unit), "gun"),
        false => format!("{} {}", field.strength(unit), card.morale),
    });
    // The parts of a line may be in different states.
    let parts = state.parts();
    let alike = parts.iter().all(|part| part.wing.state == state.state);
    let upset = parts.iter().filter(|part| !alike && part.wing.state != State::Normal);
    facts.extend(
        upset.map(|part| format!("{} in {}", part.wing.state.name(), field.label(part.hex))),
    );
    let marks = [
        (alike && state.state != State::Normal, state.state.name()),
        (field.is_wrecked(unit), "wrecked"),
        (state.wants_ammunition(), if state.no_ammunition { "no ammo" } else { "low ammo" }),
        (radius::stray_from(field, unit).is_some(), "out of radius"),
        (resting.contains(&unit), "may recover"),
    ];
    facts.extend(marks.into_iter().filter(|(holds, _)| *holds).map(|(_, mark)| mark.to_owned()));
    facts.extend(nearest_enemy(field, &[unit]));
    format!(
        "{:<11} {:<11} {}",
        plain(field.name(unit)),
        place(field, unit),
        plain(&facts.join(", "))
    )
}

/// Such as `5 from Lee 24.15`; none if the enemy is far from all these units.
fn nearest_enemy(field: &Field<'_>, units: &[UnitId]) -> Option<String> {
    let enemy = field.held(field.card(*units.first()?).side.opponent());
    let hexes = units.iter().flat_map(|unit| field[*unit].hexes());
    let (range, hex) =
        hexes.filter_map(|hex| enemy.nearest(hex)).min().filter(|(range, _)| *range <= WATCHFUL)?;
    Some(format!("{range} from {} {}", field.name(field.fighters(hex).next()?), field.label(hex)))
}

/// A brigade of regiments or batteries in a few words, such as `at 13.21, 43 strong, line`; none
/// unless all are in good order and out of musket range.
pub fn quiet_brigade(
    field: &Field<'_>,
    brigade: FormationId,
    resting: &SortedSet<UnitId>,
) -> Option<String> {
    let on_map = |unit: &UnitId| field.card(*unit).kind.fights() && field[*unit].hex.is_some();
    let units = field.members(brigade).filter(on_map).collect_vec();
    let calm = |unit: &UnitId| {
        field[*unit].worst_state() == State::Normal
            && field.gap_to_enemy(*unit) > field.battle.tables.command.engaged_within
    };
    if !field.is_led_brigade(brigade) || units.is_empty() || !units.iter().all(calm) {
        return None;
    }
    let strength: u32 = units.iter().map(|unit| field.strength(*unit)).sum();
    let guns = units.iter().all(|unit| field.card(*unit).is_guns());
    let forms = distinct(units.iter().filter_map(|unit| Some(field[*unit].form?.name())));
    let mut facts = vec![
        format!("at {}", field.label(field.headquarters_hex(brigade)?)),
        if guns { count(strength, "gun") } else { format!("{strength} strong") },
        list(forms),
    ];
    facts.extend(wrecking::is_broken(field, brigade).then(|| "wrecked".to_owned()));
    facts.extend(nearest_enemy(field, &units));
    let marks: [(&str, &dyn Fn(UnitId) -> bool); 3] = [
        ("out of radius", &|unit| radius::stray_from(field, unit).is_some()),
        ("low ammo", &|unit| field[unit].wants_ammunition()),
        ("may recover", &|unit| resting.contains(&unit)),
    ];
    let marked = marks.into_iter().filter_map(|(mark, holds)| {
        let names =
            units.iter().filter(|unit| holds(**unit)).map(|unit| field.name(*unit)).collect_vec();
        (!names.is_empty()).then(|| format!("; {mark}: {}", names.join(" ")))
    });
    Some(facts.join(", ") + &marked.collect::<String>())
}

//! The names that units, formations and objectives answer to.

use crate::collect::CollectVec;
use crate::hexmap::Hex;
use crate::names::spelling::surname;
use crate::names::{Bearer, Fit, Names, Presence};
use crate::rule_sets::brigade::rules::{Field, FormationId, Level, Status, UnitId};
use crate::rules::{CounterKind, Lineup};

pub fn names(field: &Field<'_>) -> Names {
    let (roster, board) = (&field.battle.roster, &field.battle.board);
    // A brigade that can act alone is also a formation, which goes by the unit's names.
    let wholes = roster.formations().filter(|whole| roster[*whole].lone.is_none());
    let formations = wholes.map(|whole| formation(field, whole));
    let objectives = field.battle.objectives.iter().filter_map(|objective| {
        let hexes = objective.hexes.iter().copied();
        let spread = |hex: &Hex| hexes.clone().map(|other| hex.distance(other)).sum::<u32>();
        Some(Bearer::place(board, hexes.clone().min_by_key(spread)?, &objective.name))
    });
    let units = roster.units().map(|one| unit(field, one));
    Names::new(board, formations.chain(units).chain(objectives))
}

fn presence(field: &Field<'_>, unit: UnitId) -> Presence {
    match field[unit].status {
        Status::Absent => Presence::Absent,
        Status::Gone => Presence::Gone,
        _ => Presence::Present,
    }
}

fn formation(field: &Field<'_>, formation: FormationId) -> Bearer {
    let card = field.formation(formation);
    let mut bearer = Bearer::of_formation(formation, &card.id, &card.name, card.side);
    let members = field.members(formation).map(|unit| presence(field, unit));
    bearer.presence = members.min().unwrap_or(Presence::Absent);
    let level = card.level.name();
    let leader = card.leader.map_or("", |leader| field.name(leader));
    for owner in [&card.id, &card.name, leader, surname(leader)] {
        bearer.alias(format!("{owner} {level}"), Fit::Part);
    }
    let first = card.leader.map(|leader| &field.card(leader).name);
    if let Some(fallen) = first.filter(|first| *first != leader) {
        bearer.formerly(format!("{fallen} {level}"), Fit::Part);
        bearer.formerly(format!("{} {level}", surname(fallen)), Fit::Part);
    }
    if card.level == Level::Army {
        bearer.alias(level, Fit::Part);
    }
    bearer
}

fn unit(field: &Field<'_>, unit: UnitId) -> Bearer {
    let (card, name) = (field.card(unit), field.name(unit));
    let mut bearer = Bearer::unit(unit, &field.badge(unit));
    bearer.presence = presence(field, unit);
    bearer.formation = bearer.formation.or(card.alone);
    bearer.hexes = field[unit].hexes().collect_vec();
    bearer.serves_in = field.chain(unit).collect_vec();
    if card.is_troops() || card.kind == CounterKind::Leader {
        bearer.alias(surname(name), Fit::Part);
    }
    if name != card.name {
        bearer.formerly(&card.name, Fit::Whole);
        bearer.formerly(surname(&card.name), Fit::Part);
    }
    if let Some(name) = spelt_out(name) {
        bearer.alias(name, Fit::Part);
    }
    if card.is_troops() && !field.is_led_brigade(card.formation) {
        bearer.alias(format!("{name} brigade"), Fit::Part);
    }
    bearer
}

const STATES: &str = "AL Alabama,AR Arkansas,CT Connecticut,DE Delaware,FL Florida,GA Georgia,\
    IA Iowa,IL Illinois,IN Indiana,KY Kentucky,LA Louisiana,MA Massachusetts,MD Maryland,ME Maine,\
    MI Michigan,MN Minnesota,MO Missouri,MS Mississippi,NC North Carolina,NH New Hampshire,\
    NJ New Jersey,NY New York,OH Ohio,PA Pennsylvania,RI Rhode Island,SC South Carolina,\
    TN Tennessee,TX Texas,US United States,VA Virginia,VT Vermont,WI Wisconsin,WV West Virginia";

const ARMS: [(&str, &str); 4] =
    [("", ""), ("Bn", " battalion"), ("Bty", " battery"), ("Cav", " cavalry")];

/// `20 Maine` for `20ME`, and `8 Illinois cavalry` for `8ILCav`.
fn spelt_out(name: &str) -> Option<String> {
    let letters = name.find(|letter: char| !letter.is_ascii_digit()).filter(|at| *at > 0)?;
    let (number, rest) = name.split_at(letters);
    let (code, arm) = rest.split_at_checked(2)?;
    let (_, arm) = ARMS.iter().find(|(short, _)| *short == arm)?;
    let state = STATES.split(',').find_map(|state| state.strip_prefix(code))?;
    Some(format!("{number}{state}{arm}"))
}

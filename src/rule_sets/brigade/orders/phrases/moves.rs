//! The phrases that move troops, or set them up.

use super::listed;
use crate::collect::CollectVec;
use crate::hexmap::Hex;
use crate::orders::phrase::{Menu, Phrases, Row, Sequel};
use crate::rule_sets::brigade::orders::statement::covered;
use crate::rule_sets::brigade::report::words::can_be_rebuilt;
use crate::rule_sets::brigade::rules::movement::{self, Job, Ways};
use crate::rule_sets::brigade::rules::{
    Field, Form, FormationId, Optional, Status, UnitId, deployment, special,
};
use crate::rules::{CounterKind, Lineup, Scope};
use crate::sorted::SortedSet;

const ASSAULT: Sequel = Sequel { needs: &["assault"], shuns: &[] };
const MOVE: Sequel = Sequel { needs: &["move"], shuns: &["assault", "relieve"] };
/// A leader further from the troops than this is not offered for their assault.
const RIDE: u32 = 13;

fn labels(field: &Field<'_>, hexes: impl IntoIterator<Item = Hex>) -> Vec<String> {
    let hexes: SortedSet<_> = hexes.into_iter().collect();
    hexes.into_iter().map(|hex| field.label(hex)).collect_vec()
}

/// The two forms of an arm, as words that follow a move.
fn forms(kind: CounterKind) -> &'static [Row] {
    match kind {
        CounterKind::Infantry => &[("Form line", "line"), ("Form column", "column")],
        CounterKind::Cavalry => &[("Dismount", "dismount"), ("Mount", "mount")],
        CounterKind::Artillery => &[("Unlimber", "unlimber"), ("Limber", "limber")],
        _ => &[],
    }
}

fn may_dig(field: &Field<'_>) -> bool {
    field.battle.plays(Optional::Breastworks) || field.battle.plays(Optional::LeadersDig)
}

pub fn of_unit(phrases: &mut Phrases, field: &Field<'_>, unit: UnitId) {
    let (card, state) = (field.card(unit), &field[unit]);
    if field.position().phase.is_deployment() {
        return set_up(phrases, field, unit);
    }
    if can_be_rebuilt(field, unit) {
        return phrases.add(Menu::Move, "", &[("Gather its stragglers", "@ recover at {hex}")]);
    }
    if !matches!(state.status, Status::Present | Status::Ready) {
        return;
    }
    let ends: SortedSet<Hex> = Ways::all(field, unit).ends.iter().map(|end| end.hex).collect();
    let may_exit = ends.iter().any(|hex| special::exit(field, unit, *hex).is_some());
    phrases.reach = labels(field, ends);
    // A leader's name with these verbs means his men.
    match card.kind {
        CounterKind::Leader => phrases.add(Menu::Move, "", &[("Stand", "@ stand")]),
        _ => phrases.add_journeys(),
    }
    if card.is_troops() && state.stragglers > 0 {
        phrases.add(Menu::Move, "", &[("Recover stragglers", "@ recover")]);
    }
    ways_to_go(phrases, field, unit);
    phrases.add_sequels("Then", Sequel { needs: &["move"], ..Sequel::ANY }, forms(card.kind));
    if card.is_troops() {
        let rows = [("Extend", "extend {wings}"), ("Contract", "contract")];
        phrases.add_sequels("Then", Sequel::ANY, &rows[..1 + state.extension.len().min(1)]);
        assaults(phrases, field, unit);
    }
    if card.is_guns() {
        sections(phrases, field, unit);
    }
    if card.kind.fights() {
        phrases.add_sequels("Then", Sequel::ANY, &[("Go on top", "top")]);
    }
    if may_exit {
        phrases.add_sequels("Then", Sequel::ANY, &[("Leave the map", "exit")]);
    }
    parts(phrases, field, unit);
    labour(phrases, field, unit);
    phrases.list("outcome", &[("taken", "taken"), ("held", "held")]);
    let mut deeds = vec![("move", "move to {hex:To}")];
    if card.kind.fights() {
        deeds.push(("move and face", "move to {hex:To} face {side:Facing}"));
    }
    if card.is_troops() {
        deeds.push(("assault", "assault {hex:Target}"));
    }
    phrases.list("deed", &deeds);
    let line = "if {outcome:If it is} {assaulted:Assault on}: @ {deed:Then}";
    phrases.add(Menu::MoreMoves, "Go", &[("If an assault wins or fails", line)]);
}

fn set_up(phrases: &mut Phrases, field: &Field<'_>, unit: UnitId) {
    let card = field.card(unit);
    if field[unit].hex.is_none() || field.position().resumes.is_some() {
        return;
    }
    let places = labels(field, deployment::places(field, unit));
    if places.len() > 1 {
        phrases.add(Menu::Move, "", &[("Place", "@ place {hex}")]);
        phrases.shade("Place", &places);
        if card.is_troops() {
            phrases.add_sequels("Then", Sequel::ANY, &[("Extend", "extend {wings}")]);
        }
    }
    if deployment::force_of(field, unit).is_some_and(|force| force.form.is_none()) {
        phrases.add_sequels("Then", Sequel::ANY, forms(card.kind));
    }
}

fn ways_to_go(phrases: &mut Phrases, field: &Field<'_>, unit: UnitId) {
    phrases.add(Menu::MoreMoves, "Go", &[("By way of", "@ move to {route}")]);
    let stack = field[unit].hex.map_or(&[][..], |hex| field.stack(hex));
    let mates = stack.iter().filter(|it| **it != unit && field[**it].hex == field[unit].hex);
    let mates = listed(field, mates.copied());
    if !mates.is_empty() {
        let own = &phrases.handle;
        let all: String = mates.iter().map(|(_, id)| format!("+{id}")).collect();
        let all = (mates.len() > 1).then(|| ("the whole stack".to_owned(), format!("{own}{all}")));
        let each = mates.iter().map(|(name, id)| (name.clone(), format!("{own}+{id}")));
        let parties = all.into_iter().chain(each).collect_vec();
        phrases.list_named("party", parties);
        phrases.add(Menu::Move, "", &[("With its stack", "{party:With} move to {hex}")]);
        phrases.shade("With its stack", &phrases.reach.clone());
    }
    if field.card(unit).kind.fights() && field.offers_choices() {
        phrases.add(Menu::MoreMoves, "Go", &[("Relieve others", "@ move to {hex} relieve")]);
        phrases.add_sequels("Then", MOVE, &[("Go on to", "move to {hex}")]);
    }
}

fn assaults(phrases: &mut Phrases, field: &Field<'_>, unit: UnitId) {
    let rows = [("Go on to", "move to {hex}"), ("Assault again", "assault {hex}")];
    phrases.add_sequels("After the assault", ASSAULT, &rows);
    let is_near = |leader: &UnitId| {
        let gap = field[*leader].hex.zip(field[unit].hex).map(|(his, own)| his.distance(own));
        gap.is_some_and(|gap| gap <= RIDE)
    };
    let leaders = field.chain(unit).filter_map(|above| field.formation(above).leader);
    let leaders = listed(field, leaders.filter(is_near));
    if !leaders.is_empty() {
        phrases.list_named("leader", leaders);
        let sequel = Sequel { shuns: &["with"], ..ASSAULT };
        phrases.add_sequels("In the assault", sequel, &[("Led by", "with {leader:Leader}")]);
    }
}

/// 26.1: detachments of guns.
fn sections(phrases: &mut Phrases, field: &Field<'_>, unit: UnitId) {
    let limits = &field.battle.tables.stacking;
    let Some(least) = limits.least_detachment else { return };
    let most = limits.most_detachment.unwrap_or(u32::MAX);
    let sizes = (least..field.strength(unit)).take_while(|points| *points <= most);
    let sizes = sizes.map(|points| (points.to_string(), points.to_string())).collect_vec();
    if !sizes.is_empty() {
        phrases.list_named("points", sizes);
        phrases.add_sequels("Then", Sequel::ANY, &[("Split", "split {points:Gun points}")]);
    }
    let others = field.present(field.card(unit).side);
    let others = listed(field, others.filter(|it| *it != unit && field.card(*it).is_guns()));
    if field.card(unit).detachment_of.is_some() && !others.is_empty() {
        phrases.list_named("guns", others);
        phrases.add(Menu::MoreMoves, "Go", &[("Join a battery", "@ join {guns:Battery}")]);
    }
}

/// 17.2: what one part of an extended line does by itself.
fn parts(phrases: &mut Phrases, field: &Field<'_>, unit: UnitId) {
    if field.card(unit).is_troops() && field.offers_choices() {
        let rows = [
            ("face", "face {side:Facing}"),
            ("go on top", "top"),
            ("assault", "assault {hex:Target}"),
        ];
        phrases.list("part", &rows);
        let extended = Sequel { needs: &["extend"], ..Sequel::ANY };
        let sequel = if field[unit].extension.is_empty() { extended } else { Sequel::ANY };
        let line = "part {hex:The part in} {part:Is to}";
        phrases.add_sequels("Then", sequel, &[("One part of the line", line)]);
    }
}

/// Breastworks and bridges.
fn labour(phrases: &mut Phrases, field: &Field<'_>, unit: UnitId) {
    if field.card(unit).kind == CounterKind::Infantry && may_dig(field) {
        phrases.add(Menu::MoreMoves, "Here", &[("Dig in", "@ dig face {side:Facing}")]);
    }
    let works = field.card(unit).kind.fights() && special::bridging(field).is_some();
    let Some(here) = field[unit].hex.filter(|_| works) else { return };
    let job = |far: Hex| {
        let (job, far): (Job, _) = (movement::job_between(field, here, far)?.1, field.label(far));
        Some((
            format!("{} the one to {far}", job.name()),
            format!("{} bridge to {far}", job.name()),
        ))
    };
    let jobs = here.neighbours().filter_map(job).collect_vec();
    if !jobs.is_empty() {
        phrases.list_named("job", jobs);
        phrases.add(Menu::MoreMoves, "Here", &[("Work on a bridge", "@ {job:Work}")]);
    }
}

pub fn of_formation(phrases: &mut Phrases, field: &Field<'_>, formation: FormationId) {
    let units = covered(field, Scope::Formation(formation));
    if field.position().phase.is_deployment() || units.is_empty() {
        return;
    }
    phrases.add_journeys();
    let has = |kind| units.iter().any(|unit| field.card(*unit).kind == kind);
    // Its troops set the pace, and the rest follow.
    let has_troops = has(CounterKind::Infantry) || has(CounterKind::Cavalry);
    let leads = |unit: &&UnitId| match has_troops {
        true => field.card(**unit).is_troops(),
        false => field.card(**unit).is_guns(),
    };
    let (mut formed, mut any) = (Vec::new(), Vec::new());
    for end in units.iter().filter(leads).flat_map(|unit| Ways::of(field, *unit).ends) {
        any.push(end.hex);
        formed.extend(end.form.is_some_and(Form::fires).then_some(end.hex));
    }
    let formed = labels(field, formed);
    phrases.shade("Advance", &formed);
    phrases.shade("Fall back", &formed);
    phrases.shade("March", &labels(field, any));
    phrases.add(
        Menu::MoreMoves,
        "Go",
        &[
            ("Advance by way of", "@ advance to {route}"),
            ("March by way of", "@ march to {route} until arrived"),
            ("Out of range", "@ fall back"),
        ],
    );
    let here: [(CounterKind, &[Row]); 3] = [
        (CounterKind::Infantry, &[("Form line", "@ line"), ("Form column", "@ column")]),
        (CounterKind::Cavalry, &[("Dismount", "@ dismount"), ("Mount", "@ mount")]),
        (CounterKind::Artillery, &[("Unlimber", "@ unlimber"), ("Limber", "@ limber")]),
    ];
    for (_, rows) in here.into_iter().filter(|(kind, _)| has(*kind)) {
        phrases.add(Menu::MoreMoves, "Here", rows);
    }
    if has_troops {
        let rows = [("Contract", "@ contract"), ("Recover stragglers", "@ recover")];
        phrases.add(Menu::MoreMoves, "Here", &rows);
    }
    if has(CounterKind::Infantry) && may_dig(field) {
        phrases.add(Menu::MoreMoves, "Here", &[("Dig in", "@ dig face {side:Facing}")]);
    }
}

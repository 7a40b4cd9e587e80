//! 10.3b, 10.4, 10.5a and 12.5: what binds a turn's moves whatever the orders, and is checked in public.

use super::Setback;
use super::binding::bolted;
use super::closing::{self, Closing};
use super::compulsion::{self, Aim, Compulsion};
use super::moves::{Breach, Moves};
use crate::collect::CollectVec;
use crate::fraction::Mp;
use crate::hexmap::Hex;
use crate::parallel;
use crate::rule_sets::brigade::rules::movement::Ways;
use crate::rule_sets::brigade::rules::radius::{self, Link};
use crate::rule_sets::brigade::rules::turn::{March, Rehearsal};
use crate::rule_sets::brigade::rules::{
    Field, FormationId, State, UnitId, chain, leaders, morale, special,
};
use crate::rules::{Mistake, refuse};

/// How many units a thread checks at a time. A usual army has fewer, and is not worth a second one.
const UNITS_IN_A_SHARE: usize = 64;

/// Why a unit must give way or hurry, and may not close.
#[derive(Clone, Copy)]
pub(super) enum Plight {
    Retreating(FormationId),
    Stopped(FormationId),
    Astray(Link),
}

impl Plight {
    fn rule(self) -> &'static str {
        match self {
            Plight::Retreating(_) => "10.4",
            Plight::Stopped(_) => "10.3b",
            Plight::Astray(_) => "10.5a",
        }
    }

    fn words(self, field: &Field<'_>) -> String {
        match self {
            Plight::Retreating(command) => {
                format!("{} is in an emergency retreat", field.formation(command).name)
            }
            Plight::Stopped(command) => {
                format!("the attack of {} has stopped", field.formation(command).name)
            }
            Plight::Astray(link) => {
                format!("it begins out of the radius of {}", field.name(link.to))
            }
        }
    }
}

pub(super) fn plight(moves: &Moves<'_, '_>, unit: UnitId) -> Option<Plight> {
    let field = moves.before;
    let of_command = |command: FormationId| match field.position[command].setback {
        _ if moves.outset.retreating.contains(&command) => Some(Plight::Retreating(command)),
        Some(Setback::Stopped) => Some(Plight::Stopped(command)),
        _ => None,
    };
    let shared = chain::command_of(field, unit).and_then(of_command);
    shared
        .filter(|_| !special::is_roaming(field, unit) && !special::is_outpost(field, unit))
        .filter(|_| !field.is_independent(field.posting(unit)))
        .or_else(|| moves.outset.stray(unit).map(Plight::Astray))
}

/// 10.4 and page 26: the least that a headquarters rides in an emergency retreat.
fn least_retreat(field: &Field<'_>, command: FormationId) -> Mp {
    let table = &field.battle.tables.command;
    let beaten = field.position[command].setback == Some(Setback::Beaten);
    Mp::whole(if beaten { table.defensive.retreat.into() } else { table.emergency_retreat.min(99) })
}

/// The move that its plight demands of a unit. A leader who rides with his troops goes with them.
pub(super) fn compulsion(moves: &Moves<'_, '_>, unit: UnitId) -> Option<Compulsion> {
    let (field, plight) = (moves.before, plight(moves, unit)?);
    field[unit].hex.filter(|_| field[unit].state != State::Routed)?;
    let moved =
        |link: Link| Aim::Radius(Link { hex: moves.sent_to(link.to).unwrap_or(link.hex), ..link });
    let range = field.battle.tables.command.engaged_within;
    match plight {
        Plight::Retreating(command) if bolted(field, command).contains(&unit) => {
            Some(Compulsion::of(unit, Aim::Away(least_retreat(field, command))))
        }
        _ if !field.card(unit).kind.fights() => None,
        // Page 26: where a beaten command has no headquarters, each unit goes the whole way.
        Plight::Retreating(command)
            if field.position[command].setback == Some(Setback::Beaten)
                && field.formation(command).hq.is_none() =>
        {
            Some(Compulsion::of(unit, Aim::Away(least_retreat(field, command))))
        }
        Plight::Retreating(_) => Some(Compulsion::of(unit, moved(radius::last_link(field, unit)?))),
        Plight::Stopped(_) if field.gap_to_enemy(unit) <= range => {
            Some(Compulsion::of(unit, Aim::OutOfRange))
        }
        Plight::Stopped(_) | Plight::Astray(_) => {
            let link = moves.outset.stray(unit)?;
            Some(Compulsion::of(unit, moved(link)).or(Aim::Radius(link)))
        }
    }
}

pub(super) fn has_compulsion(rehearsal: &Rehearsal<'_>, unit: UnitId) -> bool {
    compulsion(&Moves::steady(rehearsal), unit).is_some()
}

pub(super) fn check_compulsion(moves: &Moves<'_, '_>, unit: UnitId) -> Option<Breach> {
    let (field, compulsion) = (moves.before, compulsion(moves, unit)?);
    let plight = match (plight(moves, unit)?, compulsion.or) {
        (_, Some(Aim::Radius(link))) => Plight::Astray(link),
        (plight, _) => plight,
    };
    compulsion.check(moves, &|_| true, plight.rule(), || {
        let deed = match compulsion.aim {
            Aim::Away(least) => format!("go {least} MP or more, and end further from the enemy"),
            Aim::Radius(link) => {
                format!("get back in radius, or as near {} as it can", field.label(link.hex))
            }
            _ => "get out of small-arms range".to_owned(),
        };
        format!("{} must {deed}: {}", field.name(unit), plight.words(field))
    })
}

/// 10.5a and 25.5: a division's leader who begins out of radius ends with troops of his that are
/// within it, if he can ride to any.
pub(super) fn check_stray_leader(moves: &Moves<'_, '_>, leader: UnitId) -> Option<Breach> {
    let (before, after) = (moves.before, moves.after);
    let link = moves.outset.stray(leader).filter(|_| radius::rides_with_troops(before, leader))?;
    let was_inside = |hex: Hex| radius::within_radius(before, link, &[hex]);
    let is_inside = |hex: Hex| radius::in_radius_at(after, leader, &[hex]);
    if is_inside(after[leader].hex?) || was_inside(moves.sent_to(leader)?) {
        return None;
    }
    let mut havens = leaders::escorts(after, leader);
    havens.retain(|hex| was_inside(*hex) && is_inside(*hex));
    let ways = havens.first().map(|_| Ways::of(before, leader))?;
    let ends = ways.ends.iter().filter(|end| havens.contains(&end.hex));
    let end = *ends.min_by_key(|end| end.spent)?;
    let (line, ride) = (moves.line(leader), March::of(leader, ways.actions(end)));
    let mend = match line {
        Some(_) => None,
        None => Some(moves.with(&ride).map(|_| ride)?),
    };
    let cause = format!(
        "{} must ride to troops of his that are in radius, as in {}: he begins out of that of {}",
        before.name(leader),
        before.label(end.hex),
        before.name(link.to)
    );
    let remedy = compulsion::remedy(before, leader, mend.as_ref());
    Some(Breach { line, refusal: refuse("10.5a", cause, remedy), mend })
}

/// 12.5: while a hex stays overstacked, the lowest unit in it that is free to go must leave.
pub(super) fn check_overstack(moves: &Moves<'_, '_>, unit: UnitId) -> Option<Breach> {
    let (before, after) = (moves.before, moves.after);
    let stays_so = |hex: &Hex| [before, after].iter().all(|it| morale::is_overstacked(it, *hex));
    let hex = before[unit].hex.filter(stays_so)?;
    let is_free = |one: &UnitId| {
        before[*one].hex == Some(hex)
            && before[*one].state != State::Routed
            && plight(moves, *one).is_none()
    };
    let idlest = after.fighters(hex).filter(is_free).max_by_key(|one| moves.line(*one).is_none());
    idlest.filter(|one| *one == unit)?;
    let in_radius = |path: &[Hex]| path.last().is_some_and(|to| moves.keeps_radii(unit, *to));
    Compulsion::of(unit, Aim::Elsewhere).check(moves, &in_radius, "12.5", || {
        format!("{} is overstacked, and must be broken up", before.label(hex))
    })
}

fn check_closing(
    moves: &Moves<'_, '_>,
    unit: UnitId,
    line: usize,
    deed: &Closing,
) -> Option<Breach> {
    let (field, plight) = (moves.before, plight(moves, unit)?);
    let remedy = match plight {
        Plight::Astray(_) => "it may fire, and close once it begins a turn in radius".to_owned(),
        Plight::Retreating(command) | Plight::Stopped(command) => {
            let (id, hex) = (&field.formation(command).id, field.label(deed.goal()));
            format!("it may fire, and close in a later turn under `order {id} attack {hex}`")
        }
    };
    let cause = format!("{}: {}", deed.denial(field, unit), plight.words(field));
    Some(Breach::on(line, refuse(plight.rule(), cause, remedy).marking(deed.hex(), "")))
}

/// The line to blame for where a unit ends, with where it began: its own, or for a leader that of
/// the troops who carried him off.
fn blame(moves: &Moves<'_, '_>, unit: UnitId) -> Option<(usize, Hex)> {
    let (before, after) = (moves.before, moves.after);
    let whole = before.card(unit).detachment_of.and_then(|whole| before[whole].hex);
    let from = before[unit].hex.or(whole).filter(|from| after[unit].hex != Some(*from))?;
    let carried = || {
        let own = |other: &UnitId| {
            before.chain(*other).any(|above| above == before.card(unit).formation)
                && chain::command_of(before, *other) == chain::command_of(before, unit)
                && compulsion(moves, *other).is_none()
        };
        let escorts = before.fighters(from).filter(|_| radius::rides_with_troops(before, unit));
        escorts.filter(own).find_map(|escort| moves.line(escort))
    };
    Some((moves.line(unit).or_else(carried)?, from))
}

/// 10.5a: nobody who begins in radius leaves it on purpose.
fn check_radius(moves: &Moves<'_, '_>, unit: UnitId) -> Option<Breach> {
    let (field, hexes) = (moves.after, moves.end(unit));
    let (line, from) = blame(moves, unit)?;
    let led = !field.card(unit).kind.fights() && plight(moves, unit).is_some();
    if led || compulsion(moves, unit).is_some() || radius::keeps_radius(field, unit, from, &hexes) {
        return None;
    }
    // 12.5 may compel the move, and a later line may take its leader anywhere.
    if morale::is_overstacked(moves.before, from)
        && radius::keeps_radius(moves.before, unit, from, &hexes)
    {
        return None;
    }
    let (link, here) = (*radius::links(field, unit).first()?, *hexes.first()?);
    let (leader, there) = (field.name(link.to), field.label(link.hex));
    let (name, hex) = (field.name(unit), field.label(here));
    let cause = format!("{name} would end in {hex}, out of the radius of {leader} in {there}");
    let radius = match radius::least_radius(field, link) {
        0 => format!("{} leader MP", link.radius),
        hexes => format!("{hexes} hexes"),
    };
    let mut remedy = format!(
        "end within {radius} of {leader} or nearer to {there} than before, or move {leader} too"
    );
    if radius::rides_with_troops(field, unit) {
        let id = &field.formation(field.card(unit).formation).id;
        remedy += &format!("; `order {id} move {hex}` would give him a goal of his own");
    }
    Some(Breach::on(line, refuse("10.5a", cause, remedy).marking(here, "")))
}

/// Each offensive deed in a run, with its line and its unit.
pub(super) fn closings(moves: &Moves<'_, '_>) -> Vec<(usize, UnitId, Closing)> {
    let assaults = moves.assaults().into_iter();
    let mut all =
        assaults.map(|(line, unit, hex)| (line, unit, Closing::Assault(hex))).collect_vec();
    for (unit, line) in moves.lines().filter(|(unit, _)| moves.before.card(*unit).kind.fights()) {
        let deeds = closing::by_move(moves.before, unit, moves.path(unit), &moves.front(unit));
        all.extend(deeds.into_iter().map(|deed| (line, unit, deed)));
    }
    all
}

/// The breaches in one run. Only the steady one can lack a line.
pub(super) fn breaches(moves: &Moves<'_, '_>, steady: bool) -> Vec<Breach> {
    let closings = closings(moves);
    let mut all = (closings.iter())
        .filter_map(|(line, unit, deed)| check_closing(moves, *unit, *line, deed))
        .collect_vec();
    let check_all = |units: &&[UnitId]| {
        let mut found = Vec::new();
        for &unit in *units {
            found.extend(check_radius(moves, unit));
            found.extend(steady.then(|| check_overstack(moves, unit)).flatten());
            found.extend(steady.then(|| check_stray_leader(moves, unit)).flatten());
            if steady || moves.line(unit).is_some() {
                found.extend(check_compulsion(moves, unit));
            }
        }
        found
    };
    let army = moves.after.present(moves.before.position.side).collect_vec();
    let shares = army.chunks(UNITS_IN_A_SHARE).collect_vec();
    all.extend(parallel::map(&shares, check_all).into_iter().flatten());
    all
}

pub(super) fn check(rehearsal: &Rehearsal<'_>) -> Vec<Mistake> {
    if rehearsal.is_paused() {
        return Vec::new();
    }
    let mut all = breaches(&Moves::steady(rehearsal), true);
    all.extend(Moves::hopeful(rehearsal).iter().flat_map(|moves| breaches(moves, false)));
    Breach::mistakes(all)
}

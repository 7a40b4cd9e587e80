//! 23.0a and 23.1: the assaults of a line, and whether the units may make them.

use super::ground::Toll;
use super::march::{self, Progress, attempt};
use super::party::Party;
use super::wings::{self, Spread};
use super::{forms, step};
use crate::collect::CollectVec;
use crate::fraction::Parts;
use crate::hexmap::{Direction, Hex};
use crate::rule_sets::brigade::rules::field::Unfinished;
use crate::rule_sets::brigade::rules::turn::{Action, Event, Luck, Play};
use crate::rule_sets::brigade::rules::{Field, UnitId, assault, lines, morale, radius};
use crate::rules::{CounterKind, Mistake, refuse};

/// 23.0a: what it costs a unit to go in by that side of a hex.
fn price(field: &Field<'_>, unit: UnitId, from: Hex, way: Direction) -> Result<Toll, Box<Mistake>> {
    let toll = step::ground_toll(field, unit, field[unit].form, from, way, false)
        .map_err(|why| step::barred(field, unit, from.step(way), why))?;
    Ok(Toll { cost: toll.cost + field.battle.tables.assault.cost, ..toll })
}

/// 23.1: whether what these units have in one hex may assault another.
fn check(play: &Play<'_>, units: &[UnitId], from: Hex, hex: Hex) -> Result<(), Box<Mistake>> {
    let field = &play.field;
    let (name, place) = (field.name(units[0]), field.label(hex));
    let is_leader = |unit: &&UnitId| field.card(**unit).kind == CounterKind::Leader;
    let fighters =
        units.iter().filter(|unit| !is_leader(unit) || units.iter().all(|all| is_leader(&all)));
    for &unit in fighters.clone() {
        if let Some((rule, why)) = assault::unfitness(field, unit, from) {
            let remedy = "troops can that are not shaken or worse, and not wrecked";
            return Err(refuse(
                rule,
                format!("{} is {why}, and cannot assault", field.name(unit)),
                remedy,
            ));
        }
    }
    let enemy = field.card(units[0]).side.opponent();
    if field.holder(hex) != Some(enemy) && play.luck == Luck::Steady {
        let remedy = "name a hex with enemy troops or guns, or move there";
        return Err(refuse("23.0", format!("{name} has nobody to assault in {place}"), remedy)
            .marking(hex, ""));
    }
    if field.holder(hex) == Some(enemy.opponent()) {
        return Err(refuse(
            "23.0",
            format!("friends have taken {place} already"),
            "name another hex",
        ));
    }
    match fighters.copied().find(|unit| !radius::reaches_assault(field, *unit, from, hex)) {
        Some(stray) => {
            let cause =
                format!("{}'s command radius does not reach into {place}", field.name(stray));
            let remedy = "bring its leader up on an earlier line, or send him in with it";
            Err(refuse("23.1b", cause, remedy).marking(hex, ""))
        }
        None => Ok(()),
    }
}

/// 23.1e: the leaders who come from elsewhere ride to the hex that the assault goes in from.
fn bring_riders(
    play: &mut Play<'_>,
    progress: &mut Progress,
    from: Hex,
) -> Result<(), Box<Mistake>> {
    for leader in std::mem::take(&mut progress.riders) {
        let field = &play.field;
        let Some(start) = field[leader].hex else { continue };
        let party = Party::of(field, &[leader]);
        let reach = party.reach(start, party.most_points(false), |hex| hex == from);
        let Some((path, spent)) = reach.path(from).zip(reach.cost(from).map(Parts)) else {
            let cause = format!(
                "{} cannot reach {} to join the assault",
                field.name(leader),
                field.label(from)
            );
            let refusal = refuse("23.1e", cause, "leave him out of it");
            if play.luck != Luck::Rolled {
                return Err(refusal);
            }
            play.lapse(&[leader], &refusal);
            continue;
        };
        play.field.put(leader, from);
        let (units, extension) = (vec![leader], Vec::new());
        play.events.push(Event::Moved {
            units,
            from: Some(start),
            path,
            spent,
            form: None,
            facing: None,
            extension,
        });
        progress.units.push(leader);
        progress.spent.push(spent);
    }
    Ok(())
}

/// One assault by the whole party. Says whether it took the hex.
fn go_in(play: &mut Play<'_>, progress: &mut Progress, hex: Hex) -> Result<bool, Box<Mistake>> {
    let way = progress.way(&play.field, progress.here(), hex)?;
    let from = hex.step(way.opposite());
    bring_riders(play, progress, from)?;
    check(play, &progress.units, from, hex)?;
    let tolls = progress.units.iter().map(|unit| price(&play.field, *unit, from, way));
    let tolls: Vec<_> = tolls.collect::<Result<_, _>>()?;
    march::pay(play, progress, (hex, false), &tolls)?;
    Ok(progress.is_together(&play.field) && assault::assault(play, &progress.units, from, way))
}

/// The assault that `actions` begin with, and its repeats for as long as it fails. Gives the
/// actions that are left to do, which are none unless the hex is taken.
pub(super) fn as_a_whole<'m>(
    play: &mut Play<'_>,
    progress: &mut Progress,
    actions: &'m [Action],
    on_course: bool,
    stirred: bool,
) -> Result<Option<&'m [Action]>, Box<Mistake>> {
    let Some(first @ &Action::Assault(hex)) = actions.first() else { return Ok(None) };
    let tries = actions.iter().take_while(|action| *action == first).count();
    // Those who go in pay no heed to the stack that they pass through.
    let outcome = wings::contract_all(play, progress);
    let mut going = attempt(play, progress, outcome)? && on_course;
    if stirred {
        super::stopping::record(play, progress);
    }
    let mut taken = false;
    for _ in 0..tries {
        if going && !taken && progress.is_together(&play.field) {
            let outcome = go_in(play, progress, hex);
            taken = outcome.as_ref().is_ok_and(|taken| *taken);
            going = attempt(play, progress, outcome.map(drop))?;
        }
    }
    let field = &play.field;
    let (left, spent): (Vec<_>, Vec<_>) =
        (progress.units.iter().copied().zip(progress.spent.iter().copied()))
            .filter(|(unit, _)| {
                field[*unit].hex.is_some() && (!taken || field[*unit].hex == Some(hex))
            })
            .unzip();
    if left.is_empty() {
        return Ok(None);
    }
    // 23.0: a retreat does not stop a unit, but a zone that it has advanced into does.
    progress.halted = taken && Party::of(field, &left).halts_in(hex);
    (progress.units, progress.spent) = (left, spent);
    if !taken {
        if going {
            leave_unfinished(play, progress);
        } else {
            play.field.marks.crowded.extend(progress.here());
            forms::dress_stack(play, progress);
            morale::share_states(play, progress.first());
        }
        return Ok(None);
    }
    (progress.start, progress.first_event) = (Some(hex), play.events.len());
    progress.spread = Spread::from(Some(hex).filter(|_| !progress.halted), progress.spent[0]);
    progress.trail.clear();
    Ok(Some(&actions[tries..]))
}

/// 23.1m: they keep the points that they have left, for a line under `if taken` or `if held`.
pub(super) fn leave_unfinished(play: &mut Play<'_>, progress: &Progress) {
    for (&unit, &spent) in progress.units.iter().zip(&progress.spent) {
        play.field.marks.unfinished.insert(unit, Unfinished { spent, halted: progress.halted });
    }
}

/// 17.2a: what single parts of a line do, once the whole has made its move.
pub(super) fn by_parts(
    play: &mut Play<'_>,
    progress: &mut Progress,
    actions: &[Action],
    on_course: bool,
) -> Result<(), Box<Mistake>> {
    let unit = progress.first();
    let (mut part, mut assaulted) = (None, false);
    for action in actions {
        let field = &play.field;
        let here = part.filter(|hex| {
            lines::stands_in(field, unit, *hex) && lines::tail(field, unit).is_empty()
        });
        let outcome = match (action, here) {
            (&Action::Part(hex), _) => {
                part = Some(hex);
                // An earlier part's success may have drawn this one after it.
                let found =
                    lines::stands_in(field, unit, hex) || (assaulted && play.luck == Luck::Hopeful);
                let cause =
                    format!("no part of {} stands in {}", field.name(unit), field.label(hex));
                if !lines::tail(field, unit).is_empty() {
                    let cause = format!("{} is strung out along the road", field.name(unit));
                    Err(refuse("12.2", cause, "a column acts as a whole: leave out `part`"))
                } else if found {
                    Ok(())
                } else {
                    Err(refuse("17.2a", cause, "name a hex of its line").marking(hex, ""))
                }
            }
            (&Action::Face(way), Some(hex)) => {
                forms::turn_stack(play, hex, way);
                Ok(())
            }
            (Action::Top, Some(hex)) => forms::take_top(play, progress, Some(hex)),
            (&Action::Assault(target), Some(hex)) if on_course => {
                assaulted = true;
                part_goes_in(play, progress, hex, target)
            }
            _ => Ok(()),
        };
        attempt(play, progress, outcome)?;
    }
    Ok(())
}

/// One part assaults by its own points. The others of the line go with it if they are in its hex.
fn part_goes_in(
    play: &mut Play<'_>,
    progress: &mut Progress,
    from: Hex,
    hex: Hex,
) -> Result<(), Box<Mistake>> {
    let (unit, way) = (progress.first(), progress.way(&play.field, Some(from), hex)?);
    bring_riders(play, progress, from)?;
    let field = &play.field;
    let party = progress
        .units
        .iter()
        .zip(&progress.spent)
        .filter(|(one, _)| lines::stands_in(field, **one, from));
    let mut party = party.map(|(one, spent)| (*one, *spent)).collect_vec();
    party[0].1 = progress.spread.spent_in(from).unwrap_or(party[0].1);
    let units = party.iter().map(|(one, _)| *one).collect_vec();
    check(play, &units, from, hex)?;
    for (one, spent) in &mut party {
        *spent += price(field, *one, from, way)?.cost;
        // It is not disorganized, whatever the rest of its line may be.
        let (total, most) = (*spent, step::full_allowance(field, *one, field[*one].form));
        if total > most {
            let cause = format!(
                "{} cannot reach {}: the path costs {total} MP and it has {most}",
                field.name(*one),
                field.label(hex)
            );
            return Err(refuse("16.1", cause, "assault next turn").marking(hex, ""));
        }
    }
    let others = field[unit].hexes().filter(|at| *at != from).collect_vec();
    assault::assault(play, &units, from, way);
    // Its points are spent wherever it now stands, and so are those of any part drawn after it.
    for at in play.field[unit].hexes().filter(|at| !others.contains(at)) {
        progress.spread.note(at, party[0].1);
    }
    for (one, spent) in progress.units.iter().zip(&mut progress.spent).skip(1) {
        *spent = party.iter().find(|(other, _)| other == one).map_or(*spent, |(_, total)| *total);
    }
    Ok(())
}

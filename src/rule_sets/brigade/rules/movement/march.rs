//! 16.1 and 18.0: one line of the movement phase, action by action.

use super::ground::Toll;
use super::party::Party;
use super::stopping::{end_stretch, record};
use super::wings::{self, Spread};
use super::{batteries, charge, forms, sequence, step};
use crate::collect::CollectVec;
use crate::fraction::Mp;
use crate::hexmap::{Direction, Hex};
use crate::rule_sets::brigade::rules::turn::{Action, Luck, March, Play};
use crate::rule_sets::brigade::rules::{
    Field, Form, Status, UnitId, fire, leaders, lines, morale, rally,
};
use crate::rules::{CounterKind, Mistake, refuse};
use crate::sorted::SortedSet;

/// How far a line has got. An assault ends one stretch of it, and begins the next.
pub(super) struct Progress {
    pub units: Vec<UnitId>,
    /// The points that each of them has spent.
    pub spent: Vec<Mp>,
    /// 23.1e: leaders who come from elsewhere to join its assault.
    pub riders: Vec<UnitId>,
    /// Where the stretch began; none off the map.
    pub start: Option<Hex>,
    /// The hexes entered in it so far.
    pub trail: Vec<Hex>,
    /// The first event of the stretch.
    pub first_event: usize,
    pub spread: Spread,
    /// 12.2: the hexes that a column has come through, the latest first.
    pub wake: Vec<Hex>,
    pub faced: bool,
    /// Whether they have entered a zone of control, and so go no further but by an assault.
    pub halted: bool,
    pub forced: bool,
    /// 12.0: whether its last hex is judged only when the phase ends.
    pub relieves: bool,
    /// 18.0b and 18.0c: the checks that have been made, each with whether it was the heavy one.
    checked: SortedSet<(UnitId, bool)>,
    /// What roads have saved them; none if there was no other way.
    pub saved: Option<Mp>,
    /// How far from its entry a force that enters may go.
    leash: Option<u32>,
}

impl Progress {
    pub fn here(&self) -> Option<Hex> {
        self.trail.last().copied().or(self.start)
    }

    /// The first unit, who answers for the rest.
    pub fn first(&self) -> UnitId {
        self.units[0]
    }

    pub fn is_together(&self, field: &Field<'_>) -> bool {
        self.units.iter().all(|unit| field[*unit].hex == self.here())
    }

    /// The hexside from a hex of theirs to the next of their line.
    pub fn way(
        &self,
        field: &Field<'_>,
        from: Option<Hex>,
        to: Hex,
    ) -> Result<Direction, Box<Mistake>> {
        from.and_then(|from| from.side_to(to)).ok_or_else(|| {
            let here =
                from.map_or("off the map".to_owned(), |from| format!("in {}", field.label(from)));
            let cause = format!(
                "{} is {here}, which does not touch {}",
                field.name(self.first()),
                field.label(to)
            );
            refuse("16.1", cause, "list every hex of the path").marking(to, "")
        })
    }
}

pub(super) fn play_line(play: &mut Play<'_>, march: &March) -> Result<(), Box<Mistake>> {
    let checkpoint = play.checkpoint();
    let outcome = match (&march.units[..], &march.actions[..]) {
        (&[unit], &[Action::Place(hex), Action::Recover]) => {
            check_mover(play, march, 0).and_then(|()| rally::mark_for_rebuilding(play, unit, hex))
        }
        _ => begin(play, march).and_then(|mut progress| carry_out(play, march, &mut progress)),
    };
    match outcome {
        Ok(()) => play.moved.extend(&march.units),
        Err(refusal) if play.luck == Luck::Rolled => play.lapse(&march.units, &refusal),
        Err(refusal) => {
            play.roll_back(checkpoint);
            return Err(refusal);
        }
    }
    Ok(())
}

/// In a rehearsal a refusal ends the line; in play the action lapses, and this says so.
pub(super) fn attempt(
    play: &mut Play<'_>,
    progress: &Progress,
    outcome: Result<(), Box<Mistake>>,
) -> Result<bool, Box<Mistake>> {
    match outcome {
        Err(refusal) if play.luck == Luck::Rolled => {
            play.lapse(&progress.units, &refusal);
            Ok(false)
        }
        other => other.map(|()| true),
    }
}

/// Whether the unit in that place of a line is the mover's, and has a move left.
fn check_mover(play: &Play<'_>, march: &March, place: usize) -> Result<(), Box<Mistake>> {
    let (field, unit) = (&play.field, march.units[place]);
    let name = field.name(unit);
    if field.card(unit).side != field.position.side {
        return Err(refuse("16.1", format!("{name} is the other side's"), "order your own units"));
    }
    let goes_on = march.condition.is_some() && field.marks.unfinished.contains_key(&unit);
    if (play.moved.contains(&unit) && !goes_on) || march.units[..place].contains(&unit) {
        let remedy = "put all that a unit does on one line";
        return Err(refuse("16.1", format!("{name} has moved already"), remedy));
    }
    Ok(())
}

fn begin(play: &mut Play<'_>, march: &March) -> Result<Progress, Box<Mistake>> {
    let field = &play.field;
    let is_leader = |unit: &UnitId| field.card(*unit).kind == CounterKind::Leader;
    let Some(&first) = march.units.iter().find(|unit| !is_leader(unit)).or(march.units.first())
    else {
        return Err(refuse("16.1", "the line names no unit", "name one"));
    };
    let rides = |unit: &UnitId| {
        let apart = field[*unit].hex.is_some_and(|hex| Some(hex) != field[first].hex);
        is_leader(unit) && apart && march.target().is_some()
    };
    for (place, &unit) in march.units.iter().enumerate() {
        check_mover(play, march, place)?;
        let name = field.name(unit);
        let why = match field[unit].status {
            Status::Present | Status::Ready => None,
            Status::Due => Some("has not arrived yet"),
            Status::Gone => Some("has been destroyed"),
            Status::Exited => Some("has left the map"),
            Status::Absent => Some("is not in this game"),
        };
        if let Some(why) = why {
            return Err(refuse("16.6", format!("{name} {why}"), "leave it out of the orders"));
        }
        if field[unit].hex != field[first].hex && !rides(&unit) {
            let cause = format!("{name} is not in the same hex as {}", field.name(first));
            return Err(refuse("16.1", cause, "give each a line of its own"));
        }
    }
    let (riders, mut units): (Vec<_>, Vec<_>) = march.units.iter().copied().partition(rides);
    // Whoever leads the line answers for it.
    let place = units.iter().position(|unit| *unit == first).unwrap_or(0);
    units[..=place].rotate_right(1);
    let leash = units.iter().filter_map(|unit| step::entry_limit(field, *unit)).min();
    let start = field[first].hex;
    let wake = lines::tail(field, first).to_vec();
    let left = units.iter().map(|unit| play.field.marks.unfinished.remove(unit)).collect_vec();
    let spent = left.iter().map(|left| left.map_or(Mp::default(), |left| left.spent)).collect_vec();
    let halted = left.iter().flatten().any(|left| left.halted);
    Ok(Progress {
        spread: Spread::from(start.filter(|_| !halted), spent[0]),
        wake,
        checked: SortedSet::new(),
        units,
        spent,
        riders,
        start,
        trail: Vec::new(),
        first_event: play.events.len(),
        faced: false,
        halted,
        forced: march.actions.contains(&Action::Force),
        relieves: march.actions.contains(&Action::Relieve),
        saved: Some(Mp::default()),
        leash,
    })
}

fn carry_out(
    play: &mut Play<'_>,
    march: &March,
    progress: &mut Progress,
) -> Result<(), Box<Mistake>> {
    sequence::check(&play.field, march, progress)?;
    let (mut on_course, mut actions) = (true, &march.actions[..]);
    // Whether anything has been done in this stretch, or it is the first.
    let mut stirred = true;
    while let Some((action, rest)) = actions.split_first() {
        if matches!(action, Action::Assault(_) | Action::Part(_)) {
            if let Action::Part(_) = action {
                on_course &= !stirred || end_stretch(play, progress)?;
                return charge::by_parts(play, progress, actions, on_course);
            }
            let Some(left) = charge::as_a_whole(play, progress, actions, on_course, stirred)?
            else {
                return Ok(());
            };
            (actions, stirred) = (left, false);
            continue;
        }
        let outcome = match action {
            // After a lapse they still form and face as ordered, but go nowhere.
            Action::Move(_) | Action::Extend(_) | Action::Split(_) | Action::Join if !on_course => {
                Ok(())
            }
            Action::Enter(hex) => enter(play, progress, *hex),
            Action::Move(path) => walk(play, progress, path),
            Action::Form(form) => forms::change_form(play, progress, *form, rest),
            Action::Face(direction) => forms::face(play, progress, *direction),
            Action::Extend(hexes) => wings::extend(play, progress, hexes),
            Action::Contract => wings::contract(play, progress),
            Action::Top => forms::take_top(play, progress, None),
            Action::Split(points) => batteries::split(play, progress, *points),
            Action::Join => batteries::join(play, progress),
            Action::Recover => rally::mark_for_recovery(play, &progress.units),
            Action::Place(_) => {
                Err(refuse("1.4", "the deployment is over", "move the unit instead"))
            }
            Action::Bridge(job, hex) => play.work_on_bridge(march, &progress.units, *job, *hex),
            Action::Force
            | Action::Relieve
            | Action::Exit
            | Action::Assault(_)
            | Action::Part(_) => Ok(()),
        };
        (actions, stirred) = (rest, true);
        on_course &= attempt(play, progress, outcome)?;
        if !progress.is_together(&play.field) {
            // Fire has thrown them back or destroyed them, or a detachment has merged.
            wings::rejoin_anyhow(play, progress);
            record(play, progress);
            return Ok(());
        }
    }
    if !stirred {
        charge::leave_unfinished(play, progress);
    } else if end_stretch(play, progress)? && on_course && march.actions.contains(&Action::Exit) {
        let outcome = play.leave(&progress.units, progress.here());
        attempt(play, progress, outcome)?;
    }
    Ok(())
}

fn enter(play: &mut Play<'_>, progress: &mut Progress, hex: Hex) -> Result<(), Box<Mistake>> {
    let mut tolls = Vec::new();
    let waiting = play.field.marks.queues.clone();
    for &unit in &progress.units {
        let field = &play.field;
        let (name, entries) = (field.name(unit), super::entries(field, unit));
        let toll = if progress.here().is_some() {
            Err(refuse("16.6", format!("{name} is on the map already"), "move it instead"))
        } else if !entries.contains(&hex) {
            let entries = entries.iter().map(|hex| field.label(*hex)).collect_vec();
            let remedy = match entries.is_empty() {
                true => "wait: the enemy blocks every way in".to_owned(),
                false => format!("enter at {}", entries.join(" or ")),
            };
            let cause = format!("{name} cannot enter the map at {}", field.label(hex));
            Err(refuse("16.6", cause, remedy).marking(hex, ""))
        } else {
            step::entry_toll(field, unit, field[unit].form, hex)
                .map_err(|why| step::barred(field, unit, hex, why))
        };
        // Those who have had to find another way in are no longer in a column.
        let queues = !field.card(unit).kind.is_staff() && field[unit].entries.contains(&hex);
        tolls.push(toll.inspect_err(|_| play.field.marks.queues.clone_from(&waiting))?);
        let length = if queues { lines::road_length(&play.field, unit) } else { 0 };
        *play.field.marks.queues.entry(hex).or_default() += length;
    }
    let (field, lead) = (&play.field, progress.first());
    let terrain = field.battle.board.cell(hex).map(|cell| cell.terrain);
    let country =
        terrain.and_then(|kind| step::gait(field, lead, field[lead].form).terrain.get(&kind));
    let hexes = Mp::whole(waiting.get(&hex).map_or(1, |ahead| ahead + 1));
    let saved = country.map(|cost| cost.times(hexes).less(tolls[0].cost));
    take_step(play, progress, hex, &tolls)?;
    progress.saved = saved;
    progress.spread = Spread::from(Some(hex).filter(|_| !progress.halted), progress.spent[0]);
    Ok(())
}

fn walk(play: &mut Play<'_>, progress: &mut Progress, path: &[Hex]) -> Result<(), Box<Mistake>> {
    for &to in path {
        let direction = progress.way(&play.field, progress.here(), to)?;
        let from = to.step(direction.opposite());
        if progress.halted {
            let (name, here) = (play.field.name(progress.first()), play.field.label(from));
            let cause = format!("{name} must stop in {here}, an enemy zone of control");
            return Err(refuse(
                "14.1",
                cause,
                format!("end the move in {here}, or assault from it"),
            )
            .marking(to, ""));
        }
        let field = &play.field;
        let mut party = Party::of(field, &progress.units);
        party.leash = progress.trail.first().copied().zip(progress.leash);
        party.check_leash(to)?;
        let tolls: Result<Vec<_>, _> = party.tolls(from, direction).collect();
        let tolls = tolls.map_err(|(unit, barrier)| step::barred(field, unit, to, barrier))?;
        let lead = progress.first();
        let country = step::ground_toll(field, lead, field[lead].form, from, direction, true);
        let saved = progress
            .saved
            .zip(country.ok())
            .map(|(saved, toll)| saved + toll.cost.less(tolls[0].cost));
        take_step(play, progress, to, &tolls)?;
        progress.saved = saved;
        play.note_wading(&progress.units, [from, to], &tolls);
        if !progress.is_together(&play.field) {
            break;
        }
    }
    Ok(())
}

/// Charges each unit its toll for a hex, if all can pay. `at_any_price` allows the one hex of 16.1e.
pub(super) fn pay(
    play: &mut Play<'_>,
    progress: &mut Progress,
    (to, at_any_price): (Hex, bool),
    tolls: &[Toll],
) -> Result<(), Box<Mistake>> {
    let field = &play.field;
    let mut checks = Vec::new();
    for ((&unit, &spent), toll) in progress.units.iter().zip(&progress.spent).zip(tolls) {
        let (form, total) = (field[unit].form, spent + toll.cost);
        let most = super::most_points(field, unit, form, progress.forced);
        if total > most && !(at_any_price && spent == Mp::default()) {
            let (name, place) = (field.name(unit), field.label(to));
            let cause =
                format!("{name} cannot reach {place}: the path costs {total} MP and it has {most}");
            let remedy = match progress.trail.last() {
                Some(last) => format!("it can reach {}", field.label(*last)),
                None => "it can stay where it is, or move without changing formation".to_owned(),
            };
            return Err(refuse("16.1", cause, remedy).marking(to, toll.describe()));
        }
        // 18.0b and 18.0c: each set of extra points is paid for before it is used.
        let usual = step::allowance(field, unit, form);
        let sets = [(usual, false), (usual + field.battle.tables.movement.forced_march, true)];
        let begun =
            sets.into_iter().filter(|(limit, _)| most > usual && spent.0 > 0 && total > *limit);
        checks.extend(begun.map(|(_, heavy)| (unit, heavy)));
    }
    progress.spent.iter_mut().zip(tolls).for_each(|(spent, toll)| *spent += toll.cost);
    for (unit, heavy) in checks {
        if play.luck == Luck::Rolled && progress.checked.insert((unit, heavy)) {
            fire::check_marching(play, unit, heavy);
        }
    }
    Ok(())
}

fn take_step(
    play: &mut Play<'_>,
    progress: &mut Progress,
    to: Hex,
    tolls: &[Toll],
) -> Result<(), Box<Mistake>> {
    let field = &play.field;
    let fighter = progress.units.iter().copied().find(|unit| field.card(*unit).kind.fights());
    let routs = fighter.is_some_and(|unit| step::holds_routed(field, unit, to));
    if routs
        && play.luck == Luck::Rolled
        && field.fighters(to).any(|unit| field.marks.fled.contains(&unit))
    {
        let cause = format!("routed troops have run into {}", field.label(to));
        return Err(refuse("24.3", cause, "go round them"));
    }
    let before = progress.here();
    pay(play, progress, (to, true), tolls)?;
    if !progress.is_together(&play.field) {
        return Ok(());
    }
    wings::let_loose(play, progress);
    let heading = before.and_then(|from| from.side_to(to)).filter(|_| !progress.faced);
    fighter.into_iter().for_each(|unit| leaders::overrun(play, unit, to));
    for &unit in &progress.units {
        play.field.put(unit, to);
        if play.field.is_strung_out(unit) {
            play.field.change(unit, |unit| unit.facing = heading.or(unit.facing));
        }
    }
    progress.halted = Party::of(&play.field, &progress.units).halts_in(to);
    progress.trail.push(to);
    let (field, lead) = (&play.field, progress.first());
    let alone = progress.units[1..].iter().all(|unit| !field.card(*unit).kind.fights());
    if alone && lines::road_length(field, lead) > 1 && !field[lead].form.is_some_and(Form::fires) {
        progress.wake.splice(0..0, before);
    }
    if routs {
        // 24.3: a moment among the routed is enough.
        morale::share_state(play, to);
    }
    Ok(())
}

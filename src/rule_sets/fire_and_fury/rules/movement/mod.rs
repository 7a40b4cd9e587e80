//! Rules 4.1 to 4.7, 5.2 and 7.1: one unit's move, checked whole before any of it is made.

mod ground;
mod mover;

pub(crate) use ground::cover;
pub use ground::{Gait, Toll};
pub use mover::{Halt, Mover, Route};
pub(crate) use mover::{charges, halt, routes};

use super::battle::Start;
use super::charge::Onset;
use super::tables::{Inches, Pace};
use super::turn::{self, Event, March, Move, Play};
use super::{Arm, Field, Form, Status, leaders, maneuver};
use crate::collect::CollectVec;
use crate::hexmap::{Direction, Hex};
use crate::rules::{Mistake, UnitId, refuse};
use mover::Barrier;

/// The actions that a battery has in a player-turn, fire included.
const BATTERY_ACTIONS: usize = 2;

/// What a unit has to move with, once its changes of formation are paid for.
#[derive(Clone, Copy, Debug)]
pub struct Allowance {
    /// The formation that it moves in.
    pub form: Option<Form>,
    /// How far it may go.
    pub inches: Inches,
}

/// Whether a unit may take any formation for nothing as it leaves its camp or enters.
pub(crate) fn forms_up_freely(field: &Field<'_>, unit: UnitId) -> bool {
    match (field[unit].status, field.battle.start(unit)) {
        (Status::Ready, Some(Start::Arrives { any_form, .. })) => *any_form,
        (status, _) => status == Status::Camped && field.card(unit).arm.is_brigade(),
    }
}

/// The changes of formation in an order that must be paid for.
fn changes(field: &Field<'_>, march: &March) -> impl Iterator<Item = Form> + use<> {
    march.before.filter(|_| !forms_up_freely(field, march.unit)).into_iter().chain(march.after)
}

/// Rules 3.3, 4.4 and 4.6: checks who is ordered and the formations that he is to take, and
/// gives what is left to move with. The order's path is not read.
pub(crate) fn allowance(field: &Field<'_>, march: &March) -> Result<Allowance, Box<Mistake>> {
    let (unit, card, name) = (march.unit, field.card(march.unit), field.name(march.unit));
    if card.side != field.position.side {
        return Err(refuse("1.1", format!("{name} is the other side's"), "order your own units"));
    }
    if field.has_moved(unit) {
        let remedy = match leaders::brigade_of(field, unit) {
            Some(_) => "he rides with his brigade: to take him elsewhere, order him before it",
            None => "give each unit one line",
        };
        return Err(refuse("4.1", format!("{name} has already moved this turn"), remedy));
    }
    let pace = maneuver::pace(field, unit)?;
    check_forms(field, march)?;
    let form = march.before.or(field[unit].form);
    let full = Inches::whole(field.battle.gait(card.arm, form).rate.inches.into());
    let changes = changes(field, march).filter(|_| card.arm.is_brigade()).collect_vec();
    let inches = match (pace, &changes[..]) {
        (Pace::Full, []) => full,
        (Pace::Half, []) => full.half(),
        (Pace::Full, [Form::Line | Form::Supported]) => Inches::default(),
        (Pace::Full, [_]) => full.half(),
        (Pace::Half, [change, ..]) => {
            let cause = format!("{name} has a half move, with no change of formation");
            let remedy = format!("move it up to {}\" as it stands", full.half());
            return Err(refuse("3.3", cause, remedy).marking(change.id(), ""));
        }
        (Pace::Full, [_, second, ..]) => {
            let cause = format!("{name} may change its formation once in a turn");
            return Err(refuse("4.4", cause, "keep one change").marking(second.id(), ""));
        }
    };
    Ok(Allowance { form, inches })
}

fn check_forms(field: &Field<'_>, march: &March) -> Result<(), Box<Mistake>> {
    let (unit, name) = (march.unit, field.name(march.unit));
    let (forms, mut form) = (Form::of(field.card(unit).arm), field[unit].form);
    for new in march.before.into_iter().chain(march.after) {
        if !forms.contains(&new) {
            let known = forms.iter().map(|form| form.name()).collect_vec();
            let remedy = match known.is_empty() {
                true => "a leader moves or attaches".to_owned(),
                false => format!("it has these: {}", known.join(", ")),
            };
            let cause = format!("{name} has no formation `{}`", new.name());
            return Err(refuse("2.2", cause, remedy).marking(new.id(), ""));
        }
        if form.replace(new) == Some(new) {
            let cause = format!("{name} has that formation already: {}", new.name());
            return Err(refuse("4.4", cause, "leave the change out").marking(new.id(), ""));
        }
    }
    match march.before {
        Some(new) if field[unit].status == Status::Ready && !forms_up_freely(field, unit) => {
            let cause = format!("{name} must enter in the formation that it marches in");
            let remedy = "move it first; it may change its formation afterwards";
            Err(refuse("4.6", cause, remedy).marking(new.id(), ""))
        }
        _ => Ok(()),
    }
}

/// Rule 4.5: what a battery's order spends of its actions.
fn battery_actions(field: &Field<'_>, march: &March) -> Vec<&'static str> {
    let verb = |form| if form == Form::Limbered { "limber" } else { "unlimber" };
    let mut actions = march.before.map(verb).into_iter().collect_vec();
    actions.extend((!march.path.is_empty()).then_some("move"));
    actions.extend(march.after.map(verb));
    if actions.is_empty() && march.face.is_some_and(|way| Some(way) != field[march.unit].facing) {
        actions.push("pivot");
    }
    actions
}

/// Whether the order asks only for what its unit's arm can do.
fn check_arm(field: &Field<'_>, march: &March, allowance: Allowance) -> Result<(), Box<Mistake>> {
    let (arm, name) = (field.card(march.unit).arm, field.name(march.unit));
    let actions = if arm == Arm::Battery { battery_actions(field, march) } else { Vec::new() };
    let moves = !march.path.is_empty() || march.charge.is_some();
    let form = march.after.or(allowance.form);
    let (rule, cause, remedy) = if march.charge.is_some() && !arm.is_brigade() {
        ("7.1", format!("{name} cannot charge"), "only infantry and cavalry do")
    } else if march.charge.is_some() && form == Some(Form::March) {
        (
            "7.1",
            format!("{name} cannot charge in march column"),
            "`form column` first, for half a move",
        )
    } else if march.attach.is_some() && arm != Arm::Leader {
        ("5.2", format!("{name} is no leader"), "attach a leader to a brigade")
    } else if march.face.is_some() && arm == Arm::Leader {
        ("5.1", format!("{name} is a leader, and has no facing"), "leave `face` out")
    } else if moves && allowance.form == Some(Form::Unlimbered) {
        let cause = format!("{name} is unlimbered, and cannot move");
        ("4.5", cause, "`limber` goes before a move, and `unlimber` after one")
    } else if actions.len() > BATTERY_ACTIONS {
        let cause = format!("{name} cannot {} in one turn", actions.join(", "));
        ("4.5", cause, "a battery does any two of limber, move, unlimber, pivot and fire")
    } else if moves && allowance.inches.0 == 0 {
        let cause = format!("{name} takes its whole move to form a line");
        ("4.4", cause, "form the line where it stands, or move it in the formation it has")
    } else if march.path.is_empty() && field[march.unit].hex.is_none() {
        let cause = format!("{name} is not yet on the map");
        ("4.6", cause, "bring it on with `move to HEX`")
    } else {
        return Ok(());
    };
    Err(refuse(rule, cause, remedy))
}

/// Rules 4.1 and 4.6: the side by which one hex of a path leads to the next; none for an entry.
fn way_to(
    field: &Field<'_>,
    unit: UnitId,
    from: Option<Hex>,
    to: Hex,
) -> Result<Option<Direction>, Box<Mistake>> {
    let (board, name) = (&field.battle.board, field.name(unit));
    let refusal = match from.map(|from| (from, from.side_to(to))) {
        Some((_, way @ Some(_))) => return Ok(way),
        None if maneuver::entries(field, unit).contains(&to) => return Ok(None),
        Some((from, None)) => {
            let (from, to) = (board.label(from), board.label(to));
            let remedy = "name every hex of the path, or write `move to HEX`";
            refuse("4.1", format!("{to} does not touch {from}, where {name} then is"), remedy)
        }
        None => {
            let labels =
                maneuver::entries(field, unit).iter().map(|hex| board.label(*hex)).collect_vec();
            let remedy = format!("begin its path at {}", labels.join(" or "));
            refuse("4.6", format!("{name} cannot enter at {}", board.label(to)), remedy)
        }
    };
    Err(refusal.marking(to, ""))
}

fn barred(field: &Field<'_>, unit: UnitId, to: Hex, barrier: Barrier) -> Box<Mistake> {
    let label = field.battle.board.label(to);
    match barrier {
        Barrier::Ground(what) => {
            let cause = format!("{} cannot enter {label}", field.name(unit));
            refuse("4.2", cause, "go round").marking(to, format!("{what}: impassable"))
        }
        Barrier::Enemy(enemy) => {
            let cause = format!("{} holds {label}", field.name(enemy));
            let remedy = "stop short of it; a brigade may `charge` it";
            refuse("4.3", cause, remedy).marking(to, "the enemy")
        }
    }
}

fn explain(field: &Field<'_>, toll: Toll) -> String {
    let ford = if toll.fords { ", ford" } else { "" };
    let friends = toll.passes.map(|unit| format!(", through {}", field.name(unit)));
    format!("{}{ford}{}: {}\"", toll.ground, friends.unwrap_or_default(), toll.cost)
}

fn halted(field: &Field<'_>, unit: UnitId, hex: Hex, halt: Halt) -> Box<Mistake> {
    let (name, label) = (field.name(unit), field.battle.board.label(hex));
    let refusal = match halt {
        Halt::Contact(enemy) => refuse(
            "4.3",
            format!("{name} must stop at {label}, next to {}", field.name(enemy)),
            "end the move there, charge from there, or keep a hex further off",
        ),
        Halt::Camp(camp) => refuse(
            "9.3",
            format!("{name} must stop at {label} to loot {}", field.battle.special.camp_name(camp)),
            "end the move there, go round the camp, or pass it in a charge",
        ),
    };
    refusal.marking(hex, "stops here")
}

/// What an order's path costs, with the enemy's hex if it charges.
fn price(field: &Field<'_>, march: &March, allowance: Allowance) -> Result<Inches, Box<Mistake>> {
    let (unit, board, name) = (march.unit, &field.battle.board, field.name(march.unit));
    let mover = Mover::new(field, unit, allowance, march.charge.is_some());
    let (mut from, mut spent) = (field[unit].hex, Inches::default());
    let mut beyond: Option<(Hex, Toll, Option<Hex>)> = None;
    let mut last_free = None;
    for (step, to) in march.path.iter().copied().chain(march.charge).enumerate() {
        let walks = step < march.path.len();
        if let Some(hex) = from.filter(|_| step > 0 && walks)
            && let Some(halt) = mover.halt(hex)
        {
            return Err(halted(field, unit, hex, halt));
        }
        let way = way_to(field, unit, from, to)?;
        let toll = mover.step(way, to, !walks).map_err(|why| barred(field, unit, to, why))?;
        spent += mover.pays(toll, step == 0);
        if spent > allowance.inches {
            beyond.get_or_insert((to, toll, last_free));
        }
        last_free = Some(to).filter(|hex| field.crowder(unit, *hex).is_none()).or(last_free);
        from = Some(to);
    }
    let (Some((hex, toll, reached)), Some(end)) = (beyond, from) else { return Ok(spent) };
    let (end, has) = (board.label(end), allowance.inches);
    let cause = format!("{name} cannot reach {end}: the path costs {spent}\" and it has {has}\"");
    let remedy = match reached {
        Some(hex) => format!("it can reach {}", board.label(hex)),
        None => "take another way".to_owned(),
    };
    Err(refuse("4.1", cause, remedy).marking(hex, explain(field, toll)))
}

/// Checks an order, and gives the move that it makes.
pub fn plan(field: &Field<'_>, march: &March) -> Result<Move, Box<Mistake>> {
    let (unit, board, name) = (march.unit, &field.battle.board, field.name(march.unit));
    let allowance = allowance(field, march)?;
    check_arm(field, march, allowance)?;
    let cost = price(field, march, allowance)?;
    let from = field[unit].hex;
    let end = march.path.last().copied().or(from);
    if let Some((hex, other)) =
        march.path.last().and_then(|hex| Some((hex, field.crowder(unit, *hex)?)))
    {
        let cause =
            format!("{name} cannot end in {}: {} is there", board.label(*hex), field.name(other));
        let remedy =
            "a hex holds one brigade and one battery: choose another, or move the other first";
        return Err(refuse("2.4", cause, remedy).marking(hex, "taken"));
    }
    if let Some(brigade) = march.attach {
        leaders::check_attachment(field, unit, brigade, end)?;
    }
    let mut facing = march.face.or_else(|| heading(from, &march.path)).or(field[unit].facing);
    let mut charge = None;
    if let Some(hex) = march.charge {
        let side = field.card(unit).side;
        charge = field.occupant(hex).filter(|_| field.is_hostile(hex, side));
        facing = end.and_then(|end| end.side_to(hex));
        if charge.is_none() {
            let cause = format!("there is no enemy in {}", board.label(hex));
            return Err(refuse("7.1", cause, "charge a brigade or a battery").marking(hex, ""));
        }
        if let Some(way) = march.face.filter(|way| Some(*way) != facing) {
            let cause = format!("{name} faces the hex that it charges");
            return Err(refuse("7.1", cause, "leave `face` out").marking(way, ""));
        }
    }
    Ok(Move {
        unit,
        from,
        path: march.path.clone(),
        cost,
        before: march.before,
        after: march.after,
        facing: facing.filter(|_| field[unit].form.is_some()),
        attach: march.attach,
        charge,
    })
}

/// The way that the last step of a path leads.
fn heading(from: Option<Hex>, path: &[Hex]) -> Option<Direction> {
    let (last, rest) = path.split_last()?;
    rest.last().copied().or(from)?.side_to(*last)
}

impl<'a> Play<'a> {
    /// The step as it would stand after one more move, if that is legal.
    pub fn after(&self, march: &March) -> Option<Play<'a>> {
        let (onsets, doctrines) = (self.onsets.clone(), self.doctrines.clone());
        let mut play = Play { onsets, doctrines, ..Play::on(self.field.clone()) };
        play.march(march).ok().map(|()| play)
    }

    pub(super) fn march(&mut self, march: &March) -> Result<(), Box<Mistake>> {
        let made = plan(&self.field, march)?;
        let (field, unit) = (&mut self.field, march.unit);
        let Some(end) = made.path.last().copied().or(made.from) else { return Ok(()) };
        let arm = field.card(unit).arm;
        if changes(field, march).next().is_some() && arm.is_brigade() {
            field.so_far.changed_form.insert(unit);
        }
        if arm == Arm::Battery && battery_actions(field, march).len() == BATTERY_ACTIONS {
            field.so_far.busy.insert(unit);
        }
        let rider = leaders::leader_with(field, unit).filter(|_| !made.path.is_empty());
        field.so_far.moved.extend(rider.into_iter().chain([unit]));
        let attached = made.attach.map(|brigade| field.card(brigade).id.clone());
        let state = field.unit_mut(unit);
        (state.status, state.attached) = (Status::Present, attached);
        (state.form, state.facing) = (made.after.or(made.before).or(state.form), made.facing);
        field.place(unit, made.attach.and_then(|brigade| field[brigade].hex).unwrap_or(end));
        let onset = march.charge.zip(made.charge).map(|(hex, target)| Onset {
            unit,
            origin: made.from.unwrap_or(end),
            hex,
            target,
            presses_on: march.breakthrough,
        });
        self.events.push(Event::Moved(made));
        match onset {
            Some(onset) => self.onsets.push(onset),
            None if !march.path.is_empty() => self.loot(unit, end),
            None => {}
        }
        self.clear_leaders();
        Ok(())
    }

    /// Rules 2.2 and 6.5: lines spread into room that has opened, and brigades that are out of
    /// range fill their cartridge boxes.
    pub fn end_moves(&mut self) {
        if turn::check_phase(&self.field).is_err() {
            return;
        }
        for unit in self.field.troops(self.field.position.side).collect_vec() {
            let state = &self.field[unit];
            if let Some(hex) =
                state.hex.filter(|_| state.wings.len() < self.field.wings_wanted(unit))
            {
                self.field.place(unit, hex);
            }
            if self.field[unit].low_ammunition && !self.field.is_engaged(unit) {
                self.field.unit_mut(unit).low_ammunition = false;
                self.events.push(Event::Resupplied(unit));
            }
        }
        self.clear_leaders();
    }
}

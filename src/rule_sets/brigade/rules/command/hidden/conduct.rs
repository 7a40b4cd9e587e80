//! Pages 29 and 30: a hidden march keeps still until it goes, and then keeps to its route.

use super::HiddenMarch;
use crate::collect::CollectVec;
use crate::dice::Dice;
use crate::hexmap::Hex;
use crate::rule_sets::brigade::rules::command::moves::{Breach, Moves};
use crate::rule_sets::brigade::rules::command::obedience::Inspection;
use crate::rule_sets::brigade::rules::command::{Ledger, closing, compulsion, discipline};
use crate::rule_sets::brigade::rules::turn::{Action, Luck, March, Order, Play, Rehearsal};
use crate::rule_sets::brigade::rules::{
    Field, Form, FormationId, State, UnitId, chain, fire, movement,
};
use crate::rules::{CounterKind, Doctrine, Instruction, Mistake, Precept, Scope, refuse};

/// The march that binds a unit. None binds one whose move is compulsory in public.
fn bound_by<'l>(
    inspection: &'l Inspection<'_>,
    moves: &Moves<'_, '_>,
    unit: UnitId,
) -> Option<&'l HiddenMarch> {
    let field = moves.before;
    inspection.ledger(None).hidden_march(field, inspection.command).filter(|_| {
        field.card(unit).kind.fights()
            && inspection.binds(field, unit)
            && discipline::compulsion(moves, unit).is_none()
    })
}

fn is_going(field: &Field<'_>, command: FormationId) -> bool {
    field.position[command].burst.is_some()
}

/// R4: the first hex by which a path leaves the route. A unit makes for the route, and never falls
/// off by more than two hexes from the nearest that it has been; but its last six hexes are free,
/// unless the enemy has set it going. One that joined the force late has only those.
fn strays_at(field: &Field<'_>, march: &HiddenMarch, unit: UnitId, path: &[Hex]) -> Option<Hex> {
    let free = movement::gait(field, unit, field[unit].form).allowance.floor() as usize;
    let Some(from) = field[unit].hex.filter(|_| march.includes(field, unit)) else {
        return path.get(free).copied();
    };
    let off = |hex: Hex| march.route.nearest(hex).0;
    let (mut best, slack) = (off(from), field.battle.tables.command.engaged_within);
    let bound = path.len().saturating_sub(if march.flushed { 0 } else { free });
    path[..bound].iter().copied().find(|hex| {
        best = best.min(off(*hex));
        off(*hex) > best.saturating_add(slack)
    })
}

/// Whether its command's march, if there is one, lets a unit take that path.
pub(in crate::rule_sets::brigade::rules::command) fn allows_path(
    inspection: &Inspection<'_>,
    moves: &Moves<'_, '_>,
    unit: UnitId,
    path: &[Hex],
) -> bool {
    let field = moves.before;
    bound_by(inspection, moves, unit).is_none_or(|march| {
        match is_going(field, inspection.command) {
            true => strays_at(field, march, unit, path).is_none(),
            false => path.is_empty() || !march.includes(field, unit),
        }
    })
}

fn check_route(inspection: &Inspection<'_>, moves: &Moves<'_, '_>, unit: UnitId) -> Option<Breach> {
    let (field, march) = (moves.before, bound_by(inspection, moves, unit)?);
    let hex = strays_at(field, march, unit, moves.path(unit))?;
    let (name, place) = (field.name(unit), field.label(hex));
    let (why, remedy) = match march.includes(field, unit) {
        true => {
            let by = march.route.waypoints.iter().map(|hex| field.label(*hex));
            let by = by.collect_vec().join(" ");
            (
                "that is off the route of its hidden march",
                format!("keep to the quickest way by {by}"),
            )
        }
        false => ("it had no part in the hidden march", "stop sooner".to_owned()),
    };
    let refusal = refuse("page 30", format!("{name} cannot go on to {place}: {why}"), remedy);
    Some(Breach::on(moves.line(unit)?, refusal.marking(hex, "")))
}

/// Page 29: it stands in line, and may do no more than turn.
fn check_still(inspection: &Inspection<'_>, moves: &Moves<'_, '_>, unit: UnitId) -> Option<Breach> {
    let (field, card) = (moves.before, moves.before.card(unit));
    bound_by(inspection, moves, unit).filter(|march| march.includes(field, unit))?;
    let command = field.formation(inspection.command);
    let refusal = |deed: &str, remedy: &str| {
        let cause = format!("{} must {deed}: {} is on a hidden march", card.name, command.name);
        refuse("page 29", cause, format!("{remedy}; `unmask {}` makes it go now", command.id))
    };
    let is_quiet = |action: &Action| match action {
        Action::Form(form) => form.fires(),
        other => matches!(other, Action::Face(_) | Action::Top),
    };
    let stirs = moves.rehearsal.orders().find(|(_, order)| {
        matches!(order, Order::March(march)
            if march.units.contains(&unit) && !march.actions.iter().all(is_quiet))
    });
    if let Some((line, _)) = stirs {
        return Some(Breach::on(line, refusal("keep still", "it may turn, and form line")));
    }
    let [line_of_battle, _] = Form::of(card.kind).filter(|_| card.is_troops())?;
    let state = &moves.after[unit];
    (state.form != Some(line_of_battle) && state.state != State::Routed).then_some(())?;
    let (line, forming) = (moves.line(unit), March::of(unit, vec![Action::Form(line_of_battle)]));
    let mend = line.is_none().then_some(forming).filter(|mend| moves.with(mend).is_some());
    let remedy =
        format!("write `{} {}`, or `comply {}`", card.id, line_of_battle.name(), command.id);
    (line.is_some() || mend.is_some()).then(|| Breach {
        line,
        refusal: refusal("form line", &remedy),
        mend,
    })
}

/// Page 29: no wagon is brought up to those of the force who want ammunition.
fn check_wagon(inspection: &Inspection<'_>, moves: &Moves<'_, '_>, unit: UnitId) -> Option<Breach> {
    let field = moves.before;
    field[unit].wants_ammunition().then_some(())?;
    bound_by(inspection, moves, unit).filter(|march| march.includes(field, unit))?;
    let range = field.battle.tables.fire.resupply_range;
    let serves = |at: Hex| field[unit].hexes().any(|hex| hex.distance(at) <= range);
    let (wagon, line) = moves.lines().find(|(wagon, _)| {
        field.card(*wagon).kind == CounterKind::Wagon
            && !field.card(*wagon).train
            && moves.path(*wagon).last().is_some_and(|at| serves(*at))
            && discipline::compulsion(moves, *wagon).is_none()
    })?;
    let cause = format!("{} is on a hidden march, and draws no ammunition", field.name(unit));
    let remedy = format!("keep {} over {range} hexes from it", field.name(wagon));
    Some(Breach::on(line, refuse("page 29", cause, remedy)))
}

/// The breaches in one run by the troops and guns of a command that is on a hidden march.
pub(in crate::rule_sets::brigade::rules::command) fn check_conduct(
    inspection: &Inspection<'_>,
    moves: &Moves<'_, '_>,
) -> Vec<Breach> {
    let (field, command) = (moves.before, inspection.command);
    if inspection.ledger(None).hidden_march(field, command).is_none() {
        return Vec::new();
    }
    if is_going(field, command) {
        return moves
            .lines()
            .filter_map(|(unit, _)| check_route(inspection, moves, unit))
            .collect_vec();
    }
    let retreats = moves.outset.retreating.contains(&command);
    let force = chain::followers(field, command).filter(|_| !retreats);
    let each = |unit| [check_still(inspection, moves, unit), check_wagon(inspection, moves, unit)];
    force.flat_map(each).flatten().collect_vec()
}

/// R4: a march that goes takes its headquarters about as far as the saved points do, and the radius
/// sees to the rest.
pub(in crate::rule_sets::brigade::rules::command) fn check_headquarters(
    inspection: &Inspection<'_>,
    moves: &Moves<'_, '_>,
    hq: UnitId,
) -> Option<Breach> {
    let (field, command) = (moves.before, inspection.command);
    let march = inspection.ledger(None).hidden_march(field, command)?;
    (is_going(field, command) && field.headquarters(command) == Some(hq)).then_some(())?;
    let (route, slack) = (&march.route, closing::breadth(field));
    let passed = moves.path(hq).iter().map(|hex| route.nearest(*hex));
    let come = passed.filter(|(off, _)| *off <= slack).map(|(_, place)| place).max().unwrap_or(0);
    let ride = |path: &[Hex]| March::of(hq, vec![Action::Move(path.to_vec())]);
    let is_open = |path: &&[Hex]| {
        let mut play = Play::new(field.clone(), Dice::fixed([]));
        play.luck = Luck::Steady;
        inspection.may_take(moves, hq, path) && movement::march(&mut play, &ride(path)).is_ok()
    };
    let further = (come + slack as usize + 1..=route.halt).rev();
    let path = further.filter_map(|place| route.hexes.get(1..=place)).find(is_open)?;
    let (line, goal) = (moves.line(hq), field.label(*path.last()?));
    let mend = match line {
        Some(_) => None,
        None => Some(moves.with(&ride(path)).map(|_| ride(path))?),
    };
    let (name, whole) = (field.name(hq), &field.formation(command).name);
    let cause =
        format!("{name} must go about as far as {goal}: the hidden march of {whole} goes now");
    let remedy = compulsion::remedy(field, hq, mend.as_ref());
    Some(Breach { line, refusal: refuse("page 30", cause, remedy), mend })
}

impl Ledger {
    /// The standing orders that keep a command's guns quiet. Its small arms have no target unless
    /// the enemy has set it going.
    pub fn silence(field: &Field<'_>, command: FormationId) -> Vec<Instruction> {
        let guns = chain::followers(field, command).filter(|unit| field.card(*unit).is_guns());
        guns.map(|unit| Instruction { scope: Scope::Unit(unit), precept: Precept::Range(0) })
            .collect_vec()
    }

    /// Page 29: the guns of a march that stays hidden hold their fire, in both player-turns.
    pub(crate) fn check_silence(
        &self,
        rehearsal: &Rehearsal<'_>,
        standing: &[String],
    ) -> Vec<Mistake> {
        let (field, side) = (&*rehearsal.commanded(), rehearsal.before.position.side);
        let stays = |command: &FormationId| {
            self.hidden_march(field, *command).is_some() && !is_going(field, *command)
        };
        let hiding = field.battle.roster.formations().filter(stays);
        let owed = hiding.flat_map(|command| Ledger::silence(field, command)).collect_vec();
        if owed.is_empty() {
            return Vec::new();
        }
        let own = rehearsal.steady.doctrines.get(&side).cloned().unwrap_or_default();
        let volleys = [own, Doctrine::standing(standing, field.battle)].map(|doctrine| {
            fire::likely_volleys(rehearsal.field(), side, &doctrine, &Default::default())
        });
        let shots = volleys.iter().flatten().flat_map(|volley| &volley.shots).collect_vec();
        let loud = owed.iter().filter_map(|order| {
            let Scope::Unit(battery) = order.scope else { return None };
            let fires = shots.iter().any(|shot| shot.firer.unit == battery);
            (fires || !standing.contains(&order.spell(&field.battle.roster))).then_some(battery)
        });
        let refusal = |battery| {
            let cause =
                format!("{} is on a hidden march, and must hold its fire", field.name(battery));
            *refuse("page 29", cause, "give it no target, in this turn or by a standing order")
        };
        loud.map(refusal).collect_vec()
    }
}

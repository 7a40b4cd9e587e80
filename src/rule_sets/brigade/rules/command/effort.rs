//! 10.1g and page 29: the effort that an attack order is owed while it stands.

use std::cmp::Reverse;

use super::closing::{self, Closing};
use super::compulsion::{self, TRIES, rides_from};
use super::moves::{Breach, Moves};
use super::obedience::Inspection;
use super::{Plan, discipline, duty};
use crate::arrange::Arrange;
use crate::collect::CollectVec;
use crate::hexmap::Hex;
use crate::rule_sets::brigade::rules::movement::{End, Ways};
use crate::rule_sets::brigade::rules::turn::{Action, March};
use crate::rule_sets::brigade::rules::{
    Field, Form, Optional, State, UnitId, chain, fire, radius, special,
};
use crate::rules::{Mistake, refuse};
use crate::sorted::SortedSet;

/// Page 29: an order gives an intensity only where that is played, and then from 1 to 3.
pub(crate) fn check_intensity(field: &Field<'_>, plan: &Plan) -> Result<(), Box<Mistake>> {
    match plan
        .0
        .iter()
        .filter_map(|stage| stage.task.intensity())
        .max_by_key(|level| level.abs_diff(2))
    {
        Some(_) if !field.battle.plays(Optional::AttackIntensity) => {
            let cause = "this game is played without the option `attack-intensity`";
            Err(refuse("page 29", cause, "leave the intensity out"))
        }
        Some(level @ (0 | 4..)) => {
            Err(refuse("page 29", format!("{level} is no intensity"), "write 1, 2 or 3"))
        }
        _ => Ok(()),
    }
}

/// How hard a command attacks, where that is played. An order that does not say takes the middle.
fn intensity(inspection: &Inspection<'_>, field: &Field<'_>) -> Option<u8> {
    field.battle.plays(Optional::AttackIntensity).then_some(())?;
    let duty = inspection.ledger(None).duty(field, inspection.command);
    duty.attacking.then(|| duty.intensity.unwrap_or(2))
}

/// A unit's brigade, which on the brigade maps is itself.
fn brigade(field: &Field<'_>, unit: UnitId) -> UnitId {
    let own = field.posting(unit);
    field.formation(own).leader.filter(|_| field.is_led_brigade(own)).unwrap_or(unit)
}

/// Page 29: an intensity is also the hardest that an attack may be pressed. At 1 one brigade a turn
/// assaults or comes up beside the enemy, and at 2 half of them do.
pub(super) fn check_restraint(
    inspection: &Inspection<'_>,
    field: &Field<'_>,
    closings: &[(usize, UnitId, Closing)],
) -> Vec<Breach> {
    let Some(level @ ..3) = intensity(inspection, field) else { return Vec::new() };
    let troops =
        chain::followers(field, inspection.command).filter(|unit| field.card(*unit).is_troops());
    let brigades: SortedSet<_> = troops.map(|unit| brigade(field, unit)).collect();
    let most = if level == 2 { brigades.len().div_ceil(2).max(1) } else { 1 };
    let presses = |(_, unit, deed): &&(usize, UnitId, Closing)| {
        let close = matches!(deed, Closing::Assault(_) | Closing::Approach(..))
            && deed.hex().distance(deed.goal()) <= 1;
        close && field.card(*unit).is_troops() && inspection.binds(field, *unit)
    };
    let mut deeds = closings.iter().filter(presses).collect_vec();
    deeds.arrange_by(|(line, ..)| *line);
    let (mut sent, mut all) = (SortedSet::new(), Vec::new());
    for (line, unit, deed) in deeds {
        if sent.len() < most || sent.contains(&brigade(field, *unit)) {
            sent.insert(brigade(field, *unit));
            continue;
        }
        let (id, hex) = (&field.formation(inspection.command).id, field.label(deed.goal()));
        let cause = format!("{}: {}", deed.denial(field, *unit), inspection.bond(field, None));
        let remedy = format!(
            "at intensity {level} only {most} of its brigades may come to grips in a turn; \
             `order {id} attack {hex} intensity 3` would allow it, once accepted"
        );
        all.push(Breach::on(*line, refuse("page 29", cause, remedy).marking(deed.hex(), "")));
    }
    all
}

/// An attack that is owed an effort.
struct Effort<'e, 'r, 'a> {
    inspection: &'e Inspection<'e>,
    moves: &'e Moves<'r, 'a>,
    intensity: Option<u8>,
    /// The next point of its route.
    point: Hex,
    /// How much nearer a brigade must come, in halves of a leader's points.
    gain: u32,
}

impl Effort<'_, '_, '_> {
    /// Whether a move from one hex to another gains enough.
    fn gains(&self, from: Hex, to: Hex) -> bool {
        let (own, nearer) = rides_from(self.moves.before, self.point, from);
        nearer(to).is_some_and(|cost| cost == 0 || own - cost >= self.gain)
    }

    /// Whether a unit ends nearer than that hex, by the ground or as the crow flies.
    fn ends_beyond(&self, unit: UnitId, hex: Hex) -> bool {
        let straight =
            |to: Hex| self.point.distance(to) + self.gain.div_ceil(2) <= self.point.distance(hex);
        self.moves.end(unit).into_iter().any(|to| straight(to) || self.gains(hex, to))
    }

    /// The lines by which a unit could gain, on that field, the shortest first. Near the enemy it
    /// ends ready to fire.
    fn advances(&self, field: &Field<'_>, unit: UnitId) -> Vec<March> {
        let (Moves { before, after, .. }, side) = (self.moves, field.card(unit).side);
        let Some(from) = before[unit].hex else { return Vec::new() };
        let near = before.battle.tables.command.engaged_within.saturating_add(1);
        let (ways, ledger) = (Ways::of(field, unit), self.inspection.ledger(None));
        let suits = |end: &&End| {
            let gap = || before.enemy_distance(side, end.hex);
            [before, after].iter().all(|field| field.holder(end.hex).is_none())
                && self.gains(from, end.hex)
                && (gap() > near || end.form.is_some_and(Form::fires))
                && (gap() > 1 || self.intensity.is_none_or(|level| level == 3))
        };
        let mut ends = ways.ends.iter().filter(suits).collect_vec();
        ends.arrange_by(|end| end.spent);
        let is_allowed = |end: &&End| {
            let path = ways.path(**end);
            let deeds = closing::by_move(before, unit, &path, &[end.hex]);
            deeds.iter().all(|deed| self.inspection.allows(before, None, deed))
                && !path.iter().any(|hex| ledger.hides_train_in(before, *hex))
                && radius::keeps_radius(after, unit, from, &[end.hex])
        };
        let line = |end: &End| {
            let foe = before.held(side.opponent()).nearest(end.hex).filter(|(gap, _)| *gap <= near);
            let face = foe.map(|(_, foe)| Action::Face(end.hex.sides_toward(foe)[0]));
            March::of(unit, ways.actions(*end).into_iter().chain(face).collect_vec())
        };
        ends.into_iter().filter(is_allowed).take(TRIES).map(line).collect_vec()
    }

    /// The first of a unit's advances that breaks no other rule.
    fn mend(&self, unit: UnitId) -> Option<March> {
        let moves = self.moves;
        let faults = |moves: &Moves<'_, '_>| -> SortedSet<_> {
            discipline::breaches(moves, true).into_iter().map(|it| it.refusal.cause).collect()
        };
        let (lines, mut known) = (self.advances(moves.after, unit), None);
        lines.into_iter().find(|march| {
            moves.with(march).is_some_and(|mut play| {
                play.gather_leaders(moves.before.position.side);
                let found = faults(&moves.and(&play, unit));
                found.is_empty() || found.is_subset(known.get_or_insert_with(|| faults(moves)))
            })
        })
    }

    /// The breach by a unit that could have gained, and has not.
    fn blame(&self, unit: UnitId) -> Option<Breach> {
        let (field, line) = (self.moves.before, self.moves.line(unit));
        let could = |march: &March| {
            compulsion::end_of(march).is_none_or(|to| self.moves.keeps_radii(unit, to))
        };
        let mend = match line {
            Some(_) => self.advances(field, unit).iter().any(could).then_some(None)?,
            None => Some(self.mend(unit)?),
        };
        let (name, point) = (field.name(unit), field.label(self.point));
        let bond = self.inspection.bond(field, None);
        let cause =
            format!("{name} must come nearer {point}, or end with a shot at the enemy: {bond}");
        let rule = match self.inspection.gusto(field) {
            Some(_) => "10.2g",
            None if self.intensity.is_some() => "page 29",
            None => "10.1g",
        };
        let remedy = compulsion::remedy(field, unit, mend.as_ref());
        Some(Breach { line, refusal: refuse(rule, cause, remedy), mend })
    }
}

/// The troops that can be made to press an attack.
fn fit_troops(inspection: &Inspection<'_>, moves: &Moves<'_, '_>) -> Vec<(UnitId, Hex)> {
    let field = moves.before;
    let is_fit = |unit: &UnitId| {
        field.card(*unit).is_troops()
            && field[*unit].state < State::Disorganized
            && !field.is_wrecked(*unit)
            && !special::is_spent(field, *unit)
            && !special::is_outpost(field, *unit)
            && !moves.rehearsal.steady.recovering.contains(unit)
            && field.headquarters(inspection.command) != Some(*unit)
            && inspection.binds(field, *unit)
            && discipline::plight(moves, *unit).is_none()
    };
    let fit = chain::followers(field, inspection.command).filter(is_fit);
    fit.filter_map(|unit| Some((unit, field[unit].hex?))).collect_vec()
}

/// One brigade assaults or ends with a small-arms shot, or else the foremost that is fit gets
/// nearer. At intensity 2, and for a loose cannon, that is half of them. At 3 it is all, and a shot
/// counts only from the next hex.
pub(super) fn check(inspection: &Inspection<'_>, moves: &Moves<'_, '_>) -> Option<Breach> {
    let (field, command) = (moves.before, inspection.command);
    let duty = Some(inspection.ledger(None).duty(field, command)).filter(|duty| duty.attacking)?;
    let (fit, intensity) = (fit_troops(inspection, moves), intensity(inspection, field));
    let gusto = inspection.gusto(field);
    let owed = match intensity {
        Some(3) => fit.len(),
        _ if intensity == Some(2) || gusto.is_some() => fit.len().div_ceil(2),
        _ => fit.len().min(1),
    };
    let range = if intensity == Some(3) { 1 } else { field.battle.tables.command.engaged_within };
    let assaults = moves.assaults();
    let fights = |unit: &UnitId| {
        assaults.iter().any(|(_, attacker, _)| attacker == unit)
            || (moves.after.gap_to_enemy(*unit) <= range && fire::has_shot(moves.after, *unit))
    };
    let troops =
        chain::followers(moves.after, command).filter(|unit| field.card(*unit).is_troops());
    let mut pressing: SortedSet<_> = troops.filter(fights).take(owed).collect();
    if pressing.len() >= owed {
        return None;
    }
    let hexes = fit.iter().map(|(_, hex)| *hex).collect_vec();
    let point = *duty.points.get(duty::points_passed(&duty.points, &hexes))?;
    let effort =
        Effort { inspection, moves, intensity, point, gain: gusto.map_or(1, |all| all.0 / 2) };
    // The search from the point is made once if the furthest is asked about first.
    let mut fit = fit;
    fit.arrange_by(|(_, hex)| Reverse(point.distance(*hex)));
    let mut ranked = fit
        .into_iter()
        .map(|(unit, hex)| (rides_from(field, point, hex).0, unit, hex))
        .collect_vec();
    ranked.arrange_by(|(cost, unit, _)| (*cost, *unit));
    let (_, _, van) = *ranked.first()?;
    let last = ranked.get(owed - 1)?.0;
    let mut laggards = Vec::new();
    for (cost, unit, hex) in ranked {
        if moves.after[unit].hex != Some(hex)
            && effort.ends_beyond(unit, if cost <= last { hex } else { van })
        {
            pressing.insert(unit);
        } else if cost <= last && !pressing.contains(&unit) {
            laggards.push(unit);
        }
    }
    laggards.arrange_by(|unit| moves.line(*unit));
    laggards.into_iter().filter(|_| pressing.len() < owed).find_map(|unit| effort.blame(unit))
}

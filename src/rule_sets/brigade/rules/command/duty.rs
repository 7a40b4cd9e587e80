//! 10.1g: what a formation's order asks of it this turn.

use super::plan::{Plan, Task};
use super::stance::{self, Stance};
use super::{Book, Ledger, Setback};
use crate::hexmap::Hex;
use crate::rule_sets::brigade::rules::{Field, FormationId, Optional, chain, movement, special};
use crate::sorted::SortedSet;

/// Where a headquarters is bound.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Goal {
    /// It stays where it is.
    Still,
    /// It comes nearer the first of these points that it has not reached.
    Route(Vec<Hex>),
    /// It comes within so many hexes of that one, and is free there.
    Zone(Hex, u32),
    /// It may move away from the enemy, and its troops must.
    PullBack,
}

/// What binds a command this turn.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Duty {
    /// Where its headquarters is bound.
    pub goal: Goal,
    /// Whether it is under an attack order: it may close with the enemy, and rolls for stoppage.
    pub attacking: bool,
    /// Whether it is under an order to defend.
    pub defending: bool,
    /// The points that its order still names, or that of the command which it supports.
    pub points: Vec<Hex>,
    /// Page 29: how hard that order says to attack.
    pub intensity: Option<u8>,
}

impl Duty {
    const AWAIT: Duty = Duty {
        goal: Goal::Still,
        attacking: false,
        defending: false,
        points: Vec::new(),
        intensity: None,
    };

    /// Where a headquarters in that hex is bound; none if it may stay.
    pub fn bound_for(&self, from: Hex) -> Option<Hex> {
        match &self.goal {
            Goal::Route(points) => points.first().copied().filter(|point| *point != from),
            Goal::Zone(centre, within) => {
                Some(*centre).filter(|centre| centre.distance(from) > *within)
            }
            Goal::Still | Goal::PullBack => None,
        }
    }

    /// Whether the mover's headquarters may leave a hex by that path.
    pub fn allows(&self, field: &Field<'_>, from: Hex, path: &[Hex]) -> bool {
        let (side, to) = (field.position.side, path.last().copied().unwrap_or(from));
        match &self.goal {
            Goal::Still => false,
            Goal::PullBack => field.enemy_distance(side, to) > field.enemy_distance(side, from),
            Goal::Zone(centre, within) => {
                centre.distance(to) <= *within || movement::is_nearer(field, *centre, to, from)
            }
            Goal::Route(points) => {
                // Once it has passed a point, it is judged from there toward the next.
                let (mut ahead, mut since) = (&points[..], from);
                for hex in path {
                    while ahead.len() > 1 && hex.distance(ahead[0]) <= 1 {
                        (ahead, since) = (&ahead[1..], *hex);
                    }
                }
                (since == to && since != from)
                    || ahead
                        .first()
                        .is_some_and(|point| movement::is_nearer(field, *point, to, since))
            }
        }
    }
}

/// How many points of a route troops in these hexes have behind them. The last is never passed.
pub(crate) fn points_passed(points: &[Hex], hexes: &[Hex]) -> usize {
    let range = |point: Hex| hexes.iter().map(|hex| hex.distance(point)).min().unwrap_or(0);
    let passed = |pair: &[Hex]| range(pair[0]) <= 1 || range(pair[1]) < pair[0].distance(pair[1]);
    points.windows(2).rposition(passed).map_or(0, |last| last + 1)
}

impl Book {
    /// 10.0a: the order that binds its troops.
    pub fn operative(&self) -> Option<&Plan> {
        if self.unimplemented { self.former.as_ref() } else { self.accepted.as_ref() }
    }

    pub(super) fn operative_mut(&mut self) -> &mut Option<Plan> {
        if self.unimplemented { &mut self.former } else { &mut self.accepted }
    }

    /// Its leader has touched base.
    pub(crate) fn implement(&mut self) {
        (self.unimplemented, self.former) = (false, None);
    }
}

impl Plan {
    /// The task that is due at this time; none while the order waits for its hour or signal.
    pub fn current(&self, field: &Field<'_>) -> Option<&Task> {
        let stage = self.0.first()?;
        stage.start.as_ref().is_none_or(|start| start.has_come(field)).then_some(&stage.task)
    }
}

impl Ledger {
    /// The task that a formation is carrying out.
    pub fn task<'a>(&'a self, field: &Field<'_>, formation: FormationId) -> Option<&'a Task> {
        let book = self.book(field, formation).filter(|book| book.awaits.is_none())?;
        match &book.hidden {
            Some(march) => march.task(field, formation),
            None => book.operative()?.current(field),
        }
    }

    /// Whether a command's units may leave the map: its order says so, or its headquarters has
    /// gone.
    pub fn may_leave(&self, field: &Field<'_>, command: FormationId) -> bool {
        movement::has_left(field, command)
            || field.battle.plays(Optional::RadiusOnly)
            || matches!(self.task(field, command), Some(Task::Leave { .. }))
    }

    /// The command that a `support` order follows, unless that is the supporter itself.
    pub(super) fn supported(
        field: &Field<'_>,
        supporter: FormationId,
        other: &str,
    ) -> Option<(FormationId, FormationId)> {
        let other = field.battle.roster.formation(other).ok()?;
        Some((other, chain::command_over(field, other).filter(|command| *command != supporter)?))
    }

    /// The command whose verb a supporter shares, through any others that support. There is none
    /// where they support one another in a ring.
    pub(super) fn principal(
        &self,
        field: &Field<'_>,
        supporter: FormationId,
    ) -> Option<FormationId> {
        let (mut command, mut seen) = (supporter, SortedSet::new());
        while let Some(Task::Support(other)) = self.task(field, command)
            && let Some((_, led_by)) = Self::supported(field, command, other)
        {
            seen.insert(command).then_some(())?;
            command = led_by;
        }
        Some(command)
    }

    /// The task whose verb binds a command, and whose it is: its own, or that which it supports.
    pub(crate) fn verb(
        &self,
        field: &Field<'_>,
        command: FormationId,
    ) -> Option<(FormationId, &Task)> {
        let holder = self.principal(field, command)?;
        Some((holder, self.task(field, holder)?))
    }

    /// What binds a command. `field` has this turn's claims made.
    pub fn duty(&self, field: &Field<'_>, command: FormationId) -> Duty {
        let free =
            |hq: &_| field.battle.plays(Optional::RadiusOnly) || special::is_roaming(field, *hq);
        if let Some(hex) = field.headquarters(command).filter(free).and_then(|hq| field[hq].hex) {
            return Duty { goal: Goal::Zone(hex, u32::MAX), ..Duty::AWAIT };
        }
        if self.book(field, command).is_some_and(|book| book.pulling_back > 0)
            || field.position[command].setback == Some(Setback::Stopped)
            || stance::stance(field, command) == Some(Stance::Withdrawing)
        {
            return Duty { goal: Goal::PullBack, ..Duty::AWAIT };
        }
        let verb = self.verb(field, command).map(|(_, task)| task);
        let goal = match self.task(field, command) {
            Some(task @ (Task::Attack { .. } | Task::Move { .. } | Task::Leave { .. })) => {
                Goal::Route(task.hexes())
            }
            Some(Task::Defend { at, within }) => Goal::Zone(*at, *within),
            Some(Task::Support(other)) if self.principal(field, command).is_some() => {
                let led = Self::supported(field, command, other);
                let hex = led.and_then(|(other, _)| field.headquarters_hex(other));
                let within = field.battle.tables.command.follow_within;
                hex.map_or(Goal::Still, |hex| Goal::Zone(hex, within))
            }
            _ => Goal::Still,
        };
        Duty {
            goal,
            attacking: matches!(verb, Some(Task::Attack { .. })),
            defending: matches!(verb, Some(Task::Defend { .. })),
            points: verb.map(Task::hexes).unwrap_or_default(),
            intensity: verb.and_then(Task::intensity),
        }
    }

    /// Strikes out the `via` points that a headquarters passes on the path that it was sent by.
    /// Whether a task is done waits for [`Ledger::advance`], as the dice may yet spoil the move.
    pub(super) fn pass_points(&mut self, field: &Field<'_>, command: FormationId, path: &[Hex]) {
        let plan = self.book_mut(field, command).operative_mut().as_mut();
        let stage = plan.filter(|plan| plan.current(field).is_some()).map(|plan| &mut plan.0[0]);
        if let Some(Task::Attack { via, .. } | Task::Move { via, .. } | Task::Leave { via, .. }) =
            stage.map(|stage| &mut stage.task)
        {
            let near = |point: &&Hex| path.iter().any(|hex| hex.distance(**point) <= 1);
            via.drain(..via.iter().take_while(near).count());
        }
    }

    /// Strikes out of a command's order whatever it has done, and says whether there was anything.
    pub(super) fn advance(&mut self, field: &Field<'_>, command: FormationId) -> bool {
        let book = self.book(field, command).filter(|book| book.awaits.is_none());
        let Some(before) = book.and_then(|book| book.operative().cloned()) else {
            return false;
        };
        let mut plan = before.clone();
        while self.advance_once(field, command, &mut plan) {}
        let changed = plan != before;
        *self.book_mut(field, command).operative_mut() =
            Some(plan).filter(|plan| !plan.0.is_empty());
        changed
    }

    fn advance_once(&self, field: &Field<'_>, command: FormationId, plan: &mut Plan) -> bool {
        if matches!(plan.current(field), Some(Task::Leave { .. }))
            && movement::has_left(field, command)
        {
            plan.0.remove(0);
            return true;
        }
        let Some(hq) = field.headquarters_hex(command).filter(|_| plan.current(field).is_some())
        else {
            return false;
        };
        let held = |point: Hex| {
            field.fighters(point).any(|unit| chain::command_of(field, unit) == Some(command))
        };
        let near = |point: Hex| held(point) || hq.distance(point) <= 1;
        let next_is_due = plan
            .0
            .get(1)
            .is_some_and(|next| next.start.as_ref().is_some_and(|start| start.has_come(field)));
        let last = plan.0.len() == 1;
        let done = match &mut plan.0[0].task {
            Task::Attack { via, .. } | Task::Move { via, .. } | Task::Leave { via, .. }
                if via.first().is_some_and(|point| near(*point)) =>
            {
                via.remove(0);
                return true;
            }
            Task::Attack { to, via, .. } if via.is_empty() && (held(*to) || hq == *to) && last => {
                let within = field.battle.tables.command.follow_within;
                plan.0[0].task = Task::Defend { at: *to, within };
                return true;
            }
            Task::Attack { to, via, .. } => via.is_empty() && (held(*to) || hq == *to),
            Task::Move { to, via, until_enemy } => {
                let met = until_enemy.is_some_and(|range| {
                    chain::followers(field, command).any(|unit| field.gap_to_enemy(unit) <= range)
                });
                met || (via.is_empty() && hq == *to)
            }
            Task::Support(other) => {
                Self::supported(field, command, other).is_none_or(|(_, led_by)| {
                    self.book(field, led_by).is_none_or(|book| book.accepted.is_none()) && !last
                }) || next_is_due
            }
            Task::Defend { .. } | Task::Await => next_is_due,
            Task::Attach(_)
            | Task::Leave { .. }
            | Task::Lead(_)
            | Task::Assign { .. }
            | Task::Detach(..)
            | Task::Secretly(..)
            | Task::Entrench => false,
        };
        if done {
            plan.0.remove(0);
        }
        done
    }
}

//! Each command's moves: who closes with the enemy, who assaults, who falls back and who rests.

use std::cell::LazyCell;
use std::cmp::Reverse;

use super::charge::charge;
use super::musketry::Musketry;
use super::prices::Prices;
use super::staff;
use super::survey::{likely_goal, power, power_near, scaled};
use crate::arrange::Arrange;
use crate::collect::CollectVec;
use crate::hexmap::Hex;
use crate::rule_sets::brigade::orders::manoeuvre::{Manoeuvre, Pace, most_central};
use crate::rule_sets::brigade::rules::command::{self, Duty, Goal, Ledger, Leeway, Task};
use crate::rule_sets::brigade::rules::turn::{Action, March, Order, Rehearsal};
use crate::rule_sets::brigade::rules::{
    Field, FormationId, Level, State, Status, UnitId, chain, movement, radius, rally, special,
};
use crate::rules::CounterKind;
use crate::sorted::{SortedMap, SortedSet};

/// Within this range of the enemy a command fights; beyond it, it marches.
pub(super) const CONTACT: u32 = 6;

/// A unit seeks out an enemy, or an objective, that is this near.
pub(super) const STRIKE: u32 = 4;

/// Troops are up if they are within so many hexes of small-arms range, and at hand within `BEHIND`.
const UP: u32 = 3;
const BEHIND: u32 = 14;

/// Adds the moves of every formation of the side to move, but for those that have `fled`. Where
/// there are no written orders, each command follows its `aims`.
pub(super) fn fight(
    rehearsal: &mut Rehearsal<'_>,
    ledger: &Ledger,
    prices: &Prices,
    fled: &SortedSet<FormationId>,
    aims: &SortedMap<FormationId, Task>,
) {
    let field = &*rehearsal.commanded();
    let ledger = &staff::touch_base(rehearsal, ledger);
    let (armies, rest): (Vec<_>, Vec<_>) =
        command::own_formations(field).partition(|it| field.formation(*it).level == Level::Army);
    let (mut claimed, sheltered) = (SortedSet::new(), staff::shelter_leaders(rehearsal, ledger));
    let mut musketry = Musketry::new(field);
    for unit in field.present(field.position().side).filter(|unit| field.card(*unit).is_troops()) {
        // Troops in the firing line mostly stay there.
        let hexes = field[unit].hexes().filter(|_| field.gap_to_enemy(unit) <= 1);
        hexes.for_each(|hex| musketry.place(unit, hex));
    }
    let acts = |formation: &FormationId| {
        let alone = |part: FormationId| field.is_independent(part);
        chain::is_command(field, *formation)
            || (alone(*formation) && !field.parent(*formation).is_some_and(alone))
    };
    for formation in rest.into_iter().filter(acts).filter(|command| !fled.contains(command)) {
        let duty = aims.get(&formation).map_or_else(|| ledger.duty(field, formation), duty_of);
        Command::new(field, formation, duty, ledger, prices, (&mut claimed, &mut musketry))
            .act(rehearsal, ledger, &sheltered);
    }
    for army in armies {
        staff::attend_army(rehearsal, ledger, army, &sheltered);
    }
    if field.procedures().offers_choices {
        rebuild(rehearsal);
    }
    for line in Musketry::new(rehearsal.field()).spread_fire() {
        rehearsal.add(Order::Doctrine(line)).ok();
    }
}

/// What a task would ask of a command, if it were an order.
fn duty_of(task: &Task) -> Duty {
    let (goal, defending) = match *task {
        Task::Defend { at, within } => (Goal::Zone(at, within), true),
        _ => (Goal::Route(task.hexes()), false),
    };
    Duty { goal, attacking: task.is_attack(), defending, points: task.hexes(), intensity: None }
}

/// 21.2: each destroyed brigade that has stragglers gathers them behind its leader.
fn rebuild(rehearsal: &mut Rehearsal<'_>) {
    let field = rehearsal.commanded();
    let side = field.position().side;
    let scattered = |unit: &UnitId| {
        field.card(*unit).side == side
            && field[*unit].status == Status::Gone
            && rally::recoverable(&field, *unit) > 1
    };
    let units = field.battle.roster.units().filter(|_| field.position().time.falls_on(60));
    for unit in units.filter(scattered) {
        let field = rehearsal.field();
        let Some(link) = radius::links(field, unit).first().copied() else { continue };
        let mut hexes = radius::hexes_within(field, link);
        let least = field.battle.tables.recovery.enemy_distance;
        hexes.retain(|hex| {
            field.holder(*hex).is_none() && field.enemy_distance(side, *hex) >= least
        });
        hexes.arrange_by(|hex| Reverse(field.enemy_distance(side, *hex).min(2 * least)));
        let mut hexes = hexes.into_iter().take(2);
        hexes.any(|hex| add(rehearsal, unit, vec![Action::Place(hex), Action::Recover]));
    }
}

/// One command making up its mind.
pub(super) struct Command<'c, 'm, 'a> {
    pub field: &'c Field<'a>,
    formation: FormationId,
    pub duty: Duty,
    /// Whether it is under an attack order that has not been countermanded.
    pub presses: bool,
    prices: &'c Prices,
    /// Its troops and guns on the map, each with its range to the enemy, nearest first.
    gaps: Vec<(UnitId, u32)>,
    /// The hexes that some unit of the side is being sent to.
    pub claimed: &'c mut SortedSet<Hex>,
    pub musketry: &'c mut Musketry<'m, 'a>,
    /// Whether its foremost troops wait out of range for the rest.
    pub gathers: bool,
}

impl<'c, 'm, 'a> Command<'c, 'm, 'a> {
    fn new(
        field: &'c Field<'a>,
        formation: FormationId,
        duty: Duty,
        ledger: &Ledger,
        prices: &'c Prices,
        (claimed, musketry): (&'c mut SortedSet<Hex>, &'c mut Musketry<'m, 'a>),
    ) -> Self {
        let mut gaps = chain::followers(field, formation)
            .map(|unit| (unit, field.gap_to_enemy(unit)))
            .collect_vec();
        gaps.arrange_by(|(_, gap)| *gap);
        let book = ledger.book(field, formation);
        let next = book.and_then(|book| book.pending().last()?.0.first());
        let presses =
            duty.attacking && !next.is_some_and(|next| matches!(next.task, Task::Defend { .. }));
        let mut command = Command {
            field,
            formation,
            duty,
            presses,
            prices,
            gaps,
            claimed,
            musketry,
            gathers: false,
        };
        command.gathers = presses && command.is_strung_out();
        command
    }

    /// Whether too few of its troops are up to go in, while more are close behind. Once half of
    /// them are fighting it is too late to wait.
    fn is_strung_out(&self) -> bool {
        let (field, range) = (self.field, self.field.battle.tables.command.engaged_within);
        let troops = self
            .gaps
            .iter()
            .filter(|(unit, _)| field.card(*unit).is_troops() && self.is_fit(*unit));
        let within = |more: u32| -> u32 {
            let near = troops.clone().filter(|(_, gap)| *gap <= range.saturating_add(more));
            near.map(|(unit, _)| power(field, *unit)).sum()
        };
        let enemy = field.position().side.opponent();
        let front = troops.clone().next().and_then(|(unit, _)| field[*unit].hex);
        let foe = front.and_then(|front| field.held(enemy).nearest(front));
        let foes = foe.map_or(0, |(_, foe)| power_near(field, enemy, foe, UP));
        let (fighting, up, at_hand) = (within(0), within(UP), within(BEHIND));
        2 * fighting < up.max(1) && 10 * up < 7 * at_hand && 2 * up < 3 * foes
    }

    fn act(
        mut self,
        rehearsal: &mut Rehearsal<'_>,
        ledger: &Ledger,
        sheltered: &SortedSet<UnitId>,
    ) {
        let field = self.field;
        let Some((mut manoeuvre, moving)) = self.manoeuvre() else { return };
        let (units, mut reserved) = (manoeuvre.units(field), sheltered.clone());
        reserved.extend(staff::seated_leader(field, self.formation));
        let mut posts = staff::wagon_posts(field, &units);
        let retiring = moving && self.is_retiring(manoeuvre.to);
        for (unit, gap) in self.gaps.clone().into_iter().filter(|_| !retiring) {
            let rests = self.rests(unit, moving) && may_stay(rehearsal, ledger, unit);
            let willing = self.is_fit(unit) && !field.is_night();
            if field[unit].state == State::Routed
                || (rests && add(rehearsal, unit, vec![Action::Recover]))
                || (willing && !self.gathers && charge(rehearsal, ledger, unit, self.presses))
            {
                reserved.insert(unit);
                continue;
            }
            let leeway = LazyCell::new(|| Leeway::of(rehearsal, Some(ledger), unit));
            let post = self.post(unit, gap, moving, &|hex| leeway.may_end(&[hex], &[hex]));
            posts.extend(post.map(|post| (unit, post)));
        }
        let free = self
            .gaps
            .iter()
            .find(|(unit, _)| !posts.contains_key(unit) && !reserved.contains(unit));
        if free.is_none_or(|(unit, gap)| {
            *gap > CONTACT
                && field[*unit].hex.is_some_and(|hex| hex.distance(manoeuvre.to) > STRIKE)
        }) {
            manoeuvre.pace = Pace::March;
        }
        if let Some(post) = self.command_post(moving).filter(|_| !retiring) {
            // Guns that are up stay with the fight, and do not go back to meet reinforcements.
            let near = |hex: Hex| moving && hex.distance(post) <= CONTACT;
            let staff = units.iter().filter(|unit| match field.card(**unit).kind {
                CounterKind::Artillery => field[**unit].hex.is_some_and(near),
                kind => !kind.fights() && !radius::rides_with_troops(field, **unit),
            });
            staff.for_each(|unit| _ = posts.entry(*unit).or_insert(post));
        }
        let calm = self.gaps.first().is_none_or(|(_, gap)| *gap > CONTACT + 2);
        let stays = |unit: &UnitId| {
            let ready = !field.card(*unit).kind.fights() || field[*unit].can_fire();
            let slack = if field.card(*unit).kind.fights() { 0 } else { 2 };
            let kept = |hex: Hex| posts.get(unit).is_none_or(|post| post.distance(hex) <= slack);
            !moving && calm && ready && field[*unit].hex.is_some_and(kept) && self.is_in_hand(*unit)
        };
        reserved.extend(units.into_iter().filter(stays));
        manoeuvre.carry_out_with(rehearsal, Some(ledger), &reserved, &posts);
        if staff::seated_leader(field, self.formation).is_some_and(|it| !sheltered.contains(&it)) {
            staff::keep_seat(rehearsal, ledger, self.formation);
        }
    }

    /// Where the command as a whole is going, and whether that is anywhere new.
    fn manoeuvre(&self) -> Option<(Manoeuvre, bool)> {
        let (field, formation) = (self.field, self.formation);
        let hq = field.headquarters(formation)?;
        let mut waiting =
            field.members(formation).filter(|unit| field[*unit].status == Status::Ready);
        let entry = waiting.find_map(|unit| field[unit].entries.first().copied());
        let foremost = self.gaps.first().and_then(|(unit, _)| field[*unit].hex);
        let from = field[hq].hex.or(foremost).or(entry)?;
        let halts = self.duty.attacking
            && (field.is_night() || !self.presses)
            && command::is_engaged(field, formation);
        let mut points = match &self.duty.goal {
            _ if movement::has_left(field, formation) => {
                field.last_seen(hq).into_iter().collect_vec()
            }
            Goal::Route(_) if halts => Vec::new(),
            Goal::Route(points) => points.clone(),
            Goal::Zone(centre, within) => {
                let inside = field[hq].hex.is_some() && self.duty.bound_for(from).is_none();
                // A supporter is needed at the front, and not merely near it.
                let near = inside && (self.duty.defending || centre.distance(from) < *within);
                if near && !self.duty.attacking { Vec::new() } else { vec![*centre] }
            }
            _ if field[hq].hex.is_none() => likely_goal(field, from).into_iter().collect_vec(),
            Goal::Still | Goal::PullBack => Vec::new(),
        };
        let moving = !points.is_empty();
        let to = points.pop().unwrap_or(from);
        Some((Manoeuvre { via: points, ..Manoeuvre::of(formation, to, Pace::Advance) }, moving))
    }

    /// Whether its order takes it away to a hex that is clear of the enemy, and not to a fight.
    fn is_retiring(&self, to: Hex) -> bool {
        let (field, side) = (self.field, self.field.formation(self.formation).side);
        let far = field.headquarters_hex(self.formation).is_none_or(|hq| hq.distance(to) > CONTACT);
        special::is_timid(field, self.formation)
            && !self.duty.attacking
            && far
            && field.enemy_distance(side, to) > CONTACT
    }

    /// Behind the middle of the troops who are fighting, or of all that stand fast; none for a
    /// command on the march, whose staff goes with it.
    fn command_post(&self, moving: bool) -> Option<Hex> {
        let (field, nearest) = (self.field, self.gaps.first()?.1);
        let counts = |&(unit, gap): &(UnitId, u32)| {
            let up = if moving { gap <= STRIKE } else { gap <= nearest.saturating_add(CONTACT) };
            Some((unit, field[unit].hex.filter(|_| up && self.is_in_hand(unit))?))
        };
        let (unit, hex) = most_central(&self.gaps.iter().filter_map(counts).collect_vec())?;
        // A headquarters that is overrun takes its whole command back with it (10.0c).
        Some(self.refuge(unit, hex, scaled(field, 2) + 1))
    }

    /// Whether a unit that needs no radius is far from both its leader and the enemy, as where it
    /// enters. Left there, it would stand in the way of those behind it.
    fn is_adrift(&self, unit: UnitId) -> bool {
        let field = self.field;
        let ends = field[unit].hex.zip(field.headquarters_hex(self.formation));
        field.is_independent(self.formation)
            && ends.is_some_and(|(here, leader)| here.distance(leader) > scaled(field, CONTACT))
            && field.gap_to_enemy(unit) > scaled(field, 2 * CONTACT)
    }

    /// Whether a unit and each leader over it are in radius.
    pub fn is_in_hand(&self, unit: UnitId) -> bool {
        if self.is_adrift(unit) {
            return false;
        }
        let leaders = self.field.chain(unit).filter_map(|above| self.field.formation(above).leader);
        let below = leaders.take_while(|leader| radius::rides_with_troops(self.field, *leader));
        below
            .chain([unit])
            .all(|unit| self.field[unit].hex.is_none() || radius::in_radius(self.field, unit))
    }

    fn rests(&self, unit: UnitId, moving: bool) -> bool {
        let field = self.field;
        (!self.is_fit(unit) || !(moving || self.duty.attacking))
            && rally::recoverable(field, unit) > 0
            && rally::check_recovery(field, unit).is_ok()
    }

    pub fn is_fit(&self, unit: UnitId) -> bool {
        let field = self.field;
        field[unit].state <= State::Shaken
            && !field.is_wrecked(unit)
            && !self.prices.is_too_dear(field, unit)
    }
}

fn add(rehearsal: &mut Rehearsal<'_>, unit: UnitId, actions: Vec<Action>) -> bool {
    rehearsal.add(Order::March(March::of(unit, actions))).is_ok()
}

fn may_stay(rehearsal: &Rehearsal<'_>, ledger: &Ledger, unit: UnitId) -> bool {
    let hexes = rehearsal.field()[unit].hexes().collect_vec();
    Leeway::of(rehearsal, Some(ledger), unit).may_end(&[], &hexes)
}

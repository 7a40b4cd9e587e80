//! Each command's moves: who closes with the enemy, who assaults, who falls back and who rests.

use std::cell::LazyCell;
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::charge::charge;
use super::prices::Prices;
use super::staff;
use super::survey::{likely_goal, scaled};
use crate::arrange::Arrange;
use crate::hexmap::Hex;
use crate::rule_sets::brigade::orders::manoeuvre::{Manoeuvre, Pace, Posture, most_central};
use crate::rule_sets::brigade::rules::command::{self, Duty, Goal, Ledger, Leeway, Task};
use crate::rule_sets::brigade::rules::turn::{Action, March, Order, Rehearsal};
use crate::rule_sets::brigade::rules::{
    Field, FormationId, Level, State, Status, UnitId, chain, fire, movement, radius, rally, special,
};
use crate::rules::CounterKind;

/// Within this range of the enemy a command fights; beyond it, it marches.
const CONTACT: u32 = 6;

/// A unit seeks out an enemy, or an objective, that is this near.
const STRIKE: u32 = 4;

/// Adds the moves of every formation of the side to move, but for those that have `fled`. Where
/// there are no written orders, each command follows its `aims`.
pub(super) fn fight(
    rehearsal: &mut Rehearsal<'_>,
    ledger: &Ledger,
    prices: &Prices,
    fled: &BTreeSet<FormationId>,
    aims: &BTreeMap<FormationId, Task>,
) {
    let field = &*rehearsal.commanded();
    let ledger = &staff::touch_base(rehearsal, ledger);
    let (armies, rest): (Vec<_>, Vec<_>) =
        command::own_formations(field).partition(|it| field.formation(*it).level == Level::Army);
    let (mut claimed, sheltered) = (BTreeSet::new(), staff::shelter_leaders(rehearsal, ledger));
    let acts = |formation: &FormationId| {
        let alone = |part: FormationId| field.is_independent(part);
        chain::is_command(field, *formation)
            || (alone(*formation) && !field.parent(*formation).is_some_and(alone))
    };
    for formation in rest.into_iter().filter(acts).filter(|command| !fled.contains(command)) {
        let duty = aims.get(&formation).map_or_else(|| ledger.duty(field, formation), duty_of);
        Command::new(field, formation, duty, ledger, prices, &mut claimed)
            .act(rehearsal, ledger, &sheltered);
    }
    for army in armies {
        staff::attend_army(rehearsal, ledger, army, &sheltered);
    }
    if field.procedures().offers_choices {
        rebuild(rehearsal);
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
struct Command<'c, 'a> {
    field: &'c Field<'a>,
    formation: FormationId,
    duty: Duty,
    /// Whether it is under an attack order that has not been countermanded.
    presses: bool,
    prices: &'c Prices,
    /// Its troops and guns on the map, each with its range to the enemy, nearest first.
    gaps: Vec<(UnitId, u32)>,
    /// The hexes that some unit of the side is being sent to.
    claimed: &'c mut BTreeSet<Hex>,
}

impl<'c, 'a> Command<'c, 'a> {
    fn new(
        field: &'c Field<'a>,
        formation: FormationId,
        duty: Duty,
        ledger: &Ledger,
        prices: &'c Prices,
        claimed: &'c mut BTreeSet<Hex>,
    ) -> Self {
        let mut gaps: Vec<_> = chain::followers(field, formation)
            .map(|unit| (unit, field.gap_to_enemy(unit)))
            .collect();
        gaps.arrange_by(|(_, gap)| *gap);
        let book = ledger.book(field, formation);
        let next = book.and_then(|book| book.pending().last()?.0.first());
        let presses =
            duty.attacking && !next.is_some_and(|next| matches!(next.task, Task::Defend { .. }));
        Command { field, formation, duty, presses, prices, gaps, claimed }
    }

    fn act(mut self, rehearsal: &mut Rehearsal<'_>, ledger: &Ledger, sheltered: &BTreeSet<UnitId>) {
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
                || (willing && charge(rehearsal, ledger, unit, self.presses))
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
            _ if movement::has_left(field, formation) => field.last_seen(hq).into_iter().collect(),
            Goal::Route(_) if halts => Vec::new(),
            Goal::Route(points) => points.clone(),
            Goal::Zone(centre, within) => {
                let inside = field[hq].hex.is_some() && self.duty.bound_for(from).is_none();
                // A supporter is needed at the front, and not merely near it.
                let near = inside && (self.duty.defending || centre.distance(from) < *within);
                if near && !self.duty.attacking { Vec::new() } else { vec![*centre] }
            }
            _ if field[hq].hex.is_none() => likely_goal(field, from).into_iter().collect(),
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
        let (unit, hex) = most_central(&self.gaps.iter().filter_map(counts).collect::<Vec<_>>())?;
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
    fn is_in_hand(&self, unit: UnitId) -> bool {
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
        (field.is_wrecked(unit) || !(moving || self.duty.attacking))
            && rally::recoverable(field, unit) > 0
            && rally::check_recovery(field, unit).is_ok()
    }

    fn is_fit(&self, unit: UnitId) -> bool {
        let field = self.field;
        field[unit].state <= State::Shaken
            && !field.is_wrecked(unit)
            && !self.prices.is_too_dear(field, unit)
    }

    /// Where a unit goes, if not to its place in the line. It closes only on hexes that its orders
    /// leave `open`.
    fn post(
        &mut self,
        unit: UnitId,
        gap: u32,
        moving: bool,
        open: &dyn Fn(Hex) -> bool,
    ) -> Option<Hex> {
        let (field, here) = (self.field, self.field[unit].hex?);
        let troops = field.card(unit).is_troops();
        let hold = (!moving && self.is_in_hand(unit)).then_some(here);
        if (troops && !self.is_fit(unit)) || self.duty.goal == Goal::PullBack {
            // Far enough to be out of the fight, and for stragglers to come back.
            let tables = &field.battle.tables;
            let safe = tables
                .recovery
                .enemy_distance
                .min(10)
                .max(tables.command.engaged_within.min(8) + 2);
            if moving && gap >= safe + 2 {
                return None;
            }
            return if gap < safe {
                Some(self.refuge(unit, here, safe))
            } else {
                hold.or(troops.then_some(here))
            };
        }
        if field.is_night() && self.duty.attacking && gap <= STRIKE {
            return Some(self.refuge(unit, here, 2));
        }
        let fires = || {
            fire::firers(field, here).iter().any(|firer| {
                firer.unit == unit
                    && fire::choose_target(field, *firer, &Default::default(), &BTreeSet::new())
                        .is_some()
            })
        };
        if (troops && gap <= 1) || (!troops && gap > 1 && fires()) {
            return Some(here);
        }
        // Troops that stand on the defensive keep a wall, or a hex that they can fire from.
        let sheltered = || {
            fire::has_cover(field, here)
                || (gap <= scaled(field, 2) / 2 && fire::has_shot(field, unit))
        };
        if troops && !moving && !self.presses && self.is_in_hand(unit) && sheltered() {
            return hold;
        }
        let guards = !self.presses && self.is_on_objective(unit);
        let post = (troops && !guards).then(|| {
            self.objective_near(unit, here, open)
                .or_else(|| (gap <= STRIKE).then(|| self.firing_place(unit, here, open))?)
        });
        self.claimed.extend(post.flatten());
        post.flatten().or(hold)
    }

    fn is_on_objective(&self, unit: UnitId) -> bool {
        self.field[unit].hexes().any(|hex| self.is_objective(hex))
    }

    fn is_objective(&self, hex: Hex) -> bool {
        self.field.battle.objectives.iter().any(|goal| goal.hexes.contains(&hex))
    }

    /// The rules would let a defender's troops go as far as its radius; its order means less.
    fn may_go_to(&self, hex: Hex) -> bool {
        match self.duty.goal {
            Goal::Zone(centre, within) if self.duty.defending => centre.distance(hex) <= within + 2,
            _ => true,
        }
    }

    fn is_free(&self, hex: Hex) -> bool {
        self.field.battle.board.in_play(hex)
            && self.field.holder(hex).is_none()
            && !self.claimed.contains(&hex)
    }

    fn objective_near(&self, unit: UnitId, here: Hex, open: &dyn Fn(Hex) -> bool) -> Option<Hex> {
        let (field, side) = (self.field, self.field.card(unit).side);
        let hexes = field.battle.objectives.iter().flat_map(|goal| goal.hexes.iter().copied());
        let wanted =
            |hex: &Hex| field.position().control.get(hex) != Some(&side) && self.is_free(*hex);
        hexes
            .filter(|hex| here.distance(*hex) <= STRIKE && self.may_go_to(*hex))
            .filter(|hex| wanted(hex) && open(*hex))
            .min_by_key(|hex| here.distance(*hex))
    }

    /// A free hex beside the enemy: near, on his flank, and not under too many of his muskets.
    fn firing_place(&self, unit: UnitId, here: Hex, open: &dyn Fn(Hex) -> bool) -> Option<Hex> {
        let (field, side) = (self.field, self.field.card(unit).side);
        let score = |hex: Hex| {
            let foes =
                || hex.neighbours().filter(|next| field.holder(*next) == Some(side.opponent()));
            // A defender goes only to the help of friends, or to win back ground that counts.
            let presses = |foe: Hex| foe.neighbours().any(|next| field.holder(next) == Some(side));
            foes().find(|foe| self.presses || presses(*foe) || self.is_objective(*foe))?;
            open(hex).then_some(())?;
            let flanks = foes().any(|foe| {
                field.fighters(foe).take(1).any(|top| fire::is_flanked(field, top, foe, hex))
            });
            let exposure = field.controllers(side, hex).count() as u32;
            Some((2 * here.distance(hex) + exposure + if flanks { 0 } else { 2 }, hex))
        };
        here.within(STRIKE)
            .filter(|hex| self.is_free(*hex))
            .filter_map(score)
            .min()
            .map(|(_, hex)| hex)
    }

    /// A hex at that range from the enemy, and near the unit's leader.
    fn refuge(&self, unit: UnitId, here: Hex, range: u32) -> Hex {
        let posture = Posture::of(self.field, unit, here);
        let leader = radius::links(self.field, unit).first().map_or(here, |link| link.hex);
        let hexes = here.within(range).filter(|hex| self.field.battle.board.in_play(*hex));
        let rank = |hex: &Hex| {
            (Reverse(posture.gap(*hex).min(range)), 2 * here.distance(*hex) + leader.distance(*hex))
        };
        hexes.min_by_key(rank).unwrap_or(here)
    }
}

fn add(rehearsal: &mut Rehearsal<'_>, unit: UnitId, actions: Vec<Action>) -> bool {
    rehearsal.add(Order::March(March::of(unit, actions))).is_ok()
}

fn may_stay(rehearsal: &Rehearsal<'_>, ledger: &Ledger, unit: UnitId) -> bool {
    let hexes: Vec<_> = rehearsal.field()[unit].hexes().collect();
    Leeway::of(rehearsal, Some(ledger), unit).may_end(&[], &hexes)
}

//! Each command's moves: who closes with the enemy, who assaults, who falls back and who rests.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::prices::Prices;
use super::survey::{likely_goal, power, scaled};
use super::withdrawal::shelter_leaders;
use crate::arrange::{Arrange, Gather};
use crate::hexmap::Hex;
use crate::rule_sets::brigade::orders::manoeuvre::{Manoeuvre, Pace, Posture, most_central};
use crate::rule_sets::brigade::rules::command::{self, Duty, Goal, Ledger, Leeway, Task};
use crate::rule_sets::brigade::rules::movement::{self, Ways};
use crate::rule_sets::brigade::rules::turn::{Action, March, Order, Rehearsal};
use crate::rule_sets::brigade::rules::{
    Field, FormationId, Level, State, Status, UnitId, assault, chain, fire, radius, rally, special,
};
use crate::rules::CounterKind;

/// Within this range of the enemy a command fights; beyond it, it marches.
const CONTACT: u32 = 6;

/// A unit seeks out an enemy, or an objective, that is this near.
const STRIKE: u32 = 4;

/// A wagon leaves its place for troops that are this near.
const HAUL: u32 = 14;

/// Adds the moves of every formation of the side to move. `field` has this turn's claims made.
pub(super) fn fight<'a>(
    rehearsal: &mut Rehearsal<'a>,
    field: &Field<'a>,
    ledger: &Ledger,
    prices: &Prices,
    fled: &BTreeSet<FormationId>,
) {
    let own = field
        .battle
        .roster
        .formations()
        .filter(|it| field.formation(*it).side == field.position().side);
    let (armies, rest): (Vec<_>, Vec<_>) =
        own.partition(|it| field.formation(*it).level == Level::Army);
    let (mut claimed, sheltered) = (BTreeSet::new(), shelter_leaders(rehearsal));
    let acts = |formation: &FormationId| {
        let alone = |part: FormationId| field.is_independent(part);
        chain::is_command(field, *formation)
            || (alone(*formation) && !field.parent(*formation).is_some_and(alone))
    };
    for command in rest.into_iter().filter(acts).filter(|command| !fled.contains(command)) {
        Command::new(field, command, ledger, prices, &mut claimed)
            .act(rehearsal, ledger, &sheltered);
    }
    for army in armies {
        follow_the_troops(rehearsal, ledger, army, &sheltered);
    }
}

/// An army's commander keeps near his busiest command, so that his orders arrive soon.
fn follow_the_troops(
    rehearsal: &mut Rehearsal<'_>,
    ledger: &Ledger,
    army: FormationId,
    sheltered: &BTreeSet<UnitId>,
) {
    let (field, side) = (rehearsal.field(), rehearsal.field().position().side);
    let commands =
        command::commands(field, side).into_iter().filter(|it| field.formation(*it).army == army);
    let busiest = commands.max_by_key(|command| {
        let gap = field.headquarters_hex(*command).map(|hex| field.enemy_distance(side, hex));
        let strength: u32 = chain::followers(field, *command).map(|unit| power(field, unit)).sum();
        (ledger.duty(field, *command).attacking, gap <= Some(scaled(field, 2 * CONTACT)), strength)
    });
    let Some(to) = busiest.and_then(|command| field.headquarters_hex(command)) else { return };
    let manoeuvre = Manoeuvre::of(army, to, Pace::March);
    let units = manoeuvre.units(field);
    let content = |unit: &UnitId| {
        let near = field[*unit].hex.is_some_and(|hex| hex.distance(to) <= scaled(field, STRIKE));
        field.is_independent(field.card(*unit).formation)
            || (near && field.gap_to_enemy(*unit) > scaled(field, 2))
    };
    let posts = wagon_posts(field, &units);
    let reserved = units
        .into_iter()
        .filter(|unit| sheltered.contains(unit) || (content(unit) && !posts.contains_key(unit)))
        .collect();
    manoeuvre.carry_out_with(rehearsal, Some(ledger), &reserved, &posts);
}

/// Each of these wagons goes to the nearest of its formation's units that is low on ammunition.
fn wagon_posts(field: &Field<'_>, units: &[UnitId]) -> BTreeMap<UnitId, Hex> {
    let wagons = units.iter().filter(|unit| field.card(**unit).kind == CounterKind::Wagon);
    let post = |&wagon: &UnitId| {
        let (from, members) = (field[wagon].hex?, field.members(field.card(wagon).formation));
        let low = members.filter(|unit| field[*unit].wants_ammunition());
        let near = low
            .filter_map(|unit| field[unit].hex)
            .filter(|hex| from.distance(*hex) <= scaled(field, HAUL));
        Some((wagon, near.min_by_key(|hex| from.distance(*hex))?))
    };
    wagons.filter_map(post).gather()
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
        ledger: &Ledger,
        prices: &'c Prices,
        claimed: &'c mut BTreeSet<Hex>,
    ) -> Self {
        let mut gaps: Vec<_> = chain::followers(field, formation)
            .map(|unit| (unit, field.gap_to_enemy(unit)))
            .collect();
        gaps.arrange_by(|(_, gap)| *gap);
        let (duty, book) = (ledger.duty(field, formation), ledger.book(field, formation));
        let next = book.and_then(|book| book.pending().last()?.0.first());
        let presses =
            duty.attacking && !next.is_some_and(|next| matches!(next.task, Task::Defend { .. }));
        Command { field, formation, duty, presses, prices, gaps, claimed }
    }

    fn act(mut self, rehearsal: &mut Rehearsal<'a>, ledger: &Ledger, sheltered: &BTreeSet<UnitId>) {
        let field = self.field;
        let Some((mut manoeuvre, moving)) = self.manoeuvre() else { return };
        let (units, mut reserved) = (manoeuvre.units(field), sheltered.clone());
        let (mut posts, mut assaults) = (wagon_posts(field, &units), Vec::new());
        let retiring = moving && self.is_retiring(manoeuvre.to);
        for (unit, gap) in self.gaps.clone() {
            if field[unit].state == State::Routed {
                flee(rehearsal, unit);
            } else if retiring {
                continue;
            } else if self.rests(unit, moving) && add(rehearsal, unit, vec![Action::Recover]) {
                reserved.insert(unit);
            } else if let Some(target) = self.victim(unit)
                && Leeway::of(rehearsal, Some(ledger), unit).may_assault(target)
            {
                reserved.insert(unit);
                assaults.push((unit, target));
            } else if let Some(post) = self.post(unit, gap, moving) {
                posts.insert(unit, post);
            }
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
        for (unit, target) in assaults {
            add(rehearsal, unit, vec![Action::Assault(target)]);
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
        Some(self.refuge(unit, hex, scaled(field, 2)))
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
        !self.duty.attacking
            && (!moving || field.is_wrecked(unit))
            && rally::recoverable(field, unit) > 0
            && rally::check_recovery(field, unit).is_ok()
    }

    fn is_fit(&self, unit: UnitId) -> bool {
        let field = self.field;
        field[unit].state <= State::Shaken
            && !field.is_wrecked(unit)
            && !self.prices.is_too_dear(field, unit)
    }

    /// The adjacent enemy that a unit has a fair chance of throwing out.
    fn victim(&self, unit: UnitId) -> Option<Hex> {
        let (field, from) = (self.field, self.field[unit].hex?);
        let enemy = field.card(unit).side.opponent();
        let willing = self.is_fit(unit) && !field.is_night();
        if !willing || !assault::may_assault(field, unit) {
            return None;
        }
        // In tenths: our strength against his, with what would shake him counted in.
        let chance = |hex: Hex| {
            let top = field.fighters(hex).next()?;
            let defence: u32 = field.fighters(hex).map(|other| field.strength_in(other, hex)).sum();
            let prize = field.battle.objectives.iter().any(|goal| goal.hexes.contains(&hex));
            let helps = [
                (field[top].state >= State::Disorganized || field.is_wrecked(top), 15),
                (fire::is_flanked(field, top, hex, from) || !field[top].can_fire(), 15),
                (field[top].state == State::Shaken, 3),
                (prize, 7),
                (self.presses, 5),
            ];
            let help: u32 =
                helps.iter().filter(|(applies, _)| *applies).map(|(_, tenths)| tenths).sum();
            let cover = if fire::is_entrenched(field, &fire::body(field, hex)) { 2 } else { 1 };
            Some((10 * power(field, unit) / (cover * defence).max(1)).min(20) + help)
        };
        let hexes = from.neighbours().filter(|hex| field.holder(*hex) == Some(enemy));
        let (best, hex) = hexes.filter_map(|hex| Some((chance(hex)?, hex))).max()?;
        (best >= 25).then_some(hex)
    }

    /// Where a unit goes, if not to its place in the line.
    fn post(&mut self, unit: UnitId, gap: u32, moving: bool) -> Option<Hex> {
        let (field, here) = (self.field, self.field[unit].hex?);
        let troops = field.card(unit).is_troops();
        let hold = (!moving && self.is_in_hand(unit)).then_some(here);
        let useless = if troops {
            !self.is_fit(unit)
        } else {
            fire::rounds(field, field.card(unit).side) == 0
        };
        if useless || self.duty.goal == Goal::PullBack {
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
        let helps = self.presses || self.gaps.first().is_some_and(|(_, gap)| *gap <= 1);
        let guards = !self.presses && self.is_on_objective(unit);
        let post = (troops && !guards).then(|| {
            self.objective_near(unit, here)
                .or_else(|| (helps && gap <= STRIKE).then(|| self.firing_place(unit, here))?)
        });
        self.claimed.extend(post.flatten());
        post.flatten().or(hold)
    }

    fn is_on_objective(&self, unit: UnitId) -> bool {
        let mut hexes = self.field.battle.objectives.iter().flat_map(|goal| &goal.hexes);
        hexes.any(|hex| self.field[unit].hexes().any(|own| own == *hex))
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

    fn objective_near(&self, unit: UnitId, here: Hex) -> Option<Hex> {
        let (field, side) = (self.field, self.field.card(unit).side);
        let hexes = field.battle.objectives.iter().flat_map(|goal| goal.hexes.iter().copied());
        let wanted =
            |hex: &Hex| field.position().control.get(hex) != Some(&side) && self.is_free(*hex);
        hexes
            .filter(|hex| here.distance(*hex) <= STRIKE && self.may_go_to(*hex))
            .filter(wanted)
            .min_by_key(|hex| here.distance(*hex))
    }

    /// A free hex beside the enemy: near, on his flank, and not under too many of his muskets.
    fn firing_place(&self, unit: UnitId, here: Hex) -> Option<Hex> {
        let (field, side) = (self.field, self.field.card(unit).side);
        let score = |hex: Hex| {
            let foes =
                || hex.neighbours().filter(|next| field.holder(*next) == Some(side.opponent()));
            // A defender goes only to the help of friends, and does not leave his ground for more.
            let presses = |foe: Hex| foe.neighbours().any(|next| field.holder(next) == Some(side));
            foes().find(|foe| self.presses || presses(*foe))?;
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

/// Rule 3.8: a routed unit gets clear of the enemy, and no further.
fn flee(rehearsal: &mut Rehearsal<'_>, unit: UnitId) {
    let field = rehearsal.field();
    let Some(here) = field[unit].hex.filter(|_| field.gap_to_enemy(unit) < STRIKE) else { return };
    let (ways, posture) = (Ways::of(field, unit), Posture::of(field, unit, here));
    let ends = ways.ends.iter().filter(|end| end.hex != here && field.fits(&[unit], end.hex));
    if let Some(end) =
        ends.min_by_key(|end| (Reverse(posture.gap(end.hex).min(STRIKE + 1)), end.spent))
    {
        add(rehearsal, unit, ways.actions(*end));
    }
}

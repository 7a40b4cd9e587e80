//! Pages 29 to 31, the optional extended movement: a command that seems to stand still saves its
//! movement points, and then spends them all in one turn.

mod conduct;
mod route;

pub(super) use conduct::{allows_path, check_conduct, check_headquarters};
pub use route::Route;

use serde::{Deserialize, Serialize};

use super::plan::{Plan, Task};
use super::{Book, Ledger, Secret, forced_retreat, initiative, is_engaged, own_formations};
use crate::collect::CollectVec;
use crate::dice::Dice;
use crate::fraction::Mp;
use crate::rule_sets::brigade::rules::fire::NoShot;
use crate::rule_sets::brigade::rules::turn::{Claim, Order, Play, Rehearsal};
use crate::rule_sets::brigade::rules::{
    Field, FormationId, Optional, Phase, UnitId, burst, chain, sight,
};
use crate::rules::{CounterKind, Mistake, is_default, refuse};
use crate::sorted::SortedSet;

/// Page 31's MP Accumulation Table: the least roll that fails in the first turn, the second, the
/// third, and any later.
const FOUND_ON: [u32; 4] = [7, 6, 5, 4];

/// How many blocked hexes a leader may try to go round.
const MOST_DETOURS: usize = 3;

/// A hidden march under way.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct HiddenMarch {
    /// The one task that it set out on. It is being reversed if the command no longer holds that.
    pub order: Plan,
    /// The formations whose troops and guns set out, by id.
    pub parts: SortedSet<String>,
    /// The turns whose points it has saved.
    #[serde(default, skip_serializing_if = "is_default")]
    pub saved: u8,
    /// The turns that it has marched, out and back.
    #[serde(default, skip_serializing_if = "is_default")]
    pub marched: u8,
    /// How many blocked hexes its leader has the initiative to go round.
    #[serde(default, skip_serializing_if = "is_default")]
    pub detours: u8,
    /// Whether the enemy has set it going, so that it has half of its points.
    #[serde(default, skip_serializing_if = "is_default")]
    pub flushed: bool,
    /// How it would go in this step. That is worked out with the rolls, so it is never sealed.
    #[serde(skip)]
    pub route: Route,
}

impl HiddenMarch {
    /// Its task without the secrecy, and the sets of forced points that it takes in each turn.
    fn terms(&self) -> Option<(&Task, u8)> {
        match &self.order.0.first()?.task {
            Task::Secretly(task, sets) => Some((task, *sets)),
            _ => None,
        }
    }

    /// What binds its command: nothing until it goes.
    pub(super) fn task(&self, field: &Field<'_>, command: FormationId) -> Option<&Task> {
        field.position[command].burst.and(self.terms()).map(|(task, _)| task)
    }

    /// The points saved at the infantry's usual pace, and those saved by forced marches.
    fn savings(&self, field: &Field<'_>) -> [Mp; 2] {
        let (table, sets) = (&field.battle.tables.movement, self.terms().map_or(0, |it| it.1));
        let forced = table.forced_march.times(Mp::whole(sets.into()));
        [table.column.allowance, forced].map(|turn| turn.times(Mp::whole(self.saved.into())))
    }

    /// All the points saved.
    pub fn points(&self, field: &Field<'_>) -> Mp {
        self.savings(field).into_iter().sum()
    }

    /// Whether a command's page still holds the order that it set out on.
    pub fn is_ordered(&self, field: &Field<'_>, book: &Book) -> bool {
        secret_task(field, book) == self.order.0.first().map(|stage| &stage.task)
    }

    fn stragglers(&self, command: FormationId) -> Option<Claim> {
        let (_, sets) = self.terms().filter(|(_, sets)| *sets > 0 && self.marched > 0)?;
        Some(Claim::Stragglers(command, self.marched, if sets > 1 { self.marched } else { 0 }))
    }

    /// What a step must claim in which it goes.
    pub fn claims(&self, command: FormationId) -> impl Iterator<Item = Claim> + use<> {
        [Claim::March(command, self.route.burst)].into_iter().chain(self.stragglers(command))
    }

    /// Whether a unit is of those who set out. `field` is as movement begins.
    fn includes(&self, field: &Field<'_>, unit: UnitId) -> bool {
        field[unit].hex.is_some() && self.parts.contains(&field.formation(field.posting(unit)).id)
    }
}

fn secret_task<'b>(field: &Field<'_>, book: &'b Book) -> Option<&'b Task> {
    let task = book.operative().filter(|_| book.awaits.is_none())?.current(field);
    task.filter(|task| matches!(task, Task::Secretly(..)))
}

/// What is left of a secret task is done in the open.
fn make_plain(book: &mut Book) {
    if let Some(stage) = book.operative_mut().as_mut().and_then(|plan| plan.0.first_mut()) {
        stage.task = stage.task.overt().clone();
    }
}

/// Refuses a secret order where that is not played.
pub(super) fn vet(field: &Field<'_>, plan: &Plan) -> Result<(), Box<Mistake>> {
    if plan.is_secret() && !field.battle.plays(Optional::HiddenMarches) {
        let cause = "this game is played without the option `hidden-marches`";
        return Err(refuse("page 29", cause, "leave `secretly` out"));
    }
    Ok(())
}

/// One command's dice.
struct Hand {
    command: FormationId,
    accumulation: u32,
    detours: [u32; MOST_DETOURS],
}

/// The rolls for the side's hidden marches, after all the others of its command phase.
pub(super) fn roll(
    field: &Field<'_>,
    ledger: &mut Ledger,
    news: &mut Vec<Secret>,
    dice: &mut Dice,
) {
    if !field.battle.plays(Optional::HiddenMarches) {
        return;
    }
    // Who marches depends on the goals and loans that this step is about to claim.
    let mut play = Play::new(field.clone(), Dice::fixed([]));
    ledger.claims.iter().for_each(|claim| _ = play.obey(&Order::Claim(*claim)));
    for command in own_formations(field) {
        let id = &field.formation(command).id;
        let mut die = |purpose: &str| dice.roll(6, format!("{purpose} {id}")).face;
        let accumulation = die("accumulation");
        let detours = ["detour", "second detour", "third detour"].map(|roll| die(roll) + die(roll));
        let hand = Hand { command, accumulation, detours };
        let mut tell = |what, over| news.push(Secret::March { formation: command, what, over });
        let field = &play.field;
        if let Some(march) = ledger.book_mut(field, command).hidden.take() {
            go_on(field, ledger, march, &hand, &mut tell);
        }
        if ledger.book_mut(field, command).hidden.is_none() {
            set_out(field, ledger, &hand, &mut tell);
        }
    }
    ledger.tidy();
}

fn can_march(field: &Field<'_>, command: FormationId) -> bool {
    chain::is_command(field, command)
        && field.headquarters_hex(command).is_some()
        && forced_retreat(field, command).is_none()
        && chain::followers(field, command).next().is_some()
}

/// A march begins once its order operates. No roll can fail in its first turn.
fn set_out(
    field: &Field<'_>,
    ledger: &mut Ledger,
    hand: &Hand,
    tell: &mut impl FnMut(String, bool),
) {
    let (command, book) = (hand.command, ledger.book_mut(field, hand.command));
    let Some(task) = secret_task(field, book).filter(|_| can_march(field, command)) else { return };
    if is_engaged(field, command) {
        make_plain(book);
        return tell("is too near the enemy to slip away, and goes in the open".into(), false);
    }
    let (order, force) = (Plan::of(task.clone()), || chain::followers(field, command));
    // R2: nobody can roll in the middle of a move, so the tries at a detour are rolled now.
    let horse = force().any(|unit| field.card(unit).kind == CounterKind::Cavalry);
    let needed = u32::from(initiative::needed(field, command, &order)).saturating_sub(horse.into());
    let detours = hand.detours.iter().take_while(|roll| **roll >= needed).count();
    let rolls = hand.detours.iter().take(detours + 1).map(u32::to_string).collect_vec();
    let parts = force().map(|unit| field.formation(field.posting(unit)).id.clone()).collect();
    let (detours, route) = (detours as u8, Route::default());
    let mut march =
        HiddenMarch { order, parts, saved: 0, marched: 0, detours, flushed: false, route };
    march.route = Route::of(field, command, &march);
    book.hidden = Some(march);
    let rolls = rolls.join(" and ");
    tell(
        format!(
            "sets out unseen; each detour needs {needed} or more, and its leader rolls {rolls}"
        ),
        false,
    );
}

/// A march that was under way ends, must go now, or stays hidden.
fn go_on(
    field: &Field<'_>,
    ledger: &mut Ledger,
    mut march: HiddenMarch,
    hand: &Hand,
    tell: &mut impl FnMut(String, bool),
) {
    let (command, book) = (hand.command, ledger.book_mut(field, hand.command));
    let (ordered, fresh) = (march.is_ordered(field, book), field.position.phase == Phase::Command);
    let going = field.position[command].burst.is_some();
    let night = sight::check_visibility(field, u32::MAX) == Err(NoShot::Dark);
    let limit = FOUND_ON[usize::from(march.marched).min(FOUND_ON.len() - 1)] + u32::from(night);
    let alarmed = field.position[command].alarmed || book.for_one_turn;
    let found = fresh && (alarmed || hand.accumulation >= limit);
    march.flushed |= found && (alarmed || !ordered);
    march.route = Route::of(field, command, &march);
    let crossed = fresh && march.route.hexes.iter().any(|hex| burst::is_trodden(field, *hex));
    let end = match () {
        () if going => None,
        () if !ordered && march.saved == 0 => Some("is back where it set out"),
        () if !can_march(field, command) => Some("cannot go on, and its points are lost"),
        () if crossed => Some("finds that the enemy's march took its road first, and gives up"),
        () => None,
    };
    if let Some(end) = end {
        book.operative_mut().take_if(|_| ordered && crossed);
        ledger.claims.extend(march.stragglers(command));
        return tell(end.to_owned(), true);
    }
    let claims = march.claims(command).filter(|_| found);
    book.hidden = Some(march);
    ledger.claims.extend(claims);
    let roll = format!("die {}, found on {limit} or more", hand.accumulation);
    match (found, alarmed) {
        (true, true) => tell("has been set going by the enemy, with half its points".into(), false),
        (true, false) => tell(format!("is found out, and must go now: {roll}"), false),
        (false, _) if fresh => tell(format!("stays hidden: {roll}"), false),
        (false, _) => {}
    }
}

impl Ledger {
    /// A command's hidden march, if it is on one.
    pub fn hidden_march(&self, field: &Field<'_>, command: FormationId) -> Option<&HiddenMarch> {
        self.book(field, command)?.hidden.as_ref()
    }

    /// The claims of the marches that a turn sends off by choice.
    pub(super) fn unmasked(&self, rehearsal: &Rehearsal<'_>) -> Vec<Claim> {
        let chosen = rehearsal.orders().filter_map(|(_, order)| {
            let &Order::Claim(Claim::March(command, _)) = order else { return None };
            Some(self.hidden_march(&rehearsal.before, command)?.claims(command))
        });
        chosen.flatten().filter(|claim| !self.claims.contains(claim)).collect_vec()
    }

    /// Page 30: how much further an order to a formation must be carried.
    pub(super) fn head_start(&self, field: &Field<'_>, formation: FormationId) -> Mp {
        let command = chain::command_over(field, formation);
        let command = command.filter(|command| field.position[*command].burst.is_none());
        let march = command.and_then(|command| self.hidden_march(field, command));
        march.map(|march| march.points(field)).unwrap_or_default()
    }

    /// After a step, each march has gone, or has a turn more or less in hand.
    pub(super) fn close_marches(&mut self, rehearsal: &Rehearsal<'_>) {
        if self.books.values().all(|book| book.hidden.is_none()) {
            return;
        }
        let field = rehearsal.commanded();
        for command in own_formations(&field) {
            let Some(book) = self.books.get_mut(&field.formation(command).id) else { continue };
            let Some(mut march) = book.hidden.take() else { continue };
            let ordered = march.is_ordered(&field, book);
            march.route = Route::default();
            if rehearsal.is_paused() {
                book.hidden = Some(march);
            } else if field.position[command].burst.is_some() {
                if ordered {
                    make_plain(book);
                }
            } else {
                march.saved = match ordered {
                    _ if rehearsal.retreats().any(|(_, other)| other == command) => 0,
                    true => march.saved.saturating_add(1),
                    false => march.saved.saturating_sub(1),
                };
                march.marched = march.marched.saturating_add(1);
                book.hidden = Some(march);
            }
        }
    }
}

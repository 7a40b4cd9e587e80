//! A side's written orders and secret rolls, for its owner alone until they are revealed.

use super::words::{Naming, order, sum};
use crate::chance::Chance;
use crate::collect::CollectVec;
use crate::rule_sets::brigade::rules::command::{
    self, Book, Delivery, Dispatch, Ledger, Plan, Secret, SecretOrder,
};
use crate::rule_sets::brigade::rules::tables::Reception;
use crate::rule_sets::brigade::rules::{Battle, Field, FormationId, Level, chain};
use crate::view::words::{capital, count, entry, line, section, shifts};
use crate::view::{Entry, Section};

pub fn secrets(field: &Field<'_>, ledger: &Ledger, news: &[Secret]) -> Vec<Section> {
    let formations = field.battle.roster.formations();
    let books =
        formations.filter_map(|formation| Some((formation, ledger.book(field, formation)?)));
    let orders = books.filter(|(formation, _)| field.in_play(*formation));
    let orders = orders.map(|(formation, book)| page(field, formation, book));
    let sections = [
        section("Your secret rolls", news.iter().map(|secret| tell(field, secret)).collect_vec()),
        section("Your orders (secret)", orders.collect_vec()),
        section("Your other secrets", other_secrets(field, ledger)),
    ];
    sections.into_iter().filter(|section| !section.entries.is_empty()).collect_vec()
}

/// The decisions taken, the wing, the points spent and the hidden trains.
fn other_secrets(field: &Field<'_>, ledger: &Ledger) -> Vec<Entry> {
    let mut lines =
        ledger.marks.iter().map(|(name, time)| format!("{name}: since {time}")).collect_vec();
    if let Some((head, rest)) = ledger.wing.split_first() {
        lines.push(format!("The leader of {head} commands a wing, with {}", rest.join(", ")));
    }
    if ledger.spent > 0 {
        lines.push(format!("Command points spent so far: {}", ledger.spent));
    }
    lines.extend((1..).zip(&ledger.trains).map(|(number, train)| {
        let place = if train.left { "has left the map at" } else { "is hidden in" };
        let route = train
            .route
            .first()
            .map(|_| format!(", bound for {}", field.labels(train.route.clone())));
        format!("Train {number} {place} {}{}", field.label(train.hex), route.unwrap_or_default())
    }));
    lines.into_iter().map(line).collect_vec()
}

fn delivered(by: Delivery) -> &'static str {
    match by {
        Delivery::Written => "in writing",
        Delivery::Oral => "by word of an aide",
        Delivery::InPerson => "in person",
        Delivery::Conference => "in conference",
    }
}

/// One formation's order, and those on their way to it.
pub fn page(field: &Field<'_>, formation: FormationId, book: &Book) -> Entry {
    let words = |plan: &Plan| order(field.battle, plan);
    let following = match &book.accepted {
        _ if book.pulling_back > 0 => {
            format!(
                "its attack has stopped; it pulls back for {}",
                count(book.pulling_back, "turn")
            )
        }
        Some(plan) => words(plan),
        None => "no order of its own".to_owned(),
    };
    let mut details = circumstances(field, formation, book);
    let signal = field.specials().iter().find(|rule| book.awaits.as_ref() == Some(&rule.id));
    details.extend(signal.map(|rule| format!("not yet: {}", rule.title)));
    if let Some((plan, delay)) = &book.delayed {
        details.push(format!("delayed (D{delay}, {}): {}", clears_on(field, *delay), words(plan)));
    }
    for dispatch in &book.sent {
        let (by, place) = (delivered(dispatch.by), whereabouts(field, formation, dispatch));
        details.push(format!("sent {by}, {place}: {}", words(&dispatch.plan)));
    }
    if let Some(plan) = &book.initiative {
        let needed = command::initiative_needed(field, formation, plan);
        let whom = book.urges.as_ref().map(|id| format!(" for {id}")).unwrap_or_default();
        details.push(format!("initiative{whom}, on a roll of {needed} or more: {}", words(plan)));
    }
    entry(capital(&format!("{}: {following}", field.formation_titled(formation))), details)
}

/// The chances of an order's roll, as things stand.
pub fn acceptance(
    field: &Field<'_>,
    ledger: &Ledger,
    to: FormationId,
    order: &Dispatch,
) -> Option<String> {
    let throws = command::receptions(field, ledger, to, order);
    let all = Some(throws.len() as u32).filter(|all| *all > 0)?;
    let ways = |wanted| throws.iter().filter(|it| **it == wanted).count() as u32;
    let (accepted, distorted) = (ways(Reception::Accepted), ways(Reception::Distorted));
    let chance = |ways| Chance::CERTAIN.share(ways, all);
    Some(format!(
        "as things stand: accepted at once {}, delayed {}, distorted {}",
        chance(accepted)?,
        chance(all - accepted - distorted)?,
        chance(distorted)?
    ))
}

/// Such as `clears on a 1 and then 1-3`.
fn clears_on(field: &Field<'_>, delay: u8) -> String {
    let up_to = |face: u32| if face <= 1 { format!("a {face}") } else { format!("1-{face}") };
    let (first, second) = field.battle.tables.command.clears_on(delay);
    let second = second.map(|face| format!(" and then {}", up_to(face)));
    format!("clears on {}{}", up_to(first), second.unwrap_or_default())
}

fn whereabouts(field: &Field<'_>, formation: FormationId, dispatch: &Dispatch) -> String {
    match (dispatch.aide, command::turns_to_arrive(field, formation, dispatch)) {
        (None, Some(turns @ 1..)) => format!("to be read in {}", count(turns, "turn")),
        (None, _) => "delivered and waiting for its roll".to_owned(),
        (Some(aide), None) => format!("the aide at {}", field.label(aide)),
        (Some(aide), Some(turns)) => {
            format!("the aide at {} with {} to ride", field.label(aide), count(turns, "turn"))
        }
    }
}

/// What a leader's two dice must show for him to take the initiative.
pub fn initiative_roll(field: &Field<'_>, ledger: &Ledger, leader: FormationId, plan: &Plan) -> u8 {
    let bonus = command::initiative_bonus(field, ledger, leader);
    command::initiative_needed(field, leader, plan).saturating_sub(bonus)
}

/// What holds for a formation besides its order.
fn circumstances(field: &Field<'_>, formation: FormationId, book: &Book) -> Vec<String> {
    let leader = chain::receiver(field, formation).map_or("", |leader| field.name(leader));
    let until_then =
        book.former.as_ref().map_or("no order".into(), |plan| order(field.battle, plan));
    let army = field.formation(formation).level == Level::Army;
    let moving = book.settling || (army && book.accepted.is_some());
    let today = book.conferred.filter(|time| time.is_same_day(field.position().time));
    let all = [
        book.unimplemented.then(|| {
            format!("it operates once {leader} has been in the hex of his HQ (10.0a); until then: {until_then}")
        }),
        book.hidden.as_ref().map(|march| {
            let way = if march.is_ordered(field, book) { "on" } else { "coming back from" };
            let block = march.route.blocked.map(|hex| format!("; {} is blocked", field.label(hex)));
            let (saved, block) = (march.points(field), block.unwrap_or_default());
            format!("{way} a hidden march, with {saved} MP saved{block} (page 30)")
        }),
        book.for_one_turn.then(|| "for this turn only, and then no order (10.2g)".to_owned()),
        book.failed_defence.then(|| "its defence has failed, so it must retreat (page 26)".to_owned()),
        book.confused.then(|| "no order can be sent to it until a die shows 6 (page 32)".to_owned()),
        moving.then(|| "its HQ sends no orders until it has stood a whole turn (10.6a)".to_owned()),
        book.spoken.then(|| {
            format!("{leader} gives no order in person until he has spent a turn at his HQ (10.6b)")
        }),
        today.map(|time| format!("today's conference was held at {time} (10.6c)")),
    ];
    all.into_iter().flatten().collect_vec()
}

fn tell(field: &Field<'_>, secret: &Secret) -> Entry {
    let about = |formation: &FormationId, what: &str, plan: &Plan| {
        let name = field.formation_titled(*formation);
        capital(&format!("{name} {what}: {}", order(field.battle, plan)))
    };
    match secret {
        Secret::Stoppage { formation, dice, modifiers, stress, needed, stopped, defence } => {
            let (what, check) = match (defence, stopped) {
                (false, true) => ("is stopped, and must pull back", "stoppage"),
                (false, false) => ("presses on", "stoppage"),
                (true, true) => ("gives way, and must make an emergency retreat", "defence"),
                (true, false) => ("holds on", "defence"),
            };
            let roll = format!("{}{}", sum(*dice), shifts(modifiers));
            let working = format!("{check}, stress {stress}, needs {needed} or more; dice {roll}");
            entry(capital(&format!("{} {what}", field.formation_titled(*formation))), vec![working])
        }
        Secret::Initiative { formation, plan, dice, bonus, needed, taken, loose_cannon } => {
            let what = match (taken, loose_cannon) {
                (true, _) => "acts on its own initiative",
                (_, true) => "has a loose cannon, whose order your opponent writes in place of",
                _ => "fails to take the initiative",
            };
            let bonus = (*bonus > 0).then(|| format!(", +{bonus} for having no orders (page 26)"));
            let (dice, bonus) = (sum(*dice), bonus.unwrap_or_default());
            let working = format!("needs {needed} or more; dice {dice}{bonus}");
            entry(about(formation, what, plan), vec![working])
        }
        Secret::Urged { senior, formation } => line(format!(
            "{} tries his initiative for {}",
            chain::receiver(field, *senior).map_or("", |leader| field.name(leader)),
            field.formation_titled(*formation)
        )),
        Secret::Void { formation, plan, why } => {
            entry(about(formation, "drops an order", plan), vec![why.clone()])
        }
        Secret::Imposed { formation, plan } => {
            line(about(formation, "follows the order that your opponent wrote", plan))
        }
        Secret::Delay { formation, plan, delay, die, second, cleared } => {
            let what = if *cleared { "at last accepts" } else { "still puts off" };
            let dice =
                second.map_or(format!("die {die}"), |second| format!("dice {die} and {second}"));
            let working = format!("delay D{delay}, {}; {dice}", clears_on(field, *delay));
            entry(about(formation, what, plan), vec![working])
        }
        Secret::Arrival { formation, plan, dice, modifiers, shifted, reception } => {
            let what = match reception {
                Reception::Accepted => "accepts".to_owned(),
                Reception::Delayed(delay) => format!("puts off (D{delay})"),
                Reception::Distorted => "gets a garbled order, which is lost".to_owned(),
            };
            let (parts, total) = (shifts(modifiers), modifiers.total());
            let shift = if *shifted { ", a column left for having an order (10.1f)" } else { "" };
            let working = format!("acceptance{parts}: total {total}{shift}; dice {}", sum(*dice));
            entry(about(formation, &what, plan), vec![working])
        }
        Secret::Confusion { formation, die, cleared } => {
            let what = if *cleared { "can be sent orders again" } else { "is still confused" };
            let working = format!("confusion ends on a 6; die {die}");
            entry(capital(&format!("{} {what}", field.formation_titled(*formation))), vec![working])
        }
        Secret::Detached { formation, plan } => {
            line(about(formation, "parts from its command, with the order", plan))
        }
        Secret::Superseded { formation, plan } => {
            line(about(formation, "drops an order that came with a later one", plan))
        }
        Secret::Frozen { formation, plan, title } => {
            entry(about(formation, "leaves an order unread", plan), vec![title.clone()])
        }
        Secret::March { formation, what, .. } => {
            line(format!("The hidden march of {} {what}", field.formation_titled(*formation)))
        }
        Secret::Special { title, what } => line(format!("{title}: {what}")),
        Secret::Progress { formation, left: Some(plan) } => {
            line(about(formation, "has done part of its order, and goes on to", plan))
        }
        Secret::Progress { formation, left: None } => line(capital(&format!(
            "{} has carried out its order",
            field.formation_titled(*formation)
        ))),
    }
}

/// A sealed line in words; as it stands, if it cannot be read.
pub fn disclose(battle: &Battle, sealed: &str) -> String {
    let Ok(secret) = SecretOrder::read(sealed, &battle.roster) else { return sealed.to_owned() };
    let name = &battle.roster[secret.formation()].name;
    let (text, prose) = match &secret {
        SecretOrder::Send(_, by, plan, prose) => {
            (format!("To {name}, {}: {}", delivered(*by), order(battle, plan)), prose)
        }
        SecretOrder::Initiative(_, plan, prose) => {
            (format!("{name}, on its leader's initiative: {}", order(battle, plan)), prose)
        }
        SecretOrder::Urge(_, division, plan, prose) => {
            let (division, plan) = (&battle.roster[*division].name, order(battle, plan));
            (format!("To {division}, on the initiative of the leader of {name}: {plan}"), prose)
        }
        SecretOrder::Holds(_, plan, prose) => {
            (format!("{name} begins under the order: {}", order(battle, plan)), prose)
        }
        SecretOrder::Choose(_, choice, prose) => (format!("{name} chooses {choice}"), prose),
        SecretOrder::Route(_, train, points, prose) => {
            let who = train.map_or("Each train", |train| &battle.roster[train].name);
            let points: String = points.iter().map(|hex| battle.board.label(*hex) + ", ").collect();
            (format!("{who} is to make for {points}the nearest exit"), prose)
        }
        SecretOrder::Override(_, reason) => (format!("{name} departs from its order"), reason),
    };
    if prose.is_empty() { text } else { format!("{text}. \"{prose}\"") }
}

//! What `check` shows of a legal turn.

use super::compile::Turn;
use super::statement::Statement;
use crate::collect::CollectVec;
use crate::rule_sets::brigade::report::words::{Naming, drawn_up};
use crate::rule_sets::brigade::report::{acceptance, initiative_roll};
use crate::rule_sets::brigade::rules::command::{self, Delivery, Ledger, Plan, SecretOrder};
use crate::rule_sets::brigade::rules::turn::{Action, Claim, Condition, Event, March, Order};
use crate::rule_sets::brigade::rules::{Field, FormationId, Status, UnitId, radius, special};
use crate::rules::Instruction;
use crate::sorted::{SortedMap, SortedSet};
use crate::view::words::{capital, count, entry, grouped, line, list, section};
use crate::view::{Entry, Section};

pub fn preview(turn: &Turn<'_, '_>) -> Vec<Section> {
    let field = turn.rehearsal.field();
    let deploying = field.position().phase.is_deployment();
    let standing = standing_lines(turn, &turn.standing.0).into_iter().map(line);
    let sections = [
        section("Command", command(turn)),
        section(if deploying { "Set-up" } else { "Moves" }, moves(turn)),
        section("Left behind", if deploying { Vec::new() } else { left_behind(turn) }),
        section("Standing orders (secret)", standing.collect_vec()),
        section("Carried forward", turn.memo.iter().map(line).collect_vec()),
    ];
    sections.into_iter().filter(|section| !section.entries.is_empty()).collect_vec()
}

/// Standing orders as lines to type, one for each scope.
pub fn standing_lines(turn: &Turn<'_, '_>, instructions: &[Instruction]) -> Vec<String> {
    let field = turn.rehearsal.field();
    crate::orders::standing::lines(field, instructions, |scope| {
        super::reader::handle(turn.names, scope)
    })
}

fn command(turn: &Turn<'_, '_>) -> Vec<Entry> {
    let field = turn.rehearsal.commanded();
    let name = |formation: &FormationId| field.formation_titled(*formation);
    let label = |plan: &Plan| plan.label(&field.battle.board);
    let public = turn.rehearsal.orders().filter_map(|(_, order)| match order {
        Order::Variant(name) => field.battle.variants.get(name).map(|variant| {
            format!("Variant {name}, which gives the enemy {} VP: {}", variant.cost, variant.title)
        }),
        Order::Claim(Claim::Train(_, unit, hex, _)) => {
            Some(format!("Made public: {} at {}", field.name(*unit), field.label(*hex)))
        }
        Order::Claim(_) => Some(format!("Made public: {}", order.spell(&field.battle.roster))),
        Order::Cannon(formation, plan) => {
            Some(format!("To the loose cannon of {}: {}", name(formation), label(plan)))
        }
        Order::Retreat(formation) => Some(format!("Emergency retreat of {}", name(formation))),
        Order::Assign(battery, to) => {
            Some(format!("{} to serve in {}", field.name(*battery), name(to)))
        }
        Order::Dig(unit, facing) => {
            let facing = facing.or(field[*unit].facing)?;
            Some(format!("{} digs breastworks that face {facing}", field.name(*unit)))
        }
        Order::Pause => Some("The step ends here; you move in your next one.".to_owned()),
        Order::Doctrine(_) | Order::March(_) => None,
    });
    let mut ledger = turn.desk.ledger.cloned().unwrap_or_default();
    let sealed = turn.sealed().map(|(_, order)| {
        let working = match order {
            _ if field.position().phase.is_deployment() => None,
            SecretOrder::Send(formation, by, plan, _) => {
                delivery(turn, &field, &mut ledger, *formation, *by, plan)
            }
            SecretOrder::Initiative(formation, plan, _)
            | SecretOrder::Urge(formation, _, plan, _) => Some(format!(
                "needs {} or more on two dice, rolled {}",
                initiative_roll(&field, &ledger, *formation, plan),
                rolled(turn, 0)
            )),
            SecretOrder::Override(..) => Some("no breach, but the reveal lists it".to_owned()),
            SecretOrder::Holds(..) | SecretOrder::Choose(..) | SecretOrder::Route(..) => None,
        };
        let words =
            crate::view::Narrator::disclose(field.battle, &order.spell(&field.battle.roster));
        entry(words, working.into_iter().collect_vec())
    });
    public.map(line).chain(sealed).collect_vec()
}

/// When an order is rolled for that is so many turns on its way.
fn rolled(turn: &Turn<'_, '_>, turns: usize) -> String {
    let field = turn.rehearsal.field();
    let mut times =
        std::iter::successors(Some(field.position().time), |time| field.battle.track.after(*time));
    match times.nth(turns.max(1)) {
        _ if turns == 0 && turn.rehearsal.is_paused() => "after the pause".to_owned(),
        Some(time) => format!("at {time}"),
        None => "never: the battle ends first".to_owned(),
    }
}

fn delivery(
    turn: &Turn<'_, '_>,
    field: &Field<'_>,
    ledger: &mut Ledger,
    formation: FormationId,
    by: Delivery,
    plan: &Plan,
) -> Option<String> {
    let (dispatch, cost) = command::dispatch(field, ledger, formation, by, plan).ok()?;
    let points = command::command_points(field, field.formation(formation).army);
    let turns = command::turns_to_arrive(field, formation, &dispatch);
    let arrival = match (turns, special::freeze_on(field, formation)) {
        (None, _) => "the aide may never get through".to_owned(),
        (Some(turns), None) => format!("acceptance is rolled {}", rolled(turn, turns)),
        (Some(turns), Some(rule)) => {
            format!("it could be read {}, but {}", rolled(turn, turns), rule.title)
        }
    };
    let kind = if dispatch.complex { "complex" } else { "simple" };
    let why =
        command::complexity(field, formation, plan).filter(|_| dispatch.complex && !plan.attacks());
    let why = why.map(|why| format!(" as {why}")).unwrap_or_default();
    let chances = acceptance(field, ledger, formation, &dispatch);
    let chances = chances.map(|chances| format!("; {chances}")).unwrap_or_default();
    // A conference is paid for once.
    ledger.book_mut(field, formation).sent.push(dispatch);
    Some(format!("{kind}{why}, {cost} of {points} command points; {arrival}{chances}"))
}

fn moves(turn: &Turn<'_, '_>) -> Vec<Entry> {
    let field = turn.rehearsal.field();
    let sourced = turn.rehearsal.orders().zip(&turn.sources);
    let marches = sourced.filter_map(|((_, order), source)| match order {
        Order::March(march) => Some(((*source)?, march)),
        _ => None,
    });
    let mut by_line: SortedMap<_, Vec<_>> = SortedMap::new();
    for (source, march) in marches {
        by_line.entry((source.commander, source.number)).or_default().push(march);
    }
    let runs = [turn.rehearsal.events(), turn.rehearsal.hopeful_events()].map(|events| {
        let moved = events.iter().rev().filter_map(|event| match event {
            Event::Moved { units, .. } => Some((*units.first()?, event)),
            _ => None,
        });
        moved.collect::<SortedMap<_, _>>()
    });
    // A second line, under a condition, has no event of its own to be told by.
    let plain = by_line.values().flatten().filter(|march| march.condition.is_none());
    let begun: SortedSet<_> = plain.flat_map(|march| &march.units).collect();
    let resumes = |march: &March| {
        march.condition.is_some() && march.units.iter().any(|unit| begun.contains(unit))
    };
    let mut entries = Vec::new();
    let mut told = SortedSet::new();
    let team = turn.statements.iter().any(|(line, _)| line.commander > 0);
    for (typed, statement) in turn.statements {
        let idle = match statement {
            Statement::Manoeuvre { manoeuvre, .. } if manoeuvre.has_arrived(field) => {
                "there already"
            }
            Statement::Manoeuvre { .. } => {
                "nobody can go further: see the order held, the radius and the ground"
            }
            Statement::Sortie(sortie) if sortie.steps.is_empty() => "stands",
            Statement::Sortie(sortie) if !sortie.yields => "nobody has anything to do",
            Statement::Sortie(_) => "",
            Statement::Comply(_) => "no other move is compulsory",
            _ => continue,
        };
        let brief = matches!(statement, Statement::Manoeuvre { .. } | Statement::Comply(_));
        let place = (typed.commander, typed.number);
        let own = by_line.get(&place).into_iter().flatten();
        let mut details = own
            .map(|march| tell(field, march, (!resumes(march)).then_some(&runs), brief))
            .collect_vec();
        if details.is_empty() && !idle.is_empty() {
            details.push(idle.to_owned());
        }
        if told.insert(place) && !details.is_empty() {
            let text = typed.text.split('#').next().unwrap_or_default();
            let place = if team { typed.place() } else { format!("line {}", typed.number) };
            entries.push(entry(format!("{place}: {text}"), details));
        }
    }
    entries
}

/// Such as `Slack: 19.17 20.17 (3 MP), line facing se`; if `brief`, with only the path's end.
fn tell(
    field: &Field<'_>,
    march: &March,
    runs: Option<&[SortedMap<UnitId, &Event>; 2]>,
    brief: bool,
) -> String {
    let names = march.units.iter().map(|unit| field.name(*unit)).collect_vec();
    let run =
        runs.map(|runs| &runs[usize::from(matches!(march.condition, Some(Condition::Taken(_))))]);
    let hexes = |hexes: &[_]| field.labels(hexes.iter().copied());
    let moved = march.units.first().and_then(|first| match run?.get(first)? {
        Event::Moved { path, spent, form, facing, extension, .. } => {
            let mut parts = vec![match (&path[..], spent.0) {
                ([], _) => "stays".to_owned(),
                (_, 0) => hexes(path),
                ([.., end], _) if brief => format!("to {} ({spent} MP)", field.label(*end)),
                _ => format!("{} ({spent} MP)", hexes(path)),
            }];
            parts.extend(form.zip(*facing).map(|(form, facing)| match form.fires() {
                true => format!("{} facing {facing}", form.name()),
                false => form.name().to_owned(),
            }));
            let in_line = form.is_some_and(|form| form.fires());
            let spread = if in_line { "extended to" } else { "strung out over" };
            parts.extend(extension.first().map(|_| format!("{spread} {}", hexes(extension))));
            Some(parts.join(", "))
        }
        _ => None,
    });
    let later = |action: &Action| matches!(action, Action::Assault(_) | Action::Part(_));
    let told = march.actions.iter().take_while(|action| moved.is_some() && !later(action)).count();
    let deeds = march.actions.iter().enumerate().filter_map(|(at, action)| match action {
        Action::Assault(_) if at > 0 && march.actions[at - 1] == *action => {
            Some("again if that fails".to_owned())
        }
        Action::Assault(hex) => Some(format!("assaults {}", field.label(*hex))),
        Action::Part(hex) => Some(format!("then the part in {}", field.label(*hex))),
        Action::Place(hex) if moved.is_none() => Some(format!("gathers in {}", field.label(*hex))),
        Action::Move(path) if at >= told => Some(format!("goes on by {}", hexes(path))),
        Action::Face(way) if at >= told => Some(format!("faces {way}")),
        Action::Form(form) if at >= told => Some(format!("ends {}", drawn_up(*form))),
        Action::Extend(wings) if at >= told => Some(format!("extends to {}", hexes(wings))),
        Action::Relieve => Some("in relief".to_owned()),
        Action::Top => Some("goes on top".to_owned()),
        Action::Bridge(job, far) => {
            Some(format!("rolls to {} the bridge to {}", job.name(), field.label(*far)))
        }
        Action::Exit => Some("leaves the map".to_owned()),
        Action::Recover => Some("stands to recover stragglers".to_owned()),
        _ => None,
    });
    format!(
        "{}: {}",
        names.join(" + "),
        moved.iter().cloned().chain(deeds).collect_vec().join(", ")
    )
}

/// Those who end the turn out of radius, or who could have come onto the map.
fn left_behind(turn: &Turn<'_, '_>) -> Vec<Entry> {
    if turn.rehearsal.is_paused() {
        return Vec::new();
    }
    let field = turn.rehearsal.field();
    let side = field.position().side;
    let own = field.battle.roster.units().filter(|unit| field.card(*unit).side == side);
    let plight = |unit: UnitId| match field[unit].status {
        Status::Ready => Some("off the map, though free to enter".to_owned()),
        Status::Present if !radius::in_radius(field, unit) => {
            let link = *radius::links(field, unit).first()?;
            Some(format!(
                "out of the radius of {} in {}",
                field.name(link.to),
                field.label(link.hex)
            ))
        }
        _ => None,
    };
    let plights = own.filter_map(|unit| Some(((field.card(unit).formation, plight(unit)?), unit)));
    let tell = |((formation, plight), units): ((FormationId, String), Vec<UnitId>)| {
        let who = match units.len() {
            ..=5 => list(units.iter().map(|unit| field.name(*unit))),
            many => count(many, "unit"),
        };
        line(capital(&format!("{}: {who}, {plight}", field.formation_titled(formation))))
    };
    grouped(plights).into_iter().map(tell).collect_vec()
}

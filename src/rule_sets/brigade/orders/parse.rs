//! One typed line, read into statements.

use super::digging;
use super::manoeuvre::{Manoeuvre, Pace, rear_of};
use super::reader::{Reader, handle};
use super::regiments;
use super::statement::{Sortie, Statement, Step};
use super::verbs::{Goal, Predicate, sees_verb};
use crate::collect::CollectVec;
use crate::names::spelling::{key, list, nearest};
use crate::names::{Among, Names};
use crate::orders::QuotedMistake;
use crate::orders::line::{Line, Span};
use crate::orders::reader::{Army, read_line};
use crate::orders::standing::instructions;
use crate::orders::subjects::{Addressees, addressed};
use crate::rule_sets::brigade::rules::command::SecretOrder;
use crate::rule_sets::brigade::rules::turn::{Action, Claim, Condition, Order};
use crate::rule_sets::brigade::rules::{Field, Form, Level, special};
use crate::rules::{Scope, Target};
use crate::text::plain;

type Read = fn(&mut Reader<'_, '_>) -> Result<Vec<Statement>, Box<QuotedMistake>>;

/// The words that open a line which is not about a unit's move, and how to read the rest.
const OPENINGS: &[(&str, Read)] = &[
    ("order", |reader| secret(reader.dispatch()?)),
    ("conference", |reader| {
        Ok(reader.conference()?.into_iter().map(Statement::Secret).collect_vec())
    }),
    ("rejoin", |reader| command(Order::Claim(Claim::Rejoin(reader.formation(Army::Own)?)))),
    ("initiative", |reader| {
        let (formation, plan, prose) = reader.own_order()?;
        secret(SecretOrder::Initiative(formation, plan, prose))
    }),
    ("urge", |reader| {
        let corps = reader.formation(Army::Own)?;
        let (division, plan, prose) = reader.own_order()?;
        secret(SecretOrder::Urge(corps, division, plan, prose))
    }),
    ("holds", |reader| {
        let (formation, plan, prose) = reader.own_order()?;
        secret(SecretOrder::Holds(formation, plan, prose))
    }),
    ("override", read_override),
    ("choose", read_choice),
    ("route", read_route),
    ("cannon", |reader| {
        command(Order::Cannon(reader.formation(Army::Enemy)?, reader.plan(Army::Enemy)?))
    }),
    ("retreat", |reader| command(Order::Retreat(reader.formation(Army::Own)?))),
    ("assign", |reader| {
        let (batteries, to) = reader.transfer(Army::Own)?;
        Ok(batteries
            .into_iter()
            .map(|unit| Statement::Command(Order::Assign(unit, to)))
            .collect_vec())
    }),
    ("comply", |reader| {
        let named = !reader.words.skip(&["all"]) && reader.words.peek().is_some();
        Ok(vec![Statement::Comply(named.then(|| reader.formation(Army::Own)).transpose()?)])
    }),
    ("unmask", |reader| Ok(vec![Statement::Unmask(reader.formation(Army::Own)?)])),
    ("pause", |_| command(Order::Pause)),
    ("variant", read_variant),
    ("standing", |reader| read_instructions(reader, true)),
    ("doctrine", |reader| read_instructions(reader, false)),
    ("if", read_conditional),
    ("pass", |_| Ok(Vec::new())),
];

/// Whether a line that began with this word would not be about a unit.
pub fn opens_a_line(word: &str) -> bool {
    OPENINGS.iter().any(|(opening, _)| *opening == key(word))
}

/// Reads a line, and notes in it how its hexes were spelt.
pub fn parse(
    line: &mut Line<'_>,
    field: &Field<'_>,
    names: &Names,
) -> Result<Vec<Statement>, Box<QuotedMistake>> {
    let read = read_line(line, field, names, sees_verb, |reader| {
        match OPENINGS.iter().find(|(word, _)| reader.words.skip(&[word])) {
            Some((_, read)) => read(reader),
            None => read_unit_line(reader, None),
        }
    });
    // Whatever the strict grammar has, or gains, can be typed as it is signed.
    read.or_else(|mistake| {
        let text = plain(line.text.split('#').next().unwrap_or_default());
        let sealed = |_| SecretOrder::read(&text, &field.battle.roster).map(Statement::Secret);
        let read = Order::read(&text, field.battle).map(strict).or_else(sealed);
        read.map(|statement| vec![statement]).or(Err(mistake))
    })
}

fn strict(order: Order) -> Statement {
    match order {
        Order::Doctrine(instruction) => Statement::Doctrine { instruction, aimed: false },
        Order::March(march) => Statement::Sortie(Sortie {
            condition: march.condition,
            who: march.units.into_iter().map(Scope::Unit).collect_vec(),
            steps: march.actions.into_iter().map(Step::Do).collect_vec(),
            yields: false,
        }),
        other => Statement::Command(other),
    }
}

fn secret(order: SecretOrder) -> Result<Vec<Statement>, Box<QuotedMistake>> {
    Ok(vec![Statement::Secret(order)])
}

fn command(order: Order) -> Result<Vec<Statement>, Box<QuotedMistake>> {
    Ok(vec![Statement::Command(order)])
}

fn read_override(reader: &mut Reader<'_, '_>) -> Result<Vec<Statement>, Box<QuotedMistake>> {
    let example = "write `override FORMATION \"your reason\"`";
    if reader.words.peek().is_none() {
        return Err(reader.words.wants("a formation", example));
    }
    let formation = reader.formation(Army::Own)?;
    let reason = reader.words.passage();
    let reason = reason.ok_or_else(|| reader.words.wants("a reason in quotes", example))?;
    secret(SecretOrder::Override(formation, reason))
}

fn read_choice(reader: &mut Reader<'_, '_>) -> Result<Vec<Statement>, Box<QuotedMistake>> {
    let choices = special::open_choices(reader.field, &Default::default());
    let Some(choice) =
        choices.iter().find(|choice| reader.words.skip(&[&choice.name.replace('-', " ")]))
    else {
        let remedy = match list(choices.iter().map(|choice| choice.name.clone()), "or") {
            own if own.is_empty() => "your side has none in this scenario".to_owned(),
            own => format!("you may choose {own}"),
        };
        return Err(reader.words.wants("a secret choice", remedy));
    };
    secret(SecretOrder::Choose(
        choice.army,
        choice.name.clone(),
        reader.words.passage().unwrap_or_default(),
    ))
}

/// `route trains via HEX...`, or `route train 3 via HEX...`.
fn read_route(reader: &mut Reader<'_, '_>) -> Result<Vec<Statement>, Box<QuotedMistake>> {
    let (field, example) =
        (reader.field, "write `route trains via HEX`, or `route train 3 via HEX`");
    let own = |unit: &_| field.card(*unit).train && field.card(*unit).side == field.position().side;
    let trains = field.battle.roster.units().filter(own).collect_vec();
    let all = reader.words.skip(&["trains", "the trains"]);
    let number = match !all && reader.words.skip(&["train"]) {
        true => reader.words.number::<u8>("route train 3 via HEX")?.into(),
        false => usize::from(all),
    };
    let train = number.checked_sub(1).and_then(|place| trains.get(place));
    let &train = train.ok_or_else(|| reader.words.wants("one of your trains", example))?;
    reader.words.skip(&["via", "to"]);
    let (army, points) = (field.card(train).formation, reader.hexes()?);
    secret(SecretOrder::Route(
        army,
        (!all).then_some(train),
        points,
        reader.words.passage().unwrap_or_default(),
    ))
}

fn read_variant(reader: &mut Reader<'_, '_>) -> Result<Vec<Statement>, Box<QuotedMistake>> {
    let (field, mut chosen) = (reader.field, Vec::new());
    let variants = &field.battle.variants;
    while chosen.is_empty() || reader.words.peek().is_some() {
        let word = reader.words.peek().unwrap_or_default();
        let known = variants.keys().find(|name| *name == word);
        let Some(name) = known.or_else(|| variants.keys().find(|name| key(name) == key(word)))
        else {
            let own = variants.iter().filter(|(_, variant)| variant.side == field.position().side);
            let remedy = match list(own.map(|(name, _)| name.clone()), "or") {
                own if own.is_empty() => "your side has none in this scenario".to_owned(),
                own => format!("you may choose {own}"),
            };
            return Err(reader.words.wants("a variant", remedy));
        };
        reader.words.take(1);
        chosen.push(Statement::Command(Order::Variant(name.clone())));
    }
    Ok(chosen)
}

/// What follows `standing` or `doctrine`. With no subject it is for everyone.
fn read_instructions(
    reader: &mut Reader<'_, '_>,
    standing: bool,
) -> Result<Vec<Statement>, Box<QuotedMistake>> {
    let who = match reader.addressees(standing)? {
        Addressees::Told(who) => who,
        Addressees::Released(who) => {
            return Ok(who.into_iter().map(Statement::Rescind).collect_vec());
        }
    };
    let predicate = Predicate::read(reader, "UNIT", true)?;
    reader.check_audience(&who, &predicate.precepts)?;
    let statement = |instruction| match standing {
        true => Statement::Standing(instruction),
        false => Statement::Doctrine { instruction, aimed: false },
    };
    Ok(instructions(reader.field, &who, &predicate.precepts)
        .into_iter()
        .map(statement)
        .collect_vec())
}

fn read_conditional(reader: &mut Reader<'_, '_>) -> Result<Vec<Statement>, Box<QuotedMistake>> {
    let early = reader.sees_hex().then(|| reader.hex()).transpose()?;
    reader.words.skip(&["is"]);
    let condition = if reader.words.skip(&["taken"]) {
        Condition::Taken
    } else if reader.words.skip(&["held", "not taken"]) {
        Condition::Held
    } else {
        let remedy = "write `if taken HEX: ...` or `if held HEX: ...`";
        return Err(reader.words.wants("`taken` or `held`", remedy));
    };
    let hex = early.map_or_else(|| reader.hex(), Ok)?;
    reader.words.skip(&["then"]);
    read_unit_line(reader, Some(condition(hex)))
}

fn read_unit_line(
    reader: &mut Reader<'_, '_>,
    condition: Option<Condition>,
) -> Result<Vec<Statement>, Box<QuotedMistake>> {
    reader.check_opening(|word| {
        if key(word) == "claim" {
            return Some("leave it out: the claims that your ledger owes are added for you".into());
        }
        let opening = nearest(word, OPENINGS.iter().map(|(opening, _)| *opening));
        let own = Among::Own(reader.field.position().side);
        let opening = opening.filter(|_| reader.names.suggest(word, own).is_none())?;
        Some(format!("did you mean `{opening}`?"))
    })?;
    let (field, mut who) = (reader.field, reader.subjects()?);
    let rest = reader.words.span(usize::MAX);
    let subject = who.first().map(|scope| handle(reader.names, *scope)).unwrap_or_default();
    let mut predicate = Predicate::read(reader, &subject, false)?;
    reader.check_audience(&who, &predicate.precepts)?;
    let wrong =
        |cause: &str, remedy: &str| Err(reader.words.mistake_at(rest.clone(), cause, remedy));
    if condition.is_some() && !predicate.precepts.is_empty() {
        return wrong("fire cannot wait on `if`", "give it a line of its own, with `else nearest`");
    }
    let mut digs = Vec::new();
    if predicate.digs {
        let orders = digging::orders(field, &who, &predicate, condition.is_some());
        let orders =
            orders.map_err(|why| reader.words.mistake_at(rest.clone(), why.cause, why.remedy))?;
        digs.extend(orders.into_iter().map(Statement::Command));
        predicate.digs = false;
    }
    let aimed = predicate.aimed;
    let fire = instructions(field, &who, &predicate.precepts).into_iter();
    let mut statements = fire
        .map(|instruction| Statement::Doctrine { instruction, aimed })
        .chain(digs)
        .collect_vec();
    if !predicate.steps.is_empty()
        && predicate.journey.is_none()
        && predicate.steps.iter().all(is_done_in_place)
    {
        // A leader has neither front nor formation, so it is his men who are meant.
        who = who.iter().map(|scope| addressed(field, &who, *scope)).collect_vec();
    }
    if let [scope] = who[..]
        && let Some(meant) = regiments::meant_by(field, scope, &predicate)
    {
        who = meant;
    }
    predicate.company.retain(|scope| !who.contains(scope));
    who.append(&mut predicate.company);
    let together = who.iter().any(|scope| !matches!(scope, Scope::Unit(_)));
    if together || predicate.lasting {
        move_as_advance(&mut predicate);
    }
    if predicate.journey.is_some() {
        if condition.is_some() || predicate.yields {
            return wrong(
                "`advance`, `march` and `fall back` take no condition",
                "write `UNIT move to HEX`",
            );
        }
        statements.extend(manoeuvres(reader, &who, &predicate, rest)?);
    } else if predicate.lasting {
        return wrong("`until arrived` needs a goal", "write `advance to HEX` or `march to HEX`");
    } else if together && !predicate.steps.iter().all(is_done_in_place) {
        let remedy = "it can advance, march, fall back, face, change formation, contract, recover or stand; \
                      name its units for anything else";
        return wrong("a whole formation cannot do that", remedy);
    } else if predicate.moves() {
        let Predicate { steps, yields, .. } = predicate;
        statements.push(Statement::Sortie(Sortie { condition, who, steps, yields }));
    }
    Ok(statements)
}

/// Whether each unit of a formation can do this where it stands.
fn is_done_in_place(step: &Step) -> bool {
    use Action::{Contract, Face, Form, Recover};
    matches!(step, Step::Face(_) | Step::Do(Face(_) | Form(_) | Contract | Recover))
}

/// A formation cannot all end in one hex, nor a move of several turns in this one.
fn move_as_advance(predicate: &mut Predicate) {
    let route = match predicate.steps.first().filter(|_| predicate.journey.is_none()) {
        Some(Step::MoveTo(route) | Step::Do(Action::Move(route))) => route.split_last(),
        _ => None,
    };
    if let Some((to, via)) = route {
        predicate.journey = Some((Pace::Advance, Goal::Hex(*to), via.to_vec()));
        predicate.steps.remove(0);
    }
}

fn manoeuvres(
    reader: &Reader<'_, '_>,
    who: &[Scope],
    predicate: &Predicate,
    span: Span,
) -> Result<Vec<Statement>, Box<QuotedMistake>> {
    let Some((pace, goal, via)) = &predicate.journey else { return Ok(Vec::new()) };
    let (field, mut facing, mut toward, mut pace) = (reader.field, None, None, *pace);
    for step in &predicate.steps {
        match step {
            Step::Do(Action::Face(way)) => facing = Some(*way),
            Step::Face(Target::Hex(hex)) => toward = Some(*hex),
            Step::Face(Target::Unit(unit)) => toward = field[*unit].hex,
            Step::Do(Action::Form(Form::Line)) if pace != Pace::March => {}
            Step::Do(Action::Form(Form::Column)) => pace = Pace::March,
            Step::Enter => {}
            _ => {
                let cause = "`advance`, `march` and `fall back` go only with `via`, `face` and `until arrived`";
                let remedy = "they enter the map and change formation by themselves; to say more, \
                              give a unit a line with `move to`";
                return Err(reader.words.mistake_at(span, cause, remedy));
            }
        }
    }
    let each = |scope: &Scope| {
        let who = match (*scope, addressed(field, who, *scope)) {
            (Scope::All | Scope::Arm(_), _) => {
                return Err(reader.words.mistake_at(
                    span.clone(),
                    "that is too many to move as one",
                    "name a corps or a division",
                ));
            }
            // An army's commander rides by himself.
            (own, Scope::Formation(led)) if field.formation(led).level == Level::Army => own,
            (_, led) => led,
        };
        let to = match *goal {
            Goal::Hex(hex) => hex,
            Goal::Rear(hexes) => rear_of(field, who, hexes).ok_or_else(|| {
                let cause = "both those troops and the enemy must be on the map to have a rear";
                reader.words.mistake_at(span.clone(), cause, "name a hex, as in `fall back to HEX`")
            })?,
        };
        let facing = facing.or(toward.map(|hex| to.sides_toward(hex)[0]));
        let manoeuvre = Manoeuvre { who, to, via: via.clone(), facing, pace };
        Ok(Statement::Manoeuvre { manoeuvre, lasting: predicate.lasting })
    };
    who.iter().map(each).collect()
}

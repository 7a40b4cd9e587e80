//! One typed line, read into statements.

use super::route::{Errand, Way};
use super::verbs::{Predicate, Reader, sees_verb};
use crate::arrange::Arrange;
use crate::collect::CollectVec;
use crate::names::Names;
use crate::names::spelling::nearest;
use crate::orders::QuotedMistake;
use crate::orders::line::Line;
use crate::orders::reader::read_line;
use crate::orders::standing::instructions;
use crate::orders::subjects::{Addressees, addressed};
use crate::rule_sets::fire_and_fury::rules::{Arm, Field, Form, leaders};
use crate::rules::{Instruction, Scope, UnitId};

/// One thing that a line asks for.
pub enum Statement {
    /// How to fire or retreat this turn. With `aimed`, a target that cannot be hit is a mistake.
    Doctrine { instruction: Instruction, aimed: bool },
    /// The same, from now on.
    Standing(Instruction),
    /// An end to the standing orders for these units, or to all of them.
    Rescind(Option<Scope>),
    /// A move; `lasting` if the next draft is to carry it forward.
    Move { who: Scope, errand: Errand, lasting: bool },
}

impl Statement {
    /// Those whom it tells to move or stand.
    pub fn movers(&self) -> &[Scope] {
        match self {
            Statement::Move { who, .. } => std::slice::from_ref(who),
            _ => &[],
        }
    }
}

/// Reads a line, and notes in it how its hexes were spelt.
pub fn parse(
    line: &mut Line<'_>,
    field: &Field<'_>,
    names: &Names,
) -> Result<Vec<Statement>, Box<QuotedMistake>> {
    read_line(line, field, names, sees_verb, |reader| {
        if reader.words.skip(&["standing"]) {
            read_instructions(reader, true)
        } else if reader.words.skip(&["doctrine"]) {
            read_instructions(reader, false)
        } else if reader.words.skip(&["pass"]) {
            Ok(Vec::new())
        } else {
            read_unit_line(reader)
        }
    })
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
    let rest = reader.words.span(usize::MAX);
    let predicate = Predicate::read(reader)?;
    if predicate.errand.is_some() || predicate.lasting {
        let remedy =
            "it says how to fire and where to retreat: hold-fire, fire, prefer, retreat toward";
        return Err(reader.words.mistake_at(rest, "a standing order moves nobody", remedy));
    }
    let statement = |instruction| match standing {
        true => Statement::Standing(instruction),
        false => Statement::Doctrine { instruction, aimed: false },
    };
    Ok(instructions(reader.field, &who, &predicate.precepts)
        .into_iter()
        .map(statement)
        .collect_vec())
}

fn read_unit_line(reader: &mut Reader<'_, '_>) -> Result<Vec<Statement>, Box<QuotedMistake>> {
    reader.check_opening(|word| {
        if ["order", "initiative", "pause"].iter().any(|other| reader.words.sees(other).is_some()) {
            let remedy = "these rules have no written orders: name a unit or a formation, and say \
                          what it does";
            return Some(remedy.into());
        }
        Some(format!("did you mean `{}`?", nearest(word, ["standing"])?))
    })?;
    let (field, who) = (reader.field, reader.subjects()?);
    let rest = reader.words.span(usize::MAX);
    let Predicate { errand, precepts, aimed, lasting } = Predicate::read(reader)?;
    let fire = instructions(field, &who, &precepts).into_iter();
    let mut statements =
        fire.map(|instruction| Statement::Doctrine { instruction, aimed }).collect_vec();
    let wrong =
        |cause: &str, remedy: &str| Err(reader.words.mistake_at(rest.clone(), cause, remedy));
    let journeys = |errand: &Errand| matches!(errand.way, Some(Way::Toward { .. }));
    if lasting && !errand.as_ref().is_some_and(journeys) {
        return wrong("`until arrived` needs a goal", "write `advance to HEX` or `march to HEX`");
    }
    let Some(errand) = errand else { return Ok(statements) };
    if journeys(&errand)
        && (errand.charge.is_some() || errand.attach.is_some() || errand.after.is_some())
    {
        return wrong(
            "`advance` and `march` go only with `face` and `until arrived`",
            "to say more, write `move to HEX`",
        );
    }
    // A leader who joins a charge rides to where his brigade has gone.
    let joins = |scope: &Scope| {
        errand.charge.is_some()
            && matches!(scope, Scope::Unit(unit) if field.card(*unit).arm == Arm::Leader)
    };
    let mut movers = who.clone();
    movers.arrange_by(joins);
    for scope in movers {
        // A leader's name stands for his men, but an army's commander rides by himself.
        let whole = addressed(field, &who, scope);
        let leads_army =
            matches!(whole, Scope::Formation(led) if field.battle.roster[led].parent.is_none());
        let in_place = errand.way.is_none() && (errand.before.is_some() || errand.face.is_some());
        let mover = if (journeys(&errand) || in_place) && !leads_army { whole } else { scope };
        let singly = errand.charge.is_some()
            || errand.attach.is_some()
            || (errand.way.is_some() && !journeys(&errand));
        if singly && !matches!(mover, Scope::Unit(_)) {
            let remedy = "it can advance, march, face, change formation or stand; name its units \
                          for anything else";
            return wrong("a whole formation cannot do that", remedy);
        }
        let errand = match mover {
            Scope::Unit(unit) => part_of(field, &errand, unit, &who),
            _ => Some(errand.clone()),
        };
        statements.extend(errand.map(|errand| Statement::Move { who: mover, errand, lasting }));
    }
    Ok(statements)
}

/// What one of several units that are named together does of their errand. It leaves out what is
/// only for the others; what suits nobody stays, for the rules to refuse. A leader who is attached
/// to one of them is carried along, and has no move of his own.
fn part_of(field: &Field<'_>, errand: &Errand, unit: UnitId, who: &[Scope]) -> Option<Errand> {
    let units = who.iter().filter_map(|scope| match scope {
        Scope::Unit(unit) => Some(*unit),
        _ => None,
    });
    let arm = field.card(unit).arm;
    let for_others = |suits: &dyn Fn(Arm) -> bool| {
        !suits(arm) && units.clone().any(|other| suits(field.card(other).arm))
    };
    let keeps = |form: &Form| !for_others(&|arm| Form::of(arm).contains(form));
    let mut own = Errand {
        before: errand.before.filter(keeps),
        after: errand.after.filter(keeps),
        ..errand.clone()
    };
    if for_others(&|arm| arm != Arm::Leader) {
        let carried =
            leaders::brigade_of(field, unit).is_some_and(|his| who.contains(&Scope::Unit(his)));
        if carried && errand.attach.is_none() && !errand.detach {
            return None;
        }
        own.face = None;
        let brigade = units.clone().find(|other| field.card(*other).arm.is_brigade());
        if errand.charge.is_some() && brigade.is_some() {
            own = Errand { attach: brigade, ..Errand::default() };
        }
    }
    Some(own)
}

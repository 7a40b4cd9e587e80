//! What a typed line asks for, with its names looked up and its paths still to be found.

use super::manoeuvre::{Manoeuvre, Pace};
use crate::collect::CollectVec;
use crate::hexmap::Hex;
use crate::rule_sets::brigade::rules::command::SecretOrder;
use crate::rule_sets::brigade::rules::movement::Job;
use crate::rule_sets::brigade::rules::turn::{Action, Condition, Order};
use crate::rule_sets::brigade::rules::{Field, Form, FormationId, Status, UnitId};
use crate::rules::{Instruction, Scope, Target};

/// One thing that a line asks for.
pub enum Statement {
    /// A line of the command phase, already in the strict grammar.
    Command(Order),
    /// A line for the envelope.
    Secret(SecretOrder),
    /// How to fire or retreat this turn. With `aimed`, a target that cannot be hit is a mistake.
    Doctrine { instruction: Instruction, aimed: bool },
    /// The same, from now on.
    Standing(Instruction),
    /// An end to the standing orders for these units, or to all of them.
    Rescind(Option<Scope>),
    /// A move spelt out action by action.
    Sortie(Sortie),
    /// The compulsory moves of a formation, or of all, for units that no other line moves.
    Comply(Option<FormationId>),
    /// The hidden march of that command goes now.
    Unmask(FormationId),
    /// A move toward a hex; `lasting` if the next draft is to carry it forward.
    Manoeuvre { manoeuvre: Manoeuvre, lasting: bool },
}

impl Statement {
    /// Those whom it tells to move or stand, unless it yields to other lines.
    pub fn movers(&self) -> &[Scope] {
        match self {
            Statement::Sortie(sortie) if !sortie.yields => &sortie.who,
            Statement::Manoeuvre { manoeuvre, .. } => std::slice::from_ref(&manoeuvre.who),
            _ => &[],
        }
    }
}

/// What some units do, step by step. With no steps they stand.
pub struct Sortie {
    pub condition: Option<Condition>,
    pub who: Vec<Scope>,
    pub steps: Vec<Step>,
    /// `unless moved`: it is only for those that no other line moves.
    pub yields: bool,
}

impl Sortie {
    /// 21.2: whether it gathers the stragglers of a destroyed brigade.
    pub fn rebuilds(&self) -> bool {
        matches!(self.steps[..], [Step::Do(Action::Place(_)), Step::Do(Action::Recover)])
    }

    pub fn assaults(&self) -> bool {
        self.steps.iter().any(|step| matches!(step, Step::Assault(_)))
    }
}

/// One part of a [`Sortie`].
#[derive(Clone, PartialEq, Eq)]
pub enum Step {
    /// Exactly this.
    Do(Action),
    /// Go by the cheapest path through these hexes, and end in the last.
    MoveTo(Vec<Hex>),
    /// Come onto the map by the first entry that is open.
    Enter,
    /// Face toward it.
    Face(Target),
    /// Go up to it if need be, and assault it.
    Assault(Target),
    /// Go to that battery, take its form, and merge with it.
    Join(UnitId),
    /// Work on the crossing that it stands at.
    Bridge(Job),
}

/// The units on the map or about to enter it that a scope covers.
pub fn covered(field: &Field<'_>, scope: Scope) -> Vec<UnitId> {
    let ours = |unit: &UnitId| {
        field.card(*unit).side == field.position().side
            && matches!(field[*unit].status, Status::Present | Status::Ready)
    };
    let own = field.battle.roster.units().filter(ours);
    match scope {
        Scope::Unit(unit) => vec![unit],
        Scope::All => own.collect_vec(),
        Scope::Arm(arm) => own.filter(|unit| field.card(*unit).kind == arm).collect_vec(),
        Scope::Formation(whole) => field.members(whole).filter(ours).collect_vec(),
    }
}

/// Units that are named together but begin in different hexes each leave out what is only for the
/// others, as a leader does a facing. A step that suits nobody stays, for the rules to refuse.
pub fn share_steps(field: &Field<'_>, parties: &mut [(Vec<UnitId>, Vec<Step>)]) {
    let suits = |units: &[UnitId], step: &Step| {
        units.iter().map(|unit| field.card(*unit)).any(|card| match step {
            Step::Face(_) | Step::Do(Action::Face(_) | Action::Top | Action::Part(_)) => {
                card.kind.fights()
            }
            Step::Do(Action::Form(form)) => {
                Form::of(card.kind).is_some_and(|all| all.contains(form))
            }
            Step::Do(Action::Extend(_) | Action::Contract | Action::Recover | Action::Force) => {
                card.is_troops()
            }
            Step::Join(_) | Step::Do(Action::Split(_) | Action::Join) => card.is_guns(),
            _ => true,
        })
    };
    let all = parties.iter().flat_map(|(units, _)| units.clone()).collect_vec();
    for (units, steps) in parties {
        steps.retain(|step| suits(units, step) || !suits(&all, step));
    }
}

/// A manoeuvre as a line to type, with its subject named so.
pub fn spell_manoeuvre(field: &Field<'_>, subject: &str, manoeuvre: &Manoeuvre) -> String {
    let verb = match manoeuvre.pace {
        Pace::Advance => "advance",
        Pace::March => "march",
        Pace::FallBack => "fall back",
    };
    let mut words = vec![format!("{subject} {verb} to {}", field.label(manoeuvre.to))];
    words.extend(manoeuvre.via.first().map(|_| "via".to_owned()));
    words.extend(manoeuvre.via.iter().map(|hex| field.label(*hex)));
    words.extend(manoeuvre.facing.map(|facing| format!("face {facing}")));
    words.join(" ")
}

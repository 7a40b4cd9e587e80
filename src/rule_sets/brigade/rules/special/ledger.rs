//! What special rules add to a ledger: secret choices, secret rolls and orders of their own.

use super::Kind;
use super::movement::exit;
use crate::collect::CollectVec;
use crate::dice::Dice;
use crate::hexmap::Hex;
use crate::rule_sets::brigade::rules::command::{Ledger, Plan, Secret, Task};
use crate::rule_sets::brigade::rules::turn::Claim;
use crate::rule_sets::brigade::rules::{Field, FormationId, Optional};
use crate::rules::{Mistake, refuse};

/// A decision that an army's commander may take once, and in secret.
#[derive(Clone, Debug)]
pub struct Choice {
    /// Whose it is.
    pub army: FormationId,
    /// Its word in orders.
    pub name: String,
    /// What it does.
    pub title: String,
    /// The hex that it saves something from, if any.
    pub gives_up: Option<Hex>,
}

/// The secret decisions that the side to move has not taken yet.
pub(crate) fn open_choices(field: &Field<'_>, ledger: &Ledger) -> Vec<Choice> {
    let all = field.specials.iter().flat_map(|rule| match &rule.kind {
        Kind::ChangeOfBase(it) => it.choices(rule, field),
        Kind::SecretArrival(it) => it.choices(field),
        _ => Vec::new(),
    });
    let own = all.filter(|choice| field.formation(choice.army).side == field.position.side);
    own.filter(|choice| !ledger.marks.contains_key(&choice.name)).collect_vec()
}

/// Each rule draws the same dice whatever the ledger holds.
pub(crate) fn roll_secrets(
    field: &Field<'_>,
    ledger: &mut Ledger,
    news: &mut Vec<Secret>,
    dice: &mut Dice,
) {
    for rule in &field.specials {
        match &rule.kind {
            Kind::ChangeOfBase(it) => it.roll_secretly(rule, field, ledger, news),
            Kind::ChangeableLeader(it) => it.roll_secretly(rule, field, ledger, news, dice),
            Kind::Excursion(it) => it.roll_secretly(rule, field, ledger, news),
            Kind::SecretArrival(it) => it.roll_secretly(rule, field, ledger, news, dice),
            _ => {}
        }
    }
}

/// Refuses an order that a special rule forbids, or that needs one which is not in force.
pub(crate) fn vet_plan(
    field: &Field<'_>,
    ledger: &Ledger,
    formation: FormationId,
    plan: &Plan,
) -> Result<(), Box<Mistake>> {
    let refused = |why: String| Err(refuse("booklet", why, "see the scenario's special rules"));
    for stage in &plan.0 {
        if let Task::Leave { to, .. } = stage.task
            && field.headquarters(formation).and_then(|hq| exit(field, hq, to)).is_none()
        {
            return refused(format!(
                "{} is no exit for {}",
                field.label(to),
                field.formation(formation).name
            ));
        }
    }
    // The first rule whose business the order is has the say.
    let verdict = field.specials.iter().find_map(|rule| match &rule.kind {
        Kind::Breastworks(it) => it.vet(plan),
        Kind::GunChief(it) => it.vet(field, formation, plan),
        Kind::WingCommander(it) => it.vet(field, formation, plan),
        Kind::Wings(it) => it.vet(field, ledger, formation, plan),
        _ => None,
    });
    match verdict {
        Some(Err(why)) => refused(why),
        None if plan.errand() == Some(&Task::Entrench)
            && field.battle.plays(Optional::LeadersDig) =>
        {
            Ok(())
        }
        None if plan.errand().is_some() => {
            refused(format!("the leader of {} has no such power", field.formation(formation).name))
        }
        None if plan.leads().is_some() => refused(format!(
            "the leader of {} cannot be given a wing",
            field.formation(formation).name
        )),
        _ => Ok(()),
    }
}

/// Carries out a `lead` order that has been accepted; if it has come to nothing, says why.
pub(crate) fn appoint(
    field: &Field<'_>,
    ledger: &mut Ledger,
    formation: FormationId,
    plan: Plan,
) -> Option<Secret> {
    let parts = plan.leads()?;
    let made = field.specials.iter().find_map(|rule| match &rule.kind {
        Kind::WingCommander(it) => it.appoint(field, ledger, formation, parts),
        Kind::Wings(it) => it.appoint(field, ledger, formation, parts),
        _ => None,
    });
    Some(Secret::Void { formation, why: made?.err()?, plan })
}

impl Ledger {
    /// Enters a secret decision.
    pub(crate) fn choose(
        &mut self,
        field: &Field<'_>,
        army: FormationId,
        name: &str,
    ) -> Result<(), Box<Mistake>> {
        let open = open_choices(field, self);
        if !open.iter().any(|choice| choice.army == army && choice.name == name) {
            let names = open.iter().map(|choice| choice.name.as_str()).collect_vec();
            let remedy = match names.is_empty() {
                true => "your side has none left".to_owned(),
                false => format!("you may choose {}", names.join(" or ")),
            };
            return Err(refuse("booklet", format!("`{name}` is not a choice open to you"), remedy));
        }
        self.marks.insert(name.to_owned(), field.position.time);
        Ok(())
    }

    /// Carries out the errand that an accepted order opens with, and takes it off the order. If it
    /// can no longer be done, says why.
    pub(crate) fn run_errand(
        &mut self,
        field: &Field<'_>,
        formation: FormationId,
        plan: &mut Plan,
    ) -> Result<(), String> {
        let Some(errand) = plan.errand() else { return Ok(()) };
        vet_plan(field, self, formation, plan).map_err(|refusal| refusal.cause)?;
        if let Task::Assign { batteries, to } = errand {
            let (batteries, to) = field.battle.roster.transfer(batteries, to)?;
            self.claims.extend(batteries.iter().map(|unit| Claim::Assign(formation, *unit, to)));
        } else {
            self.claims.push(Claim::Entrench(formation));
        }
        plan.0.remove(0);
        Ok(())
    }
}

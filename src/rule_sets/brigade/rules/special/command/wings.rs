//! An army of divisions, whose commander may make corps of them under their senior leaders.

use serde::Deserialize;

use crate::fault::{Fault, Within, each, require};
use crate::rule_sets::brigade::rules::command::{self, Ledger, Plan};
use crate::rule_sets::brigade::rules::special::{SpecialRule, in_force};
use crate::rule_sets::brigade::rules::turn::{Claim, Play};
use crate::rule_sets::brigade::rules::{Field, FormationId, Level, Officer, Roster, chain};
use crate::rules::{Mistake, refuse};
use crate::sorted::SortedMap;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct File {
    /// The corps that have no headquarters until they are made.
    wings: Vec<String>,
    most_divisions: u64,
    /// By name; a lower number is senior, and a man who is not listed is junior to all.
    seniority: SortedMap<String, u8>,
}

pub(crate) struct Wings {
    army: FormationId,
    wings: Vec<FormationId>,
    most_divisions: u64,
    seniority: SortedMap<String, u8>,
}

impl File {
    pub fn build(&self, roster: &Roster) -> Result<Wings, Fault> {
        let wings = each("wings", &self.wings, |id| Ok(roster.formation(id)?))?;
        let army = wings.first().map(|wing| roster[*wing].army);
        let army = army.ok_or_else(|| "name a wing".to_owned()).within("wings")?;
        let sound = |wing: &FormationId| {
            let card = &roster[*wing];
            card.level == Level::Corps && card.hq.is_some() && card.army == army
        };
        require(wings.iter().all(sound), || "name corps of one army, each with an `hq`".into())
            .within("wings")?;
        Ok(Wings {
            army,
            wings,
            most_divisions: self.most_divisions,
            seniority: self.seniority.clone(),
        })
    }
}

impl Wings {
    fn covers(&self, field: &Field<'_>, formation: FormationId) -> bool {
        let card = field.formation(formation);
        (card.army, card.level) == (self.army, Level::Division)
    }

    fn unused<'s>(&'s self, field: &'s Field<'_>) -> impl Iterator<Item = FormationId> + 's {
        self.wings.iter().copied().filter(|wing| !command::is_in_being(field, *wing))
    }

    /// Whether these divisions can all serve under the leader of that formation.
    fn check(
        &self,
        field: &Field<'_>,
        head: FormationId,
        divisions: &[FormationId],
    ) -> Result<(), String> {
        let name =
            |formation| chain::receiver(field, formation).map_or("", |leader| field.name(leader));
        let number = |formation| self.seniority.get(name(formation)).copied().unwrap_or(u8::MAX);
        if divisions.len() as u64 > self.most_divisions {
            return Err(format!("a wing has at most {} divisions", self.most_divisions));
        }
        match divisions.iter().find(|division| number(**division) < number(head)) {
            Some(senior) => Err(format!(
                "{} is senior to {}, and will not serve under him",
                name(*senior),
                name(head)
            )),
            None => Ok(()),
        }
    }

    /// The divisions of a wing that is to be made.
    fn divisions(
        &self,
        field: &Field<'_>,
        head: FormationId,
        parts: &[String],
    ) -> Result<Vec<FormationId>, String> {
        let others = parts.iter().map(|id| field.battle.roster.formation(id));
        let divisions: Vec<_> = [Ok(head)].into_iter().chain(others).collect::<Result<_, _>>()?;
        match divisions.iter().find(|division| field.headquarters_hex(**division).is_none()) {
            Some(away) => Err(format!("{} is not on the map", field.formation(*away).name)),
            None => self.check(field, head, &divisions).map(|()| divisions),
        }
    }

    pub fn vet(
        &self,
        field: &Field<'_>,
        ledger: &Ledger,
        formation: FormationId,
        plan: &Plan,
    ) -> Option<Result<(), String>> {
        let roster = &field.battle.roster;
        let others = || {
            roster.formations().filter(|other| *other != formation && self.covers(field, *other))
        };
        if let Some(wing) = self.unused(field).find(|wing| plan.joins() == Some(&roster[*wing].id))
        {
            return Some(Err(format!("the {} has not been made", roster[wing].name)));
        }
        if !self.covers(field, formation) {
            return None;
        }
        if let Some(parts) = plan.leads() {
            let making = others()
                .filter(|other| ledger.plans(field, *other).any(|plan| plan.leads().is_some()));
            if making.count() >= self.unused(field).count() {
                return Some(Err(format!("the army may have only {} wings", self.wings.len())));
            }
            return Some(self.divisions(field, formation, parts).map(drop));
        }
        let wing = roster
            .formation(plan.joins()?)
            .ok()
            .filter(|wing| field.parent(formation) != Some(*wing))?;
        let serves = |other: &FormationId| {
            field.parent(*other) == Some(wing)
                || ledger.plans(field, *other).any(|its| its.joins() == plan.joins())
        };
        let size = others().filter(serves).count() + 1;
        Some(self.check(field, wing, &vec![formation; size]))
    }

    /// The wing takes over the order that its commander's division was following.
    pub fn appoint(
        &self,
        field: &Field<'_>,
        ledger: &mut Ledger,
        formation: FormationId,
        parts: &[String],
    ) -> Option<Result<(), String>> {
        self.covers(field, formation).then(|| {
            let divisions = self.divisions(field, formation, parts)?;
            let taken = |wing| {
                ledger
                    .claims
                    .iter()
                    .any(|claim| matches!(claim, Claim::Wing(other, _) if *other == wing))
            };
            let wing =
                self.unused(field).find(|wing| !taken(*wing)).ok_or("no wing is left to make")?;
            let own = ledger.book_mut(field, formation);
            let (order, awaits) =
                (own.accepted.take().filter(|plan| plan.joins().is_none()), own.awaits.take());
            let book = ledger.book_mut(field, wing);
            book.accepted = order.filter(|_| awaits.is_none());
            ledger.claims.push(Claim::Wing(wing, formation));
            for division in divisions {
                let book = ledger.book_mut(field, division);
                (book.accepted, book.awaits) = (None, None);
                ledger.claims.push(Claim::Attach(division, wing));
            }
            Ok(())
        })
    }

    pub fn on_claim(
        &self,
        rule: &SpecialRule,
        play: &mut Play<'_>,
        claim: Claim,
    ) -> Option<Result<(), Box<Mistake>>> {
        let Claim::Wing(wing, division) = claim else { return None };
        let (field, card) = (&play.field, play.field.formation(wing));
        self.unused(field).find(|unused| *unused == wing && self.covers(field, division))?;
        let (old, new, hq) = (field.formation(division).leader?, card.leader?, card.hq?);
        let (hex, name) = (field[old].hex?, field.name(old).to_owned());
        let stand_in = Officer::replacing(&name, &field.battle.tables);
        let officer = Officer { name: name.clone(), rating: field.rating(old) };
        play.field.change(old, |post| post.officer = Some(stand_in));
        play.field.change(new, |post| post.officer = Some(officer));
        [new, hq].into_iter().for_each(|unit| play.field.put(unit, hex));
        play.announce(rule, &[new], format!("{name} takes command of the {}", card.name));
        Some(Ok(()))
    }
}

/// Whether a formation is a wing that can be made, whose wagon supplies anyone.
pub(crate) fn is_wing(field: &Field<'_>, formation: FormationId) -> bool {
    in_force::<Wings>(field).any(|(_, it)| it.wings.contains(&formation))
}

impl Ledger {
    /// Refuses an order to a division that a wing not yet accepted is to be made of.
    pub(crate) fn check_wing_is_formed(
        &self,
        field: &Field<'_>,
        formation: FormationId,
    ) -> Result<(), Box<Mistake>> {
        let card = field.formation(formation);
        let names = |head: &FormationId| {
            let mut wings = self.plans(field, *head).filter_map(Plan::leads);
            wings.any(|parts| *head == formation || parts.contains(&card.id))
        };
        match field.battle.roster.formations().filter(|_| card.level == Level::Division).find(names)
        {
            Some(head) => {
                let cause = format!(
                    "{} is to be part of a wing that {} has not accepted yet",
                    card.name,
                    field.formation(head).name
                );
                Err(refuse("booklet", cause, "wait until the wing is made, and order that"))
            }
            None => Ok(()),
        }
    }
}

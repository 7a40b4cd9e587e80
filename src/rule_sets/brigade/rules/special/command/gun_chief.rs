//! An officer who can move batteries from one command to another.

use serde::Deserialize;

use super::radius_of;
use crate::collect::CollectVec;
use crate::fault::{Fault, Within};
use crate::hexmap::Hex;
use crate::rule_sets::brigade::rules::command::{Plan, Task};
use crate::rule_sets::brigade::rules::radius::{self, Link};
use crate::rule_sets::brigade::rules::special::in_force;
use crate::rule_sets::brigade::rules::turn::{Claim, Event, Play};
use crate::rule_sets::brigade::rules::{Field, FormationId, Level, Roster, UnitId, chain};
use crate::rules::{Mistake, refuse};

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct File {
    formation: String,
    /// The man who has the power, if not whoever leads the formation.
    leader: Option<String>,
    /// The batteries that he has power over, beside those that serve under him.
    batteries: String,
    /// The one formation that he may give them to, if not any.
    to: Option<String>,
    /// How many in one order; with `to`, how many may be on loan there.
    most: Option<u64>,
    /// Whether they must be within his radius.
    #[serde(default)]
    in_radius: bool,
    freely: Option<Freely>,
}

/// Which batteries he moves without an order or a roll.
#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Freely {
    /// Those in his hex.
    Stacked,
    /// Those under him, back to their own commands.
    Home,
    /// On the first turn, those with or beside the troops that they are given to.
    AtFirst,
    /// All of them.
    Always,
}

pub(crate) struct GunChief {
    terms: File,
    formation: FormationId,
    batteries: Vec<UnitId>,
    to: Option<FormationId>,
}

impl File {
    pub fn build(&self, roster: &Roster) -> Result<GunChief, Fault> {
        Ok(GunChief {
            terms: self.clone(),
            formation: roster.formation(&self.formation).within("formation")?,
            batteries: roster.units_named(&self.batteries).within("batteries")?,
            to: self.to.as_ref().map(|id| roster.formation(id)).transpose().within("to")?,
        })
    }
}

impl GunChief {
    /// His post and his hex, while he is on the map.
    fn whereabouts(&self, field: &Field<'_>) -> Option<(UnitId, Hex)> {
        let post = field.formation(self.formation).leader?;
        let is_he = self.terms.leader.as_ref().is_none_or(|name| name == field.name(post));
        Some((post, field[post].hex.filter(|_| is_he)?))
    }

    fn covers(&self, field: &Field<'_>, battery: UnitId) -> bool {
        self.batteries.binary_search(&battery).is_ok() || field.posting(battery) == self.formation
    }

    fn check(
        &self,
        field: &Field<'_>,
        batteries: &[UnitId],
        to: FormationId,
    ) -> Result<(), String> {
        let name = &field.formation(self.formation).name;
        let (post, hex) = self.whereabouts(field).ok_or(format!("{name} has lost that power"))?;
        if let Some(only) = self.to.filter(|only| *only != to) {
            return Err(format!(
                "{name} can give batteries only to {}",
                field.formation(only).name
            ));
        }
        let link = radius_of(field, self.formation).map(|radius| Link { to: post, hex, radius });
        for &battery in batteries {
            check_transfer(field, battery, to)?;
            let (guns, chief) = (field.name(battery), field.name(post));
            let hexes = field[battery].hexes().collect_vec();
            if !self.covers(field, battery) {
                return Err(format!("{chief} has no power over {guns}"));
            }
            if self.terms.in_radius
                && link.is_some_and(|link| !radius::within_radius(field, link, &hexes))
            {
                return Err(format!("{guns} is out of the radius of {chief}"));
            }
        }
        let on_loan = field.members(to).filter(|unit| {
            let card = field.card(*unit);
            let is_lent = card.formation != to && card.detachment_of.is_none();
            self.to.is_some() && is_lent && field[*unit].hex.is_some() && !batteries.contains(unit)
        });
        match self.terms.most.filter(|most| (on_loan.count() + batteries.len()) as u64 > *most) {
            Some(most) => Err(format!("{} handles {most} batteries at a time", field.name(post))),
            None => Ok(()),
        }
    }

    fn assigns_freely(&self, field: &Field<'_>, battery: UnitId, to: FormationId) -> bool {
        let power = self.terms.freely.zip(self.whereabouts(field));
        power.filter(|_| self.covers(field, battery)).is_some_and(|(freely, (_, hex))| match freely
        {
            Freely::Stacked => field[battery].hex == Some(hex),
            Freely::Home => {
                field.posting(battery) == self.formation && to == field.card(battery).formation
            }
            Freely::AtFirst => {
                let troops = field.members(to).filter(|unit| field.card(*unit).is_troops());
                let mut hexes = troops.flat_map(|unit| field[unit].hexes());
                field.position.time == field.battle.track.first()
                    && hexes.any(|hex| field[battery].hex.is_some_and(|own| own.distance(hex) <= 1))
            }
            Freely::Always => true,
        })
    }

    pub fn vet(
        &self,
        field: &Field<'_>,
        formation: FormationId,
        plan: &Plan,
    ) -> Option<Result<(), String>> {
        let errand = plan.errand().filter(|_| formation == self.formation);
        let Some(Task::Assign { batteries, to }) = errand else { return None };
        let named = field.battle.roster.transfer(batteries, to);
        Some(named.and_then(|(batteries, to)| self.check(field, &batteries, to)))
    }

    /// With no guns under him he has no order to keep him in place.
    pub fn roams(&self, field: &Field<'_>, unit: UnitId) -> bool {
        field.formation(self.formation).units == [unit]
            && chain::followers(field, self.formation).next().is_none()
    }

    pub fn hint(&self, field: &Field<'_>) -> Option<String> {
        let card = field.formation(self.formation);
        self.whereabouts(field).filter(|_| card.side == field.position.side)?;
        self.batteries
            .iter()
            .find(|unit| field.card(**unit).is_guns() && field[**unit].hex.is_some())?;
        let to = self.terms.to.as_deref().unwrap_or("FORMATION");
        Some(match (self.terms.freely, &self.terms.leader) {
            (Some(Freely::Always), _) => format!("assign BATTERY to {to}"),
            (_, Some(_)) => format!("initiative {} assign BATTERY to {to}", card.id),
            (_, None) => format!("order {} assign BATTERY to {to}", card.id),
        })
    }

    pub fn on_claim(&self, play: &mut Play<'_>, claim: Claim) -> Option<Result<(), Box<Mistake>>> {
        let Claim::Assign(chief, battery, to) = claim else { return None };
        let possible = chief == self.formation
            && play.field.card(battery).side == play.field.position.side
            && check_transfer(&play.field, battery, to).is_ok();
        possible.then(|| {
            play.transfer(battery, to);
            Ok(())
        })
    }
}

/// Whether some officer's power reaches a battery.
pub(crate) fn has_gun_chief(field: &Field<'_>, battery: UnitId) -> bool {
    in_force::<GunChief>(field).any(|(_, it)| it.covers(field, battery))
}

/// Whether a battery could serve in that formation, as both now stand.
fn check_transfer(field: &Field<'_>, battery: UnitId, to: FormationId) -> Result<(), String> {
    let (card, host) = (field.card(battery), field.formation(to));
    if !card.is_guns() || card.detachment_of.is_some() || field[battery].hex.is_none() {
        return Err(format!("{} is not a whole battery on the map", card.name));
    }
    let fit = field.battle.roster.may_serve(battery, to)
        && host.level < Level::Army
        && !field.is_independent(to)
        && (to == card.formation || field.headquarters_hex(to).is_some());
    if fit { Ok(()) } else { Err(format!("{} cannot serve in {}", card.name, host.name)) }
}

impl Play<'_> {
    pub(crate) fn transfer(&mut self, battery: UnitId, to: FormationId) {
        let (card, host) = (self.field.card(battery), self.field.formation(to));
        let assigned = &mut self.field.position.assigned;
        assigned.remove(&card.id);
        assigned.extend((to != card.formation).then(|| (card.id.clone(), host.id.clone())));
        self.field.reorganise();
        self.events.push(Event::Special {
            title: "Artillery".into(),
            units: vec![battery],
            what: format!("{} now serves in {}", card.name, host.name),
        });
    }

    /// A transfer that needs no order and no roll.
    pub(crate) fn assign(&mut self, battery: UnitId, to: FormationId) -> Result<(), Box<Mistake>> {
        let field = &self.field;
        let free = field.card(battery).side == field.position.side
            && in_force::<GunChief>(field).any(|(_, it)| it.assigns_freely(field, battery, to));
        let remedy =
            "write `initiative CHIEF assign BATTERY to FORMATION`, or send that as an order";
        check_transfer(field, battery, to).map_err(|why| refuse("booklet", why, "name another"))?;
        if !free {
            let cause = format!("nobody can reassign {} without an order", field.name(battery));
            return Err(refuse("booklet", cause, remedy));
        }
        self.transfer(battery, to);
        Ok(())
    }
}

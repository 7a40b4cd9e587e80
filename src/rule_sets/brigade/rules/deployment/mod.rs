//! 1.4: the variants that a side chooses, and its changes to its default deployment.

mod set_up;

pub use set_up::force_of;
pub(crate) use set_up::{misplaced, places};

use super::turn::{Action, Event, March, Play};
use super::{Form, Unit, UnitId};
use crate::collect::CollectVec;
use crate::fraction::Mp;
use crate::rules::{Mistake, refuse};

impl Play<'_> {
    pub(super) fn choose_variant(&mut self, name: &str) -> Result<(), Box<Mistake>> {
        let field = &self.field;
        let position = &field.position;
        let offered = field.battle.variants.iter().filter(|(name, variant)| {
            let mut rivals = variant.excludes.iter().chain([*name]);
            variant.side == position.side && !rivals.any(|rival| position.variants.contains(rival))
        });
        let offered = offered.map(|(name, _)| name.as_str()).collect_vec();
        if position.resumes.is_some() || !self.moved.is_empty() {
            let remedy = "choose variants in a new game's deployment, before any unit is placed";
            return Err(refuse("variant", "it is too late to choose a variant", remedy));
        }
        if !offered.contains(&name) {
            let remedy = match offered.is_empty() {
                true => "your side has none left to choose".to_owned(),
                false => format!("you may choose {}", offered.join(", ")),
            };
            return Err(refuse(
                "variant",
                format!("`{name}` is not a variant open to you"),
                remedy,
            ));
        }
        set_up::take_variant(&mut self.field, name);
        self.events.push(Event::VariantChosen(name.to_owned()));
        Ok(())
    }

    /// One line of a deployment. The result is judged when all have run.
    pub(super) fn deploy(&mut self, march: &March) -> Result<(), Box<Mistake>> {
        let checkpoint = self.checkpoint();
        let outcome = march.units.iter().try_for_each(|unit| self.deploy_unit(*unit, march));
        if outcome.is_err() {
            self.roll_back(checkpoint);
            return outcome;
        }
        for &unit in &march.units {
            let Unit { hex, form, facing, extension, .. } = self.field[unit].clone();
            let (units, path) = (vec![unit], hex.into_iter().collect_vec());
            self.events.push(Event::Moved {
                units,
                from: None,
                path,
                spent: Mp::default(),
                form,
                facing,
                extension,
            });
            self.moved.insert(unit);
        }
        Ok(())
    }

    fn deploy_unit(&mut self, unit: UnitId, march: &March) -> Result<(), Box<Mistake>> {
        let (field, card) = (&self.field, self.field.card(unit));
        let name = field.name(unit).to_owned();
        if field.position.resumes.is_some() {
            return Err(refuse(
                "1.4",
                "this game continues another, so its units are in place",
                "leave the line out",
            ));
        }
        if card.side != field.position.side
            || field[unit].hex.is_none()
            || self.moved.contains(&unit)
        {
            let cause = format!("{name} is not one of yours that is still to be set up");
            return Err(refuse(
                "1.4",
                cause,
                "give each of your units on the map one line at most",
            ));
        }
        let fixed = set_up::force_of(field, unit).and_then(|force| force.form);
        let forms = Form::of(card.kind).map_or(Vec::new(), Vec::from);
        let fixed = fixed.filter(|form| forms.contains(form));
        for action in march.actions.iter().filter(|action| {
            card.kind.fights() || matches!(action, Action::Place(_)) || march.units.len() == 1
        }) {
            match action {
                Action::Place(hex) if march.condition.is_none() => self.field.put(unit, *hex),
                Action::Form(form)
                    if forms.contains(form) && fixed.is_none_or(|fixed| fixed == *form) =>
                {
                    self.field.change(unit, |unit| unit.form = Some(*form));
                }
                Action::Face(direction) if card.kind.fights() => {
                    self.field.change(unit, |unit| unit.facing = Some(*direction));
                }
                Action::Extend(wings) if card.is_troops() && wings.len() <= 2 => {
                    self.field.change(unit, |unit| unit.extend(wings));
                }
                _ => {
                    let remedy = "a deployment places a unit, forms it unless the scenario does, \
                                  faces it and extends it";
                    return Err(refuse(
                        "1.4",
                        format!("{name} cannot do that at deployment"),
                        remedy,
                    ));
                }
            }
        }
        Ok(())
    }
}

//! Rule 9.2: an army that is caught unready by the battle's first player-turn.

use serde::Deserialize;

use crate::collect::CollectVec;
use crate::fault::{Fault, Within, require};
use crate::rule_sets::fire_and_fury::rules::tables::{GunHarm, Row, Rows};
use crate::rule_sets::fire_and_fury::rules::turn::{Event, Play, Test};
use crate::rule_sets::fire_and_fury::rules::{Arm, Field, Roster, Status, charge, fire, leaders};
use crate::rules::{Modifiers, UnitId};
use crate::sorted::SortedMap;

/// How a brigade meets a surprise attack.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Alarm {
    /// As it would any other.
    Ready,
    /// With half its fire.
    Hasty,
    /// Disordered, with no fire, and with no good from leader, ground or support.
    Surprised,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct SurpriseRow {
    from: Option<i8>,
    name: String,
    alarm: Alarm,
}

impl Row for SurpriseRow {
    fn from(&self) -> Option<i8> {
        self.from
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct File {
    brigades: SortedMap<String, i8>,
    results: Rows<SurpriseRow>,
}

pub(super) struct Surprise {
    /// Who rolls, and what each adds.
    brigades: SortedMap<UnitId, i8>,
    results: Rows<SurpriseRow>,
}

impl File {
    pub fn build(self, roster: &Roster) -> Result<Surprise, Fault> {
        let brigade = |id: &str| {
            let unit = roster.unit(id)?;
            require(roster[unit].arm.is_brigade(), || "name a brigade".into()).map(|()| unit)
        };
        let brigades = self.brigades.iter().map(|(id, adds)| Ok((brigade(id).within(id)?, *adds)));
        let brigades = brigades.collect::<Result<_, Fault>>().within("brigades")?;
        Ok(Surprise { brigades, results: self.results })
    }
}

impl Surprise {
    pub fn title(&self, roster: &Roster) -> String {
        let names = self.brigades.keys().map(|unit| &roster[*unit].name[..]).collect_vec();
        format!("The first attack may surprise {}", names.join(", "))
    }
}

/// Whether this player-turn's attacks may take the enemy by surprise.
pub(crate) fn may_surprise(field: &Field<'_>) -> bool {
    surprise(field).is_some()
}

/// The rule, in the player-turn to which it applies.
fn surprise<'a>(field: &Field<'a>) -> Option<&'a Surprise> {
    let battle = field.battle;
    let first = (field.position.time, field.position.side)
        == (battle.track.first(), battle.track.first_player());
    battle.special.surprise.as_ref().filter(|_| first)
}

impl Play<'_> {
    /// Whether a brigade is charged, or the mover can fire on it.
    fn is_under_attack(&self, unit: UnitId) -> bool {
        let (field, mover) = (&self.field, self.field.position.side);
        let mut firers = field.army(mover).flat_map(|enemy| fire::firers(field, enemy));
        field.card(unit).side != mover
            && (!self.foes(unit).is_empty()
                || firers.any(|firer| fire::shot(field, firer, unit).is_some()))
    }

    /// After the moves, each brigade under attack rolls for itself and the guns in its line.
    pub(crate) fn roll_surprise(&mut self) {
        let Some(rule) = surprise(&self.field) else { return };
        for (&unit, &adds) in &rule.brigades {
            if !self.is_under_attack(unit) {
                continue;
            }
            let die = self.die("surprise", unit);
            let mut modifiers = Modifiers::default();
            modifiers.add("watchful", adds);
            let row = rule.results.at(die.face as i32 + modifiers.total());
            let effects = self.effects(|play| {
                for part in charge::defenders(&play.field, unit) {
                    play.rouse(part);
                    play.field.so_far.alarms.insert(part, row.alarm);
                    match row.alarm {
                        Alarm::Surprised if part == unit => play.disorder(unit),
                        Alarm::Surprised => play.harm_guns(part, GunHarm::Silenced),
                        Alarm::Ready | Alarm::Hasty => {}
                    }
                }
            });
            let result = row.name.clone();
            self.events.push(Event::Surprise(Test { unit, die, modifiers, result, effects }));
        }
    }

    /// In its own first player-turn the army moves only what was attacked, and those units'
    /// leaders.
    pub(crate) fn leave_unaware(&mut self) {
        let field = &mut self.field;
        if !may_surprise(field) {
            return;
        }
        for unit in field.army(field.position.side.opponent()) {
            let attacked = &field.so_far.attacked;
            let aware = match field.card(unit).arm {
                Arm::Leader => attacked.iter().any(|other| leaders::commands(field, unit, *other)),
                _ => attacked.contains(&unit),
            };
            field.unit_mut(unit).unaware = !aware && field[unit].status == Status::Present;
        }
    }
}

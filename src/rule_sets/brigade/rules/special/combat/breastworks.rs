//! Breastworks that troops throw up in woods and among rocks, once a leader has thought of it.
//!
//! The flag `RULE/FORMATION` lets a formation dig. The hexes noted under the rule are those where
//! the work has been disturbed since their holder's last player-turn.

use serde::Deserialize;

use crate::arrange::Arrange;
use crate::collect::CollectVec;
use crate::fault::{Fault, Within};
use crate::hexmap::{Board, Direction, FeatureKind, Hex, Terrain};
use crate::rule_sets::brigade::rules::command::{Ledger, Plan, Task};
use crate::rule_sets::brigade::rules::special::{SpecialRule, in_force};
use crate::rule_sets::brigade::rules::turn::{Claim, Event, Play};
use crate::rule_sets::brigade::rules::{Breastwork, Field, FormationId, Position, State, UnitId};
use crate::rules::{Mistake, refuse};
use crate::side::Side;

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Breastworks {
    /// How long the work takes.
    minutes: u16,
    /// How often in a game the leader of one formation may roll for it.
    tries: u8,
}

/// Breastworks that stand at the start.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct File {
    /// Each hex with the middle one of its three sides.
    facing: String,
}

pub(crate) struct StandingBreastworks(Vec<(Hex, Direction)>);

impl File {
    pub fn build(&self, board: &Board) -> Result<StandingBreastworks, Fault> {
        board.parse_sides(&self.facing).within("facing").map(StandingBreastworks)
    }
}

impl StandingBreastworks {
    pub fn prepare(&self, position: &mut Position) {
        let built = self.0.iter().map(|(hex, facing)| (*hex, Breastwork::Built(*facing)));
        position.breastworks.extend(built);
    }
}

/// The hexsides of a hex that finished breastworks cover.
pub(crate) fn breastwork_sides(
    field: &Field<'_>,
    hex: Hex,
) -> impl Iterator<Item = Direction> + use<> {
    let facing = match field.position.breastworks.get(&hex) {
        Some(Breastwork::Built(facing)) => Some(*facing),
        _ => None,
    };
    facing.into_iter().flat_map(Direction::front)
}

fn can_be_dug(field: &Field<'_>, hex: Hex) -> bool {
    breastwork_sides(field, hex).next().is_none()
        && field.battle.board.cell(hex).is_some_and(|cell| {
            matches!(cell.terrain, Terrain::Woods | Terrain::RoughWoods)
                || cell.has(FeatureKind::RockyGround)
                || cell.has(FeatureKind::Boulders)
        })
}

/// How often in a game a leader may roll to entrench, where that is played.
fn entrenching_tries(field: &Field<'_>) -> Option<u8> {
    in_force::<Breastworks>(field).next().map(|(_, it)| it.tries)
}

fn permit(rule: &SpecialRule, field: &Field<'_>, formation: FormationId) -> String {
    format!("{}/{}", rule.id, field.formation(formation).id)
}

/// The units on the map that have leave to dig, and stand where they can.
fn diggers(rule: &SpecialRule, field: &Field<'_>) -> Vec<(UnitId, Hex)> {
    let mut permits = field.position.flags.iter().filter_map(|flag| {
        field.battle.roster.formation(flag.strip_prefix(&rule.id)?.strip_prefix('/')?).ok()
    });
    let units = permits.by_ref().flat_map(|formation| field.members(formation));
    let units = units.filter(|unit| field.card(*unit).kind.fights());
    let stands = units.flat_map(|unit| field[unit].hexes().map(move |hex| (unit, hex)));
    stands.filter(|(_, hex)| can_be_dug(field, *hex)).collect_vec()
}

/// The units that an event keeps from their spades.
fn distracted(event: &Event) -> Vec<UnitId> {
    match event {
        Event::Moved { units, path, .. } if !path.is_empty() => units.clone(),
        Event::Fire(fire) => fire.volley.shots.iter().map(|shot| shot.firer.unit).collect_vec(),
        Event::Retreated { unit, .. } | Event::Recovery { unit, .. } => vec![*unit],
        Event::Rallied { unit, from, .. } if *from > State::Shaken => vec![*unit],
        _ => Vec::new(),
    }
}

impl Breastworks {
    pub fn vet(&self, plan: &Plan) -> Option<Result<(), String>> {
        (plan.errand() == Some(&Task::Entrench)).then_some(Ok(()))
    }

    pub fn on_claim(
        &self,
        rule: &SpecialRule,
        play: &mut Play<'_>,
        claim: Claim,
    ) -> Option<Result<(), Box<Mistake>>> {
        let Claim::Entrench(formation) = claim else { return None };
        let (card, flag) = (play.field.formation(formation), permit(rule, &play.field, formation));
        play.field.position.flags.insert(flag);
        play.announce(rule, card.leader.as_slice(), format!("{} may entrench", card.name));
        Some(Ok(()))
    }

    pub fn on_end_of_turn(&self, rule: &SpecialRule, play: &mut Play<'_>, side: Side) {
        let (field, now) = (&play.field, play.field.position.time);
        let busy =
            play.events.iter().flat_map(Event::with_parts).flat_map(distracted).collect_vec();
        let mut diggers = diggers(rule, field);
        let mut disturbed = field.position.noted.get(&rule.id).cloned().unwrap_or_default();
        let idle = |unit: UnitId| !busy.contains(&unit) && field[unit].state <= State::Shaken;
        disturbed.extend(diggers.iter().filter(|(unit, _)| !idle(*unit)).map(|(_, hex)| *hex));
        diggers.retain(|(unit, hex)| field.card(*unit).side == side && !disturbed.contains(hex));
        diggers.arrange_by(|(unit, hex)| (*hex, *unit));
        diggers.dedup_by_key(|(_, hex)| *hex);
        disturbed.retain(|hex| field.holder(*hex) == Some(side.opponent()));
        let worked = field.battle.track.after(now).map_or(0, |next| next.since(now));

        let noted = &mut play.field.position.noted;
        noted.remove(&rule.id);
        noted.extend((!disturbed.is_empty()).then(|| (rule.id.clone(), disturbed)));
        for (unit, hex) in diggers {
            let minutes = match play.field.position.breastworks.get(&hex) {
                Some(Breastwork::Begun(minutes)) => minutes.saturating_add(worked),
                _ => worked,
            };
            let done = play.field[unit].facing.filter(|_| minutes >= self.minutes);
            let work = done.map_or(Breastwork::Begun(minutes), Breastwork::Built);
            play.field.position.breastworks.insert(hex, work);
            if let Some(facing) = done {
                let what = format!("finished in {}, facing {facing}", play.field.label(hex));
                play.announce(rule, &[unit], what);
            }
        }
    }
}

impl Ledger {
    /// Counts a try at entrenching against those that a formation's leader has.
    pub(crate) fn try_entrenching(
        &mut self,
        field: &Field<'_>,
        formation: FormationId,
    ) -> Result<(), Box<Mistake>> {
        let Some(most) = entrenching_tries(field) else { return Ok(()) };
        let book = self.book_mut(field, formation);
        if book.entrenchings >= most {
            let name = &field.formation(formation).name;
            let cause = format!("the leader of {name} has had his {most} tries at entrenching");
            return Err(refuse("booklet", cause, "let a leader above or below him try"));
        }
        book.entrenchings += 1;
        Ok(())
    }
}

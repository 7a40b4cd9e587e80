//! Until an army's commander comes, its senior leader on the field stands in for him.

use serde::Deserialize;

use crate::collect::CollectVec;
use crate::fault::{Fault, Within};
use crate::hexmap::{Board, Hex};
use crate::rule_sets::brigade::rules::special::SpecialRule;
use crate::rule_sets::brigade::rules::turn::Play;
use crate::rule_sets::brigade::rules::{
    Field, FormationId, Level, Roster, Status, UnitId, leaders,
};
use crate::side::Side;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct File {
    army: String,
    /// A unit that arrives together with the commander.
    until: String,
    /// The men who act without a headquarters.
    #[serde(default)]
    in_the_saddle: Vec<String>,
    envoy: Option<Envoy>,
}

/// A leader who is sent ahead to take over, some time after a certain stand-in has fallen.
#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
struct Envoy {
    leader: String,
    if_fallen: String,
    minutes: u16,
    entry: String,
    /// The only men whom he does not displace.
    #[serde(default)]
    yields_to: Vec<String>,
}

pub(crate) struct ActingCommander {
    army: FormationId,
    post: UnitId,
    until: UnitId,
    in_the_saddle: Vec<String>,
    envoy: Option<(Envoy, Vec<Hex>)>,
}

impl File {
    pub fn build(&self, board: &Board, roster: &Roster) -> Result<ActingCommander, Fault> {
        let army = roster.formation(&self.army).within("army")?;
        let post = roster[army].leader.filter(|_| roster[army].level == Level::Army);
        let entering = |envoy: &Envoy| {
            board.parse_entries(&envoy.entry).within("entry").map(|hexes| (envoy.clone(), hexes))
        };
        Ok(ActingCommander {
            army,
            post: post.ok_or_else(|| "name an army".to_owned()).within("army")?,
            until: roster.unit(&self.until).within("until")?,
            in_the_saddle: self.in_the_saddle.clone(),
            envoy: self.envoy.as_ref().map(entering).transpose().within("envoy")?,
        })
    }
}

impl Play<'_> {
    /// Takes a counter off the map, to come on again at one of these hexes.
    fn bring_to_edge(&mut self, unit: UnitId, entries: &[Hex]) {
        self.field.change(unit, |unit| {
            unit.remove();
            (unit.status, unit.entries) = (Status::Ready, entries.to_vec());
        });
    }
}

impl ActingCommander {
    fn is_filled(&self, field: &Field<'_>) -> bool {
        matches!(field[self.post].status, Status::Present | Status::Ready)
    }

    /// The leader in a junior post takes the army, and leaves that post to the next in line.
    fn promote(&self, rule: &SpecialRule, play: &mut Play<'_>, from: UnitId) {
        let officer = leaders::officer(&play.field, from);
        let what = format!("{} takes command of the field", officer.name);
        play.announce(rule, &[], what);
        if self.is_filled(&play.field) {
            play.step_down(self.post, leaders::officer(&play.field, self.post));
        }
        play.field.change(self.post, |post| post.officer = Some(officer));
        play.fill_post(from);
    }

    fn relieve(&self, rule: &SpecialRule, play: &mut Play<'_>) {
        play.field.position.flags.insert(rule.id.clone());
        play.step_down(self.post, leaders::officer(&play.field, self.post));
        let (field, escort) = (&play.field, &play.field[self.until]);
        let entries = escort.entries.iter().copied().chain(escort.hex).collect_vec();
        let officer = leaders::first_holder(field, self.post);
        for unit in field.formation(self.army).hq.into_iter().chain([self.post]) {
            play.bring_to_edge(unit, &entries);
        }
        play.install(self.post, officer);
        let what = format!("{} has come, and takes command", play.field.name(self.post));
        play.announce(rule, &[], what);
    }

    fn send_envoy(&self, rule: &SpecialRule, play: &mut Play<'_>) {
        let Some((envoy, entries)) = &self.envoy else { return };
        let (field, position) = (&play.field, &play.field.position);
        let sent = format!("{}/envoy", rule.id);
        let fell = position.came.get(&rule.id).filter(|_| !position.flags.contains(&sent));
        if fell.is_none_or(|time| position.time < time.plus(envoy.minutes)) {
            return;
        }
        let needed = !envoy.yields_to.iter().any(|name| name == field.name(self.post));
        let own = leaders::own_post(field, &envoy.leader, self.post);
        let away = own.filter(|own| matches!(field[*own].status, Status::Due | Status::Absent));
        play.field.position.flags.insert(sent);
        if let Some(own) = away.filter(|_| needed) {
            self.promote(rule, play, own);
            play.bring_to_edge(self.post, entries);
        }
    }

    fn appoint_senior(&self, rule: &SpecialRule, play: &mut Play<'_>) {
        let field = &play.field;
        let holder = Some(field.name(self.post)).filter(|_| self.is_filled(field));
        let envoy = self.envoy.as_ref().filter(|(envoy, _)| holder == Some(&envoy.leader));
        let prevails = |senior: &UnitId| {
            envoy.is_none_or(|(envoy, _)| envoy.yields_to.iter().any(|n| n == field.name(*senior)))
        };
        let list = &field.formation(self.army).succession;
        let rank = list.iter().position(|name| Some(&name[..]) == holder).unwrap_or(list.len());
        let senior = leaders::heir(field, self.post, &list[..rank]).filter(prevails);
        if let Some((senior, hex)) = senior.and_then(|senior| Some((senior, field[senior].hex?))) {
            self.promote(rule, play, senior);
            play.field.put(self.post, hex);
        }
        let field = &play.field;
        let hq = field.formation(self.army).hq.filter(|hq| field[*hq].hex.is_none());
        let seated = !self.in_the_saddle.iter().any(|name| name == field.name(self.post));
        if let Some((hq, hex)) = hq.filter(|_| seated).zip(field[self.post].hex) {
            play.field.put(hq, hex);
        }
    }

    pub fn on_start_of_turn(&self, rule: &SpecialRule, play: &mut Play<'_>, side: Side) {
        let field = &play.field;
        if side != field.formation(self.army).side || field.position.flags.contains(&rule.id) {
            return;
        }
        if matches!(field[self.until].status, Status::Ready | Status::Present) {
            return self.relieve(rule, play);
        }
        self.appoint_senior(rule, play);
        self.send_envoy(rule, play);
    }

    pub fn on_end_of_turn(&self, rule: &SpecialRule, play: &mut Play<'_>) {
        let position = &mut play.field.position;
        let fallen = &position[self.post].fallen;
        if self.envoy.as_ref().is_some_and(|(envoy, _)| fallen.contains(&envoy.if_fallen)) {
            position.came.entry(rule.id.clone()).or_insert(position.time);
        }
    }
}

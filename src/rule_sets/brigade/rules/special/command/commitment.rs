//! An army whose corps sit still until their commander's order commits them, at a price in points.
//!
//! The orders and the stoppage rolls are secret, so each change of stance is a claim.

use serde::Deserialize;

use crate::fault::{Fault, Within, each, require};
use crate::fraction::Mp;
use crate::hexmap::{Board, Hex};
use crate::rule_sets::brigade::rules::command::{self, Change, Stance};
use crate::rule_sets::brigade::rules::radius::Link;
use crate::rule_sets::brigade::rules::special::{SpecialRule, in_force};
use crate::rule_sets::brigade::rules::turn::{Claim, Event, Play};
use crate::rule_sets::brigade::rules::{Field, FormationId, Level, Position, Roster, UnitId};
use crate::rules::{Mistake, refuse};
use crate::side::Side;
use crate::sorted::{SortedMap, SortedSet};

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct File {
    /// The word for the points.
    name: String,
    /// For each corps, the points for its first commitment and for each later one.
    costs: SortedMap<String, (u8, u8)>,
    #[serde(default)]
    per_order: u8,
    /// For each committed corps but one, every turn.
    #[serde(default)]
    per_extra_corps: u8,
    #[serde(default)]
    points: u16,
    /// The stances at the start, where they are not `uncommitted`.
    #[serde(default)]
    stances: SortedMap<String, Stance>,
    /// Those that were committed before the start, and are no longer.
    #[serde(default)]
    spent: Vec<String>,
    /// The radii within a corps that is not committed.
    radius: SortedMap<Level, Mp>,
    /// How far from the enemy the headquarters goes after a stoppage.
    withdrawal: u32,
    /// The creek that such a corps may not cross before its headquarters, and a hex on this side.
    creek: Option<(String, String)>,
    /// Whether those who are across it already are out of radius, and so must come back.
    #[serde(default)]
    recalls: bool,
    /// The leaders whom an order commits only in part.
    #[serde(default)]
    slow: Vec<String>,
}

pub(crate) struct Commitment {
    terms: File,
    army: FormationId,
    costs: SortedMap<FormationId, (u8, u8)>,
    stances: Vec<(FormationId, Stance)>,
    spent: Vec<FormationId>,
    home_bank: SortedSet<Hex>,
}

impl File {
    pub fn build(&self, board: &Board, roster: &Roster) -> Result<Commitment, Fault> {
        let costs = self.costs.iter().map(|(id, cost)| Ok((roster.formation(id)?, *cost)));
        let costs: SortedMap<_, _> = costs.collect::<Result<_, String>>().within("costs")?;
        let army = costs.keys().next().map(|first| roster[*first].army);
        let army = army.filter(|army| costs.keys().all(|part| roster[*part].parent == Some(*army)));
        let army = army.ok_or_else(|| "list formations directly under one army".to_owned());
        let listed = |id: &String| {
            require(self.costs.contains_key(id), || format!("`{id}` is not among the `costs`"))?;
            Ok(roster.formation(id)?)
        };
        let stances = self.stances.iter().map(|(id, stance)| Ok((listed(id)?, *stance)));
        let bank = self.creek.as_ref().map(|(creek, hex)| board.bank(creek, board.parse(hex)?));
        Ok(Commitment {
            army: army.within("costs")?,
            stances: stances.collect::<Result<_, Fault>>().within("stances")?,
            spent: each("spent", &self.spent, listed)?,
            home_bank: bank.transpose().within("creek")?.unwrap_or_default(),
            terms: self.clone(),
            costs,
        })
    }
}

fn tell(play: &mut Play<'_>, formation: FormationId, what: String) {
    play.events.push(Event::Commitment { formation, what, die: None });
}

/// Whether a leader sits at the headquarters of a corps that is only partly committed.
fn sits_out(field: &Field<'_>, leader: UnitId) -> bool {
    let corps = field.card(leader).formation;
    field.position[corps].stance == Stance::Partial && field.formation(corps).leader == Some(leader)
}

impl Commitment {
    /// The corps that a formation is, or is part of, with its stance.
    fn corps_over(&self, field: &Field<'_>, part: FormationId) -> Option<(FormationId, Stance)> {
        let corps = field.upwards(part).find(|above| self.costs.contains_key(above))?;
        Some((corps, field.position[corps].stance))
    }

    fn charge(
        &self,
        rule: &SpecialRule,
        play: &mut Play<'_>,
        payer: FormationId,
        points: u32,
        reason: String,
    ) {
        let tally = play.field.position.tallies.entry(rule.id.clone()).or_default();
        *tally = tally.saturating_add(points);
        let what = match points {
            0 => reason,
            _ => format!("{reason}: {} +{points}, now {tally}", self.terms.name),
        };
        tell(play, payer, what);
    }

    fn commit(&self, rule: &SpecialRule, play: &mut Play<'_>, corps: FormationId, paid: bool) {
        let (first, again) = self.costs.get(&corps).copied().unwrap_or_default();
        let (name, time) = (&play.field.formation(corps).name, play.field.position.time);
        let state = &mut play.field.position.formations[corps.0];
        let cost = if state.was_committed { again } else { first };
        (state.stance, state.was_committed) = (Stance::Committed, true);
        state.since = (!paid).then_some(time);
        self.charge(
            rule,
            play,
            corps,
            if paid { 0 } else { cost.into() },
            format!("{name} is committed"),
        );
    }

    /// An order is accepted. A slow leader goes to his headquarters and sits there.
    fn rouse(&self, rule: &SpecialRule, play: &mut Play<'_>, corps: FormationId, paid: bool) {
        let (field, card) = (&play.field, play.field.formation(corps));
        let slow = |leader: &UnitId| self.terms.slow.iter().any(|name| name == field.name(*leader));
        let Some(leader) = card.leader.filter(slow) else {
            return self.commit(rule, play, corps, paid);
        };
        if let Some(hex) = field.headquarters_hex(corps).filter(|_| field[leader].hex.is_some()) {
            play.field.put(leader, hex);
        }
        let position = &mut play.field.position;
        let state = &mut position.formations[corps.0];
        (state.stance, state.since, state.prepaid) = (Stance::Partial, Some(position.time), paid);
        tell(play, corps, format!("{} is partly committed", card.name));
    }

    /// A headquarters that is far enough from the enemy, or can get no further, stays where it is.
    fn end_withdrawal(&self, play: &mut Play<'_>, corps: FormationId) {
        let field = &play.field;
        let far =
            |hex| field.enemy_distance(field.formation(corps).side, hex) >= self.terms.withdrawal;
        let done = || {
            field.headquarters_hex(corps).is_none_or(far)
                || command::step_back(field, corps).is_none()
        };
        if field.position[corps].stance == Stance::Withdrawing && done() {
            play.field.position.formations[corps.0].stance = Stance::Uncommitted;
        }
    }

    /// Makes a claim, if it is possible; only the ledger can show that it is true.
    fn take_claim(&self, rule: &SpecialRule, play: &mut Play<'_>, claim: Claim) -> bool {
        let (field, formation) = (&play.field, claim.formation());
        let (name, stance) = (&field.formation(formation).name, field.position[formation].stance);
        let opening = field.position.time == field.battle.track.first();
        let change = match claim {
            Claim::OrderSent(army) if army == self.army && self.terms.per_order > 0 => {
                self.charge(
                    rule,
                    play,
                    army,
                    self.terms.per_order.into(),
                    "an order went out".into(),
                );
                return true;
            }
            Claim::Stance(_, change) if self.costs.contains_key(&formation) => change,
            _ => return false,
        };
        match (change, stance.is_roused()) {
            (Change::Commit, false) => self.rouse(rule, play, formation, false),
            (Change::OpenCommitted, false) if opening => self.rouse(rule, play, formation, true),
            (Change::OpenUncommitted, true) if opening => {
                let state = &mut play.field.position.formations[formation.0];
                (state.stance, state.was_committed) = (Stance::Uncommitted, false);
                tell(play, formation, format!("{name} begins uncommitted"));
            }
            (Change::StandDown, _) if matches!(stance, Stance::Committed | Stance::Marching) => {
                let stopped = stance == Stance::Committed;
                play.field.position.formations[formation.0].stance =
                    if stopped { Stance::Withdrawing } else { Stance::Uncommitted };
                self.end_withdrawal(play, formation);
                let what = if stopped { "is no longer committed" } else { "has ended its march" };
                tell(play, formation, format!("{name} {what}"));
            }
            _ => return false,
        }
        true
    }

    pub fn prepare(&self, rule: &SpecialRule, position: &mut Position) {
        position.tallies.insert(rule.id.clone(), self.terms.points.into());
        for (corps, stance) in &self.stances {
            let state = &mut position.formations[corps.0];
            (state.stance, state.was_committed) = (*stance, *stance == Stance::Committed);
            state.since = (*stance == Stance::Partial).then_some(position.time);
        }
        self.spent.iter().for_each(|corps| position.formations[corps.0].was_committed = true);
    }

    /// Whether a corps must keep to its own side of the creek, and only the first hex is on it.
    fn parts(&self, field: &Field<'_>, corps: FormationId, near: Hex, far: Hex) -> bool {
        let at_home = |hex: Hex| self.home_bank.contains(&hex);
        matches!(field.position[corps].stance, Stance::Uncommitted | Stance::Withdrawing)
            && field.headquarters_hex(corps).is_some_and(at_home)
            && at_home(near)
            && !at_home(far)
    }

    pub fn bar(&self, field: &Field<'_>, unit: UnitId, to: Hex) -> Option<String> {
        let (corps, stance) = self.corps_over(field, field.card(unit).formation)?;
        let name = &field.formation(corps).name;
        let is_hq = field.headquarters(corps) == Some(unit);
        match stance {
            Stance::Partial if is_hq || sits_out(field, unit) => {
                Some(format!("{name} is only partly committed"))
            }
            Stance::Uncommitted if is_hq => Some(format!("{name} is not committed")),
            _ if field[unit].hex.is_some_and(|from| self.parts(field, corps, from, to)) => {
                Some(format!("{name} is not committed, so it keeps to this side of the creek"))
            }
            _ => None,
        }
    }

    pub fn radius(&self, field: &Field<'_>, formation: FormationId) -> Option<Mp> {
        let (_, stance) = self.corps_over(field, formation)?;
        let tight = matches!(stance, Stance::Uncommitted | Stance::Withdrawing);
        self.terms.radius.get(&field.formation(formation).level).copied().filter(|_| tight)
    }

    pub fn bans_order(
        &self,
        field: &Field<'_>,
        formation: FormationId,
        own: bool,
    ) -> Option<String> {
        let (corps, stance) = self.corps_over(field, formation)?;
        let name = &field.formation(corps).name;
        if own {
            (stance != Stance::Committed).then(|| format!("{name} is not fully committed"))
        } else {
            (formation != corps && !stance.is_roused())
                .then(|| format!("{name} is not committed, so its divisions take no goals"))
        }
    }

    pub fn waives_stoppage(&self, field: &Field<'_>, formation: FormationId) -> bool {
        self.corps_over(field, formation).is_some_and(|(_, stance)| stance == Stance::Partial)
    }

    pub fn on_claim(
        &self,
        rule: &SpecialRule,
        play: &mut Play<'_>,
        claim: Claim,
    ) -> Option<Result<(), Box<Mistake>>> {
        let formation = claim.formation();
        (formation == self.army || self.costs.contains_key(&formation)).then(|| {
            let cause =
                format!("that cannot be claimed of {}", play.field.formation(formation).name);
            let remedy = "let `adjutant sign` write the claims";
            self.take_claim(rule, play, claim)
                .then_some(())
                .ok_or_else(|| refuse("R4", cause, remedy))
        })
    }

    pub fn on_start_of_turn(&self, rule: &SpecialRule, play: &mut Play<'_>, side: Side) {
        for &corps in self.costs.keys() {
            let (field, card) = (&play.field, play.field.formation(corps));
            let (state, track) = (field.position[corps].clone(), &field.battle.track);
            let number = |time: Option<_>| time.and_then(|time| track.number(time)).unwrap_or(0);
            let turns = number(Some(field.position.time)).saturating_sub(number(state.since));
            if card.side != side || state.stance != Stance::Partial || turns == 0 {
                continue;
            }
            let die = play.dice.roll(6, format!("commitment {}", card.id));
            let what = format!("{} is fully committed on {turns} or less", card.name);
            play.events.push(Event::Commitment { formation: corps, what, die: Some(die) });
            if die.face as usize <= turns {
                play.field.position.formations[corps.0].prepaid = false;
                self.commit(rule, play, corps, state.prepaid);
            }
        }
    }

    pub fn on_end_of_turn(&self, rule: &SpecialRule, play: &mut Play<'_>, side: Side) {
        if play.field.formation(self.army).side != side {
            return;
        }
        self.costs.keys().for_each(|corps| self.end_withdrawal(play, *corps));
        // They are counted after the stoppage checks, and so before this turn's commitments.
        let position = &play.field.position;
        let states = self.costs.keys().map(|corps| &position[*corps]);
        let committed = states
            .filter(|state| state.stance == Stance::Committed && state.since != Some(position.time))
            .count() as u32;
        let points = committed.saturating_sub(1) * u32::from(self.terms.per_extra_corps);
        if points > 0 {
            self.charge(rule, play, self.army, points, format!("{committed} corps are committed"));
        }
    }
}

/// Whether a formation has a stance.
pub(crate) fn needs_commitment(field: &Field<'_>, formation: FormationId) -> bool {
    in_force::<Commitment>(field).any(|(_, it)| it.costs.contains_key(&formation))
}

/// Whether each order of an army's commander costs points, and so must be claimed.
pub(crate) fn counts_orders(field: &Field<'_>, army: FormationId) -> bool {
    in_force::<Commitment>(field).any(|(_, it)| it.army == army && it.terms.per_order > 0)
}

/// The points that a corps' acceptance of an order would cost at once, and then in every turn.
pub(crate) fn price_of_order(field: &Field<'_>, corps: FormationId) -> (u32, u32) {
    let price = |(_, it): (_, &Commitment)| {
        let ((first, again), state) = (*it.costs.get(&corps)?, &field.position[corps]);
        let other = |other: &FormationId| field.position[*other].stance == Stance::Committed;
        let upkeep = if it.costs.keys().any(other) { it.terms.per_extra_corps } else { 0 };
        let (once, upkeep) = match state.stance.is_roused() {
            true => (0, 0),
            false => (if state.was_committed { again } else { first }, upkeep),
        };
        Some((u32::from(once) + u32::from(it.terms.per_order), upkeep.into()))
    };
    in_force::<Commitment>(field).find_map(price).unwrap_or_default()
}

/// Whether a link stops at the creek, short of that hex, since its corps is not committed.
pub(crate) fn radius_stops_short(field: &Field<'_>, link: Link, hex: Hex) -> bool {
    in_force::<Commitment>(field).filter(|(_, it)| it.terms.recalls).any(|(_, it)| {
        let corps = it.corps_over(field, field.card(link.to).formation);
        corps.is_some_and(|(corps, _)| it.parts(field, corps, link.hex, hex))
    })
}

/// Whether a leader takes no part in what befalls his hex.
pub(crate) fn is_sidelined(field: &Field<'_>, leader: UnitId) -> bool {
    sits_out(field, leader) && in_force::<Commitment>(field).next().is_some()
}

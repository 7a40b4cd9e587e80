//! An army may secretly give up its base. Some hours later its trains take to the roads, and must
//! be brought off the map. `march` has their roads, and `hidden_trains` their life in the ledger.

use std::cmp::Reverse;

use serde::Deserialize;

use super::hidden_trains;
use super::march::fills;
use crate::collect::CollectVec;
use crate::fault::{Fault, Within, require};
use crate::fraction::Mp;
use crate::hexmap::{Board, Direction, Hex};
use crate::limits;
use crate::rule_sets::brigade::rules::command::{HiddenTrain, Ledger, Secret};
use crate::rule_sets::brigade::rules::special::{Choice, SpecialRule};
use crate::rule_sets::brigade::rules::turn::{Claim, Play};
use crate::rule_sets::brigade::rules::{
    Field, Form, FormationId, Phase, Roster, State, Status, UnitId, movement,
};
use crate::rules::{Mistake, refuse};
use crate::side::Side;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct File {
    army: String,
    guard: Option<String>,
    hours: u8,
    depot: String,
    exits: String,
    allowance: Mp,
    /// What a train pays more for a bridge, and for a ford.
    bridge: Mp,
    ford: Mp,
    /// Whether a train also waits until the road hexes beside its next one are empty.
    #[serde(default)]
    needs_clear_road: bool,
    /// Whether their owner may have the trains form on a road beside the depot.
    #[serde(default)]
    may_form_beside: bool,
}

pub(crate) struct ChangeOfBase {
    pub army: FormationId,
    pub side: Side,
    pub trains: Vec<UnitId>,
    pub guard: Option<UnitId>,
    hours: u32,
    pub depot: Hex,
    pub exits: Vec<Hex>,
    pub allowance: Mp,
    pub bridge: Mp,
    pub ford: Mp,
    pub needs_clear_road: bool,
    pub may_form_beside: bool,
}

impl File {
    pub fn build(&self, board: &Board, roster: &Roster) -> Result<ChangeOfBase, Fault> {
        let army = roster.formation(&self.army).within("army")?;
        let trains =
            roster[army].units.iter().copied().filter(|unit| roster[*unit].train).collect_vec();
        require((1..=limits::TRAINS).contains(&trains.len()), || {
            format!("give this formation 1 to {} `trains`", limits::TRAINS)
        })
        .within("army")?;
        let guard = self.guard.as_ref().map(|id| roster.unit(id)).transpose().within("guard")?;
        require(
            guard.is_none_or(|unit| roster[unit].is_troops() && roster[unit].formation == army),
            || "the guard is troops of the same formation".into(),
        )
        .within("guard")?;
        Ok(ChangeOfBase {
            army,
            side: roster[army].side,
            trains,
            guard,
            hours: self.hours.into(),
            depot: board.parse(&self.depot).within("depot")?,
            exits: board.parse_all(&self.exits).within("exits")?,
            allowance: self.allowance,
            bridge: self.bridge,
            ford: self.ford,
            needs_clear_road: self.needs_clear_road,
            may_form_beside: self.may_form_beside,
        })
    }
}

/// The ledger's mark that the trains are to form in a hex.
fn place_mark(rule: &SpecialRule, field: &Field<'_>, hex: Hex) -> String {
    format!("{} at {}", rule.id, field.label(hex))
}

impl ChangeOfBase {
    /// The hexes of the trains on the map.
    pub fn standing<'s>(&'s self, field: &'s Field<'_>) -> impl Iterator<Item = Hex> + 's {
        self.trains.iter().filter_map(|train| field[*train].hex)
    }

    /// Whether enemy troops or guns are beside a hex, or passed it in their last move.
    pub fn is_found(&self, rule: &SpecialRule, field: &Field<'_>, hex: Hex) -> bool {
        let passed = field.position.noted.get(&rule.id);
        hex.within(1).any(|near| {
            field.holder(near) == Some(self.side.opponent())
                || passed.is_some_and(|passed| passed.contains(&near))
        })
    }

    /// The road hexes in which the trains can form, the depot first.
    fn places(&self, field: &Field<'_>) -> Vec<Hex> {
        let near = [self.depot].into_iter().chain(self.depot.neighbours());
        near.filter(|hex| self.is_road(field, *hex)).collect_vec()
    }

    /// Where the trains form: the hex that their owner chose, or else the depot, if it is safe.
    fn forming_place(&self, rule: &SpecialRule, field: &Field<'_>, ledger: &Ledger) -> Hex {
        let rank = |hex: &Hex| {
            let chosen = ledger.marks.contains_key(&place_mark(rule, field, *hex));
            Reverse((field.enemy_distance(self.side, *hex).min(2), chosen))
        };
        self.places(field).into_iter().min_by_key(rank).unwrap_or(self.depot)
    }

    /// Enters where the trains are to form, in place of any earlier choice.
    pub(super) fn choose_place(
        &self,
        rule: &SpecialRule,
        field: &Field<'_>,
        ledger: &mut Ledger,
        points: &[Hex],
    ) -> Result<(), Box<Mistake>> {
        let places = self.places(field);
        let Some(chosen) = places.iter().find(|hex| points == [**hex]) else {
            let labels = places.iter().map(|hex| field.label(*hex)).collect_vec();
            let remedy = format!("until they form, name only one of {}", labels.join(", "));
            return Err(refuse("booklet", "the trains cannot form there", remedy));
        };
        for hex in &places {
            ledger.marks.remove(&place_mark(rule, field, *hex));
        }
        ledger.marks.insert(place_mark(rule, field, *chosen), field.position.time);
        Ok(())
    }

    /// Destroys each train on the map that the enemy has come beside.
    fn overrun(&self, play: &mut Play<'_>, found: impl Fn(&Field<'_>, Hex) -> bool) {
        for &train in &self.trains {
            if play.field[train].hex.is_some_and(|hex| found(&play.field, hex)) {
                play.destroy(train);
            }
        }
    }

    /// A guard that has been left behind goes to the nearest train that has room for it.
    fn close_up(&self, play: &mut Play<'_>) {
        let field = &play.field;
        let Some((guard, from)) = self.guard.and_then(|guard| Some((guard, field[guard].hex?)))
        else {
            return;
        };
        let near = self
            .standing(field)
            .filter(|hex| field.fits(&[guard], *hex) || from.distance(*hex) <= 1);
        if let Some(to) =
            near.min_by_key(|hex| from.distance(*hex)).filter(|to| from.distance(*to) > 1)
        {
            play.field.put(guard, to);
        }
    }

    pub fn choices(&self, rule: &SpecialRule, field: &Field<'_>) -> Vec<Choice> {
        let title = format!(
            "in {} hours the trains set out from {}, and nothing can undo it",
            self.hours,
            field.label(self.depot)
        );
        let choice =
            Choice { army: self.army, name: rule.id.clone(), title, gives_up: Some(self.depot) };
        [choice].into_iter().filter(|_| !field.position.flags.contains(&rule.id)).collect_vec()
    }

    pub fn exit(&self, unit: UnitId, hex: Hex) -> Option<Result<(), String>> {
        (self.trains.contains(&unit) && self.exits.contains(&hex)).then_some(Ok(()))
    }

    pub fn bar(
        &self,
        rule: &SpecialRule,
        field: &Field<'_>,
        unit: UnitId,
        to: Hex,
    ) -> Option<String> {
        let card = field.card(unit);
        if card.side != self.side
            || card.train
            || !field.position.flags.contains(&rule.id)
            || field[unit].state == State::Routed
        {
            return None;
        }
        if Some(unit) == self.guard {
            let gap = |hex: Hex| self.standing(field).map(|train| hex.distance(train)).min();
            let strays = gap(to) > Some(1) && gap(to) >= field[unit].hex.and_then(gap);
            return strays.then(|| "it must stay with the trains".to_owned());
        }
        let fills =
            !card.kind.is_staff() && self.standing(field).any(|train| fills(field, train, to));
        fills.then(|| "a train fills the road there".to_owned())
    }

    pub fn roll_secretly(
        &self,
        rule: &SpecialRule,
        field: &Field<'_>,
        ledger: &mut Ledger,
        news: &mut Vec<Secret>,
    ) {
        let position = &field.position;
        let due = ledger
            .marks
            .get(&rule.id)
            .is_some_and(|chosen| position.time.minutes_since(*chosen) >= 60 * self.hours);
        if !due || position.phase != Phase::Command || position.flags.contains(&rule.id) {
            return;
        }
        if ledger.trains.is_empty() {
            let hex = self.forming_place(rule, field, ledger);
            ledger.trains =
                vec![HiddenTrain { hex, left: false, route: Vec::new() }; self.trains.len()];
            news.push(rule.secret(format!("the trains form at {}", field.label(hex))));
        }
        let found =
            ledger.trains.iter().any(|train| !train.left && self.is_found(rule, field, train.hex));
        if hidden_trains::hides_trains(field) && !found {
            self.march_unseen(field, &mut ledger.trains);
        } else {
            let trains = std::mem::take(&mut ledger.trains);
            ledger.claims.extend(self.showing(rule, field, &trains));
        }
    }

    pub fn on_claim(
        &self,
        rule: &SpecialRule,
        play: &mut Play<'_>,
        claim: Claim,
    ) -> Option<Result<(), Box<Mistake>>> {
        let Claim::Train(army, unit, hex, left) = claim else { return None };
        let field = &play.field;
        let ours = army == self.army && (self.trains.contains(&unit) || self.guard == Some(unit));
        let possible =
            if left { self.exits.contains(&hex) } else { field.battle.board.in_play(hex) };
        if !ours || !possible || field[unit].status != Status::Absent {
            return None;
        }
        let what = format!(
            "{} {} {}",
            field.name(unit),
            if left { "has left the map at" } else { "is in" },
            field.label(hex)
        );
        let lost = !left && self.is_found(rule, field, hex);
        play.field.position.flags.insert(rule.id.clone());
        play.announce(rule, &[unit], what);
        if left {
            movement::march_off(&mut play.field, unit, hex);
        } else if lost {
            play.destroy(unit);
        } else {
            crate::rule_sets::brigade::rules::leaders::overrun(play, unit, hex);
            play.field.put(unit, hex);
            let form = Form::of(play.field.card(unit).kind).map(|[_, marching]| marching);
            play.field.change(unit, |unit| {
                (unit.form, unit.facing) = (form, form.and(Some(Direction::Se)))
            });
        }
        Some(Ok(()))
    }

    pub fn on_passage(&self, rule: &SpecialRule, play: &mut Play<'_>, unit: UnitId, hexes: &[Hex]) {
        let card = play.field.card(unit);
        if card.side == self.side || !card.kind.fights() {
            return;
        }
        self.overrun(play, |_, train| hexes.iter().any(|hex| hex.distance(train) <= 1));
        if hidden_trains::hides_trains(&play.field)
            && !play.field.position.flags.contains(&rule.id)
            && !hexes.is_empty()
        {
            play.field.position.noted.entry(rule.id.clone()).or_default().extend(hexes);
        }
    }

    pub fn on_end_of_turn(&self, rule: &SpecialRule, play: &mut Play<'_>, side: Side) {
        if side == self.side {
            play.field.position.noted.remove(&rule.id);
        }
        self.overrun(play, |field, train| field.enemy_distance(self.side, train) <= 1);
        if side == self.side {
            self.close_up(play);
        }
    }
}

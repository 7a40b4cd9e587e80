//! 10.1g and 10.5: what binds a turn's moves.
//!
//! What both players can see is checked in `discipline`, and what the ledger says in `obedience`.
//! Each compels only a move that exists, so there is always a legal turn.

use std::sync::Arc;

use super::leeway::{self, Leeway};
use super::{Ledger, attacks, compel, discipline, obedience, setback, upkeep};
use crate::collect::CollectVec;
use crate::dice::Dice;
use crate::hexmap::Hex;
use crate::rule_sets::brigade::rules::procedures::procedures;
use crate::rule_sets::brigade::rules::turn::{March, Order, Play, Rehearsal};
use crate::rule_sets::brigade::rules::{
    Battle, Field, Formation, FormationId, Level, UnitId, chain, radius,
};
use crate::rules::Mistake;
use crate::side::Side;
use crate::sorted::SortedSet;

/// Commands that a turn frees from their orders.
pub type Excused = SortedSet<FormationId>;

procedures! { binding:
    /// What can be judged in public only when all have moved.
    pub(crate) fn check_moves(rehearsal: &Rehearsal<'_>) -> Vec<Mistake> = discipline::check;
    fn check_obedience(rehearsal: &Rehearsal<'_>, ledger: &Ledger, excused: &Excused)
        -> Vec<Mistake> = obedience::check;
    fn compel_moves(
        rehearsal: &mut Rehearsal<'_>,
        ledger: &Ledger,
        excused: &Excused,
        among: &dyn Fn(UnitId) -> bool,
    ) -> Vec<March> = compel::least_moves;
    pub(super) fn may_end(leeway: &Leeway<'_, '_>, path: &[Hex], hexes: &[Hex])
        -> bool = leeway::allows_end;
    pub(super) fn may_assault(leeway: &Leeway<'_, '_>, target: Hex)
        -> bool = leeway::allows_assault;
    /// Whether a unit's move is compulsory in public, so that no secret may forbid it.
    pub(crate) fn is_compelled(rehearsal: &Rehearsal<'_>, unit: UnitId)
        -> bool = discipline::has_compulsion;
    /// What follows in the ledger from a turn's moves.
    pub(super) fn after_moves(rehearsal: &Rehearsal<'_>, ledger: &mut Ledger) = upkeep::after_moves;
    /// Checks what a position says of a formation's fights and setbacks.
    pub(crate) fn check_record(battle: &Battle, state: &Formation) -> Result<(), String>
        = attacks::check_record;
    /// What a player-turn's commands do as it begins.
    pub(crate) fn begin_turn(play: &mut Play<'_>) = upkeep::note_divisions_ahead;
    /// The same before the moves of a step with these orders.
    pub(crate) fn begin_movement(play: &mut Play<'_>, orders: &[Order]) = setback::sound_retreats;
    /// The same after them.
    pub(crate) fn end_movement(play: &mut Play<'_>, orders: &[Order]) = setback::push_back;
}

impl<'a> Rehearsal<'a> {
    /// The field as the command phase leaves it: the claims made, and nobody moved.
    pub fn commanded(&self) -> Arc<Field<'a>> {
        Arc::clone(&self.outset().field)
    }

    pub(super) fn play_command_phase(&self) -> Field<'a> {
        let mut play = Play::new(self.before.clone(), Dice::fixed([]));
        for (_, claim) in self.orders().filter(|(_, order)| matches!(order, Order::Claim(_))) {
            // Some claims put counters on the map. Each has been accepted once already.
            play.obey(claim).ok();
        }
        let mut field = play.field;
        field.position.formations.clone_from(&self.field().position.formations);
        field.position.assigned.clone_from(&self.field().position.assigned);
        field.reorganise();
        field
    }
}

/// A side's commands that have a headquarters on the map.
pub fn commands(field: &Field<'_>, side: Side) -> Vec<FormationId> {
    let formations = field.battle.roster.formations();
    let own = formations.filter(|formation| field.formation(*formation).side == side);
    own.filter(|formation| {
        chain::is_command(field, *formation) && field.headquarters_hex(*formation).is_some()
    })
    .collect_vec()
}

/// Whether any of a command's units is within small-arms range of the enemy.
pub(crate) fn is_engaged(field: &Field<'_>, command: FormationId) -> bool {
    chain::followers(field, command)
        .any(|unit| field.gap_to_enemy(unit) <= field.battle.tables.command.engaged_within)
}

/// 10.1h, 10.5d and 10.6a: the counters on the map that move only as the order of a command or an
/// army says.
pub(crate) fn bolted(field: &Field<'_>, holder: FormationId) -> Vec<UnitId> {
    let card = field.formation(holder);
    let own = if card.level == Level::Army { card.hq } else { field.headquarters(holder) };
    let ahead = field.parts(holder).filter(|part| radius::is_ahead(field, *part));
    let all = own.into_iter().chain(ahead.filter_map(|part| field.formation(part).leader));
    all.filter(|unit| field[*unit].hex.is_some()).collect_vec()
}

impl Ledger {
    /// How a finished rehearsal breaks the orders in this ledger, but for the `excused` commands'.
    pub fn breaches(&self, rehearsal: &Rehearsal<'_>, excused: &Excused) -> Vec<Mistake> {
        let mut mistakes = check_obedience(rehearsal, self, excused);
        mistakes.extend(self.jostled_trains(rehearsal));
        mistakes
    }

    /// Adds to a rehearsal the least moves that the rules and this ledger compel of units that have
    /// none yet, and gives them.
    pub fn compel(&self, rehearsal: &mut Rehearsal<'_>, excused: &Excused) -> Vec<March> {
        let mut compelled = self.compel_among(rehearsal, excused, &|_| true);
        compelled.extend(rehearsal.march_trains());
        compelled
    }

    /// The same for some units, and no trains.
    pub fn compel_among(
        &self,
        rehearsal: &mut Rehearsal<'_>,
        excused: &Excused,
        among: &dyn Fn(UnitId) -> bool,
    ) -> Vec<March> {
        compel_moves(rehearsal, self, excused, among)
    }
}

//! Section 16: movement. Here is what the rest of the rules, and all who plan a move, ask of it.

mod arrivals;
mod batteries;
mod bridges;
mod charge;
mod columns;
mod exit;
mod forms;
mod ground;
mod march;
mod party;
mod search;
mod sequence;
mod step;
mod stopping;
mod ways;
mod wings;

pub(crate) use arrivals::{arrivals_due, stay_away};
pub(crate) use batteries::sections;
pub(crate) use bridges::job_between;
pub use bridges::{Job, altered_crossings, hexside};
pub(crate) use exit::{has_left, march_back, march_off};
pub(crate) use ground::road_toll;
pub use ground::{Toll, toll};
pub use party::Party;
pub(crate) use search::{KnownRides, KnownSteps, is_nearer, ride_cost, rides, step_cost};
pub use step::{Barrier, allowance, gait, is_pinned_in, step_toll};
pub(crate) use step::{
    barred, can_stand_in, entry_limit, entry_toll, ground_toll, is_shut_out, overstacked,
};
pub(crate) use ways::gathering;
pub use ways::{End, Ways};

use super::procedures::procedures;
use super::turn::{Luck, March, Play};
use super::{Field, Form, UnitId, burst, fieldworks, leaders, morale};
use crate::collect::CollectVec;
use crate::fraction::Mp;
use crate::hexmap::Hex;
use crate::rules::Mistake;

/// What comes of a change of formation in a hex.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reaction {
    /// Nothing.
    Nothing,
    /// The enemy may fire on it, or guns may be lost.
    Fire,
    /// It is not allowed.
    Barred,
}

procedures! { movement:
    /// Plays one line. Without dice, a refusal leaves the field as it was; with them, whatever has
    /// become impossible lapses and the rest is done (R1).
    pub(crate) fn march(play: &mut Play<'_>, march: &March) -> Result<(), Box<Mistake>>
        = march::play_line;
    /// What ends the movement phase, once all its lines have run.
    pub(crate) fn end_movement(play: &mut Play<'_>) = close_phase;
    /// 16.1c and 18.0: the points that a unit may spend in that form, if `forced` by a forced march.
    pub(crate) fn most_points(field: &Field<'_>, unit: UnitId, form: Option<Form>, forced: bool) -> Mp
        = step::points_at_most;
    /// 24.1b: whether its state lets a unit move at all.
    pub(crate) fn may_move(field: &Field<'_>, unit: UnitId) -> bool = step::is_steady;
    /// 24.3: whether a unit would be routed by entering a hex. No search leads through one.
    pub(crate) fn is_shunned(field: &Field<'_>, unit: UnitId, hex: Hex) -> bool = step::holds_routed;
    /// 12.2: whether others in a hex deny a unit the road there.
    pub(crate) fn road_is_taken(field: &Field<'_>, unit: UnitId, hex: Hex) -> bool = columns::fills_road;
    /// 14.1b and 25.2: whether friends in a hex lift a zone of control for a unit that moves.
    pub(crate) fn is_shielded(field: &Field<'_>, unit: UnitId, hex: Hex) -> bool = step::never;
    /// What ends a side's deployment.
    pub(crate) fn end_set_up(play: &mut Play<'_>) = forms::dress_all;
    /// 16.6: the hexes where a unit that is ready may enter.
    pub(crate) fn entries(field: &Field<'_>, unit: UnitId) -> Vec<Hex> = arrivals::open_entries;
    /// 16.1b: the points spent, as they count once a unit has changed between these forms.
    pub(crate) fn carry_points(field: &Field<'_>, unit: UnitId, spent: Mp, forms: [Option<Form>; 2]) -> Mp
        = forms::rescale;
    /// 15.0b and 15.0d: what comes of a unit's taking that form in a hex.
    pub fn reaction(field: &Field<'_>, unit: UnitId, hex: Hex, form: Form) -> Reaction
        = forms::reaction_to;
}

/// 16.6, 12.5 and 10.0a.
fn close_phase(play: &mut Play<'_>) {
    arrivals::bring_on_the_rest(play);
    if play.luck == Luck::Rolled {
        let own = play.field.held_hexes(play.field.position.side).collect_vec();
        morale::enforce_stacking(play, own);
        leaders::retire_the_idle(play);
        fieldworks::tend(play);
        burst::close_movement(play);
    }
}

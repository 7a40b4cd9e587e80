//! Special rules: each a general kind with parameters, which a scenario switches on by name.
//!
//! A kind is a line in `kinds`, and a file in the folder of what it bears on. What it alone decides
//! is in that file. Where several kinds have a say, one `match` lists them: in the folder's
//! `mod.rs`, in `turn` or in `ledger`. Rules take effect in the order of their names.

mod combat;
mod command;
mod foresight;
mod kinds;
mod leaders;
mod ledger;
mod movement;
mod trains;
mod turn;

use super::command::Secret;
use super::turn::{Event, Play};
use super::{Field, Position, UnitId};
use kinds::{Kind, OfKind};

pub(crate) use combat::breastworks::breastwork_sides;
pub(crate) use combat::morale_shifts;
pub(crate) use combat::outpost::{counts_toward_wrecking, is_outpost, stragglers_detained};
pub(crate) use combat::sniper::{can_snipe, sniping_in};
pub(crate) use combat::works::{fire_shifts, steadiness};
pub(crate) use command::anti_initiative::{anti_initiative_over, initiative_shift};
pub(crate) use command::command_budget::command_budget;
pub(crate) use command::commitment::{
    counts_orders, is_sidelined, needs_commitment, price_of_order, radius_stops_short,
};
pub(crate) use command::defensive_orders::defence_check;
pub(crate) use command::escort::escort_links;
pub(crate) use command::frozen_orders::freeze_on;
pub(crate) use command::gun_chief::has_gun_chief;
pub use command::opening_orders::{OpeningOrders, opening_orders};
pub(crate) use command::senior_initiative::is_partner;
pub(crate) use command::timid_army::{attack_shifts, is_timid};
pub(crate) use command::wide_radius::radius_widened;
pub(crate) use command::wings::is_wing;
pub(crate) use command::{
    check_open_to_orders, hints, independence, is_roaming, radius_of, roams, stoppage_waived,
};
pub(crate) use foresight::{Deed, foresee};
pub(crate) use kinds::SpecialFile;
pub(crate) use leaders::civilian::is_civilian;
pub(crate) use leaders::safe_leader::is_spared;
pub(crate) use leaders::spare_leader::spare_for;
pub(crate) use leaders::wilful_leader::wilfulness;
pub use ledger::Choice;
pub(crate) use ledger::{appoint, open_choices, roll_secrets, vet_plan};
pub(crate) use movement::bridging::bridging;
pub(crate) use movement::detour::check_may_be_sent;
pub(crate) use movement::fatigue::{
    fatigue_chart, is_spent, mark, may_force, straggles_heavily, straggling,
};
pub(crate) use movement::reserve::held_until;
pub(crate) use movement::river_ford::{is_ford, is_midstream};
pub(crate) use movement::secret_arrival::waits_unseen;
pub(crate) use movement::weather::{muddied, visibility};
pub(crate) use movement::{allowance, bar, exit};
pub use trains::march::WayOut;
pub(crate) use trains::march::{blocks_trains, road_ahead, way_out};
pub(crate) use trains::{final_score, has_trains, score_waits_for, toll};
pub(crate) use turn::prepare;

/// A special rule in force.
pub struct SpecialRule {
    /// The name by which scenarios, options and variants know it.
    pub id: String,
    /// What it is, in a few words for the report.
    pub title: String,
    with_variants: Vec<String>,
    kind: Kind,
}

/// Whether an order can make a wing in this game.
pub(crate) fn has_wings(field: &Field<'_>) -> bool {
    field.specials.iter().any(|rule| matches!(rule.kind, Kind::Wings(_) | Kind::WingCommander(_)))
}

/// Whether an order can take troops off the map in this game.
pub(crate) fn has_exits(field: &Field<'_>) -> bool {
    let leads_off =
        |kind: &Kind| matches!(kind, Kind::Detour(_) | Kind::Excursion(_) | Kind::Exits(_));
    field.specials.iter().any(|rule| leads_off(&rule.kind))
}

impl SpecialRule {
    /// Whether the variants chosen put it in force, if it needs any.
    pub(super) fn is_chosen(&self, position: &Position) -> bool {
        self.with_variants.is_empty()
            || self.with_variants.iter().any(|name| position.variants.contains(name))
    }

    /// Whether it holds troops until an order frees them, and so cannot be played without orders.
    pub(crate) fn waits_for_orders(&self) -> bool {
        matches!(self.kind, Kind::Commitment(_))
    }

    /// One of its doings, for its owner's eyes.
    fn secret(&self, what: impl Into<String>) -> Secret {
        Secret::Special { title: self.title.clone(), what: what.into() }
    }
}

/// The rules of one kind that are in force.
fn in_force<'a, K: OfKind + 'a>(
    field: &Field<'a>,
) -> impl Iterator<Item = (&'a SpecialRule, &'a K)> {
    field.specials.iter().filter_map(|&rule| Some((rule, K::of(rule)?)))
}

impl<'a> Play<'a> {
    fn for_specials(&mut self, mut hook: impl FnMut(&'a SpecialRule, &mut Self)) {
        for rule in self.field.specials.clone() {
            hook(rule, self);
        }
    }

    /// Records that a rule has taken effect.
    pub(crate) fn announce(
        &mut self,
        rule: &SpecialRule,
        units: &[UnitId],
        what: impl Into<String>,
    ) {
        self.events.push(Event::Special {
            title: rule.title.clone(),
            units: units.to_vec(),
            what: what.into(),
        });
    }
}

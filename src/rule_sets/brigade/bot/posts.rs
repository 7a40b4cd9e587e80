//! Where one unit of a command goes when it leaves its place in the line: to an objective, a hex to
//! fire from, or the rear.

use std::cmp::Reverse;

use super::musketry::Harm;
use super::survey::scaled;
use super::tactics::{CONTACT, Command, STRIKE};
use crate::arrange::Arrange;
use crate::collect::CollectVec;
use crate::hexmap::Hex;
use crate::rule_sets::brigade::orders::manoeuvre::Posture;
use crate::rule_sets::brigade::rules::command::Goal;
use crate::rule_sets::brigade::rules::movement::Ways;
use crate::rule_sets::brigade::rules::{Form, UnitId, fire, radius};
use crate::sorted::SortedSet;

/// What each hex of a move counts against a place, for troops and for guns. One beyond its leader's
/// radius counts four times more.
const TROUBLE: Harm = 3;
const HAULING: Harm = 10;

/// What it is worth to an attacker to come to grips, and to a defender to stay where he is.
const GRIPS: Harm = 30;
const SETTLED: Harm = 20;

/// How many of a unit's best places are held against its orders.
const TRIES: usize = 30;

impl Command<'_, '_, '_> {
    /// Where a unit goes, if not to its place in the line. It closes only on hexes that its orders
    /// leave `open`.
    pub fn post(
        &mut self,
        unit: UnitId,
        gap: u32,
        moving: bool,
        open: &dyn Fn(Hex) -> bool,
    ) -> Option<Hex> {
        let (field, here) = (self.field, self.field[unit].hex?);
        let troops = field.card(unit).is_troops();
        let hold = (!moving && self.is_in_hand(unit)).then_some(here);
        if (troops && !self.is_fit(unit)) || self.duty.goal == Goal::PullBack {
            // Far enough to be out of the fight, and for stragglers to come back.
            let tables = &field.battle.tables;
            let safe = tables
                .recovery
                .enemy_distance
                .min(10)
                .max(tables.command.engaged_within.min(8) + 2);
            if moving && gap >= safe + 2 {
                return None;
            }
            return if gap < safe {
                Some(self.refuge(unit, here, safe))
            } else {
                hold.or(troops.then_some(here))
            };
        }
        if field.is_night() && self.duty.attacking && gap <= STRIKE {
            return Some(self.refuge(unit, here, 2));
        }
        let fires = || {
            fire::firers(field, here).iter().any(|firer| {
                firer.unit == unit
                    && fire::choose_target(field, *firer, &Default::default(), &SortedSet::new())
                        .is_some()
            })
        };
        if (troops && gap <= 1) || (!troops && gap > 1 && fires()) {
            return Some(here);
        }
        if !troops && let Some(site) = self.gun_site(unit, here, gap) {
            self.claimed.insert(site);
            self.musketry.place(unit, site);
            return Some(site);
        }
        // Troops that stand on the defensive keep a wall, or a hex that they can fire from.
        let sheltered = || {
            fire::has_cover(field, here)
                || (gap <= scaled(field, 2) / 2 && fire::has_shot(field, unit))
        };
        if troops && !moving && !self.presses && self.is_in_hand(unit) && sheltered() {
            return hold;
        }
        let guards = !self.presses && self.is_on_objective(unit);
        let post = (troops && !guards).then(|| {
            self.objective_near(unit, here, open).or_else(|| self.firing_place(unit, gap, open))
        });
        self.claimed.extend(post.flatten());
        let post = post.flatten().or(hold);
        post.into_iter()
            .filter(|_| troops && gap <= CONTACT + 2)
            .for_each(|hex| self.musketry.place(unit, hex));
        post
    }

    fn is_on_objective(&self, unit: UnitId) -> bool {
        self.field[unit].hexes().any(|hex| self.is_objective(hex))
    }

    fn is_objective(&self, hex: Hex) -> bool {
        self.field.battle.objectives.iter().any(|goal| goal.hexes.contains(&hex))
    }

    /// The rules would let a defender's troops go as far as its radius; its order means less.
    fn may_go_to(&self, hex: Hex) -> bool {
        match self.duty.goal {
            Goal::Zone(centre, within) if self.duty.defending => centre.distance(hex) <= within + 2,
            _ => true,
        }
    }

    fn is_free(&self, hex: Hex) -> bool {
        self.field.battle.board.in_play(hex)
            && self.field.holder(hex).is_none()
            && !self.claimed.contains(&hex)
    }

    fn objective_near(&self, unit: UnitId, here: Hex, open: &dyn Fn(Hex) -> bool) -> Option<Hex> {
        let (field, side) = (self.field, self.field.card(unit).side);
        let hexes = field.battle.objectives.iter().flat_map(|goal| goal.hexes.iter().copied());
        let wanted =
            |hex: &Hex| field.position().control.get(hex) != Some(&side) && self.is_free(*hex);
        hexes
            .filter(|hex| here.distance(*hex) <= STRIKE && self.may_go_to(*hex))
            .filter(|hex| wanted(hex) && open(*hex))
            .min_by_key(|hex| here.distance(*hex))
    }

    /// The hex in reach where a unit's fire should gain most over the enemy's. An attacker counts
    /// his own losses for less, as he must come on, and one who waits for the rest stays just short.
    fn firing_place(&self, unit: UnitId, gap: u32, open: &dyn Fn(Hex) -> bool) -> Option<Hex> {
        let (field, side, here) = (self.field, self.field.card(unit).side, self.field[unit].hex?);
        let range = field.battle.tables.command.engaged_within;
        // How far it looks, and in tenths how much it minds its own losses.
        let (reach, caution) = if self.presses { (4, 6) } else { (3, 11) };
        (gap <= range.saturating_add(reach)).then_some(())?;
        let link = radius::links(field, unit).first().copied();
        let worth = |hex: Hex| -> Option<Harm> {
            let near = field.enemy_distance(side, hex);
            let astray = link.map_or(0, |link| {
                link.hex
                    .distance(hex)
                    .saturating_sub(link.radius.floor().saturating_add(2 * u32::from(self.presses)))
            });
            let trouble = (here.distance(hex) + 4 * astray) as Harm * TROUBLE;
            if self.gathers && gap > range {
                return (near > range)
                    .then(|| -20 * near as Harm - self.musketry.taken(hex) / 2 - trouble);
            }
            let dealt =
                Some(hex).filter(|_| near <= range).map_or(0, |hex| self.musketry.dealt(unit, hex));
            (dealt > 0 || (hex == here && !self.presses)).then_some(())?;
            let keen = if self.presses && near == 1 { GRIPS } else { 0 };
            let settled = if hex == here && !self.presses { SETTLED } else { 0 };
            Some(dealt + keen + settled - caution * self.musketry.taken(hex) / 10 - trouble)
        };
        let ways = Ways::of(field, unit);
        let ends =
            ways.ends.iter().filter(|end| end.form.is_some_and(Form::fires)).map(|end| end.hex);
        let hexes: SortedSet<_> = ends
            .filter(|hex| *hex == here || (self.is_free(*hex) && self.may_go_to(*hex)))
            .collect();
        let mut ranked = hexes.into_iter().filter_map(|hex| Some((worth(hex)?, hex))).collect_vec();
        ranked.arrange_by(|(worth, _)| Reverse(*worth));
        let best = ranked.into_iter().map(|(_, hex)| hex).take(TRIES).find(|hex| open(*hex));
        best.filter(|hex| self.presses || *hex != here)
    }

    /// The best hex nearby from which a battery could fire on the enemy from beyond his muskets, with
    /// troops at hand.
    fn gun_site(&self, unit: UnitId, here: Hex, gap: u32) -> Option<Hex> {
        let (field, side) = (self.field, self.field.card(unit).side);
        let (least, most) =
            (field.battle.tables.command.engaged_within, field.battle.tables.fire.usual_gun_range);
        let reach = if self.presses { CONTACT } else { STRIKE };
        (gap <= most.saturating_add(reach)
            && gap > 1
            && fire::rounds(field, side) > 0
            && !field.is_night())
        .then_some(())?;
        let guarded = |hex: Hex| {
            field
                .held(side)
                .within(hex, least)
                .any(|near| field.fighters(near).any(|it| field.card(it).is_troops()))
        };
        let sites = here.within(reach).filter(|hex| {
            let near = field.enemy_distance(side, *hex);
            let vacant = !self.claimed.contains(hex)
                && field
                    .fighters(*hex)
                    .all(|it| it == unit || (field.card(it).is_troops() && !self.presses));
            near > least
                && near <= most
                && vacant
                && field.battle.board.in_play(*hex)
                && guarded(*hex)
        });
        let worth = |hex: Hex| {
            let dealt = Some(self.musketry.dealt(unit, hex)).filter(|dealt| *dealt > 0)?;
            let height = Harm::from(field.battle.board.height(hex));
            Some((dealt + 5 * height - HAULING * here.distance(hex) as Harm, hex))
        };
        sites.filter_map(worth).max().map(|(_, hex)| hex)
    }

    /// A hex at that range from the enemy, and near the unit's leader.
    pub fn refuge(&self, unit: UnitId, here: Hex, range: u32) -> Hex {
        let posture = Posture::of(self.field, unit, here);
        let leader = radius::links(self.field, unit).first().map_or(here, |link| link.hex);
        let hexes = here.within(range).filter(|hex| self.field.battle.board.in_play(*hex));
        let rank = |hex: &Hex| {
            (Reverse(posture.gap(*hex).min(range)), 2 * here.distance(*hex) + leader.distance(*hex))
        };
        hexes.min_by_key(rank).unwrap_or(here)
    }
}

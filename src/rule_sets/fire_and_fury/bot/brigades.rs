//! What the built-in player does with a brigade.

use std::cmp::Reverse;

use super::General;
use crate::collect::CollectVec;
use crate::hexmap::Hex;
use crate::orders::reader::Facing;
use crate::rule_sets::fire_and_fury::orders::route::{facing, toward};
use crate::rule_sets::fire_and_fury::rules::turn::March;
use crate::rule_sets::fire_and_fury::rules::{Effectiveness, Form, Status, fire, movement};
use crate::rules::{Target, UnitId};

/// Further than this from the enemy a brigade takes to the roads.
const ROAD_MARCH: u32 = 11;
/// A march column comes no nearer than this, which is out of musket range, and then deploys.
const DEPLOY: u32 = 5;
/// A defender waits this far from the enemy.
const STAND_OFF: u32 = 3;
/// A spent brigade keeps this far off.
const REST: u32 = 6;
/// The least edge on the dice for which an attacker charges, and a defender.
const EDGE_TO_ATTACK: i32 = -1;
const EDGE_TO_COUNTER: i32 = 3;
/// The fire points that are reckoned to cost a charge one point of its edge.
const POINTS_A_PIP: u32 = 8;
/// The most ways of charging that are weighed.
const CHARGES_WEIGHED: usize = 16;
/// A brigade this near to the enemy who is charged is reckoned to join in.
const AT_HAND: u32 = 3;
/// The range of muskets, and of canister.
const MUSKETRY: u32 = 4;
const CANISTER: u32 = 2;
/// A defender gives ground if the stands within this range are three to two against him, until he
/// is beyond a charge or has come to his `LAST_DITCH` about the prize.
const NEIGHBOURHOOD: u32 = 8;
const BEYOND_A_CHARGE: u32 = 7;
const LAST_DITCH: u32 = 10;

impl General<'_> {
    pub(super) fn lead_brigade(&self, unit: UnitId) -> Option<March> {
        let (field, here) = (self.field(), self.station(unit));
        let (gap, goal, forms) = (self.gap(here), self.goal(here), Form::of(field.card(unit).arm));
        let stay = March::of(unit);
        let formed = |form: Option<&Form>| Some(March { before: form.copied(), ..March::of(unit) });
        let possible = |march: &March| self.allowance(march).is_some();
        let fighting = formed(forms.first()).filter(possible);
        if field.effectiveness(unit) == Effectiveness::Spent {
            let rear = field.battle.rear(self.side);
            return self.go(stay, rear, |hex| self.gap(hex) > gap).filter(|_| gap < REST);
        }
        if field[unit].form == Some(Form::March) {
            let deploys = gap <= DEPLOY + 1
                && (field[unit].status != Status::Ready || movement::forms_up_freely(field, unit));
            return match fighting.filter(|_| deploys) {
                Some(march) => self.go(march, goal, |_| true),
                None => self.go(stay, goal, |hex| self.gap(hex) >= DEPLOY),
            };
        }
        if let Some(charge) = self.best_charge(unit) {
            return Some(charge);
        }
        if self.is_outnumbered(here) {
            let clear = |hex| (gap + 1..=BEYOND_A_CHARGE).contains(&self.gap(hex));
            return self.go(stay, self.prize, clear).filter(|_| gap < BEYOND_A_CHARGE);
        }
        let far = gap > ROAD_MARCH && here.distance(goal) > ROAD_MARCH;
        if let Some(march) = formed(forms.last()).filter(|march| far && possible(march)) {
            return self.go(march, goal, |hex| self.gap(hex) >= DEPLOY);
        }
        let holds_prize = self.attacks && field[unit].hexes().any(|hex| hex == self.prize);
        if let Some(hex) = (!holds_prize).then(|| self.firing_place(unit, here)).flatten() {
            return self.go(stay, hex, |end| end == hex);
        }
        let nearest = if self.attacks { 1 } else { STAND_OFF };
        if gap <= nearest || holds_prize {
            let deploy = fighting.filter(|_| field[unit].form == Some(Form::Column));
            return Some(self.face_enemy(deploy.unwrap_or(stay)));
        }
        let sheltered = |hex: Hex| {
            self.attacks || self.gap(hex) > 2 * STAND_OFF || field.battle.shelter(hex).1.charge > 0
        };
        self.go(stay, goal, |hex| self.gap(hex) >= nearest && sheltered(hex))
    }

    /// Whether a defender in a hex would be beaten by himself, and has room to fall back on the rest.
    fn is_outnumbered(&self, here: Hex) -> bool {
        let field = self.field();
        let stands = |side| -> u32 {
            let is_near = |unit: &UnitId| {
                field.card(*unit).arm.is_brigade()
                    && field[*unit].hex.is_some_and(|hex| hex.distance(here) <= NEIGHBOURHOOD)
            };
            field.troops(side).filter(is_near).map(|unit| u32::from(field.stands(unit))).sum()
        };
        !self.attacks
            && here.distance(self.prize) > LAST_DITCH
            && 2 * stands(self.side.opponent()) > 3 * stands(self.side)
    }

    /// A better hex to fire from, if one is in reach: on a flank, in cover, out of canister range
    /// and under few muskets.
    fn firing_place(&self, unit: UnitId, here: Hex) -> Option<Hex> {
        let field = self.field();
        (2..=MUSKETRY + 2).contains(&self.gap(here)).then_some(())?;
        let free = self.allowance(&March::of(unit))?;
        let foes = field.hostile_hexes(self.side).filter(|foe| here.distance(*foe) <= 3 * MUSKETRY);
        let foes = foes.collect_vec();
        let worth = |hex: Hex| {
            let near = foes.iter().copied().filter(|foe| hex.distance(*foe) <= MUSKETRY);
            let seen = near.filter(|foe| fire::obstacle(field, hex, *foe).is_none()).collect_vec();
            let target = field.occupant(*seen.iter().min_by_key(|foe| hex.distance(**foe))?)?;
            let has_canister = |foe: &&Hex| {
                hex.distance(**foe) <= CANISTER
                    && field.occupant(**foe).is_some_and(|it| !field.guns_with(it).is_empty())
            };
            let merits = [
                (i32::from(field.outflanks(hex, target)), 5),
                (i32::from(field.battle.shelter(hex).1.charge), 3),
                (i32::from(hex == here), 3),
                (seen.iter().filter(has_canister).count() as i32, -6),
                (seen.len() as i32, -1),
            ];
            Some(merits.iter().map(|(times, worth)| times * worth).sum::<i32>())
        };
        let ends = movement::routes(field, unit, free.form, free.inches, false).into_iter();
        let ends = ends.filter_map(|(hex, route)| Some((worth(hex)?, Reverse(route.cost), hex)));
        ends.max().map(|(.., hex)| hex).filter(|hex| *hex != here)
    }

    /// Whether a brigade that has yet to move could join a charge on a hex.
    fn has_help(&self, hex: Hex) -> bool {
        let field = self.field();
        self.waiting.iter().any(|&unit| {
            field.card(unit).arm.is_brigade()
                && field.effectiveness(unit) != Effectiveness::Spent
                && field[unit].hex.is_some_and(|from| from.distance(hex) <= AT_HAND)
                && self.allowance(&March::of(unit)).is_some()
        })
    }

    /// The order with the path that takes it furthest toward a goal, by ground that suits.
    pub(super) fn go(&self, march: March, goal: Hex, suits: impl Fn(Hex) -> bool) -> Option<March> {
        let field = self.field();
        let path = toward(field, march.unit, self.allowance(&march)?, goal, suits);
        let march = March { path, ..march };
        Some(March { face: facing(field, &march, None), ..march })
    }

    /// The order with a turn toward the nearest enemy, if the unit does not face him.
    pub(super) fn face_enemy(&self, march: March) -> March {
        let (field, here) = (self.field(), self.station(march.unit));
        let enemy = field.nearest_enemy(here, self.side);
        let faces = |hex: &Hex| {
            field[march.unit].facing.is_some_and(|way| here.sides_toward(*hex).contains(&way))
        };
        let asked = enemy.filter(|hex| !faces(hex)).map(|hex| Facing::Toward(Target::Hex(hex)));
        March { face: facing(field, &march, asked), ..march }
    }

    fn best_charge(&self, unit: UnitId) -> Option<March> {
        let (field, free) = (self.field(), self.allowance(&March::of(unit))?);
        let charges = movement::charges(field, unit, free.form, free.inches)
            .into_iter()
            .take(CHARGES_WEIGHED);
        let weighed = charges.filter_map(|(route, hex)| {
            let march = March {
                path: route.path,
                charge: Some(hex),
                breakthrough: self.attacks,
                ..March::of(unit)
            };
            let contest = self.play.foresee(&march)?;
            let firers = contest.defenders.units.iter().flat_map(|foe| fire::firers(field, *foe));
            let bearing = firers.filter(|firer| fire::bears_on(field, *firer, contest.from));
            let fire = bearing.filter_map(|firer| {
                Some(
                    fire::stand_fire(field, firer.unit, 1)?
                        .floor()
                        .saturating_mul(firer.stands.into()),
                )
            });
            let dread = fire.fold(0, u32::saturating_add) / POINTS_A_PIP;
            let edge = contest.edge().saturating_add(self.has_help(hex).into());
            Some((edge.saturating_sub_unsigned(dread), march))
        });
        let (edge, march) = weighed.rev().max_by_key(|(edge, _)| *edge)?;
        (edge >= if self.attacks { EDGE_TO_ATTACK } else { EDGE_TO_COUNTER }).then_some(march)
    }
}

//! How well an end of a move suits a unit, and how the unit stands when it gets there.

use super::Pace;
use super::course::ALERT;
use super::line::frontage;
use crate::collect::CollectVec;
use crate::hexmap::{Direction, Hex};
use crate::rule_sets::brigade::rules::movement::{self, End};
use crate::rule_sets::brigade::rules::turn::Action;
use crate::rule_sets::brigade::rules::{Field, Form, State, UnitId, fire, sight, special};
use crate::rules::CounterKind;

/// Faults of a place, in quarter movement points: what a unit would go out of its way to avoid each.
const SLIGHT: u32 = 3;
const MARKED: u32 = 10;
const GRAVE: u32 = 30;
const RECKLESS: u32 = 200;

/// One unit's view of the enemy around it.
pub struct Posture<'f, 'a> {
    field: &'f Field<'a>,
    unit: UnitId,
    enemies: Vec<Hex>,
}

impl<'f, 'a> Posture<'f, 'a> {
    /// The view from that hex, far enough for any move that starts there.
    pub fn of(field: &'f Field<'a>, unit: UnitId, from: Hex) -> Self {
        let marching = Pace::March.form(field.card(unit).kind);
        let horizon = movement::gait(field, unit, marching).allowance.0.saturating_add(ALERT);
        let enemies = field.held(field.card(unit).side.opponent()).within(from, horizon);
        Posture { field, unit, enemies: enemies.collect_vec() }
    }

    /// The range from a hex to the nearest enemy in view.
    pub fn gap(&self, hex: Hex) -> u32 {
        self.enemies.iter().map(|enemy| hex.distance(*enemy)).min().unwrap_or(u32::MAX)
    }

    /// What is wrong with an end. `settled` tells the friends who will stay where they are, and it is
    /// to end further from the enemy than `clear`.
    pub(super) fn faults(
        &self,
        end: End,
        pace: Pace,
        arrives: bool,
        clear: u32,
        settled: impl Fn(UnitId) -> bool,
    ) -> u32 {
        let (field, card, gap) = (self.field, self.field.card(self.unit), self.gap(end.hex));
        let friends = || {
            let others =
                field.fighters(end.hex).filter(|other| *other != self.unit && settled(*other));
            others.map(|other| field.card(other)).filter(|other| other.side == card.side)
        };
        let (fires, guarded) =
            (end.form.is_some_and(Form::fires), friends().any(|it| it.is_troops()));
        let musketry = field.battle.tables.command.engaged_within;
        // Within this range of the enemy nobody stays in column.
        let danger = musketry.saturating_add(1);
        let (marching, near) = (pace == Pace::March, gap <= danger);
        let under_fire = (2..=musketry).contains(&gap);
        // A ford that takes a whole move is crossed only by those who wait on its bank together.
        let crowded = friends().any(|other| marching || other.is_guns() == card.is_guns())
            && !end.hex.neighbours().any(|water| special::is_ford(self.field, end.hex, water));
        let faults: &[(bool, u32)] = match card.kind {
            CounterKind::Infantry | CounterKind::Cavalry => &[
                (!fires && (near || !marching), RECKLESS),
                (fires && marching && !near, SLIGHT),
                (marching && gap < danger, GRAVE),
                (fire::is_among_boulders(field, [end.hex].into_iter()), SLIGHT),
                (crowded, MARKED),
            ],
            CounterKind::Artillery => {
                let deploys = !marching && (arrives || gap <= danger.saturating_add(1));
                &[
                    (gap <= 1 && !guarded, RECKLESS),
                    (under_fire && !guarded, MARKED),
                    (!fires && gap < danger, GRAVE),
                    (!fires && deploys, MARKED),
                    (fires && !deploys, SLIGHT),
                    (deploys && !(fires && self.has_target(end.hex)), MARKED),
                    (crowded, MARKED),
                ]
            }
            CounterKind::Leader | CounterKind::Hq => {
                &[(gap <= 1 && !guarded, RECKLESS), (gap <= 1, MARKED), (under_fire, SLIGHT)]
            }
            CounterKind::Wagon => &[(gap < danger, RECKLESS), (gap == danger, SLIGHT)],
        };
        // 12.4: a stack takes its worst state.
        let state = field[self.unit].worst_state().max(State::Normal);
        let worse = |other: UnitId| other != self.unit && field[other].wing(end.hex).state > state;
        let shared = [
            (card.kind.fights() && field.fighters(end.hex).any(worse), GRAVE),
            // The nearer, the worse, so that one who cannot get clear gets as far as he can.
            (gap <= clear, RECKLESS.saturating_mul(clear.saturating_sub(gap) + 1)),
        ];
        faults.iter().chain(&shared).filter(|(applies, _)| *applies).map(|(_, weight)| weight).sum()
    }

    fn has_target(&self, from: Hex) -> bool {
        let range = self.field.battle.tables.fire.usual_gun_range;
        let mut near = self.enemies.iter().filter(|enemy| from.distance(**enemy) <= range);
        near.any(|enemy| sight::obstacle(self.field, None, from, *enemy).is_none())
    }

    /// The facing that has most of the enemy, and the nearest of him, to the front of a hex; none
    /// if he is far off. `liked` is kept if it is as good as any.
    pub fn best_facing(&self, hex: Hex, liked: Option<Direction>) -> Option<Direction> {
        let near = self.enemies.iter().filter(|enemy| hex.distance(**enemy) <= ALERT).collect_vec();
        let covered = |facing: &Direction| {
            let front = facing.front();
            let ahead = near
                .iter()
                .filter(|enemy| hex.sides_toward(***enemy).iter().any(|side| front.contains(side)));
            let weight: u32 = ahead.map(|enemy| 1 << (2 * (ALERT - hex.distance(**enemy)))).sum();
            let square =
                near.iter().filter(|enemy| hex.sides_toward(***enemy).contains(facing)).count();
            (weight, Some(*facing) == liked, square)
        };
        Direction::ALL.into_iter().max_by_key(covered).filter(|_| !near.is_empty())
    }

    /// The ways to stand at an end with that facing, best first: spread out along `axis` if there
    /// is room, then along the other line, then closed up.
    pub fn stances(&self, end: End, facing: Direction, axis: Direction) -> Vec<Vec<Action>> {
        let (field, state) = (self.field, &self.field[self.unit]);
        if !end.form.is_some_and(Form::fires) {
            return vec![Vec::new()];
        }
        let stays = state.hex == Some(end.hex) && end.spent.0 == 0;
        let across = |way: &Direction| *way != facing && *way != facing.opposite();
        let face = (!stays || state.facing != Some(facing)).then_some(Action::Face(facing));
        let kept = state.extension.first().and_then(|wing| end.hex.side_to(*wing));
        let mut stances = Vec::new();
        if !(stays && kept.as_ref().is_some_and(across)) {
            let free = |hex: &Hex| {
                field.fighters(*hex).all(|other| {
                    other == self.unit
                        || (field.card(other).is_guns() && field[other].state <= state.state)
                })
            };
            let ways =
                [axis, axis.opposite()].into_iter().chain([1, 4, 2, 5].map(|by| facing.turned(by)));
            for wings in (1..frontage(field, self.unit)).rev() {
                for way in ways.clone().filter(across) {
                    let wings = [end.hex.step(way), end.hex.step(way.opposite())][..wings].to_vec();
                    if wings.iter().all(free) {
                        stances.push(
                            face.iter().cloned().chain([Action::Extend(wings)]).collect_vec(),
                        );
                    }
                }
            }
        }
        stances.push(face.into_iter().collect_vec());
        stances
    }
}

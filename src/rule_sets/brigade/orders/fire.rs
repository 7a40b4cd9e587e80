//! Which standing orders a turn must show, and whether its orders to fire can be carried out.

use super::statement::covered;
use crate::arrange::Arrange;
use crate::collect::CollectVec;
use crate::orders::choices::audience;
use crate::orders::standing::{Standing, no_aim, same_matter};
use crate::rule_sets::brigade::report::odds::{has_target, shots};
use crate::rule_sets::brigade::rules::turn::Rehearsal;
use crate::rule_sets::brigade::rules::{Field, Status, UnitId, fire, special};
use crate::rules::{Choice, CounterKind, Heading, Instruction, Mistake, Precept, Target};

/// How far the dice may move a unit and its target toward each other after the rehearsal.
const SLACK: u32 = 2;

impl Standing {
    /// Those of the last envelope that still have somebody to obey them.
    pub fn read(lines: &[String], field: &Field<'_>) -> Standing {
        Standing::of(lines, field.battle, |unit| field[unit].status == Status::Gone)
    }

    /// Those that could bear on this turn's fighting, and that `own` lines do not replace. The turn
    /// shows them to the opponent, so the rest stay out of it.
    pub fn in_play(&self, turn: &Rehearsal<'_>, own: &[&Instruction]) -> Vec<Instruction> {
        let (field, side) = (turn.field(), turn.before.position().side);
        let enemy = field.present(side.opponent());
        let enemy_range = enemy.map(|unit| fire::longest_range(field, unit)).max().unwrap_or(0);
        // A retreat or a rout may run into those whom no fire reaches.
        let upheaval = (enemy_range + SLACK).max(field.battle.tables.morale.flight.into());
        let gap = |unit| field.gap_to_enemy(unit).min(turn.before.gap_to_enemy(unit));
        let bears = |Instruction { scope, precept }: &&Instruction| {
            let mut units = covered(field, *scope);
            let kinds = audience(precept).map(|(kinds, _)| kinds);
            let heeds = |kind: CounterKind| kinds.map_or(kind.fights(), |all| all.contains(&kind));
            units.retain(|unit| heeds(field.card(*unit).kind));
            let mut units = units.into_iter();
            match precept {
                Precept::Toward(Heading::Push, _) => false,
                Precept::Toward(Heading::Cannon, _) => {
                    let roster = &field.battle.roster;
                    let mut his = roster.formations().filter(|one| roster[*one].side != side);
                    his.any(|formation| turn.before.position()[formation].loose_cannon)
                }
                // It also settles who follows a superior, wherever that one falls.
                Precept::Choose(Choice::Senior, _) => units.any(|unit| {
                    let mut posts = field.chain(unit).filter_map(|it| field.formation(it).leader);
                    posts.any(|leader| gap(leader) <= upheaval)
                }),
                Precept::Retreat(_) => units.any(|unit| gap(unit) <= enemy_range),
                Precept::Range(_)
                | Precept::Prefer(_)
                | Precept::Keep(_)
                | Precept::Fire(..)
                | Precept::Choose(Choice::FireFirst | Choice::CounterBattery | Choice::React, _) => {
                    units.any(|unit| {
                        field[unit].can_fire()
                            && field.gap_to_enemy(unit) <= fire::longest_range(field, unit) + SLACK
                    })
                }
                Precept::Choose(..) | Precept::Toward(..) | Precept::Face(_) => {
                    units.any(|unit| gap(unit) <= upheaval)
                }
            }
        };
        let stands = |old: &&Instruction| !own.iter().any(|new| same_matter(old, new));
        self.0.iter().filter(stands).filter(bears).cloned().collect_vec()
    }
}

/// Refuses an order to fire that nobody could carry out, whether the assaults succeed or fail.
pub fn check_aim(rehearsal: &Rehearsal<'_>, instruction: &Instruction) -> Result<(), Box<Mistake>> {
    let Precept::Fire(targets, _) = &instruction.precept else { return Ok(()) };
    let Some(&first) = targets.first() else { return Ok(()) };
    let field = rehearsal.field();
    let units = covered(field, instruction.scope);
    let can_hit = |field: &Field<'_>| {
        let mut pairs = units.iter().flat_map(|unit| targets.iter().map(move |at| (*unit, *at)));
        pairs.any(|(unit, target)| hindrance(field, unit, target).is_none())
    };
    if can_hit(field) || can_hit(rehearsal.hopeful_field()) {
        return Ok(());
    }
    let alone = match units[..] {
        [unit] => {
            Some((field.name(unit).to_owned(), hindrance(field, unit, first).unwrap_or_default()))
        }
        _ => None,
    };
    Err(no_aim("20.3", field, alone, first))
}

/// Why a unit cannot fire on a target; none if it can.
fn hindrance(field: &Field<'_>, unit: UnitId, target: Target) -> Option<String> {
    let enemy = field.card(unit).side.opponent();
    let mut hexes = target.hexes(|unit| field[unit].hexes());
    if hexes.iter().any(|hex| special::can_snipe(field, unit, *hex)) {
        return None;
    }
    hexes.retain(|hex| has_target(field, enemy, *hex));
    hexes.arrange_by(|hex| field[unit].hexes().map(|own| own.distance(*hex)).min());
    let hindrances: Option<Vec<_>> =
        hexes.iter().map(|hex| shots(field, unit, *hex).err()).collect();
    Some(hindrances?.into_iter().next().unwrap_or("no enemy troops or guns are there".to_owned()))
}

//! A player who gives legal orders at random: a yardstick for the built-in player, and a way into
//! corners of the rules that nobody would visit on purpose.

use std::collections::BTreeSet;

use crate::arrange::Arrange;
use crate::fraction::Mp;
use crate::hexmap::Hex;
use crate::orders::picker::Picker;
use crate::rule_sets::brigade::rules::command::{
    self, Delivery, Ledger, Plan, SecretOrder, Stage, Task,
};
use crate::rule_sets::brigade::rules::movement::{self, Party};
use crate::rule_sets::brigade::rules::turn::{Action, Condition, March, Order, Rehearsal};
use crate::rule_sets::brigade::rules::{
    Battle, Field, Form, FormationId, Level, Optional, Phase, Position, Status, UnitId, radius,
    rally,
};
use crate::rules::{At, CounterKind, Instruction, Orders, Precept, RuleSet, Scope};

/// How often lines at fault are struck out before the turn is cut down to what is compelled.
const REVISIONS: usize = 5;

/// A source of random legal turns. The same seed gives the same turns.
pub struct RandomPlayer {
    picker: Picker,
    /// Whether he makes for the enemy, overriding his orders to get there.
    reckless: bool,
}

/// The turn that makes the ledger's claims and the moves that it compels, and nothing else. The
/// rules promise that it is legal.
pub fn least_turn(battle: &Battle, position: &Position, ledger: &Ledger) -> Orders {
    let claims = ledger.claims.iter().map(|claim| Order::Claim(*claim)).collect();
    completed(battle, position, ledger, claims, &[])
}

/// The lines that the public check takes, and after them the moves that the ledger then compels.
fn completed(
    battle: &Battle,
    position: &Position,
    ledger: &Ledger,
    lines: Vec<Order>,
    secret: &[SecretOrder],
) -> Orders {
    let mut rehearsal = Rehearsal::new(battle, position);
    for line in lines {
        rehearsal.add(line).ok();
    }
    if !position.phase.is_deployment() && !rehearsal.is_paused() {
        let overrides = secret.iter().filter(|order| matches!(order, SecretOrder::Override(..)));
        let excused: BTreeSet<_> = overrides.map(SecretOrder::formation).collect();
        ledger.compel(&mut rehearsal, &excused);
    }
    Orders {
        public: rehearsal.orders().map(|(_, order)| order.spell(&battle.roster)).collect(),
        secret: secret.iter().map(|order| order.spell(&battle.roster)).collect(),
        ..Orders::default()
    }
}

impl RandomPlayer {
    /// A player who has no aim at all.
    pub fn new(seed: u64) -> Self {
        RandomPlayer { picker: Picker::new(seed), reckless: false }
    }

    /// A player who seeks a fight, and overrides his orders to find one.
    pub fn reckless(seed: u64) -> Self {
        RandomPlayer { reckless: true, ..RandomPlayer::new(seed) }
    }

    /// A turn for the side to move, whose ledger has had this turn's rolls.
    pub fn turn(&mut self, battle: &Battle, position: &Position, ledger: &Ledger) -> Orders {
        let mut rehearsal = Rehearsal::new(battle, position);
        let mut secret = Vec::new();
        if position.phase.is_deployment() {
            self.deploy(&mut rehearsal);
        } else {
            self.command(&mut rehearsal, ledger);
            secret = self.write_orders(&rehearsal.commanded(), rehearsal.is_paused());
            self.march(&mut rehearsal);
        }
        let standing = self.instructions(&rehearsal.before);
        let standing = standing.iter().map(|line| line.spell(&battle.roster)).collect();
        let mut lines: Vec<_> = rehearsal.orders().map(|(_, order)| order.clone()).collect();
        for _ in 0..REVISIONS {
            let orders = completed(battle, position, ledger, lines, &secret);
            let Err(mistakes) = battle.write(ledger, position, &orders) else {
                return Orders { standing, ..orders };
            };
            let sound = |at| mistakes.iter().all(|mistake| mistake.at != at);
            let kept = orders.public.iter().enumerate().filter(|(at, _)| sound(At::Public(*at)));
            lines = kept.filter_map(|(_, line)| Order::read(line, battle).ok()).collect();
            let kept = secret.into_iter().enumerate().filter(|(at, _)| sound(At::Secret(*at)));
            secret = kept.map(|(_, order)| order).collect();
        }
        Orders { standing, ..least_turn(battle, position, ledger) }
    }

    /// A hex where somebody stands or that gives points.
    fn landmark(&mut self, field: &Field<'_>) -> Option<Hex> {
        let goals = field.battle.objectives.iter().flat_map(|goal| goal.hexes.iter().copied());
        self.picker.pick(field.position().units.iter().filter_map(|unit| unit.hex).chain(goals))
    }

    fn own_formations(field: &Field<'_>) -> Vec<FormationId> {
        let own = |formation: &FormationId| {
            let card = field.formation(*formation);
            card.side == field.position().side && card.level < Level::Army
        };
        field.battle.roster.formations().filter(own).filter(|own| field.in_play(*own)).collect()
    }

    fn deploy(&mut self, rehearsal: &mut Rehearsal<'_>) {
        for name in rehearsal.before.battle.variants.keys() {
            if self.picker.one_in(3) {
                rehearsal.add(Order::Variant(name.clone())).ok();
            }
        }
        let field = rehearsal.field().clone();
        for (unit, hex) in field.present(field.position().side).map(|id| (id, field[id].hex)) {
            let action = match hex.filter(|_| self.picker.one_in(3)) {
                Some(hex) => Action::Place(hex.step(self.picker.direction())),
                None => Action::Face(self.picker.direction()),
            };
            if self.picker.one_in(3) {
                rehearsal.add(Order::March(March::of(unit, vec![action]))).ok();
            }
        }
    }

    /// The public part of the command phase.
    fn command(&mut self, rehearsal: &mut Rehearsal<'_>, ledger: &Ledger) {
        let field = rehearsal.before.clone();
        let mut lines: Vec<_> = ledger.claims.iter().map(|claim| Order::Claim(*claim)).collect();
        for formation in field.battle.roster.formations() {
            if field.position()[formation].loose_cannon {
                lines.extend(self.plan(&field).map(|plan| Order::Cannon(formation, plan)));
            }
        }
        if self.picker.one_in(6) {
            lines.push(Order::Pause);
        }
        if self.picker.one_in(12) {
            lines.extend(
                self.picker
                    .pick(command::commands(&field, field.position().side))
                    .map(Order::Retreat),
            );
        }
        lines.extend(self.instructions(&field).into_iter().map(Order::Doctrine));
        for line in lines {
            rehearsal.add(line).ok();
        }
    }

    fn task(&mut self, field: &Field<'_>) -> Option<Task> {
        let (to, other) = (self.landmark(field)?, self.picker.pick(Self::own_formations(field))?);
        let via = self.landmark(field).filter(|_| self.picker.one_in(3)).into_iter().collect();
        let (other, range) = (field.formation(other).id.clone(), self.picker.below(5) as u32);
        Some(match self.picker.below(9) {
            0..3 => {
                let played = field.battle.plays(Optional::AttackIntensity);
                Task::Attack { to, via, intensity: played.then(|| 1 + self.picker.below(3) as u8) }
            }
            3..5 => Task::Move { to, via, until_enemy: (range > 2).then_some(range) },
            5 => Task::Defend { at: to, within: range },
            6 => Task::Support(other),
            7 => Task::Attach(other),
            _ => Task::Await,
        })
    }

    fn plan(&mut self, field: &Field<'_>) -> Option<Plan> {
        let mut plan = Plan::of(self.task(field)?);
        if self.picker.one_in(4) {
            let track = &field.battle.track;
            let at = (0..4).try_fold(field.position().time, |time, _| track.after(time));
            plan.0
                .push(Stage { at: at.filter(|_| self.picker.one_in(2)), task: self.task(field)? });
        }
        Some(plan)
    }

    fn write_orders(&mut self, field: &Field<'_>, paused: bool) -> Vec<SecretOrder> {
        let mut orders = Vec::new();
        if self.reckless && !paused {
            for command in command::commands(field, field.position().side) {
                orders.extend(
                    (!self.picker.one_in(4)).then(|| SecretOrder::Override(command, "on".into())),
                );
            }
        }
        for _ in 0..self.picker.below(if field.position().phase == Phase::Command { 3 } else { 0 })
        {
            let (formation, plan) =
                (self.picker.pick(Self::own_formations(field)), self.plan(field));
            let by = self.picker.pick([Delivery::Written, Delivery::Oral, Delivery::InPerson]);
            orders.extend(formation.zip(plan).map(|(formation, plan)| {
                match by.filter(|_| !self.picker.one_in(3)) {
                    Some(by) => SecretOrder::Send(formation, by, plan, String::new()),
                    None => SecretOrder::Initiative(formation, plan, String::new()),
                }
            }));
        }
        orders
    }

    fn instructions(&mut self, field: &Field<'_>) -> Vec<Instruction> {
        let guns = Scope::Arm(CounterKind::Artillery);
        let mut all = vec![
            Instruction { scope: guns, precept: Precept::Range(self.picker.below(11) as u8) },
            Instruction { scope: guns, precept: Precept::Keep(self.picker.below(30) as u16) },
        ];
        let retreat = self.landmark(field).map(Precept::Retreat);
        all.extend(retreat.map(|precept| Instruction { scope: Scope::All, precept }));
        all.retain(|_| self.picker.one_in(2));
        all
    }

    /// Headquarters go first and leaders next, so that the troops know where their radius lies.
    fn march(&mut self, rehearsal: &mut Rehearsal<'_>) {
        let before = rehearsal.before.clone();
        let able = |unit: &UnitId| {
            before.card(*unit).side == before.position().side
                && matches!(before[*unit].status, Status::Present | Status::Ready)
        };
        let mut units: Vec<_> = before.battle.roster.units().filter(able).collect();
        units.arrange_by(|unit| {
            let kind = before.card(*unit).kind;
            (kind != CounterKind::Hq, kind != CounterKind::Leader, self.picker.below(1_000))
        });
        let mut assaulted = None;
        for unit in units {
            for _ in 0..if self.reckless { 3 } else { 2 } {
                let hex = assaulted.filter(|_| self.picker.one_in(8));
                let taken = self.picker.one_in(2);
                let field = rehearsal.field();
                let Some(mut march) = self.line(field, unit) else { break };
                march.condition = hex.map(if taken { Condition::Taken } else { Condition::Held });
                let target = march.target();
                if rehearsal.add(Order::March(march)).is_ok() {
                    assaulted = target.or(assaulted);
                    break;
                }
            }
        }
    }

    /// Something for a unit to try; none if it is to stand.
    fn line(&mut self, field: &Field<'_>, unit: UnitId) -> Option<March> {
        let (card, state) = (field.card(unit), &field[unit]);
        if state.stragglers > 0
            && self.picker.one_in(2)
            && rally::check_recovery(field, unit).is_ok()
        {
            return Some(March::of(unit, vec![Action::Recover]));
        }
        if self.picker.one_in(6) {
            return None;
        }
        let forms = Form::of(card.kind);
        let near = field.gap_to_enemy(unit) < 5;
        let form = forms.map(|forms| forms[usize::from(near == self.picker.one_in(5))]);
        let mut actions: Vec<_> = form.map(Action::Form).into_iter().collect();
        let mut here = state.hex.or_else(|| self.picker.pick(movement::entries(field, unit)))?;
        actions.extend(state.hex.is_none().then_some(Action::Enter(here)));
        let forced = form == Some(Form::Column) && self.picker.one_in(6);
        actions.extend(forced.then_some(Action::Force));
        let path = self.path(field, unit, form, here, if forced { 8 } else { 5 });
        here = path.last().copied().unwrap_or(here);
        actions.extend((!path.is_empty()).then_some(Action::Move(path)));
        let enemy = Some(card.side.opponent());
        let foe = self.picker.pick(here.neighbours().filter(|hex| field.holder(*hex) == enemy));
        if card.kind.fights() {
            let way = foe.and_then(|hex| here.side_to(hex)).unwrap_or(self.picker.direction());
            let wings = [1, 4].map(|turn| here.step(way.turned(turn)));
            actions.push(Action::Face(way));
            actions.extend(match (foe, self.picker.below(12)) {
                (Some(hex), 0..6) => Some(Action::Assault(hex)),
                (_, 6) if card.is_guns() => Some(Action::Split(2)),
                (_, 7) if card.is_guns() => Some(Action::Join),
                (_, count @ 6..8) => Some(Action::Extend(wings[..count - 5].to_vec())),
                (_, 8) => Some(Action::Top),
                (_, 9) => Some(Action::Contract),
                _ => None,
            });
        }
        let mut march = March::of(unit, actions);
        let company = state.hex.map_or(&[][..], |hex| field.stack(hex));
        let companion = self.picker.pick(company.iter().copied().filter(|other| *other != unit));
        march.units.extend(companion.filter(|_| self.picker.one_in(8)));
        Some(march).filter(|march| !march.actions.is_empty())
    }

    /// A way to the better of a few hexes that the unit could reach for so many points.
    fn path(
        &mut self,
        field: &Field<'_>,
        unit: UnitId,
        form: Option<Form>,
        from: Hex,
        points: u32,
    ) -> Vec<Hex> {
        let side = field.card(unit).side;
        let reach = Party::alone(field, unit, form).reach(from, Mp::whole(points), |_| false);
        let draws = if self.reckless { 8 } else { 2 };
        let mut ends: Vec<_> = (0..draws).filter_map(|_| self.picker.pick(reach.hexes())).collect();
        if self.reckless {
            ends.arrange_by(|hex| field.enemy_distance(side, **hex));
        }
        let end = ends.into_iter().find(|hex| radius::keeps_radius(field, unit, from, &[**hex]));
        end.and_then(|hex| reach.path(*hex)).unwrap_or_default()
    }
}

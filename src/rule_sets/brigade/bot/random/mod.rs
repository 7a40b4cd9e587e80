//! A player who gives legal orders at random: a yardstick for the built-in player, and a way into
//! corners of the rules that nobody would visit on purpose.

mod marches;

use crate::collect::CollectVec;
use crate::hexmap::Hex;
use crate::orders::picker::Picker;
use crate::rule_sets::brigade::rules::command::{
    self, Delivery, Ledger, Plan, SecretOrder, Signal, Stage, Start, Task,
};
use crate::rule_sets::brigade::rules::turn::{Action, Claim, March, Order, Rehearsal};
use crate::rule_sets::brigade::rules::{
    Battle, Field, FormationId, Level, Optional, Phase, Position, chain,
};
use crate::rules::{
    At, Choice, CounterKind, Heading, Instruction, Orders, Precept, RuleSet, Scope,
};
use crate::sorted::SortedSet;

/// How often lines at fault are struck out before the turn is cut down to what is compelled.
const REVISIONS: usize = 5;

/// A source of random legal turns. The same seed gives the same turns.
pub struct RandomPlayer {
    picker: Picker,
    /// Whether he makes for the enemy: by orders to attack, and by overriding others where he may.
    reckless: bool,
}

/// The turn that makes the ledger's claims and the moves and silence that it compels, and no more. The
/// rules promise that it is legal.
pub fn least_turn(battle: &Battle, position: &Position, ledger: &Ledger) -> Orders {
    let claims = ledger.claims.iter().map(|claim| Order::Claim(*claim)).collect_vec();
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
        ledger.compel(&mut rehearsal, &overridden(secret));
    }
    let field = rehearsal.commanded();
    let hiding =
        command::own_formations(&field).filter(|it| ledger.hidden_march(&field, *it).is_some());
    let silence = hiding.flat_map(|command| Ledger::silence(&field, command));
    Orders {
        standing: silence.map(|line| line.spell(&battle.roster)).collect_vec(),
        public: rehearsal.orders().map(|(_, order)| order.spell(&battle.roster)).collect_vec(),
        secret: secret.iter().map(|order| order.spell(&battle.roster)).collect_vec(),
        ..Orders::default()
    }
}

fn overridden(secret: &[SecretOrder]) -> SortedSet<FormationId> {
    let overrides = secret.iter().filter(|order| matches!(order, SecretOrder::Override(..)));
    overrides.map(SecretOrder::formation).collect()
}

impl RandomPlayer {
    /// A player who has no aim at all.
    pub fn new(seed: u64) -> Self {
        RandomPlayer { picker: Picker::new(seed), reckless: false }
    }

    /// A player who seeks a fight, and writes or overrides his orders to find one.
    pub fn reckless(seed: u64) -> Self {
        RandomPlayer { reckless: true, ..RandomPlayer::new(seed) }
    }

    /// A turn for the side to move, whose ledger has had this turn's rolls.
    pub fn turn(&mut self, battle: &Battle, position: &Position, ledger: &Ledger) -> Orders {
        let mut rehearsal = Rehearsal::new(battle, position);
        let mut secret;
        if position.phase.is_deployment() {
            self.deploy(&mut rehearsal);
            secret = self.preset_orders(&rehearsal.commanded());
        } else {
            self.command(&mut rehearsal, ledger);
            secret = self.write_orders(&rehearsal.commanded(), rehearsal.is_paused());
            self.march(&mut rehearsal, ledger, &overridden(&secret));
        }
        let standing = self.instructions(&rehearsal.before);
        let standing = standing.iter().map(|line| line.spell(&battle.roster)).collect_vec();
        let mut lines = rehearsal.orders().map(|(_, order)| order.clone()).collect_vec();
        for _ in 0..REVISIONS {
            let mut orders = completed(battle, position, ledger, lines, &secret);
            orders.standing.splice(..0, standing.clone());
            let Err(mistakes) = battle.write(ledger, position, &orders) else {
                return orders;
            };
            let sound = |at| mistakes.iter().all(|mistake| mistake.at != at);
            let kept = orders.public.iter().enumerate().filter(|(at, _)| sound(At::Public(*at)));
            lines = kept.filter_map(|(_, line)| Order::read(line, battle).ok()).collect_vec();
            let kept = secret.into_iter().enumerate().filter(|(at, _)| sound(At::Secret(*at)));
            secret = kept.map(|(_, order)| order).collect_vec();
        }
        least_turn(battle, position, ledger)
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
        field.battle.roster.formations().filter(own).filter(|own| field.in_play(*own)).collect_vec()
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
        let mut lines = ledger.claims.iter().map(|claim| Order::Claim(*claim)).collect_vec();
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
                    .filter(|command| ledger.may_retreat(&field, *command))
                    .map(Order::Retreat),
            );
        }
        let formations = Self::own_formations(&field);
        if self.picker.one_in(3) {
            let apart = formations.iter().copied().filter(|it| field.position()[*it].on_goal);
            lines.extend(self.picker.pick(apart).map(|it| Order::Claim(Claim::Rejoin(it))));
        }
        if self.picker.one_in(4) {
            let movable = |unit: &_| field.card(*unit).alone.is_some();
            let unit = self.picker.pick(field.present(field.position().side).filter(movable));
            let hosts = formations.iter().filter(|it| field.formation(**it).lone.is_none());
            lines.extend(unit.zip(self.picker.pick(hosts)).map(|(it, to)| Order::Assign(it, *to)));
        }
        if field.battle.plays(Optional::Breastworks) {
            let troops = field.present(field.position().side);
            for unit in troops.filter(|unit| field.card(*unit).is_troops()) {
                let facing = Some(self.picker.direction()).filter(|_| self.picker.one_in(2));
                lines.extend(self.picker.one_in(4).then_some(Order::Dig(unit, facing)));
            }
        }
        lines.extend(self.instructions(&field).into_iter().map(Order::Doctrine));
        for line in lines {
            rehearsal.add(line).ok();
        }
    }

    fn task(&mut self, field: &Field<'_>) -> Option<Task> {
        let (to, other) = (self.landmark(field)?, self.picker.pick(Self::own_formations(field))?);
        let via = self.landmark(field).filter(|_| self.picker.one_in(3)).into_iter().collect_vec();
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

    /// Page 29: now and then an attack or a move is a hidden march, where those are played.
    fn perhaps_secretly(&mut self, field: &Field<'_>, task: Task) -> Task {
        let may = field.battle.plays(Optional::HiddenMarches)
            && matches!(task, Task::Attack { .. } | Task::Move { .. });
        if may && self.picker.one_in(2) {
            return Task::Secretly(Box::new(task), self.picker.below(3) as u8);
        }
        task
    }

    fn plan(&mut self, field: &Field<'_>) -> Option<Plan> {
        let task = self.task(field)?;
        let mut plan = Plan::of(self.perhaps_secretly(field, task));
        if self.picker.one_in(4) {
            let track = &field.battle.track;
            let at = (0..4).try_fold(field.position().time, |time, _| track.after(time));
            let start = match self.picker.below(4) {
                0 => at.map(Start::At),
                1 if field.procedures().offers_choices => self.signal(field),
                _ => None,
            };
            plan.0.push(Stage { start, task: self.task(field)? });
        }
        Some(plan)
    }

    fn signal(&mut self, field: &Field<'_>) -> Option<Start> {
        let commands = command::commands(field, field.position().side);
        let giver = *commands.get(self.picker.below(commands.len().max(1)))?;
        let signals =
            [Signal::Arrives, Signal::Engages, Signal::Reaches(field.headquarters_hex(giver)?)];
        Some(Start::When(field.formation(giver).id.clone(), signals[self.picker.below(3)]))
    }

    /// An attack on the enemy who is nearest to a command.
    fn offensive(&mut self, field: &Field<'_>, command: FormationId) -> Option<Plan> {
        let enemy = field.held(field.position().side.opponent());
        let (_, to) = enemy.nearest(field.headquarters_hex(command)?)?;
        let played = field.battle.plays(Optional::AttackIntensity);
        let intensity = played.then(|| 1 + self.picker.below(3) as u8);
        Some(Plan::of(
            self.perhaps_secretly(field, Task::Attack { to, via: Vec::new(), intensity }),
        ))
    }

    /// 10.1i.
    fn preset_orders(&mut self, field: &Field<'_>) -> Vec<SecretOrder> {
        let commands = command::commands(field, field.position().side).into_iter();
        let order = |command| {
            let plan =
                if self.reckless { self.offensive(field, command) } else { self.plan(field) };
            Some(SecretOrder::Holds(command, plan?, String::new()))
        };
        commands.filter(|_| command::may_preset(field)).filter_map(order).collect_vec()
    }

    fn write_orders(&mut self, field: &Field<'_>, paused: bool) -> Vec<SecretOrder> {
        let (commands, mut orders) = (command::commands(field, field.position().side), Vec::new());
        let overrides =
            field.procedures().overrides_freely || field.battle.plays(Optional::Override);
        for &command in commands.iter().filter(|_| self.reckless && overrides && !paused) {
            orders.extend(
                (!self.picker.one_in(4)).then(|| SecretOrder::Override(command, "on".into())),
            );
        }
        if field.position().phase == Phase::Command {
            for _ in 0..self.picker.below(3) {
                orders.extend(self.written_order(field, &commands));
            }
        }
        orders
    }

    fn written_order(
        &mut self,
        field: &Field<'_>,
        commands: &[FormationId],
    ) -> Option<SecretOrder> {
        let (any, prose) = (self.picker.pick(Self::own_formations(field))?, String::new());
        let (whole, army) = (field.parent(any)?, field.formation(any).army);
        let usual = command::usual_delivery(field, any);
        let all = [Delivery::Written, Delivery::Oral, Delivery::InPerson, Delivery::Conference];
        let (by, plan) = (self.picker.pick(all.into_iter().chain([usual; 4]))?, self.plan(field)?);
        Some(match self.picker.below(if self.reckless { 20 } else { 12 }) {
            0..5 => SecretOrder::Send(any, by, plan, prose),
            5 if field.battle.plays(Optional::LeadersDig) => {
                SecretOrder::Initiative(any, Plan::of(Task::Entrench), prose)
            }
            5..8 => SecretOrder::Initiative(any, plan, prose),
            8 => SecretOrder::Urge(whole, any, plan, prose),
            9 => {
                let to = field.headquarters_hex(any)?;
                let task = Task::Move { to, via: Vec::new(), until_enemy: None };
                SecretOrder::Send(army, Delivery::Oral, Plan::of(task), prose)
            }
            10..12 => {
                let part =
                    Task::Detach(field.formation(any).id.clone(), Plan::of(self.task(field)?));
                let plan = Plan([Plan::of(part).0, plan.0].concat());
                SecretOrder::Send(chain::command_over(field, whole)?, by, plan, prose)
            }
            roll => {
                let command = *self.picker.pick(commands)?;
                let plan = self.offensive(field, command)?;
                match roll {
                    ..17 => SecretOrder::Send(command, usual, plan, prose),
                    _ => SecretOrder::Initiative(command, plan, prose),
                }
            }
        })
    }

    fn instructions(&mut self, field: &Field<'_>) -> Vec<Instruction> {
        let guns = Scope::Arm(CounterKind::Artillery);
        let mut all = vec![
            Instruction { scope: guns, precept: Precept::Range(self.picker.below(11) as u8) },
            Instruction { scope: guns, precept: Precept::Keep(self.picker.below(30) as u16) },
        ];
        let mut precepts = Vec::from_iter(self.landmark(field).map(Precept::Retreat));
        if field.procedures().offers_choices {
            let choose = |(choice, _)| Precept::Choose(choice, self.picker.one_in(2));
            precepts.extend(Choice::ALL.map(choose));
            for (heading, _) in Heading::ALL {
                precepts.extend(self.landmark(field).map(|hex| Precept::Toward(heading, hex)));
            }
            precepts.push(Precept::Face(self.picker.direction()));
        }
        for precept in precepts {
            let scopes = [Scope::All, Scope::All, guns, Scope::Arm(CounterKind::Infantry)];
            all.extend(self.picker.pick(scopes).map(|scope| Instruction { scope, precept }));
        }
        all.retain(|_| self.picker.one_in(2));
        all
    }
}

//! Rule 1.1: a step, in the order of play.

mod event;
pub mod forecast;
mod grammar;
mod play;
mod rehearsal;
mod trial;
mod undo;

pub use crate::rules::{Modifier, Modifiers};
pub use event::{Assault, Event, Fate, Fire, Harm, Incident, MoraleCheck, Occasion, Strain};
pub(crate) use grammar::KEYWORDS;
pub use grammar::{Action, Claim, Condition, March, Order};
pub(crate) use play::Luck;
pub use play::Play;
pub(crate) use rehearsal::rewind::Mark;
pub use rehearsal::{Movement, Rehearsal};

use super::command::{self, Plan, Task};
use super::{
    Battle, Field, Formation, FormationId, Level, Phase, Position, burst, chain, fieldworks, fire,
    movement, rally,
};
use crate::collect::CollectVec;
use crate::dice::Dice;
use crate::rules::{Doctrine, Instruction, Mistake, Precept, Scope, Target, refuse};
use crate::side::Side;

/// Plays a step whose orders have been checked, against the opponent's standing orders.
pub(crate) fn resolve(
    battle: &Battle,
    position: &Position,
    orders: &[String],
    standing: &[String],
    dice: &mut Dice,
) -> (Position, Vec<Event>) {
    let orders = orders.iter().filter_map(|line| Order::read(line, battle).ok()).collect_vec();
    let mut play =
        Play::new(Field::new(battle, position), std::mem::replace(dice, Dice::fixed([])));
    play.step(&orders, Doctrine::standing(standing, battle));
    *dice = play.dice;
    (play.field.position, play.events)
}

impl Play<'_> {
    /// Carries out one line, or says why it cannot be.
    pub(super) fn obey(&mut self, order: &Order) -> Result<(), Box<Mistake>> {
        match order {
            Order::Variant(name) => self.choose_variant(name),
            Order::Claim(claim) => self.claim(*claim),
            Order::Cannon(formation, plan) => self.impose(*formation, plan),
            Order::Retreat(formation) => self.sound_retreat(*formation),
            Order::Assign(battery, to) => command::reassign(self, *battery, *to),
            Order::Dig(unit, facing) => fieldworks::dig(self, *unit, *facing),
            Order::Pause => {
                self.events.push(Event::Paused);
                Ok(())
            }
            Order::Doctrine(instruction) => self.instruct(instruction),
            Order::March(march) if self.field.position.phase.is_deployment() => self.deploy(march),
            Order::March(march) => {
                let held =
                    |hex| self.field.holder(hex) == Some(self.field.position.side.opponent());
                match march.condition {
                    Some(Condition::Taken(hex)) if held(hex) => Ok(()),
                    Some(Condition::Held(hex)) if !held(hex) => Ok(()),
                    _ => movement::march(self, march),
                }
            }
        }
    }

    /// R4. Only the ledger can show that a claim is true; here it need only be possible.
    fn claim(&mut self, claim: Claim) -> Result<(), Box<Mistake>> {
        let own = self.field.formation(claim.formation()).side == self.field.position.side;
        if own
            && !matches!(
                claim,
                Claim::Goal(_) | Claim::Attach(..) | Claim::LooseCannon(_) | Claim::Setback(..)
            )
            && let Some(made) = command::declare(self, claim)
                .or_else(|| fieldworks::allow(self, claim))
                .or_else(|| burst::declare(self, claim))
                .or_else(|| self.special_claim(claim))
        {
            return made;
        }
        let (field, formation) = (&self.field, claim.formation());
        let card = field.formation(formation);
        let possible = match claim {
            Claim::Goal(_) => !chain::is_command(field, formation),
            Claim::Attach(_, whole) => field.battle.roster.may_join(formation, whole),
            Claim::LooseCannon(_) => chain::receiver(field, formation).is_some(),
            Claim::Setback(..) => {
                chain::is_command(field, formation) && field.position[formation].setback.is_none()
            }
            _ => false,
        };
        if card.side != field.position.side || card.level == Level::Army || !possible {
            return Err(refuse(
                "R4",
                format!("that cannot be claimed of {}", card.name),
                "let `adjutant sign` write the claims",
            ));
        }
        if let Claim::Attach(_, whole) = claim {
            self.attach(formation, whole);
            return Ok(());
        }
        let state = &mut self.field.position.formations[formation.0];
        state.on_goal |= matches!(claim, Claim::Goal(_));
        state.loose_cannon |= matches!(claim, Claim::LooseCannon(_));
        if let Claim::Setback(_, setback) = claim {
            state.setback = Some(setback);
        }
        self.events.push(Event::Claimed(claim));
        Ok(())
    }

    /// 10.5c: one formation serves in another from now on.
    pub(super) fn attach(&mut self, part: FormationId, whole: FormationId) {
        let roster = &self.field.battle.roster;
        let state = &mut self.field.position.formations[part.0];
        state.on_goal = false;
        state.attached_to = (roster[part].parent != Some(whole)).then(|| roster[whole].id.clone());
        self.field.reorganise();
        self.events.push(Event::Claimed(Claim::Attach(part, whole)));
    }

    /// 10.2g.
    fn impose(&mut self, formation: FormationId, plan: &Plan) -> Result<(), Box<Mistake>> {
        let field = &self.field;
        let (battle, card) = (field.battle, field.formation(formation));
        if card.side == field.position.side || !field.position[formation].loose_cannon {
            let cause = format!("{} is not an enemy formation led by a loose cannon", card.name);
            return Err(refuse("10.2g", cause, "leave the line out"));
        }
        let sound = plan.check(formation, &battle.board, &battle.roster);
        sound.map_err(|why| {
            refuse("10.2g", why, "write an order that its own commander could give")
        })?;
        command::check_intensity(field, plan)?;
        command::check_imposed(field, plan)?;
        if plan.joins().is_some()
            || plan.leads().is_some()
            || plan.errand().is_some()
            || plan.is_secret()
            || plan.awaits_signal()
            || plan.0.iter().any(|stage| matches!(stage.task, Task::Leave { .. }))
        {
            return Err(refuse(
                "10.2g",
                "a loose cannon joins nobody, leads no wing and stays on the map",
                "use attack, move, defend, support or await",
            ));
        }
        let state = &mut self.field.position.formations[formation.0];
        (state.loose_cannon, state.imposed) = (false, Some(plan.to_string()));
        self.events.push(Event::Imposed(formation, plan.clone()));
        Ok(())
    }

    /// 10.4.
    fn sound_retreat(&mut self, formation: FormationId) -> Result<(), Box<Mistake>> {
        let field = &self.field;
        let card = field.formation(formation);
        if card.side != field.position.side || !chain::is_command(field, formation) {
            let remedy = "name one of your corps, or a division on a goal of its own";
            return Err(refuse("10.4", format!("{} cannot retreat by itself", card.name), remedy));
        }
        self.events.push(Event::EmergencyRetreat(formation));
        Ok(())
    }

    fn instruct(&mut self, instruction: &Instruction) -> Result<(), Box<Mistake>> {
        let side = self.field.position.side;
        check_instruction(&self.field, instruction, side)?;
        self.doctrines.entry(side).or_default().add(instruction.clone());
        Ok(())
    }

    /// Plays a step whose orders have passed the public check.
    pub(super) fn step(&mut self, orders: &[Order], standing: Doctrine) {
        let (phase, side) = (self.field.position.phase, self.field.position.side);
        self.doctrines.insert(side.opponent(), standing);
        if phase == Phase::Command {
            // The ledger has read these as the player-turn began.
            let checked = command::is_stoppage_turn(&self.field);
            self.for_formations(side, |state| {
                state.under_fire &= !checked;
                state.imposed = None;
            });
        }
        let (marches, others): (Vec<_>, Vec<_>) =
            orders.iter().partition(|order| matches!(order, Order::March(_)));
        // The check has passed, and a march that the dice spoil lapses by itself.
        others.into_iter().for_each(|order| _ = self.obey(order));
        burst::check_stragglers(self, orders);
        if matches!(phase, Phase::Command | Phase::Resumed) && !orders.contains(&Order::Pause) {
            command::begin_movement(self, orders);
        }
        marches.into_iter().for_each(|order| _ = self.obey(order));
        match phase {
            Phase::FirstDeployment | Phase::SecondDeployment => self.end_deployment(),
            _ if orders.contains(&Order::Pause) => self.field.position.phase = Phase::Resumed,
            Phase::Command | Phase::Resumed => self.end_player_turn(orders),
            Phase::Over => {}
        }
    }

    pub(super) fn for_formations(&mut self, side: Side, edit: impl Fn(&mut Formation)) {
        let roster = &self.field.battle.roster;
        for formation in roster.formations().filter(|formation| roster[*formation].side == side) {
            edit(&mut self.field.position.formations[formation.0]);
        }
    }

    fn end_deployment(&mut self) {
        let side = self.field.position.side;
        movement::end_set_up(self);
        self.gather_leaders(side);
        for unit in self.field.present(side).collect_vec() {
            let hexes = self.field[unit].hexes().collect_vec();
            self.occupy(unit, &hexes);
        }
        let position = &mut self.field.position;
        if position.phase == Phase::FirstDeployment {
            (position.phase, position.side) = (Phase::SecondDeployment, side.opponent());
        } else {
            let first = position.resumes.take().unwrap_or(self.field.battle.track.first_player());
            self.hand_move_to(first);
        }
    }

    /// All that follows the moves: resupply, the other side's fire, the mover's, and the rally.
    fn end_player_turn(&mut self, orders: &[Order]) {
        let (battle, side) = (self.field.battle, self.field.position.side);
        command::end_movement(self, orders);
        movement::end_movement(self);
        self.gather_leaders(side);
        fire::resupply(self, side);
        fire::fire_phase(self, side.opponent());
        fire::fire_phase(self, side);
        self.moved.clear();
        Side::ARMIES.into_iter().for_each(|side| self.gather_leaders(side));
        rally::rally_phase(self, side);
        self.note_end_of_turn(side);
        command::direct_cannons(self);
        let next = battle.track.after_player_turn(self.field.position.time, side);
        match (self.take_stock(), next) {
            (false, Some(time)) => {
                self.field.position.time = time;
                self.hand_move_to(side.opponent());
            }
            _ => self.field.position.phase = Phase::Over,
        }
    }

    fn hand_move_to(&mut self, side: Side) {
        (self.field.position.phase, self.field.position.side) = (Phase::Command, side);
        self.call_reinforcements(side);
        self.restore_seniority(side);
        self.note_start_of_turn(side);
        command::begin_turn(self);
        fieldworks::finish(self);
    }
}

/// Rule 4.8: whether an instruction is for that side's units, and against the other's.
fn check_instruction(
    field: &Field<'_>,
    instruction: &Instruction,
    side: Side,
) -> Result<(), Box<Mistake>> {
    let stranger = match instruction.scope {
        Scope::Unit(unit) if field.card(unit).side != side => Some(field.name(unit)),
        Scope::Formation(other) if field.formation(other).side != side => {
            Some(&field.formation(other).name[..])
        }
        _ => None,
    };
    if let Some(name) = stranger {
        return Err(refuse("R3", format!("{name} is the other side's"), "order your own units"));
    }
    let Precept::Fire(targets, _) = &instruction.precept else { return Ok(()) };
    for target in targets {
        if let Target::Unit(unit) = *target
            && (field.card(unit).side == side || !fire::is_target(field, unit))
        {
            return Err(refuse(
                "R3",
                format!("{} is no target", field.name(unit)),
                "name enemy troops or guns, or a hex",
            ));
        }
    }
    Ok(())
}

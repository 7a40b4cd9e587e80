//! 8.2 and 10.1: entering a turn's new orders in the ledger. No dice are rolled here.

use super::plan::{Plan, Task};
use super::{Delivery, Ledger, SecretOrder, binding, command_points, find_receiver, phase};
use crate::fault::{Fault, Within, require};
use crate::limits;
use crate::rule_sets::brigade::rules::turn::{Claim, Order, Rehearsal};
use crate::rule_sets::brigade::rules::{
    Battle, Field, FormationId, Level, Optional, Phase, chain, movement, special,
};
use crate::rules::{At, Mistake, Orders, refuse};
use crate::side::Side;
use crate::sorted::{SortedMap, SortedSet};

/// A turn's secret orders being entered.
struct Writing<'a, 'b> {
    field: &'a Field<'b>,
    ledger: Ledger,
    spent: SortedMap<FormationId, u32>,
    overridden: SortedSet<FormationId>,
}

impl Battle {
    /// The ledger before a side's deployment: its printed orders.
    pub(crate) fn printed_ledger(&self, side: Side) -> Ledger {
        if self.plays(Optional::RadiusOnly) {
            return Ledger::default();
        }
        let own = self
            .printed_orders
            .iter()
            .filter(|(formation, _)| self.roster[*formation].side == side);
        let book =
            |plan: &Plan| super::Book { accepted: Some(plan.clone()), ..super::Book::default() };
        let books = own.map(|(formation, plan)| (self.roster[*formation].id.clone(), book(plan)));
        let mut ledger = Ledger { books: books.collect(), ..Ledger::default() };
        for (formation, at) in self.joining.iter().filter(|(it, _)| self.roster[**it].side == side)
        {
            ledger.books.entry(self.roster[*formation].id.clone()).or_default().join_army(*at);
        }
        for rule in &self.specials {
            for held in rule.holds() {
                if let Some(book) = ledger.books.get_mut(&self.roster[*held].id) {
                    book.awaits = Some(rule.id.clone());
                }
            }
        }
        for (formation, plan, delay) in &self.delayed_orders {
            if self.roster[*formation].side == side {
                let book = ledger.books.entry(self.roster[*formation].id.clone()).or_default();
                book.delayed = Some((plan.clone(), *delay));
            }
        }
        ledger
    }

    /// Checks that the printed orders leave the envelope room for a turn.
    pub(crate) fn check_printed_ledgers(&self) -> Result<(), Fault> {
        let printed = self.printed_orders.iter().map(|(_, plan)| plan);
        let mut printed = printed.chain(self.delayed_orders.iter().map(|(_, plan, _)| plan));
        require(!printed.any(Plan::is_secret), || {
            "a printed order is known to both players: leave `secretly` out".into()
        })
        .within("orders")?;
        let fit = Side::ARMIES.iter().all(|side| self.printed_ledger(*side).fits(self));
        require(fit, || "these fill over half an envelope: raise `envelope_bytes`".into())
            .within("orders")
    }

    /// The owner's check, and the ledger after the turn.
    pub(crate) fn write_ledger(
        &self,
        rolled: &Ledger,
        rehearsal: &Rehearsal<'_>,
        orders: &Orders,
    ) -> Result<Ledger, Vec<Mistake>> {
        let position = rehearsal.before.position();
        let mut rolled = rolled.clone();
        let mut mistakes = rolled.check_claims(rehearsal);
        let field = rehearsal.commanded();
        let mut writing = Writing {
            field: &field,
            ledger: rolled.clone(),
            spent: SortedMap::new(),
            overridden: SortedSet::new(),
        };
        if position.phase.is_deployment() {
            // A variant may have ended a goal, and a continued game enters its orders afresh.
            let keeps = |id: &str| {
                self.roster.formation(id).is_ok_and(|formation| {
                    self.roster[formation].level == Level::Army
                        || chain::is_command(rehearsal.field(), formation)
                })
            };
            writing.ledger.books.retain(|id, book| {
                position.resumes.is_none() && (book.accepted.is_none() || keeps(id))
            });
        }
        for (number, line) in orders.secret.iter().enumerate().take(limits::ORDER_LINES) {
            let order = SecretOrder::read(line, &self.roster)
                .map_err(|why| refuse("10.1c", why, "write the order again"));
            if let Err(refusal) =
                order.and_then(|order| writing.enter(order, rehearsal.is_paused()))
            {
                mistakes.push(Mistake { at: At::Secret(number), ..*refusal });
            }
        }
        let Writing { mut ledger, overridden, .. } = writing;
        if !position.phase.is_deployment() && !rehearsal.is_paused() {
            mistakes.extend(rolled.breaches(rehearsal, &overridden));
            mistakes.extend(rolled.check_silence(rehearsal, &orders.standing));
            binding::after_moves(rehearsal, &mut ledger);
            ledger.close_marches(rehearsal);
            ledger.close_turn(rehearsal);
        } else {
            ledger.close_marches(rehearsal);
        }
        if !position.phase.is_deployment() {
            phase::close_step(&field, &mut ledger, rehearsal);
        }
        ledger.claims.clear();
        ledger.tidy();
        if mistakes.is_empty() { Ok(ledger) } else { Err(mistakes) }
    }
}

impl Ledger {
    /// Half the envelope stays free, for standing orders and for those imposed on loose cannons.
    pub(super) fn fits(&self, battle: &Battle) -> bool {
        serde_json::to_string(self).is_ok_and(|text| text.len() <= battle.envelope_bytes / 2)
    }

    /// R4: the turn claims what the rolls gave, and nothing else but the goals that it drops.
    fn check_claims(&mut self, rehearsal: &Rehearsal<'_>) -> Vec<Mistake> {
        let roster = &rehearsal.before.battle.roster;
        let mut owed = [self.claims.clone(), self.unmasked(rehearsal)].concat();
        let mut mistakes = Vec::new();
        for (line, order) in rehearsal.orders() {
            let Order::Claim(claim) = order else { continue };
            if let Claim::Rejoin(formation) = claim {
                let refusal = self.drop_goal(&rehearsal.before, *formation).err();
                mistakes
                    .extend(refusal.map(|refusal| Mistake { at: At::Public(line), ..*refusal }));
                continue;
            }
            match owed.iter().position(|due| due == claim) {
                Some(place) => drop(owed.remove(place)),
                None => {
                    let cause = format!(
                        "`{}` is a false claim: no order or roll in the ledger gives it",
                        order.spell(roster)
                    );
                    mistakes.push(Mistake {
                        at: At::Public(line),
                        ..*refuse("R4", cause, "leave the line out")
                    });
                }
            }
        }
        mistakes.extend(owed.into_iter().map(|claim| {
            let line = Order::Claim(claim).spell(roster);
            *refuse(
                "R4",
                format!("the turn keeps back `{line}`, which the ledger gives"),
                "make the claim",
            )
        }));
        mistakes
    }

    /// Notes the points that each headquarters passed, and what the turn has used up or cancelled.
    fn close_turn(&mut self, rehearsal: &Rehearsal<'_>) {
        let [(field, moves), _] = rehearsal.movements();
        for formation in field.battle.roster.formations() {
            let moved = field.headquarters(formation).and_then(|hq| moves.get(&hq));
            if let Some(moved) = moved {
                self.pass_points(field, formation, &moved.path);
            }
            if movement::has_left(field, formation) {
                self.advance(field, formation);
            }
        }
        self.books
            .values_mut()
            .for_each(|book| book.pulling_back = book.pulling_back.saturating_sub(1));
        for (_, formation) in rehearsal.retreats() {
            let book = self.book_mut(field, formation);
            (book.accepted, book.delayed) = (None, None);
        }
    }
}

impl Writing<'_, '_> {
    fn enter(&mut self, order: SecretOrder, paused: bool) -> Result<(), Box<Mistake>> {
        let (field, formation) = (self.field, order.formation());
        let (position, card) = (&field.position, field.formation(formation));
        if card.side != position.side {
            return Err(refuse(
                "10.1c",
                format!("{} is the other side's", card.name),
                "order your own formations",
            ));
        }
        let before = self.ledger.clone();
        let preset = match &order {
            SecretOrder::Holds(_, plan, _) | SecretOrder::Send(_, _, plan, _) => {
                phase::preset(field, &mut self.ledger, formation, plan)?
            }
            _ => false,
        };
        match order {
            _ if preset => {}
            SecretOrder::Choose(_, name, _) => self.ledger.choose(field, formation, &name)?,
            SecretOrder::Route(_, train, points, _) => {
                self.ledger.route_trains(field, formation, train, &points)?;
            }
            SecretOrder::Holds(_, plan, _)
                if position.resumes.is_some() && chain::is_command(field, formation) =>
            {
                phase::vet(field, &self.ledger, formation, &plan)?;
                self.ledger.hold_again(field, formation, plan)?;
            }
            SecretOrder::Holds(_, plan, _)
                if position.phase.is_deployment()
                    && special::opening_orders(field, card.side).is_some() =>
            {
                phase::vet(field, &self.ledger, formation, &plan)?;
                self.ledger.open_with(field, formation, plan, true)?;
            }
            SecretOrder::Send(_, _, plan, _) if position.phase.is_deployment() => {
                phase::vet(field, &self.ledger, formation, &plan)?;
                self.ledger.open_with(field, formation, plan, false)?;
            }
            SecretOrder::Holds(..) => {
                let remedy = "it is for a corps, or a division on a goal, when a game \
                              that continues another deploys";
                return Err(refuse(
                    "10.1c",
                    "no order can be entered as already held here",
                    remedy,
                ));
            }
            _ if position.phase.is_deployment() => {
                return Err(refuse(
                    "10.1c",
                    "this is the deployment",
                    "write orders when the battle has begun",
                ));
            }
            SecretOrder::Override(_, reason) => {
                return self.allow_override(formation, &reason, paused);
            }
            _ if position.phase == Phase::Resumed => {
                return Err(refuse(
                    "R2",
                    "the command phase ended with the pause",
                    "write this order next turn",
                ));
            }
            SecretOrder::Send(_, by, plan, _) => self.send(formation, by, &plan)?,
            SecretOrder::Initiative(_, plan, _) => {
                special::check_open_to_orders(field, formation, true)?;
                self.take_initiative(formation, formation, plan)?;
            }
            SecretOrder::Urge(_, division, plan, _) => {
                phase::check_urging(field, &self.ledger, formation, division)?;
                self.take_initiative(formation, division, plan)?;
                let id = field.formation(division).id.clone();
                self.ledger.book_mut(field, formation).urges = Some(id);
            }
        }
        if !self.ledger.fits(field.battle) {
            self.ledger = before;
            return Err(refuse(
                "10.1c",
                "the ledger has no room for this order",
                "wait for some orders to arrive, or write a shorter one",
            ));
        }
        Ok(())
    }

    fn send(
        &mut self,
        formation: FormationId,
        by: Delivery,
        plan: &Plan,
    ) -> Result<(), Box<Mistake>> {
        let field = self.field;
        phase::vet(field, &self.ledger, formation, plan)?;
        if plan.errand() == Some(&Task::Entrench) {
            return Err(refuse(
                "booklet",
                "an army's commander never orders entrenching",
                "try initiative",
            ));
        }
        let (dispatch, cost) = phase::dispatch(field, &self.ledger, formation, by, plan)?;
        let army = field.formation(formation).army;
        special::check_may_be_sent(field, plan)?;
        self.ledger.check_wing_is_formed(field, formation)?;
        let spent = self.spent.entry(army).or_default();
        let left = command_points(field, army).saturating_sub(*spent);
        if cost > left {
            let costs = &field.battle.tables.command.cost;
            let remedy = format!(
                "an order costs {} if oral and {} if written, and {} more \
                 if simple or {} if complex",
                costs.oral, costs.written, costs.simple, costs.complex
            );
            return Err(refuse(
                "10.1b",
                format!("this order costs {cost} command points, and {left} are left"),
                remedy,
            ));
        }
        self.ledger.spend(field, army, cost)?;
        *spent += cost;
        self.ledger.book_mut(field, formation).sent.push(dispatch);
        self.ledger
            .unclaimed
            .extend(special::counts_orders(field, army).then(|| field.formation(army).id.clone()));
        Ok(())
    }

    fn take_initiative(
        &mut self,
        formation: FormationId,
        holder: FormationId,
        plan: Plan,
    ) -> Result<(), Box<Mistake>> {
        let (field, card) = (self.field, self.field.formation(formation));
        phase::check_initiative(field, &self.ledger, formation, holder, &plan)?;
        phase::vet(field, &self.ledger, holder, &plan)?;
        if !special::waits_unseen(field, &self.ledger, formation) {
            find_receiver(field, formation)?;
        }
        if plan.leads().is_some() {
            return Err(refuse(
                "booklet",
                "only the army's commander makes a wing",
                "send it as an order",
            ));
        }
        let own = field.formation(holder);
        let host = plan.joins().and_then(|id| field.battle.roster.formation(id).ok());
        if own.customs.loans_by_order
            && own.level == Level::Division
            && host.is_some()
            && host != own.parent
        {
            return Err(refuse(
                "booklet",
                "only the army's commander lends a division",
                "send it as an order",
            ));
        }
        let entrenches = plan.errand() == Some(&Task::Entrench);
        let rated = card.lone.is_some_and(|unit| field.card(unit).rating > 0);
        if !rated && card.leader.is_none() {
            let remedy = "only a leader with a counter of his own has initiative";
            return Err(refuse("10.2c", format!("{} cannot act on its own", card.name), remedy));
        }
        if entrenches && self.ledger.book_mut(field, formation).initiative.is_none() {
            self.ledger.try_entrenching(field, formation)?;
        }
        match self.ledger.book_mut(field, formation).initiative {
            Some(_) => Err(refuse(
                "10.2c",
                format!("the leader of {} has had his try this turn", card.name),
                "keep one of the lines",
            )),
            ref mut unused => {
                *unused = Some(plan);
                Ok(())
            }
        }
    }

    /// A command departs from its order for a turn, on its owner's word.
    fn allow_override(
        &mut self,
        formation: FormationId,
        reason: &str,
        paused: bool,
    ) -> Result<(), Box<Mistake>> {
        let (field, name) = (self.field, &self.field.formation(formation).name);
        let under = |other: &FormationId| chain::command_over(field, *other) == Some(formation);
        let books = field
            .battle
            .roster
            .formations()
            .filter(under)
            .filter_map(|part| self.ledger.book(field, part));
        let awaited = books.flat_map(|book| book.pending()).next();
        let stopped = self.ledger.book(field, formation).is_some_and(|book| book.pulling_back > 0);
        if !field.procedures().overrides_freely && !field.battle.plays(Optional::Override) {
            Err(refuse(
                "override",
                format!("{name} is bound by its order, as this game has no `override` option"),
                "send it a new order, try initiative, or make an emergency retreat",
            ))
        } else if !chain::is_command(field, formation) || paused {
            Err(refuse(
                "override",
                format!("{name} has no order of its own to depart from in this step"),
                "name the corps or division whose order binds it, in the step that moves",
            ))
        } else if reason.trim().is_empty() {
            Err(refuse(
                "override",
                "an override needs a reason",
                "give it in quotes: your opponent reads it at the reveal",
            ))
        } else if let Some(plan) = awaited {
            let cause = format!(
                "{name} has not accepted `{}` yet, so it cannot override",
                plan.label(&field.battle.board)
            );
            Err(refuse(
                "override",
                cause,
                "follow the order it holds until the new one is accepted or lost",
            ))
        } else if stopped {
            Err(refuse(
                "override",
                format!("the attack of {name} has stopped, so it cannot override"),
                "pull back",
            ))
        } else {
            self.overridden.insert(formation);
            Ok(())
        }
    }
}

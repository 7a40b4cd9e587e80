//! 10.1c, 10.5b and 10.5c: the limits that an army's customs and the special rules set on new orders.

use super::plan::{Plan, Task};
use super::{Book, Ledger};
use crate::collect::CollectVec;
use crate::rule_sets::brigade::rules::{Field, FormationId, Level, Status, special};
use crate::rules::{CounterKind, Mistake, refuse};
use crate::side::Side;

/// Whether a formation's headquarters is on the map or on its way.
pub(crate) fn is_in_being(field: &Field<'_>, formation: FormationId) -> bool {
    field.headquarters(formation).is_some_and(|hq| field[hq].status != Status::Absent)
}

/// 10.1c and page 29: a new order to defend is neither a free hand nor an attack that never stops.
fn check_defences(field: &Field<'_>, side: Side, plan: &Plan) -> Result<(), Box<Mistake>> {
    let table = &field.battle.tables.command;
    let widest = table.follow_within.saturating_mul(2);
    for (number, stage) in plan.0.iter().enumerate() {
        let Task::Defend { at, within } = stage.task else { continue };
        if within > widest {
            let cause = format!("a zone of {within} hexes is too wide to defend");
            return Err(refuse("10.1g", cause, format!("write `within {widest}` or less")));
        }
        let reach = within.max(table.engaged_within);
        let won_first = plan.0[..number].iter().any(
            |earlier| matches!(earlier.task, Task::Attack { to, .. } if to.distance(at) <= reach),
        );
        let [enemy, friend] = [side, side.opponent()].map(|of| field.enemy_distance(of, at));
        if enemy <= reach && enemy < friend && !won_first {
            let hex = field.label(at);
            let cause = format!("{hex} cannot be defended yet: the enemy is nearer to it");
            let remedy = format!("order `attack {hex}`, which defends it once it is taken");
            return Err(refuse("10.1g", cause, remedy));
        }
    }
    Ok(())
}

/// 10.5b: whether a formation is a battery, or a cavalry brigade whose booklet sets no limit.
fn is_unlimited(field: &Field<'_>, formation: FormationId) -> bool {
    let card = field.formation(formation);
    card.lone.map(|unit| field.card(unit)).is_some_and(|unit| match unit.kind {
        CounterKind::Cavalry => !unit.separate && card.customs.brigade_goals == 0,
        _ => unit.is_guns(),
    })
}

impl Ledger {
    /// The order that a formation follows, and those that it may yet accept, by itself or as part
    /// of an order to one above it.
    pub(crate) fn plans(
        &self,
        field: &Field<'_>,
        formation: FormationId,
    ) -> impl Iterator<Item = &Plan> + use<'_> {
        let own = self.book(field, formation).into_iter();
        let own = own.flat_map(|book| book.pending().chain(&book.accepted));
        let above = field.upwards(formation).skip(1).filter_map(|above| self.book(field, above));
        let goals = above.flat_map(Book::pending).flat_map(Plan::detachments);
        let goals = goals.filter(|(part, _)| *part == field.formation(formation).id);
        let goals = goals.map(|(_, goal)| goal).collect_vec();
        own.filter(|plan| !plan.is_errand()).chain(goals)
    }

    /// Counts an order's points against a limit for the whole game, where there is one.
    pub(super) fn spend(
        &mut self,
        field: &Field<'_>,
        army: FormationId,
        cost: u32,
    ) -> Result<(), Box<Mistake>> {
        let Some(budget) = special::command_budget(field, army) else { return Ok(()) };
        let left = budget.saturating_sub(self.spent);
        if cost > left {
            let cause = format!(
                "this order costs {cost} command points, and {left} are left for the whole game"
            );
            return Err(refuse("booklet", cause, "try initiative"));
        }
        self.spent += cost;
        Ok(())
    }

    /// Enters an order that was in force in the game that this one continues.
    pub(super) fn hold_again(
        &mut self,
        field: &Field<'_>,
        formation: FormationId,
        plan: Plan,
    ) -> Result<(), Box<Mistake>> {
        if plan.leads().is_none() {
            self.book_mut(field, formation).accepted = Some(plan);
        } else if field.formation(formation).level == Level::Corps {
            special::appoint(field, self, formation, plan);
        } else {
            return Err(refuse(
                "10.1c",
                "a wing of divisions stays as it was",
                "leave the line out",
            ));
        }
        Ok(())
    }

    /// Orders not yet accepted count, so that the limits hold however the dice fall.
    pub(crate) fn check_plan(
        &self,
        field: &Field<'_>,
        formation: FormationId,
        plan: &Plan,
    ) -> Result<(), Box<Mistake>> {
        let card = field.formation(formation);
        let roster = &field.battle.roster;
        plan.check(formation, &field.battle.board, roster)
            .map_err(|why| refuse("10.1c", why, "write the order again"))?;
        super::check_intensity(field, plan)?;
        if plan.awaits_signal() && !field.procedures().offers_choices {
            let cause = "under this game's revision of the rules, no order waits for a signal";
            return Err(refuse("10.1c", cause, "give a time: `at 14:00 ...`"));
        }
        super::hidden::vet(field, plan)?;
        special::vet_plan(field, self, formation, plan)?;
        if field.position.resumes.is_none() {
            check_defences(field, card.side, plan)?;
        }
        let plans = |other| self.plans(field, other);
        let others = || roster.formations().filter(|other| *other != formation);
        let joins = |plan: &Plan| plan.joins().and_then(|id| roster.formation(id).ok());
        if plan.errand().is_some() && field.position.phase.is_deployment() {
            return Err(refuse(
                "10.1c",
                "this is the deployment",
                "write that when the battle has begun",
            ));
        }
        let goal = joins(plan).is_none() && plan.leads().is_none() && !plan.is_errand();
        if let Some(most) =
            card.customs.division_goals.filter(|_| goal && card.level == Level::Division)
            && let Some(corps) =
                field.parent(formation).filter(|corps| roster[*corps].level == Level::Corps)
        {
            let detached = |other: &FormationId| {
                (roster[*other].level, field.parent(*other)) == (Level::Division, Some(corps))
                    && (field.position[*other].on_goal || plans(*other).next().is_some())
            };
            if others().filter(detached).count() as u64 >= most {
                let cause = format!("{} cannot be given a goal of its own", card.name);
                let remedy =
                    format!("a corps may detach {most} at a time: attach the other again first");
                return Err(refuse("10.5b", cause, remedy));
            }
        }
        let separate = (card.separate && card.level == Level::Brigade)
            || card.lone.is_some_and(|unit| {
                roster[unit].separate
                    && roster[card.parent.unwrap_or(formation)].level > Level::Division
            });
        if card.level == Level::Brigade && !separate && !is_unlimited(field, formation) && goal {
            let detached = |other: &FormationId| {
                (roster[*other].level, roster[*other].parent) == (Level::Brigade, card.parent)
                    && (field.position[*other].on_goal || plans(*other).next().is_some())
                    && field.in_play(*other)
                    && !is_unlimited(field, *other)
            };
            if others().filter(detached).count() as u64 >= card.customs.brigade_goals {
                let remedy = format!(
                    "a division may have {} on a goal: order its division, or attach the other again",
                    card.customs.brigade_goals
                );
                return Err(refuse(
                    "10.5b",
                    format!("{} cannot be given a goal of its own", card.name),
                    remedy,
                ));
            }
        }
        if let Some(corps) = joins(plan).filter(|corps| card.parent != Some(*corps) && !separate) {
            let hosts = |other: FormationId| {
                let all = plans(other).filter_map(joins).chain(field.parent(other));
                all.filter(|host| roster[other].parent != Some(*host)).collect_vec()
            };
            let others = || others().filter(|other| roster[*other].level == Level::Division);
            let borrowed = others().filter(|other| hosts(*other).contains(&corps)).count();
            let lent = others()
                .filter(|_| !card.customs.lends_any)
                .filter(|other| roster[*other].parent == card.parent && !hosts(*other).is_empty())
                .count();
            // A separate division is nobody's to lend, and any corps may have one.
            let full = if card.separate {
                borrowed as u64 >= card.customs.attachments.max(1)
            } else {
                borrowed.max(lent) as u64 >= card.customs.attachments
            };
            if full {
                let most = card.customs.attachments;
                let lends = if card.customs.lends_any {
                    String::new()
                } else {
                    format!(" and lend {most}")
                };
                let remedy = format!(
                    "a corps may borrow {most}{lends} at a time: send the other division home first"
                );
                return Err(refuse(
                    "10.5c",
                    format!("{} cannot be attached to {}", card.name, roster[corps].name),
                    remedy,
                ));
            }
        }
        Ok(())
    }
}

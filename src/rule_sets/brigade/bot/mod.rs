//! The built-in player of the brigade rules: it obeys its orders, and writes new ones.

mod candidate;
mod charge;
mod council;
mod musketry;
mod operations;
mod posts;
mod prices;
pub mod random;
mod retirement;
mod staff;
mod strategy;
mod survey;
mod tactics;
mod withdrawal;

use prices::Prices;
use withdrawal::Withdrawal;

use super::rules::command::{Ledger, SecretOrder};
use super::rules::turn::{March, Order, Rehearsal};
use super::rules::{Battle, Field, Optional, Position, chain};
use crate::collect::CollectVec;
use crate::orders::Desk;
use crate::orders::bot::Bot;
use crate::rules::{At, Orders, RuleSet};
use crate::sorted::{SortedMap, SortedSet};
use crate::text;

/// How often lines at fault are struck out before the turn is cut down to what is compelled.
const REVISIONS: usize = 6;

impl Bot for Battle {
    fn suggest(&self, desk: &Desk<'_, Self>) -> String {
        // A commander without the key sees no orders, and so is offered only a defence.
        let ledger = desk.ledger.cloned().unwrap_or_default();
        Proposal::new(self, desk.position, &ledger).typed(&Field::new(self, desk.position))
    }
}

/// A turn that passes the public check and the owner's.
#[derive(Clone, Default)]
pub struct Proposal {
    /// The public lines.
    pub public: Vec<Order>,
    /// The new written orders.
    pub secret: Vec<SecretOrder>,
}

impl Proposal {
    /// The turn for the side to move, whose ledger has had this turn's rolls. At deployment the
    /// units are left as the scenario has them.
    pub fn new(battle: &Battle, position: &Position, ledger: &Ledger) -> Proposal {
        let mut rehearsal = Rehearsal::new(battle, position);
        let owed = ledger.claims.iter().copied().map(Order::Claim).collect_vec();
        // An enemy's loose cannon is given no line, and so marches away from us.
        owed.iter().for_each(|claim| _ = rehearsal.add(claim.clone()));
        let field = rehearsal.commanded();
        let (prices, moving) = (Prices::of(&field), !position.phase.is_deployment());
        let withdrawal = Withdrawal { field: &field, prices: &prices };
        let fled =
            if moving { withdrawal.flee(&mut rehearsal, ledger) } else { Default::default() };
        let mut secret = strategy::new_orders(&field, ledger, &prices, &fled);
        let mut aims = SortedMap::new();
        secret.retain(|order| match order {
            SecretOrder::Holds(command, plan, _) if battle.plays(Optional::RadiusOnly) => {
                aims.extend(plan.current(&field).map(|task| (*command, task.clone())));
                false
            }
            _ => true,
        });
        if moving {
            retirement::clear_the_road(&mut rehearsal, ledger);
            tactics::fight(&mut rehearsal, ledger, &prices, &fled, &aims);
        }
        let public = rehearsal.orders().map(|(_, order)| order.clone()).collect_vec();
        let mut turn = Proposal { public, secret };
        for _ in 0..REVISIONS {
            turn.add_compelled(battle, position, ledger);
            match battle.write(ledger, position, &turn.orders(battle)) {
                Ok(_) => return turn,
                Err(mistakes) => {
                    turn.strike_out(mistakes.iter().map(|mistake| mistake.at).collect())
                }
            }
        }
        let mut least = Proposal { public: owed, secret: Vec::new() };
        least.add_compelled(battle, position, ledger);
        least
    }

    /// The turn in the strict grammar.
    pub fn orders(&self, battle: &Battle) -> Orders {
        Orders {
            public: self.public.iter().map(|order| order.spell(&battle.roster)).collect_vec(),
            secret: self.secret.iter().map(|order| order.spell(&battle.roster)).collect_vec(),
            ..Orders::default()
        }
    }

    /// The turn as a person would type it, with printed hex numbers and a heading for each command.
    fn typed(&self, field: &Field<'_>) -> String {
        let roster = &field.battle.roster;
        let printed = |line: String| {
            let word = |word: &str| word.parse().map_or(word.to_owned(), |hex| field.label(hex));
            line.split(' ').map(word).collect_vec().join(" ")
        };
        let mut lines = vec!["# The built-in player's turn. Edit it as you like.".to_owned()];
        lines.extend(self.secret.iter().map(|order| printed(order.spell(roster))));
        let mut heading = None;
        for order in self.public.iter().filter(|order| !matches!(order, Order::Claim(_))) {
            let line = printed(order.spell(roster));
            let Order::March(March { units, .. }) = order else {
                lines.push(line);
                continue;
            };
            let formation =
                chain::command_of(field, units[0]).unwrap_or(field.card(units[0]).formation);
            if heading.replace(formation) != Some(formation) {
                lines.push(format!("\n# {}", text::plain(&roster[formation].name)));
            }
            lines.push(format!("{line}   # {}", text::plain(field.name(units[0]))));
        }
        lines.join("\n") + "\n"
    }

    fn add_compelled(&mut self, battle: &Battle, position: &Position, ledger: &Ledger) {
        if position.phase.is_deployment() {
            return;
        }
        let mut rehearsal = Rehearsal::new(battle, position);
        self.public.retain(|order| rehearsal.add(order.clone()).is_ok());
        let compelled = ledger.compel(&mut rehearsal, &SortedSet::new());
        self.public.extend(compelled.into_iter().map(Order::March));
    }

    fn strike_out(&mut self, faults: SortedSet<At>) {
        let mut line = (0..).map(At::Public);
        self.public.retain(|_| line.next().is_some_and(|at| !faults.contains(&at)));
        let mut line = (0..).map(At::Secret);
        self.secret.retain(|_| line.next().is_some_and(|at| !faults.contains(&at)));
    }
}

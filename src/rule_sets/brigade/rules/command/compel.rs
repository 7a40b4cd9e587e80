//! The least moves that make a turn legal. Each is the one that a check has found wanting.

use super::binding::{Excused, bolted};
use super::moves::{Breach, Moves};
use super::obedience::{Inspection, holders};
use super::{Ledger, discipline, effort, hidden};
use crate::collect::CollectVec;
use crate::rule_sets::brigade::rules::turn::{Condition, March, Order, Rehearsal};
use crate::rule_sets::brigade::rules::{FormationId, UnitId, chain};

/// A check that may compel a move.
#[derive(Clone, Copy)]
enum Demand {
    Base(FormationId),
    Advance(FormationId, UnitId),
    Plight(UnitId),
    Leader(UnitId),
    Effort(FormationId),
    Hiding(FormationId),
}

struct Compelling<'c, 'a> {
    rehearsal: &'c mut Rehearsal<'a>,
    ledger: &'c Ledger,
    among: &'c dyn Fn(UnitId) -> bool,
    made: Vec<March>,
}

fn breach(moves: &Moves<'_, '_>, ledger: &Ledger, demand: Demand) -> Option<Breach> {
    let inspect = |command| Inspection::of(moves, ledger, command);
    match demand {
        Demand::Base(command) => inspect(command).check_base(moves),
        Demand::Advance(command, hq) => {
            // Which order it follows is not known until its leader has ridden.
            let inspection = inspect(command);
            let waits = inspection.check_base(moves).is_some_and(|breach| breach.mend.is_some());
            let steered = !waits && inspection.steered(moves).contains(&hq);
            steered.then(|| inspection.check_advance(moves, hq))?
        }
        Demand::Plight(unit) => discipline::check_compulsion(moves, unit)
            .or_else(|| discipline::check_overstack(moves, unit)),
        Demand::Leader(leader) => discipline::check_stray_leader(moves, leader),
        Demand::Hiding(command) => {
            let all = hidden::check_conduct(&inspect(command), moves);
            all.into_iter().find(|breach| breach.mend.is_some())
        }
        Demand::Effort(command) => effort::check(&inspect(command), moves),
    }
}

impl Compelling<'_, '_> {
    /// Meets each demand in turn, and says whether that took any move.
    fn meet(&mut self, mut demands: &[Demand]) -> bool {
        let made = self.made.len();
        while !demands.is_empty() {
            let mark = self.rehearsal.mark();
            self.rehearsal.settle();
            let moves = Moves::steady(self.rehearsal);
            let found = demands.iter().enumerate().find_map(|(place, demand)| {
                let mend = breach(&moves, self.ledger, *demand)?.mend?;
                mend.units.iter().all(|unit| (self.among)(*unit)).then_some((place, mend))
            });
            self.rehearsal.rewind(&mark);
            let Some((place, mend)) = found else { break };
            demands = &demands[place + 1..];
            let march = March { condition: self.rehearsal.if_not_taken(&mend.units), ..mend };
            if self.rehearsal.add(Order::March(march.clone())).is_ok() {
                self.made.push(march);
            }
        }
        self.made.len() > made
    }
}

impl Rehearsal<'_> {
    /// The case that a line under `if taken` leaves open for these units, if they have such a line.
    pub(crate) fn if_not_taken(&self, units: &[UnitId]) -> Option<Condition> {
        self.orders().find_map(|(_, order)| match order {
            Order::March(March { condition: Some(Condition::Taken(hex)), units: own, .. }) => {
                own.iter().any(|unit| units.contains(unit)).then_some(Condition::Held(*hex))
            }
            _ => None,
        })
    }
}

/// Headquarters go first, as the troops must follow them, and a stray leader after his troops. An
/// attack is pressed last, when nothing else can move the leaders that its troops must keep near.
pub(super) fn least_moves(
    rehearsal: &mut Rehearsal<'_>,
    ledger: &Ledger,
    excused: &Excused,
    among: &dyn Fn(UnitId) -> bool,
) -> Vec<March> {
    let field = rehearsal.commanded();
    let holders = holders(&field, excused);
    let mut demands = Vec::new();
    for &holder in &holders {
        demands.extend(
            field.formation(holder).leader.filter(|it| among(*it)).map(|_| Demand::Base(holder)),
        );
        let steered = bolted(&field, holder).into_iter().filter(|hq| among(*hq));
        demands.extend(steered.map(|hq| Demand::Advance(holder, hq)));
        demands.extend(ledger.hidden_march(&field, holder).map(|_| Demand::Hiding(holder)));
    }
    let free = field
        .present(field.position.side)
        .filter(|unit| among(*unit) && !rehearsal.has_moved(*unit));
    let (fighters, staff): (Vec<_>, Vec<_>) =
        free.partition(|unit| field.card(*unit).kind.fights());
    let fighting = |holder: &&FormationId| {
        fighters.iter().any(|unit| chain::command_of(&field, *unit) == Some(**holder))
    };
    let efforts =
        holders.iter().filter(fighting).map(|holder| Demand::Effort(*holder)).collect_vec();
    demands.extend(staff.iter().copied().chain(fighters).map(Demand::Plight));
    demands.extend(staff.into_iter().map(Demand::Leader));
    let mut compelling = Compelling { rehearsal, ledger, among, made: Vec::new() };
    // One move can open the way for another, or take a leader from troops that were in his radius.
    while compelling.meet(&demands) || compelling.meet(&efforts) {}
    compelling.made
}

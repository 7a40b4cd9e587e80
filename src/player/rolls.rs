//! Every request of a dice game, with its faces and results, for somebody who has no key.

use super::{Error, Evidence};
use crate::collect::CollectVec;
use crate::game::{Journal, Slot, Step};
use crate::protocol::{Document, Revealed};
use crate::rule_sets::dice::report::Record;
use crate::rule_sets::dice::rules::{AGAIN, Rolls};
use crate::side::Side;
use crate::sorted::SortedSet;
use crate::view::{Account, Narrator, Played};

/// A turn that asked for something.
pub struct RolledTurn {
    /// Its step.
    pub step: u64,
    /// Whose it is.
    pub mover: Side,
    /// Its lines, with all that has been opened of them since.
    pub lines: Vec<Record>,
    /// The story of its step; none while it waits for its answer.
    pub account: Option<Account>,
    /// Whether the players have agreed to go back to before it.
    pub is_undone: bool,
}

impl RolledTurn {
    /// Every line of some turns, with its turn.
    pub fn lines(turns: &[RolledTurn]) -> impl Iterator<Item = (&RolledTurn, &Record)> {
        turns.iter().flat_map(|turn| turn.lines.iter().map(move |line| (turn, line)))
    }
}

impl Evidence {
    /// The turns of a dice game as far as it holds, and any that waits for its answer.
    pub fn rolls(&self) -> Result<Vec<RolledTurn>, Error> {
        // The step whose position each step started from or went back to.
        let (mut turns, mut sources, mut salts) = (Vec::new(), vec![0], None::<Revealed>);
        let found = self.verify::<Rolls>(&mut |step: &Step<Rolls>, _| {
            let is_accepted = step.ruling.as_ref().is_some_and(|ruling| ruling.accepted);
            let rewind =
                step.turn.proposal.as_ref().and_then(|it| it.rewind.filter(|_| is_accepted));
            sources.push(rewind.unwrap_or(step.before.step()));
            let salts = salts.get_or_insert_with(|| step.before.revealed_in(&self.post));
            turns.extend((!step.events.is_empty()).then(|| RolledTurn {
                step: step.number(),
                mover: step.mover(),
                lines: Record::of_step(step.before.position(), &step.events, salts),
                account: step.after.rules().narrate(&Played::of(step), None).ok(),
                is_undone: false,
            }));
        })?;
        let earlier = |step: &u64| sources.get(*step as usize).copied().filter(|_| *step > 0);
        let standing: SortedSet<_> = std::iter::successors(Some(found.steps()), earlier).collect();
        turns.iter_mut().for_each(|turn| turn.is_undone = !standing.contains(&turn.step));

        let waiting = found.journal.document(Slot::Turn(found.steps() + 1))?;
        if let (Some(Document::Turn(turn)), Some(game)) = (waiting, &found.game) {
            let asked = (1..).zip(&turn.orders).filter(|(_, line)| *line != AGAIN);
            let read = |(place, line): (_, &String)| {
                Some(Record::waiting(place, &game.rules().read(line).ok()?))
            };
            let lines = asked.filter_map(read).collect_vec();
            let (step, mover) = (turn.step, turn.side);
            turns.extend((!lines.is_empty()).then_some(RolledTurn {
                step,
                mover,
                lines,
                account: None,
                is_undone: false,
            }));
        }
        Ok(turns)
    }
}

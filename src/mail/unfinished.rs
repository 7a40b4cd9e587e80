//! A mail of which only some parts have come, and whether a game has to wait for the rest.

use std::collections::BTreeMap;
use std::fmt;

use super::part::{Head, mark};
use crate::collect::CollectVec;
use crate::game::Post;
use crate::protocol::{Digest, Document, PublicKey};

/// The most runs of missing parts that a message names.
const RUNS_NAMED: usize = 20;

/// Some of a mail's parts. It prints as the missing ones and the way out.
#[derive(Clone, Debug)]
pub struct Unfinished {
    pub(super) head: Head,
    /// By the number of their part.
    pub(super) pieces: BTreeMap<u16, Vec<u8>>,
}

/// The game that mail is read for.
pub struct Whose {
    game: Digest,
    /// Its players, as far as they are known.
    pub seats: Vec<PublicKey>,
    /// The step of the reader's latest state.
    step: u64,
    /// Whether the post has nothing of this game that is news to him.
    is_idle: bool,
}

impl Whose {
    /// `held` is what the reader has of the game beside the post, in order.
    pub fn new(game: Digest, post: &Post, held: &[Document]) -> Whose {
        let latest = held.iter().rev().find_map(|document| match document {
            Document::State(state) => Some(state),
            _ => None,
        });
        let seats = match latest {
            Some(state) => state.seats.values().map(|seat| seat.key).collect_vec(),
            None => post.players(game, held),
        };
        let step = latest.map_or(0, |state| state.step);
        Whose { game, seats, step, is_idle: !post.adds_to(game, held) }
    }

    /// Whether a player has signed these parts for this game, and it has not gone past them.
    pub fn awaits(&self, mail: &Unfinished) -> bool {
        self.is_claimed_by(mail) && self.seats.iter().any(|seat| mail.is_from(seat))
    }

    /// The same, or nothing new has come and nobody can tell that they are a stranger's: they are
    /// unsigned, or a seat is still open.
    pub fn may_await(&self, mail: &Unfinished) -> bool {
        let is_anybody_s = !mail.head.is_signed() || self.seats.len() < 2;
        (self.is_idle && is_anybody_s && self.is_claimed_by(mail)) || self.awaits(mail)
    }

    fn is_claimed_by(&self, mail: &Unfinished) -> bool {
        mail.step_in(self.game).is_some_and(|step| step >= self.step)
    }
}

impl Unfinished {
    /// Whether this key signed its parts.
    pub fn is_from(&self, sender: &PublicKey) -> bool {
        self.head.is_signed_by(sender)
    }

    /// The step that it claims to reach, if it claims to be of that game.
    pub fn step_in(&self, game: Digest) -> Option<u64> {
        (self.head.label.game == mark(game)).then_some(self.head.label.step.into())
    }

    /// Which parts are missing, without the way out.
    pub fn lack(&self) -> String {
        let count = u32::from(self.head.count);
        let present = || self.pieces.keys().map(|number| u32::from(*number));
        let gaps = [0].into_iter().chain(present()).zip(present().chain([count + 1]));
        let mut runs = gaps
            .filter_map(|(before, after)| match after - before {
                1 => None,
                2 => Some(format!("{}", before + 1)),
                3 => Some(format!("{}, {}", before + 1, before + 2)),
                _ => Some(format!("{} to {}", before + 1, after - 1)),
            })
            .collect_vec();
        if runs.len() > RUNS_NAMED {
            runs.splice(RUNS_NAMED.., ["and more".to_owned()]);
        }
        let is_one = self.pieces.len() + 1 == count as usize;
        let (parts, are) = if is_one { ("part", "is") } else { ("parts", "are") };
        let (runs, name) = (runs.join(", "), self.head.name());
        format!("{parts} {runs} of {count} of mail {name} {are} missing or damaged")
    }
}

impl fmt::Display for Unfinished {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}; give all its parts to one command, or ask for them again", self.lack())
    }
}

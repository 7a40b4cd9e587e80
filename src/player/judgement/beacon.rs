//! Beacon rolls in words.

use super::{WORDS_UNPROVED, rolls};
use crate::collect::CollectVec;
use crate::player::{BeaconRoll, Settlement};
use crate::view::words::section;
use crate::view::{Entry, Section, count};

const PROVED: &str = "Proved: each request is signed by its key, each round by the beacon, and \
                      these are the only dice that the two give.";
/// What no program can check of a beacon roll.
pub const TIME_UNPROVED: &str = "Not proved: when a request was made. A roll counts only if its request was \
                        public before its round's time, in a post that has not been edited since: \
                        see the forum's clock. Nor does a name prove whose key it is.";

impl Settlement {
    /// Every request, with its dice or what it lacks.
    pub fn results(&self) -> Section {
        section("Beacon rolls", self.rolls.iter().map(told).collect_vec())
    }

    /// How many are settled, what is proved, and what is not.
    pub fn summary(&self) -> [String; 3] {
        let settled = self.rolls.iter().filter(|roll| roll.signature.is_some()).count();
        let all = count(self.rolls.len(), "request");
        let proved =
            if settled > 0 { PROVED } else { "Proved: each request is signed by its key." };
        [
            format!("Settled {settled} of {all}. {WORDS_UNPROVED}"),
            proved.into(),
            TIME_UNPROVED.into(),
        ]
    }

    /// What is wrong with a round that was given, and the way out.
    pub fn complaint(&self) -> Option<String> {
        let (fault, round) = self.fault?;
        Some(format!("{fault}; save round {round} from {}", round.address()))
    }
}

fn told(roll: &BeaconRoll) -> Entry {
    let (asked, round) = (&roll.asked, roll.asked.request().round);
    let line = format!("The {}, for round {round}, at {}", asked.title(), asked.deadline());
    let notes = [
        roll.signature
            .is_none()
            .then(|| format!("UNSETTLED until its round is given: {}", round.address())),
        (!roll.has_request_post).then(|| {
            "Only its result is here. Anyone can make one after the round, so find the post of \
             the request, with the same number."
                .into()
        }),
        roll.repeats
            .as_ref()
            .map(|id| format!("The same key or name asks for the same purpose in request {id}.")),
    ];
    let details = roll.lines.iter().map(rolls::in_a_line).chain(notes.into_iter().flatten());
    Entry { line, details: details.collect_vec() }
}

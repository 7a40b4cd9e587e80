//! What the published salts show of a step.

use std::collections::BTreeMap;

use super::private::{Drawn, Hand};
use super::{Event, Outcome, Shown, Table};
use crate::collect::CollectVec;
use crate::protocol::{Digest, Revealed, SealKey};

/// What lay behind a line.
pub enum Uncovered {
    /// Nothing: it was public.
    Nothing,
    /// A salt that is not known.
    Shut,
    /// This secret, or a breach.
    Secret(Shown),
    /// These cards went to a hand.
    Cards(Vec<Drawn>),
}

/// What lay behind each of a step's events.
pub fn uncover(before: &Table, events: &[Event], salts: &Revealed) -> Vec<Uncovered> {
    let made = events.iter().filter_map(|event| match &event.outcome {
        Outcome::Hidden(secret) => Some(secret),
        _ => None,
    });
    let secrets = before.secrets.iter().chain(made);
    // None for a deck whose owner has already cheated, and so has no hand to speak of.
    let mut hands: BTreeMap<Digest, Option<Hand>> = BTreeMap::new();
    let salt_of = |hash| salts.get(&hash).copied().map(SealKey::from);
    let one = |event: &Event| match &event.outcome {
        Outcome::Hidden(secret) => salt_of(secret.pledge.hash)
            .map_or(Uncovered::Shut, |salt| Uncovered::Secret(secret.show(&salt))),
        Outcome::Moved(pledge, made) => {
            let Some(salt) = salt_of(pledge.hash) else { return Uncovered::Shut };
            let hand = hands.entry(pledge.hash).or_insert_with(|| {
                Hand::of(secrets.clone().find(|it| it.pledge == *pledge)?.deck()?, &salt).ok()
            });
            match hand.as_mut().map(|hand| hand.make(made, &salt)) {
                Some(Ok(drawn)) => Uncovered::Cards(drawn),
                Some(Err(why)) => {
                    *hand = None;
                    Uncovered::Secret(Shown::Breach(why))
                }
                None => Uncovered::Nothing,
            }
        }
        _ => Uncovered::Nothing,
    };
    events.iter().map(one).collect_vec()
}

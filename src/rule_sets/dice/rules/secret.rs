//! Secret rolls, sealed texts and private decks: what both players see of one, and what its salt shows.

use serde::{Deserialize, Serialize};

use super::bundles::dice_in;
use super::private::{Hand, PrivateDeck};
use super::throw::{self, Throw};
use super::{Request, Wanted};
use crate::collect::CollectVec;
use crate::dice::Dice;
use crate::limits::{DICE, SECRET_NAME_BYTES};
use crate::protocol::{Digest, Pledge, SealKey};
use crate::rules::ensure;
use crate::side::Side;
use crate::text::plain;

/// How many of a roll's results its opening spells out.
const CLAIMED: usize = 10;

/// How many dice the opening of a deck counts as.
const DECK_WORK: u64 = 20;

/// Something that is fixed for all, and known to one.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Secret {
    /// Whose it is.
    pub owner: Side,
    /// What he opens it by; untrusted text.
    pub name: String,
    /// The promise of its salt.
    pub pledge: Pledge,
    /// What the salt opens.
    pub content: Content,
}

/// The public part of a secret.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "lowercase")]
pub enum Content {
    /// Dice.
    Roll {
        /// What was asked.
        request: Request,
        /// The dice key of the step that asked it.
        dice_key: Digest,
    },
    /// A text, padded and sealed.
    Seal(String),
    /// A deck.
    Deck(PrivateDeck),
}

/// What a salt shows.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Shown {
    /// The results of a roll.
    Throws(Vec<Throw>),
    /// The sealed text; untrusted.
    Text(String),
    /// The cards in the hand.
    Hand(Vec<String>),
    /// That its owner has cheated, and how.
    Breach(String),
}

impl Secret {
    /// What its salt shows.
    pub fn show(&self, salt: &SealKey) -> Shown {
        match &self.content {
            Content::Roll { request, dice_key } => {
                let mut dice = Dice::from_key(&salt.secret_dice(dice_key));
                let parts = request.wanted.parts().unwrap_or_default();
                Shown::Throws(throw::roll(request, &parts, &mut dice))
            }
            Content::Seal(sealed) => match self.pledge.unseal(salt, sealed) {
                Some(text) => Shown::Text(text),
                None => Shown::Breach("its salt opens no text in that seal".into()),
            },
            Content::Deck(deck) => {
                Hand::of(deck, salt).map_or_else(Shown::Breach, |hand| Shown::Hand(hand.held))
            }
        }
    }

    /// The words of the line that opens it.
    pub fn claim(&self, shown: &Shown) -> String {
        match shown {
            Shown::Throws(throws) => {
                let values = throws.iter().take(CLAIMED).map(|throw| throw.value.to_string());
                let more = (throws.len() > CLAIMED).then(|| "...".to_owned());
                format!("{}: {}", self.name, values.chain(more).collect_vec().join(", "))
            }
            Shown::Text(text) => format!("{}: {text}", self.name),
            Shown::Hand(_) | Shown::Breach(_) => self.name.clone(),
        }
    }

    /// The deck, if it is one.
    pub fn deck(&self) -> Option<&PrivateDeck> {
        if let Content::Deck(deck) = &self.content { Some(deck) } else { None }
    }

    /// How many dice its opening counts as, so that a turn of false ones takes no longer than any.
    pub(super) fn work(&self) -> u64 {
        match &self.content {
            Content::Roll { request, .. } => {
                u64::from(request.times) * dice_in(&request.wanted.parts().unwrap_or_default())
            }
            Content::Seal(_) => 0,
            Content::Deck(_) => DECK_WORK,
        }
    }

    /// The dice keys of the steps in which its owner has learnt something by it.
    pub(super) fn draws(&self) -> Vec<Digest> {
        match &self.content {
            Content::Roll { dice_key, .. } => vec![*dice_key],
            Content::Seal(_) => Vec::new(),
            Content::Deck(deck) => deck.dice_keys().collect_vec(),
        }
    }

    pub(super) fn validate(&self) -> Result<(), String> {
        let name = &self.name;
        ensure((1..=SECRET_NAME_BYTES).contains(&name.len()) && plain(name) == *name, || {
            format!(
                "a secret's name or purpose is one plain line of 1 to {SECRET_NAME_BYTES} bytes"
            )
        })?;
        let Content::Roll { request, .. } = &self.content else { return Ok(()) };
        // An amendment could change a bundle after its owner has seen how the dice fell.
        ensure(matches!(request.wanted, Wanted::Dice(_)), || {
            "a secret roll names its dice, and not a bundle".into()
        })?;
        ensure(self.work() <= DICE.into(), || format!("a turn rolls {DICE} dice at most"))
    }
}

//! A private deck: its moves, which both players see, and the hand that its salt makes of them.

use serde::{Deserialize, Serialize};

use super::List;
use crate::collect::CollectVec;
use crate::dice::{Dice, Die};
use crate::protocol::{Digest, SealKey};

/// One player's own deck.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PrivateDeck {
    /// What it began with.
    pub cards: List,
    /// All that he has done with it.
    pub moves: Vec<Move>,
}

/// One line's use of a private deck.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Move {
    /// So many cards went to the hand, in the step with that dice key. Each step has its own, so he
    /// cannot look ahead in the deck.
    Draw(u32, Digest),
    /// He says that he held this card, which is now a discard.
    Play(String),
    /// This discard went back to the pile.
    Return(String),
    /// They all did.
    Shuffle,
}

/// What both players know of a private deck.
pub struct Outside {
    /// How many cards are in its pile.
    pub pile: u32,
    /// How many are in the hand.
    pub hand: u32,
    /// Those that have been played.
    pub discards: Vec<String>,
}

impl Outside {
    /// Follows one more move.
    pub(super) fn follow(&mut self, made: &Move) {
        let cards = self.pile.saturating_add(self.hand).saturating_add(self.discards.len() as u32);
        match made {
            Move::Draw(count, _) => self.hand = self.hand.saturating_add(*count),
            Move::Play(card) => {
                self.hand = self.hand.saturating_sub(1);
                self.discards.push(card.clone());
            }
            Move::Return(card) => _ = take(&mut self.discards, card),
            Move::Shuffle => self.discards.clear(),
        }
        self.pile = cards.saturating_sub(self.hand).saturating_sub(self.discards.len() as u32);
    }
}

/// A card, and the die that picked it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Drawn {
    /// It has as many sides as the pile had cards.
    pub die: Die,
    /// The card; untrusted text.
    pub card: String,
}

/// Takes cards out of a pile, each by its place in what is left.
pub(super) fn draw(pile: &mut Vec<String>, count: u32, dice: &mut Dice, why: &str) -> Vec<Drawn> {
    let one = |_| {
        let left = u32::try_from(pile.len()).ok().filter(|left| *left > 0)?;
        let die = dice.roll(left, why);
        Some(Drawn { die, card: pile.remove(die.face as usize - 1) })
    };
    (0..count).map_while(one).collect_vec()
}

/// Takes out the first card of that name, if there is one.
pub(super) fn take(cards: &mut Vec<String>, card: &str) -> Option<String> {
    cards.iter().position(|it| it == card).map(|place| cards.remove(place))
}

impl PrivateDeck {
    /// What its moves show without the salt.
    pub fn outside(&self) -> Outside {
        let mut outside = Outside { pile: self.cards.size(), hand: 0, discards: Vec::new() };
        self.moves.iter().for_each(|made| outside.follow(made));
        outside
    }

    pub(super) fn dice_keys(&self) -> impl Iterator<Item = Digest> {
        self.moves
            .iter()
            .filter_map(|it| if let Move::Draw(_, key) = it { Some(*key) } else { None })
    }
}

/// A private deck as its salt shows it.
pub(super) struct Hand {
    pub held: Vec<String>,
    pile: Vec<String>,
    discards: Vec<String>,
    /// The secret dice of the latest step that drew, for a second draw in it.
    dice: Option<(Digest, Dice)>,
}

impl Hand {
    /// The hand after all of a deck's moves. The error is a breach.
    pub fn of(deck: &PrivateDeck, salt: &SealKey) -> Result<Hand, String> {
        let pile = deck.cards.names();
        let mut hand = Hand { held: Vec::new(), pile, discards: Vec::new(), dice: None };
        deck.moves.iter().try_for_each(|made| hand.make(made, salt).map(drop))?;
        Ok(hand)
    }

    /// Makes a move, and gives the cards that it draws. The error is a breach.
    pub fn make(&mut self, made: &Move, salt: &SealKey) -> Result<Vec<Drawn>, String> {
        match made {
            Move::Draw(count, key) => {
                self.dice.take_if(|(earlier, _)| earlier != key);
                let fresh = || (*key, Dice::from_key(&salt.secret_dice(key)));
                let drawn =
                    draw(&mut self.pile, *count, &mut self.dice.get_or_insert_with(fresh).1, "");
                self.held.extend(drawn.iter().map(|drawn| drawn.card.clone()));
                return Ok(drawn);
            }
            Move::Play(card) => {
                let held = take(&mut self.held, card);
                self.discards
                    .push(held.ok_or(format!("he played the card {card}, which he never held"))?);
            }
            Move::Return(card) => self.pile.extend(take(&mut self.discards, card)),
            Move::Shuffle => self.pile.append(&mut self.discards),
        }
        Ok(Vec::new())
    }
}

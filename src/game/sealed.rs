//! What an envelope holds, and the one check that its owner and every auditor make of it.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use zeroize::Zeroizing;

use super::position::{FIELD, Held};
use super::proof::first_mistake;
use super::{Error, Game, Refusal, load_rules};
use crate::dice::Dice;
use crate::fault::{self, Fault};
use crate::protocol::{
    Address, Envelope, Key, Packing, Patch, Salts, SealKey, Standing, Turn, canon,
};
use crate::rules::{Orders, RuleSet};
use crate::side::Side;
use crate::text::excerpt;

/// The inside of an envelope.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Contents {
    /// The turn's new secret orders.
    pub orders: Vec<String>,
    /// The whole ledger after them.
    pub ledger: Value,
    pub standing: Standing,
    pub memo: Vec<String>,
}

impl Contents {
    pub fn text(&self) -> Result<Zeroizing<String>, Fault> {
        Ok(Zeroizing::new(canon::canon(&canon::to_value(self)?)))
    }

    /// The turn as its mover wrote it.
    pub fn with_public(self, public: &[String]) -> Orders {
        let Contents { orders, standing, memo, .. } = self;
        Orders { public: public.to_vec(), secret: orders, standing: standing.orders, memo }
    }
}

/// A side's secrets, for its owner's terminal and draft alone.
pub struct Papers<R: RuleSet> {
    /// His ledger; if he is to move, after this turn's secret rolls.
    pub ledger: R::Ledger,
    /// Those rolls.
    pub news: Vec<R::Secret>,
    /// His standing orders, from his last envelope.
    pub standing: Vec<String>,
    /// The memo in it.
    pub memo: Vec<String>,
}

/// An envelope that has been opened to all and found in order.
pub struct Disclosure<R: RuleSet> {
    /// The step of its turn.
    pub step: u64,
    /// Its owner.
    pub side: Side,
    /// The secret rolls that he saw before he wrote.
    pub news: Vec<R::Secret>,
    /// The whole turn, with its secret and standing orders.
    pub orders: Orders,
    /// His ledger after it.
    pub ledger: R::Ledger,
}

impl<R: RuleSet> Game<R> {
    /// The secrets of the side that this key plays.
    pub fn papers(&self, key: &Key) -> Result<Papers<R>, Error> {
        let side = self.side_played_by(key)?;
        let held = self.position.sealed.get(&side);
        let seal = held.map(|held| self.seal_key(key, held));
        let mut papers =
            self.papers_under(side, seal.as_ref()).ok_or(Refusal::CannotOpen("envelope"))?;
        if held.is_none() {
            let salts = Salts::derive(key, &self.id(), self.state().digest());
            papers.ledger = self.rules.salted_ledger(side, salts);
        }
        Ok(papers)
    }

    /// The standing orders that this key's side has signed; none before its first turn.
    pub(super) fn own_standing(&self, key: &Key, side: Side) -> Result<Option<Standing>, Error> {
        let Some(held) = self.position.sealed.get(&side) else { return Ok(None) };
        let seal = self.seal_key(key, held);
        let contents = self.contents(&held.envelope, &seal, held.step, side);
        let standing = contents.map(|contents| contents.standing);
        let standing = standing.filter(|standing| standing.hash() == held.standing);
        Ok(Some(standing.ok_or(Refusal::CannotOpen("standing orders"))?))
    }

    fn seal_key(&self, key: &Key, held: &Held) -> SealKey {
        SealKey::derive(key, &self.id(), held.step, &held.parent)
    }

    pub(super) fn address(&self, step: u64, side: Side) -> Address {
        Address { game: self.id(), step, side }
    }

    pub(super) fn packing(&self) -> Packing {
        Packing::under(self.terms().revision)
    }

    /// What a side's envelope of that step holds; none if this key opens nothing sound.
    pub(super) fn contents(
        &self,
        envelope: &Envelope,
        key: &SealKey,
        step: u64,
        side: Side,
    ) -> Option<Contents> {
        let text = envelope.open(key, self.address(step, side), self.packing())?;
        canon::from_value(&canon::parse(&text).ok()?).ok()
    }

    /// A side's papers, given the key of its latest envelope if it has one.
    fn papers_under(&self, side: Side, seal: Option<&SealKey>) -> Option<Papers<R>> {
        let Some(held) = self.position.sealed.get(&side) else {
            let ledger = self.rules.first_ledger(side);
            return Some(Papers {
                ledger,
                news: Vec::new(),
                standing: Vec::new(),
                memo: Vec::new(),
            });
        };
        let contents = self.contents(&held.envelope, seal?, held.step, side)?;
        let old = fault::read(&contents.ledger).ok()?;
        let (ledger, news) =
            if self.to_move() == Some(side) { self.roll(&old, seal?)? } else { (old, Vec::new()) };
        Some(Papers { ledger, news, standing: contents.standing.orders, memo: contents.memo })
    }

    /// The mover's secret rolls, on the field and under the scenario of the hand-over.
    fn roll(&self, old: &R::Ledger, seal: &SealKey) -> Option<(R::Ledger, Vec<R::Secret>)> {
        let handover = self.position.handover.as_ref()?;
        let mut dice = Dice::from_key(&seal.secret_dice(&handover.dice_key));
        if handover.field.is_empty() && handover.scenario.is_empty() {
            return Some(self.rules.roll(old, self.position(), &mut dice));
        }
        let scenario = handover.scenario.apply(self.scenario()).ok()?;
        let rules = load_rules::<R>(self.terms(), &scenario).ok()?;
        let field = fault::read(&handover.field.apply(&self.file.position[FIELD]).ok()?).ok()?;
        Some(rules.roll(old, &field, &mut dice))
    }

    /// Holds a turn that passed the public check to its owner's ledger. `earlier` opens his
    /// envelope in this position, which must itself have been found in order. The error is the
    /// breach.
    pub(super) fn disclose(
        &self,
        turn: &Turn,
        seal: &SealKey,
        earlier: Option<&SealKey>,
    ) -> Result<Disclosure<R>, String> {
        let (step, side) = (turn.step, turn.side);
        let mut contents = (turn.sealed.as_ref())
            .and_then(|envelope| self.contents(envelope, seal, step, side))
            .ok_or("its envelope holds no orders and ledger sealed for that step")?;
        if Some(contents.standing.hash()) != turn.standing {
            return Err("its envelope holds other standing orders than the turn names".into());
        }
        let papers =
            self.papers_under(side, earlier).ok_or("the envelope before it does not open")?;
        let claimed = contents.ledger.take();
        let orders = contents.with_public(&turn.orders);
        let ledger = (self.rules.write_checked(&papers.ledger, self.position(), &orders))
            .map_err(|mistakes| first_mistake(&mistakes, &orders))?;
        let due = canon::to_value(&ledger).unwrap_or_default();
        if let Some(edit) = Patch::describe(&due, &claimed).first() {
            let edit = excerpt(edit);
            return Err(format!("its ledger is not what the rolls and orders give ({edit})"));
        }
        Ok(Disclosure { step, side, news: papers.news, orders, ledger })
    }
}

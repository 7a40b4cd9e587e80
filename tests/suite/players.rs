//! Players who keep their journals in memory, and the tools of one who cheats.

use std::marker::PhantomData;

use adjutant::game::{
    self, Answers, Consent, Draft, Error, Game, MemoryJournal, Moment, Offer, Post, Proof, Receipt,
    Record, Verification,
};
use adjutant::protocol::{Address, Digest, Document, Envelope, Key, Packing, SealKey, Turn, canon};
use adjutant::rule_sets::dice::rules::Rolls;
use adjutant::rules::{Orders, RuleSet};
use adjutant::scenario::Source;
use adjutant::side::Side;
use chrono::DateTime;
use serde_json::Value;

use crate::toy::{self, Toy};

pub struct Player<R> {
    number: u8,
    pub key: Key,
    pub journal: MemoryJournal,
    pub record: Record,
    rules: PhantomData<R>,
}

pub fn key(number: u8) -> Key {
    Key::new(&format!("Player {number}"), &[number; 32]).unwrap()
}

/// Noon on 1 January 2030, with randomness that depends only on `what`.
pub fn moment(what: impl std::fmt::Debug) -> Moment {
    let now = DateTime::from_timestamp(1_893_499_200, 0).unwrap();
    Moment { now, random: Digest::of(format!("{what:?}")).0 }
}

pub fn lines(lines: &[&str]) -> Vec<String> {
    lines.iter().map(|line| (*line).to_owned()).collect()
}

pub fn public(orders: &[&str]) -> Orders {
    Orders { public: lines(orders), ..Orders::default() }
}

pub fn post(documents: &[Document]) -> Post {
    documents.iter().cloned().collect()
}

impl<R: RuleSet> Player<R> {
    pub fn new(number: u8) -> Self {
        let (journal, record) = Default::default();
        Player { number, key: key(number), journal, record, rules: PhantomData }
    }

    /// A backup of his folder, on a computer that has no signing record.
    pub fn copy(&self) -> Self {
        Player { journal: self.journal.clone(), ..Player::new(self.number) }
    }

    /// The same player with another program.
    pub fn running<S: RuleSet>(self) -> Player<S> {
        Player { journal: self.journal, record: self.record, ..Player::new(self.number) }
    }

    pub fn hosting(number: u8, offer: Offer) -> Self {
        let mut host = Player::new(number);
        let invitation = game::invite::<R>(offer, &host.key, &moment(number)).unwrap();
        host.journal.keep(Document::Invite(invitation));
        host
    }

    pub fn joining(number: u8, host: &Self) -> Result<Self, Error> {
        let mut guest = Player::new(number);
        let invitation = game::invitation(&host.journal)?.unwrap();
        let consent = Consent::<R> { accept_custom: true, continues: None };
        let joined = game::join(&invitation, &guest.key, &mut guest.record, &consent)?;
        joined.documents.into_iter().for_each(|document| guest.journal.keep(document));
        Ok(guest)
    }

    pub fn game(&self) -> Game<R> {
        game::open(&self.journal, None, None).unwrap().unwrap()
    }

    pub fn try_sign(&mut self, draft: impl Into<Draft>) -> Result<Document, Error> {
        let (game, draft) = (self.game(), draft.into());
        let signed = game.sign(&self.journal, &self.key, &mut self.record, &draft)?;
        self.journal.keep(signed.turn.clone());
        Ok(signed.turn)
    }

    pub fn sign(&mut self, draft: impl Into<Draft>) -> Document {
        self.try_sign(draft).unwrap()
    }

    pub fn outbox(&self) -> Vec<Document> {
        game::outbox(&self.journal, &self.key.public()).unwrap()
    }

    pub fn export(&self) -> Vec<Document> {
        game::documents(&self.journal).unwrap()
    }

    pub fn answer(&mut self, post: &Post, answers: &Answers) -> Result<Receipt<R>, Error> {
        let game = game::open(&self.journal, None, None)?;
        let receipt =
            game::receive(game, &self.journal, &self.key, &mut self.record, post, answers)?;
        receipt.withdraw.iter().for_each(|turn| self.journal.withdraw(turn));
        receipt.keep.iter().for_each(|document| self.journal.keep(document.clone()));
        Ok(receipt)
    }

    pub fn receive(&mut self, mail: &[Document]) -> Result<Receipt<R>, Error> {
        self.answer(&post(mail), &Answers::default())
    }

    /// Receives the other's outbox, which must be in order.
    pub fn hear(&mut self, other: &Self) -> Receipt<R> {
        let receipt = self.receive(&other.outbox()).unwrap();
        assert_eq!(receipt.proof, None);
        receipt
    }

    /// Plays a whole step, after which both hold its state.
    pub fn play(&mut self, resolver: &mut Self, orders: Orders) -> Receipt<R> {
        self.sign(orders);
        let receipt = resolver.hear(self);
        self.hear(resolver);
        receipt
    }

    /// Plays a proposal's step.
    pub fn propose(&mut self, resolver: &mut Self, proposal: impl Into<Draft>, accept: bool) {
        self.sign(proposal);
        let answers = Answers { accept: Some(accept), ..Answers::default() };
        assert_eq!(resolver.answer(&post(&self.outbox()), &answers).unwrap().proof, None);
        self.hear(resolver);
    }

    /// The proof that some mail gives him; it must leave his journal as it was.
    pub fn catches(&mut self, mail: &[Document]) -> Proof {
        let before = self.journal.clone();
        let proof = self.receive(mail).unwrap().proof.expect("a failed proof");
        assert!(self.journal == before, "the journal has changed");
        proof
    }

    /// The message with which he refuses some mail, blaming nobody.
    pub fn refuses(&mut self, mail: &[Document]) -> String {
        refusal(self.receive(mail))
    }
}

pub fn refusal<T>(result: Result<T, Error>) -> String {
    let error = result.err().expect("a refusal");
    assert!(!error.is_failed_proof(), "{error}");
    error.to_string()
}

#[track_caller]
pub fn assert_says(message: impl ToString, parts: &[&str]) {
    let message = message.to_string().split_whitespace().collect::<Vec<_>>().join(" ");
    for part in parts {
        assert!(message.contains(part), "`{part}` is not in: {message}");
    }
}

pub fn dice_offer() -> Offer {
    Offer::new(Source::built_in("dice").unwrap().unwrap().table, Side::Host)
}

/// Host and guest at state 1, with the host to roll.
pub fn dice_game() -> (Player<Rolls>, Player<Rolls>) {
    let mut host = Player::hosting(1, dice_offer());
    let mut guest = Player::joining(2, &host).unwrap();
    host.hear(&guest);
    guest.hear(&host);
    (host, guest)
}

/// Union and Confederate at state 2, with the Union to move. The Confederate's troops duck.
pub fn toy_game(sealed_orders: bool) -> (Player<Toy>, Player<Toy>) {
    let offer = Offer { sealed_orders, ..Offer::new(toy::scenario(), Side::Union) };
    let mut union = Player::hosting(1, offer);
    let mut rebel = Player::joining(2, &union).unwrap();
    rebel.play(&mut union, Orders { standing: lines(&["duck"]), ..Orders::default() });
    union.play(&mut rebel, Orders::default());
    (union, rebel)
}

pub fn verify<R: RuleSet>(documents: &[Document]) -> Verification<R> {
    let post = post(documents);
    game::verify(&post, post.invitations().unwrap()[0].game(), &mut |_, _| {}).unwrap()
}

/// The failed proof that a verification ends with.
pub fn proof_in<R: RuleSet>(verification: &Verification<R>) -> Proof {
    match &verification.error {
        Some(Error::Failed(proof)) => Proof::clone(proof),
        other => panic!("no failed proof, but {other:?}"),
    }
}

/// A document with an edited body, properly signed.
pub fn forged_value(document: &Document, key: &Key, edit: impl FnOnce(&mut Value)) -> Value {
    let mut value = document.to_value();
    edit(&mut value["body"]);
    value["signer"] = key.public().to_string().into();
    value["signature"] =
        key.sign(&canon::digest(document.kind(), &value["body"])).to_string().into();
    value
}

pub fn forged(document: &Document, key: &Key, edit: impl FnOnce(&mut Value)) -> Document {
    Document::from_value(&forged_value(document, key, edit)).unwrap()
}

pub fn turn_of(document: &Document) -> &Turn {
    let Document::Turn(turn) = document else { panic!("not a turn") };
    turn
}

/// A turn with the contents of its envelope edited, properly sealed and signed.
pub fn resealed(document: &Document, key: &Key, edit: impl FnOnce(&mut Value)) -> Document {
    let turn = turn_of(document);
    let old = turn.sealed.as_ref().unwrap();
    let seal = SealKey::derive(key, &turn.game, turn.step, &turn.parent);
    let address = Address { game: turn.game, step: turn.step, side: turn.side };
    let opened =
        [(Packing::Deflated, 2), (Packing::Plain, 1)].into_iter().find_map(|(packing, times)| {
            Some((old.open(&seal, address, packing)?, packing, old.size()? * times))
        });
    let (text, packing, room) = opened.unwrap();
    let mut contents = canon::parse(&text).unwrap();
    edit(&mut contents);
    let padded = packing.pack(&canon::canon(&contents), room).unwrap();
    let new = Envelope::seal(&seal, address, old.nonce, &padded);
    forged(document, key, |body| body["sealed"]["ciphertext"] = new.unwrap().ciphertext.into())
}

/// The JSON pointer of every string, number and boolean in a value.
pub fn leaves(value: &Value) -> Vec<String> {
    let children: Vec<(String, &Value)> = match value {
        Value::Object(table) => table.iter().map(|(key, item)| (key.clone(), item)).collect(),
        Value::Array(items) => {
            items.iter().enumerate().map(|(at, v)| (at.to_string(), v)).collect()
        }
        _ => return vec![String::new()],
    };
    let below = |(key, item)| leaves(item).into_iter().map(move |rest| format!("/{key}{rest}"));
    children.into_iter().flat_map(below).collect()
}

/// Changes a value to another of its kind.
pub fn alter(value: &mut Value) {
    *value = match value.take() {
        Value::Bool(truth) => (!truth).into(),
        Value::Number(number) => (number.as_i64().unwrap() + 1).into(),
        Value::String(text) => match text.parse::<Side>() {
            Ok(side) => side.opponent().id().into(),
            Err(_) if text.parse::<adjutant::protocol::PublicKey>().is_ok() => {
                key(9).public().to_string().into()
            }
            Err(_) => format!("{}{}", if text.starts_with('1') { 2 } else { 1 }, &text[1..]).into(),
        },
        other => panic!("{other} is no leaf"),
    }
}

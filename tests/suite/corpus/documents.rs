//! Writes a record's documents as docs/protocol.md defines format 1. The program's own signing is
//! not used, since it may choose its salts and times as it likes.

use adjutant::protocol::{
    Address, Commitment, Digest, Document, Envelope, Key, Nonce, Packing, Salt, SealKey, State,
    canon,
};
use adjutant::side::Side;
use serde_json::{Value, json};

use super::files::{Choice, Record};

const TIME: &str = "1863-07-01T08:00:00Z";

/// A side's throw-away key.
pub fn key(side: Side) -> Key {
    Key::new(side.id(), &Digest::of(format!("corpus key {}", side.id())).0).unwrap()
}

fn salt(record: &Record, purpose: &str, step: u64) -> Salt {
    Salt(Digest::of(format!("corpus {} {purpose} {step}", record.seed)).0)
}

fn commitment(record: &Record, side: Side, game: &Digest, step: u64) -> Commitment {
    Commitment::new(&key(side), game, step, salt(record, "basis", step))
}

fn signed(kind: &str, body: Value, side: Side) -> Value {
    let key = key(side);
    let signature = key.sign(&canon::digest(kind, &body));
    json!({ "kind": kind, "format": 1, "signer": key.public(), "signature": signature, "body": body })
}

/// The invitation.
pub fn invite(record: &Record, scenario: &Value) -> Document {
    let host = record.host;
    let mut terms = json!({
        "rules": scenario["rules"],
        "revision": record.revision,
        "scenario": canon::digest("scenario", scenario),
        "sealed_orders": record.sealed_orders,
        "host": { "side": host, "name": host.id(), "key": key(host).public() },
        "nonce": salt(record, "nonce", 0),
        "created": TIME,
    });
    if !record.options.is_empty() {
        terms["options"] = json!(record.options);
    }
    if let Some(field) = &record.continues {
        let old = salt(record, "old game", 0);
        terms["continues"] = json!({ "game": old, "step": 3, "state": old, "field": field });
    }
    let commitment = commitment(record, host, &canon::digest("game", &terms), 1);
    let mut invite = signed("invite", json!({ "terms": terms, "commitment": commitment }), host);
    invite["scenario"] = scenario.clone();
    Document::from_value(&invite).unwrap()
}

/// The guest's state 0.
pub fn first_state(record: &Record, invite: &Document) -> Document {
    let Document::Invite(offer) = invite else { panic!("this is no invitation") };
    let (game, host, guest) = (invite.game(), record.host, record.host.opponent());
    let seat = |side: Side| {
        let commitment = commitment(record, side, &game, 1);
        json!({ "name": side.id(), "key": key(side).public(), "commitment": commitment })
    };
    let body = json!({
        "game": game,
        "step": 0,
        "turn": invite.digest(),
        "next": guest,
        "seats": { host.id(): seat(host), guest.id(): seat(guest) },
        "scenario": offer.terms.scenario,
        "position": record.opening,
    });
    Document::from_value(&signed("state", body, guest)).unwrap()
}

/// The mover's turn on a state. `envelope` is its room and the ledger to go in it.
pub fn turn(
    record: &Record,
    state: &State,
    parent: Digest,
    choice: &Choice,
    envelope: Option<(usize, Value)>,
) -> Document {
    let (game, step, side) = (state.game, state.step + 1, state.next.0.unwrap());
    let mut body = json!({
        "game": game,
        "step": step,
        "parent": parent,
        "side": side,
        "seed": state.seats[&side].commitment.seed(&key(side), &game, step).unwrap(),
        "commitment": commitment(record, side, &game, step + 1),
        "orders": choice.public,
        "signed_at": TIME,
    });
    if let Some(proposal) = &choice.proposal {
        body["proposal"] = proposal.clone();
    } else if let Some((room, ledger)) = envelope {
        let standing = json!({ "salt": salt(record, "standing", step), "orders": choice.standing });
        body["standing"] = json!(canon::digest("standing", &standing));
        let contents =
            json!({ "orders": choice.secret, "ledger": ledger, "standing": standing, "memo": [] });
        let seal = SealKey::derive(&key(side), &game, step, &parent);
        let nonce = Nonce(std::array::from_fn(|at| salt(record, "envelope", step).0[at]));
        let to = Address { game, step, side };
        let padded = Packing::under(record.revision).pack(&canon::canon(&contents), room).unwrap();
        let sealed = Envelope::seal(&seal, to, nonce, &padded).unwrap();
        let key = (!record.sealed_orders).then(|| seal.reveal());
        body["sealed"] = canon::to_value(&Envelope { key, ..sealed }).unwrap();
    }
    Document::from_value(&signed("turn", body, side)).unwrap()
}

//! The invitation and state 0.

use std::sync::Arc;

use serde::Serialize;
use serde_json::Value;

use super::consent::{Comparison, compare};
use super::position::{FIELD, Position};
use super::step::difference;
use super::{
    Consent, Draft, Error, Game, MemoryJournal, Moment, Offence, Proof, Record, Refusal, draw,
    journal, load_rules,
};
use crate::limits;
use crate::protocol::{
    Commitment, Continues, Digest, Document, Host, Invitation, Invite, Key, LazyTable, Next,
    PublicKey, Salt, Seat, Signed, State, StateFile, Terms, canon, lazy_table,
};
use crate::rules::RuleSet;
use crate::rules::migration::migrate;
use crate::side::Side;
use crate::sorted::SortedMap;

/// What a host chooses.
#[derive(Clone, Debug)]
pub struct Offer {
    /// The scenario table.
    pub scenario: Value,
    /// The revision of the rules, if not the newest.
    pub revision: Option<u32>,
    /// The side that he takes.
    pub side: Side,
    /// The optional rules.
    pub options: Vec<String>,
    /// Whether envelopes stay shut until the reveal.
    pub sealed_orders: bool,
    /// The only key that may join.
    pub opponent: Option<PublicKey>,
    /// The days that a player has for each mail.
    pub deadline_days: Option<u32>,
    /// The game to take up, from [`Offer::continuing`].
    pub continues: Option<Continues>,
}

impl Offer {
    /// A new game with sealed orders and no options, open to anyone.
    pub fn new(scenario: Value, side: Side) -> Offer {
        Offer {
            scenario,
            revision: None,
            side,
            options: Vec::new(),
            sealed_orders: true,
            opponent: None,
            deadline_days: None,
            continues: None,
        }
    }

    /// A game that continues another's position, with its rules, scenario, options and kind of
    /// orders.
    pub fn continuing(old: &StateFile, side: Side) -> Offer {
        let state = old.state();
        let (game, step, field) = (state.game, state.step, old.position[FIELD].clone());
        Offer {
            revision: Some(old.terms.revision),
            options: old.terms.options.clone(),
            sealed_orders: old.terms.sealed_orders,
            deadline_days: old.terms.deadline_days,
            continues: Some(Continues { game, step, state: state.digest(), field }),
            ..Offer::new(Value::clone(&old.scenario), side)
        }
    }

    /// The same offer under the newest revision, if it continues a game of an earlier one, and what
    /// that changes, in harmless lines.
    pub fn carried<R: RuleSet>(mut self) -> Result<(Offer, Vec<String>), Error> {
        let newest = R::REVISION.number();
        let earlier = self.revision.filter(|old| *old < newest);
        let (Some(old), Some(from)) = (earlier, &mut self.continues) else {
            return Ok((self, Vec::new()));
        };
        let mut notes = vec![format!(
            "The position is carried from revision {old} of the rules into revision {newest}."
        )];
        let migration = migrate::<R>(&self.scenario);
        let (scenario, tables) = migration.map(|it| (it.scenario, it.notes)).unzip();
        self.scenario = scenario.unwrap_or(self.scenario);
        let rules = R::load(&self.scenario, &self.options, R::REVISION).map_err(Error::Scenario)?;
        let position = canon::from_value(&from.field).map_err(Error::Position)?;
        let (position, changes) =
            rules.carry(position).map_err(|why| Error::Position(why.into()))?;
        from.field = canon::to_value(&position).map_err(Error::Position)?;
        notes.extend(changes.into_iter().chain(tables.into_iter().flatten()));
        Ok((Offer { revision: Some(newest), ..self }, notes))
    }
}

/// Signs an invitation. It is the journal's first document, and the whole outbox.
pub fn invite<R: RuleSet>(offer: Offer, key: &Key, moment: &Moment) -> Result<Invitation, Error> {
    let mut options = offer.options;
    options.sort();
    options.dedup();
    let terms = Terms {
        rules: offer.scenario["rules"].as_str().unwrap_or_default().to_owned(),
        revision: offer.revision.unwrap_or(R::REVISION.number()),
        scenario: canon::digest("scenario", &offer.scenario),
        sealed_orders: offer.sealed_orders,
        host: Host { side: offer.side, name: key.name().to_owned(), key: key.public() },
        nonce: Salt(draw(key, "nonce", &Digest(moment.random))),
        created: moment.now.into(),
        options,
        opponent: offer.opponent,
        deadline_days: offer.deadline_days,
        continues: offer.continues,
    };
    let game = terms.game().map_err(Error::Position)?;
    let commitment = Commitment::new(key, &game, 1, Salt(draw(key, "basis", &game)));
    let invite = Signed::new(Invite { terms, commitment }, key).map_err(Error::Position)?;
    let invitation = Invitation::new(invite, offer.scenario)?;
    // What the guest's program would refuse is better refused here.
    canon::check(&Document::Invite(invitation.clone()).to_value()).map_err(Error::Scenario)?;
    Opening::<R>::new(&invitation)?;
    Ok(invitation)
}

/// A seat taken.
pub struct Joined<R: RuleSet> {
    /// The game at state 0.
    pub game: Game<R>,
    /// The new journal: the invitation, state 0 and, where nobody deploys, an empty turn.
    pub documents: Vec<Document>,
    /// What he has accepted with `accept_custom`; empty for a built-in scenario or his own copy.
    pub differences: Vec<String>,
    /// The earlier release whose edition of a built-in scenario it has, if that is not this one's.
    pub edition: Option<&'static str>,
    /// What the newest revision changes in his own copy, which needs no consent.
    pub carried: Vec<String>,
    /// What he should know in any case.
    pub warning: Option<&'static str>,
    /// Set if the game is not under this program's newest rules.
    pub older_revision: Option<OlderRevision>,
}

/// A game's revision of the rules, where this program has a newer one. It prints as a warning.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, thiserror::Error)]
#[error(
    "this game is played to its end under revision {game} of the rules, and the manual describes \
     revision {newest}. For those, ask the host to upgrade adjutant and start a new game"
)]
pub struct OlderRevision {
    /// The one that the game's terms pin.
    pub game: u32,
    /// The one that a new game would have.
    pub newest: u32,
}

/// Takes the other seat. Joining twice gives the same documents, which the record gets.
pub fn join<R: RuleSet>(
    invitation: &Invitation,
    key: &Key,
    record: &mut Record,
    consent: &Consent<'_, R>,
) -> Result<Joined<R>, Error> {
    let opening = Opening::<R>::new(invitation)?;
    let terms = &invitation.terms;
    if terms.host.key == key.public() {
        return Err(Refusal::OwnInvitation.into());
    }
    if let Some(invited) = terms.opponent.filter(|invited| *invited != key.public()) {
        let (invited, yours) = (invited.fingerprint(), key.public().fingerprint());
        return Err(Refusal::NotInvited { invited, yours }.into());
    }
    let Comparison { differences, carried, edition } = compare(invitation, key, consent)?;
    if !differences.is_empty() && !consent.accept_custom {
        return Err(Refusal::Custom([differences, edition.advice()].concat()).into());
    }

    let basis = Salt(draw(key, "basis", &invitation.digest()));
    let commitment = Commitment::new(key, &invitation.game(), 1, basis);
    let seat = Seat { name: key.name().to_owned(), key: key.public(), seed: None, commitment };
    let state = Signed::new(opening.state(seat), key).map_err(Error::Position)?;
    let game = opening.accept(&state)?;
    let state = Document::State(state);
    let mut journal = MemoryJournal::default();
    journal.keep(Document::Invite(invitation.clone()));
    record.permit(&journal, &state)?;
    record.enter(&state);
    journal.keep(state);
    if !game.rules.deploys() {
        journal.keep(game.sign(&journal, key, record, &Draft::default())?.turn);
    }
    let documents = journal::documents(&journal)?;
    let warning = terms.continues.as_ref().map(|_| {
        "This game continues another: the rolls made before the next move are drawn anew, and \
         both sides enter their written orders again as they deploy."
    });
    let newest = R::REVISION.number();
    let older_revision =
        (terms.revision < newest).then_some(OlderRevision { game: terms.revision, newest });
    let edition = edition.release;
    Ok(Joined { game, documents, differences, edition, carried, warning, older_revision })
}

/// An invitation that can be played, and the position with which it opens.
pub(super) struct Opening<R: RuleSet> {
    invitation: Invitation,
    rules: Arc<R>,
    position: Arc<Position<R::Position>>,
    table: LazyTable,
}

impl<R: RuleSet> Opening<R> {
    pub fn new(invitation: &Invitation) -> Result<Self, Error> {
        let terms = &invitation.terms;
        let rules = load_rules::<R>(terms, invitation.scenario())?;
        let refuse = |why: String| Err(Refusal::Terms(why).into());
        let [one, other] = rules.sides();
        if terms.host.side != one && terms.host.side != other {
            return refuse(format!("the sides of this game are {} and {}", one.id(), other.id()));
        }
        if terms.host.side == Side::Guest {
            return refuse("whoever invites to a dice game takes the side `host`".into());
        }
        if terms.opponent == Some(terms.host.key) {
            return refuse(
                "the opponent's key is the host's own; one key cannot hold both seats".into(),
            );
        }
        if terms.deadline_days.is_some_and(|days| !(1..=limits::DEADLINE_DAYS).contains(&days)) {
            return refuse(format!("a deadline is 1 to {} days", limits::DEADLINE_DAYS));
        }
        let guest = terms.host.side.opponent();
        let field = match &terms.continues {
            None => rules.opening(guest),
            Some(from) => {
                let old = canon::from_value(&from.field).map_err(Error::Position)?;
                rules.validate(&old).map_err(|why| Error::Position(why.into()))?;
                if rules.to_move(&old).is_none() {
                    return refuse("the game to continue is already over".into());
                }
                rules.continuing(&old, guest)
            }
        };
        let position = Position::new(field);
        let table = canon::to_value(&position).map_err(Error::Position)?;
        let table = lazy_table(|| table);
        let (rules, position) = (Arc::new(rules), Arc::new(position));
        Ok(Opening { invitation: invitation.clone(), rules, position, table })
    }

    fn guest(&self) -> Side {
        self.invitation.terms.host.side.opponent()
    }

    fn state(&self, guest: Seat) -> State {
        let Invite { terms, commitment } = &**self.invitation;
        let Host { side, name, key } = terms.host.clone();
        let host = Seat { name, key, seed: None, commitment: *commitment };
        State {
            game: self.invitation.game(),
            step: 0,
            turn: self.invitation.digest(),
            mover: None,
            next: Next(self.rules.to_move(&self.position.field)),
            seats: SortedMap::from([(side, host), (self.guest(), guest)]),
            scenario: terms.scenario,
            position: canon::digest("position", &self.table),
            standing: None,
            accepted: None,
        }
    }

    /// The seat that a state 0 asks for, if its signer may have it.
    pub fn applicant<'s>(&self, state: &'s Signed<State>) -> Option<&'s Seat> {
        let invited = self.invitation.terms.opponent.is_none_or(|key| key == state.signer());
        state.seats.get(&self.guest()).filter(|seat| invited && seat.key == state.signer())
    }

    /// Checks a state 0, of which the guest chooses only his name, key and commitment.
    pub fn accept(&self, state: &Signed<State>) -> Result<Game<R>, Error> {
        let seat = self.applicant(state).ok_or_else(|| {
            Error::Altered("state 0 is not signed by a guest who may take the seat".into())
        })?;
        let fault = if seat.key == self.invitation.terms.host.key {
            Some("one key cannot hold both seats".into())
        } else {
            difference(&self.state(Seat { seed: None, ..seat.clone() }), state)
        };
        if let Some(why) = fault {
            let evidence = Document::State(state.clone());
            return Err(
                Proof::new(self.guest(), seat, 0, Offence::WrongState(why), evidence).into()
            );
        }
        let file = StateFile {
            state: state.clone(),
            terms: Arc::new(self.invitation.terms.clone()),
            scenario: Arc::clone(self.invitation.scenario()),
            position: Arc::clone(&self.table),
            checked: None,
        };
        Ok(Game { file, rules: Arc::clone(&self.rules), position: Arc::clone(&self.position) })
    }
}

//! One step: checking a turn, and the one function that gives its state to resolver and reader.

use std::sync::Arc;

use serde_json::Value;

use super::position::{Handover, Held, Position};
use super::proof::first_mistake;
use super::proposal::Proposed;
use super::sign::{lines_within_limits, within_limits};
use super::{Disclosure, Error, Game, Journal, Offence, Proof, Refusal};
use crate::dice::{Dice, Roll};
use crate::protocol::{
    Commitment, Digest, Document, Key, LazyTable, Next, Patch, Salt, SealKey, Seat, Seed, Signed,
    Standing, State, StateFile, Turn, canon, dice_key, lazy_table,
};
use crate::rules::{Orders, RuleSet};
use crate::side::Side;
use crate::sorted::SortedMap;

/// A step as it was played.
pub struct Step<R: RuleSet> {
    /// The turn, with its step, mover, orders, note and attachments.
    pub turn: Signed<Turn>,
    /// The game before it.
    pub before: Game<R>,
    /// The game after it, whose state holds any standing orders that were opened.
    pub after: Game<R>,
    /// What happened in public; nothing in a proposal's step.
    pub events: Vec<R::Event>,
    /// Its public dice.
    pub dice: StepDice,
    /// What became of a proposal.
    pub ruling: Option<Ruling>,
    /// Its envelope, in a game with open orders.
    pub disclosure: Option<Disclosure<R>>,
}

/// A step's public dice, and what gives them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StepDice {
    /// The mover's seed.
    pub mover_seed: Seed,
    /// The resolver's.
    pub resolver_seed: Seed,
    /// The dice key.
    pub key: Digest,
    /// Every die, in the order drawn.
    pub rolls: Vec<Roll>,
    /// The bytes of keystream that they took.
    pub bytes: usize,
}

/// A proposal and its answer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ruling {
    /// What it changes or would have changed, in harmless lines.
    pub changes: Vec<String>,
    /// Whether the resolver agreed.
    pub accepted: bool,
}

/// A turn that has passed every check that needs no key.
pub(super) struct Admitted<R: RuleSet> {
    pub turn: Signed<Turn>,
    pub proposed: Option<Proposed<R>>,
    /// Its envelope, in a game with open orders.
    pub disclosure: Option<Disclosure<R>>,
}

/// All that a resolver brings to a step. Only `accepted` is a choice, and it has no dice.
struct Reply {
    seed: Seed,
    commitment: Commitment,
    standing: Option<Standing>,
    accepted: bool,
}

/// A position with the rules and tables that go with it.
pub(super) struct Setting<R: RuleSet> {
    pub rules: Arc<R>,
    pub scenario: Arc<Value>,
    pub position: Arc<Position<R::Position>>,
    pub table: LazyTable,
    /// That of the table.
    pub digest: Digest,
}

impl<R: RuleSet> Clone for Setting<R> {
    fn clone(&self) -> Self {
        Setting {
            rules: Arc::clone(&self.rules),
            scenario: Arc::clone(&self.scenario),
            position: Arc::clone(&self.position),
            table: Arc::clone(&self.table),
            digest: self.digest,
        }
    }
}

/// A step that lacks only the resolver's signature.
struct Outcome<R: RuleSet> {
    state: State,
    setting: Setting<R>,
    events: Vec<R::Event>,
    dice: StepDice,
}

impl<R: RuleSet> Game<R> {
    /// Blames the seat that signed a document for the next step.
    pub(super) fn blame(&self, document: Document, offence: Offence) -> Error {
        let signer = document.signer();
        match self.state().seats.iter().find(|(_, seat)| seat.key == signer) {
            Some((side, seat)) => {
                Proof::new(*side, seat, self.next_step(), offence, document).into()
            }
            None => Error::Altered(format!("a stranger signed step {}", self.next_step())),
        }
    }

    /// Checks a seat's turn. Nothing here depends on the step's dice.
    pub(super) fn admit(
        &self,
        turn: &Signed<Turn>,
        journal: &dyn Journal,
    ) -> Result<Admitted<R>, Error> {
        let blame = |offence| self.blame(Document::Turn(turn.clone()), offence);
        let illegal = |why: String| blame(Offence::IllegalTurn(why));
        let (game, step) = (self.id(), self.next_step());
        if (turn.game, turn.step, turn.parent) != (game, step, self.state().digest()) {
            return Err(illegal(format!("it does not follow on state {}", self.step())));
        }
        let mover = self.to_move().ok_or_else(|| illegal("the game is over".into()))?;
        let seat = self.seat(mover)?;
        if turn.signer() != seat.key || turn.side != mover {
            return Err(blame(Offence::WrongSeat));
        }
        if !seat.commitment.binds(&game, step, &seat.key, &turn.seed) {
            return Err(blame(Offence::WrongSeed));
        }
        within_limits(turn).map_err(|limit| illegal(limit.to_string()))?;

        let mut admitted = Admitted { turn: turn.clone(), proposed: None, disclosure: None };
        if let Some(proposal) = &turn.proposal {
            if !turn.orders.is_empty() || turn.sealed.is_some() || turn.standing.is_some() {
                return Err(illegal("a proposal stands in place of orders and envelope".into()));
            }
            admitted.proposed = Some(self.weigh(proposal, journal).map_err(|why| match why {
                Error::Refused(Refusal::Proposal(why)) => illegal(why),
                other => other,
            })?);
        } else {
            self.rules.check(self.position(), &turn.orders).map_err(|mistakes| {
                let orders = Orders { public: turn.orders.clone(), ..Orders::default() };
                illegal(first_mistake(&mistakes, &orders))
            })?;
            admitted.disclosure = self.check_envelope(turn).map_err(illegal)?;
        }
        Ok(admitted)
    }

    /// Checks an envelope's outside and, with open orders, its inside.
    fn check_envelope(&self, turn: &Turn) -> Result<Option<Disclosure<R>>, String> {
        let (size, envelope) = match (self.rules.envelope_bytes(), &turn.sealed, turn.standing) {
            (None, None, None) => return Ok(None),
            (None, ..) => return Err(Refusal::NoSecrets.to_string()),
            (Some(room), Some(envelope), Some(_)) => (self.packing().size(room), envelope),
            (Some(_), ..) => return Err("it lacks its envelope or its standing orders".into()),
        };
        if envelope.size() != Some(size) {
            return Err(format!("its envelope is not of the scenario's size, {size} bytes"));
        }
        let held = &self.position.sealed;
        if held.values().any(|held| held.envelope.key_hash == envelope.key_hash) {
            return Err("its envelope or its seal key is an earlier turn's".into());
        }
        match (self.terms().sealed_orders, envelope.key) {
            (true, None) => Ok(None),
            (true, Some(_)) => Err("it publishes a seal key, and orders are sealed".into()),
            (false, None) => Err("it holds back its seal key, and orders are open".into()),
            (false, Some(key)) => {
                let earlier = held.get(&turn.side).and_then(|held| held.envelope.key);
                self.disclose(turn, &key.into(), earlier.map(SealKey::from).as_ref()).map(Some)
            }
        }
    }

    /// The hash of the standing orders that the resolver must open for this turn.
    fn standing_due(&self, turn: &Turn) -> Option<Digest> {
        let held = self.position.sealed.get(&turn.side.opponent())?;
        let due =
            turn.proposal.is_none() && self.rules.opens_standing(self.position(), &turn.orders);
        due.then_some(held.standing)
    }

    /// Resolves the opponent's turn. The same turn and answer always give the same bytes.
    pub(super) fn resolve_turn(
        &self,
        admitted: Admitted<R>,
        key: &Key,
        accepted: bool,
    ) -> Result<Step<R>, Error> {
        let (turn, game) = (&admitted.turn, self.id());
        let resolver = turn.side.opponent();
        let seed = self.seat(resolver)?.commitment.seed(key, &game, turn.step);
        let due = self.standing_due(turn);
        let reply = Reply {
            seed: seed.ok_or(Refusal::CannotOpen("commitment"))?,
            commitment: Commitment::new(key, &game, turn.step + 1, Salt(turn.digest().0)),
            standing: due.map(|_| self.own_standing(key, resolver)).transpose()?.flatten(),
            accepted,
        };
        let outcome = self.play(&admitted, reply)?;
        let state = Signed::new(outcome.state.clone(), key).map_err(Error::Position)?;
        Ok(self.close(admitted, outcome, state))
    }

    /// Plays the turn again with what the resolver brought, and holds his state to the result.
    /// The step comes back without its disclosure, which stays with the turn.
    pub(super) fn accept_state(
        &self,
        admitted: &Admitted<R>,
        state: &Signed<State>,
    ) -> Result<Step<R>, Error> {
        let blame = |offence| self.blame(Document::State(state.clone()), offence);
        let turn = &admitted.turn;
        let seat = self.seat(turn.side.opponent())?;
        if state.signer() != seat.key {
            return Err(blame(Offence::WrongSeat));
        }
        let claimed = (state.seats.get(&turn.side.opponent()))
            .ok_or_else(|| blame(Offence::WrongState("it lacks the resolver's seat".into())))?;
        let promised = |seed: &Seed| seat.commitment.binds(&turn.game, turn.step, &seat.key, seed);
        let seed = claimed.seed.filter(promised).ok_or_else(|| blame(Offence::WrongSeed))?;
        let standing = match (self.standing_due(turn), &state.standing) {
            (None, _) => None,
            (Some(_), None) => return Err(blame(Offence::StandingWithheld)),
            (Some(hash), Some(opened)) if opened.hash() == hash => Some(opened.clone()),
            (Some(_), Some(_)) => return Err(blame(Offence::StandingChanged)),
        };
        let accepted = state.accepted.unwrap_or(false);
        let reply = Reply { seed, commitment: claimed.commitment, standing, accepted };
        let outcome = self.play(admitted, reply)?;
        if let Some(why) = difference(&outcome.state, state) {
            return Err(blame(Offence::WrongState(why)));
        }
        let proposed = admitted.proposed.clone();
        let admitted = Admitted { turn: turn.clone(), proposed, disclosure: None };
        Ok(self.close(admitted, outcome, state.clone()))
    }

    fn play(&self, admitted: &Admitted<R>, reply: Reply) -> Result<Outcome<R>, Error> {
        let turn = &admitted.turn;
        let key = dice_key(&turn.game, turn.step, &turn.seed, &reply.seed);
        let mut dice = Dice::from_key(&key.0);
        let (setting, events) = match &admitted.proposed {
            Some(proposed) if reply.accepted => (proposed.setting.clone(), Vec::new()),
            Some(_) => (self.setting(), Vec::new()),
            None => self.run_rules(turn, reply.standing.as_ref(), key, &mut dice)?,
        };
        let seat = |side, seed, commitment| {
            let seat = self.seat(side)?.clone();
            Ok::<_, Error>((side, Seat { seed: Some(seed), commitment, ..seat }))
        };
        let amended = !Arc::ptr_eq(&setting.scenario, &self.file.scenario);
        let state = State {
            game: turn.game,
            step: turn.step,
            turn: turn.digest(),
            mover: Some(turn.side),
            next: Next(setting.rules.to_move(&setting.position.field)),
            seats: SortedMap::from([
                seat(turn.side, turn.seed, turn.commitment)?,
                seat(turn.side.opponent(), reply.seed, reply.commitment)?,
            ]),
            scenario: match amended {
                true => canon::digest("scenario", &setting.scenario),
                false => self.state().scenario,
            },
            position: setting.digest,
            standing: reply.standing,
            accepted: admitted.proposed.as_ref().map(|_| reply.accepted),
        };
        let (rolls, bytes) = (dice.rolls().to_vec(), dice.bytes_used());
        let dice = StepDice { mover_seed: turn.seed, resolver_seed: reply.seed, key, rolls, bytes };
        Ok(Outcome { state, setting, events, dice })
    }

    fn run_rules(
        &self,
        turn: &Turn,
        standing: Option<&Standing>,
        dice_key: Digest,
        dice: &mut Dice,
    ) -> Result<(Setting<R>, Vec<R::Event>), Error> {
        // Standing orders past the limits count as none: they were never shown for checking.
        let standing = standing.map(|standing| standing.orders.as_slice());
        let standing = standing.filter(|lines| lines_within_limits(lines).is_ok());
        let (field, events) =
            self.rules.resolve(self.position(), &turn.orders, standing.unwrap_or_default(), dice);
        let mut position = Position::new(field);
        if let (Some(envelope), Some(standing)) = (turn.sealed.clone(), turn.standing) {
            let held = Held { step: turn.step, parent: turn.parent, envelope, standing };
            position.sealed.clone_from(&self.position.sealed);
            position.sealed.insert(turn.side, held);
            position.handover = Some(Handover::new(dice_key));
        }
        let digest = canon::digest_typed("position", &position).map_err(Error::Position)?;
        let position = Arc::new(position);
        let typed = Arc::clone(&position);
        // It cannot fail, as the digest did not.
        let table = lazy_table(move || canon::to_value(&*typed).unwrap_or_default());
        Ok((Setting { position, table, digest, ..self.setting() }, events))
    }

    pub(super) fn setting(&self) -> Setting<R> {
        Setting {
            rules: Arc::clone(&self.rules),
            scenario: Arc::clone(&self.file.scenario),
            position: Arc::clone(&self.position),
            table: Arc::clone(&self.file.position),
            digest: self.state().position,
        }
    }

    fn close(&self, admitted: Admitted<R>, outcome: Outcome<R>, state: Signed<State>) -> Step<R> {
        let Setting { rules, scenario, position, table, .. } = outcome.setting;
        let accepted = state.accepted == Some(true);
        let terms = Arc::clone(&self.file.terms);
        let file = StateFile { state, terms, scenario, position: table, checked: None };
        Step {
            turn: admitted.turn,
            before: self.clone(),
            after: Game { file, rules, position },
            events: outcome.events,
            dice: outcome.dice,
            ruling: admitted
                .proposed
                .map(|proposed| Ruling { changes: proposed.changes, accepted }),
            disclosure: admitted.disclosure,
        }
    }
}

impl<R: RuleSet> Step<R> {
    /// Its number.
    pub fn number(&self) -> u64 {
        self.turn.step
    }

    /// Whose turn it was.
    pub fn mover(&self) -> Side {
        self.turn.side
    }
}

/// The first field in which a signed state departs from the one that is due.
pub(super) fn difference(due: &State, signed: &Signed<State>) -> Option<String> {
    if *due == **signed {
        return None;
    }
    let patch = Patch::between(&canon::to_value(due).unwrap_or_default(), signed.written());
    let field = patch.0.first().map(|change| change.path.join(".")).unwrap_or_default();
    Some(match field.as_str() {
        "position" => "its position is not the one that the orders and dice lead to".into(),
        "scenario" => "its scenario, with the map and tables, is not the agreed one".into(),
        _ => format!("its `{field}` is wrong"),
    })
}

//! Matching the beacon rolls in a thread with their rounds.

use std::collections::{BTreeMap, BTreeSet};

use super::Asked;
use crate::arrange::Arrange;
use crate::collect::CollectVec;
use crate::dice::{Dice, Roll};
use crate::limits::{BEACON_DICE, BEACON_ROLLS};
use crate::mail::BeaconFinds;
use crate::player::{Error, Exhibits, Warning};
use crate::protocol::beacon::{RollRequest, Round, RoundSignature};
use crate::protocol::{Digest, Revealed, Signed};
use crate::rule_sets::dice::report::Record;
use crate::rule_sets::dice::rules::{Event, Rolls, Table};
use crate::side::Side;
use crate::sorted::SortedSet;
use crate::text::plain;

/// The bytes in one of quicknet's signatures.
const SIGNATURE_BYTES: usize = 48;

/// How many rounds that no request names are checked, only to say what they are.
const STRAYS: usize = 10;

/// A request, and its dice if its round is at hand.
pub struct BeaconRoll {
    /// The request.
    pub asked: Asked,
    /// Its round's signature; none while it is unsettled.
    pub signature: Option<RoundSignature>,
    /// Its lines, with their results once it is settled.
    pub lines: Vec<Record>,
    /// Every die, in the order drawn.
    pub dice: Vec<Roll>,
    /// Whether the request was found by itself, as it must have been posted, and not only in a result.
    pub has_request_post: bool,
    /// Whether a true result of it was found.
    pub has_result_post: bool,
    /// The id of an earlier request here in which its key or its name asked for one of the same purposes.
    pub repeats: Option<String>,
    pub(super) events: Vec<Event>,
}

/// Why something that was given as a round settles nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum RoundFault {
    /// Its signature has the length of another beacon's.
    #[error("round {0} here is another beacon's, and not quicknet's")]
    OtherBeacon(Round),
    /// Its signature does not hold.
    #[error(
        "the signature given for round {0} is not quicknet's signature of that round: it is \
         another round's or another beacon's, or has been altered"
    )]
    Unsigned(Round),
    /// It is true, and nobody asked for it.
    #[error("round {0} is another round than any request here names")]
    Unasked(Round),
}

/// All the beacon rolls in some files.
pub struct Settlement {
    /// In the order of their rounds; never none.
    pub rolls: Vec<BeaconRoll>,
    /// What was given in place of a round that is still lacking, and that round.
    pub fault: Option<(RoundFault, Round)>,
}

/// A request, with what each of its posts gives as its round.
type Posted = (Asked, Vec<Option<Vec<u8>>>);

type Rounds = BTreeMap<Round, RoundSignature>;

impl Exhibits {
    /// Rolls each beacon request whose round is here; none if there is no such request.
    pub fn settle(&self, warnings: &mut Vec<Warning>) -> Result<Option<Settlement>, Error> {
        let finds = &self.mail.reader.beacon;
        // Each has a request and a result, and even a faulty one is played through.
        if finds.rolls.len() > 2 * BEACON_ROLLS {
            return Err(too_many(BEACON_ROLLS, "beacon rolls, and as many results,"));
        }
        let (posted, mut faulty) = requests(finds);
        let refusal = match (posted.is_empty(), self.has_game()) {
            (true, false) => faulty.pop().or((!finds.rounds.is_empty()).then(|| {
                "there is a round here, but no beacon roll; name the saved post too".into()
            })),
            _ => None,
        };
        let damaged = finds.damaged.iter().map(|why| format!("a damaged block ({why})"));
        warnings.extend(faulty.into_iter().chain(damaged).map(Warning::Beacon));
        if posted.is_empty() {
            return refusal.map_or(Ok(None), |why| Err(Error::Beacon(why)));
        }
        let (signed, mut faults) = check_rounds(finds, &posted)?;
        let rolls = roll_all(posted, &signed)?;
        let unsettled = rolls.iter().filter(|roll| roll.signature.is_none());
        let lacking = unsettled.map(|roll| roll.asked.0.round).collect_vec();
        // Beside the true round, a false one is only somebody's junk.
        let first = faults.iter().position(|fault| !signed.contains_key(&fault.round()));
        let fault = first.zip(lacking.first()).map(|(place, earliest)| {
            let fault = faults.remove(place);
            (fault, if lacking.contains(&fault.round()) { fault.round() } else { *earliest })
        });
        warnings.extend(faults.iter().map(|fault| Warning::Beacon(fault.to_string())));
        Ok(Some(Settlement { rolls, fault }))
    }
}

impl RoundFault {
    fn round(self) -> Round {
        let (Self::OtherBeacon(round) | Self::Unsigned(round) | Self::Unasked(round)) = self;
        round
    }
}

/// The true rounds that the requests name, and what is wrong with the rest.
fn check_rounds(
    finds: &BeaconFinds,
    posted: &[Posted],
) -> Result<(Rounds, Vec<RoundFault>), Error> {
    let named: SortedSet<_> = posted.iter().map(|(asked, _)| asked.0.round).collect();
    let (mut given, strays): (BTreeSet<_>, BTreeSet<_>) =
        finds.rounds.iter().cloned().partition(|(round, _)| named.contains(round));
    for (asked, signatures) in posted {
        given.extend(signatures.iter().flatten().map(|it| (asked.0.round, it.clone())));
    }
    if posted.len().max(given.len() + strays.len()) > BEACON_ROLLS {
        return Err(too_many(BEACON_ROLLS, "beacon rolls, and as many rounds,"));
    }
    let (mut signed, mut faults) = (Rounds::new(), Vec::new());
    for (round, bytes) in given.into_iter().chain(strays.into_iter().take(STRAYS)) {
        match round.signed(&bytes) {
            Some(signature) if named.contains(&round) => signed.extend([(round, signature)]),
            Some(_) => faults.push(RoundFault::Unasked(round)),
            None if bytes.len() == 2 * SIGNATURE_BYTES => {
                faults.push(RoundFault::OtherBeacon(round))
            }
            None => faults.push(RoundFault::Unsigned(round)),
        }
    }
    Ok((signed, faults))
}

fn too_many(most: usize, what: &str) -> Error {
    Error::Beacon(format!(
        "one command checks {most} {what} at most; give fewer pages of the thread"
    ))
}

/// The requests that can be rolled, by their rounds, and what is wrong with each of the others.
fn requests(finds: &BeaconFinds) -> (Vec<Posted>, Vec<String>) {
    let (mut posted, mut faulty) = (Vec::<Posted>::new(), Vec::new());
    let mut places = BTreeMap::<Digest, usize>::new();
    for payload in &finds.rolls {
        let read = Signed::<RollRequest>::from_payload(payload).map_err(|why| why.to_string());
        let read = read.and_then(|(request, round)| {
            let key = request.key.fingerprint();
            let asked = Asked::new(request)
                .map_err(|why| format!("a roll by the key {key} cannot be settled: {why}"));
            Ok((asked?, round))
        });
        match read {
            Ok((asked, round)) => {
                let place = *places.entry(asked.0.digest()).or_insert(posted.len());
                posted.extend((place == posted.len()).then_some((asked, Vec::new())));
                posted[place].1.push(round);
            }
            Err(why) => faulty.push(why),
        }
        if posted.len() > BEACON_ROLLS {
            break;
        }
    }
    posted.arrange_by(|(asked, _)| asked.0.round);
    (posted, faulty)
}

fn roll_all(posted: Vec<Posted>, signed: &Rounds) -> Result<Vec<BeaconRoll>, Error> {
    let (mut rolls, mut purposes, mut rolled) = (Vec::new(), BTreeMap::new(), 0);
    for (asked, given) in posted {
        let mut roll = BeaconRoll::of(asked, &given, signed);
        rolled += roll.dice.len() + roll.lines.len();
        if rolled > BEACON_DICE {
            return Err(too_many(BEACON_DICE, "dice of beacon rolls"));
        }
        // A new key costs nothing, so a second try may come under one.
        let (id, request) = (roll.asked.id(), &roll.asked.0);
        let askers = [request.key.to_string(), plain(&request.name).to_lowercase()];
        for (line, asker) in roll.lines.iter().flat_map(|it| std::iter::repeat(it).zip(&askers)) {
            let asked = (asker.clone(), line.purpose.to_lowercase());
            let first = purposes.entry(asked).or_insert(id.clone());
            roll.repeats = roll.repeats.or((*first != id).then(|| first.clone()));
        }
        rolls.push(roll);
    }
    Ok(rolls)
}

impl BeaconRoll {
    fn of(asked: Asked, given: &[Option<Vec<u8>>], signed: &Rounds) -> Self {
        let signature = signed.get(&asked.0.round).cloned();
        let (events, dice, lines) = match &signature {
            Some(signature) => {
                let mut dice = Dice::from_key(&asked.0.dice_key(signature).0);
                let events = asked.roll(&mut dice);
                let lines = Record::of_step(&Table::bare(Side::Host), &events, &Revealed::new());
                (events, dice.rolls().to_vec(), lines)
            }
            None => {
                let read = asked.0.orders.iter().filter_map(|line| Rolls::bare().read(line).ok());
                let lines = (1..).zip(read).map(|(place, line)| Record::waiting(place, &line));
                (Vec::new(), Vec::new(), lines.collect_vec())
            }
        };
        let is_true = |bytes: &Vec<u8>| {
            signature.as_ref().is_some_and(|it| it.to_string() == hex::encode(bytes))
        };
        BeaconRoll {
            has_request_post: given.contains(&None),
            has_result_post: given.iter().flatten().any(is_true),
            repeats: None,
            asked,
            signature,
            lines,
            dice,
            events,
        }
    }
}

//! Whatever came in the mail, before any game has looked at it.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use serde_json::Value;

use super::{Error, Offence, Proof, Refusal};
use crate::arrange::Arrange;
use crate::collect::CollectVec;
use crate::fault::Fault;
use crate::limits;
use crate::protocol::{
    Digest, Document, DocumentError, Invitation, PublicKey, StateFile, StateFileError,
};
use crate::sorted::{SortedMap, SortedSet};
use crate::text::excerpt;

/// Unreadable documents that are remembered, to be reported.
const REMEMBERED: usize = 10_000;

/// Documents in any order, from anyone. Repeats count once.
#[derive(Clone, Debug, Default)]
pub struct Post {
    documents: Vec<Document>,
    seen: BTreeSet<(Digest, PublicKey)>,
    unreadable: Vec<Skipped>,
    /// The key that each unreadable one names as its signer.
    claimed: Vec<Option<PublicKey>>,
    /// The number of the mail that is being read.
    mail: usize,
    games: BTreeMap<Digest, Presence>,
}

/// How a game shows in a post. Anyone can put a long game of his own into one block, so its
/// documents are not counted.
#[derive(Clone, Debug)]
struct Presence {
    /// The mails that brought something new of it.
    mails: usize,
    /// The number of the last of them.
    latest: usize,
    /// How many games came before it.
    order: usize,
    /// The keys that have signed for a step after the opening.
    movers: BTreeSet<PublicKey>,
}

/// Something in the mail that was passed over. It is nobody's proved fault, or has been mended.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Skipped {
    /// The kind that it claims.
    pub kind: &'static str,
    /// The step that it claims.
    pub step: Option<u64>,
    /// Why.
    pub reason: Skip,
}

/// Why something was passed over.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Skip {
    /// It is damaged, unsigned or from a later release.
    Unreadable(DocumentError),
    /// It belongs to the game with this id.
    OtherGame(Digest),
    /// This key signed it, and has no seat.
    Stranger(PublicKey),
    /// This key offered to join, and may not, came too late or made a faulty offer.
    Offer(PublicKey),
    /// A seat signed it, but on something that is not in this chain.
    Stray,
    /// It was faulty in this way, and a correct one has taken its place.
    Replaced(String),
    /// It comes after the end of the game.
    AfterTheEnd,
}

impl Skipped {
    pub(super) fn new(document: &Document, reason: Skip) -> Skipped {
        let step = document.predecessor().map(|_| document.step());
        Skipped { kind: document.kind(), step, reason }
    }
}

impl fmt::Display for Skipped {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let it = match (self.kind, self.step) {
            ("invite", _) => "an invitation".to_owned(),
            (kind, Some(step)) => format!("a {kind} for step {step}"),
            (kind, None) => format!("a {kind}"),
        };
        match &self.reason {
            Skip::Unreadable(why) => write!(f, "{why}"),
            Skip::OtherGame(game) => write!(
                f,
                "{it} belongs to another game ({}); check that this is the right mail and folder",
                game.short()
            ),
            Skip::Stranger(key) => write!(
                f,
                "{it} is signed by a key with no seat in this game ({})",
                key.fingerprint()
            ),
            Skip::Offer(key) => write!(
                f,
                "an offer to join from the key {} does not hold the seat: the seat is taken or \
                 kept for another, or the offer is faulty",
                key.fingerprint()
            ),
            Skip::Stray => write!(
                f,
                "{it} does not follow on this copy of the game; to find where two copies part, \
                 run `adjutant verify` on both players' `adjutant export`"
            ),
            Skip::Replaced(charge) => {
                write!(f, "{charge}; a correct {} has replaced it", self.kind)
            }
            Skip::AfterTheEnd => write!(f, "{it} comes after the end of the game"),
        }
    }
}

impl Post {
    /// Adds a parsed document or state file, from a mail block or from
    /// [`toml_text::parse`](crate::protocol::toml_text::parse). One that cannot be read is kept
    /// to be reported, and gives false; the only error is too many.
    pub fn add(&mut self, value: &Value) -> Result<bool, Error> {
        if self.documents.len() >= limits::DOCUMENTS {
            return Err(Refusal::TooManyDocuments.into());
        }
        let why = match read(value) {
            Ok(document) => {
                self.push(document);
                return Ok(true);
            }
            // The fault may quote a document of any length.
            Err(DocumentError::Malformed(fault)) => Fault::new(excerpt(&fault.to_string())).into(),
            Err(why) => why,
        };
        if self.unreadable.len() < REMEMBERED {
            let step = value["body"]["step"].as_u64();
            self.unreadable.push(Skipped { kind: "document", step, reason: Skip::Unreadable(why) });
            self.claimed.push(crate::fault::read(&value["signer"]).ok());
        }
        Ok(false)
    }

    /// Adds a document that has already been read.
    pub fn push(&mut self, document: Document) {
        if !self.seen.insert((document.digest(), document.signer())) {
            return;
        }
        let (latest, order) = (self.mail, self.games.len());
        let first = Presence { mails: 1, latest, order, movers: BTreeSet::new() };
        let game = self.games.entry(document.game()).or_insert(first);
        game.mails += usize::from(std::mem::replace(&mut game.latest, latest) != latest);
        game.movers.extend((document.step() > 0).then(|| document.signer()));
        self.documents.push(document);
    }

    pub(super) fn remove(&mut self, document: &Document) {
        self.seen.remove(&(document.digest(), document.signer()));
        self.documents.retain(|other| other != document);
    }

    /// Says that the documents to come are from another mail than the last.
    pub fn next_mail(&mut self) {
        self.mail += 1;
    }

    /// The digest of each document.
    pub fn digests(&self) -> impl ExactSizeIterator<Item = Digest> {
        self.documents.iter().map(Document::digest)
    }

    /// Whether every document could be read.
    pub fn is_all_readable(&self) -> bool {
        self.unreadable.is_empty()
    }

    /// Takes out the unreadable documents that do not even claim to be a player's, and returns
    /// them. They stay if nothing else here is of the game, for then they may be all that came.
    pub fn drop_junk(&mut self, game: Digest, players: &[PublicKey]) -> Vec<Skipped> {
        if !self.games.contains_key(&game) {
            return Vec::new();
        }
        let all = std::mem::take(&mut self.unreadable).into_iter().zip(self.claimed.drain(..));
        let (kept, junk): (Vec<_>, Vec<_>) =
            all.partition(|(_, signer)| signer.is_some_and(|key| players.contains(&key)));
        (self.unreadable, self.claimed) = kept.into_iter().unzip();
        junk.into_iter().map(|(skipped, _)| skipped).collect_vec()
    }

    /// A game's host and, if anyone has joined, its guest: the one whom the host has answered or
    /// named, or else the first to offer. `held` may have the invitation.
    pub fn players(&self, game: Digest, held: &[Document]) -> Vec<PublicKey> {
        let documents = || held.iter().chain(&self.documents).filter(|each| each.game() == game);
        let Some(Document::Invite(invitation)) = documents().find(|each| each.kind() == "invite")
        else {
            return Vec::new();
        };
        let host = invitation.signer();
        let states = documents().filter_map(|document| match document {
            Document::State(state) => Some(state),
            _ => None,
        });
        let answer = states.clone().find(|state| state.signer() == host);
        let seats = answer.into_iter().flat_map(|state| state.seats.values().map(|seat| seat.key));
        let mut guests = seats.chain(invitation.terms.opponent).chain(states.map(|s| s.signer()));
        [host].into_iter().chain(guests.find(|key| *key != host)).collect_vec()
    }

    /// Whether it has anything of a game beyond the invitation and those documents.
    pub fn adds_to(&self, game: Digest, held: &[Document]) -> bool {
        let held: SortedSet<_> = held.iter().map(Document::digest).collect();
        self.documents.iter().any(|document| {
            document.game() == game
                && document.kind() != "invite"
                && !held.contains(&document.digest())
        })
    }

    /// Whether all that there is of a game came in one mail.
    pub fn is_in_one_mail(&self, game: Digest) -> bool {
        self.games.get(&game).is_some_and(|game| game.mails == 1)
    }

    /// Whether that game is one mail in a thread that opens with another, which runs over several.
    pub fn is_intruder(&self, game: Digest) -> bool {
        let first = self.games.values().find(|game| game.order == 0);
        self.is_in_one_mail(game) && first.is_some_and(|first| first.mails > 1)
    }

    /// Whether a turn here is bound to the file with that hash.
    pub fn binds(&self, sha256: &Digest) -> bool {
        self.documents.iter().any(|document| match document {
            Document::Turn(turn) => turn.attachments.iter().any(|file| file.sha256 == *sha256),
            _ => false,
        })
    }

    /// All that could be read, in the order that it came.
    pub fn documents(&self) -> &[Document] {
        &self.documents
    }

    pub(super) fn holds(&self, document: &Document) -> bool {
        self.seen.contains(&(document.digest(), document.signer()))
    }

    pub(super) fn unreadable(&self) -> &[Skipped] {
        &self.unreadable
    }

    /// One invitation for each game here; never none. The game in the most mails is first, and of
    /// equals one that is under way, and then the earliest. Without any, two documents that fork
    /// are still shown for what they are.
    pub fn invitations(&self) -> Result<Vec<Invitation>, Error> {
        let mut games: SortedMap<_, _> = self.games.iter().collect();
        let mut invitations = (self.documents.iter())
            .filter_map(|document| match document {
                Document::Invite(invitation) => {
                    Some((games.remove(&invitation.game())?, invitation))
                }
                _ => None,
            })
            .collect_vec();
        invitations.arrange_by(|(game, invitation)| {
            (Reverse(game.mails), !self.is_under_way(invitation), game.order)
        });
        if invitations.is_empty() {
            return Err(match self.bare_fork() {
                Some(fork) => fork.into(),
                None => self.unless_unreadable(Refusal::NoInvitation),
            });
        }
        Ok(invitations.into_iter().map(|(_, invitation)| invitation.clone()).collect_vec())
    }

    /// The invitation to a game in which this key has signed something, to rebuild a lost folder.
    pub fn invitation_for(&self, player: &PublicKey) -> Result<Invitation, Error> {
        let signed = self.documents.iter().filter(|document| document.signer() == *player);
        let games: SortedSet<_> = signed.map(Document::game).collect();
        let his = self.invitations()?.into_iter().find(|found| games.contains(&found.game()));
        Ok(his.ok_or(Refusal::NotJoined)?)
    }

    /// Whether an invitation's host has resolved a turn, and so has given the other seat away.
    pub fn is_under_way(&self, invitation: &Invitation) -> bool {
        let game = self.games.get(&invitation.game());
        game.is_some_and(|game| game.movers.contains(&invitation.signer()))
    }

    /// A refusal, unless something unreadable is the likelier cause.
    fn unless_unreadable(&self, refusal: Refusal) -> Error {
        let errors = self.unreadable.iter().filter_map(|skipped| match &skipped.reason {
            Skip::Unreadable(error) => Some(error),
            _ => None,
        });
        match errors.min_by_key(|error| !matches!(error, DocumentError::Newer(_))) {
            Some(error) => error.clone().into(),
            None if self.documents.is_empty() => Refusal::Empty.into(),
            None => refusal.into(),
        }
    }

    /// Two documents of one kind, by one signer, on one predecessor. Without the game's history
    /// nobody can tell whether one was faulty and so free to be replaced, and the proof says so.
    fn bare_fork(&self) -> Option<Proof> {
        let mut first = BTreeMap::new();
        self.documents.iter().filter(|document| document.step() > 0).find_map(|second| {
            let place = (second.game(), second.step(), second.kind(), second.predecessor()?);
            let first = first.insert((place, second.signer()), second)?;
            let who = format!(
                "unless the whole game shows one of these two to be illegal, the holder of the key {}",
                second.signer().fingerprint()
            );
            let evidence = vec![first.clone(), second.clone()];
            Some(Proof { culprit: None, who, step: second.step(), offence: Offence::Fork, evidence })
        })
    }
}

impl FromIterator<Document> for Post {
    fn from_iter<I: IntoIterator<Item = Document>>(documents: I) -> Post {
        let mut post = Post::default();
        documents.into_iter().for_each(|document| post.push(document));
        post
    }
}

fn read(value: &Value) -> Result<Document, DocumentError> {
    if value["kind"] != "state" || value.get("position").is_none() {
        return Document::from_value(value);
    }
    match StateFile::from_value(value.clone()) {
        Ok(file) => Ok(Document::State(file.state().clone())),
        Err(StateFileError::Unreadable(error)) => Err(error),
        Err(StateFileError::Altered(_)) => Err(DocumentError::Unsigned("state file")),
    }
}

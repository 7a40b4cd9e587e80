//! The documents that a player has accepted, wherever they are kept.

use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::fmt;

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};

use super::Error;
use crate::arrange::Arrange;
use crate::collect::CollectVec;
use crate::protocol::{Document, Invitation, Notice, PublicKey, Signed, State, Turn};

/// A place in the chain, which holds one document. Slots sort in the order of the chain.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub enum Slot {
    /// The invitation.
    Invite,
    /// The turn of a step.
    Turn(u64),
    /// The state of a step.
    State(u64),
}

impl Slot {
    /// Where a document belongs; none for a notice, which stands beside the chain.
    pub fn of(document: &Document) -> Option<Slot> {
        match document {
            Document::Invite(_) => Some(Slot::Invite),
            Document::Turn(turn) => Some(Slot::Turn(turn.step)),
            Document::State(state) => Some(Slot::State(state.step)),
            Document::Notice(_) => None,
        }
    }

    /// The name of its file in `journal/`.
    pub fn file_name(self) -> String {
        match self {
            Slot::Invite => "0000-invite.toml".into(),
            Slot::Turn(step) => format!("{step:04}-turn.toml"),
            Slot::State(step) => format!("{step:04}-state.toml"),
        }
    }

    /// The place that a document follows on. A notice follows on its signer's latest state.
    pub(super) fn before(document: &Document) -> Slot {
        match Slot::of(document) {
            Some(slot) => Slot::at_rank(slot.rank().saturating_sub(1)),
            None => Slot::State(document.step()),
        }
    }

    /// Its step; 0 for the invitation.
    pub fn step(self) -> u64 {
        self.rank() / 2
    }

    pub(super) fn next(self) -> Slot {
        Slot::at_rank(self.rank().saturating_add(1))
    }

    /// Its place in the chain, from 0.
    fn rank(self) -> u64 {
        match self {
            Slot::Invite => 0,
            Slot::Turn(step) => step.saturating_mul(2),
            Slot::State(step) => step.saturating_mul(2).saturating_add(1),
        }
    }

    fn at_rank(rank: u64) -> Slot {
        match rank {
            0 => Slot::Invite,
            _ if rank.is_multiple_of(2) => Slot::Turn(rank / 2),
            _ => Slot::State(rank / 2),
        }
    }
}

impl Ord for Slot {
    fn cmp(&self, other: &Slot) -> Ordering {
        // A turn that claims step 0 has the invitation's rank.
        let key = |slot: &Slot| (slot.rank(), *slot != Slot::Invite);
        key(self).cmp(&key(other))
    }
}

impl PartialOrd for Slot {
    fn partial_cmp(&self, other: &Slot) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl From<Slot> for String {
    fn from(slot: Slot) -> String {
        match slot {
            Slot::Invite => "invite".into(),
            Slot::Turn(step) => format!("turn {step}"),
            Slot::State(step) => format!("state {step}"),
        }
    }
}

impl TryFrom<String> for Slot {
    type Error = &'static str;

    fn try_from(written: String) -> Result<Slot, Self::Error> {
        match written.split_once(' ').map(|(kind, step)| (kind, step.parse())) {
            Some(("turn", Ok(step))) => Ok(Slot::Turn(step)),
            Some(("state", Ok(step))) => Ok(Slot::State(step)),
            _ => (written == "invite").then_some(Slot::Invite).ok_or("no turn or state"),
        }
    }
}

impl fmt::Display for Slot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Slot::Invite => f.write_str("the invitation"),
            Slot::Turn(step) => write!(f, "the turn of step {step}"),
            Slot::State(step) => write!(f, "the state of step {step}"),
        }
    }
}

/// The name of a document's file in `journal/`. A notice's has `-notice-` in it.
pub fn file_name(document: &Document) -> String {
    Slot::of(document).map_or_else(|| spare_name(document), Slot::file_name)
}

/// A file name that no other document has, for notices and evidence.
pub fn spare_name(document: &Document) -> String {
    format!("{:04}-{}-{:.16}.toml", document.step(), document.kind(), document.digest())
}

/// Read access to a player's journal. A file in it that is no longer a signed document is
/// [`Error::Altered`]; trouble with the disk is [`Error::Journal`].
pub trait Journal {
    /// The document in a slot.
    fn document(&self, slot: Slot) -> Result<Option<Document>, Error>;

    /// The highest step for which it holds a turn or a state; 0 if it holds neither.
    fn latest_step(&self) -> Result<u64, Error>;

    /// Both players' notices.
    fn notices(&self) -> Result<Vec<Document>, Error>;

    /// Whether it has this very document, in the chain or among the notices.
    fn contains(&self, document: &Document) -> Result<bool, Error> {
        Ok(match Slot::of(document) {
            Some(slot) => self.document(slot)?.as_ref() == Some(document),
            None => self.notices()?.contains(document),
        })
    }

    /// When the document in a slot was stored, by the player's own clock, if that is known.
    fn stored_at(&self, _slot: Slot) -> Option<DateTime<Utc>> {
        None
    }
}

/// A journal in memory.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct MemoryJournal {
    chain: BTreeMap<u64, Document>,
    notices: Vec<Document>,
}

impl MemoryJournal {
    /// Adds a document, in place of any other in its slot.
    pub fn keep(&mut self, document: Document) {
        match Slot::of(&document) {
            Some(slot) => drop(self.chain.insert(slot.rank(), document)),
            None => self.notices.push(document),
        }
    }

    /// Takes a turn out of the chain.
    pub fn withdraw(&mut self, turn: &Document) {
        self.chain.retain(|_, kept| kept != turn);
    }
}

impl Journal for MemoryJournal {
    fn document(&self, slot: Slot) -> Result<Option<Document>, Error> {
        Ok(self.chain.get(&slot.rank()).filter(|kept| Slot::of(kept) == Some(slot)).cloned())
    }

    fn latest_step(&self) -> Result<u64, Error> {
        Ok(self.chain.last_key_value().map_or(0, |(_, document)| document.step()))
    }

    fn notices(&self) -> Result<Vec<Document>, Error> {
        Ok(self.notices.clone())
    }
}

/// A journal as it will be once some new documents are stored.
pub(super) struct Extended<'a> {
    base: &'a dyn Journal,
    new: MemoryJournal,
    /// The new documents, in the order that they came.
    pub added: Vec<Document>,
}

impl<'a> Extended<'a> {
    pub fn new(base: &'a dyn Journal) -> Self {
        Extended { base, new: MemoryJournal::default(), added: Vec::new() }
    }

    pub fn keep(&mut self, document: Document) {
        self.new.keep(document.clone());
        self.added.push(document);
    }
}

impl Journal for Extended<'_> {
    fn document(&self, slot: Slot) -> Result<Option<Document>, Error> {
        self.new.document(slot)?.map_or_else(|| self.base.document(slot), |new| Ok(Some(new)))
    }

    fn latest_step(&self) -> Result<u64, Error> {
        Ok(self.base.latest_step()?.max(self.new.latest_step()?))
    }

    fn notices(&self) -> Result<Vec<Document>, Error> {
        Ok([self.base.notices()?, self.new.notices()?].concat())
    }
}

fn read(journal: &dyn Journal, slot: Slot) -> Result<Option<Document>, Error> {
    match journal.document(slot)? {
        Some(document) if Slot::of(&document) != Some(slot) => {
            Err(Error::Altered(format!("journal/{} holds another document", slot.file_name())))
        }
        found => Ok(found),
    }
}

pub(super) fn lost(slot: Slot) -> Error {
    Error::Altered(format!("journal/{} is missing", slot.file_name()))
}

/// The journal's invitation; none in an empty journal.
pub fn invitation(journal: &dyn Journal) -> Result<Option<Invitation>, Error> {
    Ok(match read(journal, Slot::Invite)? {
        Some(Document::Invite(invitation)) => Some(invitation),
        _ => None,
    })
}

pub(super) fn turn(journal: &dyn Journal, step: u64) -> Result<Option<Signed<Turn>>, Error> {
    Ok(match read(journal, Slot::Turn(step))? {
        Some(Document::Turn(turn)) => Some(turn),
        _ => None,
    })
}

pub(super) fn state(journal: &dyn Journal, step: u64) -> Result<Option<Signed<State>>, Error> {
    Ok(match read(journal, Slot::State(step))? {
        Some(Document::State(state)) => Some(state),
        _ => None,
    })
}

/// The notices in one order, however the journal lists them.
pub(super) fn notices(journal: &dyn Journal) -> Result<Vec<Signed<Notice>>, Error> {
    let all = journal.notices()?.into_iter().filter_map(|document| match document {
        Document::Notice(notice) => Some(notice),
        _ => None,
    });
    let mut notices = all.collect_vec();
    notices.arrange_by(|notice| (notice.step, notice.digest()));
    Ok(notices)
}

/// The place of the chain's last document; that of the invitation in an empty journal.
pub(super) fn last_slot(journal: &dyn Journal) -> Result<Slot, Error> {
    let step = journal.latest_step()?;
    Ok(match journal.document(Slot::State(step))? {
        Some(_) => Slot::State(step),
        None if step == 0 => Slot::Invite,
        None => Slot::Turn(step),
    })
}

/// The chain from its last document back to the invitation, read only as far as it is asked for.
pub(super) fn backwards(
    journal: &dyn Journal,
) -> Result<impl Iterator<Item = Result<Document, Error>>, Error> {
    let last = last_slot(journal)?;
    let is_empty = last == Slot::Invite && journal.document(last)?.is_none();
    let slots = (0..last.rank() + u64::from(!is_empty)).rev().map(Slot::at_rank);
    Ok(slots.map(|slot| read(journal, slot)?.ok_or_else(|| lost(slot))))
}

/// What a player sends: his documents that the opponent has not built upon, and all his notices.
pub fn outbox(journal: &dyn Journal, player: &PublicKey) -> Result<Vec<Document>, Error> {
    let his = |document: &Document| document.signer() == *player;
    let tail = backwards(journal)?.take_while(|read| read.as_ref().map_or(true, his));
    let mut documents = tail.collect::<Result<Vec<_>, _>>()?;
    documents.reverse();
    documents.extend(notices(journal)?.into_iter().map(Document::Notice).filter(his));
    Ok(documents)
}

/// The latest document of the chain that a player has signed.
pub fn last_signed(journal: &dyn Journal, player: &PublicKey) -> Result<Option<Document>, Error> {
    let is_his = |read: &Result<Document, _>| read.as_ref().map_or(true, |d| d.signer() == *player);
    backwards(journal)?.find(is_his).transpose()
}

/// All that a journal holds, in order, with both players' notices last.
pub fn documents(journal: &dyn Journal) -> Result<Vec<Document>, Error> {
    let mut documents = backwards(journal)?.collect::<Result<Vec<_>, _>>()?;
    documents.reverse();
    documents.extend(notices(journal)?.into_iter().map(Document::Notice));
    Ok(documents)
}

/// The game as anyone may be given it. A turn that waits for its answer is left out: it may yet be
/// taken back, and would then prove a fork against its signer.
pub fn export(journal: &dyn Journal) -> Result<Vec<Document>, Error> {
    let (mut all, last) = (documents(journal)?, last_slot(journal)?);
    all.retain(|document| document.kind() != "turn" || Slot::of(document) != Some(last));
    Ok(all)
}

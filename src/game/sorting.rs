//! Accounting for every document that did not join the chain.

use super::{Error, Game, Journal, Post, Proof, Skip, Skipped, Slot, journal};
use crate::collect::CollectVec;
use crate::protocol::{Digest, Document, Notice, Signed};
use crate::rules::RuleSet;
use crate::sorted::SortedSet;

/// The documents of a post, as a journal that has taken all it can sees them.
pub(super) struct Sorted {
    /// The first place that the journal has empty.
    pub next: Slot,
    /// Whether any is in the journal.
    pub known: bool,
    /// A seat's documents that stand where the journal has another, on the same predecessor.
    pub rivals: Vec<Document>,
    /// A seat's documents up to the next place, which build on something that is not in the chain.
    pub strays: Vec<Document>,
    /// A seat's documents from further on.
    pub later: Vec<Document>,
    /// All that is no seat's word in this game, or can no longer matter.
    pub skipped: Vec<Skipped>,
}

impl Sorted {
    fn new(post: &Post, next: Slot) -> Sorted {
        let (rivals, strays, later) = Default::default();
        Sorted { next, known: false, rivals, strays, later, skipped: post.unreadable().to_vec() }
    }

    /// The documents that must come before the nearest one from further on, in words.
    pub fn missing(&self) -> Option<String> {
        let last = self.later.iter().map(Slot::before).min()?;
        Some(match last == self.next {
            true => last.to_string(),
            false => format!("everything from {} to {last}", self.next),
        })
    }
}

impl<R: RuleSet> Game<R> {
    /// The notices that this game's seats have given, each for its own side.
    pub(super) fn notices_in(&self, post: &Post) -> Vec<Signed<Notice>> {
        let notices = post.documents().iter().filter_map(|document| match document {
            Document::Notice(notice) if self.is_given_by_seat(notice) => Some(notice.clone()),
            _ => None,
        });
        notices.collect_vec()
    }

    /// Whether a seat gave it, with no more keys than he can have had turns.
    pub(super) fn is_given_by_seat(&self, notice: &Signed<Notice>) -> bool {
        notice.game == self.id()
            && notice.reveal.len() as u64 <= self.most_revealed(notice.step)
            && self.side_of(&notice.signer()) == Some(notice.side)
    }

    /// Sorts a post against the journal that ends at this game. `judged` holds the proofs already
    /// made, whose evidence needs no second mention.
    pub(super) fn sort_post<'p>(
        &self,
        post: &Post,
        journal: &dyn Journal,
        judged: impl IntoIterator<Item = &'p Proof>,
    ) -> Result<Sorted, Error> {
        let evidence = judged.into_iter().flat_map(|proof| &proof.evidence);
        let judged: SortedSet<_> = evidence.map(|doc| (doc.digest(), doc.signer())).collect();
        let next = journal::last_slot(journal)?.next();
        let mut sorted = Sorted::new(post, next);
        for document in post.documents() {
            let (slot, is_later) = (Slot::of(document), Slot::before(document) >= next);
            if let Some(reason) = self.foreign(document) {
                sorted.skipped.push(Skipped::new(document, reason));
            } else if judged.contains(&(document.digest(), document.signer())) {
                continue;
            } else if self.to_move().is_none() && (is_later || slot == Some(next)) {
                sorted.skipped.push(Skipped::new(document, Skip::AfterTheEnd));
            } else if is_later {
                sorted.later.push(document.clone());
            } else {
                match slot.map(|slot| journal.document(slot)).transpose()? {
                    Some(Some(kept)) if kept != *document => sorted.displaced(document, &kept),
                    Some(None) if slot == Some(next) => sorted.strays.push(document.clone()),
                    // In the journal, a notice, or from before a loose state file.
                    _ => sorted.known = true,
                }
            }
        }
        Ok(sorted)
    }

    /// Why a document is no seat's word in this game.
    fn foreign(&self, document: &Document) -> Option<Skip> {
        match document {
            _ if document.game() != self.id() => Some(Skip::OtherGame(document.game())),
            _ if self.side_of(&document.signer()).is_none() => Some(outsider(document)),
            Document::Notice(notice) if !self.is_given_by_seat(notice) => Some(Skip::Stray),
            _ => None,
        }
    }
}

impl Sorted {
    /// Places a seat's document whose slot the journal has filled with another.
    fn displaced(&mut self, document: &Document, kept: &Document) {
        if document.step() > 0 && kept.predecessor() == document.predecessor() {
            self.rivals.push(document.clone());
        } else if is_part_of_offer(document) {
            self.skipped.push(Skipped::new(document, Skip::Offer(document.signer())));
        } else {
            self.strays.push(document.clone());
        }
    }
}

/// Anyone may offer to join more than once, with his deployment, since step 1 rolls no die.
pub(super) fn is_part_of_offer(document: &Document) -> bool {
    matches!(Slot::of(document), Some(Slot::State(0) | Slot::Turn(1)))
}

fn outsider(document: &Document) -> Skip {
    match document {
        Document::State(offer) if offer.step == 0 => Skip::Offer(offer.signer()),
        _ => Skip::Stranger(document.signer()),
    }
}

/// Sorts a post for a game that nobody has joined, of which only the invitation is known.
/// `is_seats` tells the documents that may be a seat's.
pub(super) fn sort_unjoined(
    post: &Post,
    game: Digest,
    is_seats: impl Fn(&Document) -> bool,
) -> Sorted {
    let mut sorted = Sorted::new(post, Slot::State(0));
    for document in post.documents() {
        match Slot::of(document) {
            _ if document.game() != game => {
                sorted.skipped.push(Skipped::new(document, Skip::OtherGame(document.game())));
            }
            Some(Slot::Invite) => sorted.known = true,
            slot if slot != Some(Slot::State(0)) && is_seats(document) => {
                sorted.later.push(document.clone());
            }
            _ => sorted.skipped.push(Skipped::new(document, outsider(document))),
        }
    }
    sorted
}

/// Faulty documents that correct ones have replaced, as remarks.
pub(super) fn replaced(proofs: &[Proof]) -> impl Iterator<Item = Skipped> {
    proofs.iter().filter_map(|proof| {
        Some(Skipped::new(proof.evidence.first()?, Skip::Replaced(proof.charge())))
    })
}

/// Documents as remarks, all for one reason.
pub(super) fn skipped(documents: &[Document], reason: Skip) -> impl Iterator<Item = Skipped> {
    documents.iter().map(move |document| Skipped::new(document, reason.clone()))
}

/// A faulty document for a step that a resignation has left unplayed harms nobody.
pub(super) fn excuse(proof: &mut Option<Proof>, last_step: u64) -> Vec<Skipped> {
    let moot = proof.take_if(|proof| !proof.forfeits() && proof.step > last_step);
    moot.iter().flat_map(|proof| skipped(&proof.evidence, Skip::AfterTheEnd)).collect_vec()
}

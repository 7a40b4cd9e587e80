//! Between files and documents: what a block carries, and what saved files hold.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use serde_json::Value;

use super::budget::{Budget, items};
use super::find::{Found, find_within};
use super::part::{Part, mark};
use super::{BeaconFinds, Damage, MailError, Unfinished};
use crate::arrange::Arrange;
use crate::collect::CollectVec;
use crate::fault::Fault;
use crate::game::{self, Post};
use crate::limits::{BLOCK_BYTES, DOCUMENT_BYTES, POST_MEMORY, UNREADABLE};
use crate::protocol::{Digest, Document, DocumentError, canon, toml_text};
use crate::sorted::SortedSet;
use crate::text;

/// About what a part takes beside its piece.
const PART_MEMORY: usize = 3 << 10;

/// Why nothing was taken from a file.
#[derive(Debug, thiserror::Error)]
pub enum ReadError {
    /// It holds no whole block.
    #[error(transparent)]
    Mail(#[from] MailError),
    /// It starts as a document and is none, or the post is full.
    #[error(transparent)]
    Game(#[from] game::Error),
}

impl ReadError {
    /// Whether the files together are too much, so that passing over this one would mend nothing.
    pub fn is_overflow(&self) -> bool {
        use game::{Error::Refused, Refusal::TooManyDocuments};
        matches!(
            self,
            ReadError::Mail(MailError::Full) | ReadError::Game(Refused(TooManyDocuments))
        )
    }
}

/// What a block carries for these documents.
pub fn payload(documents: &[Document]) -> Vec<u8> {
    let each = documents.iter().map(|one| canon::canon(&one.to_value())).collect_vec();
    format!("[{}]", each.join(",")).into_bytes()
}

/// The same for a whole game, in as many blocks as keep each well within the limits.
pub fn payloads(documents: &[Document]) -> Vec<Vec<u8>> {
    batches(documents).into_iter().map(payload).collect_vec()
}

/// The documents of each of those blocks.
pub(super) fn batches(documents: &[Document]) -> Vec<&[Document]> {
    if documents.len() < 2 || payload(documents).len() <= BLOCK_BYTES / 2 {
        return vec![documents];
    }
    let (first, second) = documents.split_at(documents.len() / 2);
    [batches(first), batches(second)].concat()
}

/// [`Reader::read`] for a file that is read by itself.
pub fn read_into(post: &mut Post, file: &[u8]) -> Result<Vec<Damage>, ReadError> {
    Reader::default().read(post, file)
}

/// Reads the files of one command, and keeps the parts of a mail until all have come.
#[derive(Clone, Debug, Default)]
pub struct Reader {
    budget: Budget,
    /// About how many bytes all that was kept takes.
    memory: usize,
    /// The mails in parts by their ids, with the order in which they came; none once joined.
    mails: BTreeMap<Digest, Option<(usize, Unfinished)>>,
    /// What the files held that belongs to no game.
    pub beacon: BeaconFinds,
}

impl Reader {
    /// Adds the documents in a saved mail, or a loose TOML document, to the post. Returns what is
    /// wrong with the damaged blocks that stood beside whole ones.
    pub fn read(&mut self, post: &mut Post, file: &[u8]) -> Result<Vec<Damage>, ReadError> {
        let found = match loose_document(file) {
            Some(Ok(document)) => {
                let block = format!("[{}]", canon::canon(&document));
                let memory = items(block.as_bytes()).map(|item| item.memory()).sum();
                post.next_mail();
                return self.add(post, &document, memory).map(|_| Vec::new());
            }
            Some(Err(fault)) => {
                self.find(file).map_err(|_| game::Error::from(DocumentError::from(fault)))?
            }
            None => self.find(file)?,
        };
        let (mut damaged, mut any_whole) = (found.damaged, false);
        let mut note = |outcome: Result<(), Damage>| match outcome {
            Ok(()) => any_whole = true,
            Err(damage) => damaged.push(damage),
        };
        // A mail's place among the others is one of the signs of whose thread it is.
        let mut parts = found.parts.into_iter().peekable();
        for (place, payload) in found.payloads.into_iter().map(Some).chain([None]).enumerate() {
            while let Some((_, part)) = parts.next_if(|(before, _)| *before <= place) {
                note(self.part(post, part)?);
            }
            if let Some(payload) = payload {
                note(self.block(post, &payload)?);
            }
        }
        match damaged.last() {
            Some(damage) if !any_whole => Err(MailError::Damaged(*damage).into()),
            _ => Ok(damaged),
        }
    }

    /// The mails that lack parts, in the order that they came. One is left out if its documents
    /// came some other way, in the post or as `held`.
    pub fn unfinished(&self, post: &Post, held: &[Document]) -> Vec<&Unfinished> {
        let mut mails = self.mails.values().flatten().collect_vec();
        if !mails.is_empty() {
            let digests = post.digests().chain(held.iter().map(Document::digest));
            let known: SortedSet<_> = digests.map(mark).collect();
            mails.retain(|(_, mail)| mail.head.label.documents.iter().any(|m| !known.contains(m)));
            mails.arrange_by(|(order, _)| *order);
        }
        mails.into_iter().map(|(_, mail)| mail).collect_vec()
    }

    fn find(&mut self, file: &[u8]) -> Result<Found, MailError> {
        let mut beacon = BeaconFinds::default();
        let found = find_within(file, &mut self.budget, &mut beacon);
        self.keep(beacon.memory())?;
        self.beacon.append(beacon);
        found
    }

    fn part(&mut self, post: &mut Post, part: Part) -> Result<Result<(), Damage>, ReadError> {
        let (Part { head, number, piece }, order) = (part, self.mails.len());
        let id = head.id();
        let begun = Some((order, Unfinished { head, pieces: BTreeMap::new() }));
        let slot = self.mails.entry(id).or_insert(begun);
        let Some((_, mail)) = slot else { return Ok(Ok(())) };
        let Entry::Vacant(place) = mail.pieces.entry(number) else { return Ok(Ok(())) };
        let memory = place.insert(piece).len() + PART_MEMORY;
        let whole = slot.take_if(|(_, mail)| mail.pieces.len() == usize::from(mail.head.count));
        self.keep(memory)?;
        let Some((_, mail)) = whole else { return Ok(Ok(())) };
        self.memory -= mail.pieces.values().map(|piece| piece.len() + PART_MEMORY).sum::<usize>();
        let stream = mail.pieces.into_values().flatten().collect_vec();
        match self.budget.inflate(&stream) {
            Ok(payload) => self.block(post, &payload),
            Err(damage) => Ok(Err(damage)),
        }
    }

    /// Documents are parsed one at a time, for a parsed one takes many times the room of its text.
    fn block(&mut self, post: &mut Post, payload: &[u8]) -> Result<Result<(), Damage>, ReadError> {
        if !(payload.starts_with(b"[") && payload.ends_with(b"]")) {
            return Ok(Err(Damage::Foreign));
        }
        post.next_mail();
        let mut unreadable = 0;
        for item in items(payload) {
            let parsed = str::from_utf8(item.json).ok().and_then(|json| canon::parse(json).ok());
            let Some(document) = parsed else { return Ok(Err(Damage::Foreign)) };
            unreadable += usize::from(!self.add(post, &document, item.memory())?);
            // No program writes such a block, and the rest of it would only take time.
            if unreadable == UNREADABLE {
                break;
            }
        }
        Ok(Ok(()))
    }

    /// Whether the document could be read.
    fn add(&mut self, post: &mut Post, document: &Value, memory: usize) -> Result<bool, ReadError> {
        let before = post.digests().len();
        let is_readable = post.add(document)?;
        self.keep(if post.digests().len() > before { memory } else { 0 })?;
        Ok(is_readable)
    }

    fn keep(&mut self, memory: usize) -> Result<(), MailError> {
        self.memory += memory;
        if self.memory > POST_MEMORY { Err(MailError::Full) } else { Ok(()) }
    }
}

/// None unless the file's first setting is one that a document opens with.
fn loose_document(file: &[u8]) -> Option<Result<Value, Fault>> {
    // In any encoding, this much is past the limit already.
    let text = text::decode(&file[..file.len().min(4 * DOCUMENT_BYTES + 8)]).ok()?;
    let first =
        text.lines().map(str::trim).find(|line| !(line.is_empty() || line.starts_with('#')));
    let field = first?.split('=').next()?.trim().trim_matches('"');
    let known = ["kind", "format", "signer", "signature", "checked", "body"].contains(&field);
    known.then(|| toml_text::parse(&text))
}

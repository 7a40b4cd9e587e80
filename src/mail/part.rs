//! One part of a mail that was too long for a post.
//!
//! The pieces of a mail's stream are the leaves of a hash tree, and each part has the path from its
//! own to the root. A part is filed under the root that it leads to, so a forged one only begins
//! another mail, and no combinations are ever tried. docs/protocol.md gives the bytes.

use sha2::{Digest as _, Sha256};

use super::Damage;
use crate::collect::CollectVec;
use crate::protocol::{Digest, Document, Key, PublicKey, Signature};

/// The first bytes of a digest: enough to know a game or a document again.
pub(super) type Mark = [u8; 8];
type Node = [u8; 16];

const CHECK_BYTES: usize = 4;
/// A mail is known by its first document, its last turn or state, and so many notices.
const MARKED_NOTICES: usize = 3;

pub(super) fn mark(digest: Digest) -> Mark {
    first(&digest.0)
}

fn first<const N: usize>(hash: &[u8]) -> [u8; N] {
    std::array::from_fn(|at| hash[at])
}

/// What every part says of its mail, so that a reader can tell whether he needs the rest.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Label {
    pub game: Mark,
    /// The highest step among its documents.
    pub step: u32,
    pub documents: Vec<Mark>,
}

impl Label {
    pub fn of(documents: &[Document]) -> Label {
        let is_notice = |document: &&Document| matches!(document, Document::Notice(_));
        let chain = documents.iter().rfind(|document| !is_notice(document));
        let notices = documents.iter().rev().filter(is_notice).take(MARKED_NOTICES);
        let marked = documents.first().into_iter().chain(chain).chain(notices);
        let mut marks = marked.map(|document| mark(document.digest())).collect_vec();
        marks.dedup();
        let step = documents.iter().map(Document::step).max().unwrap_or(0);
        Label {
            game: documents.first().map(|document| mark(document.game())).unwrap_or_default(),
            step: step.try_into().unwrap_or(u32::MAX),
            documents: marks,
        }
    }

    fn bytes(&self, count: u16) -> Vec<u8> {
        let (step, marks) = (self.step.to_be_bytes(), [self.documents.len() as u8]);
        [&self.game[..], &step, &marks, self.documents.as_flattened(), &count.to_be_bytes()]
            .concat()
    }

    /// The bytes of a part beside its piece, in a tree so deep.
    pub fn overhead(&self, signed: bool, depth: u32) -> usize {
        let signature = 1 + if signed { size_of::<Signature>() } else { 0 };
        let place = size_of::<u16>() + size_of::<u32>() + depth as usize * size_of::<Node>();
        self.bytes(0).len() + signature + place + CHECK_BYTES
    }
}

/// What the parts of one mail have in common.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Head {
    pub label: Label,
    pub count: u16,
    root: Node,
    /// None if the sender had no key at hand.
    signature: Option<Signature>,
}

impl Head {
    fn digest(&self) -> Digest {
        Digest::of([b"adjutant/1/parts\n", &self.label.bytes(self.count)[..], &self.root].concat())
    }

    /// The same for two parts only if they belong together.
    pub fn id(&self) -> Digest {
        let signature = self.signature.as_ref().map_or(&[][..], |signature| &signature.0);
        Digest::of([&self.digest().0, signature].concat())
    }

    /// What people call the mail.
    pub fn name(&self) -> String {
        format!("{:.8}", self.id())
    }

    pub fn is_signed(&self) -> bool {
        self.signature.is_some()
    }

    pub fn is_signed_by(&self, key: &PublicKey) -> bool {
        self.signature.as_ref().is_some_and(|signature| key.signed(&self.digest(), signature))
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Part {
    pub head: Head,
    /// From 1.
    pub number: u16,
    pub piece: Vec<u8>,
}

fn leaf(piece: &[u8]) -> Node {
    first(&Sha256::new().chain_update([0]).chain_update(piece).finalize())
}

fn branch(left: &Node, right: &Node) -> Node {
    first(&Sha256::new().chain_update([1]).chain_update(left).chain_update(right).finalize())
}

/// The bytes of a part for each piece, of which there are 1 to 65,535.
pub(super) fn write(label: Label, pieces: &[&[u8]], key: Option<&Key>) -> (Head, Vec<Vec<u8>>) {
    let mut level = pieces.iter().map(|piece| leaf(piece)).collect_vec();
    level.resize(pieces.len().next_power_of_two(), Node::default());
    let mut levels = Vec::new();
    while level.len() > 1 {
        let above =
            level.as_chunks().0.iter().map(|[left, right]| branch(left, right)).collect_vec();
        levels.push(std::mem::replace(&mut level, above));
    }
    let mut head = Head { label, count: pieces.len() as u16, root: level[0], signature: None };
    head.signature = key.map(|key| key.sign(&head.digest()));
    let part = |(index, piece): (usize, &&[u8])| {
        let mut bytes = head.label.bytes(head.count);
        bytes.push(head.is_signed().into());
        bytes.extend(head.signature.iter().flat_map(|signature| signature.0));
        bytes.extend((index as u16 + 1).to_be_bytes());
        bytes.extend((piece.len() as u32).to_be_bytes());
        bytes.extend(*piece);
        bytes.extend(levels.iter().enumerate().flat_map(|(up, level)| level[(index >> up) ^ 1]));
        bytes.extend(first::<CHECK_BYTES>(&Sha256::digest(&bytes)));
        bytes
    };
    let parts = pieces.iter().enumerate().map(part).collect_vec();
    (head, parts)
}

/// The part that some bytes begin with.
pub(super) fn read(bytes: &[u8]) -> Result<Part, Damage> {
    fn take<const N: usize>(rest: &mut &[u8]) -> Result<[u8; N], Damage> {
        rest.split_off(..N).map(first).ok_or(Damage::Cut)
    }
    let rest = &mut { bytes };
    let (game, step, [marks]) = (take(rest)?, u32::from_be_bytes(take(rest)?), take(rest)?);
    let documents = (0..marks).map(|_| take(rest)).collect::<Result<_, _>>()?;
    let (count, [signed]) = (u16::from_be_bytes(take(rest)?), take(rest)?);
    let signature = (signed == 1).then(|| take(rest).map(Signature)).transpose()?;
    let (number, length) = (u16::from_be_bytes(take(rest)?), u32::from_be_bytes(take(rest)?));
    if signed > 1 || !(1..=count).contains(&number) {
        return Err(Damage::Garbled);
    }
    let piece = rest.split_off(..length as usize).ok_or(Damage::Cut)?;
    let mut root = leaf(piece);
    for up in 0..u32::from(count).next_power_of_two().ilog2() {
        let other = take(rest)?;
        let is_left = ((number - 1) >> up) & 1 == 0;
        root = if is_left { branch(&root, &other) } else { branch(&other, &root) };
    }
    let check: [u8; CHECK_BYTES] = first(&Sha256::digest(&bytes[..bytes.len() - rest.len()]));
    if take(rest)? != check {
        return Err(Damage::Garbled);
    }
    let head = Head { label: Label { game, step, documents }, count, root, signature };
    Ok(Part { head, number, piece: piece.to_vec() })
}

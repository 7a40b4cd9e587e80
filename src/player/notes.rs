//! What a copy remembers beside its journal: whose it is, and which drafts hold no unsaved work.

use serde::{Deserialize, Serialize};

use crate::limits::TYPED_FILE_BYTES;
use crate::protocol::{Digest, PublicKey};
use crate::sorted::SortedMap;
use crate::store::{GameFiles, NOTES};

/// Losing this costs only some caution, so a damaged one is started afresh.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Notes {
    /// The key that plays from this files.
    pub owner: Option<PublicKey>,
    /// The files whose text was drafted or signed.
    drafts: SortedMap<String, Settled>,
    /// What `orders.txt` held when this copy learnt of a turn that was signed elsewhere.
    pub outdated: Option<Settled>,
    /// A hash of `outbox.txt` and of the documents that it was made from.
    pub outbox: Option<Digest>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Settled {
    step: u64,
    sha256: Digest,
}

impl Settled {
    pub fn new(text: &str, step: u64) -> Settled {
        Settled { step, sha256: Digest::of(text) }
    }

    /// Its step, if this is still its text.
    pub fn step_of(&self, text: &str) -> Option<u64> {
        (self.sha256 == Digest::of(text)).then_some(self.step)
    }
}

impl Notes {
    pub fn read(files: &GameFiles) -> Notes {
        let bytes = files.read(NOTES, TYPED_FILE_BYTES).ok().flatten();
        bytes.and_then(|bytes| serde_json::from_slice(&bytes).ok()).unwrap_or_default()
    }

    pub fn write(&self, files: &mut GameFiles) {
        if let (Some(_), Ok(json)) = (self.owner, serde_json::to_string(self)) {
            // A hash would confirm a guess at the secret orders in a draft.
            files.changes.put_private(NOTES, json + "\n");
        }
    }

    /// Notes that this text of a file was drafted or signed for a step.
    pub fn settle(&mut self, name: &str, text: &str, step: u64) {
        self.drafts.insert(name.to_owned(), Settled::new(text, step));
    }

    /// Makes a step's orders unsigned work again.
    pub fn unsettle(&mut self, step: u64) {
        self.drafts.retain(|_, settled| settled.step != step);
        self.outdated.take_if(|outdated| outdated.step == step);
    }

    /// The step for which this text of a file was drafted or signed.
    pub fn settled(&self, name: &str, text: &str) -> Option<u64> {
        self.drafts.get(name)?.step_of(text)
    }
}

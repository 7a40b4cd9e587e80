//! What a caller brings: his key, and whatever came in the mail.

use zeroize::Zeroizing;

use super::Error;
use crate::mail::Whose;
use crate::player::Delivery;
use crate::protocol::{self, Digest, Document};
use crate::{limits, text};

/// A player's key. Its secret cannot be printed, and is wiped from memory when it is dropped.
pub struct Key(pub(super) protocol::Key);

impl Key {
    /// Reads the bytes of a file that `adjutant keygen` wrote, however an editor has saved it since.
    pub fn read(file: &[u8]) -> Result<Key, Error> {
        let text = Zeroizing::new(decode(file, limits::TYPED_FILE_BYTES)?);
        protocol::Key::from_file_text(&text).map(Key).map_err(Error::refusal)
    }

    /// The player's name.
    pub fn name(&self) -> &str {
        self.0.name()
    }
}

/// Signed documents from anyone, in any order, with any files that go with them.
#[derive(Clone, Debug, Default)]
pub struct Mail {
    pub(super) delivery: Delivery,
    pub(super) attachments: Vec<Digest>,
}

impl Mail {
    /// No mail yet.
    pub fn new() -> Mail {
        Mail::default()
    }

    /// Adds the documents in a file: a saved mail, a mailbox, a forum page, a state file or a file
    /// of a journal. Repeats count once, and a damaged block beside a whole one is passed over.
    ///
    /// The parts of a mail may come in any order, over several calls. One that is still missing is
    /// named by [`resolve`](super::resolve) and [`verify`](super::verify).
    pub fn add(&mut self, file: &[u8]) -> Result<(), Error> {
        within(file, limits::MAIL_BYTES)?;
        self.delivery.read(file).map(drop).map_err(Error::of_mail)
    }

    /// Adds a file that a turn binds, such as a VASSAL log. No die is rolled without it.
    pub fn attach(&mut self, file: &[u8]) {
        self.attachments.push(Digest::of(file));
    }

    /// The refusal for the mails of that game that lack parts.
    pub(super) fn missing_part(&self, game: Digest, held: &[Document]) -> Option<Error> {
        self.delivery.missing_part(game, held, Whose::may_await, &mut Vec::new()).map(Error::of)
    }
}

/// A file's text, however it was saved.
pub(super) fn decode(file: &[u8], limit: usize) -> Result<String, Error> {
    within(file, limit)?;
    text::decode(file).map_err(Error::refusal)
}

fn within(file: &[u8], limit: usize) -> Result<(), Error> {
    match file.len() <= limit {
        true => Ok(()),
        false => Err(Error::refusal(format!("the file is over the limit of {} MiB", limit >> 20))),
    }
}

//! A whole mail: its readable part and its block, as text, for a forum or for a mail program.

use mail_builder::headers::raw::Raw;
use mail_builder::headers::text::Text;
use mail_builder::mime::MimePart;

use super::post::batches;
use super::split::{Splitter, TooSmall, characters};
use super::{MailError, armor, find, payloads};
use crate::collect::CollectVec;
use crate::protocol::{Document, Key};
use crate::text::plain;
use crate::view::layout::{Format, Page};

/// The subject is repeated in the header of every part, where it takes room.
const PART_SUBJECT_CHARS: usize = 60;

/// The words to put before a block, already laid out in `format`. A reader finds a marker through
/// any spacing or escape, so words in which he would find one are left out.
pub fn preface(words: &str, format: Format) -> Page {
    let mut page = Page::new(format);
    match hides_marker(words) {
        false => page.laid_out(words),
        true => page.paragraph("Save this whole message for adjutant to read."),
    }
    page
}

pub(super) fn hides_marker(words: &str) -> bool {
    find(words.as_bytes()) != Err(MailError::NoBlock)
}

/// What one player sends the other.
pub struct Letter {
    /// Who writes, and of what. It is untrusted text, and the letter's first line.
    pub subject: String,
    /// The rest of the readable part, already laid out in `format`.
    pub body: String,
    /// How the body is laid out.
    pub format: Format,
    /// What the block carries.
    pub documents: Vec<Document>,
}

impl Letter {
    /// All that comes before the block.
    pub(crate) fn readable(&self) -> Page {
        let mut page = Page::new(self.format);
        page.paragraph(&self.subject);
        page.laid_out(&self.body);
        preface(&page.finish(), self.format)
    }

    /// The letter to paste or attach.
    pub fn text(&self) -> String {
        let mut page = self.readable();
        payloads(&self.documents).iter().for_each(|payload| page.code(&armor(payload)));
        page.finish()
    }

    /// The letter as a draft that a mail program opens, with a PNG picture attached if given.
    pub fn eml(&self, picture: Option<&[u8]>) -> String {
        let words = MimePart::new("text/plain", self.text());
        let content = match picture {
            Some(png) => {
                let map = MimePart::new("image/png", png).attachment("map.png");
                MimePart::new("multipart/mixed", vec![words, map])
            }
            None => words,
        };
        draft(&self.subject, content)
    }

    /// The letter as posts of at most `limit` [`characters`]: just its [`text`](Letter::text), if
    /// that fits. The sender's key lets a reader tell that a missing part is a player's.
    pub fn parts(&self, limit: usize, key: Option<&Key>) -> Result<Vec<String>, TooSmall> {
        self.whole_or_split(self.text(), limit, 0, key)
    }

    /// The same as drafts for a mail program, headers included. The picture goes only in a letter
    /// that fits whole with it.
    pub fn eml_parts(
        &self,
        picture: Option<&[u8]>,
        limit: usize,
        key: Option<&Key>,
    ) -> Result<Vec<String>, TooSmall> {
        let illustrated = self.eml(picture);
        if characters(&illustrated) <= limit {
            return Ok(vec![illustrated]);
        }
        let subject: String = plain(&self.subject).chars().take(PART_SUBJECT_CHARS).collect();
        let part = |number: usize, count: usize, text: &str| {
            // A transfer encoding would make the length hang on the words.
            let words = MimePart::new("text/plain", text.replace('\n', "\r\n"));
            draft(&format!("{subject} ({number} of {count})"), words.transfer_encoding("8bit"))
        };
        let (whole, headers) = (self.eml(None), characters(&part(99_999, 99_999, "")));
        let fits = characters(&whole) <= limit;
        let texts = self.whole_or_split(whole, limit, headers, key)?;
        let drafts = (1..).zip(&texts).map(|(number, text)| part(number, texts.len(), text));
        Ok(if fits { texts } else { drafts.collect_vec() })
    }

    /// `headers` is what each part will get beside its text.
    fn whole_or_split(
        &self,
        whole: String,
        limit: usize,
        headers: usize,
        key: Option<&Key>,
    ) -> Result<Vec<String>, TooSmall> {
        if characters(&whole) <= limit {
            return Ok(vec![whole]);
        }
        let mut words = self.readable().finish();
        let mails = (batches(&self.documents).into_iter())
            .map(|batch| Splitter::new(std::mem::take(&mut words), self.format, batch, key))
            .collect_vec();
        let parts = mails.iter().map(|mail| mail.parts(limit.saturating_sub(headers)));
        parts.collect::<Option<Vec<_>>>().map(|parts| parts.concat()).ok_or_else(|| {
            let split = mails.iter().map(Splitter::least).max().unwrap_or(0) + headers;
            TooSmall { limit, least: split.min(characters(&whole)) }
        })
    }
}

/// Whether a file is a letter as this program writes it, with no reply or signature after its
/// block, and not as a mail program has saved it.
pub fn is_as_written(file: &str) -> bool {
    let headers = file.split("\n\n").next().unwrap_or_default();
    let end = file.trim_end().trim_end_matches("```").trim_end_matches("[/code]").trim_end();
    let has = |header| headers.lines().any(|line| line.starts_with(header));
    let ends_in_block = end.ends_with("MAIL-----") || end.ends_with("PART-----");
    if has("MIME-Version:") || has("From:") { has("X-Unsent:") } else { ends_in_block }
}

fn draft(subject: &str, content: MimePart<'_>) -> String {
    let mut eml = Vec::new();
    content
        .header("MIME-Version", Raw::new("1.0"))
        .header("Subject", Text::new(plain(subject)))
        .header("X-Unsent", Raw::new("1"))
        .write_part(&mut eml);
    String::from_utf8_lossy(&eml).into_owned()
}

//! Which saved mails may be written over. One may be the only copy of a signature.

use super::Player;
use super::outbox::is_export;
use crate::game::{Journal, Post};
use crate::mail::{self, Reader, Unfinished};
use crate::protocol::Document;
use crate::rule_sets::Rules;
use crate::store::GameFiles;
use crate::text;

/// Whether a file is an export with nothing in it that this copy lacks.
pub fn is_spare_export(files: &GameFiles, file: &[u8]) -> bool {
    text::decode(file).is_ok_and(|text| is_export(&text))
        && carries_only(file, |it| files.contains(it).unwrap_or(false), |_| false)
}

impl<R: Rules> Player<'_, R> {
    /// Whether a file is this player's own mail as the program wrote it, with nothing in it but
    /// what this copy holds or he has taken back.
    pub fn is_spare_outbox(&self, file: &[u8]) -> bool {
        let (Some(owner), Ok(Some(game))) = (self.owner(), self.id()) else { return false };
        let record = self.signer.and_then(|signer| signer.open(game).ok()).map(|open| open.record);
        let is_taken_back = |it: &Document| matches!((it, &record), (Document::Turn(turn), Some(record)) if record.has_taken_back(turn));
        let is_held = |it: &Document| self.files.contains(it).unwrap_or(false);
        let is_spare = |it: &Document| it.signer() == owner && (is_held(it) || is_taken_back(it));
        let latest = self.files.latest_step().unwrap_or(0);
        let is_old_part = |part: &Unfinished| {
            part.is_from(&owner) && part.step_in(game).is_some_and(|step| step <= latest)
        };
        text::decode(file).is_ok_and(|text| mail::is_as_written(&text) && !is_export(&text))
            && carries_only(file, is_spare, is_old_part)
    }
}

fn carries_only(
    file: &[u8],
    is_spare: impl Fn(&Document) -> bool,
    is_spare_part: impl Fn(&Unfinished) -> bool,
) -> bool {
    let (mut reader, mut post) = (Reader::default(), Post::default());
    reader.read(&mut post, file).is_ok_and(|damaged| damaged.is_empty())
        && post.is_all_readable()
        && reader.unfinished(&post, &[]).into_iter().all(is_spare_part)
        && post.documents().iter().all(is_spare)
}

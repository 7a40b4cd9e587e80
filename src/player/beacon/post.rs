//! The two posts of a beacon roll. Each says what it proves, and what it does not.

use super::{Asked, BeaconRoll};
use crate::collect::CollectVec;
use crate::dice::Dice;
use crate::mail::{armor_roll, characters, preface};
use crate::player::outbox::MESSAGE_CHARS;
use crate::protocol::beacon::RoundSignature;
use crate::rule_sets::dice::report::{in_brief, in_full, meaning, unbracketed};
use crate::rule_sets::dice::rules::Rolls;
use crate::view::layout::{Format, Page};
use crate::view::words::{entry, section};
use crate::view::{Entry, Section};

impl Asked {
    /// The time of its round, in words.
    pub fn deadline(&self) -> String {
        self.0.round.time().format("%H:%M:%S UTC on %-d %B %Y").to_string()
    }

    /// Its id and its signer, as untrusted text.
    pub fn title(&self) -> String {
        let (name, key) = (unbracketed(&self.0.name), self.0.key.fingerprint());
        format!("request {} from \"{name}\" (key {key})", self.id())
    }

    /// How each line was understood.
    pub fn preview(&self) -> Section {
        let (rules, events) = (Rolls::bare(), self.roll(&mut Dice::from_key(&[0; 32])));
        let told =
            events.iter().map(|it| entry(unbracketed(&it.line.words()), meaning(&rules, it)));
        section("Requests", told.collect_vec())
    }

    /// The post that must be public before its round.
    pub fn post(&self, format: Format) -> String {
        let (round, time) = (self.0.round, self.deadline());
        let head = format!("Roll {}, to be settled by drand round {round}.", self.title());
        let foot = format!(
            "This counts only if it is public before {time}, and is not edited later. It proves \
             who asked, but not when: the forum's clock does that. After that time, save this \
             post and the round, and run: adjutant verify POST ROUND"
        );
        self.lay_out(format, &head, self.preview().entries, &foot, None)
    }

    /// The details give way if that makes it fit one message.
    fn lay_out(
        &self,
        format: Format,
        head: &str,
        entries: Vec<Entry>,
        foot: &str,
        round: Option<&RoundSignature>,
    ) -> String {
        let block = armor_roll(&self.0.payload(round));
        let with = |entries| {
            let mut page = Page::new(format);
            page.paragraph(head);
            page.sections(&[section("", entries)]);
            page.quotation("Note", &unbracketed(&self.0.note));
            page.paragraph(foot);
            page.lines(&[self.0.round.address()]);
            let mut page = preface(&page.finish(), format);
            page.code(&block);
            page.finish()
        };
        let brief = entries.iter().map(|it| entry(&it.line, Vec::new())).collect_vec();
        Some(with(entries))
            .filter(|it| characters(it) <= MESSAGE_CHARS)
            .unwrap_or_else(|| with(brief))
    }
}

impl BeaconRoll {
    /// Each result with its workings; none until it is settled.
    pub fn results(&self) -> Vec<Entry> {
        self.events.iter().map(|event| entry(in_brief(event), in_full(event).details)).collect_vec()
    }

    /// The post of its result, which holds the round and so verifies alone.
    pub fn post(&self, format: Format) -> Option<String> {
        let (asked, signature) = (&self.asked, self.signature.as_ref()?);
        let head = format!("Result of {}, by drand round {}.", asked.title(), asked.0.round);
        let foot = format!(
            "The block proves that these are that request's dice, but not when it was made. They \
             count only if a post with that request's number was public before {}. Check with: \
             adjutant verify FILE",
            asked.deadline()
        );
        Some(asked.lay_out(format, &head, self.results(), &foot, Some(signature)))
    }
}

//! The letter that a player sends, with its readable part.

use super::{Error, Player, Warning};
use crate::collect::CollectVec;
use crate::game::{self, Journal};
use crate::mail::{self, Letter};
use crate::protocol::{Document, Invitation};
use crate::rule_sets::Rules;
use crate::rule_sets::dice::report::unbracketed;
use crate::rule_sets::dice::rules::VERBS;
use crate::side::Side;
use crate::store::GameFiles;
use crate::text::plain;
use crate::view::layout::{Format, Page};
use crate::view::report::{Detail, Report, title};

/// A chat message, with its block.
pub(super) const MESSAGE_CHARS: usize = 2_000;

/// A forum post, with its block.
const POST_CHARS: usize = 10_000;

/// What ends the first line of an export.
const EXPORT_ADVICE: &str = "Check it with: adjutant verify FILE";

/// The whole game as one letter, for a spectator or to rebuild a lost copy.
pub fn export(files: &GameFiles, warnings: &mut Vec<Warning>) -> Result<Letter, Error> {
    let (invitation, documents) = (files.invitation()?, game::export(files)?);
    let states = documents.iter().filter(|document| document.kind() == "state");
    let last = states.map(Document::step).max().unwrap_or(0);
    warnings.extend((!files.disputes()?.is_empty()).then_some(Warning::ForkLeftOut));
    warnings.extend((files.latest_step()? > last).then_some(Warning::TurnLeftOut));
    let (title, id) = (title(invitation.scenario()), invitation.game().short());
    let subject = format!("{title}: the whole of game {id}, to step {last}. {EXPORT_ADVICE}");
    Ok(Letter { subject, body: String::new(), format: Format::Text, documents })
}

/// Whether a file opens as an export does, whole or in parts.
pub(super) fn is_export(file: &str) -> bool {
    file.split("\n\n").take(2).any(|paragraph| plain(paragraph).ends_with(EXPORT_ADVICE))
}

impl<R: Rules> Player<'_, R> {
    /// The owner's documents that the opponent has not built upon, and his notices.
    pub fn outbox(&self) -> Result<Vec<Document>, Error> {
        let owner = self.notes.owner.map(|owner| game::outbox(&self.files, &owner));
        let mut documents = owner.transpose()?.unwrap_or_default();
        if let Some(game::Refusal::Superseded(step)) = self.behind() {
            documents.retain(|it| game::Slot::of(it) != Some(game::Slot::Turn(*step)));
        }
        Ok(documents)
    }

    /// The outbox as a letter.
    pub fn letter(&self, format: Format) -> Result<Letter, Error> {
        let owner = self.notes.owner.ok_or(Error::NoOwner)?;
        let documents = self.outbox()?;
        if documents.is_empty() {
            // A block that the opponent has seen keeps it harmless to send even this.
            let last = game::last_signed(&self.files, &owner)?;
            return Ok(Letter {
                subject: "There is nothing new here: all of it has been answered.".into(),
                body: String::new(),
                format,
                documents: last.into_iter().collect_vec(),
            });
        }
        let (subject, host) = match self.game() {
            Ok(game) => {
                let seats = game.state().seats.iter();
                let own = seats.filter(|(side, _)| Some(**side) == self.side());
                let from: String =
                    own.map(|(side, seat)| format!(" from {} ({side})", seat.name)).collect();
                let subject = format!("{}: {}{from}", title(game.scenario()), contents(&documents));
                (subject, game.terms().host.side)
            }
            Err(_) => {
                let invitation = self.files.invitation()?;
                let host = &invitation.terms.host;
                let title = title(invitation.scenario());
                (format!("{title}: invitation from {} ({})", host.name, host.side), host.side)
            }
        };
        let states = documents.iter().filter(|each| each.kind() == "state" && each.step() > 0);
        let reports = states.map(|state| self.report(Some(state.step()), None));
        let reports = reports.collect::<Result<Vec<_>, _>>()?;
        let letter = Letter { subject, body: String::new(), format, documents };
        if host != Side::Host {
            return Ok(fit_to_post(letter, &reports));
        }
        let results = reports.into_iter().map(|report| report.account.summary).collect_vec();
        let asked = self.asked(&letter.documents);
        Ok(fit_to_chat(letter, &results.join(" "), &asked))
    }

    /// What a dice game's letter asks of its reader.
    fn asked(&self, documents: &[Document]) -> String {
        let told = documents.iter().map(|document| match (document, &self.game) {
            (Document::Invite(invitation), _) => how_to_join(invitation).join(" "),
            (Document::Turn(turn), Some(game)) => {
                let lines = turn.orders.iter().map(|it| game.rules().disclose(it)).collect_vec();
                let is_roll =
                    |line: &String| !VERBS.contains(&line.split(' ').next().unwrap_or(""));
                let verb = if lines.iter().all(is_roll) { "roll" } else { "play" };
                let rolls = format!("To {verb}: {}.", lines.join("; "));
                let rolls = if lines.is_empty() { "" } else { &rolls };
                let note = if turn.note.is_empty() { "" } else { "Note:" };
                unbracketed(&format!("{rolls} {note} {}", turn.note))
            }
            _ => String::new(),
        });
        told.collect_vec().join(" ")
    }
}

/// What a letter is chiefly about.
fn contents(documents: &[Document]) -> String {
    let told = documents.iter().map(|document| match document {
        Document::Notice(notice) if notice.resign => (3, "resignation".into()),
        Document::Turn(turn) if turn.proposal.is_some() => {
            (2, format!("proposal at step {}", turn.step))
        }
        Document::Turn(turn) => (2, format!("turn {}", turn.step)),
        Document::State(state) if state.step == 0 => (1, "acceptance".into()),
        Document::State(state) => (1, format!("result of step {}", state.step)),
        _ => (0, "reveal of sealed orders".into()),
    });
    told.max_by_key(|(weight, _)| *weight).map(|(_, words)| words).unwrap_or_default()
}

/// Its reader may never have heard of this program.
fn how_to_join(invitation: &Invitation) -> [String; 2] {
    let what = match invitation.terms.host.side.opponent() {
        Side::Guest => "to share fair dice".to_owned(),
        side => format!("to play the {side} side of a wargame"),
    };
    [
        format!("You are invited {what} by mail, with the free program adjutant as referee."),
        "Open your own copy of adjutant.html (never an opponent's) and paste this whole message, or \
         save it and run: adjutant join NEW-FOLDER FILE"
            .into(),
    ]
}

/// A battle's letter in words, given the reports of its states.
fn body(letter: &Letter, reports: &[Report], detail: Detail) -> String {
    let mut page = Page::new(letter.format);
    for document in &letter.documents {
        match document {
            Document::Invite(invitation) => page.lines(&how_to_join(invitation)),
            Document::State(state) => {
                if let Some(report) = reports.iter().find(|report| report.step == state.step) {
                    page.laid_out(&report.abridged(detail).render(letter.format));
                }
            }
            Document::Turn(turn) => {
                page.quotation(&format!("Note with turn {}", turn.step), &turn.note);
            }
            Document::Notice(_) => {}
        }
    }
    if !matches!(letter.documents[..], [Document::Invite(_)]) {
        page.paragraph(
            "Paste this whole message onto your board, or save it and run: adjutant receive FILE",
        );
    }
    page.paragraph(match detail {
        _ if reports.is_empty() => "",
        Detail::Whole => "",
        Detail::Story => "That also shows how to check the dice.",
        Detail::Outcome => "That gives the full report, with every move and roll.",
    });
    page.finish()
}

/// The reader's program tells him everything, so the reports give way to make the letter one post.
fn fit_to_post(mut letter: Letter, reports: &[Report]) -> Letter {
    let room = room_beside_block(&letter, POST_CHARS);
    for detail in [Detail::Whole, Detail::Story, Detail::Outcome] {
        letter.body = body(&letter, reports, detail);
        if mail::characters(&letter.readable().finish()) <= room {
            break;
        }
    }
    letter
}

/// How many of so many characters a letter's block leaves for its words.
fn room_beside_block(letter: &Letter, most: usize) -> usize {
    let mut block = Page::new(letter.format);
    block.code(&mail::armor(&mail::payload(&letter.documents)));
    most.saturating_sub(mail::characters(&(block.finish() + "\n")))
}

/// The results are always whole. The other words give way if that makes it all fit one message.
fn fit_to_chat(mut letter: Letter, results: &str, asked: &str) -> Letter {
    let cut = |text: &str, most: usize| match text.char_indices().nth(most) {
        Some(_) if most == 0 => String::new(),
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text.to_owned(),
    };
    let (subject, asked) = (plain(&letter.subject), plain(asked));
    let room = room_beside_block(&letter, MESSAGE_CHARS);
    let mut fits_with = |most: usize| {
        let mut page = Page::new(letter.format);
        page.paragraph(results);
        page.paragraph(&cut(&asked, most));
        (letter.subject, letter.body) = (cut(&subject, most), page.finish());
        mail::characters(&letter.readable().finish()) <= room
    };
    // Line ends and escapes take room too, so the words are shortened until it all fits.
    let mut shortened = (0..room).step_by(8).rev();
    if !(fits_with(usize::MAX) || (fits_with(0) && shortened.any(&mut fits_with))) {
        fits_with(usize::MAX);
    }
    letter
}

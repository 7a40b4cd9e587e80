//! The lines of a dice game as people type them. A request is rolled as it was meant, or refused.

mod cursor;
mod list;
mod modifiers;
mod notation;
mod options;
mod purpose;
mod request;
mod secrets;

use super::report::meaning;
use super::rules::{AGAIN, Line, Rolls, Table, Turn};
use crate::arrange::Arrange;
use crate::collect::CollectVec;
use crate::dice::Dice;
use crate::limits::{ORDER_LINE_BYTES, ORDER_LINES};
use crate::orders::line::{arrange, omission};
use crate::orders::{Compiled, Desk, Language, OrderFile, Quote, QuotedMistake};
use crate::rules::{At, Orders, RuleSet, refuse};
use crate::text::plain;
use crate::view::Section;
use crate::view::words::{entry, line, section};
use cursor::{Cursor, Read};
use secrets::Writer;

const DRAFT: &str = "\
# One request a line: what to roll, then what it is for.
#   2d6 fire on 24.15
#   3d6+1 assault on the ridge
#   d66 morale of the 5th
#   4x 2d6 rally, north to south
# `adjutant check` says how each line is understood, and `adjutant roll --help` shows more.
# A line `again` keeps the move. With no request, the move passes.
";

impl Language for Rolls {
    /// A line that opens with `#` is a comment. `again`, on any line, keeps the move; `pass` or no
    /// request at all passes it.
    fn compile(
        &self,
        desk: &Desk<'_, Self>,
        files: &[OrderFile],
    ) -> Result<Compiled, Vec<QuotedMistake>> {
        let (lines, mut mistakes) = self.read_files(desk, files);
        let (public, quotes): (Vec<_>, Vec<_>) = lines.into_iter().unzip();
        let illegal = self.check(desk.position, &public).err().unwrap_or_default();
        mistakes.extend(illegal.into_iter().map(|mistake| QuotedMistake {
            quote: match mistake.at {
                At::Public(index) => quotes.get(index).cloned(),
                _ => None,
            },
            rule: Some(mistake.rule),
            cause: mistake.cause,
            remedy: mistake.remedy,
        }));
        if !mistakes.is_empty() {
            arrange(&mut mistakes, files);
            return Err(mistakes);
        }
        let preview = vec![self.preview(desk.position, &public)];
        Ok(Compiled { orders: Orders { public, ..Orders::default() }, preview })
    }

    fn draft(&self, _: &Desk<'_, Self>, formation: Option<&str>) -> Result<String, String> {
        if formation.is_some() {
            return Err("a dice game has no formations".into());
        }
        let bundles =
            self.bundles().map(|(name, rolls)| format!("# `{name}` rolls {}.\n", plain(&rolls)));
        Ok(std::iter::once(DRAFT.to_owned()).chain(bundles).collect())
    }
}

impl Rolls {
    /// The strict lines, each with the typed one, and what could not be read.
    fn read_files(
        &self,
        desk: &Desk<'_, Self>,
        files: &[OrderFile],
    ) -> (Vec<(String, Quote)>, Vec<QuotedMistake>) {
        let (mut lines, mut mistakes) = (Vec::new(), Vec::new());
        let mut writer = Writer::new(self, desk.position, desk.ledger.and_then(Option::as_ref));
        // A line may name a deck that an earlier one makes. What is illegal is told by the check.
        let (mut rehearsal, mut dice) = (Turn::new(self, desk.position), Dice::from_key(&[0; 32]));
        let numbered = files.iter().flat_map(|file| {
            (1..).zip(crate::text::lines(&file.text)).map(move |(line, text)| (file, line, text))
        });
        for (file, line, text) in numbered {
            let tidy = plain(text);
            let typed = without_bullet(request::unquoted(&tidy));
            if typed.is_empty() || typed.starts_with('#') || typed.eq_ignore_ascii_case("pass") {
                continue;
            }
            let is_past_limit = lines.len() + mistakes.len() == ORDER_LINES;
            let strict = if is_past_limit {
                let cause = format!("a turn may hold {ORDER_LINES} lines of orders at most");
                Err(refuse("5", cause, "keep the move with `again`, and ask for the rest next"))
            } else if typed.len() > ORDER_LINE_BYTES {
                let cause = format!("a line may hold {ORDER_LINE_BYTES} bytes at most");
                Err(refuse("2", cause, "shorten it"))
            } else if typed.eq_ignore_ascii_case(AGAIN) {
                Ok(AGAIN.into())
            } else {
                writer.read(typed, &rehearsal.table).and_then(|line| {
                    _ = rehearsal.is_too_large() || rehearsal.play(&line, &mut dice).is_ok();
                    self.strict(&line)
                })
            };
            let quote = Quote { file: file.name.clone(), line, text: text.into(), mark: None };
            match strict {
                Ok(strict) => lines.push((strict, quote)),
                Err(it) => mistakes.push(QuotedMistake { quote: Some(quote), ..omission(*it) }),
            }
            if is_past_limit {
                break;
            }
        }
        lines.arrange_by(|(strict, _)| strict == AGAIN);
        lines.dedup_by(|(one, _), (other, _)| one == AGAIN && other == AGAIN);
        (lines, mistakes)
    }

    fn strict(&self, line: &Line) -> Read<String> {
        self.write_line(line).ok_or_else(|| {
            let cause = format!(
                "this game is under revision {} of the rules, which only adds up dice of one kind \
                 and a number",
                self.revision.number()
            );
            let remedy = "ask for plain dice, as in `4d6: keep the highest three`, and read them \
                          yourselves; or go on under the newest rules, with `adjutant new DIR \
                          --from state.toml`";
            refuse("1", cause, remedy)
        })
    }

    /// Each line of a legal turn as it is signed, and in plain words.
    fn preview(&self, table: &Table, orders: &[String]) -> Section {
        let (after, events) = self.resolve(table, orders, &[], &mut Dice::from_key(&[0; 32]));
        let told = events.iter().map(|event| entry(event.line.words(), meaning(self, event)));
        let then = match after.next == table.next {
            true => "You keep the move.",
            false => "The move passes to your opponent.",
        };
        section("Requests", told.chain([line(then)]).collect_vec())
    }
}

/// A line without the bullet or number that it has in a list.
fn without_bullet(typed: &str) -> &str {
    let mut at = Cursor(typed);
    at.attempt(|c| {
        let marks: &[&str] =
            if c.digits().is_some() { &[". ", ") "] } else { &["* ", "\u{2022} "] };
        marks.iter().find(|mark| c.eat(mark))
    });
    at.0
}

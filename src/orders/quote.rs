//! A mistake in typed orders, shown with its line and what would be legal.

use super::{Quote, QuotedMistake};
use crate::collect::CollectVec;
use crate::text::{is_invisible, plain};
use crate::view::layout::wrap;

const INDENT: &str = "    ";
/// The most characters of a line that are shown, and how many of them come before the mark.
const WINDOW: usize = 100;
const LEAD: usize = 60;

/// The mistake as lines of text, each ending with a line feed.
pub fn render(mistake: &QuotedMistake) -> String {
    let place = mistake.quote.as_ref().map(|quote| format!("{}:{}: ", quote.file, quote.line));
    let rule = mistake.rule.map(|rule| format!(" ({})", crate::rules::citation(rule)));
    let head = [place, Some(mistake.cause.clone()), rule].into_iter().flatten();
    let mut lines = vec![plain(&head.collect::<String>())];
    lines.extend(mistake.quote.iter().flat_map(quotation));
    lines.push(wrap(&mistake.remedy, INDENT, INDENT));
    lines.iter().filter(|line| !line.trim().is_empty()).map(|line| format!("{line}\n")).collect()
}

fn quotation(quote: &Quote) -> Vec<String> {
    let length = quote.text.chars().count();
    let marked = quote.mark.as_ref().map_or(0, |(range, _)| range.start.min(length));
    let skipped = if length > WINDOW { marked.saturating_sub(LEAD) } else { 0 };
    // One character stands for one, so that the mark stays under its word.
    let shown = quote.text.chars().skip(skipped).take(WINDOW).map(|c| match c {
        _ if c.is_whitespace() => ' ',
        _ if is_invisible(c) => char::REPLACEMENT_CHARACTER,
        _ => c,
    });
    let before = if skipped > 0 { "..." } else { "" };
    let after = if skipped + WINDOW < length { "..." } else { "" };
    let line = format!("{INDENT}{before}{}{after}", shown.collect::<String>().trim_end());
    let mark = quote.mark.iter().map(|(range, words)| {
        let gap = " ".repeat(before.len() + marked - skipped);
        let carets = "^".repeat(range.len().clamp(1, WINDOW));
        format!("{INDENT}{gap}{carets} {}", plain(words)).trim_end().to_owned()
    });
    std::iter::once(line).chain(mark).collect_vec()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn mistake(text: &str, start: usize) -> QuotedMistake {
        let mark = Some((start..start + 5, "woods: 3 MP".into()));
        QuotedMistake {
            quote: Some(Quote { file: "orders.txt".into(), line: 7, text: text.into(), mark }),
            rule: Some("4.2"),
            cause: "too far".into(),
            remedy: "he can reach 22.17".into(),
        }
    }

    #[test]
    fn the_mark_stands_under_its_word() {
        assert_eq!(
            render(&mistake("\u{e9}\tmove 23.17", 7)),
            "orders.txt:7: too far (rule 4.2)\n    \u{e9} move 23.17\n           \
             ^^^^^ woods: 3 MP\n    he can reach 22.17\n"
        );
    }

    #[test]
    fn a_long_line_is_shown_around_its_mark() {
        let shown = render(&mistake(&format!("{0}23.17{0}", " x".repeat(200)), 400));
        let lines: Vec<_> = shown.lines().collect();
        assert_eq!(lines[1].find("23.17"), lines[2].find("^^^^^"));
        assert!(lines[1].starts_with("    ...") && lines[1].ends_with("..."));
    }
}

//! Lays an [`Account`] out as 72-column text, Markdown or BBCode.
//!
//! Every string passes through [`plain`] and the format's escapes here, and a wrapped line is
//! indented, so that a stranger's words can neither pose as the program's nor break out.

use super::{Account, Entry, Section};
use crate::collect::CollectVec;
use crate::text::plain;

/// The columns that plain text fills.
pub const WIDTH: usize = 72;

/// Where a page will be read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// A mail or a file.
    Text,
    /// A terminal that shows colour: the same text with bold headings.
    Terminal,
    /// A chat or a newer forum.
    Markdown,
    /// An older forum.
    BbCode,
}

/// A page being written, one block after another with a blank line between.
pub struct Page {
    format: Format,
    blocks: Vec<String>,
}

/// An account by itself.
pub fn render(account: &Account, format: Format) -> String {
    let mut page = Page::new(format);
    page.account(account);
    page.finish()
}

impl Section {
    /// A section whose entries are single lines.
    pub fn listing(heading: &str, lines: impl IntoIterator<Item: Into<String>>) -> Section {
        let entry = |line| Entry { line: Into::into(line), details: Vec::new() };
        Section { heading: heading.into(), entries: lines.into_iter().map(entry).collect_vec() }
    }
}

impl Page {
    /// An empty page.
    pub fn new(format: Format) -> Page {
        Page { format, blocks: Vec::new() }
    }

    /// Adds a title, a summary and sections, each only if it says something.
    pub fn account(&mut self, account: &Account) {
        self.title(&account.title);
        self.paragraph(&account.summary);
        self.sections(&account.sections);
    }

    /// Adds a title: in plain text, its part before any ` - ` is in capitals.
    pub fn title(&mut self, title: &str) {
        let title = match (self.format, title.split_once(" - ")) {
            (Format::Markdown | Format::BbCode, _) => title.to_owned(),
            (_, Some((name, rest))) => format!("{} - {rest}", name.to_uppercase()),
            (_, None) => title.to_uppercase(),
        };
        self.push(self.emphasised(&title, "##"));
    }

    /// Adds running text.
    pub fn paragraph(&mut self, text: &str) {
        self.push(match self.format {
            Format::Text | Format::Terminal => wrap(text, "", ""),
            Format::Markdown | Format::BbCode => self.escaped(text),
        });
    }

    /// Adds lines that are never broken, for they hold a path or a key that may be copied.
    pub fn lines(&mut self, lines: &[String]) {
        let line = |line: &String| match self.format {
            Format::Text | Format::Terminal => plain(line),
            Format::Markdown | Format::BbCode => self.escaped(line),
        };
        self.push(lines.iter().map(line).collect_vec().join("\n"));
    }

    /// Adds the sections that have entries.
    pub fn sections(&mut self, sections: &[Section]) {
        for section in sections.iter().filter(|section| !section.entries.is_empty()) {
            let entries = section.entries.iter().map(|entry| self.entry(entry));
            let list = entries.collect_vec().join("\n");
            let list = match self.format {
                Format::BbCode => format!("[list]\n{list}\n[/list]"),
                _ => list,
            };
            self.headed(&section.heading, &list);
        }
    }

    /// Adds somebody's own words, marked as his on every line.
    pub fn quotation(&mut self, heading: &str, words: &str) {
        let quoted = match self.format {
            _ if plain(words).is_empty() => return,
            Format::Text | Format::Terminal => wrap(words, "  | ", "  | "),
            Format::Markdown => format!("> {}", self.escaped(words)),
            Format::BbCode => format!("[quote]{}[/quote]", self.escaped(words)),
        };
        self.headed(heading, &quoted);
    }

    /// Adds lines that must be copied exactly. They are the program's own, never a stranger's.
    pub fn code(&mut self, lines: &str) {
        let lines = lines.trim_end();
        self.push(match self.format {
            Format::Text | Format::Terminal => lines.to_owned(),
            Format::Markdown => format!("```\n{lines}\n```"),
            Format::BbCode => format!("[code]\n{lines}\n[/code]"),
        });
    }

    /// Adds a finished page of the same format.
    pub fn laid_out(&mut self, page: &str) {
        self.push(page.trim_end().to_owned());
    }

    /// The text, ending with a line feed unless it is empty.
    pub fn finish(self) -> String {
        self.blocks.iter().map(|block| format!("{block}\n")).collect_vec().join("\n")
    }

    fn push(&mut self, block: String) {
        if !block.is_empty() {
            self.blocks.push(block);
        }
    }

    fn headed(&mut self, heading: &str, body: &str) {
        let heading = match self.format {
            Format::Text | Format::Terminal => self.emphasised(&heading.to_uppercase(), ""),
            Format::Markdown | Format::BbCode => self.emphasised(heading, "###"),
        };
        self.push(format!("{heading}\n{body}").trim_start_matches('\n').to_owned());
    }

    fn emphasised(&self, text: &str, markdown_level: &str) -> String {
        match self.format {
            _ if plain(text).is_empty() => String::new(),
            Format::Text => wrap(text, "", "    "),
            Format::Terminal => format!("\x1b[1m{}\x1b[0m", wrap(text, "", "    ")),
            Format::Markdown => format!("{markdown_level} {}", self.escaped(text)),
            Format::BbCode => format!("[b]{}[/b]", self.escaped(text)),
        }
    }

    fn entry(&self, entry: &Entry) -> String {
        let item = |text: &str, indent: &str| match self.format {
            Format::Text | Format::Terminal => wrap(text, indent, "    "),
            Format::Markdown => format!("{indent}- {}", self.escaped(text)),
            Format::BbCode => format!("[*]{}", self.escaped(text)),
        };
        let mut lines = entry.details.iter().map(|detail| item(detail, "  ")).collect_vec();
        if self.format == Format::BbCode && !lines.is_empty() {
            lines = vec![format!("[list]\n{}\n[/list]", lines.join("\n"))];
        }
        lines.insert(0, item(&entry.line, ""));
        lines.join("\n")
    }

    fn escaped(&self, untrusted: &str) -> String {
        let text = plain(untrusted);
        match self.format {
            Format::Markdown => markdown(&text),
            // BBCode has no escape that every forum knows.
            _ => text.replace('[', "(").replace(']', ")"),
        }
    }
}

fn markdown(text: &str) -> String {
    // Only at the start of a line do these make a list, a quotation or a rule.
    let opening = text.find(|c: char| !c.is_ascii_digit()).unwrap_or(text.len());
    let mut escaped = String::with_capacity(text.len());
    for (at, c) in text.char_indices() {
        match c {
            '<' => escaped.push_str("&lt;"),
            // A chat would take `@everyone` as a call to everyone, escaped or not.
            '@' => escaped.push('\u{ff20}'),
            '\\' | '`' | '*' | '_' | '[' | ']' | '#' | '|' | '~' | '&' | '$' | '^' => {
                escaped.extend(['\\', c]);
            }
            '-' | '+' | '=' | '>' if at == 0 => escaped.extend(['\\', c]),
            '.' | ')' if at == opening => escaped.extend(['\\', c]),
            _ => escaped.push(c),
        }
    }
    escaped
}

/// Untrusted text made [`plain`] and broken into lines of at most [`WIDTH`] characters.
pub fn wrap(untrusted: &str, first_indent: &str, indent: &str) -> String {
    let room = WIDTH.saturating_sub(first_indent.len().max(indent.len())).max(1);
    let letters = plain(untrusted).chars().collect_vec();
    let mut pieces = letters.split(|c| *c == ' ').flat_map(|word| word.chunks(room));
    let Some(first) = pieces.next() else { return String::new() };
    let mut wrapped: String = first_indent.chars().chain(first.iter().copied()).collect();
    let mut column = first_indent.len() + first.len();
    for piece in pieces {
        if column + 1 + piece.len() > WIDTH {
            wrapped.push('\n');
            wrapped.push_str(indent);
            column = indent.len();
        } else {
            wrapped.push(' ');
            column += 1;
        }
        wrapped.extend(piece);
        column += piece.len();
    }
    wrapped
}

/// Text as comment lines of a file of orders, indented by so many steps.
pub fn comment(depth: usize, untrusted: &str) -> String {
    let indent = format!("# {}", "  ".repeat(depth));
    format!("{}\n", wrap(untrusted, &indent, &format!("{indent}    ")).trim_end())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn account(words: &str) -> Account {
        let entries = vec![Entry { line: words.into(), details: vec![words.into()] }];
        let sections = vec![Section { heading: "Union fire".into(), entries }, Section::default()];
        Account { title: "Hill 1 - 11:30, Union turn".into(), summary: "Quiet.".into(), sections }
    }

    #[test]
    fn each_format_has_its_shape() {
        let page = |format| render(&account("a on b"), format);
        assert_eq!(
            page(Format::Text),
            "HILL 1 - 11:30, Union turn\n\nQuiet.\n\nUNION FIRE\na on b\n  a on b\n"
        );
        assert_eq!(
            page(Format::Markdown),
            "## Hill 1 - 11:30, Union turn\n\nQuiet.\n\n### Union fire\n- a on b\n  - a on b\n"
        );
        assert_eq!(
            page(Format::BbCode),
            "[b]Hill 1 - 11:30, Union turn[/b]\n\nQuiet.\n\n[b]Union fire[/b]\n\
             [list]\n[*]a on b\n[list]\n[*]a on b\n[/list]\n[/list]\n"
        );
    }

    #[test]
    fn long_lines_fill_the_width_and_hang() {
        let (word, long) = ("x".repeat(35), "y".repeat(70));
        assert_eq!(
            wrap(&format!("{word} {word}z a {long}"), "", "    "),
            format!("{word} {word}z\n    a\n    {}\n    yy", "y".repeat(68))
        );
    }

    #[test]
    fn a_strangers_markup_is_only_text() {
        let hostile = "1. ```\n# [/code][url=x]*a*[/url] <b> @all";
        assert!(render(&account(hostile), Format::Markdown).contains(
            "\n- 1\\. \\`\\`\\` \\# \\[/code\\]\\[url=x\\]\\*a\\*\\[/url\\] &lt;b> \u{ff20}all\n"
        ));
        assert!(render(&account(hostile), Format::BbCode).contains("(/code)(url=x)*a*(/url)"));
    }
}

//! Text on its way in from editors, and on its way out from strangers.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, UTF_16LE};

use crate::collect::CollectVec;

/// Why a file holds no text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum NotText {
    /// A format that is known by its first bytes.
    #[error("this is {0}, not plain text; save it as plain text (.txt) and try again")]
    Format(&'static str),
    /// Anything else with bytes that its encoding does not have.
    #[error(
        "this file is binary, or is not in one encoding throughout; check that it is the file you \
         meant, and save it as UTF-8. Windows PowerShell's `>>` spoils a draft by adding UTF-16 to \
         it: write it again, in an editor or with Add-Content -Encoding UTF8 orders.txt 'YOUR ORDER'"
    )]
    Garbled,
}

const FORMATS: [(&[u8], &str); 9] = [
    (b"PK\x03\x04", "a Word, Pages or OpenDocument file or a zip archive"),
    (b"\xd0\xcf\x11\xe0", "a Word document or an Outlook .msg file"),
    (b"{\\rtf", "a rich text (RTF) file"),
    (b"%PDF-", "a PDF file"),
    (b"bplist0", "a Safari web archive"),
    (b"\x1f\x8b", "a gzip archive"),
    (b"\x89PNG", "a PNG picture"),
    (b"\xff\xd8\xff", "a JPEG picture"),
    (b"GIF8", "a GIF picture"),
];

/// What a file is, if it opens as a well-known format that is not text.
pub fn other_format(bytes: &[u8]) -> Option<NotText> {
    let known = FORMATS.iter().find(|(magic, _)| bytes.starts_with(magic));
    known.map(|(_, name)| NotText::Format(name))
}

/// The text of a file however an editor saved it, with line feeds for line ends.
pub fn decode(bytes: &[u8]) -> Result<String, NotText> {
    other_format(bytes).map_or(Ok(()), Err)?;
    // Old Windows tools end a file with Ctrl-Z.
    let bytes = bytes.strip_suffix(b"\x1a").unwrap_or(bytes);
    // The program's own files need none of what follows, and are the large ones.
    if let Some(text) = as_it_stands(bytes) {
        return Ok(text.to_owned());
    }
    let (text, encoding, is_malformed) = encoding_of(bytes).decode(bytes);
    // A narrow line that was added to UTF-16 would pass for Chinese.
    if is_malformed || text.contains('\0') || (encoding == UTF_16LE && bytes.ends_with(b"\n")) {
        return Err(NotText::Garbled);
    }
    // Joined files keep their byte-order marks.
    let text = text.replace('\u{feff}', "");
    Ok(text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n"))
}

/// The text, if it is UTF-8 with no zero, carriage return or byte-order mark.
fn as_it_stands(bytes: &[u8]) -> Option<&str> {
    let text = str::from_utf8(bytes).ok()?;
    (!['\0', '\r', '\u{feff}'].into_iter().any(|odd| text.contains(odd))).then_some(text)
}

/// What a file is in, unless it opens with a byte-order mark.
fn encoding_of(bytes: &[u8]) -> &'static Encoding {
    // The detector would say the same, but takes far longer over a state file.
    if str::from_utf8(bytes).is_ok() {
        return UTF_8;
    }
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    detector.guess(None, Utf8Detection::Allow)
}

/// The lines of something typed. Word processors, chats and web pages end one in several ways.
pub fn lines(typed: &str) -> impl Iterator<Item = &str> {
    const ENDS: [char; 6] = ['\r', '\x0b', '\x0c', '\u{85}', '\u{2028}', '\u{2029}'];
    typed.lines().flat_map(|line| line.split(ENDS))
}

/// A file of settings as it was before somebody copied it from a web page or a chat, which add
/// no-break spaces and a code fence. Its lines keep their numbers.
pub fn as_before_pasting(text: &str) -> String {
    let unfenced = |line| if str::starts_with(line, "```") { "\n" } else { line };
    text.split_inclusive('\n').map(unfenced).collect::<String>().replace('\u{a0}', " ")
}

/// The ASCII in any kind of file, with spaces for all else.
pub(crate) fn ascii(bytes: &[u8]) -> String {
    let narrow = |c: char| if c.is_ascii() { c } else { ' ' };
    match Encoding::for_bom(bytes).and_then(|_| decode(bytes).ok()) {
        Some(text) => text.chars().map(narrow).collect(),
        // Without its zeros, any UTF-16 among other bytes reads as well as the rest.
        None => {
            bytes.iter().filter(|byte| **byte != 0).map(|byte| narrow((*byte).into())).collect()
        }
    }
}

/// Whether a character shows nothing, though it may reorder or hide the text around it.
pub fn is_invisible(c: char) -> bool {
    (c.is_control() && !c.is_whitespace())
        || matches!(c,
            '\u{ad}' | '\u{34f}' | '\u{61c}' | '\u{115f}' | '\u{1160}' | '\u{180e}'
            | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{206f}'
            | '\u{3164}' | '\u{feff}' | '\u{ffa0}' | '\u{fff9}'..='\u{fffb}' | '\u{fffe}'
            | '\u{ffff}' | '\u{e0000}'..='\u{e007f}')
}

/// Untrusted text as one harmless line: single spaces, nothing that steers a terminal or the
/// direction of writing, and no armor marker.
pub fn plain(untrusted: &str) -> String {
    let tidy = untrusted
        .split(' ')
        .all(|word| !word.is_empty() && word.bytes().all(|b| b.is_ascii_graphic()));
    if tidy && !has_marker_word(untrusted) {
        return untrusted.to_owned();
    }
    let visible: String = untrusted.chars().filter(|c| !is_invisible(*c)).collect();
    visible.split_whitespace().collect_vec().join(" ").replace("ADJUTANT", "Adjutant")
}

/// Each line made [`plain`], with that between them.
pub fn plain_lines(untrusted: &str, between: &str) -> String {
    untrusted.lines().map(plain).collect_vec().join(between)
}

/// The number, from 1, of the line that holds that byte.
pub fn line_at(text: &str, offset: usize) -> usize {
    text.bytes().take(offset).filter(|byte| *byte == b'\n').count() + 1
}

/// Whether text holds the word that both armor markers have, in capitals.
pub fn has_marker_word(text: &str) -> bool {
    // Looking for its rarest letter first spares nearly every search.
    text.as_bytes().contains(&b'J') && text.contains("ADJUTANT")
}

/// Untrusted text made [`plain`], and cut to a length that a message can quote.
pub fn excerpt(untrusted: &str) -> String {
    const MOST_CHARS: usize = 300;
    let mut line = plain(untrusted);
    if let Some((cut, _)) = line.char_indices().nth(MOST_CHARS) {
        line.replace_range(cut.., "...");
    }
    line
}

/// Untrusted text made [`plain`], then escaped for an element or attribute of SVG or HTML.
pub fn xml(untrusted: &str) -> String {
    let mut escaped = String::with_capacity(untrusted.len());
    for c in plain(untrusted).chars() {
        match c {
            '&' => escaped.push_str("&amp;"),
            '<' => escaped.push_str("&lt;"),
            '>' => escaped.push_str("&gt;"),
            '"' => escaped.push_str("&quot;"),
            '\'' => escaped.push_str("&#39;"),
            _ => escaped.push(c),
        }
    }
    escaped
}

#[cfg(test)]
mod tests {
    use super::*;

    const CLEAN: &str = "Slack move 24.15 # caf\u{e9} \u{201c}go\u{201d}\nend\n";

    #[test]
    fn every_way_of_saving_reads_the_same() {
        let windows = CLEAN.replace('\n', "\r\n");
        let marked = format!("\u{feff}{windows}");
        let wide = |text: &str, unit: fn(u16) -> [u8; 2]| -> Vec<u8> {
            text.encode_utf16().flat_map(unit).collect()
        };
        let saved = [
            CLEAN.into(),
            CLEAN.replace('\n', "\r").into(),
            format!("{windows}\x1a").into(),
            marked.clone().into(),
            wide(&marked, u16::to_le_bytes),
            wide(&marked, u16::to_be_bytes),
            b"Slack move 24.15 # caf\xe9 \x93go\x94\r\nend\r\n".to_vec(),
        ];
        for bytes in saved {
            assert_eq!(decode(&bytes).as_deref(), Ok(CLEAN), "{bytes:?}");
        }
    }

    #[test]
    fn one_encoding_added_to_another_is_refused() {
        let wide = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
        for draft in
            ["# a\n", "# ab\r\n", "\u{feff}# caf\u{e9}\n", "d6 no line end", &CLEAN.repeat(200)]
        {
            for added in ["d6 a\r\n", "\u{feff}d6 a\r\n", &CLEAN.repeat(200)] {
                assert_eq!(decode(&[draft.into(), wide(added)].concat()), Err(NotText::Garbled));
            }
        }
        let narrow_added = [wide("\u{feff}d6 a\r\n"), b"d6 b\r\n".into()].concat();
        assert_eq!(decode(&narrow_added), Err(NotText::Garbled));
        let chinese = "\u{6226}\u{4e89}\u{6226}\u{4e89} d6 for the weather\n";
        assert_eq!(decode(&wide(&format!("\u{feff}{chinese}"))).as_deref(), Ok(chinese));
    }

    #[test]
    fn other_formats_are_named() {
        let cause = |bytes: &[u8]| decode(bytes).unwrap_err().to_string();
        assert!(cause(b"{\\rtf1\\ansi Slack move}").contains("rich text"));
        assert!(cause(b"PK\x03\x04\x14\0").contains("Word"));
        assert!(cause(b"\x7fELF\x02\x01\x01\0\0\0\0\x03").contains("binary"));
    }

    #[test]
    fn untrusted_text_becomes_one_harmless_line() {
        assert_eq!(plain(" a\r\nb\u{2028}c\u{85}d\t\u{a0} e "), "a b c d e");
        assert_eq!(plain("\x1b[2J\u{9b}x\x07\u{202e}y\x08"), "[2Jxy");
        assert_eq!(plain("--END ADJU\u{200b}TANT MAIL--"), "--END Adjutant MAIL--");
        assert_eq!(xml("</a>&\"'\0"), "&lt;/a&gt;&amp;&quot;&#39;");
    }
}

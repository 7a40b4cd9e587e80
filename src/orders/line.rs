//! Typed files as lines of words that remember where they stand, whatever the rules.

use std::ops::Range;

use super::{OrderFile, Quote, QuotedMistake};
use crate::arrange::Arrange;
use crate::collect::CollectVec;
use crate::limits;
use crate::rules::Mistake;
use crate::text::{excerpt, is_invisible, plain};

/// Characters of a line, counted from 0.
pub type Span = Range<usize>;

const DOUBLE_QUOTES: [char; 6] = ['"', '\u{201c}', '\u{201d}', '\u{201e}', '\u{ab}', '\u{bb}'];
const SINGLE_QUOTES: [char; 4] = ['\'', '\u{2018}', '\u{2019}', '`'];

/// A word, one of the signs `+` and `@`, or a passage in quotes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Token {
    /// As typed, but with plain dashes and apostrophes.
    pub text: String,
    /// Whether it stood in quotes.
    pub quoted: bool,
    /// Whether a comma or a semicolon comes before it.
    pub after_comma: bool,
    /// Where it stands.
    pub span: Span,
}

/// A line that holds more than a comment.
#[derive(Clone, Debug)]
pub struct Line<'a> {
    /// Which of the files it is in.
    pub commander: usize,
    /// That file's name.
    pub file: &'a str,
    /// Its number there, from 1.
    pub number: usize,
    /// As typed.
    pub text: &'a str,
    /// Its words. Commas and the like only part them.
    pub tokens: Vec<Token>,
    /// Words of the strict grammar, each with where it was typed in another way.
    pub spellings: Vec<(String, Span)>,
}

/// The lines of every commander's file in turn, and a mistake for each that cannot be split into
/// words.
pub fn read(files: &[OrderFile]) -> (Vec<Line<'_>>, Vec<QuotedMistake>) {
    let (mut lines, mut mistakes) = (Vec::new(), Vec::new());
    for (commander, OrderFile { name: file, text }) in files.iter().enumerate() {
        for (number, text) in (1..).zip(crate::text::lines(text)) {
            let line =
                Line { commander, file, number, text, tokens: Vec::new(), spellings: Vec::new() };
            match split(&line) {
                Ok(tokens) if tokens.is_empty() => {}
                _ if lines.len() + mistakes.len() >= limits::ORDER_LINES => {
                    let remedy = format!("a turn may have {} lines", limits::ORDER_LINES);
                    return (
                        Vec::new(),
                        vec![*line.mistake_at(0..1, "there are too many orders", remedy)],
                    );
                }
                Ok(tokens) => lines.push(Line { tokens, ..line }),
                Err(mistake) => mistakes.push(*mistake),
            }
        }
    }
    (lines, mistakes)
}

/// The statements that `parse` finds in each line, with their lines. A line that cannot be read
/// joins the mistakes.
pub fn statements<'l, 'a, S>(
    lines: &'l mut [Line<'a>],
    mistakes: &mut Vec<QuotedMistake>,
    mut parse: impl FnMut(&mut Line<'a>) -> Result<Vec<S>, Box<QuotedMistake>>,
) -> Vec<(&'l Line<'a>, S)> {
    let mut statements = Vec::new();
    for line in lines {
        let (read, line) = (parse(line), &*line);
        match read {
            Ok(read) => statements.extend(read.into_iter().map(|statement| (line, statement))),
            Err(mistake) => mistakes.push(*mistake),
        }
    }
    statements
}

fn split(line: &Line<'_>) -> Result<Vec<Token>, Box<QuotedMistake>> {
    let chars = line.text.chars().collect_vec();
    let parts = |at: usize| match chars[at] {
        // The colon of a time belongs to its word.
        ':' => {
            let digit = |at: usize| chars.get(at).is_some_and(char::is_ascii_digit);
            !(digit(at.wrapping_sub(1)) && digit(at + 1) && digit(at + 2))
        }
        c => c.is_whitespace() || ",;()[]>!\u{2192}\u{2022}".contains(c),
    };
    let ends_word =
        |at: usize| parts(at) || "#+&@".contains(chars[at]) || DOUBLE_QUOTES.contains(&chars[at]);
    let (mut tokens, mut at) = (Vec::<Token>::new(), 0);
    while let Some(&first) = chars.get(at).filter(|c| **c != '#') {
        let (start, rest) = (at, at + 1..chars.len());
        at += 1;
        if parts(start) || is_invisible(first) {
            continue;
        }

        let quoted = DOUBLE_QUOTES.contains(&first) || SINGLE_QUOTES.contains(&first);
        let text = if quoted {
            let close = match DOUBLE_QUOTES.contains(&first) {
                true => rest.into_iter().find(|at| DOUBLE_QUOTES.contains(&chars[*at])),
                false => rest.into_iter().rfind(|at| SINGLE_QUOTES.contains(&chars[*at])),
            };
            let unclosed = || {
                line.mistake_at(
                    start..start + 1,
                    "this quote is not closed",
                    "close it on this line",
                )
            };
            at = close.ok_or_else(unclosed)? + 1;
            plain(&chars[start + 1..at - 1].iter().collect::<String>())
        } else if "+&@".contains(first) {
            first.to_string().replace('&', "+")
        } else {
            at = rest.into_iter().find(|at| ends_word(*at)).unwrap_or(chars.len());
            tidy(&chars[start..at])
        };
        if at > limits::ORDER_LINE_BYTES {
            let remedy = format!("keep it to {} characters", limits::ORDER_LINE_BYTES);
            return Err(line.mistake_at(start..start + 1, "the line is too long", remedy));
        }
        if quoted || !text.is_empty() {
            let gap = &chars[tokens.last().map_or(0, |last| last.span.end)..start];
            let after_comma = gap.contains(&',') || gap.contains(&';');
            tokens.push(Token { text, quoted, after_comma, span: start..at });
        }
    }
    Ok(tokens)
}

/// A word without what a word processor does to it, or the full stop or dash after it.
fn tidy(word: &[char]) -> String {
    let plain = word.iter().filter(|c| !is_invisible(**c)).map(|c| match *c {
        '\u{2010}'..='\u{2015}' | '\u{2212}' => '-',
        c if SINGLE_QUOTES.contains(&c) => '\'',
        c => c,
    });
    plain.collect::<String>().trim_end_matches(['.', '-']).to_owned()
}

impl Line<'_> {
    /// Such as `orders.txt:7`.
    pub fn place(&self) -> String {
        format!("{}:{}", self.file, self.number)
    }

    fn quote(&self, mark: Option<(Span, String)>) -> Option<Quote> {
        Some(Quote { file: self.file.into(), line: self.number, text: self.text.into(), mark })
    }

    /// The mistake that those characters cannot be read.
    pub fn mistake_at(
        &self,
        span: Span,
        cause: impl Into<String>,
        remedy: impl Into<String>,
    ) -> Box<QuotedMistake> {
        let quote = self.quote(Some((span, String::new())));
        Box::new(QuotedMistake { quote, rule: None, cause: cause.into(), remedy: remedy.into() })
    }

    /// A mistake in a strict order that this line gave, shown in what was typed.
    pub fn blame(&self, mistake: Mistake) -> QuotedMistake {
        let mark = mistake.mark.and_then(|(word, note)| {
            let spelt = self.spellings.iter().rev().map(|(word, span)| (word, span));
            let mut all = spelt.chain(self.tokens.iter().map(|token| (&token.text, &token.span)));
            Some((all.find(|(typed, _)| **typed == word)?.1.clone(), note))
        });
        let Mistake { rule, cause, remedy, .. } = mistake;
        QuotedMistake { quote: self.quote(mark), rule: Some(rule), cause, remedy }
    }
}

/// A mistake that belongs to no typed line, and so quotes none.
pub fn omission(Mistake { rule, cause, remedy, .. }: Mistake) -> QuotedMistake {
    QuotedMistake { quote: None, rule: Some(rule), cause, remedy }
}

/// Puts mistakes in the order of their files and lines, each once.
pub fn arrange(mistakes: &mut Vec<QuotedMistake>, files: &[OrderFile]) {
    let place = |mistake: &QuotedMistake| match &mistake.quote {
        Some(quote) => (files.iter().position(|file| file.name == quote.file), quote.line),
        None => (Some(files.len()), 0),
    };
    mistakes.arrange_by(place);
    mistakes.dedup();
}

/// A line being read from left to right.
#[derive(Clone)]
pub struct Cursor<'l> {
    line: &'l Line<'l>,
    at: usize,
    /// What [`Line::spellings`] is to hold.
    pub spellings: Vec<(String, Span)>,
}

impl<'l> Cursor<'l> {
    /// At a line's first word.
    pub fn new(line: &'l Line<'l>) -> Self {
        Cursor { line, at: 0, spellings: Vec::new() }
    }

    /// The mistake that those characters of the line cannot be read.
    pub fn mistake_at(
        &self,
        span: Span,
        cause: impl Into<String>,
        remedy: impl Into<String>,
    ) -> Box<QuotedMistake> {
        self.line.mistake_at(span, cause, remedy)
    }

    /// What is left.
    pub fn rest(&self) -> &'l [Token] {
        &self.line.tokens[self.at..]
    }

    /// The next word, unless it is in quotes.
    pub fn peek(&self) -> Option<&'l str> {
        self.rest().first().filter(|token| !token.quoted).map(|token| token.text.as_str())
    }

    /// Passes so many tokens, and says where they stand.
    pub fn take(&mut self, count: usize) -> Span {
        let span = self.span(count);
        self.at = (self.at + count).min(self.line.tokens.len());
        span
    }

    /// Where the next so many tokens stand; at the end of the line, just after it.
    pub fn span(&self, count: usize) -> Span {
        let rest = self.rest();
        match (rest.first(), rest.iter().take(count).next_back()) {
            (Some(first), Some(last)) => first.span.start..last.span.end,
            _ => self.line.tokens.last().map_or(0..1, |last| last.span.end + 1..last.span.end + 2),
        }
    }

    /// The token last passed.
    pub fn last(&self) -> Option<&'l Token> {
        self.line.tokens[..self.at].last()
    }

    /// Where it stands.
    pub fn last_span(&self) -> Span {
        self.last().map_or(0..1, |token| token.span.clone())
    }

    /// Notes that the token last passed is this word of the strict grammar.
    pub fn spelt(&mut self, strict: impl ToString) {
        self.spellings.push((strict.to_string(), self.last_span()));
    }

    /// How many tokens spell that phrase next, in any case, with dashes or spaces or neither.
    pub fn sees(&self, phrase: &str) -> Option<usize> {
        let mut wanted = phrase.chars().filter(|c| !" -".contains(*c)).peekable();
        for (count, token) in (1..).zip(self.rest()) {
            let mut letters = token.text.chars().filter(|c| *c != '-');
            if token.quoted || !letters.all(|c| wanted.next() == Some(c.to_ascii_lowercase())) {
                return None;
            }
            if wanted.peek().is_none() {
                return Some(count);
            }
        }
        None
    }

    /// Passes the first of these phrases that comes next, if any does.
    pub fn skip(&mut self, phrases: &[&str]) -> bool {
        phrases.iter().find_map(|phrase| self.sees(phrase)).map(|count| self.take(count)).is_some()
    }

    /// Passes a passage in quotes, if one comes next.
    pub fn passage(&mut self) -> Option<String> {
        let text = self.rest().first().filter(|token| token.quoted)?.text.clone();
        self.take(1);
        Some(text)
    }

    /// Passes a whole number.
    pub fn number<N: std::str::FromStr>(&mut self, example: &str) -> Result<N, Box<QuotedMistake>> {
        let number = self.peek().and_then(|word| word.parse().ok());
        let number = number.ok_or_else(|| self.wants("a number", format!("as in `{example}`")))?;
        self.take(1);
        Ok(number)
    }

    /// The mistake of having something else next than what is `wanted`.
    pub fn wants(&self, wanted: &str, remedy: impl Into<String>) -> Box<QuotedMistake> {
        let cause = match self.rest().first() {
            Some(token) => format!("`{}` stands where {wanted} should be", excerpt(&token.text)),
            None => format!("the line ends where {wanted} should be"),
        };
        self.mistake_at(self.span(1), cause, remedy)
    }

    /// Checks that nothing is left.
    pub fn end(&self, remedy: &str) -> Result<(), Box<QuotedMistake>> {
        self.rest().first().map_or(Ok(()), |token| {
            let cause = format!("`{}` does not belong here", excerpt(&token.text));
            Err(self.mistake_at(token.span.clone(), cause, remedy))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn line(text: &str) -> Line<'_> {
        let (tokens, spellings) = Default::default();
        let line = Line { commander: 0, file: "orders.txt", number: 1, text, tokens, spellings };
        Line { tokens: split(&line).unwrap_or_default(), ..line }
    }

    fn words(text: &str) -> Vec<String> {
        line(text).tokens.into_iter().map(|token| token.text).collect()
    }

    #[test]
    fn punctuation_only_parts_words() {
        assert_eq!(
            words("if taken 24.16: A+B@18.16, at 14:00 -> 2\u{2013}12. # no"),
            ["if", "taken", "24.16", "A", "+", "B", "@", "18.16", "at", "14:00", "2-12"]
        );
    }

    #[test]
    fn any_quotes_hold_a_passage_whole() {
        for text in ["x \"don't, #1\"", "x \u{201c}don't, #1\u{201d}", "x 'don't, #1'"] {
            assert_eq!(words(text), ["x", "don't, #1"]);
        }
        let quote = split(&line("go \"on")).unwrap_err().quote.unwrap();
        assert_eq!(quote.mark.unwrap().0, 3..4);
    }

    #[test]
    fn a_phrase_is_seen_however_it_is_joined() {
        let sees = |text| Cursor::new(&line(text)).sees("hold fire");
        assert_eq!([sees("Hold Fire now"), sees("HOLD-FIRE")], [Some(2), Some(1)]);
        assert_eq!([sees("hold"), sees("hold fires"), sees("\"hold fire\"")], [None; 3]);
    }
}

//! A roll request as people type it: its wrapper, its repeat, its dice and its purpose.

use super::cursor::{Cursor, Read, either, fold, numeral};
use super::notation::Notation;
use super::purpose;
use crate::collect::CollectVec;
use crate::rule_sets::dice::rules::{Formula, Request, Rolls, Wanted, check_label};
use crate::rules::refuse;
use crate::text::excerpt;

/// The most sets that Dice Maiden's `6 4d6` stands for. A larger number may be a hex.
const MOST_SETS: u32 = 20;

/// Dice that follow one of these may be a hex, or only a part of what is rolled.
const LEADS_ON: &str = "of|and|or|by|than|then|on|at|in|to|from|into|onto|against|upon|near|\
                        via|through|toward|towards|hex|vs|versus|extra|another|additional|\
                        sealed|private|hidden|blind|gm";

/// Reads a request, wherever its dice stand.
pub fn read(rules: &Rolls, typed: &str) -> Read<Request> {
    let mut request = find(rules, typed)?;
    // What is signed must read the same if it is typed again.
    let same = |again: Request| again == request;
    let is_doubtful = request.purpose.starts_with(|c: char| c.is_ascii_punctuation())
        || !find(rules, &request.to_string()).is_ok_and(same);
    request.has_colon |= is_doubtful && !request.purpose.is_empty();
    Ok(request)
}

/// Whether a text is a roll and no more.
pub fn is_roll(typed: &str) -> bool {
    let mut notation = Notation::new(Cursor(typed));
    matches!(notation.formula(), Ok(Some(_))) && notation.at.0.is_empty()
}

/// Whether a line has its dice after a colon.
pub fn has_purpose_first(typed: &str) -> bool {
    !matches!(purpose_first(typed), Ok(None))
}

fn find(rules: &Rolls, typed: &str) -> Read<Request> {
    let typed = without_command(typed)?;
    let typed = typed.as_str();
    let found = [dice_first, dice_wrapped, purpose_first]
        .into_iter()
        .find_map(|read| read(typed).transpose());
    found.unwrap_or_else(|| bundle(rules, typed))
}

fn dice_wrapped(typed: &str) -> Read<Option<Request>> {
    let Some((inside, before, after)) = wrapped(typed) else { return Ok(None) };
    dice_first(inside)?.map(|request| with_words(request, &before, &after)).transpose()
}

/// A line without the command that a chat or a forum would need.
fn without_command(typed: &str) -> Read<String> {
    let mut at = Cursor(typed);
    let is_secret =
        at.sees(|c| c.has("/gmroll|/gr|/sr|/secretroll|/blindroll|/selfroll|/w|/roll p|/r p"));
    if is_secret {
        let cause = "a chat would hide this roll, and a plain request shows it to all";
        return Err(either(cause, &[("secret 2d6 PURPOSE".into(), "to hide the result")]));
    }
    let is_repeated = at.has("!rr|!multiroll");
    let command = at.attempt(|c| {
        let is_marked = c.mark(&["/", "!", ".", "$", "?"]).is_some();
        c.word(if is_marked { "roll|r|dice" } else { "roll|rolling|rolls" })?;
        c.has("dice");
        c.eat(":");
        // `Roll for morale: 2d6` is a purpose.
        (is_marked
            || !has_purpose_first(typed)
            || dice_first(c.0.trim()).is_ok_and(|it| it.is_some()))
        .then_some(())
    });
    if command.is_some() {
        at.attempt(|c| c.word("a").filter(|_| c.sees(|c| c.eat(" d"))));
    }
    at.spaces();
    let times = is_repeated.then(|| at.whole()).flatten().map(|times| format!("{times}x"));
    Ok(times.unwrap_or_default() + at.0)
}

/// What `[[…]]`, `[roll]…[/roll]` or backquotes hold, and the words before and after.
fn wrapped(typed: &str) -> Option<(&str, String, String)> {
    let lower = typed.to_ascii_lowercase();
    let pairs = [("[[", "]]"), ("[roll", "[/roll"), ("[dice", "[/dice"), ("`", "`")];
    pairs.into_iter().find_map(|(open, close)| {
        let start = lower.find(open)?;
        let mut inner = start + open.len();
        let is_tag = close.starts_with("[/");
        // `[roll=Morale]` names the roll, and `[roll0]` only numbers it.
        let tag = if is_tag { typed[inner..].split_once(']')?.0 } else { "" };
        inner += tag.len() + usize::from(is_tag);
        let end = inner + lower[inner..].find(close)?;
        let rest = &typed[end + close.len()..];
        let rest = if is_tag { rest.split_once(']')?.1 } else { rest };
        let name = tag.strip_prefix('=').unwrap_or_default().trim_matches('"');
        let inside = typed[inner..end].trim();
        // Some forums put the dice in the tag, and the purpose inside.
        let (inside, name) = if is_roll(name) { (name, inside) } else { (inside, name) };
        Some((inside, format!("{} {name}", &typed[..start]), rest.to_owned()))
    })
}

/// A request with more words for its purpose, of which the first stood before it.
fn with_words(mut request: Request, before: &str, after: &str) -> Read<Request> {
    let before = before.trim().trim_end_matches([':', ',', ' ', '=']);
    let before = before.strip_suffix(|c| fold(c) == '-').unwrap_or(before).trim_end();
    purpose::check(before, &request, false)?;
    let (has_colon, after) = set_off(Cursor(after));
    if !has_colon {
        purpose::check(after, &request, true)?;
    }
    let words = [before, &request.purpose, after].into_iter().filter(|words| !words.is_empty());
    request.purpose = words.collect_vec().join(" ");
    Ok(request)
}

/// `Morale of the 20th Maine: 2d6`
fn purpose_first(typed: &str) -> Read<Option<Request>> {
    for (colon, _) in typed.match_indices(':') {
        let (before, after) = (&typed[..colon], &typed[colon + 1..]);
        // In `3:1 d6` the colon is of the odds.
        let is_odds = before.ends_with(|c: char| c.is_ascii_digit()) && !after.starts_with(' ');
        let mut after = Cursor(after);
        after.has("/roll|/r|!roll|!r|roll");
        if let Some(request) = if is_odds { None } else { dice_first(after.0.trim())? } {
            return with_words(request, before, "").map(Some);
        }
    }
    Ok(None)
}

/// `Rally of the 5th Ohio 2d6+1`. Words may follow the dice only where those are plainly marked, as
/// in `Rally (2d6) at the church` and `I roll 2d6 to rally`: else the first word may be a slip for
/// `secret`.
fn dice_last(typed: &str) -> Read<Option<Request>> {
    let opens_with_dice = |(_, rest): &(&str, &str)| {
        let rest = rest.strip_prefix('(').unwrap_or(rest);
        !rest.starts_with('D') && Cursor(rest).sees(purpose::dice)
    };
    let mut splits = typed.match_indices(' ').map(|(at, _)| (&typed[..at], &typed[at + 1..]));
    let found = splits.find(opens_with_dice).filter(|(before, _)| !before.contains(": "));
    let Some((before, rest)) = found else { return Ok(None) };
    let words = before.trim_end_matches(|c| " ,-=".contains(fold(c)));
    let (others, last) = words.rsplit_once(' ').unwrap_or(("", words));
    let is_hex = |number| {
        number > MOST_SETS && before == words && rest.starts_with(|c: char| c.is_ascii_digit())
    };
    let may_count = numeral(&last.to_lowercase()).is_some_and(|number| !is_hex(number));
    let is_word = last.ends_with(|c: char| c.is_alphanumeric() || ").!".contains(c));
    // A lone letter is some roller's switch, and in `move c5 d6` both are hexes.
    let mut name = Cursor(last);
    let is_letter = name.run(char::is_alphabetic).len() == 1
        && (name.0.is_empty() || (name.digits().is_some() && rest.starts_with('d')));
    if may_count || !is_word || is_letter || Cursor(last).has(LEADS_ON) {
        return Ok(None);
    }
    let bracketed = rest.strip_prefix('(').and_then(|rest| rest.split_once(')'));
    let (roll, after) = bracketed.filter(|(roll, _)| is_roll(roll)).unwrap_or((rest, ""));
    let is_verb = Cursor(last).has("roll|rolls|rolling");
    let Some(request) = dice_first(roll)?.filter(|it| is_verb || it.purpose.is_empty()) else {
        return Ok(None);
    };
    purpose::check(words, &request, true)?;
    purpose::check(last, &request, true)?;
    let is_speaker = is_verb && ["I", "I'll", "We", "i", "we"].contains(&others);
    let words = if Cursor(last).has("with|using") { others } else { words };
    with_words(request, if is_speaker { "" } else { words }, after).map(Some)
}

fn bundle(rules: &Rolls, typed: &str) -> Read<Request> {
    let mut at = Cursor(typed);
    let times = at.attempt(repeat).unwrap_or(1);
    at.spaces();
    let wanted = Wanted::Bundle(at.run(|c| !" :,".contains(c)).to_lowercase());
    let mut request = Request { times, wanted, has_colon: false, purpose: String::new() };
    if let Err(why) = rules.parts(&request.wanted) {
        let remedy =
            format!("{}, or the other way round with a colon: `Morale: 2d6`", rules.remedy());
        return dice_last(typed)?.ok_or_else(|| refuse("1", why, remedy));
    }
    match finish(&mut request, at) {
        Ok(()) => Ok(request),
        // In `Fire at K4 2d6` the bundle's name is only a word.
        Err(doubt) => dice_last(typed).ok().flatten().ok_or(doubt),
    }
}

/// `4x`, `4 ×`, `3#` or `3 rolls of`
fn repeat(at: &mut Cursor<'_>) -> Option<u32> {
    let times = at.digits()?;
    at.mark(&["x", "\u{d7}", "#"]).or_else(|| at.word("rolls of|sets of")).map(|_| times)
}

/// Dice Maiden's `6 4d6`.
fn sets(at: &mut Cursor<'_>) -> Option<u32> {
    let times = at.digits().filter(|times| at.spaces() && (2..=MOST_SETS).contains(times))?;
    at.sees(|c| c.digits().is_some() && c.eat("d") && !c.next_is(|c| c == ' ')).then_some(times)
}

/// `twice`, or `three times`
fn repeat_after(at: &mut Cursor<'_>) -> Option<u32> {
    let is_bracketed = at.mark(&[",", "("]) == Some("(");
    at.has("rolled");
    let times = match at.word("twice|thrice") {
        Some(word) => 2 + u32::from(word == "thrice"),
        None => at.number().filter(|_| at.has("times"))?,
    };
    (!is_bracketed || at.mark(&[")"]).is_some()).then_some(times)
}

fn dice_first(typed: &str) -> Read<Option<Request>> {
    let mut at = Cursor(typed);
    let times = at.attempt(repeat).or_else(|| at.attempt(sets));
    at.spaces();
    let doubted = at;
    let mut notation = Notation::new(at);
    let Some(first) = notation.formula()? else { return Ok(None) };
    refuse_leading_number(doubted, &first)?;
    let (formulas, labels) = more_rolls(&mut notation, first)?;
    let mut at = notation.at;
    notation.notes.extend(at.attempt(|c| (c.eat("\" ") || c.eat("'' ")).then_some("inches")));
    let is_parted = at.0.len() < notation.at.0.len();
    let times = times.or_else(|| at.attempt(repeat_after));
    if times.is_some() && formulas.len() > 1 {
        let cause = "the repeat could be of all these rolls, or of one";
        return Err(refuse("1", cause, "give each roll its own request"));
    }
    let (times, wanted) = (times.unwrap_or(1), Wanted::Dice(formulas));
    let mut request = Request { times, wanted, has_colon: false, purpose: String::new() };
    if !is_parted {
        refuse_stuck_on(typed, at, &request)?;
    }
    finish(&mut request, at)?;
    let Wanted::Dice(formulas) = &mut request.wanted else { return Ok(Some(request)) };
    formulas
        .iter()
        .try_for_each(Formula::check)
        .map_err(|why| refuse("1", why, "`adjutant roll --help` shows each kind of roll"))?;
    if request.purpose.is_empty() {
        // A label is purpose enough.
        let mut pools = formulas.iter_mut().flat_map(Formula::pools_mut).collect_vec();
        let named = match &mut pools[..] {
            [only] => vec![std::mem::take(&mut only.label)],
            several => several.iter().map(|pool| pool.label.clone()).collect_vec(),
        };
        let named = if labels.is_empty() { named } else { labels };
        request.purpose = named.into_iter().filter(|it| !it.is_empty()).collect_vec().join(", ");
    }
    if !notation.notes.is_empty() {
        request.purpose =
            format!("{} ({})", request.purpose, notation.notes.join(", ")).trim().into();
    }
    Ok(Some(request))
}

/// `4*2d6` and `1412 - 2d6`, in which the number may be no part of the sum.
fn refuse_leading_number(mut at: Cursor<'_>, formula: &Formula) -> Read<()> {
    let Some(number) = at.whole() else { return Ok(()) };
    if at.eat(" - ") {
        return Err(either(
            "that dash could subtract the dice, or only set off the number",
            &[
                (formula.to_string(), "to subtract"),
                (format!("{number}: {}", at.0), "if it names something"),
            ],
        ));
    }
    match (at.mark(&["*"]), formula.pools().first()) {
        (Some(_), Some(dice)) => Err(either(
            format!("`{number}*` could multiply, or repeat"),
            &[
                (format!("{number}x {dice}"), "for separate results"),
                (formula.to_string(), "to multiply"),
            ],
        )),
        _ => Ok(()),
    }
}

/// Refuses what is stuck to the end of the dice, for that is notation which was not understood.
fn refuse_stuck_on(typed: &str, mut at: Cursor<'_>, request: &Request) -> Read<()> {
    let read = at.since(Cursor(typed));
    let is_parted = |c: &mut Cursor<'_>| {
        c.peek().is_none_or(|c| " :,;(".contains(c))
            || c.0.starts_with('\u{2014}')
            || (c.mark(&[".", "-", "#", "?"]).is_some() && c.peek().is_none_or(|c| c == ' '))
    };
    if at.sees(is_parted) {
        return Ok(());
    }
    let stuck = at.run(|c| c != ' ');
    Err(refuse(
        "1",
        format!(
            "`{}` is not a roll: `{}` is not understood",
            excerpt(&format!("{read}{stuck}")),
            excerpt(stuck)
        ),
        format!(
            "put a space between `{}` and its purpose; `adjutant roll --help` shows each kind of roll",
            request.roll()
        ),
    ))
}

/// The other rolls of `1d20+6, 1d8+3`, `d6 vs d6` or `d6 red, d6 white`, and their labels if they have any.
fn more_rolls(notation: &mut Notation<'_>, first: Formula) -> Read<(Vec<Formula>, Vec<String>)> {
    let (mut formulas, mut labels) = (vec![first], Vec::new());
    loop {
        let (before, is_counted) = (notation.at, formulas.iter().all(Formula::counts_hits));
        let at = &mut notation.at;
        let is_counted =
            is_counted && at.sees(|c| c.spaces() && c.digits().is_some() && c.eat("@"));
        let label = match is_counted || at.attempt(versus).is_some() {
            true => Some(""),
            false => {
                Some(at.run(|c| !",;:".contains(c))).filter(|_| at.mark(&[",", ";"]).is_some())
            }
        };
        at.spaces();
        let label =
            label.filter(|it| it.is_empty() || it.starts_with(' ')).map(|it| set_off(Cursor(it)));
        // In `fire on c5, d6 and e7` all are hexes.
        let is_label = |(is_comment, label): &(bool, &str)| {
            let may_be_hex = label.contains(|c: char| c.is_ascii_digit()) || label.contains("hex");
            !is_comment
                && (!may_be_hex || at.next_is(|c| c.is_ascii_digit()))
                && (label.is_empty()
                    || (check_label(label).is_ok() && purpose::is_only_words(label)))
        };
        let label = label.filter(is_label).map(|(_, label)| label.to_owned());
        let next = if label.is_some() { notation.formula()? } else { None };
        let Some((label, next)) =
            label.zip(next).filter(|_| !notation.at.sees(|c| c.has("if|instead|otherwise|unless")))
        else {
            notation.at = before;
            break;
        };
        labels.push(label);
        formulas.push(next);
    }
    if labels.iter().all(String::is_empty) {
        return Ok((formulas, Vec::new()));
    }
    let last = notation.at.attempt(|c| {
        let (is_comment, label) = set_off(Cursor(c.run(|c| !":,;#".contains(c))));
        (!is_comment && check_label(label).is_ok() && purpose::is_only_words(label))
            .then(|| label.to_owned())
    });
    labels.extend(last);
    for (formula, label) in formulas.iter_mut().zip(&labels) {
        if let Some(pool) = formula.pools_mut().into_iter().find(|pool| pool.label.is_empty()) {
            pool.label.clone_from(label);
        }
    }
    Ok((formulas, labels))
}

/// `vs`, unless a hex may follow.
fn versus(at: &mut Cursor<'_>) -> Option<&'static str> {
    at.word("vs.|vs|versus").filter(|_| !at.0.trim_start().starts_with('D'))
}

/// Takes the rest of the line for the purpose.
fn finish(request: &mut Request, at: Cursor<'_>) -> Read<()> {
    let (is_set_off, words) = set_off(at);
    if !is_set_off {
        purpose::check(words, request, true)?;
    } else if is_roll(words) {
        // In `D6: 2d6` the first may be a hex.
        let cause = format!("`{words}` could be the roll, or the purpose");
        return Err(either(cause, &[(format!("{words} PURPOSE"), "with the purpose in words")]));
    }
    request.has_colon = at.sees(|c| c.mark(&[":"]).is_some()) && !words.is_empty();
    request.purpose = unquoted(words).to_owned();
    Ok(())
}

/// The words after the dice, and whether a colon or a comment's mark makes all of them purpose.
fn set_off(mut at: Cursor<'_>) -> (bool, &str) {
    let is_comment = |c: &mut Cursor<'_>| {
        // In `#2 battery` the mark is one of the words.
        let mark = c.mark(&["#", "!", "//"])?;
        let is_notation = c.next_is(|c| c.is_ascii_digit() || "<>=!".contains(c));
        (!is_notation && !c.sees(|c| c.has("exploding|explode|explodes"))).then_some(mark)
    };
    let is_set_off = at.mark(&[":"]).is_some() || at.attempt(is_comment).is_some();
    if !is_set_off {
        at.attempt(|c| {
            let is_long = c.0.trim_start().starts_with('\u{2014}');
            let is_dash = c.mark(&[",", ";", ".", "?", "|", "->", "--", "-"])?.starts_with('-');
            let is_ordinal = c.sees(|c| c.digits().is_some() && c.has("st|nd|rd|th"));
            let is_apart =
                c.peek().is_none_or(|c| c == ' ' || (c.is_alphabetic() && (is_long || !is_dash)));
            (is_apart || is_ordinal).then_some(())
        });
    }
    (is_set_off, at.0.trim())
}

/// A text without the quotation marks around all of it.
pub fn unquoted(text: &str) -> &str {
    let quotes = ['"', '\u{201c}', '\u{201d}'];
    let inner = text.strip_prefix(quotes).and_then(|rest| rest.strip_suffix(quotes));
    inner.filter(|inner| !inner.contains(quotes)).map_or(text, str::trim)
}

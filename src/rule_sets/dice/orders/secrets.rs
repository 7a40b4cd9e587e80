//! The lines for secrets and cards as people type them, with the proofs that their owner's key adds.

use super::cursor::{Cursor, Read, either};
use super::{list, purpose, request};
use crate::collect::CollectVec;
use crate::limits::SEALED_BYTES;
use crate::protocol::{Pledge, Salts, SealKey};
use crate::rule_sets::dice::rules::{Action, Line, Rolls, Secret, Shown, Table};
use crate::rules::{Mistake, refuse};
use crate::text::excerpt;
use crate::view::words::list as in_a_list;

/// More words before the colon of a seal are likelier to be part of the secret.
const NAME_WORDS: usize = 5;

/// The mover, as he writes one line after another.
pub struct Writer<'a> {
    rules: &'a Rolls,
    /// None for somebody who checks without the key.
    salts: Option<&'a Salts>,
    /// The cards that he knows that he holds, and has not played in these lines.
    hands: Vec<(Pledge, Vec<String>)>,
}

impl<'a> Writer<'a> {
    pub fn new(rules: &'a Rolls, table: &Table, salts: Option<&'a Salts>) -> Self {
        let hand = |secret: &Secret| match secret
            .deck()
            .and(salts?.salt(&secret.pledge))
            .map(|it| secret.show(&it))?
        {
            Shown::Hand(cards) => Some((secret.pledge, cards)),
            _ => None,
        };
        Writer { rules, salts, hands: table.own_secrets().filter_map(hand).collect_vec() }
    }

    /// Reads a line, given the table as the lines before it leave it.
    pub fn read(&mut self, typed: &str, table: &Table) -> Read<Line> {
        let mut at = Cursor(typed);
        let verbs =
            "secret|secretly|seal|open|deck|private deck|draw|play|return|shuffle|reshuffle";
        let is_bundle = |verb: &&str| {
            self.rules.bundles().any(|(name, _)| verb.split(' ').next() == Some(name))
        };
        let Some(verb) = at.word(verbs).filter(|verb| !is_bundle(verb)) else {
            return request::read(self.rules, typed).map(Line::Roll);
        };
        let rest = at.0.trim();
        let line = match verb {
            "secret" | "secretly" if at.has("deck") => return self.deck(at.0.trim(), true),
            "secret" if at.sees(|c| c.has(purpose::SECRET_THINGS)) => {
                return Err(either(
                    "`secret` could be said of the roll, or only of what it is for",
                    &[
                        ("secret d6 search".into(), "to hide the result"),
                        ("d6 secret door search".into(), "to show it"),
                    ],
                ));
            }
            "secret" | "secretly" => return self.secret(rest.trim_start_matches([':', ' '])),
            "seal" => return self.seal(rest),
            "private deck" => return self.deck(rest, true),
            "deck" => self.deck(rest, false),
            "open" => self.open(rest, table),
            _ => self.cards(verb, rest, table),
        };
        // `Return fire: 2d6` is a request.
        match line {
            Err(_) if request::has_purpose_first(typed) => {
                request::read(self.rules, typed).map(Line::Roll)
            }
            line => line,
        }
    }

    /// Without the key any salt will do, since nothing is signed.
    fn pledge(&self, words: &str) -> (Pledge, SealKey) {
        self.salts.map_or_else(|| Salts::default().pledge(words), |salts| salts.pledge(words))
    }

    fn secret(&self, typed: &str) -> Read<Line> {
        let request = request::read(self.rules, typed)?;
        let pledge = self.pledge(&format!("secret {request}")).0;
        Ok(Line::Secret(request, pledge))
    }

    fn seal(&self, typed: &str) -> Read<Line> {
        let remedy =
            "write a name that all may see, a colon and the secret: `seal plan: hold the bridge`";
        let parts = typed.split_once(':').map(|(name, text)| (name.trim(), text.trim()));
        // The name is public, so the colon of `attack at 10:30` must not make one.
        let is_named = |(name, text): &(&str, &str)| {
            let is_time = name.ends_with(char::is_numeric)
                && text.starts_with(char::is_numeric)
                && typed.starts_with(&format!("{name}:{text}"));
            !name.is_empty()
                && !text.is_empty()
                && name.split(' ').count() <= NAME_WORDS
                && !is_time
        };
        let (name, text) = parts.filter(is_named).ok_or_else(|| {
            refuse(
                "6",
                format!(
                    "a seal needs a name and a text, with {NAME_WORDS} words at most in the name"
                ),
                remedy,
            )
        })?;
        if request::is_roll(text) {
            return Err(either(
                format!("this would seal the words `{text}`, and roll nothing"),
                &[
                    (format!("secret {text} {name}"), "for a secret roll"),
                    (format!("{text} seal {name}"), "for an open one"),
                ],
            ));
        }
        let (pledge, salt) = self.pledge(&format!("seal {name}: {text}"));
        let sealed = pledge.seal(&salt, text).ok_or_else(|| {
            let cause = format!(
                "a sealed text may hold {SEALED_BYTES} bytes at most, and this has {}",
                text.len()
            );
            refuse("6", cause, "shorten it, or part it among several seals")
        })?;
        Ok(Line::Seal { name: name.into(), pledge, sealed })
    }

    fn deck(&self, typed: &str, is_private: bool) -> Read<Line> {
        let (name, cards) = typed.split_once(':').ok_or_else(|| {
            refuse(
                "8",
                "a deck needs a name, a colon and its cards",
                "write it as in `deck events: 1-55`",
            )
        })?;
        let (name, cards) = (name.trim().to_owned(), list::read(cards)?);
        let pledge = is_private.then(|| self.pledge(&format!("private deck {name}: {cards}")).0);
        Ok(Line::Deck { name, cards, pledge })
    }

    fn open(&self, typed: &str, table: &Table) -> Read<Line> {
        let secret = named(typed, table)?;
        let salt = self.salts.and_then(|salts| salts.salt(&secret.pledge)).ok_or_else(|| {
            refuse("7", "only its owner's key opens a secret", "give that key with --key")
        })?;
        Ok(Line::Open { claim: secret.claim(&secret.show(&salt)), salt: salt.reveal() })
    }

    fn cards(&mut self, verb: &str, typed: &str, table: &Table) -> Read<Line> {
        let (typed, purpose) = typed.split_once(':').unwrap_or((typed, ""));
        let (typed, purpose) = (typed.trim(), purpose.trim());
        let (action, deck, purpose) = match verb {
            "draw" => {
                let (count, deck, rest) = draw(typed, table)?;
                let words = [rest, purpose].into_iter().filter(|it| !it.is_empty()).collect_vec();
                (Action::Draw(count), deck, words.join(": "))
            }
            "play" | "return" => {
                let (card, deck) = card_and_deck(verb, typed, table)?;
                let action = match verb {
                    "play" => Action::Play(self.take(card, &deck, table)?),
                    _ => Action::Return(spelled(card, &discards(&deck, table))),
                };
                (action, deck, purpose.to_owned())
            }
            _ => (Action::Shuffle, whole_deck(typed, table)?, purpose.to_owned()),
        };
        Ok(Line::Cards { action, deck, purpose })
    }

    /// The owner's check: only a card that he is known to hold is played.
    fn take(&mut self, card: &str, deck: &str, table: &Table) -> Read<String> {
        let Some(secret) = table.own_secrets().find(|it| it.name == deck && it.deck().is_some())
        else {
            return Ok(card.into());
        };
        if self.salts.is_none() {
            return Ok(spelled(
                card,
                &secret.deck().map(|deck| deck.cards.names()).unwrap_or_default(),
            ));
        }
        let mut none = Vec::new();
        let hand = self.hands.iter_mut().find(|(pledge, _)| *pledge == secret.pledge);
        let hand = hand.map_or(&mut none, |(_, cards)| cards);
        let card = spelled(card, hand);
        let place = hand.iter().position(|held| *held == card).ok_or_else(|| {
            let remedy = match hand.is_empty() {
                true => "draw first, and play once you have seen the cards".to_owned(),
                false => format!("you hold {}", in_a_list(hand.iter())),
            };
            refuse("9", format!("{} is not in your hand from `{deck}`", excerpt(&card)), remedy)
        })?;
        Ok(hand.remove(place))
    }
}

/// The mover's secret of that name, or else the only one whose name opens with those words.
fn named<'t>(typed: &str, table: &'t Table) -> Read<&'t Secret> {
    let typed = request::unquoted(typed);
    let exact = |name: &str| table.own_secrets().find(|it| it.name.eq_ignore_ascii_case(name));
    let (lower, deck) = (typed.to_ascii_lowercase(), typed.strip_prefix("deck ").and_then(exact));
    let opens_so = |secret: &&Secret| {
        let rest = secret.name.to_ascii_lowercase().strip_prefix(&lower).map(str::to_owned);
        !lower.is_empty() && rest.is_some_and(|rest| rest.starts_with([' ', ',']))
    };
    let fitting = table.own_secrets().filter(opens_so).collect_vec();
    let only = if let [only] = fitting[..] { Some(only) } else { None };
    exact(typed).or(deck).or(only).ok_or_else(|| {
        let how_many = if fitting.is_empty() { "no" } else { "more than one" };
        let names = table.own_secrets().map(|it| format!("`{}`", it.name)).collect_vec();
        let remedy = match names.is_empty() {
            true => "each player opens his own, and you have none".to_owned(),
            false => format!("yours are {}", in_a_list(names)),
        };
        refuse(
            "7",
            format!("you have {how_many} unopened secret called `{}`", excerpt(typed)),
            remedy,
        )
    })
}

/// The decks that the mover may use.
fn decks(table: &Table) -> impl Iterator<Item = &str> {
    let private = table.own_secrets().filter(|secret| secret.deck().is_some());
    table.decks.iter().map(|deck| deck.name.as_str()).chain(private.map(|it| it.name.as_str()))
}

/// The deck whose name opens a text, and the rest of that.
fn deck<'t>(typed: &'t str, table: &Table) -> Option<(String, &'t str)> {
    let starting = |text: &'t str| {
        let found = decks(table).filter_map(|name| {
            let (start, rest) = text.split_at_checked(name.len())?;
            let is_whole = rest.is_empty() || rest.starts_with([' ', ',']);
            (is_whole && start.eq_ignore_ascii_case(name)).then_some((name, rest))
        });
        let (name, rest) = found.max_by_key(|(name, _)| name.len())?;
        let mut rest = Cursor(rest);
        rest.has("deck|cards|card|chits|chit");
        Some((name.to_owned(), rest.0.trim_start_matches([' ', ','])))
    };
    let mut at = Cursor(typed);
    starting(typed.trim_start())
        .or_else(|| at.word("the|my").and_then(|_| starting(at.0.trim_start())))
}

fn whole_deck(typed: &str, table: &Table) -> Read<String> {
    let found = deck(typed, table).filter(|(_, rest)| rest.is_empty());
    found.map(|(name, _)| name).ok_or_else(|| no_deck(typed, table))
}

fn no_deck(typed: &str, table: &Table) -> Box<Mistake> {
    let names = decks(table).map(|name| format!("`{name}`")).collect_vec();
    let remedy = match names.is_empty() {
        true => "make it first, as in `deck events: 1-55`".to_owned(),
        false => format!("you may use {}; a purpose goes after a colon", in_a_list(names)),
    };
    refuse("8", format!("you have no deck called `{}`", excerpt(typed)), remedy)
}

/// `2 events`, `a chit from the cup`, `events for turn 3`
fn draw<'t>(typed: &'t str, table: &Table) -> Read<(u32, String, &'t str)> {
    let mut at = Cursor(typed);
    let count = at.number().or_else(|| at.word("an|a").map(|_| 1)).unwrap_or(1);
    let bare = at;
    at.has("cards|card|chits|chit");
    at.has("from|of");
    // The count goes first, or an opponent's deck called `7 army` would take over `draw 7 army`.
    let found =
        [(count, bare.0), (count, at.0), (1, typed)].into_iter().find_map(|(count, text)| {
            let (name, rest) = deck(text, table)?;
            // Anything else, such as `face down` or `twice`, may be about the draw.
            (rest.is_empty() || Cursor(rest).sees(|c| c.has("for") && !c.has("each")))
                .then_some((count, name, rest))
        });
    found.ok_or_else(|| no_deck(at.0.trim(), table))
}

/// `23 from army`, `Ney to the cup`
fn card_and_deck<'t>(verb: &str, typed: &'t str, table: &Table) -> Read<(&'t str, String)> {
    let joints: &[&str] = if verb == "play" { &[" from "] } else { &[" to ", " into "] };
    let lower = typed.to_ascii_lowercase();
    let joint = joints.iter().filter_map(|joint| Some((lower.rfind(joint)?, joint.len()))).max();
    let (place, length) = joint.ok_or_else(|| {
        let remedy = "write it as in `play 23 from army` or `return Ney to cup`";
        refuse("8", format!("`{verb}` needs a card and its deck"), remedy)
    })?;
    Ok((request::unquoted(&typed[..place]), whole_deck(&typed[place + length..], table)?))
}

fn discards(deck: &str, table: &Table) -> Vec<String> {
    let public = table.decks.iter().filter(|it| it.name == deck).flat_map(|it| it.discards.clone());
    let private = table.own_secrets().filter(|it| it.name == deck).filter_map(Secret::deck);
    public.chain(private.flat_map(|it| it.outside().discards)).collect_vec()
}

/// A card as its deck spells it.
fn spelled(typed: &str, cards: &[String]) -> String {
    let is_it = |card: &&String| card.to_lowercase() == typed.to_lowercase();
    let found = cards.iter().find(|card| *card == typed).or_else(|| cards.iter().find(is_it));
    found.map_or(typed, String::as_str).to_owned()
}

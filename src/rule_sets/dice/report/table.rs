//! What is on the table: as both players know it, and as one knows it with his key.

use super::working::working;
use crate::collect::CollectVec;
use crate::protocol::Salts;
use crate::rule_sets::dice::rules::{Content, Secret, Shown, Table};
use crate::view::words::{entry, line, section};
use crate::view::{Entry, Section, count};

/// The decks, and what is still secret.
pub fn survey(table: &Table) -> [Section; 2] {
    let discarded = |cards: String| (!cards.is_empty()).then(|| format!("discards: {cards}"));
    let public = table.decks.iter().map(|deck| {
        let head = format!("{}: {} left", deck.name, count(deck.pile.len(), "card"));
        entry(head, discarded(deck.discards.join(", ")).into_iter().collect_vec())
    });
    let private = table.secrets.iter().filter_map(|secret| {
        let (outside, name, owner) = (secret.deck()?.outside(), &secret.name, secret.owner);
        let (left, hand) = (count(outside.pile, "card"), outside.hand);
        let head = format!("{name}, the {owner}'s own: {left} left, and {hand} in his hand");
        let played =
            discarded(outside.discards.join(", ")).map(|it| it + " (unproved until he opens it)");
        Some(entry(head, played.into_iter().collect_vec()))
    });
    let shut =
        table.secrets.iter().filter_map(|Secret { owner, name, content, .. }| match content {
            Content::Roll { request, .. } => {
                Some(line(format!("{name}: the {owner}'s secret {}", request.roll())))
            }
            Content::Seal(_) => Some(line(format!("{name}: the {owner}'s sealed text"))),
            Content::Deck(_) => None,
        });
    [
        section("Decks", public.chain(private).collect_vec()),
        section("Still sealed", shut.collect_vec()),
    ]
}

/// The secrets that these salts open.
pub fn own(table: &Table, salts: &Salts) -> Section {
    let told = |secret: &Secret| -> Option<Entry> {
        let (shown, name) = (secret.show(&salts.salt(&secret.pledge)?), &secret.name);
        Some(match (&secret.content, shown) {
            (Content::Roll { request, .. }, Shown::Throws(throws)) => entry(
                format!("{} secret {request}", super::results(&throws)),
                throws.iter().map(working).collect_vec(),
            ),
            (_, Shown::Text(text)) => line(format!("{name}: {text}")),
            (_, Shown::Hand(cards)) if cards.is_empty() => {
                line(format!("Your hand from {name} is empty."))
            }
            (_, Shown::Hand(cards)) => line(format!("Your hand from {name}: {}", cards.join(", "))),
            (_, Shown::Breach(why)) => line(format!("{name}: a breach, for {why}")),
            (_, Shown::Throws(_)) => return None,
        })
    };
    section("Your secrets", table.secrets.iter().filter_map(told).collect_vec())
}

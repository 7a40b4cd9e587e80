//! Playing a turn line by line. The check plays it too, with dice that fall as told, and no
//! refusal here depends on how they fall.

use super::private::{self, Drawn, Move, Outside, PrivateDeck};
use super::request::check_purpose;
use super::secret::{Content, Secret, Shown};
use super::throw::{self, Throw};
use super::{Action, Deck, Line, List, Request, Rolls, Table, check_label};
use crate::dice::Dice;
use crate::limits::DICE;
use crate::protocol::{Digest, Pledge, RevealedKey, SealKey};
use crate::rules::{Mistake, refuse};
use crate::sorted::SortedMap;

type Played<T> = Result<T, Box<Mistake>>;

/// A line, and what came of it in public.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Event {
    /// Its place in the turn, from 1.
    pub place: usize,
    /// The line.
    pub line: Line,
    /// What came of it.
    pub outcome: Outcome,
}

/// What a line did.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// A request fell so.
    Rolled(Vec<Throw>),
    /// This secret was made.
    Hidden(Secret),
    /// The secret with that pledge was opened.
    Opened(Pledge, Shown),
    /// A public deck was made or used; these cards were drawn, and so many are left.
    Dealt(Vec<Drawn>, usize),
    /// The private deck with that pledge was used.
    Moved(Pledge, Move),
}

/// A turn that is being played.
pub struct Turn<'a> {
    rules: &'a Rolls,
    /// The table after the lines so far.
    pub table: Table,
    /// How many dice and cards those have asked for.
    asked: u64,
    /// The pledges that they have made.
    pledged: Vec<Digest>,
    /// How many of each public deck's latest discards they have drawn.
    unseen: SortedMap<String, usize>,
    /// The private decks that they have named, so that no line goes through all the moves again.
    outsides: SortedMap<Digest, Outside>,
}

impl<'a> Turn<'a> {
    /// The turn of the side to move, before its first line.
    pub fn new(rules: &'a Rolls, table: &Table) -> Self {
        let (pledged, unseen, outsides) = Default::default();
        Turn { rules, table: table.clone(), asked: 0, pledged, unseen, outsides }
    }

    /// Whether it is past a limit, so that nothing more of it is worth playing.
    pub fn is_too_large(&self) -> bool {
        self.asked > DICE.into() || self.table.within_limits().is_err()
    }

    /// Plays one line.
    pub fn play(&mut self, line: &Line, dice: &mut Dice) -> Played<Outcome> {
        let outcome = match line {
            Line::Roll(request) => {
                let parts = self.admit(request)?;
                Outcome::Rolled(throw::roll(request, &parts, dice))
            }
            Line::Secret(request, pledge) => {
                self.admit(request)?;
                let content =
                    Content::Roll { request: request.clone(), dice_key: Digest(dice.key()) };
                self.hide(&request.purpose, *pledge, content)?
            }
            Line::Seal { name, pledge, sealed } => {
                self.hide(name, *pledge, Content::Seal(sealed.clone()))?
            }
            Line::Open { claim, salt } => self.open(claim, *salt)?,
            Line::Deck { name, cards, pledge } => self.make_deck(name, cards, *pledge)?,
            Line::Cards { action, deck, purpose } => {
                if !purpose.is_empty() {
                    check_purpose(purpose).map_err(|why| refuse("2", why, "shorten it"))?;
                }
                match self.table.decks.iter().position(|it| it.name == *deck) {
                    Some(place) => self.use_deck(place, action, purpose, dice)?,
                    None => self.use_private_deck(deck, action, Digest(dice.key()))?,
                }
            }
        };
        let remedy = "open a secret or a private deck that has served, or make a smaller deck";
        self.table.within_limits().map_err(|why| refuse("5", why, remedy))?;
        Ok(outcome)
    }

    /// The parts of a request that may be rolled.
    fn admit(&mut self, request: &Request) -> Played<Vec<super::Part>> {
        let remedy = || self.rules.remedy();
        let parts = self.rules.parts(&request.wanted).map_err(|why| refuse("1", why, remedy()))?;
        check_purpose(&request.purpose).map_err(|why| refuse("2", why, remedy()))?;
        self.ask(u64::from(request.times) * super::bundles::dice_in(&parts))?;
        Ok(parts)
    }

    fn ask(&mut self, dice: u64) -> Played<()> {
        self.asked += dice;
        if self.asked <= DICE.into() {
            return Ok(());
        }
        let cause = format!("a turn rolls {DICE} dice at most");
        Err(refuse("5", cause, "keep the move with `again`, and ask for the rest next"))
    }

    fn hide(&mut self, name: &str, pledge: Pledge, content: Content) -> Played<Outcome> {
        let secret = Secret { owner: self.table.next, name: name.into(), pledge, content };
        secret.validate().map_err(|why| refuse("6", why, "write it as in `secret 2d6 ambush`"))?;
        if self.table.own_secrets().any(|it| it.name.eq_ignore_ascii_case(name)) {
            let cause = format!("`{name}` is the name of a secret that has not been opened");
            return Err(refuse("6", cause, "give this one another, or open that one first"));
        }
        let earlier = self.table.secrets.iter().find(|it| it.pledge.hash == pledge.hash);
        let earlier = earlier.map(|it| format!("the {}'s `{}`", it.owner, it.name));
        let spent = || self.table.spent.contains(&pledge.hash).then(|| "an opened secret".into());
        if let Some(earlier) = earlier.or_else(spent) {
            let cause = format!("it reuses the salt of {earlier}");
            return Err(refuse("6", cause, "each secret needs a new salt"));
        }
        self.pledged.push(pledge.hash);
        self.table.secrets.push(secret.clone());
        Ok(Outcome::Hidden(secret))
    }

    fn open(&mut self, claim: &str, salt: RevealedKey) -> Played<Outcome> {
        let (salt, remedy) =
            (SealKey::from(salt), "`adjutant roll \"open NAME\"` writes the true one");
        let untrue =
            |why: &str| refuse("7", format!("a false opening, which is a breach: {why}"), remedy);
        let hash = salt.hash();
        let secret = self.table.own_secrets().find(|secret| secret.pledge.hash == hash);
        let secret = secret.ok_or_else(|| untrue("he has pledged no secret with that salt"))?;
        if self.pledged.contains(&hash) {
            let cause = "a secret is not opened in the turn that makes it";
            return Err(refuse("7", cause, "open it in a later turn"));
        }
        let secret = secret.clone();
        self.ask(secret.work())?;
        let (pledge, shown) = (secret.pledge, secret.show(&salt));
        // A deck opens whatever it shows, so that a breach in it stays on the record.
        if let (Shown::Breach(why), None) = (&shown, secret.deck()) {
            return Err(untrue(why));
        }
        if secret.claim(&shown) != claim {
            return Err(untrue(&format!("the salt shows \"{}\"", secret.claim(&shown))));
        }
        self.table.spend(hash);
        self.outsides.remove(&hash);
        Ok(Outcome::Opened(pledge, shown))
    }

    fn make_deck(&mut self, name: &str, cards: &List, pledge: Option<Pledge>) -> Played<Outcome> {
        let misnamed = |why| refuse("8", why, "give it another name, as in `deck events: 1-55`");
        check_label(name).map_err(misnamed)?;
        if name.split(' ').any(|word| ["from", "to"].contains(&word)) {
            return Err(misnamed("a deck's name has neither `from` nor `to` in it".into()));
        }
        // Both players may call their own decks the same.
        let private =
            self.table.secrets.iter().filter(|it| it.deck().is_some() && pledge.is_none());
        let mut taken =
            self.table.decks.iter().map(|it| &it.name).chain(private.map(|it| &it.name));
        if taken.any(|taken| taken.eq_ignore_ascii_case(name)) {
            return Err(misnamed(format!("there is already a deck called `{name}`")));
        }
        if let Some(pledge) = pledge {
            let deck = PrivateDeck { cards: cards.clone(), moves: Vec::new() };
            return self.hide(name, pledge, Content::Deck(deck));
        }
        self.table.decks.push(Deck {
            name: name.into(),
            pile: cards.names(),
            discards: Vec::new(),
        });
        Ok(Outcome::Dealt(Vec::new(), cards.size() as usize))
    }

    fn use_deck(
        &mut self,
        at: usize,
        action: &Action,
        why: &str,
        dice: &mut Dice,
    ) -> Played<Outcome> {
        if let Action::Draw(count) = action {
            may_draw(*count, self.table.decks[at].pile.len(), &self.table.decks[at].name)?;
            self.ask((*count).into())?;
        }
        let Deck { name, pile, discards } = &mut self.table.decks[at];
        let (unseen, mut drawn) = (self.unseen.entry(name.clone()).or_default(), Vec::new());
        match action {
            Action::Draw(count) => {
                drawn = private::draw(pile, *count, dice, if why.is_empty() { name } else { why });
                discards.extend(drawn.iter().map(|drawn| drawn.card.clone()));
                *unseen += drawn.len();
            }
            Action::Play(_) => {
                let cause = format!("`{name}` is drawn face up, so nobody has a hand to play from");
                return Err(refuse("8", cause, "for a hand, make a `private deck`"));
            }
            Action::Return(card) if !discards[..discards.len() - *unseen].contains(card) => {
                return Err(not_discarded(card, name));
            }
            Action::Return(card) => pile.extend(private::take(discards, card)),
            Action::Shuffle => {
                pile.append(discards);
                *unseen = 0;
            }
        }
        Ok(Outcome::Dealt(drawn, pile.len()))
    }

    fn use_private_deck(&mut self, name: &str, action: &Action, key: Digest) -> Played<Outcome> {
        let found = self.table.own_secrets().find(|secret| secret.name == name);
        let Some((pledge, deck)) = found.and_then(|it| Some((it.pledge, it.deck()?))) else {
            let cause = format!("the {} has no deck called `{name}`", self.table.next);
            return Err(refuse("8", cause, "make it first, as in `deck events: 1-55`"));
        };
        let outside = &*self.outsides.entry(pledge.hash).or_insert_with(|| deck.outside());
        let played = |card: &str| outside.discards.iter().filter(|it| *it == card).count();
        let made = match action {
            Action::Draw(count) => {
                may_draw(*count, outside.pile as usize, name)?;
                self.ask((*count).into())?;
                Move::Draw(*count, key)
            }
            Action::Play(card)
                if outside.hand == 0 || played(card) >= deck.cards.copies_of(card) as usize =>
            {
                let cause = format!("the card {card} cannot be in the hand, and so was never held");
                return Err(refuse("9", cause, "`adjutant status` shows the hand"));
            }
            Action::Play(card) => Move::Play(card.clone()),
            Action::Return(card) if played(card) == 0 => return Err(not_discarded(card, name)),
            Action::Return(card) => Move::Return(card.clone()),
            Action::Shuffle => Move::Shuffle,
        };
        if let Some(outside) = self.outsides.get_mut(&pledge.hash) {
            outside.follow(&made);
        }
        for secret in self.table.secrets.iter_mut().filter(|secret| secret.pledge == pledge) {
            if let Content::Deck(deck) = &mut secret.content {
                deck.moves.push(made.clone());
            }
        }
        Ok(Outcome::Moved(pledge, made))
    }
}

fn may_draw(count: u32, left: usize, deck: &str) -> Played<()> {
    if (1..=left).contains(&(count as usize)) {
        return Ok(());
    }
    let cause = format!("{count} cannot be drawn from `{deck}`, which has {left} left");
    Err(refuse("8", cause, format!("draw what is left, or first `shuffle {deck}`")))
}

fn not_discarded(card: &str, deck: &str) -> Box<Mistake> {
    let cause = format!("{card} is not known to be among the discards of `{deck}`");
    refuse(
        "8",
        cause,
        "return a card that was drawn face up in an earlier turn, or has been played",
    )
}

//! A game with no documents, and what must hold of every turn in it under any rules.

use std::collections::BTreeMap;
use std::rc::Rc;

use adjutant::dice::Dice;
use adjutant::orders::{Desk, OrderFile, quote};
use adjutant::protocol::{Digest, Key, Revealed, Salts, SealKey, canon};
use adjutant::rule_sets::Rules;
use adjutant::rules::Orders;
use adjutant::side::Side;
use adjutant::text;
use adjutant::view::layout::{self, Format};
use adjutant::view::{Account, Played, Section};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::assert_harmless;

/// A game as the side to move finds it, its secret dice rolled.
pub struct Sitting<R: Rules> {
    pub rules: Rc<R>,
    pub position: R::Position,
    ledger: Option<R::Ledger>,
    news: Vec<R::Secret>,
    /// Each side's ledger and orders, as its last turn left them.
    papers: BTreeMap<Side, (R::Ledger, Orders)>,
}

impl<R: Rules> Sitting<R> {
    pub fn opening(rules: R) -> Self {
        let position = rules.opening(rules.sides()[1]);
        Sitting::at(rules.into(), position, BTreeMap::new(), Digest::of(""))
    }

    fn at(
        rules: Rc<R>,
        position: R::Position,
        papers: BTreeMap<Side, (R::Ledger, Orders)>,
        luck: Digest,
    ) -> Self {
        assert_eq!(rules.validate(&position), Ok(()));
        assert_survives_mail(&position);
        let rolled = rules.to_move(&position).map(|side| match papers.get(&side) {
            Some((ledger, _)) => rules.roll(ledger, &position, &mut Dice::from_key(&luck.0)),
            None => {
                let key = Key::new("Player", &Digest::of(side.id()).0).unwrap();
                (rules.salted_ledger(side, Salts::derive(&key, &Digest::of(""), luck)), Vec::new())
            }
        });
        let (ledger, news) = rolled.unzip();
        Sitting { rules, position, ledger, news: news.unwrap_or_default(), papers }
    }

    fn last_orders(&self, side: Option<Side>) -> Option<&Orders> {
        Some(&self.papers.get(&side?)?.1)
    }

    pub fn mover(&self) -> Option<Side> {
        self.rules.to_move(&self.position)
    }

    pub fn desk(&self) -> Desk<'_, R> {
        let last = self.last_orders(self.mover());
        Desk {
            position: &self.position,
            ledger: self.ledger.as_ref(),
            news: &self.news,
            standing: last.map_or(&[], |orders| &orders.standing),
            memo: last.map_or(&[], |orders| &orders.memo),
        }
    }

    /// What compiles passes the public check, and with the key the owner's. What does not is told
    /// with a cause, at a line that was typed.
    pub fn compile(&self, typed: &str, has_key: bool) -> Option<Orders> {
        let (rules, position, ledger) = (&self.rules, &self.position, self.ledger.as_ref()?);
        let desk = Desk { ledger: has_key.then_some(ledger), ..self.desk() };
        match rules.compile(&desk, &[OrderFile { name: "orders".into(), text: typed.into() }]) {
            Ok(compiled) => {
                assert_eq!(rules.check(position, &compiled.orders.public), Ok(()));
                if has_key {
                    assert_eq!(rules.write(ledger, position, &compiled.orders).err(), None);
                }
                show(compiled.preview);
                Some(compiled.orders)
            }
            Err(mistakes) => {
                assert!(!mistakes.is_empty(), "refused for no reason");
                let lines: Vec<_> = text::lines(typed).collect();
                for mistake in &mistakes {
                    assert!(!mistake.cause.is_empty(), "{mistake:?} has no cause");
                    let mut quoted = mistake.quote.iter();
                    assert!(quoted.all(|it| (1..=lines.len()).contains(&it.line)), "{mistake:?}");
                    assert_harmless(&quote::render(mistake));
                }
                None
            }
        }
    }

    /// Types a turn, and plays it if it is legal.
    pub fn play(&self, typed: &str) -> Option<Self> {
        let orders = self.compile(typed, true)?;
        let against = self.last_orders(self.mover().map(Side::opponent));
        let standing = against.map(|orders| orders.standing.clone()).unwrap_or_default();
        Some(self.resolve(orders, &standing, true))
    }

    /// Plays orders that passed the public check, with dice that depend on them. A mover who is
    /// not honest may have signed what the owner's check refuses.
    pub fn resolve(&self, orders: Orders, standing: &[String], is_honest: bool) -> Self {
        let (rules, before, mover) = (&self.rules, &self.position, self.mover().unwrap());
        let luck = Digest::of(format!("{:?} {standing:?} {}", orders, serde_json::json!(before)));
        let (after, events) =
            rules.resolve(before, &orders.public, standing, &mut Dice::from_key(&luck.0));
        let step = Played { mover, before, after: &after, events: &events };
        assert_harmless(&layout::render(&rules.narrate(&step, None).unwrap(), Format::Text));
        rules.arrows(&step);

        let openings = rules.openings(&orders.public).into_iter();
        let salts: Revealed = openings.map(|salt| (SealKey::from(salt).hash(), salt)).collect();
        let breach = rules.audit(before, &events, &salts).err();
        assert!(!is_honest || breach.is_none(), "an honest turn is a breach: {breach:?}");

        let mut papers = self.papers.clone();
        let written = rules.write(self.ledger.as_ref().unwrap(), before, &orders);
        if let (Ok(ledger), Some(_)) = (written, rules.envelope_bytes()) {
            assert_survives_mail(&ledger);
            show(rules.tell_secrets(&after, &ledger, &[]));
            papers.insert(mover, (ledger, orders));
        }
        Sitting::at(rules.clone(), after, papers, luck)
    }

    /// Tries lines in the strict grammar, as an opponent's own program might sign them. Those that
    /// begin `secret: ` or `standing: ` are in his envelope.
    pub fn play_strict(&self, lines: &str) -> Option<Self> {
        let (mover, mut orders) = (self.mover()?, Orders::default());
        for line in lines.lines() {
            match line.split_once(": ") {
                Some(("secret", line)) => orders.secret.push(line.into()),
                Some(("standing", line)) => orders.standing.push(line.into()),
                _ => orders.public.push(line.into()),
            }
        }
        orders.secret.iter().for_each(|line| drop(self.rules.disclose(line)));
        self.rules.recite(&self.position, mover, &orders.standing);
        match self.rules.check(&self.position, &orders.public) {
            Ok(()) => Some(self.resolve(orders.clone(), &orders.standing, false)),
            Err(mistakes) => {
                assert!(!mistakes.is_empty(), "refused for no reason");
                None
            }
        }
    }
}

/// What [`Sitting::play_strict`] reads.
pub fn strict(orders: &Orders) -> String {
    let parts =
        [("", &orders.public), ("secret: ", &orders.secret), ("standing: ", &orders.standing)];
    let lines =
        parts.iter().flat_map(|(mark, all)| all.iter().map(move |it| format!("{mark}{it}\n")));
    lines.collect()
}

pub fn show(sections: Vec<Section>) {
    let account = Account { title: "Title".into(), summary: String::new(), sections };
    assert_harmless(&layout::render(&account, Format::Text));
}

/// The opponent reads from a document just what was put into it.
fn assert_survives_mail<T: PartialEq + Serialize + DeserializeOwned>(value: &T) {
    let written = canon::to_value(value).unwrap();
    assert!(canon::from_value::<T>(&written).unwrap() == *value, "{written} reads back otherwise");
}

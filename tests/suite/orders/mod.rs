//! The order language of the brigade rules.

mod choices;
mod drafts;
mod example;
mod moves;
mod mutations;
mod refusals;
mod regiments;
mod suggestions;
mod typed;
mod warnings;

use std::collections::BTreeMap;

use adjutant::dice::Dice;
use adjutant::orders::bot::Bot;
use adjutant::orders::{Compiled, Desk, Language, OrderFile, QuotedMistake, quote};
use adjutant::rule_sets::brigade::rules::command::{Ledger, Secret};
use adjutant::rule_sets::brigade::rules::{Battle, Position};
use adjutant::rules::{Orders, Revision, RuleSet};
use adjutant::side::Side;

use crate::cases::{arranged, ground, scenario};
use crate::players::assert_says;

/// A battle played by typed orders, without keys or mail.
pub struct Table {
    battle: Battle,
    position: Position,
    /// Each side's ledger and last orders.
    sides: BTreeMap<Side, (Ledger, Orders)>,
    news: Vec<Secret>,
    dice: Dice,
    /// Whether orders are checked as by a commander without the key, whom no written order binds.
    keyless: bool,
}

fn file(name: &str, text: &str) -> OrderFile {
    OrderFile { name: name.into(), text: text.into() }
}

fn rendered(complaints: &[QuotedMistake]) -> String {
    complaints.iter().map(quote::render).collect()
}

impl Table {
    /// Before the deployments, the Confederate's first.
    fn new(id: &str) -> Table {
        Table::with_options(id, &[])
    }

    fn with_options(id: &str, options: &[&str]) -> Table {
        let options: Vec<_> = options.iter().map(|option| option.to_string()).collect();
        let battle = Battle::load(&scenario(id), &options, Battle::REVISION).unwrap();
        let sides = Side::ARMIES.map(|side| (side, (battle.first_ledger(side), Orders::default())));
        let position = battle.opening(Side::Confederate);
        let dice = Dice::from_key(&[7; 32]);
        Table { battle, position, sides: sides.into(), news: Vec::new(), dice, keyless: false }
    }

    /// The Union's first turn at Champion Hill.
    fn champion_hill() -> Table {
        let mut table = Table::new("champion-hill/5.1");
        table.play("");
        table.play("");
        table
    }

    /// The Union's first turn on a bare plain, with units placed as a rule case would.
    fn drill(given: &str) -> Table {
        let mut table = Table::new("drill/brigade");
        table.position = arranged(&table.battle, given);
        table
    }

    /// The same without the ledger.
    fn unbound(given: &str) -> Table {
        Table { keyless: true, ..Table::drill(given) }
    }

    /// The plain with this ground laid out on it.
    fn on(ground: &str, given: &str) -> Table {
        let mut plain = scenario("drill/brigade");
        ground::lay(&mut plain["map"], ground).unwrap();
        let battle = Battle::load(&plain, &[], Battle::REVISION).unwrap();
        Table { position: arranged(&battle, given), battle, ..Table::new("drill/brigade") }
    }

    /// The bare plain under revision 1.
    fn first_revision(given: &str) -> Table {
        let mut plain = scenario("drill/brigade");
        plain["tables"] =
            scenario("../frozen/brigade/scenario/champion-hill/5.1")["tables"].clone();
        let battle = Battle::load(&plain, &[], Revision::FIRST).unwrap();
        Table { position: arranged(&battle, given), battle, ..Table::new("drill/brigade") }
    }

    fn desk(&self) -> Desk<'_, Battle> {
        let (ledger, Orders { standing, memo, .. }) = &self.sides[&self.position.side];
        Desk {
            position: &self.position,
            ledger: (!self.keyless).then_some(ledger),
            news: &self.news,
            standing,
            memo,
        }
    }

    fn compile(&self, text: &str) -> Result<Compiled, Vec<QuotedMistake>> {
        self.battle.compile(&self.desk(), &[file("orders.txt", text)])
    }

    #[track_caller]
    fn compiled(&self, text: &str) -> Compiled {
        self.compile(text).unwrap_or_else(|complaints| panic!("{text}\n{}", rendered(&complaints)))
    }

    #[track_caller]
    fn orders(&self, text: &str) -> Orders {
        self.compiled(text).orders
    }

    /// The one complaint of these orders, which must say all of `parts`; gives what it underlines.
    #[track_caller]
    fn refuses(&self, text: &str, parts: &[&str]) -> String {
        let Err(complaints) = self.compile(text) else { panic!("`{text}` passed") };
        assert_eq!(complaints.len(), 1, "{}", rendered(&complaints));
        assert_says(rendered(&complaints), parts);
        let quote = complaints[0].quote.iter();
        let marked = quote.flat_map(|quote| {
            let span = quote.mark.as_ref().map_or(0..0, |(span, _)| span.clone());
            quote.text.chars().skip(span.start).take(span.len())
        });
        marked.collect()
    }

    /// The warnings and the odds that `check` shows.
    #[track_caller]
    fn prospects(&self, text: &str) -> String {
        typed::shown(self.battle.prospects(&self.position, &self.orders(text).public))
    }

    fn draft(&self) -> String {
        self.battle.draft(&self.desk(), None).unwrap()
    }

    fn suggestion(&self) -> String {
        self.battle.suggest(&self.desk())
    }

    /// Plays a step, and makes the secret rolls of whoever moves next.
    #[track_caller]
    fn play(&mut self, text: &str) -> Orders {
        self.sign(self.orders(text))
    }

    #[track_caller]
    fn sign(&mut self, orders: Orders) -> Orders {
        let side = self.position.side;
        let ledger = self.battle.write(&self.sides[&side].0, &self.position, &orders).unwrap();
        self.sides.insert(side, (ledger, orders.clone()));
        let standing = &self.sides[&side.opponent()].1.standing;
        self.position =
            self.battle.resolve(&self.position, &orders.public, standing, &mut self.dice).0;
        let next = self.battle.to_move(&self.position);
        if let Some(next) = next.filter(|_| !self.position.phase.is_deployment()) {
            let ledger = &mut self.sides.get_mut(&next).unwrap().0;
            (*ledger, self.news) = self.battle.roll(ledger, &self.position, &mut self.dice);
        }
        orders
    }
}

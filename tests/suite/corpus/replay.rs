//! Plays a record again, and holds the program to all that is in it. All that the corpus asks of
//! `game` and `rules` is here.

use std::collections::BTreeMap;
use std::fmt::Debug;

use adjutant::game::{self, Answers, Game, Ground, MemoryJournal, Post, Receipt};
use adjutant::protocol::{Document, canon};
use adjutant::rules::{At, Mistake, Orders, RuleSet, Score};
use adjutant::side::Side;
use adjutant::under_rules;
use anyhow::{Context, Result, anyhow, ensure};
use serde_json::Value;

use super::documents::{self, key};
use super::files::{Choice, Corpus, Record, Refused, Step};

/// Fails at the first way in which a game departs from its record.
pub fn replay(corpus: Corpus, name: &str) -> Result<()> {
    let record = corpus.record(name);
    let scenario = corpus.scenario(&record.scenario);
    under_rules!(scenario["rules"].as_str().unwrap(), replay_under(&record, &scenario))
}

fn replay_under<R: RuleSet>(record: &Record, scenario: &Value) -> Result<()> {
    let mut table = Table::<R>::open(record, scenario).context("state 0")?;
    for (number, step) in (1..).zip(&record.steps) {
        table.play(step).with_context(|| format!("step {number}"))?;
    }
    same("the final score", &table.final_scores(), &record.final_scores)?;
    // Release 0.1.0 called a result final while the loser's sealed orders could still change it.
    let waits =
        record.revision == 1 && table.game.rules().score_waits_for(table.game.position()).is_some();
    let mended = |it: &String| it.replace("provisional false", &format!("provisional {waits}"));
    same("the verdict", &table.verdict, &record.verdict.as_ref().map(mended))
}

/// A game in play, with both sides' secrets.
struct Table<'a, R: RuleSet> {
    record: &'a Record,
    game: Game<R>,
    journal: MemoryJournal,
    /// The ledger that each side sealed last.
    ledgers: BTreeMap<Side, R::Ledger>,
    verdict: Option<String>,
}

impl<'a, R: RuleSet> Table<'a, R> {
    fn open(record: &'a Record, scenario: &Value) -> Result<Self> {
        let invite = documents::invite(record, scenario);
        let mail = vec![documents::first_state(record, &invite), invite];
        let mut journal = MemoryJournal::default();
        let receipt = receive::<R>(None, &journal, record.host, mail, None)?;
        let game = receipt.game.with_context(|| format!("{:?}", receipt.proof))?;
        receipt.keep.into_iter().for_each(|document| journal.keep(document));
        Ok(Table { record, game, journal, ledgers: BTreeMap::new(), verdict: None })
    }

    fn play(&mut self, step: &Step) -> Result<()> {
        let mover = self.game.to_move().context("the game is over")?;
        let rolled = self.game.papers(&key(mover))?.ledger;
        for (number, refused) in step.refused.iter().enumerate() {
            self.refuse(mover, refused, &rolled).with_context(|| format!("refusal {number}"))?;
        }
        self.advance(mover, &step.played, &rolled)?;
        let state = self.game.state();
        // All else in the turn is the record's own.
        same("the turn, which seals the ledger,", &state.turn.to_string(), &step.turn)?;
        same("the state", &state.digest().to_string(), &step.state)?;
        same("the score", &spell(self.game.rules().score(self.game.position())), &step.score)
    }

    /// Has the opponent resolve the mover's choice.
    fn advance(
        &mut self,
        mover: Side,
        played: &Choice,
        rolled: &R::Ledger,
    ) -> Result<game::Step<R>> {
        let written = played.proposal.is_none().then(|| self.write(played, rolled));
        let written = written.transpose().map_err(|found| anyhow!("refused: {found:?}"))?;
        let mut receipt = self.send(mover, played, written.as_ref().unwrap_or(rolled))?;
        ensure!(receipt.proof.is_none(), "the resolver refuses: {:?}", receipt.proof);

        self.game = receipt.game.context("no game is left")?;
        receipt.keep.into_iter().for_each(|document| self.journal.keep(document));
        self.ledgers.extend(written.map(|ledger| (mover, ledger)));
        self.verdict = receipt.verdict.map(|verdict| match verdict.ground {
            Ground::Played(score) => {
                format!("{}; provisional {}", spell(score), verdict.provisional)
            }
            _ => "not played out".into(),
        });
        receipt.steps.pop().context("no step is played")
    }

    /// The final score with no ledger revealed, and with both.
    fn final_scores(&self) -> [String; 2] {
        let both: Vec<_> = self.ledgers.iter().map(|(side, ledger)| (*side, ledger)).collect();
        [&[], &both[..]]
            .map(|open| spell(self.game.rules().final_score(self.game.position(), open)))
    }

    fn refuse(&self, mover: Side, refused: &Refused, rolled: &R::Ledger) -> Result<()> {
        let Refused { tried, mistakes, sent } = refused;
        if tried.proposal.is_none() {
            same("what is wrong", self.mistakes(tried, rolled).as_ref(), Some(mistakes))?;
        }
        if *sent {
            let receipt = self.send(mover, tried, rolled)?;
            ensure!(receipt.proof.is_some() && receipt.steps.is_empty(), "it is let pass");
        }
        Ok(())
    }

    /// What the public check finds wrong with a turn, or else its owner's.
    fn mistakes(&self, tried: &Choice, rolled: &R::Ledger) -> Option<Vec<String>> {
        let public = self.game.rules().check(self.game.position(), &tried.public);
        let public = public.err().map(|found| cite("public", &found));
        public.or_else(|| self.write(tried, rolled).err())
    }

    /// The ledger that a turn leads to, or what its owner's check finds wrong.
    fn write(&self, choice: &Choice, rolled: &R::Ledger) -> Result<R::Ledger, Vec<String>> {
        let orders = Orders {
            public: choice.public.clone(),
            secret: choice.secret.clone(),
            standing: choice.standing.clone(),
            ..Orders::default()
        };
        let written = self.game.rules().write(rolled, self.game.position(), &orders);
        written.map_err(|found| cite("owner", &found))
    }

    /// Signs a turn with that ledger in its envelope, and hands it to the resolver.
    fn send(&self, mover: Side, choice: &Choice, ledger: &R::Ledger) -> Result<Receipt<R>> {
        let (state, room) = (self.game.state(), self.game.rules().envelope_bytes());
        let envelope = room.map(|room| (room, canon::to_value(ledger).unwrap()));
        let turn = documents::turn(self.record, state, state.digest(), choice, envelope);
        receive(Some(self.game.clone()), &self.journal, mover.opponent(), vec![turn], choice.accept)
    }
}

fn receive<R: RuleSet>(
    game: Option<Game<R>>,
    journal: &MemoryJournal,
    reader: Side,
    mail: Vec<Document>,
    accept: Option<bool>,
) -> Result<Receipt<R>> {
    let mut post = Post::default();
    mail.into_iter().for_each(|document| post.push(document));
    let answers = Answers { accept, ..Answers::default() };
    Ok(game::receive(game, journal, &key(reader), &mut game::Record::default(), &post, &answers)?)
}

/// Mistakes without their wording, which may change.
fn cite(check: &str, mistakes: &[Mistake]) -> Vec<String> {
    let cited = mistakes.iter().map(|Mistake { at, rule, .. }| match at {
        At::Public(line) => format!("{check} public:{line} {rule}"),
        At::Secret(line) => format!("{check} secret:{line} {rule}"),
        At::Standing(line) => format!("{check} standing:{line} {rule}"),
        At::Turn => format!("{check} turn {rule}"),
    });
    cited.collect()
}

/// A score's points, winner and level.
fn spell(score: Option<Score>) -> String {
    score.map_or_else(String::new, |Score { vp, winner, level, .. }| {
        format!("{vp} {} {level}", winner.map_or("none", Side::id))
    })
}

fn same<T: PartialEq + Debug>(what: &str, now: T, recorded: T) -> Result<()> {
    ensure!(now == recorded, "{what} is {now:?}, and was {recorded:?}");
    Ok(())
}

//! `adjutant odds`

use anyhow::{Context as _, Result, anyhow, ensure};

use super::console::Reply;
use super::context::Context;
use super::subject::Subject;
use crate::collect::CollectVec;
use crate::rule_sets::{Rules, under_rules};
use crate::view::{Attack, Question};

const SHAPE: &str = "name the attackers, then `fire`, `assault` or `charge`, then the target, \
                     as in `adjutant odds 1-1 2-1 fire 24.15`";

/// Give the exact chances of a fire or an assault
#[derive(clap::Args)]
#[command(after_help = "Examples:
  adjutant odds McGinnis Slack fire Cumming
  adjutant odds Slack assault 24.16 --from 23.17
  adjutant odds \"G. Smith\" fire 50.15 --from 49.17")]
pub struct Args {
    /// The attackers, `fire`, `assault` or `charge`, and the target. A hex stands for all who are in it
    #[arg(value_name = "WORDS", required = true)]
    words: Vec<String>,
    /// Suppose that the attackers stood in this hex, formed to fight and facing the target
    #[arg(long, value_name = "HEX")]
    from: Option<String>,
    /// Ask of a scenario's set-up, with no game
    #[arg(long, value_name = "ID|FILE")]
    scenario: Option<String>,
}

impl Args {
    pub fn run(self, cx: &Context) -> Result<Reply> {
        let question = self.question()?;
        let subject = Subject::open(cx, self.scenario.as_deref())?;
        under_rules!(subject.rules()?, odds(&question, cx, subject))
    }

    fn question(&self) -> Result<Question> {
        // The whole question may have been put in quotes.
        let words: Vec<&str> = match &self.words[..] {
            [whole] => whole.split_whitespace().collect_vec(),
            words => words.iter().map(String::as_str).collect_vec(),
        };
        let verb = |(at, word): (usize, &&str)| match word.to_lowercase().as_str() {
            "fire" | "fires" => Some((at, Attack::Fire)),
            "assault" | "assaults" | "charge" | "charges" => Some((at, Attack::Assault)),
            _ => None,
        };
        let (at, attack) = words.iter().enumerate().find_map(verb).context(SHAPE)?;
        let names = words[..at].iter().flat_map(|word| word.split([',', '+'])).map(str::trim);
        let by = names.filter(|name| !["", "and"].contains(name)).map(Into::into).collect_vec();
        let on = match &words[at + 1..] {
            ["on" | "at", target @ ..] | target => target.join(" "),
        };
        ensure!(!by.is_empty() && !on.is_empty(), SHAPE);
        Ok(Question { by, attack, on, from: self.from.clone() })
    }
}

fn odds<R: Rules>(question: &Question, cx: &Context, subject: Subject) -> Result<Reply> {
    subject.ask(cx, |rules: &R, position| {
        let answer = rules.odds(position, question).map_err(|why| anyhow!(why))?;
        let mut page = cx.console.page();
        page.account(&answer.account);
        let check = cx.advisor().command("check");
        Ok(Reply::words(page, answer.json, format!("{check} gives the odds of a draft's attacks.")))
    })
}

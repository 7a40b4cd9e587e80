//! `adjutant los`

use anyhow::{Context as _, Result};
use serde_json::json;

use super::console::Reply;
use super::context::Context;
use super::subject::Subject;
use crate::hexmap::{Board, Hex, Obstacle};
use crate::player::Error;
use crate::rule_sets::{Rules, under_rules};
use crate::view::{Scene, Section};

/// Say whether one hex can see another, and what blocks the sight
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  adjutant los 24.15 20.16\n  adjutant los Cumming McGinnis")]
pub struct Args {
    /// A hex, or a unit for the hex that it stands in
    #[arg(value_name = "HEX")]
    from: String,
    /// Another
    #[arg(value_name = "HEX")]
    to: String,
    /// Ask of a scenario's set-up, with no game
    #[arg(long, value_name = "ID|FILE")]
    scenario: Option<String>,
}

impl Args {
    pub fn run(self, cx: &Context) -> Result<Reply> {
        let subject = Subject::open(cx, self.scenario.as_deref())?;
        under_rules!(subject.rules()?, sight(&self, cx, subject))
    }
}

/// What the rules say of one line.
struct Finding {
    from: Hex,
    to: Hex,
    between: Vec<[Hex; 2]>,
    obstacle: Option<Obstacle>,
    visibility: Option<u32>,
}

fn sight<R: Rules>(args: &Args, cx: &Context, subject: Subject) -> Result<Reply> {
    subject.ask(cx, |rules: &R, position| {
        let scene = rules.scene(position).ok_or(Error::NoMap)?;
        let (from, to) = (hex(&scene, &args.from)?, hex(&scene, &args.to)?);
        let finding = Finding {
            from,
            to,
            between: rules.sight_line(position, from, to),
            obstacle: rules.obstacle(position, from, to),
            visibility: rules.visibility(position),
        };
        Ok(tell(cx, scene.board, finding))
    })
}

fn hex(scene: &Scene<'_>, name: &str) -> Result<Hex> {
    scene.locate(name)?.first().copied().with_context(|| format!("{name} is not on the map"))
}

fn tell(cx: &Context, board: &Board, finding: Finding) -> Reply {
    let Finding { from, to, between, obstacle, visibility } = finding;
    let cause = obstacle.map(|obstacle| obstacle.kind.name());
    let blocked_at = obstacle.map(|obstacle| board.label(obstacle.hex));
    let (start, end, range) = (board.label(from), board.label(to), from.distance(to));
    let mut page = cx.console.page();
    page.paragraph(&match cause.zip(blocked_at.as_ref()) {
        None => format!("{start} sees {end}, at range {range}."),
        Some((cause, at)) => {
            format!("{start} cannot see {end}, at range {range}: blocked by {cause} in {at}.")
        }
    });
    if let Some(limit) = visibility.filter(|limit| obstacle.is_none() && range > *limit) {
        page.paragraph(&format!("In this turn, though, visibility ends at range {limit}."));
    }
    let ground = |hex: Hex| match board.cell(hex) {
        Some(cell) => {
            format!("{} {}, level {}", board.label(hex), cell.terrain.name(), cell.height)
        }
        None => "off the map".to_owned(),
    };
    let between = between.into_iter().map(|[one, other]| match one == other {
        true => ground(one),
        false => format!("between {} and {}", ground(one), ground(other)),
    });
    let line = [ground(from)].into_iter().chain(between).chain((from != to).then(|| ground(to)));
    page.sections(&[Section::listing("The line", line)]);
    let json = json!({
        "from": start,
        "to": end,
        "range": range,
        "clear": obstacle.is_none(),
        "blocked_at": blocked_at,
        "blocked_by": cause,
        "visibility": visibility,
    });
    let map = cx.advisor().command(&format!("map --around {start}"));
    Reply::words(page, json, format!("{map} shows the ground."))
}

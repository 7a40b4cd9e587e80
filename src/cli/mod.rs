//! The command line: its arguments, one file for each command, and what the commands share.

mod advice;
mod beacon;
mod console;
mod context;
mod evidence;
mod exit;
mod files;
mod mails;
mod output;
mod paragraphs;
mod results;
mod subject;
mod turn;

mod check;
mod completions;
mod demo;
mod draft;
mod export;
mod join;
mod keygen;
mod los;
mod map;
mod new;
mod notice;
mod odds;
mod outbox;
mod play;
mod propose;
mod receive;
mod replay;
mod report;
mod resolve;
mod roll;
mod scenarios;
mod sheet;
mod sign;
mod status;
mod unsign;
mod verify;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Parser, Subcommand};

use console::{Console, Reply};
use context::Context;

const OVERVIEW: &str = "\
To play in your web browser:
  adjutant play

The same game by commands:
  adjutant keygen --name \"Your name\"
  adjutant new vicksburg --scenario champion-hill/5.1 --side union
      send vicksburg/outbox.txt; your opponent runs `adjutant join`
  cd vicksburg
  adjutant receive reply.eml
  adjutant draft
      edit orders.txt
  adjutant check
  adjutant sign
      send outbox.txt

Exit codes: 0 done, 1 refused with nothing changed, 2 wrong usage, 3 a proof failed.";

/// Referees American Civil War wargames played by mail, with dice that anyone can verify.
#[derive(Parser)]
#[command(name = "adjutant", version, after_help = OVERVIEW)]
struct Cli {
    /// The game folder
    #[arg(short = 'C', global = true, value_name = "DIR", default_value = ".")]
    #[arg(help_heading = "Global options")]
    folder: PathBuf,
    /// Your key file [default: $ADJUTANT_KEY, else the one in your configuration folder]
    #[arg(long, global = true, value_name = "FILE", help_heading = "Global options")]
    key: Option<PathBuf>,
    /// Print one JSON value in place of words
    #[arg(long, global = true, help_heading = "Global options")]
    json: bool,
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Play(play::Args),
    Demo(demo::Args),
    Keygen(keygen::Args),
    Scenarios(scenarios::Args),
    New(new::Args),
    Join(join::Args),
    Receive(receive::Args),
    Status(status::Args),
    Draft(draft::Args),
    Check(check::Args),
    Sign(sign::Args),
    Unsign(unsign::Args),
    Roll(roll::Args),
    Outbox(outbox::Args),
    Report(report::Args),
    Map(map::Args),
    Odds(odds::Args),
    Los(los::Args),
    Replay(replay::Args),
    Propose(propose::Args),
    Resign(notice::Resign),
    Reveal(notice::Reveal),
    Resolve(resolve::Args),
    Verify(verify::Args),
    Export(export::Args),
    Completions(completions::Args),
}

impl Command {
    fn run(self, cx: &Context) -> anyhow::Result<Reply> {
        match self {
            Command::Play(args) => args.run(cx),
            Command::Demo(args) => args.run(cx),
            Command::Keygen(args) => args.run(cx),
            Command::Scenarios(args) => args.run(cx),
            Command::New(args) => args.run(cx),
            Command::Join(args) => args.run(cx),
            Command::Receive(args) => args.run(cx),
            Command::Status(args) => args.run(cx),
            Command::Draft(args) => args.run(cx),
            Command::Check(args) => args.run(cx),
            Command::Sign(args) => args.run(cx),
            Command::Unsign(args) => args.run(cx),
            Command::Roll(args) => args.run(cx),
            Command::Outbox(args) => args.run(cx),
            Command::Report(args) => args.run(cx),
            Command::Map(args) => args.run(cx),
            Command::Odds(args) => args.run(cx),
            Command::Los(args) => args.run(cx),
            Command::Replay(args) => args.run(cx),
            Command::Propose(args) => args.run(cx),
            Command::Resign(args) => args.run(cx),
            Command::Reveal(args) => args.run(cx),
            Command::Resolve(args) => args.run(cx),
            Command::Verify(args) => args.run(cx),
            Command::Export(args) => args.run(cx),
            Command::Completions(args) => args.run(),
        }
    }
}

/// Runs the command that the process was given.
pub fn run() -> ExitCode {
    if play::is_double_click() {
        return play::after_double_click();
    }
    let Cli { folder, key, json, command } = Cli::parse();
    let cx = Context::new(Console::new(json), folder, key);
    cx.console.conclude(command.run(&cx))
}

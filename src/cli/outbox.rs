//! `adjutant outbox`

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result};
use serde_json::json;

use super::console::Reply;
use super::context::Context;
use super::files;
use super::output::{self, Kind, Product};
use crate::collect::CollectVec;
use crate::mail::Letter;
use crate::player::Player;
use crate::protocol::Key;
use crate::rule_sets::{Rules, under_rules};
use crate::sorted::SortedSet;
use crate::store::{Access, GameFiles};
use crate::view::layout::Format;
use crate::view::map;

/// What stands between two parts that are printed together.
const CUT: &str = "\n- - - - - - - - - - - - - - - - - cut here - - - - - - - - - - - - - - -\n\n";

/// A mail has at most 65,535 parts.
const MOST_DIGITS: usize = 5;

/// Print what you have to send, for a mail program or a forum
#[derive(clap::Args)]
#[command(after_help = "Examples:
  adjutant outbox --format bbcode --limit 10000
  adjutant outbox --format eml --out turn.eml")]
pub struct Args {
    /// How to lay it out
    #[arg(long, value_enum, ignore_case = true, default_value = "text")]
    format: Layout,
    /// Write it to this file
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    limit: Limit,
}

/// The length of a post.
#[derive(clap::Args)]
pub struct Limit {
    /// Split it into parts of at most N characters, for a forum or a chat
    #[arg(long = "limit", value_name = "N")]
    chars: Option<usize>,
}

impl Limit {
    /// A letter as text, in as many parts as it needs.
    pub fn parts(&self, cx: &Context, letter: &Letter) -> Result<Vec<String>> {
        let Some(chars) = self.chars else { return Ok(vec![letter.text()]) };
        // Signed by anyone but a player, the parts would pass for a stranger's.
        let has_signed = |key: &&Key| letter.documents.iter().any(|it| it.signer() == key.public());
        let key = cx.signer_if_any()?.map(|signer| signer.key());
        Ok(letter.parts(chars, key.filter(has_signed))?)
    }
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Layout {
    /// As in outbox.txt
    Text,
    /// A draft that a mail program opens, with a picture of the map
    Eml,
    /// For a chat or a newer forum
    Markdown,
    /// For an older forum
    Bbcode,
}

impl Args {
    pub fn run(self, cx: &Context) -> Result<Reply> {
        let folder = cx.folder()?;
        under_rules!(folder.rules()?, outbox(&self, cx, folder))
    }
}

fn outbox<R: Rules>(args: &Args, cx: &Context, folder: GameFiles) -> Result<Reply> {
    let player = cx.watch::<R>(folder)?;
    let is_spare = |file: &[u8]| player.is_spare_outbox(file);
    let (kind, parts) = (Kind::Letter(&is_spare), parts(args, cx, &player)?);
    let how = match (args.format, parts.len()) {
        (Layout::Eml, 1) => "open it in your mail program, address it and send it".into(),
        (Layout::Eml, count) => format!("open each of the {count} drafts, and send it"),
        (_, 1) => "send or post all of it".into(),
        (_, count) => format!("post each of the {count} parts by itself"),
    };
    let next = format!("{how}; give the answer to {}.", cx.advisor().command("receive FILE"));
    match args.out.as_deref() {
        // A mail program opens one draft from a file.
        Some(path)
            if args.format == Layout::Eml && parts.len() > 1 && !files::is_standard(path) =>
        {
            write_drafts(cx, kind, path, parts, next)
        }
        out => deliver(cx, kind, out, parts, &next),
    }
}

fn parts<R: Rules>(args: &Args, cx: &Context, player: &Player<'_, R>) -> Result<Vec<String>> {
    let format = match args.format {
        Layout::Text | Layout::Eml => Format::Text,
        Layout::Markdown => Format::Markdown,
        Layout::Bbcode => Format::BbCode,
    };
    let letter = player.letter(format)?;
    if args.format != Layout::Eml {
        return args.limit.parts(cx, &letter);
    }
    let picture = player.with_last_action(map::png)?.transpose()?;
    Ok(match args.limit.chars {
        Some(chars) => letter.eml_parts(picture.as_deref(), chars, player.key())?,
        None => vec![letter.eml(picture.as_deref())],
    })
}

/// Prints the parts of a mail, or writes them to one file.
pub fn deliver(
    cx: &Context,
    kind: Kind<'_>,
    out: Option<&Path>,
    parts: Vec<String>,
    next: &str,
) -> Result<Reply> {
    Ok(Product::new(kind, parts.join(CUT)).deliver(cx, out, next)?.with("parts", parts))
}

/// Writes `turn.eml` as `turn-1.eml`, `turn-2.eml` and so on.
fn write_drafts(
    cx: &Context,
    kind: Kind<'_>,
    path: &Path,
    parts: Vec<String>,
    next: String,
) -> Result<Reply> {
    let (stem, digits) = (path.file_stem().unwrap_or_default(), parts.len().to_string().len());
    let ending =
        path.extension().map(|ending| format!(".{}", ending.display())).unwrap_or_default();
    let numbered = |n: usize, digits: usize| {
        path.with_file_name(format!("{}-{n:0digits$}{ending}", stem.display()))
    };
    let paths = (1..=parts.len()).map(|n| numbered(n, digits)).collect_vec();
    paths.iter().try_for_each(|path| output::vet(cx, path, kind, &[]))?;
    let drafts = paths.iter().zip(&parts).map(|(path, part)| (path.as_path(), part.as_bytes()));
    files::write(&drafts.collect_vec(), Access::Shared)?;
    // A part of an earlier, longer mail would pass for one of this.
    let numbered = &numbered;
    let earlier = (1..=MOST_DIGITS).flat_map(|digits| {
        (1..).map(move |n| numbered(n, digits)).take_while(|path| path.is_file())
    });
    let is_left_over =
        |old: &PathBuf| !paths.contains(old) && output::vet(cx, old, kind, &[]).is_ok();
    for old in earlier.filter(is_left_over).collect::<SortedSet<_>>() {
        fs::remove_file(&old).with_context(|| format!("cannot remove {}", old.display()))?;
    }
    let names: Vec<_> = files::names(&paths);
    let mut page = cx.console.page();
    page.lines(&names.iter().map(|name| format!("Wrote {name}.")).collect_vec());
    Ok(Reply::words(page, json!({ "files": names, "parts": parts }), next))
}

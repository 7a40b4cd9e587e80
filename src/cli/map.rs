//! `adjutant map`

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::console::Reply;
use super::context::Context;
use super::files;
use super::output::{Kind, Product};
use super::subject::Subject;
use crate::player::Error;
use crate::rule_sets::{Rules, under_rules};
use crate::store::Access;
use crate::view::Scene;
use crate::view::map::{self, Window};

/// Draw the field as text, SVG or PNG
#[derive(clap::Args)]
#[command(after_help = "Examples:
  adjutant map --around Hovey
  adjutant map --out field.png --step 12
  adjutant map --out plan.svg --orders orders.txt
  adjutant map --out setup.png --scenario champion-hill/5.1")]
pub struct Args {
    /// Write a picture, whose name ends in .svg or .png, or the text as .txt
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Show only the ground near a hex, unit, formation or place
    #[arg(long, value_name = "HEX|UNIT")]
    around: Option<String>,
    /// How many hexes to show on each side of it
    #[arg(long, value_name = "HEXES", default_value_t = 7, requires = "around")]
    radius: u16,
    /// Look back at the end of this step
    #[arg(long, value_name = "N")]
    step: Option<u64>,
    /// Draw the paths, fields of fire and command radii of these orders
    #[arg(long, value_name = "FILE", conflicts_with = "step")]
    orders: Vec<PathBuf>,
    /// Draw a scenario's set-up, with no game
    #[arg(long, value_name = "ID|FILE", conflicts_with_all = ["step", "orders"])]
    scenario: Option<String>,
}

#[derive(Clone, Copy)]
enum Medium {
    Text,
    Svg,
    Png,
}

impl Args {
    pub fn run(self, cx: &Context) -> Result<Reply> {
        let medium = self.medium()?;
        let subject = Subject::open(cx, self.scenario.as_deref())?;
        let draw = |scene: Scene<'_>| self.draw(medium, &scene);
        let drawn = under_rules!(subject.rules()?, picture(&self, cx, subject, &draw))?;
        let next = match (self.file(), self.orders.is_empty()) {
            (None, _) => "--around UNIT looks closer, and --out map.png makes a picture.",
            (_, true) => "open it in a browser or a picture viewer.",
            (_, false) => "open it, and keep it from your opponent: it shows your plans.",
        };
        let access = if self.orders.is_empty() { Access::Shared } else { Access::Private };
        Product { kind: Kind::Map, bytes: drawn, access }.deliver(cx, self.file(), next)
    }

    fn file(&self) -> Option<&Path> {
        self.out.as_deref().filter(|path| !files::is_standard(path))
    }

    fn medium(&self) -> Result<Medium> {
        let Some(path) = self.file() else { return Ok(Medium::Text) };
        match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("txt") => Ok(Medium::Text),
            Some("svg") => Ok(Medium::Svg),
            Some("png") => Ok(Medium::Png),
            _ => bail!("{}: end the name with .svg, .png or .txt", path.display()),
        }
    }

    fn draw(&self, medium: Medium, scene: &Scene<'_>) -> Result<Vec<u8>> {
        let window = match (&self.around, medium) {
            (Some(name), _) => Window::around(scene.board, &scene.locate(name)?, self.radius),
            (None, Medium::Text) => Window::troops(scene),
            (None, _) => Window::whole(scene.board),
        };
        Ok(match medium {
            Medium::Text => map::text(scene, window).into(),
            Medium::Svg => map::svg(scene, window).into(),
            Medium::Png => map::png(scene, window)?,
        })
    }
}

fn picture<R: Rules>(
    args: &Args,
    cx: &Context,
    subject: Subject,
    draw: &dyn Fn(Scene<'_>) -> Result<Vec<u8>>,
) -> Result<Vec<u8>> {
    let folder = match subject {
        Subject::Game(folder) if folder.is_joined() => *folder,
        set_up => {
            return set_up.ask(cx, |rules: &R, at| draw(rules.scene(at).ok_or(Error::NoMap)?));
        }
    };
    let player = cx.watch::<R>(folder)?;
    match args.orders.is_empty() {
        true => player.with_scene(args.step, draw)?,
        false => draw(player.plan(&files::orders(&args.orders)?)?),
    }
}

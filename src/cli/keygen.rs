//! `adjutant keygen`

use std::path::PathBuf;

use anyhow::{Result, anyhow, ensure};
use serde_json::json;
use zeroize::Zeroizing;

use super::advice::quoted;
use super::console::Reply;
use super::context::{self, Context};
use super::files;
use crate::protocol::Key;
use crate::store::Folder;

/// Make your key, once for all your games
#[derive(clap::Args)]
#[command(after_help = "Example:\n  adjutant keygen --name \"Ann Lee\"")]
pub struct Args {
    /// The name that your opponents see
    #[arg(long)]
    name: String,
    /// Where to write it [default: where the other commands look for it]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

impl Args {
    pub fn run(self, cx: &Context) -> Result<Reply> {
        let path = self.out.clone().map_or_else(|| cx.key_path(), Ok)?;
        let key = Key::new(&self.name, &Zeroizing::new(context::random()?))?;
        if files::is_standard(&path) {
            let json = json!({ "text": key.to_file_text().as_str(), "public": key.public() });
            let next = "keep this where only you can read it, and give that file to --key.";
            return Ok(Reply::product(key.to_file_text().as_str(), json, next));
        }
        ensure!(
            !Folder::reserves(&files::place(&path)),
            "{} belongs to the game in that folder; give another name",
            path.display()
        );
        ensure!(
            !path.exists(),
            "{} already exists, and a key is never overwritten: your games need it. Use that key, \
             or make another with --out FILE",
            path.display()
        );
        files::write_secret(&path, &key.to_file_text())
            .map_err(|why| anyhow!("cannot write {}: {why}", path.display()))?;

        let (public, fingerprint) = (key.public(), key.public().fingerprint());
        let mut page = cx.console.page();
        page.lines(&[
            format!("Made a key for \"{}\" in {}", key.name(), path.display()),
            format!("Public key: {public}"),
            format!("Fingerprint: {fingerprint}"),
        ]);
        page.paragraph("Keep a backup of that file, and never send it to anyone.");
        let file = path.display().to_string();
        let json = json!({ "file": file, "name": key.name(), "public": public, "fingerprint": fingerprint });
        let named = self.out.as_deref().or(cx.key_flag());
        let flag = named.map(|path| format!(", with `--key {}`", quoted(path))).unwrap_or_default();
        let next = format!("start a game with `adjutant new` or `adjutant join`{flag}.");
        Ok(Reply::words(page, json, next))
    }
}

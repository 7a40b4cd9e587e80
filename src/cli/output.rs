//! Where a command's product goes: the standard output, a new file, or over an earlier product of
//! the same kind. Nothing else is ever overwritten.

use std::path::Path;

use anyhow::{Result, bail, ensure};
use serde_json::json;

use super::console::Reply;
use super::context::Context;
use super::files;
use crate::limits::MAIL_BYTES;
use crate::player::{holds_key, is_spare_export};
use crate::protocol::StateFile;
use crate::store::{self, Access, Folder, GameFiles, read_file};
use crate::text;
use crate::view::{map, report};

/// What a command writes, and so may write over.
#[derive(Clone, Copy)]
pub enum Kind<'a> {
    /// A picture of the field, or its text.
    Map,
    /// The replay page.
    Replay,
    /// A step's report.
    Report,
    /// A beacon roll or its result, given with its text, which replaces only itself.
    Post(&'a str),
    /// A state file.
    State,
    /// A player's mail, with the test of whether a file is an earlier one that he can spare.
    Letter(&'a dyn Fn(&[u8]) -> bool),
    /// The whole of this game.
    Export(&'a GameFiles),
}

impl Kind<'_> {
    fn name(self) -> &'static str {
        match self {
            Kind::Map => "map",
            Kind::Replay => "replay",
            Kind::Report => "report",
            Kind::Post(_) => "copy of this post",
            Kind::State => "state file",
            Kind::Letter(..) => "outbox of yours",
            Kind::Export(_) => "export of this game",
        }
    }

    fn is_kind_of(self, bytes: &[u8]) -> bool {
        let as_text = |is: fn(&str) -> bool| text::decode(bytes).is_ok_and(|text| is(&text));
        match self {
            Kind::Map => map::is_png(bytes) || as_text(map::is_svg) || as_text(map::is_text),
            Kind::Replay => as_text(crate::page::is_replay),
            Kind::Report => as_text(report::is_report),
            Kind::Post(text) => bytes == text.as_bytes(),
            Kind::State => as_text(StateFile::is_laid_out_as_one),
            Kind::Letter(is_spare) => is_spare(bytes),
            Kind::Export(files) => is_spare_export(files, bytes),
        }
    }
}

/// Checks that writing there loses nothing. `inputs` are the files that the command reads.
pub fn vet(cx: &Context, path: &Path, kind: Kind<'_>, inputs: &[&Path]) -> Result<()> {
    if files::is_standard(path) || path.metadata().is_ok_and(|there| !there.is_file()) {
        return Ok(());
    }
    let shown = path.display();
    ensure!(
        !inputs.iter().any(|input| files::same(path, input)),
        "{shown} is named twice, and would be overwritten; give each output a file of its own"
    );
    let is_own_copy = match kind {
        Kind::Map => files::same(path, &cx.root.join(store::MAP)),
        Kind::Letter(..) => files::same(path, &cx.root.join(store::OUTBOX)),
        _ => false,
    };
    ensure!(
        is_own_copy || !Folder::reserves(&files::place(path)),
        "{shown} belongs to the game in that folder; give another name"
    );
    if !path.exists() {
        return Ok(());
    }
    match read_file(path, MAIL_BYTES) {
        Ok(bytes) if bytes.is_empty() || kind.is_kind_of(&bytes) => Ok(()),
        Ok(bytes) if holds_key(&bytes) => {
            bail!("{shown} is a key file, and is never overwritten; give another name")
        }
        _ => bail!(
            "{shown} exists, and is not plainly an earlier {}, so it was left alone; give another \
             name, or delete it first",
            kind.name()
        ),
    }
}

/// The one file that a command makes.
pub struct Product<'a> {
    /// What it is.
    pub kind: Kind<'a>,
    /// Its content.
    pub bytes: Vec<u8>,
    /// Who may read it.
    pub access: Access,
}

impl<'a> Product<'a> {
    /// One that holds no secret.
    pub fn new(kind: Kind<'a>, bytes: impl Into<Vec<u8>>) -> Self {
        Product { kind, bytes: bytes.into(), access: Access::Shared }
    }

    /// Writes it to a file and says so, or prints it for no file or `-`.
    pub fn deliver(self, cx: &Context, out: Option<&Path>, next: &str) -> Result<Reply> {
        let Some(path) = out.filter(|path| !files::is_standard(path)) else {
            let json = json!({ "text": String::from_utf8_lossy(&self.bytes) });
            return Ok(Reply::product(self.bytes, json, next));
        };
        vet(cx, path, self.kind, &[])?;
        files::write(&[(path, &self.bytes)], self.access)?;
        let mut page = cx.console.page();
        page.lines(&[format!("Wrote {}.", path.display())]);
        let json = json!({ "file": path.display().to_string(), "bytes": self.bytes.len() });
        Ok(Reply::words(page, json, next))
    }
}

//! What reaches the terminal: replies, warnings and progress.

use std::io::{self, IsTerminal, Write};
use std::process::ExitCode;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use serde_json::{Value, json};

use super::exit;
use crate::game::Progress;
use crate::player::Warning;
use crate::text::plain;
use crate::view::layout::{Format, Page};
use crate::view::{Entry, Section};

/// What a command has to say.
pub struct Reply {
    output: Output,
    json: Value,
    next: String,
    error: Option<anyhow::Error>,
}

enum Output {
    /// Words for the player, which the next step follows.
    Words(String),
    /// Something to save or pipe on, which nothing may follow.
    Product(Vec<u8>),
}

impl Reply {
    /// A page for the player, the same as JSON, and what he does next.
    pub fn words(page: Page, json: Value, next: impl Into<String>) -> Reply {
        Reply { output: Output::Words(page.finish()), json, next: next.into(), error: None }
    }

    /// A file's worth of output. What to do next goes to the standard error stream.
    pub fn product(bytes: impl Into<Vec<u8>>, json: Value, next: impl Into<String>) -> Reply {
        Reply { output: Output::Product(bytes.into()), json, next: next.into(), error: None }
    }

    /// The same reply with one more field in its JSON.
    pub fn with(mut self, field: &str, value: impl Into<Value>) -> Reply {
        self.json[field] = value.into();
        self
    }

    /// The same reply from a command that, after all it has to tell, may have failed.
    pub fn failing(self, error: Option<impl Into<anyhow::Error>>) -> Reply {
        Reply { error: error.map(Into::into), ..self }
    }
}

/// The two output streams.
#[derive(Clone, Copy)]
pub struct Console {
    json: bool,
}

impl Console {
    /// With `json`, the standard output gets one JSON value and nothing else.
    pub fn new(json: bool) -> Console {
        Console { json }
    }

    /// Whether a program reads the standard output.
    pub fn is_json(&self) -> bool {
        self.json
    }

    /// Plain text, with bold headings if a terminal shows them.
    pub fn format(&self) -> Format {
        let unwanted = std::env::var_os("NO_COLOR").is_some();
        let shown = anstream::AutoStream::choice(&io::stdout()) != anstream::ColorChoice::Never;
        let colour = io::stdout().is_terminal() && shown && !unwanted && !self.json;
        if colour { Format::Terminal } else { Format::Text }
    }

    /// An empty page for a reply.
    pub fn page(&self) -> Page {
        Page::new(self.format())
    }

    /// Prints how a command ended, and gives its exit code.
    pub fn conclude(&self, outcome: anyhow::Result<Reply>) -> ExitCode {
        let error = match outcome {
            Ok(reply) => match self.reply(&reply) {
                Ok(()) => reply.error,
                Err(error) => Some(anyhow::anyhow!("cannot write the output: {error}")),
            },
            Err(error) => {
                if self.json {
                    // The words that follow say what matters, if this fails too.
                    let _ = print_json(&exit::json(&error, json!({})));
                }
                Some(error)
            }
        };
        error.map_or(ExitCode::SUCCESS, |error| {
            self.aside(&exit::words(&error));
            exit::code(&error).into()
        })
    }

    fn reply(&self, reply: &Reply) -> io::Result<()> {
        // An error ends with its own way out.
        let next = match reply.error {
            None => format!("Next: {}\n", plain(&reply.next)),
            Some(_) => String::new(),
        };
        match &reply.output {
            _ if self.json => {
                let mut json = reply.json.clone();
                match (&reply.error, json.as_object_mut()) {
                    (Some(error), _) => json = exit::json(error, json),
                    (None, Some(fields)) => {
                        fields.insert("advice".into(), json!(plain(&reply.next)));
                    }
                    (None, None) => {}
                }
                print_json(&json)
            }
            Output::Words(words) => {
                let gap = if words.is_empty() { "" } else { "\n" };
                print(anstream::stdout(), format!("{words}{gap}{next}").as_bytes())
            }
            Output::Product(bytes) => {
                print(io::stdout(), bytes)?;
                self.aside(&next);
                Ok(())
            }
        }
    }

    /// Asks a person at a terminal before something that cannot be undone. A script is not asked.
    pub fn confirm(&self, question: &str) -> anyhow::Result<()> {
        if io::stdin().is_terminal() && io::stderr().is_terminal() {
            self.aside(&format!("{question} [y/N] "));
            let mut answer = String::new();
            io::stdin().read_line(&mut answer)?;
            let agreed = ["y", "yes"].contains(&answer.trim().to_lowercase().as_str());
            anyhow::ensure!(agreed, "the answer was not yes, so nothing was signed");
        }
        Ok(())
    }

    /// Says something that does not stop the command.
    pub fn warn(&self, warning: &str) {
        self.aside(&format!("warning: {}\n", plain(warning)));
    }

    /// Does some work, and then says what it had to warn of, even if it failed.
    pub fn heed<T>(&self, work: impl FnOnce(&mut Vec<Warning>) -> T) -> T {
        let mut warnings = Vec::new();
        let outcome = work(&mut warnings);
        Warning::in_words(warnings).iter().for_each(|words| self.warn(words));
        outcome
    }

    /// Writes beside the output, where a failure has nowhere to be reported.
    pub fn aside(&self, words: &str) {
        let _ = print(io::stderr(), words.as_bytes());
    }

    /// Moves a bar that shows on a terminal, and clears itself when this is dropped.
    pub fn progress(&self, doing: &'static str) -> impl FnMut(Progress) + use<> {
        let style = ProgressStyle::with_template("{msg} [{bar:40}] {percent}%")
            .map_or_else(|_| ProgressStyle::default_bar(), |style| style.progress_chars("=> "));
        let bar = ProgressBar::with_draw_target(None, ProgressDrawTarget::stderr())
            .with_style(style)
            .with_message(doing)
            .with_finish(indicatif::ProgressFinish::AndClear);
        move |Progress { done, total }| {
            bar.set_length(total);
            bar.set_position(done);
        }
    }
}

/// Sections as JSON.
pub fn sections_json(sections: &[Section]) -> Value {
    let entry = |entry: &Entry| json!({ "line": entry.line, "details": entry.details });
    let told = sections.iter().filter(|section| !section.entries.is_empty());
    told.map(|section| {
        let entries: Value = section.entries.iter().map(entry).collect();
        json!({ "heading": section.heading, "entries": entries })
    })
    .collect()
}

/// JSON leaves most of what steers a terminal unescaped, so that is done here.
fn print_json(json: &Value) -> io::Result<()> {
    let mut text = String::new();
    for c in format!("{json:#}\n").chars() {
        if crate::text::is_invisible(c) || (c.is_whitespace() && !c.is_ascii()) {
            text.extend(c.encode_utf16(&mut [0; 2]).iter().map(|unit| format!("\\u{unit:04x}")));
        } else {
            text.push(c);
        }
    }
    print(io::stdout(), text.as_bytes())
}

/// A reader that has seen enough, such as `head`, is no error.
fn print(mut stream: impl Write, bytes: &[u8]) -> io::Result<()> {
    match stream.write_all(bytes).and_then(|()| stream.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        outcome => outcome,
    }
}

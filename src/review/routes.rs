//! What the page may ask for. A request names students and problems, and never a file on the disk.

use serde::Deserialize;
use serde_json::json;

use super::session::{Session, Work};
use crate::class::marks::{ClassEdit, Direction, Edited, WorkEdit};
use crate::model::{Blame, Error, Result};
use crate::report::class::marking::SCRIPTS;

const HTML: &str = "text/html; charset=utf-8";
const SCRIPT: &str = "text/javascript; charset=utf-8";
const JSON: &str = "application/json";
const TEXT: &str = "text/plain; charset=utf-8";

/// An answer to a request.
pub struct Reply {
    pub status: u16,
    pub kind: &'static str,
    pub body: String,
}

/// What the page wants done.
#[derive(Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
enum Command {
    Work {
        at: Work,
        edit: WorkEdit,
    },
    Class(ClassEdit),
    /// `step` is the one that the page offered, which another tab may have gone past.
    Go {
        direction: Direction,
        step: String,
    },
    GradeAgain,
}

impl Reply {
    pub fn text(status: u16, body: impl Into<String>) -> Self {
        Self {
            status,
            kind: TEXT,
            body: body.into(),
        }
    }

    fn of(kind: &'static str, body: Result<String>) -> Self {
        match body {
            Ok(body) => Self {
                status: 200,
                kind,
                body,
            },
            Err(error) if error.blame == Blame::Input => Self::text(422, error.to_string()),
            Err(error) => Self::text(500, error.to_string()),
        }
    }
}

pub fn get(session: &mut Session, url: &str) -> Reply {
    let (path, query) = url.split_once('?').unwrap_or((url, ""));
    let value = |name: &str| {
        let mut pairs = form_urlencoded::parse(query.as_bytes());
        let found = pairs.find(|(key, _)| key == name);
        found.map(|(_, value)| value).unwrap_or_default()
    };
    if let Err(error) = session.refresh() {
        return Reply::of(TEXT, Err(error));
    }
    let view = session.view();
    match path {
        "" => Reply::of(HTML, view.page()),
        _ if let Some((_, script)) = SCRIPTS.iter().find(|(name, _)| *name == path) => {
            Reply::of(SCRIPT, Ok(script.to_string()))
        }
        "state" => Reply::of(JSON, Ok(state(session).to_string())),
        "work" => Reply::of(HTML, view.work(&value("student"), &value("problem"))),
        "feedback" => Reply::of(HTML, view.feedback(&value("student"))),
        "similar.html" => Reply::of(HTML, view.similar()),
        "file" => Reply::of(TEXT, session.handed_in(&value("path"))),
        _ => Reply::text(404, "There is no such page."),
    }
}

pub fn post(session: &mut Session, url: &str, body: &[u8]) -> Reply {
    match (url, serde_json::from_slice(body)) {
        ("edit", Ok(command)) => Reply::of(JSON, carry_out(session, command)),
        ("edit", Err(error)) => Reply::text(400, format!("The edit cannot be read: {error}")),
        _ => Reply::text(404, "There is no such page."),
    }
}

fn carry_out(session: &mut Session, command: Command) -> Result<String> {
    let edited: Edited = match command {
        Command::Work { at, edit } => session.edit_work(&at, &edit)?,
        Command::Class(edit) => session.edit_class(&edit)?,
        Command::Go { direction, step } => session.edit(|class| {
            if class.next_step(direction) != Some(&step) {
                let error = Error::input("another edit has been made since");
                return Err(error.help("see what the button offers now"));
            }
            class.go(direction)
        })?,
        Command::GradeAgain => session.grade_again()?,
    };
    let reply = json!({
        "description": edited.description,
        "caveat": edited.caveat,
        "place": edited.place,
        "rows": session.view().rows(&edited.students)?,
        "state": state(session),
    });
    Ok(reply.to_string())
}

fn state(session: &Session) -> serde_json::Value {
    json!({
        "version": session.version(),
        "undo": session.next_step(Direction::Undo),
        "redo": session.next_step(Direction::Redo),
        "notices": session.notices(),
    })
}

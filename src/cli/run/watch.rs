//! `judge run --watch`. It polls, as change events do not cross from a Windows drive into WSL2 or
//! into Docker.

use std::path::PathBuf;
use std::time::Duration;

use crate::cli::{Context, Status};
use crate::files::permissions::{Stamp, stamp};
use crate::language::Submission;
use crate::model::Result;

const PAUSE: Duration = Duration::from_millis(150);

/// Differs after any save. `None` while an editor has a file moved away.
fn stamps(paths: &[PathBuf]) -> Option<Vec<Stamp>> {
    let submissions = paths
        .iter()
        .map(|path| Submission::at(path).ok())
        .collect::<Option<Vec<_>>>()?;
    let files = submissions
        .iter()
        .flat_map(|it| it.files.iter().map(|file| it.root.join(file)));
    files
        .map(|file| file.metadata().ok().map(|metadata| stamp(&metadata)))
        .collect()
}

/// Judges now and after every save, until Ctrl-C.
pub fn forever(
    context: &Context,
    paths: &[PathBuf],
    judge: impl Fn() -> Result<Status>,
) -> Result<Status> {
    let mut judged = stamps(paths);
    if judged.is_none() {
        return judge();
    }
    loop {
        judge()?;
        context.tell("Waiting for the next save. Ctrl-C stops.");
        let mut seen = judged.clone();
        loop {
            std::thread::sleep(PAUSE);
            let before = std::mem::replace(&mut seen, stamps(paths));
            // A save can take several writes, so it must be seen twice alike.
            if seen.is_some() && seen != judged && seen == before {
                break;
            }
        }
        judged = seen;
        context.tell("\n── saved ──");
    }
}

//! Progress on standard error: a bar on a terminal, and elsewhere a plain line now and then.

use std::io::{self, Write};
use std::sync::Mutex;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::one_line;

/// Work that is done sooner than this logs nothing.
const FIRST_LINE_AFTER: Duration = Duration::from_secs(2);
const LINE_EVERY: Duration = Duration::from_secs(10);

/// Counts steps from any thread. The bar is wiped when this is finished or dropped.
pub struct Progress {
    bar: ProgressBar,
    next_line_at: Mutex<Duration>,
}

impl Progress {
    /// `label` says what is going on, as in "judging".
    pub fn new(label: &str) -> Self {
        let style = ProgressStyle::with_template(
            "{prefix:.bold} [{bar:24.cyan}] {pos}/{len} {elapsed} {wide_msg:.dim}",
        )
        .expect("the template is fixed")
        .progress_chars("=> ");
        let bar = ProgressBar::new(0)
            .with_style(style)
            .with_prefix(one_line(label))
            .with_finish(ProgressFinish::AndClear);
        if !bar.is_hidden() {
            // The clock keeps moving while a compiler runs.
            bar.enable_steady_tick(Duration::from_millis(250));
        }
        Self {
            bar,
            next_line_at: Mutex::new(FIRST_LINE_AFTER),
        }
    }

    pub fn set_total(&self, steps: usize) {
        self.bar.set_length(steps as u64);
    }

    pub fn add_total(&self, steps: usize) {
        self.bar.inc_length(steps as u64);
    }

    /// Counts one step, which `message` names.
    pub fn advance(&self, message: &str) {
        self.bar.inc(1);
        if !self.bar.is_hidden() {
            self.bar.set_message(one_line(message));
        } else if let Some(line) = self.line_due(self.bar.elapsed(), message) {
            // With standard error gone there is nobody left to tell.
            let _ = writeln!(io::stderr(), "{line}");
        }
    }

    pub fn finish(&self) {
        self.bar.finish_and_clear();
    }

    fn line_due(&self, elapsed: Duration, message: &str) -> Option<String> {
        let mut next_line_at = self.next_line_at.lock().ok().filter(|at| elapsed >= **at)?;
        *next_line_at = elapsed + LINE_EVERY;
        let (done, total) = (self.bar.position(), self.bar.length().unwrap_or_default());
        let count = if total >= done {
            format!("{done}/{total}")
        } else {
            done.to_string()
        };
        let line = format!(
            "{}: {count} after {} s  {}",
            self.bar.prefix(),
            elapsed.as_secs(),
            one_line(message)
        );
        Some(line.trim_end().to_owned())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_log_gets_few_lines() {
        let progress = Progress {
            bar: ProgressBar::hidden().with_prefix("judging"),
            next_line_at: FIRST_LINE_AFTER.into(),
        };
        progress.set_total(30);
        let step = |second| {
            progress.bar.inc(1);
            progress.line_due(Duration::from_secs(second), "a\x1b.py")
        };
        let lines: Vec<String> = (1..=20).filter_map(step).collect();
        assert_eq!(
            lines,
            [
                "judging: 2/30 after 2 s  a\\u{1b}.py",
                "judging: 12/30 after 12 s  a\\u{1b}.py"
            ]
        );
    }
}

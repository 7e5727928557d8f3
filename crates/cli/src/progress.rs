//! A progress bar on standard error: only on a terminal, and only once the work has taken a while.

use std::io::IsTerminal;
use std::sync::atomic::{AtomicU8, Ordering::Relaxed};
use std::time::Duration;

use antipode_search::{Budget, Progress};
use indicatif::{HumanCount, ProgressDrawTarget, ProgressStyle};

const PATIENCE: Duration = Duration::from_millis(400);

/// What is on the screen. Searches inside counted work report too, and must not replace its bar.
const NOTHING: u8 = 0;
const SPINNER: u8 = 1;
const BAR: u8 = 2;

#[derive(Clone)]
pub(crate) struct ProgressBar(indicatif::ProgressBar);

impl ProgressBar {
    pub(crate) fn new() -> Self {
        ProgressBar(indicatif::ProgressBar::hidden())
    }

    /// Hides the bar while something else is printed.
    pub(crate) fn suspend(&self, print: &dyn Fn()) {
        self.0.suspend(print);
    }

    /// Removes the bar for good.
    pub(crate) fn clear(&self) {
        self.0.finish_and_clear();
    }

    /// The same budget, reporting to this bar.
    pub(crate) fn observe(&self, budget: Budget) -> Budget {
        if !std::io::stderr().is_terminal() {
            return budget;
        }
        let (bar, shown) = (self.0.clone(), AtomicU8::new(NOTHING));
        budget.with_observer(move |progress| {
            if bar.elapsed() >= PATIENCE && !bar.is_finished() {
                show(&bar, &shown, progress);
            }
        })
    }
}

fn show(bar: &indicatif::ProgressBar, shown: &AtomicU8, progress: Progress) {
    let (kind, template) = match progress.total {
        Some(_) => (BAR, "{elapsed:>4} {wide_bar} {human_pos} of {human_len} {msg}"),
        None => (SPINNER, "{elapsed:>4} {spinner} {msg}"),
    };
    let before = shown.fetch_max(kind, Relaxed);
    if before > kind {
        return;
    } else if before < kind {
        bar.set_style(ProgressStyle::with_template(template).expect("the template is well formed"));
        bar.set_draw_target(ProgressDrawTarget::stderr_with_hz(10));
        bar.enable_steady_tick(Duration::from_millis(100));
    }
    if let Some(total) = progress.total {
        bar.set_length(total);
        bar.set_position(progress.done);
        bar.set_message(progress.unit);
    } else {
        let depth = progress.depth.map(|depth| format!("depth {depth}, ")).unwrap_or_default();
        bar.set_message(format!("{depth}{} {}", HumanCount(progress.done), progress.unit));
    }
}

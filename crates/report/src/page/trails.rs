//! Counterexamples to step through.

use maud::{Markup, html};

use crate::value::{clip, counted};
use crate::{Frame, Job, Picture, Trail};

/// The bytes of trails after which a page takes no more.
pub const BUDGET: usize = 4 << 20;
const MAX_JOBS: usize = 20;
const MAX_FRAMES: usize = 300;
/// The bytes of pictures in one trail, past which its states are text.
const MAX_PICTURES: usize = 1 << 20;

type Draw<'a> = &'a dyn Fn(&Trail, &Frame) -> Option<Picture>;

pub fn trails(jobs: &[Job], draw: Draw, budget: &mut usize) -> Markup {
    let mut shown = Vec::new();
    let mut left_out = 0;
    for (index, job) in jobs.iter().enumerate().filter(|(_, job)| !job.trails.is_empty()) {
        if shown.len() == MAX_JOBS || *budget == 0 {
            left_out += 1;
            continue;
        }
        let markup = html! {
            details.case open[shown.is_empty()] {
                summary { "Counterexample in row " (index + 1) ": " code { (clip(&job.command.join(" "), 200)) } }
                .trails { @for each in &job.trails { (trail(each, draw)) } (goal(job, draw)) }
            }
        };
        *budget = budget.saturating_sub(markup.0.len());
        shown.push(markup);
    }
    html! {
        @for markup in shown { (markup) }
        @if left_out > 0 {
            p.note { "Left out to keep the page small: the counterexamples of " (counted(left_out, "job")) "." }
        }
    }
}

fn goal(job: &Job, draw: Draw) -> Markup {
    let state = job.result.get("counterexample").and_then(|case| case["to"].as_str());
    let frame = state.map(|state| Frame { caption: "goal".into(), state: state.into() });
    html! {
        @if let Some(frame) = frame {
            figure.goal {
                figcaption { "The goal" }
                @let picture = draw(&job.trails[0], &frame).map(|picture| picture.image(&clip(frame.state.trim(), 200)));
                @if let Some(picture) = picture.filter(|picture| picture.0.len() <= MAX_PICTURES) { (picture) }
                pre { (clip(&frame.state, 1000)) }
            }
        }
    }
}

fn trail(trail: &Trail, draw: Draw) -> Markup {
    let count = trail.frames.len();
    // The end of a long trail is where it goes wrong, so the middle gives way.
    let skipped = count.saturating_sub(MAX_FRAMES);
    let steps = (0..count - skipped)
        .map(|index| if index < MAX_FRAMES / 2 { index } else { index + skipped });
    let mut bytes = 0;
    let frames = steps.map(|step| {
        let frame = &trail.frames[step];
        let picture = if bytes < MAX_PICTURES { draw(trail, frame) } else { None };
        let picture = picture.map(|picture| picture.image(&clip(frame.state.trim(), 200)));
        bytes += picture.as_ref().map_or(0, |picture| picture.0.len());
        html! {
            .frame hidden[step > 0] {
                p.caption { span.note { (step) " / " (count - 1) } " " (clip(&frame.caption, 500)) }
                @if let Some(picture) = picture.filter(|picture| picture.0.len() <= MAX_PICTURES) { (picture) }
                pre { (clip(&frame.state, 1000)) }
            }
        }
    });
    html! {
        figure.trail {
            figcaption { (trail.title) }
            @if count > 1 {
                .controls {
                    button.back aria-label="Previous move" disabled { "←" }
                    input type="range" min="0" max=(count - skipped - 1) value="0" autocomplete="off" aria-label="Move";
                    button.next aria-label="Next move" { "→" }
                }
            }
            div aria-live="polite" { @for frame in frames { (frame) } }
            @if skipped > 0 { p.note { "Left out from the middle: " (counted(skipped, "step")) "." } }
        }
    }
}

//! What the crates of this workspace need from the operating system.
//!
//! Everything that only Unix or Linux has is in `unix.rs`. Its twin `portable.rs` offers the same
//! functions elsewhere, and leaves out what is only a hint or a safeguard.

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(not(unix), path = "portable.rs")]
mod platform;
mod process;
mod program;

pub use platform::*;
pub use process::{OnDrop, Process};
pub use program::{leading_words, name_this_program, this_program};

//! Files of positions. `layout` finds the entries of a list or a table, `entry` reads each one as a
//! state or a scramble, and `list` joins the two and reads the blocks of scramble files.

mod entry;
mod instance;
mod layout;
mod list;

pub(super) use instance::Instance;
pub use instance::{LeadingNumbers, ListOptions};
pub(super) use layout::first_code;
pub(super) use list::{each, is_structured, opens_document, read};

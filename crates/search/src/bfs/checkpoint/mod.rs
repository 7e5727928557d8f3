//! A folder that holds a search as it stood at the end of a layer.
//!
//! Each worker writes a part under a name of its depth. The manifest is then replaced in one step,
//! and only after that are the earlier parts removed. So the folder is whole at every moment.

mod files;
mod folder;
mod manifest;
mod part;

pub use folder::Checkpoint;
pub(super) use folder::CheckpointFolder;

//! A user's program that ends, with all that it starts, when its owner drops it or dies.

use std::io;
use std::process::{Child, Command};

/// A child process that cannot be left behind.
pub struct Guarded(pub Child);

impl Guarded {
    /// Starts the command.
    pub fn spawn(command: &mut Command) -> io::Result<Self> {
        antipode_system::spawn_group(command).map(Guarded)
    }

    /// Ends whatever is left of it. Its exit status can still be had.
    pub fn kill(&mut self) {
        // It fails only if there is nothing left to end.
        let _ = antipode_system::kill_group(&mut self.0);
    }
}

impl Drop for Guarded {
    fn drop(&mut self) {
        self.kill();
        let _ = self.0.wait();
    }
}

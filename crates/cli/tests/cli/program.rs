//! Running the binary in a folder of its own.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;
use tempfile::TempDir;

pub struct Desk(TempDir);

#[derive(Debug)]
pub struct Ran {
    pub code: i32,
    pub out: String,
    pub err: String,
}

impl Desk {
    pub fn new() -> Self {
        Desk(TempDir::new().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// Arguments are separated by spaces, and `_` stands for a space inside one.
    pub fn command(&self, line: &str) -> Command {
        #[cfg(unix)]
        heed_signals();
        let mut command = Command::new(env!("CARGO_BIN_EXE_antipode"));
        command.args(line.split(' ').map(|word| word.replace('_', " "))).current_dir(self.0.path());
        command.env("ANTIPODE_CACHE", self.path("cache")).env_remove("ANTIPODE_SAMPLES");
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    /// The same command, run by a shell after `setup`.
    pub fn command_after(&self, setup: &str, line: &str) -> Command {
        let (own, mut shell) = (self.command(line), Command::new("sh"));
        shell.args(["-c", &format!("{setup}; exec \"$0\" \"$@\"")]).arg(own.get_program());
        shell
            .args(own.get_args())
            .current_dir(self.0.path())
            .env("ANTIPODE_CACHE", self.path("cache"));
        shell.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        shell
    }

    /// Copies a folder, with all that is in it, to this name.
    pub fn copy(&self, folder: &Path, name: &str) {
        std::fs::create_dir_all(self.path(name)).unwrap();
        for file in folder.read_dir().unwrap().map(Result::unwrap) {
            let name = format!("{name}/{}", file.file_name().display());
            match file.path().is_dir() {
                true => self.copy(&file.path(), &name),
                false => _ = std::fs::copy(file.path(), self.path(&name)).unwrap(),
            }
        }
    }

    pub fn run_with_input(&self, line: &str, input: impl AsRef<[u8]>) -> Ran {
        let mut child = self.command(line).spawn().unwrap();
        child.stdin.take().unwrap().write_all(input.as_ref()).unwrap();
        Ran::from(child.wait_with_output().unwrap())
    }

    pub fn run(&self, line: &str) -> Ran {
        self.run_with_input(line, "")
    }

    #[track_caller]
    pub fn json(&self, line: &str, code: i32) -> Value {
        self.run(&format!("{line} --json")).json(code)
    }
}

/// Tests that run in the background or under `nohup` ignore some signals, and so would the program.
/// A signal that is caught here is back to its default there.
#[cfg(unix)]
fn heed_signals() {
    use signal_hook::consts::{SIGHUP, SIGINT};
    static ONCE: std::sync::Once = std::sync::Once::new();
    ONCE.call_once(|| {
        for signal in [SIGINT, SIGHUP] {
            let ends_tests = std::sync::Arc::new((signal == SIGINT).into());
            signal_hook::flag::register_conditional_default(signal, ends_tests).unwrap();
        }
    });
}

impl From<std::process::Output> for Ran {
    fn from(output: std::process::Output) -> Self {
        let [out, err] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Ran { code: output.status.code().expect("no signal ended it"), out, err }
    }
}

impl Ran {
    #[track_caller]
    pub fn json(&self, code: i32) -> Value {
        assert_eq!(self.code, code, "{self:?}");
        serde_json::from_str(&self.out).unwrap()
    }

    #[track_caller]
    pub fn assert_fails(&self, code: i32, mentions: &[&str]) {
        assert_eq!(self.code, code, "{self:?}");
        assert!(mentions.iter().all(|words| self.err.contains(words)), "{mentions:?}: {self:?}");
    }
}

#[track_caller]
pub fn json(line: &str, code: i32) -> Value {
    Desk::new().json(line, code)
}

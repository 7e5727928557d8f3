//! Runs the tests of the Python package on the module that Cargo has just built. It needs `python3`,
//! and installs what else it needs into an environment under the target folder.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::fs;
use std::path::Path;
use std::process::Command;

fn run(command: &mut Command) {
    let status =
        command.status().unwrap_or_else(|error| panic!("cannot start {command:?}: {error}"));
    assert!(status.success(), "{command:?}: {status}");
}

#[test]
fn the_python_package_passes_its_tests() {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../python");
    let [environment, site] =
        ["venv", "site"].map(|name| Path::new(env!("CARGO_TARGET_TMPDIR")).join(name));
    let python = environment.join(if cfg!(windows) { "Scripts/python.exe" } else { "bin/python" });
    let (wanted, installed) =
        (source.join("requirements-dev.txt"), environment.join("installed.txt"));
    if fs::read(&installed).ok() != fs::read(&wanted).ok() {
        let interpreter = std::env::var_os("PYTHON").unwrap_or("python3".into());
        run(Command::new(interpreter).args(["-m", "venv", "--clear"]).arg(&environment));
        run(Command::new(&python)
            .args(["-m", "pip", "install", "--quiet", "--no-compile", "-r"])
            .arg(&wanted));
        fs::copy(wanted, installed).unwrap();
    }

    let package = site.join("antipode");
    let _ = fs::remove_dir_all(&package);
    fs::create_dir_all(&package).unwrap();
    for file in source.join("antipode").read_dir().unwrap().map(Result::unwrap) {
        if file.path().is_file() {
            fs::copy(file.path(), package.join(file.file_name())).unwrap();
        }
    }
    let built =
        std::env::current_exe().unwrap().with_file_name(format!("{DLL_PREFIX}_native{DLL_SUFFIX}"));
    fs::copy(built, package.join(if cfg!(windows) { "_native.pyd" } else { "_native.abi3.so" }))
        .unwrap();

    let mut pytest = Command::new(python);
    pytest.args(["-m", "pytest", "-q", "-p", "no:cacheprovider"]).arg(source.join("tests"));
    run(pytest.current_dir(&site).env("PYTHONPATH", &site).env("PYTHONDONTWRITEBYTECODE", "1"));
}

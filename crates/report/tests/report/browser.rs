//! Uses the page in headless Chromium.

use std::fs;
use std::process::Command;

use crate::between;
use crate::samples::everything;

/// The page after its scripts have run, and the messages on its console.
fn visit(html: &str) -> (String, Vec<String>) {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("page.html");
    fs::write(&file, html).unwrap();
    let mut chromium = Command::new(std::env::var_os("CHROMIUM").unwrap_or("chromium".into()));
    chromium.args([
        "--headless",
        "--disable-gpu",
        "--disable-quic",
        "--no-first-run",
        "--disable-sync",
    ]);
    chromium.args(["--disable-background-networking", "--disable-component-update"]);
    chromium.args(["--enable-logging=stderr", "--timeout=60000", "--dump-dom"]);
    // Chromium refuses to start its sandbox as root.
    #[cfg(unix)]
    if rustix::process::geteuid().is_root() {
        chromium.arg("--no-sandbox");
    }
    chromium.arg(format!("--user-data-dir={}", folder.path().join("profile").display())).arg(&file);
    let output = chromium.output().expect("`chromium` on PATH, or its path in CHROMIUM");
    let log = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{log}");
    let console = log.lines().filter(|line| line.contains(":CONSOLE")).map(String::from).collect();
    (String::from_utf8(output.stdout).unwrap(), console)
}

#[test]
#[ignore = "needs Chromium"]
fn the_page_works_in_a_browser() {
    let page = antipode_report::page(&everything());
    let with = |script: &str| page.replace("</body>", &format!("<script>{script}</script></body>"));

    let (dom, console) = visit(&with(include_str!("browser.js")));
    assert!(console.is_empty(), "{console:#?}");
    assert_eq!(between(&dom, "data-checks=\"", "\""), ["passed"]);

    // An empty console means something only if errors reach it.
    let (_, console) = visit(&with("missing();"));
    assert!(console.iter().any(|line| line.contains("missing is not defined")), "{console:#?}");
}

//! The `antipode` binary.

fn main() -> std::process::ExitCode {
    antipode::main(antipode::Registry::built_in())
}

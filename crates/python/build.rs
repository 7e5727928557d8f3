//! Lets macOS link a module whose Python symbols are found only when it is imported.

fn main() {
    pyo3_build_config::add_extension_module_link_args();
}

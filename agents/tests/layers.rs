//! The crate's imports run one way.

use std::fs;
use std::path::{Path, PathBuf};

/// A module may import only from the rows below its own.
const LAYERS: [&[&str]; 9] = [
    &["loaded_search"],
    &["analysis", "built_in", "client", "openings", "solver"],
    &["lineup"],
    &["engines"],
    &["knowledge"],
    &["solution"],
    &["agent", "effort", "settings"],
    &["clock"],
    &["flag_values"],
];

fn layer(module: &str) -> usize {
    LAYERS.iter().position(|row| row.contains(&module)).unwrap_or_else(|| panic!("add {module} to LAYERS"))
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

fn rust_files(path: &Path) -> Vec<PathBuf> {
    match fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| rust_files(&entry.unwrap().path())).collect(),
        Err(_) => path.extension().filter(|&kind| kind == "rs").map(|_| path.into()).into_iter().collect(),
    }
}

/// The first name of each path that starts with `crate::`, and all the names in `crate::{…}`.
fn imported_names(source: &str) -> Vec<&str> {
    let code = source.lines().filter(|line| !line.trim_start().starts_with("//"));
    let paths = code.flat_map(|line| line.split("crate::").skip(1));
    paths
        .flat_map(|path| {
            assert_ne!(path, "{", "this test reads only imports that fit on one line");
            words(path).take(if path.starts_with('{') { usize::MAX } else { 1 })
        })
        .collect()
}

/// The module that a name comes from, also through a `pub use` in lib.rs. `None` where lib.rs defines the name.
fn module_of<'a>(name: &'a str, lib: &'a str) -> Option<&'a str> {
    if lib.contains(&format!("mod {name};")) {
        return Some(name);
    }
    let mut exports = lib.lines().filter_map(|line| line.strip_prefix("pub use ")?.split_once("::"));
    exports.find(|(_, names)| words(names).any(|word| word == name)).map(|(module, _)| module)
}

#[test]
fn a_module_imports_only_from_the_layers_below_its_own() {
    let src = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let lib = fs::read_to_string(src.join("lib.rs")).unwrap();
    let (mut downward, mut others) = (0, Vec::new());
    for module in lib.lines().filter_map(|line| line.strip_prefix("mod ")?.strip_suffix(';')) {
        let path = src.join(module);
        for file in rust_files(&if path.is_dir() { path } else { path.with_extension("rs") }) {
            let source = fs::read_to_string(&file).unwrap();
            for used in imported_names(&source).into_iter().filter_map(|name| module_of(name, &lib)) {
                if layer(used) > layer(module) {
                    downward += 1;
                } else if used != module {
                    others.push(format!("{} imports {used}", file.display()));
                }
            }
        }
    }
    assert_eq!(others, [""; 0]);
    assert!(downward > 0, "the test found no imports");
}

//! The viewer's modules and styles, for a page that has no server to load them from.

use std::collections::BTreeMap;

use super::FILES;

/// The source of these modules and of all that they import, by name. A module's name is `arena/` and its path.
/// The imports use those names too, since a module that has no address cannot follow a relative one.
pub fn modules(paths: &[&str]) -> BTreeMap<String, String> {
    let (mut found, mut wanted) =
        (BTreeMap::new(), paths.iter().map(|&path| path.to_owned()).collect::<Vec<_>>());
    while let Some(path) = wanted.pop() {
        let name = format!("arena/{path}");
        let Some(source) = text(&path).filter(|_| !found.contains_key(&name)) else { continue };
        let rewrite = |line: &str| match relative_import(line) {
            Some((start, relative)) => {
                let imported = resolve(&path, relative);
                let line = format!("{start} from \"arena/{imported}\";\n");
                wanted.push(imported);
                line
            }
            None => format!("{line}\n"),
        };
        found.insert(name, source.lines().map(rewrite).collect());
    }
    found
}

/// These style sheets, joined.
pub fn styles(names: &[&str]) -> String {
    names.iter().filter_map(|name| text(&format!("css/{name}.css"))).collect()
}

fn text(path: &str) -> Option<&'static str> {
    FILES.get_file(path)?.contents_utf8()
}

/// Splits the last line of an import, as Prettier writes it, at its `from`.
fn relative_import(line: &str) -> Option<(&str, &str)> {
    line.strip_suffix("\";")?.rsplit_once(" from \"").filter(|(_, path)| path.starts_with('.'))
}

fn resolve(importer: &str, relative: &str) -> String {
    let mut parts: Vec<_> = importer.split('/').collect();
    parts.pop();
    for part in relative.split('/') {
        match part {
            "." => {}
            ".." => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    parts.join("/")
}

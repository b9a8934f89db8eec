//! The dependencies among a crate's modules, and the cycles in them.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use crate::imports::{self, Import};

/// The names that lead to a module from the crate root.
type ModulePath = Vec<String>;

/// For each module, the sibling modules that it depends on, each with one import as an example.
type Dependencies = BTreeMap<ModulePath, BTreeMap<ModulePath, String>>;

const UNCHECKED_MODULES: [&str; 3] = ["compat", "testing", "tests"];

struct Module<'a> {
    file: &'a str,
    imports: Vec<Import>,
}

struct Crate<'a>(BTreeMap<ModulePath, Module<'a>>);

/// A description of each problem in a crate, given the names and texts of the files in its `src`.
pub fn problems(sources: &[(String, String)]) -> Vec<String> {
    let modules = sources.iter().map(|(file, text)| {
        let imports = imports::find(text);
        (module_path(file), Module { file, imports })
    });
    let krate = Crate(modules.collect());
    let mut problems = Vec::new();
    let mut dependencies = Dependencies::new();
    for (from, module) in &krate.0 {
        if from.iter().any(|name| UNCHECKED_MODULES.contains(&&**name)) {
            continue;
        }
        for import in &module.imports {
            let Some(path) = krate.absolute(from, &import.segments) else {
                continue;
            };
            let shown = || format!("{} imports {}", module.file, import.segments.join("::"));
            if !from.is_empty() && krate.module_prefix(&path).is_empty() {
                problems.push(format!("{} through the crate root", shown()));
            }
            if let Some((from, to)) = siblings(from, &krate.defining_module(&path)) {
                let targets = dependencies.entry(from).or_default();
                targets.entry(to).or_insert_with(shown);
            }
        }
    }
    let cycles: BTreeSet<_> = (dependencies.keys())
        .filter_map(|start| shortest_cycle(&dependencies, start))
        .collect();
    problems.extend(cycles.iter().map(|it| format!("cycle: {}", it.join("; "))));
    problems
}

impl Crate<'_> {
    /// The path from the crate root, or `None` for a path into another crate or into a type.
    fn absolute(&self, from: &[String], segments: &[String]) -> Option<Vec<String>> {
        let parents = segments.iter().take_while(|name| *name == "super").count();
        let (base, rest) = match segments[0].as_str() {
            "crate" => (&from[..0], &segments[1..]),
            "self" => (from, &segments[1..]),
            "super" => (
                &from[..from.len().checked_sub(parents)?],
                &segments[parents..],
            ),
            _ if self.0.contains_key(&[from, &segments[..1]].concat()) => (from, segments),
            _ => return None,
        };
        Some([base, rest].concat())
    }

    /// The longest start of `path` that is a module.
    fn module_prefix<'p>(&self, path: &'p [String]) -> &'p [String] {
        let mut prefixes = (1..=path.len()).rev().map(|length| &path[..length]);
        (prefixes.find(|prefix| self.0.contains_key(*prefix))).unwrap_or_default()
    }

    /// The module that defines the item at `path`, found by following re-exports.
    fn defining_module(&self, path: &[String]) -> ModulePath {
        let module = self.module_prefix(path);
        let reexport = || {
            let name = path.get(module.len())?;
            let mut imports = self.0.get(module)?.imports.iter();
            let import = imports.find(|import| import.binding.as_ref() == Some(name))?;
            self.absolute(module, &import.segments)
                .filter(|target| self.module_prefix(target) != module)
        };
        reexport().map_or_else(|| module.to_vec(), |target| self.defining_module(&target))
    }
}

fn module_path(file: &str) -> ModulePath {
    let names = file.trim_end_matches(".rs").split('/');
    let path = names.filter(|&name| name != "mod").map(str::to_owned);
    path.filter(|_| !["lib.rs", "main.rs"].contains(&file))
        .collect()
}

/// The two children of the nearest common ancestor of `a` and `b` that are, or contain, `a` and
/// `b`. `None` if one module contains the other.
fn siblings(a: &[String], b: &[String]) -> Option<(ModulePath, ModulePath)> {
    let depth = a.iter().zip(b).position(|(a, b)| a != b)?;
    Some((a[..=depth].to_vec(), b[..=depth].to_vec()))
}

/// The imports of the shortest cycle through `start`, sorted.
fn shortest_cycle(dependencies: &Dependencies, start: &ModulePath) -> Option<Vec<String>> {
    let mut queue = VecDeque::from([(start, Vec::new())]);
    let mut seen = BTreeSet::new();
    while let Some((module, imports)) = queue.pop_front() {
        for (target, import) in dependencies.get(module).into_iter().flatten() {
            let mut imports = [&imports[..], std::slice::from_ref(import)].concat();
            if target == start {
                imports.sort();
                return Some(imports);
            }
            if seen.insert(target) {
                queue.push_back((target, imports));
            }
        }
    }
    None
}

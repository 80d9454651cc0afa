//! Imports run one way: no cycle between source files, and no import from a higher layer.
//!
//! A file depends on the file that defines each item that it names, through any re-exports and glob imports. `mod`
//! declarations, re-exports that the file does not use itself, and `#[cfg(test)]` modules are not dependencies.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::path::Path;

use regex_lite::Regex;

/// In each chain, a top-level module may import only those after it.
const LAYER_CHAINS: [&[&str]; 2] = [
    &["ffi", "world", "simulation", "acoustics", "geometry"],
    &["ffi", "world", "simulation", "fmod", "dsp"],
];

type ItemPath = Vec<String>;
/// From each node to those that it depends on.
type Graph = BTreeMap<String, BTreeSet<String>>;
/// Returns the text of a file, given its path relative to the crate's source directory.
type SourceReader<'a> = &'a dyn Fn(&str) -> Option<String>;

#[derive(Default)]
struct Module {
    file: String,
    definitions: BTreeSet<String>,
    /// By the name that each binds.
    imports: BTreeMap<String, ItemPath>,
    globs: Vec<ItemPath>,
    references: BTreeSet<ItemPath>,
}

/// The module that an item is defined in, or a module itself.
enum Resolution {
    Module(ItemPath),
    Item(ItemPath),
}

/// Splits `source` into words and punctuation, without comments and literals.
fn tokenise(source: &str) -> Vec<String> {
    let ignored =
        r###"//[^\n]*|/\*.*?\*/|[bc]?r##".*?"##|[bc]?r#".*?"#|[bc]?r"[^"]*"|[bc]?"(?:\\.|[^"\\])*""###;
    let pattern = Regex::new(&format!(r"(?s){ignored}|'(?:\\.[^']*|[^'\\])'|('?\w+|::|\.\.|\S)")).unwrap();
    pattern.captures_iter(source).filter_map(|captures| Some(captures.get(1)?.as_str().to_owned())).collect()
}

fn is_identifier(token: &str) -> bool {
    token.starts_with(|first: char| first.is_alphabetic() || first == '_')
}

fn join_path(prefix: &[String], name: &str) -> ItemPath {
    [prefix, &[name.to_owned()]].concat()
}

/// Returns the index of the brace that closes the one at `open_index`.
fn find_closing_brace(tokens: &[String], open_index: usize) -> usize {
    let mut depth = 0;
    let is_closing = |index: &usize| {
        depth += i32::from(tokens[*index] == "{") - i32::from(tokens[*index] == "}");
        depth == 0
    };
    (open_index..tokens.len()).find(is_closing).expect("braces are balanced")
}

impl Module {
    /// Records the `use` tree that starts at `tokens[0]`, and returns its token count including the semicolon.
    fn parse_use_tree(&mut self, tokens: &[String], is_public: bool) -> usize {
        let token_count = tokens.iter().position(|token| token == ";").expect("a `use` ends with `;`") + 1;
        let (mut path, mut prefix_lengths, mut alias) = (ItemPath::new(), vec![0], None);
        let mut tokens = tokens[..token_count].iter();
        while let Some(token) = tokens.next() {
            match token.as_str() {
                "::" => {}
                "{" => prefix_lengths.push(path.len()),
                "as" => alias = tokens.next().cloned(),
                "," | "}" | ";" => {
                    if path.len() > prefix_lengths[prefix_lengths.len() - 1] {
                        self.add_import(path.clone(), alias.take(), is_public);
                    }
                    if token == "}" {
                        prefix_lengths.pop();
                    }
                    path.truncate(prefix_lengths[prefix_lengths.len() - 1]);
                }
                _ => path.push(token.clone()),
            }
        }
        token_count
    }

    fn add_import(&mut self, mut path: ItemPath, alias: Option<String>, is_public: bool) {
        if path.pop_if(|last| last == "*").is_some() {
            return self.globs.push(path);
        }
        path.pop_if(|last| last == "self");
        if !is_public {
            self.references.insert(path.clone());
        }
        self.imports.insert(alias.unwrap_or_else(|| path[path.len() - 1].clone()), path);
    }
}

/// By path from the crate root.
#[derive(Default)]
struct ModuleTree(BTreeMap<ItemPath, Module>);

impl ModuleTree {
    fn parse_file(&mut self, path: &[String], candidates: [String; 2], read: SourceReader) {
        let found = candidates.iter().find_map(|file| Some((file, read(file)?)));
        let (file, source) = found.unwrap_or_else(|| panic!("neither of {candidates:?} exists"));
        self.parse_module(path, file, &tokenise(&source), read);
    }

    fn parse_module(&mut self, path: &[String], file: &str, tokens: &[String], read: SourceReader) {
        let mut module = Module { file: file.to_owned(), ..Module::default() };
        let get_token = |index: usize| tokens.get(index).map_or("", String::as_str);
        let (mut index, mut item_start, mut depth) = (0, 0, 0);
        while index < tokens.len() {
            let (token, next) = (get_token(index), get_token(index + 1));
            // The attributes and the visibility of the current item.
            let prefix = &tokens[item_start..index];
            index += 1;
            match token {
                "use" if next != "<" => {
                    index += module.parse_use_tree(&tokens[index..], prefix.iter().any(|word| word == "pub"));
                    item_start = index;
                }
                "mod" => {
                    let is_inline = get_token(index + 1) == "{";
                    let end = if is_inline { find_closing_brace(tokens, index + 1) } else { index + 1 };
                    if !prefix.concat().contains("#[cfg(test)]") {
                        let child = join_path(path, next);
                        if is_inline {
                            self.parse_module(&child, file, &tokens[index + 2..end], read);
                        } else {
                            let stem = child.join("/");
                            self.parse_file(&child, [format!("{stem}.rs"), format!("{stem}/mod.rs")], read);
                        }
                    }
                    index = end + 1;
                    item_start = index;
                }
                "{" | "}" | ";" => {
                    depth += i32::from(token == "{") - i32::from(token == "}");
                    item_start = index;
                }
                // A raw pointer type.
                "const" if prefix.last().is_some_and(|last| last == "*") => {}
                // Types are also defined inside macro calls, such as `bitflags!`.
                "struct" | "enum" | "trait" => module.definitions.extend([next.to_owned()]),
                "fn" | "const" | "static" | "type" if depth == 0 => {
                    module.definitions.extend([next.to_owned()])
                }
                // Fields, methods and declarations do not start a path.
                _ if prefix.last().is_some_and(|last| [".", "::", "fn"].contains(&last.as_str())) => {}
                _ if is_identifier(token) && next != ":" => {
                    let mut reference = vec![token.to_owned()];
                    while get_token(index) == "::" && is_identifier(get_token(index + 1)) {
                        reference.push(tokens[index + 1].clone());
                        index += 2;
                    }
                    module.references.insert(reference);
                }
                _ => {}
            }
        }
        self.0.insert(path.to_vec(), module);
    }

    /// Returns `None` for local variables and the items of other crates. `stack` has the lookups in progress.
    fn resolve_path(
        &self,
        scope: &[String],
        path: &[String],
        stack: &mut Vec<ItemPath>,
    ) -> Option<Resolution> {
        let mut scope = scope.to_vec();
        for (index, segment) in path.iter().enumerate() {
            match segment.as_str() {
                "crate" => scope.clear(),
                "self" => {}
                "super" => scope.truncate(scope.len().checked_sub(1)?),
                name => match self.resolve_name(&scope, name, stack) {
                    Some(Resolution::Module(child)) => scope = child,
                    // A macro defined the item, so its module is the best that is known.
                    None if index > 0 => return Some(Resolution::Item(scope)),
                    resolution => return resolution,
                },
            }
        }
        Some(Resolution::Module(scope))
    }

    fn resolve_name(&self, scope: &[String], name: &str, stack: &mut Vec<ItemPath>) -> Option<Resolution> {
        let (module, path) = (&self.0[scope], join_path(scope, name));
        if self.0.contains_key(&path) {
            return Some(Resolution::Module(path));
        }
        if module.definitions.contains(name) {
            return Some(Resolution::Item(scope.to_vec()));
        }
        if stack.contains(&path) {
            return None;
        }
        stack.push(path);
        let resolution = match module.imports.get(name) {
            Some(import) => self.resolve_path(scope, import, stack),
            None => module.globs.iter().find_map(|glob| match self.resolve_path(scope, glob, stack)? {
                Resolution::Module(source) => self.resolve_name(&source, name, stack),
                Resolution::Item(_) => None,
            }),
        };
        stack.pop();
        resolution
    }
}

fn build_file_graph(read: SourceReader) -> Graph {
    let mut tree = ModuleTree::default();
    tree.parse_file(&[], ["lib.rs", "main.rs"].map(String::from), read);
    let mut graph = Graph::new();
    for (scope, module) in &tree.0 {
        let dependencies = graph.entry(module.file.clone()).or_default();
        for reference in &module.references {
            if let Some(Resolution::Item(owner)) = tree.resolve_path(scope, reference, &mut Vec::new()) {
                dependencies.insert(tree.0[&owner].file.clone());
            }
        }
        dependencies.remove(&module.file);
    }
    graph
}

fn read_file_graph(source_directory: &str) -> Graph {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join(source_directory);
    build_file_graph(&|file| std::fs::read_to_string(root.join(file)).ok())
}

/// Returns the nodes of a shortest cycle through `start`, beginning with it.
fn find_shortest_cycle<'a>(graph: &'a Graph, start: &'a str) -> Option<Vec<&'a str>> {
    let mut visited = BTreeSet::new();
    let mut queue = VecDeque::from([vec![start]]);
    while let Some(path) = queue.pop_front() {
        for next in &graph[path[path.len() - 1]] {
            if next == start {
                return Some(path);
            }
            if visited.insert(next) {
                queue.push_back([&path[..], &[next]].concat());
            }
        }
    }
    None
}

/// Describes cycles that together include every node that is in any cycle.
fn find_cycles(graph: &Graph) -> Vec<String> {
    let mut reported: BTreeSet<&str> = BTreeSet::new();
    let mut descriptions = Vec::new();
    for start in graph.keys() {
        if !reported.contains(start.as_str())
            && let Some(cycle) = find_shortest_cycle(graph, start)
        {
            descriptions.push(format!("{} -> {start}", cycle.join(" -> ")));
            reported.extend(cycle);
        }
    }
    descriptions
}

fn get_top_level_module(file: &str) -> &str {
    file.split(['/', '.']).next().unwrap_or(file)
}

fn find_layer_violations(graph: &Graph) -> Vec<String> {
    let is_upward = |from: &str, to: &str| {
        LAYER_CHAINS.iter().any(|chain| {
            let get_depth = |file| chain.iter().position(|layer| *layer == get_top_level_module(file));
            get_depth(from).zip(get_depth(to)).is_some_and(|(from, to)| to < from)
        })
    };
    let edges = graph.iter().flat_map(|(from, targets)| targets.iter().map(move |to| (from, to)));
    edges.filter(|(from, to)| is_upward(from, to)).map(|(from, to)| format!("{from} -> {to}")).collect()
}

#[track_caller]
fn assert_none_found(kind: &str, findings: &[String]) {
    assert!(findings.is_empty(), "{kind}:\n{}", findings.join("\n"));
}

#[test]
fn library_files_have_no_import_cycle() {
    assert_none_found("import cycles in src", &find_cycles(&read_file_graph("src")));
}

#[test]
fn cli_files_have_no_import_cycle() {
    assert_none_found("import cycles in cli/src", &find_cycles(&read_file_graph("cli/src")));
}

#[test]
fn no_layer_imports_a_higher_layer() {
    assert_none_found("imports from a higher layer", &find_layer_violations(&read_file_graph("src")));
}

/// Covers the modules that are in no layer chain, such as `data` and `capture`.
#[test]
fn top_level_modules_have_no_import_cycle() {
    let mut graph = Graph::new();
    for (file, dependencies) in &read_file_graph("src") {
        let module = get_top_level_module(file);
        let others =
            dependencies.iter().map(|file| get_top_level_module(file)).filter(|other| *other != module);
        graph.entry(module.to_owned()).or_default().extend(others.map(String::from));
    }
    assert_none_found("import cycles between top-level modules", &find_cycles(&graph));
}

/// Returns the graph of a crate in which `world/state.rs` imports `geometry/ray.rs`, which contains `ray_source`.
fn build_example_graph(ray_source: &str) -> Graph {
    let ray_source = format!("pub struct Ray; {ray_source}");
    let files = BTreeMap::from([
        ("lib.rs", "mod geometry; mod world; pub use world::State as PublicState;"),
        ("geometry/mod.rs", "mod ray; #[cfg(test)] mod tests; pub use self::ray::*;"),
        ("geometry/ray.rs", &ray_source),
        ("world/mod.rs", "pub mod state; pub use state::{State, create_state};"),
        ("world/state.rs", "use crate::geometry::Ray; pub struct State(Ray); pub fn create_state() {}"),
    ]);
    build_file_graph(&|file| files.get(file).map(|source| source.to_string()))
}

#[test]
fn every_form_of_import_is_a_dependency() {
    for source in [
        "use crate::world::state::State;",
        "use crate::{geometry::{self}, world::{state::{State as Alias}}};",
        "use crate::PublicState;",
        "use crate::world::*; fn run(state: State) {}",
        "use crate::world::{self}; fn run() { world::create_state() }",
        "fn run() { let quote = '\"'; super::super::world::create_state(); let text = \"\"; }",
        "mod inner { use self::super::super::super::world::State; }",
    ] {
        let graph = build_example_graph(source);
        assert_eq!(find_cycles(&graph), ["geometry/ray.rs -> world/state.rs -> geometry/ray.rs"], "{source}");
        assert_eq!(find_layer_violations(&graph), ["geometry/ray.rs -> world/state.rs"], "{source}");
    }
}

#[test]
fn tests_comments_and_strings_are_not_dependencies() {
    for source in [
        "#[cfg(test)] mod tests { use crate::world::State; }",
        "/// See [`crate::world::State`].",
        "const TEXT: &'static str = \"\\\" crate::world::State\";",
        "use crate::world::*; fn run(ray: Ray) { ray.create_state() }",
    ] {
        assert_none_found(source, &find_cycles(&build_example_graph(source)));
    }
}

//! Every exported function, with each argument and each field of each def made bad in turn.
//!
//! The calls are written from the header, so a new function or field is tried with no change here. What is listed
//! below is only where the header documents that an odd value is allowed.

use std::collections::HashMap;
use std::fmt::Write;

use regex_lite::Regex;

use crate::native::{self, Program};

const HANDLES: [&str; 6] =
    ["SonoWorld", "SonoMaterial", "SonoMesh", "SonoGeometry", "SonoListener", "SonoEmitter"];

/// Patterns of `function:argument` where null is allowed.
const MAY_BE_NULL: &str = r"(?x) _set_camera:camera | _explain:arrays | _visualisation_arrays:arrays | _visualisation_buffer:points
    | _mapping:mapping | :mapping\.name | _set_material:material | :def\.(material|triangle_materials|cells|user_data|library_name|functions)
    | :arrays\.(normals|energy|delay_seconds) | _output_values:(propagation|ambience|reverb) 
    | _set_global_listener:listener";
/// Where a count of zero is refused.
const MAY_NOT_BE_ZERO: &str = r"(?x) \.(threads|columns|rows|vertex_count|vertex_stride|index_size|reverb_group_count) | _curve\.count
    | _visualisation(_arrays|_buffer)?:(arrays\.)?capacity";
/// Where a huge number is over a limit, and not merely out of range.
const IS_LIMITED: &str = r":count | \.(vertex_count|index_count|material_count)";
/// Results that are handed back to be converted, unused positions, and numbers for which every value has a meaning.
const IS_FREE: &str = r"(?x) _output_values:\w+\..* | .*(layers|layer_mask|owner|user_id|timeout_ms|thread_affinity|refresh_ms)
    | \.(reserved|padding).* | \.function_count | _fmod_set_\w+_def:def\.position";

#[derive(Clone)]
struct Declaration {
    name: String,
    base: String,
    constant: bool,
    pointers: usize,
    is_array: bool,
}

fn declarations(list: &str, separator: char) -> Vec<Declaration> {
    let pattern = Regex::new(r"^(const )?(?:struct |enum )?(\w+) (\**)(\w+)(\[\w+\])?$").unwrap();
    let parsed = list.split(separator).map(|text| text.split_whitespace().collect::<Vec<_>>().join(" "));
    let named = parsed.filter(|text| !text.is_empty() && text != "void" && !text.contains('(')).map(|text| {
        let parts = pattern.captures(&text).unwrap_or_else(|| panic!("cannot read `{text}`"));
        let (constant, is_array) = (parts.get(1).is_some(), parts.get(5).is_some());
        Declaration {
            name: parts[4].into(),
            base: parts[2].into(),
            constant,
            pointers: parts[3].len(),
            is_array,
        }
    });
    named.collect()
}

struct Header {
    structs: HashMap<String, Vec<Declaration>>,
    enums: Vec<String>,
    /// Those that return `SonoResult`.
    functions: Vec<(String, Vec<Declaration>)>,
    /// The rest that take an argument.
    infallible: Vec<String>,
}

impl Header {
    fn read() -> Self {
        let text = std::fs::read_to_string(native::get_repository_path("include/sonotrace.h")).unwrap();
        let text = Regex::new(r"//.*").unwrap().replace_all(&text, "");
        let all = |pattern: &str| -> Vec<(String, String)> {
            let part =
                |found: &regex_lite::Captures, i| found.get(i).map_or("", |part| part.as_str()).to_owned();
            Regex::new(pattern)
                .unwrap()
                .captures_iter(&text)
                .map(|found| (part(&found, 1), part(&found, 2)))
                .collect()
        };
        let functions: Vec<_> = all(r"SonoResult (sono_\w+)\(([^)]*)\)")
            .into_iter()
            .map(|(name, list)| (name, declarations(&list, ',')))
            .collect();
        let others = all(r"(sono_\w+)\(([^)]*)\);")
            .into_iter()
            .filter(|(name, list)| list != "void" && functions.iter().all(|f| f.0 != *name));
        Self {
            infallible: others.map(|other| other.0).collect(),
            structs: all(r"typedef struct (\w+) \{([^}]*)\}")
                .into_iter()
                .map(|(name, list)| (name, declarations(&list, ';')))
                .collect(),
            enums: all(r"typedef uint32_t (\w+);").into_iter().map(|found| found.0).collect(),
            functions,
        }
    }
}

/// One wrong value: the C statement that sets it, the result to expect, and the word that the error must hold.
struct Spoiled(String, &'static str, String);

struct Spoiler<'a> {
    header: &'a Header,
    function: &'a str,
    found: Vec<Spoiled>,
}

impl Spoiler<'_> {
    fn is(&self, pattern: &str, path: &str) -> bool {
        Regex::new(&format!("(?x)(?:{pattern}\n)$")).unwrap().is_match(&format!("{}:{path}", self.function))
    }

    fn add(&mut self, place: &str, value: &str, result: &'static str, culprit: &str) {
        self.found.push(Spoiled(format!("{place} = {value}"), result, culprit.into()));
    }

    /// `place` is the value in C, and `path` its name as the lists above have it.
    fn spoil(&mut self, of: &Declaration, place: &str, path: &str, names_the_world: bool) {
        const ARGUMENT: &str = "SONO_ERROR_INVALID_ARGUMENT";
        const HANDLE: &str = "SONO_ERROR_INVALID_HANDLE";
        let (base, name) = (of.base.as_str(), of.name.as_str());
        // An error about a vector names the vector.
        let culprit = path.rsplit('.').find(|part| part.len() > 1).unwrap_or(name);
        if self.is(IS_FREE, path) {
            return;
        }
        if of.pointers > 0 {
            self.add(place, "NULL", if self.is(MAY_BE_NULL, path) { "SONO_OK" } else { ARGUMENT }, name);
        } else if HANDLES.contains(&base) {
            let (noun, other) = (
                base[4..].to_lowercase(),
                if base == "SonoEmitter" { "SonoListener" } else { "SonoEmitter" },
            );
            self.add(
                &format!("{place}.id"),
                "0",
                if self.is(MAY_BE_NULL, path) { "SONO_OK" } else { HANDLE },
                &noun,
            );
            for value in [format!("good.{other}.id"), "UINT64_MAX".into()] {
                self.add(&format!("{place}.id"), &value, HANDLE, &noun);
            }
            for set in
                ["stale", "gone", "foreign"].into_iter().filter(|&set| set != "foreign" || !names_the_world)
            {
                self.add(place, &format!("{set}.{base}"), HANDLE, &noun);
            }
        } else if let Some(fields) = self.header.structs.get(base) {
            for field in fields {
                let place = format!("{place}.{}{}", field.name, if field.is_array { "[0]" } else { "" });
                self.spoil(field, &place, &format!("{path}.{}", field.name), false);
            }
        } else if base == "float" || base == "double" {
            ["NAN", "INFINITY", "-INFINITY"]
                .into_iter()
                .for_each(|value| self.add(place, value, ARGUMENT, culprit));
        } else if name == "cookie" {
            self.add(place, "0", ARGUMENT, "start from");
        } else if self.header.enums.iter().any(|known| known == base) {
            ["99", "UINT32_MAX"].into_iter().for_each(|value| self.add(place, value, ARGUMENT, name));
        } else if base == "int32_t" {
            ["INT32_MIN", "INT32_MAX"].into_iter().for_each(|value| self.add(place, value, ARGUMENT, name));
        } else if base == "uint32_t" {
            self.add(place, "0", if self.is(MAY_NOT_BE_ZERO, path) { ARGUMENT } else { "SONO_OK" }, "");
            // A capacity is the caller's promise, which cannot be checked.
            if !name.ends_with("capacity") {
                self.add(
                    place,
                    "UINT32_MAX",
                    if self.is(IS_LIMITED, path) { "SONO_ERROR_LIMIT_EXCEEDED" } else { ARGUMENT },
                    name,
                );
            }
        }
    }
}

fn write_test(
    header: &Header,
    function: &str,
    arguments: &[Declaration],
    c: &mut String,
) -> std::fmt::Result {
    let (mut prepare, mut spoiler) = (String::new(), Spoiler { header, function, found: Vec::new() });
    for (position, argument) in arguments.iter().enumerate() {
        let Declaration { name, base, constant, pointers, .. } = argument;
        let valid = match base.starts_with("Sono") {
            true if HANDLES.contains(&base.as_str()) => format!("good.{base}"),
            true => format!("valid_{base}()"),
            false => format!("valid_{name}()"),
        };
        let declared =
            format!("{}{base} {}{name}", if *constant { "const " } else { "" }, "*".repeat(*pointers));
        if *pointers == 0 || (*pointers == 1 && (base == "char" || base == "void")) {
            write!(prepare, "{declared} = {valid}; ")?;
        } else if *constant {
            write!(prepare, "{base} {name}_value = {valid}; {declared} = &{name}_value; ")?;
            spoiler.spoil(
                &Declaration { pointers: 0, ..argument.clone() },
                &format!("{name}_value"),
                name,
                false,
            );
        } else {
            write!(
                prepare,
                "static {base} {}{name}_room[16]; {declared} = {name}_room; ",
                "*".repeat(pointers - 1)
            )?;
        }
        spoiler.spoil(argument, name, name, position == 0);
    }
    let call = format!(
        "{function}({})",
        arguments.iter().map(|argument| argument.name.as_str()).collect::<Vec<_>>().join(", ")
    );
    writeln!(c, "static void try_{function}(void) {{\n    set_up(\"{function}\");")?;
    let (allowed, refused): (Vec<_>, Vec<_>) =
        spoiler.found.into_iter().partition(|spoiled| spoiled.1 == "SONO_OK");
    for Spoiled(statement, result, culprit) in refused {
        writeln!(
            c,
            "    {{ {prepare}{statement}; refused(\"{function}: {statement}\", {call}, {result}, \"{culprit}\"); }}"
        )?;
    }
    // The same arguments unspoiled must succeed, or the refusals above would show nothing.
    writeln!(c, "    {{ {prepare}accepted(\"{function}\", {call}); }}")?;
    for Spoiled(statement, ..) in allowed {
        writeln!(c, "    tear_down(); set_up(\"{function}\");")?;
        writeln!(c, "    {{ {prepare}{statement}; accepted(\"{function}: {statement}\", {call}); }}")?;
    }
    writeln!(c, "    tear_down();\n}}")
}

#[test]
fn every_function_refuses_every_bad_argument_and_changes_nothing() {
    let header = Header::read();
    let by_hand = std::fs::read_to_string(native::get_repository_path("ffi-tests/misuse/fixture.h")).unwrap();
    let (_, by_hand) = by_hand.split_once("unknown_presets_are_refused").unwrap();
    assert!(header.infallible.iter().all(|function| by_hand.contains(function)), "{:?}", header.infallible);

    let (mut c, mut calls) = (String::from("#include \"fixture.h\"\n"), String::new());
    for (function, arguments) in &header.functions {
        write_test(&header, function, arguments, &mut c).unwrap();
        writeln!(calls, "    try_{function}();").unwrap();
    }
    c += "int main(int count, char **arguments) {\n    capture_path = arguments[count - 1];\n    unknown_presets_are_refused();\n";
    c += &format!("{calls}    printf(\"%d\\n\", calls);\n    return failures != 0;\n}}\n");

    let directory = native::create_temp_directory();
    std::fs::write(directory.join("misuse.c"), c).unwrap();
    let program = Program::new(directory.join("misuse.c"))
        .arg("-I")
        .arg(native::get_repository_path("ffi-tests/misuse"));
    let output = native::run_command(
        std::process::Command::new(program.with_fmod_mock().build()).arg(directory.join("capture")),
    );
    println!("{} functions, {} calls", header.functions.len(), output.trim());
    assert!(
        header.functions.len() >= 80 && output.trim().parse::<usize>().unwrap() > 10 * header.functions.len()
    );
}

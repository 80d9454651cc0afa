"""Programs in C and Rust that print every struct's layout, for the C# tests to compare with their own."""

from header import Api


def plain(name: str) -> str:
    return name.replace("_", "").lower()


def in_c(api: Api) -> str:
    lines = ["#include <stdio.h>", '#include "sonotrace.h"', "int main(void) {"]
    for name, struct in api.structs.items():
        lines.append(f'printf("{name} %zu\\n", sizeof({name}));')
        for member in struct.fields:
            sizes = f"offsetof({name}, {member.name}), sizeof((({name} *)0)->{member.name})"
            lines.append(f'printf("{name}.{plain(member.name)} %zu %zu\\n", {sizes});')
    return "\n".join([*lines, "}", ""])


def in_rust(api: Api) -> str:
    lines = ["use sonotrace::data::*;", "fn size<S, F>(_: fn(&S) -> &F) -> usize { size_of::<F>() }", "fn main() {"]
    for name, struct in api.structs.items():
        lines.append(f'println!("{name} {{}}", size_of::<{name}>());')
        for member in struct.fields:
            sizes = f"std::mem::offset_of!({name}, {member.name}), size(|s: &{name}| &s.{member.name})"
            lines.append(f'println!("{name}.{plain(member.name)} {{}} {{}}", {sizes});')
    return "\n".join([*lines, "}", ""])

"""Classes that Unity's Inspector can show and save, with the library's own defaults and its docs as tooltips."""

import json
import subprocess
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from header import ROOT, Api, Value, camel, pascal
from raw import HIDDEN_FIELDS, summary, type_name


@dataclass
class Section:
    name: str
    struct: str
    defaults_in_c: str
    # Fields that the components set themselves.
    left_out: tuple[str, ...] = ()


SECTIONS = [
    Section("WorldSettings", "SonoWorldDef", "sono_world_def()"),
    Section("TrailSettings", "SonoTrailSettings", "sono_world_def().trails", ("has_bounds",)),
    Section("FmodSettings", "SonoFmodSettings", "sono_fmod_def().settings"),
    Section("EmitterSettings", "SonoEmitterSettings", "sono_emitter_def().settings", ("layer_mask", "owner")),
    Section("EmitterRays", "SonoRays", "sono_emitter_def().rays"),
    Section("ListenerRays", "SonoRays", "sono_listener_def().rays"),
]


def shown(api: Api, section: Section) -> list[Value]:
    return [
        member
        for member in api.structs[section.struct].fields
        if not (member.name.startswith(HIDDEN_FIELDS) or member.name in section.left_out)
        and not (member.type in api.structs or member.pointers or member.length)
    ]


def read_defaults(api: Api, library_folder: Path) -> Iterator[str]:
    prints = "".join(
        f'printf("%.7g\\n", (double){section.defaults_in_c}.{member.name});'
        for section in SECTIONS
        for member in shown(api, section)
    )
    program = f'#include <stdio.h>\n#include "sonotrace.h"\nint main(void) {{ {prints} }}'
    with tempfile.TemporaryDirectory() as folder:
        link = [f"-L{library_folder}", f"-Wl,-rpath,{library_folder}", "-lsonotrace", "-o", f"{folder}/defaults"]
        subprocess.run(["cc", "-xc", "-", f"-I{ROOT}/include", *link], input=program, text=True, check=True)
        return iter(subprocess.check_output([f"{folder}/defaults"], text=True).split())


def literal(api: Api, member: Value, number: str) -> str:
    if enum := api.enums.get(member.type):
        return f"{enum.name}.{next(enum.member_name(m) for m in enum.members if m.value == number)}"
    if member.type == "bool":
        return "false" if number == "0" else "true"
    return f"{number}f" if member.type == "float" else number


def section_lines(api: Api, library_folder: Path) -> Iterator[str]:
    defaults = read_defaults(api, library_folder)
    for section in SECTIONS:
        yield from summary([f"The Inspector's form of `{section.struct}`."])
        yield from ["[Serializable]", f"public sealed class {section.name}", "{"]
        for member in shown(api, section):
            if member.doc:
                yield f"[Tooltip({json.dumps(' '.join(member.doc).replace('`', ''))})]"
            yield f"public {type_name(member)} {camel(member.name)} = {literal(api, member, next(defaults))};"
        yield from ["", *summary(["Gives `values` with these fields in place of its own."])]
        yield from [f"public {section.struct} Over({section.struct} values)", "{"]
        yield from (f"values.{pascal(member.name)} = {camel(member.name)};" for member in shown(api, section))
        yield from ["return values;", "}", "}", ""]

"""The C API as plain values, read from the header that cbindgen makes of the Rust source."""

import os
import re
import subprocess
from dataclasses import dataclass, field
from pathlib import Path

from pycparser import c_ast, c_parser

ROOT = Path(__file__).resolve().parents[3]

SCALARS = {
    "bool": "bool",
    "char": "byte",
    "double": "double",
    "float": "float",
    "int32_t": "int",
    "int64_t": "long",
    "uint8_t": "byte",
    "uint16_t": "ushort",
    "uint32_t": "uint",
    "uint64_t": "ulong",
    "void": "void",
}


@dataclass
class Value:
    """A field, a parameter, or a function's name with its return type."""

    name: str
    type: str
    pointers: int = 0
    const: bool = False
    length: str = ""
    doc: list[str] = field(default_factory=list)


@dataclass
class Constant:
    name: str
    value: str
    doc: list[str]


@dataclass
class Enum:
    name: str
    base: str
    doc: list[str]
    members: list[Constant]

    def member_name(self, member: Constant) -> str:
        prefix = os.path.commonprefix([other.name for other in self.members])
        return pascal(member.name[prefix.rindex("_") + 1 :])


@dataclass
class Struct:
    name: str
    doc: list[str]
    fields: list[Value]

    @property
    def is_handle(self) -> bool:
        return [member.name for member in self.fields] == ["id"]


@dataclass
class Function:
    result: Value
    parameters: list[Value]


def pascal(name: str) -> str:
    return "".join(word.capitalize() for word in name.split("_"))


def camel(name: str) -> str:
    return name[0].lower() + pascal(name)[1:]


class Api:
    def __init__(self) -> None:
        text = (ROOT / "include/sonotrace.h").read_text(encoding="utf-8")
        self._lines = text.splitlines()
        self._callbacks: set[str] = set()
        self.enums: dict[str, Enum] = {}
        self.structs: dict[str, Struct] = {}
        self.functions: list[Function] = []
        self.constants = {
            found[1]: Constant(found[1], found[2], self._doc(number))
            for number, line in enumerate(self._lines, 1)
            if (found := re.fullmatch(r"#define (SONO_\w+) (.+)", line))
        }
        # The constants keep their names, and the lines their numbers.
        bare = re.sub(r"^#(include|define SONO_).*", "", text, flags=re.MULTILINE)
        code = subprocess.check_output(["cc", "-E", "-std=c99", "-"], input=bare, encoding="utf-8")
        standard = "".join(f"typedef int {name};" for name in SCALARS if name.endswith("_t") or name == "bool")
        for node in c_parser.CParser().parse(f"{standard}\n{code}").ext:
            self._add(node)
        self._group_constants()

    def length(self, value: Value) -> int:
        return int(self.constants[value.length].value if value.length in self.constants else value.length)

    def _doc(self, line: int) -> list[str]:
        doc: list[str] = []
        while (above := self._lines[line - 2 - len(doc)].strip()).startswith("//"):
            doc.insert(0, above[3:])
        return doc

    def _value(self, node: c_ast.Decl) -> Value:
        value, inner = Value(node.name, ""), node.type
        if isinstance(inner, c_ast.FuncDecl):
            inner = inner.type
        while not isinstance(inner, c_ast.TypeDecl):
            if isinstance(inner, c_ast.FuncDecl):
                return Value(node.name, "void", pointers=1)
            if isinstance(inner, c_ast.ArrayDecl):
                value.length = inner.dim.name if isinstance(inner.dim, c_ast.ID) else inner.dim.value
            else:
                value.pointers += 1
            inner = inner.type
        value.const = "const" in inner.quals
        value.type = inner.type.name if isinstance(inner.type, c_ast.Struct) else inner.type.names[0]
        return Value(node.name, "void", pointers=1) if value.type in self._callbacks else value

    def _documented(self, node: c_ast.Decl) -> Value:
        value = self._value(node)
        value.doc = self._doc(node.coord.line)
        return value

    def _add(self, node: c_ast.Decl) -> None:
        if node.name in SCALARS:
            return
        inner = node.type
        if isinstance(inner, c_ast.Enum):
            members = [Constant(m.name, m.value.value, self._doc(m.coord.line)) for m in inner.values.enumerators]
            self.enums[inner.name] = Enum(inner.name, "", self._doc(inner.coord.line), members)
        elif isinstance(inner, c_ast.FuncDecl):
            parameters = [self._value(parameter) for parameter in inner.args.params if parameter.name]
            self.functions.append(Function(self._documented(node), parameters))
        elif isinstance(inner, c_ast.PtrDecl):
            self._callbacks.add(node.name)
        elif isinstance(inner.type, c_ast.Struct):
            fields = [self._documented(member) for member in inner.type.decls]
            self.structs[node.name] = Struct(node.name, self._doc(inner.type.coord.line), fields)
        else:
            empty = Enum(node.name, "", self._doc(node.coord.line), [])
            self.enums.setdefault(node.name, empty).base = SCALARS[inner.type.names[0]]

    def _group_constants(self) -> None:
        """The header loses a constant's type, which says what enum it is of."""
        source = "".join(path.read_text(encoding="utf-8") for path in sorted((ROOT / "src/data").rglob("*.rs")))
        for name, kind in re.findall(r"^pub const (SONO_\w+): (Sono\w+)", source, flags=re.MULTILINE):
            if kind in self.enums:
                self.enums[kind].members.append(self.constants.pop(name))

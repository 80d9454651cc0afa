"""Prints the C# compiler's arguments for an assembly definition, as Unity derives them, or nothing if Unity skips it.

usage: compiler_arguments.py ASSEMBLY_DIRECTORY OUTPUT_DIRECTORY [SYMBOL]...
"""

import json
import sys
from pathlib import Path

assembly_directory, output_directory = Path(sys.argv[1]), Path(sys.argv[2])
(definition_path,) = assembly_directory.glob("*.asmdef")
definition = json.loads(definition_path.read_text())
# A default project has every built-in module.
symbols = [*sys.argv[3:], *(entry["define"] for entry in definition.get("versionDefines", []))]
is_editor_only = definition.get("includePlatforms") == ["Editor"]
constraints = definition.get("defineConstraints", []) + (["UNITY_EDITOR"] if is_editor_only else [])

if set(constraints) <= set(symbols):
    names = definition.get("references", []) + ([] if definition.get("noEngineReferences") else ["UnityEngine"])
    references = [output_directory / f"{name}.dll" for name in names]
    arguments = [
        output_directory / f"{definition['name']}.dll",
        "-unsafe+" if definition.get("allowUnsafeCode") else "-unsafe-",
        *(f"-define:{symbol}" for symbol in symbols),
        # Unity ignores a reference to an assembly that does not exist.
        *(f"-r:{path}" for path in references if path.exists()),
        *(f"@{path}" for path in assembly_directory.glob("csc.rsp")),
        f"-recurse:{assembly_directory}/*.cs",
    ]
    print(*arguments, sep="\n")

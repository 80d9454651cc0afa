"""Writes the generated C#. Run it through .ci/bindings."""

import argparse
import re
from pathlib import Path

import inspector
import layouts
import raw
import safe
from header import ROOT, Api

CSHARP = ROOT / "bindings/csharp/Sonotrace"
UNITY = ROOT / "bindings/unity/package"


def sources(api: Api, library_folder: Path) -> dict[Path, str]:
    written = "".join(path.read_text(encoding="utf-8") for path in CSHARP.glob("*.cs"))
    by_hand = set(re.findall(r"Native\.(sono_\w+)", written))
    interop = ["System", "System.Runtime.InteropServices"]
    return {
        CSHARP / "Generated/Types.cs": raw.source_file(interop, raw.type_lines(api)),
        CSHARP / "Generated/Native.cs": raw.source_file([*interop, "System.Security"], raw.function_lines(api)),
        CSHARP / "Generated/Members.cs": raw.source_file(["System"], safe.member_lines(api, by_hand)),
        UNITY / "Runtime/Generated/Settings.cs": raw.source_file(
            ["System", "UnityEngine"], inspector.section_lines(api, library_folder), "Sonotrace.Unity"
        ),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("library_folder", type=Path, help="where the built library is")
    parser.add_argument("--verify", action="store_true", help="write nothing, and fail if a file is out of date")
    parser.add_argument("--layouts", type=Path, help="a folder for layout.c and layout.rs")
    options = parser.parse_args()
    api = Api()
    for path, text in sources(api, options.library_folder.resolve()).items():
        if not options.verify:
            path.write_text(text, encoding="utf-8")
        elif not path.exists() or path.read_text(encoding="utf-8") != text:
            raise SystemExit(f"{path.relative_to(ROOT)} is out of date: run .ci/bindings")
    if options.layouts:
        (options.layouts / "layout.c").write_text(layouts.in_c(api), encoding="utf-8")
        (options.layouts / "layout.rs").write_text(layouts.in_rust(api), encoding="utf-8")


if __name__ == "__main__":
    main()

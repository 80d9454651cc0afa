"""Checks an assembled package's .meta files and manifests: check_package.py DIRECTORY"""

import json
import sys
from pathlib import Path

import yaml

package = Path(sys.argv[1])
metas = {path.with_suffix(""): yaml.safe_load(path.read_text()) for path in package.rglob("*.meta")}
ignored_directories = {path for path in package.glob("Samples~/**") if path.is_dir()}
assets = {path for path in package.rglob("*") if path.suffix != ".meta"} - ignored_directories
assert assets == set(metas), f"no .meta, or nothing but one: {assets ^ set(metas)}"
guids = {path: str(meta["guid"]) for path, meta in metas.items()}
assert len(set(guids.values())) == len(guids) and all(len(guid) == 32 for guid in guids.values())
assert all(meta.get("folderAsset", False) == path.is_dir() for path, meta in metas.items())

# Users' scenes and assets refer to these. A line may be added, and never changed.
guid_lines = (Path(__file__).parent / "component-guids.txt").read_text().splitlines()
stable_guids = dict(line.split() for line in guid_lines)
components = {path.stem: guids[path] for path in (package / "Runtime/Components").glob("*.cs")}
differences = set(components.items()) ^ set(stable_guids.items())
assert not differences, f"component-guids.txt differs in {differences}"

loaded_by = {
    "Linux/libsonotrace.so": {"Editor Linux", "Linux64"},
    "Windows/sonotrace.dll": {"Editor Windows", "Win64"},
    "macOS/libsonotrace.dylib": {"Editor OSX", "OSXUniversal"},
    "Android/libsonotrace.so": {"Android"},
    "iOS/libsonotrace.a": {"iOS"},
    "iOS/sonotrace_unity.c": {"iOS"},
}
for name, expected in loaded_by.items():
    enabled = {
        f"{platform} {entry['second']['settings'].get('OS', '')}".strip()
        for entry in metas[package / "Plugins" / name]["PluginImporter"]["platformData"]
        for platform in entry["first"].values()
        if entry["second"]["enabled"]
    }
    assert enabled == expected, f"{name} is enabled for {enabled}"

for sample in json.loads((package / "package.json").read_text())["samples"]:
    assert any((package / sample["path"]).glob("*.cs")), sample
print(f"{len(assets)} assets have their .meta")

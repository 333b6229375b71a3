"""Writes the licences of the crates and npm packages that go into the programs: notices.py FILE."""

import json
import re
import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[2]
NOTICE_NAME = re.compile(r"(un)?licen[cs]e|copying|copyright|notice", re.IGNORECASE)
NO_TEXT = "These packages name their licence but ship no text of it. The texts are at https://spdx.org/licenses/."


class Package(NamedTuple):
    name: str
    version: str
    licence: str
    folder: Path


def cargo(*args: str) -> str:
    return subprocess.check_output(["cargo", *args, "--locked"], cwd=ROOT, encoding="utf-8")


def crates() -> Iterator[Package]:
    tree = cargo("tree", "--edges", "normal,no-proc-macro", "--prefix", "none")
    linked = {tuple(line.split()[:2]) for line in tree.splitlines()}
    for crate in json.loads(cargo("metadata", "--format-version", "1"))["packages"]:
        if crate["source"] and (crate["name"], "v" + crate["version"]) in linked:
            folder = Path(crate["manifest_path"]).parent
            yield Package(crate["name"], crate["version"], crate["license"] or "see the text", folder)


def npm_packages() -> Iterator[Package]:
    lock = json.loads((ROOT / "ui/package-lock.json").read_text(encoding="utf-8"))
    for path, entry in lock["packages"].items():
        folder = ROOT / "ui" / path
        if path and not entry.get("dev") and not entry.get("devOptional") and folder.is_dir():
            name = path.rpartition("node_modules/")[2]
            yield Package(name, entry["version"], entry.get("license", "see the text"), folder)


def texts(package: Package) -> set[str]:
    """One level down lie the notices of C libraries that a crate bundles."""
    files = [*package.folder.glob("*"), *package.folder.glob("*/*")]
    notices = [file for file in files if file.is_file() and NOTICE_NAME.match(file.name)]
    return {
        file.read_text(encoding="utf-8", errors="replace").strip()
        for file in notices
        if file.suffix not in (".rs", ".js", ".ts", ".map")
    }


def main(destination: Path) -> None:
    users: defaultdict[str, list[str]] = defaultdict(list)
    for package in sorted([*crates(), *npm_packages()]):
        for text in sorted(texts(package)) or [NO_TEXT]:
            users[text].append(f"{package.name} {package.version} ({package.licence})")
    sections = ["\n".join([*names, "", text]) for text, names in users.items()]
    heading = "Errand includes the following software. Each licence follows the packages that it covers."
    destination.write_text(f"\n\n{'=' * 78}\n".join([heading, *sections]) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))

#!/usr/bin/env python3
"""Prints each link in the manual whose file or heading is missing, and exits 1 if any is."""

import re
import subprocess
import sys
from pathlib import Path

CODE_BLOCK = re.compile(r"(?ms)^```.*?^```")
HEADING = re.compile(r"(?m)^#+ (.+)$")
RELATIVE_LINK = re.compile(r"\]\((?!\w+:)([^)#]*)#?([^)]*)\)")


def prose(page: Path) -> str:
    return CODE_BLOCK.sub("", page.read_text("utf-8"))


def anchors(page: Path) -> set[str]:
    """The anchors that GitHub gives to the page's headings."""
    headings = HEADING.findall(prose(page))
    return {re.sub(r"[^\w -]", "", it.lower()).replace(" ", "-") for it in headings}


def is_sound(page: Path, path: str, anchor: str) -> bool:
    target = page.parent / path if path else page
    return target.exists() and (not anchor or anchor in anchors(target))


def main() -> int:
    top = Path(__file__).resolve().parents[2]
    pages = subprocess.check_output(["git", "ls-files", "*.md"], cwd=top, text=True)
    broken = [
        f"{page}: a broken link to {path}#{anchor}".removesuffix("#")
        for page in pages.splitlines()
        for path, anchor in RELATIVE_LINK.findall(prose(top / page))
        if not is_sound(top / page, path, anchor)
    ]
    for line in broken:
        print(line)
    return 1 if broken else 0


if __name__ == "__main__":
    sys.exit(main())

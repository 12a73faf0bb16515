#!/usr/bin/env python3
"""Prints each circle of imports between sibling modules, and exits 1 if there is one.

An import counts against the module that defines the item, through any re-exports, and a
module stands for all below it. A parent and its child may use each other. Test code is
ignored. The patterns rely on rustfmt, which ends an item at its own indentation.
"""

import re
import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

Names = tuple[str, ...]

COMMENT_OR_LITERAL = re.compile(
    r'(?s)(?P<keep>#\[path = "[^"]*")|//[^\n]*|/\*.*?\*/|\bb?r(#*)".*?"\2'
    r"""|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])'"""
)
# What an exported macro names is imported where the macro is used.
MACRO_PATH = re.compile(r"\$crate(?:::\w+)+")
TEST_ITEM = re.compile(r"(?ms)^( *)#\[cfg\((?:all\()?test\b.*?^\1(?:\S[^\n]*)?[;},]$")
INLINE_MODULE = re.compile(r"(?ms)^( *)(?:pub\S* )?mod (\w+) \{$(.*?)^\1\}")
FILE_MODULE = re.compile(r'(?:#\[path = "(.*)"\]\s*)?(?:pub\S* )?\bmod (\w+);')
USE = re.compile(r"\buse ([^;]+);")
DEFINITION = re.compile(
    r"(?m)(?:\b(?:struct|enum|trait|macro_rules!)"
    r"|(?:^|pub\S* )(?:type|const(?! fn))|^(?:\S+ )*fn) (\w+)"
)
# A path, a type or a call. Any other word is more often a variable than a module.
MENTION = re.compile(r"(?<![\w.:])(?:\w+(?:::\w+)+|[A-Z]\w*|\w+(?=\())")


@dataclass
class Module:
    file: Path
    defined: set[str]
    mentioned: set[Names]
    imports: dict[str, Names] = field(default_factory=dict)
    globs: list[Names] = field(default_factory=list)


Crate = dict[Names, Module]


def use_paths(tree: str) -> Iterator[tuple[str, Names]]:
    """Yields each name that a `use` brings into scope, with its path."""
    prefixes: list[Names] = [()]
    for text, end in re.findall(r"([^{},]*)([{},]|$)", tree):
        words, _, alias = text.partition(" as ")
        path = prefixes[-1] + tuple(re.findall(r"\w+|\*", words))
        if end == "{":
            prefixes.append(path)
        elif words.strip():
            path = path[:-1] if path[-1] == "self" else path
            yield alias.strip() or path[-1], path
        if end == "}":
            prefixes.pop()


def load(crate: Crate, at: Names, file: Path, code: str | None = None) -> None:
    """Adds the module `at` and all below it. `code` is given for an inline module."""
    if code is None:
        code = COMMENT_OR_LITERAL.sub(r"\g<keep>", file.read_text("utf-8"))
        code = MACRO_PATH.sub("", code)
        code = "" if "#![cfg(test)]" in code else TEST_ITEM.sub("", code)
    for _, name, body in INLINE_MODULE.findall(code):
        load(crate, (*at, name), file, body)
    code = INLINE_MODULE.sub("", code)
    folder = file.parent / ("" if file.stem in ("lib", "main", "mod") else file.stem)
    for given, name in FILE_MODULE.findall(code):
        places = [file.parent / given, folder / f"{name}.rs", folder / name / "mod.rs"]
        load(crate, (*at, name), next(place for place in places if place.is_file()))
    mentioned = {tuple(it.split("::")) for it in MENTION.findall(USE.sub("", code))}
    module = crate[at] = Module(file, set(DEFINITION.findall(code)), mentioned)
    for name, path in (pair for tree in USE.findall(code) for pair in use_paths(tree)):
        module.mentioned.add(path)
        if name != "*":
            module.imports[name] = path
        elif path[-2].islower():  # Not an enum's variants.
            module.globs.append(path[:-1])


def resolve(crate: Crate, at: Names, path: Names, globbed: set[Names]) -> Names | None:
    """Where `path`, as `at` writes it, is defined. `globbed` have been searched."""
    name, rest, module = path[0] if path else "*", path[1:], crate[at]
    steps = {"crate": (), "super": at[:-1], "self": at}
    if name in steps or (*at, name) in crate:
        return resolve(crate, steps.get(name, (*at, name)), rest, globbed)
    if name in module.imports and module.imports[name][0] != name:
        return resolve(crate, at, module.imports[name] + rest, globbed)
    if name in module.defined or name == "*":
        return at
    for glob in [] if at in globbed else module.globs:
        if (found := resolve(crate, at, glob + path, globbed | {at})) is not None:
            return found
    # A macro may have defined it, but a glob is no evidence that one did so here.
    return None if globbed else at


def circles(root: Path) -> Iterator[list[str]]:
    """Yields the imports that tie each group of siblings which reach one another."""
    crate: Crate = {}
    load(crate, (), root)
    edges: dict[Names, dict[Names, set[str]]] = defaultdict(lambda: defaultdict(set))
    for at, module in crate.items():
        for path in module.mentioned:
            target = resolve(crate, at, path, set()) or ()
            forks = (i for i, (a, b) in enumerate(zip(at, target), 1) if a != b)
            depth = next(forks, 0)
            user, used = at[:depth], target[:depth]
            # An inline module, such as FRAME's `pallet`, holds its parent's own items.
            if crate[used].file != crate[used[:-1]].file:
                item = next((name for name in path if name[0].isupper()), path[-1])
                edges[user][used].add(item)
    reach = {user: set(used) for user, used in edges.items()}
    for middle, beyond in reach.items():
        for reached in reach.values():
            if middle in reached:
                reached |= beyond
    groups = {frozenset(b for b in reach[a] if a in reach.get(b, ())) for a in reach}
    for group in sorted(sorted(group) for group in groups if group):
        yield [
            f"{'::'.join(user)} -> {'::'.join(used)}: {', '.join(sorted(items))}"
            for user in group
            for used, items in sorted(edges[user].items())
            if used in group
        ]


def main() -> int:
    top = Path(__file__).resolve().parents[2]
    listing = ["git", "ls-files", "*/lib.rs", "*/main.rs"]
    roots = subprocess.check_output(listing, cwd=top, text=True).splitlines()
    found = [(root, circle) for root in roots for circle in circles(top / root)]
    for root, circle in found:
        print(f"{root}: a circle of imports", *circle, sep="\n  ")
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())

"""Comparing the names that vhud hooks with a C library's table of versions."""

import re
from collections import defaultdict

from .processes import run

# Their versions are separate functions that take the same arguments.
ALIKE = {"dlsym", "dlopen"}


def read_functions(*libraries):
    """For each name, its versions and their addresses. None stands for no version."""
    functions = defaultdict(dict)
    for library in libraries:
        table = run("readelf", "--dyn-syms", "--wide", library).out
        rows = re.findall(r": (\w+) +\w+ I?FUNC +\w+ +\w+ +\d+ (\w+)(?:(@@?)(\S+))?", table)
        for address, name, _, version in rows:
            functions[name][version or None] = address
    return functions


def wrongly_versioned(library, libc):
    """Hooks that some caller would reach with other arguments than they take, or would miss."""
    hooks, originals = read_functions(library), read_functions(libc)
    wrong = []
    for name in hooks.keys() & originals.keys() - ALIKE:
        versions = originals[name]
        newest = max(versions, key=lambda version: [int(n) for n in re.findall(r"\d+", version)])
        current = {version for version in versions if versions[version] == versions[newest]}
        reaching = set(versions) if None in hooks[name] else hooks[name].keys() & versions.keys()
        if reaching != current:
            wrong.append(name)
    assert len(hooks.keys() & originals.keys()) > 50
    return wrong

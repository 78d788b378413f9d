"""Holds the public API, as rustdoc shows it, to the released one.

    api.py DOC_FOLDER          fails if a name in released-api.txt is gone
    api.py DOC_FOLDER --list   prints the names, to replace that file at a release

To break a released name on purpose, take it out of the file and give its upgrade step in the changelog.
"""

import re
import sys
from pathlib import Path

MEMBER = re.compile(r'id="(?:method|tymethod|variant|structfield|associatedconstant|associatedtype)\.(\w+)"')
# What follows these on a page belongs to other traits and types.
FOREIGN = re.compile(r'id="(?:(?:trait|synthetic)-implementations|deref-methods|foreign-impls|implementors)')


def documented(folder: Path) -> dict[str, set[str]]:
    """The members of each item."""
    items = {}
    pages = folder.glob("protmetric*/**/*.*.html")
    for page in (page for page in pages if not re.search("protmetric_(benches|examples)", str(page))):
        html = page.read_text()
        if "<title>Redirection" not in html:
            path = [*page.parent.relative_to(folder).parts, page.name.split(".")[1]]
            items["::".join(path)] = set(MEMBER.findall(FOREIGN.split(html)[0]))
    return items


if __name__ == "__main__":
    today = documented(Path(sys.argv[1]))
    if "--list" in sys.argv:
        print("\n".join(" ".join([item, *sorted(members)]) for item, members in sorted(today.items())))
        sys.exit()
    gone = []
    for item, *members in map(str.split, Path(__file__).with_name("released-api.txt").read_text().splitlines()):
        gone += [f"{item}::{name}" for name in members if name not in today[item]] if item in today else [item]
    if gone:
        sys.exit("Released, and now gone:\n" + "\n".join(gone))

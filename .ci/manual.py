"""Runs each shell command on the samples that the manual or an example's header shows."""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
# The commands run in an empty folder, which gets what they write.
PRELUDE = f"""set -euo pipefail
ln -s '{ROOT}/examples' .
cargo() {{ [[ $1 == test ]] || command cargo "$1" --quiet --manifest-path '{ROOT}/Cargo.toml' "${{@:2}}"; }}
"""


def commands(page: Path) -> list[str]:
    """Its blocks of commands, and those inside a line, that name a sample."""
    text = re.sub(r"^//! ?", "", page.read_text(), flags=re.M)
    found = re.findall(r"^```(?:sh|text)\n(.*?)^```|`(cargo run [^`]*)`", text, flags=re.M | re.S)
    return [block or line for block, line in found if "examples/data" in block + line]


if __name__ == "__main__":
    for pattern in ("*.md", "docs/*.md", "examples/*.rs", "examples/compare/*.rs"):
        for page in sorted(ROOT.glob(pattern)):
            if script := "\n".join(commands(page)):
                print(page.relative_to(ROOT), flush=True)
                with tempfile.TemporaryDirectory() as folder:
                    done = subprocess.run(["bash", "-c", PRELUDE + script], cwd=folder, capture_output=True, text=True)
                if done.returncode != 0:
                    sys.exit(f"{script}\n{done.stderr}")

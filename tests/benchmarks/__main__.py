"""Times every feature and prints a table: python -m tests.benchmarks [PART ...]"""

import os
import platform
import sys
from importlib import import_module

PARTS = (
    "features",
    "finder",
    "camera",
    "phone",
    "printing",
    "history",
    "years",
    "importing",
    "serving",
    "memory",
    "kills",
    "seating",
    "club",
)


def main(parts):
    if unknown := set(parts) - set(PARTS):
        sys.exit(f"Unknown: {', '.join(unknown)}. The parts are {', '.join(PARTS)}.")
    for name in ("COMPANION_DATABASE_URL", "COMPANION_PUBLIC_URL"):
        os.environ.pop(name, None)
    print(f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}")
    missed = 0
    for part in parts:
        module = import_module(f"tests.benchmarks.{part}")
        print(f"\n### {part.capitalize()}\n\n| What | Measured | Target |\n|---|---|---|")
        for what, measured, target, met in module.rows():
            print(f"| {what} | {measured} | {target or ''}{'' if met in (None, True) else ': MISSED'} |", flush=True)
            missed += met not in (None, True)
    sys.exit(missed > 0)


if __name__ == "__main__":
    main(sys.argv[1:] or PARTS)

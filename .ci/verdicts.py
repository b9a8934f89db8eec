#!/usr/bin/env python3
"""Hold `rostf check --schema` against what `terraform validate` said with the real provider."""

import argparse
import json
import subprocess
import sys
from collections import defaultdict
from pathlib import Path


def errors_by_file(rostf: str, schema: Path, templates: list[Path]) -> dict[str, set[str]]:
    words = [rostf, "check", "--format", "json", "--schema", str(schema), *map(str, templates)]
    done = subprocess.run(words, capture_output=True, text=True, check=False)
    if done.returncode not in (0, 1):
        sys.exit(f"rostf exited {done.returncode}:\n{done.stderr}")
    errors = defaultdict(set)
    for fault in json.loads(done.stdout)["diagnostics"]:
        if fault["severity"] == "error":
            errors[Path(fault["file"]).name].add(fault["rule"])
    return errors


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rostf", help="the program")
    parser.add_argument("schema", type=Path, help="the provider's schema")
    parser.add_argument("verdicts", type=Path, help="JSON: the rules that each template breaks")
    parser.add_argument("templates", type=Path, help="the folder of those templates")
    options = parser.parse_args()

    verdicts: dict[str, list[str]] = json.loads(options.verdicts.read_bytes())
    paths = [options.templates / name for name in verdicts]
    errors = errors_by_file(options.rostf, options.schema, paths)
    agreed = 0
    for name, expected in verdicts.items():
        # Terraform does not look past a faulty block, so a faulty template may have more.
        if errors[name].issuperset(expected) if expected else not errors[name]:
            agreed += 1
        else:
            print(f"{name}: expected {expected}, found {sorted(errors[name])}")
    print(f"{agreed} of {len(verdicts)} verdicts agree")
    sys.exit(0 if 0 < agreed == len(verdicts) else 1)


if __name__ == "__main__":
    main()

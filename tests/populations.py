"""Check golrec against a folder of patterns with known answers, which is not part of this project.

    python tests/populations.py FOLDER

FOLDER's expected.tsv gives each file's flags, and its populations at generations 0 and 20. A file
without them must be refused.
"""

import csv
import sys
import warnings
from pathlib import Path

import golrec


def populations(path, flags):
    options = {name: value or True for name, _, value in (f.strip().partition(" ") for f in flags)}
    try:
        pattern = golrec.load(path, **options)
    except golrec.GolrecError:
        return ["", ""]
    return [str(pattern.population), str(pattern.advance(20).population)]


def main(folder):
    warnings.simplefilter("ignore")
    with (folder / "expected.tsv").open(encoding="utf-8") as table:
        rows = list(csv.DictReader(table, delimiter="\t"))
    faults = 0
    for row in rows:
        found = populations(folder / row["file"], row["flags"].split("--")[1:])
        if found != (wanted := [row["population_0"], row["population_20"]]):
            print(f"{row['file']}: {found}, not {wanted}")
            faults += 1
    print(f"{len(rows)} files, {faults} faults")
    return faults > 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))

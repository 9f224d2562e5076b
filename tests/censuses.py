"""Check golrec against a folder of censuses by lifelib, which is not part of this project.

python tests/censuses.py FOLDER      it holds traps.tsv, methuselahs.tsv and soups.tsv
"""

import csv
import sys
from collections import Counter
from pathlib import Path

import golrec


def fault_of(row, settles):
    found = golrec.census(row["rle"], start=None if settles else int(row["generation"]))
    counts = {f"{code}={n}" for code, n in Counter(o.apgcode for o in found.objects).items()}
    wanted = int(row["generation"]), 0, set(row["census"].split())
    if (found.generation, found.active, counts) != wanted:
        return f"{row['case']}: {found.generation}, {found.active}, {counts}, not {wanted}"
    return None


def main(folder):
    faults = []
    for name in ("traps", "methuselahs", "soups"):
        with Path(folder, f"{name}.tsv").open(encoding="utf-8") as file:
            rows = list(csv.DictReader(file, delimiter="\t"))
        found = [*filter(None, (fault_of(row, name == "methuselahs") for row in rows))]
        print(f"{name}: {len(rows) - len(found)} of {len(rows)} agree")
        faults += found
    sys.exit("\n".join(faults) or None)


if __name__ == "__main__":
    main(sys.argv[1])

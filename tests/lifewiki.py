"""Check golrec against a folder of LifeWiki's patterns, which is not part of this project.

    python tests/lifewiki.py FOLDER            populations, periods, and a sample of loops
    python tests/lifewiki.py FOLDER --sweep    a default GIF of every RLE file (slow)

FOLDER holds patterns.tar.xz and expected.tsv.
"""

import argparse
import csv
import json
import random
import statistics
import sys
import tarfile
import tempfile
import time
import warnings
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
from helpers.decoders import decode
from PIL import Image

import golrec
from golrec.jobs.info import describe

SAMPLED_LOOPS = 60


def check_row(row):
    """The faults of one file."""
    pattern = golrec.load(row["path"])
    found = [pattern.population, pattern.advance(100).population]
    wanted = [int(row["population_0"]), int(row["population_100"])]
    if row["period"]:
        facts = describe(row["path"], {}, None).facts()
        found += [facts["period"], facts["velocity"]]
        wanted += [int(row["period"]), (int(row["dx"]), int(row["dy"]))]
    return [] if found == wanted else [f"{row['file']}: {found}, not {wanted}"]


def check_loop(row):
    """The decoded GIF, played twice, must be what a run of twice the length shows."""
    gif = Path(row["path"] + ".gif")
    report = golrec.export(row["path"], gif)
    played = [picture for picture, ms in decode(gif) for _ in range(round(ms * report.fps / 1000))]
    longer = golrec.frames(row["path"], start=report.start, ticks=2 * report.ticks)
    seamless = all(np.array_equal(a[..., :3], b) for a, b in zip(played * 2, longer, strict=True))
    return [] if seamless and report.loop else [f"{row['file']}: the loop is not seamless"]


def export_by_default(row):
    gif, began = Path(row["path"] + ".gif"), time.perf_counter()
    try:
        report = golrec.export(row["path"], gif, theme="dark")
    except Exception as error:
        return {"file": row["file"], "error": repr(error)}
    with Image.open(gif) as picture:
        colors = {color for _, color in picture.convert("RGB").getcolors()}
    size = gif.stat().st_size
    gif.unlink()
    return {
        "file": row["file"],
        "summary": report.summary,
        "bytes": size,
        "loop": report.loop,
        "blank": int(row["population_0"]) > 0 and max(map(max, colors)) < 100,
        "seconds": round(time.perf_counter() - began, 2),
    }


def sweep(pool, rows, log):
    results = []
    for result in pool.map(export_by_default, [r for r in rows if r["file"].endswith(".rle")]):
        results.append(result)
        print(json.dumps(result), file=log, flush=True)
    made = [result for result in results if "error" not in result]
    kinds = Counter(result["summary"].replace(":", ",").split(",")[0] for result in made)
    print({kind: n for kind, n in kinds.most_common() if not kind.startswith("no period")})
    print(f"{len(made)} of {len(results)} exported; {sum(r['loop'] for r in made)} loop")
    for key in ("bytes", "seconds"):
        values = [result[key] for result in made]
        print(f"{key}: median {statistics.median(values)}, most {max(values)}")
    return [[str(r)] if "error" in r or r["blank"] or r["bytes"] >= 1e7 else [] for r in results]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--sweep", action="store_true")
    parser.add_argument("--one-in", type=int, default=1, help="check only one file in so many")
    arguments = parser.parse_args()
    warnings.simplefilter("ignore")
    with tempfile.TemporaryDirectory() as scratch, ProcessPoolExecutor() as pool:
        with tarfile.open(arguments.folder / "patterns.tar.xz") as archive:
            archive.extractall(scratch, filter="data")
        paths = {path.name: str(path) for path in Path(scratch).rglob("*.*")}
        with open(arguments.folder / "expected.tsv", encoding="utf-8") as table:
            rows = [
                {**row, "path": paths[row["file"]]} for row in csv.DictReader(table, delimiter="\t")
            ]
        rows = rows[:: arguments.one_in]
        if arguments.sweep:
            results = sweep(pool, rows, sys.stderr)
        else:
            periodic = [row for row in rows if row["period"]]
            sample = random.Random(1).sample(periodic, SAMPLED_LOOPS // arguments.one_in)
            results = [*pool.map(check_row, rows, chunksize=20), *pool.map(check_loop, sample)]
    faults = [fault for result in results for fault in result]
    print(*faults, f"{len(results) - len(faults)} passed, {len(faults)} failed", sep="\n")
    return bool(faults)


if __name__ == "__main__":
    sys.exit(main())

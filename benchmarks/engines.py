"""The engines beside bgolly's."""

import json
import re
import shutil
import statistics
from pathlib import Path

from measuring import GOLREC, HERE, once, race, row, timed_row, without_c


def population_at(path, generation):
    return [GOLREC, "info", path, "--start", generation, "--search", 0, "--json"]


def bgolly(path, generation, algorithm="QuickLife"):
    rules = ["-s", f"{in_golly('Rules')}/"]
    return ["bgolly", "-a", algorithm, *rules, "-m", generation, "-i", generation, path]


def in_golly(name):
    return next(Path(shutil.which("bgolly")).resolve().parents[1].glob(f"share/golly/**/{name}"))


def assert_same_population(ours, theirs):
    population = int(theirs.output.split()[-1].replace(",", ""))
    assert json.loads(ours.output)["population"] == population


def engines(runs):
    soups = (1024, "wrap", "torus", 4000), (2048, "infinite", "plane", 1000)
    for side, edges, world, generations in soups:
        size = f"{side}x{side}"
        once([GOLREC, "convert", "random", "soup.rle", "--size", size, "--edges", edges])
        command = population_at("soup.rle", generations)
        ours, slower, theirs = race(
            runs, [command], [without_c(command)], [bgolly("soup.rle", generations)]
        )
        assert_same_population(ours, theirs)
        assert_same_population(slower, theirs)
        work = f"{side}×{side} soup on the {world}, {generations:,} generations"
        timed_row(work, ours, "bgolly", theirs)
        timed_row("the same, without C", slower, "bgolly", theirs)
    breeder = in_golly("breeder.lif")
    ours, theirs = race(runs, [population_at(breeder, 2**20)], [bgolly(breeder, 10_000)])
    assert json.loads(ours.output)["population"] == 1_432_547_841
    timed_row("breeder.lif to generation 2^20", ours, "QuickLife to 10,000", theirs)
    far, near = race(
        runs,
        *([population_at(f"bo{gap}bo$2bo{gap}bo$3o{gap - 2}b3o!", 10_000)] for gap in (10**9, 10)),
    )
    assert json.loads(far.output)["population"] == json.loads(near.output)["population"] == 10
    ratio = max(far.seconds / near.seconds, far.megabytes / near.megabytes)
    row("two gliders 10^9 cells apart, 10,000 generations", far, f"side by side: {near}", ratio)
    explosion = once([*population_at("gosper", 10**6), "--rule", "B2/S"], status=1)
    print(f"| Gosper gun under B2/S, until it meets the world's limit | {explosion} | | |")


def hashlife(runs):
    def beside_bgolly(path, exponent, runs):
        ours, theirs = race(
            runs, [population_at(path, 2**exponent)], [bgolly(path, 2**exponent, "HashLife")]
        )
        assert_same_population(ours, theirs)
        return f"{path.name.split('.')[0]} to generation 2^{exponent}", ours, "bgolly", theirs

    def ratio(result):
        return result[1].seconds / result[3].seconds

    galaxy, results = in_golly("metapixel-galaxy.mc.gz"), []
    timed_row(*beside_bgolly(galaxy, 18, runs))
    for path in sorted(galaxy.parent.iterdir()):
        if path.name != "wolfram22.mc":  # a rule that golrec refuses
            exponents = range(10, 65)  # a pattern that repeats may never take a second
            slow = (n for n in exponents if once(bgolly(path, 2**n, "HashLife")).seconds > 1)
            results.append(beside_bgolly(path, next(slow, exponents[-1]), min(runs, 3)))
    worst, *measures = max(results, key=ratio)
    timed_row(f"Golly's HashLife folder: the worst of {len(results)} ({worst})", *measures)
    row("the same: the median", "", "", statistics.median(map(ratio, results)))


def zooms(runs):
    shutil.copy(in_golly("metapixel-galaxy.mc.gz"), ".")
    page = (HERE.parent / "docs/scenes.md").read_text(encoding="utf-8")
    Path("galaxy.toml").write_text(re.search(r"(?s)# galaxy.toml\n(.*?)```", page)[1])
    for work, source in (
        ("`export metapixel-galaxy.mc.gz --gif`", "metapixel-galaxy.mc.gz"),
        ("the [zoom out of it](scenes.md#the-camera), 540×960", "galaxy.toml"),
    ):
        command = [GOLREC, "export", source, "--gif"]
        ours, slower = race(min(runs, 2), [[*command, "a.gif"]], [without_c([*command, "b.gif"])])
        assert Path("a.gif").read_bytes() == Path("b.gif").read_bytes()
        timed_row(work, ours, "without C", slower)


def rules(runs):
    bosco = ["--rule", "R5,C0,M1,S34..58,B34..45,NM", "--size", "512x512"]
    for edges in ("wrap", "infinite"):
        once([GOLREC, "convert", "random", f"{edges}.rle", *bosco, "--edges", edges])
    for work, path, generations, algorithm in (
        ("512×512 soup of range 5 on the torus", "wrap.rle", 500, "Larger than Life"),
        ("the same on the plane", "infinite.rle", 500, "Larger than Life"),
        ("WireWorld, Golly's NickGardner", in_golly("NickGardner.mcl"), 2000, "RuleLoader"),
        ("WireWorld, Golly's primes", in_golly("primes.mc"), 5000, "RuleLoader"),
        ("Langton's loops", in_golly("Langtons-Loops.rle"), 10_000, "RuleLoader"),
        ("Byl's loop", in_golly("Byl-Loop.rle"), 9000, "RuleLoader"),
        ("Langton's ant", in_golly("Langtons-Ant.rle"), 2**20, "RuleLoader"),
    ):
        ours, our_start, theirs, their_start = race(
            runs,
            *([population_at(path, count)] for count in (generations, 0)),
            *([bgolly(path, count, algorithm)] for count in (generations, 0)),
        )
        assert_same_population(ours, theirs)
        ours = ours._replace(seconds=ours.seconds - our_start.seconds)
        theirs = theirs._replace(seconds=theirs.seconds - their_start.seconds)
        timed_row(f"{work}, {generations:,} generations", ours, "bgolly", theirs)
    for work, path, exponent in (
        ("WireWorld, Golly's primes", in_golly("primes.mc"), 20),
        ("Langton's loops", in_golly("Langtons-Loops.rle"), 16),
    ):
        far = 2**exponent
        ours, theirs = race(runs, [population_at(path, far)], [bgolly(path, far, "RuleLoader")])
        assert_same_population(ours, theirs)
        timed_row(f"{work}, to generation 2^{exponent} with start-up", ours, "bgolly", theirs)


def envelopes(runs):
    """What an envelope adds to a still, beside stepping through its span. Nothing here repeats."""
    plane = ["--size", "1024x1024", "--edges", "infinite"]
    torus = ["--size", "512x512", "--edges", "wrap", "--rule"]
    bosco = "R5,C0,M1,S34..58,B34..45,NM"
    for work, pattern, options, generations in (
        ("1024×1024 soup on the plane", "random", plane, 10_000),
        ("512×512 torus in Brian's Brain", "random", [*torus, "Brian's Brain"], 10_000),
        ("the same in a rule of range 5", "random", [*torus, bosco], 5000),
        ("WireWorld, Golly's primes", in_golly("primes.mc"), [], 10_000),
    ):
        options = [*options, "--engine", "tiles"]
        still = [GOLREC, "export", pattern, *options, "--view", "-512,-512,1024,1024", "--cell", 1]
        ours, our_start, stepped, its_start = race(
            runs,
            *([[*still, "--envelope", f"0..{n}", "-o", "still.png"]] for n in (generations, 1)),
            *([[*population_at(pattern, n), *options]] for n in (generations, 0)),
        )
        ours = ours._replace(seconds=ours.seconds - our_start.seconds)
        stepped = stepped._replace(seconds=stepped.seconds - its_start.seconds)
        timed_row(f"envelope of {generations:,} generations: {work}", ours, "stepping", stepped)

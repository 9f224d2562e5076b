"""What several tests share. `oracle` and `decoders` have no code in common with golrec."""

from pathlib import Path

ROOT = Path(__file__).parents[2]
SAMPLES = ROOT / "tests/samples"

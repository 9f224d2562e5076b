"""Print the gallery's forest fire: python forest_fire.py | gzip -9n > forest-fire.gz"""

import numpy as np

random = np.random.default_rng(4)
forest = (random.random((40, 80)) < 0.62).astype(int)
forest[20, 24] = 2
for _ in range(64):
    print("\n".join("".join(".T*"[cell] for cell in row) for row in forest), end="\n\n")
    near = sum(np.roll(forest == 2, way, axis) for way in (1, -1) for axis in (0, 1))
    grows = (forest == 0) & (random.random(forest.shape) < 0.006)
    forest = np.where((forest == 1) & (near > 0), 2, (forest == 1) | grows)

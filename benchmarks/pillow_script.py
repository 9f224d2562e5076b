"""The peer that a careful person would write: numpy, palette frames and Pillow's `save_all`.

python pillow_script.py BOARD.npy dead|wrap FRAMES CELL OUT.gif plain|tuned
"""

import sys

import numpy as np
from PIL import Image


def step(board, edges):
    padded = np.pad(board, 1, "wrap" if edges == "wrap" else "constant")
    rows = padded[:-2] + padded[1:-1] + padded[2:]
    block = rows[:, :-2] + rows[:, 1:-1] + rows[:, 2:]
    return ((block == 3) | ((block == 4) & (board == 1))).view(np.uint8)


def frames(board, edges, count, cell):
    for _ in range(count):
        image = Image.fromarray(board.repeat(cell, 1).repeat(cell, 0))
        image.putpalette([0, 0, 0, 255, 255, 255])
        yield image
        board = step(board, edges)


if __name__ == "__main__":
    source, edges, count, cell, target, tuning = sys.argv[1:]
    pictures = frames(np.load(source), edges, int(count), int(cell))
    # Pillow's `optimize` pass is on by default, but makes these GIFs no smaller.
    next(pictures).save(
        target,
        save_all=True,
        append_images=pictures,
        duration=100,
        loop=0,
        optimize=tuning == "plain",
    )

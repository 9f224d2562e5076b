"""One forest fire of 200x200 cells, written by golrec or a peer, with cells of 3 pixels.

python forest_fire.py golrec|pillow|optimizing_pillow|matplotlib FRAMES OUT
"""

import sys

import numpy as np

COLORS = (0, 0, 0), (0, 128, 0), (255, 165, 0)


def fire(frames):
    random = np.random.default_rng(0)
    forest = (random.random((200, 200)) < 0.55).astype(np.uint8)
    for _ in range(frames):
        yield forest
        burning, chance = np.pad(forest == 2, 1), random.random(forest.shape)
        is_near = burning[:-2, 1:-1] | burning[2:, 1:-1] | burning[1:-1, :-2] | burning[1:-1, 2:]
        catches = (forest == 1) & (is_near | (chance < 0.0001))
        grows = (forest == 0) & (chance < 0.01)
        forest = np.where(catches, 2, (forest == 1) | grows).astype(np.uint8)


def with_golrec(frames, target):
    import golrec

    clip = golrec.Clip()
    for forest in fire(frames):
        clip.add(forest)
    golrec.export(clip, target, palette=COLORS)


def with_pillow(frames, target, optimize=False):
    from PIL import Image

    def picture(forest):
        image = Image.fromarray(forest.repeat(3, 1).repeat(3, 0))
        image.putpalette([channel for color in COLORS for channel in color])
        return image

    pictures = map(picture, fire(frames))
    next(pictures).save(
        target, save_all=True, append_images=pictures, duration=100, loop=0, optimize=optimize
    )


def with_optimizing_pillow(frames, target):
    with_pillow(frames, target, optimize=True)


def with_matplotlib(frames, target):
    from matplotlib.animation import FuncAnimation
    from matplotlib.colors import ListedColormap
    from matplotlib.figure import Figure

    figure, colors = Figure(figsize=(6, 6), dpi=100), ListedColormap(np.array(COLORS) / 255)
    axes = figure.add_axes((0, 0, 1, 1), xticks=[], yticks=[])
    image = axes.imshow(np.zeros((200, 200)), colors, vmin=0, vmax=2, interpolation="nearest")
    animation = FuncAnimation(figure, image.set_data, fire(frames), save_count=frames)
    animation.save(target, writer="pillow", fps=10)


if __name__ == "__main__":
    tool, frames, target = sys.argv[1:]
    globals()[f"with_{tool}"](int(frames), target)

"""Words that people bring from ffmpeg, gifsicle, matplotlib and other Life programs.

They are only suggested, never accepted. One table serves commands, options, keys and values, since
a word is suggested only where it may stand. Of two that may, the earlier is.
"""

_OTHER_WORDS_FOR = {
    # Commands.
    "play": "run show view watch start open simulate display animate",
    "export": "record render save make create generate write gif video mp4 png draw animate "
    "screenshot snapshot capture image picture movie",
    "list": "ls search find patterns library catalog catalogue themes examples",
    "info": "describe identify analyze analyse inspect stats about",
    "census": "count objects",
    "help": "usage man docs ?",
    "version": "v",
    # Time.
    "ticks": "frames generations gens gen steps iterations n count length vframes num-frames "
    "n-frames max-generations end until stop to",
    "to": "until end stop generation ticks generations frames",
    "start": "from begin skip generation gen ss offset first",
    "step": "stride every frame-step skip-frames",
    "fps": "speed rate framerate frame-rate r",
    "update-rate-ms": "delay interval frame-delay frame-duration d ms",
    "duration": "seconds secs t",
    "seconds": "duration time hold pause wait length speed fps",
    "hold": "pause wait repeat-delay final-delay",
    "repeat": "loops loopcount loop-count plays once no-loop",
    "direction": "reverse backward backwards bounce boomerang pingpong",
    # The camera.
    "width": "resolution res figsize resize pixels px image-size w s",
    "cell": "scale zoom dpi cell-size pixel-size magnify",
    "view": "crop viewport window region camera follow extent xlim ylim bbox zoom",
    "margin": "pad padding border",
    # The look.
    "dead-color": "background bg background-color bg-color bgcolor facecolor dead",
    "alive-color": "color colour foreground fg cell-color live-color alive",
    "palette": "cmap colormap colors colours",
    "theme": "style scheme color-scheme dark light",
    "transparent": "alpha transparency no-background",
    "grid": "gridlines lines show-grid",
    "shape": "marker round rounded circle circles hex",
    "trails": "fade ghost decay history",
    "age": "heat heatmap rainbow",
    "status": "stats counter hud legend population show-generation",
    "caption": "text label subtitle",
    "text": "label caption title",
    "chart": "plot graph",
    "across": "cols ncols tile layout",
    "glyphs": "ascii braille chars charset",
    # The world.
    "pattern": "input i file name source",
    "edges": "wrap torus toroidal boundary boundaries periodic topology bounded",
    "size": "board board-size grid-size rows",
    "density": "fill probability prob p",
    "turn": "rotate rotation angle",
    "flip": "mirror reflect",
    "at": "position pos xy x y offset",
    # Outputs.
    "output": "out outfile file filename path save format f export",
    "gif": "output out outfile filename path save",
    "max-size": "optimize optimise lossy compress quality filesize fs",
    # Values.
    "random": "soup demo life game conway noise",
    "empty": "blank new edit",
    "wrap": "torus toroidal periodic",
    "dead": "fixed bounded finite wall",
    "reverse": "backward backwards",
    "bounce": "boomerang pingpong",
    "circle": "dot dots disc",
    "light": "white",
    "mono": "black bw monochrome",
    "phosphor": "green matrix retro",
    ".png": ".jpg .jpeg .bmp .tiff",
    ".svg": ".pdf .eps",
    ".mp4": ".avi .mov .mkv",
}


def meanings_of(word: str) -> list[str]:
    """Return golrec's words for what this one may mean."""
    return [own for own, others in _OTHER_WORDS_FOR.items() if word in others.split()]

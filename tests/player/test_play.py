"""The player in a real pseudo-terminal, read by a terminal emulator."""

import json
import os
import re
import select
import shlex
import signal
import struct
import subprocess
import sys
import time
from itertools import islice
from pathlib import Path
from xml.etree import ElementTree

import pyte
import pytest
from helpers import oracle
from helpers.decoders import ansi_frames, cast_events, decode, live_glyphs, live_pixels, terminal

import golrec

pytestmark = pytest.mark.posix
fcntl, termios = pytest.importorskip("fcntl"), pytest.importorskip("termios")

MAIN = "from golrec.cli import main; main()"
GOLREC = f"{shlex.quote(sys.executable)} -m golrec"


class Pty:
    def __init__(self, arguments, size, before, env):
        self.near, self.far = os.openpty()
        self.screen, self.raw = pyte.Screen(*size), b""
        self.stream = pyte.ByteStream(self.screen)
        self.resize(*size)
        self.modes = termios.tcgetattr(self.far)

        def take_terminal():
            fcntl.ioctl(1, termios.TIOCSCTTY, 0)
            signal.signal(signal.SIGHUP, signal.SIG_DFL)  # which nohup ignores

        env = {**os.environ, "TERM": "xterm-256color", "LC_ALL": "C.UTF-8", "NO_COLOR": "", **env}
        command = [sys.executable, "-c", f"{before}\n{MAIN}", *shlex.split(arguments)]
        streams = dict.fromkeys(("stdin", "stdout", "stderr"), self.far)
        self.process = subprocess.Popen(
            command, env=env, start_new_session=True, preexec_fn=take_terminal, **streams
        )

    def resize(self, columns, rows):
        self.screen.resize(rows, columns)
        fcntl.ioctl(self.near, termios.TIOCSWINSZ, struct.pack("4H", rows, columns, 0, 0))

    def send(self, text):
        os.write(self.near, text.encode())

    def read(self):
        if select.select([self.near], [], [], 0.05)[0]:
            self.raw += (data := os.read(self.near, 1 << 16))
            self.stream.feed(data)
            return True
        return False

    def until(self, condition):
        deadline = time.monotonic() + 60
        while not condition():
            assert time.monotonic() < deadline, "\n".join(self.screen.display)
            self.read()

    def expect(self, words):
        self.until(lambda: re.search(words, "\n".join(self.screen.display)))

    def pause_at(self, generation):
        self.expect(r"G\w* ?\d")
        self.send(f"g{generation}\r")
        self.expect(rf"G\w* ?{generation} .*paused")

    def finish(self):
        self.until(lambda: self.process.poll() is not None)
        while self.read():
            pass
        return self.process.returncode

    def is_restored(self):
        return termios.tcgetattr(self.far) == self.modes and not self.screen.cursor.hidden


@pytest.fixture
def run():
    started = []

    def start(arguments, size=(80, 24), before="", **env):
        started.append(Pty(arguments, size, before, env))
        return started[-1]

    yield start
    for each in started:
        each.process.kill()
        each.process.wait()
        os.close(each.far)
        if each.near:
            os.close(each.near)


def normalized(cells):
    return oracle.moved(cells, -min(x for x, _ in cells), -min(y for _, y in cells))


@pytest.mark.parametrize(
    ("glyphs", "mode"),
    [("half", ""), ("block", ""), ("dots", ""), ("half", "--inline"), ("braille", "--inline")],
)
def test_the_screen_matches_the_oracle(run, glyphs, mode):
    player = run(f"play gosper --glyphs {glyphs} {mode}")
    player.pause_at(33)
    wanted = oracle.after(golrec.load("gosper").cells(), 33)
    assert normalized(live_glyphs(player.screen.display[:21], glyphs)) == normalized(wanted)
    player.send("q")
    assert player.finish() == 0 and player.is_restored()


def test_the_whole_terminal_as_a_board_with_dead_edges(run):
    player = run("play gosper --edges dead --glyphs ascii")
    player.pause_at(150)
    start = golrec.load("gosper", edges="dead", size="80x22").cells()
    wanted = oracle.after(start, 150, edges="dead", size=(80, 22))
    assert live_glyphs(player.screen.display[:22], "ascii") == oracle.moved(wanted, 40, 11)


def test_the_green_board_below_the_prompt(run):
    arguments = "--size 49x49 --edges dead --glyphs dots --theme phosphor --update-rate-ms 200"
    player = run(
        f"play random {arguments} --inline --ticks 1",
        (80, 60),
        "print('$ prompt')",
        COLORTERM="truecolor",
    )
    assert player.finish() == 0 and b"\x1b[?1049h" not in player.raw
    assert player.screen.display[0].startswith("$ prompt")
    board = [player.screen.buffer[1 + y][x] for y in range(49) for x in range(49)]
    assert {(c.data, c.fg, c.bg) for c in board} == {
        ("◼", "33ff33", "000000"),
        ("◌", "606060", "000000"),
    }
    assert sum(c.data == "◼" for c in board) == 1200
    assert " 1200 " in player.screen.display[51] and player.screen.buffer[51][0].fg == "ffff00"


@pytest.mark.parametrize(
    ("ending", "mode"),
    [("q", ""), ("\x03", ""), (signal.SIGHUP, ""), ("q", "--inline"), (signal.SIGTERM, "--inline")],
)
def test_every_ending_restores_the_terminal_and_finishes_the_files(run, mode, ending):
    player = run(f"play glider --gif a.gif --cast a.cast --cell 1 {mode}")
    player.expect(r"Generation [3-9]")
    player.resize(60, 20)
    player.pause_at(40)
    player.send(ending) if isinstance(ending, str) else player.process.send_signal(ending)
    assert player.finish() == {"q": 0, "\x03": 130}.get(ending, 0) + (
        0 if isinstance(ending, str) else 128 + ending
    )
    assert player.is_restored()
    header, events = cast_events(Path("a.cast"))
    screen, stream = terminal(header["width"], header["height"])
    stream.feed("".join(text for _, _, text in events))
    assert len(decode("a.gif")) > 3 and "Generation 40" in "".join(screen.display)
    assert sorted(path.name for path in Path().iterdir()) == ["a.cast", "a.gif"]


def test_a_closed_terminal_ends_the_player_and_keeps_the_recording(run):
    player = run("play glider --gif a.gif --cell 1")
    player.expect(r"Generation [3-9]")
    player.near = os.close(player.near)
    assert player.process.wait(60) == 128 + signal.SIGHUP
    assert len(decode("a.gif")) > 2


def test_a_crash_restores_the_terminal_and_keeps_the_recording(run):
    sabotage = "from golrec.player.editor import Editor; del Editor.sprinkle"
    player = run("play glider --gif a.gif --cell 1", before=sabotage)
    player.expect(r"Generation [2-9]")
    player.send("[")
    player.pause_at(50)
    player.send("x")
    assert player.finish() == 1 and player.is_restored() and b"AttributeError" in player.raw
    assert len(decode("a.gif")) > 1


@pytest.mark.parametrize(("ending", "status"), [("q", 0), ("\x03", 130)])
def test_an_unsaved_drawing_is_left_in_the_terminal(run, ending, status):
    player = run("play empty")
    player.expect("Editing")
    player.send(" l l ")
    player.expect(r"Pop\w* 3 ")
    player.send(ending)
    assert player.finish() == status and player.is_restored()
    assert golrec.load(player.raw.decode().rpartition("here it is:")[2]).cells() == [
        (0, 0),
        (1, 0),
        (2, 0),
    ]


def test_a_closed_terminal_leaves_the_drawing_in_a_file(run):
    player = run("play empty", TMPDIR=str(Path.cwd()))
    player.expect("Editing")
    player.send(" l ")
    player.expect(r"Pop\w* 2 ")
    player.near = os.close(player.near)
    assert player.process.wait(60) == 128 + signal.SIGHUP
    assert [golrec.load(path).population for path in Path().glob("golrec-drawing-*.rle")] == [2]


def size_limit(size):
    return f"import resource; resource.setrlimit(resource.RLIMIT_FSIZE, ({size}, {size}))"


def test_a_write_error_stops_the_recording_and_not_the_player(run):
    arguments = "play random --seed 1 --ansi a.ansi"
    player = run(arguments, before=size_limit(500), PYTHONDONTWRITEBYTECODE="1")
    player.expect("Recording: cannot write a.ansi: File too large")
    assert not any(Path().iterdir())  # not one frame fitted
    player.send("ce wb\r")
    player.expect("Saved b.rle")
    player.send("q")
    assert player.finish() == 1 and player.is_restored() and b"error: cannot write" in player.raw
    assert golrec.load("b.rle").population == 1 and b"Your drawing" not in player.raw


def test_a_write_error_keeps_the_frames_so_far_and_the_other_outputs(run):
    cut_short = ["a.gif", "a.apng", "a.webp", "a.svg", "a.cast", "a.ansi"]
    outputs = " ".join(f"-o {name}" for name in cut_short)
    arguments = f"play r-pentomino --ticks 150 --fps 50 --theme mono --cell 2 {outputs}"
    player = run(
        f"{arguments} --ansi-dir all", before=size_limit(9000), PYTHONDONTWRITEBYTECODE="1"
    )
    assert player.finish() == 1 and player.is_restored()
    assert sorted(map(str, Path().iterdir())) == sorted([*cut_short, "all"])
    assert len(list(Path("all").iterdir())) == 150
    for name in cut_short:
        assert f"cannot write {name}: File too large, so it ends early".encode() in player.raw
        assert f"Recorded {name}".encode() in player.raw
    generations = list(islice(oracle.generations(golrec.load("r-pentomino").cells()), 150))
    for name in "a.gif", "a.apng", "a.webp":
        shown = [live_pixels(picture, (-39, -21), 2) for picture, _ in decode(name)]
        assert len(shown) > 20 and shown[:20] == generations[:20]
    assert Path("a.gif").read_bytes().endswith(b"\0;")
    assert cast_events(Path("a.cast"))[1][-1][2].endswith("\x1b[?25h")
    assert [facts["generation"] for facts, _ in ansi_frames(Path("a.ansi"))[1]][:2] == [0, 1]
    svg = ElementTree.parse("a.svg")
    frames = len(svg.find(".//*[@id='reel']"))
    assert frames > 5 and svg.find("{*}style").text.count("%") == frames


def test_a_recording_holds_what_was_shown(run):
    player = run("play r-pentomino --ticks 12 --fps 20 --theme mono --cell 2 --gif a.gif")
    assert player.finish() == 0
    shown = [live_pixels(picture, (-39, -21), 2) for picture, _ in decode("a.gif")]
    assert shown == list(islice(oracle.generations(golrec.load("r-pentomino").cells()), 12))


def test_the_parting_command_gives_the_last_view(run, cli):
    player = run("play random --theme mono")
    player.pause_at(9)
    seen = live_glyphs(player.screen.display[:22], "half")
    player.send("q")
    player.finish()
    command = re.search(r"golrec (export .*)\r", player.raw.decode())[1]
    cli(*shlex.split(command), "--cell", 1)
    assert live_pixels(decode("out.gif")[0][0], (0, 0)) == seen


def test_keys_answer_at_any_pace_and_during_a_long_jump(run):
    player = run("play gosper --update-rate-ms 1000000 --engine tiles")
    player.expect("Generation 0 .*gun, period 30")
    player.send("g10^15\r")
    player.expect(r"Going to")
    player.send("\x1b")
    player.expect(r"Stopped at generation \d+")


@pytest.mark.parametrize(
    ("env", "before", "symbol"),
    [
        ({"TERM": "xterm"}, "", "█"),
        ({"TERM": "vt100"}, "", "█"),
        ({"TERM": "no-such-terminal"}, "", "█"),
        ({"TERM": "xterm-256color", "NO_COLOR": "1"}, "", "█"),
        ({"LC_ALL": "C"}, "", "#"),
        ({"LC_ALL": "xx_XX.UTF-8"}, "", "#"),
        ({"LINES": "5", "COLUMNS": "9"}, "", "█"),
        ({}, "import sys; sys.modules['curses'] = None", "█"),
    ],
)
def test_poor_terminals(run, env, before, symbol):
    player = run("play pulsar --ticks 3 --fps 50", before=before, **env)
    assert player.finish() == 0 and player.is_restored()
    assert symbol.encode() in player.raw and b"Population" in player.raw
    assert "NO_COLOR" not in env or not re.search(rb"\x1b\[[34][0-8][;m]", player.raw)


def test_a_window_that_shrinks_to_nothing_and_grows_again(run):
    player = run("play pulsar")
    player.pause_at(2)
    for size in ((20, 5), (1, 1), (100, 30)):
        player.resize(*size)
        while player.read():
            pass
    player.until(lambda: "Generation 2" in player.screen.display[29])
    assert len(live_glyphs(player.screen.display[:28], "half")) == 72


def test_replay_pauses_loops_and_quits(run):
    golrec.export("glider", "a.ansi", ticks=4, fps=20)
    player = run("replay a.ansi --loop")
    player.until(lambda: player.raw.count(b"Generation 0") > 2)
    player.send(" ")
    while player.read() or player.read() or player.read():
        pass
    assert not any(player.read() for _ in range(5)) and player.process.poll() is None
    player.send("q")
    assert player.finish() == 0 and player.is_restored()


def test_replay_undoes_the_modes_of_a_cast_that_is_cut_short(run):
    events = '[0, "o", "\\u001b[?1049h\\u001b[?1000hhello"]\n[99, "o", "bye"]\n'
    Path("a.cast").write_text('{"version": 2, "width": 9, "height": 2}\n' + events)
    player = run("replay a.cast")
    player.expect("hello")
    player.send("q")
    player.until(lambda: b"\x1b[5n" in player.raw)
    player.send("\x1b[0n")  # as a terminal answers
    assert player.finish() == 0 and b"\x1b[?1000l\x1b[?1049l" in player.raw


def write_cast(*events):
    lines = [{"version": 2, "width": 20, "height": 2}, *([at, "o", text] for at, text in events)]
    Path("a.cast").write_text("\n".join(map(json.dumps, lines)))


@pytest.mark.parametrize(("size", "is_noted"), [("30x9", False), ("200x9", True)])
def test_replay_follows_a_resize(run, size, is_noted):
    events = [0.1, "r", size], [0.2, "o", "\x1b[8;1Hlow"]
    lines = {"version": 2, "width": 10, "height": 2}, *events
    Path("a.cast").write_text("\n".join(map(json.dumps, lines)))
    player = run("replay a.cast")
    assert player.finish() == 0 and player.screen.cursor.y == 9
    assert (b"the recording is 200x9, but this terminal is only 80x24" in player.raw) == is_noted


@pytest.mark.parametrize("name", ["a.cast", "a.ansi"])
def test_replay_steps_and_seeks_both_ways(run, name):
    golrec.export("gosper", name, ticks=200, fps=2, view="-1,-1,40,20")
    player = run(f"replay {name} --speed 0.001")
    player.expect("Generation 0 ")
    moves = {"nnn": 3, "b": 2, "\x1b[C": 12, "\x1b[A": 132, "\x1b[Dbb": 120, "\x1b[B": 0, "9": 180}
    for typed, generation in {**moves, "\x1b[Anb": 198, "0bn": 1}.items():
        player.send(typed)
        player.expect(f"Generation {generation} ")
        while player.read():
            pass
        cells = oracle.moved(oracle.after(golrec.load("gosper").cells(), generation), 1, 1)
        wanted = {(x, y) for x, y in cells if x < 40 and y < 20}
        assert live_glyphs(player.screen.display[:10], "half") == wanted
    player.send("q")
    assert player.finish() == 0 and player.is_restored()


def test_replay_leaves_no_late_answer_for_the_shell(run):
    write_cast((0, "\x1b[>0q\x1b[>1u\x1b[5n\x1b[?2004lhello"))
    player = run("replay a.cast")
    player.until(lambda: b"\x1b[5n" in player.raw.partition(b"hello")[2])
    player.send("\x1bP>|slow 1.0\x1b\\\x1b[0n")
    assert player.finish() == 0 and player.is_restored() and b"slow" not in player.raw
    assert b"\x1b[>0q\x1b[?2004lhello\x1b[?2004h" in player.raw
    player.send("\n")
    assert os.read(player.far, 99) == b"\n"


@pytest.mark.parametrize("command", ["play glider", "play glider --inline", "replay a.cast --loop"])
def test_pastes_and_answers_are_not_keys(run, command):
    golrec.export("glider", "a.cast", ticks=4)
    player = run(command)
    player.expect("Generation")
    player.send("\x1b[200~q")
    time.sleep(0.1)
    player.send(" q\x1b[201~\x1bP>|q 1\x1b\\\x1b]l q\a")
    drawn = len(player.raw)
    player.until(lambda: len(player.raw) > drawn + 600)
    assert player.process.poll() is None
    player.send("q")
    assert player.finish() == 0
    assert re.findall(rb"\x1b\[\?2004(.)", player.raw) == [b"h", b"l"]


def test_a_long_export_shows_progress_on_a_terminal(run):
    player = run("export random --size 200x200 --ticks 90000 --gif a.gif")
    player.expect(r"Rendering.*\d+%")
    player.send("\x03")
    assert player.finish() == 130 and player.is_restored()


class Tmux:
    def __init__(self, command):
        self.command = command

    def __call__(self, *arguments):
        return subprocess.check_output([*self.command, *arguments], encoding="utf-8")

    def expect(self, words, *typed):
        self("send-keys", *typed)
        deadline = time.monotonic() + 60
        while not re.search(words, shown := self("capture-pane", "-p")):
            assert time.monotonic() < deadline, shown
            time.sleep(0.05)
        return shown


@pytest.fixture
def tmux(program, tmp_path):
    tmux = Tmux([program("tmux"), "-u", "-f", os.devnull, "-S", str(tmp_path / "tmux")])
    tmux("new", "-d", "-x", "80", "-y", "24", "bash --norc")
    yield tmux
    tmux("kill-server")


def test_a_piped_pattern_ctrl_z_and_fg_in_a_real_shell(tmux):
    play = f"echo '3o!' | {GOLREC} play -"
    tmux.expect("oscillator, period 2", play, "Enter")
    assert "Population" not in tmux.expect("Stopped", "C-z")
    tmux.expect("Population 3", "fg", "Enter")
    tmux.expect("paused", "Space")
    tmux.expect("fg", "q")
    tmux.expect(r"\n icanon .* echo", "stty -a | tr '\\n' ' ' | grep -o ' icanon.* echo '", "Enter")
    tmux.expect("oscillator", f"clear; {play} --gif kept.gif", "Enter")
    tmux.expect("Stopped", "C-z")
    tmux.expect("Recorded kept.gif", "kill %%", "Enter")


def test_a_cast_that_queries_a_real_terminal_plays_to_its_end(tmux):
    queries = "\x1b[>0q\x1b[c\x1b[>c\x1b[6n\x1b]11;?\a"
    write_cast((0, queries), (0.3, "the end" + queries))
    tmux.expect("the end", f'{GOLREC} replay a.cast; read; echo "<$REPLY>"', "Enter")
    time.sleep(0.5)
    tmux.expect("<>", "Enter")


def test_drawing_and_a_pasted_stamp_in_a_real_terminal(tmux):
    tmux.expect("Editing .*\n.*paused", f"{GOLREC} play 'x=0,y=0,rule=Life\n!'", "Enter")
    tmux.expect(r"Pop\w* 6 ", "-l", "\x1b[<0;41;12M\x1b[<32;51;12M\x1b[<0;51;12m")
    tmux("set-buffer", "#N quick\nx = 3, y = 3\nbo$2bo$3o!\n")
    tmux("paste-buffer", "-p")
    tmux.expect(r"quick at \(-11, -6\)", "-l", "\x1b[<35;21;7M")
    assert tmux("display", "-p", "#{mouse_all_flag}") == "1\n"
    tmux.expect(r"Pop\w* 11 ", "Enter")
    assert tmux("display", "-p", "#{mouse_all_flag}#{mouse_button_flag}") == "01\n"
    tmux.expect("Saved", "w", "a", "Enter")
    wanted = {(x, 0) for x in range(6)} | oracle.moved(oracle.GLIDER, -11, -6)
    assert set(golrec.load("a.rle").cells()) == wanted


def test_resizing_inline_leaves_one_frame(tmux):
    tmux.expect("Population", f"{GOLREC} play pulsar --inline", "Enter")
    for columns, rows, bottom in ((50, 24, 22), (100, 24, 22), (60, 12, 10), (80, 12, 10)):
        tmux("resize-window", "-x", str(columns), "-y", str(rows))
        time.sleep(0.4)
        tmux.expect(rf"\A(.*\n){{{bottom},{bottom + 1}}}G.* P", "t")
        assert len(re.findall(r"G\w* ?\d+ .*P", tmux("capture-pane", "-p", "-S", "-"))) == 1


def test_a_scene_is_played_and_recorded(run):
    shots = '[[shot]]\nseconds = 0.5\ncaption = "Wait"\n[[shot]]\nto = 4\nview = [0, 0, 5, 5]'
    Path("a.toml").write_text(f'pattern = "glider"\nview = [-9, -9, 20, 20]\n{shots}')
    player = run("play a.toml --ansi out.ansi --gif out.gif")
    player.expect(r"G\w* 4 .*paused")
    player.send("q")
    assert player.finish() == 0 and b"golrec export a.toml --gif" in player.raw
    frames = ansi_frames(Path("out.ansi"))[1]
    assert "Wait" in frames[0][1] and frames[0][0]["ms"] >= 499
    assert sorted({record["generation"] for record, _ in frames}) == [0, 1, 2, 3, 4]
    assert frames[-1][1].count("█") == 5 * 2 * 4**2  # each cell at four times its size


def test_a_bad_scene_is_refused_before_the_terminal_is_taken(run):
    Path("a.toml").write_text('pattern = "glider"\n[[shot]]\nto = 1000000000')
    player = run("play a.toml")
    assert player.finish() == 2 and b"shot 1" in player.raw and b"\x1b[?1049h" not in player.raw

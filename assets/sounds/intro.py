"""Composes intro.ogg, the example's music: slow chords under a plucked tune. Needs ffmpeg."""

import array
import math
import pathlib
import subprocess

RATE, SECS, BAR = 22050, 20, 4
# D minor, B flat, F, C, D major, as MIDI notes.
CHORDS = [(38, 57, 62, 65), (34, 58, 62, 65), (41, 57, 60, 65), (36, 55, 60, 64), (38, 57, 62, 66)]
TUNE = [(1, 69), (2, 74), (3, 76), (4, 77), (6, 74), (7.5, 77), (8, 81), (9.5, 79), (10, 77), (11, 72),
        (12, 76), (13, 79), (14, 84), (15, 81), (15.5, 79), (16, 78), (17, 81), (18, 86)]

mix = [0.0] * (RATE * SECS)


def add(start, secs, note, loudness, partials):
    turn = 2 * math.pi * 440 * 2 ** ((note - 69) / 12)
    first = int(start * RATE)
    for index in range(first, min(first + int(secs * RATE), len(mix))):
        t = (index - first) / RATE
        mix[index] += loudness(t) * sum(share * math.sin(turn * ratio * t) for ratio, share in partials)


for bar, chord in enumerate(CHORDS):
    for note in chord:
        add(bar * BAR, 5.5, note, lambda t: 0.06 * math.sin(math.pi * t / 5.5), [(1, 1), (1.003, 0.6), (2, 0.3)])
for start, note in TUNE:
    for delay, level in [(0, 0.2), (0.375, 0.06)]:
        add(start + delay, 3, note, lambda t: level * min(t / 0.005, 1) * math.exp(-2.2 * t), [(1, 1), (2, 0.25), (3, 0.08)])

out = pathlib.Path(__file__).with_suffix(".ogg")
command = ["ffmpeg", "-y", "-v", "error", "-f", "f32le", "-ar", str(RATE), "-i", "-", "-q:a", "3", str(out)]
subprocess.run(command, input=array.array("f", mix).tobytes(), check=True)

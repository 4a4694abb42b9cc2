"""Fits the weights in src/speech/heard/weights.rs, by softmax regression on what speak.py wrote. Needs `numpy`.

python3 tests/lips/fit.py FOLDER > src/speech/heard/weights.rs

`measures` and `features` must do what `frames.rs` and `features.rs` beside that file do.
"""

import pathlib
import sys
import wave

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

Array = NDArray[np.float64]

RATE, HOP, WINDOW, BANDS, CEPSTRA = 16000, 160, 320, 20, 9
# The name of each `Class`, in order, and Piper's and Flite's names for its phones.
CLASSES: dict[str, str] = {
    "Silence": "^ $ pau", "P": "p", "B": "b", "M": "m", "F": "f θ th", "V": "v ð dh", "T": "t", "D": "d ɡ g",
    "N": "n ŋ ng", "L": "l", "S": "s z", "Sh": "ʃ ʒ sh zh ch jh", "K": "k", "R": "ɹ r er ɜː ɚ", "W": "w", "H": "h hh",
    "Aa": "a æ ɑː ɒ ʌ aɪ aʊ aa ae ah ay aw", "E": "ɛ eɪ eh ey", "I": "ɪ ᵻ ih", "Ee": "i iː j iy y",
    "O": "ɔ ɔː oː oʊ əʊ ɔɪ ao ow oy", "U": "u uː ʊ uw uh", "Uh": "ə ɐ ax",
}  # fmt: skip
DIPHTHONGS: list[str] = "aɪ aʊ eɪ ɔɪ ay aw ey oy".split()
CLASS_OF: dict[str, int] = {name: nth for nth, names in enumerate(CLASSES.values()) for name in names.split()}
# Some voices report their phones later than they say them, by one of these seconds.
LAGS: list[float] = [-0.01, 0.0, 0.01, 0.02, 0.03, 0.04, 0.05, 0.06]


def read(path: pathlib.Path) -> Array:
    with wave.open(str(path)) as file:
        samples = np.frombuffer(file.readframes(file.getnframes()), np.int16) / 32768
        edges = np.arange(0, len(samples), file.getframerate() / RATE)
    return np.diff(np.interp(edges, np.arange(len(samples) + 1), np.r_[0, np.cumsum(samples)])) / edges[1]


def spoiled(samples: Array, random: np.random.Generator) -> Array:
    """As if in a room, through another microphone, over some noise."""
    echo = random.normal(size=4000) * np.exp(-np.arange(4000) / random.uniform(200, 900)) * random.uniform(0, 0.02)
    echo[0] = 1
    size = len(samples) + len(echo)
    tone = np.interp(np.linspace(0, 5, size // 2 + 1), range(6), 10 ** random.uniform(-0.3, 0.3, 6))
    wet = np.fft.irfft(np.fft.rfft(samples, size) * np.fft.rfft(echo, size) * tone, size)[: len(samples)]
    noise = np.convolve(random.normal(size=len(wet)), random.uniform(0, 0.95) ** np.arange(40), "same")
    return wet + noise / noise.std() * wet.std() * 10 ** (-random.uniform(15, 45) / 20)


def measures(samples: Array) -> tuple[Array, Array]:
    """Each frame's power in each band, and how periodic it is."""
    frames = sliding_window_view(np.pad(samples, (160, 480)), 480)[::HOP][: len(samples) // HOP]
    hann = 0.5 - 0.5 * np.cos(2 * np.pi * (np.arange(WINDOW) + 0.5) / WINDOW)
    power = np.abs(np.fft.rfft(frames[:, 80:400] * hann)) ** 2
    mel = lambda hertz: np.log(1 + hertz / 700)  # noqa: E731
    place = (mel(np.arange(WINDOW // 2 + 1) * RATE / WINDOW) - mel(60)) / (mel(7600) - mel(60)) * (BANDS + 1)
    bands = power @ np.maximum(0, 1 - np.abs(place[:, None] - np.arange(1, BANDS + 1)))
    low = frames.reshape(len(frames), 96, 5).sum(2)
    low -= low.mean(1, keepdims=True)
    likeness = [
        2 * (low[:, lag:] * low[:, :-lag]).sum(1) / ((low[:, lag:] ** 2 + low[:, :-lag] ** 2).sum(1) + 1e-12)
        for lag in range(7, 47)
    ]
    return bands, np.maximum(0, np.max(likeness, 0))


def features(bands: Array, voicing: Array) -> Array:
    decibels = 10 * np.log10(bands.sum(1) + 1e-12)
    ranked = np.sort(decibels)
    peak = ranked[len(ranked) - 1 - min(len(ranked) // 20, 100)]
    floor = np.clip(ranked[len(ranked) // 30], peak - 50, peak - 15)
    level = np.maximum(decibels - peak, -50) / 10
    above = np.clip((decibels - floor) / 15, 0, 1)
    logs = np.log10(bands / 10 ** (peak / 10) + 3e-6)
    cepstra = logs @ np.cos(np.pi / BANDS * np.outer(np.arange(BANDS) + 0.5, np.arange(CEPSTRA))) / 5
    loud = level > -2.5
    cepstra[:, 0] = cepstra[:, 0] / 4 + 3
    cepstra[:, 1:] -= cepstra[loud, 1:].sum(0) / (loud.sum() + 40)
    at = lambda values, offset: values[np.clip(np.arange(len(values)) + offset, 0, len(values) - 1)]  # noqa: E731
    context = [at(cepstra[:, nth], offset) - cepstra[:, nth] for nth, offset in ((0, -2), (0, 2), (0, -5), (0, 5), (1, -3), (1, 3))]
    return np.column_stack([np.ones(len(level)), level, above, voicing * (level > -4), cepstra, *context])


def labels(path: pathlib.Path, count: int, lag: float) -> NDArray[np.int64]:
    """The class of each frame, or -1 near the edge of a phone."""
    rows = [row.split("\t") for row in path.read_text(encoding="utf-8").splitlines()]
    times = (np.arange(count) + 0.5) * HOP / RATE + lag
    classes = np.full(count, -1)
    for start, end, name, _ in rows:
        share = (times - float(start)) / max(float(end) - float(start), 1e-6)
        classes[(share > 0.1) & (share < (0.55 if name in DIPHTHONGS else 0.9))] = CLASS_OF.get(name, -1)
    return classes


def fitted(inputs: Array, classes: NDArray[np.int64]) -> Array:
    """Every class counts the same, so the result says how likely a sound is for a class, however rare that is."""
    mean, spread = np.r_[0, inputs.mean(0)[1:]], np.r_[1, inputs.std(0)[1:]]
    whiten = np.linalg.inv(np.linalg.cholesky(np.cov(((inputs - mean) / spread).T, bias=True) + np.diag(mean == 0))).T
    white = ((inputs - mean) / spread @ whiten).astype(np.float32)
    shares = (1 / np.bincount(classes) / len(CLASSES))[classes, None].astype(np.float32)
    weights = np.zeros((white.shape[1], len(CLASSES)), np.float32)
    speed = np.zeros_like(weights)
    for _ in range(150):
        odds = np.exp(white @ weights)
        errors = odds / odds.sum(1, keepdims=True)
        errors[np.arange(len(classes)), classes] -= 1
        speed = 0.9 * speed - 2 * (white.T @ (errors * shares) + 3e-4 * weights)
        weights += speed
    plain = whiten @ weights / spread[:, None]
    plain[0] -= mean @ plain
    return plain.T


def labelled(takes: list[tuple[pathlib.Path, Array]], lag: float) -> tuple[Array, NDArray[np.int64]]:
    classes = np.concatenate([labels(path.with_suffix(".tsv"), len(rows), lag) for path, rows in takes])
    return np.concatenate([rows for _, rows in takes])[classes >= 0], classes[classes >= 0]


def main() -> None:
    random = np.random.default_rng(1)
    voices: dict[str, list[tuple[pathlib.Path, Array]]] = {}
    for path in sorted(pathlib.Path(sys.argv[1]).glob("*/*.wav")):
        for version in (samples := read(path), spoiled(samples, random)):
            voices.setdefault(path.parent.name, []).append((path, features(*measures(version))))
    # A first fit shows each voice's lag, and the second allows for it.
    lags = dict.fromkeys(voices, 0.0)
    for _ in range(2):
        inputs, classes = zip(*(labelled(takes, lags[name]) for name, takes in voices.items()))
        weights = fitted(np.concatenate(inputs), np.concatenate(classes))
        for name, takes in voices.items():
            tries = (labelled(takes, lag) for lag in LAGS)
            right = [((rows @ weights.T).argmax(1) == known).mean() for rows, known in tries]
            lags[name] = LAGS[np.argmax(right)]
            print(f"{name}: {max(right):.0%} of frames are right at a lag of {lags[name]} s", file=sys.stderr)
    print("//! Written by `tests/lips/fit.py`.\n")
    print("/// For each `Class`, in tenths: what each of a frame's features adds to the logarithm of its odds.")
    print(f"#[rustfmt::skip]\npub(super) const WEIGHTS: [[i16; {weights.shape[1]}]; {len(weights)}] = [")
    for name, row in zip(CLASSES, weights):
        print(f"    [{', '.join(str(round(it * 10)) for it in row)}], // {name}")
    print("];")


if __name__ == "__main__":
    main()

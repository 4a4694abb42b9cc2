"""Has speech programs say some sentences, and notes when each says that its phones are. See docs/performance.md.

python3 tests/lips/speak.py SENTENCES.txt OUT_FOLDER VOICE...

A voice is the path of a Piper model (needs `piper-tts` and `onnx`), or the name of one of Flite's.
Each sentence gives a `.wav`, a `.txt`, and a `.tsv` with a row for each phone: start, end, phone, and 1 if it is stressed.
"""

import dataclasses
import pathlib
import subprocess
import sys
import wave
from collections.abc import Callable

VOWELS: str = "aeiouæɐɑɒɔəɚɛɜɪʊʌᵻ"


@dataclasses.dataclass
class Phone:
    start: float
    end: float
    name: str
    is_stressed: bool = False


Voice = Callable[[str, pathlib.Path], list[Phone]]


def joined(symbols: list[Phone]) -> list[Phone]:
    """Piper times each symbol. A mark of stress or of length, and a diphthong's second half, belong to their vowel."""
    phones: list[Phone] = []
    for symbol in symbols:
        last = phones[-1] if phones else Phone(0, 0, " ")
        is_marked = last.name in ("ˈ", "ˌ")
        if is_marked or symbol.name == "ː" or last.name + symbol.name in ("aɪ", "aʊ", "eɪ", "oʊ", "əʊ", "ɔɪ"):
            last.is_stressed |= last.name == "ˈ" and symbol.name in VOWELS
            last.name = symbol.name if is_marked else last.name + symbol.name
            last.end = symbol.end
        else:
            phones.append(symbol)
    return phones


def piper(model: pathlib.Path) -> Voice:
    import onnx
    import onnxruntime
    from piper import PiperVoice
    from piper.patch_voice_with_alignment import add_alignment_output

    onnxruntime.set_seed(1)
    voice, graph, options = PiperVoice.load(model), onnx.load(model), onnxruntime.SessionOptions()
    add_alignment_output(graph)
    options.intra_op_num_threads = 1
    voice.session = onnxruntime.InferenceSession(graph.SerializeToString(), options)

    def say(text: str, out: pathlib.Path) -> list[Phone]:
        with wave.open(str(out), "wb") as file:
            lengths = voice.synthesize_wav(text, file, include_alignments=True)
        symbols, secs = [], 0.0
        for length in lengths:
            symbols.append(Phone(secs, secs + length.num_samples / voice.config.sample_rate, length.phoneme))
            secs = symbols[-1].end
        return joined(symbols)

    return say


def flite(name: str) -> Voice:
    """It does not say which vowels are stressed."""

    def say(text: str, out: pathlib.Path) -> list[Phone]:
        command = ["flite", "-voice", name, "-psdur", "-t", text, "-o", str(out)]
        phones: list[Phone] = []
        for row in subprocess.run(command, capture_output=True, check=True, text=True).stdout.split():
            phone, end = row.split(":")
            phones.append(Phone(phones[-1].end if phones else 0.0, float(end), phone))
        return phones

    return say


def main() -> None:
    sentences = pathlib.Path(sys.argv[1]).read_text(encoding="utf-8").splitlines()
    for name in map(pathlib.Path, sys.argv[3:]):
        say = piper(name) if name.suffix == ".onnx" else flite(name.name)
        folder = pathlib.Path(sys.argv[2]) / name.stem
        folder.mkdir(parents=True, exist_ok=True)
        for nth, text in enumerate(sentences):
            phones = say(text, folder / f"{nth:03}.wav")
            rows = (f"{it.start:.4f}\t{it.end:.4f}\t{it.name}\t{it.is_stressed:d}\n" for it in phones)
            (folder / f"{nth:03}.tsv").write_text("".join(rows), encoding="utf-8")
            (folder / f"{nth:03}.txt").write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main()

"""A recording's files as mne wants them: in one local folder, under names that it expects."""

import posixpath
from collections.abc import Callable
from pathlib import Path

from common.errors import RecordingError
from common.storage import files

MAX_TEXT_BYTES = 2**25
BLOCK_BYTES = 2**23
NO_COMPANION = "a companion file is missing: it must lie beside this one, with the same name before the ending"


def beside(url: str, *suffixes: str) -> list[str]:
    stem = posixpath.splitext(url)[0]
    return [stem + spelling for suffix in suffixes for spelling in (suffix, suffix.upper())]


class Scratch:
    """Local files are linked. A remote one starts as a hole of its size, and only what mne will read is filled in."""

    def __init__(self, folder: str, entry: files.Entry) -> None:
        self.folder, self.entry = Path(folder), entry
        self._placed: dict[str, Path] = {}

    def find(self, *suffixes: str) -> files.Entry | None:
        return next(filter(None, map(files.stat, beside(self.entry.url, *suffixes))), None)

    def require(self, *suffixes: str) -> files.Entry:
        if not (found := self.find(*suffixes)):
            raise RecordingError(NO_COMPANION)
        return found

    def write(self, name: str, lines: list[str]) -> Path:
        (path := self.folder / name).write_text("\n".join(lines) + "\n", "utf-8")
        return path

    def place(self, entry: files.Entry, name: str, whole: bool = False) -> Path:
        path = self._placed[entry.url] = self.folder / name
        if files.is_remote(entry.url):
            with path.open("wb") as file:
                file.truncate(entry.size)
        else:
            path.symlink_to(entry.url)
        if whole:
            self.fill(entry, 0, entry.size)
        return path

    def fill(self, entry: files.Entry, start: int, end: int) -> None:
        if not files.is_remote(entry.url):
            return
        end = min(end, entry.size)
        with self._placed[entry.url].open("r+b") as file:
            file.seek(start)
            for at in range(start, end, BLOCK_BYTES):
                stop = min(end, at + BLOCK_BYTES)
                if file.write(files.read(entry.url, at, stop)) < stop - at:
                    raise OSError("the file is shorter than it was")

    def frames(self, entry: files.Entry, frame_bytes: int) -> Callable[[int, int], None]:
        """Fills by sample number, where each sample of every channel comes before the next."""
        return lambda first, last: self.fill(entry, first * frame_bytes, last * frame_bytes)

    def peek(self, entry: files.Entry, start: int, count: int) -> bytes:
        self.fill(entry, start, start + count)
        return files.read(str(self._placed[entry.url]), start, start + count)


def text_of(entry: files.Entry) -> str:
    """What is used of these files is ASCII, so the encoding of the rest does not matter."""
    if entry.size > MAX_TEXT_BYTES:
        raise RecordingError(f"header or marker file is over {MAX_TEXT_BYTES // 2**20} MB")
    return files.read(entry.url).decode("latin-1").replace("\r", "\n")

"""The reader for each kind of file."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from common.errors import RecordingError
from common.signals.edf import Edf
from common.signals.recording import Recording
from common.storage import files

SUFFIXES = (".edf", ".bdf")
# These may be mended without the file's stamp changing, so a rerun tries such files again.
MISSING, DENIED, UNREADABLE = ACCESS_PROBLEMS = ("file is missing", "access is denied", "file cannot be read whole")


@contextmanager
def opened(url: str, size: int) -> Iterator[Recording]:
    """Whatever goes wrong with this one file, here or in the block, comes out as a RecordingError."""
    try:
        yield Edf(url, size)
    except FileNotFoundError:
        raise RecordingError(MISSING) from None
    except PermissionError:
        raise RecordingError(DENIED) from None
    except OSError:
        raise RecordingError(UNREADABLE) from None


def recordings_among(urls: Iterable[str]) -> list[str]:
    return [url for url in urls if files.suffix(url) in SUFFIXES]

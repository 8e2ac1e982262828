"""Users' files as text."""

from charset_normalizer import from_bytes

from common.errors import InputError
from common.storage import files


def decode(data: bytes, encoding: str | None = None) -> str:
    # Left free, the detector garbles short Latin-1 texts.
    allowed = [encoding] if encoding else ["utf_8", "utf_16", "cp1252"]
    best = from_bytes(data, cp_isolation=allowed, threshold=100, preemptive_behaviour=False).best()
    if best is None:
        raise UnicodeError(f"not text in {encoding or 'UTF-8, UTF-16 or cp1252'}; set input.encoding")
    return str(best)


def read_limited(url: str, limit_bytes: int) -> bytes:
    """For a file that the user named, so that the message may name it too."""
    entry = files.stat(url)
    if entry is None:
        raise InputError(f"There is no file {url}. Check the path.")
    if entry.size > limit_bytes:
        raise InputError(f"{url} is over the limit of {limit_bytes // 2**20:,} MB for a file of its kind.")
    return files.read(url)


def read_text(url: str, limit_bytes: int, encoding: str | None = None) -> str:
    try:
        return decode(read_limited(url, limit_bytes), encoding)
    except UnicodeError as error:
        raise InputError(f"{url} is {error}.") from None

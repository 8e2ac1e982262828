"""Reading, writing and listing by URL: an absolute path or `s3://bucket/key`."""

import errno
import os
import posixpath
import uuid
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from stat import S_ISDIR
from typing import NamedTuple

from common.errors import InputError
from common.parallel import in_threads
from common.storage import s3

REMOTE_THREADS = 64
DENIED, CLOSED_FOLDER = "denied", "closed folder"  # The stamps of what cannot be looked at.


class Entry(NamedTuple):
    url: str
    size: int
    stamp: str  # Changes whenever the content may have. Empty for a link that leads nowhere.


def is_remote(url: str) -> bool:
    return url.startswith("s3://")


def threads_for(url: str) -> int:
    """How many small reads to have under way: latency is worth hiding, and a page cache is not."""
    return REMOTE_THREADS if is_remote(url) else 1


def normalise(location: str, base: str = "") -> str:
    """One spelling for each place, so that equal work has equal fingerprints. Relative paths start at `base`."""
    scheme, separator, rest = location.partition("://")
    if separator and scheme.lower() == "s3":
        return "s3://" + posixpath.normpath(rest.strip("/"))
    if separator and scheme != "file":
        raise InputError(f"{scheme}:// addresses are not supported. Give a path or an s3:// address.")
    path = os.path.expanduser(rest if separator else location)
    if is_remote(base) and not path.startswith("/"):
        return normalise(f"{base}/{path}")
    return os.path.abspath(os.path.join(base, path))


def is_within(url: str, folder: str) -> bool:
    inner, outer = (each if is_remote(each) else os.path.realpath(each) for each in (url, folder))
    return f"{inner}/".startswith(f"{outer}/")


def parent(url: str) -> str:
    return url.rpartition("/")[0]


def name(url: str) -> str:
    return url.rpartition("/")[2]


def suffix(url: str) -> str:
    return posixpath.splitext(url)[1].lower()


def read(url: str, start: int = 0, end: int | None = None) -> bytes:
    if is_remote(url):
        with s3.connected(url) as store:
            # With a concurrency of one, s3fs makes no HEAD request first.
            return bytes(store.cat_file(url, start=start or None, end=end, max_concurrency=1))
    with open(url, "rb") as file:
        size = os.fstat(file.fileno()).st_size
        file.seek(start)
        return file.read(-1 if end is None else max(0, min(end, size) - start))


def write(url: str, data: bytes) -> None:
    """The file appears whole or not at all."""
    if is_remote(url):
        with s3.connected(url) as store:
            store.pipe_file(url, data)
        return
    path = Path(url)
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{uuid.uuid4().hex}.partial")
    try:
        partial.write_bytes(data)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def remove(url: str) -> None:
    if is_remote(url):
        with s3.connected(url) as store:
            store.rm_file(url)
    else:
        Path(url).unlink(missing_ok=True)
        with suppress(OSError):  # As on S3, a folder goes with its last file.
            os.rmdir(parent(url))


def stat(url: str) -> Entry | None:
    """None for a folder, and where there is nothing."""
    if is_remote(url):
        found = s3.head(url)
        return Entry(*found) if found else None
    try:
        status = os.stat(url)
    except (FileNotFoundError, NotADirectoryError):
        return None
    return None if os.path.isdir(url) else _entry(url, status)


def stat_many(urls: Sequence[str]) -> dict[str, Entry]:
    remote = [url for url in urls if is_remote(url)]
    shared = posixpath.commonpath([parent(url)[5:] for url in remote]) if remote else ""
    if len(remote) == len(urls) > 1000 and shared:  # One listing request covers a thousand files.
        wanted = set(urls)
        with suppress(PermissionError):
            return {entry.url: entry for entry in walk(f"s3://{shared}") if entry.url in wanted}
    found = in_threads(_stat_or_denied, urls, REMOTE_THREADS if remote else 1)
    return {entry.url: entry for entry in found if entry}


def _stat_or_denied(url: str) -> Entry | None:
    try:
        return stat(url)
    except PermissionError:  # One such file must not stop a job: reading it will give its own row the reason.
        return Entry(url, 1, DENIED)
    except OSError as error:
        if error.errno != errno.ELOOP:
            raise
        return None


def walk(root: str, *, forgiving: bool = False) -> list[Entry]:
    """Every file below a root, in order. If `forgiving`, a folder that cannot be listed is an entry, not an error."""
    if is_remote(root):
        return sorted(map(Entry._make, s3.listing(root)))
    return sorted(_walk_folder(root, frozenset(), forgiving)) if os.path.isdir(root) else []


def _walk_folder(folder: str, above: frozenset[tuple[int, int]], forgiving: bool) -> Iterator[Entry]:
    # fsspec's walk passes over linked and unreadable folders without a word, which would lose recordings.
    own = os.stat(folder)
    if (identity := (own.st_dev, own.st_ino)) in above:
        return
    for item in list(os.scandir(folder)):
        try:
            status = item.stat()
        except OSError as error:  # A dangling or looping link, or a file that went while we looked.
            yield Entry(item.path, 1, DENIED) if isinstance(error, PermissionError) else Entry(item.path, 0, "")
            continue
        if not S_ISDIR(status.st_mode):
            yield _entry(item.path, status)
            continue
        try:
            yield from _walk_folder(item.path, above | {identity}, forgiving)
        except PermissionError:
            if not forgiving:
                raise
            yield Entry(item.path, 0, CLOSED_FOLDER)


def _entry(path: str, status: os.stat_result) -> Entry:
    # Any program can put a modification time back, and none the time of the last change.
    return Entry(path, status.st_size, f"{status.st_mtime_ns}:{status.st_ctime_ns}:{status.st_ino}")

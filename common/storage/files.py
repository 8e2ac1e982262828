"""Reading, writing and listing by URL: an absolute path or `s3://bucket/key`."""

import hashlib
import os
import posixpath
import uuid
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from common.errors import InputError
from common.parallel import in_threads
from common.storage import s3

REMOTE_THREADS = 64


class Entry(NamedTuple):
    url: str
    size: int
    stamp: str  # Changes when the content does.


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


def digest(url: str) -> str | None:
    """For a small input whose content, not its place or age, should decide a fingerprint."""
    return hashlib.sha256(read(url)).hexdigest()[:16] if stat(url) else None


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
        return Entry(url, 1, "denied")


def walk(root: str) -> list[Entry]:
    """Every file below a root, in order; nothing if there is no such folder."""
    if is_remote(root):
        return sorted(map(Entry._make, s3.listing(root)))
    return sorted(_walk_folder(root, frozenset())) if os.path.isdir(root) else []


def _walk_folder(folder: str, above: frozenset[tuple[int, int]]) -> Iterator[Entry]:
    # fsspec's walk passes over linked and unreadable folders without a word, which would lose recordings.
    status = os.stat(folder)
    if (identity := (status.st_dev, status.st_ino)) in above:
        return
    for item in list(os.scandir(folder)):
        if item.is_dir():
            yield from _walk_folder(item.path, above | {identity})
            continue
        try:
            yield _entry(item.path, item.stat())
        except FileNotFoundError:  # A dangling link, or a file that went while we looked.
            yield Entry(item.path, 0, "")


def _entry(path: str, status: os.stat_result) -> Entry:
    return Entry(path, status.st_size, str(status.st_mtime_ns))

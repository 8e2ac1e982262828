"""A report file's text. Nothing here names the file, since its name may identify a patient."""

import io
import logging
import zipfile
from collections.abc import Callable
from itertools import accumulate

from common.errors import InputError
from common.storage import files
from common.storage.checksums import checksum
from common.storage.text import decode

MAX_TEXT_CHARACTERS = 1_000_000
MAX_DOCUMENT_BYTES = 50 * 2**20
MAX_PAGES = 200
MAX_PDF_CONTENT_BYTES = 10 * 2**20  # Its pages' drawing commands, unpacked. Pictures are not among them.
DOCX_TEXT = {"t": "", "p": "\n", "br": "\n", "cr": "\n", "tab": " ", "noBreakHyphen": "-"}


class ReportError(Exception):
    """One report cannot be used. The message is a reason that the summary counts."""


TOO_LARGE = "report is over the size limit"
ACCESS_PROBLEMS = MISSING, NO_ACCESS = "report file is missing", "access to the report file failed"


def report_text(url: str, encoding: str | None) -> str:
    extract = EXTRACTORS.get(files.suffix(url))
    limit = MAX_DOCUMENT_BYTES if extract else 2 * MAX_TEXT_CHARACTERS
    try:
        data = files.read(url, 0, limit + 1)
    except OSError as error:
        raise ReportError(MISSING if isinstance(error, FileNotFoundError) else NO_ACCESS) from None
    if len(data) > limit:
        raise ReportError(TOO_LARGE)
    try:
        return extract(data) if extract else decode(data, encoding)
    except ReportError:
        raise
    except ImportError:
        raise InputError("RTF, DOCX and PDF reports need the documents extra: pip install '.[documents]'.") from None
    except UnicodeError as error:
        raise ReportError("report is not text in a known encoding: set input.encoding") from error
    except Exception:  # Each library has errors of its own, and their messages may quote the report.
        raise ReportError("report file cannot be read") from None


def report_digest(entry: files.Entry) -> str | None:
    """A checksum of the file, or None if it cannot be read. An ETag is one already."""
    if files.is_remote(entry.url):
        return entry.stamp
    try:
        return checksum(files.read(entry.url, 0, MAX_DOCUMENT_BYTES + 1))
    except OSError:
        return None


def _rtf(data: bytes) -> str:
    from striprtf.striprtf import rtf_to_text

    return str(rtf_to_text(decode(data)))


def _docx(data: bytes) -> str:
    import docx

    if sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(data)).infolist()) > MAX_DOCUMENT_BYTES:
        raise ReportError(TOO_LARGE)
    # `paragraph.text` leaves out tracked insertions and drop-down fields, either of which may hold the verdict.
    pieces = docx.Document(io.BytesIO(data)).element.body.iter(*(f"{{*}}{tag}" for tag in DOCX_TEXT))
    return "".join(DOCX_TEXT[piece.tag.rpartition("}")[2]] or piece.text or "" for piece in pieces)


def _pdf(data: bytes) -> str:
    import pypdf

    logging.getLogger("pypdf").setLevel(logging.CRITICAL)  # Its warnings quote the document.
    pages = pypdf.PdfReader(io.BytesIO(data)).pages
    if len(pages) > MAX_PAGES:
        raise ReportError(TOO_LARGE)
    contents = (page.get_contents() for page in pages)
    sizes = accumulate(len(content.get_data()) for content in contents if content is not None)
    if any(size > MAX_PDF_CONTENT_BYTES for size in sizes):
        raise ReportError(TOO_LARGE)
    return "\n".join(page.extract_text() for page in pages)


EXTRACTORS: dict[str, Callable[[bytes], str]] = {".rtf": _rtf, ".docx": _docx, ".pdf": _pdf}

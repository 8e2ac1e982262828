import io
import zipfile

import docx
import pypdf
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from matplotlib.figure import Figure
from pypdf.generic import ContentStream
from support import autotuab, eeg, table, write_edf

from common.reports import documents

SECRET = "zzprivatezz"
LINES = [
    f"HISTORY: {SECRET}, a normal EEG in the past.",
    "Alpha of 30 µV.",
    "IMPRESSION",
    "Abnormal EEG due to spikes.",
]
REPORT = "\n".join(LINES)
TOO_LARGE, UNREADABLE = documents.TOO_LARGE, "report file cannot be read"


def saved(save):
    save(buffer := io.BytesIO())
    return buffer.getvalue()


def word(lines=LINES, row=(), xml=""):
    document = docx.Document()
    for line in lines:
        paragraph = document.add_paragraph(line)
    if xml:
        paragraph._p.extend(parse_xml(f"<w:p {nsdecls('w')}>{xml}</w:p>"))
    for cell, text in zip(document.add_table(1, len(row)).rows[0].cells if row else (), row, strict=True):
        cell.text = text
    return saved(document.save)


def pdf():
    figure = Figure()
    for number, line in enumerate(LINES):
        figure.text(0.1, 0.9 - number / 10, line)
    return saved(lambda buffer: figure.savefig(buffer, format="pdf"))


def blank_pdf(pages=1, content=b"", password=None):
    writer = pypdf.PdfWriter()
    for _ in range(pages):
        page = writer.add_blank_page(100, 100)
    if content:
        (stream := ContentStream(None, None)).set_data(content)
        page.replace_contents(stream)
        page.compress_content_streams()
    if password:
        writer.encrypt(password)
    return saved(writer.write)


def swollen_docx():
    with zipfile.ZipFile(buffer := io.BytesIO(word()), "a", zipfile.ZIP_DEFLATED) as package:
        package.writestr("word/padding.xml", bytes(documents.MAX_DOCUMENT_BYTES))
    return buffer.getvalue()


RUN = "<w:r><w:t xml:space='preserve'>{}</w:t></w:r>"
READABLE = {
    **{f"{name}.txt": lambda name=name: REPORT.encode(name) for name in ("utf-8", "utf-8-sig", "utf-16", "cp1252")},
    "line-separators.txt": lambda: "\u2028".join(LINES).encode(),
    "windows.TXT": lambda: "\r\n".join(LINES).encode(),
    "wordpad.rtf": lambda: (r"{\rtf1\ansi{\fonttbl{\f0 Arial;}}" + r"\par ".join(LINES) + "}").encode("cp1252"),
    "table.rtf": lambda: rb"{\rtf1\ansi\trowd IMPRESSION\cell {\b Ab}normal EEG.\cell\row}",
    "paragraphs.docx": word,
    "table.docx": lambda: word(LINES[:2], row=LINES[2:]),
    "tracked-changes.docx": lambda: word(
        ["IMPRESSION: "],
        xml=f"<w:del><w:r><w:delText>A </w:delText></w:r></w:del><w:ins>{RUN.format('Ab')}</w:ins>"
        + RUN.format("normal EEG."),
    ),
    "drop-down.docx": lambda: word(
        ["IMPRESSION: This EEG is "], xml=f"<w:sdt><w:sdtContent>{RUN.format('abnormal')}</w:sdtContent></w:sdt>"
    ),
    "text.pdf": pdf,
}
REFUSED = {
    "empty.txt": (lambda: b" \n", "report holds no text"),
    "scanned.pdf": (blank_pdf, "report holds no text"),
    "binary.txt": (lambda: bytes(range(256)) + b"\x81", "report is not text in a known encoding: set input.encoding"),
    "cut.docx": (lambda: word()[:3000], UNREADABLE),
    "cut.pdf": (lambda: pdf()[:600], UNREADABLE),
    "renamed.docx": (REPORT.encode, UNREADABLE),
    "renamed.pdf": (REPORT.encode, UNREADABLE),
    "locked.pdf": (lambda: blank_pdf(password="dummy"), UNREADABLE),
    "long.txt": (lambda: b"a" * (documents.MAX_TEXT_CHARACTERS + 1), TOO_LARGE),
    "huge.txt": (lambda: b"a" * (3 * documents.MAX_TEXT_CHARACTERS), TOO_LARGE),
    "huge.rtf": (lambda: bytes(documents.MAX_DOCUMENT_BYTES + 1), TOO_LARGE),
    "swollen.docx": (swollen_docx, TOO_LARGE),
    "swollen.pdf": (lambda: blank_pdf(content=b" " * (documents.MAX_PDF_CONTENT_BYTES + 1)), TOO_LARGE),
    "many-pages.pdf": (lambda: blank_pdf(documents.MAX_PAGES + 1), TOO_LARGE),
}


def labelled(folder, reports, *settings, sessions=None):
    """Runs `label` on a recording for each report. Gives the catalog by session, and what was printed."""
    rows = ["path,subject,session,report"]
    for number, (name, data) in enumerate(reports.items()):
        write_edf(folder / f"{number}.edf", eeg(number, seconds=1))
        (folder / f"{SECRET}-{name}").write_bytes(data)
        session = sessions[number] if sessions else name
        rows.append(f"{number}.edf,{session},{session},{SECRET}-{name}")
    (folder / "manifest.csv").write_text("\n".join(rows))
    options = [word for setting in ("max_bad_share=1", *settings) for word in ("--set", setting)]
    output = autotuab("label", "--archive", folder / "manifest.csv", "--out", folder / "out", *options)
    return table(folder / "out", "catalog").set_index("subject"), output


@pytest.fixture(scope="module")
def every_kind(tmp_path_factory):
    makers = READABLE | {name: make for name, (make, _) in REFUSED.items()}
    folder = tmp_path_factory.mktemp("documents")
    return folder, *labelled(folder, {name: make() for name, make in makers.items()})


@pytest.mark.parametrize("name", READABLE)
def test_a_report_is_read_however_it_was_saved(every_kind, name):
    assert every_kind[1].label[name] == "abnormal"


@pytest.mark.parametrize("name", REFUSED)
def test_a_damaged_or_oversized_report_gets_its_reason_and_no_label(every_kind, name):
    assert every_kind[1].loc[name, ["label", "problem"]].tolist() == ["unknown", REFUSED[name][1]]


def test_no_report_text_or_file_name_is_printed_or_stored(every_kind):
    folder, catalog, output = every_kind
    stored = [path.read_text() for path in folder.glob("out/label/*/*") if path.suffix in (".csv", ".json")]
    assert stored
    for text in (output, catalog.to_csv(), *stored):
        assert SECRET not in text
        assert "due to spikes" not in text


def test_another_encoding_and_language_are_read_by_settings(tmp_path):
    reports = {"a.txt": "Заключение: ЭЭГ в пределах нормы.", "b.txt": "ЗАКЛЮЧЕНИЕ — Патологическая ЭЭГ."}
    catalog, _ = labelled(
        tmp_path,
        {name: text.encode("cp1251") for name, text in reports.items()},
        *("input.encoding=cp1251", "label.headings=[Заключение]"),
        *("label.normal_terms=[в пределах нормы]", "label.abnormal_terms=[патологическая ЭЭГ]"),
    )
    assert catalog.label.to_dict() == {"a.txt": "normal", "b.txt": "abnormal"}


def test_two_reports_of_a_session_give_no_label_if_they_disagree(tmp_path):
    reports = {"a.txt": REPORT, "b.txt": "IMPRESSION: Normal EEG.", "c.txt": REPORT, "d.txt": "Leads checked."}
    encoded = {name: text.encode() for name, text in reports.items()}
    catalog, _ = labelled(tmp_path, encoded, sessions=["disputed", "disputed", "with-note", "with-note"])
    assert catalog.label.to_dict() == {"disputed": "unknown", "with-note": "abnormal"}

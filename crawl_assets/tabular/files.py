"""Tells a file's format from its bytes, and unpacks it within the limits."""

import gzip
import io
import re
import zipfile
import zlib
from pathlib import Path, PurePosixPath

from crawl_assets.tabular.objects import json_objects, table_of_objects
from crawl_assets.tabular.separated import separated_table
from crawl_assets.tabular.table import Layout, Table, quoted
from crawl_assets.tabular.workbooks import markup_table, workbook_table
from resources.errors import BadInput

LARGEST_FILE = 256 * 2**20  # packed or unpacked

MARKUP = re.compile(r"\s*<(?:[!?]|[a-zA-Z][\w:.-]*[\s/>])")
JSON = re.compile(r'\s*(?:(?:\[\s*)?\{\s*["}]|\[\s*\]\s*\Z)')

_GZIP, _ZIP, _OLD_WORKBOOK = b"\x1f\x8b", b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_PARTS_OF_WORKBOOKS = {"[Content_Types].xml", "content.xml"}
_DATA_SUFFIXES = {".csv", ".tsv", ".txt", ".xml", ".json", ".jsonl", ".xls", ".xlsx", ".ods"}


def read_table(path: Path, layout: Layout) -> Table:
    """Every row below the header that is not empty, in order."""
    return table_in(opened(read_bytes(path), str(path)), str(path), layout)


def read_bytes(path: Path, most: int | None = None) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read((most or LARGEST_FILE) + 1)
    except OSError as error:
        raise BadInput(f"Cannot read {path}: {error.strerror}.") from None


def opened(data: bytes, origin: str, most: int | None = None) -> str | bytes:
    """The text of a file that may be packed, or the bytes of a workbook."""
    most = most or LARGEST_FILE
    if len(data) > most:
        raise BadInput(f"{origin} is larger than {most // 2**20:,} MB, which is the limit.")
    data = _unpacked(data, origin, most)
    if len(data) > most:
        raise BadInput(f"{origin} unpacks to over {most // 2**20:,} MB, which is the limit.")
    if not data:
        raise BadInput(f"{origin} is empty.")
    if data.startswith((_ZIP, _OLD_WORKBOOK)):
        return data
    from bs4.dammit import UnicodeDammit

    text = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"]).unicode_markup
    if text is None or "\x00" in text:
        line = (text or "").partition("\x00")[0].count("\n") + 1
        raise BadInput(
            f"{origin} is neither text nor a workbook (see line {line}). Save it as CSV (UTF-8) or .xlsx."
        )
    return text


def table_in(content: str | bytes, origin: str, layout: Layout) -> Table:
    if isinstance(content, bytes):
        return workbook_table(origin, content, layout)
    if JSON.match(content):
        return table_of_objects(origin, list(json_objects(origin, content)), layout)
    return (markup_table if MARKUP.match(content) else separated_table)(origin, content, layout)


def _unpacked(data: bytes, origin: str, most: int) -> bytes:
    """It stops one byte past the limit, whatever size the file claims."""
    try:
        if data.startswith(_GZIP):
            return gzip.GzipFile(fileobj=io.BytesIO(data)).read(most + 1)
        if data.startswith(_ZIP):
            with zipfile.ZipFile(io.BytesIO(data)) as archive:
                if _PARTS_OF_WORKBOOKS.isdisjoint(archive.namelist()):
                    return archive.open(_only_member(archive, origin)).read(most + 1)
    except (OSError, EOFError, RuntimeError, ValueError, zlib.error, zipfile.BadZipFile) as error:
        kind = "gzip file" if data.startswith(_GZIP) else "workbook or a zip file"
        raise BadInput(f"{origin} cannot be read as a {kind}: {str(error).rstrip('.')}.") from None
    return data


def _only_member(archive: zipfile.ZipFile, origin: str) -> zipfile.ZipInfo:
    """Folders, a Mac's hidden files and photos beside the data do not count."""
    paths = {member: PurePosixPath(member.filename.lower()) for member in archive.infolist()}
    members = [member for member, path in paths.items() if member.file_size and path.name[:1] != "."]
    members = [member for member in members if paths[member].suffix in _DATA_SUFFIXES] or members
    members = [member for member in members if paths[member].stem != "readme"]
    if len(members) != 1:
        names = ", ".join(quoted(member.filename) for member in members[:5]) or "no file"
        raise BadInput(f"{origin} holds {names}. Pack one file of rows alone.")
    # zipfile inflates the other methods a whole block at a time, so the limit would come too late.
    if members[0].compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise BadInput(f"{origin} is packed by an unusual method. Use an ordinary zip (Deflate) or gzip.")
    return members[0]

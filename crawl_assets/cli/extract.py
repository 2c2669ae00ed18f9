"""`yardwatch extract`: reads saved pages as the crawler would."""

import gzip
import zlib
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from crawl_assets.cli.output import Format, FormatOption, Row, print_rows
from crawl_assets.model import CAR_FIELDS
from crawl_assets.pages.reader import read_page
from resources.errors import BadInput

app = typer.Typer(add_completion=False)

COLUMNS = ("file", "verdict", "kind", *CAR_FIELDS, "evidence", "origins")
BRIEF = ("file", "verdict", "year", "make", "model", "price", "currency", "odometer_km", "vin", "evidence")
MOST_UNPACKED_BYTES = 64 * 2**20


@app.command()
def extract(
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="Saved pages, plain or gzipped.")],
    url: Annotated[str | None, typer.Option(help="The address that the page was saved from.")] = None,
    output: FormatOption = Format.TABLE,
) -> None:
    """Read saved pages, as the crawler would. CSV and JSON lines add every field and where it was read."""
    print_rows([_row(file, url) for file in files], COLUMNS, output, brief=BRIEF)


def _row(file: Path, url: str | None) -> Row:
    reading = read_page(_page_in(file), url)
    return {
        "file": str(file).encode(errors="replace").decode(),
        "verdict": reading.verdict,
        "kind": reading.kind,
        **(asdict(reading.car) if reading.car else dict.fromkeys(CAR_FIELDS)),
        "evidence": reading.evidence or None,
        "origins": reading.origins,
    }


def _page_in(file: Path) -> bytes:
    if file.parts[:1] in (("http:",), ("https:",)):
        raise BadInput("extract reads saved files. For a live site or page, use `yardwatch probe URL`.")
    try:
        with file.open("rb") as saved:
            if not saved.peek(2).startswith(b"\x1f\x8b"):
                return saved.read()
            page = gzip.GzipFile(fileobj=saved).read(MOST_UNPACKED_BYTES + 1)
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise BadInput(f"{file} is a damaged gzip file: {error}") from error
    except OSError as error:
        raise BadInput(f"cannot read {file}: {error.strerror}") from error
    if len(page) > MOST_UNPACKED_BYTES:
        raise BadInput(f"{file} unpacks to more than {MOST_UNPACKED_BYTES // 2**20} MiB")
    return page

"""Where an export's rows go, and in what form."""

import io
from collections.abc import Iterable, Sequence
from contextlib import redirect_stdout
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from crawl_assets.cli.output import Format, Row, print_rows
from resources.errors import BadInput
from resources.files import written_whole


class FileFormat(StrEnum):
    TABLE = "table"
    CSV = "csv"
    JSONL = "jsonl"
    PARQUET = "parquet"


FileFormatOption = Annotated[
    FileFormat | None,
    typer.Option("--format", case_sensitive=False, help="By default a table, or what --output ends in."),
]
OutputOption = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Write the rows here, whole or not at all.")
]


class Destination:
    def __init__(self, form: FileFormat | None, path: Path | None) -> None:
        endings = {f".{each}": each for each in FileFormat}
        by_ending = endings.get(path.suffix.lower()) if path else FileFormat.TABLE
        if not (chosen := form or by_ending):
            raise BadInput(f"Give --format, or end the name {path} in .csv, .jsonl or .parquet.")
        if chosen is FileFormat.PARQUET and not path:
            raise BadInput("Parquet is not text. Name a file for it with --output.")
        self._form, self._path = chosen, path
        self.is_table = chosen is FileFormat.TABLE

    def write(self, rows: Iterable[Row], columns: Sequence[str], brief: Sequence[str] | None = None) -> None:
        if not self._path:
            print_rows(rows, columns, Format(self._form), brief=brief)
            return
        with written_whole(self._path) as file:
            if self._form is FileFormat.PARQUET:
                from crawl_assets.cli.parquet import write_parquet

                write_parquet(rows, columns, file)
            else:
                with redirect_stdout(io.TextIOWrapper(file, "utf-8", newline="")) as text:
                    print_rows(rows, columns, Format(self._form), brief=brief)
                text.detach()

"""`yardwatch sitemap`: reads saved sitemaps as the crawler would."""

from pathlib import Path
from typing import Annotated

import typer

from crawl_assets.cli.output import Format, FormatOption, Row, print_rows
from crawl_assets.sitemaps.parsing import MAX_BYTES, is_usable_url, parse_sitemap
from resources.errors import BadInput

app = typer.Typer(add_completion=False)

COLUMNS = ("file", "kind", "complete", "count", "note", "urls")
BRIEF = ("file", "kind", "complete", "count", "note")


@app.command()
def sitemap(
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="Saved sitemaps, plain or gzipped.")],
    url: Annotated[str | None, typer.Option(help="The address that the file was saved from.")] = None,
    output: FormatOption = Format.TABLE,
) -> None:
    """Read saved sitemaps, as the crawler would. CSV and JSON lines add every URL."""
    if url is not None and not is_usable_url(url):
        raise BadInput(f"--url must be an http or https URL, not {url!r}.")
    print_rows([_row(file, url) for file in files], COLUMNS, output, brief=BRIEF)


def _row(file: Path, url: str | None) -> Row:
    try:
        with file.open("rb") as saved:
            found = parse_sitemap(saved.read(MAX_BYTES + 1), url)
    except OSError as error:
        raise BadInput(f"cannot read {file}: {error.strerror}") from error
    return {
        "file": str(file).encode(errors="replace").decode(),
        "kind": found.kind,
        "complete": found.complete,
        "count": len(found.entries),
        "note": f"it {found.problem}" if found.problem else None,
        "urls": list(found.entries),
    }

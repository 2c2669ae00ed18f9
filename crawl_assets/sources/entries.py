"""A whole source list: which column holds what, and its rows as entries."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from crawl_assets.sources.entry import Entry, named_kind, to_entry
from crawl_assets.tabular import Layout, quoted, read_table, unread_notes
from resources.errors import BadInput

LAYOUT = Layout(
    columns={
        "name": (
            *("name", "dealer name", "dealership name", "source name", "trading name", "business name"),
            *("company name", "yard name", "site name", "dealer", "dealership", "yard", "business"),
            *("company", "source", "title", "car yard", "seller", "dealers", "dealerships", "names"),
        ),
        "url": (
            *("url", "website", "website url", "site url", "dealer url", "dealer website", "base url"),
            *("web address", "website address", "homepage", "homepage url", "domain", "web", "link", "site"),
            *("domain name", "website link", "web page", "www", "urls", "websites", "domains", "sites"),
        ),
        "kind": ("kind", "source kind", "source type"),
        "type": ("type",),  # the kind, if its values are kinds: it may as well say "Franchise"
        "enabled": ("enabled", "is enabled", "active", "is active"),
        "sitemap_url": ("sitemap url", "sitemap"),
        "stock_url": ("stock url", "stock list", "stock list url", "stock page", "inventory url"),
        "url_pattern": ("url pattern",),
        "group": ("group", "dealer group", "group name", "dealership group"),
        "suburb": ("suburb", "suburb town", "town", "city", "locality"),
        "state": ("state", "state territory", "territory"),
        "postcode": ("postcode", "postal code", "pcode", "zip", "zip code"),
    },
    needs=("url",),
    bare_column="url",
)


class Entries(list[Entry]):
    """A list's entries, and a line for whatever in it was not taken."""

    def __init__(self, entries: Sequence[Entry], notes: list[str], *, are_finds: bool = False) -> None:
        super().__init__(entries)
        self.notes = notes
        self.are_finds = are_finds  # from a map, and so no authority on the sources that we have


def named_columns(pairs: str | None) -> dict[str, str]:
    """The headings that `name=trading_as,url=home` gives our columns."""
    named = {}
    for pair in pairs.split(",") if pairs else ():
        column, _, heading = map(str.strip, pair.partition("="))
        if column not in LAYOUT.columns or not heading or column in named:
            ours = ", ".join(column for column in LAYOUT.columns if column != "type")
            raise BadInput(
                f"{quoted(pair)} does not name a column. Write pairs such as name=trading_as,url=home, "
                f"each beginning with a different one of {ours}."
            )
        named[column] = heading
    return named


def read_entries(path: Path, columns: str | None = None) -> Entries:
    named = named_columns(columns)
    table = read_table(path, LAYOUT.renamed(named))
    rows, notes = table.rows, unread_notes(table.unread)
    while not table.headings and len(rows) > 1 and _is_title(rows[0].cells["url"]):
        title = rows.pop(0)
        notes.append(f"Line {title.line} was taken for a title: {quoted(title.cells['url'])}.")
    if not rows:
        raise BadInput(f"{path} lists no sources.")
    return to_entries(
        str(path), {f"line {row.line}": row.cells for row in rows}, table.headings, named, notes
    )


def _is_title(line: str) -> bool:
    """Of a plain list. One word in small letters is more likely a mistyped domain."""
    return "." not in line and (" " in line or not line.islower())


def to_entries(
    origin: str,
    rows: Mapping[str, Mapping[str, str]],
    headings: Mapping[str, str],
    named: Mapping[str, str],
    notes: list[str],
) -> Entries:
    """`rows` are the filled cells by their row's place, and `headings` the columns that were found."""
    for column in named.keys() - headings.keys():
        raise BadInput(f"{origin} has no column named {quoted(named[column])} to give the {column}.")
    if types := {cells["type"] for cells in rows.values() if "type" in cells}:
        if "kind" not in headings and all(map(named_kind, types)):
            rows = {place: {**cells, "kind": cells.get("type", "")} for place, cells in rows.items()}
        else:
            notes = [*notes, f"The column {quoted(headings['type'])} was not taken for the sources' kinds."]
    try:
        return Entries([to_entry(place, cells) for place, cells in rows.items()], notes)
    except BadInput as error:
        raise BadInput(f"{origin}, {error}") from None

"""What one traversal of a source's index gives."""

from collections.abc import Callable
from dataclasses import dataclass, field

from crawl_assets.model import Car, Traversal
from crawl_assets.sitemaps.pages_seen import SeenPage
from crawl_assets.sitemaps.parameters import without_tracking
from crawl_assets.sitemaps.shapes import Shapes


@dataclass(frozen=True, slots=True)
class Walk:
    traversal: Traversal
    entries: dict[str, str | None]  # every page of the index, in order, with its lastmod as written
    fetched: dict[str, SeenPage]  # the entries that answered on the way
    shapes: Shapes
    read_from: tuple[str, ...] = ()  # the sitemaps and stock lists
    on_lists: frozenset[str] = frozenset()  # the cars that a stock list showed in this visit
    withdrawn: frozenset[str] = frozenset()  # still in a sitemap, but gone from a whole list that showed them
    unasked: frozenset[str] = frozenset()  # only a list named them, and it was not read to its end this time
    records: dict[str, Car] = field(default_factory=dict)  # what a stock call or file says of each car
    moved_to: str | None = None  # the origin that the source's domain now redirects to
    steady: Callable[[str], str] = without_tracking  # a URL less the site's session and tracking values

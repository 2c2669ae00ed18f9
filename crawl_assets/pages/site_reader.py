"""Reads one site's pages: by its template where that knows the page, and by the judge where it does not."""

import re
from collections.abc import Callable, Container, Iterable
from dataclasses import dataclass, field, replace
from urllib.parse import urlsplit
from uuid import uuid4
from zlib import crc32

from crawl_assets.model import Car, Reading, Verdict
from crawl_assets.pages.platforms import platform_of, platforms
from crawl_assets.pages.reader import own_lines, read_tree
from crawl_assets.pages.template.learnt import Look, Template
from crawl_assets.pages.template.paths import path_to
from crawl_assets.pages.template.rules import Rule, overruled, values_by
from crawl_assets.pages.template.text import TemplateText
from crawl_assets.pages.tree import Tree, as_utf8, load

SAMPLE = 200  # one page in so many goes to the judge regardless
LARGEST_PAGE = 2 * 2**20  # for a template. The judge has the limits for anything larger.
_MOST_SHARED = 256
_COUNTRY = re.compile(r"\.([a-z]{2})$")

# The templates of this process, by design. Sites of one design share one, and all teach it.
shared_templates: dict[str, Template] = {}


@dataclass
class SiteReader:
    """Make one for each visit to a site."""

    platform: str | None = None
    design: str = ""  # what its pages have in common with those of the sites that share its template
    template: Template | None = None
    text: TemplateText = field(default_factory=TemplateText)
    rules: list[Rule] = field(default_factory=list)  # taught by the operator
    misses: dict[str, int] = field(default_factory=dict)  # by taught field: cars' pages running without it
    retaught: bool = False  # the rules have changed since the site's cars were last all read
    known_car: Callable[[str], Car | None] = lambda _: None
    listed: Container[str] | None = None  # the URLs that a stock list shows for sale, if there is one
    pages_judged: int = 0
    _doubted: list[str] = field(default_factory=list)

    def read(self, body: bytes, url: str | None = None, charset: str | None = None) -> Reading:
        look = reading = None
        # A site that prints a notice on every page is the judge's alone, and teaches other sites nothing.
        if self.template and not self.text.notices and len(body) <= LARGEST_PAGE:
            look = self.template.look(as_utf8(body, charset), url)
            reading = self.template.read(look)
        if look and reading and reading.car and not (self.rules or self._needs_judge(reading.car, body, url)):
            self._note_text(reading, url, lambda: look.texts)
            return reading
        tree = load(body, charset)
        return self._with_rules(self._judge(tree, url, look), tree, url)

    def relearn(self) -> None:
        """For when many cars look gone at once: the site may have changed, and not its stock."""
        self.design = uuid4().hex  # its own, as the sites that shared its template may not have changed
        self.template, self.text = shared(self.design, Template), TemplateText()

    def misjudged(self) -> list[str]:
        """Pages that read as sold or reserved before the site's template text showed that they all do."""
        if not self.text.lines.intersection(self.text.notices):
            return []
        doubted, self._doubted = self._doubted, []
        return doubted

    def _needs_judge(self, car: Car, body: bytes, url: str | None) -> bool:
        known = self.known_car(url) if url else None
        return (
            (known is not None and _asked(known) != _asked(car))
            or self.text.may_explain(car)
            or (crc32(f"{url}".encode(errors="replace")) + len(body)) % SAMPLE == 0
        )

    def _judge(self, tree: Tree, url: str | None, look: Look | None) -> Reading:
        self.pages_judged += 1
        lines = self.text.lines
        reading = read_tree(tree, url, lines)
        if reading.car and not self.design:
            self.platform = platform_of(tree.source, url) or self.platform
        reading = self._with_platform(reading, tree, url)
        is_marked = reading.verdict is Verdict.SOLD or bool(reading.car and reading.car.reserved)
        if self.text.notices or (is_marked and not self.text.cars):
            self._note_text(reading, url, lambda: own_lines(tree), with_notices=True)
            if is_marked and url and not lines:
                self._doubted.append(url)
            if lines - self.text.lines:  # this page lacks a line, which is then no template text
                return self._judge(tree, url, look)
        elif len(tree.source) <= LARGEST_PAGE:
            self._learn(tree, url, reading, look)
        return reading

    def _learn(self, tree: Tree, url: str | None, reading: Reading, look: Look | None) -> None:
        if self.template is None and reading.car and reading.verdict is Verdict.VEHICLE:
            self.design = _design(self.platform, tree, url, reading.car)
            self.template = shared(self.design, Template)
        if self.template:
            seen = look or self.template.look(tree.source, url)
            self.template.learn(seen, tree, url, reading)
            self._note_text(reading, url, lambda: seen.texts)

    def _note_text(
        self,
        reading: Reading,
        url: str | None,
        lines: Callable[[], Iterable[str]],
        with_notices: bool = False,
    ) -> None:
        is_live = reading.verdict is Verdict.VEHICLE if self.listed is None else url in self.listed
        if is_live and reading.car:
            self.text.note(reading.car, lines(), with_notices=with_notices)

    def _with_platform(self, reading: Reading, tree: Tree, url: str | None) -> Reading:
        car, platform = reading.car, platforms().get(self.platform or "")
        if not (car and platform and platform.rules):
            return reading
        unread = [rule for rule in platform.rules if getattr(car, rule.field) is None]
        return replace(reading, car=overruled(car, values_by(unread, tree, url)))

    def _with_rules(self, reading: Reading, tree: Tree, url: str | None) -> Reading:
        if not self.rules:
            return reading
        values = values_by(self.rules, tree, url)
        if values and not reading.car:
            reading = read_tree(tree, url, self.text.lines, values)
        if not reading.car:
            return reading
        for rule in self.rules if reading.verdict is Verdict.VEHICLE else ():
            if rule.field in values:
                self.misses[rule.field] = 0
            elif not (rule.field.startswith("price") and reading.car.poa):
                self.misses[rule.field] = self.misses.get(rule.field, 0) + 1
        # The judge's value stands in for a rule that misses, and that is our change, not the seller's.
        edition = edition_of(rule for rule in self.rules if rule.field in values)
        origins = reading.origins | dict.fromkeys(values, "taught")
        return replace(reading, car=overruled(reading.car, values), origins=origins, edition=edition)


def edition_of(rules: Iterable[Rule]) -> str:
    words = sorted(f"{rule.field} {rule}" for rule in rules)
    return f"{crc32(repr(words).encode()):08x}" if words else ""


def shared(design: str, make: Callable[[], Template]) -> Template:
    if design not in shared_templates:
        if len(shared_templates) >= _MOST_SHARED:
            del shared_templates[next(iter(shared_templates))]
        shared_templates[design] = make()
    return shared_templates[design]


def _design(platform: str | None, tree: Tree, url: str | None, car: Car) -> str:
    """Its platform, the markup around its heading, and what settles a bare "$" or an unmarked odometer."""
    heading = next((each for tag in ("h1", "h2", "h3") for each in tree.root.iter(tag)), tree.root)
    country = _COUNTRY.search(urlsplit(url or "").hostname or "")
    return f"{platform} {country and country[1]} {car.currency} {crc32(path_to(heading).encode()):08x}"


def _asked(car: Car) -> tuple[object, ...]:
    return car.price, car.price_basis, car.poa, car.reserved

"""Reads one site's pages: by its template where that knows the page, and by the judge where it does not."""

import re
from collections.abc import Callable, Container, Iterable
from dataclasses import dataclass, field, replace
from urllib.parse import urlsplit
from uuid import uuid4
from zlib import crc32

from crawl_assets.model import Car, Reading, Verdict
from crawl_assets.pages.markup.outline import Outline
from crawl_assets.pages.platforms import platform_of, platforms
from crawl_assets.pages.reader import read_outline
from crawl_assets.pages.template.learnt import MOST_REGIONS, Look, Template
from crawl_assets.pages.template.paths import path_to
from crawl_assets.pages.template.rules import Rule, overruled, values_by
from crawl_assets.pages.template.text import TemplateText, is_marked
from crawl_assets.pages.tree import Tree, as_utf8, load

SAMPLE = 200  # one page in so many goes to the judge regardless
LARGEST_PAGE = 2 * 2**20  # for a template. The judge has the limits for anything larger.
PATIENCE, _RETRY_EVERY = 20, 8  # after so many pages running go to the judge, the template is seldom tried
_MOST_SHARED, _MOST_AWAITING_A_LIST = 256, 50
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
    _judged_running: int = 0
    _early: dict[str, Reading] = field(default_factory=dict)  # read before the template text was known
    _sold: dict[str, frozenset[str]] = field(default_factory=dict)  # their lines, until a list is read

    def read(self, body: bytes, url: str | None = None, charset: str | None = None) -> Reading:
        look = reading = None
        if self.template and self._is_worth_a_look(body):
            look = self.template.look(as_utf8(body, charset), url)
            reading = self.template.read(look)
        if look and reading and not (self.rules or self._needs_judge(reading, body, url)):
            self._judged_running = 0
            self._note_text(reading, url, look.texts)
        else:
            page = Outline(load(body, charset), self.text.lines)
            reading = self._with_rules(self._judge(page, url, look), page, url)
            self.pages_judged += 1
            self._judged_running += 1
        return replace(reading, edition=f"{reading.edition}+") if self.text.has_misled else reading

    def relearn(self) -> None:
        """For when many cars look gone at once: the site may have changed, and not its stock."""
        self.design = uuid4().hex  # its own, as the sites that shared its template may not have changed
        self.template, self.text = shared(self.design, Template), TemplateText()

    def misjudged(self) -> list[str]:
        """The pages that would read otherwise, now that the site's template text is known."""
        while self.listed is not None and self._sold:
            url, lines = self._sold.popitem()
            self._note_text(self._early[url], url, lines)
        if not self.text.is_known:
            return []
        early, self._early, self._sold = self._early, {}, {}
        return [url for url, reading in early.items() if self.text.may_explain(reading)]

    def _is_worth_a_look(self, body: bytes) -> bool:
        """A site that prints a notice on every page is the judge's alone, and teaches other sites nothing."""
        is_resting = self._judged_running > PATIENCE and self._judged_running % _RETRY_EVERY
        return len(body) <= LARGEST_PAGE and not self.text.notices and not is_resting

    def _needs_judge(self, reading: Reading, body: bytes, url: str | None) -> bool:
        known = self.known_car(url) if url else None
        return (
            (known is not None and _asked(known) != _asked(reading.car or known))
            or self.text.may_explain(reading)
            or (crc32(f"{url}".encode(errors="replace")) + len(body)) % SAMPLE == 0
        )

    def _judge(self, page: Outline, url: str | None, look: Look | None) -> Reading:
        tree, reading = page.tree, read_outline(page, url)
        if reading.car and not self.text.cars:
            self.platform = platform_of(tree.source, url) or self.platform
        reading = self._with_platform(reading, tree, url)
        if self.text.notices or (is_marked(reading) and not self.text.cars):
            self._note_text(reading, url, page.lines())
        elif self._is_worth_a_look(tree.source):
            self._learn(page, url, reading, look)
        return reading

    def _learn(self, page: Outline, url: str | None, reading: Reading, look: Look | None) -> None:
        # A template that is full may be so because the site has changed its design.
        needs_one = self.template is None or len(self.template.regions) >= MOST_REGIONS
        if needs_one and reading.car and reading.verdict is Verdict.VEHICLE:
            self.design = _design(self.platform, page.tree, url, reading.car)
            self.template, look = shared(self.design, Template), None
        if self.template:
            look = look or self.template.look(page.tree.source, url)
            self.template.learn(look, page, url, reading)
            self._note_text(reading, url, look.texts)

    def _note_text(self, reading: Reading, url: str | None, lines: Iterable[str]) -> None:
        if not (url and reading.car):
            return
        if not self.text.is_known:
            self._early[url] = reading
        if url in self.listed if self.listed is not None else reading.verdict is Verdict.VEHICLE:
            self.text.note(reading, lines)
        elif self.listed is None and url in self._early and len(self._sold) < _MOST_AWAITING_A_LIST:
            self._sold[url] = frozenset(lines)

    def _with_platform(self, reading: Reading, tree: Tree, url: str | None) -> Reading:
        car, platform = reading.car, platforms().get(self.platform or "")
        if not (car and platform and platform.rules):
            return reading
        unread = [rule for rule in platform.rules if getattr(car, rule.field) is None]
        return replace(reading, car=overruled(car, values_by(unread, tree, url)))

    def _with_rules(self, reading: Reading, page: Outline, url: str | None) -> Reading:
        if not self.rules:
            return reading
        values = values_by(self.rules, page.tree, url)
        if values and not reading.car:
            reading = read_outline(page, url, values)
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

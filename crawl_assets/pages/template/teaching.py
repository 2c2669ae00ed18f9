"""From one page's right value to the rule that finds it on the site's other pages."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import islice, pairwise
from typing import Any, NamedTuple

from crawl_assets.pages.markup.places import look_of
from crawl_assets.pages.sense import LONGEST_TEXT, sense_of, tidied
from crawl_assets.pages.template.finding import Text, texts_of, words_in
from crawl_assets.pages.template.paths import PLAIN_NAME, tag_of, with_holders
from crawl_assets.pages.template.rules import KEYS, XPATH, Rule, leaves_of, readings
from crawl_assets.pages.tree import Element, Tree

_MOST_PLACES, _MOST_PIECES = 200, 8
_LONGEST_LABEL = 40
_NAMING = ("id", "itemprop", "property", "name", "data-testid")
# It has no serial number, and fits in an XPath's quotes.
_STEADY = re.compile(r'(?:(?!\d{3})[^"\x00-\x1f]){1,80}')


class Sample(NamedTuple):
    url: str
    tree: Tree


def rule_giving(field: str, right: Sequence[Any], place: str, kind: str, sample: Sample) -> Rule | None:
    """The rule by which that place gives one of the right values, the first for choice."""
    found = readings(field, Rule(field, place, kind).text_in(sample.tree) or "", sample.url)
    matches = (nth for value in right for nth, each in enumerate(found) if _is_same(each, value))
    return next((Rule(field, place, kind, nth) for nth in matches), None)


def best_rule(field: str, right: Sequence[Any], sample: Sample, others: Sequence[Sample]) -> Rule | None:
    """Of the rules that give the right value, the one that serves most other pages, then the sturdiest."""

    def holds_it(text: str) -> bool:
        found = readings(field, tidied(text[:LONGEST_TEXT]), sample.url)
        return any(_is_same(each, value) for each in found for value in right)

    def merit(rule: Rule) -> tuple[bool, int]:
        values = [value for other in others if (value := rule.read(other.tree, other.url)) is not None]
        return len({*values, rule.read(sample.tree, sample.url)}) > 1, len(values)  # furniture never varies

    places = islice(dict.fromkeys(_places(sample.tree, holds_it)), _MOST_PLACES)
    return max(
        filter(None, (rule_giving(field, right, *place, sample) for place in places)), key=merit, default=None
    )


def _places(tree: Tree, holds_it: Callable[[str], bool]) -> Iterator[tuple[str, str]]:
    """Ways to each text, attribute and datum that holds the value, the sturdiest first."""
    texts = texts_of(tree)
    found = [(before, text) for before, text in pairwise([*texts[-1:], *texts]) if holds_it(text.words)]
    if not found:  # it may be spread over elements, as in <b>2019</b> <b>Kia</b>
        boxes = dict.fromkeys(holder for text in texts for holder in with_holders(text.element)[:2])
        spread = [Text(words_in(box), box) for box in boxes if len(box) <= _MOST_PIECES]
        found = [(text, text) for text in spread if holds_it(text.words)]
    found.sort(key=lambda pair: any(map(_is_apart, with_holders(pair[1].element))))
    yield from ((place, XPATH) for before, text in found for place in _by_name(before, text))
    for element in tree.root.iter():
        for name, value in element.items():
            if PLAIN_NAME.fullmatch(name) and name not in ("class", "style") and holds_it(value):
                yield from (
                    (f"{place}/@{name}", XPATH) for place in (*_named(element), f"//{tag_of(element)}")
                )
    yield from ((keys, KEYS) for keys, text in leaves_of(tree) if holds_it(text))
    yield from ((place, XPATH) for _, text in found for place in _by_position(text.element))


def _is_apart(element: Element) -> bool:
    return not look_of(element).traits.isdisjoint(("menu", "aside", "link", "hidden", "struck"))


def _is_same(one: Any, other: Any) -> bool:
    return one is not None and str(one).casefold() == str(other).casefold()


def _named(element: Element) -> Iterator[str]:
    tag = tag_of(element)
    for name in (*_NAMING, "class"):
        if _STEADY.fullmatch(value := element.get(name, "")):
            yield f'//{tag}[@{name}="{value}"]'
    for name in filter(_STEADY.fullmatch, element.get("class", "").split()):
        yield f'//{tag}[contains(concat(" ", @class, " "), " {name} ")]'


def _by_name(before: Text, text: Text) -> Iterator[str]:
    """By its label, or by what it or an element around it is called."""
    label, colon, _ = text.words.partition(":")
    if colon and len(label) <= _LONGEST_LABEL and _STEADY.fullmatch(label):
        yield f'//text()[starts-with(normalize-space(), "{label}:")]'
    after_label = f'//text()[normalize-space()="{before.words}"]/following::text()[normalize-space()][1]'
    can_label = len(before.words) <= _LONGEST_LABEL and _STEADY.fullmatch(before.words)
    if can_label and (
        sense_of(before.words).label or before.words[-1] == ":" or before.element.tag in ("th", "dt")
    ):
        yield after_label
    own = [*_named(text.element), *([f"//{text.element.tag}"] if text.element.tag == "h1" else [])]
    yield from own
    for holder in islice(text.element.iterancestors(), 3):
        yield from (outer + inner for outer in islice(_named(holder), 2) for inner in own[:2])
    if can_label and not sense_of(before.words).name:
        yield after_label


def _by_position(element: Element) -> Iterator[str]:
    """From the nearest element that has a name, and then from the top."""
    steps = ""
    for each in with_holders(element):
        yield from (place + steps for place in islice(_named(each), 1))
        tag = tag_of(each)
        steps = f"/{tag}[{1 + sum(1 for _ in each.itersiblings(tag, preceding=True))}]{steps}"
    yield steps

"""Which items of a long list may be about the page's own car, found without scanning them."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from itertools import compress, islice, pairwise

from crawl_assets.pages.markup.scanner import words_of
from crawl_assets.vocabulary.labels import KEYS_OF_LABELS
from crawl_assets.vocabulary.makes import ASCII_MARKS
from crawl_assets.vocabulary.names import lower_words
from crawl_assets.vocabulary.notices import SIGNS_OF_NOTICES, Notice, notice_in

_FIRST_ITEMS, _LAST_ITEMS = 3, 2
_FEW = 4  # what comes more often than this, item after item, is the list's and not one car's
_MOST_LABELS = 200

_OPENING = re.compile(rb"<([^\s>]++)(?:[^>]*? class=.([^\"'>]*+))?")
_ALL_BUT_MARKUP = bytes(code for code in range(256) if code not in b"<>=")
_TEXT = re.compile(rb">([^<]++)")
_VALUE = re.compile(rb"(?<=[:#])[^<]++")
_MARKS = ASCII_MARKS.replace(b"<", b"")  # as `name_key` drops them, less the one that parts the texts
_LABELS = frozenset(key.encode() for key in KEYS_OF_LABELS)
_NOTICES = [re.compile(sign.encode()) for sign in SIGNS_OF_NOTICES]
_SOLD = re.compile(b"sold")
_FIGURES = [sign.encode() for sign in ("$", "£", "€", "&#36;", "&#036;", "&dollar;", "aud", "km", "miles")]
_FACTS_IN_TAGS = (b"itemprop", b"vin=")


def odd_items(page: bytes, bounds: list[int]) -> set[int]:
    """Those with a script, and those whose markup is unlike the others', whatever they say.

    `bounds` are where each item begins, and where the last ends.
    """
    shapes = []
    for start, stop in pairwise(bounds):
        opening = _OPENING.search(item := page[start:stop])
        tag, classes = opening.groups(b"") if opening else (b"", b"")
        shape = tag, classes.translate(None, b"0123456789"), item.translate(None, _ALL_BUT_MARKUP)
        shapes.append(None if b"<script" in item else shape)
    counts = Counter(shapes)
    return {item for item, shape in enumerate(shapes) if shape is None or counts[shape] <= _FEW}


def telling_items(page: bytes, bounds: list[int]) -> set[int]:
    """The first and last few, and those whose words may matter."""
    start, items = bounds[0], len(bounds) - 1
    telling = {*range(min(items, _FIRST_ITEMS)), *range(max(0, items - _LAST_ITEMS), items)}
    for at in _telling_spots(page[start : bounds[-1]].lower()):
        item = bisect_right(bounds, start + at) - 1
        telling.update(range(max(0, item - 1), min(items, item + 2)))  # a label's value may be the next item
    return telling


def _telling_spots(lower: bytes) -> Iterator[int]:
    texts = b"<".join(set(_TEXT.findall(b">" + lower)))
    for sign in (*_FACTS_IN_TAGS, *(each for each in _FIGURES if each in texts), *_labels_among(texts)):
        yield from islice(_spots_of(sign, lower), _FEW)
    said: Counter[bytes] = Counter()
    for notice in {_SOLD, *(each for each in _NOTICES if each.search(texts))}:
        for at in map(re.Match.start, notice.finditer(lower)):
            tag_and_text = lower[lower.rfind(b"<", 0, at) + 1 : lower.find(b"<", at)]
            said[tag_and_text] += 1
            if said[tag_and_text] <= _FEW and _gives_notice(tag_and_text):
                yield at


def _gives_notice(tag_and_text: bytes) -> bool:
    tag, _, text = tag_and_text.rpartition(b">")
    if tag.startswith(b"!") or (tag.startswith(b"img") and b"sold" in tag):
        return True  # a picture may say it, and a comment may break a sentence
    lower = words_of(text).lower()
    return notice_in(lower, set(lower_words(lower))) not in (None, Notice.OTHER_CARS)


def _labels_among(texts: bytes) -> Iterator[bytes]:
    """Each with the marks that show it to be a text's whole, or to lead its value."""
    leads = _VALUE.sub(b"", texts)
    keys = leads.translate(None, _MARKS).split(b"<")
    for label in sorted(set(compress(leads.split(b"<"), map(_LABELS.__contains__, keys))))[:_MOST_LABELS]:
        yield b">" + label + (b"" if label.endswith((b":", b"#")) else b"<")


def _spots_of(sign: bytes, lower: bytes) -> Iterator[int]:
    at = -1
    while (at := lower.find(sign, at + 1)) >= 0:
        yield at

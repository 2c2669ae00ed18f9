"""A page's bytes as one lxml tree, for cars and stock lists alike, and which of its elements are hidden."""

import re
from collections.abc import Mapping, Sized
from dataclasses import dataclass
from itertools import islice

from lxml import etree
from w3lib.encoding import html_encoding, to_unicode

Element = etree._Element

MAX_TAGS = 400_000  # twenty times the largest list that we have seen
MAX_ATTRIBUTES = 1000  # of one tag: libxml2 adds them to a tree in quadratic time
UNCHECKED_BYTES = 64 * 1024  # too few to hold enough attributes to matter
_MOST_UNCLOSED = 500  # only a page's first menus and drawings stand before its car

WITHOUT_TEXT = frozenset(("script", "style", "title", "textarea", "select", "option", "svg", "iframe"))
_HIDDEN_TAGS = frozenset(("template", "noscript"))
# Whether these show is decided by a script that we do not run.
CONDITIONS = frozenset(
    [f"{prefix}-{name}" for prefix in ("v", "x") for name in ("if", "else", "else-if", "show", "cloak")]
    + [f"{prefix}ng-{name}" for prefix in ("", "data-") for name in ("if", "show", "hide", "switch-when")]
    + ["*ngif", "[hidden]", "popover", "uk-modal"]
)
HIDING_ATTRIBUTES = CONDITIONS | {"hidden", "style", "role", "data-bind", "open", "aria-hidden"}
_BOUND_CONDITION = re.compile(r"\b(?:visible|if|ifnot) ?:")
_HIDING_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_CLEAR_STYLE = re.compile(r"opacity(?:\s*:\s*|-)0(?![.\d])")
_FRAMEWORKS = ("", "is-", "js-", "u-", "ng-", "tw-", "uk-", "w3-", "slds-", "mfp-", "lity-", "fancybox-")
_HIDING_CLASSES = {
    *(prefix + word for prefix in _FRAMEWORKS for word in ("hidden", "hide", "invisible")),
    *("d-none", "display-none", "template", "w-form-fail", "w-condition-invisible"),
    *("elementor-hidden-desktop", "invalid-feedback"),
}
_POP_UP_CLASSES = {"popup", "tooltip", "remodal", "pum", "elementor-location-popup"}
_SHUT_CLASSES = {"modal", "uk-modal", "reveal-modal", "offcanvas", "toast", "snackbar"}  # until opened
_OPEN_CLASSES = {"show", "in", "open", "is-open", "active", "is-active"}
_SHOWN_WHEN_WIDE = re.compile(
    r"\bd-(?:sm|md|lg|xl)-(?!none)|\b(?:sm|md|lg|xl):(?:block|flex|inline|grid|table)"
)


@dataclass(frozen=True, slots=True)
class Tree:
    """Readers share it, so none changes it."""

    root: Element
    source: bytes  # in UTF-8
    problem: str = ""  # why some or all of the page is not in the tree, in words that follow its address


def load(body: bytes, charset: str | None = None) -> Tree:
    """`charset` is the Content-Type header's, if any. No bytes make it raise."""
    source = as_utf8(body, charset)
    problem = _excess_in(source)
    parser = etree.HTMLParser(encoding="utf-8", huge_tree=True, remove_comments=True, collect_ids=False)
    root = None if problem else etree.fromstring(source, parser)
    if root is None:
        return Tree(etree.Element("html"), source, problem)
    root.extend(list(root.itersiblings()))  # libxml2 puts what follows </html> in a root of its own
    _free_what_unclosed_tags_hold(root, source)
    if any(error.type_name == "ERR_RESOURCE_LIMIT" for error in parser.error_log.filter_from_fatals()):
        problem = "is nested too deep to be read to its end"
    return Tree(root, source, problem)


def as_utf8(body: bytes, charset: str | None) -> bytes:
    encoding = html_encoding(f"text/html; charset={charset}" if charset else None, body)
    if encoding == "utf-8" or (encoding == "cp1252" and _is_utf8(body)):  # servers say Latin-1 by default
        return body
    return to_unicode(body, encoding).encode(errors="replace")


def is_hidden(element: Element) -> bool:
    """By its own tag and attributes. What it holds is hidden with it."""
    return hides(str(element.tag), dict(element.items()))


def hides(tag: str, attributes: Mapping[str, str]) -> bool:
    get = attributes.get
    if tag in ("html", "body"):  # hidden only until the page has loaded
        return False
    classes, style = get("class", ""), get("style", "")
    return bool(
        tag in _HIDDEN_TAGS
        or not CONDITIONS.isdisjoint(attributes)
        # React streams finished parts of a page as <div hidden id="S:1">, then moves them into view.
        or (get("hidden") is not None and not get("id", "").startswith("S:"))
        or is_a_closed_dialog(tag, attributes)
        or not (_HIDING_CLASSES.isdisjoint(classes.split()) or _SHOWN_WHEN_WIDE.search(classes))
        or _HIDING_STYLE.search(style)
        or ("sold" in classes and _CLEAR_STYLE.search(style + classes))  # any other is about to fade in
        or _BOUND_CONDITION.search(get("data-bind", ""))
    )


def is_a_closed_dialog(tag: str, attributes: Mapping[str, str]) -> bool:
    get = attributes.get
    names = (classes := get("class", "")).split()
    return (
        (tag == "dialog" and get("open") is None)
        or (tag.endswith(("-dialog", "-modal")) and get("open", "false") == "false")
        or (get("aria-hidden") == "true" and ("dialog" in get("role", "") or "modal" in classes))
        or (not _SHUT_CLASSES.isdisjoint(names) and _OPEN_CLASSES.isdisjoint(names))
        or not (_POP_UP_CLASSES.isdisjoint(names) or _SHOWN_WHEN_WIDE.search(classes))
    )


def lines_in_view(tree: Tree) -> list[str]:
    """Each run of text that a visitor would see."""
    texts = []
    walk = etree.iterwalk(tree.root, events=("start", "end"))
    for event, element in walk:
        if event == "end":
            texts.append(element.tail)
        elif element.tag in WITHOUT_TEXT or is_hidden(element):
            walk.skip_subtree()
        else:
            texts.append(element.text)
    return [line for text in texts if text and (line := " ".join(text.split()))]


def _is_utf8(body: bytes) -> bool:
    return body.decode(errors="replace").encode() == body


def _free_what_unclosed_tags_hold(root: Element, source: bytes) -> None:
    """A menu, a drawing or a list of choices that lacks its end tag swallows the page that follows it."""
    unclosed = ["svg", "select", "option", *["nav"] * (source.count(b"<nav") > source.count(b"</nav"))]
    for holder in list(islice(root.iter(*unclosed), _MOST_UNCLOSED)):
        if len(holder) and next(holder.iter("h1", "h2", "p", "table", "dl"), None) is not None:
            holder.tag = "div"


class _AttributeCount:
    """A parser's target that builds no tree."""

    most = 0

    def start(self, _tag: str, attributes: Sized) -> None:
        self.most = max(self.most, len(attributes))

    def close(self) -> None:
        pass


def _excess_in(source: bytes) -> str:
    if len(source) > MAX_TAGS and (tags := source.count(b"<")) > MAX_TAGS:
        return f"has {tags:,} tags, and our limit is {MAX_TAGS:,}"
    count = _AttributeCount()
    stretches = range(0, len(source) - UNCHECKED_BYTES, UNCHECKED_BYTES)
    if not all(_a_tag_ends_soon(source, start) for start in stretches):
        parser = etree.HTMLParser(encoding="utf-8", huge_tree=True, target=count)  # type: ignore[call-overload]
        etree.fromstring(source, parser)
    if count.most > MAX_ATTRIBUTES:
        return f"has a tag with {count.most:,} attributes, and our limit is {MAX_ATTRIBUTES:,}"
    return ""


def _a_tag_ends_soon(source: bytes, start: int) -> bool:
    """At a ">" that is in no quoted value. Where tags keep ending, none is long enough to need counting."""
    end = source.find(b">", start, start + UNCHECKED_BYTES)
    quotes = (source.rfind(quote, 0, end) for quote in (b'"', b"'"))
    return end >= 0 and not any(source[at - 1] in b"= \t\r\n\f" for at in quotes if at > 0)

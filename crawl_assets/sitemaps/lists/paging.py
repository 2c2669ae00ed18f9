"""How a stock list says that it goes on, and where its next page is."""

import re
from collections.abc import Iterable
from itertools import chain
from typing import NamedTuple


class Link(NamedTuple):
    url: str
    text: str = ""
    marked_next: bool = False  # by rel, class or label


_PAGE_NUMBER = re.compile(
    r"(?:[?&;](?:\w*page[_-]?(?:no|num|number|index)?|paged|pg|pn|pt|p)=|/(?:page|p)[/_-]?|[-_]page[-_]?)"
    r"([0-9]{1,4})(?=$|[/&.?])",
    re.IGNORECASE,
)
_PAGE_SIZE = re.compile(r"per[_-]?page", re.IGNORECASE)
_MORE_BUTTON = r"load more\b.{0,20}|(?:show|view|see) more (?:cars|vehicles|results|stock)"
_NEXT = re.compile(rf"\W*(next|next page|{_MORE_BUTTON})\W*", re.IGNORECASE)
_ONWARD = re.compile(r"\W*(?:(?:show|view|see) )?(?:more|older|next [0-9]+)\b", re.IGNORECASE)
_COUNT = re.compile(r"(?:start|offset|skip|from|limit|rows?)\w*=[1-9]", re.IGNORECASE)
_ARROWS = ("›", "»", ">", "→", "❯")

_MORE = re.compile(rf"^(?:{_MORE_BUTTON})$|\bpage\s1\sof\s(?!1\b)[0-9]", re.IGNORECASE | re.MULTILINE)


def page_number(url: str) -> int | None:
    match = _page_match(url)
    return int(match[1]) if match else None


def is_later_page(url: str, list_url: str) -> bool:
    match = _page_match(url)
    # "p" numbers products as often as pages.
    return match is not None and _folder(url) == _folder(list_url) and not re.match(r"\Wp\W", match[0])


def next_page(links: Iterable[Link], list_url: str, number: int) -> str | None:
    """The link from page `number` to the one after it. A carousel's or a blog's "next" is not one."""
    folder = _folder(list_url)
    within = [link for link in links if link.url.startswith(folder) or page_number(link.url) is not None]
    paged = [link for link in within if _counts_pages(link.url, number + 1)]
    surest_first = chain(
        (link for link in paged if link.marked_next or _NEXT.fullmatch(link.text)),
        (link for link in paged if link.url.startswith(folder) and page_number(link.url) == number + 1),
        (link for link in within if link.text == str(number + 1)),
        (link for link in paged if link.text in _ARROWS),
        (
            link
            for link in paged
            if _ONWARD.match(link.text) and _folder(link.url) == folder and _COUNT.search(link.url)
        ),
    )
    return next((link.url for link in surest_first), None)


def guessed_page(url: str, number: int) -> str:
    if match := _page_match(url):
        return f"{url[: match.start(1)]}{number}{url[match.end(1) :]}"
    return f"{url}{'&' if '?' in url else '?'}page={number}"


def promises_more(text: str) -> bool:
    return bool(_MORE.search(text))


def _counts_pages(url: str, number: int) -> bool:
    return "?" in url or page_number(url) is not None or url.rstrip("/").endswith(f"/{number}")


def _folder(list_url: str) -> str:
    return re.sub(
        r"(/index)?\.(s?html?|php|aspx?)$|/$", "", _PAGE_NUMBER.sub("", re.split("[?;]", list_url)[0])
    )


def _page_match(url: str) -> re.Match[str] | None:
    return next((match for match in _PAGE_NUMBER.finditer(url) if not _PAGE_SIZE.search(match[0])), None)

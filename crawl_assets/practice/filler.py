"""The bulk of a dealer's page: styles, scripts, icons, menus and settings that say nothing of the car."""

from collections.abc import Callable
from itertools import cycle
from random import Random

from crawl_assets.practice.addresses import STOCK_LIST_PATH, slug
from crawl_assets.practice.articles import ARTICLES
from crawl_assets.practice.catalogue import MODELS

_WORDS_TEXT = """header footer nav menu card gallery slide modal drawer button field form panel tab badge
price vehicle stock filter search banner hero grid row column icon label title finance enquiry review map
sticky overlay tooltip toggle compare wishlist spec sold offer media thumb"""
_WORDS = tuple(_WORDS_TEXT.split())
_DECLARATIONS = (
    *("display:flex", "display:none", "display:block", "position:relative", "position:absolute"),
    *("align-items:center", "justify-content:space-between", "flex-direction:column", "overflow:hidden"),
    *("text-transform:uppercase", "font-weight:700", "cursor:pointer", "width:100%", "text-align:center"),
    *("transition:opacity .2s ease-in-out", "box-shadow:0 2px 8px rgba(0,0,0,.12)", "margin:0 auto"),
    *("color:var(--brand-primary)", "background-color:var(--surface-muted)", "padding:{n}px"),
    *("margin-bottom:{n}px", "font-size:{n}px", "border-radius:{n}px", "border:1px solid #{colour}"),
)
_STATEMENTS = (
    'function {f}(e,t){{var n=document.querySelector(".{a}-{b}");n&&n.classList.toggle("is-{b}",t)}}',
    'window.addEventListener("resize",function(){{{f}(window.innerWidth<{n},"{a}")}},{{passive:!0}});',
    "var {f}=function(e){{return e&&e.{a}?Object.assign({{}},e.{a},{{{b}:!0}}):null}};",
    'document.querySelectorAll("[data-{a}]").forEach(function(e){{e.setAttribute("aria-hidden",!{f}(e))}});',
    'function {f}(e){{if(404===e.status)throw new Error("{a} not found");return e.json()}}',
    'window.dataLayer=window.dataLayer||[];dataLayer.push({{event:"{a}_{b}",timeout:{n}}});',
    'function {f}(e){{return"sold"===e.status?"This vehicle has been sold":"$"+e.price.toLocaleString()}}',
    'try{{localStorage.setItem("{a}.{b}",JSON.stringify({f}))}}catch(e){{console.warn("{a}",e)}}',
)
_SITE_LINKS = (
    (STOCK_LIST_PATH, "Used Cars"),
    *((path, article.title) for path, article in ARTICLES.items()),
    *((f"{STOCK_LIST_PATH}?max_price={n}000", f"Cars under ${n},000") for n in (10, 15, 20, 30, 50)),
    *(
        (f"{STOCK_LIST_PATH}/{slug(model.make)}/{slug(model.name)}", f"Used {model.make} {model.name}")
        for model in MODELS
    ),
)


class Filler:
    """Each method gives about that many bytes."""

    def __init__(self, seed: str) -> None:
        self._rng = Random(seed)
        self._colours = [self._hex(6) for _ in range(12)]
        self._links = cycle(_SITE_LINKS)

    def stylesheet(self, size: int) -> str:
        return f"<style>{_repeat(self._css_rule, size)}</style>"

    def scripts(self, size: int) -> str:
        return _repeat(lambda: f"<script>{_repeat(self._statement, min(size, 6000))}</script>", size)

    def icons(self, size: int) -> str:
        return f'<svg xmlns="http://www.w3.org/2000/svg" hidden>{_repeat(self._symbol, size)}</svg>'

    def menu(self, size: int, block: str) -> str:
        return f'<ul class="{block}">{_repeat(lambda: self._menu_column(block), size)}</ul>'

    def site_settings(self, size: int) -> dict[str, object]:
        """What a content system embeds for its scripts."""
        blocks = [
            {
                "id": self._hex(12),
                "component": f"{self._word().title()}{self._word().title()}",
                "link": dict(zip(("href", "label"), next(self._links), strict=True)),
                "layout": {"columns": self._rng.randint(1, 4), "theme": self._word(), "fullWidth": False},
                "visible": True,
            }
            for _ in range(size // 205)
        ]
        labels = {"sold": "Sold", "reserved": "Deposit taken", "notFound": "Page not found", "poa": "POA"}
        return {"locale": "en-AU", "labels": labels, "blocks": blocks}

    def _word(self) -> str:
        return self._rng.choice(_WORDS)

    def _hex(self, digits: int) -> str:
        return f"{self._rng.getrandbits(4 * digits):0{digits}x}"

    def _css_rule(self) -> str:
        rng = self._rng
        declarations = ";".join(rng.sample(_DECLARATIONS, rng.randint(2, 6)))
        declarations = declarations.format(n=rng.randrange(4, 40, 4), colour=rng.choice(self._colours))
        rule = f".{self._word()}__{self._word()}{{{declarations}}}"
        return f"@media (min-width:768px){{{rule}}}" if rng.random() < 0.15 else rule

    def _statement(self) -> str:
        template = self._rng.choice(_STATEMENTS)
        return template.format(
            f=f"_{self._hex(3)}", a=self._word(), b=self._word(), n=self._rng.randrange(999)
        )

    def _symbol(self) -> str:
        rng = self._rng
        strokes = "".join(
            f"{rng.choice('lLmq')}{rng.randrange(240) / 10} {rng.randrange(240) / 10}" for _ in range(30)
        )
        name = f"icon-{self._word()}-{self._hex(3)}"
        return (
            f'<symbol id="{name}" viewBox="0 0 24 24"><path fill="currentColor" d="M0 0{strokes}z"/></symbol>'
        )

    def _menu_column(self, block: str) -> str:
        items = "".join(
            f'<li class="{block}__item"><a href="{href}"><span>{label}</span></a></li>\n'
            for href, label in (next(self._links) for _ in range(8))
        )
        heading = self._rng.choice(("Browse", "Popular", "Buying", "Owning", "Discover"))
        return (
            f'<li id="menu-{self._hex(5)}" class="{block}__column"><button type="button">{heading}'
            f'<svg width="12" height="12"><use href="#icon-toggle"/></svg></button><ul>{items}</ul></li>'
        )


def _repeat(make: Callable[[], str], size: int) -> str:
    pieces = [make()]
    total = len(pieces[0])
    while total + len(pieces[-1]) // 2 < size:
        pieces.append(make())
        total += len(pieces[-1])
    return "".join(pieces)

"""What every page of one platform shares, made and deflated once."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

from crawl_assets.practice.filler import Filler
from crawl_assets.practice.replies import Body, Packed
from crawl_assets.practice.yards import Yard

_OWN_BYTES = 10_000  # about what a car adds to its page
_SMALL_PRINT = (
    "<p class='small-print'>Drive away prices include stamp duty and transfer fees. Other prices exclude "
    "government charges. Weekly repayments assume a $2,000 deposit and a 60 month term; the comparison rate "
    "is for a loan of $30,000. Vehicles may be sold before this site is updated.</p>"
)


# Gives the markup that embeds a site's settings. It may leave its script open for a page's own data.
StateWriter = Callable[[dict[str, object]], str]


@dataclass(frozen=True, slots=True)
class Theme:
    above: Packed  # from inside the head to the end of the menus
    below: Packed  # from the footer to the embedded settings

    def page(self, yard: Yard, title: str, main: str, head: str = "", state: str = "") -> Body:
        return (
            '<!DOCTYPE html>\n<html lang="en-AU"><head><meta charset="utf-8">'
            '<meta name="viewport" content="width=device-width, initial-scale=1">'
            f"<title>{title} | {yard.name}</title>{head}",
            self.above,
            f'<a class="logo" href="/">{yard.name}</a></header>\n<main>{main}</main>\n<footer>'
            f"<address>{yard.name}, 1 Example Road, {yard.suburb} WA</address>",
            self.below,
            f"{state}</body></html>",
        )


@cache
def theme(name: str, page_kb: int, write_state: StateWriter) -> Theme:
    filler = Filler(name)
    percent = max(page_kb * 1000 - _OWN_BYTES, 0) // 100
    above = (
        f"{filler.stylesheet(25 * percent)}{filler.scripts(6 * percent)}</head>\n<body>"
        f"{filler.icons(9 * percent)}<header><nav>{filler.menu(9 * percent, 'mega-menu')}</nav>"
        f'<nav class="drawer" aria-hidden="true">{filler.menu(7 * percent, "mobile-menu")}</nav>'
    )
    below = (
        f"{filler.menu(6 * percent, 'footer-links')}{_SMALL_PRINT}</footer>\n"
        f"{filler.scripts(23 * percent)}{write_state(filler.site_settings(15 * percent))}"
    )
    return Theme(Packed(above), Packed(below))

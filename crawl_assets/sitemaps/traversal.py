"""Puts what a walk found into an outcome, a reason and a note. No I/O."""

from crawl_assets.model import Outcome, Traversal
from crawl_assets.reasons import Reason
from crawl_assets.sitemaps.shortfalls import Shortfall, note_of
from crawl_assets.sitemaps.site_index import SiteIndex
from crawl_assets.sitemaps.witnesses import Witnesses


def traversal_of(site: SiteIndex, witnesses: Witnesses, urls: int, cars: int) -> Traversal:
    tree, method = site.tree, _method(site, witnesses)
    stops = [site.stop] if site.stop else []
    problems = witnesses.shortfalls if site.lists_opened else stops
    remarks = [
        *tree.remarks,
        *site.lists.remarks,
        *(each.words for each in site.lists.doubts if site.lists.has_cars and not site.named),
    ]
    if tree.is_guessed and cars and not problems:  # some servers fail on any file that they lack
        remarks += [each.words for each in tree.problems]
    else:
        problems = [*problems, *tree.problems] if tree.read else [*tree.problems, *problems]
    if method == "sitemap+stock_list":
        remarks.insert(
            0, f"its sitemaps name {len(site.named):,} of its {cars + len(witnesses.unasked):,} cars"
        )
    if not cars:
        problems = [*filter(None, [site.sampler.doubt()]), *problems] or _missing_index(site, method)
        if method == "sitemap" and not problems:
            remarks.insert(0, _why_empty(site, urls))
    outcome, reason = Outcome.COMPLETE, None if cars else Reason.NO_CARS
    if problems:
        # Without a car, a walk has shown something only if its one fault was to end early.
        has_shown = cars or (tree.read and set(problems) <= {*stops, *tree.problems})
        outcome, reason = Outcome.PARTIAL if has_shown else Outcome.FAILED, problems[0].reason
    note = note_of(problems, remarks, (site.source.sitemap_url, site.source.stock_url))
    return Traversal(outcome, method, urls, cars, note, witnesses.stated_cars, reason)


def _method(site: SiteIndex, witnesses: Witnesses) -> str:
    if site.named:
        return "sitemap+stock_list" if witnesses.beyond_sitemaps or witnesses.unasked else "sitemap"
    if site.lists.lists:
        return "stock_list"
    return "sitemap" if site.tree.read else "none"


def _missing_index(site: SiteIndex, method: str) -> list[Shortfall]:
    if method == "none":
        under = f" under {site.scope.path}" if site.scope.path else ""
        return [Shortfall(Reason.NO_INDEX, f"found neither a sitemap nor a stock list{under}")]
    if site.tree.remarks and not site.tree.read:
        return [Shortfall(Reason.NO_INDEX, "its stock list is empty, and its sitemap is unusable")]
    return []


def _why_empty(site: SiteIndex, urls: int) -> str:
    if site.source.url_pattern:
        return f"0 of the sitemap's {urls:,} URLs match the source's pattern"
    return f"no car was found among the sitemap's {urls:,} URLs, and there is no stock list"

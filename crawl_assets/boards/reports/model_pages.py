"""A page for each row of the market board that has a make and a model. They need no script."""

from collections import Counter, defaultdict
from functools import partial
from urllib.parse import urlencode

import numpy as np

from crawl_assets.boards import summary_boards, wording
from crawl_assets.boards.catalogue import TURNOVER_WINDOW
from crawl_assets.boards.reports import model_figures as figures
from crawl_assets.boards.reports import model_plots as plots
from crawl_assets.boards.reports.addresses import model_page
from crawl_assets.boards.reports.plots import brief
from crawl_assets.boards.site.rendering import Pages
from crawl_assets.boards.snapshot import Snapshot
from crawl_assets.market import price_index, trend
from crawl_assets.market.frames import Row, plain_rows
from crawl_assets.market.model_trends import TREND_WEEKS
from crawl_assets.market.windows import HISTORY_WINDOW

_RULES = {
    "index_cars": price_index.FEWEST_CARS,
    "trend_weeks": TREND_WEEKS,
    "supply_cars": trend.FEWEST_CARS,
    "supply_days": TURNOVER_WINDOW.days,
    "sale_cars": summary_boards.FEWEST_FOR_A_RATE,
    "sale_days": HISTORY_WINDOW.days,
    "depreciation_cars": figures.FEWEST_FOR_DEPRECIATION,
    "depreciation_years": figures.OLDEST_YEARS,
    "dots": plots.FEWEST_DOTS,
    "colours": plots.COLOURS,
}


def write_model_pages(pages: Pages, snapshot: Snapshot) -> list[Row]:
    """Gives a row for each."""
    found, weeks_of, usual = figures.model_figures(snapshot), _weeks(snapshot), snapshot.currency
    places = found.cars.groupby("group").indices
    years, distances, prices = (found.cars[name].to_numpy() for name in ("year", "odometer_km", "price"))
    ranks = found.cars["rank"].to_numpy(int)
    rows = plain_rows(summary_boards.market(snapshot))
    models = {model_page(row["make"], row["model"], row["currency"], usual): row for row in rows}
    models.pop(None, None)
    currencies = Counter(_name(model) for model in models.values())
    for address, model in models.items():
        group, money = model["group"], partial(wording.money, currency=model["currency"], usual=usual)
        own, weeks = places.get(group, np.array([], int)), weeks_of[group]
        wanted = {name: model[name] for name in ("make", "model")}
        if currencies[_name(model)] > 1 and model["currency"]:
            wanted["currency"] = model["currency"]
        sign = wording.symbol(model["currency"], usual)  # an axis has no room for a currency's code
        scatter = partial(
            plots.scatter, prices=prices[own], ranks=ranks[own], money=partial(_brief_money, sign)
        )
        pages.write(
            str(address),
            "model.html",
            model=model,
            money=money,
            search=f"../search.html?{urlencode(wanted)}",
            weeks=weeks,
            index=plots.index_plot(weeks),
            by_year=scatter(years[own], years=True),
            by_distance=scatter(distances[own], years=False),
            badges=found.badges.get(group, []),
            depreciation=found.depreciation.get(group, {"cars": 0, "loss_percent": None}),
            rules=_RULES,
            day=wording.day,
        )
    return [
        {"name": f"{model['make']} {model['model']}", "cars": model["live_cars"], "page": address}
        for address, model in models.items()
    ]


def _weeks(snapshot: Snapshot) -> dict[str, list[Row]]:
    starts, weeks = snapshot.weeks.date, defaultdict(list)
    for week in plain_rows(snapshot.model_trends.weekly):
        weeks[week["group"]].append(week | {"start": starts[week["period"]]})
    return weeks


def _name(model: Row) -> str:
    """Its key, less the currency."""
    return str(model["group"]).rpartition(" ")[0]


def _brief_money(sign: str, amount: int) -> str:
    return sign + brief(amount)

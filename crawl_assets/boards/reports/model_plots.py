"""The plots of a model's page."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import groupby

import numpy as np

from crawl_assets.boards import wording
from crawl_assets.boards.reports.plots import Axis, Plot, brief, dots, line, points, round_axis
from crawl_assets.market.frames import Row

FEWEST_DOTS, MOST_DOTS = 3, 400
COLOURS = 4  # the badges that have one of their own
_FAR_OUT = 2  # times the 95th percentile: a price or a distance that would squash the rest


@dataclass(frozen=True)
class Scatter:
    plot: Plot | None
    drawn: int
    known: int


def index_plot(weeks: list[Row]) -> Plot | None:
    """The line breaks at a week that has no index."""
    known = [week for week in weeks if week["index"]]
    if len(known) < 2:
        return None
    period, index, margin = (
        np.array([each[name] for each in known]) for name in ("period", "index", "index_margin")
    )
    labels = {week["period"]: wording.day(week["start"]) for week in (known[0], known[-1])}
    across = Axis(period[0], period[-1], labels)  # a third date would not fit a phone
    up = round_axis(min(98, (index - margin).min()) - 1, max(102, (index + margin).max()) + 1, str)
    low, level, high = (
        points(across, up, period, values) for values in (index - margin, index, index + margin)
    )
    paths = []
    for _, places in groupby(range(len(known)), key=lambda place: period[place] - place):
        first, *rest = places
        run = slice(first, first + len(rest) + 1)
        paths += [("band", line(low[run] + high[run][::-1]) + "z"), ("level", line(level[run]) + "h0")]
    return Plot(across, up, paths)


def scatter(
    values: np.ndarray, prices: np.ndarray, ranks: np.ndarray, money: Callable[[int], str], *, years: bool
) -> Scatter:
    """Price against model years, or else against distances. Of many cars, an even sample."""
    known = np.flatnonzero(~np.isnan(values + prices))
    if len(known) < FEWEST_DOTS:
        return Scatter(None, 0, len(known))
    shown = known[np.linspace(0, len(known) - 1, min(len(known), MOST_DOTS)).astype(int)]
    for each in (values, prices):
        shown = shown[each[shown] <= _FAR_OUT * np.sort(each[shown])[len(shown) * 95 // 100]]
    values, prices, ranks = values[shown], prices[shown], ranks[shown]
    if years:
        values = values + np.arange(len(values)) * 0.618 % 1 / 2 - 0.25  # so that dots do not hide each other
        across = round_axis(values.min() - 0.5, values.max() + 0.5, str)
    else:
        across = round_axis(0, max(1.05 * values.max(), 100), brief)
    up = round_axis(0, 1.1 * prices.max(), money)
    at, colours = np.array(points(across, up, values, prices)), np.where(ranks < COLOURS, ranks, -1)
    paths = [
        ("dots" if colour < 0 else f"dots series{colour}", dots(at[colours == colour].tolist()))
        for colour in np.unique(colours).tolist()
    ]
    return Scatter(Plot(across, up, paths), len(shown), len(known))

"""The weeks in which a market's cars were repriced together, beyond the usual cuts of cars that wait.

Each car is held against its own price, so a real step shows at once and in full. A week counts only when its
sources agree: one yard's sale, or the cuts that we find when a source answers again, is not the market's.
"""

import numpy as np
import pandas as pd

from crawl_assets.market.spells import Offers, days_after, touching

WEEK = 7
BEYOND_CHANCE = 3  # standard errors
LARGEST_CHANGE = 0.4  # of a log price
OLDEST = 13  # weeks listed, after which cars are taken to be cut alike

_LEAST_SCATTER = 0.005


def common_moves(asks: pd.DataFrame, offers: Offers, start: pd.Timestamp, now: float) -> np.ndarray:
    """The log level that they add up to, by market and day."""
    markets, weeks = asks["market"].max() + 1, int(now) // WEEK + 1
    changes = _changes(asks, offers, start)
    rows = _weeks_on_offer(asks, changes, offers, start, (markets, weeks))
    moves = _moves(rows, markets, weeks).reshape(markets, weeks, 1)
    # A week's move is shared among its days as its changes were.
    sizes = np.full((markets, weeks * WEEK), 1e-9)
    np.add.at(sizes, (changes["market"], changes["day"].astype(int)), changes["size"].abs())
    by_week = sizes.reshape(markets, weeks, WEEK)
    daily = moves * by_week / by_week.sum(axis=2, keepdims=True)
    levels: np.ndarray = daily.reshape(markets, -1).cumsum(axis=1)
    return levels[:, : int(now) + 1]


def _changes(asks: pd.DataFrame, offers: Offers, start: pd.Timestamp) -> pd.DataFrame:
    changes = offers.changes[offers.changes["listing"].isin(asks.index)]
    ask, day = asks.index.get_indexer(pd.Index(changes["listing"])), days_after(start, changes["at"])
    size = np.log(changes["price"] / changes["previous_price"]).clip(-LARGEST_CHANGE, LARGEST_CHANGE)
    found = pd.DataFrame({"ask": ask, "market": asks["market"].to_numpy()[ask], "day": day, "size": size})
    return found[(day > asks["day"].to_numpy()[ask]) & (day <= asks["until"].to_numpy()[ask])]


def _weeks_on_offer(
    asks: pd.DataFrame, changes: pd.DataFrame, offers: Offers, start: pd.Timestamp, shape: tuple[int, int]
) -> pd.DataFrame:
    """A row for each car in each week that we were reading it, with its `days` on offer and its `change`."""
    weeks, starts = shape[1], np.arange(shape[1]) * WEEK
    market, since, until = (asks[name].to_numpy() for name in ("market", "day", "until"))
    ask, week = touching(since, np.maximum(since, until), starts)
    changed = changes["ask"].to_numpy() * weeks + changes["day"].to_numpy(int) // WEEK
    change = np.bincount((ask * weeks + week).searchsorted(changed), changes["size"], len(ask))
    # A week with no sign of a reading, as in a history of monthly ones, hands its days to the next that has.
    was_read = np.zeros(shape, bool)
    for whose, day in (
        (market, since),
        (market, days_after(start, asks["last_seen"]).clip(0, starts[-1])),
        (changes["market"], changes["day"].to_numpy()),
    ):
        was_read[whose, day.astype(int) // WEEK] = True
    read_until = np.maximum.accumulate(was_read * (starts + WEEK), axis=1)
    begins = np.pad(read_until, ((0, 0), (1, 0)))[market[ask], week]
    days = np.minimum(until[ask], starts[week] + WEEK) - np.maximum(since[ask], begins)
    listed = (week - asks["arrived"].to_numpy()[ask] // WEEK).clip(0, OLDEST).astype(int)
    is_of_unknown_age = (asks["opening_stock"] | asks["arrived_unseen"]).to_numpy()[ask]
    rows = {
        "cell": market[ask] * weeks + week,
        "yard": asks["yard"].to_numpy()[ask],
        "age": market[ask] * (OLDEST + 2) + np.where(is_of_unknown_age, OLDEST + 1, listed),
        "days": days,
        "change": change,
    }
    source, names = asks["source"].factorize()
    sources = pd.Index(names)
    spots = offers.blind_spots[offers.blind_spots["source"].isin(sources)]
    spot, blind_week = touching(days_after(start, spots["since"]), days_after(start, spots["until"]), starts)
    is_blind = np.zeros((len(sources), weeks), bool)
    is_blind[sources.get_indexer(pd.Index(spots["source"]))[spot], blind_week] = True
    counts = was_read[market[ask], week] & ~is_blind[source[ask], week] & (days > 0)
    return pd.DataFrame({name: column[counts] for name, column in rows.items()})


def _moves(rows: pd.DataFrame, markets: int, weeks: int) -> np.ndarray:
    """By cell, which is a market's week. The usual cuts are learnt mostly from the calm weeks."""
    cell, age, days, change = (rows[name].to_numpy() for name in ("cell", "age", "days", "change"))
    market, cells = cell // weeks, markets * weeks
    witness, witnesses = pd.factorize(rows["yard"].to_numpy() * cells + cell)
    share = days / rows.groupby("cell")["days"].transform("max").to_numpy()
    cars = np.bincount(cell, share, cells).clip(1)

    def in_market(values: np.ndarray, over: np.ndarray) -> np.ndarray:
        return np.asarray(
            np.bincount(market, values, markets) / np.bincount(market, over, markets).clip(1e-9)
        )

    calm = np.ones(len(rows))
    # Ages are told apart only once the calm weeks are known, or a move could pass for its cars' usual cut.
    for ages in (market, age, age, age):
        # An age that few cars have reached is cut as the rest of its market is.
        overall = in_market(calm * change, calm * days)[market]
        cut, waited = (np.bincount(ages, calm * values)[ages] for values in (change, days))
        excess = change - days * (cut + WEEK * overall) / (waited + WEEK)
        moves = np.bincount(cell, excess, cells) / cars
        errors = excess - moves[cell] * share
        usual = in_market(calm * errors**2, calm * share).clip(_LEAST_SCATTER**2).repeat(weeks) * cars
        among_cars = np.bincount(cell, errors**2, cells)
        among_sources = np.bincount(witnesses % cells, np.bincount(witness, errors) ** 2, cells)
        chance = BEYOND_CHANCE * np.sqrt(np.max([usual, among_cars, among_sources], axis=0)) / cars
        calm = (chance / np.maximum(np.abs(moves), chance))[cell] ** 4
    # A week with fewer cuts than usual is no rise.
    return np.where((np.abs(moves) > chance) & (moves * np.bincount(cell, change, cells) > 0), moves, 0)

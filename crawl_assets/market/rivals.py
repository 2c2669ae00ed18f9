"""The cars at other yards that a buyer would weigh against a dealer's."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from crawl_assets.market.frames import distinct_rows
from crawl_assets.market.inventory import Inventory
from crawl_assets.market.prices import is_real_price
from crawl_assets.market.valuation.comparables import COMPARED, Flags, Search, in_words
from crawl_assets.market.valuation.evidence import IDENTITIES, described
from crawl_assets.market.valuation.ridge import Floats, Indices
from crawl_assets.vocabulary.gazetteer import Place

MOST_RIVALS = 3
_SEARCHED_AT_ONCE = 50_000  # about so many cars, of whole models, which bounds the memory


def rivals_of(listings: "pd.Index[int]", on_sale: "pd.Index[int]", inventory: Inventory) -> pd.DataFrame:
    """A row for each `rival` of each `listing`, nearest first, with `differs` and `distance_km`."""
    live = inventory.live
    stock = described(live, inventory.currency)
    can_be_bought = is_real_price(live) & ~live[["written_off", "reserved", "unsure"]].any(axis="columns")
    stock = stock[[*dict.fromkeys((*COMPARED, *IDENTITIES)), "state"]].assign(
        dealer=_dealers(inventory), model_key=stock.groupby(["model_key", "currency"]).ngroup()
    )[stock["complete"]]
    stock["is_asked"] = stock.index.isin(listings)
    stock["is_offered"] = stock.index.isin(on_sale) & can_be_bought.loc[stock.index]
    batches = len(stock) // _SEARCHED_AT_ONCE + 1
    found = [_pairs(stock[stock["model_key"] % batches == batch]) for batch in range(batches)]
    pairs = pd.concat(found, ignore_index=True)
    return pairs.assign(distance_km=_distances_km(pairs, live))


def _pairs(stock: pd.DataFrame) -> pd.DataFrame:
    cars, offered = stock[stock["is_asked"]], stock[stock["is_offered"]]
    stocked = pd.Index(np.unique([_dealer_keys(stock["dealer"], stock[name]) for name in IDENTITIES]))

    found, differs = np.full((2, len(cars), MOST_RIVALS), -1)
    # Where a yard's own cars fill all the nearest places, one for each yard and year leaves room for others.
    thinned = offered.drop_duplicates(["dealer", "model_key", "year"])
    for others, within in ((offered, ["state"]), (offered, []), (thinned, [])):
        lacking = np.flatnonzero(found[:, -1] < 0)
        more, ways = _nearest(cars.iloc[lacking], others, within, stocked)
        better = (more >= 0).sum(axis=1) > (found[lacking] >= 0).sum(axis=1)
        found[lacking[better]], differs[lacking[better]] = more[better], ways[better]
    rows, places = np.nonzero(found >= 0)
    pairs = pd.DataFrame({"listing": cars.index[rows], "rival": found[rows, places]})
    return pairs.assign(differs=in_words(differs[rows, places]))


def _dealers(inventory: Inventory) -> Indices:
    """A number for each live listing, which the branches of a group share."""
    sources = inventory.sources.set_index("source")
    names = ("group " + sources["group"].str.lower()).fillna(sources.index.to_series())
    return names.factorize()[0][sources.index.get_indexer(pd.Index(inventory.live["source"]))]


def _dealer_keys(dealers: ArrayLike, identities: ArrayLike) -> Indices:
    """One number for a way of knowing a car and a dealer together, or 0 where the car is not known so."""
    known = np.asarray(identities, np.uint64)
    return np.where(
        known, pd.util.hash_array(known.ravel()).reshape(known.shape) + np.asarray(dealers, np.uint64), 0
    )


def _nearest(
    cars: pd.DataFrame, others: pd.DataFrame, within: list[str], stocked: "pd.Index[int]"
) -> tuple[Indices, Indices]:
    search = Search(cars, others, within)

    def is_its_own(rows: Indices, candidates: Indices) -> Flags:
        """Also a car that the dealer lists, wherever else it is listed."""
        own = search.may_be_copies(rows, candidates)
        for name in IDENTITIES:
            keys = _dealer_keys(cars["dealer"].to_numpy()[rows], others[name].to_numpy()[candidates])
            own |= (keys != 0) & (stocked.get_indexer(pd.Index(keys.ravel())).reshape(keys.shape) >= 0)
        return own

    found, differs = search.nearest(MOST_RIVALS, is_its_own)
    return np.append(others.index, -1)[found], differs


def _distances_km(pairs: pd.DataFrame, live: pd.DataFrame) -> Floats:
    spots = live[["latitude", "longitude"]].to_numpy()
    codes, distinct = distinct_rows(pd.DataFrame(np.hstack([spots[pairs["listing"]], spots[pairs["rival"]]])))
    km = [None if None in ends else Place("", "", "", *ends[:2]).km_to(*ends[2:]) for ends in distinct]
    of_pairs: Floats = np.array(km, float).take(codes)
    return of_pairs

"""Where each car is: by its own page, else by its yard's address, else by its other listings."""

import pandas as pd

from crawl_assets.market.frames import derived, distinct_rows
from crawl_assets.market.prices import HOME_CURRENCY
from crawl_assets.model import SourceKind
from crawl_assets.vocabulary.gazetteer import locate
from crawl_assets.vocabulary.places import postcode_of, state_of, suburb_of


def add_places(cars: pd.DataFrame, yards: pd.DataFrame) -> None:
    """`yards` are the sources, by key."""
    cars["source_name"] = cars["source"].map(yards["name"]).astype("str")
    cars["on_marketplace"] = cars["source"].isin(yards.index[yards["kind"] == SourceKind.MARKETPLACE])
    # A marketplace's own address says nothing of where its cars are.
    dealers = yards[yards["kind"] != SourceKind.MARKETPLACE]
    states = derived(dealers[["state", "postcode"]], lambda state, code: state_of(None, state, code))
    suburbs = derived(dealers[["suburb"]], lambda suburb: suburb_of(None, suburb))
    shared = cars["vehicle"].duplicated(keep=False)
    for name, read, of_yard in (("state", state_of, states), ("suburb", suburb_of, suburbs)):
        own = derived(cars[["location"]], read).fillna(cars["source"].map(of_yard).astype("str"))
        cars[name] = own.fillna(own[shared].groupby(cars["vehicle"][shared]).transform("first"))
    own = derived(cars[["location"]], postcode_of)
    is_at_yard = (cars["suburb"] == cars["source"].map(suburbs)) | cars["suburb"].isna()
    of_yard = cars["source"].map(derived(dealers[["postcode"]], postcode_of)).astype("str")
    addresses = cars[["suburb", "state"]].assign(postcode=own.fillna(of_yard.where(is_at_yard)))
    is_foreign = ~cars["priced_in"].isin([HOME_CURRENCY, ""])  # England has a Richmond too
    _add_coordinates(cars, addresses.mask(is_foreign))


def _add_coordinates(cars: pd.DataFrame, addresses: pd.DataFrame) -> None:
    codes, distinct = distinct_rows(addresses)
    places = [locate(*each) for each in distinct]
    spots = [(each.latitude, each.longitude, each.state) if each else (None,) * 3 for each in places]
    found = pd.DataFrame(spots, columns=["latitude", "longitude", "state"]).iloc[codes].set_index(cars.index)
    cars[["latitude", "longitude"]] = found[["latitude", "longitude"]].astype(float)
    cars["state"] = cars["state"].fillna(found["state"].astype("str"))

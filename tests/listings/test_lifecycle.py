"""Holds the lifecycle to its table, over any run of sightings."""

from datetime import UTC, datetime, timedelta

from hypothesis import given, settings
from hypothesis import strategies as st

from crawl_assets.listings.lifecycle import (
    Dismissed,
    ForSale,
    Gone,
    Held,
    InIndex,
    LooksGone,
    Newcomer,
    Unchanged,
    Unseen,
    advance,
)
from crawl_assets.model import Car

REPRICINGS = {"price_changed", "price_flapped", "terms_changed"}
START = datetime(2027, 1, 4, tzinfo=UTC)

priced = st.builds(
    Car,
    price=st.sampled_from([10_000, 12_000]),
    price_basis=st.sampled_from([None, "drive_away", "excl_charges"]),
    odometer_km=st.sampled_from([None, 50_000, 50_100]),
    reserved=st.booleans(),
)
for_sale = st.builds(ForSale, st.sampled_from(["/a", "/b"]), priced | st.builds(Car, poa=st.booleans()))
others = st.sampled_from(
    [Unchanged(), InIndex(), LooksGone("HTTP 404"), Held("why"), Gone(), Dismissed(), Unseen()]
)
gaps = st.sampled_from([timedelta(hours=1), timedelta(days=13), timedelta(days=14)])
lives = st.tuples(for_sale, st.lists(st.tuples(gaps, for_sale | others | others), max_size=25))


def steps(life):
    first, sightings = life
    now = START
    known, events = advance(Newcomer("id", 1), first, now)
    assert [event.kind for event in events] == ["listed"]
    for gap, seen in sightings:
        now += gap
        after, events = advance(known, seen, now)
        yield known, seen, now, after, [event.kind for event in events], events
        known = after


@settings(max_examples=300)
@given(lives)
def test_status_and_events_follow_the_table(life):
    looked_gone, last_seen = False, START
    for known, seen, now, after, kinds, events in steps(life):
        status, expected = known.status, []
        if isinstance(seen, ForSale):
            expected = ["moved"] * (seen.url != known.url) + ["relisted"] * (status != "live")
            status, looked_gone, last_seen = "live", False, now
        elif isinstance(seen, LooksGone):
            looked_gone = status != "delisted"
        elif isinstance(seen, Dismissed):
            looked_gone = False
        elif isinstance(seen, Gone) and looked_gone:
            status, expected, looked_gone = "delisted", ["delisted"], False
            assert "HTTP 404" in events[0].evidence
        elif isinstance(seen, Unchanged | InIndex) and status == "live" and not looked_gone:
            last_seen = now
        elif isinstance(seen, Unseen) and status == "live" and now - last_seen >= timedelta(days=14):
            status, expected, looked_gone = "lapsed", ["lapsed"], False
        assert (after.status, after.last_seen, after.first_seen) == (status, last_seen, START)
        assert [kind for kind in kinds if kind not in REPRICINGS] == expected
        assert all(event.evidence and event.at == now for event in events)


@settings(max_examples=300)
@given(lives)
def test_each_change_in_what_is_asked_is_one_event(life):
    for known, seen, _, after, kinds, events in steps(life):
        old, new = known.car, seen.car if isinstance(seen, ForSale) else Car()
        changed = (old.price, old.price_basis, old.poa) != (
            after.car.price,
            after.car.price_basis,
            after.car.poa,
        )
        only_a_basis_is_new = old.price_basis is None and (old.price, old.poa) == (
            after.car.price,
            after.car.poa,
        )
        assert sum(kind in REPRICINGS for kind in kinds) == (changed and not only_a_basis_is_new)
        assert all((each.price, each.poa) == (after.car.price, after.car.poa) for each in events)
        assert after.car.price == (new.price if new.price or new.poa else old.price)
        assert after.car.odometer_km == (new.odometer_km or old.odometer_km)


@given(lives)
def test_seeing_the_same_thing_twice_adds_nothing(life):
    for _, seen, now, after, _, _ in steps(life):
        assert advance(after, seen, now) == (after, [])

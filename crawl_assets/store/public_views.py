"""The views that other programs read. Their columns are named here one by one, and are only ever added to.

They are made again after each migration and restore, so a change here needs a migration, even an empty one.
"""

from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy import Connection, text

SCHEMA = "yardwatch_views"  # on Postgres

_TIMES = {"first_seen", "last_seen", "last_read_at", "since", "at", "began_at", "ended_at", "checked_at"}
_TIMES |= {"last_alive_at", "last_attempt_at"}

_CAR = """l.year, l.make, l.model, l.variant, l.category, l.condition, l.price, l.currency, l.price_basis,
l.price_excl_charges, l.poa, l.odometer_km, l.vin, l.stock_number, l.body, l.transmission, l.fuel,
l.drivetrain, l.engine, l.colour, l.location, l.image_url, l.reserved, l.written_off, l.opening_stock,
l.doubt, l.first_seen, l.last_seen, l.last_read_at"""
_LISTING = f"l.id listing_id, l.vehicle_id, s.key source, s.name source_name, l.url, {_CAR}"
_LISTINGS = "listings l JOIN sources s ON s.id = l.source_id WHERE l.merged_into IS NULL"
_EVENTS = "events e JOIN listings l ON l.id = e.listing_id"
_SURVIVOR = "coalesce(l.merged_into,l.id)"

# The steps of listings/price_history.py, which a test holds this to.
_SPELLS = f"""
WITH stamped AS (
    SELECT {_SURVIVOR} listing_id, e.id, e.kind, e.at, e.price, e.price_basis, e.currency, e.poa,
        min(CASE WHEN e.pass_id IS NOT NULL THEN e.at END)
            OVER (PARTITION BY {_SURVIVOR} ORDER BY e.id DESC) latest
    FROM {_EVENTS}
), timed AS (
    SELECT *, CASE WHEN latest < at THEN latest ELSE at END since FROM stamped
), numbered AS (
    SELECT *, row_number() OVER (PARTITION BY listing_id ORDER BY since, id) place FROM timed
), stated AS (
    -- The status that the latest event set: 0 is live, 1 delisted and 2 lapsed.
    SELECT *, coalesce(max(3 * place + CASE kind WHEN 'listed' THEN 0 WHEN 'relisted' THEN 0
            WHEN 'delisted' THEN 1 WHEN 'lapsed' THEN 2 END) OVER so_far % 3, 0) status,
        lead(place) OVER so_far IS NULL is_last
    FROM numbered WINDOW so_far AS (PARTITION BY listing_id ORDER BY place)
), asks AS (
    -- The listing's own row has the last word.
    SELECT a.listing_id, 2 * a.place + own.n place, a.status,
        CASE WHEN own.n = 1 AND a.status = 0 AND l.last_read_at > a.since
            THEN l.last_read_at ELSE a.since END since,
        CASE own.n WHEN 1 THEN l.price ELSE a.price END price,
        CASE own.n WHEN 1 THEN l.price_basis ELSE a.price_basis END price_basis,
        CASE own.n WHEN 1 THEN l.currency ELSE a.currency END currency,
        CASE own.n WHEN 1 THEN l.poa ELSE a.poa END poa
    FROM stated a JOIN listings l ON l.id = a.listing_id
        JOIN (SELECT 0 n UNION ALL SELECT 1) own ON own.n = 0 OR a.is_last
), followed AS (
    SELECT *, lead(since) OVER (PARTITION BY listing_id ORDER BY place) next_since FROM asks
), compared AS (
    SELECT *, CASE WHEN lag(status) OVER so_far = status AND lag(poa) OVER so_far = poa
            AND coalesce(lag(price) OVER so_far, -1) = coalesce(price, -1)
            AND coalesce(lag(price_basis) OVER so_far, price_basis, '') = coalesce(price_basis, '')
            AND coalesce(lag(currency) OVER so_far, currency, '') = coalesce(currency, '')
        THEN 0 ELSE 1 END is_new
    FROM followed WHERE next_since IS NULL OR next_since > since
    WINDOW so_far AS (PARTITION BY listing_id ORDER BY place)
), counted AS (
    SELECT *, sum(is_new) OVER (PARTITION BY listing_id ORDER BY place) spell FROM compared
)
SELECT listing_id, spell, status, price, poa, max(price_basis) price_basis, max(currency) currency,
    min(since) began_at, lead(min(since)) OVER in_turn ended_at, lead(status) OVER in_turn next_status
FROM counted GROUP BY listing_id, spell, status, price, poa
WINDOW in_turn AS (PARTITION BY listing_id ORDER BY spell)
"""
_ENDED_AS = "CASE p.next_status WHEN 0 THEN 'repriced' WHEN 1 THEN 'delisted' WHEN 2 THEN 'lapsed' END"

# Each is its columns, divided by a comma and a space, and the rest of its query. Every one has a join, which
# makes it read-only on Postgres too.
VIEWS = {
    "cars_on_sale": (_LISTING, f"{_LISTINGS} AND l.status = 'live' AND s.enabled"),
    "listing_history": (f"{_LISTING}, l.status, l.ended_at", _LISTINGS),
    "listing_events": (
        f"""e.id event_id, {_SURVIVOR} listing_id, s.key source, e.url, e.kind, e.at, e.evidence, e.price,
        e.previous_price, e.price_basis, e.currency, e.poa, e.previous_url, e.last_alive_at, e.imported""",
        f"{_EVENTS} JOIN sources s ON s.id = e.source_id",
    ),
    "prices": (
        f"""l.id||'-'||p.spell price_id, l.id listing_id, l.vehicle_id, s.key source, l.url, l.year, l.make,
        l.model, l.variant, l.odometer_km, p.price, p.price_basis, p.currency, p.poa, p.began_at, p.ended_at,
        {_ENDED_AS} ended_as""",
        f"({_SPELLS}) p JOIN listings l ON l.id = p.listing_id JOIN sources s ON s.id = l.source_id "
        "WHERE p.status = 0",
    ),
    # A source's URL and its notes may hold a token.
    "source_health": (
        """s.key source, s.name source_name, s.kind, s.enabled, s.suburb, s.state, s.postcode, h.health,
        h.reason, h.since, h.last_outcome, h.last_attempt_at, h.live_listings, h.stated_cars, h.cars_in_doubt,
        h.price_share, h.odometer_share, h.vin_share, h.checked_at""",
        "sources s LEFT JOIN health_records h ON h.source_id = s.id WHERE s.removed_at IS NULL",
    ),
}
_STAND_INS = text(
    """SELECT format('CREATE OR REPLACE VIEW %s AS SELECT %s WHERE false', c.oid::regclass,
        string_agg(format('NULL::%s AS %I', format_type(atttypid, atttypmod), attname), ', ' ORDER BY attnum))
    FROM pg_class c JOIN pg_attribute ON attrelid = c.oid AND attnum > 0
    WHERE relnamespace = to_regnamespace(:schema) AND relname = ANY(:names) GROUP BY c.oid"""
)


@contextmanager
def remaking_views(connection: Connection) -> Iterator[None]:
    """Within the block no view reads a table, so tables can be altered and dropped.

    Postgres keeps an empty stand-in for each meanwhile, and with it the grants and the views built on it.
    """
    is_sqlite = connection.dialect.name == "sqlite"
    if is_sqlite:
        setting_aside = [f"DROP VIEW IF EXISTS {name}" for name in VIEWS]
    else:
        setting_aside = list(connection.scalars(_STAND_INS, {"schema": SCHEMA, "names": list(VIEWS)}))
    for statement in setting_aside:
        connection.exec_driver_sql(statement)
    yield
    for name, (columns, rest) in VIEWS.items():
        view = f"VIEW {name}" if is_sqlite else f"OR REPLACE VIEW {SCHEMA}.{name}"
        selected = (_selected(each, is_sqlite) for each in " ".join(columns.split()).split(", "))
        connection.execute(text(f"CREATE {view} AS SELECT {', '.join(selected)} FROM {rest}"))


def _selected(column: str, is_sqlite: bool) -> str:
    """Times are stored in UTC, and say so here."""
    value, _, name = column.rpartition(" ") if " " in column else (column, "", column.partition(".")[2])
    if name in _TIMES:
        value += " || '+00:00'" if is_sqlite else " AT TIME ZONE 'UTC'"
    return f'{value} AS "{name}"'

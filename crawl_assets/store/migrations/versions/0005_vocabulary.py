"""A listing's category, and its family as its model. Watches follow, and have no news of it.

The rules are a copy of the vocabulary's as they stood, since those may change and a migration may not.
"""

import re
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"

_Naming = tuple[str, str, str | None]

_BMW_BADGE = re.compile(r"M?([1-8])\d\d(?:[a-z]{1,3})?(?!\w)", re.I)
_BMW_FAMILY = re.compile(r"([1-8])(?:[ -]?Series|er)?(?![\w.])|([XZM][1-8])(?!\w)", re.I)
_MERCEDES = re.compile(
    r"(AMG )?(CL[ACEKS]?|GL[ABCEKS]?|SL[CK]?|EQ[ABCESV]|ML|[ABCEGMRSVX])(?:[ -]?(?:Class|Klasse))?"
    r"(?: ?(?:\2 ?)?(\d{3}[a-z]{0,3}|3[256]|4[35]|5[35]|6[35]))?(?![\w.])",
    re.I,
)
_LEXUS = re.compile(
    r"(CT|ES|G[SX]|HS|IS|L[CMSX]|NX|R[CXZ]|SC|UX)(?: ?(?:\1 ?)?(\d{3}[a-z]{0,2}))?(?!\w)", re.I
)
_HAVAL = re.compile(r"(?:Haval )?(Jolion|H6 ?GT|H[1-9])(?!\w)", re.I)
_MAKES = ("BMW", "Mercedes-Benz", "Lexus", "GWM", "Haval")
_HAVALS = [f"Haval {model}" for model in ("Jolion", "H2", "H6", "H6GT", "H7", "H8", "H9")]

# The commonest that are not cars, by make and model. The others follow when they are next read.
_CATEGORIES = {
    "motorcycle": r"(?:aprilia|cfmoto|ducati|harley|husqvarna|kawasaki|ktm(?! x-?bow)|vespa|yamaha)\b|"
    r"honda (?:cb[frx]?|crf) ?\d|suzuki gsx",
    "truck": r"(?:daf|freightliner|fuso|hino|kenworth|mack|scania)\b|"
    r"isuzu (?:n[hklmnpq][rs]|f[rstvxy][a-z])\b|mitsubishi (?:fuso|canter)",
    "caravan": r"(?:adria|avan|avida|coromal|jayco|winnebago)\b",
    "boat": r"(?:bayliner|quintrex|sea-doo|stabicraft|stacer)\b",
}
_NOT_A_CAR = re.compile("|".join(f"(?P<{kind}>{names})" for kind, names in _CATEGORIES.items()))

_listings = sa.table(
    "listings",
    *map(sa.column, ("id", "make", "model", "variant", "category", "status", "merged_into", "first_seen")),
    *map(sa.column, ("vehicle_id", "price", "currency", "price_basis")),
)
_watches = sa.table("watches", sa.column("id"), sa.column("filters", sa.JSON), sa.column("added_at"))
_watch_cars = sa.table(
    "watch_cars",
    *map(sa.column, ("watch_id", "listing_id", "vehicle_id", "name", "price", "priced_in", "price_basis")),
)
_LAST_REFRESH = sa.select(sa.func.max(sa.table("publications", sa.column("at")).c.at)).scalar_subquery()


def upgrade() -> None:
    op.add_column("listings", sa.Column("category", sa.Text(), nullable=False, server_default="car"))
    rename_cars(op.get_bind())


def rename_cars(connection: sa.Connection) -> None:
    names = [
        tuple(row) for row in connection.execute(sa.select(_listings.c.make, _listings.c.model).distinct())
    ]
    _categorise(connection)
    cars = connection.execute(
        sa.select(_listings, (_listings.c.first_seen <= _LAST_REFRESH).label("was_published")).where(
            _listings.c.make.in_(_MAKES), _listings.c.category == "car"
        )
    ).all()
    _rename(connection, cars)
    published = [car for car in cars if car.status == "live" and car.was_published and not car.merged_into]
    watches = sa.select(_watches.c.id, _watches.c.filters, _watches.c.added_at <= _LAST_REFRESH)
    for watch, before, was_refreshed in connection.execute(watches).all():
        after = _followed(before, names)
        connection.execute(_watches.update().where(_watches.c.id == watch).values(filters=after))
        if was_refreshed:
            _remember_newcomers(connection, watch, before, after, published)


def _categorise(connection: sa.Connection) -> None:
    cars = connection.execute(sa.select(_listings.c.id, _listings.c.make, _listings.c.model))
    found = ((car.id, _NOT_A_CAR.match(f"{car.make} {car.model}".lower())) for car in cars)
    _update(connection, [{"listing": listing, "category": kind.lastgroup} for listing, kind in found if kind])
    others = sa.select(_listings.c.id).where(_listings.c.category != "car")
    connection.execute(_watch_cars.delete().where(_watch_cars.c.listing_id.in_(others)))


def _rename(connection: sa.Connection, cars: Any) -> None:
    changes = []
    for car in cars:
        make, model, variant = naming = _family(car.make, car.model, car.variant)
        if naming != (car.make, car.model, car.variant):
            changes.append({"listing": car.id, "make": make, "model": model, "variant": variant})
    _update(connection, changes)


def _update(connection: sa.Connection, changes: list[dict[str, Any]]) -> None:
    if changes:
        connection.execute(_listings.update().where(_listings.c.id == sa.bindparam("listing")), changes)


def _followed(filters: dict[str, Any], names: list[Any]) -> dict[str, Any]:
    """The filters that find the same cars under their new names."""
    make, model, badge = (filters.get(name) for name in ("make", "model", "badge"))
    if make == "Haval":
        filters = filters | {"make": "GWM"}
        if not model:
            stored = (_family(make, each, None)[1] for its_make, each in names if its_make == make and each)
            return filters | {"model": sorted({*_HAVALS, *stored})}
    if not model:
        return filters
    makes = [make] if make else [its_make for its_make, each in names if _key(each) == _key(model)]
    namings = {_family(each, model, badge)[1:] for each in makes or _makes_of_badge(model)}
    models, badges = sorted({each for each, _ in namings}), {each for _, each in namings}
    if len(badges) != 1:  # a "323" of no make, which may be a Mazda or a BMW
        return filters
    renamed = filters | {"model": models if models[1:] else models[0], "badge": badges.pop()}
    return {name: wanted for name, wanted in renamed.items() if wanted is not None}


def _makes_of_badge(model: str) -> list[str]:
    """For a watch with no make, on a model that no car has had yet."""
    if model.isdigit() or re.fullmatch(r"[VX]2[04]0|H[1-3]", model) or not re.search(r"\d|Jolion", model):
        return []
    return [make for make in _MAKES if _family(make, model, None)[1] != model][:1]


def _remember_newcomers(connection: sa.Connection, watch: str, before: Any, after: Any, cars: Any) -> None:
    """A watch on "3 Series" now takes in each 320i. A row with no name marks it as no news."""
    known = set(
        connection.scalars(sa.select(_watch_cars.c.listing_id).where(_watch_cars.c.watch_id == watch))
    )
    newcomers = [
        {"watch_id": watch, "listing_id": car.id, "vehicle_id": car.vehicle_id, "name": ""}
        | {"price": car.price, "priced_in": car.currency or "", "price_basis": car.price_basis}
        for car in cars
        if car.id not in known
        and not _passes(before, car.make, car.model, car.variant)
        and _passes(after, *_family(car.make, car.model, car.variant))
    ]
    if newcomers:
        connection.execute(_watch_cars.insert(), newcomers)


def _passes(filters: dict[str, Any], make: str, model: str | None, variant: str | None) -> bool:
    for name, value in (("make", make), ("model", model)):
        wanted = filters.get(name, value)
        if _key(value) not in map(_key, wanted if isinstance(wanted, list) else [wanted]):
            return False
    return _words(filters.get("badge")) <= _words(variant)


def _key(name: str | None) -> str:
    return re.sub(r"[\W_]+", "", name or "").lower()


def _words(badge: str | None) -> set[str]:
    return set(map(_key, re.split(r"[\s/(),]+", badge or ""))) - {""}


def _family(make: str, model: str, variant: str | None) -> _Naming:
    make = "GWM" if make == "Haval" else make
    rule = {"BMW": _bmw, "Mercedes-Benz": _mercedes, "Lexus": _lexus, "GWM": _gwm}.get(make)
    if rule and model and (found := rule(f"{model} {variant or ''}".strip())):
        return make, found[0], found[1].strip() or None
    return make, model, variant


def _bmw(name: str) -> tuple[str, str] | None:
    if badge := _BMW_BADGE.match(name):
        return f"{badge[1]} Series", name
    if found := _BMW_FAMILY.match(name):
        return f"{found[1]} Series" if found[1] else found[2].upper(), name[found.end() :]
    return None


def _mercedes(name: str) -> tuple[str, str] | None:
    if not (found := _MERCEDES.match(name)):
        return None
    letters = found[2].upper()
    model = {"ML": "M-Class", "GL": "GL-Class"}.get(letters, letters if letters[1:] else f"{letters}-Class")
    badge = f"{'ML' if letters == 'M' else letters}{found[3].lower()}" if found[3] else ""
    return model, f"{'AMG ' if found[1] else ''}{badge}".strip() + name[found.end() :]


def _lexus(name: str) -> tuple[str, str] | None:
    if not (found := _LEXUS.match(name)):
        return None
    model = found[1].upper()
    return model, (f"{model}{found[2].lower()}" if found[2] else "") + name[found.end() :]


def _gwm(name: str) -> tuple[str, str] | None:
    if found := _HAVAL.match(name):
        model = found[1].replace(" ", "").upper().replace("JOLION", "Jolion")
        return f"Haval {model}", name[found.end() :]
    return ("Cannon", name[3:]) if name.partition(" ")[0] == "Ute" else None

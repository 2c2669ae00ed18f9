"""A car's suburb and state, from its own location or else from its yard's."""

import re

STATES = {
    "WA": "Western Australia",
    "NSW": "New South Wales",
    "VIC": "Victoria",
    "QLD": "Queensland",
    "SA": "South Australia",
    "TAS": "Tasmania",
    "NT": "Northern Territory",
    "ACT": "Australian Capital Territory",
}
_CODES = {name.lower(): code for code, state in STATES.items() for name in (code, state)}
# Only at the end of an address, since Victoria Park is in WA.
_STATE = re.compile(rf"\b({'|'.join(_CODES)})\b[\s,\d]*(?:au|australia)?[\s,\d]*$", re.IGNORECASE | re.ASCII)
_POSTCODE = re.compile(r"\b(\d{4})$", re.ASCII)
_LAST_NUMBER = re.compile(r"\b(\d{4}|[89]\d\d)[\s,]*(?:au|australia)?$", re.IGNORECASE | re.ASCII)
_FIRST_POSTCODES = (
    *((800, "NT"), (1000, "NSW"), (2600, "ACT"), (2619, "NSW"), (2900, "ACT"), (2921, "NSW")),
    *((3000, "VIC"), (4000, "QLD"), (5000, "SA"), (6000, "WA"), (7000, "TAS"), (8000, "VIC"), (9000, "QLD")),
)
_STREET = re.compile(r"^.*\d.*\b(?:st|street|rd|road|hwy|highway|ave|avenue|dr|drive|way|pde)\b\.? *", re.I)


def state_of(location: str | None, yard_state: str | None = None, postcode: str | None = None) -> str | None:
    for place in (location, yard_state):
        if found := _STATE.search(place or ""):
            return _CODES[found[1].lower()]
    if yard_state or not (found := _POSTCODE.search((postcode or "").zfill(4))):
        return yard_state
    return next((state for first, state in reversed(_FIRST_POSTCODES) if int(found[1]) >= first), None)


def postcode_of(location: str | None) -> str | None:
    """One that ends an address. A spreadsheet may have dropped its leading zero."""
    found = _LAST_NUMBER.search(location or "")
    return found[1].zfill(4) if found else None


def suburb_of(location: str | None, yard_suburb: str | None = None) -> str | None:
    """The last part of an address before its state, in one spelling."""
    address = _POSTCODE.sub("", _STATE.sub("", location or "")).strip(" ,")
    name = _STREET.sub("", address.rpartition(",")[2]).strip() or yard_suburb
    return name.title() if name else None

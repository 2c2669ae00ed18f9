"""The values of a status field, and of a yes-or-no field."""

import re

# A page's notices use these three as well.
KINDS_OF_WRITE_OFF = "repairable|statutory|economic|inspected|repaired"
TAKEN_DOWN = "removed|withdrawn|expired|ended|deleted|deactivated|archived|inactive|delisted|unpublished"
RESERVED = (
    r"reserved|reserviert|on ?hold|under ?(?:offer|contract|deposit)|deposit ?(?:taken|paid|received)|"
    r"(?:sale|deal|purchase) ?(?:pending|in progress|agreed)|pending(?: ?sale)?"
)
_SOLD = r"sold(?: ?out)?|out ?of ?stock|oos|discontinued|removed|expired|ended|no ?longer ?available"
_HELD = f"{RESERVED}|hold|deposit|booked"
_AVAILABLE = r"in ?stock|available|live|active|for ?sale|in ?store ?only|limited ?availability"
# These take a car out of a stock file, but in a page's data they are too loose to be evidence of a sale.
_WITHDRAWN = rf"{TAKEN_DOWN}|lapsed|unavailable|not ?available|not ?for ?sale|^delivered$"
_STATUS = re.compile(f"(?P<sold>{_SOLD})|(?P<reserved>{_HELD})|(?P<available>{_AVAILABLE})")
_SAYS_GONE = re.compile(rf"(?<!not )(?<!rego )\b(?:{_SOLD}|{_WITHDRAWN})\b")
_SAYS_RESERVED = re.compile(rf"(?<!not )\b(?:{_HELD})\b")
_YES_OR_NO = {
    **dict.fromkeys(("true", "t", "yes", "y", "1", "✓", "✔"), True),
    **dict.fromkeys(("false", "f", "no", "n", "0"), False),
}


def status_named(raw: object) -> str | None:
    """Sold, reserved or available, for a value that says that and no more, such as "schema:SoldOut"."""
    found = _STATUS.fullmatch(_words(re.split(r"/|schema:", str(raw))[-1]))
    return found.lastgroup if found else None


def says_gone(status: str) -> bool:
    return bool(_SAYS_GONE.search(_words(status)))


def says_reserved(status: str) -> bool:
    return bool(_SAYS_RESERVED.search(_words(status)))


def yes_or_no(raw: object) -> bool | None:
    return _YES_OR_NO.get(str(raw).lower())


def _words(status: str) -> str:
    return re.sub(r"[^a-z]+", " ", status.lower()).strip()

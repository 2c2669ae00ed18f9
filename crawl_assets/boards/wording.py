"""Cars, money and counts in words, for the front page and for messages."""

from datetime import date

from crawl_assets.boards.catalogue import Row

SYMBOLS = {"GBP": "£", "EUR": "€"} | dict.fromkeys(("AUD", "NZD", "USD", "CAD", ""), "$")
BASES = {"drive_away": "drive away", "excl_charges": "excl. charges"}
_WAYS_TO_GO = {
    "stock file": "It left the yard's stock list",
    "a different car": "Another car took its page",
    "redirect": "Its page was taken down",  # before "sold", which an address may hold
    "sold": "The yard marked it sold",
}


def symbol(currency: str | None, usual: str) -> str:
    """Only the market's `usual` currency goes by its symbol."""
    return SYMBOLS.get(usual, "") if (currency or usual) == usual else ""


def money(amount: float, currency: str | None, usual: str) -> str:
    return f"{symbol(currency, usual) or (currency or usual) + ' '}{amount:,.0f}"


def asking_price(car: Row, usual: str) -> str:
    if car["price"] is None:
        return "POA" if car["poa"] else "No price"
    return money(car["price"], car["currency"], usual)


def car_name(car: Row) -> str:
    return joined(" ", car["year"], car["make"], car["model"], car["variant"]) or "Unnamed car"


def distance(car: Row) -> str | None:
    return None if car["odometer_km"] is None else f"{car['odometer_km']:,} km"


def day(when: date) -> str:
    return f"{when.day} {when:%b %Y}"


def joined(separator: str, *parts: object) -> str:
    return separator.join(str(part) for part in parts if part)


def how_gone(evidence: str | None) -> str | None:
    """A delisting's evidence, as a buyer would put it."""
    said = (evidence or "").lower()
    for sign, words in _WAYS_TO_GO.items():
        if sign in said:
            return words
    return evidence and "Its page was taken down"

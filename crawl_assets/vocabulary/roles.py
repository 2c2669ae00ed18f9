"""What the words beside an amount say that it is."""

import re
from enum import Enum, auto
from functools import lru_cache

from crawl_assets.vocabulary.countries import CODES
from crawl_assets.vocabulary.numbers import BOUNDS


class Role(Enum):
    BARE = auto()  # no words around it
    VAGUE = auto()  # words that we do not know
    PRICE = auto()
    MINOR = auto()  # small, and priced in words that may name an extra: "Canopy now $3,490"
    SALE = auto()  # the price that replaces another: "Now", "Our price"
    LIST = auto()  # "Retail price": the asking price only where there is no other
    RECOMMENDED = auto()  # the maker's price: the asking price only where the page's data agrees
    DRIVE_AWAY = auto()
    EXCL_CHARGES = auto()
    OTHER = auto()  # a repayment, a deposit, a saving, a former price


LARGEST_EXTRA = 5000  # or repayment, as most are
BASES = (Role.DRIVE_AWAY, Role.EXCL_CHARGES)


_DRIVE_AWAY = (
    r"drive.?away|d/a\b|dap\b|no more to pay|on.the.road price|inc\w*\.? (?:all )?(?:on.?road|orc|gov)"
)
_EXCL_CHARGES = (
    r"e\.?g\.?c\b|(?:ex|excl|exc|excludes?|excluding|exclusive of|plus|before|\+)\.? ?"
    r"(?:all |est\w*\.? )?(?:gov|on.?road|orc|stamp|statutory|charges)"
)
_PERIODIC = (
    r"(?:per|an? |each|every|/|p/?) ?(?:week|wk|month|mth|mo|fortnight|fn|day|year|yr|annum|litre)\b|"
    r"p[./]?[wma]\b|/ ?[wm]\b|pcm\b|(?:bi.?)?weekly|monthly|fortnightly|mtl\b|/ ?(?:mån|mois|monat)"
)
PERIOD = re.compile(rf"(?<![a-z])(?:{_PERIODIC})")
_OTHER_BEFORE = re.compile(
    rf"\b(?:{_PERIODIC}|was\b|sav(?:e[sd]?|ings?)\b|rebate|deposit|down\b|repay|payment|financ|loan|leas|"
    r"fees?\b|bonus|cash.?back|trade(?:s|d|in)?\b|previous|original|old price|before\b(?! (?:on|gov))|"
    r"reduced (?:by|from)|drop(?:ped)?(?! to| ?side)\b|from\b|start|under\b|over\b|up to|below|above|average|"
    r"estimat|median|est\b(?!\.? gov)|valu|worth|when new|new price|price new|as tested|bid\b|"
    r"total (?:amount|cost|payable|charge)|stamp duty|rego\b|registration|transfer|delivery|shipping|insur|"
    r"warranty|credit|incentive|allowance|reserve|secure|hold\b|market|book\b|kbb|guide|typical|invoice|"
    r"balloon|residual|subscri|rent|similar|elsewhere|red ?book|wholesale|export|normally|usually|capped|"
    rf"service plan|report|bond\b|min(?:imum)?\b|{BOUNDS}|net(?:to)?\b|ab\b|statt|uvp|sold\b|conditional|"
    r"up.?front|cheapest|hammer price|discount(?!ed(?: to| price|$)| price)|"
    r"^(?:extras|accessories|options(?: fitted)?|cost new|luxury car tax|"
    r"(?:total )?interest(?: payable| paid| charges)?)$)"
)
_OTHER_AFTER = re.compile(
    rf"{_PERIODIC}|(?:fully |refundable |holding )*deposit(?! taken| paid| received)|"
    r"off\b(?!.?road)|down\b(?! from)|up.?front|x ?\d\d (?:month|week|pay)|"
    r"cash.?back|(?:factory )?bonus|bid\b|min(?:imum)? trade|"
    r"trade.?in(?!s| welcome)|(?:below|above|under|less than)\b(?! ?\d| offer| contract| warranty)|"
    r"(?:&|and|or) (?:above|over|up|more|under|less|below)\W*$|"
    r"(?:cash )?(?:giveaway|prize)|(?:shipping|delivery|fitted|installed)\W*$|"
    r"spent|restoration|due (?:at|on|today)|of (?:\w+ )?(?:extras|accessories|options)|"
    r"savings?\b|discount|rebate|price (?:drop|cut|reduction)|"
    r"(?:doc\w* |admin |dealer )?fee\b|worth|in (?:extras|savings|accessories)|netto|gift|fuel card|"
    r"(?:rrp )?when new|reduction|"
    r"(?:price |only )?(?:with|after|when you|if you) (?:\w+ )?(?:trade|financ)\w*+"
    r"(?!(?:.ins?)? (?:available|welcome|option))"
)
_PRAISE = re.compile(r"\b(?:great|best|good|top|excellent|outstanding|exceptional|amazing|unbeatable) value")
# These may name a saving or a charge. Beside a figure that is too large for one, they only advertise the car.
BADGE = re.compile(
    r"\W*(?:(?:[\w-]+ ){1,2}(?:available|welcome|included)|(?:free|no|bonus|incl\w*\.?)(?: \w+){1,2}|"
    r"(?:[\w.-]+ ){1,3}(?:warranty|rego|mot)|(?:weekly|monthly) special|top of the range|discounted|"
    r"(?:\w+ )?price (?:drop(?:ped)?|cut|reduction)|(?:below|under) market(?: \w+)?|"
    r"(?:get|value|save|finance|reserve) (?:this \w+|my \w+|online|finance))\W*"
)
MAKERS_PRICE = re.compile(r"\b(?:m?rrp|[mt]srp|sticker|suggested|recommended)")
_LIST = re.compile(r"\b(?:retail|list price|regular|total price|total$)")
_QUALIFIER = re.compile(r"(?<=price) ?(?:\(|incl|after|with\b|before fees|plus fees).*")
_CONDITIONAL = re.compile(r"new|per |trade|(?:with|after) (?:\w+ )?financ")
_UNCONDITIONAL = re.compile(r"\b(?:otherwise|(?:without|no) (?:a )?(?:financ\w+|trade(?:.in)?))$")
_SALE = re.compile(
    r"\b(?:now\b|(?:sale|our|internet|special|selling|final|your|online|today.?s|web|e).?price|reduced to|"
    r"discount(?:ed)? (?:to|price)|(?:manager|dealer|internet|online|web)\W?s? special$|special offer$)"
)
_PRICE = re.compile(
    r"\b(?:price[ds]?|asking|only|just|or pay$|(?:yours|own it) for|cash|preis|pris|prix|prijs|"
    r"precio|prezzo|brutto|ono|neg\w*|(?:offered|listed) (?:at|for)$|for sale$)\b"
)
_DRIVE_AWAY_WORDS = re.compile(rf"\b(?:{_DRIVE_AWAY})")
_EXCL_CHARGES_WORDS = re.compile(rf"(?<![a-z])(?:{_EXCL_CHARGES})")
BASIS_PHRASE = re.compile(
    rf"(?<![a-z])(?:{_DRIVE_AWAY}|{_EXCL_CHARGES})[a-z]*\.?(?: (?:charges?|costs?|duty|price))*"
)
_BASIS_AFTER = re.compile(rf"(?:price )?(?:({_DRIVE_AWAY})|{_EXCL_CHARGES})[^$£€|,•]{{0,24}}")
_BEFORE_TAX = re.compile(r"(?:ex|excl|excluding|plus|\+)\.? ?gst\b")
_CLAUSE_END = re.compile(r"[|•·!;]| [-–—/] |(?<=[a-z]{4})(?<!excl|incl|govt)\. ")
MARKS = " *^#†~()[],.:¹²³"
_ADDS_ON = re.compile(r"^ ?(?:\+|plus\b)| of (?:about |approx\w*\.? )?$")
_LONG_WORD = re.compile(r"\b(?!reduced (?:to|price))[a-z]{3,}")
_WORDS_OF_A_PRICE = frozenset(
    _LONG_WORD.findall(
        f"""price priced asking only just now our your yours own for the sale sell selling internet online web
        dealer manager special final today cash offered listed advertised vehicle car full fixed firm low new
        current buy bargain clearance hot discounted unregistered purchase best inc incl including gst vat ono
        neg negotiable preis pris prix prijs precio prezzo brutto {CODES.lower()}"""
    )
)
_FOLLOWS_A_PRICE = re.compile(
    r" ?(?:[^a-z ]|$|(?:ovno|with|as|or|and|no|inc\w*|plus|(?:cash )?only|cash$|"
    r"(?:un)?reg\w*|takes|for (?:it|(?:a )?quick))\b)"
)
_LEAD_TO_A_PRICE = ("yours for", "priced at", "asking", "price")


def basis_in(words: str) -> Role | None:
    """The basis that lower-case words name."""
    if _EXCL_CHARGES_WORDS.search(words):
        return Role.EXCL_CHARGES
    return Role.DRIVE_AWAY if _DRIVE_AWAY_WORDS.search(words) else None


@lru_cache(maxsize=4096)
def role_before(words: str) -> Role:
    """What a label, or the words leading up to an amount, make of it."""
    words = _PRAISE.sub("", _last_clause(words)).strip(MARKS)
    if not any(letter.isalpha() for letter in words):
        return Role.BARE
    if words.endswith(("pay now", "reserve now", "deposit now", "secure now")):
        return Role.OTHER
    if words.endswith(("now", "now only", "reduced to")):
        return Role.SALE
    if _UNCONDITIONAL.search(words):
        return Role.PRICE
    unqualified = words if _CONDITIONAL.search(words) else _QUALIFIER.sub("", words)
    if _OTHER_BEFORE.search(_EXCL_CHARGES_WORDS.sub("", unqualified)):
        return Role.OTHER
    if (basis := basis_in(words)) and "rrp" not in words:
        return basis
    if MAKERS_PRICE.search(words):
        return Role.RECOMMENDED
    if _LIST.search(words):
        return Role.LIST
    if _SALE.search(words):
        return Role.SALE
    says_price = _PRICE.search(words) if len(words) < 30 else words.endswith(_LEAD_TO_A_PRICE)
    return Role.PRICE if says_price else Role.VAGUE


@lru_cache(maxsize=4096)
def role_after(words: str) -> tuple[Role | None, str]:
    """What the words following an amount make of it, and those that are left."""
    words = words[:80].lower().lstrip(MARKS + "-–")
    if found := _OTHER_AFTER.match(words):
        return Role.OTHER, words[found.end() :]
    if found := _BEFORE_TAX.match(words):
        return Role.LIST, words[found.end() :]
    if found := _BASIS_AFTER.match(words):
        role = Role.DRIVE_AWAY if found[1] else Role.EXCL_CHARGES
        return role, words[found.end(1) :] if found[1] else words[found.end() :]
    return None, words


def role_of_small(role: Role, before: str, after: str = "") -> Role:
    """An extra has a price too, so a small amount is plainly the car's only in words that we know."""
    lead = _last_clause(before).rpartition(", ")[2]
    if _ADDS_ON.search(lead) and role in (Role.BARE, Role.EXCL_CHARGES):  # "+ On-road costs $495"
        return Role.OTHER
    is_plain = _WORDS_OF_A_PRICE.issuperset(_LONG_WORD.findall(lead)) and _FOLLOWS_A_PRICE.match(after)
    return role if is_plain or role not in (Role.BARE, Role.PRICE, Role.SALE) else Role.MINOR


def _last_clause(words: str) -> str:
    return _CLAUSE_END.split(words[-60:].lower())[-1]

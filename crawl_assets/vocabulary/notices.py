"""Words that say what has become of a car, or that other cars follow."""

import re
from collections.abc import Iterable, Iterator
from enum import Enum, auto

from crawl_assets.vocabulary.availability import KINDS_OF_WRITE_OFF, RESERVED, TAKEN_DOWN
from crawl_assets.vocabulary.makes import MAKES
from crawl_assets.vocabulary.roles import BASIS_PHRASE


class Notice(Enum):
    SOLD_MARK = auto()  # a bare "Sold": of whichever car it stands beside
    GONE = auto()  # a sentence about this page's car
    MAYBE_GONE = auto()  # "may have been sold", which disclaimers on live pages say too
    FRAGMENT = auto()  # "Ended" or "Sold for": a notice only by its place or with the words beside it
    OFFER_ENDED = auto()  # "Sale ended", which may be said of a promotion
    SOLD_IN_DATA = auto()  # which is often stale
    RESERVED = auto()
    AVAILABLE = auto()
    POA = auto()
    WRITTEN_OFF = auto()
    OTHER_CARS = auto()


OF_A_SALE = (Notice.SOLD_MARK, Notice.GONE, Notice.MAYBE_GONE, Notice.FRAGMENT, Notice.OFFER_ENDED)

# A notice is a subject ("this car"), a verb ("has now been") and a fate ("sold") that ends its clause.
_ADVERT = r"(?:listing|ad|advert|advertisement|posting|classified(?: ad| listing)?|auction|lot)"
_VEHICLE = r"(?:vehicle|car|ute|truck|van|suv)"
_CAR = rf"(?:{_VEHICLE}|item|one|unit|stock item|product|{_ADVERT})"
_CARS = (
    r"(?:vehicles|cars|stock|listings|inventory|models|ads|adverts|lots|utes|suvs|trucks|arrivals|products)"
)
_NAME = rf"(?:(?:19|20)\d\d|{'|'.join(sorted(MAKES)).lower()}) "
_REST_OF_NAME = r"(?:(?![a-z]{3}\. | (?:is|has|as|but|comes|because) )[^!?]){1,120}?"
_SOUGHT = (
    r"(?: (?:that |which )?you(?:'re|'ve| are| were| have)? "
    r"(?:requested|selected|wanted|view(?:ed|ing)|clicked on|followed|"
    r"(?:looking|searching|searched) for|(?:trying|tried) to \w+|after|interested in)|"
    r" requested| with (?:\w+ ){1,2}#?\w*\d\w*| details)"
)
_THIS_CAR = (
    rf"(?:(?:this|that|the)(?: requested| particular| selected| used| vehicle| car)? {_CAR}{_SOUGHT}|"
    rf"(?:this|that|your(?= requested| selected)|"
    rf"the(?= requested| selected| vehicle| car| {_ADVERT})(?! lot| \w+ was))"
    rf"(?: requested| particular| selected| used| vehicle| car)? {_CAR}|"
    rf"this (?:(?!loan|courtesy|hire)[\w-]+ ){{1,2}}{_VEHICLE}{_SOUGHT}?|"
    rf"this {_NAME}{_REST_OF_NAME}|"
    rf"^(?:(?:sorry|unfortunately)\W+)?(?:the )?(?:19|20)\d\d {_REST_OF_NAME}(?= is | has )|"
    rf"the {_NAME}[^!?.]{{1,50}}?{_SOUGHT}|stock (?:number|no\.?|#) ?\w+(?= is| has| was))"
)
_ADVERBS = r"(?: (?:now|already|just|recently|since|either|unfortunately|sadly))?"
_VERB = rf"(?:'s| has| is| was| have| are| (?:appears|seems) to (?:have|be))?{_ADVERBS}(?: been)?{_ADVERBS}"
_DAY_OR_MONTH = (
    r"(?:(?:mon|tues?|wed(?:nes)?|thur?s?|fri|sat(?:ur)?|sun)(?:day)?|"
    r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(?:r?uary|ch|il|e|y|ust|t|t?ember|ober)?)\b"
)
_DATE = (
    rf"(?=\d\w* {_DAY_OR_MONTH}|{_DAY_OR_MONTH}\W+\w*\W?\d|\d+[/.-]\d+[/.-]\d)"
    rf"(?:(?:{_DAY_OR_MONTH}|\d[\d/:.-]{{0,9}}+(?:st|nd|rd|th| ?[ap]m)?|at\b),? ?){{1,7}}"
)
_WHEN = rf"(?:(?:on |in )?{_DATE}|in \d+ days?|(?:\d+|an?) (?:hour|day|week)s? ago|yesterday|last week)"
_AMOUNT = r"(?:[a-z]{2,3} ?|[ac])?[$£€] ?\d[\d,.]*+"
# "Sold as is", "sold with a warranty" and "was sold new in Perth" are said of cars for sale.
_ENDS = (
    rf"(?: for {_AMOUNT})?(?: {_WHEN})?(?= ?$| ?[.!,;:|)\]–—-]"
    r"(?! ?(?:as.(?:is|traded|seen)|serviced|maintained|un(?:registered|licensed)))|"
    r" ?(?<= )(?:but|however|please|or|already|recently|because|through sale|"
    r"and (?:is )?(?:no|displayed|shown|kept|here)|"
    r"(?<=been sold )and(?! (?:serviced|maintained|\w+ed (?:for|after))))\b)"
)
_TO_A_BUYER = r"to (?:another|the highest|a lucky|a happy) \w++(?! with| regardless)"
_SOLD = rf"(?:marked (?:as )?)?sold(?: out| {_TO_A_BUYER}| by the seller)?{_ENDS}"
_OFFERED = (
    r"(?:available|for sale|listed|(?:in|part of) (?:our )?(?:stock|inventory|showroom|database|system)|"
    r"active|live|online|exists?|(?:being )?(?:advertised|offered)|accepting \w+|with us|"
    r"on (?:sale|offer|the market|our))"
)
_NO_LONGER = (
    rf"(?:no longer {_OFFERED}(?! (?:for (?!sale|purchase)|with(?! us)|new\b|as\b))|"
    rf"not {_OFFERED} any ?(?:more|longer))"
)
_TAKEN_DOWN = f"(?:{TAKEN_DOWN}|closed|taken down|passed in)"
_BY_OR_FROM = (
    r"(?: by (?:(?:the|its) \w+|seller|owner|vendor|dealer)| due to (?:a |its )?sale|"
    r" from (?:our |the )?(?:sale|auction|stock|inventory|listings|\w*site|market))?"
)
_UNAVAILABLE = (
    r"(?:currently )?(?:unavailable|not (?:currently )?(?:(?:listed |available )?for (?:sale|purchase)|"
    r"available))"
)
_STATUS_LABEL = rf"(?:(?:vehicle|stock|sale|{_ADVERT}) )?(?:status|availability|result)\W+"
_FATE = (
    rf"(?:{_SOLD}|{_NO_LONGER}|(?:{_TAKEN_DOWN}{_BY_OR_FROM}|{_UNAVAILABLE}(?: at th\w+ (?:time|moment))?|"
    r"(?<!auction is )(?<!lot is )currently inactive|"  # as those are before they open
    rf"gone|(?<=been )purchased(?: by another \w+)?|snapped up|out of stock|(?:taken )?off the market|"
    rf"(?:left (?:our|the)|driven off our) (?:stock|inventory|lot|yard|showroom)){_ENDS}|"
    r"flagged for removal|not found|(?:found|(?:gone|moved on) to) (?:a|its) new (?:home|owner)|"
    r"(?:could not|couldn't|cannot|can't) be (?:found|located)|"
    rf"(?:does not|doesn't) exist|isn't {_OFFERED}(?: any|\W*$))"
)
_SORRY = r"^\W*(?:(?:sorry|w?h?oops|404|error|oh no|too late|(?:it )?looks like|\w+(?=!))\W+)?"
# A notice opens its clause. "I was told the car has been sold" only reports one.
_OPENING = (
    r"(?:^\W*|[^\w\s] ?|\b(?:sorry|oops|but|however|unfortunately|sadly|afraid|like|appears|seems|note|"
    r"inform you|advised?|aware|apologi\w+|regret|notice|update|to say|because|sold)(?: that)? )"
)
_GONE = re.compile(
    rf"{_OPENING}{_THIS_CAR}(?: has [a-z ]{{1,24}}? and(?= is no))?{_VERB} "
    rf"(?!(?<= be )(?!no longer))(?<! not )(?<! yet )(?<!n't )(?<! get ){_FATE}"
    rf"|{_SORRY}no (?:vehicle|car|listing) (?:was )?found (?:with|for) th"
    rf"|{_SORRY}{_CAR}(?: details)?{_VERB} "
    rf"(?:not found|does not exist|{_NO_LONGER}|{_UNAVAILABLE}|sold|{_TAKEN_DOWN}{_BY_OR_FROM})"
    r"(?:\W*(?:$|[|–-])| or (?:has|is|was) |[.!] (?:view|see|browse|check|please|here|but)\b)"
    rf"|{_SORRY}(?:bidding|(?:this )?{_ADVERT})(?: (?:on|for) this \w+)?{_VERB} "
    rf"(?:{_TAKEN_DOWN}|finished|over|disabled|complete|concluded|cancelled|suspended)"
    rf"(?: (?:on|for) this \w+)?{_ENDS}"
    rf"|{_SORRY}(?:this is |you are viewing )?(?:an? )?(?:expired|archived|inactive|ended) {_ADVERT}\W*$"
    rf"|{_SORRY}(?:this is|you are viewing) a (?:previously |now )?sold {_CAR}\W*$"
    rf"|{_SORRY}no longer (?:available|for sale|listed|advertised|in stock)(?:\W*$|\W+{_NAME})"
    rf"|{_SORRY}(?:it(?:'s| is| has) (?:been )?(?:sold|gone)|"
    r"you(?:'ve)?(?: just)? missed (?:out on )?(?:it|this one)|"
    r"th(?:at|is) one got away|someone (?:else )?beat you to it)\W*$"
    rf"|^{_STATUS_LABEL}(?:{_TAKEN_DOWN}|{_NO_LONGER}|{_UNAVAILABLE})\W*$"
    r"|(?:could not|couldn't|can't|cannot|unable to) (?:find|locate) (?:this|that|the) "
    rf"{_CAR}\b(?! you(?:'re| are)? (?:want|looking for|after)\?)"
    rf"|\b(?:(?:we|seller|the (?:owner|dealer|advertiser|vendor))(?:'ve| ha(?:ve|s))?{_ADVERBS} "
    rf"(?:no longer have|sold|{TAKEN_DOWN}|marked|taken(?= this \w+ down)|taken down)|"
    rf"(?:someone(?: else)?|another \w+)(?: has)?{_ADVERBS} (?:bought|purchased)) this {_CAR}"
    rf"(?: in stock| as sold| down| {_WHEN})?(?= ?$|[.!]|, but|(?<=as sold) and)"
    rf"|{_OPENING}this (?!domain|(?:web)?site|business|dealership|yard|property|model)"
    rf"[\w-]+(?: [\w-]+)? (?:has|is){_ADVERBS}(?: been)? {_SOLD}"
    r"|(?:ce véhicule|cette annonce) (?:n'est plus disponible|(?:est|a été) vendu)"
    r"|(?:fahrzeug|angebot|inserat|anzeige) (?:ist|wurde) (?:leider |bereits )*(?:verkauft|"
    r"nicht mehr verfügbar)"
    r"|(?:auto|voertuig|advertentie) is (?:helaas )?(?:verkocht|niet meer beschikbaar)"
    r"|(?:vehículo|coche|anuncio) ya no está disponible"
)
_MAYBE_GONE = re.compile(
    rf"{_CAR}{_SOUGHT} (?:may|might|has probably|has likely|is either)\b[^.]{{0,40}}"
    rf"(?:sold|removed|{_NO_LONGER})|\bit(?:'s| has| may have| might have) (?:already |\w+ly )?been sold"
    r"|\bit(?:'s| is| has) already (?:gone|sold)\W*$"
)
_SUPPOSING = re.compile(
    r"\b(?:if|when|once|should|unless|until|before|after|whether|event|cases?|will|report)\b[^.!?]*$"
)
_SOLD_MARK = (
    r"(?:(?:just|now|already|recently(?= sold[!.])|another one|sorry|price|has been|marked as)\W+){0,2}"
    rf"(?:sold(?: out|(?:\W+sold)+| (?:&|and) delivered| at auction| {_WHEN}|"
    rf" (?!to the highest \w+\W*$){_TO_A_BUYER}[\w ]*?)?|"
    r"s o l d|out of stock|verkauft|såld|vendue?|verkocht|venduto|vendido|"
    rf"(?:reserve not met, )?bid to(?= {_AMOUNT}))"
    rf"(?!\?)(?:\W*$|(?: for| after for| price)?:? {_AMOUNT}(?=.{{0,60}}$)"
    r"|\W+(?:thank|more|similar|congrat|another|sorry|this|but|contact|enquire|call|awaiting))"
    rf"|sold to \S+ for {_AMOUNT}$"
)
_SOLD_PENDING = r"sold\W+(?:pending|subject to(?! availab| prior| terms)|stc)[\w ]*"
_HELD = f"{RESERVED}|{_SOLD_PENDING}"
_RESERVED = (
    r"(?:(?:currently|now|car|vehicle)\W+)?"
    rf"(?:{_HELD})"
    r"(?:\W*$| ?[-–:|!](?! ?(?:no|false)\W*$))"
    rf"|(?:sorry\W+)?(?:this|the) {_CAR} (?:is|has been) (?:currently |now )?(?!pending)(?:{RESERVED})"
    rf"|a deposit has been (?:taken|paid|placed)|(?:someone(?: else)?|another \w+) has reserved this {_CAR}"
)
_AVAILABLE = (
    r"(?:in stock|available|for sale|current (?:stock|auctions|listings)|unsold)(?: now)?\W*$"
    rf"|this {_CAR} is (?:still )?(?:available|in stock)"
)
_POA = (
    r"(?:(?:price|expressions of interest(?: invited)?)\W+)?"
    r"(?:(?:p\.?o\.?a\b|price (?:up)?on (?:application|request|asking)|preis auf anfrage)"
    rf"(?:\W*?(?:{BASIS_PHRASE.pattern}|(?:ex\w*|inc\w*|plus|\+)\W*(?:gst|vat)))?"  # the site's own note
    r"|(?:please )?(?:call|contact|enquire|ask)(?: us| dealer| now)? for (?:a |the |our )?(?:best )?"
    r"pric(?:e|ing))(?:\W*$|\W+(?:call|contact|price|enquire|drive))"
)
# These may head other cars, or be this one's badge.
OF_THIS_CAR_TOO = re.compile(
    r"(?i:just arrived|recently added|(?:car|deal|pick) of the (?:week|month)|featured (?:car|vehicle)(?!s))"
)
_OTHER_CARS = (
    r"(?:(?:view|see|browse|explore|shop|check out|some|our|here are(?: some)?|(?:this )?\w+er's) )*"
    r"(?:(?:similar|related|recommended|featured|other|more|recent|latest|comparable|popular|suggested"
    rf"|alternative|newest|nearby)\b[\w '&-]{{0,30}}?\b{_CARS}\b"
    r"|(?:you|people|others|customers|shoppers)\b[\w ']{0,24}"
    r"(?:also (?:like|view|be |consider|look|want)|(?:may|might) (?:like|be interested))"
    r"|recently (?:viewed|sold)|more (?:from|like) |recommended for you"
    rf"|also (?:in stock|available|consider)\b|{_CARS} (?:you (?:may|might)|like this)"
    rf"|new arrivals|{OF_THIS_CAR_TOO.pattern}"
    r"|similar\W*$|ähnliche|weitere (?:fahrzeuge|angebote)|liknande)"
)
AMOUNT_AND_MARK = re.compile(
    rf"(?:price:? )?{_AMOUNT}(?: drive.?away| [a-z]{{3}})?(?=\W+(?:(?:now )?sold\W*$|{_HELD}))"
)
_WHOLE_TEXT = re.compile(
    rf"(?:{AMOUNT_AND_MARK.pattern})?\W*(?:{_STATUS_LABEL})?"
    rf"(?:(?P<SOLD_MARK>{_SOLD_MARK})|(?P<RESERVED>{_RESERVED})|"
    rf"(?P<AVAILABLE>{_AVAILABLE})|(?P<POA>{_POA})|(?P<OTHER_CARS>{_OTHER_CARS}))"
)
_FRAGMENT = re.compile(
    r"\W*(?:(?:is|has|was|been|now|already) )*"
    rf"(?:sold(?: for| on| to| price)?\W*$|no longer {_OFFERED}|{_TAKEN_DOWN}(?: on)?\W*$)"
)
# With no subject these could be said of a warranty or a report, so they count only beside the name.
ENDED = re.compile(
    rf"\W*(?:(?:ended|expired|withdrawn|{_UNAVAILABLE}|off(?: the)?.market|passed in|closed(?=: \w)|bid to|"
    rf"winning bid|final bid(?: price)?|hammer price):?(?: {_WHEN}| on| {_AMOUNT})?\W*$|"
    r"previously sold(?: by \D+)?$|now sold and (?!servic)|"
    r"sold(?: to (?!the highest|(?:the )?trade|dealers|order)| ?[-–,!] (?!as))\D)"
)
_OFFER_ENDED = re.compile(
    rf"{_SORRY}(?:this |the )?(?:sale|offer){_VERB} "
    rf"(?:{_TAKEN_DOWN}|over|completed|concluded|finished|{_NO_LONGER})(?: {_WHEN})?(?:\W*$|[.!] thank)"
)
OTHER_MATTERS = re.compile(
    r"\b(?:rego|registration|warrant|financ|loan|insur|recall|servic|inspect|report|history|deliver|"
    r"test drive|hours|store|chat|promo|countdown|timer|announce|bonus|cash.?back)|(?<!for) sale\b"
)
NAMES_THE_CAR = re.compile(rf"\b(?:vehicle|car|{_ADVERT}|bidding)\b|{_NAME}")
_WRITTEN_OFF = re.compile(
    rf"\bwovr\b|(?:{KINDS_OF_WRITE_OFF}|insurance) write.?off\b|(?:salvage|rebuilt) title|"
    r"title\W+(?:salvage|rebuilt)\W*$|\bcat [cdns]\b|\bcategory [ns]\b"
)
_DENIED = re.compile(
    r"\b(?:no|not|never|clear|none|free|check\w*|isn't|nil|n/a|false)\b|\?|"
    rf"\b(?:unlike|may be|what is|excludes)\b[\w ]*(?:{_WRITTEN_OFF.pattern})"
)
_SETS_OFF = r"[^\w\s,.&'’+?]"  # a bracket, a bar, a star or an emoji
_HEADING_MARK = re.compile(
    rf"(?:^\W*|(?!:){_SETS_OFF} ?)(?:(?:now|just|sorry|sold|sale|{_ADVERT}) ){{0,3}}?"
    rf"(?P<mark>{_HELD}|sold(?: out)?|poa|"
    rf"(?<!\w-)(?P<ended>{TAKEN_DOWN}|(?<=\[)closed|{_NO_LONGER}|{_UNAVAILABLE}))"
    rf"(?:\W*$| ?{_SETS_OFF}|\W+(?={_NAME}|more|thank))|"
    rf" (?P<last>{_SOLD_PENDING}|sold|reserved|poa)(?: thanks)?\W*$"
)
TRADE_WORDS = re.compile(
    r"\b(?:bought|traded|swapped|exchanged|consigned|sourced|serviced|restored|financed)\b"
)
# A yard's tagline or boast, or a seller's wish or terms: "Bought - Sold", "Over 5,000 sold", "Must be sold".
_NO_MARK = re.compile(
    rf"(?:{TRADE_WORDS.pattern}|\bsell)\W+sold|sold\W+{TRADE_WORDS.pattern}|rights reserved|"
    r"sold subject to (?:reserve|rwc|roadworthy|conditions)|"
    r"(?:&|\b(?:be|and|not|never|get|it|needs?|cars|vehicles|australian?|locally|over [\d,]+)|\d\+) sold"
)

# The patterns of going are slow, and each needs one of these words.
_WORDS_OF_GOING = frozenset(
    re.findall(
        r"\w+",
        f"""{TAKEN_DOWN} sold longer anymore removal closed finished over complete completed concluded
        cancelled suspended disabled left off moved beat taken found gone unavailable available exist find
        locate located snapped purchased bought missed got out market passed bid hammer listed not
        verkauft verfügbar disponible vendu verkocht beschikbaar""",
    )
)
_WORDS_OF_WRITE_OFFS = frozenset(("wovr", "write", "writeoff", "salvage", "rebuilt", "cat", "category"))
_LONGEST_MARK = 90
_LONGEST_NOTICE = 320


def notice_in(lower: str, words: Iterable[str]) -> Notice | None:
    lower = lower.replace("’", "'")
    if found := _WHOLE_TEXT.match(lower):
        mark = Notice[found.lastgroup or ""]
        if len(lower) <= _LONGEST_MARK or mark in (Notice.RESERVED, Notice.SOLD_MARK):
            return mark
    # A long text is a description, unless it opens with a notice.
    opening = lower if len(lower) <= _LONGEST_NOTICE else lower[:_LONGEST_NOTICE].partition(". ")[0]
    if not _WORDS_OF_GOING.isdisjoint(words) and (going := _going_in(opening)):
        return going
    return Notice.WRITTEN_OFF if _says_written_off(lower, words) else None


def _going_in(lower: str) -> Notice | None:
    for notice, pattern in ((Notice.GONE, _GONE), (Notice.MAYBE_GONE, _MAYBE_GONE)):
        found = pattern.search(lower)
        if found and not _SUPPOSING.search(lower[max(0, found.start() - 60) : found.start() + 1]):
            asks = lower[found.end() :].split(".")[0].split("!")[0].endswith("?") and "," not in lower
            return None if asks else notice
    if _OFFER_ENDED.match(lower):
        return Notice.OFFER_ENDED
    return Notice.FRAGMENT if _FRAGMENT.match(lower) or ENDED.match(lower) else None


def _says_written_off(lower: str, words: Iterable[str]) -> bool:
    found = None if _WORDS_OF_WRITE_OFFS.isdisjoint(words) else _WRITTEN_OFF.search(lower)
    return bool(found and not _DENIED.search(lower[max(0, found.start() - 40) : found.end() + 20]))


def notices_in_title(lower: str, words: Iterable[str]) -> Iterator[Notice]:
    """Those set beside a car's or a site's name: "SOLD - 2019 Kia Rio", "Car not found | Jarrah"."""
    marks = _HEADING_MARK.finditer(_NO_MARK.sub(" ", lower))
    found = next(marks, None)
    if found and not (found["ended"] and OTHER_MATTERS.search(found.string[: found.start()][-16:])):
        yield notice_in(found["mark"] or found["last"], ()) or Notice.SOLD_MARK
    if any("sold" in later.group("mark", "last") for later in marks):  # "(Deposit taken) - now sold"
        yield Notice.SOLD_MARK
    if any(_going_in(part.strip()) is Notice.GONE for part in lower.split("|")[:3]):
        yield Notice.GONE
    if _says_written_off(lower, words):
        yield Notice.WRITTEN_OFF

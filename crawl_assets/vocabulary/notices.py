"""Words that say what has become of a car, or that other cars follow."""

import re
from collections.abc import Iterable, Iterator
from enum import Enum, auto

from crawl_assets.vocabulary.makes import MAKES


class Notice(Enum):
    SOLD_MARK = auto()  # a bare "Sold": of whichever car it stands beside
    GONE = auto()  # a sentence about this page's car
    MAYBE_GONE = auto()  # "may have been sold", which disclaimers on live pages say too
    RESERVED = auto()
    AVAILABLE = auto()
    POA = auto()
    WRITTEN_OFF = auto()
    OTHER_CARS = auto()


OF_A_SALE = (Notice.SOLD_MARK, Notice.GONE, Notice.MAYBE_GONE)

_CAR = r"(?:vehicle|car|listing|ad|advert|advertisement|item|one|unit|ute|truck|van|suv|stock item)"
_CARS = r"(?:vehicles|cars|stock|listings|inventory|models|ads|utes|suvs|trucks|arrivals|products)"
_SOUGHT = (
    r"(?: (?:that |which )?you(?:'re|'ve| are| were| have)? "
    r"(?:requested|selected|wanted|viewed|(?:looking|searching|searched) for|(?:trying|tried) to \w+|after)"
    r"| requested)?"
)
_THIS_CAR = (
    rf"(?:(?:this|that|the)(?: requested| particular| selected)? {_CAR}{_SOUGHT}|"
    rf"this (?:(?:19|20)\d\d|{'|'.join(sorted(MAKES)).lower()}) [^!?]{{1,60}}?|"
    r"the (?:19|20)\d\d [^!?.]{1,50}? you(?:'re| are| were) looking for|stock (?:number|no\.?|#) ?\w+)"
)
_NO_LONGER = (
    r"no longer (?:available|for sale|listed|in (?:our )?(?:stock|inventory)|active|live|exists?|advertised|"
    r"on (?:sale|the market|our))(?! (?:for (?!sale|purchase)|with|new\b))"
)
# "Sold as is", "sold with a warranty" and "was sold new in Perth" are said of cars for sale.
_ENDS = r"(?= ?$| ?[.!,;:|–-](?! ?as.is)| (?:but|however|please|or|already|recently|and (?:is )?no)\b)"
_SOLD = rf"sold(?: out| to another \w+| (?:on|for) [$£€]?\d[\w ,/]{{0,20}})?{_ENDS}"
_TAKEN_DOWN = rf"(?:removed|withdrawn|expired|ended|gone)(?: by the \w+| from (?:sale|our \w+|stock))?{_ENDS}"
_ADVERBS = r"(?: (?:now|already|just|recently|since|unfortunately|sadly))?"
_GONE = re.compile(
    rf"{_THIS_CAR}(?: has [a-z ]{{1,24}}? and(?= is no))?"
    rf"(?:'s| has| is| was| have)?{_ADVERBS}(?: been)?{_ADVERBS} "
    rf"(?<! be )(?<! not )(?<! yet )(?<!n't )(?<! get )(?:{_SOLD}|(?<=been )purchased{_ENDS}|"
    rf"{_NO_LONGER}|{_TAKEN_DOWN}|found a new (?:home|owner)|snapped up{_ENDS}|"
    rf"(?:currently )?(?:unavailable|not (?:currently )?available){_ENDS}|not found|"
    r"(?:could not|couldn't|cannot|can't) be found|(?:does not|doesn't) exist|(?:isn't|not) available any)"
    rf"|^(?:(?:sorry|oops|404|error)\W+)?{_CAR} (?:is |has )?(?:been )?(?:not found|{_NO_LONGER}|unavailable|"
    r"not available|expired|removed|ended|sold)\W*(?:$|[|–-])"
    r"|(?:could not|couldn't|can't|cannot|unable to) (?:find|locate) (?:this|that|the) "
    rf"{_CAR}\b(?! you(?:'re| are)? (?:want|looking for|after)\?)"
    r"|\bthis (?!domain|(?:web)?site|business|dealership|yard|property)"
    rf"[\w-]+(?: [\w-]+)? has (?:now |just |already )?(?:been )?{_SOLD}"
    r"|^(?:sorry|too late)\W+it(?:'s| is| has) (?:been )?sold\W*$"
    r"|ce véhicule (?:n'est plus disponible|(?:est|a été) vendu)"
    r"|^(?:sorry\W+)?no longer (?:available|for sale)\W*$"
    r"|(?:fahrzeug|angebot|inserat) (?:ist|wurde) (?:leider |bereits )*(?:verkauft|nicht mehr verfügbar)"
)
_MAYBE_GONE = re.compile(
    rf"{_CAR}{_SOUGHT} (?:may|might|has either|has probably|has likely|is either)\b[^.]{{0,40}}"
    rf"(?:sold|removed|{_NO_LONGER})|\bit(?:'s| has| may have| might have) (?:already )?been sold"
)
_SUPPOSING = re.compile(
    r"\b(?:if|when|once|should|unless|until|before|after|whether|event|case|will)\b[^.!?]*$|"
    r"\b(?:for|on|of|with|to|about) $"
)
_SOLD_MARK = (
    r"(?:(?:just|now|already|another one|sorry|status|availability|price|has been)\W+)?"
    r"(?:sold(?: out|(?:\W+sold)+| (?:&|and) delivered| to a happy \w+[\w ]*)?|"
    r"s o l d|out of stock|verkauft|såld|vendu|verkocht|venduto)"
    r"(?:\W*$|(?: for| after for|:)? [$£€]| on \d"
    r"|\W+(?:thank|more|similar|congrat|another|sorry|this|but|contact|enquire|call))"
)
_RESERVED = (
    r"(?:(?:status|availability|currently|now|car|vehicle)\W+)?"
    r"(?:reserved|on hold|under (?:offer|contract|deposit)|deposit (?:taken|paid|received)|reserviert"
    r"|(?:sale|deal|purchase) (?:pending|in progress|agreed)|pending(?: sale)?"
    r"|sold\W+(?:pending|subject to|stc)[\w ]*)(?:\W*$| ?[-–:|!])"
    rf"|(?:sorry\W+)?(?:this|the) {_CAR} (?:is|has been) (?:currently |now )?"
    r"(?:reserved|on hold|under (?:offer|deposit))"
    r"|a deposit has been (?:taken|paid|placed)"
)
_AVAILABLE = (
    r"(?:(?:status|availability)\W+)?(?:in stock|available|for sale)(?: now)?\W*$"
    rf"|this {_CAR} is (?:still )?(?:available|in stock)"
)
_POA = (
    r"(?:price\W+)?(?:p\.?o\.?a\b|price (?:up)?on (?:application|request|asking)|preis auf anfrage"
    r"|(?:please )?(?:call|contact|enquire|ask)(?: us| dealer| now)? for (?:a |the |our )?(?:best )?"
    r"pric(?:e|ing))(?:\W*$|\W+(?:call|contact|price|enquire|drive))"
)
_OTHER_CARS = (
    r"(?:(?:view|see|browse|explore|shop|check out|some|our|here are(?: some)?) )*"
    r"(?:(?:similar|related|recommended|featured|other|more|recent|latest|comparable|popular|suggested"
    rf"|alternative|newest|nearby)\b[\w '&-]{{0,30}}?\b{_CARS}\b"
    r"|(?:you|people|others|customers|shoppers)\b[\w ']{0,24}"
    r"(?:also (?:like|view|be |consider|look|want)|(?:may|might) (?:like|be interested))"
    r"|recently (?:viewed|sold|added)|more (?:from|like) |recommended for you"
    rf"|also (?:in stock|available|consider)|{_CARS} (?:you (?:may|might)|like this)"
    r"|new arrivals|just arrived|(?:car|deal|pick) of the (?:week|month)|featured (?:car|vehicle)"
    r"|similar\W*$|ähnliche|weitere (?:fahrzeuge|angebote)|liknande)"
)
_WHOLE_TEXTS = {
    Notice.SOLD_MARK: _SOLD_MARK,
    Notice.RESERVED: _RESERVED,
    Notice.AVAILABLE: _AVAILABLE,
    Notice.POA: _POA,
    Notice.OTHER_CARS: _OTHER_CARS,
}
_WHOLE_TEXT = re.compile(
    r"\W*(?:" + "|".join(f"(?P<{notice.name}>{words})" for notice, words in _WHOLE_TEXTS.items()) + ")"
)
_WRITTEN_OFF = re.compile(
    r"\bwovr\b|(?:repairable|statutory|economic|insurance) write.?off|(?:salvage|rebuilt) title|"
    r"\bcat [cdns]\b"
)
_DENIED = re.compile(r"\b(?:no|not|never|clear|none|free|check\w*|isn't|nil|n/a|false)\b|\?")
_HEADING_MARK = re.compile(
    r"(?:^\W*|[|(\[*–-] ?)(sold|reserved|deposit taken|on hold|under offer|sale pending|poa)"
    r"(?:\W*$| ?[|)\]*!:–-]| (?=(?:19|20)\d\d))"
    r"|(?<! be)(?<!&)(?<! and)(?<! not)(?<! cars)(?<! get)(?<!rights) (sold|reserved|poa)\W*$"
)


def _words(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


# Each pattern needs one of its words, so most texts meet no pattern at all.
_WORDS_OF_GOING = _words(
    "sold longer removed withdrawn expired ended found gone unavailable available exist find locate "
    "snapped purchased verkauft verfügbar disponible vendu"
)
_WORDS_OF_DOUBT = _words("may might either probably likely been")
_EVERYDAY_WORDS = {
    "sold": re.compile(rf"{_SOLD}|sold\W*(?:$|[|–-])"),
    "available": re.compile("[ty] available"),
}
_WORDS_OF_WRITE_OFFS = _words("wovr write writeoff salvage rebuilt cat")
_WORDS_OF_HEADING_MARKS = _words("sold reserved deposit hold offer pending poa")
_WORDS_OF_MARKS = _words(
    "sold o verkauft såld vendu reserved hold under deposit pending progress agreed reserviert stock "
    "available sale poa p application request asking price pricing anfrage similar related recommended "
    "featured other more recent latest comparable popular suggested alternative newest nearby also may "
    "might recently like arrivals arrived week month ähnliche weitere liknande verkocht venduto"
)
_WORDS_OF_RESERVING = _words("reserved hold under deposit pending progress agreed reserviert sold")
WORDS_OF_NOTICES = _WORDS_OF_MARKS | _WORDS_OF_GOING | _WORDS_OF_DOUBT | _WORDS_OF_WRITE_OFFS
_TOO_COMMON = {"available", "under", "cat"}
_GAP = r"(?:\s|&#?\w+;|\xc2\xa0)+"
# Any notice of a car's own status matches one of these, in a page's raw bytes with ASCII in lower case.
SIGNS_OF_NOTICES = (_WORDS_OF_GOING | _WORDS_OF_RESERVING | _WORDS_OF_WRITE_OFFS) - _TOO_COMMON | {
    *(r"available(?! (?!any|now)[a-z])", r"stock(?! (?!now)[a-z])", rf"under{_GAP}(?:offer|contract)"),
    *(rf"cat{_GAP}[cdns]\b", "s o l d", "s(?:å|Å|&aring;)ld", "verkocht", "venduto"),
    *(r"poa\b", r"p\.o\.a", "application", "request", "asking", "anfrage", rf"for{_GAP}(?:\w+ ){{0,2}}pric"),
}
_LONGEST_MARK = 90


def notice_in(lower: str, words: Iterable[str]) -> Notice | None:
    lower = lower.replace("’", "'")
    needed = _WORDS_OF_MARKS if len(lower) <= _LONGEST_MARK else _WORDS_OF_RESERVING
    if not needed.isdisjoint(words) and (found := _WHOLE_TEXT.match(lower)):
        notice = Notice[found.lastgroup or ""]
        if len(lower) <= _LONGEST_MARK or notice is Notice.RESERVED:
            return notice
    if _may_tell_of_going(lower, words) and (going := _going_in(lower)):
        return going
    return Notice.WRITTEN_OFF if _says_written_off(lower, words) else None


def _may_tell_of_going(lower: str, words: Iterable[str]) -> bool:
    """The patterns are slow on long comments, where "sold" and "available" are everyday words."""
    return any(
        word not in _EVERYDAY_WORDS
        or _EVERYDAY_WORDS[word].search(lower)
        or not _WORDS_OF_DOUBT.isdisjoint(words)
        for word in _WORDS_OF_GOING.intersection(words)
    )


def _going_in(lower: str) -> Notice | None:
    for notice, pattern in ((Notice.GONE, _GONE), (Notice.MAYBE_GONE, _MAYBE_GONE)):
        found = pattern.search(lower)
        if found and not _SUPPOSING.search(lower[max(0, found.start() - 60) : found.start()]):
            asks = lower[found.end() :].split(".")[0].split("!")[0].endswith("?") and "," not in lower
            return None if asks else notice
    return None


def _says_written_off(lower: str, words: Iterable[str]) -> bool:
    found = None if _WORDS_OF_WRITE_OFFS.isdisjoint(words) else _WRITTEN_OFF.search(lower)
    return bool(found and not _DENIED.search(lower[max(0, found.start() - 40) : found.end() + 20]))


def notices_in_title(lower: str, words: Iterable[str]) -> Iterator[Notice]:
    """Those set beside a car's or a site's name: "SOLD - 2019 Kia Rio", "Car not found | Jarrah"."""
    if not _WORDS_OF_HEADING_MARKS.isdisjoint(words) and (found := _HEADING_MARK.search(lower)):
        yield {"sold": Notice.SOLD_MARK, "poa": Notice.POA}.get(found[1] or found[2], Notice.RESERVED)
    if not _WORDS_OF_GOING.isdisjoint(words) and any(
        _GONE.search(part.strip()) for part in lower.split("|")[:3]
    ):
        yield Notice.GONE
    if _says_written_off(lower, words):
        yield Notice.WRITTEN_OFF

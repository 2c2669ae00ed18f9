"""Pages that show no car for sale: challenges, errors, lists, reviews and empty shells."""

import re

from crawl_assets.model import PageKind, Reading, Verdict
from crawl_assets.pages.data.records import Record
from crawl_assets.pages.judging.matching import distinct_cars
from crawl_assets.pages.judging.status import LONGEST_EVIDENCE
from crawl_assets.pages.judging.subject import Subject
from crawl_assets.pages.markup.outline import Outline

_CHALLENGE = re.compile(
    r"just a moment|attention required|access (?:to this \w+ )?(?:has been |is )?(?:denied|blocked|"
    r"restricted)|"
    r"pardon our interruption|checking (?:your browser|if the site connection)|"
    r"are you (?:a )?(?:human|robot)|"
    r"(?:verify|verifying|confirm|prove) (?:that )?you(?: are|'re) (?:a |not a )?(?:human|robot|bot)|"
    r"(?:human|bot|security|browser) (?:verification|check(?:point)?\b|challenge)|^security\W*(?:$|[|–-])|"
    r"you(?:'ve| have) been (?:blocked|rate.limited)|request (?:unsuccessful|blocked|rejected|was blocked)|"
    r"^(?:403\W*)?forbidden|^(?:error )?(?:403|429)\b|too many requests|unusual (?:traffic|activity)|"
    r"^(?:re|h)?captcha\b|solve (?:the|this) captcha|press (?:&|and) hold|enable javascript and cookies|"
    r"disable any ad blocker|"
    r"ddos.(?:guard|protection)|"
    r"one more step|robot or human|not a (?:ro)?bot\b|url was rejected|verification required|"
    r"zugriff verweigert|"
    r"request could not be satisfied|website firewall|one moment, please|request is being verified|"
    r"access to this \w+ has been limited|not available in your (?:country|region)"
)
_CHALLENGE_MARKS = (
    *(b"_Incapsula_Resource", b"_cf_chl_opt", b"captcha-delivery.com", b"px-captcha", b"KPSDK"),
    *(b"awsWafCookie", b"token.awswaf.com"),
    *(b"sgcaptcha", b"cf-turnstile", b"g-recaptcha", b"h-captcha", b"sec-if-cpt", b"sucuri_cloudproxy"),
)
_ERROR = re.compile(
    r"^(?:error |http )?5\d\d(?:\W*$|\W+(?:error|internal|service|bad|gateway|server))|error (?:code )?5\d\d|"
    r"server error|service (?:is )?(?:temporarily )?unavailable|bad gateway|gateway time|"
    r"something(?:'s| has)? (?:went|gone) wrong|"
    r"an? (?:\w+ )?error (?:has )?occurred|(?:under|for|scheduled|undergoing) (?:\w+ )?maintenance|"
    r"maintenance mode|"
    r"^(?:site )?maintenance\W*$|temporarily (?:unavailable|offline|down|closed)|"
    r"be (?:right )?back (?:soon|shortly)|be right back|"
    r"database (?:connection|error)|(?:critical|fatal|runtime|application) error|"
    r"account (?:has been )?suspended|"
    r"^error\W*$|technical (?:difficult|problem|issue)|under construction|web server is down"
)
_NOT_FOUND = re.compile(
    r"^(?:error\W*)?404\b|\b404\W+(?:error|not found|page)|page (?:was |is )?not found|"
    r"^not found\W*(?:$|[|–-])|"
    r"page\b[^.]{0,40}\b(?:(?:can(?:not|'t| not)|could(?: not|n't)) be found|"
    r"(?:does not|doesn't|no longer) exists?|"
    r"(?:was not|wasn't) found|is no longer available)|"
    r"(?:can(?:not|'t)|could(?: not|n't)) (?:seem to )?find (?:the|that|this) page|"
    r"seite nicht gefunden"
)
_ABOUT_A_MODEL = re.compile(
    r"\b(?:reviews?|reviewed|road test|first drive|tested|vs\.?|versus|comparison|prices? (?:and|&) spec\w*|"
    r"pricing (?:and|&) spec\w*|buy(?:er'?s|ing) guide|revealed|unveiled|recall(?:ed|s)?|to suit|suits|fits|"
    r"wrecking|floor mats?|seat covers?|brochure|valuation|what is|why|how to|for (?:hire|rent))\b|"
    r"^sell (?:your|my) "
)
_BROKEN_UP = re.compile(r"^(?:now )?(?:wrecking|dismantling|breaking|parting out)\b")
_A_PART = re.compile(
    r"\b(?:(?:bull|nudge|tow|sports) ?bar|canopy|roof racks?|tonneau|snorkel|wheels|rims|tyres|tires|"
    r"(?:head|tail) ?(?:light|lamp)s?|bumper|bonnet|tailgate|grille|mirror|radiator|alternator|engine|"
    r"gearbox|kit|die.?cast)\b"
)
_FITTED = re.compile(r"\b(?:with|new|inc\w*|plus)\b|[,+]| - ")
_PART_NUMBER = re.compile(r"(?:oem |manufacturer )?part (?:no|number|#)", re.IGNORECASE)
_OF_A_NEW_MODEL = re.compile(r"download (?:a |the )?brochure|build (?:and|&) price", re.IGNORECASE)
_STOCK = r"(?:cars|vehicles|stock|inventory|utes|suvs|trucks|vans|listings|results)"
_LIST_HEADING = re.compile(
    rf"\b(?:used|new|demo|pre.?owned|our|all|current|search|browse|view)\b[\w ,&/-]{{0,30}}\b{_STOCK}\b|"
    rf"\b{_STOCK} (?:for sale|in stock|found|list)|^(?:stock|inventory|showroom|stocklist)\b|"
    r"^(?!(?:19|20)\d\d )\d[\d,]* .*for sale"
)
_LIST_ADDRESS = re.compile(rf"{_STOCK}(?:/|/index\.\w+)?$")
_COUNT_OF_CARS = re.compile(rf"\b(?:\d[\d,]*|no) (?:\w+ ){{0,2}}(?:{_STOCK}|matches)\b|showing \d")
_NEEDS_SCRIPTS = re.compile(
    r"(?:enable|requires?|turn on|needs?|without) javascript|javascript (?:is )?(?:required|disabled|must)"
)
_LINKING_WORDS = {"for", "sale", "in", "at", "from", "near", "with", "and", "used", "auto", "manual", "door"}
_FEW_PIECES = 40
_BARE_PAGE = 12


def fault(page: Outline) -> Reading | None:
    """A page whose title or headings say that it is a challenge, an error or missing."""
    lines = page.lines()
    headings = [*page.headings(1), *page.stated("page_title")[:1]]
    said = [*headings, *lines] if len(lines) <= _FEW_PIECES else [*headings, *page.headings(2)[:3]]
    if words := _saying(_CHALLENGE, said if len(lines) <= _BARE_PAGE else [*headings, *page.headings(2)[:3]]):
        return Reading(Verdict.BLOCKED, evidence=words)
    # "Something went wrong" heads missing pages too, so what the top headings say comes first.
    for texts in (headings, said):
        error, missing = _saying(_ERROR, texts), _saying(_NOT_FOUND, texts)
        if missing and (not error or "404" in missing):
            return _not_a_vehicle(PageKind.NOT_FOUND, missing)
        if error:
            return _not_a_vehicle(PageKind.ERROR, error)
    if (
        len(lines) <= 3
        and not any(piece.place.menu for piece in page.pieces)
        and (mark := next((mark for mark in _CHALLENGE_MARKS if mark in page.tree.source), None))
    ):
        return Reading(Verdict.BLOCKED, evidence=f"a challenge script ({mark.decode()}) and no content")
    return None


def about_a_model(subject: Subject) -> str | None:
    """The heading of a review, a news story or an accessory, which name cars without offering one."""
    texts = [subject.headline.text] if subject.headline else []
    return _saying(
        _ABOUT_A_MODEL, [*texts, *(title.split("|")[0] for title in subject.page.stated("page_title")[:1])]
    )


def offers_parts(subject: Subject, only_priced: bool) -> bool:
    """A wreck or a part is named after a car, and may have the odometer of the car that it came from."""
    heading = subject.headline.text.lower() if subject.headline else ""
    if _BROKEN_UP.match(heading):
        return True
    if not _A_PART.search(heading) or _FITTED.search(heading):
        return False
    return only_priced or any(_PART_NUMBER.match(piece.text) for piece in subject.page.pieces)


def promotes_a_model(subject: Subject) -> bool:
    own = subject.page.pieces[subject.anchor : subject.anchor + _FEW_PIECES]
    return any(_OF_A_NEW_MODEL.match(piece.text) and not piece.place.menu for piece in own)


def reads_as_prose(heading: str) -> bool:
    """A story's headline has ordinary words where a car's name has capitals and codes."""
    words = [
        word for word in heading.split() if word.isalpha() and word.islower() and word not in _LINKING_WORDS
    ]
    return len(words) >= 3 and not heading.islower()


def heads_a_list(text: str) -> bool:
    return _LIST_HEADING.search(text.lower()) is not None


def other_page(subject: Subject, records: list[Record]) -> Reading:
    page = subject.page
    headings = [*page.headings(1), *page.stated("page_title")[:1]]
    heading = _saying(_LIST_HEADING, headings)
    cards = [card for card in subject.cards if heading or _is_main_content(subject, card)]
    cars = max(len(cards), len(distinct_cars([record for record in records if not record.reviewed])))
    if review := about_a_model(subject):
        return _not_a_vehicle(PageKind.OTHER, review)
    # A page that names one car and then shows others is more likely a car's page that we failed to read.
    name = subject.name
    names_one_car = (
        name and name.year and not heading and not all(name.fits(each.name) for each in subject.mentions)
    )
    if (cars >= 2 and not names_one_car) or (heading and cars):
        under = f" under “{headings[0][:120]}”" if headings else ""
        return _not_a_vehicle(PageKind.STOCK_LIST, f"a list of cars{under}")
    lines = page.lines()
    links = sum(bool(page.pieces[mention.at].place.link) for mention in subject.mentions)
    if heading and (links >= 2 or _saying(_COUNT_OF_CARS, lines[:200]) or _names_the_stock(page, heading)):
        return _not_a_vehicle(PageKind.STOCK_LIST, heading)
    asks = _saying(_NEEDS_SCRIPTS, [piece.text for piece in page.pieces[:_FEW_PIECES]])
    runs_scripts = any("ld+json" not in script.media_type for script in page.scripts)
    if runs_scripts and (sum(map(len, lines)) < 40 or (asks and len(lines) <= _BARE_PAGE)):
        return _not_a_vehicle(PageKind.NEEDS_BROWSER, asks or "scripts and almost no text")
    return _not_a_vehicle(
        PageKind.OTHER, f"no car for sale under “{headings[0][:120]}”" if headings else "no car for sale"
    )


def _names_the_stock(page: Outline, heading: str) -> bool:
    """A list whose cars a script would fetch. A site's slogan in its title does not make every page one."""
    addressed = any(_LIST_ADDRESS.search(url) for url in page.addresses)
    return addressed and _LIST_HEADING.match(heading.lower()) is not None


def _is_main_content(subject: Subject, card: range) -> bool:
    aside = subject.page.pieces[card[-1]].place.aside > subject.shared[card[-1]]
    return not aside and not any(card[-1] in section for section in subject.sidelines)


def _saying(pattern: re.Pattern[str], texts: list[str]) -> str | None:
    said = (text for text in texts if len(text) < 300 and pattern.search(text.lower().replace("’", "'")))
    return next((text[:LONGEST_EVIDENCE] for text in said), None)


def _not_a_vehicle(kind: PageKind, evidence: str) -> Reading:
    return Reading(Verdict.NOT_VEHICLE, kind=kind, evidence=evidence)

"""Pages that say they are a challenge, an error or missing."""

import re

from crawl_assets.model import PageKind, Reading, Verdict
from crawl_assets.pages.judging.notices import LONGEST_EVIDENCE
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
    *(
        b"sgcaptcha",
        b"/.well-known/captcha",
        b"cf-turnstile",
        b"g-recaptcha",
        b"h-captcha",
        b"sec-if-cpt",
        b"sucuri_cloudproxy",
    ),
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
FEW_PIECES = 40
BARE_PAGE = 12


def fault(page: Outline) -> Reading | None:
    """A page whose title or headings say that it is a challenge, an error or missing."""
    lines = page.lines()
    headings = [*page.headings(1), *page.stated("page_title")[:1]]
    said = [*headings, *lines] if len(lines) <= FEW_PIECES else [*headings, *page.headings(2)[:3]]
    if words := saying(_CHALLENGE, said if len(lines) <= BARE_PAGE else [*headings, *page.headings(2)[:3]]):
        return Reading(Verdict.BLOCKED, evidence=words)
    # "Something went wrong" heads missing pages too, so what the top headings say comes first.
    for texts in (headings, said):
        error, missing = saying(_ERROR, texts), saying(_NOT_FOUND, texts)
        if missing and (not error or "404" in missing):
            return not_a_vehicle(PageKind.NOT_FOUND, missing)
        if error:
            return not_a_vehicle(PageKind.ERROR, error)
    if (
        len(lines) <= 3
        and not any(piece.place.menu for piece in page.pieces)
        and (mark := next((mark for mark in _CHALLENGE_MARKS if mark in page.tree.source), None))
    ):
        return Reading(Verdict.BLOCKED, evidence=f"a challenge script ({mark.decode()}) and no content")
    return None


def saying(pattern: re.Pattern[str], texts: list[str]) -> str | None:
    said = (text for text in texts if len(text) < 300 and pattern.search(text.lower().replace("’", "'")))
    return next((text[:LONGEST_EVIDENCE] for text in said), None)


def not_a_vehicle(kind: PageKind, evidence: str) -> Reading:
    return Reading(Verdict.NOT_VEHICLE, kind=kind, evidence=evidence)

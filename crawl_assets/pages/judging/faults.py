"""Pages that say they are a challenge, an error or missing."""

import re

from crawl_assets.model import PageKind, Reading, Verdict
from crawl_assets.pages.judging.notices import LONGEST_EVIDENCE
from crawl_assets.pages.markup.outline import Outline

_CHALLENGE = re.compile(
    r"just a moment|one moment, please|attention required|pardon our interruption|one more step|"
    r"access (?:to this \w+ )?(?:has been |is )?(?:denied|blocked|restricted|limited)|zugriff verweigert|"
    r"checking (?:your browser|if the site connection)|are you (?:a )?(?:human|robot)|robot or human|"
    r"(?:verify|verifying|confirm|prove) (?:that )?you(?: are|'re) (?:a )?human|not a (?:ro)?bot\b|"
    r"(?:human|bot|security|browser) (?:verification|check(?:point)?\b|challenge)|^security\W*(?:$|[|–-])|"
    r"you(?:'ve| have) been (?:blocked|rate.limited)|verification required|url was rejected|website firewall|"
    r"request (?:unsuccessful|(?:was )?blocked|rejected|could not be satisfied|is being verified)|"
    r"^(?:403\W*)?forbidden|^(?:error )?(?:403|429)\b|too many requests|unusual (?:traffic|activity)|"
    r"^(?:re|h)?captcha\b|solve (?:the|this) captcha|press (?:&|and) hold|enable javascript and cookies|"
    r"disable any ad blocker|ddos.(?:guard|protection)|not available in your (?:country|region)"
)
_CHALLENGE_SCRIPT = re.compile(
    rb"_Incapsula_Resource|_cf_chl_opt|cf-turnstile|captcha-delivery\.com|KPSDK|awsWafCookie|"
    rb"(?:px-|sg|g-re|h-|well-known/)captcha|token\.awswaf\.com|sec-if-cpt|sucuri_cloudproxy"
)
_ERROR = re.compile(
    r"^(?:error |http )?5\d\d(?:\W*$|\W+(?:error|internal|service|bad|gateway|server))|error (?:code )?5\d\d|"
    r"(?:server|critical|fatal|runtime|application|database) error|database connection|^error\W*$|"
    r"service (?:is )?unavailable|bad gateway|gateway time|web server is down|"
    r"something(?:'s| has)? (?:went|gone) wrong|an? (?:\w+ )?error (?:has )?occurred|under construction|"
    r"(?:under|for|scheduled|undergoing) (?:\w+ )?maintenance|maintenance mode|^(?:site )?maintenance\W*$|"
    r"temporarily (?:unavailable|offline|down|closed)|(?:^|be )back (?:soon|shortly)|be right back|"
    r"site (?:is )?coming soon|(?:updat|upgrad)ing (?:our|this) (?:web)?site|"
    r"account (?:has been )?suspended|technical (?:difficult|problem|issue)"
)
_NOT_FOUND = re.compile(
    r"^(?:error\W*)?404\b|\b404\W+(?:error|not found|page)|page (?:is )?not found|^not found\W*(?:$|[|–-])|"
    r"page\b[^.]{0,40}\b(?:(?:can(?:not|'t| not)|could(?: not|n't)) be found|(?:was not|wasn't) found|"
    r"(?:does not|doesn't|no longer) exists?|is no longer available)|seite nicht gefunden|"
    r"(?:can(?:not|'t)|could(?: not|n't)) (?:seem to )?find (?:the|that|this) page"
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
    is_empty = len(lines) <= 3 and not any(piece.place.menu for piece in page.pieces)
    if is_empty and (mark := _CHALLENGE_SCRIPT.search(page.tree.source)):
        return Reading(Verdict.BLOCKED, evidence=f"a challenge script ({mark[0].decode()}) and no content")
    return None


def saying(pattern: re.Pattern[str], texts: list[str]) -> str | None:
    said = (text for text in texts if len(text) < 300 and pattern.search(text.lower().replace("’", "'")))
    return next((text[:LONGEST_EVIDENCE] for text in said), None)


def not_a_vehicle(kind: PageKind, evidence: str) -> Reading:
    return Reading(Verdict.NOT_VEHICLE, kind=kind, evidence=evidence)

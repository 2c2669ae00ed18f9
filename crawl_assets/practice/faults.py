"""The ways in which a practice site can be made to misbehave."""

from enum import StrEnum

SHORT_RETRY_AFTER = 1
LONG_RETRY_AFTER = 3600
SLOW_SECONDS = 0.25
FLAKY_ONE_IN = 3


class Fault(StrEnum):
    UNAVAILABLE = "unavailable"  # 503
    RATE_LIMITED = "rate_limited"  # 429, with SHORT_RETRY_AFTER
    RATE_LIMITED_LONG = "rate_limited_long"  # 429, with LONG_RETRY_AFTER
    CHALLENGE = "challenge"  # a browser check, under status 200
    FORBIDDEN = "forbidden"  # 403
    MAINTENANCE = "maintenance"  # a notice, under status 200
    NOT_FOUND = "not_found"  # 404 to everything
    FLAKY = "flaky"  # 503 to one request in FLAKY_ONE_IN
    SLOW = "slow"  # right answers, SLOW_SECONDS late
    HANGING = "hanging"  # no answer, on a connection that stays open
    DROPPED = "dropped"  # the connection closes half way through the reply
    CUT_SITEMAP = "cut_sitemap"  # ends inside a URL; with no sitemap, the stock list sticks on page 1
    EMPTY_SITEMAP = "empty_sitemap"  # well formed, with no URLs; with no sitemap, an empty stock list
    SOLD_RIBBON = "sold_ribbon"  # every car's page gains one, which an outside style sheet hides
    GATE = "gate"  # cars' pages redirect to the home page, with a `returnUrl`

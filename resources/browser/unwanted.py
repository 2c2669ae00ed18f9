"""Requests that a page may make and that we never send: trackers, and the parts of a challenge."""

import re

_TRACKERS = """
    adnxs.com adobedtm.com adroll.com adsrvr.org amplitude.com analytics.google.com analytics.tiktok.com
    bat.bing.com clarity.ms cloudflareinsights.com crazyegg.com criteo.com criteo.net demdex.net
    doubleclick.net facebook.com facebook.net fullstory.com google-analytics.com googleadservices.com
    googlesyndication.com googletagmanager.com hotjar.com hotjar.io hs-analytics.net hs-scripts.com
    licdn.com mixpanel.com mouseflow.com newrelic.com nr-data.net omtrdc.net outbrain.com pinimg.com
    quantserve.com sc-static.net scorecardresearch.com segment.com segment.io sentry.io stats.wp.com
    taboola.com tiqcdn.com
"""
_PLAYERS_AND_MAPS = "maps.google.com maps.googleapis.com vimeo.com youtube-nocookie.com youtube.com"
_FONTS = "fonts.googleapis.com use.typekit.net"
_CHALLENGES = """
    arkoselabs.com awswaf.com captcha-delivery.com challenges.cloudflare.com datadome.co hcaptcha.com
    perimeterx.net px-cdn.net px-cloud.net recaptcha.net
"""
_HOSTS = "|".join(map(re.escape, f"{_TRACKERS} {_PLAYERS_AND_MAPS} {_FONTS} {_CHALLENGES}".split()))
_PATHS = (
    r"(?:gtm|gtag/js|matomo|piwik)\b|g/collect|cdn-cgi/(?:rum|zaraz|challenge-platform)|maps/embed|recaptcha/"
    r"|_Incapsula_Resource|\.well-known/sgcaptcha|\.within\.website/"
)
_UNWANTED = re.compile(rf"https?://(?:(?:[^/]*\.)?(?:{_HOSTS})[:/]|[^/]*/(?:{_PATHS}))")


def is_unwanted(url: str) -> bool:
    return bool(_UNWANTED.match(url))

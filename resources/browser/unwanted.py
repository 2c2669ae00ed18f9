"""Requests of a page's that we never send: trackers, chats, prefetches and parts of a challenge."""

import re

from resources.fetcher import Call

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
_CHATS = "crisp.chat gubagoo.io intercom.io livechatinc.com podium.com tawk.to tidio.co zopim.com"
_FONTS = "fonts.googleapis.com use.typekit.net"
_CHALLENGES = """
    arkoselabs.com awswaf.com captcha-delivery.com challenges.cloudflare.com datadome.co hcaptcha.com
    perimeterx.net px-cdn.net px-cloud.net recaptcha.net
"""
_HOSTS = "|".join(map(re.escape, f"{_TRACKERS} {_PLAYERS_AND_MAPS} {_CHATS} {_FONTS} {_CHALLENGES}".split()))
_PATHS = (
    r"(?:gtm|gtag/js|matomo|piwik)\b|g/collect|cdn-cgi/(?:rum|zaraz|challenge-platform)|maps/embed|recaptcha/"
    r"|_Incapsula_Resource|\.well-known/sgcaptcha|\.within\.website/|socket\.io/\?|sockjs/"
)
_UNWANTED = re.compile(rf"https?://(?:(?:[^/]*\.)?(?:{_HOSTS})[:/]|[^/]*/(?:{_PATHS}))")


def is_unwanted(call: Call) -> bool:
    # Frameworks fetch the page behind every link in view, and say so in a header.
    is_prefetch = any("prefetch" in name or name.endswith("purpose") for name in call.headers)
    return is_prefetch or bool(_UNWANTED.match(call.url))

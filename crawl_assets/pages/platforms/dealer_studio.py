"""Dealer Studio: Next.js pages with the whole car in JSON-LD and in the state's `carSSR`."""

from crawl_assets.pages.platforms import Platform

PLATFORM = Platform("Dealer Studio", signs=("edge.dealerstudio.com.au", '"autobot-car-name"'))

"""CarsGuide: Nuxt pages. The JSON-LD's `sku` is the listing's id, and not a stock number."""

from crawl_assets.pages.platforms import Platform

PLATFORM = Platform("CarsGuide", signs=("//www.carsguide.com.au/car/", "heroImage--soldBanner"))

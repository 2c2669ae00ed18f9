"""i-Motor: Gatsby pages, whose stock comes from a search index named for the dealer."""

from crawl_assets.pages.platforms import Platform

PLATFORM = Platform("i-Motor", signs=("i-motor.com.au", '"dealer_stock_'))

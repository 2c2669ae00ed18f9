"""Cars24: Next.js pages. A sold car's page answers 410."""

from crawl_assets.pages.platforms import Platform

PLATFORM = Platform("Cars24", signs=("//www.cars24.com.au/buy-used-",))

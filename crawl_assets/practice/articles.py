"""A dealer's pages that are not cars. Some name a year, a model and a price, as real ones do."""

from typing import NamedTuple


class Article(NamedTuple):
    title: str
    text: str


ARTICLES = {
    "/about-us": Article("About Us", "We have sold over 4,000 cars, and remember most of them fondly."),
    "/contact": Article("Contact Us", "Open Monday to Saturday, 8am to 5pm. We are 12 km from the city."),
    "/finance": Article("Finance", "Borrow $20,000 from $109 per week over five years, if approved."),
    "/sell-your-car": Article(
        "Sell Your Car", "Valued, sold and paid for in a day. We buy up to 200,000 km."
    ),
    "/recently-sold": Article(
        "Recently Sold", "Missed out? Tell us what you wanted and we will find another."
    ),
    "/warranty": Article("Warranty", "Extend your cover to 5 years or 175,000 km from $1,295."),
    "/service/book-online": Article("Book a Service", "Log-book servicing from $249, every 15,000 km."),
    "/privacy-policy": Article("Privacy Policy", "We keep your details only to answer your enquiry."),
    "/news/2024-toyota-hilux-review": Article(
        "2024 Toyota HiLux review", "Priced from $48,000 when new, it took our 1,200 km test in its stride."
    ),
    "/news/best-first-cars-under-15000": Article(
        "Best first cars under $15,000", "A 2016 Suzuki Swift or a 2015 Hyundai i30 is hard to fault."
    ),
}

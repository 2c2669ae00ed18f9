"""Pages of a small dealer's site."""

import json

CHALLENGE = """<html><head><title>Just a moment...</title></head>
<body><h1>Checking your browser before accessing the site</h1>
<p>Please verify you are a human.</p></body></html>"""
MAINTENANCE = """<html><head><title>Down for maintenance</title></head>
<body><h1>We are down for scheduled maintenance</h1><p>We will be back soon.</p></body></html>"""
SHELL = """<html><head><title>Acme Motors</title></head><body><div id="root"></div>
<noscript>You need to enable JavaScript to run this app.</noscript>
<script src="/app.js"></script></body></html>"""


def page(body="", title="Acme Motors"):
    words = "Family owned since 1982, and open six days a week for friendly advice. " * 6
    return (
        f"<html><head><title>{title}</title></head><body><h1>{title}</h1>{body}<p>{words}</p></body></html>"
    )


def car_page(number=1):
    car = {
        "@type": "Car",
        "name": "2019 Kia Rio",
        "brand": {"name": "Kia"},
        "model": "Rio",
        "vehicleModelDate": "2019",
        "mileageFromOdometer": {"value": 41000, "unitCode": "KMT"},
        "offers": {"price": 15000 + number, "priceCurrency": "AUD"},
    }
    data = f'<script type="application/ld+json">{json.dumps(car)}</script>'
    return page(f"{data}<p>${15000 + number:,}</p>", "2019 Kia Rio")


def add_cars(site, count, path="/car/2019-kia-rio-{}"):
    paths = [path.format(1000 + number) for number in range(count)]
    site.routes |= {each: car_page(number) for number, each in enumerate(paths)}
    return [site.url + each for each in paths]


def links(urls):
    return "".join(f'<a href="{url}">Details</a>' for url in urls)


def urlset(urls):
    return f"<urlset>{''.join(f'<url><loc>{url}</loc></url>' for url in urls)}</urlset>"


def index(urls):
    return f"<sitemapindex>{''.join(f'<sitemap><loc>{url}</loc></sitemap>' for url in urls)}</sitemapindex>"

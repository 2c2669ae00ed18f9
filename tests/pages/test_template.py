"""A site's template: what it learns, what it leaves to the judge, and what it shares."""

from dataclasses import replace

import pytest

from crawl_assets.model import Verdict
from crawl_assets.pages import site_reader
from crawl_assets.pages.reader import read_page
from crawl_assets.pages.site_reader import SiteReader
from crawl_assets.pages.template.learnt import PROOF, Template
from tests.dealers import advert
from tests.pages.making import CARDS, json_ld, page

NAMES = ("Toyota HiLux SR5", "Mazda CX-5 Touring", "BMW 320i Sport Line", "Kia Rio S", "Ford Ranger XLT")
COLOURS = ("White", "Red", "Graphite")


def address(car, host="dealer.com.au"):
    return f"https://{host}/stock/{4000 + car}"


def facts(car):
    made = advert(car)
    return f"{made.year} {NAMES[car % 5]}", 12_990 + 730 * car, made.km, made.vin, made.stock


def labelled(car, extra=""):
    name, price, km, vin, stock = facts(car)
    rows = {"Kilometres": f"{km:,} km", "VIN": vin, "Stock No": stock, "Colour": COLOURS[car % 3]}
    table = "".join(f"<tr><th>{label}</th><td>{value}</td></tr>" for label, value in rows.items())
    basis = "Drive away" if car % 4 else "Excl. govt. charges"
    return page(
        f'<main>{extra}<h1>{name}</h1><div class="offer"><p class="price">${price:,}</p><small>{basis}</small>'
        f"<p>From ${price // 200} per week</p></div><table>{table}</table>"
        f'<section class="similar"><h2>Similar cars</h2>{CARDS}</section></main>',
        title=f"{name} | Jarrah Motors",
        head=f'<link rel="canonical" href="/stock/{4000 + car}"><meta property="og:image" content="/{car}.jpg">',
    )


def with_data(car):
    name, price, km, vin, _ = facts(car)
    offer = {"@type": "Offer", "price": price, "priceCurrency": "AUD", "availability": "InStock"}
    data = {"@type": "Car", "name": name, "vehicleIdentificationNumber": vin, "offers": offer}
    was = f"<del>${price + 2000:,}</del>" if car % 3 == 0 else ""
    return page(
        f'<div class="post-{9000 + car} car"><div class="ribbon" hidden>SOLD</div><h1>{name}</h1>'
        f'<div>{was}<b class="price">${price:,}</b></div><ul><li>{km:,} km</li>'
        f"<li>{'Automatic' if car % 2 else 'Manual'}</li><li>Petrol</li></ul></div>",
        head=json_ld(data),
    )


def in_pieces(car):
    name, price, km, _, stock = facts(car)
    year, make, rest = name.split(" ", 2)
    return page(
        f"<h1><span>{year}</span> <span>{make}</span> {rest}</h1>"
        f'<div class="price"><sup>$</sup>{price:,}</div><div class="facts"><div><b>{km:,}</b><small>Kilometres'
        f'</small></div><div><b>{stock}</b><small>Stock</small></div></div><p class="colour">{COLOURS[car % 3]}</p>'
    )


DESIGNS = {"labelled": labelled, "with data": with_data, "in pieces": in_pieces}

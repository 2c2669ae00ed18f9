"""Stock lists that a frame or a script fills, and the calls behind them."""

from base64 import urlsafe_b64encode
from collections.abc import Sequence
from typing import Any
from urllib.parse import parse_qsl

import orjson

from crawl_assets.practice.addresses import MODEL_LISTS, STOCK_LIST_PATH
from crawl_assets.practice.advert import Advert
from crawl_assets.practice.habits import Loading
from crawl_assets.practice.pages import CARS_A_LIST_PAGE, Pages, bare_page, list_markup
from crawl_assets.practice.replies import Reply
from crawl_assets.practice.requests import Request, whole_number

_SEARCH_KEY = "practice-search-key"
_SHOW = """
const results = document.querySelector('#results'), more = document.querySelector('#more');
const card = (car, link) => `<article><a href="${link}"><h3>${car.year} ${car.make} ${car.model}</h3></a>
  <b>${car.price ? '$' + car.price.toLocaleString('en-AU') : 'POA'}</b> ${car.odometer} km</article>`;
const ask = async (...call) => (await fetch(...call)).json();
"""
_SCRIPTS = {
    Loading.GET_CALL: """
let page = 0;
more.onclick = async () => {
  const found = await ask(`/api/stock?condition=used&page=${++page}&per_page=12`);
  results.innerHTML = found.vehicles.map(car => card(car, car.url)).join('');
  more.disabled = page >= found.pages;
};
more.onclick();""",
    Loading.POST_CALL: """
let offset = 0;
more.onclick = async () => {
  const body = JSON.stringify({queries: [{indexUid: 'cars', q: '', limit: 12, offset}]});
  const headers = {'Content-Type': 'application/json', Authorization: 'Bearer KEY'};
  const [found] = (await ask('/api/multi-search', {method: 'POST', headers, body})).results;
  results.innerHTML += found.hits.map(car => card(car, car.url)).join('');
  more.hidden = (offset += 12) >= found.estimatedTotalHits;
};
more.onclick();""".replace("KEY", _SEARCH_KEY),
    Loading.LOAD_MORE: """
let paged = 1;
more.onclick = async () => {
  const body = new URLSearchParams({action: 'more_cars', paged: ++paged});
  const found = await ask('/ajax', {method: 'POST', body});
  results.insertAdjacentHTML('beforeend', found.html);
  more.hidden = !found.more;
};""",
    Loading.ENDLESS_SCROLL: """
let call = '/api/feed', busy = false;
async function next() {
  if (busy || !call || innerHeight + scrollY < document.body.scrollHeight - 300) return;
  busy = true;
  const found = await ask(call);
  results.innerHTML += found.items.map(car => card(car, car.url)).join('');
  call = found.cursor && `/api/feed?after=${found.cursor}`;
  busy = false;
}
ask(call).then(found => {
  results.innerHTML = found.items.map(car => card(car, car.url)).join('');
  call = found.cursor && `/api/feed?after=${found.cursor}`;
  addEventListener('scroll', next);
});""",
    Loading.SINGLE_PAGE_APP: """
let skip = 0;
const [, section, id] = location.pathname.split('/');
more.onclick = async () => {
  const found = await ask(`/api/vehicles?skip=${skip}&take=12`);
  results.innerHTML += found.data.map(car => card(car, `/cars/${car.id}`)).join('');
  more.hidden = (skip += 12) >= found.meta.count;
};
if (section === 'used-cars') more.onclick();
else {
  more.remove();
  if (id) ask(`/api/vehicles/${id}`).then(car => results.innerHTML = car.id ? card(car, '') : 'Not found');
}""",
}
_APP = (
    '<!DOCTYPE html><html lang="en"><head><meta charset="utf-8"><title>Used cars</title>'
    '<script type="module" src="/assets/app.js"></script></head><body><div id="root"></div></body></html>',
)
_APP_FRAME = (
    f'document.querySelector("#root").innerHTML = `<nav><a href="{STOCK_LIST_PATH}">Our stock</a></nav>'
    '<div id="results"></div><button id="more">Show more</button>`;'
)
_SCRIPT_TAG = '<style>#results article{height:320px}</style><script src="/assets/app.js" defer></script>'


def scripted_reply(loading: Loading, request: Request, stock: Sequence[Advert], pages: Pages) -> Reply | None:
    """None for what the site answers as any other would."""
    if request.path == "/assets/app.js" and loading in _SCRIPTS:
        frame = _APP_FRAME if loading is Loading.SINGLE_PAGE_APP else ""
        return Reply(200, (frame + _SHOW + _SCRIPTS[loading],), "text/javascript")
    if (data := _call(loading, request, stock)) is not None:
        return Reply(200, orjson.dumps(data), "application/json")
    if loading is Loading.SINGLE_PAGE_APP:
        return Reply(200, _APP)
    if loading is Loading.IFRAME and request.path == "/embed/widget":
        number = whole_number(request.query.get("page")) or 1
        link = "/embed/widget?dealer=417&amp;page="
        return Reply(200, bare_page("Stock", list_markup(_page(stock, number), len(stock), number, link)))
    if request.path.rstrip("/") == STOCK_LIST_PATH or request.path in MODEL_LISTS:
        return Reply(200, pages.titled("Used cars for sale", _list_before_scripts(loading, stock)))
    return None


def _list_before_scripts(loading: Loading, stock: Sequence[Advert]) -> str:
    if loading is Loading.IFRAME:
        return '<iframe src="/embed/widget?dealer=417" width="100%" height="2400"></iframe>'
    cards = _cards(_page(stock, 1)) if loading is Loading.LOAD_MORE else ""
    words = "Next" if loading is Loading.GET_CALL else "Load more"
    hidden = loading is Loading.ENDLESS_SCROLL or (cards and len(stock) <= CARS_A_LIST_PAGE)
    button = f'<button id="more" type="button"{" hidden" if hidden else ""}>{words}</button>'
    return f'<div id="results">{cards}</div>{button}{_SCRIPT_TAG}'


def _call(loading: Loading, request: Request, stock: Sequence[Advert]) -> object:
    query, total = request.query, len(stock)
    match loading, request.path.split("/")[1:]:
        case Loading.GET_CALL, ["api", "stock"]:
            cars = _records(_page(stock, whole_number(query.get("page")) or 1))
            return {"total": total, "pages": -(-total // CARS_A_LIST_PAGE), "vehicles": cars}
        case Loading.POST_CALL, ["api", "multi-search"] if request.authorization == f"Bearer {_SEARCH_KEY}":
            hits = _records(_from(stock, orjson.loads(request.body)["queries"][0]["offset"]))
            return {"results": [{"indexUid": "cars", "hits": hits, "estimatedTotalHits": total}]}
        case Loading.LOAD_MORE, ["ajax"]:
            number = whole_number(dict(parse_qsl(request.body.decode())).get("paged")) or 1
            return {"html": _cards(_page(stock, number)), "more": number * CARS_A_LIST_PAGE < total}
        case Loading.ENDLESS_SCROLL, ["api", "feed"]:
            first = {_cursor(each): place for place, each in enumerate(stock)}.get(query.get("after", ""), 0)
            following = stock[first + CARS_A_LIST_PAGE :]
            cursor = _cursor(following[0]) if following else None
            return {"items": _records(_from(stock, first)), "cursor": cursor}
        case Loading.SINGLE_PAGE_APP, ["api", "vehicles"]:
            cars = [_record(each) for each in _from(stock, whole_number(query.get("skip")) or 0)]
            return {"data": cars, "meta": {"count": total}}
        case Loading.SINGLE_PAGE_APP, ["api", "vehicles", number]:
            return next((_record(each) for each in stock if str(each.number) == number), {})
    return None


def _from(stock: Sequence[Advert], first: int) -> Sequence[Advert]:
    return stock[first : first + CARS_A_LIST_PAGE]


def _page(stock: Sequence[Advert], number: int) -> Sequence[Advert]:
    return _from(stock, (number - 1) * CARS_A_LIST_PAGE)


def _cursor(advert: Advert) -> str:
    return urlsafe_b64encode(f"ad:{advert.number}".encode()).decode().rstrip("=")


def _cards(adverts: Sequence[Advert]) -> str:
    return "".join(advert.card() for advert in adverts)


def _records(adverts: Sequence[Advert]) -> list[dict[str, Any]]:
    return [_record(advert) | {"url": advert.path} for advert in adverts]


def _record(advert: Advert) -> dict[str, Any]:
    car = advert.car
    return {
        **{"id": advert.number, "year": car.year, "make": car.make, "model": car.model, "badge": car.variant},
        **{"price": advert.price, "weeklyRepayment": advert.weekly, "odometer": car.odometer_km},
        **{"stockNumber": car.stock_number, "vin": car.vin, "reserved": advert.reserved},
    }

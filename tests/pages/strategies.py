"""Pages put together at random from the things that the reader looks for."""

import json

from hypothesis import strategies as st

from tests.pages.making import CAR, CARDS, H1, PRICE, SPECS, VIN, card, hilux, json_ld

_FRAGMENTS = [
    *(CAR, CARDS, H1, PRICE, SPECS, VIN, card(), json_ld(hilux())),
    *(
        f"<{tag}>"
        for tag in ("div", "p", "li", "td", "th", "tr", "dt", "dd", "b", "h1", "h2", "s", "nav", "title")
    ),
    *(
        f"</{tag}>"
        for tag in ("div", "p", "td", "tr", "a", "b", "h1", "nav", "script", "title", "table", "svg")
    ),
    *(
        "<script>",
        "<svg>",
        "<!--",
        "-->",
        "<",
        ">",
        '"',
        "'",
        "<a href=/x>",
        '<div class="',
        "<br>",
        "<main>",
    ),
    *("<div class=price>", "<div class=related>", "<div hidden>", "<span itemprop=brand>", "<b class=year>"),
    *('<meta itemprop="name" content="', '<meta property="og:image" content="', '<p data-price="9000">'),
    *(
        "<script>self.__next_f.push([1,",
        "<script>window.__NUXT__=(function(a){",
        "}(",
        "{model:a,price:",
        "[",
        "}",
    ),
    *(
        "2019",
        "Toyota",
        "Range",
        "Mazda3",
        "HiLux",
        "Model",
        "Odometer",
        "Price",
        "Make",
        "Year:",
        "km",
        "$",
        "€",
    ),
    *(
        "45,990",
        ",990",
        "84 500",
        "Sold",
        "POA",
        "Was",
        "per week",
        "Drive away",
        "Similar vehicles",
        " ",
        " - ",
    ),
    *(
        "This vehicle has been sold",
        "Page not found",
        "\0",
        "&#0;",
        "&#xD800;",
        "\\ud800",
        "&",
        "²",
        "٣",
        "İ",
    ),
]
_KEYS = [
    *(
        "@type",
        "@id",
        "@graph",
        "offers",
        "itemOffered",
        "itemReviewed",
        "name",
        "brand",
        "make",
        "model",
        "year",
    ),
    *(
        "price",
        "odometer",
        "vin",
        "value",
        "label",
        "unitCode",
        "image",
        "url",
        "status",
        "location",
        "engine",
    ),
    *("vehicle", "results", "specs", "city", "badge", "priceType", "data", "id", "sku", "color", "address"),
]
_WORDS = [
    "Car",
    "Product",
    "Toyota",
    "2019 Kia Rio",
    VIN,
    "45,990",
    "sold",
    "$a",
    "$1",
    "\ud800\0x",
    "http://[",
]

_values = st.recursive(
    st.none()
    | st.booleans()
    | st.integers(-2, 9)
    | st.integers()
    | st.floats()
    | st.sampled_from(_WORDS)
    | st.text(max_size=8),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.sampled_from(_KEYS), inner, max_size=6),
    max_leaves=14,
)
_cars = st.dictionaries(st.sampled_from(_KEYS), _values, max_size=5).map(lambda changes: hilux(**changes))
_WRAPPERS = [
    json_ld,
    lambda text: f'<script type="application/json">{text}</script>',
    lambda text: f'<script type="application/json">[["Reactive",1],{text},0,1,[1,2],{{"model":2}}]</script>',
    lambda text: f"<script>var state = {text[:-3]}</script>",
    lambda text: f"<script>self.__next_f.push([1,{json.dumps(f'a:{text}')}])</script>",
]
_scripts = st.builds(lambda wrap, value: wrap(json.dumps(value)), st.sampled_from(_WRAPPERS), _cars | _values)

markup = st.lists(st.sampled_from(_FRAGMENTS), max_size=40).map("".join).map(str.encode)
pages = (
    st.binary(max_size=200)
    | markup
    | st.builds(lambda text, data: text + data.encode(), markup, _scripts)
    | _scripts.map(str.encode)
)

// A yard's pricing report, from the files that yard_pages.py wrote.

const CARS_AT_ONCE = 25;

// The files have the most overpriced first, and cars with no estimate last.
const ORDERS = {
  "": () => 0,
  under: (a, b) => (a.gap === null) - (b.gap === null) || a.gap_percent - b.gap_percent,
  days: (a, b) => b.days_listed - a.days_listed,
};

const toItsView = (car) => pageLink(`car.html?car=${car.key}`, "name", car.name);

function besideTheMarket(yard, { market, currency, fewest_valued }) {
  const money = (amount) => inCurrency(amount, currency, currency);
  const whole = (share) => `${Math.round(share)}%`;
  const figures = [
    ["Median price", "median_price", money],
    ["Median year", "median_year", String],
    ["Median odometer", "median_odometer_km", (km) => `${commas(km)} km`],
    ["Median time listed", "median_days_listed", (days) => (days ? counted(days, "day") : UNKNOWN)],
    ["Median gap", "median_gap_percent", (share) => withSign(share, asPercent)],
    ["Above market", "above_market_percent", whole],
    ["Below market", "below_market_percent", whole],
  ];
  const cell = (row, field, words) => {
    const isSound = row[field] !== null && (!field.endsWith("percent") || row.valued_cars >= fewest_valued);
    return element("td", "numeric", isSound ? words(row[field]) : UNKNOWN);
  };
  const rows = figures.map(([label, ...figure]) =>
    element("tr", "", element("th", "", label), cell(yard, ...figure), cell(market, ...figure)),
  );
  byId("beside").replaceChildren(...rows);
  byId("rests").textContent = joined(
    " ",
    `From this yard's ${counted(yard.live_cars, "car")} and the market's ${commas(market.live_cars)}.`,
    yard.valued_cars < fewest_valued
      ? `Gaps and ratings need ${fewest_valued} cars with an estimate, and it has ${yard.valued_cars}.`
      : `Gaps and ratings are from its ${commas(yard.valued_cars)} with an estimate, and allow for model, age and distance.`,
    "Time listed counts from when we first saw a car.",
  );
}

function pricedCar(car, index) {
  const money = (amount, of = car) => inCurrency(amount, of.priced_in, index.currency);
  const rival = (other) =>
    element(
      "li",
      "",
      toItsView(other),
      element("b", "", money(other.price, other)),
      small(joined(" · ", distance(other), other.source_name, other.distance_km && `${commas(other.distance_km)} km away`,
        other.differs && `differs in ${other.differs}`)),
      small(other.adjusted && `${money(other.adjusted)} like for like`),
    );
  const facts = element(
    "dl",
    "",
    fact("Asking", car.price === null ? "No price" : money(car.price)),
    car.estimate !== null && fact("Estimate", money(car.estimate)),
    car.gap !== null && fact("Gap", `${withSign(car.gap, money)} (${withSign(car.gap_percent, asPercent)})`),
    fact("Listed", daysListed(car.days_listed, car.at_least) || "not known yet"),
  );
  const title = element("p", "", toItsView(car), car.unsure && badge("May have sold", "warn"), small(distance(car)));
  const rivals = car.rivals.map((cells) => rival(named(index.rival, cells)));
  return element(
    "li",
    "",
    element("div", "", title, facts, small(rated(car.rating)), small(car.estimate === null && joined(": ", "No estimate", car.note))),
    rivals.length ? element("div", "", small("Nearest rivals"), element("ol", "lines", ...rivals)) : small("No other yard has a car like it."),
  );
}

function listCars(cars, index) {
  let waiting;
  const showMore = () => {
    byId("cars").append(...waiting.splice(0, CARS_AT_ONCE).map((car) => pricedCar(car, index)));
    byId("shown").textContent = `${commas(cars.length - waiting.length)} of ${counted(cars.length, "car")}`;
    byId("more").hidden = !waiting.length;
  };
  byId("more").onclick = showMore;
  byId("sort").onchange = () => {
    waiting = [...cars].sort(ORDERS[byId("sort").value]);
    byId("cars").replaceChildren();
    showMore();
  };
  byId("sort").onchange();
}

async function showYard(source) {
  const { built, content: index } = await load("yards/index");
  const file = new Map(index.files).get(source);
  if (file === undefined) return (byId("missing").hidden = false);
  const yard = (await load(`yards/${file}`, built)).content.find((each) => each.source === source);
  document.title = `${yard.name} · Yardwatch`;
  byId("name").textContent = yard.name;
  const about = [
    yard.live_cars
      ? pageLink(`search.html?${new URLSearchParams({ source })}`, "", `${counted(yard.live_cars, "car")} for sale`)
      : "No car is for sale here now",
    joined(", ", yard.suburb, yard.state),
    isWebAddress(yard.url) && link(yard.url, "", "Its website"),
    pageLink("yards.html", "", "All yards"),
  ];
  byId("about").replaceChildren(...about.filter(Boolean).flatMap((part) => [" · ", part]).slice(1));
  if (!yard.live_cars) return;
  besideTheMarket(yard, index);
  listCars(yard.cars.map((cells) => named(index.car, cells)), index);
  byId("report").hidden = false;
}

showYard(new URLSearchParams(location.search).get("source")).catch(() => sayNotLoaded("This yard"));

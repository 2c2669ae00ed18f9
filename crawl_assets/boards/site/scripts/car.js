// One car: its price and rating, where it is listed, its price history, and the cars that it compares with.

function facts(pairs) {
  const known = Object.entries(pairs).filter(([, value]) => value);
  return element("dl", "", ...known.map(([name, value]) => fact(name, value)));
}

function warning(car) {
  const unread = car.unread_since && `We have not been able to check this car since ${day(car.unread_since)}.`;
  const doubt = car.in_doubt && "The yard's site no longer clearly shows this car for sale.";
  return (unread || doubt) && element("p", "notice", `${joined(" ", doubt, unread)} It may have sold, so ask before you go.`);
}

function offer(car, usual) {
  const money = (amount) => inCurrency(amount, car.priced_in, usual);
  const basis = BASES[car.price_basis] ?? "on-road costs not stated";
  const bare = car.price_basis === "drive_away" && car.price_excl_charges && `${money(car.price_excl_charges)} excl. charges`;
  const price = car.price === null ? noPrice(car, usual) : [money(car.price), small(joined(" · ", basis, bare))];
  const onRoad = isEstimated(car) && element("p", "on-road", element("b", "", `About ${money(car.drive_away_estimate)} drive away`),
    small(`An estimate with ${car.state} duty, before transfer fees.`));
  return element(
    "section",
    "panel part",
    element("div", "headline", element("p", "asking", ...price), star(keyOf(car), nameOf(car))),
    onRoad,
    car.is_live ? verdict(car, money) : element("p", "", badge("Gone", "rating warn"), ` ${joined(". ", day(car.ended_at), car.how_gone)}.`),
    warning(car),
    facts({ Odometer: distance(car), Where: joined(", ", car.suburb, car.state), "Listed for": daysListed(car.days_on_yard, car.at_least) }),
    car.is_live && isWebAddress(car.url) && link(car.url, "visit", `See it at ${car.source_name}`),
  );
}

function whereListed(car, usual) {
  const lines = car.listings.map((each) =>
    element("li", "",
      link(each.url, "name", each.source_name),
      element("b", "", !each.is_live ? "No longer listed" : each.price && inCurrency(each.price, each.priced_in, usual)),
      small(`${each.is_live ? "Last checked" : "Last seen for sale"} ${time(each.last_read_at)}`, each.in_doubt && badge("May have sold", "warn")),
      small(each.is_live && BASES[each.price_basis]),
    ),
  );
  return section("Where it is listed", element("ol", "lines", ...lines));
}

async function showCar(key) {
  const [car, { content: index }] = await Promise.all([lookUp(key), load("cars/index")]);
  byId("missing").hidden = Boolean(car);
  if (!car) return;
  const usual = index.currency;
  const money = (amount) => inCurrency(amount, car.priced_in, usual);
  document.title = `${nameOf(car)} · Yardwatch`;
  byId("name").replaceChildren(nameOf(car), ...flags(car).filter(Boolean));
  byId("about").textContent = joined(" · ", car.body, car.transmission, car.fuel, car.drive);
  const photo = addPhoto(element("div", "photo large"), car, `The dealer's photo of this ${nameOf(car)}`);
  const details = facts({ Engine: car.engine, Colour: car.colour, "Stock number": car.stock_number, VIN: car.vin });
  const model = joined(" ", car.make, car.model);
  const more = element("div", "offers",
    car.make && car.model && pageLink(`search.html?${new URLSearchParams({ make: car.make, model: car.model })}`, "pill", `Every ${model} for sale`),
    car.page && pageLink(car.page, "pill", `${model} prices`),
    pageLink(`search.html?${new URLSearchParams({ source: car.source })}`, "pill", `More at ${car.source_name}`));
  const last = section("Details", details.children.length && details, more);
  const parts = [photo, offer(car, usual), closestCars(car, money), estimateParts(car, money), priceHistory(car, usual), whereListed(car, usual), last];
  byId("car").append(...parts.filter(Boolean));
  const home = fileOf(index, keyOf(car));
  const near = await Promise.all([home - 1, home, home + 1].map(carsIn));
  last.before(amongItsKind(car, near.flatMap((cars) => [...cars.values()]), usual) ?? "");
}

showCar(new URLSearchParams(location.search).get("car") ?? "").catch(() => sayNotLoaded("This car's details"));

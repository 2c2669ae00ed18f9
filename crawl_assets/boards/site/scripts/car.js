// One car: its price and rating, where it is listed, its price history, and its place among its comparables.

const { car, places, near, usual } = await lookUp(new URLSearchParams(location.search).get("car") ?? "", 1);
const money = (amount, place = car) => inCurrency(amount, place.priced_in, usual);
const nameOf = (each) => joined(" ", each.year, each.make, each.model, each.variant) || "Unnamed car";
const distance = (each) => each.odometer_km !== null && `${commas(each.odometer_km)} km`;

function facts(pairs) {
  const known = Object.entries(pairs).filter(([, value]) => value);
  return element("dl", "", ...known.map(([name, value]) => element("div", "", element("dt", "", name), element("dd", "", value))));
}

function estimate() {
  if (!car.is_live) return element("p", "", badge("Gone", "rating warn"), ` ${time(car.ended_at)}: ${car.evidence ?? ""}`);
  if (car.estimate === null) return element("p", "quiet", `No estimate: ${car.note}.`);
  const gap = car.price === null ? 0 : car.estimate - car.price;
  return element(
    "p",
    "",
    rated(car.rating),
    element("span", "estimate-words",
      gap ? `${money(Math.abs(gap))} ${gap > 0 ? "under" : "over"} the estimate of ` : "The estimate is ",
      `${money(car.estimate)}. Four in five such cars ask ${money(car.low)} to ${money(car.high)}.`),
  );
}

function offer() {
  const basis = BASES[car.price_basis] ?? "on-road costs not stated";
  const bare = car.price_basis === "drive_away" && car.price_excl_charges && `${money(car.price_excl_charges)} excl. charges`;
  const price = car.price === null ? noPrice(car, usual) : [money(car.price), small(joined(" · ", basis, bare))];
  const listed = places.map((place) =>
    element("li", "",
      link(place.url, "name", place.source_name),
      element("b", "", !place.is_live ? "No longer listed" : place.price && money(place.price, place)),
      small(`${place.is_live ? "Last checked" : "Last seen for sale"} ${time(place.last_read_at)}`),
      small(place.is_live && BASES[place.price_basis]),
    ),
  );
  return element(
    "section",
    "panel part",
    element("p", "asking", ...price),
    estimate(),
    facts({ Listed: daysListed(car.days_on_yard, car.at_least), Odometer: distance(car), Where: joined(", ", car.suburb, car.state) }),
    car.is_live && isWebAddress(car.url) && link(car.url, "visit", `See it at ${car.source_name}`),
    element("h2", "", "Where it is listed"),
    element("ol", "lines", ...listed),
  );
}

function priceHistory() {
  // Each change says what it was from: a switch of basis in between is a gap in the line, not a change.
  const changes = car.changes ?? [];
  const end = Math.max(car.last_read_at, car.first_seen + 1);
  const path = changes.map(([at, before, after], place) => [changes[place - 1]?.[0] ?? car.first_seen, at, before, after]);
  if (car.price !== null) path.push([changes.at(-1)?.[0] ?? car.first_seen, end, car.price, car.price]);
  if (!path.length) return null;
  const prices = path.flatMap(([, , before, after]) => [before, after]);
  const dates = [car.first_seen, end];
  const said = changes.length
    ? changes.map(([at, before, after]) => `${day(at)}: ${money(before)} to ${money(after)}`).join(" · ")
    : `No change seen since ${day(car.first_seen)}.`;
  return section(
    "Price history",
    plot({
      summary: `Price history. ${said}`,
      across: { from: dates[0], to: end, ticks: dates, words: day },
      up: axis([Math.min(...prices) * 0.97, Math.max(...prices) * 1.03], briefMoney(car.priced_in, usual)),
      marks: (x, y) =>
        path.flatMap(([from, to, before, after]) => [
          shape("path", { d: `M${x(from)} ${y(before)}H${x(to)}V${y(after)}`, class: "steps" }),
          dot(x(to), y(after), 4, "this", `${day(to)}: ${money(after)}`),
        ]),
    }),
    small(said),
  );
}

function comparables() {
  const alike = near.filter(
    (other) =>
      other !== car && other.model && other.shelf.slice(0, 8) === car.shelf.slice(0, 8) &&
      other.priced_in === car.priced_in && Math.abs(other.year - car.year) <= COMPARABLE_YEARS &&
      other.price !== null && other.odometer_km !== null && !other.written_off,
  );
  if (!alike.length || car.odometer_km === null) return [];
  // As `Evidence.closest` in evidence.py.
  const differs = (other, field) => plainKey(other[field]) !== plainKey(car[field]);
  const unlike = (other) =>
    Math.abs(other.year - car.year) + Math.abs(other.odometer_km - car.odometer_km) / KM_WORTH_A_YEAR +
    2 * differs(other, "variant") + 4 * differs(other, "model");
  alike.sort((one, other) => unlike(one) - unlike(other));
  const all = [car, ...alike];
  const count = `${commas(alike.length)} of ${counted(Math.max(car.comparables, alike.length), "comparable")}`;
  const marks = (x, y) => {
    const mark = (each, radius, kind) =>
      dot(x(each.odometer_km), y(each.price), radius, kind, joined(" · ", nameOf(each), distance(each), money(each.price)));
    const here = x(car.odometer_km);
    return [
      ...alike.toReversed().map((other) => mark(other, 3.5, Math.abs(other.year - car.year) <= 1 ? "other near" : "other")),
      car.estimate && shape("path", { d: `M${here - 6} ${y(car.low)}h12m-6 0V${y(car.high)}m-6 0h12`, class: "range" }),
      car.price && mark(car, 7, "this"),
    ];
  };
  const key = (kind, words) => element("span", `key ${kind}`, words);
  const lines = alike.slice(0, MOST_NAMED).map((other) =>
    element("li", "", linkToCar(other, nameOf(other)), element("b", "", money(other.price)),
      small(joined(" · ", distance(other), other.source_name, other.state)), small(!other.is_live && "gone")),
  );
  return [
    section(
      "Among its comparables",
      plot({
        summary: `Price against odometer, for this car and ${count}. The closest are listed below.`,
        across: axis([0, ...all.map((each) => each.odometer_km)], brief),
        up: axis([car.low, car.high, ...all.map((each) => each.price)].filter(Boolean), briefMoney(car.priced_in, usual)),
        marks,
      }),
      small(key("this", car.estimate ? "This car, and its range" : "This car"), key("near", "Within a year of its age"), key("", "Others")),
      small(`Price against kilometres, with ${count}: the same model, within ${COMPARABLE_YEARS} years.`),
    ),
    section("Most like it", element("ol", "lines", ...lines)),
  ];
}

if (car) {
  document.title = `${nameOf(car)} · Yardwatch`;
  byId("name").replaceChildren(nameOf(car), ...flags(car).filter(Boolean));
  byId("about").textContent = joined(" · ", car.body, car.transmission, car.fuel, car.drive);
  const frame = element("div", "photo large");
  addPhoto(frame, places, `The dealer's photo of this ${nameOf(car)}`);
  const details = facts({ Engine: car.engine, Colour: car.colour, "Stock number": car.stock_number, VIN: car.vin });
  const parts = [frame, offer(), priceHistory(), ...comparables(), details.children.length && section("Details", details)];
  byId("car").append(...parts.filter(Boolean));
}
byId("missing").hidden = Boolean(car);

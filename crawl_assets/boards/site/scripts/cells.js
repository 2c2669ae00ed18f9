// How each kind of cell is drawn.

function linkToCars(row, wanted, words) {
  if (!row.live_cars || !Object.values(wanted).every(Boolean)) return element("b", "", words);
  return pageLink(`search.html?${new URLSearchParams(wanted)}`, "stock", words);
}

// What finds the cars behind a row of Market or Yards.
const carsOf = ({ source, make, model, currency }) => (source ? { source } : { make, model, ...(currency && { currency }) });
const reportOn = (row, words) => (row.page ? pageLink(row.page, "name", words) : element("span", "name", words));

function otherYards({ source_names, source_name }) {
  const others = source_names.filter((name) => name !== source_name);
  return others.length === 1 ? others[0] : counted(source_names.length - 1, "other yard");
}

function cellsFor({ currency: usual }, { fields }) {
  const mostStock = fields.live_cars?.values.reduce((most, cars) => Math.max(most, cars), 1);
  const money = (amount, row) => inCurrency(amount, row.priced_in ?? row.currency, usual);
  const range = (low, high, row) => `${money(low, row)}–${commas(high)}`;
  const known = (draw) => (value, row) => (value === null ? [UNKNOWN] : draw(value, row));

  return {
    plain: known((value) => [String(value)]),
    count: known((number) => [commas(Math.round(number))]),
    km: known((km) => [`${commas(km)} km`]),
    time: known((minutes) => [time(minutes)]),
    day: known((minutes) => [day(minutes)]),
    days: known((days, row) => [daysListed(days, row.at_least)]),
    percent: known((share) => [withSign(share, asPercent)]),
    car: (make, row) => [
      thumbnail(row),
      element(
        "div",
        "",
        linkToCar(row, joined(" ", make, row.model, row.variant) || "Unnamed car"),
        small(joined(" · ", row.body, row.transmission, row.fuel, row.drive)),
        small(...flags(row)),
      ),
      star(keyOf(row), nameOf(row)),
    ],
    price: (price, row) =>
      price === null
        ? noPrice(row, usual)
        : [
            element("b", "", money(price, row)),
            small(BASES[row.price_basis]),
            isEstimated(row) && small(`est. ${money(row.drive_away_estimate, row)} drive away`),
            small(rated(row.rating)),
          ],
    yard: (name, row) => [
      name,
      small(joined(" · ", joined(", ", row.suburb, row.state), Number.isFinite(row.distance) && `${commas(Math.round(row.distance))} km away`)),
      Array.isArray(row.source_names) && small(`also at ${otherYards(row)}`),
    ],
    cut: (share, row) => [
      element("b", "good", `${money(row.drop, row)} · ${asPercent(share)}`),
      small(`was ${money(row.previous_price, row)}`),
    ],
    saving: (share, row) => [element("b", "good", money(row.saving, row)), small(asPercent(share))],
    estimate: (estimate, row) => [money(estimate, row), small(range(row.low, row.high, row))],
    gone: (minutes, row) => [day(minutes), small(row.how_gone)],
    model: (make, row) => [
      reportOn(row, joined(" ", make, row.model ?? "(model unknown)")),
      row.median_year &&
        small(joined(", ", `typically ${row.median_year}`, row.median_odometer_km && `${commas(row.median_odometer_km)} km`)),
    ],
    stock: (cars, row) => {
      const bar = element("span", "bar");
      bar.style.width = `${(4 * cars) / mostStock}rem`;
      return [linkToCars(row, carsOf(row), commas(cars)), bar];
    },
    median: known((price, row) => [
      element("b", "", money(price, row)),
      row.low_price < row.high_price && small(`middle half ${range(row.low_price, row.high_price, row)}`),
    ]),
    source: (name, row) => [
      reportOn(row, name),
      row.kind !== "dealer" && badge(row.kind),
      isWebAddress(row.url) && small(link(row.url, "", new URL(row.url).host)),
    ],
    read: (minutes, row) => [
      minutes === null ? "Never" : time(minutes),
      row.last_outcome && row.last_outcome !== "complete" && small(badge(`last crawl ${row.last_outcome}`, "warn")),
    ],
  };
}

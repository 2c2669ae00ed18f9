// How each kind of cell is drawn. Sites' words only ever become text nodes.

const SYMBOLS = { GBP: "£", EUR: "€", AUD: "$", NZD: "$", USD: "$", CAD: "$", "": "$" };
const BASES = { drive_away: "drive away", excl_charges: "excl. charges" };
const UNKNOWN = "–";
const commas = new Intl.NumberFormat("en-AU").format;
// Times arrive as minutes on the market's wall clock, so they are shown as if in UTC.
const wallClock = new Intl.DateTimeFormat("en-AU", {
  day: "numeric", month: "short", hour: "2-digit", minute: "2-digit", hourCycle: "h23", timeZone: "UTC",
});

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children.filter(Boolean));
  return made;
}

const joined = (separator, ...parts) => parts.filter(Boolean).join(separator);
const counted = (number, noun) => `${commas(number)} ${noun}${number === 1 ? "" : "s"}`;
const small = (...children) => children.some(Boolean) && element("small", "", ...children);
const badge = (words, tone = "") => element("span", `badge ${tone}`, words);
const isWebAddress = (url) => /^https?:\/\//i.test(url ?? "") && URL.canParse(url);

function link(url, className, words) {
  if (!isWebAddress(url)) return element("span", className, words);
  return Object.assign(element("a", className, words), { href: url, rel: "nofollow noreferrer" });
}

function linkToCars(row, wanted, words) {
  if (!row.live_cars || !Object.values(wanted).every(Boolean)) return element("span", "name", words);
  return Object.assign(element("a", "name", words), { href: `days_on_yard.html?${new URLSearchParams(wanted)}` });
}

function cellsFor({ currency: usual, fields }) {
  const mostStock = fields.live_cars?.values.reduce((most, cars) => Math.max(most, cars), 1);
  const money = (amount, row) => {
    const currency = row.currency ?? usual;
    return `${(currency === usual && SYMBOLS[currency]) || `${currency} `}${commas(amount)}`;
  };
  const range = (low, high, row) => `${money(low, row)}–${commas(high)}`;
  const known = (draw) => (value, row) => (value === null ? [UNKNOWN] : draw(value, row));
  const time = (minutes) => wallClock.format(minutes * 60_000);

  return {
    plain: known((value) => [String(value)]),
    count: known((number) => [commas(number)]),
    km: known((km) => [`${commas(km)} km`]),
    time: known((minutes) => [time(minutes)]),
    days: known((days, row) => [`${row.at_least ? "at least " : ""}${counted(days, "day")}`]),
    percent: known((share) => [`${share > 0 ? "+" : share < 0 ? "−" : ""}${Math.abs(share).toFixed(1)}%`]),
    car: (make, row) => [
      link(row.url, "name", joined(" ", make, row.model, row.variant) || "Unnamed car"),
      row.reserved && badge("Reserved", "warn"),
      row.written_off && badge("Written off", "warn"),
      row.condition && row.condition !== "used" && badge(row.condition),
      small(joined(" · ", row.body, row.transmission, row.fuel, row.drivetrain)),
    ],
    price: (price, row) =>
      price === null
        ? [row.poa ? "POA" : UNKNOWN]
        : [element("b", "", money(price, row)), small(BASES[row.price_basis])],
    yard: (name, row) => [
      name,
      small(row.location),
      row.also_at &&
        small("Also at", ...row.also_at.split(" ").flatMap((url, place) => [
          place ? ", " : " ",
          link(url, "", isWebAddress(url) ? new URL(url).host : "a stock feed"),
        ])),
    ],
    cut: (share, row) => [
      element("b", "good", `${money(row.drop, row)} · ${share.toFixed(1)}%`),
      small(`was ${money(row.previous_price, row)}`),
    ],
    saving: (share, row) => [element("b", "good", money(row.saving, row)), small(`${share.toFixed(1)}%`)],
    estimate: (estimate, row) => [
      money(estimate, row),
      small(range(row.low, row.high, row)),
      small(counted(row.comparables, "comparable")),
    ],
    gone: (minutes, row) => [time(minutes), small(row.evidence)],
    model: (make, row) => [
      linkToCars(row, { make, model: row.model }, joined(" ", make, row.model ?? "(model unknown)")),
      row.median_year &&
        small(joined(", ", `typically ${row.median_year}`, row.median_odometer_km && `${commas(row.median_odometer_km)} km`)),
    ],
    stock: (cars) => {
      const bar = element("span", "bar");
      bar.style.width = `${(4 * cars) / mostStock}rem`;
      return [element("b", "", commas(cars)), bar];
    },
    median: known((price, row) => [
      element("b", "", money(price, row)),
      row.low_price < row.high_price && small(`middle half ${range(row.low_price, row.high_price, row)}`),
    ]),
    source: (name, row) => [
      linkToCars(row, { source_name: name }, name),
      row.kind !== "dealer" && badge(row.kind),
      isWebAddress(row.url) && small(link(row.url, "", new URL(row.url).host)),
    ],
    read: (minutes, row) => [
      minutes === null ? "Never" : time(minutes),
      row.last_outcome && row.last_outcome !== "complete" && small(badge(`last crawl ${row.last_outcome}`, "warn")),
    ],
  };
}

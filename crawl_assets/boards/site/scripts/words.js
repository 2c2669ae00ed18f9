// Elements, numbers and times. Sites' words only ever become text nodes.

const UNKNOWN = "–";
const commas = new Intl.NumberFormat("en-AU").format;
const MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split(" ");
// Times arrive as minutes on the market's wall clock, so they are read as if in UTC.
const isoTime = (minutes) => new Date(minutes * 60_000).toISOString().slice(0, 16);
const time = (minutes) => `${day(minutes)}, ${isoTime(minutes).slice(11)}`;

function day(minutes) {
  const date = new Date(minutes * 60_000);
  return `${date.getUTCDate()} ${MONTHS[date.getUTCMonth()]} ${date.getUTCFullYear()}`;
}

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children.filter(Boolean));
  return made;
}

function withAttributes(made, attributes) {
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  return made;
}

// `work` takes one argument, and is done once for each.
function remembered(work) {
  const known = new Map();
  return (given) => known.get(given) ?? known.set(given, work(given)).get(given);
}

const byId = (id) => document.getElementById(id);
const button = (className, words, onclick) => Object.assign(element("button", className, words), { type: "button", onclick });
const pageLink = (href, className, ...words) => Object.assign(element("a", className, ...words), { href });
const joined = (separator, ...parts) => parts.filter(Boolean).join(separator);
const counted = (number, noun) => `${commas(number)} ${noun}${number === 1 ? "" : "s"}`;
const withSign = (number, words) => `${number > 0 ? "+" : number < 0 ? "−" : ""}${words(Math.abs(number))}`;
const asPercent = (share) => `${share.toFixed(1)}%`;
const daysListed = (days, atLeast) =>
  days ? `${atLeast ? "at least " : ""}${counted(days, "day")}` : !atLeast && "under a day";
const small = (...children) => children.some(Boolean) && element("small", "", ...children);
const badge = (words, tone = "") => element("span", `badge ${tone}`, words);
const fact = (label, words) => element("div", "", element("dt", "", label), element("dd", "", words));
const section = (title, ...children) => element("section", "panel part", element("h2", "", title), ...children);
const simplified = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
const plainKey = remembered((name) => simplified(name ?? "").replace(/[^\p{L}\p{N}]/gu, ""));

function isWebAddress(url) {
  try {
    return /^https?:\/\//i.test(url) && Boolean(new URL(url));
  } catch {
    return false;
  }
}

// Only the market's usual currency goes by its symbol.
function inCurrency(amount, currency, usual) {
  const own = currency || usual;
  return `${(own === usual && SYMBOLS[own]) || `${own} `}${commas(amount)}`;
}

function link(url, className, words) {
  if (!isWebAddress(url)) return element("span", className, words);
  return Object.assign(pageLink(url, className, words), { rel: "nofollow noreferrer" });
}

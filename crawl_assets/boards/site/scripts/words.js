// Elements, numbers and times. Sites' words only ever become text nodes.

const UNKNOWN = "–";
const commas = new Intl.NumberFormat("en-AU").format;
// Times arrive as minutes on the market's wall clock, so they are shown as if in UTC.
const wallClock = (parts) => {
  const { format } = new Intl.DateTimeFormat("en-AU", { day: "numeric", month: "short", timeZone: "UTC", ...parts });
  return (minutes) => format(minutes * 60_000);
};
const day = wallClock({});
const time = wallClock({ hour: "2-digit", minute: "2-digit", hourCycle: "h23" });

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children.filter(Boolean));
  return made;
}

const byId = (id) => document.getElementById(id);
const joined = (separator, ...parts) => parts.filter(Boolean).join(separator);
const counted = (number, noun) => `${commas(number)} ${noun}${number === 1 ? "" : "s"}`;
const daysListed = (days, atLeast) =>
  atLeast && !days ? "time unknown" : `${atLeast ? "at least " : ""}${counted(days, "day")}`;
const small = (...children) => children.some(Boolean) && element("small", "", ...children);
const badge = (words, tone = "") => element("span", `badge ${tone}`, words);
const simplified = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
const plainKey = (name) => simplified(name ?? "").replace(/[^\p{L}\p{N}]/gu, "");
const isWebAddress = (url) => /^https?:\/\//i.test(url ?? "") && URL.canParse(url);

// Only the market's usual currency goes by its symbol.
function inCurrency(amount, currency, usual) {
  const own = currency || usual;
  return `${(own === usual && SYMBOLS[own]) || `${own} `}${commas(amount)}`;
}

function link(url, className, words) {
  if (!isWebAddress(url)) return element("span", className, words);
  return Object.assign(element("a", className, words), { href: url, rel: "nofollow noreferrer" });
}

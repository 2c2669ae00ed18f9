// Prices, distances and years as people type them: "45k", "under $45,000", "2018-2020", "100k km or less".

const NUMBER = String.raw`(\$ ?)?(\d{1,3}(?:,\d{3})+|\d{1,3} 000|\d+(?:\.\d+)?)(?: ?(k|grand|thousand))?(?: ?(kms?|klms?|ks|kilomet(?:re|er)s?|dollars))?`;
const AT_MOST = "under|below|less than|cheaper than|up ?to|max(?:imum)?|budget|at most|no more than|until|to|<=?";
const AT_LEAST = "over|above|more than|from|min(?:imum)?|at least|since|>=?";
const phrase = (pattern) => new RegExp(`^(?:${pattern})(?= |$)`);
const BETWEEN = phrase(`(?:between |from )?${NUMBER} ?(?:-|–|to|and) ?${NUMBER}`);
const LIMITED = phrase(
  `(?:(${AT_MOST})|(${AT_LEAST})|(before|pre|older than)|(after|post|newer than)|(around|about)|(within))? ?${NUMBER}` +
    String.raw`(?: ?(?:(\+|plus|on(?:wards?)?|(?:or|and) (?:newer|later|more|over|up|above))|(max|(?:or|and) (?:older|earlier|less|under|below))))?`,
);
const LAST_YEAR = new Date().getFullYear() + 2;

// `kind` is undefined where only its context can say what it counts.
function amountFrom([dollar, digits, thousands, unit]) {
  const value = Math.round(Number(digits.replace(/[, ]/g, "")) * (thousands || unit === "ks" && digits < 1000 ? 1000 : 1));
  const isYear = !thousands && /^\d{4}$/.test(digits) && value >= 1930 && value <= LAST_YEAR;
  return { value, kind: dollar || unit === "dollars" ? "price" : unit ? "km" : isYear ? "year" : undefined, thousands };
}

// The number in a box or an address, or NaN.
function amountTyped(words) {
  const found = new RegExp(`^${NUMBER}$`).exec(words.trim().toLowerCase());
  return found ? amountFrom(found.slice(1)).value : NaN;
}

// The limits that some words begin with, and how many characters they take.
function limitsAt(words) {
  let found = BETWEEN.exec(words);
  if (found) {
    const [from, to] = [amountFrom(found.slice(1, 5)), amountFrom(found.slice(5))];
    if (to.thousands && from.value < 1000) from.value *= 1000;
    const kind = from.kind === to.kind ? from.kind : [from.kind, to.kind].find((each) => each && each !== "year");
    const [min, max] = [from.value, to.value].sort((a, b) => a - b);
    if (kind || max >= 1000) return { length: found[0].length, kind: kind ?? "price", min, max };
  }
  if (!(found = LIMITED.exec(words))) return null;
  const [{ length }, most, least, before, after, around, within, ...rest] = found;
  const [orMore, orLess] = rest.slice(4);
  let { value, kind } = amountFrom(rest);
  if (within) return { length, kind: "within", max: value };
  if (most && kind === "year" && value % 1000 === 0) kind = "price";
  const bare = !(most || least || before || after || around || orMore || orLess);
  // A bare number may be a model, a series or a postcode.
  if (!kind && bare && !rest[2] && (value < 1000 || (value < 10_000 && value % 500))) return null;
  if (!kind && value < 500) value *= 1000;
  kind ??= "price";
  if (least || orMore || after) return { length, kind, min: value + Boolean(after) };
  if (!bare && !around) return { length, kind, max: value - Boolean(before) };
  if (kind === "year") return { length, kind, min: value - Boolean(around), max: value + Boolean(around) };
  return around ? { length, kind, min: Math.round(value * 0.9), max: Math.round(value * 1.1) } : { length, kind, max: value };
}

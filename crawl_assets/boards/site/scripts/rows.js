// Searching, filtering and sorting. A test runs once for each distinct value, and a row is only a look-up.

const alphabet = new Intl.Collator("en", { numeric: true });
const ALSO_CALLED = new Map([["4WD", "4x4"], ["2WD", "4x2"], ["Ute", "pickup"], ["Volkswagen", "vw"]]);

function compare(a, b) {
  return typeof a === "string" ? alphabet.compare(a, b) : a - b;
}

const badgeWords = (badge) => badge.split(/[\s/(),]+/).map(plainKey).filter(Boolean);

// As `Filter.passes` in filters.py, so that a watch finds what the same search does.
const TESTS = {
  is: (wanted) => (value) => plainKey(value) === plainKey(wanted),
  has: (wanted) => (value) => badgeWords(wanted).every((word) => badgeWords(value).includes(word)),
  min: (wanted) => (value) => value >= Number(wanted),
  max: (wanted) => (value) => value <= Number(wanted),
};

function searchable(value) {
  const text = `${value ?? ""} ${ALSO_CALLED.get(value) ?? ""}`.replace(/([a-z])([A-Z])/g, "$1 $2");
  return simplified(text).replace(/[^\p{L}\p{N}]+/gu, " ");
}

// "cx5" finds CX-5 and "cruiser" finds LandCruiser, but "wa" does not find a wagon.
function patterns(query) {
  const words = simplified(query).split(/\s+/).map((word) => word.match(/[\p{L}\p{N}]/gu));
  return words
    .filter(Boolean)
    .map((letters) => new RegExp(`(?:^| )${letters.join(" ?")}${letters.length < 3 ? " " : ""}`));
}

class Rows {
  constructor({ count, fields, ids, layout }) {
    this.ids = ids;
    this.fields = fields;
    this.searched = layout.searched.map((name) => fields[name]);
    this.all = Uint32Array.from({ length: count }, (_, row) => row);
    this.orders = new Map([["", this.all]]);
  }

  at(row) {
    const cells = Object.entries(this.fields).map(([name, { values, codes }]) => [name, values[codes[row]]]);
    return { ...Object.fromEntries(cells), id: this.ids?.[row] };
  }

  // "price" or "-price". Unknowns come last either way, and ties keep the board's order.
  sorted(sort) {
    if (!this.orders.has(sort)) {
      const sign = sort.startsWith("-") ? -1 : 1;
      const name = sort.replace("-", "");
      const [first, second] = [name, name === "make" && "model"].map((each) => each && this.ranks(each, sign));
      const order = (a, b) => first[a] - first[b] || (second && second[a] - second[b]) || a - b;
      this.orders.set(sort, this.all.slice().sort(order));
    }
    return this.orders.get(sort);
  }

  ranks(name, sign) {
    const { values, codes } = this.fields[name];
    const ranks = new Uint32Array(values.length).fill(values.length);
    const known = [...values.keys()].slice(1).sort((a, b) => sign * compare(values[a], values[b]));
    known.forEach((code, rank) => (ranks[code] = rank));
    return Uint32Array.from(codes, (code) => ranks[code]);
  }

  where(rows, name, test) {
    const { values, codes } = this.fields[name];
    const passes = values.map((value) => value !== null && test(value));
    return rows.filter((row) => passes[codes[row]]);
  }

  matching(rows, query) {
    for (const pattern of patterns(query)) {
      const found = this.searched
        .map((field) => [field.codes, (field.words ??= field.values.map(searchable)).map((words) => pattern.test(words))])
        .filter(([, hits]) => hits.includes(true));
      rows = rows.filter((row) => found.some(([codes, hits]) => hits[codes[row]]));
    }
    return rows;
  }

  distinct(rows, name) {
    const { values, codes } = this.fields[name];
    const present = new Uint8Array(values.length);
    for (const row of rows) present[codes[row]] = 1;
    return values.filter((value, code) => present[code] && value).sort(compare);
  }
}

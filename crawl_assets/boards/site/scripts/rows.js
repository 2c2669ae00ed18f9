// A board's rows, as page_data.py gives them. A test runs once for each distinct value, and a row is a look-up.
// A mask says of each row loaded so far whether it passes.

const alphabet = new Intl.Collator("en", { numeric: true });
const compare = (a, b) => (typeof a === "string" ? alphabet.compare(a, b) : a - b);

function both(one, other) {
  const mask = new Uint8Array(one.length);
  for (let row = 0; row < mask.length; row++) mask[row] = one[row] & other[row];
  return mask;
}

function either(one, other) {
  const mask = new Uint8Array(one.length);
  for (let row = 0; row < mask.length; row++) mask[row] = one[row] | other[row];
  return mask;
}

function passing(mask) {
  const found = new Uint32Array(mask.length);
  let count = 0;
  for (let row = 0; row < mask.length; row++) if (mask[row]) found[count++] = row;
  return found.subarray(0, count);
}

class Rows {
  constructor(count) {
    this.count = count;
    this.loaded = 0;
    this.ids = new Float64Array(count);
    this.fields = Object.create(null);
  }

  add({ ids, groups }) {
    this.ids.set(ids, this.loaded);
    for (const { fields, codes, values } of groups) {
      const shared = this.fields[fields[0]]?.codes ?? new Uint32Array(this.count);
      shared.set(codes, this.loaded);
      fields.forEach((name, place) => {
        const earlier = this.fields[name]?.values ?? [];
        this.fields[name] = { codes: shared, values: earlier.concat(values.map((cells) => cells[place])) };
      });
    }
    this.loaded += groups[0].codes.length;
  }

  at(row) {
    const cells = { id: this.ids[row] };
    for (const name in this.fields) cells[name] = this.fields[name].values[this.fields[name].codes[row]];
    return cells;
  }

  all() {
    return new Uint8Array(this.loaded).fill(1);
  }

  // An unknown value passes no test.
  mask(name, test) {
    const { values, codes } = this.fields[name];
    const [passes, mask] = [new Uint8Array(values.length), new Uint8Array(this.loaded)];
    for (let code = 0; code < values.length; code++) passes[code] = values[code] !== null && test(values[code]);
    if (passes.includes(1)) for (let row = 0; row < mask.length; row++) mask[row] = passes[codes[row]];
    return mask;
  }

  // Each known value among these rows, with how many have it. A value may come more than once.
  tally(found, name) {
    const { values, codes } = this.fields[name];
    const counts = new Uint32Array(values.length);
    for (let place = 0; place < found.length; place++) counts[codes[found[place]]]++;
    const tally = [];
    values.forEach((value, code) => counts[code] && value !== null && tally.push([value, counts[code]]));
    return tally;
  }

  // By "price" or "-price". Unknowns come last either way, and ties keep the board's order.
  sorted(found, sort) {
    const name = sort.replace(/^-/, "");
    if (!this.fields[name]) return found;
    if (name === "make") found = this.sorted(found, sort.replace("make", "model"));
    const { codes } = this.fields[name];
    const ranks = this.ranks(this.fields[name], sort === name ? 1 : -1);
    // A counting sort, which needs no comparison of rows.
    const starts = new Uint32Array(ranks.length + 2);
    for (let place = 0; place < found.length; place++) starts[ranks[codes[found[place]]] + 1]++;
    for (let rank = 1; rank < starts.length; rank++) starts[rank] += starts[rank - 1];
    const sorted = new Uint32Array(found.length);
    for (let place = 0; place < found.length; place++) sorted[starts[ranks[codes[found[place]]]]++] = found[place];
    return sorted;
  }

  ranks(field, sign) {
    if (!field.ranks) {
      const known = [...new Set(field.values)].filter((value) => value !== null);
      const ordered = typeof known[0] === "number" ? Float64Array.from(known).sort() : known.sort(compare);
      const places = new Map();
      ordered.forEach((value, place) => places.set(value, place));
      const ranks = (rank) => new Uint32Array(field.values.map((value) => (value === null ? known.length : rank(places.get(value)))));
      field.ranks = { 1: ranks((place) => place), [-1]: ranks((place) => known.length - 1 - place) };
    }
    return field.ranks[sign];
  }
}

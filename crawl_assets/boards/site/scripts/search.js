// Turns an address's parameters into conditions, and finds the rows that meet them.
//
// A condition is one chip. It has a `label`, a `mask()`, and `swap(words)`, which gives the parameters with other
// words in its place, or without it. Rows must meet every `group`, by meeting all of any one of its `branch`es.

const OTHER_PARAMETERS = ["q", "sort", "page", "near", "within"];
const SAID_IN_BADGES = ["body", "fuel", "drive"];
const PRICED = ["price", "drive_away_estimate"];

// An unwanted term stands alone, and passes every row that the term itself would not.
function excludingIfUnwanted(condition) {
  const { term, mask, label, swap, guessed } = condition;
  if (!term.unwanted || !mask || condition.unplaced) return condition;
  return { group: `word ${term.from}`, term, swap, guessed, label: `Not ${label}`, mask: () => mask().map((passes) => 1 - passes) };
}

class Search {
  // `wantPlaces` is called when the gazetteer is needed and missing.
  constructor({ count, currency, layout, terms }, wantPlaces) {
    this.rows = new Rows(count);
    this.layout = layout;
    this.currency = currency;
    this.lexicon = terms && new Lexicon(terms, this.rows);
    this.wantPlaces = wantPlaces;
    this.gazetteer = null;
    this.masks = new Map();
  }

  add(part) {
    this.rows.add(part);
    this.lexicon?.learn();
    this.masks.clear();
  }

  placesCalled(words) {
    if (!this.rows.fields.latitude) return [];
    if (!this.gazetteer) this.wantPlaces();
    return this.gazetteer?.called(words) ?? null;
  }

  // With `unused`, which are the conditions that this board cannot apply.
  read(asked) {
    const terms = new QueryReader(asked.get("q") ?? "", this.lexicon, (words) => this.placesCalled(words)).terms();
    const typed = terms.findLast((term) => term.limits?.kind === "within");
    const within = typed?.limits.max ?? (amountTyped(asked.get("within") ?? "") || NEARBY_KM);
    const context = { asked, within, typedWithin: typed, driveAway: terms.some((term) => term.driveAway) };
    const all = [...this.chosen(context), ...this.typed(terms, context).map(excludingIfUnwanted)];
    return { conditions: all.filter((each) => each.mask), unused: all.filter((each) => !each.mask) };
  }

  chosen(context) {
    const { asked } = context;
    const given = [...asked].filter(([name, value]) => value.trim() && (name === "near" || !OTHER_PARAMETERS.includes(name)));
    return given.map(([parameter, value]) => {
      const filter = this.layout.filters.find((each) => each.parameter === parameter);
      const swap = (words) => changed(asked, { [parameter]: asked.getAll(parameter).map((each) => (each === value ? words : each)) });
      const common = { group: parameter, branch: value, parameter, swap, label: `${parameter}=${value}` };
      if (parameter === "near") return { ...common, ...this.near(value, context) };
      if (!filter) return common;
      if (filter.test === "is" || filter.test === "has") {
        const label = parameter === "source" ? this.yardName(value) : CHOICE_NAMES.get(value) ?? value;
        return { ...common, ...this.test(filter.field, filter.test, value), label, isCar: ["make", "model"].includes(parameter) };
      }
      const amount = amountTyped(value);
      if (Number.isNaN(amount)) return { ...common, why: `“${value}” is not an amount, such as 45000 or 45k.` };
      return { ...common, ...this.limited({ kind: parameter.slice(4), [filter.test]: amount }, asked) };
    });
  }

  typed(terms, context) {
    const words = wordsOf(context.asked.get("q") ?? "");
    const isPlaced = context.asked.get("near") || terms.some((term) => term.meaning?.near);
    let branch = null; // of the latest car
    return terms.flatMap((term, place) => {
      const { meaning, limits, to, typed } = term;
      // "Within 20 km of Midland" is one chip.
      const from = meaning?.near && terms[place - 1] === context.typedWithin && place ? context.typedWithin.from : term.from;
      const swap = (others) => changed(context.asked, { q: joined(" ", ...words.slice(0, from), others, ...words.slice(to)) });
      const common = { group: `word ${from}`, branch: from, swap, label: `“${term.said}”`, term, guessed: term.guessed };
      if (limits?.kind === "within" && !isPlaced) return { ...common, why: `Say where from, as in “${typed} of Midland”.` };
      if (term.driveAway || limits?.kind === "within") return [];
      if (term.text) return { ...common, ...this.text(term.text) };
      if (limits) {
        const kind = limits.kind === "price" && context.driveAway ? "drive_away" : limits.kind;
        return { ...common, group: `${kind} ${"min" in limits} ${"max" in limits}`, ...this.limited({ ...limits, kind }, context.asked) };
      }
      if (meaning.near) return { ...common, group: "typed near", ...this.near(meaning.near, context) };
      if (isCar(meaning)) {
        // "LandCruiser 200 series" names its model twice, and the second narrows the first.
        const narrows = term.car?.model === meaning.model && !term.car?.variant;
        const continues = term.car && (!term.car.model || !meaning.model || narrows) && (term.car.make === meaning.make || !meaning.make || !term.car.make);
        if (!continues && !term.unwanted) branch = from;
        const car = { ...common, group: "car", branch, isCar: true };
        if (!meaning.variant || this.rows.fields.variant) return { ...car, ...this.car(meaning, term.said) };
        // On Market a 320i finds every 3 Series, and its badge is reported as unused.
        return [{ ...car, ...this.car({ ...meaning, variant: null }, term.said) }, { ...common, label: meaning.variant }];
      }
      if (meaning.variant) return { ...common, ...(term.car && { group: "car", branch }), ...this.badge(meaning.variant) };
      const [[name, value]] = Object.entries(meaning);
      const field = name === "drivetrain" ? "drive" : name;
      const { mask } = this.test(field, "is", value);
      // Many a hybrid or a van is called so only in its badge.
      const orBadge = mask && SAID_IN_BADGES.includes(field) && (() => either(mask(), this.badge(term.said).mask()));
      return { ...common, group: `typed ${field}`, mask: orBadge || mask, label: CHOICE_NAMES.get(value) ?? value };
    });
  }

  // A keystroke changes one condition, so the others' masks are kept.
  masked(id, fields, make) {
    if (!fields.every((field) => this.rows.fields[field])) return {};
    if (this.masks.size > 200) this.masks.clear();
    return { mask: () => this.masks.get(id) ?? this.masks.set(id, make()).get(id) };
  }

  test(field, test, wanted) {
    return this.masked(JSON.stringify([field, test, wanted]), [field], () => this.rows.mask(field, TESTS[test](wanted)));
  }

  badge(label) {
    const key = plainKey(label);
    return { label, ...this.masked(`badge ${key}`, ["variant"], () => this.rows.mask("variant", (variant) => badgeKeys(variant).includes(key))) };
  }

  car(meaning, typed) {
    const { make, model, variant } = meaning;
    const parts = [make && this.test("make", "is", make), model && this.test("model", "is", model), variant && this.badge(variant)];
    const label = new Set([model].flat()).size > 2 ? `${typed}…` : carName(meaning);
    return { label, mask: () => parts.filter(Boolean).map((part) => part.mask()).reduce(both) };
  }

  text(word) {
    const [{ searched }, test] = [this.layout, beginsAWord(word)];
    return this.masked(`text ${word}`, [], () => searched.map((field) => this.rows.mask(field, test)).reduce(either));
  }

  // A limit on a price is in one currency: the chosen one, or else the market's.
  limited(limits, asked) {
    const label = limitsInWords(limits, (amount) => inCurrency(amount, asked.get("currency"), this.currency));
    const field = this.layout.filters.find((each) => each.parameter === `min_${limits.kind}`)?.field;
    if (!field) return { label };
    const parts = ["min", "max"].filter((end) => end in limits).map((end) => this.test(field, end, limits[end]));
    if (PRICED.includes(field) && !asked.get("currency")) parts.push(this.test("priced_in", "is", this.currency));
    return { label, field, limits, mask: () => parts.map((part) => part.mask()).reduce(both) };
  }

  // Words that name no one place match nothing. Nor do they while the gazetteer loads.
  near(words, { within, typedWithin }) {
    if (!this.rows.fields.latitude) return { label: `Near ${words}` };
    const found = this.placesCalled(words);
    if (found?.length !== 1) return { label: `Near ${words}`, unplaced: words, mask: () => new Uint8Array(this.rows.loaded) };
    const [place] = found;
    const mask = () => {
      this.measureFrom([place]);
      return this.rows.mask("distance", TESTS.max(within));
    };
    const label = `Within ${commas(within)} km of ${place.name} ${place.state}`;
    return { label, place, typedWithin, ...this.masked(`${within} ${labelOf(place)}`, [], mask) };
  }

  // Gives the rows a `distance` from the nearest of these places.
  measureFrom(places) {
    const { latitude, longitude } = this.rows.fields;
    if (!places.length) return delete this.rows.fields.distance;
    const away = (north, code) => Math.min(...places.map((place) => kmBetween(place, { latitude: north, longitude: longitude.values[code] })));
    this.rows.fields.distance = { codes: latitude.codes, values: latitude.values.map((north, code) => (north === null ? null : away(north, code))) };
  }

  yardName(key) {
    const { sources, source_names } = this.rows.fields;
    const keys = sources.values.flat();
    return source_names.values.flat()[keys.indexOf(key)] ?? key;
  }

  find(conditions) {
    const groups = new Map();
    for (const { group, branch, mask } of conditions) {
      const branches = groups.get(group) ?? groups.set(group, new Map()).get(group);
      branches.set(branch, branches.has(branch) ? both(branches.get(branch), mask()) : mask());
    }
    return passing([...groups.values()].map((branches) => [...branches.values()].reduce(either)).reduce(both, this.rows.all()));
  }
}

// Divides a query into terms, from left to right, each of as many words as have one meaning.
// A term has `from` and `to`, which count words, and one of `meaning`, `limits`, `driveAway` and `text`.
// It is `unwanted` after a word such as "not", which is part of what was `typed` but not of what it `said`.

const MOST_WORDS = 24;
const MOST_WORDS_A_TERM = 6;
const DENIALS = ["not", "no", "without", "except", "excluding"];
const FILLERS = new Set([
  ...DENIALS,
  ..."a an and or nor but the in at of with for sale car cars series model near around from me my i want looking buy cheap low km kms price priced year under over within between".split(" "),
]);
const SEATS = /^(\d{1,2})seat(?:s|ers?)?$/;
const wordsOf = (query) => query.split(/\s+|,(?!\d{3})/).filter(Boolean);

// "Not over 30k" is a limit on the other side, which a car with no price does not pass.
function denied({ limits }) {
  if (!limits || "min" in limits === "max" in limits || limits.kind === "within") return { unwanted: true };
  const { kind, min, max } = limits;
  return { limits: "min" in limits ? { kind, max: min - (kind === "year") } : { kind, min: max + (kind === "year") } };
}

class QueryReader {
  // `placesCalled` gives null until the gazetteer has loaded.
  constructor(query, lexicon, placesCalled) {
    this.words = wordsOf(query);
    this.lexicon = lexicon;
    this.placesCalled = placesCalled;
    this.car = null; // the latest named, whose badges may follow
  }

  terms() {
    const terms = [];
    let denial = null; // where the words begin that make the next term unwanted
    for (let from = 0, to; from < this.words.length; from = to) {
      const found = (this.lexicon && from < MOST_WORDS && this.termAt(from, terms.at(-1))) || { to: from + 1, text: this.words[from] };
      const key = plainKey(this.words[from]);
      to = found.to;
      // "No utes or vans" denies both.
      if (found.filler && (DENIALS.includes(key) || (/^n?or$/.test(key) && terms.at(-1)?.unwanted))) denial ??= from;
      if (found.filler || (found.text && !key)) continue;
      const [said, typed] = [from, denial ?? from].map((start) => this.words.slice(start, to).join(" "));
      const isDenied = denial !== null || (terms.at(-1)?.unwanted && terms.at(-1).limits?.kind === "within");
      const term = { ...found, ...(isDenied && denied(found)), from: denial ?? from, said, typed, car: this.car };
      if (isCar(term.meaning) && !term.unwanted && (term.meaning.model || this.car?.make !== term.meaning.make)) this.car = term.meaning;
      terms.push(term);
      denial = null;
    }
    return terms;
  }

  termAt(from, previous) {
    const spans = [];
    for (let to = Math.min(from + MOST_WORDS_A_TERM, this.words.length); to > from; to--) {
      const words = this.words.slice(from, to);
      if (plainKey(words.at(-1)) || to === from + 1) spans.push({ to, words, key: plainKey(words.join("")) });
    }
    const first = (read) => spans.reduce((found, span) => found ?? (read(span) || null), null);
    const limits = this.limitsAt(from);
    // "2008" is a year, though Peugeot makes one. "Peugeot 2008" is taken whole before its second word is reached.
    const longer = (span) => !limits || span.to > limits.to;
    return (
      this.placeAfter(from, spans) ??
      first((span) => longer(span) && (this.exact(span) ?? (span.words.length > 1 && this.guessed(span)))) ??
      limits ??
      this.unknownBadge(from, previous) ??
      this.guessed(spans.at(-1)) ??
      first((span) => span.key.length > 3 && this.place(span))
    );
  }

  // Market has no badges to look a word up in, so one that follows a model is taken for its badge.
  unknownBadge(from, previous) {
    const follows = previous?.to === from && (previous.meaning?.model || previous.meaning?.variant);
    return follows && !this.lexicon.rows.fields.variant ? { to: from + 1, meaning: { variant: this.words[from] } } : null;
  }

  limitsAt(from) {
    const words = this.words.slice(from).join(" ").toLowerCase();
    const limits = limitsAt(words);
    return limits && { limits, to: from + words.slice(0, limits.length).split(" ").length };
  }

  exact({ to, words, key }) {
    const { lexicon, car } = this;
    if (key === "driveaway") return { to, driveAway: true };
    if (words.length === 1 && (!key || FILLERS.has(key)) && !(car?.model && key.length === 1 && lexicon.badge(key, car))) {
      return { to, filler: true };
    }
    if (words.length <= 2 && SEATS.test(key)) return { to, meaning: { variant: key.replace(SEATS, "$1 seat") } };
    // "CX-3 2.0" is not a CX-32, nor "Mazda 3 2.3" a 323.
    if (words.some((word, place) => place && /^\d/.test(word) && /\d$/.test(words[place - 1]))) return null;
    const term = lexicon.terms.get(key);
    const isSeries = car?.model && /^\d{2,3}$/.test(key);
    const badge = car && words.length <= 3 && (lexicon.badge(key, car) ?? (isSeries && { variant: key }));
    const outranksBadge = term && (isCar(term) ? !car?.model && term.make === car?.make : !term.state);
    // "Hybrid AWD" is two specs, though some badge has both words.
    const isSpecs = words.length > 1 && words.some((word) => this.isSpec(word));
    const meaning = outranksBadge ? term : (!isSpecs && badge) || term || lexicon.held.get(key) || (!car && words.length === 1 && this.anyBadge(key, to));
    return meaning ? { to, meaning } : null;
  }

  // With no car named, letters that begin a car's name are likelier that than a badge: "hil", "range", but not "v8".
  anyBadge(key, to) {
    const isBegun = to === this.words.length && !/\d$/.test(key) && this.lexicon.begun(key).some((each) => key.length < 5 || each.length === key.length + 1);
    return !isBegun && this.lexicon.badge(key, null);
  }

  isSpec(word) {
    const term = this.lexicon.terms.get(plainKey(word));
    return Boolean(term) && !isCar(term);
  }

  // A name still being typed, or one with a slip. Words that each mean something are left to mean that.
  guessed({ to, words, key }) {
    const { lexicon } = this;
    let car = this.car;
    const known = words.map((word, place) => {
      const meaning = lexicon.terms.get(plainKey(word));
      // A Citroen C3 is unlikely straight after "Mazda", and so is any model straight after another.
      const fits = meaning && !(place && car && meaning.make && (car.model || meaning.make !== car.make));
      const isKnown = fits || FILLERS.has(plainKey(word)) || (car && lexicon.badge(plainKey(word), car)) || this.limitsAt(to - words.length + place);
      if (isCar(meaning)) car = meaning;
      return Boolean(isKnown);
    });
    const isLast = to === this.words.length;
    const isBadgeBegun = isLast && words.length === 1 && car?.model && lexicon.badgesOf(car).some((each) => each.startsWith(key));
    if (known.every(Boolean) || isBadgeBegun) return null;
    // Blue Haven is not a blue Haval.
    const place = words.length > 1 && !isCar(lexicon.terms.get(plainKey(words[0]))) && this.place({ to, words });
    if (place) return place;
    // Nobody types "75 series" for a 7 Series.
    if (/^\d+series$/.test(key)) return null;
    const completed = isLast && key.length > 1 && lexicon.completed(key);
    // A slip never swallows a whole word: a Golf R is not a misspelt Golf.
    const parts = [words.slice(1), words.slice(0, -1)].map((part) => plainKey(part.join("")));
    const meaning = completed || (!(words.length > 1 && this.isBadgeAfter(words, parts[1])) && lexicon.mended(key, this.car, parts));
    return meaning ? { to, meaning, guessed: !completed } : null;
  }

  isBadgeAfter(words, before) {
    const car = this.lexicon.terms.get(before);
    return Boolean(car?.model && this.lexicon.badge(plainKey(words.at(-1)), car));
  }

  // "near Midland", "within 20 km of 6056".
  placeAfter(from, spans) {
    const lead = /^(?:near|nearby|around|closeto)$/.test(plainKey(this.words[from])) ? 1 : /^close to\b/i.test(this.words.slice(from).join(" ")) ? 2 : 0;
    const afterWithin = /\bwithin \S+(?: \S+)? (?:of|from)$/i.test(this.words.slice(0, from).join(" "));
    if (!afterWithin && (!lead || from + lead >= this.words.length || (this.limitsAt(from) && !/^\d{4}$/.test(this.words[from + 1])))) return null;
    const start = afterWithin ? 0 : lead;
    const places = spans.filter((span) => span.words.length > start).map(({ to, words }) => ({ to, words: words.slice(start) }));
    return places.map((span) => this.place(span)).find(Boolean) ?? { to: from + start + 1, meaning: { near: this.words[from + start] } };
  }

  place({ to, words }) {
    const near = words.join(" ");
    // A city or a region, which may be no suburb.
    const named = this.lexicon.terms.get(plainKey(near));
    if (named?.near) return { to, meaning: named };
    const found = this.placesCalled(near) ?? [];
    // A postcode after other words says nothing of those words.
    const fits = found.length && (/^\d+$/.test(near) ? near.length === 4 : placeKey(near).startsWith(found[0].key));
    return fits ? { to, meaning: { near } } : null;
  }
}

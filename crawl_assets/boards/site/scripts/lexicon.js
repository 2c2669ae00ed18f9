// What words can mean: the terms from vocabulary/search.py, and the badges, colours, suburbs and yards in the rows.
// A meaning gives values by a car's field. Keys are `plainKey`s of one word or of several together.

const splitBadge = (variant) => variant.split(/[\s/(),]+/);
const badgeWords = remembered((variant) => splitBadge(variant).map(plainKey).filter(Boolean));
const isCar = (meaning) => Boolean(meaning?.make || meaning?.model);
const carName = ({ make, model, variant }) => joined(" ", make, [...new Set([model].flat())].join(" or "), variant);

// Each word, and each two or three that stand together.
const runsOf = (words) => [1, 2, 3].flatMap((length) => words.slice(length - 1).map((_, from) => words.slice(from, from + length).join(" ")));

// Its runs of words, its seats, and the series in a code: an LC200 or a VDJ200R is a 200, and an LC79 a 70.
const badgeKeys = remembered((variant) => {
  const words = badgeWords(variant);
  const series = words.flatMap((word) => /^[a-z]{1,3}(\d{2,3})[a-z]{0,2}$/.exec(word)?.[1] ?? []);
  const seventy = words.some((word) => /^(?:lc|[a-z]{2}j)7\dr?$/.test(word)) ? ["70"] : [];
  const runs = runsOf(words).map((run) => run.replaceAll(" ", ""));
  const seats = runs.filter((run) => SEATS.test(run)).map((run) => run.replace(SEATS, "$1seat"));
  return [...runs, ...seats, ...series, ...seventy];
});

class Lexicon {
  constructor(terms, rows) {
    this.rows = rows;
    this.terms = new Map(Object.entries(terms));
    this.keys = [...this.terms.keys()];
    this.held = new Map();
    this.badges = new Map(); // by make, by model, and "" for any car; then each one's spelling by its key
    this.sizes = new Map(); // how many variants each make and model has, for choosing between two
    this.learnt = 0;
  }

  // After each part of the rows.
  learn() {
    const { make, model, variant, ...fields } = this.rows.fields;
    for (; this.learnt < make.values.length; this.learnt++) {
      const words = variant?.values[this.learnt] ?? "";
      for (const owner of ["", `make ${make.values[this.learnt]}`, `model ${model.values[this.learnt]}`]) {
        this.sizes.set(owner, (this.sizes.get(owner) ?? 0) + 1);
        const badges = this.badges.get(owner) ?? this.badges.set(owner, new Map()).get(owner);
        for (const key of badgeKeys(words)) badges.set(key, words);
      }
    }
    for (const name of ["source_names", "suburb", "colour"]) {
      for (const value of new Set(fields[name]?.values.flat())) if (value) this.held.set(plainKey(value), { [name]: value });
    }
  }

  owners(car) {
    return car?.model ? [car.model].flat().map((model) => `model ${model}`) : [car ? `make ${car.make}` : ""];
  }

  size(meaning) {
    return isCar(meaning) ? this.owners(meaning).reduce((sum, owner) => sum + (this.sizes.get(owner) ?? 0), 0) : 1;
  }

  badgesOf(car) {
    return this.owners(car).flatMap((owner) => [...(this.badges.get(owner)?.keys() ?? [])]);
  }

  // A badge of this car, or of any, as a listing spells it.
  badge(key, car) {
    const variant = this.owners(car).map((owner) => this.badges.get(owner)?.get(key)).find(Boolean);
    if (!variant) return null;
    return { variant: runsOf(splitBadge(variant)).find((each) => plainKey(each) === key) ?? key };
  }

  // The likeliest meaning of a key with one slip in it, other than the `barred` keys.
  mended(key, car, barred) {
    const options = [];
    const consider = (keys, meaningOf) => {
      for (const each of keys) {
        const cost = slipCost(key, each);
        if (cost && !barred.includes(each)) options.push({ cost, meaning: meaningOf(each) });
      }
    };
    consider(this.keys, (each) => this.terms.get(each));
    if (car?.model && key.length > 3) consider(this.badgesOf(car), (each) => this.badge(each, car));
    if (key.length > 4) consider(this.held.keys(), (each) => this.held.get(each));
    const sizeOf = ({ meaning }) => this.size(meaning);
    options.sort((one, other) => !sizeOf(one) - !sizeOf(other) || one.cost - other.cost || sizeOf(other) - sizeOf(one));
    const [best] = options;
    const isGuess = best?.cost === 4 && options.some((each) => carName(each.meaning) !== carName(best.meaning) && sizeOf(each));
    return isGuess ? null : best?.meaning;
  }

  // The keys of the cars in the rows whose names begin so.
  begun(key) {
    return this.keys.filter((each) => each.startsWith(key) && isCar(this.terms.get(each)) && this.size(this.terms.get(each)));
  }

  // Those cars as one meaning. A name that lacks only its last letter comes first.
  completed(key) {
    const begun = this.begun(key);
    const nearly = begun.filter((each) => each.length === key.length + 1 && /\D$/.test(each));
    const meanings = (nearly.length ? nearly : begun).map((each) => this.terms.get(each));
    const [makes, models] = ["make", "model"].map((name) => [...new Set(meanings.flatMap((each) => each[name]))]);
    if (!meanings.length) return null;
    if (meanings.every((each) => carName(each) === carName(meanings[0]))) return meanings[0];
    const make = makes.length === 1 ? makes[0] : undefined;
    if (!models.includes(undefined)) return { make, model: models };
    return make ? { make } : null;
  }

  // For a word that means nothing: those that it is most like, as they could be typed.
  alike(key, car) {
    const cars = this.begun("");
    const options = [
      ...(car?.model ? this.badgesOf(car).map((each) => [each, this.badge(each, car).variant]) : []),
      ...cars.map((each) => [each, carName(this.terms.get(each))]),
    ];
    const most = Math.ceil(key.length / 3);
    const near = options.filter(([each]) => Math.abs(each.length - key.length) <= most);
    const ranked = near.map(([each, words]) => [editsBetween(key, each), words]).filter(([edits]) => edits <= most);
    return [...new Set(ranked.sort(([one], [other]) => one - other).map(([, words]) => words))].slice(0, 3);
  }
}

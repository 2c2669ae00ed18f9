// What a filter's values mean, and how they are put in words.

const withIncluded = (wanted) => [wanted, ...(Object.entries(INCLUDES).find(([name]) => plainKey(name) === plainKey(wanted))?.[1] ?? [])];

// As `Filter.accepting` in filters.py, so that a watch finds what the same search does.
const TESTS = {
  is(wanted) {
    const keys = new Set([wanted].flat().flatMap(withIncluded).map(plainKey));
    return (value) => (Array.isArray(value) ? value.some((each) => keys.has(plainKey(each))) : keys.has(plainKey(value)));
  },
  has: (wanted) => (value) => badgeWords(wanted).every((word) => badgeWords(value).includes(word)),
  min: (wanted) => (value) => value >= wanted,
  max: (wanted) => (value) => value <= wanted,
};

// The choices that a value passes, as they are offered.
const CHOICES = {
  is: (value) => [value].flat().flatMap((each) => [each, ...Object.keys(INCLUDES).filter((name) => INCLUDES[name].includes(each))]),
  has: splitBadge,
};
const CHOICE_NAMES = new Map([["4WD", "4WD (4x4)"], ["2WD", "2WD (any)"], ["used", "Used"], ["new", "New"], ["demo", "Demo"]]);

const searchable = remembered((value) => simplified(String(value).replace(/([a-z])([A-Z])/g, "$1 $2")).replace(/[^\p{L}\p{N}]+/gu, " "));

// "cruiser" finds LandCruiser and "dingo" finds Rumpled Dingo Autos.
function beginsAWord(typed) {
  const pattern = new RegExp(`(?:^| )${[...plainKey(typed)].join(" ?")}`);
  return remembered((value) => pattern.test(searchable(value)));
}

// `kind` is what follows "min_" or "max_" in a filter's name.
function limitsInWords({ kind, min, max }, currency) {
  if (kind === "year") return min === max ? String(min) : max === undefined ? `${min} or newer` : min === undefined ? `${max} or older` : `${min} to ${max}`;
  const unit = { km: " km", drive_away: " drive away", cars: " for sale" }[kind] ?? "";
  const said = (amount) => (kind === "km" || kind === "cars" ? commas(amount) : currency(amount));
  return (max === undefined ? `From ${said(min)}` : min === undefined ? `Up to ${said(max)}` : `${said(min)} to ${said(max)}`) + unit;
}

// A copy of an address's parameters, on its first page, with some given other values.
function changed(asked, changes) {
  const copy = new URLSearchParams(asked);
  copy.delete("page");
  for (const [name, values] of Object.entries(changes)) {
    copy.delete(name);
    for (const value of [values].flat()) if (value || value === 0) copy.append(name, value);
  }
  return copy;
}

// Addresses from other days and other hands: model=320i, make=Haval, drive=4x4, gearbox=auto.
function inOurSpelling(asked, filters, lexicon) {
  for (const { parameter, field } of filters.filter((filter) => lexicon && filter.test === "is" && asked.has(filter.parameter))) {
    const implied = { model: [], badge: [] };
    const values = asked.getAll(parameter).flatMap((value) => {
      const keys = [...(field === "model" ? asked.getAll("make") : []), ""].map((make) => plainKey(make + value));
      const spelt = keys.map((key) => lexicon.terms.get(key)).find((each) => each?.[field === "drive" ? "drivetrain" : field]);
      const ours = [spelt?.[field] ?? spelt?.drivetrain ?? value].flat();
      if (ours.some((each) => plainKey(each) === plainKey(value))) return ours.find((each) => plainKey(each) === plainKey(value));
      if (field === "make" && spelt.model) implied.model.push(...[spelt.model].flat());
      if (field === "model" && spelt.variant) implied.badge.push(joined(" ", spelt.variant, asked.get("badge")));
      return ours;
    });
    const page = asked.get("page");
    const alone = asked.getAll(parameter).length === 1;
    const model = alone && implied.model.length && !asked.has("model") ? { model: implied.model } : {};
    const badge = implied.badge.length === values.length ? { badge: implied.badge } : {};
    asked = changed(asked, { [parameter]: [...new Set(values)], ...model, ...badge, page });
  }
  return asked;
}

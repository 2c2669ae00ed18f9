// For a search that finds nothing: which of its conditions is at fault, and the nearest searches that find something.

const MOST_OFFERS = 4;

// Gives `{ words, offers }`. An offer has `words`, its parameters as `asked`, and its `count`.
function nearestSearches(search, conditions) {
  const offer = (words, asked) => ({ words, asked, count: search.find(search.read(asked).conditions).length });
  const without = (condition) => search.find(conditions.filter((each) => each !== condition));
  const hopeless = conditions.filter((each) => !search.find([each]).length);
  // People give the car first, and care most about it.
  const suspects = hopeless.length ? hopeless : conditions.filter((each) => !each.isCar && without(each).length).reverse();
  const [fault] = suspects;
  const offers = [
    ...suspects.slice(0, 2).flatMap((each) => loosened(search, each, without(each))),
    ...suspects.map((each) => [each.place || each.unplaced ? "Anywhere" : `Without “${each.term?.typed ?? each.label}”`, each.swap()]),
  ].map(([words, asked]) => offer(words, asked)).filter((each) => each.count);
  if (!offers.length) offers.push(...stripped(search, conditions, offer));
  return { words: faultInWords(search, fault, hopeless.length > 0), offers: offers.slice(0, Math.max(MOST_OFFERS, fault?.unplaced ? 8 : 0)) };
}

function faultInWords(search, fault, alone) {
  if (!fault) return "Nothing matches all of these at once.";
  if (plainKey(fault.unplaced) === "me") return "Say where you are, as in “near Midland”, or choose Near.";
  if (fault.unplaced) {
    const several = search.placesCalled(fault.unplaced)?.length > 1;
    return several ? `More than one place is called “${fault.unplaced}”.` : `No suburb or postcode is called “${fault.unplaced}”.`;
  }
  if (fault.place) return `Nothing ${alone ? "" : "that matches the rest "}is ${fault.label.replace("W", "w")}.`;
  const typed = `“${fault.term?.typed ?? fault.label}”`;
  return alone ? `No ${search.layout.noun} here matches ${typed}.` : `Nothing matches ${typed} along with the rest.`;
}

// Ways to keep a condition and change it, as words and parameters. `others` are the rows that meet the rest.
function loosened(search, condition, others) {
  const { term, limits, place, unplaced, swap } = condition;
  if (unplaced) {
    return search.gazetteer.suggested(unplaced, 7).map((each) => [`Near ${labelOf(each)}`, swap(`${term ? "near " : ""}${labelOf(each)}`)]);
  }
  if (term?.text) return (search.lexicon?.alike(plainKey(term.text), term.car) ?? []).map((words) => [words, swap(words)]);
  if (!place && !limits) return [];
  if (place) search.measureFrom([place]);
  const values = search.rows.tally(others, condition.field ?? "distance").map(([value]) => value);
  if (!values.length) return [];
  if (place) {
    const within = Math.ceil(leastBy(values, (km) => km) / 25) * 25;
    const asked = swap(`${term ? "near " : ""}${labelOf(place)}`);
    const q = asked.get("q")?.replace(condition.typedWithin?.typed ?? "", condition.typedWithin ? `within ${within}km` : "");
    return [[`Within ${commas(within)} km`, changed(asked, { q, within })]];
  }
  const closest = leastBy(values, (value) => Math.max((limits.min ?? -Infinity) - value, value - (limits.max ?? Infinity)));
  const step = ["year", "cars"].includes(limits.kind) ? 1 : 1000;
  const end = closest < limits.min ? "min" : "max";
  const amount = Math[end === "min" ? "floor" : "ceil"](closest / step) * step;
  const wider = { ...limits, [end]: amount };
  const spelt = (number) => ({ year: `${number}`, km: `${number}km` })[limits.kind] ?? `$${number}`;
  const words = "min" in wider && "max" in wider ? `${spelt(wider.min)}-${spelt(wider.max)}` : `${end === "min" ? "from" : "up to"} ${spelt(amount)}`;
  const asked = swap(term ? words : amount);
  return [[search.limited(wider, asked).label, asked]];
}

// Takes conditions away, the hopeless and then the last first, until something is found.
function stripped(search, conditions, offer) {
  const dropped = [];
  while (conditions.length && dropped.length < MOST_WORDS) {
    const next = conditions.find((each) => !search.find([each]).length) ?? conditions.findLast((each) => !each.isCar) ?? conditions.at(-1);
    dropped.push(`“${next.term?.typed ?? next.label}”`);
    const found = offer(`Without ${dropped.join(" or ")}`, next.swap());
    if (found.count) return [found];
    conditions = search.read(found.asked).conditions;
  }
  return [];
}

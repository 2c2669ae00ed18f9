// One chart of the prices at all of a car's listings.

// Stretches of [from, to, price, the price after it]. Each change says what it was from, so a switch of basis
// in between is a gap in the line, and not a change.
function stretches({ changes, first_seen, last_read_at, price }) {
  const starts = [first_seen, ...(changes ?? []).map(([at]) => at)];
  const past = (changes ?? []).map(([at, before, after], place) => [starts[place], at, before, after]);
  return price === null ? past : [...past, [starts.at(-1), Math.max(last_read_at, starts.at(-1)), price, price]];
}

function priceHistory(car, usual) {
  const money = (amount) => inCurrency(amount, car.priced_in, usual);
  const listings = car.listings.filter((each) => each.priced_in === car.priced_in && stretches(each).length);
  if (!listings.length) return null;
  const all = listings.flatMap(stretches);
  const [from, to] = [Math.min(...all.map(([start]) => start)), Math.max(...all.map(([, end]) => end))];
  const prices = all.flatMap(([, , before, after]) => [before, after]);
  const changes = listings.flatMap((listing) => (listing.changes ?? []).map((change) => [...change, listing])).sort(([a], [b]) => b - a);
  const isFlat = new Set(prices).size === 1;
  const unchanged = to - from < 1440 ? `We first saw this price on ${day(from)}.` : `No change seen since ${day(from)}.`;
  if (isFlat || to - from < 1440 && !changes.length) return section("Price history", element("p", "quiet", unchanged));
  const lines = changes.map(([at, before, after, listing]) =>
    element("li", "", element("span", "", day(at)), element("b", after < before ? "good" : "", `${after < before ? "Down" : "Up"} ${money(Math.abs(after - before))}`),
      element("small", "", listing.source_name), small(`${money(before)} to ${money(after)}`)),
  );
  const tone = (place) => `series${place % 4}`;
  return section(
    "Price history",
    plot({
      summary: `Price history. ${changes.map(([at, before, after]) => `${day(at)}: ${money(before)} to ${money(after)}.`).join(" ")}`,
      across: { from, to: Math.max(to, from + 1), ticks: day(from) === day(to) ? [from] : [from, to], words: day },
      up: axis([Math.min(...prices) * 0.97, Math.max(...prices) * 1.03], briefMoney(car.priced_in, usual)),
      height: 210,
      marks: (x, y) =>
        listings.map((listing, place) =>
          shape("g", { class: tone(place) }, ...stretches(listing).flatMap(([start, end, before, after]) => [
            shape("path", { d: `M${x(start)} ${y(before)}H${x(end)}V${y(after)}`, class: "steps" }),
            dot(x(end), y(after), 4, "step", `${listing.source_name}, ${day(end)}: ${money(after)}`),
          ])),
        ).reverse(),
    }),
    listings.length > 1 && small(...listings.map((each, place) => element("span", `key ${tone(place)}`, each.source_name + (each.is_live ? "" : " (ended)")))),
    changes.length ? element("ol", "lines", ...lines) : small("No yard has changed its price since we first saw it."),
  );
}

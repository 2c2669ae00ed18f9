// Cars side by side. The address names them, so it can be sent; opening someone's leaves one's own list as it was.

const MOST_COMPARED = 30;

// A row's words for a car, and the figure by which the least is best, if one is.
function comparisons(usual) {
  const money = (amount, car) => amount !== null && inCurrency(amount, car.priced_in, usual);
  const cuts = (car) => (car.changes ?? []).reduce((sum, [, before, after]) => sum + before - after, 0);
  return {
    Price: [(car) => (car.price === null ? noPrice(car, usual) : [money(car.price, car), small(BASES[car.price_basis])]), (car) => car.price],
    "Drive away": [(car) => [money(car.drive_away_estimate, car), isEstimated(car) && small("estimate, before transfer fees")], (car) => car.drive_away_estimate],
    Rating: [(car) => [rated(car.rating), car.estimate !== null && small(`estimate ${money(car.estimate, car)}`)]],
    Year: [(car) => car.year && String(car.year), (car) => car.year && -car.year],
    Odometer: [distance, (car) => car.odometer_km],
    Body: [(car) => car.body],
    Gearbox: [(car) => car.transmission],
    Drive: [(car) => car.drive],
    Fuel: [(car) => car.fuel],
    Engine: [(car) => car.engine],
    Colour: [(car) => car.colour],
    "Price cuts": [(car) => cuts(car) > 0 && money(cuts(car), car)],
    "Listed for": [(car) => daysListed(car.days_on_yard, car.at_least)],
    Yard: [(car) => [link(car.url, "", car.source_name), small(joined(", ", car.suburb, car.state))]],
  };
}

function comparison(cars, usual) {
  const heading = (car) =>
    withAttributes(element("th", "", addPhoto(element("span", "photo"), car, ""), star(keyOf(car), nameOf(car)), linkToCar(car, nameOf(car)),
      small(!car.is_live && badge("Gone", "warn"), ...flags(car))), { scope: "col" });
  const isOneCurrency = new Set(cars.map((car) => car.priced_in)).size === 1;
  const rows = Object.entries(comparisons(usual)).flatMap(([name, [words, figure]]) => {
    const said = cars.map((car) => [words(car)].flat().filter(Boolean));
    const figures = cars.map((car) => (figure && car.is_live && isOneCurrency ? figure(car) : null));
    const known = figures.filter((each) => each !== null);
    const best = new Set(known).size > 1 ? Math.min(...known) : undefined;
    const cells = said.map((parts, place) => element("td", figures[place] === best ? "best" : "", ...(parts.length ? parts : [UNKNOWN])));
    return said.some((parts) => parts.length) ? element("tr", "", withAttributes(element("th", "", name), { scope: "row" }), ...cells) : [];
  });
  return element("table", "plain compare", element("thead", "", element("tr", "", element("td"), ...cars.map(heading))), element("tbody", "", ...rows));
}

async function showShortlist() {
  const sent = new URLSearchParams(location.search).get("cars")?.split(",").filter(Boolean) ?? [];
  // One's own address, come back to after more cars were starred, still shows one's own list.
  const isOwn = !sent.length || history.state === "own";
  const all = [...new Set(isOwn ? shortlist() : sent)];
  const keys = all.slice(0, MOST_COMPARED);
  if (isOwn) history.replaceState("own", "", all.length ? `?cars=${all}` : location.pathname);
  const [{ content: index }, ...found] = await Promise.all([load("cars/index"), ...keys.map(lookUp)]);
  const [cars, lost] = [found.filter(Boolean), keys.filter((_, place) => !found[place])];
  const forget = () => (lost.filter(isSaved).forEach(toggleSaved), showShortlist());
  const notes = [
    lost.length && `${counted(lost.length, "car")} of this list ${lost.length === 1 ? "is" : "are"} no longer on the boards. `,
    lost.length && isOwn && button("link", "Remove", forget),
    all.length > keys.length && ` The first ${keys.length} of ${all.length} are shown.`,
  ].filter(Boolean);
  byId("lost").replaceChildren(...notes);
  byId("lost").hidden = !notes.length;
  byId("whose").hidden = isOwn;
  byId("none").hidden = all.length > 0;
  byId("comparison").hidden = byId("send").hidden = !cars.length;
  byId("comparison").replaceChildren(comparison(cars, index.currency));
  byId("comparison").onclick = ({ target }) => isOwn && target.matches(".star") && showShortlist();
}

byId("send").onclick = async () => {
  try {
    if (navigator.share) return await navigator.share({ title: "My shortlist", url: location.href });
    await navigator.clipboard.writeText(location.href);
    byId("send").textContent = "Copied. Paste it to send it";
  } catch (error) {
    if (error.name !== "AbortError") prompt("Send this address:", location.href);
  }
};
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
showShortlist().catch(() => sayNotLoaded("The shortlist's cars"));

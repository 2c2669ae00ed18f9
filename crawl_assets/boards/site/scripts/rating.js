// Why a car has its rating: what moves its estimate, its comparables adjusted to it, and its place among its kind.

const ESTIMATE_PARTS = { for_age: "Its age", for_distance: "Its kilometres", for_badge: "Its badge", for_rest: "Its specs, and the rest" };

function verdict(car, money) {
  if (car.estimate === null) return element("p", "quiet", `No estimate: ${car.note}.`);
  const gap = car.price === null ? 0 : car.estimate - car.price;
  const words = element("span", "estimate-words",
    gap ? `${money(Math.abs(gap))} ${gap > 0 ? "under" : "over"} the estimate of ` : "The estimate is ",
    `${money(car.estimate)}. Four in five such cars ask ${money(car.low)} to ${money(car.high)}.`);
  return element("p", "", rated(car.rating), words, car.note && small(`Note: ${car.note}.`));
}

function estimateParts(car, money) {
  if (car.estimate === null) return null;
  const line = (words, figure) => element("li", "", element("span", "", words), element("b", "", figure));
  const moves = Object.entries(ESTIMATE_PARTS).filter(([name]) => car[name]);
  return section("What moves the estimate", element("ol", "lines sum",
    line(`A typical ${joined(" ", car.make, car.model)}`, money(car.typical)),
    ...moves.map(([name, words]) => line(words, withSign(car[name], money))),
    line("Estimate", money(car.estimate)),
  ));
}

function closestCars(car, money) {
  if (!car.closest.length) return null;
  const lines = car.closest.map((other) => {
    const name = nameOf({ ...other, make: car.make, model: car.model });
    const remarks = [distance(other), other.source_name, !other.is_live && "gone", other.differs && `another ${other.differs}`];
    return element("li", "", other.id === null ? element("span", "name", name) : linkToCar(other, name), element("b", "", money(other.adjusted)),
      small(joined(" · ", ...remarks)), small(`${other.is_live ? "asks" : "asked"} ${money(other.price)}`));
  });
  const dearer = car.closest.filter((other) => other.adjusted > car.price).length;
  const share = dearer === car.closest.length ? "less than any of them" : dearer ? `less than ${dearer} of them` : "at least as much as any";
  const against = car.price === null ? "" : ` This car asks ${share}.`;
  return section("Most like it", small(`Each price is adjusted to this car's age, kilometres and specs.${against}`), element("ol", "lines", ...lines));
}

// `near` are the cars on the shelves around its own.
function amongItsKind(car, near, usual) {
  const alike = near.filter(
    (other) =>
      other !== car && other.model && other.shelf.slice(0, 8) === car.shelf.slice(0, 8) && other.is_live &&
      other.priced_in === car.priced_in && Math.abs(other.year - car.year) <= COMPARABLE_YEARS &&
      other.price !== null && other.odometer_km !== null && !other.written_off,
  );
  if (alike.length < 2 || car.odometer_km === null) return null;
  const isClose = (other) => Math.abs(other.year - car.year) <= 1;
  const all = [car, ...alike.sort((one, other) => isClose(one) - isClose(other))];
  const marks = (x, y) => {
    const mark = (each, radius, kind) =>
      dot(x(each.odometer_km), y(each.price), radius, kind, joined(" · ", nameOf(each), distance(each), inCurrency(each.price, each.priced_in, usual)));
    const here = x(car.odometer_km);
    return [
      ...alike.map((other) => mark(other, 3.5, isClose(other) ? "other near" : "other")),
      car.estimate && shape("path", { d: `M${here - 6} ${y(car.low)}h12m-6 0V${y(car.high)}m-6 0h12`, class: "range" }),
      car.price && mark(car, 7, "this"),
    ];
  };
  const key = (kind, words) => element("span", `key ${kind}`, words);
  return section(
    "Among its kind",
    plot({
      summary: "Price against odometer, for this car and others of its model.",
      across: axis([0, ...all.map((each) => each.odometer_km)], brief),
      up: axis([car.low, car.high, ...all.map((each) => each.price)].filter(Boolean), briefMoney(car.priced_in, usual)),
      marks,
    }),
    small(key("this", car.estimate ? "This car, and its range" : "This car"), key("near", "Within a year of its age"), key("", "Others")),
    small(`Asking price against kilometres, for cars of this model and about this age, whatever their badge.`),
  );
}

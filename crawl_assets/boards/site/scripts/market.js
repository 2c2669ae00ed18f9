// The market's plots, of the models that match the search.

const MOST_BARS = 12;
const MOST_CIRCLES = 100;

// A bar for each of the first models. `span` gives where it starts, where its dot is, and where it ends.
function bars(title, models, span, words, caption) {
  const shown = models.slice(0, MOST_BARS);
  const name = (model) => joined(" ", model.make, model.model) || "Unknown";
  // The make gives way first, since the end of a name is what tells a LandCruiser from a Prado.
  const short = (model) => [name(model), model.model].find((text) => text?.length <= 17) ?? `${(model.model ?? name(model)).slice(0, 16)}…`;
  const marks = (x, y) =>
    shown.flatMap((model, place) => {
      const [[start, middle, end], level] = [span(model), y(-place)];
      return [
        shape("line", { x1: x(start), x2: x(end), y1: level, y2: level, class: "span" }),
        dot(x(middle), level, 4.5, "this", `${name(model)}: ${words(middle)}`),
      ];
    });
  const up = {
    from: 0.5 - shown.length,
    to: 0.5,
    ticks: shown.map((_, place) => -place),
    words: (tick) => short(shown[-tick]),
  };
  const across = shown.length && axis(shown.flatMap(span), words);
  const summary = `${title}. The table below has the figures.`;
  return (
    shown.length > 0 &&
    section(
      title,
      plot({ summary, across, up, marks, left: 122, height: 36 + 20 * shown.length }),
      small(`${caption} The first ${shown.length} of ${counted(models.length, "model")}.`),
    )
  );
}

function priceByYear(models, money) {
  const most = Math.max(...models.map((model) => model.live_cars));
  const marks = (x, y) =>
    models.map((model) => {
      const words = `${joined(" ", model.make, model.model)}: ${counted(model.live_cars, "car")}`;
      return dot(x(model.median_year), y(model.median_price), 2.5 + 9 * Math.sqrt(model.live_cars / most), "other near", words);
    });
  return section(
    "Price against age",
    plot({
      summary: "Each model's median price against its median year. The table below has the figures.",
      across: axis(models.map((model) => model.median_year), String),
      up: axis([0, ...models.map((model) => model.median_price)], money),
      marks,
      height: 276,
    }),
    small("A circle is a model, at its median year and price. A larger one has more cars for sale."),
  );
}

function plotMarket(holder, models, usual) {
  const currency = models[0]?.currency;
  const money = briefMoney(currency, usual);
  const priced = models.filter((model) => model.currency === currency && model.median_price !== null);
  const having = (field) => models.filter((model) => model[field] !== null);
  const dated = priced.filter((model) => model.median_year);
  const scatter = dated.length > 1 && priceByYear(dated.slice(0, MOST_CIRCLES), money);
  if (dated.length > MOST_CIRCLES) scatter.lastChild.append(` The first ${MOST_CIRCLES} of ${counted(dated.length, "model")}.`);
  const plots = [
    bars("Asking prices", priced, (model) => [model.low_price, model.median_price, model.high_price], money,
      "The dot is the median, and the bar holds the middle half."),
    scatter,
    bars("Price trend", having("price_trend_percent"), ({ price_trend_percent: share }) => [0, share, share],
      (share) => `${share}%`, "Like cars, newly listed, against four weeks ago."),
    bars("Days to go", having("median_days_to_go"), ({ median_days_to_go: days }) => [0, days, days], String,
      "The median, allowing for cars still waiting."),
  ];
  holder.replaceChildren(...plots.filter(Boolean));
}

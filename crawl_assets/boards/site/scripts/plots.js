// Small SVG plots, drawn to the width that they are shown at so that their words stay readable on a phone.

function shape(tag, attributes, ...children) {
  const made = withAttributes(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes);
  made.append(...children.filter(Boolean));
  return made;
}

const brief = (number) => (Math.abs(number) >= 1000 ? `${Number((number / 1000).toFixed(2))}k` : String(number));
const briefMoney = (currency, usual) => (amount) => inCurrency(0, currency, usual).replace(/0$/, brief(amount));

// From round number to round number, taking in all the values.
function axis(values, words) {
  const [least, most] = [Math.min(...values), Math.max(...values)];
  const rough = Math.max((most - least) / 4.5, 1);
  const unit = 10 ** Math.floor(Math.log10(rough));
  const step = unit * [1, 2, 5, 10].find((times) => unit * times >= rough);
  const from = Math.floor(least / step) * step;
  const to = Math.max(Math.ceil(most / step) * step, from + step);
  const ticks = Array.from({ length: Math.round((to - from) / step) + 1 }, (_, tick) => from + tick * step);
  return { from, to, ticks, words };
}

// `marks` is given functions that place a value across and up, and gives the shapes to draw.
function plot({ summary, across, up, marks, height = 250, left = 52 }) {
  const holder = element("div", "plot");
  holder.style.height = `${height}px`;
  new ResizeObserver(([{ contentRect: { width } }]) => {
    const scale = ({ from, to }, start, end) => (value) => start + ((value - from) / (to - from)) * (end - start);
    const [right, top, bottom] = [width - 22, 12, height - 24];
    const [x, y] = [scale(across, left, right), scale(up, bottom, top)];
    const rule = (x1, y1, x2, y2) => shape("line", { x1, y1, x2, y2, class: "grid" });
    // Labels are thinned until they fit, and the outer ones are kept inside the plot.
    const room = 7.5 * Math.max(...across.ticks.map((tick) => across.words(tick).length)) + 8;
    const every = Math.ceil((room * (across.ticks.length - 1)) / Math.max(right - left, 1)) || 1;
    const centre = (tick) => Math.min(Math.max(x(tick), room / 2 - 4), width - room / 2 + 4);
    const guides = [
      ...up.ticks.flatMap((tick) => [
        rule(left, y(tick), right, y(tick)),
        shape("text", { x: left - 8, y: y(tick) + 4, "text-anchor": "end" }, up.words(tick)),
      ]),
      ...across.ticks.filter((_, place) => place % every === 0).map((tick) => shape("text", { x: centre(tick), y: height - 6, "text-anchor": "middle" }, across.words(tick))),
    ];
    holder.replaceChildren(shape("svg", { width, height, role: "img", "aria-label": summary }, ...guides, ...marks(x, y)));
  }).observe(holder);
  return holder;
}

const dot = (cx, cy, r, kind, words) => shape("circle", { cx, cy, r, class: kind }, shape("title", {}, words));

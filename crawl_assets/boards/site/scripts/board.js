// Keeps the form, the address bar and the table in step. Only one page of rows is ever in the document.

const PAGE_ROWS = 50;
const NARROWED_BY = { model: "make", suburb: "state" };
const ALSO_ASKED_AS = new Map([["4x4", "4WD"], ["auto", "Automatic"], ["vw", "Volkswagen"]]);

const data = JSON.parse(byId("data").textContent);
const { layout } = data;
const rows = new Rows(data);
const cells = cellsFor(data);
const form = byId("controls");
const { q: search, sort } = form.elements;
const filters = layout.filters.map((filter) => ({ ...filter, input: form.elements[filter.parameter] }));
const inputs = [search, ...filters.map((filter) => filter.input), sort];
const headings = document.querySelectorAll("th button");
let page = 1;

// A bookmarked choice stays even when no row has it today, or the page would quietly show other cars.
function offer({ input, field }, asked) {
  const wider = form.elements[NARROWED_BY[field]];
  const among = wider?.value ? rows.where(rows.all, wider.name, TESTS.is(wider.value)) : rows.all;
  const choices = rows.distinct(among, field);
  const chosen = asked && (choices.find(TESTS.is(ALSO_ASKED_AS.get(plainKey(asked)) ?? asked)) ?? asked);
  if (chosen && !choices.includes(chosen)) choices.unshift(chosen);
  input.replaceChildren(new Option("Any", ""));
  for (const choice of choices) input.append(new Option(choice === "4WD" ? "4WD (4x4)" : choice, choice));
  input.value = chosen;
  // A choice of nothing, or of the one value that every row has, is no choice.
  const { values, codes } = rows.fields[field];
  input.parentElement.hidden = !chosen && values.length <= (codes.includes(0) ? 1 : 2);
}

function readAddress(address) {
  const asked = new URLSearchParams(address);
  for (const input of inputs) input.value = asked.get(input.name) ?? "";
  if (sort.selectedIndex < 0) sort.value = "";
  for (const filter of filters) if (filter.test === "is") offer(filter, asked.get(filter.parameter) ?? "");
  page = parseInt(asked.get("page")) || 1;
}

function writeAddress() {
  const asked = new URLSearchParams(inputs.filter((input) => input.value).map(({ name, value }) => [name, value]));
  if (page > 1) asked.set("page", page);
  history.replaceState(null, "", `${asked}` ? `?${asked}` : location.pathname);
}

function tableRow(index) {
  const row = rows.at(index);
  const drawn = layout.columns.map(({ label, cell, field, numeric }) => {
    const td = element("td", `${cell}${numeric ? " numeric" : ""}`, ...cells[cell](row[field], row));
    td.dataset.label = label;
    td.setAttribute("role", "cell");
    return td;
  });
  const tr = element("tr", "", ...drawn);
  tr.setAttribute("role", "row");
  return tr;
}

function tally(found, start, shown) {
  const all = counted(data.count, layout.noun);
  const part = `${commas(start + 1)}–${commas(start + shown)}`;
  if (found === data.count) return shown === found ? all : `${part} of ${all}`;
  return `${commas(found)} of ${all} match${shown === found ? "" : `; showing ${part}`}`;
}

function show() {
  const active = filters.filter(({ input }) => input.value);
  let found = rows.sorted(sort.value);
  for (const { field, test, input } of active) found = rows.where(found, field, TESTS[test](input.value));
  // A limit on the price is in one currency: the chosen one, or else the market's.
  if (active.some(({ field }) => field === "price") && !form.elements.currency.value) {
    found = rows.where(found, "priced_in", TESTS.is(data.currency));
  }
  found = rows.matching(found, search.value);
  if (byId("plots")) plotMarket(byId("plots"), Array.from(found, (row) => rows.at(row)), data.currency);
  byId("done").textContent = `Show ${counted(found.length, layout.noun)}`;

  const pages = Math.max(Math.ceil(found.length / PAGE_ROWS), 1);
  page = Math.min(Math.max(page, 1), pages);
  const start = (page - 1) * PAGE_ROWS;
  const shown = Array.from(found.subarray(start, start + PAGE_ROWS), tableRow);
  byId("rows").replaceChildren(...shown);
  byId("tally").textContent = tally(found.length, start, shown.length);
  byId("nothing").hidden = found.length > 0;
  byId("clear").hidden = !active.length && !search.value;
  const said = ({ label, test, input }) => (test === "min" || test === "max" ? `${label.toLowerCase()} ${input.value}` : input.value);
  byId("active").textContent = active.map(said).join(" · ");
  byId("pager").hidden = pages === 1;
  byId("place").textContent = `Page ${commas(page)} of ${commas(pages)}`;
  byId("previous").disabled = page === 1;
  byId("next").disabled = page === pages;
  for (const { value, parentElement } of headings) {
    const direction = { [value]: "ascending", [`-${value}`]: "descending" }[sort.value];
    parentElement.setAttribute("aria-sort", direction ?? "none");
  }
}

function turnTo(number) {
  page = number;
  show();
  writeAddress();
}

form.addEventListener("submit", (event) => event.preventDefault());
form.addEventListener("input", ({ target }) => {
  for (const filter of filters) if (NARROWED_BY[filter.field] === target.name) offer(filter, "");
  turnTo(1);
});
byId("clear").addEventListener("click", () => {
  readAddress({ sort: sort.value });
  turnTo(1);
  byId("tally").focus();
});
byId("done").addEventListener("click", () => {
  form.querySelector("details").open = false;
  byId("tally").focus();
});
for (const heading of headings) {
  heading.addEventListener("click", () => {
    sort.value = sort.value === heading.value ? `-${heading.value}` : heading.value;
    turnTo(1);
  });
}
for (const [id, step] of [["previous", -1], ["next", 1]]) {
  byId(id).addEventListener("click", () => {
    turnTo(page + step);
    byId("tally").focus();
  });
}

readAddress(location.search);
const freshSearch = location.pathname.endsWith("search.html") && !location.search;
form.querySelector("details").open = freshSearch || matchMedia("(min-width: 60rem)").matches;
show();

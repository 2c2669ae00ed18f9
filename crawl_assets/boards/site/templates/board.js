// Keeps the form, the address bar and the table in step. Only one page of rows is ever in the document.

const PAGE_ROWS = 50;
const TESTS = {
  is: (wanted) => (value) => value === wanted,
  min: (wanted) => (value) => value >= Number(wanted),
  max: (wanted) => (value) => value <= Number(wanted),
};

const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const { layout } = data;
const rows = new Rows(data);
const cells = cellsFor(data);
const form = byId("controls");
const { q: search, sort, make, model } = form.elements;
const filters = layout.filters.map((filter) => ({
  ...filter,
  input: form.elements[filter.test === "is" ? filter.field : `${filter.test}_${filter.field}`],
}));
const inputs = [search, ...filters.map((filter) => filter.input), sort];
const headings = document.querySelectorAll("th button");
let page = 1;

// A bookmarked choice stays even when no row has it today, or the page would quietly show other cars.
function offer(select, among, chosen) {
  const choices = rows.distinct(among, select.name);
  if (chosen && !choices.includes(chosen)) choices.unshift(chosen);
  select.replaceChildren(new Option("Any", ""));
  for (const choice of choices) select.append(new Option(choice, choice));
  select.value = chosen;
  return choices.length;
}

function offerModels(chosen) {
  if (model) offer(model, make.value ? rows.where(rows.all, "make", TESTS.is(make.value)) : rows.all, chosen);
}

function readAddress() {
  const asked = new URLSearchParams(location.search);
  for (const input of inputs) input.value = asked.get(input.name) ?? "";
  if (sort.selectedIndex < 0) sort.value = "";
  for (const { input, test } of filters) {
    const chosen = asked.get(input.name) ?? "";
    if (test === "is") input.parentElement.hidden = offer(input, rows.all, chosen) < 2 && !chosen;
  }
  offerModels(asked.get("model") ?? "");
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
  found = rows.matching(found, search.value);

  const pages = Math.max(Math.ceil(found.length / PAGE_ROWS), 1);
  page = Math.min(Math.max(page, 1), pages);
  const start = (page - 1) * PAGE_ROWS;
  const shown = Array.from(found.subarray(start, start + PAGE_ROWS), tableRow);
  byId("rows").replaceChildren(...shown);
  byId("tally").textContent = tally(found.length, start, shown.length);
  byId("nothing").hidden = found.length > 0;
  byId("clear").hidden = !active.length && !search.value;
  Object.assign(byId("active"), { textContent: `${active.length} on`, hidden: !active.length });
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
  if (target === make) offerModels("");
  turnTo(1);
});
byId("clear").addEventListener("click", () => {
  for (const input of inputs) if (input !== sort) input.value = "";
  offerModels("");
  turnTo(1);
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

readAddress();
form.querySelector("details").open = matchMedia("(min-width: 60rem)").matches;
show();
const here = document.querySelector("nav [aria-current]");
here.parentElement.scrollLeft = here.offsetLeft - innerWidth / 3;

// Keeps the form, the address bar and the table in step. Only one page of rows is ever in the document.

const PAGE_ROWS = 50;
const TYPING_ROWS = 10; // drawn at a keystroke, and the rest at a pause

const data = JSON.parse(byId("data").textContent);
const { layout } = data;
const search = new Search(data, wantPlaces);
const { rows } = search;
const form = byId("controls");
const [box, sort] = [form.elements.q, byId("sort")];
const headings = document.querySelectorAll("th button");
const page = { asked: inOurSpelling(new URLSearchParams(location.search), layout.filters, search.lexicon), go };
let found = [];
let placesComing = null;
let drawn = [];
let afterTyping;

search.add(data.first);
const cells = cellsFor(data, rows);
const drawers = new Drawers(search, page);
const isLoading = () => rows.loaded < data.count || Boolean(placesComing && !search.gazetteer);

function wantPlaces() {
  placesComing ??= load("places").then(
    ({ content }) => {
      search.gazetteer = new Gazetteer(content);
      show();
    },
    () => sayNotLoaded("The list of places"),
  );
  return placesComing;
}

function go(asked) {
  page.asked = asked;
  show();
  try {
    history.replaceState(null, "", `${asked}` ? `?${asked}` : location.pathname);
  } catch {} // Safari refuses a fast typist. The next keystroke will get through.
}

function tableRow(index) {
  const row = rows.at(index);
  const tds = layout.columns.map(({ label, cell, field, numeric }) => {
    const td = element("td", `${cell}${numeric ? " numeric" : ""}`, ...cells[cell](row[field], row));
    return withAttributes(td, { "data-label": label, role: "cell" });
  });
  return withAttributes(element("tr", "", ...tds), { role: "row" });
}

// Rows that stay are not drawn again, or one would vanish under a finger as more are loaded.
function showRows(shown, places) {
  const [body, wanted] = [byId("rows"), Array.from(shown, (row) => `${row} ${places.map(labelOf)}`)];
  let kept = 0;
  while (kept < wanted.length && wanted[kept] === drawn[kept]) kept++;
  while (body.rows.length > kept) body.lastChild.remove();
  body.append(...Array.from(shown.slice(kept), tableRow));
  drawn = wanted;
}

function tally(start, shown) {
  if (rows.loaded < data.count) return `${commas(found.length)} so far, of ${counted(data.count, layout.noun)}…`;
  if (isLoading()) return "Looking up places…";
  const all = counted(data.count, layout.noun);
  if (found.length < data.count) return `${commas(found.length)} of ${all} match`;
  return shown === found.length ? all : `${commas(start + 1)}–${commas(start + shown)} of ${all}`;
}

function showConditions({ conditions, unused }) {
  const chip = ({ label, guessed, term, swap }) =>
    withAttributes(button("chip", guessed ? `${label} (for “${term.typed}”)` : label, () => go(swap())), { title: "Remove", "aria-label": `Remove ${label}` });
  const clear = conditions.length > 1 && button("link", "Clear", () => go(changed("", { sort: page.asked.get("sort") })));
  byId("chips").replaceChildren(...[...conditions.map(chip), clear].filter(Boolean));
  // Other sites add their own parameters to links.
  const ours = unused.filter(({ parameter }) => !parameter || CAR_PARAMETERS.includes(parameter) || /^m(in|ax)_/.test(parameter));
  const foreign = ours.filter((each) => !each.why).map((each) => each.label);
  const elsewhere = layout.noun !== "car" && pageLink(`search.html?${changed(page.asked, { sort: null })}`, "", "See those cars, and their median price");
  const notes = [...ours.map((each) => each.why && `${each.why} `), ...(foreign.length ? [`This board cannot be narrowed by ${foreign.join(" or ")}. `, elsewhere] : [])];
  byId("unused").replaceChildren(...notes.filter(Boolean));
  byId("unused").hidden = !ours.length;
}

function showOrder(order) {
  for (const option of sort.options) if (option.value === "distance") option.hidden = option.disabled = !rows.fields.distance;
  const [known, column] = [[...sort.options].some((each) => each.value === order), layout.columns.find((each) => each.field === order.replace("-", ""))];
  if (!known && column) sort.append(new Option(`${column.label}, ${order.startsWith("-") ? "high to low" : "low to high"}`, order));
  sort.value = known || column ? order : "";
  for (const { value, parentElement } of headings) {
    parentElement.setAttribute("aria-sort", order === value ? "ascending" : order === `-${value}` ? "descending" : "none");
  }
}

function medianPrice() {
  const { price, priced_in } = rows.fields;
  const prices = new Float64Array(found.length);
  let count = 0;
  for (const row of found) {
    const amount = price.values[price.codes[row]];
    if (amount !== null && priced_in.values[priced_in.codes[row]] === data.currency) prices[count++] = amount;
  }
  const sorted = prices.subarray(0, count).sort();
  return count > 2 ? `median ${inCurrency(Math.round((sorted[(count - 1) >> 1] + sorted[count >> 1]) / 2), "", data.currency)}` : "";
}

// What can wait for a pause in the typing.
function showTheRest(conditions, shown, places) {
  showRows(shown, places);
  byId("results").setAttribute("aria-busy", false);
  if (layout.noun === "car") byId("median").textContent = medianPrice();
  if (byId("plots")) plotMarket(byId("plots"), Array.from(found, (row) => rows.at(row)), data.currency);
  if (found.length) return;
  byId("nothing").hidden = false;
  const { words, offers } = nearestSearches(search, conditions);
  const links = offers.map(({ words, asked, count }) => {
    const offer = pageLink(`?${asked}`, "pill", `${words}: `, element("b", "", counted(count, layout.noun)));
    offer.onclick = (event) => (event.preventDefault(), go(asked));
    return offer;
  });
  byId("nothing").replaceChildren(element("p", "", words), element("div", "offers", ...links));
}

function show() {
  const { asked } = page;
  const reading = search.read(asked);
  const places = reading.conditions.flatMap((each) => each.place ?? []);
  const matches = search.find(reading.conditions);
  search.measureFrom(places);
  found = rows.sorted(matches, asked.get("sort") ?? "");
  const pages = Math.max(Math.ceil(found.length / PAGE_ROWS), 1);
  page.number = Math.min(Math.max(parseInt(asked.get("page")) || 1, 1), pages);
  const start = (page.number - 1) * PAGE_ROWS;
  const shown = found.subarray(start, start + PAGE_ROWS);
  // A word that is half typed often matches nothing, so the last rows only fade until there is a pause.
  byId("rows").classList.toggle("fading", !found.length);
  const atOnce = document.activeElement === box ? shown.subarray(0, TYPING_ROWS) : shown;
  if (found.length) showRows(atOnce, places);

  if (box.value !== (asked.get("q") ?? "")) box.value = asked.get("q") ?? "";
  showConditions(reading);
  showOrder(asked.get("sort") ?? "");
  drawers.show(reading.conditions);
  byId("done").textContent = `Show ${counted(found.length, layout.noun)}`;
  byId("tally").textContent = tally(start, shown.length);
  byId("results").setAttribute("aria-busy", isLoading() || atOnce.length < shown.length);
  byId("downloads").hidden = !found.length || isLoading();
  byId("downloading").textContent = `Download ${counted(found.length, layout.noun)}:`;
  byId("pager").hidden = pages === 1;
  byId("place").textContent = `Page ${commas(page.number)} of ${commas(pages)}`;
  byId("previous").disabled = page.number === 1;
  byId("next").disabled = page.number === pages;
  if (found.length) byId("nothing").hidden = true;
  byId("median").replaceChildren();
  clearTimeout(afterTyping);
  if (!isLoading()) afterTyping = setTimeout(showTheRest, found.length ? 150 : 400, reading.conditions, shown, places);
}

function toResults() {
  if (drawers.open) drawers.toggle(drawers.open);
  byId("tally").focus();
}

form.onsubmit = (event) => (event.preventDefault(), document.activeElement === box && toResults());
box.oninput = () => go(changed(page.asked, { q: box.value }));
// A phone's keyboard leaves room for the results only if the box is at the top.
box.onfocus = () => matchMedia("(max-width: 40rem)").matches && form.scrollIntoView();
sort.onchange = () => go(changed(page.asked, { sort: sort.value }));
byId("done").onclick = toResults;
for (const heading of headings) {
  heading.onclick = () => go(changed(page.asked, { sort: page.asked.get("sort") === heading.value ? `-${heading.value}` : heading.value }));
}
for (const [id, step] of [["previous", -1], ["next", 1]]) {
  byId(id).onclick = () => (go(changed(page.asked, { page: page.number + step > 1 && page.number + step })), toResults());
}
for (const file of byId("downloads").querySelectorAll("a")) {
  file.onclick = (event) => {
    // A whole board has its own files, with more columns.
    if (found.length === data.count && data.columns.length) return;
    event.preventDefault();
    byId("downloading").textContent = "Preparing the file…";
    download(data, Array.from(found, (row) => rows.at(row)), file.text.toLowerCase())
      .catch(() => sayNotLoaded("The download"))
      .then(show);
  };
}

show();
try {
  // One ahead, so that the line is never idle and the part that is needed next has most of it.
  const part = (number) => number <= data.later && load(`${data.name}.${number}`, data.built);
  if (placesComing) await placesComing;
  for (let number = 1; number <= data.later; number++) {
    const next = part(number);
    part(number + 1)?.catch?.(() => {});
    search.add((await next).content);
    loading.delete(`${data.name}.${number}`);
    show();
  }
} catch {
  sayNotLoaded(`Some of the ${layout.noun}s`);
}

// The rows that match, as a file. A car's link and estimate are not in the page, so they come from its own file.

const CAR_COLUMNS = [
  ..."year make model variant condition price currency price_basis drive_away_estimate estimate low high rating".split(" "),
  ..."odometer_km body transmission fuel drive engine colour vin stock_number reserved written_off suburb state".split(" "),
  ..."source source_name url also_at days_on_yard at_least last_read_at in_doubt".split(" "),
];
const TIMES = ["first_seen", "last_read_at", "dropped_at", "ended_at"];

// As `safe_cell` in spreadsheet.py: text never becomes a formula.
function sheetCell(value) {
  const text = typeof value === "string" && /^[\t\r\n]|^\s*[=+\-@＝＋－＠]/.test(value) ? `'${value}` : String(value ?? "");
  return /[",\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

async function inFull(row) {
  const car = await lookUp(keyOf(row));
  const elsewhere = car?.listings.slice(1).filter((each) => each.is_live).map((each) => each.url.replaceAll(" ", "%20"));
  const distance_km = row.distance === null ? null : Math.round(row.distance);
  return { ...car, ...row, currency: row.priced_in, also_at: elsewhere?.join(" ") || null, distance_km };
}

async function download({ name, columns, layout }, found, format) {
  if (layout.noun === "car") {
    const added = columns.filter((column) => !CAR_COLUMNS.includes(column) && column in found[0] && !["poa", "category"].includes(column));
    columns = [...CAR_COLUMNS, ...added, ...("distance" in found[0] ? ["distance_km"] : [])];
    found = await Promise.all(found.map(inFull));
  }
  const table = found.map((row) => columns.map((column) => (TIMES.includes(column) && row[column] ? isoTime(row[column]) : row[column] ?? null)));
  // The byte order mark is what makes Excel read "Škoda" as UTF-8.
  const text =
    format === "csv"
      ? `\ufeff${[columns, ...table].map((cells) => `${cells.map(sheetCell).join(",")}\r\n`).join("")}`
      : `[\n${table.map((cells) => JSON.stringify(named(columns, cells))).join(",\n")}\n]\n`;
  const file = URL.createObjectURL(new Blob([text], { type: format === "csv" ? "text/csv" : "application/json" }));
  Object.assign(pageLink(file), { download: `${name}.${format}` }).click();
  setTimeout(() => URL.revokeObjectURL(file), 60_000);
}

// The shortlist: cars' keys, kept in this browser. Where storage is refused, it lasts as long as the page.

const SHORTLIST = "yardwatch.shortlist";
// The end of a key is the car's own, and outlasts a correction of its model or year.
const sameCar = (one, other) => one.slice(-10) === other.slice(-10);
let unstored = [];

function shortlist() {
  try {
    return localStorage.getItem(SHORTLIST)?.split(",").filter(Boolean) ?? unstored;
  } catch {
    return unstored;
  }
}

const isSaved = (key) => shortlist().some((each) => sameCar(each, key));

function toggleSaved(key) {
  unstored = isSaved(key) ? shortlist().filter((each) => !sameCar(each, key)) : [...shortlist(), key];
  try {
    localStorage.setItem(SHORTLIST, unstored.join(","));
  } finally {
    return showSaved();
  }
}

function showSaved() {
  for (const star of document.querySelectorAll(".star")) star.setAttribute("aria-pressed", isSaved(star.value));
  if (byId("saved")) byId("saved").textContent = shortlist().length || "";
}

function star(key, name) {
  const made = button("star", "", () => toggleSaved(key));
  made.value = key;
  return withAttributes(made, { "aria-label": `Shortlist the ${name}`, title: "Shortlist", "aria-pressed": isSaved(key) });
}

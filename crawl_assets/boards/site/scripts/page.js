// What every page does: says if it is old, counts the shortlist, and brings its own tab into view.

const daysOld = Math.floor((Date.now() - Date.parse(byId("built").dateTime)) / 86_400_000);
if (daysOld >= 1) {
  byId("stale").textContent = `This page was published ${counted(daysOld, "day")} ago, so some cars may have sold.`;
  byId("stale").hidden = false;
}

showSaved();
for (const event of ["storage", "pageshow"]) addEventListener(event, showSaved);

const tab = document.querySelector("nav [aria-current]");
if (tab) tab.parentElement.scrollLeft = tab.offsetLeft - innerWidth / 3;

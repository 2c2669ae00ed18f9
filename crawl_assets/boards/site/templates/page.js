// What every page does: says how long ago it was built, and brings its own tab into view.

const built = byId("built");
const hoursOld = Math.floor((Date.now() - Date.parse(built?.dateTime)) / 3_600_000);
if (hoursOld >= 1) {
  built.after(`, ${hoursOld < 48 ? counted(hoursOld, "hour") : counted(Math.floor(hoursOld / 24), "day")} ago`);
}

const tab = document.querySelector("nav [aria-current]");
if (tab) tab.parentElement.scrollLeft = tab.offsetLeft - innerWidth / 3;

// Finds a car in the files that car_files.py wrote, and draws what a list and a car's view both show of it.

const keyOf = ({ shelf, id }) => shelf + id.toString(16).padStart(10, "0");
const named = (fields, cells) => Object.fromEntries(fields.map((field, place) => [field, cells[place]]));
const nameOf = (car) => joined(" ", car.year, car.make, car.model, car.variant) || "Unnamed car";
const distance = (car) => car.odometer_km !== null && `${commas(car.odometer_km)} km`;
const fileOf = (index, key) => index.firsts.findLastIndex((first) => first <= key);
const carFiles = new Map();

// The cars in a file, by key. Each has its `listings`, its own first, and its `closest` comparables.
async function carsIn(number) {
  const { built, content: index } = await load("cars/index");
  if (!index.firsts[number]) return new Map();
  const { content } = await load(`cars/${number}`, built);
  if (!carFiles.has(number)) {
    const cars = content.cars.map((cells) => ({ ...named(index.fields, cells), closest: [] }));
    for (const car of cars) car.listings = [car, ...(car.others ?? []).map((cells) => named(index.listing, cells))];
    const [owners, places, adjusted, differs] = content.closest;
    owners.forEach((owner, pair) => {
      const other = named(index.comparable, content.comparables[places[pair]]);
      cars[owner].closest.push({ ...other, adjusted: adjusted[pair], differs: differs[pair] });
    });
    carFiles.set(number, new Map(cars.map((car) => [keyOf(car), car])));
  }
  return carFiles.get(number);
}

// Undefined when the car is not on the boards.
async function lookUp(key) {
  const { built, content: index } = await load("cars/index");
  const onShelf = async (key) => (await carsIn(fileOf(index, key))).get(key);
  const found = await onShelf(key);
  if (found || !/^[\da-f]{22}$/.test(key)) return found;
  const id = parseInt(key.slice(-10), 16);
  const { ids, shelves } = (await load(`cars/shelves-${id % index.shelf_files}`, built)).content;
  return ids.includes(id) ? onShelf(keyOf({ shelf: shelves[ids.indexOf(id)], id })) : undefined;
}

// The one request that leaves this site. The outline behind it shows until it loads, or if it never does.
function addPhoto(frame, car, words) {
  const url = car?.listings.map((listing) => listing.image_url).find(isWebAddress);
  if (url) {
    const photo = Object.assign(element("img"), { loading: "lazy", referrerPolicy: "no-referrer", alt: words, src: url });
    photo.onerror = () => photo.remove();
    frame.append(photo);
  }
  return frame;
}

const waiting = new WeakMap();
const onScreen = new IntersectionObserver((entries) => {
  for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
    onScreen.unobserve(target);
    // Not for results that the next keystroke replaces.
    const show = () => target.isConnected && lookUp(waiting.get(target)).then((car) => addPhoto(target, car, ""), () => {});
    setTimeout(show, 250);
  }
}, { rootMargin: "200px" });

function thumbnail(car) {
  const frame = element("span", "photo");
  waiting.set(frame, keyOf(car));
  onScreen.observe(frame);
  return frame;
}

const linkToCar = (car, words) => pageLink(`car.html?car=${keyOf(car)}`, "name", words);

const doubts = (listing) => [
  listing.in_doubt && badge("May have sold", "warn"),
  listing.unread_since && badge(`Not checked since ${day(listing.unread_since)}`, "warn"),
];

const flags = (car) => [
  car.reserved && badge("Reserved", "warn"),
  car.written_off && badge("Written off", "warn"),
  ...doubts(car),
  car.condition && car.condition !== "used" && badge(car.condition),
];

function rated(rating) {
  const tone = rating?.includes("below") ? "good" : rating?.includes("too low") ? "warn" : "";
  return rating && badge(rating, `rating ${tone}`);
}

function noPrice(car, usual) {
  if (car.stand_in === null) return [car.poa ? "POA" : "No price"];
  return ["Ask", small(`listed at ${inCurrency(car.stand_in, car.priced_in, usual)}`)];
}

const isEstimated = (car) => car.drive_away_estimate !== null && car.price_basis !== "drive_away";

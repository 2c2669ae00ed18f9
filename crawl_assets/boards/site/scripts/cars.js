// Finds a car in the files that car_files.py wrote, and draws what a list and a car's view both show of it.

const loading = new Map();

function load(name, edition) {
  if (!loading.has(name)) {
    const script = Object.assign(element("script"), { src: `cars/${name}.js?${edition}`, charset: "utf-8" });
    loading.set(name, new Promise((resolve) => (script.onload = script.onerror = () => resolve(script.content))));
    document.head.append(script);
  }
  return loading.get(name);
}

const keyOf = ({ shelf, id }) => shelf + id.toString(16).padStart(10, "0");
const named = (fields, cells) => Object.fromEntries(fields.map((field, place) => [field, cells[place]]));

// The car with this key, and the cars in its file and in as many files on either side as `reach` says.
async function lookUp(key, reach = 0) {
  const index = await load("index", Date.now());
  if (!index) return {};
  const home = index.firsts.findLastIndex((first) => first <= key);
  const numbers = [...index.firsts.keys()].filter((number) => Math.abs(number - home) <= reach);
  const files = await Promise.all(numbers.map((number) => load(number, index.built)));
  const near = files.flatMap((rows) => rows ?? []).map((cells) => named(index.fields, cells));
  const car = near.find((each) => keyOf(each) === key);
  const places = car && [car, ...(car.others ?? []).map((cells) => named(index.place, cells))];
  return { car, places, near, usual: index.currency };
}

// The one request that leaves this site. The outline behind it shows until it loads, or if it never does.
function addPhoto(frame, places, words) {
  const url = places.map((place) => place.image_url).find(isWebAddress);
  if (!url) return;
  const photo = Object.assign(element("img"), { loading: "lazy", referrerPolicy: "no-referrer", alt: words, src: url });
  photo.onerror = () => photo.remove();
  frame.append(photo);
}

const waiting = new WeakMap();
const onScreen = new IntersectionObserver((entries) => {
  for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
    onScreen.unobserve(target);
    lookUp(waiting.get(target)).then(({ places }) => places && addPhoto(target, places, ""));
  }
}, { rootMargin: "200px" });

function thumbnail(car) {
  const frame = element("span", "photo");
  waiting.set(frame, keyOf(car));
  onScreen.observe(frame);
  return frame;
}

const linkToCar = (car, words) => Object.assign(element("a", "name", words), { href: `car.html?car=${keyOf(car)}` });

const flags = (car) => [
  car.reserved && badge("Reserved", "warn"),
  car.written_off && badge("Written off", "warn"),
  car.condition && car.condition !== "used" && badge(car.condition),
];

function rated(rating) {
  const tone = rating?.includes("below") ? "good" : rating?.includes("too low") ? "warn" : "";
  return rating && badge(rating, `rating ${tone}`);
}

function noPrice(car, usual) {
  if (car.stand_in === null) return [car.poa ? "POA" : UNKNOWN];
  return ["Ask", small(`listed at ${inCurrency(car.stand_in, car.priced_in, usual)}`)];
}

// Suburbs and postcodes, found as gazetteer.py finds them. The list is loaded only when a search needs it.

const STATE_CODES = new Map(Object.entries(STATES).flatMap(([code, name]) => [code, name].map((each) => [each.toLowerCase(), code])));
const ADDRESS = new RegExp(`^(.*?)[\\s,]*(?:\\b(${[...STATE_CODES.keys()].join("|")})\\b)?[\\s,]*(\\d{3,4})?$`);
const placeKey = (name) => name.toLowerCase().replace(/\bsaint\b/g, "st").replace(/\bmount\b/g, "mt").replace(/[^a-z]/g, "");
const labelOf = ({ name, state, postcode }) => `${name} ${state} ${postcode}`;

function kmBetween(one, other) {
  const radians = (degrees) => (degrees * Math.PI) / 180;
  const [north, east] = [radians(other.latitude - one.latitude), radians(other.longitude - one.longitude)];
  const chord = Math.sin(north / 2) ** 2 + Math.cos(radians(one.latitude)) * Math.cos(radians(other.latitude)) * Math.sin(east / 2) ** 2;
  return 2 * 6371 * Math.asin(Math.sqrt(chord));
}

const leastBy = (items, measure) => items.reduce((best, each) => (measure(each) < measure(best) ? each : best));

class Gazetteer {
  constructor({ places, one_place_km, city_postcodes }) {
    this.onePlaceKm = one_place_km;
    this.cityPostcodes = city_postcodes;
    this.places = places.map(([postcode, name, state, latitude, longitude]) => ({ postcode, name, state, latitude, longitude, key: placeKey(name) }));
  }

  // One place, or none, or several when the words could mean any of them.
  called(words) {
    const whole = words.trim().toLowerCase();
    const [, suburb, state, digits] = ADDRESS.exec(whole) ?? [whole, whole];
    const [key, postcode] = [placeKey(suburb), digits?.padStart(4, "0")];
    const inState = (place) => !state || place.state === STATE_CODES.get(state);
    const named = this.places.filter((place) => place.key === key && inState(place));
    const coded = postcode ? this.places.filter((place) => place.postcode === postcode && inState(place)) : [];
    const exact = named.find((place) => place.postcode === postcode);
    if (exact) return [exact];
    const apart = this.farApart(named);
    if (!coded.length || apart.length === 1) return apart;
    return [leastBy(coded, (one) => coded.reduce((sum, other) => sum + kmBetween(one, other), 0))];
  }

  farApart(namesakes) {
    const atSpotOf = (one) => namesakes.filter((other) => other.latitude === one.latitude && other.longitude === one.longitude);
    const cities = namesakes.filter((place) => atSpotOf(place).length >= this.cityPostcodes);
    const apart = [];
    for (const place of cities.length ? cities : namesakes) {
      if (apart.every((other) => kmBetween(place, other) > this.onePlaceKm)) apart.push(place);
    }
    return apart;
  }

  // What someone may be typing, shortest name first.
  suggested(words, most = 6) {
    const [key, digits] = [placeKey(words), /^\d+$/.exec(words.trim())?.[0]];
    let found = this.places.filter((place) => (digits ? place.postcode.startsWith(digits) : key && place.key.startsWith(key)));
    if (!found.length && key.length > 3) found = this.places.filter((place) => slipCost(key, place.key) > 0);
    const distinct = new Map(found.reverse().map((place) => [`${place.key} ${place.state}`, place]));
    const likely = [...distinct.values()].reverse().sort((one, other) => one.key.length - other.key.length);
    const exact = this.called(words);
    return (exact.length && !digits ? [...exact, ...likely.filter((place) => place.key !== exact[0].key)] : likely).slice(0, most);
  }

  nearest(spot) {
    return leastBy(this.places, (place) => kmBetween(spot, place));
  }
}

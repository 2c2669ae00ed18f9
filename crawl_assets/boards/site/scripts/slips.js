// Slips of the keyboard: a letter added, dropped, changed, or swapped with the next.

const KEY_ROWS = ["qwertyuiop", "asdfghjkl", "zxcvbnm"];
const digitsOf = (key) => key.replace(/\D/g, "");

// What is left of each when the start and the end that they share are taken away.
function differences(one, other) {
  let [start, end] = [0, 0];
  const shortest = Math.min(one.length, other.length);
  while (start < shortest && one[start] === other[start]) start++;
  while (end < shortest - start && one[one.length - 1 - end] === other[other.length - 1 - end]) end++;
  return [one.slice(start, one.length - end), other.slice(start, other.length - end)];
}

function areNeighbours(one, other) {
  const [a, b] = [one, other].map((letter) => KEY_ROWS.map((row, level) => [level, row.indexOf(letter)]).find(([, place]) => place >= 0));
  return Boolean(a && b) && Math.abs(a[0] - b[0]) <= 1 && Math.abs(a[1] - b[1]) <= 1;
}

// How unlikely it is that `typed` was meant as `key`, from 1 to 4. It is 0 when that takes more than one slip.
function slipCost(typed, key) {
  if (Math.abs(typed.length - key.length) > 1 || typed === key) return 0;
  const [is, should] = differences(typed, key);
  const swapped = is.length === 2 && should === is[1] + is[0];
  if (!swapped && (is.length > 1 || should.length > 1)) return 0;
  const doubled = !should && typed.includes(is + is);
  // A short word is one slip from too many others.
  if (!swapped && !doubled && key.length < (/\d/.test(key) ? 3 : 4)) return 0;
  // A 206 is no slip for a 207: it is another car.
  if (digitsOf(typed) !== digitsOf(key)) return is.length === 1 && digitsOf(is) && digitsOf(should) ? 0 : 4;
  if (swapped || !is || doubled) return 1;
  return should && areNeighbours(is, should) ? 2 : 3;
}

// The fewest letters to add, drop or change to make one the other.
function editsBetween(one, other) {
  let above = Array.from({ length: other.length + 1 }, (_, place) => place);
  for (let row = 0; row < one.length; row++) {
    const here = [row + 1];
    for (let place = 0; place < other.length; place++) {
      here.push(Math.min(here[place] + 1, above[place + 1] + 1, above[place] + (one[row] !== other[place])));
    }
    above = here;
  }
  return above[other.length];
}

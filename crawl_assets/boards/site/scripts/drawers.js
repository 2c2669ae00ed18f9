// The row of filters, and the drawer in which one of them is set. Only the open one's choices are counted.

const MOST_CHOICES = 60;
const RADII = [10, 25, 50, 100, 250, 500, 5000];
const UNOFFERED = ["source", "category"]; // addresses may still give them

class Drawers {
  // `page` has the parameters as `asked`, and `go`, which shows others.
  constructor(search, page) {
    Object.assign(this, { search, page, open: null });
    const filters = search.layout.filters.filter(({ parameter, test }) => test !== "max" && !UNOFFERED.includes(parameter));
    this.drawers = filters.map((filter) => (filter.test === "min" ? this.range(filter) : this.choices(filter)));
    if (search.rows.fields.latitude) this.drawers.splice(2, 0, this.near());
    for (const drawer of this.drawers) drawer.pill = button("pill", drawer.title, () => this.toggle(drawer));
    byId("pills").append(...this.drawers.map(({ pill }) => withAttributes(pill, { "aria-controls": "drawer" })));
  }

  toggle(drawer) {
    this.open = this.open === drawer ? null : drawer;
    byId("choosing").replaceChildren(...(this.open?.build() ?? []));
    this.show(this.conditions);
  }

  show(conditions) {
    this.conditions = conditions;
    for (const drawer of this.drawers) {
      const isSet = drawer.parameters.some((name) => this.page.asked.get(name));
      withAttributes(drawer.pill, { "aria-expanded": drawer === this.open }).classList.toggle("set", isSet);
      drawer.pill.hidden = !isSet && drawer.isPointless?.();
    }
    byId("drawer").hidden = !this.open;
    this.open?.refresh();
  }

  set(changes) {
    this.page.go(changed(this.page.asked, changes));
  }

  range({ parameter, label }) {
    const ends = this.search.layout.filters.filter((each) => each.parameter.slice(4) === parameter.slice(4));
    const inputs = ends.map(({ parameter: name }) => {
      const input = withAttributes(element("input"), { name, placeholder: "Any", autocomplete: "off", inputmode: "numeric" });
      input.oninput = () => this.set({ [name]: amountTyped(input.value) || input.value.trim() });
      return input;
    });
    const note = parameter === "min_drive_away" && small("Where a price is not drive away, we add the state's duty. It is an estimate, before transfer fees.");
    return {
      title: label.replace(/ from$/, ""),
      parameters: ends.map((each) => each.parameter),
      build: () => [element("div", "pair", ...ends.map((each, place) => element("label", "", each.label, inputs[place]))), note || ""],
      refresh: () => {
        for (const input of inputs) if (input !== document.activeElement) input.value = this.page.asked.get(input.name) ?? "";
      },
    };
  }

  choices({ parameter, label, field, test }) {
    const { search } = this;
    const finder = withAttributes(element("input"), { type: "search", placeholder: `Find a ${label.toLowerCase()}`, "aria-label": `Find a ${label.toLowerCase()}` });
    const [list, more] = [withAttributes(element("div", "choices"), { role: "group", "aria-label": label }), element("small")];
    const refresh = () => {
      const chosen = this.page.asked.getAll(parameter);
      const counts = this.counts(parameter, field, test);
      // A bookmarked choice stays even when no row has it today.
      for (const value of chosen) if (!counts.has(plainKey(value))) counts.set(plainKey(value), { value, count: search.find(this.with(parameter, value)).length });
      const isChosen = ({ value }) => chosen.some((each) => plainKey(each) === plainKey(value));
      const all = [...counts.values()].filter((each) => plainKey(each.value).includes(plainKey(finder.value)));
      all.sort((one, other) => other.count - one.count || compare(one.value, other.value));
      const shown = all.filter((each, place) => place < MOST_CHOICES || isChosen(each));
      const [focused, { scrollTop }] = [list.contains(document.activeElement) && document.activeElement.value, list];
      list.replaceChildren(...shown.map((choice) => {
        const box = Object.assign(element("input"), { type: "checkbox", name: parameter, value: choice.value, checked: isChosen(choice) });
        box.onchange = () => this.set({ [parameter]: [...chosen.filter((each) => plainKey(each) !== plainKey(choice.value)), box.checked && choice.value] });
        return element("label", "", box, element("span", "", this.choiceName(field, choice.value)), element("small", "", commas(choice.count)));
      }));
      list.scrollTop = scrollTop;
      [...list.querySelectorAll("input")].find((box) => box.value === focused)?.focus({ preventScroll: true });
      finder.hidden = counts.size < 12 && !finder.value;
      more.textContent = shown.length < all.length ? `${shown.length} of ${commas(all.length)} shown. Type to find the rest.` : all.length ? "" : "There is nothing to choose from.";
    };
    finder.oninput = refresh;
    const isPointless = () => search.rows.fields[field].values.every((value, _, [first]) => value === first);
    return { title: label, parameters: [parameter], build: () => [finder, list, more], refresh, isPointless };
  }

  with(parameter, value) {
    return this.search.read(changed(this.page.asked, { [parameter]: value })).conditions;
  }

  // For each choice, by key, the rows that it would find if it were this filter's only one.
  counts(parameter, field, test) {
    // Any choice of currency lifts the limit on prices to the market's own.
    const conditions = parameter === "currency" ? this.with(parameter, "any") : this.conditions;
    const found = this.search.find(conditions.filter((each) => each.parameter !== parameter));
    const counts = new Map();
    for (const [held, count] of this.search.rows.tally(found, field)) {
      for (const [key, value] of new Map(CHOICES[test](held).map((each) => [plainKey(each), each]))) {
        if (key) (counts.get(key) ?? counts.set(key, { value, count: 0 }).get(key)).count += count;
      }
    }
    return counts;
  }

  // A model's name may say little without its make: "3", "500".
  choiceName(field, value) {
    if (field !== "model") return CHOICE_NAMES.get(value) ?? value;
    const { make, model } = this.search.rows.fields;
    const [first, last] = [model.values.indexOf(value), model.values.lastIndexOf(value)].map((code) => make.values[code]);
    return joined(" ", first === last && /^\d|^.{1,2}$/.test(value) && first, value);
  }

  near() {
    const { search } = this;
    const input = withAttributes(element("input"), { name: "near", placeholder: "Suburb or postcode", autocomplete: "off" });
    const radius = Object.assign(element("select"), { name: "within" });
    const [list, said] = [element("div", "offers"), element("small")];
    const choose = (place) => {
      input.value = labelOf(place);
      this.set({ near: input.value, sort: this.page.asked.get("sort") || "distance" });
    };
    const suggest = () => {
      const isChosen = input.value === this.page.asked.get("near");
      const places = (!isChosen && search.gazetteer?.suggested(input.value)) || [];
      list.replaceChildren(...places.map((place) => button("pill", labelOf(place), () => choose(place))));
      said.textContent = input.value && !isChosen && search.gazetteer && !places.length ? "No suburb or postcode is called that." : "";
    };
    const locate = () =>
      navigator.geolocation.getCurrentPosition(
        ({ coords }) => search.wantPlaces().then(() => search.gazetteer && choose(search.gazetteer.nearest(coords))),
        () => (said.textContent = "Your browser did not say where you are. Type a suburb or a postcode."),
      );
    input.oninput = suggest;
    input.onkeydown = ({ key }) => key === "Enter" && list.firstChild?.click();
    radius.onchange = () => this.set({ within: radius.value });
    return {
      title: "Near",
      parameters: ["near"],
      build: () => {
        search.wantPlaces();
        input.value = this.page.asked.get("near") ?? "";
        const pair = element("div", "pair", element("label", "", "Near", input), element("label", "", "Within", radius));
        return [pair, list, said, isSecureContext ? button("link", "Use my location", locate) : "", small("Distances are in a straight line.")];
      },
      refresh: () => {
        const within = amountTyped(this.page.asked.get("within") ?? "") || NEARBY_KM;
        const radii = [...new Set([...RADII, within])].sort(compare);
        radius.replaceChildren(...radii.map((km) => new Option(km === RADII.at(-1) ? "Any distance" : `${commas(km)} km`, km, false, km === within)));
        suggest();
      },
    };
  }
}

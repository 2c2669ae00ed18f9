// What we do inside a page. `browsing.py` calls it with the name of an action and its argument.
([action, argument]) => {
  const THINGS = "(\\d+ )?(cars?|vehicles?|results?|stock|listings?|items?|inventory|products?|matches)";
  const MORE = new RegExp(
    `^((load|show|view|see|display|get|browse) (the )?(\\d+ )?(more|next)( \\d+)?( used)?( ${THINGS})?` +
      `|more ${THINGS}|(load|show) all( \\d+)?( ${THINGS})?)( \\d+( of \\d+)?( more| remaining| left)?)?$`,
  );
  const NEXT = /^((go to )?(the )?next( page| \d+)?)$/;
  const ARROW = /^[›>→❯]$/;
  const words = (text) => (text || "").toLowerCase().replace(/[^\p{L}\d]+/gu, " ").trim();

  const PAGER = '[class*="pagin" i], [class*="pager" i], [class*="paging" i], [aria-label*="pagin" i]';
  const SLIDES = ["carousel", "slide", "swiper", "slick", "gallery"].map((name) => `body [class*="${name}" i]`).join();
  const LOADER = '[class*="load-more" i], [class*="loadmore" i], [class*="load_more" i], [id*="load" i][id*="more" i]';
  const PRESSABLE = "a, button, input[type=button], input[type=submit], [role=button], [onclick]";
  const LAST_PRESSED = "last-page-pressed";
  const [SURE, NEXT_PAGE, NEXT_NUMBER, VAGUE] = [0, 1, 2, 3]; // in the order in which they are tried

  // Null is for anything that does not offer more of the list, which is never pressed.
  function rank(element, label) {
    const href = element.href?.startsWith?.("http") ? new URL(element.href) : null;
    if (href && href.origin !== location.origin) return null;
    if (element.matches(PRESSABLE) && element.matches(LOADER)) return SURE;
    if (MORE.test(label)) {
      // "View more" is as often a link to one car, or to another part of the site.
      if (href && href.pathname !== location.pathname && !/page/i.test(href.href)) return null;
      return label.startsWith("load") || new RegExp(THINGS).test(label) ? SURE : VAGUE;
    }
    if (element.closest(SLIDES)) return null;
    if (NEXT.test(label) || element.matches('[rel~="next"]')) return NEXT_PAGE;
    const [pager, text] = [pagerOf(element), element.textContent.trim()];
    if (!pager) return null;
    if (ARROW.test(text) || element.matches('[class*="next" i], [class*="next" i] > *')) return NEXT_PAGE;
    const current = (pager.parentElement?.closest(PAGER) ?? pager).querySelector(
      '[aria-current="page"], [aria-current="true"], [class*="active" i], [class*="current" i], .selected',
    );
    const number = Number(current?.textContent ?? sessionStorage.getItem(LAST_PRESSED) ?? 1);
    return text === String(number + 1) ? NEXT_NUMBER : null;
  }

  // Older sites have a bare row of numbers, and may not mark the current one.
  function pagerOf(element) {
    const [parent, isNumber] = [element.parentElement, /^\s*\d{1,3}\s*$/.test(element.textContent)];
    const around = isNumber ? [parent, parent?.parentElement] : [];
    return parent?.closest(PAGER) ?? around.find((each) => /^\D{0,20}1\W*2[\d\W]*\D{0,20}$/.test(each?.innerText));
  }

  function controls() {
    const found = [];
    for (const element of document.querySelectorAll(`${PRESSABLE}, [class*="more" i], [id*="more" i]`)) {
      const texts = [element.textContent, element.value, element.getAttribute("aria-label"), element.title];
      const labels = texts.filter((text) => typeof text === "string" && text.length < 400).map(words);
      const label = labels.find((each) => MORE.test(each) || NEXT.test(each)) ?? "";
      const order = rank(element, label);
      if (order === null || element.closest(':disabled, [aria-disabled="true"], .disabled')) continue;
      if (element.checkVisibility({ visibilityProperty: true })) found.push({ element, label, order });
    }
    // A click on the innermost reaches those around it. Of many alike, as on cards, the list's own is the last.
    const inner = found.filter((each, place) => !each.element.contains(found[place + 1]?.element ?? null));
    const alike = new Map();
    for (const each of inner.reverse()) {
      const name = `${each.order} ${each.label}`;
      alike.set(name, (each.place = (alike.get(name) ?? 0) + 1));
      each.key = `${name} ${each.place}`;
    }
    return inner.filter((each) => each.place <= 2).sort((a, b) => a.order - b.order);
  }

  const actions = {
    look: (mostCharacters) => ({
      html: document.documentElement.outerHTML.slice(0, mostCharacters + 1),
      links: [...document.links].map((link) => link.href),
      lines: (document.body?.innerText ?? "").slice(0, mostCharacters).split("\n"),
    }),

    // Presses the likeliest control that is not spent, and gives its key.
    press({ spent, onlySure }) {
      const control = controls().find((each) => !spent.includes(each.key) && (!onlySure || each.order === SURE));
      if (control?.order === NEXT_NUMBER) sessionStorage.setItem(LAST_PRESSED, control.element.textContent);
      if (control) setTimeout(() => control.element.click()); // it may leave the page before we have answered
      return control?.key ?? null;
    },

    // A screen at a time, since what loads more may sit above a tall footer.
    async scroll() {
      const panes = [...document.querySelectorAll("body, body *")].filter(
        (each) => each.scrollHeight > each.clientHeight + 50 && /auto|scroll/.test(getComputedStyle(each).overflowY),
      );
      for (const pane of [document.scrollingElement, ...panes.slice(0, 5)].filter(Boolean)) {
        const [end, screen] = [pane.scrollHeight, Math.max(pane.clientHeight, 200)];
        const start = Math.max(Math.min(pane.scrollTop, end - 2 * screen), end - 40 * screen);
        for (let top = start; top < end; top += screen) {
          pane.scrollTo({ top, behavior: "instant" });
          await new Promise((resume) => setTimeout(resume, 40));
        }
      }
    },
  };
  return actions[action](argument);
}

// The elements that all tabs use. Text enters the page only as text nodes, never as markup.
"use strict";

/** @type {<Kind extends HTMLElement>(id: string, kind: new () => Kind) => Kind} */
function controlById(id, kind) {
  const found = document.getElementById(id);
  if (!(found instanceof kind)) {
    throw new TypeError(`The page has no ${kind.name} "${id}".`);
  }
  return found;
}

/** @type {(id: string) => HTMLElement} */
const byId = (id) => controlById(id, HTMLElement);

/** @type {(id: string) => HTMLInputElement} */
const inputById = (id) => controlById(id, HTMLInputElement);

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {Child[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** @type {(text: string) => HTMLElement} */
function remark(text) {
  return element("p", { className: "dim" }, text);
}

/** @type {(text: string) => HTMLElement} */
function aside(text) {
  return element("span", { className: "dim" }, text);
}

/** @type {(text: string) => HTMLElement} */
const noticeOf = (text) => element("p", { className: "notice" }, text);

/** @type {(text: string, onclick: () => void) => HTMLButtonElement} */
const linkButton = (text, onclick) => element("button", { className: "link", onclick }, text);

/** @type {(key: string, isOn: boolean, onclick: () => void, ...label: Child[]) => HTMLButtonElement} */
function choiceButton(key, isOn, onclick, ...label) {
  const button = keyed(element("button", { onclick }, ...label), key);
  button.setAttribute("aria-pressed", String(isOn));
  return button;
}

// The style sheet decides what takes the colour.
/** @type {(tinted: HTMLElement, colour: string) => HTMLElement} */
function tint(tinted, colour) {
  tinted.style.setProperty("--colour", `var(--${colour})`);
  return tinted;
}

/** @type {(value: number, low: number, high: number) => number} */
const within = (value, low, high) => Math.max(Math.min(value, high), low);

/** @type {<Key, Value>(map: Map<Key, Value>, key: Key, make: () => Value) => Value} */
function getOrAdd(map, key, make) {
  let value = map.get(key);
  if (value === undefined) {
    value = make();
    map.set(key, value);
  }
  return value;
}

// Returns the button that adds the next batch.
/**
 * @template Item
 * @param {HTMLElement} parent
 * @param {Item[]} items
 * @param {(item: Item) => HTMLElement} elementOf
 * @param {number} atOnce
 */
function fillInBatches(parent, items, elementOf, atOnce) {
  const more = element("button", { className: "more", onclick: () => add(atOnce) });

  /** @param {number} count */
  function add(count) {
    const [list, button] = [standing(parent), standing(more)];
    const start = list.childElementCount;
    list.append(...items.slice(start, start + count).map(elementOf));
    button.hidden = list.childElementCount === items.length;
    button.textContent = `Show more (${format(items.length - list.childElementCount)} left)`;
  }

  add(atOnce);
  stateCarriers.set(parent, (old) => add(Math.max(old.childElementCount - atOnce, 0)));
  return more;
}

// Its contents are made when it is opened.
/** @type {(summary: Child[], contents: () => Child[]) => HTMLDetailsElement} */
function expander(summary, contents) {
  const details = element("details", {}, element("summary", {}, ...summary));

  function fill() {
    const opened = standing(details);
    if (opened.open && opened.childNodes.length === 1) {
      opened.append(...contents());
    }
  }

  details.ontoggle = fill;
  stateCarriers.set(details, (old) => {
    details.open = old.hasAttribute("open");
    fill();
  });
  return details;
}

/** @type {(colour: string, name: string, ...figures: Child[]) => HTMLElement} */
function legendEntry(colour, name, ...figures) {
  const swatch = tint(element("i", {}), colour);
  return element("span", { className: "legend-entry" }, swatch, `${name} `, ...figures);
}

// A head that ends in ">" aligns its column to the right, so the app's own words come as a node.
// On a narrow screen, each row of a table with many columns wraps, and its cells name their heads.
/**
 * @template Item
 * @param {Child[]} heads
 * @param {Item[]} items
 * @param {(item: Item) => Child[]} rowOf
 * @param {(item: Item) => string | number} [keyOf] for a list whose order changes as it is updated
 * @returns {HTMLElement}
 */
function table(heads, items, rowOf, keyOf) {
  const rowsAtOnce = 100;
  const names = heads.map((head) => (typeof head === "string" ? head.replace(/>$/, "") : head));
  const isWide = heads.length > 4;

  /** @type {(tag: "th" | "td", cells: Child[]) => HTMLElement} */
  function row(tag, cells) {
    const made = cells.map((contents, i) => {
      const cell = element(tag, { className: names[i] === heads[i] ? "text" : "number" }, contents);
      if (isWide) {
        const name = names[i];
        cell.dataset.head = typeof name === "string" ? name : name.textContent ?? "";
      }
      return cell;
    });
    return element("tr", {}, ...made);
  }

  /** @type {(item: Item) => HTMLElement} */
  const bodyRow = (item) =>
    keyOf ? keyed(row("td", rowOf(item)), keyOf(item)) : row("td", rowOf(item));
  const body = element("tbody", {});
  const more = fillInBatches(body, items, bodyRow, rowsAtOnce);
  const whole = element("table", {}, element("thead", {}, row("th", names)), body);
  return element("div", { className: isWide ? "table wide" : "table" }, whole, more);
}

/** @type {(share: number) => HTMLElement} */
function shareBar(share) {
  const bar = element("div", { className: "share" });
  bar.style.width = `${Math.min(100 * share, 100) || 0}%`;
  return bar;
}

// Each piece is as wide as its share of the whole.
/** @type {(pieces: { name: string, colour: string, ms: number | null }[], wholeMs: number) => HTMLElement} */
function stackedBar(pieces, wholeMs) {
  const made = pieces.map(({ name, colour, ms }) => {
    const piece = element("i", { title: `${name}: ${format(ms, "ms")}` });
    piece.style.width = `${(100 * (ms ?? 0)) / wholeMs || 0}%`;
    return tint(piece, colour);
  });
  return element("div", { className: "stacked" }, ...made);
}

// The parts of the page tell each other what has changed.
/** @type {<Name extends keyof News>(name: Name, detail: News[Name]) => void} */
function announce(name, detail) {
  document.dispatchEvent(new CustomEvent(`vhud-${name}`, { detail }));
}

/** @type {<Name extends keyof News>(name: Name, listener: (detail: News[Name]) => void) => void} */
function listen(name, listener) {
  document.addEventListener(`vhud-${name}`, (event) => {
    listener(/** @type {CustomEvent<News[typeof name]>} */ (event).detail);
  });
}

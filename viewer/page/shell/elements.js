// Figures and elements. Text enters the page only as text nodes, never as markup.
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

// The style sheet decides what takes the colour.
/** @type {(tinted: HTMLElement, colour: string) => HTMLElement} */
function tint(tinted, colour) {
  tinted.style.setProperty("--colour", `var(--${colour})`);
  return tinted;
}

/** @type {<Key, Value>(map: Map<Key, Value>, key: Key, make: () => Value) => Value} */
function getOrAdd(map, key, make) {
  let value = map.get(key);
  if (value === undefined) {
    value = make();
    map.set(key, value);
  }
  return value;
}

const countFormat = new Intl.NumberFormat("en", { maximumFractionDigits: 2 });
const smallFormat = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });

/** @type {(error: unknown) => string} */
const messageOf = (error) => (error instanceof Error ? error.message : String(error));

/** @type {(text: string) => string} */
function asSentence(text) {
  return text.replace(/^(?!vhud|ssh)./, (letter) => letter.toUpperCase()).replace(/\.?$/, ".");
}

/** @type {(bytes: number) => string} */
function formatBytes(bytes) {
  const units = ["B", "KiB", "MiB", "GiB", "TiB"];
  const power = Math.min(Math.floor(Math.log2(Math.max(bytes, 1)) / 10), units.length - 1);
  return `${(bytes / 1024 ** power).toFixed(power ? 1 : 0)} ${units[power]}`;
}

/** @type {Record<Unit | "seconds", (value: number) => string>} */
const formats = {
  count: (value) => (Math.abs(value) < 1 ? smallFormat : countFormat).format(value),
  ms: (value) => `${value.toFixed(value < 1 ? 3 : 2)} ms`,
  bytes: formatBytes,
  percent: (value) => `${value.toFixed(0)}%`,
  seconds: (value) => `${value.toFixed(2)} s`,
};

/** @type {(value: number | null, unit?: Unit | "seconds") => string} */
function format(value, unit = "count") {
  return value !== null && Number.isFinite(value) ? formats[unit](value) : "n/a";
}

// Three digits, for a sum or an estimate.
/** @type {(ms: number) => string} */
function formatRoughly(ms) {
  return ms < 999.5 ? `${smallFormat.format(ms)} ms` : `${smallFormat.format(ms / 1000)} s`;
}

/** @type {(count: number, noun: string) => string} */
function plural(count, noun) {
  return `${format(count)} ${noun}${count === 1 ? "" : "s"}`;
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
  const swatch = element("i", {});
  swatch.style.background = `var(--${colour})`;
  return element("span", {}, swatch, `${name} `, ...figures);
}

// A head that ends in ">" aligns its column to the right. On a narrow screen, each row of a table
// with many columns wraps, and its cells name their heads.
/**
 * @template Item
 * @param {string[]} heads
 * @param {Item[]} items
 * @param {(item: Item) => Child[]} rowOf
 * @param {(item: Item) => string | number} [keyOf] for a list whose order changes as it is updated
 * @returns {HTMLElement}
 */
function table(heads, items, rowOf, keyOf) {
  const rowsAtOnce = 100;
  const names = heads.map((head) => head.replace(/>$/, ""));
  const isWide = heads.length > 4;

  /** @type {(tag: "th" | "td", cells: Child[]) => HTMLElement} */
  function row(tag, cells) {
    const made = cells.map((contents, i) => {
      const cell = element(tag, { className: names[i] === heads[i] ? "text" : "number" }, contents);
      if (isWide) {
        cell.dataset.head = names[i];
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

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

const countFormat = new Intl.NumberFormat("en", { maximumFractionDigits: 2 });
const smallFormat = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });

/** @type {(error: unknown) => string} */
const messageOf = (error) => (error instanceof Error ? error.message : String(error));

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

/** @type {(count: number, noun: string) => string} */
function plural(count, noun) {
  return `${format(count)} ${noun}${count === 1 ? "" : "s"}`;
}

// A head that ends in ">" aligns its column to the right. Rows are made as they are asked for.
/** @type {<Item>(heads: string[], items: Item[], rowOf: (item: Item) => Child[]) => HTMLElement} */
function table(heads, items, rowOf) {
  const rowsAtOnce = 100;
  const classes = heads.map((head) => (head.endsWith(">") ? "number" : "text"));
  /** @type {(tag: "th" | "td", cells: Child[]) => HTMLElement} */
  const row = (tag, cells) =>
    element("tr", {}, ...cells.map((cell, i) => element(tag, { className: classes[i] }, cell)));
  const body = element("tbody", {});
  const more = element("button", { onclick: addRows });

  function addRows() {
    const shown = body.rows.length;
    body.append(...items.slice(shown, shown + rowsAtOnce).map((item) => row("td", rowOf(item))));
    more.hidden = body.rows.length === items.length;
    more.textContent = `Show more (${format(items.length - body.rows.length)} left)`;
  }

  addRows();
  const head = element("thead", {}, row("th", heads.map((text) => text.replace(/>$/, ""))));
  return element("div", { className: "table" }, element("table", {}, head, body), more);
}

/** @type {(share: number) => HTMLElement} */
function shareBar(share) {
  const bar = element("div", { className: "share" });
  bar.style.width = `${Math.min(100 * share, 100) || 0}%`;
  return bar;
}

// Its name says "estimated" where it is.
/** @type {(column: Column) => HTMLElement} */
function counterName(column) {
  return element("span", { title: column.label }, column.name);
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

// Plain text for a frame that the recording does not hold.
/** @type {(number: number) => Child} */
function frameLink(number) {
  const frame = seek(number);
  if (allFrames.number[frame] !== number) {
    return String(number);
  }
  function onclick() {
    announce("select", frame);
    byId("frame").scrollIntoView();
  }
  return element("button", { className: "link", onclick }, String(number));
}

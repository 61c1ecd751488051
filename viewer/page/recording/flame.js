// The flame graph of the selected frame, or of the frames that the charts show.
"use strict";

/** @type {Record<string, string>} */
const activityColours = {
  unknown: "slate",
  compile: "amber",
  upload: "orange",
  readback: "pink",
  gpu_wait: "violet",
  present: "dim",
  code: "green",
  driver: "blue",
  kernel: "teal",
  sleep: "red",
  thread_wait: "rose",
  file: "sand",
  other_wait: "brick",
  preempted: "lemon",
};

/** @type {Flame} */
const flame = {
  root: null,
  zoomed: null,
  frameCount: 1,
  isEstimate: false,
  placed: new Map(),
  timer: 0,
};

/** @type {(ms: number) => string} */
function flameTime(ms) {
  return `${flame.isEstimate ? "about " : ""}${formatRoughly(ms)}`;
}

/** @type {(ms: number) => string} */
function flameShare(ms) {
  const percent = (100 * ms) / (flame.root?.ms ?? NaN);
  return percent < 0.05 ? "<0.1%" : `${percent.toFixed(1)}%`;
}

// Longest first.
/** @type {(box: Box) => { label: string, colour: string, ms: number }[]} */
function activitiesOf(box) {
  return data.activities
    .map(({ name, label }, i) => ({ label, colour: activityColours[name], ms: box.activityMs[i] }))
    .filter(({ ms }) => ms > 0)
    .sort((first, second) => second.ms - first.ms);
}

/** @type {(box: Box) => HTMLElement[]} */
function activityLegend(box) {
  return activitiesOf(box).map(({ label, colour, ms }) =>
    legendEntry(colour, label, element("b", {}, flameShare(ms))),
  );
}

/** @type {(box: Box) => HTMLElement[]} */
function describeLines(box) {
  const mostLines = 3;
  const lines = [...box.siteMs].filter(([site]) => site.line).sort((a, b) => b[1] - a[1]);
  const more = lines.length - mostLines;
  const problem = lines.length ? "" : box.site?.problem;
  return [
    ...lines.slice(0, mostLines).map(([site, ms]) => {
      const time = aside(lines[1] ? flameTime(ms) : "");
      return element("p", {}, placeOf(site), " ", time, element("code", {}, site.source));
    }),
    ...(more > 0 ? [remark(`and ${plural(more, "more line")}`)] : []),
    ...(problem ? [remark(problem)] : []),
  ];
}

/** @type {(box: Box) => HTMLElement[]} */
function describeBox(box) {
  const isInlined = box.siteMs.size > 0 && [...box.siteMs.keys()].every((site) => site.isInlined);
  const lacksStack = box.isLeaf && box.parent === flame.root;
  const notes = [box.site?.module, isInlined && "inlined", lacksStack && "without a stack"];
  const figures = [flameTime(box.ms), flameShare(box.ms)];
  if (flame.frameCount > 1) {
    figures.push(`${flameTime(box.ms / flame.frameCount)} a frame`);
  }
  return [
    element("div", {}, element("b", {}, box.name), " ", aside(notes.filter(Boolean).join(", "))),
    element("div", {}, figures.join(" · ")),
    element("div", { className: "legend" }, ...activityLegend(box)),
    ...describeLines(box),
  ];
}

/** @type {(box: Box, button: HTMLElement, x: number) => void} */
function showTip(box, button, x) {
  const tip = byId("flame-tip");
  const area = byId("flame-area").getBoundingClientRect();
  const { top, bottom } = button.getBoundingClientRect();
  tip.replaceChildren(...describeBox(box));
  tip.hidden = false;
  const fitsBelow = bottom + 6 + tip.offsetHeight <= window.innerHeight;
  tip.style.left = `${Math.max(Math.min(x - area.left, area.width - tip.offsetWidth), 0)}px`;
  tip.style.top = `${(fitsBelow ? bottom + 6 : top - 6 - tip.offsetHeight) - area.top}px`;
}

function hideTip() {
  byId("flame-tip").hidden = true;
}

/** @type {(box: Box) => Box[]} */
function childrenOf(box) {
  return [...box.children.values()].sort((first, second) => second.ms - first.ms);
}

// `left` and `width` are shares of the graph's width.
/** @type {(box: Box, depth: number, left: number, width: number) => HTMLElement} */
function placeBox(box, depth, left, width) {
  const rowHeight = 21;
  const minLabelWidth = 0.02;
  const ariaLabel = `${box.name}, ${flameTime(box.ms)}, ${flameShare(box.ms)}`;
  const label = width < minLabelWidth ? "" : box.name;
  const button = element("button", { tabIndex: box === flame.zoomed ? 0 : -1, ariaLabel }, label);
  const [main] = activitiesOf(box);
  tint(button, main.ms > box.ms / 2 && box.parent ? main.colour : "slate");
  button.classList.toggle("leaf", box.isLeaf);
  button.classList.toggle("runtime", Boolean(box.site?.isRuntime));
  button.style.left = `${100 * left}%`;
  button.style.width = `${100 * width}%`;
  button.style.top = `${depth * rowHeight}px`;
  button.onclick = () => zoomFlame(box);
  button.onmouseenter = (event) => showTip(box, button, event.clientX);
  button.onmouseleave = button.onblur = hideTip;
  button.onkeydown = (event) => moveInFlame(event, box);
  button.onfocus = () => {
    if (button.matches(":focus-visible")) {
      showTip(box, button, button.getBoundingClientRect().left);
    }
  };
  flame.placed.set(box, { button, depth, bottom: (depth + 1) * rowHeight });
  return button;
}

function drawFlame() {
  const minWidth = 0.002;
  const { zoomed } = flame;
  flame.placed.clear();

  /** @type {(box: Box, depth: number, left: number, wholeMs: number) => void} */
  function placeAll(box, depth, left, wholeMs) {
    placeBox(box, depth, left, box.ms / wholeMs);
    for (const child of childrenOf(box).filter((each) => each.ms >= minWidth * wholeMs)) {
      placeAll(child, depth + 1, left, wholeMs);
      left += child.ms / wholeMs;
    }
  }

  const callers = [];
  for (let box = zoomed?.parent; box; box = box.parent) {
    callers.unshift(box);
  }
  callers.forEach((box, depth) => placeBox(box, depth, 0, 1).classList.add("outer"));
  if (zoomed) {
    placeAll(zoomed, callers.length, 0, zoomed.ms);
  }
  const placed = [...flame.placed.values()];
  const buttons = new DocumentFragment();
  placed.forEach(({ button }) => buttons.append(button));
  byId("flame-boxes").replaceChildren(buttons);
  const height = placed.reduce((most, each) => Math.max(most, each.bottom), 0);
  byId("flame-boxes").style.height = `${height}px`;
  hideTip();
  highlightFlame();
}

/** @type {(box: Box | null) => void} */
function zoomFlame(box) {
  flame.zoomed = box;
  drawFlame();
  if (box) {
    flame.placed.get(box)?.button.focus({ preventScroll: true });
  }
}

/** @type {(event: KeyboardEvent, box: Box) => void} */
function moveInFlame(event, box) {
  const shown = [...flame.placed];
  const depth = flame.placed.get(box)?.depth;
  const row = shown.filter(([, place]) => place.depth === depth).map(([each]) => each);
  /** @type {Record<string, Box | null | undefined>} */
  const targets = {
    ArrowUp: box.parent,
    ArrowDown: shown.find(([each]) => each.parent === box)?.[0],
    ArrowLeft: row[row.indexOf(box) - 1],
    ArrowRight: row[row.indexOf(box) + 1],
  };
  if (event.key === "Escape") {
    zoomFlame(flame.root);
  } else if (event.key in targets) {
    event.preventDefault();
    flame.placed.get(targets[event.key] ?? box)?.button.focus();
  }
}

function highlightFlame() {
  const wanted = controlById("flame-search", HTMLInputElement).value.trim().toLowerCase();
  /** @type {(box: Box) => boolean} */
  const matches = (box) =>
    Boolean(wanted && box.parent) &&
    `${box.name}\n${box.site?.file.split("/").pop() ?? ""}`.toLowerCase().includes(wanted);
  // A match inside another counts once.
  /** @type {(box: Box) => number} */
  const foundMs = (box) =>
    matches(box) ? box.ms : [...box.children.values()].reduce((ms, each) => ms + foundMs(each), 0);

  for (const [box, { button }] of flame.placed) {
    button.classList.toggle("found", matches(box));
    button.classList.toggle("not-found", Boolean(wanted) && !matches(box));
  }
  const ms = wanted && flame.root ? foundMs(flame.root) : 0;
  const found = ms ? `${flameTime(ms)} · ${flameShare(ms)}` : "Nothing matches.";
  byId("flame-found").textContent = wanted && flame.root ? found : "";
}

/** @type {(isOfRange: boolean) => void} */
function showFlame(isOfRange) {
  clearTimeout(flame.timer);
  const subject = isOfRange ? subjectOfRange() : subjectOfFrame(view.selected);
  const root = buildCallTree(subject.name, subject.scaled);
  flame.root = flame.zoomed = root.ms > 0 ? root : null;
  flame.frameCount = subject.count;
  flame.isEstimate = Boolean(subject.isEstimate);
  const choices = [byId("flame-of-frame"), byId("flame-of-range")];
  choices[0].textContent = `Frame ${allFrames.number[view.selected]}`;
  choices[1].textContent = `Frames ${nameShownFrames()}`;
  choices.forEach((choice, i) => (choice.ariaPressed = String(i === Number(isOfRange))));
  byId("flame-note").replaceChildren(...subject.note);
  byId("flame-legend").replaceChildren(...activityLegend(root));
  byId("flame-help").hidden = byId("flame-search").hidden = !flame.root;
  drawFlame();
}

function startFlame() {
  const settleMs = 100;
  if (!frameFlags.some((flags, frame) => hasSamples(frame))) {
    const title = element("h2", {}, "Flame graph");
    byId("flame").replaceChildren(title, remark("No frame has samples."));
    return;
  }
  byId("flame-of-frame").onclick = () => showFlame(false);
  byId("flame-of-range").onclick = () => showFlame(true);
  byId("flame-search").oninput = highlightFlame;
  listen("select", () => showFlame(false));
  // A pan changes the range with every move of the mouse.
  listen("range", () => {
    clearTimeout(flame.timer);
    flame.timer = setTimeout(() => showFlame(true), settleMs);
  });
}

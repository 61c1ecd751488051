// The flame graph of the selected frame, or of the shown frames.
"use strict";

/** @type {Flame} */
const flame = { root: null, zoomed: null, frameCount: 1, isEstimate: false, placed: new Map() };

/** @type {(ms: number) => string} */
function flameTime(ms) {
  return `${flame.isEstimate ? "about " : ""}${format(ms, "roughMs")}`;
}

/** @type {(ms: number) => string} */
function flameShare(ms) {
  const percent = (100 * ms) / (flame.root?.ms ?? NaN);
  return percent < 0.05 ? "<0.1%" : `${percent.toFixed(1)}%`;
}

// Longest first.
/** @type {(box: CallBox) => { label: string, colour: string, ms: number }[]} */
function activitiesOf(box) {
  return activities
    .map((activity, i) => ({ ...activity, ms: box.activityMs[i] }))
    .filter(({ ms }) => ms > 0)
    .sort((first, second) => second.ms - first.ms);
}

/** @type {(box: CallBox) => HTMLElement[]} */
function activityLegend(box) {
  return activitiesOf(box).map(({ label, colour, ms }) =>
    legendEntry(colour, label, element("b", {}, flameShare(ms))),
  );
}

/** @type {(box: CallBox) => HTMLElement[]} */
function describeBoxLines(box) {
  const mostLines = 3;
  const lines = [...box.siteMs].filter(([site]) => site.line).sort((a, b) => b[1] - a[1]);
  const more = lines.length - mostLines;
  const problem = lines.length ? "" : box.site?.problem;
  return [
    ...lines.slice(0, mostLines).map(([site, ms]) => {
      const time = aside(lines[1] ? flameTime(ms) : "");
      return element("p", {}, placeOfSite(site), " ", time, element("code", {}, site.source));
    }),
    ...(more > 0 ? [remark(`and ${plural(more, "more line")}`)] : []),
    ...(problem ? [remark(problem)] : []),
  ];
}

/** @type {(box: CallBox) => HTMLElement[]} */
function describeCallBox(box) {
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
    ...describeBoxLines(box),
  ];
}

/** @type {(box: CallBox, button: HTMLElement, x: number) => void} */
function showFlameTip(box, button, x) {
  const tip = byId("flame-tip");
  const area = byId("flame-area").getBoundingClientRect();
  const { top, bottom } = button.getBoundingClientRect();
  tip.replaceChildren(...describeCallBox(box));
  tip.hidden = false;
  const fitsBelow = bottom + 6 + tip.offsetHeight <= window.innerHeight;
  tip.style.left = `${Math.max(Math.min(x - area.left, area.width - tip.offsetWidth), 0)}px`;
  tip.style.top = `${(fitsBelow ? bottom + 6 : top - 6 - tip.offsetHeight) - area.top}px`;
}

function hideFlameTip() {
  byId("flame-tip").hidden = true;
}

/** @type {(box: CallBox) => CallBox[]} */
function calleesOf(box) {
  return [...box.children.values()].sort((first, second) => second.ms - first.ms);
}

// `left` and `width` are shares of the graph's width.
/** @type {(box: CallBox, depth: number, left: number, width: number) => HTMLElement} */
function placeCallBox(box, depth, left, width) {
  const rowHeight = 21;
  const minLabelWidth = 0.02;
  const ariaLabel = `${box.name}, ${flameTime(box.ms)}, ${flameShare(box.ms)}`;
  const label = width < minLabelWidth ? "" : box.name;
  const button = element("button", { tabIndex: box === flame.zoomed ? 0 : -1 }, label);
  keyed(button, box.id).setAttribute("aria-label", ariaLabel);
  const [main] = activitiesOf(box);
  tint(button, main?.ms > box.ms / 2 && box.parent ? main.colour : "slate");
  button.classList.toggle("leaf", box.isLeaf);
  button.classList.toggle("runtime", Boolean(box.site?.isRuntime));
  button.style.left = `${100 * left}%`;
  button.style.width = `${100 * width}%`;
  button.style.top = `${depth * rowHeight}px`;
  button.onclick = () => zoomFlame(box);
  button.onmouseenter = (event) => showFlameTip(box, standing(button), event.clientX);
  button.onmouseleave = button.onblur = hideFlameTip;
  button.onkeydown = (event) => moveInFlame(event, box);
  button.onfocus = () => {
    const focused = standing(button);
    if (focused.matches(":focus-visible")) {
      showFlameTip(box, focused, focused.getBoundingClientRect().left);
    }
  };
  flame.placed.set(box, { button, depth, bottom: (depth + 1) * rowHeight });
  return button;
}

function drawFlame() {
  const minWidth = 0.002;
  const { zoomed } = flame;
  flame.placed.clear();

  /** @type {(box: CallBox, depth: number, left: number, wholeMs: number) => void} */
  function placeAll(box, depth, left, wholeMs) {
    placeCallBox(box, depth, left, box.ms / wholeMs);
    for (const child of calleesOf(box).filter((each) => each.ms >= minWidth * wholeMs)) {
      placeAll(child, depth + 1, left, wholeMs);
      left += child.ms / wholeMs;
    }
  }

  const callers = [];
  for (let box = zoomed?.parent; box; box = box.parent) {
    callers.unshift(box);
  }
  callers.forEach((box, depth) => placeCallBox(box, depth, 0, 1).classList.add("outer"));
  if (zoomed) {
    placeAll(zoomed, callers.length, 0, zoomed.ms);
  }
  const placed = [...flame.placed.values()];
  highlightFlame();
  updateChildren(
    byId("flame-boxes"),
    placed.map(({ button }) => button),
  );
  const height = placed.reduce((most, each) => Math.max(most, each.bottom), 0);
  byId("flame-boxes").style.height = `${height}px`;
}

/** @type {(box?: CallBox | null) => void} */
function focusCallBox(box) {
  const placed = box && flame.placed.get(box);
  if (placed) {
    standing(placed.button).focus();
  }
}

/** @type {(box: CallBox | null) => void} */
function zoomFlame(box) {
  address.go({ box: box?.id ?? null });
  focusCallBox(flame.zoomed);
}

/** @type {(event: KeyboardEvent, box: CallBox) => void} */
function moveInFlame(event, box) {
  const placed = [...flame.placed];
  const depth = flame.placed.get(box)?.depth;
  const row = placed.filter(([, place]) => place.depth === depth).map(([each]) => each);
  /** @type {Record<string, CallBox | null | undefined>} */
  const targets = {
    ArrowUp: box.parent,
    ArrowDown: placed.find(([each]) => each.parent === box)?.[0],
    ArrowLeft: row[row.indexOf(box) - 1],
    ArrowRight: row[row.indexOf(box) + 1],
  };
  if (event.key === "Escape") {
    zoomFlame(flame.root);
  } else if (event.key in targets) {
    event.preventDefault();
    focusCallBox(targets[event.key]);
  }
}

function highlightFlame() {
  const wanted = (address.get("highlight") ?? "").trim().toLowerCase();
  /** @type {(box: CallBox) => boolean} */
  const matches = (box) =>
    Boolean(wanted && box.parent) &&
    `${box.name}\n${fileNameOf(box.site?.file ?? "")}`.toLowerCase().includes(wanted);
  // A match inside another counts once.
  /** @type {(box: CallBox) => number} */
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

/** @type {(box: CallBox, id: string | null) => CallBox | undefined} */
function findCallBox(box, id) {
  return box.id === id
    ? box
    : [...box.children.values()].map((child) => findCallBox(child, id)).find(Boolean);
}

// The frame that a live view follows seldom has samples.
/** @type {(recording: Recording) => boolean} */
const isFlameOfRange = (recording) => address.get("flame") === "range" || isFollowing(recording);

/** @type {(recording: Recording) => void} */
function buildFlame(recording) {
  const range = shownRange(recording);
  const isOfRange = isFlameOfRange(recording);
  const subject = isOfRange
    ? subjectOfRange(range)
    : subjectOfFrame(recording, selectedIndex(recording));
  const root = buildCallTree(
    recording.isLive ? range : frameRange(recording),
    subject.name,
    subject.scaled,
  );
  flame.root = root.ms > 0 ? root : null;
  flame.frameCount = subject.count;
  flame.isEstimate = Boolean(subject.isEstimate);
  updateById("flame-of-frame", `Frame ${selectedFrame(recording)}`);
  updateById("flame-of-range", `Frames ${range.from} to ${range.to}`);
  byId("flame-of-frame").setAttribute("aria-pressed", String(!isOfRange));
  byId("flame-of-range").setAttribute("aria-pressed", String(isOfRange));
  updateById("flame-note", ...subject.note);
  updateById("flame-legend", ...activityLegend(root));
  byId("flame-help").hidden = byId("flame-search").hidden = !flame.root;
  zoomAndDrawFlame();
}

function zoomAndDrawFlame() {
  flame.zoomed = flame.root && (findCallBox(flame.root, address.get("box")) ?? flame.root);
  showInField(inputById("flame-search"), address.get("highlight") ?? "");
  drawFlame();
}

byId("flame-of-frame").onclick = withRecording((recording) =>
  address.go({ ...selecting(recording, selectedFrame(recording)), flame: null }),
);
byId("flame-of-range").onclick = () => address.go({ flame: "range" });
byId("flame-search").oninput = () => address.nudge({ highlight: inputById("flame-search").value });

addRecordingView({
  tabs: ["flame"],
  everyMs: 2000,
  about: (recording) => [rangeChoice(recording), address.get("frame"), isFlameOfRange(recording)],
  draw: buildFlame,
});

address.watch(["box", "highlight"], () => {
  hideFlameTip();
  zoomAndDrawFlame();
});

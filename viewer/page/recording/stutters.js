// The stutters, in groups of one cause and function, and the slowest of the other frames.
"use strict";

/** @type {Record<string, string>} */
const causeColours = {
  shader: "amber",
  upload: "orange",
  readback: "pink",
  cpu: "green",
  blocked: "red",
  gpu: "violet",
  present: "dim",
};

const stutters = data.hitches.filter((hitch) => hitch.is_stutter);

/** @type {(hitch: Hitch) => string} */
const colourOfHitch = (hitch) => causeColours[hitch.cause] ?? "slate";

/** @type {(hitches: Hitch[]) => number} */
function busyMsOf(hitches) {
  return hitches.reduce((sum, { frame }) => sum + valuesOf(busyTimes)[frame], 0);
}

/** @type {(count: number) => number[]} */
function findSlowest(count) {
  const times = valuesOf(busyTimes);
  /** @type {number[]} */
  const slowest = [];
  times.forEach((ms, frame) => {
    const isSlow = slowest.length < count ? !Number.isNaN(ms) : ms > times[slowest[count - 1]];
    if (isSlow && frame >= data.first_counted) {
      slowest.push(frame);
      slowest.sort((first, second) => times[second] - times[first]);
      slowest.splice(count);
    }
  });
  return slowest;
}

// The costliest comes first, and so does the slowest frame of each.
/** @type {() => Hitch[][]} */
function groupStutters() {
  const times = valuesOf(busyTimes);
  /** @type {Map<string, Hitch[]>} */
  const groups = new Map();
  for (const hitch of [...stutters].sort((a, b) => times[b.frame] - times[a.frame])) {
    const key = [hitch.cause, hitch.activity, hitch.is_explained, hitch.function].join();
    getOrAdd(groups, key, () => []).push(hitch);
  }
  return [...groups.values()].sort((first, second) => busyMsOf(second) - busyMsOf(first));
}

/** @type {(hitch: Hitch) => HTMLElement} */
function causeBadge(hitch) {
  return tint(element("span", { className: "cause" }, hitch.cause), colourOfHitch(hitch));
}

/** @type {(frame: number) => HTMLElement[]} */
function differenceLine(frame) {
  const differences = describeDifferences(frame);
  return differences.length ? [element("div", {}, ...differences)] : [];
}

// For the selected frame.
/** @type {(frame: number) => HTMLElement[]} */
function describeCause(frame) {
  const hitch = hitchOf.get(frame);
  if (!hitch) {
    return [];
  }
  const sentence = element("p", {}, causeBadge(hitch), hitch.sentence);
  return [sentence, ...differenceLine(frame), ...stackExpander(hitch.stack)];
}

/** @type {(hitch: Hitch) => Child} */
function explanationOf({ sentence, stack }) {
  return stack ? expander([sentence], () => [stackView(stack)]) : sentence;
}

/** @type {(chosen: number[]) => HTMLElement} */
function slowFrameTable(chosen) {
  const times = valuesOf(busyTimes);
  const time = `${isEverIdle ? "Busy" : "Frame"} time>`;
  return table(["Frame", "Ends at>", time, "Over typical>", "What happened"], chosen, (frame) => {
    const hitch = hitchOf.get(frame);
    const parts = hitch?.is_explained ? [explanationOf(hitch)] : differenceLine(frame);
    return [
      frameLink(allFrames.number[frame]),
      format(allFrames.seconds[frame], "seconds"),
      format(times[frame], "ms"),
      `${format(times[frame] / busyTimes.p50)}×`,
      parts.length ? element("div", {}, ...parts) : aside("No other counter stands out."),
    ];
  });
}

/** @type {(group: Hitch[]) => HTMLElement} */
function describeGroup(group) {
  const { frame, stack } = group[0];
  function goToFlame() {
    announce("select", frame);
    byId("flame").scrollIntoView();
  }
  const controls = element(
    "div",
    { className: "controls" },
    element("button", { onclick: () => zoomToFrame(frame) }, "Show in the charts"),
    ...(hasSamples(frame) ? [element("button", { onclick: goToFlame }, "Flame graph")] : []),
    aside(`frame ${allFrames.number[frame]}, at ${format(allFrames.seconds[frame], "seconds")}`),
  );
  const rest = group[1] ? [slowFrameTable(group.map((each) => each.frame))] : differenceLine(frame);
  return element("div", {}, ...(stack ? [stackView(stack)] : []), controls, ...rest);
}

/** @type {(group: Hitch[], mostMs: number) => HTMLElement} */
function groupRow(group, mostMs) {
  const [slowest] = group;
  const ms = busyMsOf(group);
  const extent = group[1]
    ? `slowest of ${format(group.length)} · ${formatRoughly(ms)} in all`
    : `frame ${allFrames.number[slowest.frame]}`;
  const sentence = element("span", { className: "sentence" }, slowest.sentence);
  const summary = [causeBadge(slowest), sentence, aside(extent), shareBar(ms / mostMs)];
  const row = expander(summary, () => [describeGroup(group)]);
  row.className = "group";
  row.firstElementChild?.addEventListener("click", () => announce("select", slowest.frame));
  return tint(row, colourOfHitch(slowest));
}

/** @type {() => string} */
function countStutters() {
  const count = columnNamed("stutters").sum;
  if (!count) {
    return busyTimes.known ? "No frame stuttered." : "No frame has a time.";
  }
  const listed =
    count > stutters.length
      ? `To stay small, this page lists the slowest ${format(stutters.length)}, and ` +
        "vhud stutters lists all."
      : "Click a line to select its frame and see more.";
  return `${format(count)} of ${plural(busyTimes.known, "frame")} stuttered. ${listed}`;
}

/** @type {(slowest: number[]) => void} */
function showStutters(slowest) {
  const groupsAtOnce = 10;
  const groups = groupStutters();
  const mostMs = busyMsOf(groups[0] ?? []);
  const list = element("div", {});
  const more = fillInBatches(list, groups, (group) => groupRow(group, mostMs), groupsAtOnce);
  const problems = data.problems.map((text) => element("p", { className: "notice" }, text));
  const others = slowest.filter((frame) => valuesOf(columnNamed("stutters"))[frame] !== 1);
  const title = groups.length ? "The slowest of the other frames" : "The slowest frames";
  const rest = Object.assign(expander([title], () => [slowFrameTable(others)]), { id: "slowest" });
  rest.hidden = others.length === 0;
  byId("stutter-list").replaceChildren(remark(countStutters()), list, more, ...problems, rest);
}

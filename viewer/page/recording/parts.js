// The parts of a frame's time, as one bar in which they add up.
"use strict";

const frameParts = [
  { counter: "app_ms", name: "app", colour: "green", needsTiming: true },
  { counter: "driver_ms", name: "driver", colour: "blue", needsTiming: true },
  { counter: "blocked_ms", name: "blocked", colour: "red", needsTiming: true },
  { counter: "gpu_wait_ms", name: "GPU waits", colour: "violet" },
  { counter: "present_ms", name: "present", colour: "dim" },
  { counter: "hud_ms", name: "vhud's HUD", colour: "own" },
  { counter: "idle_ms", name: "idle", colour: "line" },
];

// The indexes of those frames that have a value for each of the counters.
/** @type {(recording: Recording, first: number, end: number, counters: string[]) => number[]} */
function framesWith(recording, first, end, counters) {
  const arrays = counters.map((counter) => recording.valuesOf(counter));
  const found = [];
  for (let index = first; index < end; index++) {
    if (arrays.every((values) => !Number.isNaN(values[index]))) {
      found.push(index);
    }
  }
  return found;
}

// Their means over some frames. Those whose calls were not all timed share one part for three.
/** @type {(recording: Recording, indexes: number[]) => { name: string, colour: string, ms: number }[]} */
function partsOf(recording, indexes) {
  /** @type {(counter: string) => number} */
  function meanOf(counter) {
    const values = recording.valuesOf(counter);
    return indexes.reduce((sum, index) => sum + values[index], 0) / indexes.length;
  }
  const isTimed = !Number.isNaN(meanOf("app_ms"));
  const parts = frameParts
    .filter((part) => isTimed || !part.needsTiming)
    .map((part) => ({ ...part, ms: meanOf(part.counter) }));
  const restMs = parts.reduce((rest, part) => rest - part.ms, meanOf("frame_ms"));
  const rest = { name: "app, driver and blocked", colour: "green", ms: Math.max(restMs, 0) };
  return (isTimed ? parts : [rest, ...parts]).filter((part) => part.ms > 0);
}

/** @type {(recording: Recording, indexes: number[]) => HTMLElement} */
function partsBar(recording, indexes) {
  const parts = partsOf(recording, indexes);
  const totalMs = parts.reduce((sum, part) => sum + part.ms, 0);
  const legend = element(
    "div",
    { className: "legend" },
    ...parts.map(({ name, colour, ms }) =>
      legendEntry(colour, name, element("b", {}, format(ms, "ms"))),
    ),
    aside(`in all ${format(totalMs, "ms")}`),
  );
  return element("div", {}, stackedBar(parts, totalMs), legend);
}

// Without one of these, the rest would not add up to the frame.
const countersOfParts = [
  "frame_ms",
  ...frameParts.filter((part) => !part.needsTiming).map((part) => part.counter),
];

/** @type {(recording: Recording, index: number) => HTMLElement[]} */
function partsOfFrame(recording, index) {
  return framesWith(recording, index, index + 1, countersOfParts).map(() =>
    partsBar(recording, [index]),
  );
}

/** @type {(range: FrameRange) => HTMLElement[]} */
function meanParts(range) {
  const { recording, end } = range;
  const all = framesWith(recording, firstCounted(range), end, countersOfParts);
  const timed = framesWith(recording, firstCounted(range), end, [...countersOfParts, "app_ms"]);
  /** @type {(title: string, indexes: number[]) => HTMLElement} */
  function row(title, indexes) {
    const head = element(
      "div",
      {},
      title,
      element("small", {}, `mean of ${plural(indexes.length, "frame")}`),
    );
    return element("div", { className: "gantt-row" }, head, partsBar(recording, indexes));
  }
  const isSample = timed.length > 0 && timed.length < all.length;
  return all.length
    ? [row("All frames", all), ...(isSample ? [row("With timed calls", timed)] : [])]
    : [];
}

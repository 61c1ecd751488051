// What sets a slow frame's counters and scopes apart from a typical one's.
"use strict";

// Above 0 where a value is worth naming. A time must explain a third of what the frame lost.
/** @type {(column: Norm, value: number, lostMs: number) => number} */
function weighDifference(column, value, lostMs) {
  const excess = value - column.p50;
  if (column.unit === "ms") {
    return excess > 0.001 && excess >= lostMs / 3 ? 1 + excess : 0;
  }
  const isUnusual = value > column.p95 || value < column.p50;
  const share = Math.abs(excess) / (Math.abs(value) + Math.abs(column.p50));
  return isUnusual && share >= 0.1 ? share : 0;
}

// By name, in ms.
/** @type {(frame: number) => Map<number, number>} */
function scopeTimes(frame) {
  const times = new Map();
  for (const scope of detailsOf(frame).threads.flatMap((thread) => thread.scopes)) {
    times.set(scope.name, (times.get(scope.name) ?? 0) + scope.ns / 1e6);
  }
  return times;
}

// Of the frames whose scopes the page holds, the one nearest to the median.
/** @type {(times: Column) => number} */
function findTypicalFrame(times) {
  const values = valuesOf(times);
  /** @type {(frame: number) => number} */
  const distance = (frame) => Math.abs(values[frame] - times.p50);
  let typical = 0;
  for (let frame = 0; frame < frameCount; frame += data.detail_stride) {
    typical = distance(frame) < distance(typical) || Number.isNaN(values[typical]) ? frame : typical;
  }
  return typical;
}

// These are the cost itself, are no cost, or only sum up others.
const explainNothing = ["frame_ms", "busy_ms", "stutters", "idle_ms", "disturbed_ms"].concat(
  columnNamed("gpu_wait_ms").known ? ["wait_ms"] : [],
);

const typicalMeans = "A counter's median, and a scope's time in the frame of median time";
const typicalScopes = scopeTimes(findTypicalFrame(busyTimes));

// Where the frame's time has been explained, the counters' times could only mislead.
/** @type {(frame: number) => HTMLElement[]} */
function describeDifferences(frame) {
  const mostBesideCause = 4;
  const isExplained = hitchOf.get(frame)?.is_explained;
  const lostMs = valuesOf(busyTimes)[frame] - busyTimes.p50;
  /** @type {(...children: Child[]) => HTMLElement} */
  const part = (...children) => element("span", { className: "difference" }, ...children);
  const counters = columns
    .filter((column) => !explainNothing.includes(column.name))
    .filter((column) => !isExplained || column.unit === "count" || column.unit === "bytes")
    .map((column) => ({ column, value: valuesOf(column)[frame] }));
  /** @type {{ column: Norm, value: number }[]} */
  const scopes = [...scopeTimes(frame)].map(([name, value]) => ({
    column: {
      name: `scope "${nameOf(name)}"`,
      unit: "ms",
      p50: typicalScopes.get(name) ?? 0,
      p95: NaN,
    },
    value,
  }));
  const differences = [...counters, ...scopes]
    .map((each) => ({ ...each, weight: weighDifference(each.column, each.value, lostMs) }))
    .filter(({ weight }) => weight > 0)
    .sort((first, second) => second.weight - first.weight)
    .slice(0, isExplained ? mostBesideCause : undefined)
    .map(({ column, value }) =>
      part(
        `${column.name} `,
        element("b", {}, format(value, column.unit)),
        element(
          "span",
          { className: "dim", title: typicalMeans },
          ` (typically ${format(column.p50, column.unit)})`,
        ),
      ),
    );
  const marks = data.marks.filter((mark) => mark.frame === allFrames.number[frame]).slice(0, 5);
  const conditions = nameOf(allFrames.conditions[frame]);
  return [
    ...differences,
    ...marks.map((mark) => part(`mark: ${mark.text}`)),
    ...(conditions ? [part(`under: ${conditions}`)] : []),
    ...describeDisturbance(frame).map((text) => part(element("span", { className: "dim" }, text))),
  ];
}

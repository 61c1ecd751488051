// What sets a frame's counters and scopes apart from those of the frames around it.
"use strict";

const typicalMeans =
  "The median of the 600 frames around it. For a scope, its time in the frame of median time";

/** @type {(recording: Recording, index: number) => FrameRange} */
function neighbourhoodOf(recording, index) {
  const frame = recording.frames.number[index];
  return slidRange(recording, frame - 300, frame + 300);
}

// Above 0 where a value is worth naming. A time must explain a third of what the frame lost.
/** @type {(difference: Difference, lostMs: number) => number} */
function weighDifference({ unit, value, p50, p95 }, lostMs) {
  const excess = value - p50;
  if (unit === "ms") {
    return excess > 0.001 && lostMs > 0 && excess >= lostMs / 3 ? 1 + excess : 0;
  }
  const isUnusual = value > p95 || value < p50;
  const share = Math.abs(excess) / (Math.abs(value) + Math.abs(p50));
  return isUnusual && share >= 0.1 ? share : 0;
}

/** @type {(recording: Recording, index: number) => Map<string, number>} */
function scopeTimesOf(recording, index) {
  const times = new Map();
  for (const { name, ms } of threadsOf(recording, index).flatMap((thread) => thread.scopes)) {
    times.set(name, (times.get(name) ?? 0) + ms);
  }
  return times;
}

// vhud's work in a disturbed frame may lie in any scope, so it is no excess of the app's.
/** @type {(around: FrameRange, index: number, medianMs: number) => Difference[]} */
function scopeDifferences({ recording, first, end }, index, medianMs) {
  const { busy } = recording;
  const [takenOutMs, hudMs] = ["disturbed_ms", "hud_ms"].map(
    (name) => recording.valuesOf(name)[index] || 0,
  );
  const ownMs = isDisturbed(recording, index) ? takenOutMs + hudMs : 0;
  let typical = -1;
  for (let other = first; other < end; other++) {
    const distance = Math.abs(busy[other] - medianMs);
    const isNearer = distance < (typical < 0 ? Infinity : Math.abs(busy[typical] - medianMs));
    typical = isNearer && !isLeftBare(recording, other) ? other : typical;
  }
  const usual = scopeTimesOf(recording, typical);
  return [...scopeTimesOf(recording, index)].map(([name, ms]) => ({
    name: `scope "${name}"${ownMs ? " at least" : ""}`,
    unit: "ms",
    value: ms - ownMs,
    p50: usual.get(name) ?? 0,
    p95: NaN,
  }));
}

/** @type {(recording: Recording, index: number) => string[]} */
function describeDisturbance(recording, index) {
  if (Number.isNaN(recording.busy[index])) {
    return ["no time: it is a first frame, or vhud held it up"];
  }
  const ms = recording.valuesOf("disturbed_ms")[index];
  return ms ? [`disturbed: ${format(ms, "ms")} of vhud's own work is taken out`] : [];
}

// Where the frame's time has been explained, the counters' times could only mislead.
/** @type {(recording: Recording, index: number) => HTMLElement[]} */
function describeDifferences(recording, index) {
  const mostBesideCause = 4;
  // These are the cost itself, are no cost, or only sum up others.
  const silent = [
    "frame_ms",
    "busy_ms",
    "idle_ms",
    "disturbed_ms",
    "sampling_ms",
    "gpu_idle_ms_estimated",
  ];
  if (recording.valuesOf("gpu_wait_ms") !== recording.unknown) {
    silent.push("wait_ms");
  }
  const around = neighbourhoodOf(recording, index);
  const isExplained = hitchAt(recording, index)?.isExplained;
  const medianMs = figuresOf(countedValues(around, recording.busy)).p50;
  // The CPU's clocks run on while vhud draws the HUD.
  const hud = recording.valuesOf("hud_ms");
  if (
    hud[index] - figuresOf(countedValues(around, hud)).p50 >
    (recording.busy[index] - medianMs) / 3
  ) {
    silent.push("thread_cpu_ms", "process_cpu_ms");
  }
  const counters = recording.columns
    .filter(({ name, values }) => !silent.includes(name) && !Number.isNaN(values[index]))
    .filter(({ unit }) => !isExplained || unit === "count" || unit === "bytes")
    .map((column) => ({
      name: ownCounters.includes(column.name) ? `vhud's own ${column.name}` : column.name,
      unit: column.unit,
      value: column.values[index],
      ...columnFigures(around, column),
    }));
  /** @type {(...children: Child[]) => HTMLElement} */
  const part = (...children) => element("span", { className: "difference" }, ...children);
  const differences = [...counters, ...scopeDifferences(around, index, medianMs)]
    .map((each) => ({ ...each, weight: weighDifference(each, recording.busy[index] - medianMs) }))
    .filter(({ weight }) => weight > 0)
    .sort((first, second) => second.weight - first.weight)
    .slice(0, isExplained ? mostBesideCause : 2 * mostBesideCause)
    .map(({ name, unit, value, p50 }) => {
      const usual = Object.assign(aside(` (typically ${format(p50, unit)})`), {
        title: typicalMeans,
      });
      return part(`${name} `, element("b", {}, format(value, unit)), usual);
    });
  const frame = recording.frames.number[index];
  const marks = recording.marks.filter((mark) => mark.frame === frame).slice(0, 5);
  return [...differences, ...marks.map((mark) => part(`mark: ${mark.text}`))];
}

// What it ran under, and what vhud did in it.
/** @type {(recording: Recording, index: number) => string[]} */
function circumstancesOf(recording, index) {
  const frame = recording.frames.number[index];
  const conditions = stretchesIn(frameRange(recording, frame, frame))[0]?.conditions;
  return [
    ...(conditions ? [`under: ${conditions}`] : []),
    ...describeDisturbance(recording, index),
  ];
}

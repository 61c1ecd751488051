// The figures of cli/recording/summary.c and profiler/lows.h, which these must equal.
"use strict";

/** @type {Statistic[]} */
const statisticNames = ["mean", "min", "p50", "p95", "p99", "max", "sum"];

// The frames with those numbers and all between them.
/** @type {(recording: Recording, from?: number, to?: number) => FrameRange} */
function frameRange(recording, from = recording.firstFrame, to = recording.lastFrame) {
  const first = recording.seek(from);
  return { recording, from, to, first, end: Math.max(recording.seek(to + 1), first) };
}

// Frame 1 holds the app's loading, and is left out unless it is alone or --from names it.
/** @type {(range: FrameRange) => number} */
function firstCounted({ recording, first, end }) {
  const countsAll = end - first < 2 || recording.system.from === "1";
  return countsAll ? first : Math.max(first, recording.seek(2));
}

/** @type {(values: Float64Array, first: number, end: number) => Float64Array} */
function knownValues(values, first, end) {
  const known = new Float64Array(Math.max(end - first, 0));
  let count = 0;
  for (let index = first; index < end; index++) {
    if (!Number.isNaN(values[index])) {
      known[count++] = values[index];
    }
  }
  return known.subarray(0, count);
}

// It sorts them. A percentile is by nearest rank.
/** @type {(values: Float64Array) => Figures} */
function figuresOf(values) {
  const known = values.length;
  const base = values[0] ?? NaN;
  // Summing the differences keeps the mean of equal values exact.
  let excess = 0;
  let areEqual = true;
  for (let i = 0; i < known; i++) {
    excess += values[i] - base;
    areEqual &&= values[i] === base;
  }
  if (!areEqual) {
    values.sort();
  }
  /** @type {(percent: number) => number} */
  const rank = (percent) => values[Math.max(Math.ceil((percent * known) / 100) - 1, 0)] ?? NaN;
  const [min, p50, p95, p99, max] = [0, 50, 95, 99, 100].map(rank);
  return {
    known,
    mean: base + excess / known,
    sum: base * known + excess,
    min,
    p50,
    p95,
    p99,
    max,
  };
}

/** @type {(range: FrameRange, values: Float64Array) => Float64Array} */
const countedValues = (range, values) => knownValues(values, firstCounted(range), range.end);

// An app that waits for events draws in bursts, whose first frames say nothing of its rate.
/** @type {(frameMs: number, busyMs: number) => boolean} */
const followsPause = (frameMs, busyMs) => frameMs - busyMs > 100;

// The mean time of the frames that follow no pause.
/** @type {(range: FrameRange) => number} */
function paceMsOf(range) {
  const times = range.recording.valuesOf("frame_ms");
  const { busy } = range.recording;
  let sum = 0;
  let count = 0;
  for (let index = firstCounted(range); index < range.end; index++) {
    if (!Number.isNaN(times[index]) && !followsPause(times[index], busy[index])) {
      sum += times[index];
      count++;
    }
  }
  return sum / count;
}

// By index. Idle time counts only as far as it keeps the pace.
/** @type {(range: FrameRange) => Float64Array} */
function ratesOf(range) {
  const times = range.recording.valuesOf("frame_ms");
  const { busy } = range.recording;
  const paceMs = paceMsOf(range);
  const rates = new Float64Array(range.end).fill(NaN);
  for (let index = range.first; index < range.end && paceMs > 0; index++) {
    const shownMs = Math.max(busy[index], paceMs);
    rates[index] = 1000 / (shownMs < times[index] ? shownMs : times[index]);
  }
  return rates;
}

/** @type {(range: FrameRange, column: Column) => Figures} */
function columnFigures(range, column) {
  if (!column.isRate) {
    return figuresOf(countedValues(range, column.values));
  }
  // The mean rate is frames over time, and not the mean of the frames' rates.
  return { ...figuresOf(countedValues(range, ratesOf(range))), mean: 1000 / paceMsOf(range) };
}

/** @type {(range: FrameRange) => RangeSummary} */
function summaryOf(range) {
  const { recording } = range;
  /** @type {(values: Float64Array) => number} */
  function sumOf(values) {
    const known = countedValues(range, values);
    return known.length ? known.reduce((sum, value) => sum + value) : NaN;
  }
  const times = countedValues(range, recording.busy);
  const busy = figuresOf(times);
  const paceMs = paceMsOf(range);
  const lowMs = figuresOf(times.subarray(times.length - Math.floor(times.length / 100))).mean;
  return {
    frames: range.end - range.first,
    busy,
    fps: 1000 / paceMs,
    lowFps: 1000 / (lowMs < paceMs ? paceMs : lowMs),
    stutters: sumOf(recording.stutters.values),
    idleShare: sumOf(recording.valuesOf("idle_ms")) / sumOf(recording.valuesOf("frame_ms")),
  };
}

// Brings the column "stutters" up to date. A frame is compared with its neighbours, so that a
// heavier scene is not taken for a run of stutters, and new frames have a vote on those before.
/** @type {(recording: Recording) => void} */
function judgeStutters(recording) {
  const neighbours = 15;
  const minExcessMs = 2;
  const { busy, count, judged } = recording;
  const { surface } = recording.frames;
  const times = recording.valuesOf("frame_ms");
  /** @type {(index: number) => number} */
  const pacedMs = (index) => (followsPause(times[index], busy[index]) ? busy[index] : times[index]);

  /** @type {(index: number) => boolean} */
  function isStutter(index) {
    const end = Math.min(index + neighbours + 1, count);
    let votes = 0;
    // It stops once the remaining votes could not win.
    for (
      let other = Math.max(index - neighbours, 0);
      other < end && votes + end - other > 1;
      other++
    ) {
      if (!Number.isNaN(busy[other]) && surface[other] === surface[index]) {
        const standsOut =
          busy[index] > 2 * busy[other] &&
          busy[index] - busy[other] >= minExcessMs &&
          pacedMs(index) - pacedMs(other) >= minExcessMs;
        votes += standsOut ? 1 : -1;
      }
    }
    return votes > 1;
  }

  for (let index = Math.max(judged - neighbours, 0); index < count && judged < count; index++) {
    if (!Number.isNaN(busy[index])) {
      recording.setValue(recording.stutters, index, Number(isStutter(index)));
    }
  }
  recording.judged = count;
}

// The file's counters, and those that the tools derive.
/** @type {(recording: Recording) => Column[]} */
function countersOf(recording) {
  /** @type {Column} */
  const fps = {
    name: "fps",
    label: "frames a second",
    unit: "count",
    isLevel: true,
    isRate: true,
    get values() {
      return recording.derive("fps", () => ratesOf(frameRange(recording)));
    },
  };
  return [fps, ...recording.columns, recording.stutters];
}

/** @type {(recording: Recording, column: Column) => boolean} */
function hasValues(recording, column) {
  const values = column.isRate ? recording.valuesOf("frame_ms") : column.values;
  return values !== recording.unknown;
}

// In any letter case, and with or without "_estimated" or "app.".
/** @type {<Item extends { name: string }>(counters: Item[], name: string) => Item | undefined} */
function findCounter(counters, name) {
  const standIn = name.toLowerCase() === "busy_ms" ? ["frame_ms"] : [];
  for (const spelling of [name, ...standIn, `${name}_estimated`, `app.${name}`]) {
    const found =
      counters.find((counter) => counter.name === spelling) ??
      counters.find((counter) => counter.name.toLowerCase() === spelling.toLowerCase());
    if (found) {
      return found;
    }
  }
  return undefined;
}

// The stretches of frames that ran under experiments and other conditions.
"use strict";

/** @type {(stretch: Stretch) => string[]} */
const conditionsOf = (stretch) => stretch.conditions.split(" ").filter(Boolean);

// Those that alter the app, unlike the two that only record more.
/** @type {(stretch: Stretch) => string[]} */
const alterationsOf = (stretch) =>
  conditionsOf(stretch).filter((word) => word !== "exact" && word !== "calls");

/** @type {(range: FrameRange) => Stretch[]} */
const stretchesIn = ({ recording, from, to }) =>
  recording.stretches.filter((stretch) => stretch.to >= from && stretch.from <= to);

/** @type {(range: FrameRange) => string[]} */
function conditionsIn(range) {
  const from = range.recording.frames.number[firstCounted(range)];
  return [...new Set(stretchesIn({ ...range, from }).flatMap(conditionsOf))];
}

// Without its first frame, which compiles shaders and waits for the one before.
/** @type {(recording: Recording, stretch: Stretch) => FrameRange} */
const settledRange = (recording, { from, to }) => frameRange(recording, Math.min(from + 1, to), to);

// Over the stretch's last two seconds, as in the HUD. NaN with too few frames.
/** @type {(recording: Recording, stretch?: Stretch) => number} */
function lateMedianMs(recording, stretch) {
  const fewest = 3;
  const { busy } = recording;
  const { first, end } = stretch ? settledRange(recording, stretch) : { first: 0, end: 0 };
  const times = [];
  let sumMs = 0;
  for (let index = end - 1; index >= first && (sumMs < 2000 || times.length < fewest); index--) {
    if (!Number.isNaN(busy[index])) {
      times.push(busy[index]);
      sumMs += busy[index];
    }
  }
  return times.length < fewest ? NaN : figuresOf(Float64Array.from(times)).p50;
}

// The median busy times on both sides of the experiment's latest switch-on. Each side ends at any
// other switch, whose effect is not this experiment's. Null if it was on in no frame that is held.
/** @type {(recording: Recording, name: string) => ExperimentEffect | null} */
function experimentEffect(recording, name) {
  const { stretches } = recording;
  const areOn = stretches.map((stretch) => conditionsOf(stretch).includes(name));
  const last = areOn.lastIndexOf(true);
  if (last < 0) {
    return null;
  }
  const first = areOn.lastIndexOf(false, last) + 1;
  return {
    beforeMs: lateMedianMs(recording, stretches[first - 1]),
    afterMs: lateMedianMs(recording, stretches[first]),
    isOn: last === stretches.length - 1,
  };
}

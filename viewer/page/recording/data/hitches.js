// The slow frames, and their causes.
"use strict";

// As hitch_explain writes it, but for the function, which only annotations name.
/** @type {(ms: number, recorded?: RecordedHitch) => string} */
function plainSentence(ms, recorded) {
  /** @type {(time: number) => string} */
  const rounded = (time) =>
    Number.isNaN(time) ? "n/a" : `${time.toFixed(time < 9.95 ? 1 : 0)} ms`;
  if (!recorded || recorded.cause === "unknown") {
    return `${rounded(ms)}: ${recorded?.text || "no cause was recorded"}`;
  }
  const about = recorded.isEstimate ? "about " : "";
  return `${rounded(ms)}: ${about}${rounded(Math.min(recorded.ms, ms || Infinity))} ${
    recorded.text
  }`;
}

// Null for a frame that is no stutter and has no recorded cause.
/** @type {(recording: Recording, index: number) => Hitch | null} */
function hitchAt(recording, index) {
  const frame = recording.frames.number[index];
  const recorded = recording.hitches.get(frame);
  if (!recorded && recording.stutters.values[index] !== 1) {
    return null;
  }
  const ms = recording.busy[index];
  const explanation = recording.explanations.get(frame);
  const cause = recorded?.cause ?? "unknown";
  const isOwn = cause === "unknown" && recording.valuesOf("hud_ms")[index] > ms / 2;
  return {
    frame,
    ms,
    cause: isOwn ? "vhud" : cause,
    activity: recorded?.activity ?? 0,
    isExplained: cause !== "unknown" || Boolean(recorded?.text),
    ...(explanation ?? { sentence: plainSentence(ms, recorded), name: "", stack: [] }),
  };
}

// Their indexes.
/** @type {(recording: Recording) => number[]} */
function stuttersOf(recording) {
  return recording.derive("stutters", () => {
    const { values } = recording.stutters;
    const found = [];
    for (let index = firstCounted(frameRange(recording)); index < recording.count; index++) {
      if (values[index] === 1) {
        found.push(index);
      }
    }
    return found;
  });
}

/** @type {(hitch: Hitch) => string} */
const groupKeyOf = ({ cause, activity, isExplained, name }) =>
  [cause, activity, isExplained, name].join();

/** @type {(group: Hitch[]) => number} */
const groupMsOf = (group) => group.reduce((sum, { ms }) => sum + ms, 0);

// By cause and function. The costliest comes first, and so does the slowest frame of each.
/** @type {(recording: Recording) => Hitch[][]} */
function stutterGroupsOf(recording) {
  return recording.derive("groups", () => {
    const hitches = stuttersOf(recording).flatMap((index) => hitchAt(recording, index) ?? []);
    /** @type {Map<string, Hitch[]>} */
    const groups = new Map();
    for (const hitch of hitches.sort((first, second) => second.ms - first.ms)) {
      getOrAdd(groups, groupKeyOf(hitch), () => []).push(hitch);
    }
    return [...groups.values()].sort((first, second) => groupMsOf(second) - groupMsOf(first));
  });
}

// The indexes of the ten slowest frames whose counter "stutters" has that value.
/** @type {(recording: Recording, stutter: 0 | 1) => number[]} */
function slowestOf(recording, stutter) {
  const most = 10;
  return recording.derive(`slowest ${stutter}`, () => {
    const { busy, stutters } = recording;
    /** @type {number[]} */
    const slowest = [];
    for (let index = firstCounted(frameRange(recording)); index < recording.count; index++) {
      const isSlow = busy[index] > (slowest.length < most ? -1 : busy[slowest[most - 1]]);
      if (isSlow && stutters.values[index] === stutter) {
        slowest.push(index);
        slowest.sort((first, second) => busy[second] - busy[first]).splice(most);
      }
    }
    return slowest;
  });
}

// Which of the app's files are to blame for what the hitch's stack lacks.
/** @type {(recording: Recording, hitch: Hitch) => string[]} */
function problemsOfHitch(recording, hitch) {
  if (hitch.stack.length || !hitch.activity) {
    return problemsOfSites(sitesOfHitch(recording, hitch));
  }
  // Missing names may be why no function was found.
  return samplesOf(recording, recording.indexOf(hitch.frame))
    .filter((sample) => sample.activity === hitch.activity)
    .flatMap((sample) => problemsOfSites(sitesOfStack(recording, sample.stack)));
}

// Which samples a flame graph adds up, and what it says of those that it lacks.
"use strict";

/** @type {(frame: number) => Child[]} */
function offerNearest(frame) {
  for (let distance = 0; distance < frameCount; distance++) {
    const nearest = [frame - distance, frame + distance].find(hasSamples);
    if (nearest !== undefined) {
      const onclick = () => announce("select", nearest);
      const name = `frame ${allFrames.number[nearest]}`;
      const link = element("button", { className: "link", onclick }, name);
      return [" The nearest that has some is ", link, "."];
    }
  }
  return [];
}

/** @type {(frame: number) => FlameSubject} */
function subjectOfFrame(frame) {
  const name = `frame ${allFrames.number[frame]}`;
  if (hasSamples(frame)) {
    const note = hitchOf.get(frame)?.sentence ?? format(valuesOf(busyTimes)[frame], "ms");
    return { name, scaled: [{ frame, scale: 1 }], count: 1, note: [note] };
  }
  const reason =
    frameFlags[frame] & frameFlag.isLeftOut
      ? `To stay small, this page leaves out the samples of ${name}.`
      : `There are no samples of ${name}.`;
  return { name, scaled: [], count: 0, note: [reason, ...offerNearest(frame)] };
}

/** @type {(slow: Stratum, ordinary: Stratum) => string} */
function describeSampling(slow, ordinary) {
  const slowFrames = plural(slow.sampled.length, "slow frame");
  const ordinaryFrames = plural(ordinary.frames.length, "ordinary frame");
  if (ordinary.sampled.length === 0 && slow.sampled.length === 0) {
    return "There are no samples of these frames.";
  }
  if (ordinary.sampled.length === ordinary.frames.length) {
    return `The graph covers ${plural(slow.sampled.length + ordinary.frames.length, "frame")}.`;
  }
  if (ordinary.sampled.length === 0) {
    return `The graph covers only the ${slowFrames}, and none of the ${ordinaryFrames}.`;
  }
  return (
    `This is an estimate: it scales up the samples of ${format(ordinary.sampled.length)} of the ` +
    `${ordinaryFrames}${slow.sampled.length ? `, and adds those of ${slowFrames}` : ""}.`
  );
}

/** @type {(slow: Stratum, ordinary: Stratum) => string} */
function describeCoverage(slow, ordinary) {
  const missing = slow.frames.length - slow.sampled.length - slow.leftOut;
  const leftOut = [
    slow.leftOut > 0 && plural(slow.leftOut, "slow frame"),
    ordinary.leftOut > 0 && plural(ordinary.leftOut, "ordinary frame"),
  ].filter(Boolean);
  const sentences = [
    describeSampling(slow, ordinary),
    missing > 0 && `It lacks ${plural(missing, "slow frame")} without samples.`,
    leftOut.length > 0 &&
      `To stay small, this page leaves out the samples of ${leftOut.join(" and ")}. ` +
        "--from and --to give all of a stretch.",
  ];
  return sentences.filter(Boolean).join(" ");
}

/** @type {() => number[]} */
function shownFrames() {
  return [seek(view.range[0]), seek(Math.floor(view.range[1]) + 1)];
}

/** @type {() => string} */
function nameShownFrames() {
  return `${Math.ceil(view.range[0])} to ${Math.min(Math.floor(view.range[1]), lastFrameNumber)}`;
}

/** @type {() => FlameSubject} */
function subjectOfRange() {
  const [first, end] = shownFrames();
  const { slow, ordinary } = divideFrames(first, end);
  const count = slow.sampled.length + (ordinary.sampled.length ? ordinary.frames.length : 0);
  const isOnlySlow = count === slow.sampled.length && ordinary.frames.length > 0;
  return {
    name: `${isOnlySlow ? "the slow ones of " : ""}frames ${nameShownFrames()}`,
    scaled: [...slow.sampled.map((frame) => ({ frame, scale: 1 })), ...scaleUp(ordinary)],
    isEstimate: count > slow.sampled.length + ordinary.sampled.length,
    count,
    note: [describeCoverage(slow, ordinary), ...(count ? [] : offerNearest((first + end) >> 1))],
  };
}

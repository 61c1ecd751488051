// Which samples a flame graph adds up, and what it says of those that it lacks.
"use strict";

/** @type {(recording: Recording, index: number) => Child[]} */
function offerSampled(recording, index) {
  const nearest = offerNearest(recording, index, hasSamples);
  return nearest.length ? nearest : [" No frame has samples."];
}

/** @type {(recording: Recording, index: number) => FlameSubject} */
function subjectOfFrame(recording, index) {
  const name = `frame ${recording.frames.number[index] ?? 0}`;
  if (hasSamples(recording, index)) {
    const note = hitchAt(recording, index)?.sentence ?? format(recording.busy[index], "ms");
    return { name, scaled: [{ index, scale: 1 }], count: 1, note: [note] };
  }
  const reason = findDetail(recording, index, entryTypes.samplesLeftOut)
    ? `To stay small, this page leaves out the samples of ${name}.`
    : `There are no samples of ${name}.`;
  return { name, scaled: [], count: 0, note: [reason, ...offerSampled(recording, index)] };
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

/** @type {(range: FrameRange) => FlameSubject} */
function subjectOfRange(range) {
  const { recording, from, to, first, end } = range;
  const { slow, ordinary } = divideFrames(range);
  const count = slow.sampled.length + (ordinary.sampled.length ? ordinary.frames.length : 0);
  const isOnlySlow = count === slow.sampled.length && ordinary.frames.length > 0;
  return {
    name: `${isOnlySlow ? "the slow ones of " : ""}frames ${from} to ${to}`,
    scaled: [
      ...slow.sampled.map((index) => ({ index, scale: 1 })),
      ...scaleUp(recording, ordinary),
    ],
    isEstimate: count > slow.sampled.length + ordinary.sampled.length,
    count,
    note: [
      describeCoverage(slow, ordinary),
      ...(count ? [] : offerSampled(recording, (first + end) >> 1)),
    ],
  };
}

// The shown frames and the selected one, as the address names them, and the ways to change them.
// A live recording is followed until the address names either.
"use strict";

// For an address that leads to another app, whose frames are not these.
const noFramesChosen = { range: null, frame: null, a: null, b: null };

/** @type {FollowedFrame} */
const followed = { recording: null, frame: 0, version: 0, dueAt: 0, timer: 0 };

/** @type {(recording: Recording) => boolean} */
const isFollowing = (recording) =>
  recording.isLive && !address.get("range") && !address.get("frame");

// Only some frames have GPU scopes, and a chart that changed with each could not be read.
/** @type {(recording: Recording) => void} */
function followNewFrames(recording) {
  const restMs = 400;
  const oldestS = 15;
  const { count, frames } = recording;
  clearTimeout(followed.timer);
  if (followed.recording === recording && performance.now() < followed.dueAt) {
    // These frames may be the last before the app idles.
    followed.timer = setTimeout(askForDrawing, followed.dueAt - performance.now());
    return;
  }
  /** @type {(test: FrameTest) => number} */
  function latest(test) {
    for (
      let index = count - 1;
      frames.seconds[count - 1] - frames.seconds[index] < oldestS;
      index--
    ) {
      if (test(recording, index)) {
        return frames.number[index];
      }
    }
    return 0;
  }
  const frame = latest(hasGpuScopes) || latest(gpuWorkOf) || recording.lastFrame;
  Object.assign(followed, {
    recording,
    frame,
    version: recording.version,
    dueAt: frame ? performance.now() + restMs : 0,
  });
}

// As wide as those two, and moved until the recording holds it.
/** @type {(recording: Recording, from: number, to: number) => FrameRange} */
function slidRange(recording, from, to) {
  const { firstFrame, lastFrame } = recording;
  const width = within(Math.round(to - from), 0, recording.count ? lastFrame - firstFrame : 0);
  const start = within(Math.round(from), firstFrame, lastFrame - width);
  return frameRange(recording, start, start + width);
}

/** @type {(range: { from: number, to: number }) => string} */
const rangeText = ({ from, to }) => `${from}-${to}`;

// Null for a text that is no range.
/** @type {(text: string | null) => { from: number, to: number } | null} */
function parseRange(text) {
  const ends = /^(\d{1,16})-(\d{1,16})$/
    .exec(text ?? "")
    ?.slice(1)
    .map(Number);
  return ends ? { from: Math.min(...ends), to: Math.max(...ends) } : null;
}

// What the recording holds of it.
/** @type {(recording: Recording, asked: { from: number, to: number }) => FrameRange} */
function heldRange(recording, { from, to }) {
  return frameRange(
    recording,
    Math.max(from, recording.firstFrame),
    Math.min(to, recording.lastFrame),
  );
}

/** @type {(recording: Recording) => FrameRange} */
function shownRange(recording) {
  const asked = parseRange(address.get("range"));
  if (asked) {
    const held = heldRange(recording, asked);
    return held.end > held.first ? held : slidRange(recording, asked.from, asked.to);
  }
  if (!recording.isLive || address.get("last") === "all") {
    return frameRange(recording);
  }
  const width = within(Number(address.get("last")) || 600, 1, 2 ** 32) - 1;
  const from = Number(address.get("frame")) - width / 2;
  const start = Number(address.get("frame")) ? from : recording.lastFrame - width;
  return slidRange(recording, start, start + width);
}

// The nearest to the frame that is named, or else a report's slowest stutter. -1 without frames.
/** @type {(recording: Recording) => number} */
function selectedIndex(recording) {
  const named = Number(address.get("frame"));
  if (!named && !recording.isLive) {
    return (
      slowestOf(recording, 1)[0] ?? slowestOf(recording, 0)[0] ?? Math.min(recording.count - 1, 0)
    );
  }
  const frame = named || (isFollowing(recording) ? followed.frame : shownRange(recording).to);
  return Math.min(recording.seek(frame), recording.count - 1);
}

/** @type {(recording: Recording) => number} */
const selectedFrame = (recording) => recording.frames.number[selectedIndex(recording)] ?? 0;

// Changes with the choice, but not as the range follows new frames.
/** @type {(recording: Recording) => unknown} */
const rangeChoice = (recording) =>
  isFollowing(recording)
    ? address.get("last")
    : [address.get("range"), address.get("last"), shownRange(recording).from];

// The changes of the address that show that range. They pause a live recording.
/** @type {(range: FrameRange) => AddressChanges} */
function showingRange(range) {
  const { recording } = range;
  if (!recording.count) {
    return {};
  }
  if (recording.isLive) {
    return { range: rangeText(range), frame: address.get("frame") ?? selectedFrame(recording) };
  }
  return { range: range.end - range.first < recording.count ? rangeText(range) : null };
}

// Those that select the frame, and bring it into the range.
/** @type {(recording: Recording, frame: number) => AddressChanges} */
function selecting(recording, frame) {
  const range = shownRange(recording);
  const half = (range.to - range.from) / 2;
  const isShown = frame >= range.from && frame <= range.to;
  return {
    ...showingRange(isShown ? range : slidRange(recording, frame - half, frame + half)),
    frame,
  };
}

/** @type {(recording: Recording, index: number) => void} */
function selectIndex(recording, index) {
  if (recording.count) {
    address.nudge(
      selecting(recording, recording.frames.number[within(index, 0, recording.count - 1)]),
    );
  }
}

// To the next or the previous of those indexes, and round at the ends.
/** @type {(recording: Recording, indexes: number[], step: 1 | -1) => void} */
function stepThrough(recording, indexes, step) {
  const selected = selectedIndex(recording);
  const ahead = indexes.filter((index) => step * (index - selected) > 0);
  const next = (ahead.length ? ahead : indexes).at(step > 0 ? 0 : -1);
  if (next !== undefined) {
    address.go(selecting(recording, recording.frames.number[next]));
  }
}

/** @type {(range: { from: number, to: number }, share: number) => number} */
const frameAtShare = ({ from, to }, share) =>
  Math.min(from + Math.floor(share * (to - from + 1)), to);

// The frame at that share of the width stays there, or else the selected one stays in its place.
// A followed recording stays followed.
/**
 * @param {Recording} recording
 * @param {number} factor
 * @param {number} [share]
 */
function zoomFrames(recording, factor, share) {
  const range = shownRange(recording);
  const width = range.to - range.from + 1;
  const fewest = Math.min(width, 8);
  const count = Math.max(Math[factor > 1 ? "ceil" : "floor"](width * factor), fewest);
  if (isFollowing(recording)) {
    address.nudge({ last: count > recording.count && factor > 1 ? "all" : count });
    return;
  }
  const selected = (selectedFrame(recording) + 0.5 - range.from) / width;
  const pivot = share ?? (selected > 0 && selected < 1 ? selected : 0.5);
  const start = frameAtShare(range, pivot) - frameAtShare({ from: 0, to: count - 1 }, pivot);
  address.nudge(showingRange(slidRange(recording, start, start + count - 1)));
}

// By a share of the range's width.
/** @type {(recording: Recording, share: number) => void} */
function scrollFrames(recording, share) {
  const { from, to } = shownRange(recording);
  const step = Math.sign(share) * Math.ceil(Math.abs(share) * (to - from + 1));
  address.nudge(showingRange(slidRange(recording, from + step, to + step)));
}

/** @type {(recording: Recording) => void} */
function showAllFrames(recording) {
  address.go(isFollowing(recording) ? { last: "all" } : showingRange(frameRange(recording)));
}

/** @type {(recording: Recording) => void} */
function toggleFollowing(recording) {
  if (recording.isLive && recording.count) {
    address.go(
      isFollowing(recording) ? showingRange(shownRange(recording)) : { range: null, frame: null },
    );
  }
}

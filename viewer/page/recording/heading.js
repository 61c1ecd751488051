// What heads the tabs: the recording's name, the notices, and the figures of the shown frames.
"use strict";

/** @type {(recording: Recording | null) => void} */
function showRecordingHeading(recording) {
  const { app = "", gpu = "", size = "", unix_time: unixTime = "" } = recording?.system ?? {};
  const when = unixTime && new Date(Number(unixTime) * 1000).toLocaleString();
  const facts = recording?.isLive ? [gpu, size] : [recording?.name, gpu, size, when];
  const title = recording ? `${recording.name} · vhud` : "vhud";
  if (document.title !== title) {
    document.title = title;
  }
  updateById("app", app);
  updateById("subtitle", facts.filter(Boolean).join(" · "));
}

/** @type {(recording: Recording) => string} */
function describeCut({ system: { from, to, surface } }) {
  const options = Object.entries({ from, to, surface }).filter(([, value]) => Number(value));
  const given = options.map(([name, value]) => `--${name} ${value}`).join(" ");
  return given && `was cut with ${given}, and this page holds only those frames`;
}

// Each is the rest of a sentence that starts with the recording's name.
/** @type {(recording: Recording) => string[]} */
function caveatsOf(recording) {
  const { system } = recording;
  return [
    describeCut(recording),
    system.stale && "is stale: a later run was to replace it, and recorded nothing",
    system.damage,
    recording.problem,
  ].filter(Boolean);
}

// Where the page cannot show what the address names.
/** @type {(recording: Recording) => string} */
function describeMissing(recording) {
  const frame = Number(address.get("frame"));
  const range = parseRange(address.get("range"));
  const held = range && heldRange(recording, range);
  const missing = [
    range && held?.end === held?.first && `frames ${range.from} to ${range.to}`,
    frame && recording.indexOf(frame) < 0 && `frame ${frame}`,
  ].filter(Boolean);
  return missing.length && recording.count
    ? `This page does not hold ${missing.join(" or ")}, and shows the nearest instead.`
    : "";
}

/** @type {(recording: Recording) => string[]} */
function noticesOf(recording) {
  const { system, frames, count, isLive, profiles } = recording;
  const surfaces = recording.derive(
    "surfaces",
    () => new Set(frames.surface.subarray(0, count)).size,
  );
  // A live view has its bands, and a notice that came with each experiment would move the page.
  const conditions = isLive ? "" : conditionsIn(frameRange(recording)).join(", ");
  return [
    ...caveatsOf(recording).map((caveat) => `This recording ${caveat}.`),
    !count && (isLive ? "Waiting for the app's next frame." : "This recording has no frames."),
    conditions && `Frames ran under conditions that alter their times: ${conditions}.`,
    system.trigger && `Saved because ${system.trigger}.`,
    surfaces > 1 &&
      `The frames of ${surfaces} surfaces are mixed here.${
        isLive ? "" : " --surface N takes one."
      }`,
    Number(system.detail_stride) > 1 &&
      `To stay small, this page has scopes, threads and calls only for one frame in ` +
        `${system.detail_stride} and for the slowest. --from and --to give all of a stretch.`,
    ...profiles.map(
      ({ frame, document }) => !document && `The profile of frame ${frame} is unreadable.`,
    ),
    recording.droppedFrames > 0 &&
      `Older frames have been dropped: this page keeps the last ${plural(count, "frame")}.`,
    describeMissing(recording),
  ].flatMap((text) => text || []);
}

/** @type {(range: FrameRange) => Headline[]} */
function headlinesOf(range) {
  const { frames, busy, fps, lowFps, stutters, idleShare } = summaryOf(range);
  /** @type {(label: string, value: number, unit?: Unit, title?: string) => Headline} */
  const headline = (label, value, unit, title = "") => ({
    label,
    value,
    title,
    text: format(value, unit),
  });
  /** @type {(value: number) => string} */
  const rate = (value) => format(Math.round(10 * value) / 10);
  const times = "Of the time in which the app did not wait for events";
  const stutter =
    "Frames that are busy for over twice as long as most of their neighbours, and 2 ms late";
  return [
    headline("frames", frames),
    { ...headline("mean fps", fps), text: Number.isNaN(fps) && idleShare > 0 ? "idle" : rate(fps) },
    {
      ...headline("1% low, fps", lowFps, "count", "The rate of the slowest hundredth"),
      text: rate(lowFps),
    },
    headline("median", busy.p50, "ms", times),
    headline("95th percentile", busy.p95, "ms", times),
    headline("99th percentile", busy.p99, "ms", times),
    headline("slowest", busy.max, "ms", times),
    headline("stutters", stutters, "count", stutter),
    headline("idle", 100 * idleShare, "percent", "Waiting for events"),
  ];
}

addRecordingView({
  tabs: recordingTabs,
  everyMs: 1000,
  about: (recording) => [describeMissing(recording), recording.count > 0, recording.problem],
  draw: (recording) => updateById("notices", ...noticesOf(recording).map(noticeOf)),
});

addRecordingView({
  tabs: ["timeline", "statistics"],
  // In step with the fields that name those frames.
  everyMs: 400,
  about: (recording) => [
    rangeChoice(recording),
    isFollowing(recording) && selectedFrame(recording),
  ],
  draw(recording) {
    const tiles = headlinesOf(shownRange(recording)).map(({ label, text, title }) =>
      element("div", { className: "headline", title }, element("b", {}, text), aside(label)),
    );
    updateById("tiles", ...tiles);
  },
});

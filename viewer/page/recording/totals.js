// What the shown frames come to: their parts, counters, scopes and programs.
"use strict";

/** @type {(range: FrameRange) => HTMLElement[]} */
function counterTotals(range) {
  const rows = countersOf(range.recording).map((column) => ({
    column,
    figures: columnFigures(range, column),
  }));
  const heads = ["Counter", ...statisticNames.map((name) => `${name}>`), "frames>"];
  const list = table(
    heads,
    rows.filter(({ figures }) => figures.known),
    ({ column, figures }) => [
      counterName(column),
      ...statisticNames.map((name) =>
        name === "sum" && column.isLevel ? "" : format(figures[name], column.unit),
      ),
      format(figures.known),
    ],
  );
  const unknown = rows.filter(({ figures }) => !figures.known).map(({ column }) => column.name);
  return [list, ...(unknown.length ? [remark(`n/a in every frame: ${unknown.join(", ")}`)] : [])];
}

/** @type {(range: FrameRange) => HTMLElement[]} */
function scopeTotals(range) {
  const totals = scopeTotalsOf(range);
  const list = table(
    ["Scope", "Mean>", "Highest>", "Frames>"],
    totals,
    ({ track, name, ms, maxMs, frames }) => [
      element("span", {}, name, " ", aside(track)),
      format(ms / frames, "ms"),
      format(maxMs, "ms"),
      format(frames),
    ],
    ({ track, name }) => track + name,
  );
  const note =
    "Over the frames that have the scope, and if possible only those that vhud did not disturb.";
  return totals.length ? [list, remark(note)] : [remark("These frames have no scopes.")];
}

// From the sums that lie wholly in the range.
/** @type {(range: FrameRange) => HTMLElement[]} */
function programTotals({ recording, from, to }) {
  /** @type {Map<string, { name: string, sums: number[] }>} */
  const programs = new Map();
  let frames = 0;
  for (const { last, count, body } of recording.programs) {
    if (last <= to && last - count + 1 >= from) {
      frames += count;
      for (const rows = body.copy(); rows.hasMore(); ) {
        const name = recording.nameOf(rows.number());
        const { sums } = getOrAdd(programs, name, () => ({ name, sums: [0, 0, 0] }));
        [rows.number(), rows.number(), rows.value()].forEach((value, i) => (sums[i] += value));
      }
    }
  }
  const list = table(
    ["Program", "Binds>", "Draws>", "Triangles>"],
    [...programs.values()].sort((first, second) => second.sums[1] - first.sums[1]),
    ({ name, sums }) => [name, ...sums.map((sum) => format(sum / frames))],
    ({ name }) => name,
  );
  const note = remark(`In a frame, on average over ${plural(frames, "frame")}.`);
  return programs.size
    ? [list, note]
    : [remark("No program's draws were recorded for just these frames.")];
}

// A stretch runs from the frame of one mark, up to and without the frame of another.
/** @type {(recording: Recording) => HTMLElement} */
function markTable(recording) {
  const { marks } = recording;
  /** @type {(from: number, to: number) => void} */
  const show = (from, to) =>
    address.go(showingRange(heldRange(recording, { from, to: Math.max(to, from) })));
  /** @type {(mark: typeof marks[0]) => Child[]} */
  function rowOf({ frame, text }) {
    const next = () => marks.find((each) => each.frame > frame)?.frame ?? Infinity;
    const start = () => (shownRange(recording).from < frame ? shownRange(recording).from : 0);
    const from = linkButton("From here", () => show(frame, next() - 1));
    return [
      text,
      frameLink(recording, frame),
      from,
      linkButton("Up to here", () => show(start(), frame - 1)),
    ];
  }
  const list = table(
    ["Mark", "Frame>", ">", ">"],
    marks,
    rowOf,
    ({ frame, ms }) => `${frame} ${ms}`,
  );
  return marks.length ? list : remark("There are no marks. The command mark TEXT sets one.");
}

/** @type {(range: FrameRange) => string} */
function describeTimes(range) {
  const { recording } = range;
  /** @type {(counter: string) => number} */
  const countAbove0 = (counter) =>
    countedValues(range, recording.valuesOf(counter)).filter((ms) => ms > 0).length;
  const disturbed = countAbove0("disturbed_ms");
  const sentences = [
    `Times are of ${plural(countedValues(range, recording.busy).length, "frame")}.`,
    "A first frame has none, and nor has one that vhud held up.",
    countAbove0("idle_ms") > 0 &&
      "The percentiles above leave out the time in which the app waited for events.",
    disturbed > 0 &&
      `vhud's own work is taken out of ${format(disturbed)}, which the timeline ticks.`,
  ];
  return sentences.filter(Boolean).join(" ");
}

addRecordingView({
  tabs: ["statistics"],
  everyMs: 1000,
  about: rangeChoice,
  draw(recording) {
    const range = shownRange(recording);
    updateById("part-list", ...meanParts(range), remark(describeTimes(range)));
    updateById("counter-list", ...counterTotals(range));
    updateById("scope-list", ...scopeTotals(range));
    updateById("program-list", ...programTotals(range));
    updateById("mark-list", markTable(recording));
  },
});

// The stutters, in groups of one cause and function, and the slowest of the other frames.
"use strict";

/** @type {(recording: Recording) => string} */
function describeStutterCount(recording) {
  const count = stuttersOf(recording).length;
  const timed = countedValues(frameRange(recording), recording.busy).length;
  if (!count) {
    return timed ? "No frame stuttered." : "No frame has a time.";
  }
  return `${format(count)} of ${plural(timed, "frame")}`;
}

/** @type {(recording: Recording, index: number) => HTMLElement[]} */
function differenceLine(recording, index) {
  const notes = circumstancesOf(recording, index).map((text) =>
    element("span", { className: "difference dim" }, text),
  );
  const parts = [...describeDifferences(recording, index), ...notes];
  return parts.length ? [element("div", {}, ...parts)] : [];
}

/** @type {(recording: Recording, index: number) => Child} */
function describeSlowFrame(recording, index) {
  const hitch = hitchAt(recording, index);
  if (!hitch?.isExplained) {
    return differenceLine(recording, index)[0] ?? aside("No other counter stands out.");
  }
  const stack = () => siteList(sitesOfHitch(recording, hitch));
  return hitch.stack.length ? expander([hitch.sentence], stack) : hitch.sentence;
}

/** @type {(recording: Recording, frames: number[]) => HTMLElement} */
function slowFrameTable(recording, frames) {
  /** @type {(frame: number) => Child[]} */
  function rowOf(frame) {
    const index = recording.indexOf(frame);
    const ms = recording.busy[index];
    const typicalMs = figuresOf(
      countedValues(neighbourhoodOf(recording, index), recording.busy),
    ).p50;
    return [
      frameLink(recording, frame),
      format(recording.frames.seconds[index], "seconds"),
      format(ms, "ms"),
      format(ms / typicalMs, "times"),
      index < 0 ? "" : describeSlowFrame(recording, index),
    ];
  }
  const list = table(
    ["Frame>", "Ends at>", "Busy time>", "Over typical>", "What happened"],
    frames,
    rowOf,
    (frame) => frame,
  );
  list.classList.add("slow-frames");
  return list;
}

/** @type {(recording: Recording, group: Hitch[]) => HTMLElement} */
function describeGroup(recording, group) {
  const { frame } = group[0];
  const index = recording.indexOf(frame);
  if (index < 0) {
    return remark("This frame has been dropped.");
  }
  const near = () => ({ ...showingRange(slidRange(recording, frame - 60, frame + 60)), frame });
  const toTimeline = () => address.go({ ...near(), tab: "timeline" });
  const toFlame = () =>
    address.go({ ...selecting(recording, frame), tab: "flame", flame: null, box: null });
  const controls = element(
    "div",
    { className: "controls" },
    element("button", { onclick: toTimeline }, "Show on the timeline"),
    ...(hasSamples(recording, index)
      ? [element("button", { onclick: toFlame }, "Flame graph")]
      : []),
    aside(`frame ${frame}, at ${format(recording.frames.seconds[index], "seconds")}`),
  );
  const rest = group[1]
    ? [
        slowFrameTable(
          recording,
          group.map((each) => each.frame),
        ),
      ]
    : differenceLine(recording, index);
  return element("div", {}, ...siteList(sitesOfHitch(recording, group[0])), controls, ...rest);
}

/** @type {(recording: Recording, group: Hitch[], mostMs: number) => HTMLElement} */
function groupRow(recording, group, mostMs) {
  const [slowest] = group;
  const ms = groupMsOf(group);
  const extent = group[1]
    ? `slowest of ${format(group.length)} · ${format(ms, "roughMs")} in all`
    : `frame ${slowest.frame}`;
  const summary = [
    causeBadge(slowest),
    element("span", {}, slowest.sentence),
    aside(extent),
    shareBar(ms / mostMs),
  ];
  const row = expander(summary, () => [describeGroup(recording, group)]);
  row.className = "group";
  return keyed(tint(row, colourOfHitch(slowest)), groupKeyOf(slowest));
}

/** @type {(recording: Recording) => void} */
function drawStutters(recording) {
  const groupsAtOnce = 20;
  const groups = stutterGroupsOf(recording);
  const mostMs = groupMsOf(groups[0] ?? []);
  const list = element("div", {});
  const more = fillInBatches(
    list,
    groups,
    (group) => groupRow(recording, group, mostMs),
    groupsAtOnce,
  );
  const problems = new Set(groups.flatMap(([slowest]) => problemsOfHitch(recording, slowest)));
  const count = describeStutterCount(recording);
  const lead = remark(
    groups.length ? `${count} stuttered. Open a line for its stack and its frames.` : count,
  );
  updateById("stutter-list", lead, list, more, ...[...problems].map(noticeOf));

  const others = slowestOf(recording, 0).map((index) => recording.frames.number[index]);
  const title = element(
    "h2",
    {},
    groups.length ? "The slowest of the other frames" : "The slowest frames",
  );
  byId("slowest").hidden = others.length === 0;
  updateById("slowest", title, slowFrameTable(recording, others));
}

addRecordingView({ tabs: ["stutters"], everyMs: 1000, draw: drawStutters });

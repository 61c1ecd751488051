// The selected frame: its cause, its counters and its calls.
"use strict";

/** @type {(recording: Recording, index: number) => Child[]} */
function describeCause(recording, index) {
  const hitch = hitchAt(recording, index);
  const isSlow = hitch || !isFollowing(recording);
  const differences = isSlow ? describeDifferences(recording, index) : [];
  const flame = linkButton("Flame graph", () =>
    address.go({
      ...selecting(recording, recording.frames.number[index]),
      tab: "flame",
      flame: null,
      box: null,
    }),
  );
  const title = element("h2", {}, hitch ? "Why it was slow" : "Where its time went");
  const parts = [
    ...(hitch ? [element("p", {}, causeBadge(hitch), hitch.sentence)] : []),
    ...(hitch ? siteList(sitesOfHitch(recording, hitch)) : []),
    ...partsOfFrame(recording, index),
    ...(differences.length ? [element("p", {}, ...differences)] : []),
  ];
  title.append(hasSamples(recording, index) ? flame : "");
  return [title, ...(parts.length ? parts : [remark("Nothing sets this frame apart.")])];
}

/** @type {(recording: Recording, index: number) => HTMLElement} */
function frameCounterTable(recording, index) {
  const around = neighbourhoodOf(recording, index);
  const counters = countersOf(recording).filter((column) => hasValues(recording, column));
  return table(["Counter", "This frame>", "Typical>"], counters, (column) => [
    counterName(column),
    format(column.values[index], column.unit),
    Object.assign(aside(format(columnFigures(around, column).p50, column.unit)), {
      title: typicalMeans,
    }),
  ]);
}

/** @type {(recording: Recording, index: number) => HTMLElement} */
function frameCallTable(recording, index) {
  const calls = callsOf(recording, index)?.sort((first, second) => second.ms - first.ms);
  if (!calls) {
    return remark("This frame's GL calls are not listed. The setting record_calls lists them.");
  }
  return table(["Function", "Calls>", "Time>"], calls, (row) => [
    row.name,
    format(row.calls),
    format(row.ms, "ms"),
  ]);
}

/** @type {(recording: Recording) => void} */
function drawSelectedFrame(recording) {
  const index = selectedIndex(recording);
  for (const id of ["gantt", "frame-panel", "frame-tables"]) {
    byId(id).hidden = index < 0;
  }
  if (index < 0) {
    return;
  }
  const { number, seconds, surface } = recording.frames;
  const idleMs = recording.valuesOf("idle_ms")[index];
  const facts = [
    ...(isFollowing(recording) && hasGpuScopes(recording, index)
      ? ["the latest with GPU scopes"]
      : []),
    `busy for ${format(recording.busy[index], "ms")}`,
    ...(idleMs > 0 ? [`idle for ${format(idleMs, "ms")}`] : []),
    `ends at ${format(seconds[index], "seconds")}`,
    `surface ${surface[index]}`,
    ...circumstancesOf(recording, index),
  ];
  updateById("frame-summary", `Frame ${number[index]} `, aside(facts.join(" · ")));
  drawGantt(recording, index);
  updateById("frame-cause", ...describeCause(recording, index));
  updateById("frame-counters", frameCounterTable(recording, index));
  updateById("frame-calls", frameCallTable(recording, index));
}

addRecordingView({
  tabs: ["timeline"],
  everyMs: 1000,
  about: (recording) => [selectedFrame(recording), isFollowing(recording)],
  draw: drawSelectedFrame,
});

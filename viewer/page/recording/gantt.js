// The selected frame's scopes, as a Gantt chart and as a table.
"use strict";

/** @type {(count: number) => string[]} */
const leftOutNote = (count) => (count ? [`${plural(count, "scope")} left out`] : []);

// The idle time before it is left out. vhud's time is known only as sums, which stand at the end.
/** @type {(recording: Recording, index: number) => GanttTrack} */
function frameTrack(recording, index) {
  const busyMs = recording.busy[index];
  const hudMs = Math.min(recording.valuesOf("hud_ms")[index] || 0, busyMs);
  const ownMs = hudMs + (recording.valuesOf("disturbed_ms")[index] || 0);
  const spans = [
    { name: "the app's", depth: 0, start: hudMs - busyMs - ownMs, ms: busyMs - hudMs },
    { name: "vhud's own", depth: 0, start: -ownMs, ms: ownMs, colour: "own" },
  ];
  return {
    title: "Frame",
    notes: [],
    colour: "blue",
    spans: spans.filter((span) => span.ms > 0),
    scopes: [],
  };
}

// A thread's clock runs on through vhud's work. In a frame that has no time, that is most of it.
/** @type {(recording: Recording, index: number, thread: ThreadDetail) => GanttTrack} */
function threadTrack(recording, index, thread) {
  const hasTime = !Number.isNaN(recording.busy[index] + thread.cpuMs);
  const isBound = isDisturbed(recording, index);
  const isCpuBound = hasTime && (isBound || recording.valuesOf("hud_ms")[index] > 0);
  const cpu = `CPU time: ${isCpuBound ? "≤ " : ""}${format(hasTime ? thread.cpuMs : NaN, "ms")}`;
  const works = thread.contexts.map(
    ({ context, calls, draws }) =>
      `context ${context}: ${plural(calls, "call")}, ${plural(draws, "draw")}`,
  );
  const notes = [`thread ${thread.id}`, cpu, ...works, ...leftOutNote(thread.leftOut)];
  const { scopes } = thread;
  return {
    title: thread.name || `thread ${thread.id}`,
    notes,
    colour: "green",
    isBound,
    spans: scopes,
    scopes,
  };
}

/** @type {(gpu: GpuDetail) => GanttTrack} */
function gpuTrack({ isByFinish, leftOut, start, ms, scopes }) {
  const inner = scopes.map((scope) => ({ ...scope, depth: scope.depth + 1 }));
  return {
    title: "GPU (estimated)",
    subtitle: isByFinish ? "timed by glFinish" : "timed by queries",
    notes: leftOutNote(leftOut),
    colour: "violet",
    spans: [{ name: "all work", depth: 0, start, ms }, ...inner],
    scopes,
  };
}

/** @type {(recording: Recording, index: number) => GanttTrack[]} */
function sampleTracks(recording, index) {
  const mostSpans = 500;
  /** @type {GanttSpan[]} */
  const spans = [];
  for (const { activity, call, stack, start, ms } of samplesOf(recording, index)) {
    const { label, colour } = activities[activity];
    const site = sitesOfStack(recording, stack).find((each) => !each.isRuntime);
    const name = `${call || label}${site ? `, in ${site.name}` : ""}`;
    const last = spans.at(-1);
    if (last?.name === name && Math.abs(last.start + last.ms - start) < 0.01) {
      last.ms += ms;
    } else if (activity) {
      spans.push({ name, depth: 0, start, ms, colour });
    }
  }
  const longest = spans.sort((first, second) => second.ms - first.ms).slice(0, mostSpans);
  return spans.length
    ? [{ title: "Samples", notes: [], colour: "slate", spans: longest, scopes: [] }]
    : [];
}

/** @type {(recording: Recording, index: number) => GanttTrack[]} */
function ganttTracksOf(recording, index) {
  const gpu = gpuWorkOf(recording, index);
  return [
    frameTrack(recording, index),
    ...(gpu ? [gpuTrack(gpu)] : []),
    ...sampleTracks(recording, index),
    ...threadsOf(recording, index).map((thread) => threadTrack(recording, index, thread)),
  ];
}

/** @type {(track: GanttTrack, ms: number) => string} */
const scopeTime = (track, ms) => `${track.isBound ? "≤ " : ""}${format(ms, "ms")}`;

/** @type {(track: GanttTrack, from: number, to: number) => HTMLElement} */
function ganttRow(track, from, to) {
  const rowHeight = 20;
  const mostRows = 32;
  const lane = element("div", { className: "lane" });
  let rows = 1;
  for (const span of track.spans) {
    const time = scopeTime(track, span.ms);
    const bar = element("div", { className: "span", title: `${span.name}: ${time}` });
    if (span.ms > 0.03 * (to - from)) {
      bar.append(span.name, " ", aside(time));
    }
    const row = Math.min(span.depth, mostRows);
    bar.style.left = `${(100 * (span.start - from)) / (to - from)}%`;
    bar.style.width = `${(100 * span.ms) / (to - from)}%`;
    bar.style.top = `${row * rowHeight}px`;
    rows = Math.max(rows, row + 1);
    lane.append(tint(bar, span.colour ?? track.colour));
  }
  lane.style.height = `${rows * rowHeight}px`;
  const notes = element("small", {}, track.notes.join(" · "));
  const head = element("div", {}, track.title, element("small", {}, track.subtitle ?? ""));
  const isBare = track.spans.length === 0;
  return element(
    "div",
    { className: "gantt-row" },
    head,
    element("div", {}, isBare ? "" : lane, notes),
  );
}

/** @type {(wholeMs: number) => HTMLElement} */
function ganttRuler(wholeMs) {
  const step = roundStep((wholeMs * 90) / Math.max(byId("gantt-tracks").clientWidth - 150, 250));
  const lane = element("div", { className: "lane ruler" });
  for (let i = 0; (i + 0.5) * step < wholeMs; i++) {
    const tick = element("span", {}, format(i * step, "roughMs"));
    tick.style.left = `${(100 * i * step) / wholeMs}%`;
    lane.append(tick);
  }
  return element("div", { className: "gantt-row" }, element("div", {}), lane);
}

/** @type {(recording: Recording, index: number) => HTMLElement[]} */
function ganttNotes(recording, index) {
  if (isLeftBare(recording, index)) {
    return [remark("This page does not hold this frame's scopes, threads and calls.")];
  }
  if (hasGpuScopes(recording, index)) {
    return [];
  }
  const nearest = isFollowing(recording) ? [] : offerNearest(recording, index, hasGpuScopes);
  const hint = nearest.length ? nearest : [" The setting record_exact gives them on any driver."];
  return [element("p", { className: "dim" }, "This frame has no GPU scopes.", ...hint)];
}

// Whether the report had no room for its threads, scopes and calls.
/** @type {(recording: Recording, index: number) => boolean} */
function isLeftBare(recording, index) {
  const { thread, gpu, calls } = entryTypes;
  const isStrided = index % (Number(recording.system.detail_stride) || 1) === 0;
  return !isStrided && ![thread, gpu, calls].some((type) => findDetail(recording, index, type));
}

/** @type {(tracks: GanttTrack[], from: number) => HTMLElement[]} */
function scopeTables(tracks, from) {
  const tables = tracks
    .filter((track) => track.scopes.length)
    .map((track) => {
      const scopes = [...track.scopes].sort((a, b) => a.start - b.start || a.depth - b.depth);
      const heads = [new Text(track.title), "Start>", "Time>"];
      return table(heads, scopes, ({ name, depth, start, ms }) => {
        const label = element("div", {}, name);
        label.style.paddingLeft = `${12 * Math.min(depth, 8)}px`;
        return [label, format(start - from, "ms"), scopeTime(track, ms)];
      });
    });
  return tables.length
    ? tables
    : [remark("This frame has none. Debug groups and the scopes of vhud.h appear here.")];
}

/** @type {(recording: Recording, index: number) => void} */
function drawGantt(recording, index) {
  const tracks = ganttTracksOf(recording, index);
  const spans = tracks.flatMap((track) => track.spans);
  const from = spans.reduce((least, span) => Math.min(least, span.start), -0.001);
  const to = spans.reduce((most, span) => Math.max(most, span.start + span.ms), 0);
  const rows = tracks
    .filter((track) => track.spans.length + track.notes.length)
    .map((track) => ganttRow(track, from, to));
  const isBound = rows.some((row) => row.textContent?.includes("≤"));
  updateById(
    "gantt-tracks",
    ...(spans.length ? [ganttRuler(to - from)] : []),
    ...rows,
    ...ganttNotes(recording, index),
    ...(isBound ? [remark("A time with ≤ may include some of vhud's own work.")] : []),
  );
  updateById("frame-scopes", ...scopeTables(tracks, from));
}

// The selected frame: its timeline, its counters and its calls.
"use strict";

/** @type {(count: number) => string[]} */
function leftOutNote(count) {
  return count ? [`${plural(count, "scope")} left out`] : [];
}

/** @type {(scope: Scope, start: number, depth?: number) => Span} */
function spanOf(scope, start, depth = scope.depth) {
  return { name: nameOf(scope.name), depth, start, ms: scope.ns / 1e6 };
}

// In a frame that has no time, a thread's CPU time is mostly vhud's.
/** @type {(thread: ThreadDetail, hasTime: boolean) => Track} */
function threadTrack(thread, hasTime) {
  const cpuMs = hasTime ? thread.cpuMs : NaN;
  const works = thread.contexts.map(
    ({ context, calls, draws }) =>
      `context ${context}: ${plural(calls, "call")}, ${plural(draws, "draw")}`,
  );
  return {
    title: `${nameOf(thread.name)} (thread ${thread.id})`,
    notes: [`CPU time: ${format(cpuMs, "ms")}`, ...works, ...leftOutNote(thread.leftOut)],
    colour: "green",
    spans: thread.scopes.map((scope) => spanOf(scope, -scope.offset / 1e6)),
  };
}

// The GPU's clock is not the CPU's, so its work stands as early as it can have begun.
/** @type {(gpu: GpuDetail, frame: number) => Track} */
function gpuTrack(gpu, frame) {
  const start = gpu.began / 1e6 - allFrames.seconds[frame] * 1000;
  const scopes = gpu.scopes.map((scope) => spanOf(scope, start + scope.offset / 1e6, scope.depth + 1));
  return {
    title: "GPU (estimated)",
    notes: [gpu.byFinish ? "timed by glFinish" : "timed by queries", ...leftOutNote(gpu.leftOut)],
    colour: "violet",
    spans: [{ name: "all work", depth: 0, start, ms: gpu.ns / 1e6 }, ...scopes],
  };
}

/** @type {(track: Track, from: number, to: number) => HTMLElement} */
function drawTrack(track, from, to) {
  const rowHeight = 22;
  const mostRows = 64;
  const lane = element("div", { className: "lane" });
  let rows = 1;
  for (const span of track.spans) {
    const text = `${span.name}  ${format(span.ms, "ms")}`;
    const bar = element("div", { className: "span", title: text }, text);
    const row = Math.min(span.depth, mostRows);
    bar.style.background = `var(--${span.colour ?? track.colour})`;
    bar.style.left = `${(100 * (span.start - from)) / (to - from)}%`;
    bar.style.width = `${(100 * span.ms) / (to - from)}%`;
    bar.style.top = `${row * rowHeight}px`;
    rows = Math.max(rows, row + 1);
    lane.append(bar);
  }
  lane.style.height = `${rows * rowHeight}px`;
  const notes = track.notes.map((note) => element("small", {}, note));
  return element("div", { className: "track" }, element("div", {}, track.title, ...notes), lane);
}

/** @type {(frame: number, details: Details) => HTMLElement[]} */
function timeline(frame, details) {
  if (!details.isKept) {
    return [remark("This page does not hold this frame's scopes, threads and calls.")];
  }
  const ms = valuesOf(columnNamed("frame_ms"))[frame];
  const ownMs = takenOutMs(frame);
  const whole = { name: `frame ${allFrames.number[frame]}`, depth: 0, start: -ms - ownMs, ms };
  const own = { name: "vhud's own work", depth: 0, start: -ownMs, ms: ownMs, colour: "amber" };
  const frameSpans = [whole, own].filter((span) => span.ms > 0);
  const tracks = [
    { title: "Frame", notes: [], colour: "blue", spans: frameSpans },
    ...details.threads.map((thread) => threadTrack(thread, !Number.isNaN(ms))),
    ...(details.gpu ? [gpuTrack(details.gpu, frame)] : []),
  ];
  const spans = tracks.flatMap((track) => track.spans);
  const from = spans.reduce((least, span) => Math.min(least, span.start), -0.001);
  const to = spans.reduce((most, span) => Math.max(most, span.start + span.ms), 0);
  const noGpu = "This frame has no GPU scopes. The setting record_exact gives them on any driver.";
  return [...tracks.map((track) => drawTrack(track, from, to)), ...(details.gpu ? [] : [remark(noGpu)])];
}

/** @type {(frame: number) => HTMLElement[]} */
function partsTrack(frame) {
  const title = element("div", {}, "Parts", element("small", {}, "totals, in no order"));
  return hasParts(frame) ? [element("div", { className: "track" }, title, partsBar([frame]))] : [];
}

/** @type {(frame: number) => string[]} */
function describeDisturbance(frame) {
  if (!hasValue("frame_ms", frame)) {
    return ["no time: it is a first frame, or vhud held it up"];
  }
  const ms = takenOutMs(frame);
  return ms ? [`disturbed: ${format(ms, "ms")} of vhud's own work is taken out`] : [];
}

/** @type {(frame: number) => HTMLElement} */
function counterTable(frame) {
  return table(["Counter", "This frame>", "Typical>"], columns, (column) => [
    counterName(column),
    format(valuesOf(column)[frame], column.unit),
    format(column.p50, column.unit),
  ]);
}

/** @type {(calls: CallDetail[] | null) => HTMLElement} */
function callTable(calls) {
  if (!calls) {
    return remark("This frame's GL calls were not listed. Record with --set record_calls=on.");
  }
  calls.sort((first, second) => second.ns - first.ns);
  return table(["Function", "Calls>", "Time>"], calls, (row) => [
    nameOf(row.name),
    format(row.calls),
    format(row.ns / 1e6, "ms"),
  ]);
}

/** @type {(frame: number) => void} */
function showFrame(frame) {
  const details = detailsOf(frame);
  const conditions = nameOf(allFrames.conditions[frame]);
  const facts = [
    `ends at ${format(allFrames.seconds[frame], "seconds")}`,
    `surface ${allFrames.surface[frame]}`,
    ...(conditions ? [`under: ${conditions}`] : []),
    ...describeDisturbance(frame),
  ];
  controlById("frame-number", HTMLInputElement).value = String(allFrames.number[frame]);
  byId("frame-summary").textContent = facts.join(" · ");
  byId("frame-cause").replaceChildren(...describeCause(frame));
  byId("timeline").replaceChildren(...partsTrack(frame), ...timeline(frame, details));
  byId("frame-counters").replaceChildren(element("h3", {}, "Counters"), counterTable(frame));
  byId("frame-calls").replaceChildren(element("h3", {}, "Calls"), callTable(details.calls));
  byId("frame-calls").hidden = !details.isKept;
}

/** @type {(frame: number) => void} */
function zoomToFrame(frame) {
  announce("zoom", [allFrames.number[frame] - 60, allFrames.number[frame] + 60]);
  announce("select", frame);
}

function startFrame() {
  let selected = 0;
  /** @type {(frame: number) => void} */
  const select = (frame) => announce("select", Math.min(Math.max(frame, 0), frameCount - 1));
  listen("select", (frame) => {
    selected = frame;
    showFrame(frame);
  });
  byId("previous-frame").onclick = () => select(selected - 1);
  byId("next-frame").onclick = () => select(selected + 1);
  const field = controlById("frame-number", HTMLInputElement);
  field.onchange = () => select(seek(Number(field.value)));
  byId("zoom-to-frame").onclick = () => zoomToFrame(selected);
}

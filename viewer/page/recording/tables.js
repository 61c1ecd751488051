// What the whole recording, or a stretch of it, comes to.
"use strict";

function showPercentiles() {
  /** @type {Statistic[]} */
  const statistics = ["mean", "min", "p50", "p95", "p99", "max"];
  const heads = ["Counter", ...statistics.map((name) => `${name}>`), "Frames>"];
  const list = table(heads, columns, (column) => [
    counterName(column),
    ...statistics.map((name) => format(column[name], column.unit)),
    format(column.known),
  ]);
  const unknown = data.columns.filter((column) => !column.known).map((column) => column.name);
  const note = unknown.length ? [remark(`n/a in every frame: ${unknown.join(", ")}`)] : [];
  byId("counter-list").replaceChildren(list, ...note);
}

/** @type {(column: Column, first: number, end: number) => Child[]} */
function totalsRow(column, first, end) {
  const known = valuesOf(column).subarray(first, end).filter(Number.isFinite);
  const sum = known.length ? known.reduce((total, value) => total + value) : NaN;
  const most = known.length ? known.reduce((high, value) => Math.max(high, value)) : NaN;
  return [
    counterName(column),
    column.is_level ? "" : format(sum, column.unit),
    format(sum / known.length, column.unit),
    format(most, column.unit),
    format(known.length),
  ];
}

// From the frame of one mark, up to and without the frame of the other.
function startMarks() {
  const places = [
    { text: "the start", frame: allFrames.number[0] },
    ...data.marks.map(({ text, frame }) => ({ text: `${text} (frame ${frame})`, frame })),
    { text: "the end", frame: lastFrameNumber + 1 },
  ];
  const menus = ["from-mark", "to-mark"].map((id) => controlById(id, HTMLSelectElement));
  const range = () => menus.map((menu) => places[menu.selectedIndex].frame).sort((a, b) => a - b);

  function showTotals() {
    const [first, end] = range().map((number) => Math.max(seek(number), data.first_counted));
    const heads = ["Counter", "Total>", "Mean>", "Highest>", "Frames>"];
    const list = table(heads, columns, (column) => totalsRow(column, first, end));
    const stretch = `: ${allFrames.number[first]} to ${allFrames.number[end - 1]}.`;
    const count = element("p", {}, plural(end - first, "frame"), end > first ? stretch : ".");
    byId("mark-totals").replaceChildren(count, list);
  }

  // Thousands of options take seconds, so all but the first wait until they are wanted.
  /** @type {(menu: HTMLSelectElement, count: number) => void} */
  function fill(menu, count) {
    for (const place of places.slice(menu.length, count)) {
      menu.append(element("option", {}, place.text));
    }
  }

  for (const menu of menus) {
    fill(menu, 100);
    menu.onfocus = () => fill(menu, places.length);
    menu.onchange = showTotals;
  }
  menus[0].selectedIndex = data.marks.length ? 1 : 0;
  menus[1].selectedIndex = menus[0].selectedIndex + 1;
  byId("zoom-to-marks").onclick = () => announce("zoom", range());
  showTotals();
}

/** @type {() => HTMLElement[]} */
function programList() {
  const programs = [...data.programs].sort((first, second) => second.draws - first.draws);
  /** @type {(total: number) => string} */
  const perFrame = (total) => format(total / data.program_frames);
  const list = table(["Program", "Binds>", "Draws>", "Triangles>"], programs, (program) => [
    program.name,
    perFrame(program.binds),
    perFrame(program.draws),
    perFrame(program.triangles),
  ]);
  const note = remark(`In a frame, on average over ${plural(data.program_frames, "frame")}.`);
  return programs.length ? [list, note] : [remark("No program's draws were recorded.")];
}

/** @type {(messages: Message[], whenEmpty: string) => HTMLElement} */
function messageList(messages, whenEmpty) {
  const list = table(["Kind", "Message", "Times>", "First>", "Last>"], messages, (message) => [
    message.kind,
    element("div", {}, message.text, ...stackExpander(message.stack)),
    format(message.count),
    frameLink(message.first_frame),
    frameLink(message.last_frame),
  ]);
  return messages.length ? list : remark(whenEmpty);
}

/** @type {(profile: Profile, bucket: Bucket) => HTMLElement} */
function bucketDraws(profile, bucket) {
  return expander([plural(bucket.draws.length, "draw")], () => {
    const draws = bucket.draws.map((index) => profile.draws[index - 1]);
    draws.sort((first, second) => second.ms - first.ms);
    const heads = ["Draw>", "Time>", "Triangles>", "Bound", "Call", "Group"];
    const list = table([...heads, ...(profile.functions ? ["Function"] : [])], draws, (draw) => [
      String(draw.index),
      format(draw.ms, "ms"),
      format(draw.triangles),
      draw.bound,
      draw.call,
      draw.group ?? "",
      ...(profile.functions ? [draw.function ?? ""] : []),
    ]);
    return [list];
  });
}

/** @type {GpuUnit[]} */
const gpuUnits = ["vertex", "fragment", "texture", "raster"];

/**
 * @template {Cost} Item
 * @param {string} head
 * @param {Item[]} items
 * @param {(item: Item) => Child} describe
 * @returns {HTMLElement[]}
 */
function costTable(head, items, describe) {
  const heads = [head, "Time>", "Share", ...gpuUnits.map((unit) => `${unit}>`)];
  const totalMs = items.reduce((sum, item) => sum + item.ms, 0);
  const list = table(heads, items, (item) => [
    describe(item),
    format(item.ms, "ms"),
    shareBar(item.ms / totalMs),
    ...gpuUnits.map((unit) => format(item.units[unit], "ms")),
  ]);
  list.classList.add("costs");
  return items.length ? [list] : [];
}

/** @type {(head: string, totals?: Total[]) => HTMLElement[]} */
function totalTable(head, totals = []) {
  return costTable(head, totals.some(({ name }) => name) ? totals : [], ({ name, draws }) =>
    element("div", {}, name || "(none)", ...(draws ? [" ", aside(plural(draws, "draw"))] : [])),
  );
}

/** @type {(json: string) => HTMLElement[]} */
function describeProfile(json) {
  /** @type {Profile} */
  const profile = JSON.parse(json);
  /** @type {(bucket: Bucket) => Child} */
  function describeBucket(bucket) {
    const traits = [bucket.program, bucket.textures, bucket.raster, bucket.target];
    return element("div", {}, traits.filter(Boolean).join(" · "), bucketDraws(profile, bucket));
  }
  const facts =
    `The whole replay takes ${format(profile.frame_ms, "ms")}, and its ` +
    `${plural(profile.draws.length, "draw")} add up to ${format(profile.draws_ms, "ms")}. ` +
    `Timer: ${profile.timer}. The units' shares are estimated.`;
  return [
    element("h3", {}, "Frame ", frameLink(profile.frame)),
    remark(facts),
    ...totalTable("Function", profile.functions),
    ...totalTable("Group", profile.groups),
    ...costTable("Bucket", profile.buckets, describeBucket),
  ];
}

/** @type {() => HTMLElement[]} */
function profileList() {
  const parts = data.profiles.flatMap((json) => {
    try {
      return describeProfile(json);
    } catch (error) {
      return [element("p", { className: "error" }, `A profile is unreadable: ${messageOf(error)}`)];
    }
  });
  return parts.length ? parts : [remark("No frame was profiled. Press P while recording.")];
}

function showLists() {
  const advice = data.messages.filter((message) => message.kind === "advice");
  const others = data.messages.filter((message) => message.kind !== "advice");
  byId("program-list").replaceChildren(...programList());
  byId("advice-list").replaceChildren(messageList(advice, "vhud had no advice."));
  byId("profile-list").replaceChildren(...profileList());
  byId("message-list").replaceChildren(messageList(others, "There were no messages."));
  byId("system-list").replaceChildren(table(["", ""], Object.entries(data.system), (pair) => pair));
}

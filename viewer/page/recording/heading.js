// The top of the page, and the start of the rest.
"use strict";

function showHeading() {
  const { app, gpu, size, unix_time: unixTime } = data.system;
  const when = unixTime && new Date(Number(unixTime) * 1000).toLocaleString();
  document.title = `${data.file} · vhud`;
  byId("app").textContent = app ?? "";
  byId("subtitle").textContent = [data.file, gpu, size, when].filter(Boolean).join(" · ");
}

function showNotices() {
  const surfaces = new Set(allFrames.surface).size;
  const conditions = data.conditions.replaceAll(" ", ", ");
  const notices = [
    data.stale && `This recording ${data.stale}.`,
    data.damage && `This recording ${data.damage}.`,
    conditions && `Frames ran under conditions that alter their times: ${conditions}.`,
    data.system.trigger && `Saved because ${data.system.trigger}.`,
    surfaces > 1 && `The frames of ${surfaces} surfaces are mixed here. --surface N takes one.`,
    data.detail_stride > 1 &&
      `To stay small, this page has scopes, threads and calls only for one frame in ` +
        `${data.detail_stride} and for the slowest. --from and --to give all of a stretch.`,
  ];
  for (const text of notices) {
    if (text) {
      byId("notices").append(element("p", { className: "notice" }, text));
    }
  }
}

/** @type {() => string} */
function describeTimes() {
  const disturbed = valuesOf(columnNamed("disturbed_ms")).filter((ms) => ms > 0).length;
  const sentences = [
    `Times are of ${plural(busyTimes.known, "frame")}.`,
    busyTimes.name === "busy_ms"
      ? "A first frame and a frozen one have none."
      : "A first frame has none, and nor has one that vhud sampled or froze.",
    isEverIdle && "They leave out the time in which the app waited for events.",
    disturbed > 0 &&
      `vhud's own work is taken out of ${format(disturbed)}, which the first chart ticks in amber.`,
  ];
  return sentences.filter(Boolean).join(" ");
}

function showTiles() {
  const stutter =
    "A frame that is busy for over twice as long as most of its neighbours, and is 2 ms late";
  /** @type {(fps: number) => string} */
  const rate = (fps) => format(Math.round(10 * fps) / 10);
  const idleShare = columnNamed("idle_ms").sum / columnNamed("frame_ms").sum;
  const tiles = [
    ["frames", format(frameCount)],
    ["mean fps", Number.isNaN(data.fps.mean) && isEverIdle ? "idle" : rate(data.fps.mean)],
    ["1% low, fps", rate(data.fps.low), "The rate of the slowest hundredth of the frames"],
    [isEverIdle ? "median busy time" : "median frame", format(busyTimes.p50, "ms")],
    ["95th percentile", format(busyTimes.p95, "ms")],
    ["99th percentile", format(busyTimes.p99, "ms")],
    ["slowest", format(busyTimes.max, "ms")],
    ["stutters", format(columnNamed("stutters").sum), stutter],
    ...(isEverIdle ? [["idle", format(100 * idleShare, "percent"), "Waiting for events"]] : []),
  ];
  for (const [label, figure, title = ""] of tiles) {
    const parts = [element("b", {}, figure), element("span", { className: "dim" }, label)];
    byId("tiles").append(element("div", { className: "tile", title }, ...parts));
  }
  byId("tiles").after(remark(describeTimes()));
}

function showFrames() {
  const slowest = findSlowest(10);
  showTiles();
  showStutters(slowest);
  showParts();
  showPercentiles();
  startCharts();
  startFlame();
  startQuery();
  startFrame();
  startMarks();
  announce("select", slowest[0] ?? 0);
}

if (frameCount > 0) {
  showFrames();
} else {
  const ofFrames = ["stutters", "parts", "charts", "flame", "query", "frame", "counters", "marks"];
  for (const id of ofFrames) {
    byId(id).hidden = true;
  }
}
showHeading();
showNotices();
showLists();

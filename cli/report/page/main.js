// The top of the page, and the start of the rest.
"use strict";

function showHeading() {
  const { app, gpu, size, unix_time: unixTime } = data.system;
  const when = unixTime && new Date(unixTime * 1000).toLocaleString();
  document.title = `${data.file} · vhud`;
  byId("app").textContent = app ?? "";
  byId("subtitle").textContent = [data.file, gpu, size, when].filter(Boolean).join(" · ");
  for (const section of document.querySelectorAll("section:not([hidden])")) {
    const title = section.querySelector("h2").textContent;
    byId("contents").append(element("a", { href: `#${section.id}` }, title));
  }
}

function showNotices() {
  const surfaces = new Set(frames.surface).size;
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
  const parts = notices.filter(Boolean).map((text) => element("p", { className: "notice" }, text));
  byId("notices").replaceChildren(...parts);
}

function showTiles() {
  const times = columnNamed("frame_ms");
  const stutter = "A frame that takes over twice as long as most of its neighbours, and 2 ms more";
  const tiles = [
    ["frames", format(frameCount)],
    ["mean fps", format(Math.round(10000 / times.mean) / 10)],
    ["median frame", format(times.p50, "ms")],
    ["95th percentile", format(times.p95, "ms")],
    ["99th percentile", format(times.p99, "ms")],
    ["slowest", format(times.max, "ms")],
    ["stutters", format(columnNamed("stutters").sum), stutter],
  ];
  for (const [label, figure, title = ""] of tiles) {
    const parts = [element("b", {}, figure), element("span", { className: "dim" }, label)];
    byId("tiles").append(element("div", { className: "tile", title }, ...parts));
  }
  const untimed = "vhud does not time the first frame, nor those that it samples or freezes";
  byId("tiles").after(remark(`Times are of ${plural(times.known, "frame")}: ${untimed}.`));
}

function showFrames() {
  const slowest = findSlowest(10);
  showTiles();
  showSlowest(slowest);
  showPercentiles();
  startCharts();
  startQuery();
  startFrame();
  startMarks();
  announce("select", slowest[0] ?? 0);
}

if (frameCount > 0) {
  showFrames();
} else {
  for (const id of ["charts", "query", "slowest", "frame", "counters", "marks"]) {
    byId(id).hidden = true;
  }
}
showHeading();
showNotices();
showLists();

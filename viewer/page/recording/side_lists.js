// The lists beside the tracks: the stutters, and the hits of the query.
"use strict";

/** @type {(group: Hitch[]) => Hitch} */
const latestOf = (group) =>
  group.reduce((latest, hitch) => (hitch.frame > latest.frame ? hitch : latest));

// A live list leads with what has just happened, and a report with what cost the most.
/** @type {(recording: Recording) => void} */
function drawHitchList(recording) {
  const rowsAtOnce = 20;
  const selected = selectedFrame(recording);
  const rows = stutterGroupsOf(recording).map((group) => ({
    group,
    hitch: recording.isLive ? latestOf(group) : group[0],
  }));
  if (recording.isLive) {
    rows.sort((first, second) => second.hitch.frame - first.hitch.frame);
  }

  /** @type {(row: { group: Hitch[], hitch: Hitch }) => HTMLElement} */
  function rowOf({ group, hitch }) {
    const onclick = () => address.go(selecting(recording, hitch.frame));
    const others = group[1]
      ? ` · ${recording.isLive ? "latest" : "slowest"} of ${format(group.length)}`
      : "";
    const words = element("span", {}, hitch.sentence, " ", aside(`frame ${hitch.frame}${others}`));
    const row = element("button", { className: "hitch", onclick }, causeBadge(hitch), words);
    const isSelected = !isFollowing(recording) && group.some(({ frame }) => frame === selected);
    row.setAttribute("aria-current", String(isSelected));
    return keyed(row, groupKeyOf(hitch));
  }

  const list = element("div", {});
  const more = fillInBatches(list, rows, rowOf, rowsAtOnce);
  updateById("hitch-count", rows.length ? describeStutterCount(recording) : "");
  updateById(
    "hitch-list",
    list,
    more,
    ...(rows.length ? [] : [remark(describeStutterCount(recording))]),
  );
}

// It starts a little before the selected frame, so that each step of thousands stays in view.
/** @type {(recording: Recording) => void} */
function drawHitList(recording) {
  const result = queryResult(recording);
  byId("hits").hidden = !result || result instanceof QueryError;
  if (!result || result instanceof QueryError) {
    return;
  }
  const pageSize = 100;
  const { number } = recording.frames;
  const { found } = result;
  const selected = selectedIndex(recording);
  const place = isFollowing(recording) ? -1 : found.indexOf(selected);
  const skipped = isFollowing(recording)
    ? Math.max(found.length - pageSize, 0)
    : Math.max(place - (place % pageSize), 0);
  const columns = result.columns.filter((column) => column.values !== recording.busy).slice(0, 2);
  const heads = ["Frame", "Busy>", ...columns.map((column) => `${column.name}>`)];
  // Read now, since a live recording's indexes may have changed when more rows are asked for.
  const frames = found.slice(skipped).map((index) => number[index]);

  /** @type {(frame: number) => Child[]} */
  function rowOf(frame) {
    const index = recording.indexOf(frame);
    const link = linkButton(String(frame), () => address.go(selecting(recording, frame)));
    link.setAttribute("aria-current", String(place >= 0 && index === selected));
    return [
      link,
      format(recording.busy[index], "ms"),
      ...columns.map(({ values, unit }) => format(values[index], unit)),
    ];
  }

  const start = skipped ? ` The list starts at hit ${format(skipped + 1)}.` : "";
  const count = remark(
    `${format(found.length)} of ${plural(recording.count, "frame")} match.${start}`,
  );
  updateById(
    "hit-list",
    count,
    ...(found.length ? [table(heads, frames, rowOf, (frame) => frame)] : []),
  );
}

// Once for each frame. Only that list scrolls, and not the page.
/** @type {(list: HTMLElement, frame: number) => void} */
function revealCurrentRow(list, frame) {
  const row = list.querySelector('[aria-current="true"]')?.getBoundingClientRect();
  const { top, bottom } = list.getBoundingClientRect();
  const headHeight = 36;
  const isNew = list.dataset.frame !== String(frame);
  list.dataset.frame = String(frame);
  if (row && isNew && (row.top < top + headHeight || row.bottom > bottom)) {
    list.scrollTop += row.top - (top + bottom) / 2;
  }
}

addRecordingView({
  tabs: ["timeline"],
  everyMs: 500,
  about: (recording) => [isFollowing(recording) || selectedFrame(recording), address.get("query")],
  draw(recording) {
    drawHitchList(recording);
    drawHitList(recording);
    ["hits", "hitches"].forEach((id) => revealCurrentRow(byId(id), selectedFrame(recording)));
  },
});

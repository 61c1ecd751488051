// The controls of the shown frames, of the selected frame and of the query.
"use strict";

// Null without a query.
/** @type {(recording: Recording) => QueryHits | QueryError | null} */
function queryResult(recording) {
  const text = address.get("query") ?? "";
  const kept = recording.derive("query", () => ({
    text: "",
    result: /** @type {QueryHits | QueryError | null} */ (null),
  }));
  if (kept.text !== text) {
    Object.assign(kept, { text, result: text.trim() ? runQuery(recording, text) : null });
  }
  return kept.result;
}

/** @type {(recording: Recording) => number[]} */
function queryHits(recording) {
  const result = queryResult(recording);
  return result && "found" in result ? result.found : [];
}

/** @type {(error: QueryError) => Child[]} */
function pointAtMistake({ start, end, message }) {
  const text = address.get("query") ?? "";
  const mistake = element("mark", {}, text.slice(start, end) || " ");
  const quoted = element("code", {}, text.slice(0, start), mistake, text.slice(end));
  return [quoted, element("span", { className: "error" }, message)];
}

/** @type {(recording: Recording) => void} */
function drawQueryTool(recording) {
  const result = queryResult(recording);
  const hits = queryHits(recording);
  const place = hits.indexOf(selectedIndex(recording)) + 1;
  const count = place ? `${format(place)} of ${format(hits.length)}` : plural(hits.length, "hit");
  const isWrong = result instanceof QueryError;
  showInField(inputById("query-text"), address.get("query") ?? "");
  byId("query-text").setAttribute("aria-invalid", String(isWrong));
  updateById("query-count", result && !isWrong ? count : "");
  updateById("query-error", ...(isWrong ? pointAtMistake(result) : []));
  for (const id of ["previous-hit", "next-hit"]) {
    controlById(id, HTMLButtonElement).disabled = hits.length === 0;
  }
}

/** @type {(recording: Recording) => void} */
function drawToolbar(recording) {
  const tab = currentTab();
  const { from, to } = shownRange(recording);
  const isMoving = isFollowing(recording);
  showInField(inputById("range-from"), from, !isMoving);
  showInField(inputById("range-to"), to, !isMoving);
  showInField(inputById("frame-number"), selectedFrame(recording), !isMoving);
  const follow = byId("follow-live");
  follow.hidden = !recording.isLive;
  follow.classList.toggle("following", isMoving);
  follow.title = `${isMoving ? "Pause the view" : "Follow the newest frames"} (L)`;
  updateChildren(follow, [isMoving ? "Pause" : "Go live"]);
  byId("frame-tool").hidden = tab === "statistics";
  byId("query-tool").hidden = byId("show-keys").hidden = tab !== "timeline";
  drawQueryTool(recording);
}

/** @type {(recording: Recording) => void} */
function enterRange(recording) {
  const ends = ["range-from", "range-to"].map((id) => Math.round(inputById(id).valueAsNumber));
  const [from, to] = ends.map((end) => within(end, recording.firstFrame, recording.lastFrame));
  // One end that passes the other takes it along.
  const width = shownRange(recording).to - shownRange(recording).from;
  const start = document.activeElement === byId("range-to") ? to - width : from;
  if (!Number.isNaN(from + to)) {
    address.go(
      showingRange(
        from <= to ? frameRange(recording, from, to) : slidRange(recording, start, start + width),
      ),
    );
  }
}

onEntered(inputById("range-from"), enterRange);
onEntered(inputById("range-to"), enterRange);
onEntered(inputById("frame-number"), (recording) => {
  const index = Math.min(
    recording.seek(inputById("frame-number").valueAsNumber),
    recording.count - 1,
  );
  if (inputById("frame-number").value && index >= 0) {
    address.go(selecting(recording, recording.frames.number[index]));
  }
});
onEntered(inputById("query-text"), () => address.go({ query: inputById("query-text").value }));

// Enter steps through the hits of a query that has been entered.
byId("query-text").onkeydown = (event) => {
  const field = inputById("query-text");
  if (event.key === "Escape") {
    byId("strip").focus();
  } else if (event.key === "Enter" && shown.recording && field.value === address.get("query")) {
    stepThrough(shown.recording, queryHits(shown.recording), event.shiftKey ? -1 : 1);
  }
};

addRecordingView({
  tabs: ["timeline", "flame", "statistics"],
  everyMs: 400,
  about: (recording) => [
    rangeChoice(recording),
    selectedFrame(recording),
    address.get("query"),
    currentTab(),
  ],
  draw: drawToolbar,
});

listen("tab", (tab) => {
  byId("recording-tools").hidden = !["timeline", "flame", "statistics"].includes(tab);
  byId("tiles").hidden = !["timeline", "statistics"].includes(tab);
  byId("query-error").hidden = tab !== "timeline";
});

// Saving the session, or a part of it, as a download. No file is written on the board.
"use strict";

const lastSeconds = 30;

// The first frame of the recording under way; 0 for none.
let recordedFrom = 0;

/** @type {(kind: string, from?: number) => void} */
function downloadFrames(kind, from = 0) {
  const to = live.recording?.lastFrame ?? 0;
  if (to < Math.max(from, 1)) {
    showLiveMessage("There is nothing to save, since the app has presented no frame.", true);
    return;
  }
  const name = `${watchedApp()?.name ?? "vhud"}-${kind}-${to}.vhud`;
  const href = `session.vhud?app=${live.app}&from=${from}&to=${to}`;
  element("a", { href, download: name }).click();
  showLiveMessage(`Saving frames ${from ? `${from} to` : "up to"} ${to} as ${name}.`);
}

// A fast app's last seconds may reach back beyond the frames that the page keeps.
/** @type {(recording: Recording) => number} */
function findStartOfLastSeconds({ frames, count, lastFrame, droppedFrames }) {
  const seconds = frames.seconds.subarray(0, count);
  const first = seconds.findIndex((each) => each >= seconds[count - 1] - lastSeconds);
  if (first > 0 || droppedFrames === 0) {
    return frames.number[first] ?? 0;
  }
  const fps = count / (seconds[count - 1] - seconds[0]);
  return Math.max(lastFrame - Math.ceil(fps * lastSeconds), 0);
}

function toggleRecording() {
  const from = recordedFrom;
  recordedFrom = from ? 0 : (live.recording?.lastFrame ?? 0) + 1;
  if (from) {
    downloadFrames("recording", from);
  }
  showSavingButtons();
}

function showSavingButtons() {
  for (const id of ["record", "save-last", "save-session"]) {
    controlById(id, HTMLButtonElement).disabled = !live.recording || Boolean(live.lost);
  }
  const count = Math.max((live.recording?.lastFrame ?? 0) + 1 - recordedFrom, 0);
  updateById("record", recordedFrom ? `Stop and save ${plural(count, "frame")}` : "Record");
  byId("record").setAttribute("aria-pressed", String(recordedFrom > 0));
}

function startSaving() {
  listen("live", showSavingButtons);
  address.watch(["app"], () => {
    recordedFrom = 0;
  });
  byId("record").addEventListener("click", toggleRecording);
  byId("save-session").addEventListener("click", () => downloadFrames("session"));
  byId("save-last").addEventListener("click", () => {
    downloadFrames("last", live.recording ? findStartOfLastSeconds(live.recording) : 0);
  });
}

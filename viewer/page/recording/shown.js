// Which recording the page shows, and when its views are drawn.
"use strict";

const recordingTabs = [
  "timeline",
  "stutters",
  "flame",
  "statistics",
  "compare",
  "console",
  "system",
];

/** @type {ShownRecordings} */
const shown = {
  recording: null,
  others: new Map(),
  profiles: null,
  version: -1,
  isAsked: false,
  timer: 0,
};

/** @type {(RecordingView & { subject: string, version: number, dueAt: number })[]} */
const recordingViews = [];

// A view is drawn only while one of its tabs shows: at once when what it is `about` changes, and
// for new data at most every `everyMs`.
/** @type {(view: RecordingView) => void} */
function addRecordingView(view) {
  recordingViews.push({ ...view, subject: "", version: -1, dueAt: 0 });
}

// For a listener, which may run while there is no recording.
/** @type {(action: (recording: Recording) => void) => () => void} */
const withRecording = (action) => () => shown.recording && action(shown.recording);

// A costly view is drawn less often, so that the page stays quick on a slow machine.
function drawRecordingViews() {
  const restFactor = 4;
  const { recording } = shown;
  const tab = currentTab();
  let nextAt = Infinity;
  byId("recording-bar").hidden = !recording || !recordingTabs.includes(tab);
  for (const view of recordingViews) {
    if (!recording || !view.tabs.includes(tab)) {
      continue;
    }
    const subject = JSON.stringify([view.about?.(recording)]);
    const isStale = view.version !== recording.version;
    const now = performance.now();
    if (subject !== view.subject || (isStale && now >= view.dueAt)) {
      Object.assign(view, { subject, version: recording.version });
      view.draw(recording);
      view.dueAt = now + Math.max(view.everyMs, restFactor * (performance.now() - now));
    } else if (isStale) {
      nextAt = Math.min(nextAt, view.dueAt);
    }
  }
  clearTimeout(shown.timer);
  shown.timer = nextAt < Infinity ? setTimeout(askForDrawing, nextAt - performance.now()) : 0;
}

// For a change that is neither in the address nor in the recording.
function redrawRecordingViews() {
  recordingViews.forEach((view) => (view.subject = ""));
  drawRecordingViews();
}

function drawNewData() {
  const { recording } = shown;
  const profiles = recording?.profiles ?? null;
  shown.isAsked = false;
  if (profiles !== shown.profiles) {
    shown.profiles = profiles;
    announce(
      "profiles",
      (profiles ?? []).flatMap((profile) => profile.document ?? []),
    );
  }
  if (
    recording?.isLive &&
    (recording !== followed.recording || recording.version !== followed.version)
  ) {
    followNewFrames(recording);
  }
  drawRecordingViews();
  if (recording && recording.version !== shown.version) {
    shown.version = recording.version;
    showRecordingHeading(recording);
    announce("frames", recording);
  }
}

function askForDrawing() {
  if (!shown.isAsked) {
    shown.isAsked = true;
    requestAnimationFrame(drawNewData);
  }
}

// Null withdraws the tabs.
/** @type {(recording: Recording | null) => void} */
function showRecording(recording) {
  if (shown.recording) {
    shown.recording.onappend = null;
  }
  if (recording) {
    recording.onappend = askForDrawing;
  } else if (shown.recording) {
    showRecordingHeading(null);
  }
  Object.assign(shown, { recording, version: -1 });
  recordingViews.forEach((view) => (view.subject = ""));
  recordingTabs.forEach((name) => offerTab(name, recording !== null));
  drawNewData();
}

// As page_put_recording has packed it.
/** @type {(holder: Element) => Promise<Recording>} */
async function unpackRecording(holder) {
  const recording = new Recording({ name: "" });
  const lines = (holder.textContent ?? "").trim().split("\n");
  holder.remove();
  recording.append(joinBytes(await Promise.all(lines.map(bytesOfBase64).map(inflate))));
  recording.name = recording.system.file ?? "recording";
  return recording;
}

/** @type {(holders: Element[]) => Promise<void>} */
async function showEmbeddedRecordings(holders) {
  const [first, second] = await Promise.all(holders.map(unpackRecording));
  if (second) {
    shown.others.set("2", second);
  }
  showRecording(first);
}

address.watch(
  ["range", "last", "frame", "charts", "query", "flame", "a", "b", "aIn", "bIn", "statistic"],
  drawRecordingViews,
);
listen("tab", drawRecordingViews);
window.addEventListener("resize", redrawRecordingViews);

// What the page knows of the server and of the app that it watches.
"use strict";

/** @type {Live} */
const live = {
  app: 0,
  server: null,
  lost: "",
  status: null,
  recording: null,
  frozenFrame: 0,
  latestFrames: new Map(),
};

/** @type {Feed} */
let liveFeed;

/** @type {() => ListedApp | undefined} */
const watchedApp = () => live.server?.apps.find((app) => app.id === live.app);

/** @type {() => boolean} */
function isAppReachable() {
  const app = watchedApp();
  return !live.lost && !live.server?.problem && Boolean(app && !app.has_ended && live.status);
}

/** @type {(text: string, isFailure?: boolean) => void} */
function showLiveMessage(text, isFailure = false) {
  const className = isFailure ? "error" : "dim";
  Object.assign(byId("live-message"), { textContent: text, hidden: !text, className });
}

// Shows a failure, and then gives no reply. The person who cancelled needs no word of it.
/** @type {(line: string) => Promise<Reply | null>} */
async function runLiveCommand(line) {
  showLiveMessage("");
  try {
    const replies = await liveFeed.ask("run", line);
    const failed = replies.find((reply) => !reply.ok);
    if (failed && failed.error !== "cancelled") {
      showLiveMessage(asSentence(failed.error ?? ""), true);
    }
    return failed ? null : replies[replies.length - 1];
  } catch (error) {
    showLiveMessage(isAbort(error) ? "" : asSentence(messageOf(error)), true);
    return null;
  }
}

function followFreeze() {
  const frame = isAppReachable() && live.status?.frozen ? live.status.frame : 0;
  if (frame !== live.frozenFrame) {
    live.frozenFrame = frame;
    showFrozenFrame(frame ? { frame, run: (line) => liveFeed.ask("run", line) } : null);
  }
}

function noteLiveChange() {
  followFreeze();
  announce("live", null);
}

// A feed starts with all that the page needs, so an earlier one's recording is dropped.
function beginFeed() {
  live.lost = "";
  live.recording = null;
}

/** @param {Uint8Array} bytes */
function takeRecording(bytes) {
  if (!live.recording) {
    live.recording = new Recording({ name: watchedApp()?.name ?? "", isLive: true });
    showRecording(live.recording);
    noteLiveChange();
  }
  live.recording.append(bytes);
}

/** @type {(app: number, frame: number) => void} */
function noteFrame(app, frame) {
  if (frame > (live.latestFrames.get(app)?.frame ?? -1)) {
    live.latestFrames.set(app, { frame, at: performance.now() });
  }
}

// The app may have had no new frame for longer than the page has known it.
/** @type {(app: number) => number} */
const stillMsOf = (app) => performance.now() - (live.latestFrames.get(app)?.at ?? NaN);

/** @type {(app: ListedApp) => Partial<AppStatus>} */
const listedStatusOf = (app) => JSON.parse(app.status || "{}");

/** @param {AppStatus} status */
function takeStatus(status) {
  noteFrame(live.app, status.frame);
  live.status = status;
  noteLiveChange();
  announce("status", status);
}

/** @param {ServerState} server */
function takeServerState(server) {
  live.server = server;
  server.apps.forEach((app) => noteFrame(app.id, listedStatusOf(app).frame ?? 0));
  const running = server.apps.filter((app) => !app.has_ended);
  const suggested = server.suggested || (running.length === 1 && running[0].id);
  if (!live.app && suggested && !address.get("tab")) {
    address.replace({ app: suggested });
  }
  noteLiveChange();
}

/** @param {string} why */
function loseFeed(why) {
  live.lost = why;
  live.status = null;
  live.latestFrames.clear();
  noteLiveChange();
}

function followAddress() {
  Object.assign(live, { app: Number(address.get("app")) || 0, status: null, recording: null });
  showRecording(null);
  showLiveMessage("");
  liveFeed.follow(live.app);
  noteLiveChange();
}

function startLive() {
  document.title = "vhud";
  liveFeed = new Feed({
    begin: beginFeed,
    state: takeServerState,
    status: takeStatus,
    recording: takeRecording,
    lose: loseFeed,
  });
  byId("live-bar").hidden = false;
  offerTab("apps");
  startAppList();
  startBanner();
  startExperiments();
  startDiagnosis();
  startSaving();
  startLiveControls();
  address.watch(["app"], followAddress);
  followAddress();
}

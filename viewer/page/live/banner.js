// The state of the connection and of the app, its rate, and what limits it.
"use strict";

const idleAfterMs = 1500;

// Its class, its label, and what it means.
/** @type {() => [string, string, string]} */
function findLiveState() {
  const app = watchedApp();
  const lost = live.lost || live.server?.problem;
  if (lost) {
    return ["lost", "Connection lost", `${asSentence(lost)} Reconnecting…`];
  }
  if (live.server && !app) {
    return ["none", "No app", `${live.app ? "That app is gone. " : ""}Choose one, or launch one.`];
  }
  if (app?.has_ended) {
    return ["ended", "Ended", "The app has ended. Its session can still be saved."];
  }
  if (app?.problem) {
    return ["lost", "No data", asSentence(app.problem)];
  }
  if (!app || !live.status) {
    return ["connecting", "Connecting", ""];
  }
  if (live.status.frozen) {
    return ["frozen", "Frozen", `Frame ${live.status.frame} is frozen.`];
  }
  if (!app.is_answering) {
    return ["stalled", "Not answering", "The process may be stopped."];
  }
  const stillMs = stillMsOf(app.id);
  if (stillMs > idleAfterMs) {
    return ["idle", "Idle", `No new frame for over ${Math.floor(stillMs / 1000)} s.`];
  }
  return ["live", "Live", ""];
}

/** @type {(status: AppStatus) => Child[]} */
function describeLimit({ likely_limit: limit, likely_limit_share: share }) {
  if (!limit) {
    return [aside("Likely limit: not yet known")];
  }
  const part = share === null ? "" : `, about ${format(100 * share, "percent")} of the busy time`;
  return [aside("Likely limit: "), element("b", {}, limit), aside(part)];
}

function showBanner() {
  const [state, label, meaning] = findLiveState();
  const status = state === "live" ? live.status : null;
  const fps = status?.fps;
  updateById("live-state", label);
  byId("live-state").className = state;
  updateById("live-rate", fps ? `${fps.toFixed(fps < 100 ? 1 : 0)} fps` : "");
  updateById("live-banner", ...(status ? describeLimit(status) : [aside(meaning)]));
}

function startBanner() {
  listen("live", showBanner);
}

// The state of the connection and of the app, its rate, and what limits it.
"use strict";

const idleAfterMs = 1500;

// A text that has not changed keeps its selection, and is not read aloud again.
/** @type {(holder: HTMLElement, text: string) => void} */
function setText(holder, text) {
  if (holder.textContent !== text) {
    holder.textContent = text;
  }
}

/** @type {() => LiveState} */
function findLiveState() {
  const app = watchedApp();
  const lost = live.lost || live.server?.problem;
  if (lost) {
    return { name: "lost", label: "Connection lost", detail: `${asSentence(lost)} Reconnecting…` };
  }
  if (live.server && !app) {
    const detail = live.app ? "That app is no longer listed. Choose another." : "Choose an app, or launch one.";
    return { name: "none", label: "No app", detail };
  }
  if (app?.has_ended) {
    return { name: "ended", label: "Ended", detail: "The app has ended. Its session can still be saved." };
  }
  if (app?.problem) {
    return { name: "lost", label: "No data", detail: asSentence(app.problem) };
  }
  if (!app || !live.status) {
    return { name: "connecting", label: "Connecting", detail: "" };
  }
  if (live.status.frozen) {
    const detail = `Frame ${live.status.frame} is frozen. If this page froze it, closing the page resumes it.`;
    return { name: "frozen", label: "Frozen", detail };
  }
  if (!app.is_answering) {
    return { name: "stalled", label: "Not answering", detail: "The process may be stopped." };
  }
  const stillMs = performance.now() - live.movedAt;
  if (stillMs > idleAfterMs) {
    return { name: "idle", label: "Idle", detail: `No new frame for ${Math.floor(stillMs / 1000)} s.` };
  }
  return { name: "live", label: "Live", detail: "" };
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
  const state = findLiveState();
  const status = state.name === "live" ? live.status : null;
  setText(byId("live-state"), state.label);
  byId("live-state").className = state.name;
  setText(byId("live-rate"), status?.fps ? `${status.fps.toFixed(status.fps < 100 ? 1 : 0)} fps` : "");
  const banner = element("span", {}, ...(status ? describeLimit(status) : [aside(state.detail)]));
  if (banner.textContent !== byId("live-banner").textContent) {
    byId("live-banner").replaceChildren(banner);
  }
}

function startBanner() {
  listen("live", showBanner);
}

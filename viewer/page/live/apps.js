// The tab that lists the apps, and launches one.
"use strict";

// The ids that were listed when a launch began. The next new one is taken to be its app.
/** @type {Set<number> | null} */
let appsBeforeLaunch = null;

/** @param {number} id */
function openApp(id) {
  const forgotten = id === live.app ? {} : { ...noFramesChosen, ...noDrawChosen };
  address.go({ ...forgotten, app: id, tab: "timeline" });
}

/** @type {(app: ListedApp, status: Partial<AppStatus>) => string} */
function describeApp(app, status) {
  if (app.has_ended) {
    return "ended; its session is kept";
  }
  if (app.problem || !app.is_answering) {
    return app.problem || "not answering";
  }
  // The list is renewed less often than the watched app's status.
  const isIdle = stillMsOf(app.id) > 2 * idleAfterMs;
  return status.frozen ? "frozen" : isIdle ? "idle" : "running";
}

/** @type {(app: ListedApp) => Child[]} */
function appRow(app) {
  const status = listedStatusOf(app);
  const state = describeApp(app, status);
  const fps = state === "running" ? status.fps : null;
  const link = linkButton(app.name, () => openApp(app.id));
  link.setAttribute("aria-current", String(app.id === live.app));
  const frame = format(status.frame);
  return [link, state, String(app.pid), frame, fps?.toFixed(1) ?? "n/a"];
}

function showAppList() {
  const apps = [...(live.server?.apps ?? [])].sort((a, b) => a.id - b.id);
  const heads = ["App", "State", "Pid>", "Frame>", "fps>"];
  updateById("app-list", apps.length > 0 ? table(heads, apps, appRow, (app) => app.id) : "");
  byId("no-apps").hidden = apps.length > 0 || !live.server;
  updateById("apps-title", `Apps on ${live.server?.destination ?? "this machine"}`);
}

function openLaunchedApp() {
  const launched = live.server?.apps.find((app) => appsBeforeLaunch?.has(app.id) === false);
  if (launched) {
    appsBeforeLaunch = null;
    byId("launch-outcome").replaceChildren();
    openApp(launched.id);
  }
}

// The reply comes when the app has ended.
async function launchApp() {
  const [command, folder, hidden] = ["command", "folder", "hidden"].map((id) =>
    inputById(`launch-${id}`),
  );
  const order = [hidden.checked ? "hidden" : "", folder.value.trim(), command.value];
  const before = new Set(live.server?.apps.map((app) => app.id));
  appsBeforeLaunch = before;
  byId("launch-outcome").replaceChildren(remark("Started. Waiting for its first frame…"));
  /** @type {(error: unknown) => (Reply & { text?: string })[]} */
  const asReply = (error) => [{ ok: false, command: null, error: messageOf(error) }];
  /** @type {(Reply & { text?: string })[]} */
  const [reply] = await liveFeed.ask("launch", order.join("\n")).catch(asReply);
  appsBeforeLaunch = appsBeforeLaunch === before ? null : appsBeforeLaunch;
  const outcome = asSentence(reply.error ?? "the app has exited");
  byId("launch-outcome").replaceChildren(
    element("p", { className: reply.ok ? "dim" : "error" }, outcome),
    element("code", {}, reply.text ?? ""),
  );
}

function startAppList() {
  listen("live", () => {
    openLaunchedApp();
    if (currentTab() === "apps") {
      showAppList();
    }
  });
  listen("tab", showAppList);
  byId("launch").addEventListener("submit", (event) => {
    event.preventDefault();
    launchApp();
  });
}

// A frame that an app is frozen on: asks the app for whatever has been chosen.
"use strict";

// What the app has been asked for on this link.
function freshExchange() {
  return {
    parts: new HeldParts(),
    shown: "", // the line that selects what the page shows
    traced: "", // the pixel whose history the app has
    hasMesh: false,
    follows: false, // the app's own selection is to be taken over
    namesTimer: 0,
    experiments: "",
    jobs: 0,
    steppedAt: 0,
  };
}

let frozenExchange = freshExchange();

// Gives the last reply, or throws the first error.
/** @type {(line: string) => Promise<Reply>} */
async function askFrozenApp(line) {
  const { link } = frozenState;
  const replies = (await link?.run(line)) ?? [];
  const failed = replies.find((reply) => !reply.ok);
  const last = replies.at(-1);
  if (frozenState.link !== link || !last || (!failed && last.frame !== link?.frame)) {
    throw new DOMException("the app has left this frame", "AbortError");
  }
  if (failed) {
    throw new Error(failed.error);
  }
  return last;
}

/** @type {(error: unknown) => void} */
function showFrozenProblem(error) {
  const isMoot = error === null || isAbort(error);
  for (const id of ["frozen-problem", "profile-problem"]) {
    byId(id).hidden = isMoot;
    byId(id).textContent = isMoot ? "" : asSentence(messageOf(error));
  }
}

// However often the result is called, `work` runs once at a time, and once more after the last call.
/** @type {(work: () => Promise<void>) => () => Promise<void>} */
function coalesced(work) {
  let isDue = false;
  let isRunning = false;
  return async () => {
    isDue = true;
    while (isDue && !isRunning) {
      isDue = false;
      isRunning = true;
      await work()
        .catch(showFrozenProblem)
        .then(() => (isRunning = false));
    }
  };
}

/** @type {(wanted?: WantedStep) => string} */
function selectingLine({ draw, image, level, layer } = wantedStep()) {
  const highlight = frozenChoice("view-outline") === "off" ? "off" : "on";
  return `${draw ? `draw ${draw}; ` : ""}highlight ${highlight}; view ${image} ${level} ${layer}`;
}

async function loadFrameDescription() {
  const { result } = await askFrozenApp("describe frame");
  setFrozenFrame(/** @type {FrameDescription} */ (result));
}

const loadFrozenProfile = coalesced(async () => {
  const { result } = await askFrozenApp("describe profile");
  setFrozenProfile(/** @type {FrameProfile | null} */ (result));
});

/** @type {(step: FrozenStep) => void} */
function adoptSelection({ index, image, mesh }) {
  const isMain = image.attachment === image.attachments[0];
  const view = image.texture || (isMain ? null : image.attachment);
  const changes = { view, "view-level": image.level || null, "view-layer": image.layer || null };
  chooseOfFrozen({ draw: index || null, ...changes }, true);
  frozenExchange.shown = selectingLine();
  frozenExchange.hasMesh = mesh !== null;
}

// The names of functions come in as the app's symbols are read.
/** @type {(reply: DrawReply) => Promise<void>} */
async function followNames(reply) {
  const pollMs = 1000;
  clearTimeout(frozenExchange.namesTimer);
  if (!reply.has_all_names) {
    frozenExchange.namesTimer = window.setTimeout(followFrozenApp, pollMs);
  }
  if (reply.names !== frozenState.frame?.names) {
    await loadFrameDescription();
    if (frozenState.profile) {
      loadFrozenProfile();
    }
  }
}

// Only the inspector "assembly" has the app draw the mesh, which takes time.
/** @type {(exchange: typeof frozenExchange) => string[]} */
function commandsForChoice(exchange) {
  const wantsMesh = frozenChoice("view-inspector") === "assembly";
  const pixel = pickedPixel()?.join(" ") ?? "";
  const isTexture = Number(wantedStep().image) > 0;
  const wantsTrace = pixel && pixel !== exchange.traced && !isTexture;
  if (selectingLine() === exchange.shown && !wantsTrace && (exchange.hasMesh || !wantsMesh)) {
    return [];
  }
  const inspector = `inspector ${wantsMesh ? "assembly" : "draw"}`;
  const commands = [
    selectingLine(),
    ...(wantsMesh || exchange.hasMesh ? [inspector] : []),
    ...(wantsTrace ? [`pixel ${pixel}`, inspector] : []),
  ];
  Object.assign(exchange, { shown: selectingLine(), hasMesh: wantsMesh });
  exchange.traced = wantsTrace ? pixel : exchange.traced;
  return commands;
}

const loadLiveStep = coalesced(async () => {
  const exchange = frozenExchange;
  if (!frozenState.link || !frozenState.frame) {
    return;
  }
  // Until the page has a choice of its own, it leaves alone that of a person at the HUD.
  if (!frozenState.step && !frozenChoice("draw") && !frozenChoice("view")) {
    Object.assign(exchange, { shown: selectingLine(), follows: true });
  }
  const commands = commandsForChoice(exchange);
  const follows = exchange.follows && !commands.length;
  exchange.follows = false;
  if (!commands.length && !follows) {
    return;
  }
  const describe = `describe draw ${exchange.parts.ids.join(" ")}`;
  byId("frame-tab").setAttribute("aria-busy", "true");
  const { result } = await askFrozenApp([...commands, describe].join("; "))
    .catch((error) => {
      // A pixel outside the target fails its line, and the picture must follow all the same.
      if (!isAbort(error) && commands.some((command) => command.startsWith("pixel"))) {
        return askFrozenApp(describe).finally(() => setTimeout(showFrozenProblem, 0, error));
      }
      exchange.shown = "";
      throw error;
    })
    .finally(() => {
      exchange.steppedAt = performance.now();
      byId("frame-tab").setAttribute("aria-busy", "false");
    });
  const reply = /** @type {DrawReply} */ (result);
  const step = { ...exchange.parts.unpack(reply.draw, reply.parts), conditions: reply.conditions };
  if (follows && selectingLine() === exchange.shown) {
    adoptSelection(step);
  }
  if (!follows) {
    showFrozenProblem(null);
  }
  setFrozenStep(step);
  await followNames(reply);
});

function followFrozenApp() {
  frozenExchange.follows = frozenState.frame !== null;
  loadLiveStep();
}

// After a change that the choice does not show, such as an edit.
function reloadLiveStep() {
  frozenExchange.shown = "";
  return loadLiveStep();
}

// For a command that takes long. Gives its result, or null if it failed or was cancelled.
/** @type {(line: string) => Promise<unknown>} */
async function runFrozenJob(line) {
  const exchange = frozenExchange;
  /** @type {(change: number) => void} */
  function count(change) {
    exchange.jobs += change;
    document.querySelectorAll(".frozen-job").forEach((button) => {
      button.setAttribute("aria-disabled", String(frozenExchange.jobs > 0));
    });
  }
  if (exchange.jobs) {
    return null;
  }
  showFrozenProblem(null);
  count(1);
  try {
    return (await askFrozenApp(line)).result;
  } catch (error) {
    showFrozenProblem(messageOf(error) === "cancelled" ? null : error);
    return null;
  } finally {
    count(-1);
  }
}

async function downloadSnapshot() {
  const keptMs = 60000;
  const name = `vhud-frame-${frozenState.frame?.frame}.html`;
  const page = await runFrozenJob(`${selectingLine()}; snapshot`);
  if (typeof page === "string") {
    const href = URL.createObjectURL(new Blob([page], { type: "text/html" }));
    element("a", { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), keptMs);
  }
  loadFrozenProfile();
}

/** @type {(link: AppLink | null) => void} */
function showFrozenFrame(link) {
  clearTimeout(frozenExchange.namesTimer);
  frozenExchange = freshExchange();
  frozenState.link = link;
  closeFrozenFrame();
  offerTab("frame", link !== null);
  if (link) {
    loadFrameDescription().then(loadFrozenProfile, showFrozenProblem);
  }
}

listen("frozenChoice", loadLiveStep);

// A shader's file may have been saved in another window.
window.addEventListener("focus", followFrozenApp);
listen("typedCommand", followFrozenApp);

// A status may be older than the page's own last step, so the app is asked what it has selected.
listen("status", (status) => {
  const restMs = 300;
  const { link, step } = frozenState;
  const { experiments, jobs, steppedAt } = frozenExchange;
  if (status.frame !== link?.frame) {
    return;
  }
  frozenExchange.experiments = JSON.stringify(status.experiments);
  const isAltered = experiments && experiments !== frozenExchange.experiments;
  const isAtRest =
    !jobs && step?.index === wantedStep().draw && performance.now() - steppedAt > restMs;
  if (isAltered || (isAtRest && status.draw && status.draw !== step?.index)) {
    followFrozenApp();
  }
});

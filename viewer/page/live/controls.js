// Freezing, cancelling, the app's own HUD, and any other command.
"use strict";

/** @type {(status: AppStatus) => string} */
function describeTask({ waiting_for_frame: waiting, task, freeze_when: condition }) {
  if (waiting) {
    return `Waiting for the app's next frame, for “${waiting}”`;
  }
  if (task) {
    return asSentence(task).slice(0, -1);
  }
  return condition ? `Waiting for a frame with ${condition}` : "";
}

/** @param {AppStatus | null} status */
function showTask(status) {
  const label = status ? describeTask(status) : "";
  const progress = controlById("task-progress", HTMLProgressElement);
  if (!label && byId("live-task").contains(document.activeElement)) {
    byId("freeze").focus();
  }
  byId("live-task").hidden = !label;
  updateById("task-label", label);
  progress.hidden = !status?.task || Boolean(status.waiting_for_frame);
  progress.value = status?.task_progress ?? 0;
}

/** @param {AppStatus | null} status */
function showHudMode(status) {
  const menu = controlById("hud-mode", HTMLSelectElement);
  if (menu.length === 0) {
    menu.append(...(live.server?.modes ?? []).map((mode) => new Option(`HUD: ${mode}`, mode)));
  }
  // Only a change is followed, or an open menu would jump back.
  if (status?.mode && menu.dataset.mode !== status.mode) {
    menu.dataset.mode = status.mode;
    menu.value = status.mode;
  }
  menu.disabled = !status;
}

function showLiveControls() {
  const status = isAppReachable() ? live.status : null;
  byId("live-actions").hidden = !watchedApp();
  byId("live-tools").hidden = !watchedApp();
  updateById("freeze", status?.frozen ? "Resume" : "Freeze");
  controlById("freeze", HTMLButtonElement).disabled = !status;
  controlById("diagnose", HTMLButtonElement).disabled = !status || status.frozen;
  inputById("command").disabled = !status;
  showTask(status);
  showHudMode(status);
}

async function toggleFreeze() {
  if (live.status?.frozen) {
    await runLiveCommand("resume");
  } else if (await runLiveCommand("freeze")) {
    address.go({ tab: "frame" });
  }
}

// If it fails, the menu goes back to the mode of the next status.
async function chooseHudMode() {
  const menu = controlById("hud-mode", HTMLSelectElement);
  if (!(await runLiveCommand(`mode ${menu.value}`))) {
    delete menu.dataset.mode;
  }
}

async function runTypedCommand() {
  const field = inputById("command");
  const line = field.value.trim();
  const reply = line ? await runLiveCommand(line) : null;
  announce("typedCommand", null);
  if (reply?.command === "diagnose") {
    showDiagnosis(/** @type {Diagnosis} */ (reply.result));
  }
  if (reply && field.value.trim() === line) {
    field.value = "";
    showLiveMessage(`Done: ${line}`);
  }
}

function startLiveControls() {
  listen("live", showLiveControls);
  byId("freeze").addEventListener("click", toggleFreeze);
  byId("cancel").addEventListener("click", () => {
    liveFeed.post("cancel").catch((error) => showLiveMessage(messageOf(error), true));
  });
  byId("hud-mode").addEventListener("change", chooseHudMode);
  byId("command-form").addEventListener("submit", (event) => {
    event.preventDefault();
    runTypedCommand();
  });
}

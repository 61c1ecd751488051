// A switch for each experiment, and the time before and after the latest ones.
"use strict";

// It stays on show after it has been switched off.
let lastExperiment = "";

/** @type {(experiment: ServerState["experiments"][number]) => HTMLElement} */
function makeExperimentSwitch({ name, label, help }) {
  const button = element("button", { id: `experiment-${name}`, title: asSentence(help) }, label);
  button.addEventListener("click", () => {
    lastExperiment = name;
    runLiveCommand(`experiment ${name} toggle`);
  });
  return button;
}

/** @type {(name: string, label: string) => HTMLElement[]} */
function describeEffect(name, label) {
  const effect = live.recording && experimentEffect(live.recording, name);
  if (!effect) {
    return [];
  }
  const { beforeMs, afterMs, isOn } = effect;
  const after = isOn && Number.isNaN(afterMs) ? "measuring…" : format(afterMs, "ms");
  return [
    element(
      "span",
      { title: "The median busy time of a frame" },
      aside(`${label}${isOn ? "" : " (now off)"}: before `),
      element("b", {}, format(beforeMs, "ms")),
      aside(", after "),
      element("b", {}, after),
      Number.isNaN(beforeMs + afterMs) ? "" : ` (${formatChange(beforeMs, afterMs)})`,
    ),
  ];
}

function showExperiments() {
  const experiments = live.server?.experiments ?? [];
  const areOn = (isAppReachable() && live.status?.experiments) || [];
  if (!byId("experiments").childElementCount) {
    byId("experiments").append(...experiments.map(makeExperimentSwitch));
  }
  for (const { name } of experiments) {
    const button = controlById(`experiment-${name}`, HTMLButtonElement);
    button.setAttribute("aria-pressed", String(areOn.includes(name)));
    button.disabled = !isAppReachable();
  }
  const effects = experiments
    .filter(({ name }) => name === lastExperiment || areOn.includes(name))
    .flatMap(({ name, label }) => describeEffect(name, label));
  updateById("experiment-effects", ...effects);
  byId("experiment-effects").hidden = effects.length === 0;
}

function startExperiments() {
  listen("live", showExperiments);
}

// The result of `diagnose`.
"use strict";

/** @type {(diagnosis: Diagnosis) => HTMLElement} */
function diagnosedParts({ parts, margins, frame_ms: frameMs }) {
  const leastShare = 0.01;
  const shares = Object.entries(parts)
    .map(([name, ms]) => ({ name, ms, share: (ms ?? 0) / (frameMs ?? NaN) }))
    .filter(({ share }) => share >= leastShare)
    .sort((a, b) => b.share - a.share);
  return table(["Part", "Estimate>", "Margin>", "Share>", ""], shares, ({ name, ms, share }) => [
    name,
    format(ms, "ms"),
    format(margins[name], "margin"),
    format(100 * share, "percent"),
    shareBar(share),
  ]);
}

/** @type {(diagnosis: Diagnosis) => HTMLElement} */
function diagnosedRemedies({ remedies, advice }) {
  const items = remedies.map(({ text, saves_ms: ms }) => {
    const saving = ms === null ? "" : ` It could save up to ${format(ms, "roughMs")}.`;
    return element("li", {}, text, aside(saving));
  });
  return items.length > 0 ? element("ol", {}, ...items) : element("p", {}, advice);
}

/** @param {Diagnosis} diagnosis */
function showDiagnosis(diagnosis) {
  const panel = byId("diagnosis");
  function onclick() {
    panel.hidden = true;
    byId("diagnose").focus();
  }
  const words = element(
    "div",
    {},
    element("p", {}, diagnosis.evidence),
    diagnosedRemedies(diagnosis),
    remark(`At frame ${diagnosis.frame}, the mean frame took ${format(diagnosis.frame_ms, "ms")}.`),
  );
  panel.replaceChildren(
    element("h2", {}, asSentence(`the app is ${diagnosis.text}`)),
    element("button", { onclick }, "Close"),
    element("div", { className: "pair" }, words, diagnosedParts(diagnosis)),
  );
  panel.hidden = false;
}

function startDiagnosis() {
  address.watch(["app"], () => {
    byId("diagnosis").hidden = true;
  });
  byId("diagnose").addEventListener("click", async () => {
    const reply = await runLiveCommand("diagnose");
    if (reply) {
      showDiagnosis(/** @type {Diagnosis} */ (reply.result));
    }
  });
}

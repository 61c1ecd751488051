// The inspectors. They show whatever rows the app describes, under the names that it gives them.
"use strict";

const editorName = "edit";

/** @type {() => string[]} */
function inspectorNames() {
  const described = frozenState.step ?? frozenState.snapshot?.draws[0];
  return [...(described?.inspectors.map(({ name }) => name) ?? []), editorName];
}

/** @type {() => string} */
function openInspector() {
  const names = inspectorNames();
  return (
    names.find((name) => name === frozenChoice("view-inspector")) ??
    (names.length > 1 ? names[0] : "")
  );
}

/** @type {(steps: number) => void} */
function cycleInspector(steps) {
  const names = inspectorNames();
  chooseOfFrozen({
    "view-inspector": names.at((names.indexOf(openInspector()) + steps) % names.length) ?? null,
  });
}

const shaderTokens = new RegExp(
  [
    /(?<comment>\/\/.*|\/\*[^]*?(?:\*\/|$))/,
    /(?<directive>#\s*\w+)/,
    /\b(?<keyword>if|else|for|while|do|return|discard|break|continue|struct)\b/,
    /\b(?<qualifier>const|uniform|buffer|in|out|inout|attribute|varying|flat|layout)\b/,
    /\b(?<precision>precision|lowp|mediump|highp)\b/,
    /\b(?<type>void|bool|u?int|float|double|[biud]?vec[234]|mat[234x]+|[iu]?(?:sampler|image)[123BCE]\w*)\b/,
    /\b(?<literal>\d[\w.]*|true|false)/,
  ]
    .map((pattern) => pattern.source)
    .join("|"),
  "g",
);

/** @type {(source: string) => Child[]} */
function colourShader(source) {
  const pieces = [];
  let done = 0;
  for (const match of source.matchAll(shaderTokens)) {
    const kind = Object.keys(match.groups ?? {}).find((name) => match.groups?.[name]);
    pieces.push(
      source.slice(done, match.index),
      element("span", { className: `token-${kind}` }, match[0]),
    );
    done = (match.index ?? 0) + match[0].length;
  }
  return [...pieces, source.slice(done)];
}

/** @type {(row: InspectorRow, hasShader: boolean) => HTMLElement} */
function inspectorRow(row, hasShader) {
  const isNumbered = row.kind === "text" && /^ *\d+$/.test(row.label);
  const value = element(
    "span",
    { className: "value" },
    ...(isNumbered && hasShader ? colourShader(row.value) : [row.value]),
  );
  if (row.swatch) {
    value.prepend(frozenSwatch(row.swatch));
  }
  if (row.was) {
    value.append(element("small", {}, `was${row.was.includes("\n") ? "\n" : " "}${row.was}`));
  }
  if (row.origin) {
    value.append(element("small", {}, `in ${row.origin}`));
  }
  const label =
    row.label || row.kind === "field"
      ? [element("span", { className: "label" }, row.label.trim())]
      : [];
  const line = element(row.draw ? "button" : "div", {}, ...label, value);
  const traits = [isNumbered ? "numbered" : row.kind, row.tone, "was" in row && "changed"];
  line.className = traits.filter(Boolean).join(" ");
  if (row.draw) {
    line.setAttribute("aria-current", String(row.draw === frozenState.step?.index));
    line.onclick = () => chooseDraw(row.draw ?? 1);
  }
  return line;
}

/** @type {(step: FrozenStep, name: string) => HTMLElement[]} */
function inspectorPreface(step, name) {
  if (name === "assembly" && step.mesh) {
    return [Object.assign(smallPicture(step.mesh, "The draw's mesh"), { id: "frozen-mesh" })];
  }
  if (name === "pixel" && frozenState.snapshot) {
    return [remark(`Tracing a pixel ${needsLiveApp}`)];
  }
  const isEmpty = !step.inspectors.find((inspector) => inspector.name === name)?.sections.length;
  const hint = "Click a pixel, or press Enter at the cursor, to list the draws that covered it.";
  return isEmpty ? [remark(name === "pixel" ? hint : "There is nothing to show here.")] : [];
}

/** @type {(step: FrozenStep | null, name: string) => HTMLElement[]} */
function inspectorContents(step, name) {
  const rowsAtOnce = 1000;
  if (!step) {
    return frozenState.snapshot ? [remark("This snapshot leaves out this draw's state.")] : [];
  }
  /** @type {InspectorRow} */
  const gap = {
    kind: "text",
    label: "",
    value: "This snapshot leaves out some rows here.",
    tone: "faint",
  };
  const sections = step.inspectors.find((inspector) => inspector.name === name)?.sections ?? [];
  const hasShader = ["vertex", "fragment"].includes(name);
  const list = keyed(element("div", { className: "frozen-rows" }), name);
  const rows = sections.flatMap((section) => section ?? [gap]);
  const more = fillInBatches(list, rows, (row) => inspectorRow(row, hasShader), rowsAtOnce);
  return [...inspectorPreface(step, name), list, more];
}

/** @type {(name: string, isOpen: boolean) => HTMLElement} */
function inspectorTab(name, isOpen) {
  const { step, frame } = frozenState;
  const changes = step?.inspectors.slice(1).find((inspector) => inspector.name === name)?.changes;
  const tab = element("button", { tabIndex: isOpen ? 0 : -1 }, name);
  tab.onclick = () => chooseOfFrozen({ "view-inspector": name });
  tab.setAttribute("role", "tab");
  tab.setAttribute("aria-selected", String(isOpen));
  tab.classList.toggle("changed", Boolean(changes));
  tab.title = changes ? `${plural(changes, "change")} since the previous draw` : "";
  if (name === "warnings" && frame?.warnings) {
    tab.append(element("span", { className: "count" }, format(frame.warnings)));
  }
  return tab;
}

/** @type {{ step: FrozenStep | null, name: string | null }} */
const shownInspector = { step: null, name: null };

function showInspector() {
  const { step } = frozenState;
  const name = openInspector();
  const body = byId("frozen-inspector");
  if (step !== shownInspector.step || name !== shownInspector.name) {
    const scrolled = name === shownInspector.name ? body.scrollTop : 0;
    Object.assign(shownInspector, { step, name });
    updateById(
      "frozen-inspector-tabs",
      ...inspectorNames().map((each) => inspectorTab(each, each === name)),
    );
    body.hidden = name === editorName;
    updateChildren(body, body.hidden ? [] : inspectorContents(step, name));
    body.scrollTop = scrolled;
  }
}

listen("frozenChoice", showInspector);
listen("frozenStep", showInspector);

byId("frozen-inspector-tabs").onkeydown = (key) => {
  if (["ArrowLeft", "ArrowRight"].includes(key.key) && !key.shiftKey && !key.altKey) {
    key.preventDefault();
    cycleInspector(key.key === "ArrowLeft" ? -1 : 1);
    /** @type {HTMLElement} */ (
      document.querySelector("#frozen-inspector-tabs [aria-selected=true]")
    ).focus();
  }
};

// The shader editor. What is typed goes to the app, which redraws the frame with it.
"use strict";

const shaderEditor = {
  /** @type {DrawShaders | null} */
  shaders: null, // as the app has them
  draw: 0, // one that uses them
  /** @type {FrozenStep | null} */
  step: null, // that they were last asked for at
  stage: "fragment",
  /** @type {Map<string, string>} */
  drafts: new Map(), // what the app has not taken, by the shaders' id and the stage
  error: "",
  timer: 0,
};

const editorText = () => controlById("editor-text", HTMLTextAreaElement);

/** @type {(stage?: string) => string} */
const draftKey = (stage = shaderEditor.stage) => `${shaderEditor.shaders?.id} ${stage}`;

/** @type {(text: string, className?: string) => void} */
function tellEditor(text, className = "dim") {
  Object.assign(byId("editor-status"), { textContent: text, className });
}

// Compilers name a line as "0:12(5)", "0(12)" or "0:12:".
/** @type {() => number[]} */
function faultyShaderLines() {
  const { error, stage } = shaderEditor;
  const places = error.includes(stage) ? [...error.matchAll(/\b\d+[:(](\d+)\b/g)] : [];
  return places.map((place) => Number(place[1]));
}

// The text area is see-through, and lies over a coloured copy of its text.
function colourEditor() {
  const source = editorText().value;
  const faulty = faultyShaderLines();
  const numbers = source
    .split("\n")
    .map((_, i) =>
      element("div", { className: faulty.includes(i + 1) ? "faulty" : "" }, String(i + 1)),
    );
  byId("editor-lines").replaceChildren(...numbers);
  byId("editor-colours").replaceChildren(...colourShader(`${source}\n`));
}

function showEditorStage() {
  const stages = shaderEditor.shaders?.stages ?? [];
  const stage = stages.find(({ name }) => name === shaderEditor.stage) ?? stages.at(-1);
  shaderEditor.stage = stage?.name ?? shaderEditor.stage;
  /** @type {(name: string) => HTMLElement} */
  const button = (name) =>
    choiceButton(
      name,
      name === stage?.name,
      () => {
        shaderEditor.stage = name;
        showEditorStage();
      },
      name,
    );
  updateById("editor-stages", ...stages.map(({ name }) => button(name)));
  const source = shaderEditor.drafts.get(draftKey()) ?? stage?.source ?? "";
  if (editorText().value !== source) {
    editorText().value = source;
  }
  byId("editor-sheet").hidden = byId("editor-apply").hidden = !stage;
  byId("editor-tools").hidden = !frozenState.link;
  colourEditor();
}

/** @type {(shaders: DrawShaders) => string} */
function describeShaders({ stages, is_edited: isEdited }) {
  if (stages.some(({ name }) => shaderEditor.drafts.has(draftKey(name)))) {
    return "What you typed here has not been applied.";
  }
  return isEdited
    ? "These shaders have been edited."
    : "An edit applies to every draw that uses these shaders.";
}

/** @type {(shaders: DrawShaders | null, problem?: string) => void} */
function setEditorShaders(shaders, problem = "") {
  const old = shaderEditor.shaders;
  shaderEditor.shaders = shaders;
  if (!shaders || shaders.id !== old?.id || (old.is_edited && !shaders.is_edited)) {
    shaderEditor.error = "";
    tellEditor(shaders ? describeShaders(shaders) : problem);
  }
  showEditorStage();
}

// At each step, since a command or a saved file may have changed them too.
const loadEditorShaders = coalesced(async () => {
  const { link, step, snapshot } = frozenState;
  if (snapshot) {
    setEditorShaders(
      null,
      `Editing shaders ${needsLiveApp} The vertex and fragment inspectors have their sources.`,
    );
  } else if (link && step && step !== shaderEditor.step && step.index === wantedStep().draw) {
    shaderEditor.step = step;
    await askFrozenApp(`${selectingLine()}; describe shaders`).then(
      ({ result }) => {
        shaderEditor.draw = step.index;
        setEditorShaders(/** @type {DrawShaders} */ (result));
      },
      (error) => setEditorShaders(null, asSentence(messageOf(error))),
    );
  }
});

// `error` is "" for none. Each place that it names starts a line.
/** @type {(error: string) => void} */
function showEditOutcome(error) {
  const lines = error.trim().replace(/ (?=ERROR: |\d+:\d+\(\d+\)|\d+\(\d+\) :)/g, "\n");
  shaderEditor.error = error;
  if (error) {
    tellEditor(`${lines}\nThe last shaders that worked stay in use.`, "error");
  } else {
    tellEditor("Applied. The edit stays on when the app resumes.", "applied");
  }
  colourEditor();
}

function stopEditorTimer() {
  clearTimeout(shaderEditor.timer);
  shaderEditor.timer = 0;
}

const applyShaderEdit = coalesced(async () => {
  const { shaders, drafts, draw } = shaderEditor;
  stopEditorTimer();
  const edits = (shaders?.stages ?? []).flatMap((stage) => {
    const key = draftKey(stage.name);
    return drafts.has(key) ? [{ stage, key, source: drafts.get(key) ?? "" }] : [];
  });
  if (!edits.length || !frozenState.link) {
    return;
  }
  const words = edits.map(({ stage, source }) => `${stage.name} ${textAsBase64(source || "\n")}`);
  let problem = "";
  tellEditor("Compiling…");
  try {
    await askFrozenApp(`draw ${draw}; shader set ${words.join(" ")}`);
    for (const { stage, key, source } of edits) {
      stage.source = source;
      if (drafts.get(key) === source) {
        drafts.delete(key);
      }
    }
  } catch (error) {
    problem = messageOf(error);
  }
  if (shaders?.id === shaderEditor.shaders?.id) {
    showEditOutcome(problem);
  }
  await reloadLiveStep();
});

// A loop that is half typed may never end, which would hang the app's GPU.
function noteShaderTyping() {
  const restMs = 500;
  const { drafts, shaders } = shaderEditor;
  drafts.set(draftKey(), editorText().value);
  colourEditor();
  stopEditorTimer();
  if (
    shaders?.stages.some(({ name }) => /\b(for|while)\s*\(/.test(drafts.get(draftKey(name)) ?? ""))
  ) {
    tellEditor("This shader has a loop, so it waits for Apply or Ctrl+Enter.");
  } else {
    shaderEditor.timer = window.setTimeout(applyShaderEdit, restMs);
  }
}

async function resetShaderEdits() {
  stopEditorTimer();
  await askFrozenApp("shader reset");
  shaderEditor.drafts.clear();
  shaderEditor.shaders = null;
  await reloadLiveStep();
}

function showShaderEditor() {
  const isOpen = openInspector() === editorName;
  byId("frozen-editor").hidden = !isOpen;
  byId("frozen-panes").classList.toggle("editing", isOpen && !frozenState.snapshot);
  if (isOpen) {
    loadEditorShaders();
  }
}

listen("frozenChoice", () => {
  // By the time that the timer ran out, the editor might hold another draw's shaders.
  if (shaderEditor.timer) {
    applyShaderEdit();
  }
  showShaderEditor();
});
listen("frozenStep", showShaderEditor);
listen("frozenFrame", (frame) => {
  if (!frame) {
    stopEditorTimer();
    setEditorShaders(null);
  }
});

editorText().oninput = noteShaderTyping;
editorText().onkeydown = (key) => {
  if (key.key === "Enter" && (key.ctrlKey || key.metaKey)) {
    key.preventDefault();
    applyShaderEdit();
  }
};
byId("editor-apply").onclick = applyShaderEdit;
byId("editor-reset").onclick = () => resetShaderEdits().catch(showFrozenProblem);

// The shader editor. What is typed goes to the app, which redraws the frame with it.
"use strict";

const shaderEditor = {
  /** @type {DrawShaders | null} */
  shaders: null, // as the app has them
  draw: -1, // that they were read for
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
    .map((_, i) => element("div", { className: faulty.includes(i + 1) ? "faulty" : "" }, String(i + 1)));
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
  byId("editor-reset").hidden = !frozenState.link;
  colourEditor();
}

/** @type {(shaders: DrawShaders | null, problem?: string) => void} */
function setEditorShaders(shaders, problem = "") {
  const isSame = shaders && shaders.id === shaderEditor.shaders?.id;
  shaderEditor.shaders = shaders;
  if (!isSame) {
    shaderEditor.error = "";
    const state = shaders?.is_edited
      ? "These shaders have been edited."
      : "An edit applies to every draw that uses these shaders.";
    tellEditor(shaders ? state : problem);
  }
  showEditorStage();
}

const loadEditorShaders = coalesced(async () => {
  const { link, step, snapshot } = frozenState;
  if (snapshot) {
    setEditorShaders(
      null,
      `Editing shaders ${needsLiveApp} The vertex and fragment inspectors have their sources.`,
    );
  } else if (link && step && step.index !== shaderEditor.draw && step.index === wantedStep().draw) {
    shaderEditor.draw = step.index;
    await askFrozenApp(`${selectingLine()}; describe shaders`).then(
      ({ result }) => setEditorShaders(/** @type {DrawShaders} */ (result)),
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

const applyShaderEdit = coalesced(async () => {
  const { shaders, drafts, draw } = shaderEditor;
  clearTimeout(shaderEditor.timer);
  const edits = (shaders?.stages ?? []).flatMap((stage) => {
    const key = draftKey(stage.name);
    return drafts.has(key) ? [{ stage, key, source: drafts.get(key) ?? "" }] : [];
  });
  if (!edits.length || !frozenState.link) {
    return;
  }
  const words = edits.map(({ stage, source }) => `${stage.name} ${textAsBase64(source || "\n")}`);
  tellEditor("Compiling…");
  try {
    await askFrozenApp(`draw ${draw}; shader set ${words.join(" ")}`);
    for (const { stage, key, source } of edits) {
      stage.source = source;
      if (drafts.get(key) === source) {
        drafts.delete(key);
      }
    }
    showEditOutcome("");
  } catch (error) {
    showEditOutcome(messageOf(error));
  }
  await reloadLiveStep();
});

// A loop that is half typed may never end, which would hang the app's GPU.
function noteShaderTyping() {
  const restMs = 500;
  const { drafts, shaders } = shaderEditor;
  drafts.set(draftKey(), editorText().value);
  colourEditor();
  clearTimeout(shaderEditor.timer);
  if (shaders?.stages.some(({ name }) => /\b(for|while)\s*\(/.test(drafts.get(draftKey(name)) ?? ""))) {
    tellEditor("This shader has a loop, so it waits for Apply or Ctrl+Enter.");
  } else {
    shaderEditor.timer = window.setTimeout(applyShaderEdit, restMs);
  }
}

async function resetShaderEdits() {
  clearTimeout(shaderEditor.timer);
  await askFrozenApp("shader reset");
  shaderEditor.drafts.clear();
  Object.assign(shaderEditor, { shaders: null, draw: -1 });
  await reloadLiveStep();
}

function showShaderEditor() {
  const isOpen = openInspector() === editorName;
  byId("frozen-editor").hidden = !isOpen;
  byId("frozen-panes").classList.toggle("editing", isOpen && !frozenState.snapshot);
  if (isOpen) {
    loadEditorShaders();
  } else {
    shaderEditor.draw = -1;
  }
}

listen("frozenChoice", showShaderEditor);
listen("frozenStep", showShaderEditor);
listen("frozenFrame", (frame) => {
  if (!frame) {
    clearTimeout(shaderEditor.timer);
    shaderEditor.draw = -1;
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

// The frozen frame that is on show, and what has been chosen of it.
"use strict";

const frozenState = {
  /** @type {AppLink | null} */
  link: null,
  /** @type {FrameSnapshot | null} */
  snapshot: null,
  /** @type {FrameDescription | null} */
  frame: null,
  /** @type {DescribedEvent[]} */
  draws: [],
  /** @type {Set<number> | null} */
  keptDraws: null, // null where every draw can be shown
  /** @type {FrozenStep | null} */
  step: null,
  /** @type {FrameProfile | null} */
  profile: null,
};

const needsLiveApp = "needs the live app, and this page is a snapshot.";

const frozenAddressKeys = [
  "draw", "pick", "view", "view-level", "view-layer", "view-channel", "view-outline",
  "view-inspector",
];

// Browsers limit how often a page may write its address, so a drag or a held key writes it late.
/** @type {{ changes: AddressChanges, timer: number }} */
const unwrittenChoice = { changes: {}, timer: 0 };

/** @type {(key: string) => string} */
function frozenChoice(key) {
  const { changes } = unwrittenChoice;
  return String((key in changes ? changes[key] : address.get(key)) ?? "");
}

// Back undoes it, unless it is passing.
/** @type {(changes: AddressChanges, isPassing?: boolean) => void} */
function chooseOfFrozen(changes, isPassing = false) {
  const restMs = 150;

  function write() {
    const all = unwrittenChoice.changes;
    unwrittenChoice.changes = {};
    address[isPassing ? "replace" : "go"](all);
  }

  clearTimeout(unwrittenChoice.timer);
  Object.assign(unwrittenChoice.changes, changes, { "draw-frame": frozenState.frame?.frame ?? null });
  if (isPassing) {
    unwrittenChoice.timer = window.setTimeout(write, restMs);
  } else {
    write();
  }
  announce("frozenChoice", null);
}

// Anyone may have written the address, and this goes into a command. So only these forms pass.
/** @type {() => WantedStep} */
function wantedStep() {
  /** @type {(key: string) => number} */
  const count = (key) => (/^\d{1,9}$/.test(frozenChoice(key)) ? Number(frozenChoice(key)) : 0);
  const image = frozenChoice("view");
  return {
    draw: Math.min(count("draw") || (frozenState.frame?.selected ?? 0), frozenState.draws.length),
    image: /^(color[0-7]|depth|stencil|[1-9]\d?)$/.test(image) ? image : "main",
    level: count("view-level"),
    layer: count("view-layer"),
  };
}

/** @type {() => number[] | null} */
function pickedPixel() {
  return frozenChoice("pick").match(/^(\d{1,6})-(\d{1,6})$/)?.slice(1).map(Number) ?? null;
}

/** @type {(draw: number, isPassing?: boolean) => void} */
function chooseDraw(draw, isPassing) {
  const count = frozenState.draws.length;
  if (count) {
    chooseOfFrozen({ draw: Math.max(1, Math.min(draw, count)) }, isPassing);
  }
}

// Goes to the first draw that qualifies, from that many steps away. It passes those left out.
/** @type {(steps: number, isPassing?: boolean, qualifies?: (draw: number) => boolean) => void} */
function stepDraws(steps, isPassing, qualifies = () => true) {
  const { draws, keptDraws } = frozenState;
  let draw = Math.max(1, Math.min(wantedStep().draw + steps, draws.length));
  for (; draw >= 1 && draw <= draws.length; draw += Math.sign(steps)) {
    if (qualifies(draw) && (keptDraws?.has(draw) ?? true)) {
      chooseDraw(draw, isPassing);
      return;
    }
  }
}

/** @type {(draw: number) => boolean} */
function endsPass(draw) {
  const [event, next] = frozenState.draws.slice(draw - 1, draw + 1);
  return !next || event[3] !== next[3] || event[4] !== next[4];
}

/** @type {(target: number) => string} */
const targetColour = (target) => ["blue", "violet", "green", "red", "dim"][target % 5];

/** @type {(colour: string) => string} */
const paintOf = (colour) => getComputedStyle(document.body).getPropertyValue(`--${colour}`);

// Returns the brush of a canvas that has been cleared, and that counts in CSS pixels.
/** @type {(canvas: HTMLCanvasElement) => CanvasRenderingContext2D} */
function freshBrush(canvas) {
  canvas.width = canvas.clientWidth * devicePixelRatio;
  canvas.height = canvas.clientHeight * devicePixelRatio;
  const brush = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  brush.scale(devicePixelRatio, devicePixelRatio);
  return brush;
}

// Replaces an element's children. The focus moves to the new one that has the same `data-key`.
/** @type {(parent: HTMLElement, ...children: Child[]) => void} */
function refill(parent, ...children) {
  const focused = document.activeElement;
  const key = focused instanceof HTMLElement && parent.contains(focused) && focused.dataset.key;
  parent.replaceChildren(...children);
  const heir = key && parent.querySelector(`[data-key="${CSS.escape(key)}"]`);
  if (heir instanceof HTMLElement) {
    heir.focus({ preventScroll: true });
  }
}

/** @type {(key: string, isOn: boolean, onclick: () => void, ...label: Child[]) => HTMLButtonElement} */
function choiceButton(key, isOn, onclick, ...label) {
  const button = element("button", { onclick }, ...label);
  button.dataset.key = key;
  button.setAttribute("aria-pressed", String(isOn));
  return button;
}

/** @type {(text: string) => HTMLElement} */
const frozenNotice = (text) => element("p", { className: "notice" }, asSentence(text));

/** @type {(text: string) => string} */
const asSentence = (text) => text.charAt(0).toUpperCase() + text.slice(1).replace(/\.?$/, ".");

address.watch(frozenAddressKeys, () => announce("frozenChoice", null));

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
  "draw",
  "pick",
  "view",
  "view-level",
  "view-layer",
  "view-channel",
  "view-outline",
  "view-inspector",
];

/** @type {(key: string) => string} */
const frozenChoice = (key) => address.get(key) ?? "";

// Back undoes it, unless it is a passing step of a drag or of a held key.
/**
 * @param {AddressChanges} changes
 * @param {boolean} [isPassing]
 */
function chooseOfFrozen(changes, isPassing) {
  const frame = frozenState.frame?.frame ?? null;
  address[isPassing ? "replace" : "go"]({ ...changes, "draw-frame": frame });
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
  return (
    frozenChoice("pick")
      .match(/^(\d{1,6})-(\d{1,6})$/)
      ?.slice(1)
      .map(Number) ?? null
  );
}

/**
 * @param {number} draw
 * @param {boolean} [isPassing]
 */
function chooseDraw(draw, isPassing) {
  const count = frozenState.draws.length;
  if (count) {
    chooseOfFrozen({ draw: within(draw, 1, count) }, isPassing);
  }
}

// Goes to the first draw that qualifies, from that many steps away. It passes those left out.
/**
 * @param {number} steps
 * @param {boolean} [isPassing]
 * @param {(draw: number) => boolean} [qualifies]
 */
function stepDraws(steps, isPassing, qualifies = () => true) {
  const { draws, keptDraws } = frozenState;
  let draw = within(wantedStep().draw + steps, 1, draws.length);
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

/** @type {(rgba: number) => HTMLElement} */
function frozenSwatch(rgba) {
  const swatch = element("i", { className: "frozen-swatch" });
  swatch.style.background = `#${rgba.toString(16).padStart(8, "0")}`;
  return swatch;
}

/** @type {(text: string) => HTMLElement} */
const frozenNotice = (text) => noticeOf(asSentence(text));

address.watch(frozenAddressKeys, () => announce("frozenChoice", null));

// The keys of the tabs "frame" and "profile". They are the HUD's, where a browser leaves those free.
"use strict";

/** @type {(place: number) => number} */
const backOrOn = (place) => (place ? 1 : -1);

/** @type {Record<string, FrozenKey[]>} */
const frozenKeys = {
  frame: [
    [["ArrowLeft", "ArrowRight"], "step one draw", (place, isHeld) => stepDraws(backOrOn(place), isHeld)],
    [["PageUp", "PageDown"], "step ten draws", (place, isHeld) => stepDraws(10 * backOrOn(place), isHeld)],
    [["Home", "End"], "first or last draw", (place) => chooseDraw(place ? Infinity : 1)],
    [[",", "."], "step one pass", (place, isHeld) => stepDraws(backOrOn(place), isHeld, endsPass)],
    [["/"], "filter the events", () => byId("frozen-filter").focus()],
    [["[", "]"], "another inspector", (place) => cycleInspector(backOrOn(place))],
    [["A"], "colour, depth, stencil", () => cycleImage("attachment")],
    [["X"], "view a texture", () => cycleImage("texture")],
    [["L", "K"], "a level, a layer", (place) => cycleImage(place ? "layer" : "level")],
    [["C"], "view one channel", () => chooseChannel(itemAfter(frozenChannels, chosenChannel()))],
    [["I"], "outline the draw", toggleOutline],
    [["+", "-"], "zoom", (place) => zoomPicture(!place)],
    [
      ["Shift+ArrowLeft", "Shift+ArrowRight", "Shift+ArrowUp", "Shift+ArrowDown"],
      "move the cursor",
      (place, isHeld) =>
        movePictureCursor(
          [
            [-1, 0],
            [1, 0],
            [0, -1],
            [0, 1],
          ][place],
          isHeld,
        ),
    ],
    [["Enter"], "pixel history", traceCursor],
    [["E"], "edit the shaders", () => chooseOfFrozen({ "view-inspector": editorName })],
    [["P"], "profile the frame", () => takeProfile()],
    [["4"], "go to the profile", () => address.go({ tab: "profile" })],
  ],
  profile: [
    [["ArrowLeft", "ArrowRight"], "step one rank", (place, isHeld) => stepRanks(backOrOn(place), isHeld)],
    [["[", "]"], "step one bucket", (place, isHeld) => stepBuckets(backOrOn(place), isHeld)],
    [["5", "6", "7", "8", "9"], "regroup the buckets", (place) => toggleCriterion(bucketCriteria[place])],
    [["Y"], "what if, for the bucket", () => measureWhatIf()],
    [["P"], "profile the frame again", () => takeProfile()],
    [["3"], "go to the frame", () => frozenState.frame && address.go({ tab: "frame" })],
  ],
};

/** @type {(key: KeyboardEvent) => string} */
function frozenKeyName({ key, shiftKey }) {
  const isLetter = /^[a-z]$/i.test(key);
  return (shiftKey && (isLetter || key.length > 1) ? "Shift+" : "") + (isLetter ? key.toUpperCase() : key);
}

/** @type {(key: KeyboardEvent) => void} */
function handleFrozenKey(key) {
  const scrolls = /^(Page|Home|End)/.test(key.key) ? ", #frozen-inspector" : "";
  const owners = `input, select, textarea${key.key === "Enter" ? ", button, a, summary" : scrolls}`;
  const isTaken = key.defaultPrevented || (key.target instanceof Element && key.target.matches(owners));
  const name = frozenKeyName(key);
  const found = frozenKeys[currentTab()]?.find(([keys]) => keys.includes(name));
  if (found && !isTaken && !key.ctrlKey && !key.altKey && !key.metaKey) {
    key.preventDefault();
    found[2](found[0].indexOf(name), key.repeat);
  }
}

/** @type {(keys: string[]) => HTMLElement[]} */
function keyCaps(keys) {
  /** @type {Record<string, string>} */
  const arrows = { ArrowLeft: "←", ArrowRight: "→", ArrowUp: "↑", ArrowDown: "↓" };
  const caps = new Set(keys.flatMap((key) => key.split(/(?<=Shift)\+/)));
  return [...caps].map((cap) => element("kbd", {}, arrows[cap] ?? cap));
}

for (const [tab, keys] of Object.entries(frozenKeys)) {
  const rows = keys.flatMap(([names, help]) => [
    element("dt", {}, ...keyCaps(names)),
    element("dd", {}, help),
  ]);
  byId(`${tab}-tab`)
    .querySelector(".frozen-keys dl")
    ?.append(...rows);
}
document.addEventListener("keydown", handleFrozenKey);

// Escape closes the list of keys, and takes the keys back from a field.
document.addEventListener("keydown", ({ key, target }) => {
  if (key === "Escape") {
    document.querySelectorAll(".frozen-keys").forEach((list) => list.removeAttribute("open"));
    if (target instanceof Element && target.matches("#frame-tab :is(input, select, textarea)")) {
      byId("frozen-events").focus();
    }
  }
});

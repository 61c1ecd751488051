// The keys of the tabs "frame" and "profile". They are the HUD's, where a browser leaves them free.
"use strict";

const cursorSteps = { Left: [-1, 0], Right: [1, 0], Up: [0, -1], Down: [0, 1] };

addShortcuts("frame", [
  [
    ["ArrowLeft", "ArrowRight"],
    "Step one draw",
    (place, isHeld) => stepDraws(backOrOn(place), isHeld),
    ["frozen-previous", "frozen-next"],
  ],
  [
    ["PageUp", "PageDown"],
    "Step ten draws",
    (place, isHeld) => stepDraws(10 * backOrOn(place), isHeld),
  ],
  [
    ["Home", "End"],
    "Go to the first or the last draw",
    (place) => chooseDraw(place ? Infinity : 1),
  ],
  [
    [",", "."],
    "Step one pass",
    (place, isHeld) => stepDraws(backOrOn(place), isHeld, endsPass),
    ["frozen-previous-pass", "frozen-next-pass"],
  ],
  [["/"], "Filter the events. Escape leaves the field", () => byId("frozen-filter").focus()],
  [["[", "]"], "Open another inspector", (place) => cycleInspector(backOrOn(place))],
  [["A"], "View colour, depth or stencil", () => cycleImage("attachment")],
  [["X"], "View a texture", () => cycleImage("texture")],
  [["L", "K"], "View another level or layer", (place) => cycleImage(place ? "layer" : "level")],
  [["C"], "View one channel", () => chooseChannel(itemAfter(frozenChannels, chosenChannel()))],
  [["I"], "Outline the draw", toggleOutline, ["frozen-highlight"]],
  [
    ["+", "-"],
    "Zoom in or out",
    (place) => zoomPicture(!place),
    ["frozen-zoom-in", "frozen-zoom-out"],
  ],
  [
    Object.keys(cursorSteps).map((way) => `Shift+Arrow${way}`),
    "Move the cursor",
    (place, isHeld) => movePictureCursor(Object.values(cursorSteps)[place], isHeld),
  ],
  [["Enter"], "Show the history of the cursor's pixel", traceCursor],
  [["E"], "Edit the shaders", () => chooseOfFrozen({ "view-inspector": editorName })],
  [["P"], "Profile the frame", takeProfile],
  [["4"], "Go to the profile", () => address.go({ tab: "profile" })],
]);

addShortcuts("profile", [
  [
    ["ArrowLeft", "ArrowRight"],
    "Step one rank",
    (place, isHeld) => stepRanks(backOrOn(place), isHeld),
  ],
  [["[", "]"], "Step one bucket", (place, isHeld) => stepBuckets(backOrOn(place), isHeld)],
  [[..."56789"], "Regroup the buckets", (place) => toggleCriterion(bucketCriteria[place])],
  [["Y"], "Measure what if, for the bucket", measureWhatIf],
  [["P"], "Profile the frame again", takeProfile, ["profile-take"]],
  [["3"], "Go to the frame", () => frozenState.frame && address.go({ tab: "frame" })],
]);

byId("frame-tab").addEventListener("keydown", ({ key, target }) => {
  if (key === "Escape" && target instanceof Element && target.matches("input, select, textarea")) {
    byId("frozen-events").focus();
  }
});

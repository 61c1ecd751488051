// The timeline's actions, with their keys and buttons.
"use strict";

/** @type {(recording: Recording, step: number) => void} */
const stepFrames = (recording, step) => selectIndex(recording, selectedIndex(recording) + step);

// Each row is a line of the help.
/** @type {{ names: string, text: string, actions: TimelineAction[] }[]} */
const timelineKeys = [
  {
    names: "← →",
    text: "Select the previous or the next frame",
    actions: [
      {
        keys: ["ArrowLeft"],
        button: "previous-frame",
        run: (recording) => stepFrames(recording, -1),
      },
      { keys: ["ArrowRight"], button: "next-frame", run: (recording) => stepFrames(recording, 1) },
    ],
  },
  {
    names: "Home End",
    text: "Select the first or the last frame",
    actions: [
      { keys: ["Home"], run: (recording) => selectIndex(recording, 0) },
      { keys: ["End"], run: (recording) => selectIndex(recording, Infinity) },
    ],
  },
  {
    names: "[ ]",
    text: "Select the previous or the next stutter",
    actions: [
      { keys: ["["], run: (recording) => stepThrough(recording, stuttersOf(recording), -1) },
      { keys: ["]"], run: (recording) => stepThrough(recording, stuttersOf(recording), 1) },
    ],
  },
  {
    names: "W S",
    text: "Zoom in or out",
    actions: [
      { keys: ["w", "+", "="], button: "zoom-in", run: (recording) => zoomFrames(recording, 0.5) },
      { keys: ["s", "-"], button: "zoom-out", run: (recording) => zoomFrames(recording, 2) },
    ],
  },
  {
    names: "A D",
    text: "Scroll back or forward",
    actions: [
      { keys: ["a"], run: (recording) => scrollFrames(recording, -0.2) },
      { keys: ["d"], run: (recording) => scrollFrames(recording, 0.2) },
    ],
  },
  {
    names: "0",
    text: "Show all frames",
    actions: [{ keys: ["0"], button: "show-all", run: showAllFrames }],
  },
  {
    names: "L",
    text: "Pause a live view, or go back to live",
    actions: [{ keys: ["l"], button: "follow-live", run: toggleFollowing }],
  },
  {
    names: "/",
    text: "Type a query. Escape leaves the field",
    actions: [{ keys: ["/"], run: () => byId("query-text").focus() }],
  },
  {
    names: "P N",
    text: "Select the query's previous or next hit",
    actions: [
      {
        keys: ["p"],
        button: "previous-hit",
        run: (recording) => stepThrough(recording, queryHits(recording), -1),
      },
      {
        keys: ["n"],
        button: "next-hit",
        run: (recording) => stepThrough(recording, queryHits(recording), 1),
      },
    ],
  },
  {
    names: "1 2",
    text: "Compare the shown frames, as A or as B",
    actions: [
      { keys: ["1"], button: "compare-as-a", run: (recording) => compareShownAs(recording, "a") },
      { keys: ["2"], button: "compare-as-b", run: (recording) => compareShownAs(recording, "b") },
    ],
  },
  {
    names: "?",
    text: "Show this help",
    actions: [
      {
        keys: ["?"],
        button: "show-keys",
        run: () => controlById("key-help", HTMLDialogElement).showModal(),
      },
    ],
  },
];

const timelineActions = timelineKeys.flatMap((row) => row.actions);

for (const { button, run } of timelineActions) {
  if (button) {
    byId(button).onclick = withRecording(run);
  }
}

for (const { names, text } of timelineKeys) {
  const keys = names.split(" ").map((name) => element("kbd", {}, name));
  byId("key-list").append(element("dt", {}, ...keys), element("dd", {}, text));
}

document.addEventListener("keydown", (event) => {
  const key = event.key?.length === 1 ? event.key.toLowerCase() : event.key;
  const action = timelineActions.find(({ keys }) => keys.includes(key));
  const isTaken =
    event.defaultPrevented ||
    event.ctrlKey ||
    event.altKey ||
    event.metaKey ||
    (event.target instanceof Element && event.target.closest("input, select, textarea, dialog"));
  if (action && !isTaken && shown.recording?.count && currentTab() === "timeline") {
    event.preventDefault();
    action.run(shown.recording);
  }
});

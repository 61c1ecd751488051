// The timeline's actions, with their keys and buttons.
"use strict";

// The action waits until there are frames.
/** @type {(act: (recording: Recording, step: 1 | -1) => void) => Shortcut[2]} */
const withFrames = (act) => (place) =>
  shown.recording?.count && act(shown.recording, backOrOn(place));

const zoomInOrOut = withFrames((recording, step) => zoomFrames(recording, 2 ** step));

addShortcuts("timeline", [
  [
    ["ArrowLeft", "ArrowRight"],
    "Select the previous or the next frame",
    withFrames((recording, step) => selectIndex(recording, selectedIndex(recording) + step)),
    ["previous-frame", "next-frame"],
  ],
  [
    ["Home", "End"],
    "Select the first or the last frame",
    withFrames((recording, step) => selectIndex(recording, step * Infinity)),
  ],
  [
    ["[", "]"],
    "Select the previous or the next stutter",
    withFrames((recording, step) => stepThrough(recording, stuttersOf(recording), step)),
  ],
  [["W", "S"], "Zoom in or out", zoomInOrOut, ["zoom-in", "zoom-out"]],
  [["+", "-"], "The same", zoomInOrOut],
  [
    ["A", "D"],
    "Scroll back or forward",
    withFrames((recording, step) => scrollFrames(recording, 0.2 * step)),
  ],
  [["0"], "Show all frames", withFrames(showAllFrames), ["show-all"]],
  [["L"], "Pause a live view, or go back to live", withFrames(toggleFollowing), ["follow-live"]],
  [["/"], "Type a query. Escape leaves the field", () => byId("query-text").focus()],
  [
    ["P", "N"],
    "Select the query's previous or next hit",
    withFrames((recording, step) => stepThrough(recording, queryHits(recording), step)),
    ["previous-hit", "next-hit"],
  ],
  [
    ["1", "2"],
    "Compare the shown frames, as A or as B",
    withFrames((recording, step) => compareShownAs(recording, step < 0 ? "a" : "b")),
    ["compare-as-a", "compare-as-b"],
  ],
]);

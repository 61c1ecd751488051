// Takes in a frozen frame, from the app or a snapshot, and shows what holds for all of it.
"use strict";

// For an address that leads to another frame, in which these mean nothing.
const noDrawChosen = Object.fromEntries(
  ["draw-frame", "draw", "pick", "view", "view-level", "view-layer"].map((key) => [key, null]),
);

// The address may be of a frame that was frozen earlier.
/** @type {(frame: number) => void} */
function forgetOtherFrame(frame) {
  if ((address.get("draw-frame") ?? String(frame)) !== String(frame)) {
    address.replace(noDrawChosen);
  }
}

/** @type {(frame: FrameDescription) => void} */
function setFrozenFrame(frame) {
  forgetOtherFrame(frame.frame);
  const selected = frozenState.frame?.selected ?? frame.selected;
  frozenState.frame = { ...frame, selected };
  frozenState.draws = frame.events.filter(([draw]) => draw);
  announce("frozenFrame", frozenState.frame);
  announce("frozenChoice", null);
}

/** @type {(step: FrozenStep | null) => void} */
function setFrozenStep(step) {
  frozenState.step = step;
  announce("frozenStep", step);
}

/** @type {(profile: FrameProfile | null) => void} */
function setFrozenProfile(profile) {
  frozenState.profile = profile;
  announce("frozenProfile", profile);
}

function closeFrozenFrame() {
  Object.assign(frozenState, { frame: null, draws: [] });
  announce("frozenFrame", null);
  setFrozenStep(null);
  setFrozenProfile(null);
  showFrozenProblem(null);
}

/** @type {(frame: FrameDescription) => HTMLElement} */
function replayBadge({ replay, differing_pixels: pixels }) {
  const text = pixels ? `replay differs in ${plural(pixels, "pixel")}` : `${replay} replay`;
  const title = "How a replay of the whole frame compares with the app's own picture";
  const badge = element("span", { className: "frozen-badge", title }, text);
  return tint(badge, { exact: "green", partial: "amber", differs: "red" }[replay]);
}

function showFrozenNotices() {
  const { frame, snapshot, step } = frozenState;
  const notices = [...(frame?.caveats ?? []), ...(snapshot ? snapshotLacks(snapshot) : [])];
  const conditions = step?.conditions ?? snapshot?.conditions;
  const edits = conditions?.shader_edits;
  const changes = [
    ...(conditions?.experiments ?? []),
    ...(edits ? [plural(edits, "shader edit")] : []),
  ];
  const altered = element(
    "span",
    { className: "frozen-badge" },
    `altered by ${changes.join(", ")}`,
  );
  byId("frozen-notices").replaceChildren(...notices.map(frozenNotice));
  byId("frozen-badges").replaceChildren(
    ...(frame ? [replayBadge(frame)] : []),
    ...(changes.length ? [tint(altered, "amber")] : []),
  );
}

listen("frozenFrame", (frame) => {
  byId("frozen-count").textContent = `of ${format(frozenState.draws.length)}`;
  byId("frozen-save").hidden = !frozenState.link || !frame;
  inputById("frozen-draw").max = String(frozenState.draws.length);
});

function showDrawNumber() {
  inputById("frozen-draw").value = String(wantedStep().draw);
}

listen("frozenChoice", showDrawNumber);

listen("frozenStep", (step) => {
  showFrozenNotices();
  byId("frozen-origin").replaceChildren(
    step?.origin ?? "",
    element("code", {}, step?.source?.trim() ?? ""),
  );
  byId("frozen-origin").hidden = !step?.origin;
});

// The tab fills what the bars above it leave of the window.
function fitFrameTab() {
  const tab = byId("frame-tab");
  tab.style.setProperty("--top", `${tab.getBoundingClientRect().top + scrollY}px`);
}

new ResizeObserver(() => requestAnimationFrame(fitFrameTab)).observe(document.body);
listen("tab", fitFrameTab);

// A number that is out of range may leave the choice as it was.
byId("frozen-draw").onchange = () => {
  chooseDraw(Math.round(inputById("frozen-draw").valueAsNumber) || 1);
  showDrawNumber();
};
byId("frozen-origin").onclick = () => chooseOfFrozen({ "view-inspector": "stack" });
byId("frozen-save").onclick = downloadSnapshot;

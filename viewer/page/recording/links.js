// Small elements that several views share.
"use strict";

const ownCounters = ["hud_ms", "disturbed_ms", "sampling_ms"];

// Its name says "estimated" where it is.
/** @type {(column: Pick<Column, "name" | "label">) => HTMLElement} */
function counterName({ name, label }) {
  const note = ownCounters.includes(name) ? [" ", aside("(vhud's own)")] : [];
  return element("span", { title: label }, name, ...note);
}

// It leads to the timeline. Plain text for a frame that the recording does not hold.
/** @type {(recording: Recording, frame: number) => Child} */
function frameLink(recording, frame) {
  const onclick = () => address.go({ ...selecting(recording, frame), tab: "timeline" });
  return recording.indexOf(frame) < 0 ? String(frame) : linkButton(String(frame), onclick);
}

// A link that selects the nearest frame which passes the test, in the tab that shows.
/** @type {(recording: Recording, index: number, test: FrameTest) => Child[]} */
function offerNearest(recording, index, test) {
  const frame = recording.frames.number[findNearest(recording, index, test)];
  const link = linkButton(`frame ${frame}`, () => address.go(selecting(recording, frame)));
  return frame ? [" The nearest that has some is ", link, "."] : [];
}

/** @type {Record<string, string>} */
const causeColours = {
  shader: "amber",
  upload: "orange",
  readback: "pink",
  cpu: "green",
  blocked: "red",
  gpu: "violet",
  present: "dim",
};

/** @type {(hitch: Hitch | null) => string} */
const colourOfHitch = (hitch) => causeColours[hitch?.cause ?? ""] ?? "slate";

/** @type {(hitch: Hitch) => HTMLElement} */
function causeBadge(hitch) {
  return tint(element("span", { className: "cause" }, hitch.cause), colourOfHitch(hitch));
}

/** @type {(site: Site) => HTMLElement} */
function siteRow(site) {
  const place = aside([placeOfSite(site), site.isInlined && "inlined"].filter(Boolean).join(", "));
  place.title = site.file;
  return element(
    "div",
    { className: site.isRuntime ? "site runtime" : "site" },
    element("span", {}, site.name, " ", place),
    element("code", {}, site.source),
  );
}

/** @type {(sites: Site[]) => HTMLElement[]} */
function siteList(sites) {
  const problems = [...new Set(sites.map((site) => site.problem))].filter(Boolean);
  const rows = [...sites.map(siteRow), ...problems.map(remark)];
  return sites.length ? [element("div", { className: "stack" }, ...rows)] : [];
}

// What the user is typing stays until the page has something else to show there.
/** @type {(field: HTMLInputElement, value: string | number, isUrgent?: boolean) => void} */
function showInField(field, value, isUrgent = true) {
  const isTyping = field === document.activeElement;
  if (!isTyping || (isUrgent && field.dataset.shown !== String(value))) {
    field.value = field.dataset.shown = String(value);
  }
}

// Runs the action for an entered text. The field then shows what came of it.
/** @type {(field: HTMLInputElement, action: (recording: Recording) => void) => void} */
function onEntered(field, action) {
  field.onchange = withRecording((recording) => {
    delete field.dataset.shown;
    action(recording);
    redrawRecordingViews();
  });
}

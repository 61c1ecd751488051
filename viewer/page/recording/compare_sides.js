// The two sides of a comparison. The keys "a" and "b" of the address hold their ranges, and "aIn"
// and "bIn" their recordings: "1" is the shown one, and any other is a key of `shown.others`.
"use strict";

/** @type {SideKey[]} */
const sideKeys = ["a", "b"];

/** @type {(key: SideKey) => string} */
const sourceOfSide = (key) =>
  address.get(`${key}In`) ?? (key === "b" && shown.others.has("2") ? "2" : "1");

// Without a choice, one recording's first half is compared with its second. Null for a file that
// has yet to be picked.
/** @type {(main: Recording, key: SideKey) => FrameRange | null} */
function rangeOfSide(main, key) {
  const source = sourceOfSide(key);
  const recording = source === "1" ? main : shown.others.get(source);
  const asked = parseRange(address.get(key));
  if (!recording || asked) {
    return recording && asked ? heldRange(recording, asked) : null;
  }
  if (sourceOfSide("a") !== sourceOfSide("b")) {
    return frameRange(recording);
  }
  const middle = Math.floor((recording.firstFrame + recording.lastFrame) / 2);
  return heldRange(
    recording,
    key === "a" ? { from: 0, to: middle } : { from: middle + 1, to: Infinity },
  );
}

// The second side leads to the comparison.
/** @type {(recording: Recording, key: SideKey) => void} */
function compareShownAs(recording, key) {
  const changes = { [key]: rangeText(shownRange(recording)), [`${key}In`]: "1" };
  address.go(key === "b" ? { ...changes, tab: "compare" } : changes);
}

/** @type {(key: SideKey, file: File) => Promise<void>} */
async function openComparedFile(key, file) {
  const mostBytes = 2 ** 29;
  const recording = new Recording({ name: file.name });
  let problem = `is over ${formatBytes(mostBytes)}; compare it with vhud diff`;
  try {
    if (file.size <= mostBytes) {
      recording.append(new Uint8Array(await file.arrayBuffer()));
      recording.finish();
      problem = recording.count ? "" : recording.problem || "has no frames";
    }
  } catch (error) {
    problem = `cannot be read: ${messageOf(error)}`;
  }
  updateById(`${key}-problem`, problem && `${file.name} ${problem}.`);
  if (!problem) {
    const source = `file:${file.name}`;
    shown.others.set(source, recording);
    address.go({
      [`${key}In`]: source,
      [key]: sourceOfSide(key) === source ? address.get(key) : null,
    });
    redrawRecordingViews();
  }
}

/** @type {(key: SideKey) => HTMLElement} */
function makeSide(key) {
  const name = key.toUpperCase();
  /** @type {<Kind extends HTMLElement>(control: Kind, label: string) => Kind} */
  function labelled(control, label) {
    control.setAttribute("aria-label", `${label} of ${name}`);
    return control;
  }
  const menu = labelled(element("select", { id: `${key}-source` }), "Recording");
  const from = labelled(element("input", { id: `${key}-from`, type: "number" }), "First frame");
  const to = labelled(element("input", { id: `${key}-to`, type: "number" }), "Last frame");
  const picker = element("input", {
    id: `${key}-file`,
    type: "file",
    accept: ".vhud",
    hidden: true,
  });
  menu.onchange = () => address.go({ [`${key}In`]: menu.value, [key]: null });
  picker.onchange = () => {
    if (picker.files?.[0]) {
      openComparedFile(key, picker.files[0]);
    }
    // Or to pick the same file again would be no change.
    picker.value = "";
  };
  for (const field of [from, to]) {
    onEntered(field, () => {
      const range = parseRange(`${from.value}-${to.value}`);
      address.go({ [key]: range && rangeText(range) });
    });
  }
  const frames = element("div", { className: "tool" }, aside("Frames"), from, aside("to"), to);
  const open = element("button", { onclick: () => picker.click() }, "Open a .vhud file");
  return element(
    "section",
    {},
    element("div", { className: "controls" }, element("h2", {}, name), menu, frames, open, picker),
    element("p", { id: `${key}-problem`, className: "error" }),
    element("canvas", { id: `${key}-strip` }),
  );
}

/** @type {(main: Recording, key: SideKey, topMs: number) => void} */
function drawSide(main, key, topMs) {
  const range = rangeOfSide(main, key);
  const source = sourceOfSide(key);
  const names = new Map([
    ["1", main.name],
    ...[...shown.others].map(([id, { name }]) => /** @type {const} */ ([id, name])),
  ]);
  getOrAdd(names, source, () => source.replace(/^file:/, ""));
  updateById(
    `${key}-source`,
    ...[...names].map(([value, name]) => element("option", { value }, name)),
  );
  const menu = controlById(`${key}-source`, HTMLSelectElement);
  if (menu.value !== source) {
    menu.value = source;
  }
  const { from = "", to = "" } =
    (range?.end === range?.first ? parseRange(address.get(key)) : range) ?? {};
  const isMoving = source === "1" && main.isLive && !address.get(key);
  showInField(inputById(`${key}-from`), from, !isMoving);
  showInField(inputById(`${key}-to`), to, !isMoving);
  const strip = controlById(`${key}-strip`, HTMLCanvasElement);
  if (range && range.end > range.first) {
    paintStrip(strip, range, topMs, 0);
  } else {
    penOf(strip);
  }
}

byId("compare-sides").append(...sideKeys.map(makeSide));

addRecordingView({
  tabs: ["timeline"],
  everyMs: Infinity,
  about: () => sideKeys.map((key) => [address.get(key), sourceOfSide(key)]),
  draw() {
    for (const key of sideKeys) {
      const range = sourceOfSide(key) === "1" && parseRange(address.get(key));
      updateById(
        `compare-as-${key}`,
        `as ${key.toUpperCase()}`,
        range ? aside(` (now ${range.from} to ${range.to})`) : "",
      );
    }
  },
});

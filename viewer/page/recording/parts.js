// The parts of a frame's time, as one bar in which they add up.
"use strict";

const frameParts = [
  { counter: "app_ms", name: "app", colour: "green", needsTiming: true },
  { counter: "driver_ms", name: "driver", colour: "blue", needsTiming: true },
  { counter: "blocked_ms", name: "blocked", colour: "red", needsTiming: true },
  { counter: "gpu_wait_ms", name: "GPU waits", colour: "violet" },
  { counter: "present_ms", name: "present", colour: "dim" },
  { counter: "hud_ms", name: "HUD", colour: "amber" },
  { counter: "idle_ms", name: "idle", colour: "faint" },
];

/** @type {(counter: string, frame: number) => boolean} */
function hasValue(counter, frame) {
  return !Number.isNaN(valuesOf(columnNamed(counter))[frame]);
}

// Their means over some frames. Those whose calls were not all timed share one part for three.
/** @type {(chosen: number[]) => Part[]} */
function partsOf(chosen) {
  /** @type {(counter: string) => number} */
  function meanOf(counter) {
    const values = valuesOf(columnNamed(counter));
    return chosen.reduce((sum, frame) => sum + values[frame], 0) / chosen.length;
  }
  const isTimed = chosen.every((frame) => hasValue("app_ms", frame));
  const parts = frameParts
    .filter((part) => isTimed || !part.needsTiming)
    .map((part) => ({ ...part, ms: meanOf(part.counter) }));
  const restMs = parts.reduce((rest, part) => rest - part.ms, meanOf("frame_ms"));
  const rest = { name: "app, driver and blocked", colour: "green", ms: Math.max(restMs, 0) };
  return (isTimed ? parts : [rest, ...parts]).filter((part) => part.ms > 0);
}

/** @type {(chosen: number[]) => HTMLElement} */
function partsBar(chosen) {
  const parts = partsOf(chosen);
  const totalMs = parts.reduce((sum, part) => sum + part.ms, 0);
  const bar = element("div", { className: "parts" });
  const legend = element("div", { className: "legend" });
  for (const { name, colour, ms } of parts) {
    const piece = element("div", { title: `${name}  ${format(ms, "ms")}` });
    piece.style.flex = `${ms / totalMs} 0 0`;
    piece.style.background = `var(--${colour})`;
    bar.append(piece);
    legend.append(legendEntry(colour, name, element("b", {}, format(ms, "ms"))));
  }
  legend.append(element("span", { className: "dim" }, `in all ${format(totalMs, "ms")}`));
  return element("div", {}, bar, legend);
}

/** @type {(frame: number) => boolean} */
function hasParts(frame) {
  return hasValue("gpu_wait_ms", frame) && hasValue("frame_ms", frame);
}

function showParts() {
  const counted = [...allFrames.number.keys()].slice(data.first_counted).filter(hasParts);
  const timed = counted.filter((frame) => hasValue("app_ms", frame));
  /** @type {(title: string, chosen: number[]) => HTMLElement} */
  const row = (title, chosen) =>
    element(
      "div",
      { className: "track" },
      element("div", {}, title, element("small", {}, `mean of ${plural(chosen.length, "frame")}`)),
      partsBar(chosen),
    );
  const isSample = timed.length > 0 && timed.length < counted.length;
  byId("parts").hidden = counted.length === 0;
  byId("part-list").replaceChildren(
    row("All frames", counted),
    ...(isSample ? [row("Frames whose calls were timed", timed)] : []),
  );
}

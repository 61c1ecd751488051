// The overview, the strip and the charts as one surface: what the pointer does on it, and the
// lines that cross it.
"use strict";

/** @type {{ hovered: number, drag: TrackDrag | null }} */
const trackPointer = { hovered: 0, drag: null };

// The frame whose values the heads of the tracks show.
/** @type {(recording: Recording) => number} */
function readoutIndex(recording) {
  const hovered = recording.indexOf(trackPointer.hovered);
  return hovered >= 0 ? hovered : selectedIndex(recording);
}

/** @type {(recording: Recording) => void} */
function drawReadouts(recording) {
  const index = readoutIndex(recording);
  const hitch = recording.stutters.values[index] ? hitchAt(recording, index) : null;
  const place = `frame ${recording.frames.number[index]}, at ${format(
    recording.frames.seconds[index],
    "seconds",
  )}`;
  updateById(
    "strip-head",
    legendEntry("bar", "busy time", element("b", {}, format(recording.busy[index], "ms"))),
    legendEntry("own", "vhud's own"),
    ...(hitch ? [causeBadge(hitch)] : []),
    element("span", { className: "dim place" }, index < 0 ? "" : place),
  );
  drawChartHeads(recording, index);
}

/** @type {(plot: Plot) => void} */
function paintSelection(plot) {
  const { pen, range, y, h } = plot;
  const frame = selectedFrame(range.recording);
  const width = Math.max(plotX(plot, frame + 1) - plotX(plot, frame), 3);
  if (frame >= range.from && frame <= range.to) {
    pen.fillStyle = `${cssColour("text")}${width > 8 ? "24" : "50"}`;
    pen.fillRect(plotX(plot, frame + 0.5) - width / 2, y, width, h);
  }
}

/** @type {(recording: Recording) => void} */
function drawStrip(recording) {
  const range = shownRange(recording);
  const strip = controlById("strip", HTMLCanvasElement);
  const plot = paintStrip(strip, range, stripTopMs(range));
  const hits = queryHits(recording);
  paintTicks(plot, "own", 3, recording.valuesOf("disturbed_ms"));
  if (hits.length) {
    const areHits = new Float64Array(recording.count);
    hits.forEach((index) => (areHits[index] = 1));
    paintTicks(plot, "lemon", 5, areHits);
  }
  paintSelection(plot);
  const frame = selectedFrame(recording);
  const text = `frame ${frame}, ${format(recording.busy[selectedIndex(recording)], "ms")}`;
  const values = { min: recording.firstFrame, max: recording.lastFrame, now: frame, text };
  Object.entries(values).forEach(([name, value]) =>
    strip.setAttribute(`aria-value${name}`, String(value)),
  );
}

/** @type {(recording: Recording) => void} */
function drawOverview(recording) {
  const canvas = controlById("overview", HTMLCanvasElement);
  const range = frameRange(recording);
  const w = Math.max(canvas.clientWidth - 2 * plotGutter, 1);
  const plot = { pen: penOf(canvas), range, x: plotGutter, y: 0, w, h: canvas.clientHeight };
  const { pen, x, h } = plot;
  const { from, to } = shownRange(recording);
  const [left, right] = [plotX(plot, from), plotX(plot, to + 1)].map(Math.round);
  paintBands(plot);
  paintBars(
    plot,
    recording.derive("top", () => stripTopMs(range)),
    false,
  );
  pen.fillStyle = `${cssColour("page")}b0`;
  pen.fillRect(x, 0, left - x, h);
  pen.fillRect(right, 0, x + w - right, h);
  pen.strokeStyle = cssColour(right - left < w ? "dim" : "line");
  pen.strokeRect(left + 0.5, 0.5, Math.max(right - left - 1, 1), h - 1);
  pen.fillStyle = cssColour("dim");
  pen.textAlign = "right";
  pen.fillText("all", x - 6, h / 2 + 4);
}

// How far across the plots the pointer is, from 0 to 1.
/** @type {(event: MouseEvent) => number} */
function pointedShare({ clientX }) {
  const { left, width } = byId("strip").getBoundingClientRect();
  return within((clientX - left - plotGutter) / (width - 2 * plotGutter), 0, 1);
}

// Where frames share a pixel, the one that its bar shows. A stutter nearby draws the pointer to it.
/** @type {(range: FrameRange, share: number) => number} */
function pointedFrame(range, share) {
  const { recording } = range;
  const pixel = 1 / (byId("strip").clientWidth - 2 * plotGutter);
  /** @type {(pixels: number) => number} */
  function slowestNear(pixels) {
    const [from, to] = [-pixels, pixels].map((by) =>
      frameAtShare(range, within(share + by * pixel, 0, 1)),
    );
    return highestIn(recording.busy, recording.seek(from), recording.seek(to + 1));
  }
  const near = slowestNear(range.end - range.first > 0.125 / pixel ? 4 : 0);
  return recording.frames.number[recording.stutters.values[near] ? near : slowestNear(0.5)];
}

/** @type {(start: number, end: number) => void} */
function showTrackCursor(start, end) {
  const { style } = byId("track-cursor");
  const width = byId("strip").clientWidth - 2 * plotGutter;
  style.left = `${plotGutter + Math.min(start, end) * width}px`;
  style.width = `${Math.abs(end - start) * width}px`;
  byId("track-cursor").hidden = false;
}

/** @type {(recording: Recording, drag: TrackDrag, share: number) => void} */
function dragTracks(recording, drag, share) {
  const width = drag.to - drag.from;
  const middle = frameAtShare(frameRange(recording), share);
  const from =
    drag.kind === "overview" ? middle - width / 2 : drag.from + (drag.share - share) * width;
  if (drag.kind === "zoom") {
    showTrackCursor(drag.share, share);
  } else {
    address[drag.hasMoved ? "replace" : "go"](
      showingRange(slidRange(recording, from, from + width)),
    );
  }
  drag.hasMoved = true;
}

/** @type {(event: Event) => boolean} */
const isOnPlot = ({ target }) => target instanceof Element && target.closest(".plot") !== null;

/** @type {Record<string, (recording: Recording, event: PointerEvent & WheelEvent) => void>} */
const trackListeners = {
  pointerdown(recording, event) {
    const isOnOverview = event.target === byId("overview");
    if (event.button === 0 && (isOnOverview || isOnPlot(event))) {
      const { from, to } = shownRange(recording);
      const kind = isOnOverview ? "overview" : event.shiftKey ? "scroll" : "zoom";
      const share = pointedShare(event);
      trackPointer.drag = { kind, from, to, share, x: event.clientX, hasMoved: false };
      byId("tracks").setPointerCapture(event.pointerId);
      // A followed recording would move away under the drag.
      address.go(showingRange(shownRange(recording)));
      if (isOnOverview) {
        dragTracks(recording, trackPointer.drag, share);
      }
    }
  },
  pointermove(recording, event) {
    const { drag } = trackPointer;
    const share = pointedShare(event);
    if (drag && (drag.hasMoved || Math.abs(event.clientX - drag.x) > 4)) {
      dragTracks(recording, drag, share);
    } else if (!drag) {
      showTrackCursor(share, share);
      byId("track-cursor").hidden = !isOnPlot(event);
      const isRead = isOnPlot(event) && !isFollowing(recording);
      trackPointer.hovered = isRead ? pointedFrame(shownRange(recording), share) : 0;
      drawReadouts(recording);
    }
  },
  pointerup(recording, event) {
    const { drag } = trackPointer;
    trackListeners.pointercancel(recording, event);
    if (drag && !drag.hasMoved) {
      address.go(selecting(recording, pointedFrame(shownRange(recording), drag.share)));
      byId("strip").focus({ preventScroll: true });
    } else if (drag?.kind === "zoom") {
      const ends = [drag.share, pointedShare(event)].map((share) => frameAtShare(drag, share));
      address.go(showingRange(frameRange(recording, Math.min(...ends), Math.max(...ends))));
    }
  },
  pointercancel(recording, event) {
    trackPointer.drag = null;
    trackListeners.pointerleave(recording, event);
  },
  pointerleave(recording) {
    trackPointer.hovered = 0;
    byId("track-cursor").hidden = true;
    drawReadouts(recording);
  },
  wheel(recording, event) {
    const isSideways = Math.abs(event.deltaX) > Math.abs(event.deltaY);
    const pixels = (isSideways ? event.deltaX : event.deltaY) * (event.deltaMode ? 40 : 1);
    if (!isOnPlot(event) || !(event.ctrlKey || event.shiftKey || isSideways)) {
      return;
    }
    event.preventDefault();
    if (event.ctrlKey) {
      zoomFrames(recording, 2 ** (pixels / 250), pointedShare(event));
    } else {
      scrollFrames(recording, pixels / 1000);
    }
  },
};

for (const [name, listener] of Object.entries(trackListeners)) {
  byId("tracks").addEventListener(name, (event) => {
    if (shown.recording?.count) {
      listener(shown.recording, /** @type {PointerEvent & WheelEvent} */ (event));
    }
  });
}

// Otherwise the heads would go on showing the frame under a pointer that rests there.
byId("tracks").addEventListener("keydown", () => (trackPointer.hovered = 0));

addRecordingView({ tabs: ["timeline"], everyMs: 250, about: rangeChoice, draw: drawOverview });

addRecordingView({
  tabs: ["timeline"],
  everyMs: 30,
  about: (recording) => [
    rangeChoice(recording),
    selectedFrame(recording),
    ...["query", "charts"].map(address.get),
  ],
  draw(recording) {
    drawStrip(recording);
    drawCharts(recording);
    drawReadouts(recording);
  },
});

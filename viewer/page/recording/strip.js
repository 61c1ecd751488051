// The frame strip: a bar for each frame, with stutters, bands and marks. It also paints what the
// charts have under their curves.
"use strict";

// On either side of each plot, so that they all line up.
const plotGutter = 56;
// Times a power of ten. Their halves are round too.
const axisTops = [1, 1.2, 1.6, 2, 3, 4, 5, 6, 8];

// Where a frame's bar starts.
/** @type {(plot: Plot, frame: number) => number} */
const plotX = ({ range, x, w }, frame) =>
  x + (w * (frame - range.from)) / (range.to - range.from + 1);

// Frames that share a pixel share a slot. Its borders stay with the frames as the range moves.
/** @type {(range: FrameRange, most: number, visit: (first: number, end: number) => void) => void} */
function forEachSlot({ recording, from, to, first, end }, most, visit) {
  const step = Math.ceil((to - from + 1) / Math.max(most, 1));
  for (let start = first; start < end; ) {
    const next = recording.seek((Math.floor(recording.frames.number[start] / step) + 1) * step);
    const slotEnd = within(next, start + 1, end);
    visit(start, slotEnd);
    start = slotEnd;
  }
}

// The index of the highest known value, or `first` for none.
/** @type {(values: Float64Array, first: number, end: number) => number} */
function highestIn(values, first, end) {
  let highest = first;
  for (let index = first + 1; index < end; index++) {
    highest = values[index] > values[highest] || Number.isNaN(values[highest]) ? index : highest;
  }
  return highest;
}

// The least of those steps times a power of ten that is no less.
/** @type {(least: number, steps?: number[]) => number} */
function roundStep(least, steps = [1, 2, 5]) {
  const power = 10 ** Math.floor(Math.log10(least));
  return power * (steps.find((step) => step * power >= least) ?? 10);
}

// One long hitch is cut off, or it would flatten all other bars.
/** @type {(range: FrameRange) => number} */
function stripTopMs(range) {
  const { busy } = range.recording;
  /** @type {number[]} */
  const bars = [];
  forEachSlot(range, 1000, (first, end) => bars.push(busy[highestIn(busy, first, end)]));
  const { p95, max } = figuresOf(knownValues(Float64Array.from(bars), 0, bars.length));
  return roundStep(Math.min(max, 6 * p95) || 1, axisTops);
}

/** @type {(plot: Plot, hasLabels?: boolean) => void} */
function paintBands(plot, hasLabels = false) {
  const { pen, range, y, h } = plot;
  for (const stretch of stretchesIn(range)) {
    const label = alterationsOf(stretch).join(" + ");
    const left = plotX(plot, Math.max(stretch.from, range.from));
    const width = Math.max(plotX(plot, Math.min(stretch.to, range.to) + 1) - left, 1);
    if (label) {
      pen.fillStyle = `${cssColour("violet")}1f`;
      pen.fillRect(left, y, width, h);
    }
    if (label && hasLabels) {
      pen.save();
      pen.beginPath();
      pen.rect(left, y - 15, width, 15);
      pen.fillStyle = `${cssColour("violet")}50`;
      pen.fill();
      pen.clip();
      pen.fillStyle = cssColour("text");
      pen.fillText(label, left + 4, y - 4);
      pen.restore();
    }
  }
}

// A crowd of marks gets only ticks, which leave the bars readable.
/** @type {(plot: Plot) => void} */
function paintMarks(plot) {
  const { pen, range, x, y, w, h } = plot;
  const marks = range.recording.marks.filter(
    ({ frame }) => frame >= range.from && frame <= range.to,
  );
  const isCrowd = marks.length > w / 30;
  let labelEnd = x;
  pen.fillStyle = cssColour(isCrowd ? "faint" : "dim");
  for (const at of new Set(marks.map((mark) => Math.round(plotX(plot, mark.frame))))) {
    pen.fillRect(at, y, 1, isCrowd ? 3 : h);
  }
  for (const { frame, text } of isCrowd ? [] : marks) {
    const left = plotX(plot, frame) + 4;
    if (left >= labelEnd) {
      pen.fillText(text.slice(0, 32), left, y + 11);
      labelEnd = left + pen.measureText(text.slice(0, 32)).width + 8;
    }
  }
}

/** @type {(recording: Recording, first: number, end: number) => number} */
function meanAppMs(recording, first, end) {
  const [busy, hud] = [recording.busy, recording.valuesOf("hud_ms")];
  let sum = 0;
  let count = 0;
  for (let index = first; index < end; index++) {
    if (!Number.isNaN(busy[index])) {
      sum += busy[index] - (hud[index] || 0);
      count++;
    }
  }
  return sum / count;
}

// A slot shows its slowest frame, and one of many also their mean. The HUD's share of a bar is not
// in the app's colour.
/** @type {(plot: Plot, topMs: number, hasMarkers: boolean) => void} */
function paintBars(plot, topMs, hasMarkers) {
  const { pen, range, y, w, h } = plot;
  const { recording } = range;
  const { busy, frames, stutters } = recording;
  const hud = recording.valuesOf("hud_ms");
  /** @type {(ms: number) => number} */
  const heightOf = (ms) => Math.min((h * ms) / topMs, h);
  forEachSlot(range, w, (first, end) => {
    const marked = highestIn(stutters.values, first, end);
    const slowest = highestIn(busy, first, end);
    const index = stutters.values[marked] && !stutters.values[slowest] ? marked : slowest;
    const left = Math.round(plotX(plot, frames.number[first]));
    const span = Math.max(Math.round(plotX(plot, frames.number[end - 1] + 1)) - left, 1);
    const width = w / (range.to - range.from + 1) >= 4 ? span - 1 : span;
    const height = heightOf(busy[slowest]);
    if (Number.isNaN(height)) {
      pen.fillStyle = `${cssColour("own")}50`;
      pen.fillRect(left, y, width, h);
      return;
    }
    const ownHeight = height - heightOf(busy[slowest] - (hud[slowest] || 0));
    const isStutter = stutters.values[index] === 1;
    const colour = isStutter
      ? cssColour(colourOfHitch(hitchAt(recording, index)))
      : cssColour("bar");
    const isCrowded = end - first > 2;
    pen.globalAlpha = isCrowded ? 0.6 : 1;
    pen.fillStyle = cssColour("own");
    pen.fillRect(left, y + h - height, width, ownHeight);
    pen.fillStyle = colour;
    pen.fillRect(left, y + h - height + ownHeight, width, Math.max(height - ownHeight, 1));
    pen.globalAlpha = 1;
    if (isStutter && hasMarkers) {
      const [middle, tip] = [left + width / 2, Math.max(y + h - height - 2, y + 6)];
      pen.fill(new Path2D(`M${middle} ${tip}l-4 -6h8z`));
    }
    if (isCrowded) {
      const meanHeight = heightOf(meanAppMs(recording, first, end));
      pen.fillStyle = cssColour("bar");
      pen.fillRect(left, y + h - meanHeight, width, meanHeight);
    }
  });
}

/** @type {(plot: Plot, topMs: number) => void} */
function paintStripAxes(plot, topMs) {
  const { pen, range, x, y, w, h } = plot;
  const { recording, from, to } = range;
  pen.textAlign = "right";
  for (const share of [0, 0.5, 1]) {
    const at = Math.round(y + h * (1 - share));
    pen.fillStyle = cssColour("line");
    pen.fillRect(x, at, w, 1);
    pen.fillStyle = cssColour("dim");
    pen.fillText(axisLabel(share * topMs, "ms"), x - 6, at + 4);
  }
  const step = Math.max(roundStep(((to - from + 1) * 120) / w), 1);
  pen.textAlign = "left";
  for (let frame = Math.ceil(from / step) * step; frame <= to && recording.count; frame += step) {
    const left = Math.round(plotX(plot, frame + 0.5));
    const seconds = recording.frames.seconds[recording.seek(frame)];
    const time = ` ${seconds.toFixed(step < 10 ? 2 : 1)} s`;
    const width = pen.measureText(String(frame)).width;
    pen.fillStyle = cssColour("dim");
    pen.fillRect(left, y + h + 1, 1, 9);
    if (left + 4 + width + pen.measureText(time).width <= pen.canvas.clientWidth - 8) {
      pen.fillText(String(frame), left + 4, y + h + 18);
      pen.fillStyle = cssColour("slate");
      pen.fillText(time, left + 6 + width, y + h + 18);
    }
  }
}

/** @type {(value: number, unit: Unit) => string} */
function axisLabel(value, unit) {
  const compact = () =>
    value.toLocaleString("en", { notation: "compact", maximumSignificantDigits: 3 });
  const labels = { ms: () => format(value, "roughMs"), count: compact };
  return unit === "ms" || unit === "count"
    ? labels[unit]()
    : format(value, unit).replace(".0 ", " ");
}

/** @type {(canvas: HTMLCanvasElement, range: FrameRange, topMs: number, right?: number) => Plot} */
function paintStrip(canvas, range, topMs, right = plotGutter) {
  const w = Math.max(canvas.clientWidth - plotGutter - right, 1);
  const plot = { pen: penOf(canvas), range, x: plotGutter, y: 15, w, h: canvas.clientHeight - 37 };
  paintStripAxes(plot, topMs);
  paintBands(plot, true);
  paintBars(plot, topMs, true);
  paintMarks(plot);
  return plot;
}

// Under the bars, for each slot that has such a frame.
/** @type {(plot: Plot, colour: string, height: number, values: Float64Array) => void} */
function paintTicks(plot, colour, height, values) {
  const { pen, range, y, w, h } = plot;
  const numbers = range.recording.frames.number;
  pen.fillStyle = cssColour(colour);
  forEachSlot(range, w, (first, end) => {
    if (values[highestIn(values, first, end)] > 0) {
      const left = plotX(plot, numbers[first]);
      pen.fillRect(
        left,
        y + h + 1,
        Math.max(plotX(plot, numbers[end - 1] + 1) - left, height / 2),
        height,
      );
    }
  });
}

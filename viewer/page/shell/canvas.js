// Painting on a canvas, in the colours of the style sheet.
"use strict";

/** @type {Map<string, string>} */
const cssColours = new Map();

/** @type {(name: string) => string} */
function cssColour(name) {
  return getOrAdd(cssColours, name, () =>
    getComputedStyle(document.body).getPropertyValue(`--${name}`).trim(),
  );
}

// Cleared, and scaled to CSS pixels.
/** @type {(canvas: HTMLCanvasElement) => CanvasRenderingContext2D} */
function penOf(canvas) {
  const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((size) =>
    Math.round(size * devicePixelRatio),
  );
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  if (canvas.width !== width || canvas.height !== height) {
    Object.assign(canvas, { width, height });
  }
  pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  pen.clearRect(0, 0, canvas.clientWidth, canvas.clientHeight);
  pen.font = "11px system-ui, sans-serif";
  pen.textAlign = "left";
  return pen;
}

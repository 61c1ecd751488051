// Puts unpacked pictures onto canvases.
"use strict";

// Alpha would hide the colours, so it is only ever shown as a channel. These loops are plain, since
// a callback for each pixel takes several times as long.
/** @type {(picture: ImageData, channel: number) => Uint32Array} */
function opaquePixels(picture, channel) {
  const pixels = new Uint32Array(picture.data.buffer).slice();
  const shift = 8 * (channel - 1);
  for (let i = 0; i < pixels.length; i++) {
    pixels[i] = (channel ? ((pixels[i] >>> shift) & 255) * 0x10101 : pixels[i]) | 0xff000000;
  }
  return pixels;
}

/** @type {(outline: ImageData, thickness: number) => Uint32Array} */
function outlinePixels({ data, width }, thickness) {
  const orange = 0xff008cff;
  const marks = new Uint32Array(data.buffer);
  const pixels = new Uint32Array(marks.length);
  for (let i = 0; i < marks.length; i++) {
    for (let row = 0; marks[i] >>> 24 && row < thickness; row++) {
      const from = i + row * width;
      pixels.fill(orange, from, from + Math.min(thickness, width - (i % width)));
    }
  }
  return pixels;
}

/** @type {(canvas: HTMLCanvasElement, width: number, pixels: Uint32Array) => HTMLCanvasElement} */
function paintPixels(canvas, width, pixels) {
  const picture = new ImageData(new Uint8ClampedArray(pixels.buffer), width);
  if (canvas.width !== width || canvas.height !== picture.height) {
    Object.assign(canvas, { width, height: picture.height });
  }
  canvas.getContext("2d")?.putImageData(picture, 0, 0);
  return canvas;
}

/** @type {WeakMap<ImageData, string>} */
const smallPictureUrls = new WeakMap();

/** @type {(picture: ImageData, alt: string) => HTMLImageElement} */
function smallPicture(picture, alt) {
  const src =
    smallPictureUrls.get(picture) ??
    paintPixels(element("canvas", {}), picture.width, opaquePixels(picture, 0)).toDataURL();
  smallPictureUrls.set(picture, src);
  return element("img", { src, alt });
}

// The picture: its zoom, its outline, and the value of a pixel. Pixels count from the top left.
"use strict";

const frozenChannels = ["rgb", "red", "green", "blue", "alpha"];

const frozenPicture = {
  zoom: 0, // screen pixels to one of the picture's; 0 fits it in
  centre: [0.5, 0.5],
  /** @type {number[] | null} */
  cursor: null,
  /** @type {number[] | null} */
  pointed: null,
  /** @type {unknown[]} */
  painted: [],
  /** @type {unknown[]} */
  outlined: [],
};

/** @type {() => string} */
const chosenChannel = () =>
  frozenChannels.find((name) => name === frozenChoice("view-channel")) ?? "rgb";

// Where the picture lies in its frame.
/** @type {() => { scale: number, fit: number, size: number[], corner: number[] }} */
function pictureLayout() {
  const { width = 1, height = 1 } = frozenState.step?.image.picture ?? {};
  const { clientWidth, clientHeight } = byId("frozen-picture");
  const room = [clientWidth, clientHeight];
  const size = [width, height];
  const largest = Math.min(clientWidth / width, clientHeight / height) || 1;
  const fit = largest >= 2 ? Math.floor(largest) : largest;
  const scale = frozenPicture.zoom || fit;
  const corner = size.map((pixels, axis) => {
    const spare = room[axis] - pixels * scale;
    const wanted = room[axis] / 2 - frozenPicture.centre[axis] * pixels * scale;
    return Math.round(spare >= 0 ? spare / 2 : Math.max(spare, Math.min(wanted, 0)));
  });
  return { scale, fit, size, corner };
}

// Thin lines would be lost where the picture is shown at a fraction of its size.
/** @type {(outline: ImageData | null, scale: number) => void} */
function paintOutline(outline, scale) {
  const canvas = controlById("frozen-outline", HTMLCanvasElement);
  const thickness = Math.min(Math.ceil(0.6 / scale), 4);
  canvas.hidden = !outline || frozenChoice("view-outline") === "off";
  if (
    outline &&
    !canvas.hidden &&
    [outline, thickness].some((each, i) => each !== frozenPicture.outlined[i])
  ) {
    frozenPicture.outlined = [outline, thickness];
    paintPixels(canvas, outline.width, outlinePixels(outline, thickness));
  }
}

function showFrozenPicture() {
  const { picture = null, outline = null } = frozenState.step?.image ?? {};
  const canvas = controlById("frozen-pixels", HTMLCanvasElement);
  const channel = frozenChannels.indexOf(chosenChannel());
  byId("frozen-sheet").hidden = !picture;
  if (picture && [picture, channel].some((each, i) => each !== frozenPicture.painted[i])) {
    if (picture.width !== canvas.width || picture.height !== canvas.height) {
      Object.assign(frozenPicture, { zoom: 0, cursor: null, pointed: null });
    }
    frozenPicture.painted = [picture, channel];
    paintPixels(canvas, picture.width, opaquePixels(picture, channel));
  }
  const { scale, size, corner } = pictureLayout();
  const [left, top, width, height] = [...corner, ...size.map((pixels) => pixels * scale)].map(
    (px) => `${px}px`,
  );
  Object.assign(byId("frozen-sheet").style, {
    left,
    top,
    width,
    height,
    imageRendering: scale >= 1 ? "pixelated" : "auto",
  });
  byId("frozen-zoom").textContent = picture ? `${Math.round(scale * 100)}%` : "";
  paintOutline(outline, scale);
  const { cursor } = frozenPicture;
  byId("frozen-cursor").hidden = !cursor;
  if (cursor) {
    const side = `${Math.max(scale, 7)}px`;
    const [x, y] = cursor.map((pixel) => `${(pixel + 0.5) * scale}px`);
    Object.assign(byId("frozen-cursor").style, { left: x, top: y, width: side, height: side });
  }
  showPixelValue();
}

/** @type {() => number[] | null} */
function pixelToRead() {
  const { width = 0, height = 0 } = frozenState.step?.image.picture ?? {};
  const pixel = frozenPicture.pointed ?? frozenPicture.cursor;
  return pixel && pixel[0] < width && pixel[1] < height ? pixel : null;
}

// The picture has 8 bits a channel, so only the app knows any other value.
const askPixelValue = coalesced(async () => {
  const { step } = frozenState;
  const place = pixelToRead()?.join(" ");
  if (place && step?.index === wantedStep().draw && selectingLine() === frozenExchange.shown) {
    const reply = await askFrozenApp(`${selectingLine()}; cursor ${place}`).catch(() => null);
    if (step === frozenState.step && place === pixelToRead()?.join(" ")) {
      byId("frozen-value").textContent = reply?.value ?? "n/a";
    }
  }
});

function showPixelValue() {
  const { picture, values } = frozenState.step?.image ?? {};
  const pixel = pixelToRead();
  byId("frozen-readout").hidden = !pixel;
  if (!pixel || !picture) {
    return;
  }
  const at = (pixel[1] * picture.width + pixel[0]) * 4;
  const colour = [...picture.data.subarray(at, at + 4)];
  const notes = {
    exact: "",
    rounded: " (as 8 bits)",
    converted: " (as shown; the stored value needs the live app)",
  };
  const asksApp = values === "converted" && frozenState.link;
  byId("frozen-place").textContent = pixel.join(", ");
  byId("frozen-swatch").style.background = `rgb(${colour.slice(0, 3).join(" ")})`;
  byId("frozen-value").textContent = asksApp ? "…" : colour.join(" ") + notes[values ?? "exact"];
  if (asksApp) {
    askPixelValue();
  }
}

// From 0 to 1 within the picture.
/** @type {(pointer: MouseEvent) => number[]} */
function placeInPicture(pointer) {
  const { left, top, width, height } = byId("frozen-sheet").getBoundingClientRect();
  return [(pointer.clientX - left) / width, (pointer.clientY - top) / height];
}

/** @type {(pointer: MouseEvent) => number[] | null} */
function pixelUnder(pointer) {
  const { size } = pictureLayout();
  const place = placeInPicture(pointer);
  return place.every((at) => at >= 0 && at < 1)
    ? place.map((at, axis) => Math.floor(at * size[axis]))
    : null;
}

// The edges may have kept the centre from where it was wanted.
/** @type {() => number[]} */
function shownCentre() {
  const { scale, size, corner } = pictureLayout();
  const { clientWidth, clientHeight } = byId("frozen-picture");
  return [clientWidth, clientHeight].map(
    (room, axis) => (room / 2 - corner[axis]) / (size[axis] * scale),
  );
}

function centreOnCursor() {
  const { size } = pictureLayout();
  frozenPicture.centre =
    frozenPicture.cursor?.map((pixel, axis) => (pixel + 0.5) / size[axis]) ?? frozenPicture.centre;
}

// It goes by powers of two. The place `fixed` stays where it is, or else the cursor is centred.
/**
 * @param {boolean} isIn
 * @param {number[]} [fixed]
 */
function zoomPicture(isIn, fixed) {
  const mostZoom = 64;
  const { scale, fit } = pictureLayout();
  const power = isIn ? Math.floor(Math.log2(scale)) + 1 : Math.ceil(Math.log2(scale)) - 1;
  const zoom = Math.min(2 ** power, Math.max(mostZoom, fit));
  frozenPicture.centre = shownCentre().map((at, axis) =>
    fixed ? fixed[axis] + ((at - fixed[axis]) * scale) / zoom : at,
  );
  frozenPicture.zoom = zoom > fit ? zoom : 0;
  if (!fixed) {
    centreOnCursor();
  }
  showFrozenPicture();
}

/** @type {(steps: number[], isHeld: boolean) => void} */
function movePictureCursor(steps, isHeld) {
  const { scale, size } = pictureLayout();
  const stride = isHeld ? Math.ceil(8 / scale) : 1;
  const from = frozenPicture.cursor ?? shownCentre().map((at, axis) => Math.round(at * size[axis]));
  frozenPicture.cursor = from.map((at, axis) =>
    within(at + steps[axis] * stride, 0, size[axis] - 1),
  );
  frozenPicture.pointed = null;
  centreOnCursor();
  showFrozenPicture();
}

// A texture's pixel has no history.
function traceCursor() {
  if (!frozenPicture.cursor) {
    movePictureCursor([0, 0], false);
  }
  if (frozenState.step?.image.picture && !frozenState.step.image.texture) {
    frozenExchange.traced = "";
    chooseOfFrozen({ pick: frozenPicture.cursor?.join("-") ?? null, "view-inspector": "pixel" });
    loadLiveStep();
  }
}

function handlePicturePointer() {
  const leastDrag = 4;
  const frame = byId("frozen-picture");
  /** @type {{ from: number[], centre: number[], isDrag: boolean } | null} */
  let press = null;
  let wheeled = 0;
  frame.onpointerdown = (pointer) => {
    if (pointer.button === 0 && !byId("frozen-sheet").hidden) {
      frame.setPointerCapture(pointer.pointerId);
      press = { from: [pointer.clientX, pointer.clientY], centre: shownCentre(), isDrag: false };
    }
  };
  frame.onpointermove = (pointer) => {
    if (press) {
      const { scale, size } = pictureLayout();
      const moved = [pointer.clientX - press.from[0], pointer.clientY - press.from[1]];
      press.isDrag ||= Math.hypot(...moved) > leastDrag;
      frozenPicture.centre = press.centre.map(
        (at, axis) => at - moved[axis] / (size[axis] * scale),
      );
      showFrozenPicture();
    }
    frozenPicture.pointed = pixelUnder(pointer);
    showPixelValue();
  };
  frame.onpointerup = (pointer) => {
    if (press && !press.isDrag && pixelUnder(pointer)) {
      frozenPicture.cursor = pixelUnder(pointer);
      showFrozenPicture();
      traceCursor();
    }
    press = null;
  };
  frame.onpointercancel = frame.onpointerleave = () => {
    press = null;
    frozenPicture.pointed = null;
    showPixelValue();
  };
  // A touchpad sends many small turns.
  frame.onwheel = (wheel) => {
    const notch = wheel.deltaMode ? 1 : 50;
    wheel.preventDefault();
    wheeled += wheel.deltaY;
    if (Math.abs(wheeled) >= notch && !byId("frozen-sheet").hidden) {
      zoomPicture(wheeled < 0, placeInPicture(wheel));
      wheeled = 0;
    }
  };
}

/** @type {(zoom: number) => void} */
function setPictureZoom(zoom) {
  frozenPicture.zoom = zoom;
  centreOnCursor();
  showFrozenPicture();
}

listen("frozenStep", () => {
  showFrozenPicture();
  if (!frozenPicture.cursor && pickedPixel() && !frozenState.step?.image.texture) {
    frozenPicture.cursor = pickedPixel();
    showFrozenPicture();
  }
});
address.watch(["pick"], () => {
  frozenPicture.cursor = pickedPixel();
  showFrozenPicture();
});
listen("frozenChoice", showFrozenPicture);
new ResizeObserver(showFrozenPicture).observe(byId("frozen-picture"));
handlePicturePointer();
byId("frozen-fit").onclick = () => setPictureZoom(0);
byId("frozen-actual").onclick = () => setPictureZoom(1);

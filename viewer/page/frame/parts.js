// The parts that a draw's description refers to: runs of rows, and packed pictures.
"use strict";

// Stands for a pixel that is as in the base. Like all pixels here, it is RGBA from the lowest byte.
const unchangedPixel = 0xfffd01fe | 0;

// Decodes QOI (qoiformat.org) straight onto the base, since most of it is runs that change nothing.
/** @type {(picture: ImageData, packed: PackedPicture) => void} */
function applyPackedPicture(picture, packed) {
  const headerSize = 14;
  const bytes = bytesOfBase64(packed.qoi);
  const [width, height] = [4, 8].map((offset) => new DataView(bytes.buffer).getUint32(offset));
  const stride = picture.width;
  const pixels = new Int32Array(picture.data.buffer);
  const seen = new Int32Array(64);
  let [red, green, blue, alpha] = [0, 0, 0, 255];
  let row = packed.top * stride + packed.left;
  let x = 0;
  for (let at = headerSize, left = width * height; left > 0 && at < bytes.length; ) {
    const code = bytes[at++];
    let run = 1;
    if (code >= 0xfe) {
      red = bytes[at++];
      green = bytes[at++];
      blue = bytes[at++];
      alpha = code === 0xff ? bytes[at++] : alpha;
    } else if (code >= 0xc0) {
      run = (code & 63) + 1;
    } else if (code >= 0x80) {
      const change = (code & 63) - 32;
      const others = bytes[at++];
      red = (red + change - 8 + (others >> 4)) & 255;
      green = (green + change) & 255;
      blue = (blue + change - 8 + (others & 15)) & 255;
    } else if (code >= 0x40) {
      red = (red + ((code >> 4) & 3) - 2) & 255;
      green = (green + ((code >> 2) & 3) - 2) & 255;
      blue = (blue + (code & 3) - 2) & 255;
    } else {
      red = seen[code] & 255;
      green = (seen[code] >> 8) & 255;
      blue = (seen[code] >> 16) & 255;
      alpha = seen[code] >>> 24;
    }
    const pixel = red | (green << 8) | (blue << 16) | (alpha << 24);
    seen[(red * 3 + green * 5 + blue * 7 + alpha * 11) & 63] = pixel;
    for (left -= run; run > 0; run--) {
      if (pixel !== unchangedPixel) {
        pixels[row + x] = pixel === pixels[row + x] ? unchangedPixel : pixel;
      }
      if (++x === width) {
        x = 0;
        row += stride;
      }
    }
  }
}

// It holds the parts that were used last, which the app then need not send again.
class HeldParts {
  static maxCount = 256;
  static maxBytes = 160 * 2 ** 20;

  /** @type {Map<string, InspectorRow[] | ImageData>} */
  #held = new Map();

  get ids() {
    return [...this.#held.keys()];
  }

  /** @type {(id: string, parts: DescribedParts) => ImageData} */
  #unpackPicture(id, parts) {
    const chain = [];
    let base = /** @type {string | null} */ (id);
    while (base && !this.#held.has(base)) {
      chain.push(/** @type {PackedPicture} */ (parts[base]));
      base = chain[chain.length - 1].base;
    }
    const picture = new ImageData(chain[0].width, chain[0].height);
    if (base) {
      picture.data.set(/** @type {ImageData} */ (this.#held.get(base)).data);
    }
    chain.reverse().forEach((packed) => applyPackedPicture(picture, packed));
    return picture;
  }

  forgetOldest() {
    let count = 0;
    let bytes = 0;
    for (const [id, part] of [...this.#held].reverse()) {
      if (++count > HeldParts.maxCount || bytes > HeldParts.maxBytes) {
        this.#held.delete(id);
      }
      bytes += part instanceof ImageData ? part.data.length : 0;
    }
  }

  /** @type {(draw: DrawDescription, parts: DescribedParts) => DrawWith<InspectorRow[], ImageData>} */
  unpack(draw, parts) {
    /** @type {(id: string) => InspectorRow[] | ImageData} */
    const use = (id) => {
      const part = parts[id];
      const value = this.#held.get(id) ?? ("qoi" in part ? this.#unpackPicture(id, parts) : part);
      this.#held.delete(id);
      this.#held.set(id, value);
      return value;
    };
    /** @type {(id: string | null) => ImageData | null} */
    const picture = (id) => (id ? /** @type {ImageData} */ (use(id)) : null);
    /** @type {(id: string | null) => InspectorRow[] | null} */
    const rows = (id) => (id ? /** @type {InspectorRow[]} */ (use(id)) : null);
    const { image } = draw;
    const unpacked = {
      ...draw,
      inspectors: draw.inspectors.map((each) => ({ ...each, sections: each.sections.map(rows) })),
      textures: draw.textures.map((each) => ({ ...each, thumbnail: picture(each.thumbnail) })),
      mesh: picture(draw.mesh),
      image: { ...image, outline: picture(image.outline), picture: picture(image.picture) },
    };
    this.forgetOldest();
    return unpacked;
  }
}

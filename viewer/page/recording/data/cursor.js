// The field types of docs/format.md.
"use strict";

const utf8Decoder = new TextDecoder();
const realBytes = new DataView(new ArrayBuffer(8));
const deepestStack = 64;

// Reading past the end gives zeros, and sets `hasFailed`.
class Cursor {
  /** @param {Uint8Array} bytes */
  constructor(bytes, at = 0, end = bytes.length) {
    this.bytes = bytes;
    this.at = at;
    this.end = end;
    this.hasFailed = false;
  }

  copy() {
    return new Cursor(this.bytes, this.at, this.end);
  }

  hasMore() {
    return this.at < this.end;
  }

  fail() {
    this.at = this.end;
    this.hasFailed = true;
    return 0;
  }

  // Multiplied, since JavaScript shifts only 32 bits.
  number() {
    let number = 0;
    for (let weight = 1; this.at < this.end; weight *= 128) {
      const byte = this.bytes[this.at++];
      number += (byte & 127) * weight;
      if (byte < 128) {
        return number;
      }
    }
    return this.fail();
  }

  ms() {
    return this.number() / 1e6;
  }

  value() {
    return (this.number() || NaN) - 1;
  }

  /** @param {number} size */
  take(size) {
    const taken = size <= this.end - this.at ? size : this.fail();
    this.at += taken;
    return new Cursor(this.bytes, this.at - taken, this.at);
  }

  text() {
    const { at, end } = this.take(this.number());
    return utf8Decoder.decode(this.bytes.subarray(at, end));
  }

  real() {
    const { at } = this.take(8);
    for (let i = 0; i < 8; i++) {
      realBytes.setUint8(i, this.bytes[at + i]);
    }
    return this.hasFailed ? NaN : realBytes.getFloat64(0, true);
  }

  /** @type {() => CodeAddress} */
  address() {
    return `${this.number()}:${this.number()}`;
  }

  /** @type {(previous: CodeAddress[]) => CodeAddress[]} */
  stack(previous) {
    const shared = this.number();
    const added = this.number();
    if (shared > previous.length || shared + added > deepestStack) {
      this.fail();
      return [];
    }
    const inner = Array.from({ length: added }, () => this.address());
    return inner.concat(previous.slice(previous.length - shared));
  }

  // The fields that repeat until the end.
  /** @type {<Item>(read: () => Item) => Item[]} */
  rest(read) {
    const items = [];
    while (this.hasMore()) {
      items.push(read());
    }
    return items;
  }
}

const crcTable = Int32Array.from({ length: 256 }, (_, byte) => {
  let crc = byte;
  for (let bit = 0; bit < 8; bit++) {
    crc = crc & 1 ? 0xedb88320 ^ (crc >>> 1) : crc >>> 1;
  }
  return crc;
});

/** @type {(bytes: Uint8Array) => number} */
function crc32Of(bytes) {
  let crc = -1;
  for (let i = 0; i < bytes.length; i++) {
    crc = crcTable[(crc ^ bytes[i]) & 255] ^ (crc >>> 8);
  }
  return ~crc >>> 0;
}

// Cuts a .vhud file into its blocks, whatever pieces it comes in.
"use strict";

class BlockReader {
  // `readBlock` is false for a block that makes no sense.
  /** @param {(block: Uint8Array) => boolean} readBlock */
  constructor(readBlock) {
    this.readBlock = readBlock;
    /** @type {Uint8Array[]} */
    this.pieces = [];
    this.waiting = 0; // the bytes in those pieces
    this.needed = 12; // for the next step
    this.received = 0;
    this.position = 0; // of the first byte that waits
    this.problem = ""; // follows the file's name, and ends the reading
  }

  /** @param {Uint8Array} piece */
  append(piece) {
    if (this.problem) {
      return;
    }
    this.waiting += piece.length;
    this.received += piece.length;
    if (this.waiting < this.needed) {
      this.pieces.push(piece.slice());
      return;
    }
    let bytes = this.pieces.length ? joinBytes([...this.pieces, piece]) : piece;
    while (!this.problem && bytes.length >= this.needed) {
      const used = this.position ? this.takeBlock(bytes) : this.takeHeader(bytes);
      this.position += used;
      bytes = bytes.subarray(used);
    }
    this.pieces = bytes.length && !this.problem ? [bytes.slice()] : [];
    this.waiting = bytes.length;
  }

  /** @param {Uint8Array} bytes */
  takeHeader(bytes) {
    const magic = [0x89, 0x56, 0x48, 0x55, 0x44, 0x0d, 0x0a, 0x1a];
    const version = new DataView(bytes.buffer, bytes.byteOffset).getUint32(magic.length, true);
    if (version === 0 || magic.some((byte, i) => bytes[i] !== byte)) {
      this.problem = "is not a vhud recording";
    } else if (version > 1) {
      this.problem = `has format version ${version}, and this page reads up to version 1`;
    }
    this.needed = 8;
    return this.problem ? 0 : 12;
  }

  /** @param {Uint8Array} bytes */
  takeBlock(bytes) {
    const mostBytes = 2 ** 28;
    const header = new DataView(bytes.buffer, bytes.byteOffset);
    const size = header.getUint32(0, true);
    if (size <= mostBytes && bytes.length < 8 + size) {
      this.needed = 8 + size;
      return 0;
    }
    const block = bytes.subarray(8, 8 + size);
    if (!size || size > mostBytes || crc32Of(block) !== header.getUint32(4, true)) {
      this.stop("is damaged");
    } else if (!this.readBlock(block)) {
      this.stop("holds an entry that makes no sense");
    }
    this.needed = 8;
    return 8 + block.length;
  }

  /** @param {string} problem */
  stop(problem) {
    this.problem = `${problem}: the reading stopped at byte ${this.position}`;
  }

  // No more is to come.
  finish() {
    if (!this.problem && !this.position) {
      this.problem = this.waiting ? "is not a vhud recording" : "is empty";
    } else if (!this.problem && this.waiting) {
      this.stop("is cut short");
    }
  }
}

// The recording, as report.c and packing.c wrote it. A frame is known by its index.
// An unknown number is NaN.
"use strict";

/** @type {Recording} */
const data = JSON.parse(byId("data").textContent ?? "", (key, value) => value ?? NaN);
const frameCount = data.frames.count;

class Cursor {
  /** @param {Uint8Array} bytes */
  constructor(bytes, at = 0, end = bytes.length) {
    this.bytes = bytes;
    this.at = at;
    this.end = end;
  }

  hasMore() {
    return this.at < this.end;
  }

  // Multiplied, since JavaScript shifts only 32 bits.
  number() {
    let number = 0;
    for (let weight = 1; this.hasMore(); weight *= 128) {
      const byte = this.bytes[this.at++];
      number += (byte & 127) * weight;
      if (byte < 128) {
        break;
      }
    }
    return number;
  }

  // Reads a number for each key.
  /**
   * @template {string} Key
   * @param {Key[]} keys
   */
  record(...keys) {
    const entries = keys.map((key) => [key, this.number()]);
    return /** @type {Record<Key, number>} */ (Object.fromEntries(entries));
  }

  /**
   * @template {string} Key
   * @param {Key[]} keys
   */
  rest(...keys) {
    const records = [];
    while (this.hasMore()) {
      records.push(this.record(...keys));
    }
    return records;
  }
}

/** @type {(text: string) => Uint8Array} */
function fromBase64(text) {
  if (Uint8Array.fromBase64) {
    return Uint8Array.fromBase64(text);
  }
  const letters = atob(text);
  const bytes = new Uint8Array(letters.length);
  for (let i = 0; i < letters.length; i++) {
    bytes[i] = letters.charCodeAt(i);
  }
  return bytes;
}

/** @type {(packed: Base64, scale?: number) => Float64Array} */
function unpack(packed, scale = 1) {
  const values = new Float64Array(frameCount).fill(NaN);
  const bytes = fromBase64(packed);
  if (scale === 0) {
    values.set(new Float64Array(bytes.buffer));
    return values;
  }
  const cursor = new Cursor(bytes);
  for (let frame = 0; cursor.hasMore(); ) {
    const token = cursor.number();
    const end = frame + (token % 2 ? cursor.number() : 1);
    const value = token < 2 ? NaN : (Math.floor(token / 2) - 1) / scale;
    while (frame < end) {
      values[frame++] = value;
    }
  }
  return values;
}

/** @type {(steps: Float64Array) => Float64Array} */
function addUp(steps) {
  for (let i = 1; i < steps.length; i++) {
    steps[i] += steps[i - 1];
  }
  return steps;
}

const allFrames = {
  number: addUp(unpack(data.frames.number)),
  seconds: addUp(unpack(data.frames.end_us)).map((us) => us / 1e6),
  surface: unpack(data.frames.surface),
  conditions: unpack(data.frames.conditions),
};
const lastFrameNumber = allFrames.number[frameCount - 1];

const columns = data.columns.filter((column) => column.known > 0);
const noFigures = { mean: NaN, min: NaN, p50: NaN, p95: NaN, p99: NaN, max: NaN, sum: NaN };
/** @type {Column} */
const noValues = { name: "", label: "", unit: "ms", known: 0, scale: 1, packed: "", ...noFigures };

/** @type {(name: string) => Column} */
function columnNamed(name) {
  return columns.find((column) => column.name === name) ?? noValues;
}

/** @type {(column: Column) => Float64Array} */
function valuesOf(column) {
  column.values ??= unpack(column.packed, column.scale);
  return column.values;
}

// What a frame cost. Older recordings do not tell idle time apart.
const busyTimes = columnNamed("busy_ms").known ? columnNamed("busy_ms") : columnNamed("frame_ms");
const isEverIdle = columnNamed("idle_ms").max > 0;

// What vhud's own work added to a frame, and was taken out of its time.
/** @type {(frame: number) => number} */
function takenOutMs(frame) {
  return valuesOf(columnNamed("disturbed_ms"))[frame] || 0;
}

const hitchOf = new Map(data.hitches.map((hitch) => [hitch.frame, hitch]));

/** @type {<Key, Value>(map: Map<Key, Value>, key: Key, make: () => Value) => Value} */
function getOrAdd(map, key, make) {
  let value = map.get(key);
  if (value === undefined) {
    value = make();
    map.set(key, value);
  }
  return value;
}

/** @type {(number: number) => string} */
function nameOf(number) {
  return data.names[number - 1] ?? "";
}

// The first frame with that number or a higher one; frameCount for none.
/** @type {(number: number) => number} */
function seek(number) {
  let low = 0;
  let high = frameCount;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (allFrames.number[middle] < number) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

// By entry type; see docs/format.md.
/** @type {Record<number, (body: Cursor, details: Details) => void>} */
const detailReaders = {
  7(body, details) {
    const { cpu, ...thread } = body.record("id", "name", "cpu", "leftOut");
    const cpuMs = cpu ? (cpu - 1) / 1e6 : NaN;
    const contexts = Array.from({ length: body.number() }, () =>
      body.record("context", "calls", "draws"),
    );
    const scopes = body.rest("name", "depth", "offset", "ns");
    details.threads.unshift({ ...thread, cpuMs, contexts, scopes });
  },
  8(body, details) {
    const gpu = body.record("byFinish", "began", "ns", "leftOut");
    details.gpu = { ...gpu, scopes: body.rest("name", "depth", "offset", "ns") };
  },
  9(body, details) {
    details.calls = body.rest("name", "calls", "ns");
  },
};

const detailBytes = fromBase64(data.details);

/** @type {(cursor: Cursor) => { frame: number, type: number, body: Cursor }} */
function nextDetail(cursor) {
  const frame = cursor.number();
  const type = cursor.number();
  const size = cursor.number();
  cursor.at += size;
  return { frame, type, body: new Cursor(detailBytes, cursor.at - size, cursor.at) };
}

// Where each frame's details end. They start where those of the frames before it end.
const detailEnds = new Uint32Array(frameCount);
for (const cursor = new Cursor(detailBytes); cursor.hasMore(); ) {
  detailEnds[nextDetail(cursor).frame] = cursor.at;
}

/** @type {(frame: number) => Details} */
function detailsOf(frame) {
  const start = detailEnds.subarray(0, frame).findLast(Boolean) ?? 0;
  const cursor = new Cursor(detailBytes, start, detailEnds[frame]);
  const isKept = cursor.hasMore() || frame % data.detail_stride === 0;
  /** @type {Details} */
  const details = { threads: [], gpu: null, calls: null, isKept };
  while (cursor.hasMore()) {
    const { type, body } = nextDetail(cursor);
    detailReaders[type](body, details);
  }
  return details;
}

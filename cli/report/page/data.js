// The recording, as report.c and packing.c wrote it. A frame is known by its index.
"use strict";

const data = JSON.parse(document.getElementById("data").textContent);
const frameCount = data.frames.count;

class Cursor {
  constructor(bytes, at = 0, end = bytes.length) {
    Object.assign(this, { bytes, at, end });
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
  record(...keys) {
    return Object.fromEntries(keys.map((key) => [key, this.number()]));
  }

  rest(...keys) {
    const records = [];
    while (this.hasMore()) {
      records.push(this.record(...keys));
    }
    return records;
  }
}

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

// An unknown value is NaN.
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

function addUp(steps) {
  for (let i = 1; i < steps.length; i++) {
    steps[i] += steps[i - 1];
  }
  return steps;
}

const frames = {
  number: addUp(unpack(data.frames.number)),
  seconds: addUp(unpack(data.frames.end_us)).map((us) => us / 1e6),
  surface: unpack(data.frames.surface),
  conditions: unpack(data.frames.conditions),
};

const columns = data.columns.filter((column) => column.known > 0);
const noValues = { name: "", unit: "ms", known: 0, packed: "" };

function columnNamed(name) {
  return columns.find((column) => column.name === name) ?? noValues;
}

function valuesOf(column) {
  column.values ??= unpack(column.packed, column.scale);
  return column.values;
}

// What a frame cost. Older recordings do not tell idle time apart.
const busyTimes = columnNamed("busy_ms").known ? columnNamed("busy_ms") : columnNamed("frame_ms");
const isEverIdle = columnNamed("idle_ms").max > 0;

// What vhud's own work added to a frame, and was taken out of its time.
function takenOutMs(frame) {
  return valuesOf(columnNamed("disturbed_ms"))[frame] || 0;
}

function nameOf(number) {
  return data.names[number - 1] ?? "";
}

// The first frame with that number or a higher one; frameCount for none.
function seek(number) {
  let low = 0;
  let high = frameCount;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (frames.number[middle] < number) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

// By entry type; see docs/format.md.
const detailReaders = {
  7(body, details) {
    const thread = body.record("id", "name", "cpu", "leftOut");
    thread.cpuMs = thread.cpu ? (thread.cpu - 1) / 1e6 : NaN;
    thread.contexts = Array.from({ length: body.number() }, () =>
      body.record("context", "calls", "draws"),
    );
    thread.scopes = body.rest("name", "depth", "offset", "ns");
    details.threads.unshift(thread);
  },
  8(body, details) {
    details.gpu = body.record("byFinish", "began", "ns", "leftOut");
    details.gpu.scopes = body.rest("name", "depth", "offset", "ns");
  },
  9(body, details) {
    details.calls = body.rest("name", "calls", "ns");
  },
};

const detailBytes = fromBase64(data.details);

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

function detailsOf(frame) {
  const start = detailEnds.subarray(0, frame).findLast(Boolean) ?? 0;
  const cursor = new Cursor(detailBytes, start, detailEnds[frame]);
  const isKept = cursor.hasMore() || frame % data.detail_stride === 0;
  const details = { threads: [], gpu: null, calls: null, isKept };
  while (cursor.hasMore()) {
    const { type, body } = nextDetail(cursor);
    detailReaders[type](body, details);
  }
  return details;
}

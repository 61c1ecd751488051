// What each entry of docs/format.md adds to a recording. A reader fails the body of a bad one.
"use strict";

const entryTypes = { thread: 7, gpu: 8, calls: 9, samples: 16, samplesLeftOut: 22 };

/** @type {Unit[]} */
const columnUnits = ["count", "ms", "bytes", "percent"];
const hitchCauses = ["unknown", "shader", "upload", "readback", "cpu", "blocked", "gpu", "present"];

/** @type {(recording: Recording, column: Column, index: number, body: Cursor) => void} */
function readColumnValue(recording, column, index, body) {
  const stored = body.number();
  if (stored) {
    recording.setValue(column, index, column.unit === "ms" ? (stored - 1) / 1e6 : stored - 1);
  }
}

/** @type {EntryReader} */
function readColumnEntry(recording, body) {
  const [name, label] = [body.text(), body.text()];
  const unit = columnUnits[body.number()] ?? "count";
  const isLevel = Boolean(body.number() & 2);
  const column = recording.lastFrame ? null : recording.addColumn({ name, label, unit, isLevel });
  if (column) {
    recording.declared.push(column);
  } else {
    body.fail();
  }
}

/** @type {EntryReader} */
function readFrameEntry(recording, body) {
  const number = body.number();
  const surface = body.number();
  const seconds = body.number() / 1e9;
  const conditions = body.number();
  if (body.hasFailed || number <= recording.lastFrame || number > 2 ** 53) {
    body.fail();
    return;
  }
  const index = recording.addFrame(number, surface, seconds, conditions);
  const { declared } = recording;
  for (let i = 0; i < declared.length && body.hasMore(); i++) {
    readColumnValue(recording, declared[i], index, body);
  }
}

/** @type {EntryReader} */
function readValuesEntry(recording, body) {
  const index = recording.indexOf(body.number());
  while (index >= 0 && body.hasMore()) {
    const column = recording.declared[body.number()];
    if (column) {
      readColumnValue(recording, column, index, body);
    } else {
      body.fail();
    }
  }
}

/** @type {EntryReader} */
function readAppValuesEntry(recording, body) {
  const index = recording.indexOf(body.number());
  while (index >= 0 && body.hasMore()) {
    const name = recording.nameOf(body.number());
    const value = body.real();
    const column =
      recording.appColumns.get(name) ?? recording.addColumn({ name, label: name, unit: "count" });
    if (column) {
      recording.appColumns.set(name, column);
    }
    if (column && Number.isFinite(value)) {
      recording.setValue(column, index, value);
    }
  }
}

// Most are never looked at, so they stay bytes until then.
/** @type {EntryReader} */
function keepDetailEntry(recording, body, type) {
  const index = recording.indexOf(body.number());
  if (index >= 0) {
    recording.details[index] = { type, body, previous: recording.details[index] };
  }
}

// Only some of a message's entries repeat its text.
/** @type {EntryReader} */
function readMessageEntry({ messages }, body) {
  const [lastFrame, serial, count, firstFrame] = [0, 1, 2, 3].map(() => body.number());
  const kept = messages.get(serial);
  const words = body.hasMore() ? { kind: body.text(), text: body.text() } : kept;
  if (words && count >= (kept?.count ?? 0)) {
    messages.set(serial, { stack: [], ...kept, ...words, serial, count, firstFrame, lastFrame });
  }
}

/** @type {EntryReader} */
function readProfileEntry(recording, body) {
  const frame = body.number();
  let profile = null;
  try {
    profile = JSON.parse(body.text());
  } catch {
    // The page says so.
  }
  const others = recording.profiles.filter((each) => each.frame !== frame);
  recording.profiles = [...others, { frame, document: profile instanceof Object ? profile : null }];
}

/** @type {EntryReader} */
function readHitchEntry(recording, body) {
  const frame = body.number();
  const [cause, activity, ms] = [hitchCauses[body.number()], body.number(), body.ms()];
  const isEstimate = body.number() > 0;
  // The text of a later vhud's cause makes no sense without that cause's time before it.
  const text = cause ? body.text() : "";
  if (recording.indexOf(frame) >= 0) {
    recording.hitches.set(frame, { cause: cause ?? "unknown", activity, ms, isEstimate, text });
  }
}

/** @type {EntryReader} */
function readSiteEntry(recording, body) {
  const place = body.address();
  const calls = body.rest(() => {
    const [flags, line] = [body.number(), body.number()];
    return { flags, line, name: body.text(), file: body.text(), source: body.text() };
  });
  recording.addSite(place, calls);
}

/** @type {EntryReader} */
function readExplanationEntry(recording, body) {
  const frame = body.number();
  body.number(); // The page finds the stutters itself, as it must in a file without annotations.
  const [sentence, name] = [body.text(), body.text()];
  const stack = body.rest(() => ({ place: body.address(), call: body.number() }));
  if (sentence && recording.indexOf(frame) >= 0) {
    recording.explanations.set(frame, { sentence, name, stack });
  }
}

// For entries that are numbered in order from 1.
/** @type {(list: string[], body: Cursor) => void} */
function readNumberedText(list, body) {
  if (body.number() === list.length + 1) {
    list.push(body.text());
  } else {
    body.fail();
  }
}

// By type.
/** @type {Record<number, EntryReader | undefined>} */
const entryReaders = {
  1: ({ system }, body) => body.rest(() => (system[body.text()] = body.text())),
  2: readColumnEntry,
  3: ({ names }, body) => readNumberedText(names, body),
  4: readFrameEntry,
  5: readValuesEntry,
  6: readAppValuesEntry,
  [entryTypes.thread]: keepDetailEntry,
  [entryTypes.gpu]: keepDetailEntry,
  [entryTypes.calls]: keepDetailEntry,
  10: ({ marks }, body) => marks.push({ frame: body.number(), ms: body.ms(), text: body.text() }),
  11: readMessageEntry,
  12: ({ programs }, body) => programs.push({ last: body.number(), count: body.number(), body }),
  13: readProfileEntry,
  14: (recording) => (recording.hasEnded = true),
  15: ({ modules }, body) => readNumberedText(modules, body),
  [entryTypes.samples]: keepDetailEntry,
  17: readHitchEntry,
  18: ({ messages }, body) =>
    Object.assign(messages.get(body.number()) ?? {}, { stack: body.stack([]) }),
  19: readSiteEntry,
  20: ({ moduleProblems }, body) => moduleProblems.set(body.number(), body.text()),
  21: readExplanationEntry,
  [entryTypes.samplesLeftOut]: keepDetailEntry,
};

/** @type {(recording: Recording, bytes: Uint8Array) => boolean} */
function readEntries(recording, bytes) {
  const block = new Cursor(bytes);
  while (block.hasMore()) {
    const type = block.number();
    const body = block.take(block.number());
    if (!block.hasFailed) {
      entryReaders[type]?.(recording, body, type);
    }
    if (block.hasFailed || body.hasFailed) {
      return false;
    }
  }
  return true;
}

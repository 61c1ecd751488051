// What happened inside a frame, read from its entries when it is wanted.
"use strict";

// In the order of docs/format.md. The last is the page's own, for the part of the present that
// draws the HUD.
/** @type {Activity[]} */
const activities = [
  ["unknown", "unexplained", "slate"],
  ["compile", "compiling shaders", "amber"],
  ["upload", "uploading", "orange"],
  ["readback", "reading back", "pink"],
  ["gpu_wait", "waiting for the GPU", "violet"],
  ["present", "in the present", "dim"],
  ["code", "running code", "green"],
  ["driver", "in the driver", "blue"],
  ["kernel", "in the kernel", "teal"],
  ["sleep", "sleeping", "red"],
  ["thread_wait", "waiting for a lock or another thread", "rose"],
  ["file", "waiting for file I/O", "sand"],
  ["other_wait", "blocked", "brick"],
  ["preempted", "waiting for a free CPU", "lemon"],
  ["hud", "vhud's HUD", "own"],
].map(([name, label, colour]) => ({ name, label, colour }));

const presentActivity = activities.findIndex(({ name }) => name === "present");
const hudActivity = activities.length - 1;

// The frame's last entry of that type.
/** @type {(recording: Recording, index: number, type: number) => Cursor | undefined} */
function findDetail(recording, index, type) {
  let detail = recording.details[index];
  while (detail && detail.type !== type) {
    detail = detail.previous;
  }
  return detail?.body.copy();
}

/** @type {(recording: Recording, body: Cursor, startOf: (ms: number) => number) => RecordedScope[]} */
function readScopes(recording, body, startOf) {
  return body.rest(() => ({
    name: recording.nameOf(body.number()),
    depth: body.number(),
    start: startOf(body.ms()),
    ms: body.ms(),
  }));
}

/** @type {(recording: Recording, body: Cursor) => ThreadDetail} */
function readThread(recording, body) {
  const [id, name] = [body.number(), recording.nameOf(body.number())];
  const [cpuMs, leftOut] = [body.value() / 1e6, body.number()];
  const contexts = [];
  for (let count = body.number(); count > 0 && body.hasMore(); count--) {
    contexts.push({ context: body.number(), calls: body.number(), draws: body.number() });
  }
  return { id, name, cpuMs, leftOut, contexts, scopes: readScopes(recording, body, (ms) => -ms) };
}

/** @type {(recording: Recording, index: number) => ThreadDetail[]} */
function threadsOf(recording, index) {
  const threads = [];
  for (let detail = recording.details[index]; detail; detail = detail.previous) {
    if (detail.type === entryTypes.thread) {
      threads.push(readThread(recording, detail.body.copy()));
    }
  }
  return threads.sort((first, second) => first.id - second.id);
}

// The GPU's clock is not the CPU's, so its work stands as early as it can have begun.
/** @type {(recording: Recording, index: number) => GpuDetail | null} */
function gpuWorkOf(recording, index) {
  const body = findDetail(recording, index, entryTypes.gpu);
  if (!body) {
    return null;
  }
  const isByFinish = body.number() === 1;
  const start = body.ms() - recording.frames.seconds[index] * 1000;
  const [ms, leftOut] = [body.ms(), body.number()];
  return {
    isByFinish,
    start,
    ms,
    leftOut,
    scopes: readScopes(recording, body, (at) => start + at),
  };
}

// A frame may have been timed only as a whole.
/** @type {(recording: Recording, index: number) => boolean} */
const hasGpuScopes = (recording, index) => Boolean(gpuWorkOf(recording, index)?.scopes.length);

/** @type {(recording: Recording, index: number) => { name: string, calls: number, ms: number }[] | null} */
function callsOf(recording, index) {
  const body = findDetail(recording, index, entryTypes.calls);
  return body
    ? body.rest(() => ({
        name: recording.nameOf(body.number()),
        calls: body.number(),
        ms: body.ms(),
      }))
    : null;
}

/** @type {(recording: Recording, index: number) => boolean} */
function hasSamples(recording, index) {
  return Boolean(findDetail(recording, index, entryTypes.samples)?.hasMore());
}

/** @type {(recording: Recording, index: number) => StackSample[]} */
function samplesOf(recording, index) {
  const body = findDetail(recording, index, entryTypes.samples);
  /** @type {CodeAddress[]} */
  let stack = [];
  const samples = body?.rest(() => {
    const [activity, call] = [body.number(), recording.nameOf(body.number())];
    const [start, ms] = [-body.ms(), body.ms()];
    stack = body.stack(stack);
    return { activity: activity < hudActivity ? activity : 0, call, start, ms, stack };
  });
  // The samples take the HUD for a part of the app's present, which it comes at the start of.
  let hudMs = recording.valuesOf("hud_ms")[index] || 0;
  return (samples ?? []).flatMap((sample) => {
    const ms = sample.activity === presentActivity ? Math.min(hudMs, sample.ms) : 0;
    hudMs -= ms;
    const hud = { activity: hudActivity, call: "", start: sample.start, ms, stack: [] };
    const rest = { ...sample, start: sample.start + ms, ms: sample.ms - ms };
    return ms ? [hud, ...(rest.ms ? [rest] : [])] : [sample];
  });
}

// Whether vhud worked inside its scopes, as it does when it times the calls or holds a frame up.
/** @type {(recording: Recording, index: number) => boolean} */
function isDisturbed(recording, index) {
  const isTimed = !Number.isNaN(recording.valuesOf("app_ms")[index]);
  return (
    isTimed || Number.isNaN(recording.busy[index]) || recording.valuesOf("disturbed_ms")[index] > 0
  );
}

// By name, and the costliest first. A frame counts for the scopes that it has, and a disturbed one
// only for those that no other has.
/** @type {(range: FrameRange) => ScopeTotal[]} */
function scopeTotalsOf(range) {
  const { recording } = range;
  const { busy } = recording;
  // The slowest frames, which a report keeps besides, would raise the means.
  const stride = Number(recording.system.detail_stride) || 1;
  /** @type {Map<string, ScopeTotal & { index: number, frameMs: number }>} */
  const totals = new Map();

  /** @type {(track: ScopeTotal["track"], index: number, scopes: RecordedScope[]) => void} */
  function add(track, index, scopes) {
    for (const { name, ms } of scopes) {
      const make = () => ({ track, name, ms: 0, maxMs: 0, frames: 0, index: -1, frameMs: 0 });
      const total = getOrAdd(totals, track + name, make);
      const isNext = total.index !== index;
      total.index = index;
      total.frames += Number(isNext);
      total.frameMs = (isNext ? 0 : total.frameMs) + ms;
      total.ms += ms;
      total.maxMs = Math.max(total.maxMs, total.frameMs);
    }
  }

  for (let index = firstCounted(range); index < range.end; index++) {
    if (index % stride === 0 && recording.details[index]) {
      add("GPU, estimated", index, gpuWorkOf(recording, index)?.scopes ?? []);
      for (const thread of Number.isNaN(busy[index]) ? [] : threadsOf(recording, index)) {
        add(isDisturbed(recording, index) ? "CPU, at most" : "CPU", index, thread.scopes);
      }
    }
  }
  return [...totals.values()]
    .filter(({ track, name }) => track !== "CPU, at most" || !totals.has(`CPU${name}`))
    .sort((a, b) => b.ms / b.frames - a.ms / a.frames);
}

// The nearest frame that passes the test, or -1.
/** @type {(recording: Recording, index: number, test: FrameTest) => number} */
function findNearest(recording, index, test) {
  for (let distance = 0; distance < recording.count; distance++) {
    if (index >= distance && test(recording, index - distance)) {
      return index - distance;
    }
    if (index + distance < recording.count && test(recording, index + distance)) {
      return index + distance;
    }
  }
  return -1;
}

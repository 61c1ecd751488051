// The samples, as samples.c wrote them, added up into a tree of functions.
"use strict";

const sampleBytes = fromBase64(data.samples);
const frameFlag = { isSlow: 1, isKept: 2, isLeftOut: 4 };
const frameFlags = new Uint8Array(frameCount);
const sampleStarts = new Uint32Array(frameCount);

/** @type {(cursor: Cursor, visit: SampleVisitor) => void} */
function readSamples(cursor, visit) {
  for (let count = cursor.number(); count > 0; count--) {
    visit(cursor.number(), cursor.number(), stackTexts[cursor.number()], cursor.number() / 1e6);
  }
}

for (const cursor = new Cursor(sampleBytes); cursor.hasMore(); ) {
  const frame = cursor.number();
  frameFlags[frame] = cursor.number();
  if (frameFlags[frame] & frameFlag.isKept) {
    sampleStarts[frame] = cursor.at;
    readSamples(cursor, () => {});
  }
}

// The samples of a frame start with their count.
/** @type {(frame: number) => boolean} */
function hasSamples(frame) {
  return Boolean(frameFlags[frame] & frameFlag.isKept && sampleBytes[sampleStarts[frame]]);
}

// Slow frames are all sampled and ordinary ones only now and then, so each kind is counted apart.
/** @type {(first: number, end: number) => { slow: Stratum, ordinary: Stratum }} */
function divideFrames(first, end) {
  /** @type {Stratum[]} */
  const [slow, ordinary] = [0, 1].map(() => ({ frames: [], sampled: [], leftOut: 0 }));
  const times = valuesOf(busyTimes);
  for (let frame = Math.max(first, data.first_counted); frame < end; frame++) {
    if (!Number.isNaN(times[frame])) {
      const stratum = frameFlags[frame] & frameFlag.isSlow ? slow : ordinary;
      stratum.frames.push(frame);
      stratum.leftOut += frameFlags[frame] & frameFlag.isLeftOut ? 1 : 0;
      if (frameFlags[frame] & frameFlag.isKept) {
        stratum.sampled.push(frame);
      }
    }
  }
  return { slow, ordinary };
}

// A fast scene has fewer of its frames sampled, so each stands only for the time of those nearest.
/** @type {(stratum: Stratum) => ScaledFrame[]} */
function scaleUp({ frames, sampled }) {
  const times = valuesOf(busyTimes);
  let next = 0;
  return sampled.map((frame, i) => {
    const last = (frame + (sampled[i + 1] ?? Infinity)) / 2;
    let ms = 0;
    while (frames[next] <= last) {
      ms += times[frames[next++]];
    }
    return { frame, scale: times[frame] ? ms / times[frame] : 0 };
  });
}

/** @type {Site} */
const unknownCallers = {
  name: "(callers not recorded)",
  key: "",
  module: "",
  file: "",
  line: 0,
  source: "",
  problem: "",
  isRuntime: true,
  isInlined: false,
};

// For each function that some stack starts with, the nodes at which other stacks call it.
/** @type {() => Map<string, number[]>} */
function findCallsOfOutermost() {
  const { count, callers, sites } = stackNodes;
  /** @type {Map<string, number[]>} */
  const calls = new Map();
  for (let node = 1; node < count; node++) {
    // Anything may have called the C library, or a JIT's code.
    if (!callers[node] && !sites[node].isRuntime && sites[node].module) {
      calls.set(sites[node].key, []);
    }
  }
  for (let node = 1; node < count; node++) {
    if (callers[node]) {
      calls.get(sites[node].key)?.push(callers[node]);
    }
  }
  return calls;
}

const callsOfOutermost = findCallsOfOutermost();
/** @type {Map<string, Site[]>} */
const lostCallers = new Map();

// A deep stack loses its outer frames. It goes below those that all other stacks through its
// outermost function have in common, and a gap stands for the ones in which they differ.
/** @type {(key: string, depth?: number) => Site[]} */
function findLostCallers(key, depth = 0) {
  const mostJoins = 8;
  const known = lostCallers.get(key);
  if (known || depth > mostJoins) {
    return known ?? [];
  }
  // That ends any cycle.
  lostCallers.set(key, []);
  /** @type {Site[] | null} */
  let common = null;
  let hasGap = false;
  for (const node of callsOfOutermost.get(key) ?? []) {
    const recorded = sitesOf(node).reverse();
    const path = [...findLostCallers(recorded[0].key, depth + 1), ...recorded];
    if (!path.some((site) => site.key === key)) {
      common ??= path;
      /** @type {number} */
      const shared = common.findIndex((site, i) => site.key !== path[i]?.key);
      hasGap ||= shared >= 0 || path.length > common.length;
      common = shared >= 0 ? common.slice(0, shared) : common;
    }
  }
  const needsGap = hasGap && common?.length && common.at(-1) !== unknownCallers;
  const found = [...(common ?? []), ...(needsGap ? [unknownCallers] : [])].slice(0, 256);
  lostCallers.set(key, found);
  return found;
}

/** @type {(name: string, parent: Box | null, site: Site | null) => Box} */
function makeBox(name, parent, site) {
  const isLeaf = Boolean(parent) && !site;
  const times = { ms: 0, activityMs: [], siteMs: new Map() };
  return { name, site, isLeaf, parent, children: new Map(), ...times };
}

/** @type {(parent: Box, site: Site) => Box} */
function functionBelow(parent, site) {
  const name = site.module || site === unknownCallers ? site.name : "(code in no file)";
  return getOrAdd(parent.children, site.key, () => makeBox(name, parent, site));
}

/** @type {(parent: Box, activity: number, name: string, ms: number) => void} */
function addLeaf(parent, activity, name, ms) {
  const leaf = getOrAdd(parent.children, `${activity} ${name}`, () => makeBox(name, parent, null));
  leaf.ms += ms;
  leaf.activityMs[activity] = leaf.ms;
}

/** @type {(box: Box) => void} */
function addUpBoxes(box) {
  for (const child of box.children.values()) {
    addUpBoxes(child);
    box.ms += child.ms;
    child.activityMs.forEach((ms, i) => (box.activityMs[i] = (box.activityMs[i] ?? 0) + ms));
  }
}

/** @type {(name: string, scaled: ScaledFrame[]) => Box} */
function buildCallTree(name, scaled) {
  const { count, callers, sites } = stackNodes;
  const root = makeBox(name, null, null);
  const boxes = new Map([[0, root]]);
  const nodeMs = new Float64Array(count);

  /** @type {(node: number) => Box} */
  function boxOf(node) {
    return getOrAdd(boxes, node, () => {
      const lost = callers[node] ? [] : findLostCallers(sites[node].key);
      return functionBelow(lost.reduce(functionBelow, boxOf(callers[node])), sites[node]);
    });
  }

  let unsampledMs = 0;
  for (const { frame, scale } of scaled) {
    unsampledMs += scale * (valuesOf(busyTimes)[frame] || 0);
    readSamples(new Cursor(sampleBytes, sampleStarts[frame]), (node, activity, call, ms) => {
      addLeaf(boxOf(node), activity, call || data.activities[activity].label, scale * ms);
      nodeMs[node] += scale * ms;
      unsampledMs -= scale * ms;
    });
  }
  // Or a share of the few samples that some kernels allow would pass for a share of the frame.
  if (unsampledMs > 0.01) {
    addLeaf(root, 0, data.activities[0].label, unsampledMs);
  }
  for (let node = count - 1; node > 0; node--) {
    if (nodeMs[node]) {
      const { siteMs } = boxOf(node);
      siteMs.set(sites[node], (siteMs.get(sites[node]) ?? 0) + nodeMs[node]);
      nodeMs[callers[node]] += nodeMs[node];
    }
  }
  addUpBoxes(root);
  return root;
}

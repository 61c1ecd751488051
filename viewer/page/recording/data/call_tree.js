// The samples of some frames, added up into a tree of functions.
"use strict";

// Slow frames are all sampled and ordinary ones only now and then, so each kind is counted apart.
/** @type {(range: FrameRange) => { slow: Stratum, ordinary: Stratum }} */
function divideFrames(range) {
  const { recording } = range;
  const { busy, frames, hitches } = recording;
  /** @type {Stratum[]} */
  const [slow, ordinary] = [0, 1].map(() => ({ frames: [], sampled: [], leftOut: 0 }));
  for (let index = firstCounted(range); index < range.end; index++) {
    if (!Number.isNaN(busy[index])) {
      const stratum = hitches.has(frames.number[index]) ? slow : ordinary;
      stratum.frames.push(index);
      if (findDetail(recording, index, entryTypes.samples)) {
        stratum.sampled.push(index);
      } else if (findDetail(recording, index, entryTypes.samplesLeftOut)) {
        stratum.leftOut++;
      }
    }
  }
  return { slow, ordinary };
}

// A fast scene has fewer of its frames sampled, so each stands only for the time of those nearest.
/** @type {(recording: Recording, stratum: Stratum) => ScaledFrame[]} */
function scaleUp({ busy }, { frames, sampled }) {
  let next = 0;
  return sampled.map((index, i) => {
    const last = (index + (sampled[i + 1] ?? Infinity)) / 2;
    let ms = 0;
    while (frames[next] <= last) {
      ms += busy[frames[next++]];
    }
    return { index, scale: busy[index] ? ms / busy[index] : 0 };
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

// The distinct stacks of a range, each outermost first.
/** @type {(range: FrameRange) => Site[][]} */
function distinctPaths({ recording, first, end }) {
  /** @type {Map<string, Site[]>} */
  const paths = new Map();
  for (let index = first; index < end; index++) {
    for (const { stack } of hasSamples(recording, index) ? samplesOf(recording, index) : []) {
      getOrAdd(paths, stack.join(), () => sitesOfStack(recording, stack).reverse());
    }
  }
  return [...paths.values()].filter((path) => path.length);
}

// A deep stack loses its outer frames. It goes below those that all other stacks through its
// outermost function have in common, and a gap stands for the ones in which they differ.
// Returns what gives those callers for a function's key.
/** @type {(paths: Site[][]) => (key: string) => Site[]} */
function lostCallersBy(paths) {
  const mostJoins = 8;
  // Anything may have called the C library, or a JIT's code.
  const outermost = paths.map(([site]) => site).filter((site) => !site.isRuntime && site.module);
  /** @type {Map<string, Site[][]>} */
  const callers = new Map(outermost.map((site) => [site.key, []]));
  for (const path of paths) {
    path.forEach((site, depth) => depth && callers.get(site.key)?.push(path.slice(0, depth)));
  }
  /** @type {Map<string, Site[]>} */
  const lost = new Map();

  /** @type {(key: string, joins?: number) => Site[]} */
  function find(key, joins = 0) {
    if (lost.has(key) || joins > mostJoins) {
      return lost.get(key) ?? [];
    }
    // That ends any cycle.
    lost.set(key, []);
    /** @type {Site[] | null} */
    let common = null;
    let hasGap = false;
    for (const recorded of callers.get(key) ?? []) {
      const path = [...find(recorded[0].key, joins + 1), ...recorded];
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
    lost.set(key, found);
    return found;
  }

  return find;
}

/** @type {(name: string, key: string, parent: CallBox | null, site: Site | null) => CallBox} */
function makeCallBox(name, key, parent, site) {
  const id = parent ? crc32Of(new TextEncoder().encode(parent.id + key)).toString(36) : "";
  const times = { ms: 0, activityMs: [], siteMs: new Map() };
  return {
    name,
    id,
    site,
    isLeaf: Boolean(parent) && !site,
    parent,
    children: new Map(),
    ...times,
  };
}

/** @type {(parent: CallBox, site: Site) => CallBox} */
function functionBelow(parent, site) {
  const name = site.module || site === unknownCallers ? site.name : "(code in no file)";
  return getOrAdd(parent.children, site.key, () => makeCallBox(name, site.key, parent, site));
}

/** @type {(parent: CallBox, activity: number, call: string, ms: number) => void} */
function addCallLeaf(parent, activity, call, ms) {
  const name = call || activities[activity].label;
  const key = `${activity} ${name}`;
  /** @type {CallBox | null} */
  let box = getOrAdd(parent.children, key, () => makeCallBox(name, key, parent, null));
  for (; box; box = box.parent) {
    box.ms += ms;
    box.activityMs[activity] = (box.activityMs[activity] ?? 0) + ms;
  }
}

// The stacks of `context` tell where those without their outer frames belong.
/** @type {(context: FrameRange, name: string, scaled: ScaledFrame[]) => CallBox} */
function buildCallTree(context, name, scaled) {
  const { recording, from, to } = context;
  const lostCallersOf = recording.derive(`callers ${from} ${to}`, () =>
    lostCallersBy(distinctPaths(context)),
  );
  /** @type {Map<string, StackSample>} */
  const sums = new Map();
  let unsampledMs = 0;
  for (const { index, scale } of scaled) {
    unsampledMs += scale * (recording.busy[index] || 0);
    for (const sample of samplesOf(recording, index)) {
      const key = [sample.activity, sample.call, sample.stack].join();
      getOrAdd(sums, key, () => ({ ...sample, ms: 0 })).ms += scale * sample.ms;
      unsampledMs -= scale * sample.ms;
    }
  }
  const root = makeCallBox(name, "", null, null);
  for (const { activity, call, stack, ms } of sums.values()) {
    const path = sitesOfStack(recording, stack).reverse();
    let box = path.length ? lostCallersOf(path[0].key).reduce(functionBelow, root) : root;
    for (const site of path) {
      box = functionBelow(box, site);
      box.siteMs.set(site, (box.siteMs.get(site) ?? 0) + ms);
    }
    addCallLeaf(box, activity, call, ms);
  }
  // Or a share of the few samples that some kernels allow would pass for a share of the frame.
  if (unsampledMs > 0.01) {
    addCallLeaf(root, 0, "", unsampledMs);
  }
  return root;
}

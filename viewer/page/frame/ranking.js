// A profile's lists, costliest first: draws, buckets, targets, groups and functions.
"use strict";

/** @type {Record<string, string>} */
const workColours = {
  vertex: "blue",
  fragment: "red",
  texture: "green",
  raster: "violet",
  compute: "amber",
  transfer: "text",
  driver: "sand",
  commands: "sand",
};

/** @type {(kind?: string) => string} */
const workColour = (kind = "") => (Object.hasOwn(workColours, kind) ? workColours[kind] : "slate");

/** @type {(kind?: string) => Child} */
function workName(kind) {
  const name = element("span", { className: "profile-name" }, kind ?? "");
  return kind && kind !== "none" ? tint(name, workColour(kind)) : "";
}

/** @type {(parts: [string, number | null][], fullMs: number) => HTMLElement} */
function workBar(parts, fullMs) {
  const pieces = parts.map(([name, ms]) => ({ name, ms, colour: workColour(name) }));
  return stackedBar(pieces, fullMs);
}

// Its length is the measured time, which the units divide by their estimates.
/** @type {(cost: ProfileCost & { bound?: string }, fullMs: number) => HTMLElement} */
function costBar({ ms, units, bound }, fullMs) {
  const known = Object.entries(units ?? {});
  const unitsMs = known.reduce((sum, [, unitMs]) => sum + (unitMs ?? 0), 0);
  const restMs = Math.max(ms - unitsMs, 0);
  return workBar(
    [...known, [units ? "the rest" : bound ?? "", restMs]],
    (fullMs * (unitsMs + restMs)) / ms,
  );
}

/** @type {<Cost extends ProfileCost>(costs: Cost[]) => Cost[]} */
const costliestFirst = (costs) => [...costs].sort((first, second) => second.ms - first.ms);

/** @type {(name?: string | null, caller?: string | null) => string} */
const issuerName = (name, caller) => (caller ? `${caller} via ${name}` : name ?? "");

/** @type {(event: ProfileEvent) => string} */
function profiledEventName({ index, kind, call, after_draw: after }) {
  return index
    ? `draw ${index}`
    : `${kind ?? call} ${after ? `after draw ${after}` : "at the start"}`;
}

// The frozen frame knows the app's labels, which a profile lacks.
/** @type {(event: ProfileEvent) => string} */
function profiledEventLabel(event) {
  const name = frozenState.frame?.texts[frozenState.draws[(event.index ?? 0) - 1]?.[2]];
  return [...new Set([event.group, name || issuerName(event.function, event.caller)])]
    .filter(Boolean)
    .join(" · ");
}

/** @type {(profile: FrameProfile, bucket: ProfileBucket) => string} */
function bucketTitle(profile, bucket) {
  const groups = new Set(bucket.draws.map((draw) => profile.draws[draw - 1].group));
  const issuer =
    profile.criteria?.includes("function") && issuerName(bucket.function, bucket.caller);
  return (
    issuer ||
    (groups.size === 1 && [...groups][0]) ||
    bucket.program ||
    bucket.textures ||
    bucket.raster ||
    "mixed"
  );
}

/** @type {(profile: FrameProfile, bucket: ProfileBucket) => number} */
function costliestDrawOf(profile, bucket) {
  return bucket.draws.reduce((best, draw) =>
    profile.draws[draw - 1].ms > profile.draws[best - 1].ms ? draw : best,
  );
}

/** @type {(draw: number, key: string, text: string) => HTMLElement} */
function profiledDrawLink(draw, key, text) {
  return keyed(
    linkButton(text, () => chooseProfiledDraw(draw)),
    key,
  );
}

// Every list starts with the same columns. `describe` gives an item's name, and then its other cells.
/**
 * @template {ProfileCost} Cost
 * @param {FrameProfile} profile
 * @param {string[]} heads
 * @param {Cost[]} costs
 * @param {(cost: Cost) => Child[]} describe
 */
function rankedTable(profile, [head, ...heads], costs, describe) {
  const ranked = [...costliestFirst(costs).entries()];
  const allMs = profile.draws_ms + (profile.others_ms ?? 0);
  return table(["#>", head, "Time>", "Units", "Share>", ...heads], ranked, ([place, cost]) => {
    const [name, ...cells] = describe(cost);
    const share = allMs > 0 ? `${((100 * cost.ms) / allMs).toFixed(1)}%` : "n/a";
    return [
      aside(String(place + 1)),
      name,
      format(cost.ms, "ms"),
      costBar(cost, ranked[0][1].ms),
      share,
      ...cells,
    ];
  });
}

/** @type {(name: Child, ...details: (string | null)[]) => HTMLElement} */
function rankedName(name, ...details) {
  return element("div", {}, name, element("small", {}, details.filter(Boolean).join(" · ")));
}

/** @type {(profile: FrameProfile) => HTMLElement} */
function drawRanking(profile) {
  const heads = ["Event", "Noise>", "Triangles>", "Pixels>", "Bound"];
  return rankedTable(profile, heads, [...profile.draws, ...(profile.others ?? [])], (event) => {
    const { index } = event;
    const name = index
      ? profiledDrawLink(index, `draw-${index}`, `draw ${index}`)
      : profiledEventName(event);
    return [
      element("div", {}, name, " ", aside(profiledEventLabel(event))),
      aside(format(event.noise_ms, "margin")),
      index ? format(event.triangles) : "",
      index ? format(event.pixels) : "",
      workName(event.bound),
    ];
  });
}

/** @type {(profile: FrameProfile) => HTMLElement} */
function bucketRanking(profile) {
  return rankedTable(profile, ["Bucket", "Draws>", "Pixels>"], profile.buckets, (bucket) => {
    const title = bucketTitle(profile, bucket);
    const link = profiledDrawLink(costliestDrawOf(profile, bucket), `bucket-${bucket.id}`, title);
    const traits = [
      bucket.program,
      bucket.textures,
      bucket.raster,
      bucket.target && `to ${bucket.target}`,
    ];
    return [
      rankedName(link, ...traits.filter((trait) => trait !== title)),
      format(bucket.draws.length),
      format(bucket.pixels),
    ];
  });
}

/** @type {(profile: FrameProfile, head: string, totals?: ProfileTotal[]) => HTMLElement} */
function totalRanking(profile, head, totals = []) {
  const hasOverdraw = totals.some((total) => "overdraw" in total);
  const heads = [head, "Draws>", "Pixels>", ...(hasOverdraw ? ["Overdraw>"] : [])];
  return rankedTable(profile, heads, totals, (total) => [
    issuerName(total.name, total.caller) || aside(`no ${head.toLowerCase()}`),
    format(total.draws),
    format(total.pixels),
    ...(hasOverdraw ? [format(total.overdraw, "times")] : []),
  ]);
}

/** @type {Map<string, (profile: FrameProfile) => HTMLElement>} */
const profileRankings = new Map([
  ["draws", drawRanking],
  ["buckets", bucketRanking],
  ["targets", (profile) => totalRanking(profile, "Target", profile.targets)],
  ["groups", (profile) => totalRanking(profile, "Group", profile.groups)],
  ["functions", (profile) => totalRanking(profile, "Function", profile.functions)],
]);

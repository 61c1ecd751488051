// What a profile says besides its ranking: its caveats and totals, the selected draw, and what-if.
"use strict";

/** @type {(refusal: ProfileRefusal) => string} */
const refusalText = ({ reason, remedy }) => (remedy ? `${reason}; ${remedy}` : reason);

/** @type {(profile: FrameProfile) => string[]} */
function profileCaveats(profile) {
  const noisyShare = 0.1;
  const { refused, left_out: leftOut, no_flat_shader: refusal } = profile;
  const margins = Object.entries(profile.totals ?? {}).filter(([name]) => name !== "whole");
  const marginMs = Math.max(0, ...margins.map(([, total]) => total.margin_ms ?? 0));
  const caveats = [
    profile.complete === false && "this profile is unfinished, so its figures are rough",
    refused && `frame ${refused.frame} could not be frozen, because ${refused.reason}`,
    leftOut && `the frame was frozen without ${leftOut.text}`,
    profile.timer_changed &&
      "timer queries missed work, so the profile started again with the timer finish",
    marginMs > noisyShare * (profile.frame_ms ?? Infinity) &&
      `the timings are noisy: the frame's totals are known to ${format(marginMs, "margin")}`,
    refusal &&
      `figures that need a flat shader are n/a for ${plural(
        profile.draws_without_flat_shader ?? 0,
        "draw",
      )}: ${refusalText(refusal)}`,
  ];
  return caveats.flatMap((caveat) => caveat || []);
}

/** @type {(profile: FrameProfile) => HTMLElement[]} */
function profileTiles(profile) {
  const margin = profile.totals?.whole?.margin_ms;
  /** @type {(label: string, title: string, ...figure: Child[]) => HTMLElement} */
  const tile = (label, title, ...figure) =>
    element("div", { className: "tile", title }, aside(label), element("b", {}, ...figure));
  return [
    tile(
      "Whole frame",
      "A whole replay, with its 95% margin",
      format(profile.frame_ms, "ms"),
      margin ? element("small", {}, format(margin, "margin")) : "",
    ),
    tile(
      `In ${plural(profile.draws.length, "draw")}`,
      "The sum of the draws",
      format(profile.draws_ms, "ms"),
    ),
    tile("Other events", "Clears, blits and dispatches", format(profile.others_ms, "ms")),
    tile("Between events", "Uploads, read-backs and other calls", format(profile.between_ms, "ms")),
    tile(
      "Timed apart",
      "The sum of those three, before they were fitted to the whole frame",
      format(profile.timed_apart_ms, "ms"),
    ),
    tile(
      "Overdraw",
      "The pixels drawn, over the area that they can cover",
      format(profile.overdraw, "times"),
    ),
  ];
}

/** @type {(profile: FrameProfile) => HTMLElement[]} */
function profileTotals(profile) {
  const units = Object.entries(profile.units ?? {}).map(([name, ms]) => ({
    name,
    ms,
    margin_ms: null,
  }));
  const totals = Object.entries(profile.totals ?? {}).map(([name, total]) => ({ name, ...total }));
  const parts = totals.length
    ? totals.filter(({ name, ms }) => name !== "whole" && (ms || name in (profile.units ?? {})))
    : units;
  const wholeMs = profile.frame_ms ?? NaN;
  const list = table(["Work", "Estimate>", "Share>", "95% margin>"], parts, (part) => [
    workName(part.name),
    format(part.ms, "ms"),
    format((100 * (part.ms ?? NaN)) / wholeMs, "percent"),
    aside(format(part.margin_ms, "margin")),
  ]);
  return [
    workBar(
      parts.map(({ name, ms }) => [name, ms]),
      wholeMs,
    ),
    list,
  ];
}

/** @type {(title: string, ...buttons: Child[]) => HTMLElement} */
function breakdownHead(title, ...buttons) {
  return element("div", { className: "frozen-bar" }, element("h2", {}, title), ...buttons);
}

/** @type {(profile: FrameProfile, bucket: ProfileBucket) => Child[]} */
function bucketMates(profile, bucket) {
  const most = 12;
  const draws = costliestFirst(bucket.draws.map((draw) => profile.draws[draw - 1])).slice(0, most);
  const links = draws.map(({ index = 0 }) =>
    profiledDrawLink(index, `mate-${index}`, String(index)),
  );
  return [
    ...links,
    aside(bucket.draws.length > most ? `and ${format(bucket.draws.length - most)} more` : ""),
  ];
}

/** @type {(profile: FrameProfile, draw: ProfileEvent, bucket?: ProfileBucket) => HTMLElement[]} */
function profiledDrawDetails(profile, draw, bucket) {
  const scopes = [draw, bucket, { ms: profile.frame_ms, units: profile.units }];
  const units = table(
    ["", "Draw>", "Bucket>", "Frame>"],
    ["", ...Object.keys(draw.units ?? {})],
    (unit) => [
      unit ? workName(unit) : "measured",
      ...scopes.map((scope) => format(unit ? scope?.units?.[unit] : scope?.ms, "ms")),
    ],
  );
  /** @type {[string, ...(Child | null | undefined)[]][]} */
  const facts = [
    ["call", draw.target ? `${draw.call} → ${draw.target}` : draw.call],
    ["issued by", issuerName(draw.function, draw.caller)],
    ["work", `${format(draw.triangles)} triangles, ${format(draw.pixels)} pixels`],
    ["alone", draw.alone_ms ? `${format(draw.alone_ms, "ms")} on an idle GPU` : ""],
    ["program", bucket?.program],
    ["textures", bucket?.textures],
    ["raster", bucket?.raster],
    ["its bucket", ...(bucket ? bucketMates(profile, bucket) : [])],
  ];
  const rows = facts
    .filter(([, first]) => first)
    .flatMap(([name, ...values]) => [
      element("dt", {}, name),
      element("dd", {}, ...values.flatMap((value) => value ?? [])),
    ]);
  const show = element(
    "button",
    { hidden: !frozenState.frame, onclick: () => address.go({ tab: "frame" }) },
    "Show in the frame",
  );
  const caveats = [
    draw.may_discard && "its shader may discard, so its units are rough",
    draw.no_flat_shader && `some of its units are n/a: ${refusalText(draw.no_flat_shader)}`,
  ];
  return [
    breakdownHead(`Draw ${draw.index} ${profiledEventLabel(draw)}`, show),
    element("dl", { className: "facts" }, ...rows),
    units,
    remark("The units are estimates. What they leave of a time is the cost of its calls."),
    ...caveats.flatMap((caveat) => (caveat ? frozenNotice(caveat) : [])),
  ];
}

/** @type {(whatIf: ProfileWhatIf, which: WhatIfCase) => Child} */
function whatIfChange(whatIf, which) {
  const asIsMs = whatIf.as_is.frame_ms;
  const { frame_ms: ms, noise_ms: noiseMs } = whatIf[which];
  if (ms === null || asIsMs === null || which === "as_is") {
    return aside(which === "flat_shader" && whatIf.no_flat_shader ? "refused" : "");
  }
  const text = element("span", { className: "profile-name" }, formatChange(asIsMs, ms));
  const change = tint(text, ms < asIsMs ? "green" : "red");
  return Math.abs(ms - asIsMs) > (noiseMs ?? Infinity) ? change : aside("in noise");
}

/** @type {(profile: FrameProfile, whatIf: ProfileWhatIf, bucket: ProfileBucket) => HTMLElement[]} */
function whatIfResults(profile, whatIf, bucket) {
  /** @type {[WhatIfCase, string][]} */
  const cases = [
    ["as_is", "as it is"],
    ["skipped", "skipped"],
    ["flat_shader", "flat shader"],
    ["2x2", "2x2 textures"],
    ["edited", "edited shader"],
  ];
  const list = table(["Bucket", "Frame>", "95% margin>", "Change>"], cases, ([which, name]) => [
    name,
    format(whatIf[which].frame_ms, "ms"),
    aside(format(whatIf[which].noise_ms, "margin")),
    whatIfChange(whatIf, which),
  ]);
  // Both are shares of their own frame, since the machine's speed may have changed since the profile.
  const asIsMs = whatIf.as_is.frame_ms ?? NaN;
  const mostSaved =
    (asIsMs - (whatIf.skipped.frame_ms ?? NaN) + (whatIf.skipped.noise_ms ?? NaN)) / asIsMs;
  const savesLittle = mostSaved < bucket.ms / (profile.frame_ms ?? NaN) / 2;
  const link = profiledDrawLink(
    costliestDrawOf(profile, bucket),
    "measured",
    bucketTitle(profile, bucket),
  );
  return [
    element(
      "p",
      { className: "dim" },
      "The whole frame, measured with the bucket ",
      link,
      " changed.",
    ),
    list,
    ...(savesLittle
      ? [frozenNotice("skipping it saves under half of its time, so it may uncover other draws")]
      : []),
  ];
}

/** @type {(profile: FrameProfile) => HTMLElement[]} */
function whatIfDetails(profile) {
  const { link, snapshot } = frozenState;
  const whatIf = profile.what_if;
  const bucket = profile.buckets.find(({ id }) => id === whatIf?.bucket);
  const button = element(
    "button",
    { id: "profile-measure", className: "frozen-job", hidden: !link, onclick: measureWhatIf },
    "Measure this draw's bucket",
  );
  const hint = link
    ? "Times the whole frame with a bucket skipped, or given cheaper shaders or textures."
    : snapshot
    ? `Measuring ${needsLiveApp}`
    : "None was measured for this profile.";
  return [
    breakdownHead("What if", button),
    ...(whatIf && bucket ? whatIfResults(profile, whatIf, bucket) : [remark(hint)]),
  ];
}

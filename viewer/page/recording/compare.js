// Two stretches or two recordings, side by side.
"use strict";

/** @type {(a: number, b: number) => Child} */
function changeCell(a, b) {
  const percent = a === b ? 0 : (100 * (b - a)) / Math.abs(a);
  if (!Number.isFinite(percent) || percent === 0) {
    return aside(a === b ? "same" : Number.isNaN(percent) ? "n/a" : "from 0");
  }
  const bar = element("i", { className: percent < 0 ? "lower" : "higher" });
  bar.style.width = `${Math.min(Math.abs(percent), 100) / 2}%`;
  return element("span", { className: "change" }, formatChange(a, b, 1), element("span", {}, bar));
}

/** @type {(head: string, rows: ComparedRow[]) => HTMLElement} */
function comparisonTable(head, rows) {
  return table([head, "A>", "B>", "Change>"], rows, ({ name, values: [a, b], texts }) => [
    name,
    ...texts,
    changeCell(a, b),
  ]);
}

/** @type {(name: Child, values: number[], unit: Unit) => ComparedRow} */
const comparedRow = (name, values, unit) => ({
  name,
  values,
  texts: values.map((value) => format(value, unit)),
});

/** @type {(sides: FrameRange[]) => HTMLElement} */
function compareHeadlines(sides) {
  const [a, b] = sides.map(headlinesOf);
  const rows = a.map(({ label, value, text }, i) => ({
    name: label,
    values: [value, b[i].value],
    texts: [text, b[i].text],
  }));
  return comparisonTable("Figure", rows);
}

// Those that differ come first.
/** @type {(sides: FrameRange[], statistic: Statistic) => HTMLElement} */
function compareCounters(sides, statistic) {
  const counters = sides.map(
    ({ recording }) => new Map(countersOf(recording).map((column) => [column.name, column])),
  );
  const rows = [...new Map([...counters[0], ...counters[1]]).values()].flatMap((column) => {
    const values = sides.map((range, i) => {
      const own = counters[i].get(column.name);
      return own ? columnFigures(range, own)[statistic] : NaN;
    });
    const isMeaningless = values.every(Number.isNaN) || (statistic === "sum" && column.isLevel);
    return isMeaningless ? [] : [comparedRow(counterName(column), values, column.unit)];
  });
  /** @type {(row: ComparedRow) => number} */
  const sameness = ({ values: [a, b] }) => Number(a === b);
  return comparisonTable(
    "Counter",
    rows.sort((first, second) => sameness(first) - sameness(second)),
  );
}

/** @type {(sides: FrameRange[]) => HTMLElement} */
function compareScopes(sides) {
  /** @type {Map<string, { name: Child, values: number[] }>} */
  const scopes = new Map();
  sides.map(scopeTotalsOf).forEach((totals, side) => {
    for (const { track, name, ms, frames } of totals) {
      const make = () => ({
        name: element("span", {}, name, " ", aside(track)),
        values: [NaN, NaN],
      });
      getOrAdd(scopes, track + name, make).values[side] = ms / frames;
    }
  });
  const rows = [...scopes.values()].map(({ name, values }) => comparedRow(name, values, "ms"));
  return rows.length ? comparisonTable("Scope", rows) : remark("Neither side has scopes.");
}

/** @type {(key: SideKey, range: FrameRange | null) => string[]} */
function noticesOfSide(key, range) {
  const name = key.toUpperCase();
  if (!range) {
    return [
      `${name} is a file that this page does not hold. Open ${sourceOfSide(key).replace(
        /^file:/,
        "",
      )} again.`,
    ];
  }
  const conditions = conditionsIn(range).join(", ");
  return [
    ...(range.end === range.first ? [`${name} has none of those frames.`] : []),
    ...(range.recording === shown.recording
      ? []
      : caveatsOf(range.recording).map((caveat) => `${name} ${caveat}.`)),
    ...(conditions && range.end > range.first
      ? [`${name} has frames that ran under ${conditions}.`]
      : []),
  ];
}

/** @type {(sides: FrameRange[]) => string[]} */
function systemDifferences(sides) {
  const [a, b] = sides.map(({ recording }) => recording.system);
  const keys = ["app", "gpu", "driver", "cpu", "cores", "governor", "size", "mode"].filter(
    (key) => a[key] !== b[key],
  );
  return keys.map(
    (key) => `The sides differ in ${key}: ${a[key] ?? "n/a"} and ${b[key] ?? "n/a"}.`,
  );
}

// The latest switches of experiments, each with the stretch before it.
/** @type {(recording: Recording) => HTMLElement[]} */
function experimentChoices(recording) {
  const most = 8;
  const { stretches } = recording;
  const choices = stretches.flatMap((stretch, i) => {
    const before = stretches[i - 1];
    const added = alterationsOf(stretch).filter(
      (word) => before && !conditionsOf(before).includes(word),
    );
    return added.length ? [{ before, stretch, label: added.join(" + ") }] : [];
  });
  return choices.slice(-most).map(({ before, stretch, label }) => {
    function onclick() {
      const b = settledRange(recording, stretch);
      // As many frames, so that the scene has had less time to change.
      const a = settledRange(recording, {
        ...before,
        from: Math.max(before.from, before.to - (b.to - b.from) - 1),
      });
      address.go({ a: rangeText(a), b: rangeText(b), aIn: "1", bIn: "1" });
    }
    return keyed(
      element("button", { onclick }, label, aside(` at frame ${stretch.from}`)),
      stretch.from,
    );
  });
}

/** @type {(recording: Recording) => void} */
function drawComparison(recording) {
  const ranges = sideKeys.map((key) => rangeOfSide(recording, key));
  const sides = ranges.flatMap((range) => (range && range.end > range.first ? [range] : []));
  const isWhole = sides.length === 2;
  const statistic = statisticNames.find((name) => name === address.get("statistic")) ?? "mean";
  const choices = experimentChoices(recording);
  updateById("compare-choices", ...(choices.length ? [aside("Before and under"), ...choices] : []));
  const notices = [
    ...sideKeys.flatMap((key, i) => noticesOfSide(key, ranges[i])),
    ...(isWhole ? systemDifferences(sides) : []),
  ];
  updateById("compare-notices", ...notices.map(noticeOf));
  sideKeys.forEach((key) => drawSide(recording, key, Math.max(...sides.map(stripTopMs))));
  const buttons = statisticNames.map((name) =>
    choiceButton(name, name === statistic, () => address.go({ statistic: name }), name),
  );
  updateById("compare-statistics", ...buttons);
  const noise = remark("A change may be noise. vhud diff tells whether it is more.");
  updateById("compare-summary", ...(isWhole ? [compareHeadlines(sides), noise] : []));
  updateById("compare-scopes", ...(isWhole ? [compareScopes(sides)] : []));
  updateById("compare-counters", ...(isWhole ? [compareCounters(sides, statistic)] : []));
}

addRecordingView({
  tabs: ["compare"],
  everyMs: 1000,
  about: () => ["a", "b", "aIn", "bIn", "statistic"].map(address.get),
  draw: drawComparison,
});

// The charts under the strip. The address lists them as "a,b;c", where a and b share one.
"use strict";

const seriesColours = ["green", "violet", "orange", "teal", "pink", "lemon"];
const unitLoadColours = { vertex: "blue", fragment: "red", texture: "green", raster: "violet" };
const mostCharts = 12;

/** @type {Map<HTMLElement, CounterChart>} */
const counterCharts = new Map();

/** @type {(recording: Recording) => string[][]} */
function chosenCharts(recording) {
  const text = address.get("charts");
  if (text) {
    const charts = text.split(";").map((chart) => chart.split(",").filter(Boolean));
    /** @type {(name: string) => string} */
    const decode = (name) => name.replace(/%(2C|3B|25)/g, decodeURIComponent);
    const named = charts.filter((names) => names.length).slice(0, mostCharts);
    return named.map((names) => names.slice(0, seriesColours.length).map(decode));
  }
  const usual = [["thread_cpu_ms", "gpu_ms_estimated"], ["draws", "uploaded_bytes"]];
  const declared = usual.map((names) => names.filter((name) => findCounter(recording.declared, name)));
  return declared.filter((names) => names.length);
}

/** @type {(charts: string[][]) => void} */
function chooseCharts(charts) {
  const texts = charts.map((names) => names.map((name) => name.replace(/[,;%]/g, encodeURIComponent)).join());
  updateById("chart-error");
  address.go({ charts: texts.filter(Boolean).join(";") || ";" });
}

// To the chart at that place, or to a new one after the last.
/** @type {(recording: Recording, place: number, field: HTMLInputElement) => void} */
function addCounter(recording, place, field) {
  const charts = chosenCharts(recording);
  const name = field.value.trim();
  const column = findCounter(countersOf(recording), name);
  const names = [...new Set([...(charts[place] ?? []), column?.name ?? name])];
  const units = new Set(names.flatMap((each) => findCounter(countersOf(recording), each)?.unit ?? []));
  const problem =
    (!column && counterProblem(recording, name)) ||
    (units.size > 2 && `A chart has two axes, and ${column?.name} has a third unit.`) ||
    (names.length > seriesColours.length && `A chart holds up to ${seriesColours.length} counters.`) ||
    (place >= mostCharts && `There can be up to ${mostCharts} charts.`);
  if (name && !problem) {
    field.value = "";
    charts[place] = names;
    chooseCharts(charts);
  }
  updateById("chart-error", (name && problem) || "");
}

// Each slot gives its lowest and its highest value, so that no spike is lost. A counter that is
// measured only now and then has its points joined, unless they lie far apart.
/** @type {(range: FrameRange, width: number, series: ChartSeries[]) => (number | null)[][]} */
function lineRows(range, width, series) {
  const longestGapS = 5;
  const { number, seconds } = range.recording.frames;
  const arrays = series.map(({ column }) => column?.values ?? range.recording.unknown);
  const seenAt = series.map(() => -Infinity);
  /** @type {(number | null)[][]} */
  const rows = [];
  forEachSlot(range, width / 2, (first, end) => {
    const pairs = arrays.map((values, i) => {
      const high = highestIn(values, first, end);
      let low = high;
      for (let index = first; index < end; index++) {
        low = values[index] < values[low] ? index : low;
      }
      if (Number.isNaN(values[high])) {
        const isJoined = series[i].isSparse && seconds[first] - seenAt[i] < longestGapS;
        return isJoined ? [null, null] : [NaN, NaN];
      }
      seenAt[i] = seconds[first];
      const pair = [values[Math.min(low, high)], values[Math.max(low, high)]];
      return series[i].isSparse && low === high ? [pair[0], null] : pair;
    });
    rows.push([number[first], ...pairs.map((pair) => pair[0])]);
    if (end - first > 1) {
      rows.push([number[end - 1], ...pairs.map((pair) => pair[1])]);
    }
  });
  return rows;
}

// Values that add up must be those of one frame.
/** @type {(range: FrameRange, width: number, series: ChartSeries[]) => (number | null)[][]} */
function stackedRows(range, width, series) {
  const { frames, unknown } = range.recording;
  /** @type {number[][]} */
  const rows = [];
  forEachSlot(range, width / 2, (first) => {
    rows.push([frames.number[first], ...series.map(({ column }) => (column?.values ?? unknown)[first])]);
  });
  return rows;
}

/** @type {(chart: CounterChart) => Dygraph.Options} */
function chartOptions(chart) {
  const { series, isStacked } = chart;
  const [left, right] = [false, true].map((isRight) => series.find((each) => each.isRight === isRight));
  /** @type {(first?: ChartSeries) => Dygraph.Axis} */
  const axisOf = (first) => ({
    axisLabelWidth: plotGutter,
    pixelsPerLabel: 20,
    independentTicks: true,
    labelsKMG2: first?.column?.unit === "bytes",
    axisLabelFormatter: (value) => axisLabel(value, first?.column?.unit ?? "count"),
  });
  const ofSeries = series.map(({ isRight, isSparse }, i) => [
    `s${i}`,
    { axis: isRight ? "y2" : "y1", drawPoints: isSparse, pointSize: isSparse ? 1.8 : 1 },
  ]);
  return {
    labels: ["frame", ...ofSeries.map(([label]) => String(label))],
    series: Object.fromEntries(ofSeries),
    colors: series.map(({ colour }) => cssColour(colour)),
    axes: { x: { drawAxis: false, drawGrid: false }, y: axisOf(left), y2: { ...axisOf(right), drawGrid: false } },
    rightGap: right ? 0 : plotGutter,
    ...{ legend: "never", showLabelsOnHighlight: false, highlightCircleSize: 0, interactionModel: {} },
    ...{ axisLineColor: "transparent", gridLineColor: cssColour("line"), gridLineWidth: 1, axisTickSize: 0 },
    ...{ includeZero: true, connectSeparatedPoints: true, axisLabelFontSize: 11, yRangePad: 2 },
    ...{ stackedGraph: isStacked, fillAlpha: 0.35, stackedGraphNaNFill: "none", stepPlot: isStacked },
    underlayCallback(pen, area) {
      if (shown.recording) {
        const plot = { pen, range: shownRange(shown.recording), ...area };
        paintBands(plot);
        paintSelection(plot);
      }
    },
  };
}

// A counter whose unit is not the first one's gets the axis on the right.
/** @type {(range: FrameRange, names: string[], colours: string[]) => ChartSeries[]} */
function seriesOf({ recording, first, end }, names, colours) {
  const counters = countersOf(recording);
  const found = names.map((name) => findCounter(counters, name));
  const units = [...new Set(found.flatMap((column) => column?.unit ?? []))];
  return names.map((name, i) => {
    const axis = units.indexOf(found[i]?.unit ?? units[0]);
    const column = axis < 2 ? found[i] : undefined;
    const recent = Math.max(first, end - 1000);
    const isSparse = knownValues(column?.values ?? recording.unknown, recent, end).length < (end - recent) / 2;
    return { name, column, colour: colours[i], isRight: axis === 1, isSparse };
  });
}

/** @type {(box: HTMLElement, range: FrameRange, series: ChartSeries[], isStacked: boolean) => void} */
function drawChart(box, range, series, isStacked) {
  const chart = getOrAdd(counterCharts, box, () => {
    const head = element("div", { className: "track-head" });
    const area = element("div", { className: "plot" });
    box.append(head, area);
    return { head, area, series, isStacked, graph: null, shape: "" };
  });
  const shape = JSON.stringify(series.map(({ column, isRight, isSparse }) => [column?.unit, isRight, isSparse]));
  const isEmpty = !series.some(({ column }) => column && hasValues(range.recording, column));
  chart.series = series;
  chart.area.hidden = isEmpty || range.end === range.first;
  if (chart.area.hidden || shape !== chart.shape) {
    chart.graph?.destroy();
    Object.assign(chart, { graph: null, shape });
  }
  if (!chart.area.hidden) {
    const file = (isStacked ? stackedRows : lineRows)(range, chart.area.clientWidth, series);
    const dateWindow = [range.from - 0.5, range.to + 0.5];
    chart.graph?.updateOptions({ file, dateWindow });
    chart.graph ??= new Dygraph(chart.area, file, { ...chartOptions(chart), dateWindow });
  }
}

/** @type {(recording: Recording) => void} */
function drawCharts(recording) {
  const range = shownRange(recording);
  const charts = chosenCharts(recording);
  const boxes = /** @type {HTMLElement[]} */ ([...byId("chart-list").children]);
  for (const box of boxes.slice(charts.length)) {
    counterCharts.get(box)?.graph?.destroy();
    counterCharts.delete(box);
    box.remove();
  }
  charts.forEach((names, i) => {
    const box = boxes[i] ?? byId("chart-list").appendChild(element("div", { className: "chart" }));
    drawChart(box, range, seriesOf(range, names, seriesColours), false);
  });
  const loads = Object.keys(unitLoadColours).map((unit) => `${unit}_ms_estimated`);
  drawChart(byId("unit-loads"), range, seriesOf(range, loads, Object.values(unitLoadColours)), true);
}

/** @type {(recording: Recording, index: number, series: ChartSeries) => HTMLElement} */
function seriesReadout(recording, index, { column }) {
  const value = column?.values[index] ?? NaN;
  if (!column || !hasValues(recording, column)) {
    return aside(column ? "no values" : "cannot be shown");
  }
  return element("b", {}, format(value, column.unit));
}

/** @type {(recording: Recording, index: number, place: number, chart: CounterChart) => Child[]} */
function chartHead(recording, index, place, { series }) {
  const entries = series.map((each) => {
    function remove() {
      const charts = chosenCharts(recording);
      charts[place] = charts[place].filter((name) => name !== each.name);
      chooseCharts(charts);
      (document.activeElement === document.body ? byId("add-chart") : null)?.focus();
    }
    const button = Object.assign(linkButton("×", remove), { title: `Remove ${each.name}` });
    button.setAttribute("aria-label", button.title);
    const name = counterName(each.column ?? { name: each.name, label: "" });
    const side = each.isRight ? [" ", aside("(right)")] : [];
    return legendEntry(each.colour, "", name, ...side, " ", seriesReadout(recording, index, each), button);
  });
  const field = element("input", { placeholder: "+ counter" });
  field.onchange = () => addCounter(recording, place, standing(field));
  field.setAttribute("list", "counter-names");
  field.setAttribute("aria-label", "Add a counter to this chart");
  return [...entries, field];
}

/** @type {(recording: Recording, index: number, chart: CounterChart) => Child[]} */
function unitLoadHead(recording, index, { series, area }) {
  const entries = Object.keys(unitLoadColours).map((unit, i) =>
    legendEntry(series[i].colour, unit, seriesReadout(recording, index, series[i])),
  );
  const why = aside("n/a, since vhud has not sampled the draws");
  return [element("span", {}, "Unit loads, estimated"), ...(area.hidden ? [why] : entries)];
}

/** @type {(recording: Recording, index: number) => void} */
function drawChartHeads(recording, index) {
  for (const [box, chart] of counterCharts) {
    const place = [...byId("chart-list").children].indexOf(box);
    const head = place < 0 ? unitLoadHead(recording, index, chart) : chartHead(recording, index, place, chart);
    updateChildren(chart.head, head);
  }
}

byId("add-chart").onchange = withRecording((recording) =>
  addCounter(recording, chosenCharts(recording).length, inputById("add-chart")),
);

addRecordingView({
  tabs: ["timeline"],
  everyMs: 2000,
  draw(recording) {
    const options = countersOf(recording).map((column) =>
      element("option", { value: column.name }, hasValues(recording, column) ? column.label : "no values"),
    );
    updateById("counter-names", ...options);
  },
});

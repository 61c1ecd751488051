// The charts under the strip, drawn by dygraphs.
"use strict";

const seriesColours = ["green", "violet", "orange", "teal", "pink", "lemon"];
const unitLoadColours = { vertex: "blue", fragment: "red", texture: "green", raster: "violet" };

/** @type {Map<HTMLElement, CounterChart>} */
const counterCharts = new Map();

// Each slot gives its lowest and its highest value, so that no spike is lost. A counter that is
// measured only now and then has its points joined, unless they lie far apart.
/** @type {(range: FrameRange, width: number, series: ChartSeries[]) => Dygraph.Rows} */
function lineRows(range, width, series) {
  const longestGapS = 5;
  const { number, seconds } = range.recording.frames;
  const arrays = series.map(({ column }) => column?.values ?? range.recording.unknown);
  const seenAt = series.map(() => -Infinity);
  /** @type {Dygraph.Rows} */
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

// Values that add up must be those of one frame. An unknown one has no area, since dygraphs would
// fill a gap.
/** @type {(range: FrameRange, width: number, series: ChartSeries[]) => Dygraph.Rows} */
function stackedRows(range, width, series) {
  const { frames, unknown } = range.recording;
  /** @type {number[][]} */
  const rows = [];
  forEachSlot(range, width / 2, (first) => {
    rows.push([
      frames.number[first],
      ...series.map(({ column }) => (column?.values ?? unknown)[first] || 0),
    ]);
  });
  return rows;
}

// Frame 1 holds the app's loading, which would flatten all other frames.
/** @type {(chart: CounterChart, rows: Dygraph.Rows, isRight: boolean) => number[]} */
function valueRangeOf({ series, isStacked }, rows, isRight) {
  const places = series.flatMap((each, i) => (each.isRight === isRight ? [i + 1] : []));
  let [low, high] = [0, 0];
  for (const row of rows[0][0] === 1 && rows.length > 1 ? rows.slice(1) : rows) {
    let sum = 0;
    for (const place of places) {
      sum = (isStacked ? sum : 0) + (row[place] || 0);
      [low, high] = [Math.min(low, sum), Math.max(high, sum)];
    }
  }
  const unit = series[places[0] - 1]?.column?.unit;
  /** @type {(value: number) => number} */
  const roundUp = (value) =>
    unit === "bytes" ? 2 ** Math.ceil(Math.log2(value)) : roundStep(value, axisTops);
  return [low && -roundUp(-low), high ? roundUp(1.02 * high) : Number(!low) * 2];
}

/** @type {(chart: CounterChart, rows: Dygraph.Rows) => Dygraph.Options} */
function chartOptions(chart, rows) {
  const { series, isStacked } = chart;
  const [left, right] = [false, true].map((isRight) =>
    series.find((each) => each.isRight === isRight),
  );
  /** @type {(first?: ChartSeries) => Dygraph.Axis} */
  const axisOf = (first) => ({
    valueRange: valueRangeOf(chart, rows, Boolean(first?.isRight)),
    axisLabelWidth: plotGutter,
    independentTicks: true,
    // dygraphs leaves out a tick that lies on the very top.
    ticker: (low, high) =>
      [low, high].map((value) => ({
        v: value - (value - low) / 1000,
        label: axisLabel(value, first?.column?.unit ?? "count"),
      })),
  });
  // In a stack, a dot would make an unknown value a measured 0.
  const ofSeries = series.map(({ isRight, isSparse }, i) => [
    `s${i}`,
    {
      axis: isRight ? "y2" : "y1",
      drawPoints: isSparse && !isStacked,
      pointSize: isSparse ? 1.8 : 1,
    },
  ]);
  return {
    labels: ["frame", ...ofSeries.map(([label]) => String(label))],
    series: Object.fromEntries(ofSeries),
    colors: series.map(({ colour }) => cssColour(colour)),
    axes: {
      x: { drawAxis: false, drawGrid: false },
      y: axisOf(left),
      y2: { ...axisOf(right), drawGrid: false },
    },
    rightGap: right ? 0 : plotGutter,
    legend: "never",
    showLabelsOnHighlight: false,
    highlightCircleSize: 0,
    interactionModel: {},
    axisLineColor: "transparent",
    gridLineColor: cssColour("line"),
    gridLineWidth: 1,
    axisTickSize: 0,
    connectSeparatedPoints: true,
    axisLabelFontSize: 11,
    strokeWidth: isStacked ? 0 : 1.2,
    stackedGraph: isStacked,
    fillAlpha: 1,
    stepPlot: isStacked,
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
    const isSparse =
      knownValues(column?.values ?? recording.unknown, recent, end).length < (end - recent) / 2;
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
  const shape = JSON.stringify(
    series.map(({ column, isRight, isSparse }) => [column?.unit, isRight, isSparse]),
  );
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
    chart.graph?.updateOptions({ ...chartOptions(chart, file), file, dateWindow });
    chart.graph ??= new Dygraph(chart.area, file, { ...chartOptions(chart, file), dateWindow });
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
  drawChart(
    byId("unit-loads"),
    range,
    seriesOf(range, loads, Object.values(unitLoadColours)),
    true,
  );
}

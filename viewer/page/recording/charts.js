// A chart for each chosen counter, all over the same frames.
"use strict";

/** @type {Chart[]} */
const charts = [];
const wholeRange = [allFrames.number[0], Math.max(lastFrameNumber, allFrames.number[0] + 1)];
/** @type {View} */
const view = { range: wholeRange, selected: 0, isMatch: null, isUpdating: false };

const pageStyle = getComputedStyle(document.body);
/** @type {(name: string) => string} */
const colour = (name) => pageStyle.getPropertyValue(`--${name}`).trim();
const unitColours = { ms: "blue", count: "green", bytes: "violet", percent: "violet" };

// Calls `visit` with the start and end of each of at most 1,000 stretches of the shown frames.
/** @type {(visit: (start: number, end: number) => void) => void} */
function forEachStretch(visit) {
  const first = Math.max(seek(view.range[0]) - 1, 0);
  const end = Math.min(seek(view.range[1]) + 1, frameCount);
  const step = Math.ceil((end - first) / 1000);
  for (let start = first; start < end; start += step) {
    visit(start, Math.min(start + step, end));
  }
}

// Each stretch gives its lowest and its highest frame, so that no spike is lost.
/** @type {(column: Column) => number[][]} */
function rowsOf(column) {
  const values = valuesOf(column);
  /** @type {number[][]} */
  const rows = [];
  forEachStretch((start, end) => {
    let low = start;
    let high = start;
    for (let frame = start + 1; frame < end; frame++) {
      low = values[frame] < values[low] || Number.isNaN(values[low]) ? frame : low;
      high = values[frame] > values[high] || Number.isNaN(values[high]) ? frame : high;
    }
    for (const frame of new Set([Math.min(low, high), Math.max(low, high)])) {
      rows.push([allFrames.number[frame], values[frame]]);
    }
  });
  // A double click zooms out to the ends of the rows.
  const [before, after] = wholeRange.map((number) => [number, NaN]);
  return [
    ...(rows[0][0] > before[0] ? [before] : []),
    ...rows,
    ...(rows[rows.length - 1][0] < after[0] ? [after] : []),
  ];
}

// A crowd of marks gets only ticks, which leave the curve readable.
/** @type {(canvas: Canvas, area: Dygraph.Area, x: ToPixels, hasLabels: boolean) => void} */
function drawMarks(canvas, area, x, hasLabels) {
  const marks = data.marks.filter(({ frame }) => frame >= view.range[0] && frame <= view.range[1]);
  const isCrowd = marks.length > 40;
  let labelEnd = area.x;
  canvas.fillStyle = colour("dim");
  canvas.font = "11px system-ui, sans-serif";
  for (const at of new Set(marks.map((mark) => x(mark.frame)))) {
    canvas.fillRect(at, area.y, 0.5, isCrowd ? 3 : area.h);
  }
  for (const mark of hasLabels && !isCrowd ? marks : []) {
    if (x(mark.frame) >= labelEnd) {
      const label = mark.text.slice(0, 32);
      canvas.fillText(label, x(mark.frame) + 4, area.y + 16);
      labelEnd = x(mark.frame) + canvas.measureText(label).width + 8;
    }
  }
}

/** @type {(canvas: Canvas, area: Dygraph.Area, x: ToPixels) => void} */
function drawDisturbed(canvas, area, x) {
  const takenOut = valuesOf(columnNamed("disturbed_ms"));
  canvas.fillStyle = colour("amber");
  forEachStretch((start, end) => {
    if (takenOut.subarray(start, end).some((ms) => ms > 0)) {
      canvas.fillRect(x(allFrames.number[start]), area.y, 1, 4);
    }
  });
}

/** @type {(canvas: Canvas, graph: Dygraph) => void} */
function drawStutters(canvas, graph) {
  const times = valuesOf(busyTimes);
  for (const hitch of stutters) {
    const number = allFrames.number[hitch.frame];
    if (number >= view.range[0] && number <= view.range[1]) {
      const y = graph.toDomYCoord(times[hitch.frame]);
      canvas.fillStyle = colour(colourOfHitch(hitch));
      canvas.beginPath();
      canvas.arc(graph.toDomXCoord(number), y, 3.5, 0, 2 * Math.PI);
      canvas.fill();
    }
  }
}

/** @type {(canvas: Canvas, area: Dygraph.Area, graph: Dygraph) => void} */
function drawUnderlay(canvas, area, graph) {
  /** @type {ToPixels} */
  const x = (number) => Math.round(graph.toDomXCoord(number));
  drawMarks(canvas, area, x, graph === charts[0]?.graph);
  if (graph === charts[0]?.graph) {
    drawDisturbed(canvas, area, x);
  }
  if (graph === charts.find((chart) => chart.column === busyTimes)?.graph) {
    drawStutters(canvas, graph);
  }
  canvas.fillStyle = colour("red");
  forEachStretch((start, end) => {
    if (view.isMatch?.subarray(start, end).includes(1)) {
      canvas.fillRect(x(allFrames.number[start]) - 1, area.y + area.h - 5, 2, 5);
    }
  });
  canvas.fillStyle = `${colour("amber")}60`;
  canvas.fillRect(x(allFrames.number[view.selected]) - 2, area.y, 4, area.h);
}

/** @type {(frame: number) => void} */
function showReadouts(frame) {
  const place = `frame ${allFrames.number[frame]}, at ${format(allFrames.seconds[frame], "seconds")}`;
  for (const { column, readout } of charts) {
    readout.textContent = `${format(valuesOf(column)[frame], column.unit)} in ${place}`;
  }
}

function updateCharts() {
  view.isUpdating = true;
  for (const { column, graph } of charts) {
    graph.updateOptions({ file: rowsOf(column), dateWindow: view.range });
  }
  view.isUpdating = false;
  showReadouts(view.selected);
}

/** @type {(range: number[]) => void} */
function zoom([from, to]) {
  const width = Math.min(Math.max(to - from, 4), wholeRange[1] - wholeRange[0]);
  const start = Math.min(Math.max((from + to - width) / 2, wholeRange[0]), wholeRange[1] - width);
  view.range = [start, start + width];
  updateCharts();
  announce("range", view.range);
}

/** @type {(graph: Dygraph, isFirstDraw: boolean) => void} */
function followChart(graph, isFirstDraw) {
  const range = graph.xAxisRange();
  if (!isFirstDraw && !view.isUpdating && range.some((end, i) => end !== view.range[i])) {
    // After the draw that is under way.
    queueMicrotask(() => zoom(range));
  }
}

/** @type {(column: Column) => Dygraph.Options} */
function chartOptions(column) {
  /** @type {(value: number) => string} */
  const axisLabel = (value) => format(value, column.unit).replace(/\.0+ /, " ");
  /** @type {(number: number) => number} */
  const frameAt = (number) => Math.min(seek(number), frameCount - 1);
  return {
    labels: ["frame", "value"],
    legend: "never",
    showLabelsOnHighlight: false,
    colors: [colour(unitColours[column.unit])],
    axisLineColor: colour("line"),
    gridLineColor: colour("line"),
    gridLineWidth: 1,
    includeZero: true,
    dateWindow: view.range,
    axes: {
      x: { drawGrid: false, axisLabelFormatter: (at) => (Number.isInteger(at) ? String(at) : "") },
      y: {
        axisLabelWidth: 70,
        pixelsPerLabel: 28,
        labelsKMG2: column.unit === "bytes",
        axisLabelFormatter: axisLabel,
      },
    },
    underlayCallback: drawUnderlay,
    drawCallback: followChart,
    highlightCallback: (event, number) => showReadouts(frameAt(number)),
    unhighlightCallback: () => showReadouts(view.selected),
    clickCallback: (event, number) => announce("select", frameAt(number)),
  };
}

function offerCharts() {
  const free = columns.filter((column) => !charts.some((chart) => chart.column === column));
  const options = free.map((column) => element("option", { value: column.name }, column.name));
  byId("add-chart").replaceChildren(element("option", {}, "Add a counter"), ...options);
  charts.forEach((chart) => chart.graph.resize());
  updateCharts();
}

/** @type {(column: Column) => void} */
function addChart(column) {
  const readout = element("span", { className: "readout" });
  const area = element("div", { className: "chart-area" });
  const remove = element("button", { className: "link" }, "Remove");
  const head = element("div", { className: "chart-head" }, counterName(column), readout, remove);
  const box = element("div", { className: "chart" }, head, area);
  byId("chart-list").append(box);
  const chart = { column, readout, graph: new Dygraph(area, rowsOf(column), chartOptions(column)) };
  charts.push(chart);
  remove.onclick = () => {
    charts.splice(charts.indexOf(chart), 1);
    chart.graph.destroy();
    box.remove();
    offerCharts();
  };
}

function startCharts() {
  const first = [busyTimes.name, "gpu_ms_estimated", "thread_cpu_ms", "draws"].map(columnNamed);
  first.filter((column) => column.known).forEach(addChart);
  offerCharts();
  const menu = controlById("add-chart", HTMLSelectElement);
  menu.onchange = () => {
    addChart(columnNamed(menu.value));
    offerCharts();
  };
  byId("show-all").onclick = () => zoom(wholeRange);
  byId("zoom-out").onclick = () => {
    const [from, to] = view.range;
    zoom([from - (to - from), to + (to - from)]);
  };
  listen("zoom", (range) => {
    zoom(range);
    byId("charts").scrollIntoView();
  });
  listen("select", (frame) => {
    const number = allFrames.number[frame];
    const [from, to] = view.range;
    view.selected = frame;
    if (number < from || number > to) {
      zoom([number - (to - from) / 2, number + (to - from) / 2]);
    } else {
      updateCharts();
    }
  });
  listen("match", (found) => {
    const isMatch = new Uint8Array(frameCount);
    found.forEach((frame) => (isMatch[frame] = 1));
    view.isMatch = isMatch;
    updateCharts();
  });
}

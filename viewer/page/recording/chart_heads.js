// Which counters are charted, and the line above each chart. The address lists the charts as
// "a,b;c", where a and b share one.
"use strict";

const mostCharts = 12;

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
  const usual = [
    ["thread_cpu_ms", "gpu_ms_estimated"],
    ["draws", "uploaded_bytes"],
  ];
  const declared = usual.map((names) =>
    names.filter((name) => findCounter(recording.declared, name)),
  );
  return declared.filter((names) => names.length);
}

/** @type {(charts: string[][]) => void} */
function chooseCharts(charts) {
  const texts = charts.map((names) =>
    names.map((name) => name.replace(/[,;%]/g, encodeURIComponent)).join(),
  );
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
  const units = new Set(
    names.flatMap((each) => findCounter(countersOf(recording), each)?.unit ?? []),
  );
  const problem =
    (!column && counterProblem(recording, name)) ||
    (units.size > 2 && `A chart has two axes, and ${column?.name} has a third unit.`) ||
    (names.length > seriesColours.length &&
      `A chart holds up to ${seriesColours.length} counters.`) ||
    (place >= mostCharts && `There can be up to ${mostCharts} charts.`);
  if (name && !problem) {
    field.value = "";
    charts[place] = names;
    chooseCharts(charts);
  }
  updateById("chart-error", (name && problem) || "");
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
      if (document.activeElement === document.body) {
        byId("add-chart").focus();
      }
    }
    const button = Object.assign(linkButton("×", remove), { title: `Remove ${each.name}` });
    button.setAttribute("aria-label", button.title);
    const name = counterName(each.column ?? { name: each.name, label: "" });
    const side = each.isRight ? [" ", aside("(right)")] : [];
    return legendEntry(
      each.colour,
      "",
      name,
      ...side,
      " ",
      seriesReadout(recording, index, each),
      button,
    );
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
    const head =
      place < 0 ? unitLoadHead(recording, index, chart) : chartHead(recording, index, place, chart);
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
      element(
        "option",
        { value: column.name },
        hasValues(recording, column) ? column.label : "no values",
      ),
    );
    updateById("counter-names", ...options);
  },
});

// The list of events, of which only the rows in sight exist, and the scrubber that spans them all.
"use strict";

const eventList = {
  rowHeight: 24,
  /** @type {EventRow[]} */
  rows: [],
  /** @type {Map<number, number>} */
  rowOfDraw: new Map(),
  /** @type {Set<number>} */
  warned: new Set(),
  revealed: 0,
};

function listEvents() {
  const { events, texts, targets } = frozenState.frame ?? { events: [], texts: [], targets: [] };
  const sought = inputById("frozen-filter").value.trim().toLowerCase();
  /** @type {(text: string) => boolean} */
  const has = (text) => text.toLowerCase().includes(sought);
  const textHas = texts.map(has);
  const targetHas = targets.map(({ name }) => has(name));
  /** @type {EventRow[]} */
  const rows = [];
  eventList.rowOfDraw.clear();
  for (const event of events) {
    const [draw, call, name, group, target] = event;
    if (textHas[call] || textHas[name] || textHas[group] || targetHas[target]) {
      const before = rows.at(-1)?.event;
      if (target !== before?.[4]) {
        rows.push({ kind: "target", event });
      }
      if (texts[group] && (target !== before?.[4] || group !== before[3])) {
        rows.push({ kind: "group", event });
      }
      eventList.rowOfDraw.set(draw, rows.push({ kind: "event", event }) - 1);
    }
  }
  eventList.rows = rows;
  byId("frozen-no-events").hidden = rows.length > 0 || !frozenState.frame;
  byId("frozen-event-rows").style.height = `${rows.length * eventList.rowHeight}px`;
  revealSelectedEvent();
}

/** @type {(frame: FrameDescription, row: EventRow) => Child[]} */
function eventCells({ texts, targets }, { kind, event }) {
  const [draw, call, name, group, target, triangles] = event;
  /** @type {(className: string, text: string) => HTMLElement} */
  const cell = (className, text) => element("span", { className }, text);
  if (kind === "target") {
    const { width, height } = targets[target];
    return [cell("name", targets[target].name), cell("figure", `${width}×${height}`)];
  }
  if (kind === "group") {
    return [cell("name", texts[group])];
  }
  if (!draw) {
    return [cell("index", ""), cell("name", texts[call] + (texts[name] && ` in ${texts[name]}`))];
  }
  const cost = frozenState.profile?.draws[draw - 1];
  return [
    cell("index", String(draw)),
    cell("name", texts[name] || texts[call]),
    ...(eventList.warned.has(draw) ? [cell("warned", "!")] : []),
    cell("figure", format(triangles < 0 ? null : triangles)),
    ...(cost ? [cell("figure time", format(cost.ms, "ms"))] : []),
  ];
}

function showEventRows() {
  const { frame, keptDraws, profile } = frozenState;
  const { rows, rowHeight } = eventList;
  const list = byId("frozen-events");
  const selected = wantedStep().draw;
  const first = Math.max(Math.floor(list.scrollTop / rowHeight) - 4, 0);
  const inSight = rows.slice(first, first + Math.ceil(list.clientHeight / rowHeight) + 8);
  const made = inSight.map((row, i) => {
    const draw = row.kind === "event" ? row.event[0] : 0;
    const line = element(
      "div",
      { className: draw ? "draw" : row.kind },
      ...(frame ? eventCells(frame, row) : []),
    );
    line.title = line.querySelector(".name")?.textContent ?? "";
    line.style.top = `${(first + i) * rowHeight}px`;
    if (draw) {
      line.id = `frozen-event-${draw}`;
      line.setAttribute("role", "option");
      line.setAttribute("aria-selected", String(draw === selected));
      line.classList.toggle("absent", keptDraws?.has(draw) === false);
    }
    return tint(line, targetColour(row.event[4]));
  });
  byId("frozen-event-rows").replaceChildren(...made);
  byId("frozen-time-head").hidden = !profile;
  list.setAttribute("aria-activedescendant", `frozen-event-${selected}`);
}

function revealSelectedEvent() {
  const list = byId("frozen-events");
  const margin = 2 * eventList.rowHeight;
  eventList.revealed = wantedStep().draw;
  const top = (eventList.rowOfDraw.get(eventList.revealed) ?? 0) * eventList.rowHeight;
  const lowest = top + eventList.rowHeight + margin - list.clientHeight;
  const nearest = Math.min(Math.max(list.scrollTop, lowest), top - margin);
  const isJump = Math.abs(nearest - list.scrollTop) > list.clientHeight / 2;
  list.scrollTop = isJump ? top - list.clientHeight / 2 : nearest;
  showEventRows();
}

// The debugger stops only at draws, so any other row leads to the draw after it.
/** @type {(click: MouseEvent) => void} */
function chooseClickedEvent(click) {
  const { rows, rowHeight } = eventList;
  const top = byId("frozen-event-rows").getBoundingClientRect().top;
  const from = Math.floor((click.clientY - top) / rowHeight);
  const draw = rows.slice(from).find(({ event }) => event[0])?.event[0];
  if (draw) {
    const isCall = rows[from].kind === "event" && !rows[from].event[0];
    chooseOfFrozen({ draw, ...(isCall ? { "view-inspector": "calls" } : {}) });
  }
}

// With a profile, the costliest draw of each column fills its height.
function paintScrubber() {
  const canvas = controlById("frozen-scrubber", HTMLCanvasElement);
  const { clientWidth: width, clientHeight: height } = canvas;
  const { draws, profile } = frozenState;
  const selected = wantedStep().draw;
  const pen = penOf(canvas);
  const columns = Math.min(draws.length, width);
  const step = width / columns;
  /** @type {(from: number, to: number) => number} */
  const most = (from, to) =>
    profile?.draws.slice(from, to).reduce((ms, draw) => Math.max(ms, draw.ms), 0) ?? 0;
  const mostMs = most(0, draws.length);
  for (let column = 0; column < columns; column++) {
    const [from, to] = [column, column + 1].map((at) => Math.floor((at * draws.length) / columns));
    const tall = mostMs ? 4 + ((height - 4) * most(from, to)) / mostMs : height / 2;
    const left = Math.round(column * step);
    pen.fillStyle = cssColour(targetColour(draws[from][4]));
    pen.globalAlpha = from < selected ? 0.9 : 0.3;
    pen.fillRect(
      left,
      height - tall,
      Math.round((column + 1) * step) - left - Number(step >= 4),
      tall,
    );
  }
  const thumb = Math.max(width / draws.length - 1, 3);
  pen.globalAlpha = 1;
  pen.strokeStyle = cssColour("amber");
  pen.lineWidth = 2;
  pen.strokeRect(
    Math.min(((selected - 1) * width) / draws.length, width - thumb) + 1,
    1,
    thumb - 2,
    height - 2,
  );
  canvas.setAttribute("aria-valuemax", String(draws.length));
  canvas.setAttribute("aria-valuenow", String(selected));
}

/** @type {(pointer: PointerEvent) => void} */
function scrubTo(pointer) {
  const canvas = byId("frozen-scrubber");
  const isDown = pointer.type === "pointerdown";
  if (isDown) {
    canvas.setPointerCapture(pointer.pointerId);
  }
  if (canvas.hasPointerCapture(pointer.pointerId)) {
    const { left, width } = canvas.getBoundingClientRect();
    chooseDraw(
      Math.floor(((pointer.clientX - left) / width) * frozenState.draws.length) + 1,
      !isDown,
    );
  }
}

// Up and down keep to the draws that the filter lets through.
/** @type {(key: KeyboardEvent) => void} */
function moveInEventList(key) {
  if (["ArrowUp", "ArrowDown"].includes(key.key) && !key.shiftKey) {
    key.preventDefault();
    stepDraws(key.key === "ArrowUp" ? -1 : 1, key.repeat, (draw) => eventList.rowOfDraw.has(draw));
  }
}

listen("frozenFrame", (frame) => {
  eventList.warned = new Set(frame?.warned_draws);
  listEvents();
});
listen("frozenChoice", () => {
  if (eventList.revealed !== wantedStep().draw) {
    revealSelectedEvent();
  }
  paintScrubber();
});
listen("frozenProfile", () => {
  showEventRows();
  paintScrubber();
});

new ResizeObserver(revealSelectedEvent).observe(byId("frozen-events"));
new ResizeObserver(paintScrubber).observe(byId("frozen-scrubber"));
byId("frozen-events").onscroll = showEventRows;
byId("frozen-events").onkeydown = moveInEventList;
byId("frozen-event-rows").onclick = chooseClickedEvent;
byId("frozen-filter").oninput = listEvents;
byId("frozen-filter").onkeydown = moveInEventList;
byId("frozen-scrubber").onpointerdown = scrubTo;
byId("frozen-scrubber").onpointermove = scrubTo;

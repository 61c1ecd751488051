// A profile's events side by side in their order, each as wide as its time.
"use strict";

/** @type {(profile: FrameProfile) => { event: ProfileEvent, from: number, to: number }[]} */
function stripPlaces(profile) {
  /** @type {(event: ProfileEvent) => number} */
  const order = (event) => event.index ?? (event.after_draw ?? 0) + 0.5;
  const events = [...profile.draws, ...(profile.others ?? [])].sort((a, b) => order(a) - order(b));
  const allMs = events.reduce((sum, { ms }) => sum + ms, 0);
  let done = 0;
  return events.map((event) => ({ event, from: done, to: (done += event.ms / allMs) }));
}

/** @type {(profile: FrameProfile, selected: number) => void} */
function paintProfileStrip(profile, selected) {
  const laneHeight = 22;
  const canvas = controlById("profile-strip", HTMLCanvasElement);
  const places = stripPlaces(profile);
  /** @type {((event: ProfileEvent) => string | null)[]} */
  const lanes = [(event) => event.target, profiledEventName];
  if (places.some(({ event }) => event.group)) {
    lanes.splice(1, 0, (event) => event.group);
  }
  canvas.style.height = `${lanes.length * (laneHeight + 2)}px`;
  const width = canvas.clientWidth;
  const pen = penOf(canvas);
  pen.font = "12px system-ui, sans-serif";
  pen.textBaseline = "middle";
  lanes.forEach((nameOf, lane) => {
    const isEvent = lane === lanes.length - 1;
    const top = lane * (laneHeight + 2);
    for (let first = 0, last = 0; first < places.length; first = ++last) {
      const name = nameOf(places[first].event);
      while (!isEvent && last + 1 < places.length && nameOf(places[last + 1].event) === name) {
        last++;
      }
      const left = places[first].from * width;
      const wide = places[last].to * width - left;
      const plain = lane ? "line" : "faint";
      pen.fillStyle = cssColour(isEvent ? workColour(places[first].event.bound) : plain);
      pen.fillRect(left, top, name ? wide - Number(wide > 3) : 0, laneHeight);
      // A name that was cut could read as another draw's.
      const label =
        wide > laneHeight &&
        [name, name?.replace(/^draw (?=\d)/, "")].find(
          (text) => text && pen.measureText(text).width + 8 < wide,
        );
      if (label) {
        pen.fillStyle = cssColour(isEvent ? "page" : "text");
        pen.fillText(label, left + 4, top + laneHeight / 2 + 1);
      }
    }
  });
  const { from = NaN, to = NaN } = places.find(({ event }) => event.index === selected) ?? {};
  pen.strokeStyle = cssColour("amber");
  pen.lineWidth = 2;
  pen.strokeRect(
    from * width,
    (lanes.length - 1) * (laneHeight + 2),
    Math.max((to - from) * width - 1, 1),
    laneHeight - 1,
  );

  /** @type {(pointer: MouseEvent) => ProfileEvent | undefined} */
  const under = (pointer) => places.find((place) => place.to * width > pointer.offsetX)?.event;
  canvas.onmousemove = (pointer) => {
    const event = under(pointer);
    canvas.title = event
      ? `${profiledEventName(event)}: ${format(event.ms, "ms")}\n${profiledEventLabel(event)}`
      : "";
  };
  canvas.onclick = (pointer) => {
    const draw = under(pointer)?.index;
    if (draw) {
      chooseProfiledDraw(draw);
    }
  };
}

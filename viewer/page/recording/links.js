"use strict";

// Its name says "estimated" where it is.
/** @type {(column: Column) => HTMLElement} */
function counterName(column) {
  return element("span", { title: column.label }, column.name);
}

// Plain text for a frame that the recording does not hold.
/** @type {(number: number) => Child} */
function frameLink(number) {
  const frame = seek(number);
  if (allFrames.number[frame] !== number) {
    return String(number);
  }
  function onclick() {
    announce("select", frame);
    byId("frame").scrollIntoView();
  }
  return element("button", { className: "link", onclick }, String(number));
}

// Where a frozen frame enters the page.
"use strict";

/** @type {(link: AppLink | null) => void} */
function showFrozenFrame(link) {
  offerTab("frame", link !== null);
}

/** @type {() => boolean} */
function showEmbeddedSnapshot() {
  return document.getElementById("snapshot") !== null;
}

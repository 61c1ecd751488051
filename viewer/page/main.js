// The page is a report or a snapshot if it holds one, and otherwise the live viewer.
"use strict";

async function openPage() {
  const recordings = [...document.querySelectorAll("script.recording")];
  const snapshot = document.getElementById("snapshot")?.textContent;
  if (recordings.length) {
    await showEmbeddedRecordings(recordings);
  } else if (snapshot) {
    showSnapshot(JSON.parse(snapshot));
  } else {
    startLive();
  }
}

// A report is unpacked after the document has loaded, so whoever drives the page waits for this.
const pageOpened = openPage().catch((error) => {
  document.querySelector("main")?.prepend(noticeOf(`This page cannot be shown: ${error}`));
  reportError(error);
});

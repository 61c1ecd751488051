// Which recording the page shows, which of its frames, and when its views are drawn.
"use strict";

const recordingTabs = ["timeline"];

// For an address that leads to another app, whose frames are not these.
const noFramesChosen = { range: null, frame: null, a: null, b: null };

/** @type {{ recording: Recording | null, others: Map<string, Recording>, profiles: unknown }} */
const shown = { recording: null, others: new Map(), profiles: null };

let isDrawingAsked = false;

function drawNewFrames() {
  isDrawingAsked = false;
  const { recording } = shown;
  announceProfiles();
  if (recording) {
    announce("frames", recording);
  }
}

function askForDrawing() {
  if (!isDrawingAsked) {
    isDrawingAsked = true;
    requestAnimationFrame(drawNewFrames);
  }
}

function announceProfiles() {
  const profiles = shown.recording?.profiles ?? null;
  if (profiles !== shown.profiles) {
    shown.profiles = profiles;
    announce("profiles", (profiles ?? []).flatMap((profile) => profile.document ?? []));
  }
}

// Null withdraws the tabs.
/** @type {(recording: Recording | null) => void} */
function showRecording(recording) {
  if (shown.recording) {
    shown.recording.onappend = null;
  }
  shown.recording = recording;
  if (recording) {
    recording.onappend = askForDrawing;
  }
  recordingTabs.forEach((name) => offerTab(name, recording !== null));
  drawNewFrames();
}

/** @type {() => boolean} */
function showEmbeddedRecordings() {
  const recordings = [...document.querySelectorAll("script.recording")].map((holder) => {
    const recording = new Recording({ name: "" });
    recording.append(bytesOfBase64(holder.textContent ?? ""));
    recording.name = recording.system.file ?? "recording";
    holder.remove();
    return recording;
  });
  if (recordings[1]) {
    shown.others.set("2", recordings[1]);
  }
  if (recordings[0]) {
    showRecording(recordings[0]);
  }
  return recordings.length > 0;
}

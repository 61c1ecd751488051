// A frame that `snapshot` has put into the page.
"use strict";

const snapshotParts = new HeldParts();

/** @type {(snapshot: FrameSnapshot, wanted: WantedStep) => FrozenStep | null} */
function snapshotStep(snapshot, wanted) {
  const kept = snapshot.draws.filter((draw) => draw.index === wanted.draw);
  if (!kept.length) {
    return null;
  }
  const [main] = kept;
  const texture = main.textures[Number(wanted.image) - 1];
  const found = kept.find(
    ({ image }) => String(image.texture || image.attachment) === wanted.image,
  );
  const shown = found?.image.picture || found?.image.problem ? found : main;
  const step = { ...snapshotParts.unpack(shown, snapshot.parts), conditions: snapshot.conditions };
  if (texture && shown !== found) {
    const number = Number(wanted.image);
    const picture = step.textures[number - 1].thumbnail;
    const layers = { layer: 0, first_layer: 0, last_layer: 0 };
    const thumbnail = { title: texture.name, texture: number, attachment: null, outline: null };
    const image = { ...step.image, ...layers, ...thumbnail, picture, values: "converted" };
    const lack = "This snapshot has only a thumbnail of this texture.";
    return /** @type {FrozenStep} */ ({ ...step, image, lack });
  }
  if (shown !== found && main.image.attachments.includes(wanted.image)) {
    return {
      ...step,
      lack: `This snapshot has ${main.image.attachment} of this draw, but not ${wanted.image}.`,
    };
  }
  const isElsewhere = wanted.level > shown.image.level || wanted.layer > shown.image.layer;
  return isElsewhere ? { ...step, lack: `Showing another level or layer ${needsLiveApp}` } : step;
}

// What the snapshot lacks, in sentences.
/** @type {(snapshot: FrameSnapshot) => string[]} */
function snapshotLacks(snapshot) {
  const all = frozenState.draws.length;
  const kept = new Set(snapshot.draws.map((draw) => draw.index));
  const pictured = snapshot.draws.filter(({ image }) => image.picture || image.problem);
  const withPicture = new Set(pictured.map((draw) => draw.index)).size;
  const limits = `To stay within ${snapshot.max_mib} MiB and ${snapshot.max_seconds} s of replays`;
  const state = kept.size > withPicture ? ` and the state of ${format(kept.size)}` : "";
  const has = state ? `the pictures of ${format(withPicture)}${state}` : format(withPicture);
  return withPicture < all
    ? [`${limits}, this snapshot has ${has} of its ${plural(all, "draw")}`]
    : [];
}

/** @type {(snapshot: FrameSnapshot) => void} */
function showSnapshot(snapshot) {
  frozenState.snapshot = snapshot;
  frozenState.keptDraws = new Set(snapshot.draws.map((draw) => draw.index));
  document.title = `${snapshot.app}, frame ${snapshot.frame.frame} · vhud`;
  byId("app").textContent = snapshot.app;
  byId("subtitle").textContent = `Snapshot of frame ${snapshot.frame.frame} · ${snapshot.renderer}`;
  offerTab("frame");
  setFrozenFrame(snapshot.frame);
  setFrozenProfile(snapshot.profile ?? null);
}

listen("frozenChoice", () => {
  if (frozenState.snapshot && frozenState.frame) {
    setFrozenStep(snapshotStep(frozenState.snapshot, wantedStep()));
  }
});

// The controls that choose the picture: attachments, textures, levels, layers and channels.
"use strict";

/** @type {(view: string | number | null) => void} */
function chooseImage(view) {
  const keepsLayer = typeof view === "string" && !frozenState.step?.image.texture;
  chooseOfFrozen({ view, "view-level": null, ...(keepsLayer ? {} : { "view-layer": null }) });
}

/** @type {<Item>(items: Item[], item: Item) => Item} */
const itemAfter = (items, item) => items[(items.indexOf(item) + 1) % items.length];

// Each goes on from what was last asked for, which a slow app may not have shown yet.
/** @type {(what: "attachment" | "texture" | "level" | "layer") => void} */
function cycleImage(what) {
  const { step } = frozenState;
  const wanted = wantedStep();
  if (!step) {
    return;
  }
  const { attachments, attachment, levels, first_layer: first, last_layer: last } = step.image;
  if (what === "attachment") {
    chooseImage(
      itemAfter(attachments, attachments.includes(wanted.image) ? wanted.image : attachment ?? ""),
    );
  } else if (what === "texture") {
    const number = (Number(wanted.image) || 0) + 1;
    chooseImage(number <= step.textures.length ? number : null);
  } else if (what === "level") {
    chooseOfFrozen({ "view-level": wanted.level + 1 < levels ? wanted.level + 1 : null });
  } else {
    const layer = Math.max(wanted.layer, first) + 1;
    chooseOfFrozen({ "view-layer": layer <= last ? layer : null });
  }
}

function toggleOutline() {
  chooseOfFrozen({ "view-outline": frozenChoice("view-outline") === "off" ? null : "off" });
}

/** @type {(channel: string) => void} */
const chooseChannel = (channel) =>
  chooseOfFrozen({ "view-channel": channel === "rgb" ? null : channel });

/** @type {(what: string, first: number, last: number, shown: number, names?: string[]) => void} */
function showImageMenu(what, first, last, shown, names = []) {
  const menu = controlById(`frozen-${what}`, HTMLSelectElement);
  const numbers = Array.from({ length: last - first + 1 }, (_, i) => first + i);
  const labels = numbers.map(
    (number) => `${what} ${number}${names.length ? ` (${names[number % names.length]})` : ""}`,
  );
  if (menu.textContent !== labels.join("")) {
    menu.replaceChildren(...labels.map((label, i) => new Option(label, String(numbers[i]))));
  }
  menu.hidden = last <= first;
  menu.value = String(shown);
  menu.onchange = () => chooseOfFrozen({ [`view-${what}`]: Number(menu.value) || null });
}

function showImageControls() {
  const image = frozenState.step?.image;
  const attachments = (image?.attachments ?? []).map((name) =>
    choiceButton(name, name === image?.attachment, () => chooseImage(name), name),
  );
  const channels = frozenChannels.map((name) => {
    const label = name === "rgb" ? "RGB" : name[0].toUpperCase();
    const button = choiceButton(name, name === chosenChannel(), () => chooseChannel(name), label);
    return Object.assign(button, { title: `Show ${name} (C)` });
  });
  updateById("frozen-attachments", ...attachments);
  updateById("frozen-channels", ...channels);
  const faces = image?.is_cube ? ["+X", "−X", "+Y", "−Y", "+Z", "−Z"] : [];
  showImageMenu(
    "level",
    0,
    Math.max(image?.levels ?? 1, (image?.level ?? 0) + 1) - 1,
    image?.level ?? 0,
  );
  showImageMenu("layer", image?.first_layer ?? 0, image?.last_layer ?? 0, image?.layer ?? 0, faces);
  byId("frozen-highlight").setAttribute(
    "aria-pressed",
    String(frozenChoice("view-outline") !== "off"),
  );
}

/** @type {(step: FrozenStep) => HTMLElement[]} */
function textureCards({ textures, image }) {
  return textures.map(({ name, lines, thumbnail }, i) => {
    const isShown = image.texture === i + 1;
    const words = element("span", {}, element("b", {}, name), ...lines.map(aside));
    const picture = thumbnail ? smallPicture(thumbnail, "") : "";
    const card = choiceButton(
      `texture-${i}`,
      isShown,
      () => chooseImage(isShown ? null : i + 1),
      picture,
      words,
    );
    return Object.assign(card, { title: [name, ...lines].join("\n") });
  });
}

/** @type {(step: FrozenStep | null) => Child[]} */
function whyNoPicture(step) {
  const { frame, snapshot } = frozenState;
  const wanted = wantedStep().draw;
  if (step?.image.picture || step?.image.problem) {
    return step.image.problem ? [asSentence(step.image.problem)] : [];
  }
  if (!snapshot) {
    return [frame ? "Replaying the frame…" : "Reading the frame…"];
  }
  const pictured = snapshot.draws.filter(({ image }) => image.picture).map(({ index }) => index);
  const [nearest] = pictured.sort((a, b) => Math.abs(a - wanted) - Math.abs(b - wanted));
  const button = element(
    "button",
    { onclick: () => chooseOfFrozen({ draw: nearest, view: null }) },
    `Go to draw ${nearest}`,
  );
  return [`This snapshot leaves out this picture of draw ${wanted}.`, ...(nearest ? [button] : [])];
}

listen("frozenChoice", showImageControls);
listen("frozenStep", (step) => {
  const picture = step?.image.picture;
  const cards = step ? textureCards(step) : [];
  const legend = step && !step.image.texture ? step.legend : [];
  showImageControls();
  updateById(
    "frozen-legend",
    ...legend.map(({ text, swatch }) =>
      swatch ? element("span", {}, frozenSwatch(swatch), text) : aside(text),
    ),
  );
  updateById(
    "frozen-textures",
    ...(cards.length || !step ? cards : [aside("This draw samples no textures.")]),
  );
  byId("frozen-no-picture").replaceChildren(...whyNoPicture(step));
  byId("frozen-title").replaceChildren(
    step?.image.title ?? "",
    " ",
    aside(picture ? `${picture.width}×${picture.height}` : ""),
  );
  byId("frozen-lack").textContent = step?.lack ?? "";
  byId("frozen-lack").hidden = !step?.lack;
});

// The keys of each tab, the buttons that do the same, and the help that lists them.
"use strict";

/** @type {Map<string, Shortcut[]>} */
const shortcutsOfTab = new Map();

// For a pair of keys, of which the first goes back.
/** @type {(place: number) => 1 | -1} */
const backOrOn = (place) => (place ? 1 : -1);

/** @type {(tab: string, shortcuts: Shortcut[]) => void} */
function addShortcuts(tab, shortcuts) {
  shortcutsOfTab.set(tab, [...shortcuts, [["?"], "Show this help", showKeyHelp]]);
  for (const [, , act, buttons = []] of shortcuts) {
    buttons.forEach((id, place) => (byId(id).onclick = () => act(place, false)));
  }
}

/** @type {(keys: string[]) => HTMLElement[]} */
function keyCaps(keys) {
  /** @type {Record<string, string>} */
  const arrows = { ArrowLeft: "←", ArrowRight: "→", ArrowUp: "↑", ArrowDown: "↓" };
  const caps = new Set(keys.flatMap((key) => key.split(/(?<=Shift)\+/)));
  return [...caps].map((cap) => element("kbd", {}, arrows[cap] ?? cap));
}

// The tab "frame" can add to it with the template "frame-help".
function showKeyHelp() {
  const tab = currentTab();
  const rows = (shortcutsOfTab.get(tab) ?? []).flatMap(([keys, help]) => [
    element("dt", {}, ...keyCaps(keys)),
    element("dd", {}, help),
  ]);
  const notes = document.querySelector(`template#${tab}-help`);
  byId("key-list").replaceChildren(...rows);
  byId("key-notes").replaceChildren(
    notes instanceof HTMLTemplateElement ? notes.content.cloneNode(true) : "",
  );
  controlById("key-help", HTMLDialogElement).showModal();
}

// Shift counts only where it makes no character. On many keyboards, "+" is a shifted "=".
/** @type {(event: KeyboardEvent) => string} */
function keyNameOf({ key = "", shiftKey }) {
  if (key.length === 1) {
    return key === "=" ? "+" : key.toUpperCase();
  }
  return shiftKey ? `Shift+${key}` : key;
}

// Whether the browser, or the element that has the focus, has its own use for the key.
/** @type {(event: KeyboardEvent) => boolean} */
function isKeyTaken({ key, target, defaultPrevented, ctrlKey, altKey, metaKey }) {
  const owners = [
    "input, select, textarea, dialog",
    ...(key === "Enter" ? ["button, a, summary"] : []),
    ...(/^(Page|Home|End)/.test(key) ? ["[role=tabpanel]"] : []),
  ];
  const isOwned = target instanceof Element && target.closest(owners.join()) !== null;
  return isOwned || defaultPrevented || ctrlKey || altKey || metaKey;
}

document.addEventListener("keydown", (event) => {
  const name = keyNameOf(event);
  const found = shortcutsOfTab.get(currentTab())?.find(([keys]) => keys.includes(name));
  if (found && !isKeyTaken(event)) {
    const [keys, , act] = found;
    event.preventDefault();
    act(keys.indexOf(name), event.repeat);
  }
});

for (const button of document.querySelectorAll(".show-keys")) {
  button.addEventListener("click", showKeyHelp);
}

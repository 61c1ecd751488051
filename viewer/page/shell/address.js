// The view lives in the address's fragment, so that a reload, Back and a shared link restore it.
// A control only writes the address. What it changes is shown by whoever watches that key.
"use strict";

/** @type {{ keys: string[], seen: string, listener: () => void }[]} */
const addressWatchers = [];

// Browsers refuse a page that writes its address many times a second, so a change may wait here.
/** @type {{ fragment: string | null, timer: number, nudgedAt: number }} */
const addressWriting = { fragment: null, timer: 0, nudgedAt: -Infinity };

const addressKeys = () => new URLSearchParams((addressWriting.fragment ?? location.hash).slice(1));

function writeAddress() {
  const restMs = 120;
  const { fragment } = addressWriting;
  clearTimeout(addressWriting.timer);
  addressWriting.fragment = null;
  addressWriting.timer = fragment === null ? 0 : setTimeout(writeAddress, restMs);
  if (fragment !== null) {
    history.replaceState(null, "", fragment);
  }
}

const address = {
  /** @type {(key: string) => string | null} */
  get(key) {
    return addressKeys().get(key);
  },

  // The fragment with those changes. A key that is null or "" is removed.
  /** @type {(changes: AddressChanges) => string} */
  with(changes) {
    const keys = addressKeys();
    for (const [key, value] of Object.entries(changes)) {
      if (value === null || value === "") {
        keys.delete(key);
      } else {
        keys.set(key, String(value));
      }
    }
    return `#${keys}`.replace(/%(2C|3A|3B)/g, decodeURIComponent);
  },

  // Back undoes it.
  /** @type {(changes: AddressChanges) => void} */
  go(changes) {
    if (address.with(changes) !== address.with({})) {
      writeAddress();
      addressWriting.nudgedAt = -Infinity;
      history.pushState(null, "", address.with(changes));
      tellAddressWatchers();
    }
  },

  // For a step of a drag or of typing, which Back should pass over.
  /** @type {(changes: AddressChanges) => void} */
  replace(changes) {
    addressWriting.fragment = address.with(changes);
    if (!addressWriting.timer) {
      writeAddress();
    }
    tellAddressWatchers();
  },

  // For a step of a gesture, such as a turn of the wheel. Back undoes a quick run of them as one.
  /** @type {(changes: AddressChanges) => void} */
  nudge(changes) {
    const gapMs = 400;
    if (address.with(changes) !== address.with({})) {
      address[performance.now() - addressWriting.nudgedAt < gapMs ? "replace" : "go"](changes);
      addressWriting.nudgedAt = performance.now();
    }
  },

  // The listener runs whenever one of the keys has changed.
  /** @type {(keys: string[], listener: () => void) => void} */
  watch(keys, listener) {
    addressWatchers.push({ keys, seen: JSON.stringify(keys.map(address.get)), listener });
  },
};

function tellAddressWatchers() {
  for (const watcher of addressWatchers) {
    const values = JSON.stringify(watcher.keys.map(address.get));
    if (values !== watcher.seen) {
      watcher.seen = values;
      watcher.listener();
    }
  }
}

window.addEventListener("popstate", () => {
  addressWriting.fragment = null;
  addressWriting.nudgedAt = -Infinity;
});
window.addEventListener("hashchange", tellAddressWatchers);

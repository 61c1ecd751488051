// The view lives in the address's fragment, so that a reload, Back and a shared link restore it.
// A control only writes the address. What it changes is shown by whoever watches that key.
"use strict";

/** @type {{ keys: string[], seen: string, listener: () => void }[]} */
const addressWatchers = [];

const address = {
  /** @type {(key: string) => string | null} */
  get(key) {
    return new URLSearchParams(location.hash.slice(1)).get(key);
  },

  // The fragment with those changes. A key that is null or "" is removed.
  /** @type {(changes: AddressChanges) => string} */
  with(changes) {
    const keys = new URLSearchParams(location.hash.slice(1));
    for (const [key, value] of Object.entries(changes)) {
      if (value === null || value === "") {
        keys.delete(key);
      } else {
        keys.set(key, String(value));
      }
    }
    return `#${keys}`;
  },

  // Back undoes it.
  /** @type {(changes: AddressChanges) => void} */
  go(changes) {
    if (address.with(changes) !== address.with({})) {
      history.pushState(null, "", address.with(changes));
      tellAddressWatchers();
    }
  },

  // For a step of a drag or of typing, which Back should pass over.
  /** @type {(changes: AddressChanges) => void} */
  replace(changes) {
    history.replaceState(null, "", address.with(changes));
    tellAddressWatchers();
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

window.addEventListener("hashchange", tellAddressWatchers);

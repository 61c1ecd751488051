// Brings elements up to date in place, so that they keep their focus, scroll position and open
// state. A handler must be an "on" property, and reach its element by the event or by `standing`.
"use strict";

// Each gives a new element the state of the old one that it is about to update.
/** @type {WeakMap<Node, (old: Element) => void>} */
const stateCarriers = new WeakMap();
/** @type {WeakMap<Node, Node>} */
const standIns = new WeakMap();

// The element itself, or the older one that stands in the page for it.
/** @type {<Kind extends Node>(made: Kind) => Kind} */
const standing = (made) => /** @type {typeof made} */ (standIns.get(made) ?? made);

// An element with a key updates only the one with that key, wherever it has moved in its list.
/** @type {<Kind extends HTMLElement>(made: Kind, key: string | number) => Kind} */
function keyed(made, key) {
  made.dataset.key = String(key);
  return made;
}

/** @type {(node: Node) => string} */
function identityOf(node) {
  return node instanceof HTMLElement ? `${node.nodeName} ${node.dataset.key ?? ""}` : node.nodeName;
}

/** @type {(old: Node, made: Node) => Node} */
function updateNode(old, made) {
  const handlers = /** @type {const} */ ([
    "onclick",
    "onchange",
    "oninput",
    "onkeydown",
    "ontoggle",
    "onfocus",
    "onblur",
    "onmouseenter",
    "onmouseleave",
  ]);
  if (old === made) {
    return old;
  }
  if (old instanceof HTMLElement && made instanceof HTMLElement) {
    stateCarriers.get(made)?.(old);
    standIns.set(made, old);
    for (const name of old.getAttributeNames().filter((each) => !made.hasAttribute(each))) {
      old.removeAttribute(name);
    }
    for (const { name, value } of made.attributes) {
      if (old.getAttribute(name) !== value) {
        old.setAttribute(name, value);
      }
    }
    for (const name of handlers) {
      if (old[name] !== made[name]) {
        Object.assign(old, { [name]: made[name] });
      }
    }
    updateChildren(old, [...made.childNodes]);
  } else if (old.nodeValue !== made.nodeValue) {
    old.nodeValue = made.nodeValue;
  }
  return old;
}

// Has the result of replaceChildren.
/** @type {(parent: Element, children: Child[]) => void} */
function updateChildren(parent, children) {
  /** @type {Map<string, ChildNode[]>} */
  const unused = new Map();
  for (const old of [...parent.childNodes].reverse()) {
    getOrAdd(unused, identityOf(old), () => []).push(old);
  }
  const nodes = children.map((child) => {
    const made = typeof child === "string" ? new Text(child) : child;
    const old = unused.get(identityOf(made))?.pop();
    return old ? updateNode(old, made) : made;
  });
  [...unused.values()].flat().forEach((old) => old.remove());
  let next = parent.firstChild;
  for (const node of nodes) {
    // To move an element would take its focus, so those before it make way.
    while (next && next !== node && node.contains(document.activeElement)) {
      const passed = next;
      next = next.nextSibling;
      passed.remove();
    }
    if (node === next) {
      next = node.nextSibling;
    } else {
      parent.insertBefore(node, next);
    }
  }
}

/** @type {(id: string, ...children: Child[]) => void} */
const updateById = (id, ...children) => updateChildren(byId(id), children);

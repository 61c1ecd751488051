// One tab shows at a time. The tab "frame" is the element "frame-tab", of the class "tab".
"use strict";

/** @type {Set<string>} */
const offeredTabs = new Set();

/** @type {() => HTMLElement[]} */
const allTabs = () => [
  .../** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll(".tab")),
];

/** @type {(tab: HTMLElement) => string} */
const tabName = (tab) => tab.id.replace(/-tab$/, "");

// The one that the address names, or else the first that is offered.
/** @type {() => string} */
function currentTab() {
  const names = allTabs()
    .map(tabName)
    .filter((name) => offeredTabs.has(name));
  return names.find((name) => name === address.get("tab")) ?? names[0] ?? "";
}

// A tab with nothing to show is not offered.
/** @type {(name: string, isOffered?: boolean) => void} */
function offerTab(name, isOffered = true) {
  if (offeredTabs.has(name) !== isOffered) {
    offeredTabs[isOffered ? "add" : "delete"](name);
    showTabs();
  }
}

/** @type {(tab: HTMLElement) => HTMLElement} */
function tabLink(tab) {
  const name = tabName(tab);
  const link = element("a", { id: `${name}-link`, href: `#tab=${name}` }, tab.dataset.title ?? "");
  link.addEventListener("click", (event) => {
    event.preventDefault();
    address.go({ tab: name });
  });
  return link;
}

let announcedTab = "";

function showTabs() {
  if (!byId("tabs").childElementCount) {
    byId("tabs").append(...allTabs().map(tabLink));
  }
  const current = currentTab();
  for (const tab of allTabs()) {
    const name = tabName(tab);
    tab.hidden = name !== current;
    byId(`${name}-link`).hidden = !offeredTabs.has(name);
    byId(`${name}-link`).setAttribute("aria-current", name === current ? "page" : "false");
  }
  if (announcedTab !== current) {
    announcedTab = current;
    announce("tab", current);
  }
}

address.watch(["tab"], showTabs);

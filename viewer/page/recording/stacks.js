// The stacks, as stack_table.c wrote them. A stack is known by its innermost node, and 0 is none.
"use strict";

const stackTexts = data.stacks.texts;

/** @type {() => Site[]} */
function readSites() {
  const sites = [];
  for (const cursor = new Cursor(fromBase64(data.stacks.sites)); cursor.hasMore(); ) {
    const line = cursor.number();
    const flags = cursor.number();
    const text = () => stackTexts[cursor.number()];
    const [name, module, file, source, problem] = [text(), text(), text(), text(), text()];
    const [isRuntime, isInlined] = [Boolean(flags & 1), Boolean(flags & 2)];
    const key = module ? `${module}/${name}` : "/";
    sites.push({ name, module, file, line, source, problem, isRuntime, isInlined, key });
  }
  return sites;
}

// A node comes after its caller's.
function readNodes() {
  const sites = readSites();
  const callers = [0];
  const nodeSites = [sites[0]];
  for (const cursor = new Cursor(fromBase64(data.stacks.nodes)); cursor.hasMore(); ) {
    callers.push(cursor.number());
    nodeSites.push(sites[cursor.number() - 1]);
  }
  return { count: callers.length, callers, sites: nodeSites };
}

const stackNodes = readNodes();

// Innermost first.
/** @type {(stack: number) => Site[]} */
function sitesOf(stack) {
  const sites = [];
  for (let node = stack; node; node = stackNodes.callers[node]) {
    sites.push(stackNodes.sites[node]);
  }
  return sites;
}

/** @type {(site: Site) => string} */
function placeOf(site) {
  const file = site.file.slice(site.file.lastIndexOf("/") + 1);
  if (file && site.line) {
    return `${file}:${site.line}`;
  }
  return site.name.startsWith(`${site.module}+`) ? "" : site.module;
}

/** @type {(site: Site) => HTMLElement} */
function siteRow(site) {
  const place = aside([placeOf(site), site.isInlined && "inlined"].filter(Boolean).join(", "));
  place.title = site.file;
  return element(
    "div",
    { className: site.isRuntime ? "site runtime" : "site" },
    element("span", {}, site.name, " ", place),
    element("code", {}, site.source),
  );
}

/** @type {(stack: number) => HTMLElement} */
function stackView(stack) {
  const sites = sitesOf(stack);
  const problems = [...new Set(sites.map((site) => site.problem))].filter(Boolean);
  return element("div", { className: "stack" }, ...sites.map(siteRow), ...problems.map(remark));
}

/** @type {(stack: number) => HTMLElement[]} */
function stackExpander(stack) {
  if (!stack) {
    return [];
  }
  const sites = sitesOf(stack);
  const site = sites.find((each) => !each.isRuntime) ?? sites[0];
  const title = `Stack: ${site.name} ${placeOf(site)}`;
  return [expander([aside(title)], () => [stackView(stack)])];
}

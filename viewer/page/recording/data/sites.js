// From the addresses of a stack to its functions and lines.
"use strict";

/** @type {(path: string) => string} */
const fileNameOf = (path) => path.slice(path.lastIndexOf("/") + 1);

// Innermost first, with one for each function that was inlined there.
/** @type {(recording: Recording, place: CodeAddress) => Site[]} */
function sitesAt(recording, place) {
  /** @type {Map<CodeAddress, Site[]>} */
  const known = recording.derive("sites", () => new Map());
  return getOrAdd(known, place, () => {
    const [number, offset] = place.split(":").map(Number);
    const module = fileNameOf(recording.modules[number - 1] ?? "");
    const calls = recording.sites.get(place) ?? [
      { flags: 0, line: 0, name: "", file: "", source: "" },
    ];
    return calls.map(({ flags, line, file, source, ...call }) => {
      const name = call.name || `${module}${module && "+"}0x${offset.toString(16)}`;
      const [isRuntime, isInlined] = [Boolean(flags & 1), Boolean(flags & 2)];
      const problem = line || isRuntime ? "" : recording.moduleProblems.get(number) ?? "";
      const key = module ? `${module}/${name}` : "/";
      return { name, module, file, line, source, problem, isRuntime, isInlined, key };
    });
  });
}

// What starts the program says nothing about it.
/** @type {(sites: Site[]) => Site[]} */
function withoutStartUp(sites) {
  const last = sites.findIndex(({ name }) => name === "main" || name.startsWith("__libc_start_"));
  return last < 0 ? sites : sites.slice(0, last + Number(sites[last].name === "main"));
}

/** @type {(recording: Recording, stack: CodeAddress[]) => Site[]} */
function sitesOfStack(recording, stack) {
  return withoutStartUp(stack.flatMap((place) => sitesAt(recording, place)));
}

/** @type {(recording: Recording, hitch: Hitch) => Site[]} */
function sitesOfHitch(recording, { stack }) {
  return withoutStartUp(stack.flatMap(({ place, call }) => sitesAt(recording, place)[call] ?? []));
}

// Why its innermost functions have no lines.
/** @type {(sites: Site[]) => string[]} */
function problemsOfSites(sites) {
  const lined = sites.findIndex((site) => site.line && !site.isRuntime);
  return sites.slice(0, lined < 0 ? sites.length : lined).flatMap((site) => site.problem || []);
}

/** @type {(site: Site) => string} */
function placeOfSite(site) {
  if (site.file && site.line) {
    return `${fileNameOf(site.file)}:${site.line}`;
  }
  return site.name.startsWith(`${site.module}+`) ? "" : site.module;
}

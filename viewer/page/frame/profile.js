// The tab "profile": the frozen frame's profile, or while there is no such frame a recording's.
"use strict";

const bucketCriteria = ["program", "textures", "raster", "target", "function"];

const profileTab = {
  /** @type {FrameProfile[]} */
  stored: [],
  /** @type {FrameProfile | null} */
  shown: null,
  /** @type {number[]} */
  ranked: [], // the numbers of its draws, costliest first
  selected: 0,
  isStale: true,
};

/** @type {() => FrameProfile | null} */
function profileToShow() {
  const { stored } = profileTab;
  const chosen = stored.find(({ frame }) => String(frame) === address.get("pick-profile"));
  return frozenState.frame ? frozenState.profile : chosen ?? stored.at(-1) ?? null;
}

// A frozen frame's profile shares the debugger's draw.
/** @type {() => number} */
function profiledDraw() {
  const draw = frozenState.frame ? wantedStep().draw : Number(frozenChoice("pick-draw"));
  return profileTab.shown?.draws[draw - 1] ? draw : profileTab.ranked[0] ?? 0;
}

/**
 * @param {number | undefined} draw
 * @param {boolean} [isPassing]
 */
function chooseProfiledDraw(draw, isPassing) {
  if (draw) {
    chooseOfFrozen({ [frozenState.frame ? "draw" : "pick-draw"]: draw }, isPassing);
  }
}

/** @type {(steps: number, isHeld: boolean) => void} */
function stepRanks(steps, isHeld) {
  chooseProfiledDraw(profileTab.ranked[profileTab.ranked.indexOf(profiledDraw()) + steps], isHeld);
}

/** @type {(steps: number, isHeld: boolean) => void} */
function stepBuckets(steps, isHeld) {
  const profile = profileTab.shown;
  const id = profile?.draws[profiledDraw() - 1]?.bucket;
  const bucket = profile?.buckets[profile.buckets.findIndex((each) => each.id === id) + steps];
  if (profile && bucket) {
    chooseProfiledDraw(costliestDrawOf(profile, bucket), isHeld);
  }
}

// A job that is cancelled may leave a profile too. Returns whether it ran to its end.
/** @type {(line: string) => Promise<boolean>} */
async function runProfileJob(line) {
  if (!frozenState.link) {
    showFrozenProblem(frozenState.snapshot && `that ${needsLiveApp}`);
    return false;
  }
  const profile = /** @type {FrameProfile | null} */ (await runFrozenJob(line));
  if (profile) {
    setFrozenProfile(profile);
  } else {
    loadFrozenProfile();
  }
  return profile !== null;
}

async function takeProfile() {
  address.go({ tab: "profile" });
  if (await runProfileJob("profile")) {
    chooseProfiledDraw(costliestFirst(frozenState.profile?.draws ?? [])[0]?.index);
  }
}

function measureWhatIf() {
  runProfileJob(`draw ${profiledDraw() || 1}; what-if`);
}

/** @type {(name: string) => void} */
function toggleCriterion(name) {
  const isOn = profileTab.shown?.criteria?.includes(name);
  address.go({ "view-ranking": "buckets" });
  runProfileJob(`bucket-by ${name} ${isOn ? "off" : "on"}; describe profile`);
}

function markSelectedRank() {
  const draw = profileTab.shown?.draws[profileTab.selected - 1];
  const list = byId("profile-ranking").firstElementChild;
  const link = list?.querySelector(
    `[data-key="draw-${Number(draw?.index)}"], [data-key="bucket-${Number(draw?.bucket)}"]`,
  );
  const row = link?.closest("tr");
  list?.querySelector(".selected")?.classList.remove("selected");
  if (list && row) {
    row.classList.add("selected");
    const lowest = row.offsetTop + row.offsetHeight - list.clientHeight;
    list.scrollTop = Math.min(
      Math.max(list.scrollTop, lowest),
      row.offsetTop - 2 * row.offsetHeight,
    );
  }
}

/** @type {(profile: FrameProfile) => void} */
function showProfileSelection(profile) {
  profileTab.selected = profiledDraw();
  const draw = profile.draws[profileTab.selected - 1];
  const bucket = profile.buckets.find(({ id }) => id === draw?.bucket);
  byId("profile-selection").hidden = byId("profile-what-if").hidden = !draw;
  updateById("profile-selection", ...(draw ? profiledDrawDetails(profile, draw, bucket) : []));
  paintProfileStrip(profile, profileTab.selected);
  markSelectedRank();
}

/** @type {(profile: FrameProfile) => void} */
function showProfileRanking(profile) {
  const wanted = address.get("view-ranking") ?? "";
  const open = profileRankings.has(wanted) ? wanted : "draws";
  const lists = [...profileRankings.keys()].map((name) =>
    choiceButton(
      name,
      name === open,
      () => address.go({ "view-ranking": name }),
      name[0].toUpperCase() + name.slice(1),
    ),
  );
  const criteria = bucketCriteria.map((name) => {
    const button = choiceButton(
      name,
      profile.criteria?.includes(name) ?? false,
      () => toggleCriterion(name),
      name,
    );
    return Object.assign(
      button,
      frozenState.link ? {} : { disabled: true, title: "Regrouping needs the live app." },
    );
  });
  updateById("profile-lists", ...lists);
  updateById("profile-criteria", ...criteria);
  updateById("profile-ranking", keyed((profileRankings.get(open) ?? drawRanking)(profile), open));
  byId("profile-criteria-line").hidden = open !== "buckets";
}

/** @type {(profile: FrameProfile) => void} */
function showProfileBody(profile) {
  const rounds = profile.rounds ? `, ${plural(profile.rounds, "round")}` : "";
  profileTab.ranked = costliestFirst(profile.draws).map(({ index }) => index ?? 0);
  byId("profile-about").textContent = `Frame ${profile.frame}, timer ${profile.timer}${rounds}`;
  byId("profile-notices").replaceChildren(...profileCaveats(profile).map(frozenNotice));
  byId("profile-tiles").replaceChildren(...profileTiles(profile));
  byId("profile-totals").replaceChildren(...profileTotals(profile));
  updateById("profile-what-if", ...whatIfDetails(profile));
  showProfileRanking(profile);
  showProfileSelection(profile);
}

/** @type {(notice: HTMLElement) => void} */
function showNoProfile(notice) {
  profileTab.shown = null;
  byId("profile-body").hidden = true;
  byId("profile-about").textContent = "";
  byId("profile-notices").replaceChildren(notice);
}

function showProfileTab() {
  const { frame, link, snapshot } = frozenState;
  const profile = profileToShow();
  const chooser = controlById("profile-chooser", HTMLSelectElement);
  Object.assign(profileTab, { shown: profile, isStale: false });
  chooser.hidden = frame !== null;
  chooser.replaceChildren(
    ...profileTab.stored.map(
      (each) => new Option(`Frame ${each.frame}`, String(each.frame), false, each === profile),
    ),
  );
  Object.assign(byId("profile-take"), {
    hidden: !link,
    textContent: profile ? "Profile again" : "Profile this frame",
  });
  byId("profile-body").hidden = false;
  if (!profile) {
    const hint =
      "A profile times every draw of the frozen frame, and divides its time among the GPU's units.";
    showNoProfile(
      snapshot
        ? frozenNotice(`this snapshot has no profile: ${snapshot.why_no_profile}`)
        : remark(hint),
    );
    return;
  }
  // A recording's profile may hold anything.
  try {
    showProfileBody(profile);
  } catch (error) {
    showNoProfile(
      element("p", { className: "error" }, `This profile is unreadable: ${messageOf(error)}`),
    );
  }
}

// A large profile takes a while to show, so that waits until its tab is open.
function updateProfileTab() {
  if (currentTab() !== "profile") {
    return;
  }
  if (profileTab.isStale) {
    showProfileTab();
  } else if (profileTab.shown && profileTab.selected !== profiledDraw()) {
    showProfileSelection(profileTab.shown);
  }
}

function renewProfileTab() {
  profileTab.isStale = true;
  offerTab("profile", Boolean(frozenState.link ?? frozenState.frame ?? profileTab.stored.length));
  updateProfileTab();
}

// Someone else may have profiled the frozen frame.
function lookForProfile() {
  if (frozenState.link && frozenState.frame && !frozenExchange.jobs) {
    loadFrozenProfile();
  }
}

listen("profiles", (profiles) => {
  profileTab.stored = /** @type {FrameProfile[]} */ (profiles);
  if (frozenState.frame) {
    lookForProfile();
  } else {
    renewProfileTab();
  }
});
listen("typedCommand", lookForProfile);
listen("frozenFrame", renewProfileTab);
listen("frozenProfile", renewProfileTab);
listen("frozenChoice", updateProfileTab);
listen("tab", (tab) => {
  updateProfileTab();
  if (tab === "profile" && !frozenState.profile) {
    lookForProfile();
  }
});
address.watch(["pick-profile", "view-ranking"], renewProfileTab);
address.watch(["pick-draw"], updateProfileTab);

window.addEventListener("resize", () => {
  profileTab.selected = -1;
  updateProfileTab();
});
byId("profile-chooser").onchange = () => {
  address.go({
    "pick-profile": controlById("profile-chooser", HTMLSelectElement).value,
    "pick-draw": null,
  });
};
byId("profile-ranking").onclick = ({ target }) => {
  if (target instanceof Element && !target.closest("button")) {
    target.closest("tr")?.querySelector("button")?.click();
  }
};

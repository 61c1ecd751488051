// The console's advice and messages, and what is known of the system.
"use strict";

/** @type {(recording: Recording, stack: CodeAddress[]) => HTMLElement[]} */
function stackExpander(recording, stack) {
  const sites = sitesOfStack(recording, stack);
  const site = sites.find((each) => !each.isRuntime) ?? sites[0];
  return site
    ? [expander([aside(`Stack: ${site.name} ${placeOfSite(site)}`)], () => siteList(sites))]
    : [];
}

/** @type {(recording: Recording, messages: RecordedMessage[], whenEmpty: string) => HTMLElement} */
function messageTable(recording, messages, whenEmpty) {
  /** @type {(message: RecordedMessage) => Child[]} */
  const rowOf = (message) => [
    element("span", { className: message.kind === "error" ? "error" : "dim" }, message.kind),
    element("div", {}, message.text, ...stackExpander(recording, message.stack)),
    format(message.count),
    frameLink(recording, message.firstFrame),
    frameLink(recording, message.lastFrame),
  ];
  const list = table(
    ["Kind", "Message", "Times>", "First>", "Last>"],
    messages,
    rowOf,
    ({ serial }) => serial,
  );
  return messages.length ? list : remark(whenEmpty);
}

addRecordingView({
  tabs: ["console"],
  everyMs: 250,
  draw(recording) {
    const { droppedMessages, isLive } = recording;
    const all = [...recording.messages.values()];
    // Live, a new one must not end up below the rows that are shown.
    const messages = isLive ? all.reverse() : all;
    const advice = messages.filter((message) => message.kind === "advice");
    const others = messages.filter((message) => message.kind !== "advice");
    const dropped = droppedMessages
      ? [remark(`The oldest ${format(droppedMessages)} have been dropped.`)]
      : [];
    updateById("advice-list", messageTable(recording, advice, "vhud has no advice."));
    updateById(
      "message-list",
      messageTable(recording, others, "There are no messages."),
      ...dropped,
    );
  },
});

addRecordingView({
  tabs: ["system"],
  everyMs: 1000,
  draw({ system }) {
    const pairs = Object.entries(system).filter(([key]) => key !== "annotated");
    updateById(
      "system-list",
      ...pairs.flatMap(([key, value]) => [element("dt", {}, key), element("dd", {}, value)]),
    );
  },
});

// The page's connection to `vhud serve`: one endless response of messages, and short requests.
"use strict";

// As in cli/serve/viewers.h.
const feedTypes = { state: 1, status: 2, recording: 3, reply: 4, failure: 5 };
const feedHeaderSize = 12;
const feedSilenceMs = 8000;
const feedRetryMs = 1000;

// Cuts a response into messages. A large one is copied only once.
class MessageReader {
  /** @param {(type: number, channel: number, payload: Uint8Array) => void} take */
  constructor(take) {
    this.take = take;
    this.header = new Uint8Array(feedHeaderSize);
    this.wanted = this.header;
    this.filled = 0;
  }

  /** @param {Uint8Array} bytes */
  append(bytes) {
    const fields = new DataView(this.header.buffer);
    for (let at = 0; at < bytes.length || this.filled === this.wanted.length; ) {
      const part = bytes.subarray(at, at + this.wanted.length - this.filled);
      this.wanted.set(part, this.filled);
      this.filled += part.length;
      at += part.length;
      if (this.filled < this.wanted.length) {
        return;
      }
      const whole = this.wanted;
      this.wanted = whole === this.header ? new Uint8Array(fields.getUint32(8, true)) : this.header;
      this.filled = 0;
      if (whole !== this.header) {
        this.take(fields.getUint32(0, true), fields.getUint32(4, true), whole);
      }
    }
  }
}

// A reloaded page is the same viewer, and keeps its frame frozen. A copy of the tab is another.
/** @type {() => string} */
function chooseViewerName() {
  const key = "vhud-viewer";
  const name = sessionStorage.getItem(key) ?? crypto.randomUUID();
  sessionStorage.removeItem(key);
  window.addEventListener("pagehide", () => sessionStorage.setItem(key, name));
  return name;
}

class Feed {
  /** @param {FeedHandlers} handlers */
  constructor(handlers) {
    this.handlers = handlers;
    this.viewer = chooseViewerName();
    // The answers to the requests of the page before a reload may still come.
    this.lastRequest = Math.floor(Math.random() * 2 ** 30);
    /** @type {Map<number, FeedRequest>} */
    this.requests = new Map();
    /** @type {Promise<unknown>} */
    this.posted = Promise.resolve();
    this.turn = 0;
    this.reading = new AbortController();
  }

  // Reads that app's feed until another is chosen, and starts again whenever it breaks.
  /** @param {number} app */
  async follow(app) {
    const turn = ++this.turn;
    this.reading.abort();
    // The server runs a command in the app that the feed is of, and gives up those of the last one.
    this.failRequests(new DOMException("the page has left that app", "AbortError"), "run");
    await this.posted;
    while (turn === this.turn) {
      const why = await this.read(app);
      if (turn === this.turn) {
        this.failRequests(new Error("the connection was lost"));
        this.handlers.lose(why);
        await new Promise((resolve) => setTimeout(resolve, feedRetryMs));
      }
    }
  }

  // Returns why it ended.
  /** @param {number} app */
  async read(app) {
    const reading = new AbortController();
    this.reading = reading;
    const messages = new MessageReader((...message) => this.take(...message));
    let watchdog = setTimeout(() => reading.abort(), feedSilenceMs);
    try {
      const { signal } = reading;
      const response = await fetch(`feed?viewer=${this.viewer}&app=${app}`, { signal });
      if (!response.ok || !response.body) {
        return await response.text();
      }
      this.handlers.begin();
      const reader = response.body.getReader();
      for (let next = await reader.read(); next.value; next = await reader.read()) {
        clearTimeout(watchdog);
        messages.append(next.value);
        watchdog = setTimeout(() => reading.abort(), feedSilenceMs);
      }
    } catch {
      // Browsers do not say why a fetch failed.
    } finally {
      clearTimeout(watchdog);
      reading.abort();
    }
    return "vhud serve does not answer.";
  }

  /** @type {(type: number, channel: number, payload: Uint8Array) => void} */
  take(type, channel, payload) {
    try {
      if (type === feedTypes.recording) {
        this.handlers.recording(payload);
      } else {
        this.takeText(type, channel, new TextDecoder().decode(payload));
      }
    } catch (error) {
      reportError(error);
    }
  }

  /** @type {(type: number, channel: number, text: string) => void} */
  takeText(type, channel, text) {
    if (type === feedTypes.state) {
      // A browser slows the timers of a tab in the background, but not its messages.
      this.post("alive").catch(() => {});
      this.handlers.state(JSON.parse(text));
    } else if (type === feedTypes.status) {
      this.handlers.status(JSON.parse(text));
    } else if (type === feedTypes.reply) {
      this.requests.get(channel)?.resolve(text.split("\n").map((line) => JSON.parse(line)));
    } else {
      this.requests.get(channel)?.reject(new Error(text || "the app has ended"));
    }
  }

  // Their answers will not come.
  /** @param {Error} why */
  failRequests(why, only = "") {
    for (const { name, reject } of this.requests.values()) {
      if (name === (only || name)) {
        reject(why);
      }
    }
  }

  // One after another, since commands must arrive in order.
  /** @param {string} name */
  post(name, body = "", request = 0) {
    const sent = this.posted.then(async () => {
      const place = `${name}?viewer=${this.viewer}&request=${request}`;
      const response = await fetch(place, { method: "POST", body });
      const text = await response.text();
      if (!response.ok) {
        throw new Error(text);
      }
    });
    this.posted = sent.catch(() => {});
    return sent;
  }

  /** @type {(name: FeedRequest["name"], body: string) => Promise<Reply[]>} */
  ask(name, body) {
    const request = ++this.lastRequest;
    /** @type {Promise<Reply[]>} */
    const answered = new Promise((resolve, reject) => {
      this.requests.set(request, { name, resolve, reject });
      this.post(name, body, request).catch(reject);
    });
    return answered.finally(() => this.requests.delete(request));
  }
}

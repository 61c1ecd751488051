// A .vhud file in memory. A frame's "index" is its place in the arrays, which changes when a live
// recording drops its oldest frames, so whatever outlasts a drawing holds the frame's number.
// An unknown value is NaN.
"use strict";

// What a live recording keeps.
const liveWindow = { frames: 36000, bytes: 48 * 2 ** 20, marks: 5000, messages: 1000, profiles: 8 };

/** @type {(values: Float64Array, length: number) => Float64Array} */
function lengthened(values, length) {
  const longer = new Float64Array(length).fill(NaN, values.length);
  longer.set(values);
  return longer;
}

class Recording {
  /** @param {{ name: string, isLive?: boolean }} options */
  constructor({ name, isLive = false }) {
    this.name = name;
    this.isLive = isLive;
    this.version = 0; // grows with each block
    this.hasEnded = false;
    this.count = 0;
    this.lastFrame = 0;
    this.droppedFrames = 0;
    this.droppedMessages = 0;
    this.judged = 0; // the frames that the column "stutters" has seen
    /** @type {Record<string, string>} */
    this.system = Object.create(null);

    // Columns without a value share this array.
    this.unknown = new Float64Array(0);
    this.frames = {
      number: this.unknown,
      seconds: this.unknown,
      surface: this.unknown,
      position: this.unknown, // in the file
    };
    /** @type {(Detail | null)[]} */
    this.details = [];
    /** @type {Stretch[]} */
    this.stretches = [];
    /** @type {Column[]} */
    this.columns = [];
    /** @type {Column[]} */
    this.declared = [];
    /** @type {Map<string, Column>} */
    this.appColumns = new Map();
    /** @type {Column} */
    this.stutters = { name: "stutters", label: "stutters", unit: "count", values: this.unknown };

    /** @type {string[]} */
    this.names = [];
    /** @type {string[]} */
    this.modules = [];
    /** @type {Map<number, string>} */
    this.moduleProblems = new Map();
    /** @type {Map<CodeAddress, SiteCall[]>} */
    this.sites = new Map();
    /** @type {Map<number, RecordedHitch>} */
    this.hitches = new Map();
    /** @type {Map<number, Explanation>} */
    this.explanations = new Map();
    /** @type {Map<number, RecordedMessage>} */
    this.messages = new Map();
    /** @type {{ frame: number, ms: number, text: string }[]} */
    this.marks = [];
    /** @type {{ last: number, count: number, body: Cursor }[]} */
    this.programs = [];
    // A new array whenever it changes. An unreadable one has no document.
    /** @type {{ frame: number, document: News["profiles"][number] | null }[]} */
    this.profiles = [];

    /** @type {Map<string, unknown>} */
    this.derived = new Map();
    /** @type {(() => void) | null} */
    this.onappend = null;
    this.blocks = new BlockReader((block) => this.readBlock(block));
  }

  // Any piece of the file. One that is not live goes on using those bytes.
  /** @param {Uint8Array} bytes */
  append(bytes) {
    this.blocks.append(bytes);
    judgeStutters(this);
    this.onappend?.();
  }

  // For a whole file that no tool has read: notes if it stops early.
  finish() {
    const cause = this.hasEnded
      ? this.system.cut_short
      : "the app crashed, was killed or is still running";
    this.blocks.finish();
    if (!this.problem && cause) {
      this.system.damage ??= `is unfinished: it stops after frame ${this.lastFrame}, since ${cause}`;
    }
  }

  // Why the reading stopped, as the rest of a sentence that starts with the name; "" if it did not.
  get problem() {
    return this.blocks.problem;
  }

  get firstFrame() {
    return this.count ? this.frames.number[0] : 0;
  }

  /** @param {Uint8Array} block */
  readBlock(block) {
    const isValid = readEntries(this, this.isLive ? block.slice() : block);
    this.version++;
    this.derived.clear();
    if (this.isLive) {
      this.keepWindow();
    }
    return isValid;
  }

  // Works something out once for each version.
  /**
   * @template Value
   * @param {string} key
   * @param {() => Value} make
   */
  derive(key, make) {
    return /** @type {Value} */ (getOrAdd(this.derived, key, make));
  }

  /** @param {number} number */
  nameOf(number) {
    return this.names[number - 1] ?? "";
  }

  // The index of the first frame with that number or a higher one.
  /** @param {number} number */
  seek(number) {
    const numbers = this.frames.number;
    if (numbers[number - numbers[0]] === number) {
      return number - numbers[0];
    }
    let low = 0;
    let high = this.count;
    while (low < high) {
      const middle = (low + high) >> 1;
      if (numbers[middle] < number) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  // -1 for a frame that is not held.
  /** @param {number} number */
  indexOf(number) {
    const index = number === this.lastFrame ? this.count - 1 : this.seek(number);
    return this.frames.number[index] === number ? index : -1;
  }

  /** @param {string} name */
  valuesOf(name) {
    return this.columns.find((column) => column.name === name)?.values ?? this.unknown;
  }

  // What a frame cost. Older recordings do not tell idle time apart.
  get busy() {
    const isTold = this.declared.some((column) => column.name === "busy_ms");
    return this.valuesOf(isTold ? "busy_ms" : "frame_ms");
  }

  // Null past the format's limit.
  /** @param {Omit<Column, "values">} description */
  addColumn(description) {
    const { name, label, unit, isLevel = false } = description;
    const column = { name, label, unit, isLevel, values: this.unknown };
    return this.columns.length < 256 && this.columns.push(column) ? column : null;
  }

  /** @type {(column: Column, index: number, value: number) => void} */
  setValue(column, index, value) {
    if (column.values === this.unknown) {
      column.values = this.unknown.slice();
    }
    column.values[index] = value;
  }

  /** @type {(place: CodeAddress, calls: SiteCall[]) => void} */
  addSite(place, calls) {
    // A site is sent only once, so none can be dropped. Further addresses stay without names.
    const mostLive = 100000;
    if (calls.length && (!this.isLive || this.sites.size < mostLive)) {
      this.sites.set(place, calls);
    }
  }

  // Returns its index.
  /** @type {(number: number, surface: number, seconds: number, conditions: number) => number} */
  addFrame(number, surface, seconds, conditions) {
    const index = this.count++;
    if (index === this.unknown.length) {
      // A file's size tells about how many frames are to come, which saves most of the copying.
      const { received, position } = this.blocks;
      const factor = this.isLive ? 2 : Math.min(Math.max((1.1 * received) / position, 1.5), 16);
      const length = Math.max(Math.ceil(factor * index), 1024);
      this.changeArrays((values) => lengthened(values, length));
    }
    const { frames } = this;
    frames.number[index] = number;
    frames.surface[index] = surface;
    frames.seconds[index] = index ? Math.max(seconds, frames.seconds[index - 1]) : seconds;
    frames.position[index] = this.blocks.position;
    this.details.push(null);
    const text = this.nameOf(conditions);
    const stretch = this.stretches[this.stretches.length - 1];
    if (stretch?.conditions === text) {
      stretch.to = number;
    } else {
      this.stretches.push({ from: number, to: number, conditions: text });
    }
    this.lastFrame = number;
    return index;
  }

  /** @param {(values: Float64Array) => Float64Array} change */
  changeArrays(change) {
    const unknown = change(this.unknown);
    for (const column of [...this.columns, this.stutters]) {
      column.values = column.values === this.unknown ? unknown : change(column.values);
    }
    for (const key of /** @type {const} */ (["number", "seconds", "surface", "position"])) {
      this.frames[key] = change(this.frames[key]);
    }
    this.unknown = unknown;
  }

  // Drops a tenth at a time, so that the moving costs little.
  keepWindow() {
    const { position } = this.frames;
    const bytesFrom = (/** @type {number} */ index) => this.blocks.position - position[index];
    let dropped = this.count > 1.1 * liveWindow.frames ? this.count - liveWindow.frames : 0;
    if (bytesFrom(dropped) > 1.1 * liveWindow.bytes) {
      while (bytesFrom(dropped) > liveWindow.bytes) {
        dropped++;
      }
    }
    if (dropped) {
      this.dropFrames(dropped);
    }
    this.marks.splice(0, this.marks.length - liveWindow.marks);
    if (this.profiles.length > liveWindow.profiles) {
      this.profiles = this.profiles.slice(-liveWindow.profiles);
    }
    if (this.messages.size > 1.1 * liveWindow.messages) {
      const byAge = [...this.messages.values()].sort((a, b) => a.lastFrame - b.lastFrame);
      for (const { serial } of byAge.slice(0, -liveWindow.messages)) {
        this.messages.delete(serial);
        this.droppedMessages++;
      }
    }
  }

  /** @param {number} dropped */
  dropFrames(dropped) {
    judgeStutters(this);
    this.changeArrays((values) => values.copyWithin(0, dropped).fill(NaN, this.count - dropped));
    this.details.splice(0, dropped);
    this.count -= dropped;
    this.judged = this.count;
    this.droppedFrames += dropped;
    const first = this.firstFrame || Infinity;
    this.stretches = this.stretches.filter((stretch) => stretch.to >= first);
    this.marks = this.marks.filter((mark) => mark.frame >= first);
    this.programs = this.programs.filter((totals) => totals.last >= first);
    for (const byFrame of [this.hitches, this.explanations]) {
      for (const frame of byFrame.keys()) {
        if (frame < first) {
          byFrame.delete(frame);
        }
      }
    }
  }
}

// A recording, as docs/format.md describes it. Times are in ms.

type CodeAddress = string; // "module:offset"
type FrameTest = (recording: Recording, index: number) => unknown;
type EntryReader = (recording: Recording, body: Cursor, type: number) => void;

interface Column {
  name: string;
  label: string;
  unit: Unit;
  isLevel?: boolean; // its sum has no meaning
  isRate?: boolean;
  values: Float64Array; // by index
}

// Frames in a row that ran under the same conditions.
interface Stretch extends Record<"from" | "to", number> {
  conditions: string;
}

// `from` and `to` are numbers, and both belong to it. `first` and `end` are indexes.
interface FrameRange extends Record<"from" | "to" | "first" | "end", number> {
  recording: Recording;
}

type Statistic = "mean" | "min" | "p50" | "p95" | "p99" | "max" | "sum";
type Figures = Record<Statistic | "known", number>;

interface RangeSummary
  extends Record<"frames" | "fps" | "lowFps" | "stutters" | "idleShare", number> {
  busy: Figures;
}

interface ExperimentEffect extends Record<"beforeMs" | "afterMs", number> {
  isOn: boolean;
}

interface RecordedMessage extends Record<"serial" | "count" | "firstFrame" | "lastFrame", number> {
  kind: string;
  text: string;
  stack: CodeAddress[];
}

// An entry of a frame, less the frame's number.
interface Detail {
  type: number;
  body: Cursor;
  previous: Detail | null;
}

interface RecordedScope extends Record<"depth" | "start" | "ms", number> {
  name: string; // `start` counts from the frame's end
}

interface ThreadDetail extends Record<"id" | "cpuMs" | "leftOut", number> {
  name: string;
  contexts: Record<"context" | "calls" | "draws", number>[];
  scopes: RecordedScope[];
}

interface GpuDetail extends Record<"start" | "ms" | "leftOut", number> {
  isByFinish: boolean;
  scopes: RecordedScope[];
}

interface ScopeTotal extends Record<"ms" | "maxMs" | "frames", number> {
  track: "GPU, estimated" | "CPU" | "CPU, at most";
  name: string;
}

interface Activity extends Record<"name" | "label" | "colour", string> {}

interface StackSample extends Record<"activity" | "start" | "ms", number> {
  call: string;
  stack: CodeAddress[];
}

interface RecordedHitch
  extends Record<"cause" | "text", string>,
    Record<"activity" | "ms", number> {
  isEstimate: boolean;
}

interface Explanation extends Record<"sentence" | "name", string> {
  stack: { place: CodeAddress; call: number }[];
}

// All that is known of why a frame was slow.
interface Hitch extends Record<"cause" | "sentence" | "name", string> {
  frame: number;
  ms: number;
  activity: number;
  isExplained: boolean;
  stack: Explanation["stack"];
}

interface SiteCall
  extends Record<"name" | "file" | "source", string>,
    Record<"flags" | "line", number> {}

interface Site extends Record<"name" | "module" | "file" | "source" | "problem", string> {
  line: number; // 0 where it is unknown
  isRuntime: boolean;
  isInlined: boolean;
  key: string; // the same for all sites of a function, and for all code that is in no file
}

// A function that was reached by one path, or a leaf.
interface CallBox {
  name: string;
  id: string; // the same for that path in any graph
  site: Site | null; // any one of the function's
  isLeaf: boolean;
  parent: CallBox | null;
  children: Map<string, CallBox>;
  ms: number;
  activityMs: number[];
  siteMs: Map<Site, number>;
}

// The indexes of the frames of one kind in a range.
interface Stratum {
  frames: number[];
  sampled: number[];
  leftOut: number; // how many were sampled, and are not in the page
}

// The times of its samples are multiplied by its scale.
interface ScaledFrame extends Record<"index" | "scale", number> {}

interface QueryWord {
  text: string;
  start: number;
}

interface QueryTerm {
  column?: Column;
  holds: (index: number) => boolean;
}

interface QueryHits {
  found: number[]; // indexes
  columns: Column[];
}

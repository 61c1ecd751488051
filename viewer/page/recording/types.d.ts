// The types that the page's scripts share.

// The recording, as report.c and packing.c write it.

type Base64 = string;
type Unit = "count" | "ms" | "bytes" | "percent";
type Statistic = "mean" | "min" | "p50" | "p95" | "p99" | "max" | "sum";

interface Column extends Record<Statistic, number> {
  name: string;
  label: string;
  unit: Unit;
  is_level?: boolean;
  known: number; // how many frames have a value
  scale: number;
  packed: Base64;
  values?: Float64Array; // once they are unpacked
}

interface Message {
  kind: string;
  text: string;
  count: number;
  first_frame: number;
  last_frame: number;
  stack: number; // a node of the stacks; 0 for none
}

interface Hitch extends Record<"cause" | "activity" | "sentence" | "function", string> {
  frame: number; // an index
  is_stutter: boolean;
  is_explained: boolean;
  stack: number;
}

interface Recording {
  file: string;
  damage: string;
  stale: string;
  first_counted: number;
  conditions: string;
  system: Record<string, string>;
  names: string[];
  fps: { mean: number; low: number };
  marks: { frame: number; ns: number; text: string }[];
  messages: Message[];
  program_frames: number;
  programs: { name: string; binds: number; draws: number; triangles: number }[];
  profiles: string[]; // each the JSON of a Profile
  columns: Column[];
  frames: { count: number; number: Base64; end_us: Base64; surface: Base64; conditions: Base64 };
  detail_stride: number;
  details: Base64;
  hitches: Hitch[];
  problems: string[];
  activities: { name: string; label: string }[];
  samples: Base64;
  stacks: { texts: string[]; sites: Base64; nodes: Base64 };
}

// What happened inside a frame; see docs/format.md. A name is a number for nameOf.

type Scope = Record<"name" | "depth" | "offset" | "ns", number>;
type CallDetail = Record<"name" | "calls" | "ns", number>;

interface ThreadDetail extends Record<"id" | "name" | "cpuMs" | "leftOut", number> {
  contexts: Record<"context" | "calls" | "draws", number>[];
  scopes: Scope[];
}

interface GpuDetail extends Record<"byFinish" | "began" | "ns" | "leftOut", number> {
  scopes: Scope[];
}

interface Details {
  threads: ThreadDetail[];
  gpu: GpuDetail | null;
  calls: CallDetail[] | null;
  isKept: boolean;
}

// The fields that the page reads of a profile; see docs/reference.md.

type GpuUnit = "vertex" | "fragment" | "texture" | "raster";

interface ProfiledDraw {
  index: number;
  ms: number;
  triangles: number | null;
  bound: string;
  call: string;
  group: string | null;
  function?: string | null;
}

interface Cost {
  ms: number;
  units: Record<GpuUnit, number | null>;
}

interface Bucket extends Cost, Record<"program" | "textures" | "raster" | "target", string | null> {
  draws: number[];
}

interface Total extends Cost {
  name: string;
  draws: number;
}

interface Profile {
  frame: number;
  frame_ms: number;
  draws_ms: number;
  timer: string;
  draws: ProfiledDraw[];
  buckets: Bucket[];
  groups: Total[];
  functions?: Total[];
}

// Stacks and samples.

interface Site extends Record<"name" | "module" | "file" | "source" | "problem", string> {
  line: number; // 0 where it is unknown
  isRuntime: boolean;
  isInlined: boolean;
  key: string; // the same for all sites of a function, and for all code that is in no file
}

// A function that was reached by one path, or a leaf.
interface Box {
  name: string;
  site: Site | null; // any one of the function's
  isLeaf: boolean;
  parent: Box | null;
  children: Map<string, Box>;
  ms: number;
  activityMs: number[];
  siteMs: Map<Site, number>;
}

// The frames of one kind in a range.
interface Stratum {
  frames: number[];
  sampled: number[];
  leftOut: number; // how many were sampled, and are not in the page
}

type SampleVisitor = (stack: number, activity: number, call: string, ms: number) => void;

// The times of its samples are multiplied by its scale.
interface ScaledFrame {
  frame: number;
  scale: number;
}

interface FlameSubject {
  name: string;
  scaled: ScaledFrame[];
  isEstimate?: boolean;
  count: number; // of the frames that it stands for
  note: Child[];
}

interface Flame {
  root: Box | null;
  zoomed: Box | null;
  frameCount: number;
  isEstimate: boolean;
  placed: Map<Box, { button: HTMLElement; depth: number; bottom: number }>;
  timer: number;
}

// The page.

type Canvas = CanvasRenderingContext2D;
type ToPixels = (frameNumber: number) => number;
type Norm = Pick<Column, "name" | "unit" | "p50" | "p95">;

interface News {
  select: number; // a frame
  zoom: number[]; // the numbers of a first and a last frame
  range: number[]; // the same, once the charts show them
  match: number[]; // the frames that a query found
}

interface Chart {
  column: Column;
  readout: HTMLElement;
  graph: Dygraph;
}

interface View {
  range: number[];
  selected: number;
  isMatch: Uint8Array | null;
  isUpdating: boolean;
}

interface FrameField {
  name: string;
  values: Float64Array;
}

interface Term {
  operand: Column | FrameField;
  holds: (frame: number) => boolean;
}

interface Matches {
  found: number[];
  shown: Column[];
}

interface Part {
  name: string;
  colour: string;
  ms: number;
}

interface Span {
  name: string;
  depth: number;
  start: number; // in ms from the frame's end
  ms: number;
  colour?: string;
}

interface Track {
  title: string;
  notes: string[];
  colour: string;
  spans: Span[];
}

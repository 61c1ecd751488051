// What the views of a recording share.

interface News {
  frames: Recording; // its new frames have been drawn
  profiles: object[]; // its PROFILE documents, oldest first, which nothing has checked
}

interface ShownRecordings {
  recording: Recording | null;
  others: Map<string, Recording>; // to compare it with
  profiles: unknown; // as they were last announced
  version: number; // likewise
  isAsked: boolean; // for an animation frame
  timer: number;
}

interface FollowedFrame extends Record<"frame" | "version" | "dueAt" | "timer", number> {
  recording: Recording | null;
}

interface RecordingView {
  tabs: string[];
  everyMs: number;
  about?(recording: Recording): unknown;
  draw(recording: Recording): void;
}

interface Headline extends Record<"label" | "text" | "title", string> {
  value: number;
}

// The part of a canvas that shows a range.
interface Plot extends Dygraph.Area {
  pen: CanvasRenderingContext2D;
  range: FrameRange;
}

// The range and the pointer's place are those at its start.
interface TrackDrag extends Record<"from" | "to" | "share" | "x", number> {
  kind: "zoom" | "scroll" | "overview";
  hasMoved: boolean;
}

interface ChartSeries
  extends Record<"name" | "colour", string>,
    Record<"isRight" | "isSparse", boolean> {
  column?: Column;
}

interface CounterChart extends Record<"head" | "area", HTMLElement> {
  series: ChartSeries[];
  isStacked: boolean;
  graph: Dygraph | null;
  shape: string; // what the graph's options were made from
}

interface GanttSpan extends RecordedScope {
  colour?: string;
}

interface GanttTrack extends Record<"title" | "colour", string> {
  subtitle?: string;
  notes: string[];
  isBound?: boolean; // its scopes' times may include vhud's
  spans: GanttSpan[];
  scopes: RecordedScope[];
}

interface Difference extends Record<"value" | "p50" | "p95", number> {
  name: string;
  unit: Unit;
}

interface FlameSubject {
  name: string;
  scaled: ScaledFrame[];
  isEstimate?: boolean;
  count: number; // of the frames that it stands for
  note: Child[];
}

interface Flame {
  root: CallBox | null;
  zoomed: CallBox | null;
  frameCount: number;
  isEstimate: boolean;
  placed: Map<CallBox, { button: HTMLElement; depth: number; bottom: number }>;
}

type SideKey = "a" | "b";

interface ComparedRow {
  name: Child;
  values: number[];
  texts: string[];
}

// One line of `vhud ctl`'s output; see docs/remote.md.
interface Reply {
  ok: boolean;
  command: string | null;
  error?: string;
  frame?: number;
  frozen?: boolean;
  draw?: number | null;
  result?: unknown;
  value?: string;
}

// The way to an app that is frozen on that frame. `run` gives one reply for each command.
interface AppLink {
  frame: number;
  run(line: string): Promise<Reply[]>;
}

interface News {
  status: AppStatus;
  typedCommand: null; // one has run, and may have changed anything
  frozenFrame: FrameDescription | null;
  frozenChoice: null; // the draw, the inspector or the image that is wanted
  frozenStep: FrozenStep | null; // null for a draw that a snapshot lacks
  frozenProfile: FrameProfile | null;
}

// What frame_debugger/description.c writes.

// Its draw's number or 0; its call, name and groups among `texts`; its target; its triangles or -1.
type DescribedEvent = [number, number, number, number, number, number];

interface FrameDescription {
  frame: number;
  selected: number;
  replay: "exact" | "partial" | "differs";
  differing_pixels: number;
  names: string | null; // changes as the names of functions arrive
  caveats: string[];
  warnings: number;
  warned_draws: number[];
  targets: { name: string; width: number; height: number }[];
  events: DescribedEvent[];
  texts: string[];
}

interface InspectorRow {
  kind: "heading" | "field" | "text" | "source" | "entry";
  label: string;
  value: string;
  was?: string | null; // only where it has changed since the previous draw
  tone?: "alarming" | "faint";
  origin?: string;
  draw?: number;
  swatch?: number; // 0xRRGGBBAA
}

// A draw, with its rows and pictures either as the ids of parts or unpacked. null is left out.
interface DrawWith<Rows, Picture> {
  index: number;
  origin: string | null;
  source: string | null;
  inspectors: { name: string; changes: number; sections: (Rows | null)[] }[];
  textures: { name: string; lines: string[]; thumbnail: Picture | null }[];
  mesh: Picture | null;
  legend: { text: string; swatch?: number }[];
  image: Record<"texture" | "level" | "levels" | "layer" | "first_layer" | "last_layer", number> & {
    title: string;
    attachment: string | null;
    attachments: string[];
    is_cube: boolean;
    values: "exact" | "rounded" | "converted"; // the picture's, against those that are stored
    problem: string | null;
    picture: Picture | null;
    outline: Picture | null;
  };
}

type DrawDescription = DrawWith<string, string>;

// What differs from its base, or from zeroes, in a rectangle; see frame_debugger/parts.c.
interface PackedPicture extends Record<"width" | "height" | "left" | "top", number> {
  base: string | null;
  qoi: string;
}

type DescribedParts = Record<string, InspectorRow[] | PackedPicture>;

interface PictureConditions {
  experiments: string[];
  shader_edits: number;
}

interface DrawReply {
  names: string | null;
  has_all_names: boolean;
  conditions: PictureConditions;
  draw: DrawDescription;
  parts: DescribedParts;
}

interface DrawShaders {
  id: string;
  is_edited: boolean;
  stages: { name: string; source: string }[];
}

interface FrameSnapshot {
  app: string;
  renderer: string;
  max_mib: number;
  max_seconds: number;
  conditions: PictureConditions;
  frame: FrameDescription;
  profile?: FrameProfile;
  why_no_profile?: string;
  draws: DrawDescription[];
  parts: DescribedParts;
}

// The fields that the page reads of a profile; see docs/reference.md. Old recordings lack some.

interface ProfileCost {
  ms: number;
  pixels?: number | null;
  units?: Record<string, number | null>;
}

interface ProfileEvent extends ProfileCost {
  index?: number; // of a draw
  after_draw?: number; // of any other event
  kind?: string;
  noise_ms: number | null;
  alone_ms?: number | null;
  call: string;
  target: string | null;
  group: string | null;
  function?: string | null;
  caller?: string | null;
  bucket?: number;
  bound?: string;
  triangles?: number | null;
  may_discard?: boolean;
  no_flat_shader?: ProfileRefusal | null;
}

interface ProfileRefusal {
  reason: string;
  remedy: string | null;
}

interface ProfileBucket
  extends ProfileCost,
    Record<"program" | "textures" | "raster" | "target", string | null> {
  id: number;
  draws: number[];
  function?: string | null;
  caller?: string | null;
}

interface ProfileTotal extends ProfileCost {
  name: string | null;
  caller?: string | null;
  draws: number;
  overdraw?: number | null;
}

type WhatIfCase = "as_is" | "skipped" | "flat_shader" | "2x2" | "edited";

interface ProfileWhatIf extends Record<WhatIfCase, Record<"frame_ms" | "noise_ms", number | null>> {
  bucket: number;
  no_flat_shader?: ProfileRefusal | null;
}

interface FrameProfile
  extends Partial<
      Record<"others_ms" | "between_ms" | "timed_apart_ms" | "overdraw", number | null>
    >,
    Partial<Record<"targets" | "groups" | "functions", ProfileTotal[]>> {
  frame: number;
  frame_ms: number | null;
  draws_ms: number;
  timer: string;
  timer_changed?: boolean;
  complete?: boolean;
  rounds?: number;
  left_out?: { text: string } | null;
  refused?: { frame: number; reason: string } | null;
  units?: Record<string, number | null>;
  totals?: Record<string, Record<"ms" | "margin_ms", number | null>>;
  draws_without_flat_shader?: number;
  no_flat_shader?: ProfileRefusal | null;
  criteria?: string[];
  draws: ProfileEvent[];
  others?: ProfileEvent[];
  buckets: ProfileBucket[];
  what_if?: ProfileWhatIf | null;
}

// The page.

interface FrozenStep extends DrawWith<InspectorRow[], ImageData> {
  conditions: PictureConditions;
  lack?: string; // why it is not quite what was asked for
}

// As the commands `draw` and `view` take it.
interface WantedStep extends Record<"draw" | "level" | "layer", number> {
  image: string;
}

// A row of the event list: an event, or the heading of its target or its group.
interface EventRow {
  kind: "target" | "group" | "event";
  event: DescribedEvent;
}

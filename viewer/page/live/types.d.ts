// What `vhud serve` sends; see cli/serve/viewers.c.

// The answer to `status`; see docs/remote.md. Counters that are unknown are null.
interface AppStatus extends Reply {
  frame: number;
  frozen: boolean;
  mode: string | null;
  experiments: string[];
  fps: number | null;
  draws: number | null;
  task: string | null;
  task_progress: number | null;
  waiting_for_frame: string | null;
  freeze_when: string | null;
  likely_limit: string | null;
  likely_limit_share: number | null;
}

interface ListedApp {
  id: number;
  pid: number;
  name: string;
  has_ended: boolean;
  is_answering: boolean;
  problem: string;
  status: string; // the JSON of an AppStatus, or ""
}

interface ServerState {
  destination: string | null;
  problem: string | null; // why the board cannot be reached
  suggested: number;
  apps: ListedApp[];
  experiments: { name: string; label: string; help: string }[];
  modes: string[];
}

interface FeedRequest {
  name: "run" | "launch";
  resolve(replies: Reply[]): void;
  reject(why: Error): void;
}

interface FeedHandlers {
  begin(): void;
  state(state: ServerState): void;
  status(status: AppStatus): void;
  recording(bytes: Uint8Array): void;
  lose(why: string): void;
}

interface Live {
  app: number; // 0 for none
  server: ServerState | null;
  lost: string; // why the server cannot be reached
  status: AppStatus | null;
  recording: Recording | null;
  frozenFrame: number; // 0 for none
  latestFrames: Map<number, { frame: number; at: number }>; // by app, and when each was first seen
}

// The fields that the page reads of a diagnosis; see docs/reference.md.
interface Diagnosis extends Record<"verdict" | "text" | "evidence" | "advice", string> {
  frame: number;
  frame_ms: number | null;
  parts: Record<string, number | null>;
  margins: Record<string, number | null>;
  remedies: { part: string; saves_ms: number | null; text: string }[];
}

interface News {
  live: null; // something in `live` has changed
}

// One line of `vhud ctl`'s output; see docs/remote.md.
interface Reply {
  ok: boolean;
  command: string | null;
  error?: string;
  frame?: number;
  frozen?: boolean;
  draw?: number | null;
  result?: unknown;
}

// The way to an app that is frozen on that frame. `run` gives one reply for each command.
interface AppLink {
  frame: number;
  run(line: string): Promise<Reply[]>;
}

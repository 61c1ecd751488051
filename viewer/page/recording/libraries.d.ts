// What the page uses of dygraphs.

declare class Dygraph {
  constructor(parent: HTMLElement, rows: Dygraph.Rows, options: Dygraph.Options);
  destroy(): void;
  updateOptions(options: Dygraph.Options): void;
}

declare namespace Dygraph {
  type Rows = (number | null)[][];
  type Area = Record<"x" | "y" | "w" | "h", number>;

  interface Axis {
    ticker?: (low: number, high: number) => { v: number; label: string }[];
    [other: string]: unknown;
  }

  interface Options {
    axes?: Record<"x" | "y" | "y2", Axis>;
    dateWindow?: number[];
    file?: Rows;
    underlayCallback?: (pen: CanvasRenderingContext2D, area: Area) => void;
    [other: string]: unknown;
  }
}

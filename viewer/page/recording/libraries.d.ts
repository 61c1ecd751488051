// What the page uses of dygraphs, and of JavaScript that is newer than TypeScript 4.8.

declare class Dygraph {
  constructor(parent: HTMLElement, rows: number[][], options: Dygraph.Options);
  destroy(): void;
  resize(): void;
  toDomXCoord(x: number): number;
  toDomYCoord(y: number): number;
  updateOptions(options: Dygraph.Options): void;
  xAxisRange(): [number, number];
}

declare namespace Dygraph {
  type Area = Record<"x" | "y" | "w" | "h", number>;

  interface Axis {
    axisLabelFormatter?: (value: number) => string;
    axisLabelWidth?: number;
    drawGrid?: boolean;
    labelsKMG2?: boolean;
    pixelsPerLabel?: number;
  }

  interface Options {
    axes?: { x?: Axis; y?: Axis };
    axisLineColor?: string;
    colors?: string[];
    dateWindow?: number[];
    file?: number[][];
    gridLineColor?: string;
    gridLineWidth?: number;
    includeZero?: boolean;
    labels?: string[];
    legend?: "always" | "follow" | "never" | "onmouseover";
    showLabelsOnHighlight?: boolean;
    clickCallback?: (event: MouseEvent, x: number) => void;
    drawCallback?: (graph: Dygraph, isFirstDraw: boolean) => void;
    highlightCallback?: (event: MouseEvent, x: number) => void;
    underlayCallback?: (canvas: CanvasRenderingContext2D, area: Area, graph: Dygraph) => void;
    unhighlightCallback?: () => void;
  }
}

interface Uint8ArrayConstructor {
  fromBase64?(text: string): Uint8Array;
}

interface Uint32Array {
  findLast(predicate: (value: number) => boolean): number | undefined;
}

type Child = Node | string;
type Unit = "count" | "ms" | "bytes" | "percent";
type Format = Unit | "seconds" | "times" | "margin" | "roughMs";
type AddressChanges = Record<string, string | number | null>;

// The keys, what they do, and what does it, given the key's place among them. The buttons with
// those ids do the same as the keys in their places.
type Shortcut = [
  keys: string[],
  help: string,
  act: (place: number, isHeld: boolean) => void,
  buttons?: string[],
];

// What the parts of the page announce. Each folder adds its own.
interface News {
  tab: string; // the one that has just come to show
}

// These are newer than TypeScript 4.8.

interface Uint8ArrayConstructor {
  fromBase64?(text: string): Uint8Array;
}

declare class DecompressionStream extends TransformStream<Uint8Array, Uint8Array> {
  constructor(format: "deflate");
}

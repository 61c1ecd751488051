type Child = Node | string;
type Unit = "count" | "ms" | "bytes" | "percent";
type AddressChanges = Record<string, string | number | null>;

// What the parts of the page announce. Each folder adds its own.
interface News {
  tab: string; // the one that has just come to show
}

// What is newer than TypeScript 4.8.

interface Uint8ArrayConstructor {
  fromBase64?(text: string): Uint8Array;
}

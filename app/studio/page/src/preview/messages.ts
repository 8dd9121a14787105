// What the page and the preview's workers say to each other. The server passes these on unread.

/** What the user wants to see. Each field that is left out stays as it was. */
export interface ViewRequest {
  type: "preview.view";
  /** A node, attribute or pass, as `--show` takes it; "" for the final picture. */
  show?: string;
  /** In seconds. A scene shows the nearest frame. */
  time?: number;
  /** 0 for the size that the file gives. */
  width?: number;
  height?: number;
  machine?: string;
  /** Whether to simulate the cost. */
  simulate?: boolean;
}

export type PreviewRequest = ViewRequest | { type: "preview.retry" };

/** The view as the server holds it. */
export interface ViewMessage extends Required<Omit<ViewRequest, "type">> {
  type: "preview.view";
  machines: { name: string; description: string }[];
}

/** How what is shown is drawn. */
export type Subject = "frame" | "ball" | "value" | "field";

/** Of every message from a worker: the source's revision, and the view, that it was made from. */
interface Stamp {
  revision: number;
  show: string;
  time: number;
}

export interface PictureHeader extends Stamp {
  type: "preview.picture";
  subject: Subject;
  width: number;
  height: number;
  fullWidth: number;
  fullHeight: number;
  /** For each pixel; 0 where each camera has its own. */
  samples: number;
  /** It is what `command` writes. */
  final: boolean;
  command: string;
  /** From the request's arrival in the worker. */
  seconds: number;
  /** The screen's, or else 1 and 24. */
  frames: number;
  fps: number;
  warnings: string[];
}

export interface Picture extends PictureHeader {
  /** 8-bit sRGB and an alpha of 255, from the top row down. */
  rgba: Uint8ClampedArray<ArrayBuffer>;
}

/** What one of the two workers is doing. An error lasts until that worker's next status. */
export interface StatusMessage extends Stamp {
  type: "preview.pictureStatus" | "preview.costStatus";
  state: "compiling" | "running" | "done" | "empty" | "error" | "off";
  /** While it is running: from 0 to 1. */
  progress: number;
  /** The error, or why there is nothing to show. */
  message: string;
}

export interface NodeCost {
  /** "grain", "paint/tint" for a node written in place, "floor|grain" in a subgraph, or "(program)". */
  name: string;
  kind: string;
  /** The node that holds it, or "". */
  within: string;
  /** In thread-cycles. All nodes' `self` sum to `cycles` x `threads`. */
  self: number;
  /** With the nodes that it holds. */
  total: number;
}

export interface CostMessage extends Stamp {
  type: "preview.cost";
  machine: string;
  width: number;
  height: number;
  samples: number;
  /** Gives the same figures for the saved file. */
  command: string;
  cycles: number;
  threads: number;
  issueRate: number;
  /** Thread-cycles by activity, with the record's names: "issued", "icache_miss"... */
  stalls: { name: string; threadCycles: number }[];
  /** The dearest first. */
  nodes: NodeCost[];
  passes: { name: string; type: string; cycles: number }[];
}

export type PreviewMessage = ViewMessage | StatusMessage | CostMessage;

/** A binary message: the header's length in 4 bytes, low first; the header, as JSON; the pixels. */
export function decodePicture(data: ArrayBuffer): Picture {
  const length = new DataView(data).getUint32(0, true);
  const text = new TextDecoder().decode(new Uint8Array(data, 4, length));
  return { ...(JSON.parse(text) as PictureHeader), rgba: new Uint8ClampedArray(data, 4 + length) };
}

// What the page and the preview's workers say to each other. The server passes these on unread.

/** What the user wants to see. */
export interface View {
  /** A node, attribute or pass, as `--show` takes it; "" for the final picture. */
  show: string;
  /** In seconds. A scene shows the nearest frame. */
  time: number;
  /** The time will move on by a frame after each picture. Nothing is refined or simulated. */
  playing: boolean;
  /** Multiplies the size that the file gives. */
  scale: number;
  /** Of a stand-in scene's camera. The angles are in degrees. */
  yaw: number;
  pitch: number;
  zoom: number;
  machine: string;
  simulate: boolean;
  /** About how many pixels are simulated, with one sample each; 0 for the final picture. */
  costPixels: number;
}

/** A field that is left out stays as it was. `retry` reads every file again. */
export type PreviewRequest = ({ type: "preview.view" } & Partial<View>) | { type: "preview.retry" };

/** The view as the server holds it. */
export interface ViewMessage extends View {
  type: "preview.view";
  machines: { name: string; description: string }[];
}

/** How what is shown is drawn. A field, an object or a light is put in a stand-in scene. */
export type Subject = "frame" | "value" | "ball" | "standIn";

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
  /** For each pixel: the most that any camera takes. */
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
  /** From 0 to 1. It will have been made in about `seconds`. */
  progress: number;
  seconds: number;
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

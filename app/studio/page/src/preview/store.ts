// All that the page knows of the preview and the cost.
import { useStore } from "zustand";
import { createStore } from "zustand/vanilla";
import {
  type CostMessage,
  decodePicture,
  type Picture,
  type PreviewMessage,
  type PreviewRequest,
  type StatusMessage,
  type View,
  type ViewMessage,
} from "./messages";

/** For this long after a change here, the server's view may be an echo of an earlier one. */
const kEchoMs = 500;

export const kUsualOrbit = { yaw: 30, pitch: 20, zoom: 1 };

interface PreviewState {
  view: View;
  machines: ViewMessage["machines"];
  picture: Picture | null;
  pictureStatus: StatusMessage | null;
  cost: CostMessage | null;
  /** The figure before `cost`, if it was for a picture of the same thing and size. */
  costBefore: CostMessage | null;
  costStatus: StatusMessage | null;
}

function isComparable(a: CostMessage, b: CostMessage): boolean {
  return (["show", "width", "height", "samples"] as const).every((key) => a[key] === b[key]);
}

export class PreviewStore {
  readonly state = createStore<PreviewState>(() => ({
    view: {
      show: "",
      time: 0,
      playing: false,
      scale: 1,
      ...kUsualOrbit,
      machine: "default",
      simulate: true,
      costPixels: 0,
    },
    machines: [],
    picture: null,
    pictureStatus: null,
    cost: null,
    costBefore: null,
    costStatus: null,
  }));
  private changedAt = -Infinity;

  constructor(private readonly send: (message: PreviewRequest) => void) {}

  view(): View {
    return this.state.getState().view;
  }

  change(changes: Partial<View>): void {
    this.changedAt = performance.now();
    this.state.setState({ view: { ...this.view(), ...changes } });
    this.send({ type: "preview.view", ...changes });
  }

  /** "" shows the final picture. */
  show(path: string): void {
    this.change({ show: path });
  }

  retry(): void {
    this.send({ type: "preview.retry" });
  }

  receive(message: PreviewMessage | ArrayBuffer): void {
    const { setState } = this.state;
    if (message instanceof ArrayBuffer) {
      setState({ picture: decodePicture(message) });
    } else if (message.type === "preview.view") {
      const isEcho = performance.now() - this.changedAt < kEchoMs;
      setState({ machines: message.machines, view: isEcho ? this.view() : message });
    } else if (message.type === "preview.cost") {
      setState({ cost: message, costBefore: this.figureBefore(message) });
    } else if (message.type === "preview.pictureStatus") {
      setState({ pictureStatus: message, ...(message.state === "empty" && { picture: null }) });
    } else {
      const hasNone = message.state === "empty" || !this.view().simulate;
      setState({ costStatus: message, ...(hasNone && { cost: null }) });
    }
  }

  private figureBefore(next: CostMessage): CostMessage | null {
    const { cost, costBefore } = this.state.getState();
    if (!cost || !isComparable(cost, next)) return null;
    const isRepeat = cost.revision === next.revision && cost.command === next.command;
    return isRepeat ? costBefore : cost;
  }
}

export function usePreview<Part>(store: PreviewStore, pick: (state: PreviewState) => Part): Part {
  return useStore(store.state, pick);
}

export function usePreviewView(store: PreviewStore): View {
  return usePreview(store, (state) => state.view);
}

export function useCost(store: PreviewStore): CostMessage | null {
  return usePreview(store, (state) => state.cost);
}

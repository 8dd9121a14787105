import { type PointerEvent, useLayoutEffect, useRef, type WheelEvent } from "react";
import type { Picture } from "./messages";
import { kUsualOrbit, type PreviewStore } from "./store";

const kDegreesForPixel = 0.5;

function clamp(value: number, least: number, most: number): number {
  return Math.min(Math.max(value, least), most);
}

/** What turns and moves the camera of a stand-in scene. */
function orbitHandlers(store: PreviewStore) {
  return {
    title: "Drag to turn, scroll to zoom, double-click to go back",
    onPointerDown: (event: PointerEvent) => event.currentTarget.setPointerCapture(event.pointerId),
    onPointerMove: (event: PointerEvent) => {
      if (!event.currentTarget.hasPointerCapture(event.pointerId)) return;
      const { yaw, pitch } = store.view();
      store.change({
        yaw: (yaw - kDegreesForPixel * event.movementX) % 360,
        pitch: clamp(pitch + kDegreesForPixel * event.movementY, -89, 89),
      });
    },
    onWheel: (event: WheelEvent) => {
      const zoom = store.view().zoom * 1.1 ** -Math.sign(event.deltaY);
      store.change({ zoom: clamp(zoom, 1 / 64, 64) });
    },
    onDoubleClick: () => store.change(kUsualOrbit),
  };
}

export function PictureCanvas({ store, picture }: { store: PreviewStore; picture: Picture }) {
  const canvas = useRef<HTMLCanvasElement>(null);
  useLayoutEffect(() => {
    const pixels = new ImageData(picture.rgba, picture.width, picture.height);
    canvas.current?.getContext("2d")?.putImageData(pixels, 0, 0);
  }, [picture]);
  // A target of a few texels is a table, not a picture.
  const isTable = picture.final && Math.min(picture.width, picture.height) < 24;
  return (
    <canvas
      ref={canvas}
      role="img"
      aria-label="The preview"
      width={picture.width}
      height={picture.height}
      style={{ imageRendering: isTable ? "pixelated" : "auto" }}
      data-testid="picture"
      data-revision={picture.revision}
      data-show={picture.show}
      data-final={picture.final}
      data-subject={picture.subject}
      {...(picture.subject === "standIn" && orbitHandlers(store))}
    />
  );
}

/** An edge of the canvas, which is dragged to make the column beside it wider. */
export function Splitter({ side }: { side: "left" | "right" }) {
  return (
    <div
      className="splitter"
      style={{ [side]: -1 }}
      onPointerDown={(event) => {
        event.preventDefault();
        event.currentTarget.setPointerCapture(event.pointerId);
      }}
      onPointerMove={({ currentTarget, pointerId, clientX }) => {
        if (!currentTarget.hasPointerCapture(pointerId)) return;
        const width = side === "left" ? clientX : innerWidth - clientX;
        document.documentElement.style.setProperty(`--${side}`, `${width}px`);
      }}
    />
  );
}

import { type PointerEvent, useEffect, useRef, useState } from "react";

import { newGesture } from "../session/server";
import { refuse } from "../session/store";
import { TextField } from "../widgets/controls";
import { type Range, tidy } from "./values";

export type Change<Type> = (value: Type, gesture?: string) => void;

const kSettleMs = 800;

/**
 * For a control that is dragged. It shows the user's value at once, and until the server's has
 * caught up, and makes one gesture of all the changes between `begin` and `end`.
 */
export function useDrag<Type extends number | string>(value: Type, onChange: Change<Type>) {
  const [draft, setDraft] = useState<Type>();
  const [gesture, setGesture] = useState<string>();
  useEffect(() => {
    if (gesture !== undefined || draft === undefined) return;
    const timer = setTimeout(() => setDraft(undefined), draft === value ? 0 : kSettleMs);
    return () => clearTimeout(timer);
  }, [gesture, draft, value]);
  const shown = draft ?? value;
  return {
    shown,
    begin: () => setGesture(newGesture()),
    end: () => setGesture(undefined),
    change: (next: Type) => {
      if (next === shown) return;
      setDraft(next);
      onChange(next, gesture);
    },
  };
}

interface NumberProps {
  label: string;
  value: number;
  whole?: boolean;
  hard?: Range;
  soft?: Range;
  onChange: Change<number>;
}

/** A wider hard range is a safeguard, and would make a useless slider. */
const kWidestSlider = 360;
const kDragThreshold = 3;

function sliderRange({ soft, hard }: NumberProps): Range | undefined {
  return soft ?? (hard && hard[1] - hard[0] <= kWidestSlider ? hard : undefined);
}

/** A power of ten: about a hundredth of the range, or of the value. */
function stepOf(props: NumberProps): number {
  if (props.whole) return 1;
  const [low, high] = sliderRange(props) ?? [0, Math.abs(props.value) || 1];
  return 10 ** (Math.round(Math.log10(high - low || 1)) - 2);
}

function stepped(from: number, steps: number, step: number, hard?: Range): number {
  const [low, high] = hard ?? [-Infinity, Infinity];
  return Math.min(Math.max(tidy(Math.round(from / step + steps) * step, 9), low), high);
}

type Drag = ReturnType<typeof useDrag<number>>;

/** Typed, stepped with the arrow keys, or dragged sideways. Shift makes the steps finer. */
function Box({ drag, ...props }: NumberProps & { drag: Drag }) {
  const { label, whole, hard, onChange } = props;
  const press = useRef<{ x: number; value: number; step: number; moved: boolean }>(undefined);
  const finer = (shift: boolean) => (shift && !whole ? 0.1 : 1);

  function onPointerDown(event: PointerEvent<HTMLInputElement>) {
    if (event.button !== 0 || document.activeElement === event.currentTarget) return;
    event.preventDefault();
    event.currentTarget.setPointerCapture(event.pointerId);
    const step = stepOf(props) * finer(event.shiftKey);
    press.current = { x: event.clientX, value: drag.shown, step, moved: false };
    drag.begin();
  }

  function onPointerMove(event: PointerEvent) {
    const start = press.current;
    if (!start) return;
    const pixels = event.clientX - start.x;
    start.moved ||= Math.abs(pixels) > kDragThreshold;
    if (start.moved)
      drag.change(stepped(start.value, whole ? pixels / 8 : pixels, start.step, hard));
  }

  function onLostPointerCapture(event: PointerEvent<HTMLInputElement>) {
    if (press.current?.moved === false) event.currentTarget.select();
    press.current = undefined;
    drag.end();
  }

  return (
    <TextField
      className="number"
      label={label}
      value={String(tidy(drag.shown))}
      onCommit={(text) => {
        const number = text.trim() === "" ? NaN : Number(text);
        const kind = whole ? "whole number" : "number";
        if (whole ? Number.isInteger(number) : Number.isFinite(number)) onChange(number);
        else refuse(`${label} takes a ${kind}, and "${text}" is not one.`);
      }}
      onKeyDown={(event) => {
        if (event.key !== "ArrowUp" && event.key !== "ArrowDown") return;
        event.preventDefault();
        const step = stepOf(props) * finer(event.shiftKey);
        drag.change(stepped(drag.shown, event.key === "ArrowUp" ? 1 : -1, step, hard));
      }}
      {...{ onPointerDown, onPointerMove, onLostPointerCapture }}
    />
  );
}

export function NumberBox(props: NumberProps) {
  return <Box drag={useDrag(tidy(props.value), props.onChange)} {...props} />;
}

/** With a slider, if it has a range. */
export function NumberField(props: NumberProps) {
  const drag = useDrag(tidy(props.value), props.onChange);
  const range = sliderRange(props);
  return (
    <>
      {range && (
        <input
          type="range"
          aria-label={props.label}
          min={range[0]}
          max={range[1]}
          step={stepOf(props)}
          value={drag.shown}
          onPointerDown={drag.begin}
          onPointerUp={drag.end}
          onBlur={drag.end}
          onChange={(event) => drag.change(tidy(event.target.valueAsNumber))}
        />
      )}
      <Box drag={drag} {...props} />
    </>
  );
}

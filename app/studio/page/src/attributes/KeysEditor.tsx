import { Diamond, X } from "lucide-react";

import { usePreviewView } from "../preview";
import type { Keys, Slot, Value } from "../protocol";
import { edit, preview } from "../session/server";
import { refuse } from "../session/store";
import { IconButton, Select, TextField } from "../widgets/controls";
import { type EditorProps, ValueEditor } from "./ValueEditor";
import { tidy } from "./values";

type Key = Keys["keys"][number];

interface KeysProps extends Pick<EditorProps, "type" | "ranges" | "asColor"> {
  slot: Slot;
  keys: Keys;
}

/** Starts with one key, at the time that the preview shows. */
export function animate(slot: Slot, value: Value): void {
  const keys = [{ time: tidy(preview.view().time, 4), value }];
  edit({ op: "keys", ...slot, keys, interpolation: "linear", repeat: "hold" });
}

export function KeysEditor({ slot, keys, ...editor }: KeysProps) {
  const now = tidy(usePreviewView(preview).time, 4);
  const list = keys.keys;
  const taken = (time: number) => list.some((key) => tidy(key.time, 4) === time);
  const last = list.at(-1)?.time ?? 0;
  const next = taken(now) ? Math.floor(last) + 1 : now;

  function change(changes: Partial<Keys>, gesture?: string) {
    edit({ op: "keys", ...slot, ...keys, ...changes }, gesture);
  }
  function retime(index: number, key: Key, text: string) {
    const time = text.trim() === "" ? NaN : Number(text);
    if (!Number.isFinite(time)) refuse(`"${text}" is not a time in seconds.`);
    else if (taken(time)) refuse(`${slot.key} already has a key at ${time} s.`);
    else change({ keys: list.with(index, { ...key, time }).sort((a, b) => a.time - b.time) });
  }
  function add() {
    const before = list.filter((key) => key.time < next);
    const value = (before.at(-1) ?? list[0])?.value ?? 0;
    change({ keys: list.toSpliced(before.length, 0, { time: next, value }) });
  }
  function remove(index: number, key: Key) {
    if (list.length > 1) change({ keys: list.toSpliced(index, 1) });
    else edit({ op: "set", ...slot, value: key.value });
  }

  return (
    <div className="lines keys">
      {list.map((key, index) => (
        <div key={index} className="line" data-now={tidy(key.time, 4) === now}>
          <TextField
            className="time"
            label={`Time of ${slot.key} key ${index}`}
            value={String(tidy(key.time))}
            onCommit={(text) => retime(index, key, text)}
          />
          <span className="muted">s</span>
          <ValueEditor
            {...editor}
            label={`${slot.key} key ${index}`}
            value={key.value}
            onChange={(value, gesture) =>
              change({ keys: list.with(index, { ...key, value }) }, gesture)
            }
          />
          <IconButton
            icon={X}
            label={`Remove ${slot.key} key ${index}`}
            onClick={() => remove(index, key)}
          />
        </div>
      ))}
      <div className="line">
        <button className="add" onClick={add}>
          <Diamond /> Key at {next} s
        </button>
        <Select
          label="Interpolation"
          value={keys.interpolation}
          choices={["linear", "step", "smooth", "spline"]}
          onChange={(interpolation) => change({ interpolation })}
        />
        <Select
          label="Repeat"
          value={keys.repeat}
          choices={["hold", "loop", "mirror"]}
          onChange={(repeat) => change({ repeat })}
        />
      </div>
    </div>
  );
}

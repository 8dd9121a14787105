import { Blend, BookmarkPlus, Trash2 } from "lucide-react";

import type { GraphNode, Preset } from "../protocol";
import { edit } from "../session/server";
import { IconButton, Select } from "../widgets/controls";
import { askName } from "../widgets/Dialog";
import { NumberField } from "./numbers";
import { asText } from "./values";

type Blending = Exclude<Preset, string>;

function BlendEditor(props: {
  preset: Blending;
  names: string[];
  onChange: (preset: Blending, gesture?: string) => void;
}) {
  const { preset, names, onChange } = props;
  const { from, to, blend } = preset;
  return (
    <>
      <div className="line">
        <Select
          label="Blend from"
          value={from}
          choices={names}
          onChange={(name) => onChange({ ...preset, from: name })}
        />
        <span className="muted">to</span>
        <Select
          label="Blend to"
          value={to}
          choices={names}
          onChange={(name) => onChange({ ...preset, to: name })}
        />
      </div>
      <div className="line">
        {typeof blend === "number" ? (
          <NumberField
            label="blend"
            value={blend}
            hard={[0, 1]}
            onChange={(share, gesture) => onChange({ ...preset, blend: share }, gesture)}
          />
        ) : (
          <>
            <code className="written">{typeof blend === "string" ? blend : asText(blend)}</code>
            <button onClick={() => onChange({ ...preset, blend: 0.5 })}>Use a slider</button>
          </>
        )}
      </div>
    </>
  );
}

export function Presets({ node }: { node: GraphNode }) {
  const { id, preset } = node;
  const names = node.presets?.map(({ name }) => name) ?? [];
  const blending = typeof preset === "object";
  const take = (to: Preset | null, gesture?: string) =>
    edit({ op: "preset", node: id, preset: to }, gesture);

  async function save() {
    const name = await askName("Keep these values as a preset", "Keep");
    if (name) edit({ op: "savePreset", node: id, name });
  }
  function toggleBlend() {
    const from = (blending ? preset.from : preset) ?? names[0] ?? "";
    take(blending ? from : { from, to: names.find((name) => name !== from) ?? from, blend: 0.5 });
  }

  return (
    <section className="lines" aria-label="Presets">
      <div className="line">
        <h3>Presets</h3>
        {names.length > 1 && (
          <IconButton
            icon={Blend}
            label="Blend two presets"
            aria-pressed={blending}
            onClick={toggleBlend}
          />
        )}
        <IconButton
          icon={BookmarkPlus}
          label="Keep these values as a preset"
          onClick={() => void save()}
        />
      </div>
      {blending && <BlendEditor preset={preset} names={names} onChange={take} />}
      {!blending && names.length > 0 && (
        <div className="line">
          <Select
            label="Preset"
            value={preset ?? ""}
            choices={["", ...names]}
            none="none: its own values"
            onChange={(name) => take(name || null)}
          />
          {preset && (
            <IconButton
              icon={Trash2}
              label="Delete this preset"
              onClick={() => edit({ op: "removePreset", node: id, name: preset })}
            />
          )}
        </div>
      )}
    </section>
  );
}

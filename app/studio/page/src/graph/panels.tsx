// What lies over the canvas.
import { Trash2 } from "lucide-react";
import { memo } from "react";

import { heat } from "../heat";
import { edit } from "../session/server";
import { enter, update, useStudio } from "../session/store";
import { IconButton } from "../widgets/controls";
import { percent } from "./paths";
import { useCosts } from "./useElements";

export const ScopeBar = memo(function ScopeBar() {
  const scopes = useStudio((state) => state.scopes);
  const scope = useStudio((state) => state.scope);
  if (scopes.length < 2) return null;
  return (
    <nav className="scopes" aria-label="Subgraphs">
      {scopes.map(({ name, description }) => (
        <button
          key={name}
          title={description}
          aria-pressed={name === scope}
          onClick={() => enter(name)}
        >
          {name || "Main graph"}
        </button>
      ))}
      {scope !== "" && (
        <IconButton
          icon={Trash2}
          label="Delete this subgraph"
          onClick={() => edit({ op: "removeSubgraph", name: scope })}
        />
      )}
    </nav>
  );
});

const kRamp = Array.from({ length: 21 }, (_, step) => heat(step / 20)).join();

export const Legend = memo(function Legend() {
  const costs = useCosts();
  const colorsByCost = useStudio((state) => state.colorsByCost);
  if (!costs) return null;
  return (
    <div className="legend">
      <label>
        <input
          type="checkbox"
          checked={colorsByCost}
          onChange={(event) => update({ colorsByCost: event.target.checked })}
        />
        Colour by cycles
      </label>
      {colorsByCost && (
        <>
          0<i style={{ background: `linear-gradient(to right, ${kRamp})` }} />
          <span title={`${costs.dearest.toLocaleString("en")} thread-cycles`}>
            {percent(costs.dearest / costs.total)} of all
          </span>
        </>
      )}
    </div>
  );
});

export function EmptyHint({ readable }: { readable: boolean }) {
  return (
    <p className="empty-hint">
      {readable ? (
        <>
          Double-click, or press <kbd>A</kbd>, to add a node.
        </>
      ) : (
        "The text is not a graph. Mend it below."
      )}
    </p>
  );
}

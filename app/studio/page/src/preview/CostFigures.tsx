// One simulation's figures, beside those of the one before.
import { useState } from "react";
import { heat } from "../heat";
import type { CostMessage } from "./messages";

interface Props {
  cost: CostMessage;
  before: CostMessage | null;
}

const kMostRows = 40;

const kActivities: Record<string, string> = {
  issued: "#4cc38a",
  icache_conflict: "#c9a2ff",
  icache_miss: "#8b6be8",
  resource_conflict: "#ff7585",
  data_dependence: "#f2b84b",
  branch: "#5b9bff",
  sync: "#4fc7d4",
  halted: "#5b6579",
};

function percent(share: number): string {
  return `${(100 * share).toFixed(1)}%`;
}

export function Change({ now, before }: { now: number; before: number | undefined }) {
  if (before === undefined || now === before) return <span />;
  const sign = now > before ? "+" : "−";
  return (
    <span className={now > before ? "bad" : "good"} title={`It was ${before.toLocaleString("en")}`}>
      {before === 0 ? "new" : sign + percent(Math.abs(now / before - 1))}
    </span>
  );
}

export function Stalls({ cost }: { cost: CostMessage }) {
  const stalls = cost.stalls
    .map(({ name, threadCycles }) => ({
      label: name.replace("_", " "),
      share: threadCycles / (cost.cycles * cost.threads),
      background: kActivities[name],
    }))
    .filter(({ share }) => share >= 0.0005);
  return (
    <>
      <div className="cost-stalls" role="img" aria-label="Where the thread-cycles went">
        {stalls.map(({ label, share, background }) => (
          <div key={label} title={label} style={{ flexGrow: share, background }} />
        ))}
      </div>
      <ul className="cost-legend">
        {stalls.map(({ label, share, background }) => (
          <li key={label}>
            <i style={{ background }} />
            <span className="preview-wide muted">{label}</span>
            {percent(share)}
          </li>
        ))}
      </ul>
    </>
  );
}

type Grouping = "Nodes" | "Passes";

/** In thread-cycles for a node, and cycles for a pass. */
function rowsOf(cost: CostMessage, grouping: Grouping) {
  if (grouping === "Passes") {
    return cost.passes.map(({ name, type, cycles }) => ({ name, kind: type, amount: cycles }));
  }
  return cost.nodes
    .filter((node) => node.self > 0)
    .map(({ name, kind, self }) => ({ name, kind, amount: self }));
}

export function Shares({ cost, before, onSelect }: Props & { onSelect: (name: string) => void }) {
  const [chosen, choose] = useState<Grouping>("Nodes");
  const grouping = cost.passes.length > 0 ? chosen : "Nodes";
  const rows = rowsOf(cost, grouping);
  const whole = rows.reduce((sum, row) => sum + row.amount, 0);
  const most = rows.reduce((largest, row) => Math.max(largest, row.amount), 1);
  const earlier = before && new Map(rowsOf(before, grouping).map((row) => [row.name, row.amount]));
  const unit = grouping === "Nodes" ? "thread-cycles" : "cycles";
  return (
    <>
      <div className="preview-row">
        {(["Nodes", "Passes"] as const).map((each) => (
          <button
            key={each}
            aria-pressed={each === grouping}
            disabled={each === "Passes" && cost.passes.length === 0}
            onClick={() => choose(each)}
          >
            {each}
          </button>
        ))}
        <span className="preview-wide" />
        {rows.length > kMostRows && (
          <span className="muted">{`${kMostRows} of ${rows.length}`}</span>
        )}
      </div>
      <div className="cost-shares">
        {rows.slice(0, kMostRows).map(({ name, kind, amount }) => (
          <button
            key={`${name} ${kind}`}
            title={`${amount.toLocaleString("en")} ${unit}`}
            onClick={() => onSelect(name.replace(/\[\d+\]$/, ""))}
          >
            <span>
              {name} <span className="muted">{kind}</span>
            </span>
            <i style={{ width: percent(amount / most), background: heat(amount / most) }} />
            <span>{percent(amount / whole)}</span>
            <Change now={amount} before={earlier ? (earlier.get(name) ?? 0) : undefined} />
          </button>
        ))}
      </div>
    </>
  );
}

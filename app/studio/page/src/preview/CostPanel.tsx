import { Change, Shares, Stalls } from "./CostFigures";
import type { CostMessage } from "./messages";
import { CommandLine, describeSize, Failure, isBusy, Progress } from "./parts";
import { type PreviewStore, useCost, usePreview } from "./store";

interface Props {
  store: PreviewStore;
  onSelectNode: (name: string) => void;
}

const kOff = -1;
/** By their `costPixels`. */
const kSizes = new Map([
  [kOff, "Off"],
  [64 * 36, "Small"],
  [192 * 108, "Medium"],
  [0, "Full"],
]);

/** With fewer for each thread, the cycles are mostly those of the slowest pixel. */
const kLeastPixelsForThread = 4;

function Pickers({ store }: { store: PreviewStore }) {
  const machines = usePreview(store, (state) => state.machines);
  const machine = usePreview(store, (state) => state.view.machine);
  const size = usePreview(store, ({ view }) => (view.simulate ? view.costPixels : kOff));
  const pickSize = (costPixels: number) =>
    store.change(costPixels === kOff ? { simulate: false } : { simulate: true, costPixels });
  return (
    <>
      <select
        className="preview-wide"
        aria-label="Machine"
        title={machines.find(({ name }) => name === machine)?.description}
        value={machine}
        onChange={(event) => store.change({ machine: event.target.value })}
      >
        {machines.map(({ name, description }) => (
          <option key={name} title={description}>
            {name}
          </option>
        ))}
      </select>
      <select
        aria-label="Size of the simulation"
        value={size}
        onChange={(event) => pickSize(Number(event.target.value))}
      >
        {[...kSizes].map(([pixels, name]) => (
          <option key={name} value={pixels}>
            {name}
          </option>
        ))}
      </select>
    </>
  );
}

function Headline({ cost, before }: { cost: CostMessage; before: CostMessage | null }) {
  const pixels = cost.width * cost.height;
  return (
    <>
      <p className="preview-row cost-headline">
        <b>{cost.cycles.toLocaleString("en")}</b> cycles
        <Change now={cost.cycles} before={before?.cycles} />
        {before && before.machine !== cost.machine && (
          <span className="muted">from {before.machine}</span>
        )}
      </p>
      <p className="preview-row muted">
        {describeSize(cost)}, on {cost.threads.toLocaleString("en")} threads
      </p>
      {pixels < kLeastPixelsForThread * cost.threads && (
        <p className="preview-warning">That is too few pixels to keep this machine busy.</p>
      )}
    </>
  );
}

export function CostPanel({ store, onSelectNode }: Props) {
  const cost = useCost(store);
  const before = usePreview(store, (state) => state.costBefore);
  const status = usePreview(store, (state) => state.costStatus);
  // An error of the graph's own is shown once, over the picture.
  const shownError = usePreview(store, (state) => state.pictureStatus?.message);
  return (
    <section
      className="cost-panel"
      aria-label="Cost"
      data-testid="cost"
      data-state={status?.state}
      data-revision={cost?.revision}
      data-cycles={cost?.cycles}
    >
      <header className="preview-row">
        <h2>Cost</h2>
        <Pickers store={store} />
      </header>
      <Progress status={status} />
      {status?.state === "error" && status.message !== shownError && (
        <Failure store={store} message={status.message} />
      )}
      {cost ? (
        <div className="cost-figures">
          <Headline cost={cost} before={before} />
          <Stalls cost={cost} />
          <Shares cost={cost} before={before} onSelect={onSelectNode} />
          <CommandLine command={cost.command} testId="cost-command" />
        </div>
      ) : (
        isBusy(status) && <p className="preview-row muted">Simulating…</p>
      )}
    </section>
  );
}

import { Maximize2, Minimize2 } from "lucide-react";
import { memo, useState } from "react";
import type { Picture, StatusMessage, Subject } from "./messages";
import { CommandLine, describeSize, Failure, Progress } from "./parts";
import { PictureCanvas } from "./PictureCanvas";
import { type PreviewStore, usePreview } from "./store";
import { TimeSlider } from "./TimeSlider";

interface Props {
  store: PreviewStore;
  /** The paths that can be shown. */
  choices: string[];
}

const kScales = [0.25, 0.5, 1, 2, 4];

const kSubjectNames: Record<Subject, string> = {
  frame: "Frame",
  value: "On a unit square",
  ball: "On the ball",
  standIn: "In a stand-in scene",
};

const Pickers = memo(function Pickers({ store, choices }: Props) {
  const show = usePreview(store, (state) => state.view.show);
  const scale = usePreview(store, (state) => state.view.scale);
  return (
    <>
      <select
        className="preview-wide"
        aria-label="What is shown"
        value={show}
        onChange={(event) => store.show(event.target.value)}
      >
        {[...new Set(["", ...choices, show])].map((path) => (
          <option key={path} value={path}>
            {path || "Final picture"}
          </option>
        ))}
      </select>
      <select
        aria-label="Size of the preview"
        value={scale}
        onChange={(event) => store.change({ scale: Number(event.target.value) })}
      >
        {kScales.map((choice) => (
          <option key={choice} value={choice}>
            {100 * choice}%
          </option>
        ))}
      </select>
    </>
  );
});

function describeStage(picture: Picture, status: StatusMessage | null): string {
  if (status?.state === "error") return "out of date";
  if (status?.state === "compiling") return "compiling";
  return picture.final ? "final" : "draft";
}

export function PreviewPanel({ store, choices }: Props) {
  const picture = usePreview(store, (state) => state.picture);
  const status = usePreview(store, (state) => state.pictureStatus);
  const [isLarge, setLarge] = useState(false);
  return (
    <section
      className="preview-panel"
      aria-label="Preview"
      data-state={status?.state}
      data-large={isLarge}
      onKeyDown={(event) => event.key === "Escape" && setLarge(false)}
    >
      <header className="preview-row">
        <h2>Preview</h2>
        <Pickers store={store} choices={choices} />
        <button
          className="icon"
          title={isLarge ? "Put back" : "Enlarge"}
          onClick={() => setLarge(!isLarge)}
        >
          {isLarge ? <Minimize2 /> : <Maximize2 />}
        </button>
      </header>
      <div className="preview-stage">
        {picture && <PictureCanvas store={store} picture={picture} />}
        {status?.state === "error" ? (
          <Failure store={store} message={status.message} />
        ) : (
          !picture && <p className="muted">{status?.message || "Compiling…"}</p>
        )}
      </div>
      <Progress status={status} />
      <TimeSlider store={store} />
      {picture && (
        <>
          <p className="preview-row muted">
            <span className="preview-wide">
              {kSubjectNames[picture.subject]}, {describeSize(picture)}
            </span>
            {describeStage(picture, status)}
          </p>
          {picture.warnings.slice(0, 3).map((warning) => (
            <p key={warning} className="preview-warning">
              {warning}
            </p>
          ))}
          <CommandLine command={picture.command} testId="picture-command" />
        </>
      )}
    </section>
  );
}

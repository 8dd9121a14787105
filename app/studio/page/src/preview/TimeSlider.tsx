import { Pause, Play } from "lucide-react";
import { useEffect, useRef, useState } from "react";
import { type PreviewStore, usePreview } from "./store";

/** Of the slider, if the graph has no screen that says how long it is. */
const kUsualSeconds = 5;

/** Each frame is asked for once the one before has come, so a slow scene plays slowly. */
function usePlayback(store: PreviewStore, frames: number, fps: number): void {
  const { playing, time } = usePreview(store, (state) => state.view);
  const hasCome = usePreview(store, (state) => state.picture?.time === time);
  const askedAt = useRef(0);
  useEffect(() => {
    if (!playing || !hasCome) return;
    const timer = setTimeout(
      () => {
        askedAt.current = performance.now();
        store.change({ time: ((Math.round(time * fps) + 1) % frames) / fps });
      },
      askedAt.current + 1000 / fps - performance.now(),
    );
    return () => clearTimeout(timer);
  }, [store, playing, hasCome, time, frames, fps]);
}

export function TimeSlider({ store }: { store: PreviewStore }) {
  const { playing, time } = usePreview(store, (state) => state.view);
  const fps = usePreview(store, (state) => state.picture?.fps ?? 24);
  const ownFrames = usePreview(store, (state) => state.picture?.frames ?? 1);
  const [seconds, setSeconds] = useState(kUsualSeconds);
  const frames = ownFrames > 1 ? ownFrames : Math.round(seconds * fps) + 1;
  const frame = Math.round(time * fps);
  usePlayback(store, frames, fps);
  return (
    <div className="preview-row">
      <button
        className="icon"
        title={playing ? "Pause" : "Play"}
        aria-pressed={playing}
        onClick={() => store.change({ playing: !playing })}
      >
        {playing ? <Pause /> : <Play />}
      </button>
      <input
        type="range"
        aria-label="Time"
        max={Math.max(frames - 1, frame)}
        value={frame}
        onChange={(event) => store.change({ time: event.target.valueAsNumber / fps })}
      />
      <span className="preview-time" title={`Frame ${frame}`}>
        {time.toFixed(2)} s
      </span>
      {ownFrames === 1 && (
        <select
          aria-label="Length of the time slider"
          value={seconds}
          onChange={(event) => setSeconds(Number(event.target.value))}
        >
          {[1, kUsualSeconds, 20, 60].map((choice) => (
            <option key={choice} value={choice}>
              of {choice} s
            </option>
          ))}
        </select>
      )}
    </div>
  );
}

import { usePreviewView } from "../preview";
import { preview } from "../session/server";
import { useStudio } from "../session/store";
import { below } from "../widgets/overlay";
import { type CommandName, isEnabled, kCommands } from "./commands";

interface Props {
  name: CommandName;
  labelled?: boolean;
  hideIfIdle?: boolean;
}

export function CommandButton({ name, labelled, hideIfIdle }: Props) {
  const command = kCommands[name];
  const { label, icon: Icon, keys } = command;
  usePreviewView(preview); // `pressed` may depend on it
  const enabled = useStudio((state) => isEnabled(command, state));
  const pressed = useStudio((state) => command.pressed?.(state));
  const detail = useStudio((state) => command.detail?.(state));
  if (hideIfIdle && !enabled) return null;
  return (
    <button
      className={labelled ? "labelled" : "icon"}
      aria-label={label}
      aria-pressed={pressed}
      title={[label, detail, keys && `(${keys[0] ?? ""})`].filter(Boolean).join(" ")}
      disabled={!enabled}
      onClick={(event) => command.run(below(event))}
    >
      <Icon />
      {labelled && <span>{label}</span>}
    </button>
  );
}

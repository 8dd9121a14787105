import type { LucideIcon } from "lucide-react";
import { type ComponentProps, useState } from "react";

interface IconButtonProps extends ComponentProps<"button"> {
  icon: LucideIcon;
  label: string;
}

export function IconButton({ icon: Icon, label, ...rest }: IconButtonProps) {
  return (
    <button className="icon" aria-label={label} title={label} {...rest}>
      <Icon />
    </button>
  );
}

interface SelectProps<Choice> {
  label: string;
  value: Choice;
  choices: readonly Choice[];
  /** How the choice "" reads. */
  none?: string;
  onChange: (choice: Choice) => void;
}

export function Select<Choice extends string>(props: SelectProps<Choice>) {
  const { label, value, choices, none, onChange } = props;
  return (
    <select
      aria-label={label}
      title={label}
      value={value}
      onChange={(event) => onChange(event.target.value as Choice)}
    >
      {[...new Set([...choices, value])].map((choice) => (
        <option key={choice} value={choice}>
          {choice || none}
        </option>
      ))}
    </select>
  );
}

interface TextFieldProps extends Omit<ComponentProps<"input">, "value" | "onChange"> {
  label: string;
  value: string;
  onCommit: (text: string) => void;
}

/** What is typed counts on Enter or on leaving the field, and Escape takes it back. */
export function TextField({ label, value, onCommit, onKeyDown, ...rest }: TextFieldProps) {
  const [typed, setTyped] = useState<string>();
  function commit() {
    if (typed !== undefined && typed !== value) onCommit(typed);
    setTyped(undefined);
  }
  return (
    <input
      aria-label={label}
      spellCheck={false}
      value={typed ?? value}
      onChange={(event) => setTyped(event.target.value)}
      onBlur={commit}
      onKeyDown={(event) => {
        if (event.key === "Enter") event.currentTarget.blur();
        else if (event.key === "Escape") setTyped(undefined);
        else if (typed === undefined) onKeyDown?.(event);
      }}
      {...rest}
    />
  );
}

import { Fragment, type KeyboardEvent, useLayoutEffect, useRef, useState } from "react";

import { closeOverlay, type Point, showOverlay } from "./overlay";
import { search, type Searchable } from "./search";

export interface MenuItem extends Searchable {
  /** At the right: a type, or a shortcut. */
  hint?: string;
  /** Of a dot before the label. */
  color?: string;
  run: () => unknown;
}

export interface MenuOptions {
  title: string;
  /** Why the user is asked. */
  note?: string;
  items: MenuItem[];
  searchable?: boolean;
  /** Shown if there are no items. */
  empty?: string;
}

const kMostShown = 400;
const kMargin = 8;

let opened = 0;

export function openMenu(at: Point, options: MenuOptions): void {
  showOverlay(<Menu key={++opened} at={at} {...options} />);
}

function choose(item: MenuItem | undefined): void {
  if (!item) return;
  closeOverlay();
  item.run();
}

function Menu({ at, title, note, items, searchable, empty }: MenuOptions & { at: Point }) {
  const box = useRef<HTMLDivElement>(null);
  const [query, setQuery] = useState("");
  const [active, setActive] = useState(0);
  const found = search(items, query);
  const shown = found.slice(0, kMostShown);

  useLayoutEffect(() => {
    const menu = box.current;
    if (!menu) return;
    const fit = (start: number, room: number) => Math.max(0, Math.min(start, room - kMargin));
    menu.style.left = `${fit(at.x, innerWidth - menu.offsetWidth)}px`;
    menu.style.top = `${fit(at.y, innerHeight - menu.offsetHeight)}px`;
    (menu.querySelector("input") ?? menu).focus();
  }, [at]);

  function onKeyDown(event: KeyboardEvent) {
    if (event.key === "ArrowDown" || event.key === "ArrowUp") {
      const next = (active + (event.key === "ArrowUp" ? -1 : 1) + shown.length) % shown.length;
      setActive(next);
      box.current?.querySelectorAll(".item")[next]?.scrollIntoView({ block: "nearest" });
    } else if (event.key === "Enter") choose(shown[active]);
    else if (event.key === "Escape" || event.key === "Tab") closeOverlay();
    else return;
    event.preventDefault();
  }

  return (
    <div
      className="backdrop"
      onPointerDown={(event) => {
        if (event.target === event.currentTarget) closeOverlay();
      }}
      onContextMenu={(event) => event.preventDefault()}
    >
      <div
        ref={box}
        className={searchable ? "menu searchable" : "menu"}
        role="menu"
        aria-label={title}
        tabIndex={-1}
        onKeyDown={onKeyDown}
      >
        <div className="title">{title}</div>
        {note && <p className="why">{note}</p>}
        {searchable && (
          <input
            type="search"
            aria-label="Search"
            placeholder="Search"
            spellCheck={false}
            value={query}
            onChange={(event) => {
              setQuery(event.target.value);
              setActive(0);
            }}
          />
        )}
        <div className="items" key={query}>
          {shown.map((item, index) => (
            <Fragment key={index}>
              {query === "" && item.group !== shown[index - 1]?.group && (
                <div className="group">{item.group?.replaceAll("_", " ")}</div>
              )}
              <Item item={item} active={index === active} onHover={() => setActive(index)} />
            </Fragment>
          ))}
          {found.length > shown.length && <p>Search to find {found.length - shown.length} more.</p>}
          {found.length === 0 && <p>{items.length > 0 ? "Nothing matches." : empty}</p>}
        </div>
        {items.some((item) => item.description) && <footer>{shown[active]?.description}</footer>}
      </div>
    </div>
  );
}

function Item({ item, active, onHover }: { item: MenuItem; active: boolean; onHover: () => void }) {
  return (
    <div
      className={active ? "item active" : "item"}
      role="menuitem"
      aria-label={item.label}
      onPointerMove={onHover}
      onClick={() => choose(item)}
    >
      {item.color && <i className="dot" style={{ background: item.color }} />}
      <span className="label">{item.label}</span>
      <span className="hint">{item.hint}</span>
    </div>
  );
}

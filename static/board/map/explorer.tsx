/** @jsxRuntime automatic */
/** @jsxImportSource preact */
import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { figure } from "../wording.ts";
import { PlaceMap } from "./place-map.tsx";
import type { Backdrop, Place } from "./place.ts";

const FILTER_FROM = 20;
const TALL_FROM = 6;

interface ExplorerProps extends Backdrop {
  places: Place[];
  /** What the list is of: "Stations". */
  label: string;
}

/** A map and a list of the same places. Choosing a place in either shows it in the other. */
export function Explorer({ places, label, ...backdrop }: ExplorerProps): JSX.Element {
  const [query, setQuery] = useState("");
  const [chosenId, setChosenId] = useState<string>();
  const matches = matching(places, query.trim().toLowerCase());
  const chosen = matches.find(({ id }) => id === chosenId);
  const choose = (place?: Place): void => setChosenId(place?.id);
  // A strip diagram with rows missing would join stations that are not neighbours.
  const hasFilter = places.length >= FILTER_FROM && !backdrop.routes;
  return (
    <div class={places.length >= TALL_FROM ? "explorer tall" : "explorer"}>
      <PlaceMap {...backdrop} places={places} matches={matches} chosen={chosen} onChoose={choose} />
      <div class="index">
        {hasFilter && (
          <div class="filter">
            <input
              type="search"
              aria-label="Filter by name or line"
              placeholder="Name or line"
              value={query}
              onInput={(event) => setQuery(event.currentTarget.value)}
            />
            <span class="small" role="status">
              {figure(matches.length)} of {figure(places.length)}
            </span>
          </div>
        )}
        {matches.length > 0
          ? (
            <PlaceList
              key={query}
              label={label}
              places={matches}
              chosen={chosen}
              onChoose={choose}
            />
          )
          : <p class="small">Nothing here has that name or line.</p>}
      </div>
    </div>
  );
}

/** A line's whole name wins, since "A" is also part of most station names. */
function matching(places: Place[], query: string): Place[] {
  const onLine = places.filter(({ lines }) => lines.some((line) => line.toLowerCase() === query));
  return onLine.length > 0
    ? onLine
    : places.filter(({ name }) => name.toLowerCase().includes(query));
}

interface ListProps {
  label: string;
  places: Place[];
  chosen?: Place;
  onChoose(place?: Place): void;
}

/** A listbox, so that hundreds of places are one stop for the Tab key. */
function PlaceList({ label, places, chosen, onChoose }: ListProps): JSX.Element {
  const list = useRef<HTMLUListElement>(null);
  const at = chosen ? places.indexOf(chosen) : -1;
  // Not `scrollIntoView`, which would also scroll the conversation around the frame.
  useLayoutEffect(() => {
    const box = list.current!;
    const row = box.children[at] as HTMLElement | undefined;
    if (!row) return;
    const lowest = row.offsetTop + row.offsetHeight - box.clientHeight;
    box.scrollTop = Math.min(row.offsetTop, Math.max(box.scrollTop, lowest));
  }, [at]);

  function move(event: KeyboardEvent): void {
    if (event.key === "Escape") return onChoose();
    const targets: Record<string, number | undefined> = {
      ArrowDown: at + 1,
      ArrowUp: at - 1,
      PageDown: at + 10,
      PageUp: at - 10,
      Home: 0,
      End: places.length,
    };
    const target = targets[event.key];
    if (target === undefined) return;
    event.preventDefault();
    onChoose(places[Math.max(0, Math.min(target, places.length - 1))]);
  }

  return (
    <ul
      ref={list}
      role="listbox"
      tabIndex={0}
      aria-label={label}
      aria-activedescendant={chosen && `place-${at}`}
      onKeyDown={move}
    >
      {places.map((place, index) => (
        <li
          key={index}
          id={`place-${index}`}
          role="option"
          aria-selected={index === at}
          onClick={() => onChoose(index === at ? undefined : place)}
        >
          {place.row}
        </li>
      ))}
    </ul>
  );
}

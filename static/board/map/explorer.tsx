/** @jsxRuntime automatic */
/** @jsxImportSource preact */
import type { JSX } from "preact";
import { useContext, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { WordReader } from "../../../domain/words/words.ts";
import { HostActions } from "../actions.ts";
import { GoOn } from "../parts/go-on.tsx";
import { figure } from "../wording.ts";
import { PlaceMap } from "./place-map.tsx";
import type { Backdrop, Place } from "./place.ts";

const FILTER_FROM = 20;
const TALL_FROM = 6;
/** A city has thousands of bus stops, and the filter is the way to reach one. */
const MOST_ROWS = 600;

interface ExplorerProps extends Backdrop {
  places: Place[];
  /** What the list is of: "Stations". */
  label: string;
  /** How many there are on every page together, where the list has pages. */
  total?: number;
}

/** A map and a list of the same places. Choosing a place in either shows it in the other. */
export function Explorer(
  { places, label, total = places.length, ...backdrop }: ExplorerProps,
): JSX.Element {
  const [query, setQuery] = useState("");
  const [chosenId, setChosenId] = useState<string>();
  const { loadMore, isLoadingMore } = useContext(HostActions);
  const matches = useMemo(() => matching(places, query), [places, query]);
  const chosen = matches.find(({ id }) => id === chosenId);
  const listed = matches.filter((place, at) => at < MOST_ROWS || place === chosen);
  const choose = (place?: Place): void => setChosenId(place?.id);
  // A strip diagram with rows missing would join stations that are not neighbours.
  const hasFilter = total >= FILTER_FROM && !backdrop.routes;
  const isPartial = places.length < total;

  function filter(text: string): void {
    if (!query) loadMore?.();
    setQuery(text);
  }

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
              onInput={(event) => filter(event.currentTarget.value)}
            />
            <span class="small" role="status">
              {figure(matches.length)} of {figure(places.length)}
            </span>
          </div>
        )}
        {query && isPartial && (
          <p class="small" role="status">
            {isLoadingMore
              ? `Loading all ${figure(total)} to search them…`
              : `Only ${figure(places.length)} of all ${figure(total)} were searched.`}
          </p>
        )}
        {matches.length > 0
          ? (
            <PlaceList
              key={query}
              label={label}
              places={listed}
              chosen={chosen}
              onChoose={choose}
            />
          )
          : !isPartial && <p class="small">Nothing here has that name or line.</p>}
        {chosen?.onward && <GoOn {...chosen.onward}>{chosen.onward.label}</GoOn>}
        {listed.length < matches.length && (
          <p class="small">The first {MOST_ROWS} are listed. Type to find any other.</p>
        )}
      </div>
    </div>
  );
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

const READER = new WordReader({});

/** Reads words as the server's search does, so "42nd Street" finds "42 St". The last may be half typed. */
export function matching(places: Place[], query: string): Place[] {
  const typed = query.trim().toLowerCase();
  if (!typed) return places;
  // A line's whole name wins, since "A" also begins many stations' names.
  const onLine = places.filter(({ lines }) => lines.some((line) => line.toLowerCase() === typed));
  if (onLine.length > 0) return onLine;
  const wanted = READER.toWords(typed);
  return places.filter(({ name }) => {
    const words = READER.toWords(name);
    return wanted.every(({ key, text, number }, at) => {
      const isUnfinished = at === wanted.length - 1 && number !== "ordinal";
      return words.some((word) =>
        word.key === key || isUnfinished && begins(text, word.key, word.text)
      );
    });
  });
}

/** "squ" begins a spelling of "Sq". */
function begins(start: string, key: string, text: string): boolean {
  return text.startsWith(start) ||
    [...READER.keysBySpelling].some(([spelling, of]) => of === key && spelling.startsWith(start));
}

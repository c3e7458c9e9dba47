/** @jsxRuntime automatic */
/** @jsxImportSource preact */
import type { ComponentChildren, JSX } from "preact";
import { useContext, useState } from "preact/hooks";
import { HostActions } from "../actions.ts";
import { figure } from "../wording.ts";
import { Message } from "./message.tsx";

interface FoldedProps<Item> {
  items: Item[];
  /** How many are shown before the reader asks for the rest. */
  first: number;
  children(shown: Item[]): ComponentChildren;
}

/** Keeps a long list from pushing the conversation off the screen. */
export function Folded<Item>({ items, first, children }: FoldedProps<Item>): JSX.Element {
  const [isOpen, setOpen] = useState(false);
  // The button takes as much room as the one item that it would hide.
  const folds = items.length > first + 1;
  return (
    <>
      {children(folds && !isOpen ? items.slice(0, first) : items)}
      {folds && (
        <button
          type="button"
          class="fold"
          aria-expanded={isOpen}
          onClick={() => setOpen(!isOpen)}
        >
          {isOpen ? "Show fewer" : `Show ${figure(items.length - first)} more`}
        </button>
      )}
    </>
  );
}

interface CardsProps<Item> extends Omit<FoldedProps<Item>, "children"> {
  card(item: Item, index: number): JSX.Element;
}

export function FoldedCards<Item>({ items, first, card }: CardsProps<Item>): JSX.Element {
  return (
    <Folded items={items} first={first}>
      {(shown) => <ul class="cards">{shown.map(card)}</ul>}
    </Folded>
  );
}

interface PagedProps {
  shown: number;
  total: number;
  nextOffset: number | null;
  /** For a list with nothing on any page. */
  empty: JSX.Element;
  children: ComponentChildren;
}

/** One page of a list, and where it lies in the whole. */
export function Paged({ shown, total, nextOffset, empty, children }: PagedProps): JSX.Element {
  if (total === 0) return empty;
  if (shown === 0) return <PastTheEnd />;
  const last = nextOffset ?? total;
  return (
    <>
      {children}
      {shown < total && (
        <MorePages nextOffset={nextOffset}>
          This answer holds {figure(last - shown + 1)} to {figure(last)} of {figure(total)}.
        </MorePages>
      )}
    </>
  );
}

export function PastTheEnd(): JSX.Element {
  return <Message icon="search" title="This page is past the end of the list" />;
}

interface PartProps {
  /** The result's field. */
  list: string;
  nextOffset: number | null;
  /** What it is a part of: "the ranking". */
  of: string;
}

/** For a page of a list whose length the answer does not give. */
export function OnlyAPart({ list, nextOffset, of }: PartProps): JSX.Element | null {
  const { isCut } = useContext(HostActions);
  if (!isCut?.(list)) return null;
  return <MorePages nextOffset={nextOffset}>This is only a part of {of}.</MorePages>;
}

/** Says that a list is only part of the whole, and loads the rest where the host can. */
function MorePages(
  { nextOffset, children }: { nextOffset: number | null; children: ComponentChildren },
): JSX.Element {
  const { loadMore, isLoadingMore } = useContext(HostActions);
  return (
    <p class="paging lead">
      <span class="grow">
        {children}
        {nextOffset !== null && !loadMore && " Ask for the next page to see more."}
      </span>
      {loadMore && (
        <button type="button" aria-disabled={isLoadingMore} onClick={loadMore}>
          {isLoadingMore ? "Loading…" : "Load more"}
        </button>
      )}
    </p>
  );
}

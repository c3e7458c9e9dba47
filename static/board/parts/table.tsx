/** @jsxRuntime automatic */
/** @jsxImportSource preact */
import type { ComponentChildren, JSX } from "preact";
import { Folded } from "./lists.tsx";
import { TakeAway } from "./take-away.tsx";

interface TableProps<Row> {
  rows: Row[];
  /** For the file that it is saved as. */
  name: string;
  list?: string;
  /** Each heading, with what a row shows under it. */
  columns: Record<string, (row: Row) => ComponentChildren>;
}

/** In a narrow frame each row becomes a card, where `data-heading` labels the cells. */
export function Table<Row extends object>(
  { rows, name, list, columns }: TableProps<Row>,
): JSX.Element {
  const cells = Object.entries(columns);
  return (
    <div>
      <Folded items={rows} first={10}>
        {(shown) => (
          <table>
            <thead>
              <tr>{cells.map(([heading]) => <th key={heading} scope="col">{heading}</th>)}</tr>
            </thead>
            <tbody>
              {shown.map((row, index) => (
                <tr key={index}>
                  {cells.map(([heading, cell]) => (
                    <td key={heading} data-heading={heading}>{cell(row)}</td>
                  ))}
                </tr>
              ))}
            </tbody>
          </table>
        )}
      </Folded>
      <TakeAway rows={rows} name={name} list={list} />
    </div>
  );
}

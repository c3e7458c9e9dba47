/** @jsxRuntime automatic */
/** @jsxImportSource preact */
import type { JSX } from "preact";
import { counted } from "../../../lib/wording.ts";
import type { TrainPositions } from "../../../transit/answers/train-positions.ts";
import { Badge, useLineLook } from "../parts/lines.tsx";
import { Paged } from "../parts/lists.tsx";
import { Message } from "../parts/message.tsx";
import { Tag } from "../parts/tag.tsx";
import { view } from "../view.ts";
import { capitalised, dotted, toward } from "../wording.ts";

type Train = TrainPositions["trains"][number];

export const trainPositions = view<TrainPositions>({
  tool: "get_train_positions",
  mark: "totalTrains",
  pages: "trains",
  topic: "Where the trains are",
  filters: ["line"],
  title: ({ totalTrains }) => `${counted(totalTrains, "train")} reporting`,
  body: ({ trains, totalTrains, nextOffset }) => (
    <Paged
      shown={trains.length}
      total={totalTrains}
      nextOffset={nextOffset}
      empty={<Message icon="clock" title="No train is reporting its position" />}
    >
      {[...Map.groupBy(trains, ({ line }) => line)].map(([line, onLine], index) => (
        <LineTrains key={line} line={line} trains={onLine} isOpen={index === 0} />
      ))}
    </Paged>
  ),
});

function LineTrains(
  { line, trains, isOpen }: { line: string | null; trains: Train[]; isOpen: boolean },
): JSX.Element {
  const { colour } = useLineLook(line);
  return (
    <details class="panel" open={isOpen}>
      <summary>
        {line ? <Badge line={line} /> : <Tag>On no line</Tag>}
        <strong class="grow">{counted(trains.length, "train")}</strong>
      </summary>
      <div class="trains" style={{ "--line": colour }}>
        {[...Map.groupBy(trains, ({ direction }) => direction)].map(([direction, going]) => (
          <section key={direction}>
            <h2>{headingOf(going)}</h2>
            <ul>{going.map((train, index) => <TrainRow key={index} train={train} />)}</ul>
          </section>
        ))}
      </div>
    </details>
  );
}

/** Not the agency's compass points, which are wrong for half of a line that bends. */
function headingOf(trains: Train[]): string {
  const places = trains.flatMap(({ destinationName }) => destinationName ?? []);
  return places.length > 0 ? toward(places) : "Destination unknown";
}

function TrainRow({ train }: { train: Train }): JSX.Element {
  const destination = train.destinationName;
  return (
    <li>
      {capitalised(train.location ?? "position unknown")}
      <p class="small">
        {dotted(
          train.serviceType !== "Normal" && "Not in passenger service",
          destination && `To ${destination}`,
          Boolean(train.carCount) && `${train.carCount} cars`,
          train.trainNumber && `no.\u00a0${train.trainNumber}`,
        )}
      </p>
    </li>
  );
}

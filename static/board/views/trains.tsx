/** @jsxRuntime automatic */
/** @jsxImportSource preact */
import type { JSX } from "preact";
import { counted } from "../../../domain/wording.ts";
import type { TrainPositions } from "../../../transit/dc/train-positions.ts";
import { Badge, useLineLook } from "../parts/lines.tsx";
import { Folded, Paged } from "../parts/lists.tsx";
import { Message } from "../parts/message.tsx";
import { view } from "../view.ts";
import { capitalised, dotted } from "../wording.ts";

type Train = TrainPositions["trains"][number];

export const trainPositions = view<TrainPositions>({
  tool: "get_train_positions",
  mark: "totalTrains",
  topic: "Where the trains are",
  filters: ["line"],
  title: ({ totalTrains }) => counted(totalTrains, "train"),
  body: ({ trains, totalTrains, nextOffset }) => (
    <Paged
      shown={trains.length}
      total={totalTrains}
      nextOffset={nextOffset}
      empty={<Message icon="clock" title="No train is reporting its position" />}
    >
      {[...Map.groupBy(trains, ({ line }) => line)].map(([line, onLine]) => (
        <LineTrains key={line} line={line} trains={onLine} />
      ))}
    </Paged>
  ),
});

function LineTrains({ line, trains }: { line: string | null; trains: Train[] }): JSX.Element {
  const { colour } = useLineLook(line);
  return (
    <section class="trains" style={{ "--line": colour }}>
      <h2 class="lead">
        {line ? <Badge line={line} /> : "On no line:"} {counted(trains.length, "train")}
      </h2>
      {[...Map.groupBy(trains, ({ direction }) => direction)].map(([direction, going]) => (
        <div key={direction}>
          <h3>{direction.replace("/", " / ")}</h3>
          <Folded items={going} first={3}>
            {(shown) => (
              <ul>{shown.map((train, index) => <TrainRow key={index} train={train} />)}</ul>
            )}
          </Folded>
        </div>
      ))}
    </section>
  );
}

function TrainRow({ train }: { train: Train }): JSX.Element {
  const destination = train.destinationName ?? train.destination;
  return (
    <li>
      {capitalised(train.location ?? "position unknown")}
      <p class="small">
        {dotted(
          train.serviceType !== "Normal" && "Not in passenger service",
          destination && `To ${destination}`,
          Boolean(train.carCount) && `${train.carCount} cars`,
          train.trainNumber && `no. ${train.trainNumber}`,
        )}
      </p>
    </li>
  );
}

/** @jsxRuntime automatic */
/** @jsxImportSource preact */
import type { JSX } from "preact";
import { counted } from "../../../../lib/wording.ts";
import type {
  LateTrip,
  LateTrips,
  QualityReport,
} from "../../../../otp/measure/schemas/answers.ts";
import { Paged } from "../../parts/lists.tsx";
import { Message } from "../../parts/message.tsx";
import { Table } from "../../parts/table.tsx";
import { Tag } from "../../parts/tag.tsx";
import { view } from "../../view.ts";
import { dayOf, dotted, figure, inWords, signed, timeOf } from "../../wording.ts";
import { CountChart, TripCounts } from "./counts.tsx";
import { NoValidTrips, TRIP_FILTERS } from "./scores.tsx";

const RAN: ReadonlySet<LateTrips["show"]> = new Set(["late", "early"]);

export const lateTrips = view<LateTrips>({
  tool: "list_late_trips",
  mark: "trips",
  pages: "trips",
  topic: "Trips",
  filters: TRIP_FILTERS,
  title: ({ show, total, valid_trips }) =>
    `${figure(total)} ${show}${RAN.has(show) ? ` of ${figure(valid_trips)} valid` : ""}`,
  body: ({ trips, show, total, valid_trips, nextOffset }) => (
    <Paged
      shown={trips.length}
      total={total}
      nextOffset={nextOffset}
      empty={valid_trips === 0
        ? <NoValidTrips />
        : <Message icon="check" title={`No ${RAN.has(show) ? "valid " : ""}trip was ${show}`} />}
    >
      <Table
        name={`${show}-trips`}
        list="trips"
        rows={trips}
        columns={{
          Trip: tripCell,
          Day: (trip) => (
            <>
              {trip.service_date ? dayOf(trip.service_date) : "Undated"}
              <p class="small">{sourceOf(trip)}</p>
            </>
          ),
          Arrival: (trip) =>
            delayCell(trip.arrival_delay_min, trip.scheduled_arrival, trip.actual_arrival),
          Departure: (trip) =>
            delayCell(trip.departure_delay_min, trip.scheduled_departure, trip.actual_departure),
        }}
      />
    </Paged>
  ),
});

export const quality = view<QualityReport>({
  tool: "data_quality_report",
  mark: "quarantined",
  pages: "quarantined",
  topic: "Data quality",
  filters: TRIP_FILTERS,
  title: ({ valid_trips, total_trips }) => `${figure(valid_trips)} valid of ${figure(total_trips)}`,
  body: (report) => (
    <>
      <div class="pair">
        <TripCounts counts={report} />
        <CountChart
          title="Why trips were quarantined"
          outOf={report.quarantined_trips}
          rows={report.by_reason.map(({ reason, trips }) => [inWords(reason), trips])}
        />
      </div>
      <OpenQuestions notes={report.policy_notes} />
      <Quarantined report={report} />
      <Devices devices={report.by_device} />
      <Doubts report={report} />
      <ColumnsRead columns={report.columns_read} />
    </>
  ),
});

function tripCell(trip: Pick<LateTrip, "trip_id" | "route_id" | "vehicle">): JSX.Element {
  return (
    <>
      <strong>{trip.trip_id}</strong>
      <p class="small">{dotted(trip.route_id, trip.vehicle)}</p>
    </>
  );
}

function delayCell(minutes: number | null, due: string | null, actual: string | null): JSX.Element {
  return (
    <>
      <strong>{signed(minutes, " min")}</strong>
      {due && <p class="small">{actual && `${timeOf(actual)}, `}due {timeOf(due)}</p>}
    </>
  );
}

function sourceOf({ source }: Pick<LateTrip, "source">): string {
  // A missing trip comes from the timetable, and has no line in the export.
  return source.line ? `${source.file}, line\u00a0${source.line}` : source.file;
}

function OpenQuestions({ notes }: { notes: QualityReport["policy_notes"] }): JSX.Element | null {
  if (notes.length === 0) return null;
  return (
    <ul class="cards">
      {notes.map(({ vehicle, question, late_trips, valid_trips, late_trip_ids }) => (
        <li key={vehicle} class="warn">
          <div class="lead">
            <strong class="grow">{vehicle}</strong>
            <Tag tone="warn" icon="unknown">Open question</Tag>
          </div>
          <p>{question}</p>
          <p class="small">
            {dotted(
              `${figure(late_trips)} late of ${figure(valid_trips)} valid`,
              late_trip_ids.join(", "),
            )}
          </p>
        </li>
      ))}
    </ul>
  );
}

function Quarantined({ report }: { report: QualityReport }): JSX.Element {
  return (
    <section>
      <h2>Quarantined trips</h2>
      <Paged
        shown={report.quarantined.length}
        total={report.quarantined_trips}
        nextOffset={report.nextOffset}
        empty={<Message icon="check" title="No trip was quarantined" />}
      >
        <Table
          name="quarantined-trips"
          list="quarantined"
          rows={report.quarantined}
          columns={{
            Trip: tripCell,
            Source: sourceOf,
            Why: ({ reasons, detail }) => (
              <>
                {reasons.map(inWords).join(", ")}
                <p class="small">{detail}</p>
              </>
            ),
          }}
        />
      </Paged>
    </section>
  );
}

function Devices({ devices }: { devices: QualityReport["by_device"] }): JSX.Element | null {
  if (devices.length === 0) return null;
  return (
    <section>
      <h2>Where they came from</h2>
      <Table
        name="devices"
        list="by_device"
        rows={devices}
        columns={{
          Device: ({ device }) => device ?? "–",
          Vehicle: ({ vehicle }) => vehicle ?? "–",
          Quarantined: (row) =>
            `${figure(row.quarantined_trips)} of ${counted(row.total_trips, "trip")}`,
        }}
      />
    </section>
  );
}

function Doubts({ report }: { report: QualityReport }): JSX.Element | null {
  const { overlapping_trips, suspected_duplicates } = report;
  if (overlapping_trips === 0 && suspected_duplicates.length === 0) return null;
  return (
    <section>
      <h2>Counted, but worth a look</h2>
      {overlapping_trips > 0 && (
        <p>{counted(overlapping_trips, "trip")} had a vehicle that was also on another.</p>
      )}
      {suspected_duplicates.length > 0 && (
        <Table
          name="suspected-duplicates"
          list="suspected_duplicates"
          rows={suspected_duplicates}
          columns={{ "Alike but for the id": ({ trip_ids }) => trip_ids.join(", ") }}
        />
      )}
    </section>
  );
}

function ColumnsRead({ columns }: { columns: QualityReport["columns_read"] }): JSX.Element | null {
  if (columns.length === 0) return null;
  return (
    <section>
      <h2>How the columns were read</h2>
      <dl class="columns-read">
        {columns.map(({ field, header }) => (
          <div key={field}>
            <dt class="small">{inWords(field)}</dt>
            <dd>“{header}”</dd>
          </div>
        ))}
      </dl>
    </section>
  );
}

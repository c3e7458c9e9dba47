import type { Database } from "../../db/database.ts";
import type { CalendarDay } from "../../domain/calendar-day.ts";
import { intersectSpans, joinSpans, subtractSpans, type TimeSpan } from "../../domain/time-span.ts";
import type { TimeZone } from "../../domain/time-zone.ts";
import { DAY, HOUR, MINUTE } from "../../lib/clock.ts";
import type { StoredCoverage } from "../store/coverage-file.ts";

/** A stop last seen this long before it was first missed shows that the feed was not covered. */
const OUTAGE_SECONDS = 3 * MINUTE;
/** By day, some stop leaves even the quietest feed more often than this. */
const LONGEST_SILENCE_SECONDS = 45 * MINUTE;
/** The file's last trips have ended this long after they began. */
const LONGEST_TRIP_SECONDS = 2 * HOUR;

type Feeds = readonly (readonly string[])[];

/** A stretch in which nothing left a feed. `isUnheard` when a stop was listed before it and gone after. */
interface Silence extends TimeSpan {
  feed: number;
  isUnheard: boolean;
}

/** When each feed was covered, going by the table `calls`. An archive lists no outages itself. */
export async function archiveCoverage(
  database: Database,
  day: CalendarDay,
  zone: TimeZone,
  feeds: Feeds,
): Promise<StoredCoverage[]> {
  const silences = Map.groupBy(await readSilences(database, feeds), ({ feed }) => feed);
  const [before, after] = [day, day + 1].map((morning) => nightBefore(morning, zone));
  const daytime = { from: before.to, to: after.from };
  return [...silences].flatMap(([feed, quiet]) => {
    const coverageGaps = joinSpans(quiet.filter((span) => {
      const [byDay] = intersectSpans([span], [daytime]);
      return span.isUnheard || byDay && byDay.to - byDay.from > LONGEST_SILENCE_SECONDS;
    }));
    const claim = (span: TimeSpan, half?: StoredCoverage["half"]): StoredCoverage[] =>
      subtractSpans([span], coverageGaps)
        .map((covered) => ({ origin: "archive", routes: feeds[feed], ...covered, half }));
    return [...claim(before, "morning"), ...claim(daytime), ...claim(after, "evening")];
  });
}

/**
 * The hours whose trains are split between two files. Start times are clock times written as if
 * UTC, and files are cut at local midnight, so the cut falls as late as the zone is west.
 */
function nightBefore(day: CalendarDay, zone: TimeZone): TimeSpan {
  const midnight = zone.instantAt(day * DAY);
  return { from: midnight - HOUR, to: zone.instantAt(midnight) + LONGEST_TRIP_SECONDS };
}

function readSilences(database: Database, feeds: Feeds): Promise<Silence[]> {
  return database.rows(
    `WITH feeds AS (SELECT unnest($lines) AS line, unnest($feeds) AS feed),
    drops AS MATERIALIZED (
      SELECT DISTINCT feed, seen, missed
      FROM calls JOIN trains USING (train) JOIN feeds USING (line)
    ), moments AS (
      SELECT DISTINCT feed, unnest([seen, missed, 0, 9999999999]) AS moment FROM drops
    ), silences AS (
      SELECT feed, moment AS since, lead(moment) OVER (PARTITION BY feed ORDER BY moment) AS until
      FROM moments WHERE moment IS NOT NULL
    )
    SELECT feed, since AS "from", until AS "to", EXISTS (
      FROM drops WHERE drops.feed = silences.feed AND seen = since AND missed = until
    ) AS isUnheard
    FROM silences WHERE until - since >= ${OUTAGE_SECONDS}`,
    { lines: feeds.flat(), feeds: feeds.flatMap((lines, feed) => lines.map(() => feed)) },
  );
}

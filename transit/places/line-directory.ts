import { invalid, notFound } from "../../domain/errors.ts";
import { either, listedWords, say } from "../../domain/message.ts";
import { ok, type Result } from "../../domain/result.ts";
import { splitPlain } from "../../domain/words/words.ts";
import { getOrInsert, unique } from "../../lib/collections.ts";
import { perValue } from "../../lib/memo.ts";
import { listed } from "../../lib/wording.ts";
import type { Line } from "../timetable/network.ts";

const FILLER = new Set("the line lines train trains route subway metro bus tram branch".split(" "));
const BETWEEN_LINES = /\s*(?:[/,&+]|\band\b|\bor\b)\s*/i;
const MOST_LINES_NAMED = 40;

export interface LineKnowledge {
  /** Express variants, and the line that each belongs to. */
  baseLines?: Readonly<Record<string, string>>;
  lineAliases?: Readonly<Record<string, readonly string[]>>;
  /** What riders call a line, where that is not its short name. */
  lineName?(line: Line): string;
  /** What tells apart lines of one name, such as "Rockaway" for one of several shuttles. */
  lineQualifiers?: Readonly<Record<string, string>>;
  /** Rides that stand in for a closed stretch: planned over, but not listed as lines. */
  isReplacement?(line: Line): boolean;
}

export interface LineLabel {
  line: string;
  name: string;
  color: string | null;
  qualifier?: string;
}

/** A network's lines, by the names that people use for them. */
export class LineDirectory {
  readonly inService: Line[];
  readonly #byId: Map<string, Line>;
  readonly #local: LineKnowledge;
  readonly #variants = new Map<Line, Line[]>();
  readonly #spellingsOf = perValue((line: Line) => this.namesOf(line).map(spelling));

  constructor(lines: Line[], local: LineKnowledge) {
    this.#local = local;
    this.#byId = new Map(
      lines.flatMap((line) => line.routeIds.map((id) => [line.network.shownId(id), line])),
    );
    this.inService = lines.filter((line) => !local.isReplacement?.(line));
    for (const line of this.inService) {
      getOrInsert(this.#variants, this.base(line), () => []).push(line);
    }
  }

  nameOf(line: Line): string {
    return this.#local.lineName?.(line) || line.shortName || line.longName || line.id;
  }

  namesOf(line: Line): string[] {
    const aliases = [...this.#local.lineAliases?.[line.id] ?? [], ...line.otherNames ?? []];
    return unique([this.nameOf(line), line.shortName, line.longName, ...aliases].filter(Boolean));
  }

  /** "A, C and E", for a sentence. */
  spoken(lines: readonly Line[]): string {
    const names = unique(lines.map((line) => this.nameOf(this.base(line))));
    const more = names.length - MOST_LINES_NAMED;
    return listed(more > 0 ? [...names.slice(0, MOST_LINES_NAMED), `${more} more`] : names);
  }

  base(line: Line): Line {
    return this.#byId.get(this.#local.baseLines?.[line.id] ?? "") ?? line;
  }

  /** The line and its express variants. */
  withVariants(line: Line): Line[] {
    return unique([line, ...this.#variants.get(line) ?? []]);
  }

  labels(ids: Iterable<string>): LineLabel[] {
    return unique(ids).flatMap((id) => {
      const line = this.#byId.get(id);
      if (!line) return [];
      const qualifier = this.#local.lineQualifiers?.[line.id];
      return [{
        line: id,
        name: this.nameOf(line),
        color: line.color,
        ...qualifier && { qualifier },
      }];
    });
  }

  /** For a filter: every line that the text could mean, with variants. No text means them all. */
  matching(text: string | undefined): Result<Line[] | undefined> {
    if (text === undefined || !text.trim()) return ok(undefined);
    const found = this.#fittingAny(text);
    return found.length
      ? ok(unique(found.flatMap((line) => this.withVariants(line))))
      : this.#unknown(text);
  }

  /** For an answer about one line. */
  find(text: string): Result<Line> {
    const found = this.#fitting(text);
    if (found.length === 0) return this.#unknown(text);
    if (found.length === 1) return ok(found[0]);
    const candidates = found.slice(0, MOST_LINES_NAMED).map((line) => ({
      id: line.id,
      label: line.longName || line.shortName,
    }));
    const choices = candidates.map(({ id, label }) => either(`${id} (${label})`, label));
    return invalid(say`'${text}' fits ${found.length} lines. Use ${listedWords(choices, "or")}.`, {
      text,
      candidates,
    });
  }

  /** One line, or a list such as "A/C" or "4 5 6" in which each is found. */
  #fittingAny(text: string): Line[] {
    const whole = this.#fitting(text);
    if (whole.length > 0) return whole;
    const each = text.split(BETWEEN_LINES).filter(Boolean).flatMap((part) => {
      const named = this.#fitting(part);
      const words = part.split(/\s+/).filter((word) => !FILLER.has(word.toLowerCase()));
      return named.length > 0 ? [named] : words.map((word) => this.#fitting(word));
    });
    return each.every((lines) => lines.length > 0) ? each.flat() : [];
  }

  /** The name on the vehicle comes before an id, since one route's id can be another's number. */
  #fitting(text: string): Line[] {
    const wanted = spelling(text);
    if (!wanted) {
      return this.inService.filter((line) => [line.id, line.shortName].includes(text.trim()));
    }
    const signed = this.inService.filter((line) => this.#spellingsOf(line)[0] === wanted);
    // Punctuation may be all that tells two lines apart.
    const exactly = signed.filter((line) => this.nameOf(line) === text.trim());
    if (signed.length > 0) return exactly.length > 0 ? exactly : signed;
    const byId = this.#byId.get(text);
    if (byId) return [byId];
    const words = wanted.split(" ");
    const tests: ((line: Line, spellings: string[]) => boolean)[] = [
      (line) => line.routeIds.some((id) => spelling(id) === wanted) || spelling(line.id) === wanted,
      (_, spellings) => spellings.includes(wanted),
      // "Blue" for "Blue-Sun". A lone letter or number is a name, never part of one.
      (_, spellings) =>
        wanted.length > 2 &&
        spellings.some((name) => words.every((word) => name.split(" ").includes(word))),
    ];
    for (const test of tests) {
      const found = this.inService.filter((line) => test(line, this.#spellingsOf(line)));
      if (found.length > 0) return found;
    }
    return [];
  }

  #unknown(text: string): Result<never> {
    const names = this.inService.slice(0, MOST_LINES_NAMED)
      .map((line) => this.nameOf(line) === line.id ? line.id : `${line.id} (${this.nameOf(line)})`);
    const more = this.inService.length > MOST_LINES_NAMED ? ", and more" : "";
    const spoken = unique(
      this.inService.slice(0, MOST_LINES_NAMED).map((line) => this.nameOf(line)),
    );
    return notFound(
      say`No line matches '${text}'. The lines are ${
        either(names.join(", "), spoken.join(", "))
      }${more}.`,
    );
  }
}

function spelling(text: string): string {
  const words = text.split(/[^\p{L}\p{M}\p{N}]+/u).map((word) => splitPlain(word).join("")).filter(
    Boolean,
  );
  const telling = words.filter((word) => !FILLER.has(word));
  return (telling.length ? telling : words).join(" ");
}

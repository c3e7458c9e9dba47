import type { JSX } from "preact";
import type { Header } from "../../otp/measure/schemas/parts.ts";
import type { Freshness, Missing } from "../../transit/answers/provenance.ts";
import type { LineLabel } from "../../transit/places/line-directory.ts";

/** The fields that the frame around every view reads. */
export interface AnyResult extends Partial<Omit<Header, "warnings">> {
  /** For the model. The Board shows those of the `Answer`. */
  warnings: unknown[];
  city?: string;
  freshness?: Freshness;
  missing?: Missing[];
  lineLabels?: LineLabel[];
  nextOffset?: number | null;
}

/** How one tool's result is shown. */
export interface View<Result = AnyResult> {
  tool: string;
  /** A field, or several together, that only this tool's results have. Hosts need not say which tool was called. */
  mark: string | string[];
  topic: string;
  /** The list that `nextOffset` goes on with. */
  pages?: string;
  /** Arguments that narrow the answer but are not repeated in it. */
  filters?: string[];
  /** The names of the stations in those arguments, since a model often passes an id. */
  named?(result: Result): Record<string, string> | undefined;
  title(result: Result): string;
  body(result: Result): JSX.Element;
  /** Whether it is laid out to print on one page. */
  isPrintable?: boolean;
  /** For an answer from recorded feeds: the days that it rests on. */
  recorded?(result: Result): { from: string; to: string };
  /** When what it tells of begins, which may be another day. */
  begins?(result: Result): string | null | undefined;
  /** Whether it rests on nothing live, though such answers usually do. */
  isTimeless?(result: Result): boolean;
  /** Notices that the body draws whole, so that a warning need not quote them too. */
  notices?(result: Result): { id: string }[];
}

/** Checks a view against its tool's result type. */
export function view<Result extends AnyResult>(
  declaration: View<Result> & { mark: keyof Result | (keyof Result)[]; pages?: keyof Result },
): View {
  return declaration;
}

export function isMarked({ mark }: View, result: object): boolean {
  return [mark].flat().every((field) => field in result);
}

import type { Result } from "../../../domain/result.ts";

export const EXPORT_NAME = /\.((csv|tsv|txt)(\.gz)?|xlsx|gz|parquet)$/i;
/** Hidden files, the lock files of an open spreadsheet, and a profile or a timetable kept beside its export. */
export const NOT_DATA = /^[.~]|\.json[c5]?$|\.gtfs\.zip$/i;

export interface ExportFile {
  /** Safe to show: no folder, and no part of a URL's query. */
  name: string;
  path: string;
  bytes: number;
}

/** The export as it stood at one moment. */
export interface Snapshot {
  name: string;
  /** Differs whenever the content may have. */
  version: string;
  files: ExportFile[];
  warnings: string[];
  contentDigest(): Promise<string>;
  /** Whether the files have been touched since, so that what was read may be part of two exports. */
  hasChanged(): Promise<boolean>;
  /** Called once the files are no longer needed. */
  release?(): Promise<void>;
}

export interface Source {
  /** Null when the export is still at `knownVersion`. */
  fetchIfChanged(knownVersion: string | undefined): Promise<Result<Snapshot | null>>;
}

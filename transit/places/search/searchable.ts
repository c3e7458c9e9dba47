import type { LocalSpellings } from "../../../domain/words/words.ts";

/** One station record, as far as finding it by name goes. */
export interface SearchableStation {
  id: string;
  /** The timetable's name first, then any other official form. */
  names: string[];
  /** Ids of the lines that regularly stop here by day. */
  lines: string[];
  /** Ids of the lines that stop only at night or on a few trips. */
  occasionalLines: string[];
  /** Shared by the records of one complex. */
  complex: number;
  /** The district or town that it is in. */
  area?: string;
}

export interface SearchableLine {
  id: string;
  names: string[];
}

/** Station ids separated by spaces. Ids that the network lacks are ignored. */
export type IdList = string;

export interface LocalLandmark {
  /** Where to get off; several only when no one station is the obvious choice. */
  stations: IdList;
  lat: number;
  lon: number;
  also?: string[];
}

/** What a local knows and a timetable does not: the shape of data/station-names/CITY.json. */
export interface LocalNames extends LocalSpellings {
  /** Words that may accompany any station's name and say nothing, such as the city's name. */
  fillers?: string[];
  /** Further one-word names for lines, each with its line ids separated by spaces. */
  lineNames?: Record<string, string>;
  /** Former names, nicknames and sign abbreviations, by station id. */
  aliases?: Record<string, string[]>;
  /** Streets and sides of town: they tell namesakes apart but name no station by themselves. */
  qualifiers?: Record<string, IdList>;
  /** Like qualifiers, but given alone they offer their stations. */
  neighborhoods?: Record<string, IdList>;
  landmarks?: Record<string, LocalLandmark>;
  /** Places that the network does not reach but whose names resemble one of its stations. */
  elsewhere?: string[];
}

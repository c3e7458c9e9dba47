// Words that station names share in any city. Whatever is true of one city only is LocalNames.

/** The first spelling of each group stands for the rest. */
const STREET_TYPE_SPELLINGS = [
  "st street str saint sts streets strasse sankt",
  "av avenue ave avn avs aves avenues avenida avda",
  "blvd boulevard blv bvd boul",
  "rd road",
  "pkwy parkway pky pkway pwy",
  "hwy highway hway",
  "tpke turnpike tpk",
  "ln lane",
  "dr drive",
  "pl place platz",
  "sq square sqr",
];

const OTHER_SPELLINGS = [
  "north n",
  "south s",
  "east e",
  "west w",
  "northeast ne",
  "northwest nw",
  "southeast se",
  "southwest sw",
  "airport arpt",
  "beach bch",
  "bridge br brg",
  "building bldg",
  "center ctr centre cntr",
  "circle cir circ",
  "college coll",
  "court ct",
  "crossing xing",
  "fort ft",
  "gardens gdns",
  "heights hts hgts",
  "hospital hosp",
  "international intl",
  "island isl is",
  "junction jct jctn junc",
  "market mkt",
  "memorial mem",
  "mount mt",
  "national natl",
  "park pk",
  "plaza plz",
  "point pt",
  "station sta stn",
  "bahnhof bhf bf",
  "hauptbahnhof hbf",
  "terrace ter terr",
  "theater theatre",
  "university univ uni",
];

const setOf = (words: string): ReadonlySet<string> => new Set(words.split(" "));

/** For street types that are joined to the name, each with the ending that means the same. */
export const ENDINGS: Readonly<Record<string, string>> = { strasse: "str", platz: "pl" };

export const SPELLINGS: readonly string[] = [...STREET_TYPE_SPELLINGS, ...OTHER_SPELLINGS];

/** Riders may leave these out, but a wrong one names another place. */
export const STREET_TYPES: ReadonlySet<string> = new Set(
  STREET_TYPE_SPELLINGS.map((group) => group.split(" ")[0]),
);

export const PLURAL_STREET_TYPES = setOf("sts streets avs aves avenues");

export const COMPASS_POINTS = setOf("north south east west");

/** Kinds of place. That only one station's name has one does not make it the place meant. */
export const GENERIC_WORDS = setOf(
  "north south east west bay beach bridge bus center central channel circle city college " +
    "crossing ferry fort garden gardens gateway green grove hall heights hill hills hospital " +
    "house international island junction market memorial mount museum national new old park " +
    "plaza point pond stadium terrace town university valley village yard yards",
);

/** Dropped from names and queries alike. */
export const CONNECTORS = setOf("the of and at on in to by near for from");

/** Harmless in a query, though a name may depend on one ("Central Terminal"). */
export const FILLERS = setOf(
  "station stations stop subway metro rail train trains line lines terminal platform " +
    "entrance express local northbound southbound eastbound westbound nearest closest next " +
    "please or area district corridor neighborhood building arena campus 駅 站 역",
);

/** What comes before one of these is a line, if it can be. */
export const LINE_NOUNS = setOf("train trains line lines");

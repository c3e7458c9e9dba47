import assert from "node:assert/strict";
import { WordReader } from "../../../domain/words/words.ts";

const keys = (text, local = {}) =>
  new WordReader(local).toWords(text).map(({ key }) => key).join(" ");

Deno.test("every way of writing a numbered street reads alike", () => {
  const ways = {
    "42 st": ["42nd Street", "42ST", "42ndst", "42 nd St.", "Forty-Second Street"],
    "21 st": ["21st St", "21 St", "twenty first street"],
    "11 st": ["11st", "11th St", "eleventh st"],
    "125": ["125th", "one twenty fifth", "one hundred and twenty-fifth", "hundred twenty five"],
    "103": ["one oh third", "one hundred third"],
    "116": ["one sixteenth"],
  };
  for (const [expected, texts] of Object.entries(ways)) {
    for (const text of texts) assert.equal(keys(text), expected, text);
  }
});

Deno.test("neighbouring numbers stay apart", () => {
  assert.equal(keys("four five six"), "4 5 6");
  assert.equal(keys("twenty third and eighth"), "23 and 8");
  assert.equal(keys("twentieth second"), "20 2");
});

Deno.test("case, accents, apostrophes and initials are evened out", () => {
  assert.equal(keys("Château-d’Eau"), "chateau deau");
  assert.equal(keys("J.F.K. Int'l"), "jfk international");
  assert.equal(keys("Großer Łęg"), "grosser leg");
  assert.equal(keys("１２ St"), "12 st");
});

Deno.test("marks that are letters in other scripts are kept", () => {
  assert.notEqual(keys("かき"), keys("かぎ"));
  assert.notEqual(keys("कला"), keys("काला"));
});

Deno.test("a city's abbreviation may stand for several words", () => {
  assert.equal(
    keys("OTC stop", { abbreviations: { OTC: "Old Town Centre" } }),
    "old town center stop",
  );
});

Deno.test("a city's own spellings and endings hold only there", () => {
  const local = { spellings: ["broadway bway"], endings: { borough: "boro" } };
  assert.equal(keys("B'way Queensborough", local), "broadway queensboro");
  assert.equal(keys("B'way Queensborough"), "bway queensborough");
});

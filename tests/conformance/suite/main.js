// Express must load alone, first. It require()s ES modules, and inside the suite's large import graph
// that deadlocks Deno 2.9.6 when the packages are downloaded but not yet analysed.
import "express";

await import("conformance/dist/index.js");

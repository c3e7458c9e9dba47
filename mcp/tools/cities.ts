import { z } from "zod";
import { citiesSchema, findCity } from "../../transit/answers/find-city.ts";
import { latitude, longitude, text } from "../arguments.ts";
import { toolsUsing } from "../tool.ts";
import type { TransitContext } from "./transit-tool.ts";

export const findCityTool = toolsUsing<TransitContext>()({
  name: "find_city",
  title: "Find a city",
  description:
    'Use for "do you cover my city?", or to find the city at a point. Gives its code, its agencies, which have ' +
    "live times, and their licences. Not needed before other tools, which take a city's name.",
  openWorld: true,
  input: z.object({
    query: text('A name, such as "Portland, Maine"').optional(),
    latitude: latitude.optional(),
    longitude: longitude.optional(),
  }),
  output: citiesSchema,
  run: (args, { transit }, work) => findCity(transit.cities, args, work),
});

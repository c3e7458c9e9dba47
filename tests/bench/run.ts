// deno task bench [server|pauses|journeys|otp|history|forecast|streets|cities] [ARGUMENTS]: one benchmark, or all in turn.
const [only, ...args] = Deno.args;
for (
  const name of only
    ? [only]
    : ["server", "pauses", "journeys", "streets", "otp", "history", "forecast"]
) {
  const script = new URL(`${name}.ts`, import.meta.url).href;
  const { success } = await new Deno.Command(Deno.execPath(), {
    args: ["run", "-A", script, ...args],
  }).spawn().status;
  if (!success) Deno.exitCode = 1;
}

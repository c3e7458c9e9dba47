import { Command, CommanderError, InvalidArgumentError } from "commander";
import { invalid } from "../domain/errors.ts";
import { err, ok, type Result } from "../domain/result.ts";
import type { Work } from "../domain/work.ts";
import { VERSION } from "../lib/about.ts";
import { findTool, runTool } from "../mcp/run-tool.ts";
import type { Services } from "../mcp/services.ts";
import { exportDataset } from "./export.ts";
import { importHistory } from "./import.ts";
import { prepareCities } from "./prepare.ts";
import { ProgressBar } from "./progress-bar.ts";
import { readToolArguments } from "./tool-arguments.ts";
import { toolHelp, toolList } from "./tool-help.ts";

/** An error is the text for standard error, which is empty if it has been printed already. */
export type Outcome = Result<void, string>;

/** Each of these reads the settings, so that help works even when those are wrong. */
export interface Commands {
  serve(): Promise<Outcome>;
  stdio(): Promise<Outcome>;
  record(): Promise<Outcome>;
  local(): Result<Services, string>;
}

/** Gives the text for standard output, if it has any left to print. */
type Job = (services: Services, work: Work) => Promise<Result<string | void>>;

const MOST_DAYS = 3660;

export async function runCommandLine(args: string[], commands: Commands): Promise<Outcome> {
  let outcome: Outcome = ok(undefined);
  const program = new Command("headway")
    .description("True answers about public transit, over MCP.")
    .version(VERSION, "-v, --version", "Print the version")
    .helpOption("-h, --help", "Print this help")
    .helpCommand(false)
    .configureHelp({ subcommandTerm: (command) => `${command.name()} ${command.usage()}` })
    .showHelpAfterError()
    .exitOverride()
    .addHelpText("after", OVERVIEW);
  const perform = async (job: Job): Promise<void> => {
    outcome = await runJob(commands, job);
  };

  for (const [name, description] of SERVERS) {
    program.command(name).description(description).usage("[--help]").allowUnknownOption()
      .allowExcessArguments()
      .action(async (_options, { args: ignored }: Command) => {
        console.error(`Ignoring "${ignored.join(" ")}": settings come from the environment.`);
        outcome = await commands[name]();
      });
  }
  addCall(program, perform);
  program.command("record")
    .description("Record the history of RECORD_CITIES from their live feeds, until stopped")
    .usage("[--help]")
    .addHelpText("after", "\nFor example:\n  RECORD_CITIES=nyc,dc headway record")
    .action(async () => {
      outcome = await commands.record();
    });
  program.command("prepare")
    .description(
      "Download and compile cities' timetables and streets now, so that no rider waits for them",
    )
    .usage("CITY...")
    .argument("<cities...>", "Names or codes")
    .addHelpText("after", examples('prepare nyc Boston "Portland, Maine"'))
    .action((names: string[]) =>
      perform(({ transit }, work) => prepareCities(transit.cities, names, work))
    );
  addImport(program, perform);
  addExport(program, perform);
  addHelp(program);

  try {
    // `headway import help` asks for help, as `headway import --help` does.
    await program.parseAsync(args.map((word, at) => at > 0 && word === "help" ? "--help" : word), {
      from: "user",
    });
  } catch (thrown) {
    if (!(thrown instanceof CommanderError)) throw thrown;
    if (thrown.exitCode !== 0) return err("");
  }
  return outcome;
}

const SERVERS = new Map<"serve" | "stdio", string>([
  ["serve", "Serve MCP over HTTP (the default). ENVIRONMENT=development needs no other setting"],
  ["stdio", "Serve MCP over standard input and output"],
]);

const OVERVIEW = `
For more: headway help COMMAND, headway help TOOL, headway call TOOL name=value.
Settings come from the environment, or from .env in the current folder.`;

function addCall(program: Command, perform: (job: Job) => Promise<void>): void {
  program.command("call")
    .description("Call one tool, and print its answer as JSON")
    .usage("TOOL [JSON | name=value...]")
    .argument("[tool]", "One of those below")
    .argument("[arguments...]", "A JSON object, or name=value for each")
    // Its help lists the tools, which a call should not have to load.
    .helpOption(false)
    .option("-h, --help", "Print this help, or a tool's")
    .action(async (tool: string | undefined, words: string[], { help }, command: Command) => {
      if (help) return await printCallHelp(command, tool);
      await perform((services, work) => callTool(services, tool, words, work));
    });
}

function addImport(program: Command, perform: (job: Job) => Promise<void>): void {
  program.command("import")
    .description("Add to a city's history, from files or from its public archive")
    .usage("CITY (PATH... | --last DAYS)")
    .argument("<city>", "A city's code, such as nyc; or CITY:AGENCY, such as nyc:lirr")
    .argument("[paths...]", "Daily archives (*.tar.xz), snapshots (*.pb), or folders of them")
    .option("--last <days>", "Download those of the last days that history lacks", readDays)
    .addHelpText("after", examples("import nyc --last 28", "import nyc ~/Downloads/subway"))
    .action(async (city: string, paths: string[], { last }, command: Command) => {
      const hasOneSource = (paths.length > 0) !== (last !== undefined);
      if (!hasOneSource) command.error("error: give either paths or --last");
      await perform(async (services, work) => {
        const report = await importHistory(await services.history(), {
          city,
          paths,
          last,
        }, work);
        return report.ok ? ok(report.value.join("\n")) : report;
      });
    });
}

function addExport(program: Command, perform: (job: Job) => Promise<void>): void {
  program.command("export")
    .description("Print a dataset's stop visits as TIDES CSV")
    .usage("DATASET [options]")
    .argument("<dataset>", "An id from `headway call list_datasets`")
    .option("--from <date>", "First service date, YYYY-MM-DD")
    .option("--to <date>", "Last service date")
    .option("--parquet <file>", "Write this Parquet file instead")
    .addHelpText("after", examples("export trips > visits.csv", "export nyc --parquet nyc.parquet"))
    .action(async (dataset: string, options) => {
      await perform((services, work) =>
        exportDataset(services.datasets, { dataset, ...options }, Deno.stdout.writable, work)
      );
    });
}

function addHelp(program: Command): void {
  const commandNamed = (name?: string): Command | undefined =>
    program.commands.find((command) => command.name() === name);
  program.command("help")
    .description("Print the help of a command or a tool")
    .usage("[COMMAND | TOOL]")
    .argument("[topic...]")
    .action(async ([topic, tool]: string[]) => {
      if (topic === undefined) return program.outputHelp();
      const call = commandNamed("call")!;
      if (topic === "call") return await printCallHelp(call, tool);
      const command = commandNamed(topic);
      return command ? command.outputHelp() : await printCallHelp(call, topic);
    });
}

async function printCallHelp(call: Command, name: string | undefined): Promise<void> {
  if (name === undefined) {
    const example = 'call plan_trip city=nyc from="Yankee Stadium" to="Coney Island"';
    return console.log(call.helpInformation() + await toolList() + examples(example));
  }
  const tool = await findTool(name);
  if (!tool.ok) return call.showHelpAfterError(false).error(tool.error.message);
  console.log(toolHelp(tool.value));
}

async function runJob(commands: Commands, job: Job): Promise<Outcome> {
  const local = commands.local();
  if (!local.ok) return local;
  const bar = new ProgressBar(Deno.stderr);
  const result = await job(local.value, { onProgress: bar.report, isOneOff: true }).finally(() =>
    bar.clear()
  );
  if (!result.ok) return err(result.error.message);
  if (result.value) console.log(result.value);
  return ok(undefined);
}

function readDays(text: string): number {
  const days = Number(text);
  if (Number.isInteger(days) && days >= 1 && days <= MOST_DAYS) return days;
  throw new InvalidArgumentError(`--last must be a number of days from 1 to ${MOST_DAYS}.`);
}

function examples(...lines: string[]): string {
  return ["\nFor example:", ...lines.map((line) => `  headway ${line}`)].join("\n");
}

/** One tool call from the command line. Arguments that do not fit are answered with its help. */
export async function callTool(
  services: Services,
  name: string | undefined,
  words: string[],
  work: Work,
): Promise<Result<string>> {
  const tool = await findTool(name ?? "");
  if (!tool.ok) return tool;
  const withHelp = (problem: string): Result<never> =>
    invalid(`${problem}\n\n${toolHelp(tool.value)}`);
  const args = readToolArguments(tool.value.input, words);
  if (!args.ok) return withHelp(args.error.message);
  const answer = await runTool(tool.value, args.value, services, work);
  if (answer.ok) return ok(JSON.stringify(answer.value.result, null, 2));
  return tool.value.input.safeParse(args.value).success ? answer : withHelp(answer.error.message);
}

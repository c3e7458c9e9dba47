import { Hono } from "hono";
import { html } from "hono/html";
import { asset, type Html, page, pageHeaders } from "./page.ts";

export interface Site {
  origin: string;
  signIn: boolean;
  cities: { code: string; name: string }[];
}

const ASSETS = {
  "site.css": "text/css; charset=utf-8",
  "site.js": "text/javascript; charset=utf-8",
  "icon.svg": "image/svg+xml",
};

const RIDER_QUESTIONS = [
  "When is the next uptown 6 at Union Square?",
  "Get me from Dupont Circle to the Pentagon by 9, without stairs.",
  "Where is my train, and will I make my connection?",
  "When must I leave to be at work by 9, 95% sure?",
];
const OPERATOR_QUESTIONS = [
  "How late was Route 12, and which trips show it?",
  "Which routes are reliably the worst, not just unlucky?",
  "Do we lose time before leaving, or on the road, and between which stops?",
  "Which rows did you set aside, and why?",
];

/** The pages, and the files that they load. It answers any other GET too, so it is routed last. */
export function siteRoutes(site: Site): Hono {
  const routes = new Hono();
  const headers = pageHeaders();
  routes.get("/", headers, (c) => c.html(frontPage(site)));
  for (const [name, type] of Object.entries(ASSETS)) routes.route("/", asset(name, type));
  if (!site.signIn) routes.route("/", tryRoutes());
  routes.get("*", headers, (c) => {
    c.header("Vary", "Accept");
    const isBrowser = c.req.header("accept")?.includes("text/html");
    return isBrowser ? c.html(notFoundPage(site), 404) : c.notFound();
  });
  return routes;
}

function notFoundPage({ origin }: Site): Html {
  return page(
    "card",
    "No such page · Headway",
    html`
      <h1>This stop is not on the line</h1>
      <p>There is no page at this address. An MCP client connects to <code>${origin}/mcp</code>.</p>
      <a class="action" href="/">Go to the front page</a>
    `,
  );
}

function frontPage({ origin, signIn, cities }: Site): Html {
  return page(
    "site",
    "Headway: live transit and on-time performance for AI assistants",
    html`
      <h1>Transit answers your assistant doesn’t have to guess</h1>
      <p class="lead">
        Headway is an MCP server for live arrivals, door-to-door journeys and what really ran, and
        for on-time performance you can audit. Every number is computed here, and comes with its
        age or its evidence.
      </p>
      <ul class="cities" aria-label="Cities on this server">
        ${cities.map(({ code, name }) => html`<li>${name} <code>${code}</code></li>`)}
      </ul>
      ${!signIn && html`<a class="action" href="/try">Try it in this browser</a>`}
      ${connecting(`${origin}/mcp`, signIn)}
      <section>
        <h2>Ask</h2>
        <div class="columns">
          ${questions("For riders", RIDER_QUESTIONS)}
          ${questions("For operators", OPERATOR_QUESTIONS)}
        </div>
      </section>
      <div class="columns">${privacy(signIn)} ${credits()}</div>
      <script type="module" src="/assets/site.js"></script>
    `,
  );
}

function connecting(url: string, signIn: boolean): Html {
  return html`
    <section>
      <h2>Connect</h2>
      ${copyable("Server URL", url, "Add it as a connector in Claude, ChatGPT, Cursor or VS Code.")}
      ${copyable(
        "Claude Code",
        `claude mcp add --transport http headway ${url}`,
        signIn && html`Then run <code>/mcp</code> to sign in with GitHub.`,
      )}
      ${copyable(
        "Codex",
        `codex mcp add headway --url ${url}`,
        signIn && html`If no browser opens, run <code>codex mcp login headway</code>.`,
      )}
      <p class="spoken" role="status" id="copy-status"></p>
    </section>
  `;
}

/** The button stays hidden unless the script can make it work. */
function copyable(label: string, text: string, hint: Html | string | false): Html {
  return html`
    <h3>${label}</h3>
    <div class="copyable">
      <code>${text}</code>
      <button type="button" aria-label="Copy: ${label}" hidden>Copy</button>
    </div>
    ${hint && html`<p class="small">${hint}</p>`}
  `;
}

function questions(heading: string, examples: string[]): Html {
  return html`
    <div class="panel">
      <h3>${heading}</h3>
      <ul class="stops">${examples.map((question) => html`<li>${question}</li>`)}</ul>
    </div>
  `;
}

function privacy(signIn: boolean): Html {
  return html`
    <section>
      <h2>What is stored about you</h2>
      <p>
        ${signIn
          ? "Your GitHub user name and id, and which app you connected, for 30 days from each " +
            "sign-in. Tokens are kept only as hashes, and GitHub’s token is not kept at all."
          : "Nothing. This server runs without sign-in."}
      </p>
      <p>
        The log notes which tool ran, how it ended and how long it took, never what you asked or
        where you are. Rate limits count requests by account or network address, in memory only.
      </p>
    </section>
  `;
}

function credits(): Html {
  return html`
    <section>
      <h2>Where the data comes from</h2>
      <p>
        New York data is from the <a href="https://www.mta.info/developers">MTA</a>, and
        Washington data from <a href="https://developer.wmata.com/">WMATA</a>. Any other city’s is
        from its agency’s GTFS feeds. History is recorded from those feeds, or imported from
        <a href="https://subwaydata.nyc">subwaydata.nyc</a>. On-time reports read that history, the
        operator’s own trip export, or an invented sample.
      </p>
      <p>
        Headway is not affiliated with or endorsed by any agency. Feeds can be late or wrong, so
        each live answer says how old its data is.
      </p>
    </section>
  `;
}

/** A page that calls `/mcp` with no token, so it is only for a server without sign-in. */
function tryRoutes(): Hono {
  return new Hono()
    .get("/try", pageHeaders({ hostsBoard: true }), (c) => c.html(tryPage()))
    .route("/", asset("try.js", "text/javascript; charset=utf-8"))
    .route("/", asset("try.css", "text/css; charset=utf-8"));
}

function tryPage(): Html {
  return page(
    "tool",
    "Try Headway",
    html`
      <link rel="stylesheet" href="/assets/try.css">
      <h1>Try Headway</h1>
      <p class="lead">
        Type your city and two places. The answer is drawn as a chat app would draw it.
      </p>
      <div id="try">
        <noscript><p class="notice">This page needs JavaScript.</p></noscript>
      </div>
      <script type="module" src="/assets/try.js"></script>
    `,
  );
}

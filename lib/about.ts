import about from "../package.json" with { type: "json" };

export const VERSION: string = about.version;
/** So that an agency or a volunteer can tell who is asking. */
export const USER_AGENT = `Headway/${VERSION} (an MCP server for public transit)`;

import type { DuckDBConnection, DuckDBType, DuckDBValue } from "@duckdb/node-api";

export type DuckDb = typeof import("@duckdb/node-api") & {
  /** These can move a whole column at once. */
  bindings: typeof import("@duckdb/node-bindings");
};

/** An empty list is taken for a list of text. */
export type Parameter = string | number | boolean | null | readonly string[] | readonly number[];
/** Values for a statement's `$names`. Those that it does not name are left out. */
export type Parameters = Readonly<Record<string, Parameter | undefined>>;

type Bindings = [Record<string, DuckDBValue>, Record<string, DuckDBType>];

/** One connection. Values are always bound, so nothing that a caller typed becomes SQL. */
export class Database implements Disposable {
  #isInTransaction = false;

  constructor(
    readonly duckdb: DuckDb,
    readonly connection: DuckDBConnection,
    /** An interrupt stops only the statement under way, so each next one looks here. */
    private readonly signal?: AbortSignal,
  ) {}

  /** Commits the transaction that this began last time, and begins another. */
  async beginAnew(): Promise<void> {
    await this.connection.run(this.#isInTransaction ? "COMMIT; BEGIN" : "BEGIN");
    this.#isInTransaction = true;
  }

  [Symbol.dispose](): void {
    this.connection.closeSync();
  }

  async run(sql: string, parameters: Parameters = {}): Promise<void> {
    await this.connection.run(sql, ...this.#bind(sql, parameters));
  }

  /** Integers of every width come as numbers, and lists as arrays. */
  async rows<Row>(sql: string, parameters: Parameters = {}): Promise<Row[]> {
    const result = await this.connection.run(sql, ...this.#bind(sql, parameters));
    const names = result.deduplicatedColumnNames();
    const rows: Row[] = [];
    // A chunk at a time, so that a long result does not hold up other requests.
    for await (const chunk of result) {
      for (const values of chunk.convertRows(this.duckdb.JSDuckDBValueConverter)) {
        rows.push(
          Object.fromEntries(names.map((name, at) => [name, withNumbers(values[at])])) as Row,
        );
      }
    }
    return rows;
  }

  /** A result whose columns are all `DOUBLE` and never null, a column at a time. */
  async columns(sql: string, parameters: Parameters = {}): Promise<Record<string, Float64Array>> {
    const result = await this.connection.run(sql, ...this.#bind(sql, parameters));
    const columns = result.columnNames().map((name) =>
      [name, new Float64Array(result.rowCount)] as const
    );
    let row = 0;
    for await (const { chunk, rowCount } of result) {
      for (const [at, [, column]] of columns.entries()) {
        const vector = this.duckdb.bindings.data_chunk_get_vector(chunk, at);
        const bytes = this.duckdb.bindings.vector_get_data(vector, 8 * rowCount);
        new Uint8Array(column.buffer).set(bytes, 8 * row);
      }
      row += rowCount;
    }
    return Object.fromEntries(columns);
  }

  /** For a statement that gives exactly one row, such as an aggregate. */
  async row<Row>(sql: string, parameters: Parameters = {}): Promise<Row> {
    return (await this.rows<Row>(sql, parameters))[0];
  }

  /** Adds rows to a temporary table whose numbers are all `DOUBLE`. */
  async append(table: string, rows: Iterable<(string | number | boolean | null)[]>): Promise<void> {
    const appender = await this.connection.createAppender(table, "main", "temp");
    for (const row of rows) {
      for (const value of row) {
        if (value === null) appender.appendNull();
        else if (typeof value === "number") appender.appendDouble(value);
        else if (typeof value === "boolean") appender.appendBoolean(value);
        else appender.appendVarchar(value);
      }
      appender.endRow();
    }
    appender.closeSync();
  }

  /** A long result in batches of rows. The connection can run nothing else until it ends. */
  async *batches<Row extends unknown[]>(
    sql: string,
    parameters: Parameters = {},
  ): AsyncGenerator<Row[]> {
    await this.beginAnew();
    for await (const chunk of await this.connection.stream(sql, ...this.#bind(sql, parameters))) {
      yield chunk.convertRows(this.duckdb.JSDuckDBValueConverter).map(withNumbers) as Row[];
    }
    // A stream that fails just ends. Only its transaction tells, by refusing the next statement.
    await this.connection.run("SELECT 1");
  }

  #bind(sql: string, parameters: Parameters): Bindings {
    this.signal?.throwIfAborted();
    const values: Bindings[0] = {};
    const types: Bindings[1] = {};
    for (const [, name] of sql.matchAll(/\$([a-z]\w*)/gi)) {
      const value = parameters[name];
      if (value === undefined) throw new Error(`No value was given for $${name}`);
      const isList = typeof value === "object" && value !== null;
      const type = this.#typeOf(isList ? value : [value]);
      const items = (isList ? value : [value])
        .map((item) => type === this.duckdb.BIGINT ? BigInt(item!) : item);
      values[name] = isList ? this.duckdb.listValue(items) : items[0];
      types[name] = isList ? this.duckdb.LIST(type) : type;
    }
    return [values, types];
  }

  #typeOf(values: readonly Parameter[]): DuckDBType {
    const { BIGINT, BOOLEAN, DOUBLE, INTEGER, SQLNULL, VARCHAR } = this.duckdb;
    if (values[0] === null) return SQLNULL;
    if (typeof values[0] === "boolean") return BOOLEAN;
    if (typeof values[0] !== "number") return VARCHAR;
    if (values.every((value) => value === (Number(value) | 0))) return INTEGER;
    return values.every(Number.isSafeInteger) ? BIGINT : DOUBLE;
  }
}

function withNumbers(value: unknown): unknown {
  if (typeof value === "bigint") return Number(value);
  if (Array.isArray(value)) return value.map(withNumbers);
  if (value?.constructor !== Object) return value;
  return Object.fromEntries(Object.entries(value).map(([key, each]) => [key, withNumbers(each)]));
}

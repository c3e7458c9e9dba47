/** @jsxRuntime automatic */
/** @jsxImportSource preact */
/// <reference lib="dom" />
import { render } from "preact";
import { Board } from "./board.tsx";

render(<Board />, document.querySelector("main")!);

/** @jsxRuntime automatic */
/** @jsxImportSource preact */
import "./without-eval.ts";
import { render } from "preact";
import { messageOf } from "../../lib/thrown.ts";
import { connect } from "./server.ts";
import { TryPage } from "./try-page.tsx";

const root = document.querySelector("#try")!;
const page = await connect().then(
  (server) => <TryPage server={server} />,
  (thrown) => <p class="notice" role="alert">Cannot reach Headway: {messageOf(thrown)}</p>,
);
root.replaceChildren();
render(page, root);

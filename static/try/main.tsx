/** @jsxRuntime automatic */
/** @jsxImportSource preact */
import "./without-eval.ts";
import { render } from "preact";
import { Unreachable } from "./answer.tsx";
import { connect } from "./server.ts";
import { TryPage } from "./try-page.tsx";

const root = document.querySelector("#try")!;
const page = await connect().then(
  (server) => <TryPage server={server} />,
  () => <Unreachable onRetry={() => location.reload()} />,
);
root.replaceChildren();
render(page, root);

import "./styles/tokens.css";
import "./styles/base.css";
import "./styles/layout.css";

import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { App } from "./app/App";
import { takeTokenFromAddress } from "./service/token";

takeTokenFromAddress();
// A restarted service's link differs only in its fragment, so pasting it loads no new page.
addEventListener("hashchange", () => {
  if (takeTokenFromAddress()) location.reload();
});

const root = document.getElementById("root");
if (!root) throw new Error("index.html has no root element");
createRoot(root).render(
  <StrictMode>
    <App />
  </StrictMode>,
);

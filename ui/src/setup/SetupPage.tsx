import type { ComponentProps } from "react";
import { Brand } from "../components/Brand";
import { Page } from "../components/Page";
import "./SetupPage.css";

/** The frame of every view that comes before the accounts. */
export function SetupPage(props: ComponentProps<typeof Page>) {
  return (
    <div className="setup">
      <header className="setup-banner">
        <Brand />
        <div className="setup-promise">
          <p>The network moves your money without seeing it.</p>
          <p>
            It checks and settles every transfer, while the amount and your balance stay encrypted.
          </p>
        </div>
      </header>
      <main className="setup-main">
        <Page key={props.title} {...props} />
      </main>
    </div>
  );
}

import { useState } from "react";
import type { Upload } from "../browser/files";
import { Button } from "../components/Button";
import { Card } from "../components/Card";
import { TextField } from "../components/Field";
import { FileDrop } from "../components/FileDrop";
import { Form } from "../components/Form";
import { ErrorNotice } from "../components/Notice";
import { Page } from "../components/Page";
import { hasCode } from "../service/errors";
import { Code } from "../service/generated";
import { useAction } from "../service/queries";
import { Finding } from "./Finding";
import { ProveFunds } from "./ProveFunds";

export function VerifyPage() {
  const [upload, setUpload] = useState<Upload | null>(null);
  const [challenge, setChallenge] = useState("");
  const check = useAction("page_check_evidence");

  function submit() {
    if (upload) check.mutate({ content: upload.content, challenge: challenge || undefined });
  }

  // A verdict must never stand beside a file or a challenge that it was not about.
  function change<T>(set: (value: T) => void) {
    return (value: T) => {
      check.reset();
      set(value);
    };
  }

  return (
    <Page
      title="Verify"
      description="Check what someone shows you against the network's record, or prove your own funds."
    >
      <div className="columns">
        <div className="stack">
          <Card title="A receipt, or a proof of funds">
            <Form onSubmit={submit}>
              <FileDrop
                label="Receipt or proof of funds"
                hint="The file that you were given"
                upload={upload}
                onUpload={change(setUpload)}
              />
              {upload && (
                <>
                  <TextField
                    label="Your challenge"
                    optional
                    hint="For a proof of funds: the words that you asked it to answer."
                    value={challenge}
                    onChange={change(setChallenge)}
                  />
                  <ErrorNotice
                    error={check.error}
                    title={
                      hasCode(check.error, Code.fault)
                        ? "Do not rely on this file"
                        : "It could not be checked"
                    }
                  />
                  <Button submit variant="primary" busy={check.isPending}>
                    Check
                  </Button>
                </>
              )}
            </Form>
          </Card>
          {check.data && <Finding evidence={check.data} />}
        </div>
        <ProveFunds />
      </div>
    </Page>
  );
}

import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { Button } from "../components/Button";
import { Card } from "../components/Card";
import { TextAreaField } from "../components/Field";
import { FileDrop } from "../components/FileDrop";
import { Form } from "../components/Form";
import { ErrorNotice } from "../components/Notice";
import { call } from "../service/call";
import type { Base64, CheckedRequest } from "../service/generated";

export interface OpenedRequest {
  link: string;
  request: CheckedRequest;
}

async function check(source: { link: string } | { content: Base64 }): Promise<OpenedRequest> {
  const link = "link" in source ? source.link : await call("page_read_request", source);
  return { link, request: await call("wallet_inspect_request", { request: link }) };
}

interface Props {
  takesFocus: boolean;
  onOpened: (opened: OpenedRequest) => void;
}

export function OpenRequest({ takesFocus, onOpened }: Props) {
  const [link, setLink] = useState("");
  const open = useMutation({ mutationFn: check, onSuccess: (opened) => onOpened(opened) });
  return (
    <Card
      step={takesFocus}
      title="Open a request"
      description="Its signature is checked first, and nothing is paid until you confirm."
    >
      <ErrorNotice error={open.error} title="This request cannot be opened" />
      <Form onSubmit={() => open.mutate({ link })}>
        <TextAreaField
          label="Link"
          hint="Paste the link, or the text of its QR code."
          value={link}
          onChange={setLink}
        />
        <Button submit variant="primary" busy={open.isPending}>
          Open
        </Button>
      </Form>
      <FileDrop
        label="Request file"
        hint="Or choose the file that the payee sent you."
        upload={null}
        onUpload={({ content }) => open.mutate({ content })}
      />
    </Card>
  );
}

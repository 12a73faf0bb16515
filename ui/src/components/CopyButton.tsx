import { useMutation } from "@tanstack/react-query";
import { Check, Copy } from "lucide-react";
import { Button } from "./Button";

export function CopyButton({ text, children }: { text: string; children: string }) {
  const copy = useMutation({ mutationFn: () => navigator.clipboard.writeText(text) });
  return (
    <div className="row">
      <Button icon={copy.isSuccess ? Check : Copy} onClick={() => copy.mutate()}>
        {children}
      </Button>
      <span className="hint" role="status">
        {copy.isSuccess && "Copied"}
        {copy.isError && "Your browser would not copy. Select the text instead."}
      </span>
    </div>
  );
}

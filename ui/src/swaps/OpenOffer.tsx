import { useState } from "react";
import type { Upload } from "../browser/files";
import { Card } from "../components/Card";
import { FileDrop } from "../components/FileDrop";
import { OpenedOffer } from "./OpenedOffer";

export function OpenOffer() {
  const [upload, setUpload] = useState<Upload | null>(null);
  return (
    <>
      <Card title="Open an offer" description="Nothing is paid until you accept it.">
        <FileDrop
          label="Offer file"
          hint="An offer that you were sent, or one of your own"
          upload={upload}
          onUpload={setUpload}
        />
      </Card>
      {upload && <OpenedOffer key={upload.id} upload={upload} />}
    </>
  );
}

import { navigate } from "../browser/route";
import { Card } from "../components/Card";
import { RequestForm } from "./RequestForm";

export function NewRequest() {
  return (
    <Card
      className="narrow"
      title="Ask to be paid"
      description="You get a link, a QR code and a file, any of which fills in the payer's payment."
    >
      <RequestForm onSaved={({ ref }) => navigate("request", ref)} />
    </Card>
  );
}

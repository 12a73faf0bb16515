import { LoaderCircle } from "lucide-react";
import "./Spinner.css";

export function Spinner() {
  return <LoaderCircle className="spinner" />;
}

export function Busy({ children }: { children: string }) {
  return (
    <p className="busy" role="status">
      <Spinner />
      {children}
    </p>
  );
}

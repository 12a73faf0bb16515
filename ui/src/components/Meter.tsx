import "./Meter.css";

export function Meter({ value, max, children }: { value: number; max: number; children: string }) {
  return (
    <div className="stack tight">
      <p role="status">{children}</p>
      <progress className="meter" value={value} max={max} aria-label={children} />
    </div>
  );
}

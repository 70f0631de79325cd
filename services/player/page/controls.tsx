/** Small elements that several views use. */
import type { ComponentProps, ReactNode } from "react";
import { useOneAtATime } from "./hooks";

/** A button that does its work once, however often it is pressed meanwhile, and shows a failure. */
export function Button({ onPress, ...rest }: ComponentProps<"button"> & { onPress(): unknown }) {
  const run = useOneAtATime();
  return <button type="button" {...rest} onClick={() => run(onPress)} />;
}

interface TickProps {
  checked: boolean;
  onChange(checked: boolean): void;
  children: ReactNode;
}

export function Tick({ checked, onChange, children }: TickProps) {
  return (
    <label className="tick">
      <input type="checkbox" checked={checked} onChange={() => onChange(!checked)} />
      <span>{children}</span>
    </label>
  );
}

/** As an image, an SVG can run nothing. */
export function Picture({ svg, alt }: { svg: string; alt: string }) {
  return (
    <img className="picture" alt={alt} src={`data:image/svg+xml,${encodeURIComponent(svg)}`} />
  );
}

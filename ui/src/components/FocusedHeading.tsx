import { useEffect, useRef } from "react";

interface Props {
  level: 1 | 2;
  id?: string;
  children: string;
}

/** Opens a view or a step: the keyboard and a screen reader go on from here. */
export function FocusedHeading({ level, id, children }: Props) {
  const heading = useRef<HTMLHeadingElement>(null);
  useEffect(() => heading.current?.focus(), []);
  const Tag = `h${level}` as const;
  return (
    <Tag ref={heading} id={id} tabIndex={-1}>
      {children}
    </Tag>
  );
}

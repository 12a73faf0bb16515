import { Ellipsis } from "lucide-react";
import { useId, useRef, useState, type FocusEvent, type KeyboardEvent } from "react";
import { href } from "../browser/route";
import { countOf } from "../format/numbers";
import "./Navigation.css";
import { sectionOf, useSections, type Section } from "./sections";

/** A phone's bar holds this many links, and a button that shows the others. */
const LINKS_IN_THE_BAR = 4;

export function Navigation({ section = "accounts" }: { section?: string }) {
  const sections = useSections();
  const [isOpen, setOpen] = useState(false);
  const more = useRef<HTMLButtonElement>(null);
  const current = sectionOf(section);
  const others = sections.slice(LINKS_IN_THE_BAR);

  const close = () => setOpen(false);

  function closeOnEscape({ key }: KeyboardEvent) {
    if (key !== "Escape" || !isOpen) return;
    close();
    more.current?.focus();
  }

  function closeOnLeaving({ currentTarget, relatedTarget }: FocusEvent) {
    // Safari gives a tapped link no focus, and closing at that point would lose the tap.
    if (relatedTarget && !currentTarget.contains(relatedTarget)) close();
  }

  const link = (each: Section) => (
    <Link key={each.path} {...each} isCurrent={each.path === current} onFollow={close} />
  );
  return (
    <nav className="navigation" aria-label="Main" onKeyDown={closeOnEscape} onBlur={closeOnLeaving}>
      {sections.slice(0, LINKS_IN_THE_BAR).map(link)}
      <button
        ref={more}
        type="button"
        aria-expanded={isOpen}
        data-current={others.some(({ path }) => path === current)}
        onClick={() => setOpen(!isOpen)}
      >
        <Ellipsis />
        More
        <Count count={others.reduce((sum, { waiting }) => sum + (waiting?.count ?? 0), 0)} />
      </button>
      <div className="navigation-others" data-open={isOpen}>
        {others.map(link)}
      </div>
    </nav>
  );
}

function Link(props: Section & { isCurrent: boolean; onFollow: () => void }) {
  const { path, title, icon: Icon, waiting, isCurrent, onFollow } = props;
  const waitingId = useId();
  return (
    <>
      <a
        href={href(path)}
        aria-current={isCurrent ? "page" : undefined}
        aria-describedby={waiting?.count ? waitingId : undefined}
        onClick={onFollow}
      >
        <Icon />
        {title}
        <Count count={waiting?.count ?? 0} />
      </a>
      {waiting && (
        <span id={waitingId} hidden>
          {countOf(waiting.count, waiting.noun)}
        </span>
      )}
    </>
  );
}

function Count({ count }: { count: number }) {
  return (
    count > 0 && (
      <span className="navigation-count" aria-hidden>
        {count}
      </span>
    )
  );
}

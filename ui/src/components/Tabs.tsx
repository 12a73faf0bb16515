import "./Tabs.css";

interface Props {
  label: string;
  tabs: { title: string; href: string; current: boolean }[];
}

export function Tabs({ label, tabs }: Props) {
  return (
    <nav className="tabs" aria-label={label}>
      {tabs.map(({ title, href, current }) => (
        <a key={href} href={href} aria-current={current ? "page" : undefined}>
          {title}
        </a>
      ))}
    </nav>
  );
}

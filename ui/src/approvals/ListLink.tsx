import { href } from "../browser/route";
import { ButtonLink } from "../components/Button";

export function ListLink({ list }: { list: string }) {
  return <ButtonLink href={href("approvals", list)}>See {list} in Approvals</ButtonLink>;
}
